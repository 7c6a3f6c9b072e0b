#include "rules/splits.h"

#include "rules/edits.h"
#include "rules/samples.h"
#include "rules/table.h"

namespace branchseed::rules {
namespace {

void split(Attempt& a, const Value& wanted) {
  if (!wanted.is_sequence()) return;
  Texts parts = parts_of(wanted);
  const Value& separator = a.option(1, "sep");
  if (separator.is_text()) {
    a.approach(0, a.as_text(joined(parts, separator.text())));
    return;
  }
  // Splitting at blanks never gives an empty part.
  for (Text& part : parts) part = padded(part, 1);
  a.offer_texts(0, {with_parts(text_of(a[0]), parts_of(a.result()), parts, U" ")});
  a.approach(0, a.as_text(joined(parts, U" ")));
}

void split_lines(Attempt& a, const Value& wanted) {
  if (!wanted.is_sequence()) return;
  const Texts lines = parts_of(wanted);
  if (is_true(a.option(1, "keepends"))) {
    a.offer_texts(0, {joined(lines, {})});
    if (a.empty()) a.approach(0, a.as_text(as_lines(lines)));
    return;
  }
  const Text text = joined(lines, U"\n");
  a.offer_texts(
      0, {with_parts(text_of(a[0]), parts_of(a.result()), lines, U"\n"), text, text + U'\n'});
  if (a.empty()) a.approach(0, a.as_text(text));
}

void partition(Attempt& a, const Value& wanted) {
  const Texts parts = parts_of(wanted);
  if (!wanted.is_sequence() || parts.size() != 3 || !a[1].is_text()) return;
  const bool from_left = a.method() == "partition";
  const Text& near = parts[from_left ? 0 : 2];
  const Text& far = parts[from_left ? 2 : 0];
  // One part is changed at a time, so the three may disagree on whether there is a separator.
  const bool had = text_of(a[0]).find(a[1].text()) != Text::npos;
  const bool separated = !parts[1].empty() || (!had && !far.empty());
  a.approach(0, a.as_text(separated ? parts[0] + a[1].text() + parts[2] : near));
}

constexpr Rule kRules[] = {
    {"text.split text.rsplit", split},
    {"text.splitlines", split_lines},
    {"text.partition text.rpartition", partition},
};

}  // namespace

Texts parts_of(const Value& wanted) {
  Texts parts;
  for (const Value& item : items_of(wanted)) {
    parts.push_back(item.is_text() ? item.text() : Text{kFiller});
  }
  return parts;
}

Text as_lines(Texts lines) {
  for (Text& line : lines) {
    if (!line.ends_with('\n') && (line.empty() || &line != &lines.back())) line += '\n';
  }
  return joined(lines, {});
}

Text with_parts(const Text& text, const Texts& old, const Texts& parts, TextView separator) {
  Text out;
  std::size_t done = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::size_t at = i < old.size() ? text.find(old[i], done) : Text::npos;
    if (at != Text::npos) {
      out.append(text, done, at - done);
      done = at + old[i].size();
    } else if (i > 0) {
      out += separator;
    }
    out += parts[i];
  }
  return parts.size() >= old.size() ? out + text.substr(done) : out;
}

Rules split_rules() { return kRules; }

}  // namespace branchseed::rules
