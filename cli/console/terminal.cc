#include "cli/console/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>
#include <uniwidth.h>

#include <algorithm>
#include <cstdint>

#include "engine/system/process.h"
#include "value/characters.h"
#include "value/printable.h"
#include "value/utf8.h"

namespace branchseed::cli {
namespace {

constexpr std::size_t kNarrowest = 20;
constexpr std::size_t kUnbounded = SIZE_MAX / 2;

std::size_t find_width() {
  std::uint32_t columns = read_number<std::uint32_t>(environment("COLUMNS")).value_or(0);
  if (columns == 0) {
    winsize size{};
    columns = ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
  }
  return columns == 0 ? kUnbounded : std::max<std::size_t>(columns, kNarrowest);
}

std::size_t character_length(std::string_view text) { return next_utf8(text, false).length; }

struct Cell {
  std::string text;
  std::string_view style;
  std::size_t width = 0;
};

std::vector<Cell> cells_of(const Phrase& phrase) {
  std::vector<Cell> cells;
  for (const Styled& part : phrase) {
    const std::string safe = printable(part.text);
    for (std::string_view rest = safe; !rest.empty();
         rest.remove_prefix(cells.back().text.size())) {
      const std::string_view character = rest.substr(0, character_length(rest));
      cells.push_back({std::string(character), part.style, width_of(character)});
    }
  }
  return cells;
}

// Where the line that starts at `begin` ends: after a space, unless that wastes most of it.
std::size_t line_end(const std::vector<Cell>& cells, std::size_t begin, std::size_t room) {
  std::size_t used = 0;
  std::size_t after_space = 0;
  for (std::size_t at = begin; at < cells.size(); ++at) {
    used += cells[at].width;
    if (cells[at].text == " " && used > room / 3 && used <= room + 1) after_space = at + 1;
    if (used > room) return after_space != 0 ? after_space : std::max(at, begin + 1);
  }
  return cells.size();
}

// An escape sequence must stay whole.
std::size_t unit_length(std::string_view text, bool in_string) {
  if (!in_string || text.size() < 2 || text[0] != '\\') return character_length(text);
  const std::size_t digits = text[1] == 'x' ? 2 : text[1] == 'u' ? 4 : text[1] == 'U' ? 8 : 0;
  return std::min(text.size(), 1 + character_length(text.substr(1)) + digits);
}

}  // namespace

std::size_t width_of(std::string_view text) {
  constexpr char32_t kEmojiSelector = 0xfe0f;  // Widens the character before it.
  std::size_t width = 0;
  while (!text.empty()) {
    const auto [code, length] = next_utf8(text, false);
    const bool is_single = !code || *code < 0x80 || *code == kEmojiSelector;
    width += is_single ? 1 : static_cast<std::size_t>(std::max(uc_width(*code, "UTF-8"), 0));
    text.remove_prefix(length);
  }
  return width;
}

std::vector<std::string> fold_statement(std::string_view statement, std::size_t width) {
  if (width_of(statement) <= width) return {std::string(statement)};
  constexpr std::size_t kReserve = 3;  // For a closing quote and a backslash.
  std::vector<std::string> lines{""};
  std::string opening;  // Of the string literal that is open, with its prefix.
  int depth = 0;
  std::size_t gap = 0;  // The last place in the line where it can simply break.
  int gap_depth = 0;
  for (std::size_t at = 0; at < statement.size();) {
    const std::string_view unit =
        statement.substr(at, unit_length(statement.substr(at), !opening.empty()));
    const auto overflows = [&] {
      return width_of(lines.back()) + width_of(unit) + kReserve > width;
    };
    if (gap != 0 && overflows()) {
      const std::string rest = lines.back().substr(gap);
      lines.back().resize(gap);
      if (gap_depth == 0) lines.back() += '\\';
      lines.push_back(' ' + rest);
      gap = 0;
    }
    const bool closes = !opening.empty() && unit[0] == opening.back();
    if (!opening.empty() && !closes && overflows()) {  // Adjacent literals are one.
      lines.back() += opening.back() + std::string(depth == 0 ? " \\" : "");
      lines.push_back(' ' + opening);
    }
    lines.back() += unit;
    if (closes) {
      opening.clear();
    } else if (opening.empty() && (unit == "'" || unit == "\"")) {
      opening = (at > 0 && statement[at - 1] == 'b' ? "b" : "") + std::string(unit);
    }
    at += unit.size();
    if (!opening.empty()) continue;
    depth += unit.find_first_of("([{") == 0 ? 1 : unit.find_first_of(")]}") == 0 ? -1 : 0;
    if (closes || unit.find_first_of(" ([{)]}=") == 0) {
      const bool binds = at < statement.size() && (statement[at] == ',' || statement[at] == ' ');
      const bool is_indent = statement.find_first_not_of(' ') >= at;
      if (binds || is_indent || at == statement.size()) continue;
      gap = lines.back().size();
      gap_depth = depth;
    }
  }
  return lines;
}

Terminal::Terminal(std::string_view colour)
    : width_(find_width()),
      has_colour_(colour == "always" ||
                  (colour == "auto" && ::isatty(STDOUT_FILENO) != 0 &&
                   environment("NO_COLOR").empty() && environment("TERM") != "dumb")) {}

void Terminal::put(std::string_view text, std::string_view style) {
  if (has_colour_ && style != style_) {
    style_ = style;
    text_ += style.empty() ? "\033[0m" : "\033[0;" + style_ + 'm';
  }
  text_ += text;
}

void Terminal::line(const Phrase& lead, const Phrase& body, const Phrase& again) {
  std::vector<Cell> margin = cells_of(lead);
  const std::vector<Cell> cells = cells_of(body);
  std::size_t indent = 0;
  for (const Cell& cell : margin) indent += cell.width;
  const std::size_t room = width_ - std::min(indent, width_ - 2);
  const Phrase blank{{std::string(indent, ' ')}};
  std::size_t begin = 0;
  do {
    const std::size_t end = line_end(cells, begin, room);
    margin.insert(margin.end(), cells.begin() + static_cast<std::ptrdiff_t>(begin),
                  cells.begin() + static_cast<std::ptrdiff_t>(end));
    while (!margin.empty() && margin.back().text == " ") margin.pop_back();
    for (const Cell& cell : margin) put(cell.text, cell.style);
    put("\n", "");
    begin = end;
    if (begin < cells.size()) margin = cells_of(again.empty() ? blank : again);
  } while (begin < cells.size());
}

}  // namespace branchseed::cli
