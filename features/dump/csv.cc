// RFC 4180, with the care that spreadsheets need: they run a cell that looks like a formula.
#include <algorithm>
#include <array>

#include "features/dump/dump.h"
#include "value/printable.h"

namespace branchseed::dump {
namespace {

// Excel spills what is past 32,767 characters into a cell of its own.
constexpr std::size_t kCellBytes = 32'000;

// The last four are the full-width forms, which East Asian editions take for the same.
constexpr std::array<std::string_view, 8> kFormulaStarts{"=",      "+",      "-",      "@",
                                                         "\uff1d", "\uff0b", "\uff0d", "\uff20"};

bool starts_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \""), text.size()));
  return std::ranges::any_of(kFormulaStarts, [&](auto start) { return text.starts_with(start); });
}

std::string cell(std::string_view raw) {
  std::string text = printable(raw);
  if (starts_formula(text)) text.insert(0, "'");
  // Where the list separator is a semicolon, a cell starts after one whatever the quotes say.
  for (std::size_t at = text.find(';'); at != std::string::npos; at = text.find(';', at + 1)) {
    if (starts_formula(std::string_view(text).substr(at + 1))) text.replace(at, 1, "\\x3b");
  }
  if (text.size() > kCellBytes) {
    std::size_t end = kCellBytes;
    while ((static_cast<unsigned char>(text[end]) & 0xc0) == 0x80) --end;
    text.replace(end, std::string::npos, "...");
  }
  if (text.find_first_of(",\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

// Parentheses disarm `-1` and leave it the same expression.
std::string expression(const std::string& source) {
  return cell(source.starts_with('-') || source.starts_with('+') ? "(" + source + ")" : source);
}

std::string number(std::size_t value) { return value == 0 ? "" : std::to_string(value); }

void add_rows(const Pools& pools, std::string& out) {
  const BranchInfo& branch = pools.branch;
  const std::string where = cell(branch.file) + ',' + cell(branch.function) + ',' +
                            number(branch.line) + ',' + number(branch.column) + ',' +
                            cell(branch.id) + ',' + expression(branch.text) + ',' + branch.pool;
  for (const std::string& constant : pools.constants) {
    out += where + ",static,,,,,constant,," + expression(constant) + "\r\n";
  }
  std::size_t count = 0;
  for (const Observation& seen : pools.observations) {
    const std::string when = where + (seen.stale ? ",stale," : ",dynamic,") + number(++count) +
                             (seen.outcome ? ",true," : ",false,") + cell(seen.context) + ',' +
                             seen.time;
    for (std::size_t i = 0; i < seen.operands.size(); ++i) {
      out += when + ",operand," + number(i + 1) + ',' + expression(seen.operands[i]) + "\r\n";
    }
    for (const auto& [name, value] : seen.arguments) {
      out += when + ",argument," + cell(name) + ',' + expression(value) + "\r\n";
    }
  }
}

}  // namespace

std::string as_csv(const Dump& dump) {
  std::string out =
      "file,function,line,column,id,text,pool,origin,observation,outcome,context,time,role,name,"
      "value\r\n";
  for (const auto* list : {&dump.branches, &dump.globals, &dump.unmatched}) {
    for (const Pools& pools : *list) add_rows(pools, out);
  }
  return out;
}

}  // namespace branchseed::dump
