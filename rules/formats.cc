// Texts that are put together: `+`, join, f-strings, `%` and str.format.
//
// Each is read as a template of fixed text and holes, and the wanted text is shared out among the
// holes so that as few as possible change.
#include <algorithm>

#include "rules/edits.h"
#include "rules/numerals.h"
#include "rules/samples.h"
#include "rules/table.h"
#include "value/characters.h"

namespace branchseed::rules {
namespace {

constexpr std::size_t kFixed = Text::npos;

struct Piece {
  Text text;                  // What it gives at present.
  std::size_t slot = kFixed;  // Which value fills it.
  char32_t conversion = 's';
  bool padded = false;
};
using Template = std::vector<Piece>;

class Sharing {
 public:
  Sharing(const Template& pieces, TextView wanted) : pieces_(pieces) {
    if (pieces.size() <= capacity::kNesting) place(wanted);
    std::ranges::stable_sort(found_, {}, [&](const Texts& texts) {
      std::size_t changed = 0;
      for (std::size_t i = 0; i < texts.size(); ++i) changed += texts[i] != pieces[i].text;
      return changed;
    });
  }

  const std::vector<Texts>& found() const { return found_; }  // A text for each piece.

 private:
  void take(TextView rest, std::size_t size) {
    chosen_.push_back(rest.substr(0, size));
    place(rest.substr(size));
    chosen_.pop_back();
  }

  void place(TextView rest) {
    if (spent()) return;
    ++steps_;
    const std::size_t index = chosen_.size();
    if (index == pieces_.size()) {
      if (rest.empty()) found_.emplace_back(chosen_.begin(), chosen_.end());
      return;
    }
    const Piece& piece = pieces_[index];
    const bool stays = rest.starts_with(piece.text);
    if (stays) take(rest, piece.text.size());
    if (piece.slot == kFixed) return;
    // First the size that leaves the later pieces as they are.
    std::size_t later = 0;
    bool last = true;
    for (std::size_t i = index + 1; i < pieces_.size(); ++i) {
      later += pieces_[i].text.size();
      last = last && pieces_[i].slot == kFixed;
    }
    const std::size_t snug = later <= rest.size() ? rest.size() - later : kFixed;
    const auto fresh = [&](std::size_t size) { return !stays || size != piece.text.size(); };
    if (snug != kFixed && fresh(snug)) take(rest, snug);
    for (std::size_t size = 0; !last && size <= rest.size() && !spent(); ++size) {
      if (size != snug && fresh(size)) take(rest, size);
    }
  }

  bool spent() const {
    return steps_ >= capacity::kTemplateSteps || found_.size() >= capacity::kMembersPerRule;
  }

  const Template& pieces_;
  std::vector<TextView> chosen_;
  std::vector<Texts> found_;
  std::size_t steps_ = 0;
};

// Each way to fill the template, as changes to `values`. `plain` holes take text of that kind.
std::vector<Changes> fillings(const Template& pieces, const Values& values, const Text& wanted,
                              std::optional<Kind> plain) {
  std::vector<Changes> ways;
  const Sharing sharing(pieces, wanted);
  for (const Texts& texts : sharing.found()) {
    Changes changes;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const Piece& piece = pieces[i];
      if (piece.slot == kFixed) continue;
      const Value& old = values[piece.slot];
      if (texts[i] == piece.text && (plain ? old.is_text() : !is_vague(old))) continue;
      Text text = texts[i];
      if (piece.padded) {
        text.erase(0, text.find_first_not_of(' ')).erase(text.find_last_not_of(' ') + 1);
      }
      Value value = plain ? Value::text(*plain, text) : read_like(old, text, piece.conversion);
      if (!value.known() && piece.conversion == 's') value = Value::str(text);
      changes.emplace_back(piece.slot, std::move(value));
    }
    const auto known = [](const auto& change) { return change.second.known(); };
    if (std::ranges::all_of(changes, known)) ways.push_back(std::move(changes));
  }
  return ways;
}

Values changed(Values values, const Changes& changes) {
  for (const auto& [slot, value] : changes) values[slot] = value;
  return values;
}

void concatenate(Attempt& a, const Value& wanted) {
  if (!wanted.is_text()) return;
  Template pieces;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (!a.movable(i) && !a[i].is_text()) return;
    pieces.push_back({text_of(a[i]), a.movable(i) ? i : kFixed});
  }
  for (Changes& way : fillings(pieces, a.arguments(), wanted.text(), wanted.kind())) {
    a.offer(std::move(way));
  }
  // An edit that fell on fixed text may do as well in a hole, as a fragment or a length does.
  const Text& result = text_of(a.result());
  if (!a.empty() || wanted.text().size() <= result.size()) return;
  const auto start = std::ranges::mismatch(result, wanted.text()).in1 - result.begin();
  const Text added = wanted.text().substr(start, wanted.text().size() - result.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    a.approach(i, Value::text(wanted.kind(), text_of(a[i]) + added));
  }
}

void join(Attempt& a, const Text& wanted) {
  const Text& separator = text_of(a[0]);
  const Values items = items_of(a[1]);
  const bool display = is_display(a[1]);
  Template pieces;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) pieces.push_back({separator});
    pieces.push_back({text_of(items[i]), display && items[i].origin == nullptr ? kFixed : i});
  }
  const auto afresh = [&] {
    Values parts;
    if (separator.empty()) {
      for (const char32_t c : wanted) parts.push_back(a.as_text({c}));
    } else {
      for (const Text& part : split_at(wanted, separator)) parts.push_back(a.as_text(part));
    }
    a.offer(1, rebuilt(a[1], std::move(parts)));
  };
  if (!display && !separator.empty()) afresh();
  if (!display && items.empty() && !a[1].is_text()) a.offer(1, rebuilt(a[1], {a.as_text(wanted)}));
  if (!display) afresh();
  if (a[1].is_sequence()) {
    for (const Changes& way : fillings(pieces, items, wanted, a.text_kind())) {
      a.offer(1, rebuilt(a[1], changed(items, way)));
    }
  }
  if (a.movable(0) && items.size() > 1) {
    std::size_t own = 0;
    for (const Value& item : items) own += text_of(item).size();
    if (own > wanted.size()) return;
    const std::size_t size = (wanted.size() - own) / (items.size() - 1);
    a.offer_texts(0, {wanted.substr(text_of(items.front()).size(), size)});
  }
}

char32_t conversion_of(TextView spec) {
  return !spec.empty() && is_one_of(spec.back(), U"bcdeEfFgGnoxX") ? spec.back() : 's';
}

void format_value(Attempt& a, const Text& wanted) {
  const Text& spec = text_of(a[1]);
  const bool has_fill = spec.size() > 1 && is_one_of(spec[1], U"<>^=");
  const char32_t fill = has_fill ? spec[0] : U' ';
  Text core = wanted;
  core.erase(0, core.find_first_not_of(fill)).erase(core.find_last_not_of(fill) + 1);
  for (const Text& text : {core, wanted}) a.offer(0, read_like(a[0], text, conversion_of(spec)));
  if (a.empty()) a.offer(0, Value::str(wanted));
}

void percent(Attempt& a, const Value& wanted) {
  if (!wanted.is_text() || !a[0].is(Kind::kStr) || !a.movable(1)) return;
  const bool mapping = a[1].is(Kind::kDict);
  Values values = a[1].is(Kind::kTuple) ? a[1].items() : mapping ? Values() : Values{a[1]};
  Values keys;
  Template pieces;
  std::size_t slot = 0;
  for (TextView rest = a[0].text(); !rest.empty();) {
    const std::size_t mark = std::min(rest.find('%'), rest.size());
    pieces.push_back({Text(rest.substr(0, mark))});
    rest.remove_prefix(mark);
    if (rest.empty()) break;
    const std::size_t flags = rest.starts_with(U"%(") ? rest.find(')') + 1 : 1;
    const std::size_t end = rest.find_first_not_of(U"#0-+ 123456789.l", flags);
    if (flags == 0 || end == TextView::npos || rest[end] == '*') return;
    if (rest[end] == '%') {
      pieces.push_back({U"%"});
    } else {
      if (flags > 1) {
        keys.push_back(Value::str(Text(rest.substr(2, flags - 3))));
        values.resize(slot);
        values.push_back(compute("getitem", {a[1], keys.back()}));
      }
      if (slot >= values.size()) values.emplace_back();
      const Value spec = Value::str(U'%' + Text(rest.substr(flags, end + 1 - flags)));
      const Value shown = compute("mod", {spec, Value::tuple({values[slot]})});
      const bool fixed = is_display(a[1]) && values[slot].origin == nullptr;
      pieces.push_back({text_of(shown), fixed ? kFixed : slot, rest[end], end > flags});
      ++slot;
    }
    rest.remove_prefix(end + 1);
  }
  if (!keys.empty() && keys.size() != slot) return;
  for (const Changes& way : fillings(pieces, values, wanted.text(), std::nullopt)) {
    const Values filled = changed(values, way);
    Value operand = a[1].is(Kind::kTuple) || filled.size() != 1 ? Value::tuple(filled) : filled[0];
    for (std::size_t i = 0; i < keys.size(); ++i) {
      operand = with_entry(i == 0 ? a[1] : operand, keys[i], filled[i]);
    }
    a.offer(1, operand);
  }
}

// One `{...}` of str.format, without its braces.
Piece field(const Attempt& a, TextView inside, std::size_t& next) {
  const std::size_t split = std::min(inside.find_first_of(U"!:"), inside.size());
  const TextView name = inside.substr(0, split);
  const TextView rest = inside.substr(split);
  const auto number = read_integer(name);
  std::size_t slot = kFixed;
  if (name.empty()) slot = ++next;
  if (number) slot = amount(Value::integer(*number)).value_or(a.size()) + 1;
  const Text label = name.empty() ? from_utf8(std::to_string(slot - 1)) : Text(name);
  const Text alone = U'{' + label + Text(rest) + U'}';
  const Value shown = a.run({{0, Value::str(alone)}}).result;
  return {text_of(shown), a.movable(slot) ? slot : kFixed,
          rest.starts_with(U"!r") ? U'r' : conversion_of(rest), rest.find(':') != TextView::npos};
}

void format_fields(Attempt& a, const Text& wanted) {
  Template pieces;
  std::size_t next = 0;
  for (TextView rest = text_of(a[0]); !rest.empty();) {
    const std::size_t mark = std::min(rest.find_first_of(U"{}"), rest.size());
    pieces.push_back({Text(rest.substr(0, mark))});
    rest.remove_prefix(mark);
    if (rest.starts_with(U"{{") || rest.starts_with(U"}}")) {
      pieces.push_back({Text{rest.front()}});
      rest.remove_prefix(2);
    } else if (!rest.empty()) {
      const std::size_t end = rest.find('}');
      if (end == 0 || end == TextView::npos) return;
      pieces.push_back(field(a, rest.substr(1, end - 1), next));
      rest.remove_prefix(end + 1);
    }
  }
  for (Changes& way : fillings(pieces, a.arguments(), wanted, std::nullopt)) {
    a.offer(std::move(way));
  }
  a.offer_texts(0, {replaced(replaced(wanted, U"{", U"{{"), U"}", U"}}")});
}

constexpr Rule kRules[] = {
    {"add iadd concat", concatenate},       {"text.join", textual<join>},
    {"format", textual<format_value>},      {"mod", percent},
    {"str.format", textual<format_fields>},
};

}  // namespace

Rules format_rules() { return kRules; }

}  // namespace branchseed::rules
