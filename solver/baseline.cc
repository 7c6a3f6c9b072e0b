#include "solver/baseline.h"

#include "pools/global_pool.h"
#include "solver/beginnings.h"
#include "solver/entries.h"
#include "solver/explanation.h"

namespace branchseed::solver {

SeedReply draw_baseline(InputFactory& factory, Speller& speller,
                        const pools::DynamicPools& recorded, const Target& target,
                        std::size_t wanted, const std::set<std::string>& tried) {
  const std::vector<Case> cases = initial_cases(factory, *entry_of(target).scope);
  const cfg::ModuleGraphs& graphs = target.file->graphs;
  const std::string& id =
      graphs.branches[target.branch.value_or(graphs.decisions[target.decision].branches.front())]
          .id;
  std::vector<pools::Constant> pool =
      pools::global_pool(factory.program(), target.file->source, graphs, recorded);
  pools::shuffle(pool, id + (target.outcome ? "+" : "-"));
  SeedReply reply;
  for (std::size_t i = 0; i < pool.size() && reply.seeds.size() < wanted && !cases.empty(); ++i) {
    const std::vector<Slot>& slots = cases.front().call().slots;
    std::vector<std::uint32_t> fitting;
    for (std::uint32_t at = 0; at < slots.size(); ++at) {
      if (!slots[at].is_starred() && conforms(pool[i].value, slots[at].hint)) fitting.push_back(at);
    }
    if (fitting.empty()) continue;
    const std::uint32_t at = fitting[i % fitting.size()];
    const Case test = cases.front().with({1, at}, pool[i].value);
    std::optional<Script> script = speller.script(test);
    if (!script || tried.contains(script->text())) continue;
    SeedData data{std::move(*script), {.value = pool[i].value}};
    if (test.subject().known()) data.inputs.emplace_back("self", *speller.input(test.subject()));
    data.inputs.emplace_back(slots[at].name, data.value);
    Seed seed = printed(std::move(data));
    seed.kind = "constant";
    seed.origin = pool[i].is_recorded ? "dynamic" : "static";
    seed.score = 1.0 / static_cast<double>(pool.size());
    seed.why = "drawn from the module's " + std::to_string(pool.size()) + " constants";
    reply.seeds.push_back(std::move(seed));
  }
  if (reply.seeds.empty()) reply.reason = "no constant of the module is left that fits a parameter";
  return reply;
}

}  // namespace branchseed::solver
