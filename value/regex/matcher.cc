#include "value/regex/matcher.h"

#define PCRE2_CODE_UNIT_WIDTH 32
#include <pcre2.h>

#include <map>
#include <string>
#include <tuple>

#include "value/capacity.h"
#include "value/characters.h"

namespace branchseed::regex {
namespace {

constexpr std::size_t kCachedPatterns = 256;
constexpr std::uint32_t kHeapKibibytes = 32 * 1024;
// PCRE2 counts steps afresh at each starting position, so a search shares out this many budgets.
constexpr std::size_t kBudgetsPerSearch = 100;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// Spells out everything that the two engines read differently: classes, case, anchors and flags.
// PCRE2 runs without its UTF mode, so that lone surrogates are characters like any other.
struct Translator {
  std::string out;
  bool differs_on_empty = false;      // \B on an empty subject changed in Python 3.14.
  bool differs_beyond_ascii = false;  // A back-reference that ignores case.
  bool differs = false;

  static std::string character(char32_t c) { return "\\x{" + Int(c).to_string(16) + "}"; }

  static const char* class_members(char32_t letter, bool unicode) {
    if (letter == 'd') return unicode ? "\\p{Nd}" : "0-9";
    if (letter == 'w') return unicode ? "\\p{L}\\p{N}_" : "0-9A-Za-z_";
    return unicode ? "\\x09-\\x0d\\x1c-\\x1f\\x85\\p{Z}" : "\\x09-\\x0d\\x20";
  }

  void set(const CharSet& set) {
    std::string members;
    std::string complements;  // \D, \S and \W cannot stand inside brackets once spelled out.
    for (const auto& [low, high] : set.ranges) {
      members += low == high ? character(low) : character(low) + "-" + character(high);
    }
    for (const char32_t letter : set.classes) {
      const std::string spelled = class_members(letter | 0x20U, set.unicode);
      if (letter >= 'a') {
        members += spelled;
      } else {
        complements += (complements.empty() ? "[^" : "|[^") + spelled + "]";
      }
    }
    if (complements.empty()) {
      out += members.empty() ? "." : (set.negated ? "[^" : "[") + members + "]";
    } else if (members.empty() && set.classes.size() == 1 && !set.negated) {
      out += complements;
    } else {
      if (!members.empty()) complements += "|[" + members + "]";
      out += (set.negated ? "(?:(?!" : "(?:(?=") + complements + ").)";
    }
  }

  void enclose(const std::string& opening, const Node& node) {
    out += opening;
    for (const Node& child : node.children) {
      if (&child != &node.children.front()) out += '|';
      write(child);
    }
    out += ')';
  }

  void repeat(const Node& node) {
    const Node& body = node.children.front();
    // The engines stop at different points when a counted round matches nothing.
    const bool counted = node.max == kUnbounded ? node.min > 1 : node.max > node.min + 1;
    differs |= body.shortest == 0 && counted;
    if (body.op == Op::kSet) {
      write(body);
    } else {
      enclose("(?:", node);
    }
    out += "{" + std::to_string(node.min) + ",";
    out += (node.max == kUnbounded ? "" : std::to_string(node.max)) + (node.lazy ? "}?" : "}");
  }

  void boundary(const Node& node) {
    const std::string word = std::string("[") + class_members('w', node.flags & kUnicode) + "])";
    differs_on_empty |= node.negated;
    out += "(?(?<=" + word + (node.negated ? "(?=" : "(?!") + word;
    out += (node.negated ? "|(?!" : "|(?=") + word + ")";
  }

  void write(const Node& node) {
    const std::string group = std::to_string(node.group);
    switch (node.op) {
      case Op::kSequence:
        for (const Node& child : node.children) write(child);
        break;
      case Op::kSet:
        return set(node.set);
      case Op::kAlternation:
        return enclose("(?:", node);
      case Op::kRepeat:
        return repeat(node);
      case Op::kGroup:
        enclose("(", node);
        out += "(*:" + group + ")";  // The last mark passed is Match.lastindex.
        break;
      case Op::kAtomic:
        return enclose("(?>", node);
      case Op::kAhead:
        return enclose(node.negated ? "(?!" : "(?=", node);
      case Op::kBehind:
        return enclose(node.negated ? "(?<!" : "(?<=", node);
      case Op::kBackreference:
        differs_beyond_ascii |= (node.flags & kIgnoreCase) != 0;
        out += (node.flags & kIgnoreCase ? "(?i:\\g{" : "(?:\\g{") + group + "})";
        break;
      case Op::kConditional:
        return enclose("(?(" + group + ")", node);
      case Op::kStart:
        out += node.flags & kMultiline ? "(?<![^\\n])" : "\\A";
        break;
      case Op::kEnd:
        out += node.flags & kMultiline ? "(?![^\\n])" : "(?=\\n?\\z)";
        break;
      case Op::kEndOfText:
        out += "\\z";
        break;
      case Op::kBoundary:
        return boundary(node);
    }
  }
};

Captures read_captures(pcre2_match_data* data, std::size_t groups) {
  Captures captures;
  const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(data);
  for (std::size_t i = 0; i <= groups; ++i) {
    auto& span = captures.groups.emplace_back();
    if (offsets[2 * i] != PCRE2_UNSET) span = Span{offsets[2 * i], offsets[2 * i + 1]};
  }
  for (PCRE2_SPTR mark = pcre2_get_mark(data); mark != nullptr && *mark != 0; ++mark) {
    captures.last = captures.last * 10 + (*mark - '0');
  }
  return captures;
}

}  // namespace

struct Regex::Program {
  Translator translation;
  Owned<pcre2_code> code{nullptr, pcre2_code_free};  // Null if PCRE2 cannot take the pattern.

  bool exact_on(TextView subject) const {
    if (!code || translation.differs) return false;
    if (translation.differs_on_empty && subject.empty()) return false;
    return !translation.differs_beyond_ascii || ascii::holds_all(subject);
  }
};

Regex::Regex(Text pattern, bool bytes, std::uint32_t flags)
    : pattern_(std::move(pattern)), bytes_(bytes), tree_(parse(pattern_, bytes, flags)) {
  auto program = std::make_shared<Program>();
  program->translation.write(tree_.root);
  const std::vector<PCRE2_UCHAR> source(program->translation.out.begin(),
                                        program->translation.out.end());
  const PCRE2_UCHAR nothing = 0;
  int error = 0;
  PCRE2_SIZE offset = 0;
  // The optimisations that are turned off have each given wrong answers in some release.
  constexpr std::uint32_t kOptions =
      PCRE2_DOTALL | PCRE2_NO_AUTO_POSSESS | PCRE2_NO_START_OPTIMIZE | PCRE2_NO_DOTSTAR_ANCHOR;
  program->code.reset(pcre2_compile(source.empty() ? &nothing : source.data(), source.size(),
                                    kOptions, &error, &offset, nullptr));
  program_ = std::move(program);
}

std::shared_ptr<const Regex> Regex::compile(const Text& pattern, bool bytes, std::uint32_t flags) {
  // re.match(text, ...) compiles at every call, and the solver makes that call hundreds of times.
  thread_local std::map<std::tuple<Text, bool, std::uint32_t>, std::shared_ptr<const Regex>> memo;
  auto key = std::tuple(pattern, bytes, flags);
  if (const auto found = memo.find(key); found != memo.end()) return found->second;
  auto regex = std::make_shared<const Regex>(pattern, bytes, flags);
  if (memo.size() >= kCachedPatterns) memo.clear();
  memo.emplace(std::move(key), regex);
  return regex;
}

std::optional<Captures> Regex::run(TextView subject, Mode mode, std::size_t pos,
                                   bool advance) const {
  if (!program_->exact_on(subject)) throw Unsupported{"matching this pattern"};
  if (pos > subject.size()) throw Unsupported{"matching from beyond endpos"};
  std::uint32_t options = advance ? PCRE2_NOTEMPTY_ATSTART : 0;
  if (mode != Mode::kSearch) options |= PCRE2_ANCHORED;
  if (mode == Mode::kFullMatch) options |= PCRE2_ENDANCHORED;
  const std::size_t starts = mode == Mode::kSearch ? subject.size() - pos : 0;
  const std::size_t steps = capacity::kRegexMatchSteps / (starts / kBudgetsPerSearch + 1);

  const pcre2_code* code = program_->code.get();
  const Owned<pcre2_match_data> data(pcre2_match_data_create_from_pattern(code, nullptr),
                                     pcre2_match_data_free);
  const Owned<pcre2_match_context> limits(pcre2_match_context_create(nullptr),
                                          pcre2_match_context_free);
  if (!data || !limits) throw Unsupported{"matching without memory"};
  pcre2_set_match_limit(limits.get(), static_cast<std::uint32_t>(steps));
  pcre2_set_heap_limit(limits.get(), kHeapKibibytes);
  const auto* units = reinterpret_cast<PCRE2_SPTR>(subject.empty() ? U"" : subject.data());
  const int status =
      pcre2_match(code, units, subject.size(), pos, options, data.get(), limits.get());
  if (status == PCRE2_ERROR_NOMATCH) return std::nullopt;
  if (status < 0) throw Unsupported{"a match that takes too many steps"};
  return read_captures(data.get(), tree_.groups());
}

std::vector<Captures> Regex::all(TextView subject, std::size_t pos, std::size_t most) const {
  std::vector<Captures> matches;
  bool advance = false;
  while (matches.size() < most) {
    std::optional<Captures> found = run(subject, Mode::kSearch, pos, advance);
    if (!found) break;
    pos = found->whole().end;
    advance = found->whole().size() == 0;
    matches.push_back(std::move(*found));
  }
  return matches;
}

}  // namespace branchseed::regex
