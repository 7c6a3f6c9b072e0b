#include <uniname.h>

#include <algorithm>
#include <string>

#include "value/capacity.h"
#include "value/characters.h"
#include "value/regex/tree.h"

namespace branchseed::regex {
namespace {

constexpr std::uint32_t kCharsetFlags = kAscii | kLocale | kUnicode;
constexpr std::uint32_t kKnownFlags = kCharsetFlags | kIgnoreCase | kMultiline | kDotAll | kVerbose;
constexpr TextView kDigits = U"0123456789";
constexpr TextView kOctalDigits = U"01234567";
constexpr TextView kHexDigits = U"0123456789abcdefABCDEF";
constexpr TextView kClasses = U"dDsSwW";

[[noreturn]] void fail(const char* why) { throw Raised{"re.error", why}; }

std::size_t number(TextView digits, int base = 10) {
  if (digits.size() > 9) throw Unsupported{"a huge number in a pattern"};
  return std::stoul(to_utf8(digits), nullptr, base);
}

std::uint32_t flag_of(char32_t letter) {
  constexpr std::uint32_t kValues[] = {kIgnoreCase, kLocale, kMultiline, kDotAll,
                                       kVerbose,    kAscii,  kUnicode};
  const std::size_t at = TextView(U"iLmsxau").find(letter);
  return at == TextView::npos ? 0 : kValues[at];
}

class Parser {
 public:
  Parser(TextView pattern, bool bytes, std::uint32_t flags)
      : rest_(pattern), bytes_(bytes), flags_(flags) {}

  Tree run() {
    tree_.names.emplace_back();
    widths_.emplace_back();
    tree_.root = alternation();
    if (!rest_.empty()) fail("unbalanced parenthesis");
    if (highest_condition_ > tree_.groups()) fail("invalid group reference");
    if (flags_ & (bytes_ ? kUnicode : kLocale)) throw Raised{"ValueError", "flag of another type"};
    if (flags_ & (kLocale | ~kKnownFlags)) throw Unsupported{"this flag of a pattern"};
    if ((flags_ & kAscii) && (flags_ & kUnicode)) throw Raised{"ValueError", "incompatible flags"};
    tree_.flags = flags_ | (unicode() ? kUnicode : 0);
    return std::move(tree_);
  }

 private:
  bool unicode() const { return !bytes_ && !(flags_ & kAscii); }
  bool next_is(TextView set) const { return !rest_.empty() && is_one_of(rest_.front(), set); }

  char32_t take() {
    if (rest_.empty()) fail("unexpected end of pattern");
    const char32_t c = rest_.front();
    rest_.remove_prefix(1);
    return c;
  }

  bool accept(TextView text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  Text take_while(TextView set, std::size_t most = kUnbounded) {
    Text taken;
    while (taken.size() < most && next_is(set)) taken += take();
    return taken;
  }

  // Consumes the terminator too. A backslash hides the character after it.
  Text take_until(char32_t terminator) {
    Text taken;
    for (char32_t c = take(); c != terminator; c = take()) {
      taken += c;
      if (c == '\\') taken += take();
    }
    return taken;
  }

  Node make(Op op, std::vector<Node> children = {}) const {
    return {.op = op, .children = std::move(children), .flags = flags_};
  }

  Node wrap(Op op, Node child) const {
    Node node = make(op);
    if (op != Op::kAhead && op != Op::kBehind) {
      node.shortest = child.shortest;
      node.longest = child.longest;
    }
    node.children.push_back(std::move(child));
    return node;
  }

  Node either(Op op, std::vector<Node> choices) const {
    Node node = make(op, std::move(choices));
    node.shortest = kUnbounded;
    for (const Node& choice : node.children) {
      node.shortest = std::min(node.shortest, choice.shortest);
      node.longest = std::max(node.longest, choice.longest);
    }
    return node;
  }

  Node one_of(CharSet set) const {
    Node node = make(Op::kSet);
    node.set = std::move(set);
    node.set.unicode = unicode();
    if (flags_ & kIgnoreCase) node.set.add_other_cases();
    node.shortest = node.longest = 1;
    return node;
  }

  Node literal(char32_t c) const { return one_of({.ranges = {{c, c}}}); }

  Node alternation() {
    std::vector<Node> choices;
    do {
      choices.push_back(sequence());
    } while (accept(U"|"));
    if (choices.size() == 1) return std::move(choices.front());
    return either(Op::kAlternation, std::move(choices));
  }

  Node sequence() {
    if (++depth_ > capacity::kRegexNesting) throw Unsupported{"a deeply nested pattern"};
    Node node = make(Op::kSequence);
    bool repeatable = false;
    while (!rest_.empty() && !next_is(U"|)")) {
      if (skip_comment() || global_flags()) continue;
      started_ = true;
      if (const auto bounds = quantifier()) {
        if (!repeatable) fail("nothing to repeat");
        node.children.back() = repeat(std::move(node.children.back()), *bounds);
        repeatable = false;
      } else {
        node.children.push_back(atom());
        repeatable = node.children.back().op < Op::kStart;
      }
    }
    for (const Node& child : node.children) {
      node.shortest = std::min(node.shortest + child.shortest, kUnbounded);
      node.longest = std::min(node.longest + child.longest, kUnbounded);
    }
    started_ = true;
    --depth_;
    return node;
  }

  bool skip_comment() {
    if (accept(U"(?#")) {
      take_until(')');
      return true;
    }
    if (!(flags_ & kVerbose)) return false;
    if (!accept(U"#")) return !take_while(U" \t\n\r\v\f").empty();
    while (!rest_.empty() && !accept(U"\n")) {
      if (take() == '\\') take();
    }
    return true;
  }

  std::uint32_t flag_letters() {
    std::uint32_t flags = 0;
    for (const char32_t letter : take_while(U"iLmsxau")) flags |= flag_of(letter);
    if (next_is(U"t")) throw Unsupported{"the template flag"};
    if (flags & (bytes_ ? kUnicode : kLocale)) fail("flag of another type");
    if ((flags & kAscii) && (flags & (kUnicode | kLocale))) fail("incompatible flags");
    if (flags & kLocale) throw Unsupported{"the locale flag"};
    return flags;
  }

  bool global_flags() {
    const TextView start = rest_;
    const std::uint32_t flags = accept(U"(?") ? flag_letters() : 0;
    if (flags == 0 || !accept(U")")) {
      rest_ = start;
      return false;
    }
    if (started_) throw Unsupported{"global flags inside a pattern"};
    flags_ |= flags;
    return true;
  }

  using Bounds = std::pair<std::size_t, std::size_t>;

  std::optional<Bounds> quantifier() {
    if (accept(U"?")) return Bounds{0, 1};
    if (accept(U"*")) return Bounds{0, kUnbounded};
    if (accept(U"+")) return Bounds{1, kUnbounded};
    const TextView start = rest_;
    if (rest_.starts_with(U"{}") || !accept(U"{")) return std::nullopt;
    const Text low = take_while(kDigits);
    const Text high = accept(U",") ? take_while(kDigits) : low;
    if (!accept(U"}")) {
      rest_ = start;
      return std::nullopt;
    }
    const Bounds bounds{low.empty() ? 0 : number(low), high.empty() ? kUnbounded : number(high)};
    if (bounds.second < bounds.first) fail("min repeat greater than max repeat");
    return bounds;
  }

  Node repeat(Node body, Bounds bounds) {
    Node node = wrap(Op::kRepeat, std::move(body));
    std::tie(node.min, node.max) = bounds;
    node.shortest = std::min(node.shortest * node.min, kUnbounded);
    node.longest = std::min(node.longest * node.max, kUnbounded);
    node.lazy = accept(U"?");
    if (!node.lazy && accept(U"+")) return wrap(Op::kAtomic, std::move(node));
    return node;
  }

  Node atom() {
    switch (const char32_t c = take()) {
      case '\\':
        return escape();
      case '[':
        return char_set();
      case '(':
        return parenthesis();
      case '^':
        return make(Op::kStart);
      case '$':
        return make(Op::kEnd);
      case '.':
        if (flags_ & kDotAll) return one_of({.negated = true});
        return one_of({.ranges = {{'\n', '\n'}}, .negated = true});
      default:
        return literal(c);
    }
  }

  Node escape() {
    const char32_t c = take();
    if (is_one_of(c, kClasses)) return one_of({.classes = {c}});
    if (c == 'A') return {.op = Op::kStart};
    if (c == 'Z') return {.op = Op::kEndOfText};
    if (c == 'z') throw Unsupported{"\\z, which only some versions know"};
    if (c == 'b' || c == 'B') {
      return {.op = Op::kBoundary, .flags = unicode() ? kUnicode : 0, .negated = c == 'B'};
    }
    const bool octal = is_one_of(c, kOctalDigits) && rest_.size() >= 2 && next_is(kOctalDigits) &&
                       is_one_of(rest_[1], kOctalDigits);
    if (c >= '1' && c <= '9' && !octal) return backreference(number(c + take_while(kDigits, 1)));
    return literal(escaped_character(c));
  }

  char32_t escaped_character(char32_t c) {
    if (const std::size_t at = TextView(U"abfnrtv").find(c); at != TextView::npos) {
      return U"\a\b\f\n\r\t\v"[at];
    }
    if (c == 'x') return hexadecimal(2);
    if (!bytes_ && (c == 'u' || c == 'U')) return hexadecimal(c == 'u' ? 4 : 8);
    if (!bytes_ && c == 'N' && accept(U"{")) {
      const char32_t named = unicode_name_character(to_utf8(take_until('}')).c_str());
      if (named == UNINAME_INVALID) throw Unsupported{"this character name"};
      return named;
    }
    if (is_one_of(c, kOctalDigits)) {
      const std::size_t code = number(c + take_while(kOctalDigits, 2), 8);
      if (code > 0xFF) fail("octal escape out of range");
      return static_cast<char32_t>(code);
    }
    if (ascii::is_alnum(c)) fail("bad escape");
    return c;
  }

  char32_t hexadecimal(std::size_t count) {
    const Text digits = take_while(kHexDigits, count);
    if (digits.size() != count || number(digits, 16) > 0x10FFFF) fail("bad escape");
    return static_cast<char32_t>(number(digits, 16));
  }

  // One member of a set. A class such as \d is added to the set, and gives nothing.
  std::optional<char32_t> member(CharSet& set) {
    if (!accept(U"\\")) return take();
    if (!next_is(kClasses)) return escaped_character(take());
    set.classes += take();
    return std::nullopt;
  }

  Node char_set() {
    CharSet set{.negated = accept(U"^")};
    do {
      const std::optional<char32_t> low = member(set);
      if (!rest_.starts_with(U"-]") && accept(U"-")) {
        const std::optional<char32_t> high = member(set);
        if (!low || !high || *high < *low) fail("bad character range");
        set.ranges.emplace_back(*low, *high);
      } else if (low) {
        set.ranges.emplace_back(*low, *low);
      }
    } while (!accept(U"]"));
    return one_of(std::move(set));
  }

  Node parenthesis() {
    if (!accept(U"?")) return group({});
    if (accept(U"P<")) return group(checked_name(take_until('>')));
    if (accept(U"P=")) return backreference(named_group(take_until(')')));
    if (accept(U">")) return wrap(Op::kAtomic, body());
    if (accept(U"(")) return conditional();
    if (next_is(U"=!")) return look(Op::kAhead);
    if (accept(U"<")) return look(Op::kBehind);
    return scoped_flags();
  }

  Node body() {
    Node node = alternation();
    if (!accept(U")")) fail("missing )");
    return node;
  }

  static Text checked_name(Text name) {
    if (name.empty() || is_one_of(name.front(), kDigits)) fail("bad group name");
    for (const char32_t c : name) {
      if (c > 0x7F) throw Unsupported{"a group name beyond ASCII"};
      if (c != '_' && !ascii::is_alnum(c)) fail("bad group name");
    }
    return name;
  }

  std::size_t named_group(const Text& name) const {
    const std::optional<std::size_t> index = tree_.group_named(checked_name(name));
    if (!index) fail("unknown group name");
    return *index;
  }

  Node group(Text name) {
    if (tree_.group_named(name)) fail("redefinition of group name");
    const std::size_t index = tree_.names.size();
    tree_.names.push_back(std::move(name));
    widths_.emplace_back();
    Node node = wrap(Op::kGroup, body());
    node.group = index;
    widths_[index] = Bounds{node.shortest, node.longest};
    return node;
  }

  void require_closed(std::size_t index) const {
    if (index >= widths_.size() || !widths_[index]) fail("invalid group reference");
    if (index >= groups_before_behind_) fail("reference to a group of the same look-behind");
  }

  Node backreference(std::size_t index) const {
    require_closed(index);
    Node node = make(Op::kBackreference);
    node.group = index;
    std::tie(node.shortest, node.longest) = *widths_[index];
    return node;
  }

  Node look(Op op) {
    if (!next_is(U"=!")) fail("unknown extension");
    const bool negated = take() == '!';
    const std::size_t outer = groups_before_behind_;
    if (op == Op::kBehind) groups_before_behind_ = std::min(outer, widths_.size());
    Node node = wrap(op, body());
    groups_before_behind_ = outer;
    node.negated = negated;
    const Node& inner = node.children.front();
    if (op == Op::kBehind && inner.shortest != inner.longest) fail("look-behind of varying width");
    return node;
  }

  Node conditional() {
    const Text name = take_until(')');
    if (name.find_first_of(U" +-") != Text::npos) throw Unsupported{"a loosely spelled group"};
    const bool numbered = !name.empty() && name.find_first_not_of(kDigits) == Text::npos;
    const std::size_t index = numbered ? number(name) : named_group(name);
    if (index == 0) fail("bad group number");
    if (groups_before_behind_ != kUnbounded) require_closed(index);
    if (index < widths_.size() && !widths_[index]) throw Unsupported{"a test of an open group"};
    highest_condition_ = std::max(highest_condition_, index);
    std::vector<Node> arms;
    arms.push_back(sequence());
    arms.push_back(accept(U"|") ? sequence() : Node{});
    if (!accept(U")")) fail("conditional with more than two branches, or missing )");
    Node node = either(Op::kConditional, std::move(arms));
    node.group = index;
    return node;
  }

  Node scoped_flags() {
    const std::uint32_t on = flag_letters();
    std::uint32_t off = 0;
    if (accept(U"-")) {
      off = flag_letters();
      if (off == 0 || (off & (on | kCharsetFlags))) fail("bad inline flags");
    }
    if (!accept(U":")) fail("unknown extension");
    const std::uint32_t outer = flags_;
    if (on & kCharsetFlags) flags_ &= ~kCharsetFlags;
    flags_ = (flags_ | on) & ~off;
    Node node = body();
    flags_ = outer;
    return node;
  }

  TextView rest_;
  bool bytes_;
  std::uint32_t flags_;
  Tree tree_;
  std::vector<std::optional<Bounds>> widths_;  // By group. Nothing while the group is open.
  std::size_t groups_before_behind_ = kUnbounded;
  std::size_t highest_condition_ = 0;
  std::size_t depth_ = 0;
  bool started_ = false;  // Whether anything but flags and comments has been read.
};

}  // namespace

Tree parse(TextView pattern, bool bytes, std::uint32_t flags) {
  return Parser(pattern, bytes, flags).run();
}

}  // namespace branchseed::regex
