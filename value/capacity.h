// Every bound on the work that one file, value or request can cause. Work is bounded by sizes and
// steps, never by the clock, so answers are repeatable.
#pragma once

#include <cstddef>

namespace branchseed::capacity {

// Source.
inline constexpr std::size_t kFileBytes = std::size_t{16} << 20;
inline constexpr std::size_t kNesting = 200;  // Of expressions and of blocks.
inline constexpr std::size_t kStatementTokens = 2'000'000;
inline constexpr std::size_t kProblemsPerFile = 20;
inline constexpr std::size_t kRescanBytes = 4'000'000;  // Read again after unclosed brackets.
inline constexpr std::size_t kUnwatchedTokens = 1'000;  // That tree-sitter may try to recover in.

// The project and its index.
inline constexpr std::size_t kNamespaceDepth = 3;  // Folders in a row that lack an __init__.py.
inline constexpr std::size_t kParsedBytes = std::size_t{8} << 20;    // Source whose IR is kept.
inline constexpr std::size_t kOutlineBytes = std::size_t{16} << 20;  // Of one thread's parsed ones.
inline constexpr std::size_t kWorkerStackBytes = std::size_t{64} << 20;
inline constexpr std::size_t kCallerStackBytes = std::size_t{6} << 20;  // With less, use a worker.

// Values that the evaluator computes. Past these, a result is unknown.
inline constexpr std::size_t kIntBits = 16'384;
inline constexpr std::size_t kSequenceLength = 100'000;
inline constexpr std::size_t kValueDepth = 64;
inline constexpr std::size_t kSearchSteps = 100'000'000;  // Text length times pattern length.
inline constexpr std::size_t kModularPowerBits = 2'048;   // Of each operand of pow(a, b, m).

// Regular expressions.
inline constexpr std::size_t kRegexNesting = 100;
inline constexpr std::size_t kRegexMatchSteps = 200'000;
inline constexpr std::size_t kRegexSamples = 8;

// The evaluator. A step is one expression or statement.
inline constexpr std::size_t kModuleSteps = 400'000;
inline constexpr std::size_t kRunSteps = 20'000;
inline constexpr std::size_t kCallDepth = 40;
inline constexpr std::size_t kEvaluatorDepth = 600;
inline constexpr std::size_t kLiveGenerators = 48;
inline constexpr std::size_t kGeneratorStackBytes = std::size_t{4} << 20;

// A branch's static pool.
inline constexpr std::size_t kPoolValues = 64;
inline constexpr std::size_t kPoolDefinitions = 16;  // Of those that reach its condition.

// The solver, for one request. Its weights and lesser bounds are in solver/tuning.h.
inline constexpr std::size_t kSolverRuns = 600;
inline constexpr std::size_t kSolverSteps = 400'000;
inline constexpr std::size_t kInversionSteps = 200;   // For one condition.
inline constexpr std::size_t kProbingSteps = 12'000;  // For one condition and input.
inline constexpr std::size_t kSetupSteps = 6;         // Method calls before a seed's own.
inline constexpr std::size_t kRewritesPerRule = 8;
inline constexpr std::size_t kMembersPerRule = 64;  // Where the answers are a table's members.
inline constexpr std::size_t kChecksPerRule = 256;  // Candidates that one rule may try out.
inline constexpr std::size_t kTemplateSteps =
    4'000;                                          // To share a text out among a format's fields.
inline constexpr std::size_t kSeedLength = 70'000;  // Of one text or container in a seed.

// What a run records.
inline constexpr std::size_t kObservationsPerOutcome = 16;
inline constexpr std::size_t kRecordedLength = 1'000;  // Of one text or bytes value.
inline constexpr std::size_t kRecordedItems = 64;      // Of one container.
inline constexpr std::size_t kRecordedDepth = 4;
inline constexpr std::size_t kRecordedValues = 256;     // In one operand or argument, at any depth.
inline constexpr std::size_t kGlancedValues = 8;        // The same, once a probe has backed off.
inline constexpr std::size_t kProbePatience = 64;       // Evaluations without news before it does.
inline constexpr std::size_t kProbeLongestGap = 1'024;  // Between its full copies after that.
inline constexpr std::size_t kDistinctOperands = 32;    // Per operand, outcome and context.
inline constexpr std::size_t kOpenFrames = 256;         // Of one function, with arguments kept.
inline constexpr std::size_t kFramesToOwner = 8;        // From a comprehension to its function.
inline constexpr std::size_t kWatchedOperands = 512;    // Plain values from one test case.
inline constexpr std::size_t kEditDistanceLength = 64;

}  // namespace branchseed::capacity
