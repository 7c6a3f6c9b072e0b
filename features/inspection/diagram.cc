#include "features/inspection/diagram.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "value/characters.h"
#include "value/printable.h"

namespace branchseed::inspection {
namespace {

using Shape = Drawing::Shape;

constexpr std::string_view kNeverColour = "#c62828";

// Graphviz reads backslash escapes and HTML entities in a label.
std::string dot_text(std::string_view text) {
  std::string out;
  for (const char c : printable(text)) {
    if (c == '"' || c == '\\') out += '\\';
    out += c == '&' ? std::string("&amp;") : std::string(1, c);
  }
  return out;
}

// Mermaid reads HTML, Markdown, formulas, icons and directives in a label, even a quoted one. So
// all punctuation but the harmless becomes an entity.
std::string mermaid_text(std::string_view text) {
  std::string out;
  const std::string safe = printable(text);
  const auto is_letter = [&](std::size_t at) {
    return at < safe.size() && ascii::is_alnum(safe[at]);
  };
  for (std::size_t at = 0; at < safe.size(); ++at) {
    const char c = safe[at];
    const auto code = static_cast<unsigned char>(c);
    const bool is_plain = code >= 0x80 || is_letter(at) ||
                          (c == '_' && is_letter(at - 1) && is_letter(at + 1)) ||
                          std::string_view(" '(),./=?").find(c) != std::string_view::npos;
    out += is_plain ? std::string(1, c) : fmt::format("#{};", code);
  }
  return out;
}

std::vector<std::string> lines_of(const Drawing::Node& node) {
  std::vector<std::string> lines = node.label;
  if (node.shape == Shape::kBranch) lines[0] = fmt::format("{}: {}", node.line, lines[0]);
  return lines;
}

struct Marking {
  std::string label;
  bool is_never = false;
};

Marking marking_of(const FileView& file, const Drawing& drawing, const Drawing::Arrow& arrow,
                   bool is_recorded) {
  if (!arrow.outcome) return {};
  const BranchView& branch = file.branches[*drawing.nodes[arrow.from].branch];
  const bool is_never = is_recorded && branch.outcomes[*arrow.outcome].is_open();
  return {fmt::format("{}{}", is_never ? "never " : "", *arrow.outcome), is_never};
}

std::string dot_node(const Drawing::Node& node) {
  std::string label;
  for (const std::string& line : lines_of(node)) {
    label += dot_text(line) + (node.shape == Shape::kBlock ? "\\l" : "");
  }
  const char* style = node.shape == Shape::kBranch  ? R"(, style="rounded,filled")"
                      : node.shape == Shape::kBlock ? ""
                                                    : ", shape=oval";
  return fmt::format("[label=\"{}\"{}]", label, style);
}

std::string mermaid_node(const Drawing::Node& node) {
  std::string label;
  for (const std::string& line : lines_of(node)) {
    label += (label.empty() ? "" : "<br>") + mermaid_text(line);
  }
  if (node.shape == Shape::kBranch) return "{{\"" + label + "\"}}";
  return node.shape == Shape::kBlock ? "[\"" + label + "\"]" : "([\"" + label + "\"])";
}

}  // namespace

std::string as_dot(const FileView& file, bool is_recorded) {
  std::string out =
      "digraph {\n  node [shape=box, fontname=monospace, fontsize=11, fillcolor=\"#eef1f6\"];\n"
      "  edge [fontname=monospace, fontsize=10];\n";
  for (const Drawing& drawing : file.drawings) {
    const auto id = [&](std::size_t node) { return fmt::format("n{}_{}", drawing.scope, node); };
    for (std::size_t i = 0; i < drawing.nodes.size(); ++i) {
      out += fmt::format("  {} {};\n", id(i), dot_node(drawing.nodes[i]));
    }
    for (const Drawing::Arrow& arrow : drawing.arrows) {
      const Marking marking = marking_of(file, drawing, arrow, is_recorded);
      std::string style = arrow.is_exception ? " [style=dotted]" : "";
      if (arrow.outcome) {
        style = fmt::format(
            " [label=\" {}\"{}]", marking.label,
            marking.is_never ? fmt::format(R"(, color="{0}", fontcolor="{0}")", kNeverColour) : "");
      }
      out += fmt::format("  {} -> {}{};\n", id(arrow.from), id(arrow.to), style);
    }
  }
  return out + "}\n";
}

std::string as_mermaid(const FileView& file, bool is_recorded) {
  std::string out = "flowchart TD\n";
  std::vector<std::size_t> never;
  std::size_t count = 0;
  for (const Drawing& drawing : file.drawings) {
    const auto id = [&](std::size_t node) { return fmt::format("n{}_{}", drawing.scope, node); };
    for (std::size_t i = 0; i < drawing.nodes.size(); ++i) {
      out += fmt::format("  {}{}\n", id(i), mermaid_node(drawing.nodes[i]));
    }
    for (const Drawing::Arrow& arrow : drawing.arrows) {
      const Marking marking = marking_of(file, drawing, arrow, is_recorded);
      if (marking.is_never) never.push_back(count);
      ++count;
      out += fmt::format("  {} {}{} {}\n", id(arrow.from), arrow.is_exception ? "-.->" : "-->",
                         arrow.outcome ? '|' + marking.label + '|' : "", id(arrow.to));
    }
  }
  if (never.empty()) return out;
  return out + fmt::format("  linkStyle {} stroke:{}\n", fmt::join(never, ","), kNeverColour);
}

}  // namespace branchseed::inspection
