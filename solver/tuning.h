// The solver's weights and lesser bounds, by the file that uses them. Those that a user can run
// into are in value/capacity.h.
//
// Costs, penalties and priorities share one unit: a branch of distance from the goal.
#pragma once

#include <cstddef>
#include <cstdint>

namespace branchseed::solver::tuning {

using std::size_t;

namespace scheduler {
constexpr double kLikely = 0.55;       // The chance at which a seed runs before any request.
constexpr size_t kBackOff = 4;         // How much longer each further request for a goal waits.
constexpr double kScoreWeight = 6;     // In trials: of a seed's score, against the module's record.
constexpr double kModuleWeight = 2;    // And of that, against the function's.
constexpr double kCheckedDecay = 0.5;  // The power by which a goal's failed seeds lower a chance.
constexpr double kUncheckedDecay = 1.5;
}  // namespace scheduler

namespace seeder {
constexpr double kStartCost = 0.2;
constexpr double kRecordedCost = 0.3;
constexpr double kNextCall = 0.5;  // For each further way to call the entry.
constexpr double kSharedCost = 0.6;
constexpr size_t kRecordedBeginnings = 8;
constexpr size_t kSharedCases = 2;  // That the search with recordings takes from the one without.
constexpr size_t kRememberedReplies = 20'000;
constexpr size_t kRememberedStartBytes = size_t{64} << 20;
}  // namespace seeder

namespace search {
constexpr double kUnreached = 30;  // The level of a run that never came within sight of the goal.
constexpr double kPerStaleRun = 1.0;  // For each edit in a row that showed nothing new.
constexpr double kSeenBefore = 1.5;   // For a detour that some run has made already.
constexpr double kCarriedCost = 0.3;  // The share of an edit's cost that its successors bear.
constexpr double kPerGuess = 0.5;     // For an unknown condition on the way.
constexpr double kAlternative = 0.8;  // For another way to do what has been done.
constexpr double kHopeless = 10;      // Beyond the nearest run.
constexpr size_t kRunsBeforeKnownCases = 16;
constexpr size_t kKnownCases = 4;
constexpr size_t kCreditedDetours = 3;
constexpr size_t kRunsPerFurtherSeed = 8;
constexpr size_t kPatience = 120;  // Runs without anything new.
}  // namespace search

namespace moves {
constexpr double kPerRank = 0.25;  // For each later event that could be opposed instead.
constexpr double kByTrial = 0.9;
constexpr double kFromPool = 1.1;
constexpr double kIndirect = 1.2;  // For a fork that the graph does not connect with the goal.
constexpr double kBlind = 1.8;     // For a set-up step that no condition asked for.
constexpr size_t kDirectMoves = 12;
constexpr size_t kIndirectMoves = 40;
constexpr size_t kBeforeDoubt = 24;  // Events to oppose, so as to avoid code that has no model.
constexpr int kMovesPerSite = 3;
}  // namespace moves

namespace strategies {
constexpr double kNextValue = 0.2;
constexpr size_t kPooledValues = 3;  // For each input.
constexpr size_t kPooledInputs = 3;  // In one search.
constexpr size_t kProvokedTerms = 40;
constexpr size_t kStepsPerInversion = 20;
}  // namespace strategies

namespace inverter {
constexpr double kNextOption = 0.2;
constexpr double kGuess = 0.8;
constexpr double kSetter = 0.8;
constexpr double kAgainstHint = 1.5;
constexpr double kAssignment = 2.0;
constexpr double kShortInput = 32;  // A longer one costs more.
constexpr size_t kDepth = 80;
constexpr size_t kAnswers = 16;
constexpr size_t kPerChoice = 4;  // Answers for each condition that chose a constant.
constexpr size_t kElementsPerStep = 32;
constexpr size_t kPatternWork = 8;  // In steps.
}  // namespace inverter

namespace inverter_containers {
constexpr double kGuess = 0.5;
constexpr int kSteps = 8;  // Followed back from an element to its container.
}  // namespace inverter_containers

namespace inverter_types {
constexpr double kOtherFilling = 0.3;
constexpr size_t kSubclasses = 3;
}  // namespace inverter_types

namespace probing {
constexpr double kByChance = 0.3;  // What a rule has found ranks before what a trial has.
constexpr size_t kProbedInputs = 3;
constexpr size_t kAnswers = 2;
constexpr size_t kStepsPerTerm = 3;   // As the evaluator would count them.
constexpr size_t kEarlierEvents = 8;  // Whose conditions must stay as they were.
constexpr size_t kVariedLength = 64;  // Of a text whose characters are tried.
constexpr size_t kPositions = 4;
constexpr size_t kFewMembers = 8;  // The rules try all of so small a table.
constexpr std::int64_t kNeighbours = 40;
constexpr std::int64_t kGrid = 20;
constexpr int kDoublings = 48;
constexpr int kHalvings = 64;
}  // namespace probing

namespace replay {
constexpr size_t kDepth = 400;
constexpr size_t kItemsPerStep = 256;
}  // namespace replay

namespace substitution {
constexpr size_t kAnswers = 4;
constexpr int kDepth = 3;
}  // namespace substitution

namespace edit {
constexpr size_t kCombinations = 3;
constexpr size_t kInputDepth = 12;
constexpr size_t kSearchedTerms = 2'000;
}  // namespace edit

// What is added to a case's length when the smallest is kept.
namespace known_cases {
constexpr size_t kUncertain = 10'000;
constexpr size_t kRaising = 1'000;
}  // namespace known_cases

namespace goal_distances {
constexpr int kCallerLevels = 5;
constexpr size_t kCallers = 60;
}  // namespace goal_distances

namespace callees {
constexpr size_t kMostCallees = 20'000;
constexpr int kHolderDepth = 8;  // Of the tables, objects and wrappers around a function.
}  // namespace callees

namespace recorded_guide {
constexpr int kFingerprintTerms = 64;
constexpr int kPatience = 3;  // Rounds of a loop on an unknown.
}  // namespace recorded_guide

namespace hint {
constexpr int kAliasDepth = 8;
constexpr size_t kCheckedElements = 16;
}  // namespace hint

namespace samples {
constexpr int kConstructorDepth = 3;
constexpr size_t kSamples = 4;
}  // namespace samples

namespace signatures {
constexpr int kWrapperDepth = 6;
constexpr size_t kSetters = 8;
}  // namespace signatures

namespace entries {
constexpr size_t kSubclasses = 2;
}
namespace runner {
constexpr size_t kConsumedItems = 40;
}
namespace shrinking {
constexpr size_t kShrinkingRuns = 8;
}
namespace explanation {
constexpr size_t kQuotedLength = 80;
}

}  // namespace branchseed::solver::tuning
