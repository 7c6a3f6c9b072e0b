#include "features/inspection/records.h"

#include <algorithm>

#include "cfg/identity.h"
#include "pools/recorded_text.h"

namespace branchseed::inspection {
namespace {

// A page must open quickly, however much was recorded.
constexpr std::size_t kRecordsInAll = 60'000;
constexpr std::size_t kFewestRecords = 6;  // For one outcome.
constexpr std::size_t kMostRecords = 96;
constexpr std::size_t kPageValueLength = 200;
constexpr std::size_t kNameLength = 40;
constexpr std::size_t kBorrowedRecords = 4;
constexpr int kBorrowingDepth = 8;

// The expressions of an Observation's operands. A call's may lack the first, its receiver.
ir::Exprs operands_of(const cfg::Branch& branch, std::size_t count) {
  if (branch.pattern != nullptr) return {branch.statement->as<ir::Match>()->subject};
  if (branch.handler != nullptr) return {};
  if (branch.condition == nullptr) return {branch.statement->as<ir::For>()->iterable};
  if (branch.condition->as<ir::Compare>() != nullptr) return ir::children(*branch.condition);
  const auto* call = branch.condition->as<ir::Call>();
  if (call == nullptr) return {branch.condition};
  const auto is_starred = [](const ir::Expr* expr) { return expr->as<ir::Starred>() != nullptr; };
  ir::Exprs operands(call->args.begin(), std::ranges::find_if(call->args, is_starred));
  const auto* method = call->callee->as<ir::Attribute>();
  if (method != nullptr && count > operands.size())
    operands.insert(operands.begin(), method->object);
  return operands;
}

// Unknown values and literals say nothing, and are left out.
Record as_record(const ir::Module& module, const cfg::Branch& branch,
                 const pools::Observation& seen, std::size_t length) {
  Record record{.context = seen.context};
  const ir::Exprs operands = operands_of(branch, seen.operands.size());
  for (std::size_t i = 0; i < std::min(operands.size(), seen.operands.size()); ++i) {
    if (!seen.operands[i].known() || operands[i]->as<ir::Constant>() != nullptr) continue;
    record.operands.emplace_back(
        clipped(cfg::one_line(module.source(operands[i]->span)), kNameLength),
        clipped(pools::recorded_text(seen.operands[i]), length));
  }
  for (const auto& [name, value] : seen.arguments) {
    if (value.known())
      record.arguments.emplace_back(name, clipped(pools::recorded_text(value), length));
  }
  return record;
}

void add(std::vector<Record>& records, Record record) {
  const bool is_empty = record.operands.empty() && record.arguments.empty();
  if (!is_empty && std::ranges::find(records, record) == records.end()) {
    records.push_back(std::move(record));
  }
}

// The merged pool's best, then in rounds one of each context's, so that few are left with none.
std::vector<const pools::Observation*> choose(const pools::DynamicPools& recorded,
                                              const Selection& selection, BranchView& branch,
                                              bool outcome) {
  using Pool = std::vector<const pools::Observation*>;
  const auto with_outcome = [&](std::span<const pools::Observation> pool) {
    Pool part;
    for (const pools::Observation& seen : pool) {
      if (seen.outcome == outcome && !seen.stale) part.push_back(&seen);
    }
    return part;
  };
  const std::string& id = branch.info.id;
  Pool chosen =
      with_outcome(selection.context ? recorded.of(id, *selection.context) : recorded.of(id));
  if (!selection.every_context || chosen.empty()) return chosen;

  const std::size_t room =
      std::clamp(kRecordsInAll / selection.taken, kFewestRecords, kMostRecords);
  const std::vector<std::uint32_t>& contexts = branch.outcomes[outcome].contexts;
  chosen.resize(std::min(chosen.size(), contexts.size() > 1 ? room / 2 : room));
  std::vector<Pool> shares;
  for (std::size_t i = 0; contexts.size() > 1 && i < std::min(contexts.size(), room); ++i) {
    shares.push_back(with_outcome(recorded.of(id, selection.contexts[contexts[i]])));
  }
  for (std::size_t round = 0; round < room; ++round) {
    for (const Pool& share : shares) {
      if (round < share.size() && chosen.size() < room) chosen.push_back(share[round]);
    }
  }
  branch.outcomes[outcome].is_cut =
      contexts.size() > 1 && (chosen.size() == room || contexts.size() > room);
  return chosen;
}

// A static branch records nothing. But a call that was recorded behind one of its outcomes, where
// no other way leads, must have taken that outcome.
void lend_arguments(const BranchView& lender, std::span<BranchView> branches) {
  const BranchView* at = &lender;
  for (int depth = 0; depth < kBorrowingDepth; ++depth) {
    if (at->gate.open || at->gate.any_of.size() != 1) return;
    const cfg::Outcome way = at->gate.any_of.front();
    at = &branches[way.branch];
    OutcomeView& borrower = branches[way.branch].outcomes[way.value];
    if (at->info.observed > 0 || !borrower.taken || at == &lender) return;
    for (const OutcomeView& outcome : lender.outcomes) {
      for (const Record& record : outcome.records) {
        if (borrower.records.size() >= kBorrowedRecords) break;
        add(borrower.records, {{}, record.arguments, record.context});
      }
    }
  }
}

}  // namespace

void add_records(const SourceFile& file, const pools::DynamicPools& recorded,
                 const Selection& selection, std::span<BranchView> branches) {
  const std::size_t length = selection.every_context ? kPageValueLength : SIZE_MAX;
  for (std::size_t i = 0; i < branches.size(); ++i) {
    for (const bool value : {true, false}) {
      for (const pools::Observation* seen : choose(recorded, selection, branches[i], value)) {
        add(branches[i].outcomes[value].records,
            as_record(*file.source.module, file.graphs.branches[i], *seen, length));
      }
    }
  }
  for (const BranchView& branch : branches) lend_arguments(branch, branches);
}

}  // namespace branchseed::inspection
