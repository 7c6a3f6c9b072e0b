#include "features/fuzz/export.h"

#include <algorithm>
#include <filesystem>

#include "engine/project/goals.h"
#include "engine/reach.h"
#include "engine/screen.h"
#include "features/fuzz/corpus.h"
#include "features/fuzz/dictionary.h"
#include "features/fuzz/seed_tokens.h"
#include "features/fuzz/static_tokens.h"
#include "solver/scheduler.h"
#include "value/printable.h"

namespace branchseed::fuzz {
namespace {

// Reading constants is cheap and covers everything. Solving is not, so it is rationed.
constexpr std::size_t kSolverSteps = 12'000'000;
constexpr std::size_t kGoalsPerShare = 4;  // At the least, so that no one search uses a file's up.
constexpr std::size_t kStepsPerGoal = 40'000;
constexpr std::size_t kSeedsPerGoal = 2;
constexpr double kPerCall = 0.03;  // What a token loses for each call between it and the entry.
constexpr double kInTests = 0.2;

void note_readings(const SourceFile& file, Readings& readings) {
  const auto has = [&](std::string_view word) {
    return file.source.module->text.find(word) != std::string::npos;
  };
  readings.binary_numbers |= has("unpack") || has("from_bytes") || has("0x") || has(".Consume");
  readings.wide_text |= has(".ConsumeUnicode") || has(".ConsumeString");
}

void note_problems(const SourceFile& file, std::vector<FileProblem>& problems) {
  for (const ir::Problem& problem : file.source.module->problems) {
    problems.push_back({file.path, problem.line, printable(problem.message)});
  }
}

// A test compares results, and not inputs.
bool is_test(const std::string& path) {
  const std::string_view name = disk::name(path);
  return name.starts_with("test_") || name.ends_with("_test.py") || name == "conftest.py";
}

Tokens from_entry(Analysis& analysis, const Request& request, Export& result) {
  Reach reach(analysis, request.entry);
  Corpus corpus(reach.functions().front());
  if (request.wants_corpus) corpus.inputs();  // Refuses a wrong entry before the work.
  Readings readings;
  std::set<const SourceFile*> files;
  for (const solver::Callee& function : reach.functions()) {
    if (!files.insert(function.file).second) continue;
    note_readings(*function.file, readings);
    note_problems(*function.file, result.problems);
  }
  Tokens tokens(readings);
  std::map<const SourceFile*, StaticTokens> readers;
  std::map<const ir::Scope*, double> weights;
  for (const auto& [file, scope, depth, caller] : reach.functions()) {
    const double weight = weights[scope] = 1 / (1 + kPerCall * static_cast<double>(depth));
    readers.try_emplace(file, reach.program(), *file, tokens).first->second.read(*scope, weight);
    add_recorded(*file, *scope, analysis.recorded(), weight, tokens);
  }
  for (const auto& [goal, seeds] : reach.solve(kSeedsPerGoal, kSolverSteps)) {
    const cfg::Branch& branch = goal.file->graphs.branches[*goal.branch];
    for (const Seed& seed : seeds) {
      add_solved(goal, seed, weights[branch.scope], tokens);
      corpus.add(seed);
    }
  }
  corpus.add(analysis.recorded());
  if (request.wants_corpus) result.corpus = corpus.inputs();
  return tokens;
}

// A file has a workspace of its own, so files run in parallel and their memory does not add up.
Tokens from_file(Analysis& analysis, const std::string& path, std::size_t steps,
                 std::vector<FileProblem>& problems) {
  Workspace workspace = analysis.new_workspace(analysis.search_path_of(path), analysis.recorded());
  const SourceFile& file = workspace.project.open(path);
  note_problems(file, problems);
  Readings readings;
  note_readings(file, readings);
  Tokens tokens(readings);
  evaluator::Program program(workspace.project);
  StaticTokens reader(program, file, tokens);
  const double weight = is_test(path) ? kInTests : 1;
  for (const ir::Scope& scope : file.source.module->scopes) {
    reader.read(scope, weight);
    add_recorded(file, scope, analysis.recorded(), weight, tokens);
  }
  const SeedQuery query{.k = 1, .steps = std::min(steps / kGoalsPerShare, kStepsPerGoal)};
  Goals goals(workspace.project);
  std::vector<Target> wanted;
  for (const bool numbers : {true, false}) {
    for (const auto& [index, has_number] : reader.promising()) {
      if (has_number != numbers) continue;
      for (const Target& goal : goals.at(file, index)) {
        if (pools::is_narrow(file.graphs.branches[index], goal.outcome)) wanted.push_back(goal);
      }
    }
  }
  work_through(wanted, {.work = steps}, [&](const Target& goal) {
    const SeedReply reply = workspace.seeder.serve(goal, query);
    for (const Seed& seed : reply.seeds) add_solved(goal, seed, weight, tokens);
    return Effort{!reply.seeds.empty(), reply.steps};
  });
  return tokens;
}

// Each file's share of the solving goes by its size.
std::vector<std::size_t> shares_of(const std::vector<std::string>& files) {
  std::vector<std::size_t> sizes;
  std::size_t total = 1;
  for (const std::string& file : files) {
    std::error_code error;
    const std::size_t size = std::filesystem::file_size(file, error);
    total += sizes.emplace_back(error || is_test(file) ? 0 : size);
  }
  for (std::size_t& size : sizes) size = (size * kSolverSteps + total - 1) / total;
  return sizes;
}

Tokens from_source(Analysis& analysis, Export& result) {
  analysis.recorded();  // Read here, and not by each job.
  const std::vector<std::string>& files = analysis.files();
  const std::vector<std::size_t> shares = shares_of(files);
  std::vector<Tokens> found(files.size());
  std::vector<std::vector<FileProblem>> problems(files.size());
  in_parallel(files.size(), [&](std::size_t i) {
    const auto fail = [&](const std::string& why) {
      problems[i].push_back({analysis.tree().relative(files[i]), 0,
                             printable("It could not be analysed: " + why + '.')});
    };
    try {
      found[i] = from_file(analysis, files[i], shares[i], problems[i]);
    } catch (const Unsupported& unsupported) {
      fail(unsupported.what);
    } catch (const Raised& raised) {
      fail(raised.type);
    }
  });
  Tokens tokens;
  for (std::size_t i = 0; i < files.size(); ++i) {
    tokens.merge(found[i]);
    result.problems.insert(result.problems.end(), problems[i].begin(), problems[i].end());
  }
  return tokens;
}

}  // namespace

Export export_for(Engine& engine, const Request& request) {
  if (request.wants_corpus && request.entry.empty()) {
    throw UsageError("A corpus holds the inputs of one function; name it with --entry.");
  }
  Export result;
  engine.read(Engine::Look::kIfDue, [&](Analysis& analysis) {
    analysis.withhold_secrets();
    const Tokens tokens = request.entry.empty() ? from_source(analysis, result)
                                                : from_entry(analysis, request, result);
    write_dictionary(tokens.ranked(), request, result);
  });
  return result;
}

}  // namespace branchseed::fuzz
