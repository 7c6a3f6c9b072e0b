#include "cli/rpc/methods.h"

#include "cli/rpc/operands.h"
#include "engine/function_seeds.h"
#include "features/contexts/contexts.h"
#include "value/capacity.h"

namespace branchseed::rpc {
namespace {

struct Method {
  std::string_view name;
  Names parameters;
  void (*run)(Client&, const Params&, Writer&);
};

const std::vector<Method>& all_methods();

// A branch with what the Python API adds to the command's fields.
struct FullBranch {
  const BranchInfo& branch;
};

void each_field(const FullBranch& full, auto&& visit) {
  branchseed::each_field(full.branch, visit);
  visit("end_line", full.branch.end_line);
  visit("end_column", full.branch.end_column);
  visit("taken_true", full.branch.taken_true);
  visit("taken_false", full.branch.taken_false);
  visit("goal_true", full.branch.goal_true);
  visit("goal_false", full.branch.goal_false);
  visit("stale_true", full.branch.stale_true);
  visit("stale_false", full.branch.stale_false);
}

// Text, a branch, or a goal.
std::string target_in(const Params& params) {
  const Param target = params["target"];
  if (text_of(target.node())) return target.text();
  if (!target["branch"] && !target["id"]) target.refuse("a string, a branch or a goal");
  return target[target["branch"] ? "branch" : "id"].text();
}

// As in Python, a goal brings its own.
bool outcome_in(const Params& params) {
  if (const Param own = params["target"]["outcome"]) return own.boolean();
  return !params["outcome"] || params["outcome"].boolean();
}

SeedQuery query_in(const Params& params) {
  SeedQuery query;
  if (params["k"]) query.k = params["k"].count();
  if (const Param pool = params["pool"]) {
    query.global = pool.text() == "global";
    if (!query.global && pool.text() != "branch") pool.refuse("'branch' or 'global'");
  }
  query.starts = params["starts"].code();
  if (params["quick"] && params["quick"].boolean()) query.steps = kQuickSteps;
  return query;
}

SeedRequest request_in(const Params& params) {
  return {target_in(params), outcome_in(params), query_in(params), params["entry"].text_or_empty()};
}

Fault fault_of(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (...) {
    return current_fault();
  }
}

void write_seeds(const SeedReply& reply, Writer& out, const std::optional<Fault>& fault = {}) {
  out.map(fault ? 3 : 2);
  out.field("seeds", reply.seeds);
  out.field("reason", fault ? fault->message : reply.reason);
  if (fault) out.field("error", fault->text());
}

const Names kSeedsParameters{"target", "outcome", "k", "entry", "pool", "starts", "quick"};

void seeds(Client& client, const Params& params, Writer& out) {
  const SeedRequest request = request_in(params);
  write_seeds(client.engine().seeds(request.target, request.outcome, request.query, request.entry),
              out);
}

void seeds_batch(Client& client, const Params& params, Writer& out) {
  // A mistake in what all requests share is the whole call's.
  params["requests"].require();
  if (params["outcome"]) params["outcome"].boolean();
  query_in(params);

  const std::span<const Node> given = params["requests"].items(kBatchRequests);
  // Each is packed as it comes, so that a batch that is too large ends early.
  std::vector<std::string> answers(given.size());
  std::size_t bytes = 0;
  const auto keep = [&](std::size_t at, const SeedResult& result) {
    if (client.gone()) throw Fault{kAbandoned, "The connection is closing."};
    Writer packer(answers[at]);
    write_seeds(result.reply, packer,
                result.failure ? std::optional(fault_of(result.failure)) : std::nullopt);
    bytes += answers[at].size();
    if (bytes > kBatchReplyBytes) {
      throw Fault{kTooLarge, "The answer is too large; send smaller batches."};
    }
  };
  std::vector<SeedRequest> requests;
  std::vector<std::size_t> positions;
  for (std::size_t at = 0; at < given.size(); ++at) {
    try {
      requests.push_back(request_in(Params(kSeedsParameters, given[at], &params)));
      positions.push_back(at);
    } catch (...) {
      keep(at, {.failure = std::current_exception()});
    }
  }
  client.engine().seeds_batch(
      requests, [&](std::size_t at, const SeedResult& result) { keep(positions[at], result); });
  out.array(answers.size());
  for (const std::string& answer : answers) out.packed(answer);
}

void crashes(Client& client, const Params& params, Writer& out) {
  SeedQuery query{.starts = params["starts"].code()};
  if (params["k"]) query.k = params["k"].count();
  if (params["quick"] && params["quick"].boolean()) query.steps = kQuickSteps;
  write_seeds(crash_seeds(client.engine(), params["function"].text(), query), out);
}

void version(Client& client, const Params& /*params*/, Writer& out) {
  out.map(5);
  out.field("version", BRANCHSEED_VERSION);
  out.field("protocol", kProtocol);
  out.field("source", client.service().source());
  out.field("source_folder", client.service().source_folder());
  out.field("store", client.service().store());
}

void methods(Client& /*client*/, const Params& /*params*/, Writer& out) {
  out.map(all_methods().size());
  for (const Method& method : all_methods()) out.field(method.name, method.parameters);
}

void index(Client& client, const Params& /*params*/, Writer& out) {
  out.write(client.engine().index());
}

void branches(Client& client, const Params& params, Writer& out) {
  const std::vector<BranchInfo> found = client.engine().branches(params["file"].text_or_empty());
  out.array(found.size());
  for (const BranchInfo& branch : found) out.write(FullBranch{branch});
}

void goals(Client& client, const Params& params, Writer& out) {
  out.write(client.engine().goals(params["file"].text_or_empty()));
}

void entries(Client& client, const Params& params, Writer& out) {
  out.write(client.engine().entries(target_in(params)));
}

void global_pool(Client& client, const Params& params, Writer& out) {
  std::vector<std::string> texts;
  for (const Value& value : client.engine().global_pool(params["file"].text_or_empty())) {
    texts.push_back(*to_source(value));
  }
  out.write(texts);
}

void covered(Client& client, const Params& params, Writer& out) {
  client.engine().covered(target_in(params), outcome_in(params));
  out.nil();
}

void tried(Client& client, const Params& params, Writer& out) {
  constexpr std::size_t kOverhead = 100;  // Of keeping one, in bytes.
  const std::string target = target_in(params);
  const Param given = params["seed"];
  if (!given.is_map()) given.refuse("a seed, or a map with its 'call' and 'setup'");
  const Seed seed{.call = given["call"].text(kCodeBytes), .setup = given["setup"].code()};
  std::size_t bytes = client.desk().tried_bytes + kOverhead + seed.call.size();
  for (const std::string& line : seed.setup) bytes += line.size() + 1;
  if (bytes > kTriedBytes) {
    throw Fault{kTooLarge, "No more tried seeds can be remembered; call reset."};
  }
  client.engine().tried(target, outcome_in(params), seed);
  client.desk().tried_bytes = bytes;
  out.nil();
}

void observe(Client& client, const Params& params, Writer& out) {
  const std::string target = target_in(params);
  // What was seen has no default.
  if (!params["target"]["outcome"]) params["outcome"].require();
  params["operands"].require();
  add_sighting(client.engine(), target,
               {.outcome = outcome_in(params),
                .operands = params["operands"].items(capacity::kRecordedItems),
                .arguments = params["arguments"].entries(capacity::kRecordedItems),
                .start = params["start"].text_or_empty(kCodeBytes)});
  out.nil();
}

void contexts(Client& client, const Params& /*params*/, Writer& out) {
  out.write(list_contexts(client.engine()));
}

void lines_of_context(Client& client, const Params& params, Writer& out) {
  out.write(context_lines(client.engine(), params["context"].text()));
}

void strings_of_context(Client& client, const Params& params, Writer& out) {
  out.write(context_strings(client.engine(), params["context"].text()));
}

void seeds_of_context(Client& client, const Params& params, Writer& out) {
  ContextQuery query;
  if (params["k"]) query.k = params["k"].count();
  if (params["most_goals"]) query.most_goals = params["most_goals"].count();
  out.write(context_seeds(client.engine(), params["context"].text(), query));
}

void join(Client& client, const Params& params, Writer& out) {
  client.join(params["group"].text());
  out.nil();
}

void reset(Client& client, const Params& /*params*/, Writer& out) {
  client.reset();
  out.nil();
}

const std::vector<Method>& all_methods() {
  static const std::vector<Method> kMethods{
      {"version", {}, version},
      {"methods", {}, methods},
      {"index", {}, index},
      {"branches", {"file"}, branches},
      {"goals", {"file"}, goals},
      {"seeds", kSeedsParameters, seeds},
      {"seeds_batch",
       {"requests", "outcome", "k", "entry", "pool", "starts", "quick"},
       seeds_batch},
      {"crashes", {"function", "k", "starts", "quick"}, crashes},
      {"entries", {"target"}, entries},
      {"global_pool", {"file"}, global_pool},
      {"covered", {"target", "outcome"}, covered},
      {"tried", {"target", "seed", "outcome"}, tried},
      {"observe", {"target", "outcome", "operands", "arguments", "start"}, observe},
      {"contexts", {}, contexts},
      {"context_lines", {"context"}, lines_of_context},
      {"context_strings", {"context"}, strings_of_context},
      {"context_seeds", {"context", "k", "most_goals"}, seeds_of_context},
      {"join", {"group"}, join},
      {"reset", {}, reset},
  };
  return kMethods;
}

}  // namespace

void call(Client& client, std::string_view method, const Node& params, Writer& out) {
  Names names;
  for (const Method& known : all_methods()) {
    if (known.name == method) return known.run(client, Params(known.parameters, params), out);
    names.push_back(known.name);
  }
  throw Fault{kUnknownMethod,
              "There is no method " + quote(method) + "; use one of " + listed(names) + "."};
}

}  // namespace branchseed::rpc
