#include "extractor/syntax/encoding.h"

#include <algorithm>

#include "extractor/syntax/codecs.h"
#include "value/utf8.h"

namespace branchseed::syntax {
namespace {

constexpr auto kNone = std::string_view::npos;

struct Declaration {
  std::string codec = "UTF-8";
  std::uint32_t line = 0;  // 0 if the file has none.
};

std::string_view skip(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

std::string_view codec_in(std::string_view comment) {
  constexpr std::string_view kWord = "coding";
  constexpr std::string_view kNameCharacters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
  for (std::size_t at = 0; (at = comment.find(kWord)) != kNone;) {
    comment.remove_prefix(at + kWord.size());
    if (!comment.starts_with(':') && !comment.starts_with('=')) continue;
    const std::string_view rest = skip(comment.substr(1), " \t");
    const std::string_view name = rest.substr(0, rest.find_first_not_of(kNameCharacters));
    if (!name.empty()) return name;
  }
  return {};
}

// PEP 263: a comment on the first line, or on the second if the first holds no code.
Declaration find_declaration(std::string_view bytes) {
  for (std::uint32_t number = 1; number <= 2; ++number) {
    const std::size_t end = bytes.find_first_of("\r\n");
    const std::string_view line = skip(bytes.substr(0, end), " \t\f");
    if (!line.empty() && line.front() != '#') break;
    if (const auto codec = codec_in(line); !codec.empty()) return {std::string(codec), number};
    if (end == kNone) break;
    bytes.remove_prefix(end + (bytes.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  return {};
}

std::string_view wide_codec(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "UTF-16";
  return {};
}

std::vector<std::uint32_t> copy_text(std::string_view utf8, const std::string& complaint,
                                     ir::Module& module) {
  std::vector<std::uint32_t> damage;
  std::string& text = module.text;
  text.reserve(utf8.size());
  const auto size = [&] { return static_cast<std::uint32_t>(text.size()); };
  while (!utf8.empty()) {
    std::size_t plain = 0;
    while (plain < utf8.size() && static_cast<signed char>(utf8[plain]) > '\r') ++plain;
    text += utf8.substr(0, plain);
    utf8.remove_prefix(plain);
    if (utf8.empty()) break;

    if (utf8.front() == '\n' || utf8.front() == '\r') {
      utf8.remove_prefix(utf8.starts_with("\r\n") ? 2 : 1);
      text += '\n';
      module.line_starts.push_back(size());
      continue;
    }
    const std::uint32_t start = size();
    const Utf8Sequence next = next_utf8(utf8, false);
    if (next.code.value_or(0) != 0) {
      text += utf8.substr(0, next.length);
    } else {
      if (damage.empty() || damage.back() < module.line_starts.back()) {
        module.problems.push_back({static_cast<std::uint32_t>(module.line_starts.size()),
                                   next.code ? "The line holds a null byte." : complaint});
      }
      damage.push_back(start);
      text += "\uFFFD";
    }
    for (std::uint32_t at = start + 1; at < size(); ++at) module.continuations.push_back(at);
    utf8.remove_prefix(next.length);
  }
  return damage;
}

}  // namespace

std::vector<std::uint32_t> decode(std::string_view bytes, ir::Module& module) {
  const bool marked = bytes.starts_with("\xEF\xBB\xBF");
  if (marked) bytes.remove_prefix(3);
  Declaration declared = find_declaration(bytes);
  if (marked && !names_utf8(declared.codec)) {
    module.problems.push_back({declared.line,
                               "The file starts with UTF-8's byte-order mark but "
                               "declares another encoding; remove one of the two."});
    declared = {};
  } else if (const std::string wide(wide_codec(bytes)); !wide.empty()) {
    module.problems.push_back({0, "Python cannot run a " + wide + " file; save it as UTF-8."});
    declared.codec = wide;
  }

  std::optional<std::string> converted;
  if (!names_utf8(declared.codec)) {
    converted = transcode(bytes, declared.codec);
    if (!converted) {
      module.problems.push_back({declared.line, "The encoding '" + declared.codec +
                                                    "' is unknown, so UTF-8 was assumed."});
      declared = {};
    }
  }
  return copy_text(converted ? *converted : bytes,
                   "The line is not valid " + declared.codec +
                       "; declare the file's real encoding in a `# coding:` comment.",
                   module);
}

}  // namespace branchseed::syntax
