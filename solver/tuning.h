// The solver's weights and lesser bounds, by the file that uses them. Those that a user can run
// into are in value/capacity.h.
//
// Costs, penalties and priorities share one unit: a branch of distance from the goal.
#pragma once

#include <cstddef>
#include <cstdint>

namespace branchseed::solver {

// scheduler.cc
inline constexpr double kLikely = 0.55;  // The chance at which a seed is relied on.
inline constexpr std::size_t kBackOff =
    4;  // How much longer each further request for a goal waits.
inline constexpr double kScoreWeight =
    6;  // In trials: of a seed's score, against the module's record.
inline constexpr double kModuleWeight = 2;  // And of that, against the function's.
inline constexpr double kCheckedDecay =
    0.5;  // The power by which a goal's failed seeds lower a chance.
inline constexpr double kUncheckedDecay = 1.5;

// seeder.cc, beginnings.cc
inline constexpr double kStartCost = 0.2;
inline constexpr double kRecordedCost = 0.3;
inline constexpr double kNextCall = 0.5;  // For each further way to call the entry.
inline constexpr double kSharedCost = 0.6;
inline constexpr std::size_t kRecordedBeginnings = 8;
inline constexpr std::size_t kReenactedBeginnings = 4;  // Recorded calls with their objects.
inline constexpr std::size_t kSharedCases =
    2;  // That the search with recordings takes from the one without.
inline constexpr std::size_t kSettingsShare =
    4;  // A search that sets globals gets this part of the steps.
inline constexpr std::size_t kBriefPatience = 45'000;  // In steps.
inline constexpr std::size_t kLaterShare = 4;  // Of a brief request's searches after the first.
inline constexpr std::size_t kRememberedReplies = 20'000;
inline constexpr std::size_t kRememberedStartBytes = std::size_t{64} << 20;

// search.cc
inline constexpr double kUnreached =
    30;  // The level of a run that never came within sight of the goal.
inline constexpr double kPerStaleRun = 1.0;  // For each edit in a row that showed nothing new.
inline constexpr double kSeenBefore = 1.5;   // For a detour that some run has made already.
inline constexpr double kCarriedCost =
    0.3;                                  // The share of an edit's cost that its successors bear.
inline constexpr double kPerGuess = 0.5;  // For an unknown condition on the way.
inline constexpr double kAlternative = 0.8;  // For another way to do what has been done.
inline constexpr double kMayStillCrash = 3;  // For a way past a crash into code without a model.
inline constexpr double kHopeless = 10;      // Beyond the nearest run.
inline constexpr std::size_t kRunsBeforeKnownCases = 16;
inline constexpr std::size_t kKnownCases = 4;
inline constexpr std::size_t kRunsBeforeVariation = 16;
inline constexpr double kVariedCost = 0.5;
inline constexpr std::size_t kRunsAtDeadEnd = 16;    // Where earlier searches gave up.
inline constexpr std::size_t kSearchesPerDoubt = 2;  // That try to get around it.
inline constexpr std::size_t kRunsToEndWell = 32;    // More, while every checked solution crashes.
inline constexpr std::size_t kOrderedSolutions = 4;  // That are run in every order of their sets.
inline constexpr std::size_t kCreditedDetours = 3;
inline constexpr std::size_t kRunsPerFurtherSeed = 8;
inline constexpr std::size_t kPatience = 120;      // Runs without anything new.
inline constexpr std::size_t kLeastPatience = 12;  // Runs, however many steps they take.

// shared_runs.cc
inline constexpr std::size_t kSharedSteps = 400'000;  // Of the runs in one generation.
// To touch new memory for more would take longer than to make them again.
inline constexpr std::size_t kSharedRuns = 150;

// set_ups.cc
inline constexpr std::size_t kSetUps = 6;  // For each class.

// variation.cc, shapes.cc
inline constexpr std::size_t kVariations = 300;
inline constexpr std::size_t kFirstVariations = 24;  // Unless one comes as near as any other case.
inline constexpr std::size_t kDrawsPerSize = 6;      // Before the arguments may be larger.
inline constexpr std::int64_t kLargestSize = 6;
inline constexpr std::int64_t kLargestLiteral = 1'000;
inline constexpr std::size_t kShortAlphabet = 6;  // A longer literal is a word.
inline constexpr int kShapeDepth = 4;
inline constexpr int kShapeCalls = 2;  // Followed into helpers.

// set_orders.cc
inline constexpr std::size_t kSetOrders = 48;  // Runs for one case.

// moves.cc
inline constexpr double kPerRank = 0.25;  // For each later event that could be opposed instead.
inline constexpr double kByTrial = 0.9;
inline constexpr double kFromPool = 1.1;
inline constexpr double kIndirect =
    1.2;                               // For a fork that the graph does not connect with the goal.
inline constexpr double kBlind = 1.8;  // For a set-up step that no condition asked for.
inline constexpr std::size_t kDirectMoves = 12;
inline constexpr std::size_t kIndirectMoves = 40;
inline constexpr std::size_t kBeforeDoubt =
    24;  // Events to oppose, so as to avoid code that has no model.
inline constexpr std::size_t kEarlyExits = 2;
inline constexpr int kMovesPerSite = 3;

// strategies.cc
inline constexpr double kNextValue = 0.2;
inline constexpr std::size_t kPooledValues = 3;  // For each input.
inline constexpr std::size_t kPooledInputs = 3;  // In one search.
inline constexpr std::size_t kProvokedTerms = 40;
inline constexpr std::size_t kStepsPerInversion = 20;

// inverter.cc, inverter_objects.cc
inline constexpr double kNextOption = 0.2;
inline constexpr double kGuess = 0.8;
inline constexpr double kSetter = 0.8;
inline constexpr double kAgainstHint = 1.5;
inline constexpr double kAssignment = 2.0;
inline constexpr double kShortInput = 32;     // A longer one costs more.
inline constexpr std::uint32_t kObjects = 4;  // With steps of their own, in one case.
inline constexpr std::size_t kInversionDepth = 80;
inline constexpr std::size_t kInversionAnswers = 16;
inline constexpr std::size_t kPerChoice = 4;  // Answers for each condition that chose a constant.
inline constexpr std::size_t kElementsPerStep = 32;
inline constexpr std::size_t kPatternWork = 8;  // In steps.

// inverter_containers.cc
inline constexpr double kContainerGuess = 0.5;
inline constexpr int kStepsToContainer = 8;  // Followed back from an element to its container.

// inverter_types.cc
inline constexpr double kOtherFilling = 0.3;
inline constexpr std::size_t kTriedSubclasses = 3;

// probing.cc
inline constexpr double kByChance = 0.3;  // What a rule has found ranks before what a trial has.
inline constexpr std::size_t kProbedInputs = 3;
inline constexpr std::size_t kTrialAnswers = 2;
inline constexpr std::size_t kStepsPerTerm = 3;   // As the evaluator would count them.
inline constexpr std::size_t kEarlierEvents = 8;  // Whose conditions must stay as they were.
inline constexpr std::size_t kVariedLength = 64;  // Of a text whose characters are tried.
inline constexpr std::size_t kPositions = 4;
inline constexpr std::size_t kFewMembers = 8;  // The rules try all of so small a table.
inline constexpr std::int64_t kNeighbours = 40;
inline constexpr std::int64_t kGrid = 20;
inline constexpr int kDoublings = 48;
inline constexpr int kHalvings = 64;

// replay.cc
inline constexpr std::size_t kReplayDepth = 400;
inline constexpr std::size_t kItemsPerStep = 256;

// substitution.cc
inline constexpr std::size_t kSubstitutions = 4;
inline constexpr int kSubstitutionDepth = 3;

// edit.cc
inline constexpr std::size_t kCombinations = 3;
inline constexpr std::size_t kInputDepth = 12;
inline constexpr std::size_t kSearchedTerms = 2'000;

// known_cases.cc: what is added to a case's length when the smallest is kept.
inline constexpr std::size_t kUncertain = 10'000;
inline constexpr std::size_t kRaising = 1'000;

// goal_distances.cc
inline constexpr int kCallerLevels = 5;
inline constexpr std::size_t kCallers = 60;

// callees.cc
inline constexpr std::size_t kMostCallees = 20'000;
inline constexpr int kHolderDepth = 8;  // Of the tables, objects and wrappers around a function.

// recorded_guide.cc
inline constexpr int kFingerprintTerms = 64;
inline constexpr int kUnknownRounds = 3;  // Rounds of a loop on an unknown.

// hint.cc
inline constexpr int kAliasDepth = 8;
inline constexpr std::size_t kCheckedElements = 16;

// samples.cc
inline constexpr int kConstructorDepth = 3;
inline constexpr std::size_t kSamples = 4;

// signatures.cc
inline constexpr int kWrapperDepth = 6;
inline constexpr std::size_t kSetters = 8;

// entries.cc
inline constexpr std::size_t kEntrySubclasses = 2;

// runner.cc
inline constexpr std::size_t kConsumedItems = 40;
inline constexpr std::size_t kUsualEvents = 16;
inline constexpr std::size_t kUsualLeaves = 4;

// shrinking.cc
inline constexpr std::size_t kShrinkingRuns = 8;

// explanation.cc
inline constexpr std::size_t kQuotedLength = 80;

}  // namespace branchseed::solver
