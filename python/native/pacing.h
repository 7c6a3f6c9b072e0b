// When probes back off. docs/recording.md states these numbers.
#pragma once

#include <cstddef>

namespace branchseed::python::pacing {

// A probe with operands looks at this many evaluations in each context before it sleeps at all.
inline constexpr std::size_t kFirstEvaluations = 1'024;
inline constexpr std::size_t kIdleEvaluations = 256;  // Without news, before it sleeps.
// One without operands has nothing more to learn, and waits only to make closing its gates pay.
inline constexpr std::size_t kIdleRepeats = 8;
inline constexpr std::size_t kSampleEvaluations = 4;
inline constexpr std::size_t kTicksBetweenSamples = 8'192;
inline constexpr std::size_t kTicksPerSleeper = 512;  // More, so that samples stay a small share.
inline constexpr std::size_t kLastingRepeats = 16;   // Make a value news, however many came before.
inline constexpr std::size_t kRestlessChanges = 64;  // Of a number or character, between samples.
inline constexpr std::size_t kNotesBytes = std::size_t{32} << 20;  // For all contexts.
inline constexpr std::size_t kWaitingLines = 256;

// A recorded call.
inline constexpr std::size_t kCallDepth = 5;          // Of objects and containers in one another.
inline constexpr std::size_t kCallBytes = 3'000;      // About as many for one argument.
inline constexpr std::size_t kConstructions = 5'000;  // Per constructor, with their arguments kept.
inline constexpr std::size_t kConstructed = 20'000;   // Objects whose arguments are held at once.

}  // namespace branchseed::python::pacing
