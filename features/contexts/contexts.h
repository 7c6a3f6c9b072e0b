// What each context did, and what a tester could try next in it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/fields.h"

namespace branchseed {

// The counts are of the source as it is now.
struct ContextInfo {
  std::string name;
  std::size_t lines = 0;
  std::size_t branches = 0;  // That it evaluated.
  std::size_t observations = 0;
};

struct ExecutedFile {
  std::string file;                  // Relative to the source folder.
  std::vector<std::uint32_t> lines;  // Ascending.
};

// A text that the context's code tested a value against.
struct ContextString {
  std::string kind;    // "FULL", "PREFIX", "SUFFIX" or "FRAGMENT".
  std::string text;    // UTF-8, with a lone surrogate as three bytes.
  std::string origin;  // "static", or "dynamic" if only the run told.
};

// An outcome that the context did not take, at a branch that it evaluated.
struct ContextGoal {
  Goal goal;
  SeedReply reply;
};

struct ContextQuery {
  std::size_t k = 1;  // Seeds for each goal.
  std::size_t most_goals = 50;
};

struct ContextReport {
  std::string name;
  std::vector<ExecutedFile> files;
  std::vector<ContextString> strings;
  std::vector<ContextGoal> goals;
};

bool has_context(Engine& engine, std::string_view context);
// By name. What was recorded without a name is no context here.
std::vector<ContextInfo> list_contexts(Engine& engine);

// A context that recorded nothing has none of the following. Each takes a new look at the store.

std::vector<ExecutedFile> context_lines(Engine& engine, std::string_view context);
// Without repeats, by kind, and within a kind the source's literals first.
std::vector<ContextString> context_strings(Engine& engine, std::string_view context);
// Those that no context took come first. The seeds draw on this context's operands alone.
std::vector<ContextGoal> context_seeds(Engine& engine, std::string_view context,
                                       const ContextQuery& query);

void each_field(const ContextInfo& context, auto&& visit) {
  visit("name", context.name);
  visit("lines", context.lines);
  visit("branches", context.branches);
  visit("observations", context.observations);
}

void each_field(const ExecutedFile& executed, auto&& visit) {
  visit("file", executed.file);
  visit("lines", executed.lines);
}

void each_field(const ContextString& string, auto&& visit) {
  visit("kind", string.kind);
  visit("text", string.text);
  visit("origin", string.origin);
}

void each_field(const ContextGoal& aimed, auto&& visit) {
  each_field(aimed.goal, visit);
  visit("seeds", aimed.reply.seeds);
  visit("reason", aimed.reply.reason);
}

void each_field(const ContextReport& report, auto&& visit) {
  visit("name", report.name);
  visit("files", report.files);
  visit("strings", report.strings);
  visit("goals", report.goals);
}

}  // namespace branchseed
