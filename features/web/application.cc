#include "features/web/application.h"

#include <algorithm>
#include <bit>

#include "engine/analysis.h"
#include "features/web/request_queue.h"

namespace branchseed::web {
namespace {

constexpr std::size_t kLongestGap = 64;  // Draws between two looks at what has been recorded.
constexpr std::size_t kOpenDraws = 4'096;

// Tests make applications of their own, and replace parts of the real one.
bool is_test(const std::string& relative) {
  const std::string path = "/" + relative;
  return path.find("/tests/") != std::string::npos || path.find("/test_") != std::string::npos ||
         path.ends_with("_test.py") || path.ends_with("/conftest.py");
}

Value object_from(std::string_view json, std::string_view what) {
  const Value value = load_json(json);
  if (!value.is(Kind::kDict)) throw UsageError(std::string(what) + " must be a JSON object.");
  return as_json(value);
}

Tie tie_of(const Hit& hit) {
  const SourceFile& file = *hit.target.file;
  const cfg::Branch& branch = file.graphs.branches[*hit.target.branch];
  Tie tie{branch.id, hit.target.outcome, file.path,
          file.source.module->position(branch.span.begin).line, branch.text};
  for (const Field& field : hit.fields) tie.fields.push_back(name_of(field));
  return tie;
}

// Without the parts that are empty and that no schema asks for.
std::string parts_of(const Endpoint& endpoint, const Value& request) {
  Value parts = Value::dict();
  for (const auto& [part, value] : request.table().entries()) {
    const bool is_body = part.text() == U"body";
    if (!value.is(Kind::kDict) || truth(value) || (is_body && endpoint.has_schema("body"))) {
      parts.table().set(part, value);
    }
  }
  return dump_json(parts);
}

// `"key" in body` asks for the field, and for no value of it.
bool tests_presence(const Hit& hit, const Field& field) {
  const ir::Expr* condition = hit.target.file->graphs.branches[*hit.target.branch].condition;
  const auto* test = condition != nullptr ? condition->as<ir::Compare>() : nullptr;
  const auto* key = test != nullptr ? test->first->as<ir::Constant>() : nullptr;
  return key != nullptr && same(key->value, field.back());
}

// The field with any index as `[*]`. A header comes in each spelling that the source has for it.
std::set<std::string> spellings_of(const Field& field, Site& site) {
  std::string name;
  for (const Value& step : field) {
    name += step.is(Kind::kStr) ? (name.empty() ? "" : ".") + to_utf8(step.text()) : "[*]";
  }
  std::set<std::string> spellings{name};
  if (field.front().text() != U"header") return spellings;
  for (const evaluator::Module* module : site.program().loaded()) {
    for (const ir::Expr& expr : module->source->module->exprs) {
      const auto* literal = expr.as<ir::Constant>();
      if (literal != nullptr && literal->value.is(Kind::kStr) &&
          same(library::call("str.lower", {literal->value}), field[1])) {
        spellings.insert("header." + to_utf8(literal->value.text()));
      }
    }
  }
  return spellings;
}

}  // namespace

struct Application::State {
  struct Part {
    Part(std::unique_ptr<Site> site, const pools::DynamicPools& recorded)
        : planner(std::move(site), recorded), queue(planner, recorded) {}
    Planner planner;
    RequestQueue queue;
  };
  struct Place {
    Part* part;
    std::size_t route;
    std::size_t draws = 0;
  };

  void find_operations(Analysis& analysis);
  Place& place(std::size_t operation) {
    if (operation >= places.size()) throw UsageError("There is no such operation.");
    return places[operation];
  }

  std::optional<std::size_t> operation_of(const Part* part, const Planned& planned) const {
    const auto at = std::ranges::find_if(places, [&](const Place& one) {
      return one.part == part && one.route == planned.operation;
    });
    return at != places.end() ? std::optional<std::size_t>(at - places.begin()) : std::nullopt;
  }
  Draw hand_out(std::size_t operation, const RequestQueue::Queued& queued);

  Engine& engine;
  std::deque<Part> parts;
  std::vector<Operation> operations;
  std::vector<Place> places;
  std::map<std::size_t, std::pair<std::size_t, RequestQueue::Queued>>
      draws;  // With their operations.
  std::size_t drawn = 0;
};

void Application::State::find_operations(Analysis& analysis) {
  std::map<SearchPath, std::pair<std::vector<std::string>, bool>> groups;
  for (const std::string& file : analysis.files()) {
    const Parsed parsed = analysis.parsed(file);
    if (file != analysis.tree().source() && is_test(analysis.tree().relative(file))) continue;
    auto& [files, has_routes] = groups[analysis.search_path_of(file)];
    files.push_back(file);
    has_routes |= imports_framework(*parsed.module);
  }
  for (const auto& [path, group] : groups) {
    if (!group.second) continue;
    parts.emplace_back(std::make_unique<Site>(analysis, path, group.first), analysis.recorded());
  }
  // A router that one search path leaves unmounted may be mounted along another.
  for (const bool is_mounted : {true, false}) {
    for (Part& part : parts) {
      Site& site = part.planner.site();
      for (std::size_t i = 0; i < site.routes().size(); ++i) {
        const Route& route = site.routes()[i];
        const ModuleSource& source = *route.home->source;
        Operation found{route.method, route.path, site.sources().file_of(source).path,
                        route.handler->qualified,
                        source.module->position(route.handler->span.begin).line};
        const auto repeats = [&](const Operation& known) {
          return known.file == found.file && known.line == found.line &&
                 known.method == found.method && (known.path == found.path || !is_mounted);
        };
        if (route.is_mounted != is_mounted || std::ranges::any_of(operations, repeats)) continue;
        operations.push_back(std::move(found));
        places.push_back({&part, i});
      }
    }
  }
}

Draw Application::State::hand_out(std::size_t operation, const RequestQueue::Queued& queued) {
  const Place& own = place(operation);
  std::vector<Value> essential;
  essential.reserve(queued.essential.size());
  for (const Field& field : queued.essential) essential.push_back(Value::list(field));
  Draw draw{++drawn, parts_of(own.part->planner.endpoint(own.route), queued.request),
            dump_json(Value::list(std::move(essential))), queued.is_new};
  if (draws.size() >= kOpenDraws) draws.erase(draws.begin());
  draws.try_emplace(draw.number, operation, queued);
  return draw;
}

Application::Application(Engine& engine) : state_(std::make_unique<State>(engine)) {
  engine.read(Engine::Look::kNow, [&](Analysis& analysis) { state_->find_operations(analysis); });
}

Application::~Application() = default;

const std::vector<Operation>& Application::operations() const { return state_->operations; }

void Application::describe(std::size_t operation, std::string_view schemas,
                           std::string_view given) {
  state_->engine.read(Engine::Look::kIfDue, [&](Analysis&) {
    const State::Place& place = state_->place(operation);
    place.part->planner.describe(place.route, object_from(schemas, "The schemas"),
                                 object_from(given, "What is given"));
  });
}

std::vector<Request> Application::requests(std::size_t operation, bool alone) {
  std::vector<Request> requests;
  state_->engine.read(Engine::Look::kIfDue, [&](Analysis& analysis) {
    analysis.recorded();
    const State::Place& place = state_->place(operation);
    Planner& planner = place.part->planner;
    planner.learn(place.route);
    for (const std::size_t id : planner.requests(place.route, alone)) {
      const Planned& planned = planner.request(id);
      Request& request = requests.emplace_back();
      request.parts = parts_of(planner.endpoint(place.route), planned.request);
      for (const Hit& hit : planned.hits) request.goals.push_back(tie_of(hit));
      for (const Reference& one : planned.references) {
        if (one.decides) request.references.push_back(name_of(one.field));
      }
      for (const std::size_t earlier : planned.after) {
        const Planned& before = planner.request(earlier);
        if (const auto at = state_->operation_of(place.part, before)) {
          request.after.emplace_back(*at,
                                     parts_of(planner.endpoint(before.operation), before.request));
        }
      }
      request.status = planned.status;
      request.checked = planned.is_checked;
      request.is_dynamic = planned.is_dynamic;
    }
  });
  return requests;
}

std::vector<Vocabulary> Application::vocabularies(std::size_t operation) {
  std::map<std::string, Vocabulary> by_field;
  const auto add = [&](Site& site, const Hit& hit, const Field& field, const Value& value) {
    if (!value.is(Kind::kStr) && (!value.is_number() || value.is(Kind::kBool))) return;
    for (const std::string& name : spellings_of(field, site)) {
      Vocabulary& vocabulary = by_field.try_emplace(name, name).first->second;
      if (std::ranges::count(vocabulary.values, dump_json(value)) != 0) continue;
      vocabulary.values.push_back(dump_json(value));
      vocabulary.goals.push_back(tie_of(hit));
    }
  };
  state_->engine.read(Engine::Look::kIfDue, [&](Analysis& analysis) {
    analysis.recorded();
    const State::Place& place = state_->place(operation);
    Planner& planner = place.part->planner;
    for (const std::size_t id : planner.requests(place.route)) {
      const Planned& planned = planner.request(id);
      for (const Hit& hit : planned.hits) {
        // Any generator finds a value that merely differs, or is there.
        if (hit.kind == "other" || hit.kind == "truth" || hit.kind == "type") continue;
        for (Field field : hit.fields) {
          const auto is_it = [&](const Reference& one) {
            return one.decides && name_of(one.field) == name_of(field);
          };
          const std::optional<Value> value = value_at(planned.request, field);
          // An id that the evaluator made up is on no server.
          const bool is_made_up = !planned.is_checked && !planned.is_dynamic &&
                                  std::ranges::any_of(planned.references, is_it);
          if (!value || field.size() < 2 || is_made_up || tests_presence(hit, field)) continue;
          if (!value->is(Kind::kList)) {
            add(planner.site(), hit, field, *value);
          } else if (hit.kind != "length") {
            field.push_back(Value::integer(0));
            for (const Value& item : value->items()) add(planner.site(), hit, field, item);
          }
        }
      }
    }
  });
  std::vector<Vocabulary> result;
  result.reserve(by_field.size());
  for (auto& entry : by_field) result.push_back(std::move(entry.second));
  return result;
}

std::optional<Draw> Application::draw(std::size_t operation, bool again) {
  std::optional<Draw> draw;
  bool learns = false;
  state_->engine.read(Engine::Look::kNever, [&](Analysis&) {
    const std::size_t draws = ++state_->place(operation).draws;
    learns = std::has_single_bit(draws) || draws % kLongestGap == 0;
  });
  state_->engine.read(learns ? Engine::Look::kNow : Engine::Look::kIfDue, [&](Analysis& analysis) {
    const State::Place& place = state_->place(operation);
    Planner& planner = place.part->planner;
    if (learns) {
      analysis.recorded();
      planner.learn(place.route);
    }
    std::optional<RequestQueue::Queued> queued = place.part->queue.next(place.route, again);
    if (queued) draw = state_->hand_out(operation, *queued);
  });
  return draw;
}

std::vector<std::size_t> Application::answered(std::size_t operation,
                                               std::optional<std::size_t> draw, int status,
                                               std::string_view sent, std::string_view returned) {
  std::vector<std::size_t> tickets;
  state_->engine.read(Engine::Look::kIfDue, [&](Analysis&) {
    const State::Place& place = state_->place(operation);
    const auto found = state_->draws.find(draw.value_or(0));
    const bool is_ours = found != state_->draws.end() && found->second.first == operation;
    tickets = place.part->queue.answered(place.route, is_ours ? &found->second.second : nullptr,
                                         status, load_json(sent), load_json(returned));
    std::erase_if(tickets, [&](std::size_t id) {
      return !state_->operation_of(place.part, place.part->planner.request(id));
    });
  });
  return tickets;
}

std::pair<std::size_t, Draw> Application::redeem(std::size_t operation, std::size_t ticket) {
  std::pair<std::size_t, Draw> result;
  state_->engine.read(Engine::Look::kIfDue, [&](Analysis&) {
    State::Part* part = state_->place(operation).part;
    const std::optional<std::size_t> own =
        state_->operation_of(part, part->planner.request(ticket));
    if (!own) throw UsageError("There is no such ticket.");
    result = {*own, state_->hand_out(*own, part->queue.issue(ticket))};
  });
  return result;
}

}  // namespace branchseed::web
