#include "cfg/pragmas.h"

#include <algorithm>
#include <string_view>

#include "extractor/syntax/lines.h"

namespace branchseed::cfg {
namespace {

using syntax::Tok;

// Takes blanks and then the word, in either case, off the text's start.
bool take(std::string_view& text, std::string_view lower, std::string_view upper) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  if (!text.starts_with(lower) && !text.starts_with(upper)) return false;
  text.remove_prefix(lower.size());
  return true;
}

// Where each `# pragma: no WORD` begins.
std::vector<std::uint32_t> marks_in(std::string_view text, std::string_view lower,
                                    std::string_view upper) {
  std::vector<std::uint32_t> marks;
  for (std::size_t at = text.find('#'); at != std::string_view::npos; at = text.find('#', at + 1)) {
    std::string_view rest = text.substr(at + 1);
    if (!take(rest, "pragma", "PRAGMA")) continue;
    if (rest.starts_with(':')) rest.remove_prefix(1);
    if (take(rest, "no", "NO") && take(rest, lower, upper)) {
      marks.push_back(static_cast<std::uint32_t>(at));
    }
  }
  return marks;
}

bool holds(const std::vector<ir::Span>& spans, std::uint32_t offset) {
  const auto after = std::ranges::upper_bound(spans, offset, {}, &ir::Span::begin);
  return after != spans.begin() && offset < std::prev(after)->end;
}

}  // namespace

Pragmas::Pragmas(const ir::Module& module) {
  const std::string_view text = module.text;
  const std::vector<std::uint32_t> no_cover = marks_in(text, "cover", "COVER");
  const std::vector<std::uint32_t> no_branch = marks_in(text, "branch", "BRANCH");
  if (no_cover.empty() && no_branch.empty()) return;

  const syntax::Lines split = syntax::split_lines(text);
  const std::vector<syntax::Line>& lines = split.lines;
  // With the comment at its end.
  const auto extent = [&](std::size_t first, std::size_t last) {
    const std::size_t end = text.find('\n', split.tokens[lines[last].last - 1].span.end);
    return ir::Span{split.tokens[lines[first].first].span.begin,
                    static_cast<std::uint32_t>(std::min(end, text.size()))};
  };
  const auto is_marked = [](const std::vector<std::uint32_t>& marks, ir::Span span) {
    const auto mark = std::ranges::lower_bound(marks, span.begin);
    return mark != marks.end() && *mark < span.end;
  };
  for (std::size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    // Decorators belong to the header of what they decorate.
    while (last + 1 < lines.size() && split.tokens[lines[last].first].kind == Tok::kAt) ++last;
    const ir::Span header = extent(first, last);
    if (is_marked(no_branch, header)) excused_.push_back(header);
    if (!is_marked(no_cover, header)) continue;
    const int indent = lines[first].indent.columns;
    while (last + 1 < lines.size() && lines[last + 1].indent.columns > indent) ++last;
    excluded_.push_back(extent(first, last));
  }
}

bool Pragmas::excludes(std::uint32_t offset) const { return holds(excluded_, offset); }

bool Pragmas::excuses(std::uint32_t offset) const { return holds(excused_, offset); }

}  // namespace branchseed::cfg
