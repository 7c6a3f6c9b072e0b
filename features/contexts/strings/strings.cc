#include "features/contexts/strings/strings.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "extractor/syntax/encoding.h"
#include "extractor/syntax/lines.h"
#include "features/contexts/strings/alone.h"
#include "features/contexts/strings/literals.h"
#include "value/capacity.h"

namespace branchseed::strings {
namespace {

using Status = Result::Status;
using syntax::Tok;
using Order = std::array<Kind, 4>;

// The original's two orders.
constexpr Order kOfALine{Kind::kSuffix, Kind::kPrefix, Kind::kFragment, Kind::kFull};
constexpr Order kCollapsed{Kind::kFull, Kind::kPrefix, Kind::kSuffix, Kind::kFragment};

std::vector<Pair> arranged(std::vector<Pair> pairs, const Order& order) {
  std::set<Pair> seen;
  std::vector<Pair> result;
  for (const Kind kind : order) {
    for (Pair& pair : pairs) {
      if (pair.kind == kind && seen.insert(pair).second) result.push_back(std::move(pair));
    }
  }
  return result;
}

Result failure(std::string error) { return {.status = Status::kError, .error = std::move(error)}; }

// A logical line, once parsed. Offsets are the file's.
struct Statement {
  std::string error;
  std::vector<Literal> literals;
  std::vector<ir::Span> expressions;  // By their beginning. Only where there are literals.
};

}  // namespace

struct Lines::State {
  explicit State(std::string_view bytes) {
    file.line_starts = {0};
    if (bytes.size() > capacity::kFileBytes) return;
    damage = syntax::decode(bytes, file);
    split = syntax::split_lines(file.text);
  }

  std::span<const syntax::Token> tokens(const syntax::Line& line) const {
    return std::span(split.tokens).subspan(line.first, line.last - line.first);
  }
  std::uint32_t begin_of(const syntax::Line& line) const { return tokens(line).front().span.begin; }
  std::uint32_t end_of(const syntax::Line& line) const { return tokens(line).back().span.end; }

  Statement read(const syntax::Line& line) const;
  const Statement& statement(const syntax::Line& line) {
    const auto known = statements.find(line.first);
    if (known != statements.end()) return known->second;
    return statements[line.first] = read(line);
  }
  Result within(const syntax::Line& line, ir::Span row);

  ir::Module file;
  std::vector<std::uint32_t> damage;
  syntax::Lines split;
  std::map<std::uint32_t, Statement> statements;  // By first token.
};

Statement Lines::State::read(const syntax::Line& line) const {
  const std::uint32_t begin = begin_of(line);
  const auto damaged = std::ranges::lower_bound(damage, begin);
  if (damaged != damage.end() && *damaged < end_of(line)) {
    return {.error = "The statement holds a null byte, or text that cannot be decoded."};
  }
  if (line.broken) {
    const auto error =
        std::ranges::partition_point(split.errors, [&](const auto& e) { return e.offset < begin; });
    return {.error = (error == split.errors.end() ? split.errors.back() : *error).message};
  }
  const Alone alone = parse_alone(file.text, tokens(line));
  if (!alone.module->problems.empty()) return {.error = alone.module->problems.front().message};

  Statement result{.literals = tested_literals(*alone.module)};
  if (result.literals.empty()) return result;
  const auto in_file = [&](std::uint32_t offset) { return offset - alone.begin + begin; };
  for (Literal& literal : result.literals) literal.offset = in_file(literal.offset);
  for (const ir::Expr& expr : alone.module->exprs) {
    if (expr.span.begin < alone.begin) continue;
    result.expressions.push_back({in_file(expr.span.begin), in_file(expr.span.end)});
  }
  std::ranges::sort(result.expressions, {}, &ir::Span::begin);
  return result;
}

// For `row`, one of the physical lines of `line`.
Result Lines::State::within(const syntax::Line& line, ir::Span row) {
  const Tok keyword = tokens(line).front().kind;
  if (keyword == Tok::kAt) return {.status = Status::kIgnored};
  const Statement& found = statement(line);

  std::uint32_t end = row.begin <= begin_of(line) ? end_of(line) : row.end;
  for (auto at = std::ranges::lower_bound(found.expressions, row.begin, {}, &ir::Span::begin);
       at != found.expressions.end() && at->begin < row.end; ++at) {
    end = std::max(end, at->end);
  }
  std::vector<Pair> pairs;
  for (auto at = std::ranges::lower_bound(found.literals, row.begin, {}, &Literal::offset);
       at != found.literals.end() && at->offset < end; ++at) {
    pairs.push_back(at->pair);
  }

  const bool tests_nothing = keyword == Tok::kTry || keyword == Tok::kExcept ||
                             keyword == Tok::kElse || keyword == Tok::kFinally;
  if (tests_nothing && pairs.empty()) return {.status = Status::kIgnored};
  if (!found.error.empty()) return failure(found.error);
  return {.pairs = arranged(std::move(pairs), kOfALine)};
}

Lines::Lines(std::string_view bytes) : state_(std::make_unique<State>(bytes)) {}
Lines::~Lines() = default;

Result Lines::at(std::int64_t line) {
  if (line < 1) return {};  // Python reports the start of a module as line 0.
  const ir::Module& file = state_->file;
  const auto size = static_cast<std::uint32_t>(file.text.size());
  const auto start_of = [&](std::uint64_t index) {
    return index < file.line_starts.size() ? file.line_starts[index] : size;
  };
  const ir::Span row{start_of(line - 1), start_of(line)};
  if (row.begin == size) return failure("The file has no such line, or is too large.");

  const std::vector<syntax::Line>& lines = state_->split.lines;
  const auto found = std::ranges::partition_point(
      lines, [&](const syntax::Line& each) { return state_->end_of(each) <= row.begin; });
  if (found != lines.end() && state_->begin_of(*found) < row.end) {
    return state_->within(*found, row);
  }
  const std::string_view text = file.source(row);
  const std::size_t code = text.find_first_not_of(" \t\f\n\\");
  if (code == std::string_view::npos || text[code] == '#') return {};
  return failure("The line belongs to a statement that cannot be read.");
}

Result of_statement(std::string_view source) {
  // Past the second line, a `# coding:` comment says nothing.
  const std::string text = "\n\n" + std::string(source);
  if (text.size() > capacity::kFileBytes) return failure("The statement is too large.");
  const Lines::State state(text);
  std::vector<Pair> pairs;
  for (const syntax::Line& line : state.split.lines) {
    Statement statement = state.read(line);
    if (!statement.error.empty()) return failure(std::move(statement.error));
    for (Literal& literal : statement.literals) pairs.push_back(std::move(literal.pair));
  }
  return {.pairs = arranged(std::move(pairs), kOfALine)};
}

std::string_view name(Kind kind) {
  static constexpr std::array kNames{"FULL", "PREFIX", "SUFFIX", "FRAGMENT"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::vector<Pair> collapse(std::vector<Pair> pairs) {
  return arranged(std::move(pairs), kCollapsed);
}

}  // namespace branchseed::strings
