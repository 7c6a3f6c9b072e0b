// Text laid out for a terminal's width, with colour where it is wanted.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace branchseed::cli {

struct Styled {
  std::string text;
  std::string style;  // Parameters of the escape sequence, such as "1;31".
};
using Phrase = std::vector<Styled>;

// Cells on a terminal, of printable text.
std::size_t width_of(std::string_view text);

// Breaks a Python statement into lines that still run as one, whatever their indentation. Only a
// name or number that is wider than the lines cannot be helped.
std::vector<std::string> fold_statement(std::string_view statement, std::size_t width);

class Terminal {
 public:
  // The width is COLUMNS, else the terminal's; a pipe has none. `colour` is "auto", "always" or
  // "never", and the first respects NO_COLOR.
  explicit Terminal(std::string_view colour);

  std::size_t width() const { return width_; }

  // Adds `lead` and `body`, with control characters escaped. What does not fit goes on in further
  // lines, after `again` or else under the body.
  void line(const Phrase& lead = {}, const Phrase& body = {}, const Phrase& again = {});
  const std::string& text() const { return text_; }

 private:
  void put(std::string_view text, std::string_view style);

  std::size_t width_;
  bool has_colour_;
  std::string style_;
  std::string text_;
};

}  // namespace branchseed::cli
