#include "features/fuzz/seed_tokens.h"

#include <algorithm>
#include <cctype>

#include "features/fuzz/static_tokens.h"
#include "pools/globals.h"

namespace branchseed::fuzz {
namespace {

constexpr double kLeastScore = 0.25;  // Below it, a seed only gets to the branch.
constexpr std::size_t kGrowth =
    3;  // Of a value as it is encoded. A longer input holds other things.

// How the value would show in an input that was only cut up or changed in case.
std::string spelling(const Value& value) {
  if (!value.is_text() && !value.is_number()) return "";
  std::string text = value.is_text() ? bytes_of(value) : to_utf8(repr(value));
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

bool occurs_in(const std::string& part, const Value& whole) {
  const auto has_it = [&](const Value& item) { return occurs_in(part, item); };
  if (whole.is_sequence()) return std::ranges::any_of(whole.items(), has_it);
  if (whole.is_table()) {
    return std::ranges::any_of(whole.table().entries(), [&](const Table::Entry& entry) {
      return has_it(entry.first) || has_it(entry.second);
    });
  }
  return !part.empty() && spelling(whole).find(part) != std::string::npos;
}

// Such as the "aaaa" that makes up a length.
bool is_filler(const Value& value) {
  return value.is_text() && !value.text().empty() &&
         value.text().find_first_not_of(value.text().front()) == Text::npos;
}

// What an input is held against stays the same from call to call, and is no part of the arguments.
double worth_of(std::span<const pools::Observation> all, const pools::Observation& seen,
                std::size_t position) {
  const Value& operand = seen.operands[position];
  const auto varies = [&](std::size_t at) {
    return std::ranges::any_of(all, [&](const pools::Observation& other) {
      return at < other.operands.size() && !same(other.operands[at], seen.operands[at]);
    });
  };
  const std::string part = spelling(operand);
  const bool is_echo = std::ranges::any_of(seen.arguments, [&](const auto& argument) {
    return same(operand, argument.second) || occurs_in(part, argument.second);
  });
  if (!varies(position)) return is_echo ? worth::kPassed : worth::kRecorded;
  // Counters and positions would fill the dictionary.
  if (operand.is_number() || seen.operands.size() == 1) return 0;
  return is_echo ? worth::kEcho : worth::kPassed;
}

void add_literals(const Value& value, std::vector<Value>& values) {
  if (value.is_text() || value.is_number()) values.push_back(value);
  if (value.is_sequence()) {
    for (const Value& item : value.items()) add_literals(item, values);
  } else if (value.is_table()) {
    for (const auto& [key, item] : value.table().entries()) {
      add_literals(key, values);
      add_literals(item, values);
    }
  }
}

}  // namespace

std::vector<Value> literals_in(const Node& node) {
  std::vector<Value> values;
  each_node(node, [&](const Node& part) { add_literals(part.value, values); });
  return values;
}

void add_solved(const Target& goal, const Seed& seed, double weight, Tokens& tokens) {
  const cfg::Branch& branch = goal.file->graphs.branches[*goal.branch];
  if (seed.score < kLeastScore || seed.kind == "other" || !pools::is_narrow(branch, goal.outcome))
    return;
  const std::string place = place_of(*goal.file, branch.span) + ", solved";
  const std::vector<Value> operand = literals_in(seed.data->value);
  const std::string wanted = operand.size() == 1 ? spelling(operand.front()) : "";
  for (const auto& input : seed.data->inputs) {
    for (const Value& value : literals_in(input.second)) {
      if (is_filler(value)) continue;
      const bool is_inverted = wanted.size() > 1 && !occurs_in(wanted, value) &&
                               seed.kind != "pattern" &&
                               spelling(value).size() <= kGrowth * wanted.size();
      const double worth = is_inverted ? worth::kInverted : worth::kWholeInput;
      tokens.add(value, {worth * weight, place, true});
    }
  }
}

void add_recorded(const SourceFile& file, const ir::Scope& scope,
                  const pools::DynamicPools& recorded, double weight, Tokens& tokens) {
  const cfg::Graph& graph = file.graphs.graph(scope);
  for (const cfg::BranchIndex index : graph.branches()) {
    const cfg::Branch& branch = file.graphs.branches[index];
    const std::span<const pools::Observation> all = recorded.of(branch.id);
    for (const pools::Observation& seen : all) {
      for (std::size_t i = 0; i < seen.operands.size(); ++i) {
        if (const double worth = worth_of(all, seen, i); worth > 0) {
          tokens.add(seen.operands[i],
                     {worth * weight, place_of(file, branch.span) + ", recorded"});
        }
      }
    }
  }
  for (const ir::Expr* expr : graph.expressions()) {
    if (!pools::is_dotted(*expr)) continue;
    for (const pools::Observation& seen : recorded.of(pools::global_id(file.source, *expr))) {
      for (const Value& value : seen.operands) {
        tokens.add(value, {worth::kRecorded * weight, place_of(file, expr->span) + ", recorded"});
      }
    }
  }
}

}  // namespace branchseed::fuzz
