// Whole requests for a person to send, as `seeds` and the report show them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/engine.h"

namespace branchseed::web {

// None holds a recorded value.
struct Way {
  std::vector<std::string> commands;    // For a shell, with the server's address in BASE_URL.
  std::vector<std::string> references;  // The last one's fields that name something on the server.
  int status = 0;                       // As a Request's.
  bool checked = false;

  std::string caption() const;  // What is known of it, in a sentence or two.
};

// Nothing, and at little cost, unless the target's file imports a web framework.
std::optional<Way> way_to(Engine& engine, std::string_view target, bool outcome);

// By a branch's id and its outcome.
std::map<std::pair<std::string, bool>, Way> all_ways(Engine& engine);

}  // namespace branchseed::web
