#include "solver/explanation.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

using evaluator::Event;

std::string shortened(const std::string& text) {
  Text wide = from_utf8(text);
  return wide.size() <= kQuotedLength ? text : to_utf8(wide.substr(0, kQuotedLength)) + "...";
}

const cfg::Branch& branch_of(const SourceFile& file, const Event& event) {
  return file.graphs.branches[*file.graphs.branch_at(event.place.site)];
}

std::string line_of(const SourceFile& file, ir::Span span) {
  return "line " + std::to_string(file.source.module->position(span.begin).line);
}

// The step that made the condition, beneath any `not` and truth test.
const Term* decisive_step(const Value& condition) {
  const Term* term = condition.origin;
  while (term != nullptr) {
    const bool is_logic = term->primitive == step::kNot || term->primitive == step::kBoth ||
                          term->primitive == step::kEither;
    const Term* inner = term->arguments.empty() ? nullptr : term->arguments.front().origin;
    const bool is_match = term->primitive == "truth" && inner != nullptr &&
                          inner->primitive.starts_with("re.") &&
                          inner->primitive.find(".Match.") == std::string_view::npos;
    if ((!is_logic && !is_match) || inner == nullptr) break;
    term = inner;
  }
  return term;
}

std::string_view kind_of(const Term* term) {
  if (term == nullptr) return "path";
  const std::string_view name = term->primitive;
  if (name == "lt" || name == "le" || name == "gt" || name == "ge") return "boundary";
  if (name.ends_with(".startswith")) return "prefix";
  if (name.ends_with(".endswith")) return "suffix";
  if (name.starts_with("re.")) return "pattern";
  if (name == step::kIsInstance || name == step::kHasAttribute || name == step::kCallable) {
    return "type";
  }
  if (name == "contains" && term->arguments[0].is_text() && (term->movable & 1U) != 0) {
    return "fragment";
  }
  if (name == "truth" || term->arguments.empty()) return "truth";
  const bool differs = term->result.is(Kind::kBool) && term->result.as_bool() == (name == "ne");
  return differs ? "other" : "full";
}

// What the operand was in the run. If that is unknown or has no spelling, what the rule wanted it
// to be, or else an input.
std::vector<Value> operand_options(const Solution& solution, const Event& event) {
  std::vector<Value> options;
  if (event.operand.known()) options.push_back(event.operand);
  if (!event.operand.is(Kind::kObject)) options.push_back(solution.operand);
  for (const Term* source : sources_of(event.condition)) {
    options.push_back(solution.run->leaves[source->tag].input);
  }
  for (const Slot& slot : solution.test.call().slots) {
    if (slot.is_edited()) options.push_back(slot.value);
  }
  for (const Slot& slot : solution.test.call().slots) options.push_back(slot.value);
  return options;
}

// The slots of the call whose values the run read before it took the goal.
std::set<std::uint32_t> slots_read(const Solution& solution) {
  const Run& run = *solution.run;
  const auto last = static_cast<std::uint32_t>(solution.test.statements.size() - 1);
  std::set<std::uint32_t> read;
  const auto note = [&](const Value& value) {
    if (value.origin == nullptr || value.origin->primitive != step::kInput) return;
    const Path& path = run.leaves[value.origin->tag].path;
    if (path.size() >= 2 && path[0] == last) read.insert(path[1]);
  };
  for (std::size_t i = 0; i <= solution.hit; ++i) note(run.trace.events[i].condition);
  for (std::size_t i = 0; i < run.trace.events[solution.hit].last_term; ++i) {
    for (const Value& argument : run.trace.terms[i].arguments) {
      note(argument);
      if (argument.origin == nullptr && argument.is_sequence()) {
        std::ranges::for_each(argument.items(), note);
      }
    }
  }
  return read;
}

Node operand_of(const Solution& solution, const Event& event, Speller& speller) {
  for (const Value& option : operand_options(solution, event)) {
    std::optional<Value> input = to_input(option, *solution.run);
    // The subject has a name only where the seed has a set-up.
    if (input && input->as<Recipe>() != nullptr &&
        input->as<Recipe>()->form == Recipe::Form::kSubject) {
      const std::uint32_t object = input->as<Recipe>()->object;
      input = object == 0 ? solution.test.subject() : solution.test.others[object - 1];
    }
    if (std::optional<Node> node = input ? speller.input(*input) : std::nullopt) return *node;
  }
  return {.value = Value::none()};
}

std::vector<std::pair<std::string, Node>> inputs_of(const Solution& solution, Speller& speller) {
  std::vector<std::pair<std::string, Node>> inputs;
  const auto add = [&](const std::string& name, const Value& value) {
    if (std::optional<Node> node = speller.input(value))
      inputs.emplace_back(name, std::move(*node));
  };
  const Recipe& call = solution.test.call();
  // A function that another one returns has that one's parameters as inputs too.
  std::vector<Slot> outer;
  for (const Recipe* maker = call.callee.as<Recipe>(); maker != nullptr;
       maker = maker->callee.as<Recipe>()) {
    outer.insert(outer.begin(), maker->slots.begin(), maker->slots.end());
  }
  for (const Slot& slot : outer) {
    const bool is_hidden = std::ranges::count(call.slots, slot.name, &Slot::name) != 0;
    if (slot.is_edited() && !is_hidden) add(slot.name, slot.value);
  }
  if (solution.test.subject().known() && !call.callee.known()) add("self", solution.test.subject());
  const std::set<std::uint32_t> read = slots_read(solution);
  for (std::uint32_t i = 0; i < call.slots.size(); ++i) {
    const Slot& slot = call.slots[i];
    // Whoever fills in a parameter that is left out will not build an object for it.
    const bool matters = slot.is_edited() || (!slot.is_starred() && read.contains(i)) ||
                         (slot.is_required && slot.value.is(Kind::kObject));
    if (matters) add(slot.name, slot.value);
  }
  return inputs;
}

std::string requirement(const SourceFile& file, const cfg::Branch& branch, bool outcome,
                        const std::string& value, const Term* term) {
  const std::string text = shortened(branch.text);
  if (branch.handler != nullptr) {
    return outcome ? "the try body must raise " +
                         (branch.handler->type != nullptr ? text : "an exception")
                   : "the try body must raise nothing";
  }
  if (branch.pattern != nullptr) {
    return std::string("the subject must ") + (outcome ? "" : "not ") + "match " + text;
  }
  if (branch.condition == nullptr) return text + (outcome ? " must give an item" : " must run out");
  const auto* comparison = branch.condition->as<ir::Compare>();
  if (comparison != nullptr && comparison->rest.size() == 1 && term != nullptr &&
      (term->movable == 1 || term->movable == 2) &&
      (term->primitive == "eq" || term->primitive == "ne") &&
      comparison->rest[0].first == (outcome ? ir::CompareOp::kEq : ir::CompareOp::kNe)) {
    const ir::Expr& operand = term->movable == 1 ? *comparison->first : *comparison->rest[0].second;
    const std::string_view source = file.source.module->source(operand.span);
    if (source.find('\n') == std::string_view::npos) {
      return shortened(std::string(source)) + " must equal " + shortened(value);
    }
  }
  return text + (outcome ? " must be true" : " must be false");
}

// What was wanted where a run turned away.
std::string wanted_at(const Event& event, const GoalDistances& distances, SourceSet& sources) {
  const SourceFile& file = sources.file_of(*event.place.source);
  const cfg::Branch& branch = branch_of(file, event);
  const std::string where =
      (&file == distances.target().file ? "" : file.path + ", ") + line_of(file, branch.span);
  return requirement(file, branch, !event.outcome, "", nullptr) + " (" + where + ")";
}

bool is_fault(const Event& event) {
  return event.type == Event::Type::kFault || event.place.source == nullptr;
}

std::string fault_at(const Event& event) {
  return event.error.type + (event.place.source ? " in " + event.place.scope->qualified : "");
}

std::string_view caveat(const Solution& solution) {
  switch (solution.standing) {
    case Standing::kChecked:
      return "";
    case Standing::kPredicted:
      return solution.is_dynamic
                 ? ", going by recorded values"
                 : ", unless a guessed value, a cache or code that has no model is in the way";
    case Standing::kAimed:
      return solution.run->ending == Run::Ending::kHalted
                 ? "; the call may run for very long"
                 : "; code that has no model stands in the way, so this is a guess";
    case Standing::kReached:
      break;
  }
  return "; these inputs may get there, but only a run can tell the outcome";
}

std::string_view ending_of(const Solution& solution) {
  const Run& run = *solution.run;
  if (solution.standing != Standing::kChecked || !run.is_certain) return "unknown";
  if (run.ending == Run::Ending::kRaised) return run.is_deliberate ? "raises" : "crashes";
  return run.ending == Run::Ending::kReturned ? "returns" : "unknown";
}

std::string summary(const Surrounding& one) {
  std::string text = one.kind + (one.name.empty() ? "" : " " + one.name);
  if (const auto* number = std::get_if<std::int64_t>(&one.value))
    text += " " + std::to_string(*number);
  if (const auto* words = std::get_if<std::vector<std::string>>(&one.value)) {
    for (const std::string& word : *words) text.append(" ").append(word);
  }
  if (const auto* value = std::get_if<std::string>(&one.value)) text += " = " + shortened(*value);
  return one.value.index() == 0 && one.kind != "folder" ? "no " + text : text;
}

}  // namespace

double score(Standing standing, std::size_t rank) {
  constexpr std::array kBest{0.99, 0.75, 0.4, 0.15};
  constexpr std::array kRange{0.09, 0.25, 0.15, 0.1};
  const auto at = static_cast<std::size_t>(standing);
  const double loss = kRange[at] * static_cast<double>(rank) / static_cast<double>(rank + 4);
  return std::round((kBest[at] - loss) * 1000) / 1000;
}

Seed to_seed(const Solution& solution, std::size_t rank, const GoalDistances& distances,
             Speller& speller, bool foresees) {
  const SourceFile& file = *distances.target().file;
  const Event& event = solution.run->trace.events[solution.hit];
  const Term* term = decisive_step(event.condition);
  SeedData data{solution.script, operand_of(solution, event, speller),
                inputs_of(solution, speller)};
  for (const Event& each : foresees ? solution.run->trace.events : std::span<const Event>()) {
    const bool is_branch = each.type == Event::Type::kBranch || each.type == Event::Type::kHandler;
    if (is_branch && !each.guessed && each.place.source == &file.source &&
        file.graphs.branch_at(each.place.site)) {
      data.outcomes.emplace(branch_of(file, each).id, each.outcome);
    }
  }
  Seed seed = printed(std::move(data));
  const cfg::Branch& branch = branch_of(file, event);
  seed.kind = solution.kind.empty() || solution.kind == "trial" ? kind_of(term) : solution.kind;
  if (event.operand.is(Kind::kBool)) seed.kind = "truth";
  if (branch.condition == nullptr && branch.statement->as<ir::For>() != nullptr) {
    seed.kind = "length";
  }
  seed.origin = solution.is_dynamic ? "dynamic" : "static";
  seed.checked = solution.standing == Standing::kChecked;
  seed.score = score(solution.standing, rank);
  seed.why = requirement(file, branch, event.outcome, seed.value, event.guessed ? nullptr : term) +
             " (" + line_of(file, branch.span) + ")" + std::string(caveat(solution));
  seed.ending = ending_of(solution);
  if (solution.hit >= solution.run->lazy_event && seed.surroundings.empty()) {
    seed.why += "; the result must be iterated over, awaited or entered";
  }
  return seed;
}

Seed printed(SeedData data) {
  Seed seed{.value = source_of(data.value), .call = data.script.call()};
  seed.setup = data.script.setup();
  seed.surroundings = data.script.surroundings();
  seed.steps = data.script.bare_lines();
  seed.code = data.script.code();
  std::set<std::string> imports = data.script.imports();
  add_imports(data.value, imports);
  for (const auto& [name, node] : data.inputs) {
    seed.inputs.emplace_back(name, source_of(node));
    add_imports(node, imports);
  }
  seed.imports.assign(imports.begin(), imports.end());
  seed.data = std::make_shared<const SeedData>(std::move(data));
  return seed;
}

std::string describe(const RunReport& report, const GoalDistances& distances, SourceSet& sources) {
  std::string line;
  for (const Surrounding& each : report.script.surroundings()) line += summary(each) + "; ";
  for (const std::string& step : report.script.bare_lines()) line += step + "; ";
  line.resize(line.size() - 2);
  line += " [" + std::string(report.strategy) + "]: ";
  if (report.solution != nullptr) {
    const bool is_checked = report.solution->standing == Standing::kChecked;
    return line + (is_checked ? "takes it" : "may take it") + std::string(caveat(*report.solution));
  }
  if (report.was_tried) return line + "it was reported as tried";
  const Event* event = report.obstacle;
  if (event == nullptr) return line + "it does not get to the branch";
  return line + (is_fault(*event) ? "raises " + fault_at(*event)
                                  : "turned away: " + wanted_at(*event, distances, sources));
}

std::string failure(const Findings& findings, const GoalDistances& distances, SourceSet& sources) {
  if (!findings.obstacle) return "no inputs were found that get to the branch";
  const Event& event = *findings.obstacle;
  return is_fault(event) ? "no inputs were found that get past " + fault_at(event)
                         : "no inputs were found for this: " + wanted_at(event, distances, sources);
}

}  // namespace branchseed::solver
