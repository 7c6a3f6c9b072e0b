#include "features/contexts/compared.h"

#include <algorithm>
#include <optional>

#include "pools/globals.h"
#include "pools/line_keys.h"
#include "pools/static_pool.h"

namespace branchseed {
namespace {

using pools::Comparison;
using pools::Relation;
using strings::Kind;

constexpr std::size_t kMostMembers = 256;  // Of one table.
constexpr int kDefinitionDepth = 6;

void add_text(const Value& value, Kind kind, std::vector<strings::Pair>& pairs) {
  if (value.is(branchseed::Kind::kStr) && !value.text().empty()) {
    pairs.push_back({kind, to_utf8(value.text())});
  }
}

bool is_fragment(Relation relation) {
  return relation == Relation::kInside || relation == Relation::kFound ||
         relation == Relation::kFragment;
}

// The value if it is a text, else its members, as far as the relation tests either.
void add(const Value& value, Relation relation, std::vector<strings::Pair>& pairs) {
  const bool is_affix = relation == Relation::kPrefix || relation == Relation::kSuffix;
  const Kind kind = relation == Relation::kPrefix   ? Kind::kPrefix
                    : relation == Relation::kSuffix ? Kind::kSuffix
                    : is_fragment(relation)         ? Kind::kFragment
                                                    : Kind::kFull;
  if (kind != Kind::kFull || relation == Relation::kEqual) add_text(value, kind, pairs);
  const bool has_members = is_affix || relation == Relation::kTable || relation == Relation::kKeyed;
  if (!has_members || !(value.is_sequence() || value.is_table())) return;
  std::vector<Value> members = elements(value);
  members.resize(std::min(members.size(), kMostMembers));
  for (const Value& member : members) add_text(member, kind, pairs);
}

bool is_literal(const ir::Expr& expr) {
  if (const auto* display = expr.as<ir::Display>()) {
    return std::ranges::all_of(display->items, [](const auto* item) { return is_literal(*item); });
  }
  return expr.as<ir::Constant>() != nullptr;
}

// Whether the value is in an argument of the call.
bool is_within(const Value& value, const Value& argument) {
  if (argument.is_sequence()) {
    return std::ranges::any_of(argument.items(),
                               [&](auto& item) { return is_within(value, item); });
  }
  return same(value, argument) ||
         (argument.is(branchseed::Kind::kDict) &&
          std::ranges::any_of(argument.table().entries(),
                              [&](auto& entry) { return is_within(value, entry.second); }));
}

class Finder {
 public:
  Finder(const FileInContext& where, const cfg::Graph& graph, Compared& into)
      : where_(where), graph_(graph), into_(into) {}

  void add_named(const std::vector<pools::Held>& all) {
    for (const pools::Held& held : all) {
      if (is_global(*held.at) && pools::is_fixed(where_.program, held.value)) {
        add(held.value, held.relation, into_.named);
      }
    }
  }

  void add_recorded(const ir::Expr& expr) {
    const Comparison test = pools::comparison_of(expr);
    const std::optional<cfg::BranchIndex> branch = where_.file.graphs.branch_at(expr.id);
    std::vector<Comparison::Side> sides = test.sides;
    // Where the other side is a literal, this side is what a tester changes.
    std::erase_if(sides,
                  [&](const auto& side) { return is_literal(*test.operands[side.against]); });
    for (const Comparison::Side& side : sides) {
      const ir::Expr& operand = *test.operands[side.held];
      if (!is_global(operand)) continue;
      for (const pools::Observation& seen : pool(pools::global_id(where_.file.source, operand))) {
        if (!seen.operands.empty()) add(seen.operands.front(), side.relation, into_.recorded);
      }
    }
    if (!branch) return;
    for (const pools::Observation& seen : pool(where_.file.graphs.branches[*branch].id)) {
      const bool is_all_text = std::ranges::all_of(seen.operands, &Value::is_text);
      for (const Comparison::Side& side : sides) {
        if (side.held >= seen.operands.size() || was_typed(test, seen, side.held)) continue;
        // `name in table` looks for a member, and only `name in text` for a fragment.
        if (is_all_text || !is_fragment(side.relation)) {
          add(seen.operands[side.held], side.relation, into_.recorded);
        }
      }
    }
  }

 private:
  bool is_global(const ir::Expr& expr) const {
    return pools::is_dotted(expr) && pools::is_global(graph_, expr);
  }

  std::span<const pools::Observation> pool(const std::string& id) const {
    return where_.recorded.of(id, where_.context);
  }

  // Whether the expression is a parameter or a web request, or is made from one. `CODES[user]` is
  // made from CODES.
  bool is_input(const ir::Expr& expr, int depth = 0) const {
    if (const auto* name = expr.as<ir::Name>()) {
      if (name->id == "request") return true;
      if (name->id == "self" || name->id == "cls" || depth > kDefinitionDepth) return false;
      return std::ranges::any_of(graph_.reaching(expr), [&](const cfg::Definition* each) {
        return each->source == cfg::Definition::Source::kParameter ||
               (each->value != nullptr && is_input(*each->value, depth + 1));
      });
    }
    if (const auto* attribute = expr.as<ir::Attribute>()) {
      return attribute->name == "request" ||
             (attribute->name != "session" && attribute->name != "state" &&
              is_input(*attribute->object, depth));
    }
    if (const auto* item = expr.as<ir::Subscript>()) return is_input(*item->object, depth);
    const auto* call = expr.as<ir::Call>();
    if (call != nullptr && call->callee->as<ir::Attribute>()) return is_input(*call->callee, depth);
    return std::ranges::any_of(ir::children(expr),
                               [&](auto* part) { return is_input(*part, depth); });
  }

  // What the tester gave is no advice to the tester. Of two inputs, the one that came as it is in
  // an argument is taken for theirs; if both did, either may be the program's.
  bool was_typed(const Comparison& test, const pools::Observation& seen, std::size_t i) const {
    if (!is_input(*test.operands[i])) return false;
    const auto is_given = [&](std::size_t at) {
      return std::ranges::any_of(seen.arguments, [&](const auto& argument) {
        return is_within(seen.operands[at], argument.second);
      });
    };
    for (std::size_t other = 0; other < std::min(test.operands.size(), seen.operands.size());
         ++other) {
      if (other == i) continue;
      if (!is_input(*test.operands[other]) || (is_given(i) && !is_given(other))) return true;
    }
    return false;
  }

  const FileInContext& where_;
  const cfg::Graph& graph_;
  Compared& into_;
};

}  // namespace

void find_compared(const FileInContext& where, Compared& into) {
  const ir::Module& module = *where.file.source.module;
  const std::vector<pools::KeyedLine> starts = pools::line_keys(module);
  const auto was_executed = [&](const ir::Expr& expr) {
    const std::uint32_t line = module.position(expr.span.begin).line;
    const auto next = std::ranges::upper_bound(starts, line, {}, &pools::KeyedLine::line);
    return next != starts.begin() && std::ranges::binary_search(where.lines, std::prev(next)->line);
  };
  pools::StaticPools static_pools(where.program, where.file);
  for (const cfg::Graph& graph : where.file.graphs.graphs) {
    Finder finder(where, graph, into);
    for (const ir::Expr* expr : graph.expressions()) {
      const std::optional<cfg::BranchIndex> branch = where.file.graphs.branch_at(expr->id);
      const bool was_observed =
          branch &&
          !where.recorded.of(where.file.graphs.branches[*branch].id, where.context).empty();
      if (!was_observed && !was_executed(*expr)) continue;
      finder.add_named(static_pools.held_by(graph, *expr));
      finder.add_recorded(*expr);
    }
  }
}

}  // namespace branchseed
