#include "engine/output/origin.h"

#include <xxhash.h>

#include <array>

#include "value/repr.h"

namespace branchseed::output {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool has_seal(Kind kind) { return kind == Kind::kExport || is_test_file(kind); }

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (const char c : text) {
    if (c == '\n' && plain.ends_with('\r')) plain.pop_back();
    plain += c;
  }
  return plain;
}

std::string seal_start(Kind kind) {
  return "# branchseed " + std::string(command_of(kind)) + " seal: ";
}

// Part of the files' format: later releases must accept this line.
std::string seal_for(Kind kind, std::string_view plain) {
  return seal_start(kind) + hex_digits(XXH3_64bits(plain.data(), plain.size()), 16) + '\n';
}

// The first `count` lines, with their ends.
std::string_view first_lines(std::string_view text, std::size_t count) {
  std::size_t size = 0;
  for (; count > 0; --count) {
    const std::size_t end = text.find('\n', size);
    if (end == kNowhere) return text;
    size = end + 1;
  }
  return text.substr(0, size);
}

// `branches --json` starts alike, and lists no pools.
bool is_dump(std::string_view text) {
  return (text.starts_with("{\"branches\":[\n{\"id\":\"") &&
          first_lines(text, 2).find(",\"static\":[") != kNowhere) ||
         (text.starts_with(R"({"branches":[],"globals":[)") &&
          text.find(R"(],"unmatched":[)") != kNowhere) ||
         text.starts_with(
             "file,function,line,column,id,text,pool,origin,observation,outcome,context,time,role,"
             "name,value\n");
}

bool is_report(std::string_view text) {
  const std::string_view head = text.substr(0, text.find("<style>"));
  return head.starts_with("<!doctype html>\n") &&
         head.find("content=\"default-src 'none'; script-src 'sha256-") != kNowhere &&
         head.find("\n<title>branchseed report</title>\n") != kNowhere;
}

// By how each release has begun such a file. The exports of 0.1 had no seal.
bool has_form_of(Kind kind, std::string_view text) {
  if (kind == Kind::kDump) return is_dump(text);
  if (kind == Kind::kReport) return is_report(text);
  return kind == Kind::kExport &&
         (text.starts_with("# Written by `branchseed export`, the best token first.\n") ||
          text.starts_with("# Written by `branchseed export --format schemathesis`.\n"));
}

}  // namespace

std::string_view command_of(Kind kind) {
  constexpr std::array kCommands{"dump",    "report",  "export", "export",
                                 "explore", "pynguin", "extend"};
  return kCommands[static_cast<std::size_t>(kind)];
}

bool is_test_file(Kind kind) { return kind >= Kind::kExplore; }

std::string sealed(Kind kind, std::string_view text) {
  std::string result(text);
  if (!has_seal(kind)) return result;
  // An export's first line says what it is. A test file's may open a longer docstring.
  const std::size_t at = first_lines(text, kind == Kind::kExport ? 1 : 0).size();
  return result.insert(at, seal_for(kind, with_plain_line_ends(text)));
}

Origin origin_of(Kind kind, std::string_view bytes) {
  std::string text = with_plain_line_ends(bytes);
  const std::size_t at = has_seal(kind) ? text.find(seal_start(kind)) : kNowhere;
  if (at == kNowhere) return has_form_of(kind, text) ? Origin::kOwn : Origin::kForeign;
  const std::string seal(first_lines(std::string_view(text).substr(at), 1));
  return seal == seal_for(kind, text.erase(at, seal.size())) ? Origin::kOwn : Origin::kEdited;
}

}  // namespace branchseed::output
