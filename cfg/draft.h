// A graph under construction: its loose ends, and where each kind of jump leads from here.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "cfg/layout.h"

namespace branchseed::cfg {

// Edges whose `to` is still to come.
using Ends = std::vector<Edge>;

void append(Ends& ends, const Ends& more);

enum class Jump : std::uint8_t { kReturn, kBreak, kContinue, kRaise };
inline constexpr std::array kJumps{Jump::kReturn, Jump::kBreak, Jump::kContinue, Jump::kRaise};

// A stretch of code whose jumps end at the statement around it.
struct Region {
  enum class Type : std::uint8_t { kLoop, kCatch, kFinally };
  Type type = Type::kLoop;
  std::array<Ends, kJumps.size()> caught;

  Ends& operator[](Jump jump) { return caught[static_cast<std::size_t>(jump)]; }
};

class Draft {
 public:
  explicit Draft(Layout& layout);

  // Leads the loose ends to a new vertex, which becomes the open one.
  Vertex begin(Step::Role role, ir::Span span);
  // The open vertex, or a new one if control has forked or joined since.
  Vertex open(ir::Span span);
  // Whatever is evaluated next gets a new vertex.
  void close() { open_.reset(); }

  bool ended() const { return ends_.empty(); }
  // Removes and returns the loose ends.
  Ends take();
  void add(const Ends& ends);
  void connect(const Ends& ends, Vertex to);

  // Sends ends to the innermost region that catches the jump, or out of the scope.
  void jump(Jump jump, const Ends& ends);
  // What was just evaluated in the open vertex can raise.
  void may_raise();

  void enter(Region::Type type);
  Region leave();

 private:
  Layout& layout_;
  Ends ends_;
  std::optional<Vertex> open_;
  std::optional<Vertex> last_raising_;
  std::vector<Region> regions_;
};

}  // namespace branchseed::cfg
