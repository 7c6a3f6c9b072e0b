// The Engine, for branchseed/engine.py. A result crosses as a tuple of its fields.
#include "engine/engine.h"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "engine/project/settings.h"
#include "python/native/fields.h"

namespace branchseed::python {
namespace {

using Strings = std::vector<std::string>;

nb::tuple fields(const BranchInfo& b) {
  return nb::make_tuple(b.id, b.file, b.function, b.line, b.column, b.kind, b.text, b.pool,
                        b.observed, b.reason, b.end_line, b.end_column, b.taken_true, b.taken_false,
                        b.goal_true, b.goal_false, b.stale_true, b.stale_false);
}

using python::fields;

nb::tuple fields(const FileProblem& p) { return nb::make_tuple(p.file, p.line, p.message); }

nb::tuple fields(const Probe& p) {
  return nb::make_tuple(p.id, p.site, p.line, p.column, p.end_line, p.end_column,
                        p.records_operands);
}

template <class T>
nb::list fields(const std::vector<T>& results) {
  nb::list list;
  for (const T& result : results) list.append(fields(result));
  return list;
}

nb::tuple index(Engine& engine) {
  const IndexReport r = unlocked([&] { return engine.index(); });
  return nb::make_tuple(nb::make_tuple(r.files, r.reused, r.functions, r.decisions, r.branches,
                                       r.static_pools, r.dynamic_pools, r.both_pools, r.no_pools),
                        fields(r.problems));
}

nb::list branches(Engine& engine, const std::string& file) {
  return fields(unlocked([&] { return engine.branches(file); }));
}

nb::list goals(Engine& engine, const std::string& file) {
  return fields(unlocked([&] { return engine.goals(file); }));
}

SeedQuery query_of(std::size_t k, bool global, const Strings& starts, bool quick) {
  SeedQuery query{.k = k, .global = global, .starts = starts};
  if (quick) query.steps = kQuickSteps;
  return query;
}

nb::tuple seeds(Engine& engine, const std::string& target, bool outcome, std::size_t k,
                const std::string& entry, bool global, const Strings& starts, bool quick) {
  const SeedQuery query = query_of(k, global, starts, quick);
  const SeedReply reply = unlocked([&] { return engine.seeds(target, outcome, query, entry); });
  return nb::make_tuple(fields(reply.seeds), reply.reason);
}

nb::list seeds_batch(Engine& engine, const std::vector<std::pair<std::string, bool>>& goals,
                     std::size_t k, const std::string& entry, bool global, const Strings& starts,
                     bool quick) {
  std::vector<SeedRequest> requests;
  requests.reserve(goals.size());
  for (const auto& [target, outcome] : goals) {
    requests.push_back({target, outcome, query_of(k, global, starts, quick), entry});
  }
  std::vector<SeedResult> results(requests.size());
  unlocked([&] {
    engine.seeds_batch(requests, [&](std::size_t at, SeedResult result) {
      for (Seed& seed : result.reply.seeds) seed.data.reset();  // There may be thousands.
      results[at] = std::move(result);
    });
  });
  nb::list answers;
  for (const SeedResult& result : results) {
    if (result.failure) std::rethrow_exception(result.failure);
    answers.append(nb::make_tuple(fields(result.reply.seeds), result.reply.reason));
  }
  return answers;
}

Strings global_pool(Engine& engine, const std::string& file) {
  Strings texts;
  for (const Value& value : engine.global_pool(file)) texts.push_back(*to_source(value));
  return texts;
}

void tried(Engine& engine, const std::string& target, bool outcome, nb::handle from) {
  Seed seed;
  seed.call = nb::cast<std::string>(from.attr("call"));
  seed.setup = nb::cast<Strings>(from.attr("setup"));
  unlocked([&] { engine.tried(target, outcome, seed); });
}

void observe(Engine& engine, const nb::bytes& records, const std::string& start) {
  const std::string_view bytes(records.c_str(), records.size());
  unlocked([&] { engine.observe(bytes, start); });
}

// This keeps the interpreter's lock, so that no other thread can fork while the engine is busy.
nb::object probes(Engine& engine, const std::string& path) {
  const std::optional<std::vector<Probe>> plan = engine.probes(path);
  if (!plan) return nb::none();
  return fields(*plan);
}

}  // namespace

void bind_engine(nb::module_& module) {
  using Name = const std::string&;
  using Unlocked = nb::call_guard<nb::gil_scoped_release>;
  module.def("default_source", default_source);
  module.def("default_store", [] { return settings_for(".").store; });
  nb::class_<Engine>(module, "Engine")
      .def(nb::init<Name, Name>())
      .def("source", &Engine::source)
      .def("source_folder", &Engine::source_folder)
      .def("index", index)
      .def("refresh", &Engine::refresh, Unlocked())
      .def("take_warnings", &Engine::take_warnings, Unlocked())
      .def("branches", branches)
      .def("seeds", seeds)
      .def("seeds_batch", seeds_batch)
      .def("generation", &Engine::generation)
      .def("goals", goals)
      .def(
          "covered", [](Engine& engine, Name target, bool taken) { engine.covered(target, taken); },
          Unlocked())
      .def("tried", tried)
      .def(
          "entries", [](Engine& engine, Name target) { return engine.entries(target); }, Unlocked())
      .def("global_pool", global_pool, Unlocked())
      .def("observe", observe)
      .def("problems", [](Engine& engine, Name file) { return fields(engine.problems(file)); })
      .def("probes", probes);
}

}  // namespace branchseed::python
