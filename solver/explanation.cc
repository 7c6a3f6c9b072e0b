#include "solver/explanation.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace branchseed::solver {
namespace {

using evaluator::Event;

constexpr std::size_t kQuotedLength = 80;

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

}  // namespace

double score(Standing standing, std::size_t rank) {
  constexpr std::array kBest{0.99, 0.75, 0.4, 0.15};
  constexpr std::array kRange{0.09, 0.25, 0.15, 0.1};
  const auto at = static_cast<std::size_t>(standing);
  const double loss = kRange[at] * static_cast<double>(rank) / static_cast<double>(rank + 4);
  return std::round((kBest[at] - loss) * 1000) / 1000;
}

Seed to_seed(const Solution& solution, std::size_t rank, const GoalDistances& distances,
             Speller& speller) {
  const SourceFile& file = *distances.target().file;
  const Event& event = solution.run->trace.events[solution.hit];
  const Term* term = decisive_step(event.condition);
  std::set<std::string> imports = solution.script.imports;
  Seed seed;
  seed.value = "None";
  for (const Value& option : operand_options(solution, event)) {
    std::optional<Value> input = to_input(option, *solution.run);
    std::set<std::string> more;
    // The subject has a name only where the seed has a set-up.
    if (input && input->as<Recipe>() != nullptr &&
        input->as<Recipe>()->form == Recipe::Form::kSubject) {
      input = solution.test.subject();
    }
    if (const auto text = input ? speller.input(*input, more) : std::nullopt) {
      seed.value = *text;
      imports.merge(more);
      break;
    }
  }
  const cfg::Branch& branch = branch_of(file, event);
  seed.kind = solution.kind.empty() || solution.kind == "trial" ? kind_of(term) : solution.kind;
  if (event.operand.is(Kind::kBool)) seed.kind = "truth";
  if (branch.condition == nullptr && branch.statement->as<ir::For>() != nullptr) {
    seed.kind = "length";
  }
  // A function that another one returns has that one's parameters as inputs too.
  std::vector<Slot> outer;
  for (const Recipe* maker = solution.test.call().callee.as<Recipe>(); maker != nullptr;
       maker = maker->callee.as<Recipe>()) {
    outer.insert(outer.begin(), maker->slots.begin(), maker->slots.end());
  }
  for (const Slot& slot : outer) {
    const bool is_hidden =
        std::ranges::count(solution.test.call().slots, slot.name, &Slot::name) != 0;
    if (const auto text =
            slot.is_edited() && !is_hidden ? speller.input(slot.value, imports) : std::nullopt) {
      seed.inputs.emplace_back(slot.name, *text);
    }
  }
  if (solution.test.subject().known() && !solution.test.call().callee.known()) {
    seed.inputs.emplace_back("self", *speller.input(solution.test.subject(), imports));
  }
  const std::set<std::uint32_t> read = slots_read(solution);
  const std::vector<Slot>& slots = solution.test.call().slots;
  for (std::uint32_t i = 0; i < slots.size(); ++i) {
    const Slot& slot = slots[i];
    // Whoever fills in a parameter that is left out will not build an object for it.
    const bool matters = slot.is_edited() || (!slot.is_starred() && read.contains(i)) ||
                         (slot.is_required && slot.value.is(Kind::kObject));
    if (const auto text = matters ? speller.input(slot.value, imports) : std::nullopt) {
      seed.inputs.emplace_back(slot.name, *text);
    }
  }
  seed.call = solution.script.call;
  seed.setup = solution.script.setup;
  seed.imports.assign(imports.begin(), imports.end());
  seed.origin = solution.is_dynamic ? "dynamic" : "static";
  seed.checked = solution.standing == Standing::kChecked;
  seed.score = score(solution.standing, rank);
  seed.why = requirement(file, branch, event.outcome, seed.value, event.guessed ? nullptr : term) +
             " (" + line_of(file, branch.span) + ")" + std::string(caveat(solution));
  if (solution.hit >= solution.run->lazy_event) {
    seed.why += "; the result must be iterated over, awaited or entered";
  }
  return seed;
}

std::string failure(const Findings& findings, const GoalDistances& distances, SourceSet& sources) {
  if (!findings.obstacle) return "no inputs were found that get to the branch";
  const Event& event = *findings.obstacle;
  if (event.place.source == nullptr) {
    return "no inputs were found that get past " + event.error.type;
  }
  const SourceFile& file = sources.file_of(*event.place.source);
  if (event.type == Event::Type::kFault) {
    return "no inputs were found that get past " + event.error.type + " in " +
           event.place.scope->qualified;
  }
  const cfg::Branch& branch = branch_of(file, event);
  const std::string where =
      (&file == distances.target().file ? "" : file.path + ", ") + line_of(file, branch.span);
  return "no inputs were found for this: " +
         requirement(file, branch, !event.outcome, "", nullptr) + " (" + where + ")";
}

}  // namespace branchseed::solver
