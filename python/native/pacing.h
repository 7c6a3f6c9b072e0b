// When probes back off. docs/recording.md states these numbers.
#pragma once

#include <cstddef>

namespace branchseed::python::pacing {

// A probe with operands looks at this many evaluations in each context before it sleeps at all.
inline constexpr std::size_t kFirstEvaluations = 1'024;
inline constexpr std::size_t kIdleEvaluations = 256;  // Without news, before any probe sleeps.
inline constexpr std::size_t kSampleEvaluations = 4;
inline constexpr std::size_t kTicksBetweenSamples = 8'192;
inline constexpr std::size_t kTicksPerSleeper = 512;  // More, so that samples stay a small share.
inline constexpr std::size_t kLastingRepeats = 16;   // Make a value news, however many came before.
inline constexpr std::size_t kRestlessChanges = 64;  // Of a number or character, between samples.
inline constexpr std::size_t kNotesBytes = std::size_t{32} << 20;  // For all contexts.
inline constexpr std::size_t kWaitingLines = 256;

}  // namespace branchseed::python::pacing
