#include "features/fuzz/dictionary.h"

#include <algorithm>
#include <set>

#include "value/printable.h"

namespace branchseed::fuzz {
namespace {

constexpr std::size_t kLongestForLibFuzzer = 64;  // Of a token, in bytes.
constexpr std::size_t kLongestForAfl = 128;
// libFuzzer's limit. AFL++ has none, but gains nothing from more.
constexpr std::size_t kMostTokens = 16'384;
constexpr std::size_t kPieces = 4;           // Of a token that is too long.
constexpr std::size_t kWholeInputs = 32;     // Allowed however few the other tokens are.
constexpr std::size_t kCommentLength = 200;  // AFL++ would read the rest of a long one as a token.

// Both fuzzers know only these three escapes, and refuse the whole file for another.
std::string quoted(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string line = "\"";
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') {
      line += {'\\', c};
    } else if (byte >= 0x20 && byte < 0x7F) {
      line += c;
    } else {
      line += {'\\', 'x', kDigits[byte >> 4U], kDigits[byte & 0xFU]};
    }
  }
  return line + "\"\n";
}

std::string comment(const std::string& place) {
  const Text text = from_utf8(printable(place));
  return "# " + to_utf8(text.substr(text.size() - std::min(text.size(), kCommentLength))) + '\n';
}

}  // namespace

void write_dictionary(const std::vector<Token>& ranked, const Request& request, Export& result) {
  const std::size_t longest =
      request.fuzzer == Fuzzer::kAfl ? kLongestForAfl : kLongestForLibFuzzer;
  const std::size_t most = std::min(request.most_tokens, kMostTokens);
  // A fuzzer draws tokens uniformly, so whole inputs must not crowd out the words in them.
  const auto is_word = [](const Token& token) { return !token.evidence.is_whole_input; };
  std::size_t inputs_left =
      std::max(kWholeInputs, static_cast<std::size_t>(std::ranges::count_if(ranked, is_word)) / 2);

  // libFuzzer refuses an empty file, so there is always this line.
  result.dictionary = "# Written by `branchseed export`, the best token first.\n";
  std::set<std::string_view> written;
  std::string_view place;
  for (const Token& token : ranked) {
    const std::string_view bytes = token.bytes;
    if (!is_word(token)) {
      if (bytes.size() > longest || inputs_left == 0) continue;
      --inputs_left;
    }
    for (std::size_t at = 0; at < std::min(bytes.size(), kPieces * longest); at += longest) {
      const std::string_view piece = bytes.substr(at, longest);
      if (written.size() == most || !written.insert(piece).second) continue;
      if (place != token.evidence.place) result.dictionary += comment(token.evidence.place);
      place = token.evidence.place;
      result.dictionary += quoted(piece);
    }
  }
  result.tokens = written.size();
}

}  // namespace branchseed::fuzz
