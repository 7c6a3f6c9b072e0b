#include "pools/global_pool.h"

#include <random>
#include <set>
#include <unordered_set>

#include "evaluator/trace.h"
#include "value/capacity.h"

namespace branchseed::pools {
namespace {

// One large table must not drown the rest.
constexpr std::size_t kElementsPerTable = capacity::kRecordedItems;
constexpr int kTableDepth = 2;

class Collector {
 public:
  void add(const Value& value, bool is_recorded, int depth = kTableDepth) {
    if (value.is_number() ||
        (value.is_text() && value.text().size() <= capacity::kRecordedLength)) {
      if (!value.is(Kind::kBool) && seen_.insert(*to_source(value)).second) {
        pool.push_back({evaluator::detached(value), is_recorded});
      }
    } else if (value.is_sequence() && depth > 0) {
      const std::vector<Value>& items = value.items();
      for (std::size_t i = 0; i < std::min(items.size(), kElementsPerTable); ++i) {
        add(items[i], is_recorded, depth - 1);
      }
    } else if (value.is_table() && depth > 0) {
      const auto& entries = value.table().entries();
      for (std::size_t i = 0; i < std::min(entries.size(), kElementsPerTable); ++i) {
        add(entries[i].first, is_recorded, depth - 1);
        add(entries[i].second, is_recorded, depth - 1);
      }
    }
  }

  std::vector<Constant> pool;

 private:
  std::unordered_set<std::string> seen_;
};

}  // namespace

std::vector<Constant> global_pool(evaluator::Program& program, const ModuleSource& source,
                                  const cfg::ModuleGraphs& graphs, const DynamicPools& recorded) {
  std::set<const ir::Expr*> docstrings;
  for (const ir::Stmt& statement : source.module->stmts) {
    if (const auto* bare = statement.as<ir::Evaluate>()) docstrings.insert(bare->value);
  }
  Collector collector;
  evaluator::Module& module = program.load(source);
  for (const ir::Expr& expr : source.module->exprs) {
    const auto* sign = expr.as<ir::Unary>();
    const auto* constant = (sign != nullptr ? *sign->operand : expr).as<ir::Constant>();
    if (constant == nullptr) {
      const auto* name = expr.as<ir::Name>();
      if (name == nullptr || name->id != "__name__") {
        collector.add(program.resolve(module, expr), false);
      }
    } else if (sign == nullptr && !docstrings.contains(&expr)) {
      collector.add(constant->value, false);
    } else if (sign != nullptr && sign->op == ir::UnaryOp::kNeg && constant->value.is_number()) {
      collector.add(library::call("neg", {constant->value}), false);
    }
  }
  for (const cfg::Branch& branch : graphs.branches) {
    for (const Observation& seen : recorded.of(branch.id)) {
      for (const Value& operand : seen.operands) collector.add(operand, true);
    }
  }
  return std::move(collector.pool);
}

void shuffle(std::vector<Constant>& pool, std::string_view key) {
  std::seed_seq seed(key.begin(), key.end());
  std::mt19937_64 random(seed);
  // std::shuffle's algorithm differs between standard libraries.
  for (std::size_t left = pool.size(); left > 1; --left) {
    std::swap(pool[left - 1], pool[random() % left]);
  }
}

}  // namespace branchseed::pools
