// What branchseed/generation/ needs of the engine: cases and pools as data, and the scheduler.
//
// A node crosses as a tuple that starts with its form; generation/cases.py reads them.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/tuple.h>

#include <msgpack/adaptor/string.hpp>
#include <msgpack/unpack.hpp>

#include "engine/analysis.h"
#include "engine/function_seeds.h"
#include "python/native/fields.h"
#include "solver/scheduler.h"
#include "solver/script.h"

namespace branchseed::python {
namespace {

nb::object scalar(const Value& value) {
  if (value.is(Kind::kNone)) return nb::none();
  if (value.is(Kind::kBool)) return nb::bool_(value.as_bool());
  if (value.is(Kind::kFloat)) return nb::float_(value.as_double());
  if (value.is(Kind::kStr)) return with_surrogates(to_utf8(value.text()));
  if (value.is(Kind::kInt)) {
    return nb::steal(PyLong_FromString(value.as_int().to_string(16).c_str(), nullptr, 16));
  }
  const std::string bytes(value.text().begin(), value.text().end());
  return nb::bytes(bytes.data(), bytes.size());
}

nb::tuple data_of(const Value& value) {
  if (!value.is_sequence() && !value.is_table()) {
    return nb::make_tuple(value.is(Kind::kByteArray) ? "bytearray" : "value", scalar(value));
  }
  nb::list parts;
  if (value.is(Kind::kDict)) {
    for (const auto& [key, item] : value.table().entries()) {
      parts.append(data_of(key));
      parts.append(data_of(item));
    }
  } else {
    for (const Value& item : elements(value)) parts.append(data_of(item));
  }
  return nb::make_tuple("display", type_name(value), parts);
}

nb::tuple data_of(const Node& node) {
  using Form = Node::Form;
  if (node.form == Form::kValue) return data_of(node.value);
  if (node.form == Form::kName) return nb::make_tuple("name", node.text, node.import);
  if (node.form == Form::kSource) return nb::make_tuple("source", node.text);
  if (node.form == Form::kObject) return nb::make_tuple("object", node.text);
  nb::list parts;
  for (const Node& part : node.parts) {
    if (node.form != Form::kCall || &part == node.parts.data()) {
      parts.append(data_of(part));
    } else {
      const bool is_unpacked = part.passed == Node::Passed::kUnpacked;
      parts.append(nb::make_tuple(is_unpacked ? "**" : part.parameter, data_of(part),
                                  part.passed == Node::Passed::kByName));
    }
  }
  if (node.form == Form::kDisplay) return nb::make_tuple("display", type_name(node.value), parts);
  if (node.form == Form::kCall) return nb::make_tuple("call", parts);
  return nb::make_tuple(node.form == Form::kGet ? "get" : "set", node.text, parts);
}

// Each seed's fields, objects, steps, operand and outcomes.
nb::list with_data(const std::vector<Seed>& seeds) {
  nb::list all;
  for (const Seed& seed : seeds) {
    nb::list objects;
    for (const auto& [name, made] : seed.data->script.objects()) {
      objects.append(nb::make_tuple(name, data_of(made)));
    }
    nb::list steps;
    for (const Node& step : seed.data->script.steps()) steps.append(data_of(step));
    all.append(nb::make_tuple(fields(seed), objects, steps, data_of(seed.data->value),
                              seed.data->outcomes));
  }
  return all;
}

nb::list data_of(const std::vector<Value>& values) {
  nb::list all;
  for (const Value& value : values) all.append(data_of(value));
  return all;
}

nb::list cases(Engine& engine, const std::string& target, bool outcome, std::size_t k,
               const std::string& entry, const std::vector<std::string>& starts, bool quick,
               bool arranges) {
  SeedQuery query{.k = k, .starts = starts, .arranges = arranges, .foresees = true};
  if (quick) query.steps = kQuickSteps;
  return with_data(unlocked([&] { return engine.seeds(target, outcome, query, entry); }).seeds);
}

nb::tuple crash_cases(Engine& engine, const std::string& function, std::size_t k,
                      const std::vector<std::string>& starts, bool quick) {
  SeedQuery query{.k = k, .starts = starts};
  if (quick) query.steps = kQuickSteps;
  const SeedReply reply = unlocked([&] { return crash_seeds(engine, function, query); });
  return nb::make_tuple(with_data(reply.seeds), reply.reason);
}

nb::object function_cases(Engine& engine, const std::string& file, const std::string& name,
                          std::uint32_t line) {
  const auto found = unlocked([&] { return function_seeds(engine, file, name, line); });
  if (!found) return nb::none();
  nb::list goals;
  for (const std::vector<Seed>& seeds : *found) goals.append(with_data(seeds));
  return goals;
}

// A value with a Tag is a tuple that starts with it; generation/recorded.py reads them.
nb::object data_of(const msgpack::object& node) {
  if (node.type == msgpack::type::STR) return with_surrogates(node.as<std::string>());
  if (node.type == msgpack::type::BIN) return nb::bytes(node.via.bin.ptr, node.via.bin.size);
  if (node.type == msgpack::type::NIL) return nb::none();
  if (node.type == msgpack::type::BOOLEAN) return nb::bool_(node.via.boolean);
  if (node.type == msgpack::type::FLOAT64) return nb::float_(node.via.f64);
  if (node.type != msgpack::type::ARRAY) return nb::int_(node.via.i64);
  nb::list parts;
  for (const auto& part : std::span(node.via.array.ptr, node.via.array.size)) {
    parts.append(data_of(part));
  }
  return nb::tuple(parts);
}

nb::list calls_in(Engine& engine, const std::string& file) {
  std::vector<std::pair<std::string, pools::Call>> calls;
  const auto collect = [&](Analysis& analysis) {
    const pools::DynamicPools& recorded = analysis.recorded();
    for (const BranchSummary& branch : analysis.entries_of(file).front()->summary.branches) {
      for (const pools::Call& call : recorded.calls(branch.id)) calls.emplace_back(branch.id, call);
    }
  };
  unlocked([&] { engine.read(Engine::Look::kIfDue, collect); });
  nb::list all;
  for (const auto& [branch, call] : calls) {
    const std::string& bytes = call.arguments.bytes;
    nb::list parts;
    for (std::size_t at = 0; at < bytes.size();) {
      parts.append(data_of(msgpack::unpack(bytes.data(), bytes.size(), at).get()));
    }
    all.append(nb::make_tuple(branch, call.module, call.function, parts));
  }
  return all;
}

void bind_scheduler(nb::module_& module) {
  using Type = Scheduler::Task::Type;
  using std::size_t;
  nb::enum_<Type>(module, "Task")
      .value("QUICK", Type::kQuick)
      .value("THOROUGH", Type::kThorough)
      .value("RUN", Type::kRun);
  nb::class_<Scheduler>(module, "Scheduler")
      .def("__init__",
           [](Scheduler* self, size_t patience, size_t quick, size_t thorough, size_t choice) {
             new (self) Scheduler({SIZE_MAX, patience, quick, thorough, choice});
           })
      .def("add", [](Scheduler& self, size_t function, bool is_first,
                     bool records) { self.add({function, is_first, records}); })
      .def("next",
           [](Scheduler& self, double rival, bool may_be_thorough) {
             const std::optional<Scheduler::Task> task = self.next(rival, may_be_thorough);
             return task ? std::optional(std::pair(task->type, task->goal)) : std::nullopt;
           })
      .def("answered",
           [](Scheduler& self, Type type, size_t goal, bool found,
              const std::vector<std::tuple<double, bool, std::vector<size_t>>>& seeds) {
             std::vector<Scheduler::Prospect> waiting;
             waiting.reserve(seeds.size());
             for (const auto& [score, checked, others] : seeds) {
               waiting.push_back({score, checked, others});
             }
             self.answered({type, goal}, found, 0, std::move(waiting));
           })
      .def("approached", &Scheduler::approached)
      .def("executed", [](Scheduler& self, const std::vector<size_t>& covered, bool is_aimed) {
        self.executed(covered, is_aimed);
      });
}

}  // namespace

void bind_generation(nb::module_& module) {
  module.def("cases", cases);
  module.def("crash_cases", crash_cases);
  module.def("function_cases", function_cases);
  module.def("global_values", [](Engine& engine, const std::string& file) {
    return data_of(unlocked([&] { return engine.global_pool(file); }));
  });
  module.def("static_values", [](Engine& engine, const std::string& branch) {
    return data_of(unlocked([&] { return engine.static_pool(branch); }));
  });
  module.def("recorded_calls", calls_in);
  bind_scheduler(module);
}

}  // namespace branchseed::python
