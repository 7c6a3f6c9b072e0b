#include "features/web/request_queue.h"

#include <algorithm>

namespace branchseed::web {
namespace {

constexpr std::size_t kOffers = 6;  // Tried for one reference, until one fits.

// A generator stops testing an operation at its first failure. So what other operations need comes
// first, then what the evaluator saw crash, and refusals last.
int urgency_of(const Planned& planned) {
  if (planned.is_needed) return 0;
  if (planned.status >= 500) return 1;
  if (!planned.is_first_choice) return 4;
  return planned.status >= 400 ? 3 : 2;
}

// A request's own values may be real ones, from the source or from a recording. Or they are meant
// not to be found.
bool goes_first_as_it_is(const Planned& planned) {
  return planned.after.empty() && (planned.is_checked || planned.is_dynamic ||
                                   (planned.status == 404 && !planned.hits.empty()));
}

std::set<Text> recorded_values(const pools::DynamicPools& recorded,
                               const std::set<std::string>& pools) {
  std::set<Text> values;
  for (const std::string& id : pools) {
    for (const pools::Observation& seen : recorded.of(id)) {
      for (const Value& operand : seen.operands) {
        const bool is_group = operand.is_table() || operand.is_sequence();
        for (const Value& one : is_group ? elements(operand) : std::vector{operand}) {
          if (one.is(Kind::kStr) || one.is(Kind::kInt)) values.insert(to_str(one));
        }
      }
    }
  }
  return values;
}

// The field's value with the offer in the place of the piece that the application used.
Value substituted(const std::optional<Value>& present, const Value& used, const Value& offer) {
  if (!present || !present->is(Kind::kStr) || used.is(Kind::kNone)) return offer;
  Text text = present->text();
  const Text piece = to_str(used);
  const std::size_t at = text.rfind(piece);
  if (at == Text::npos || piece == text) return offer;
  return Value::str(text.replace(at, piece.size(), to_str(offer)));
}

}  // namespace

std::optional<RequestQueue::Queued> RequestQueue::next(std::size_t operation, bool again) {
  const std::vector<std::size_t>& ids = planner_.requests(operation);
  if (const auto retry = retries_.extract(operation)) return issue(retry.mapped());
  // A reference may take a few tries, and a crash behind one deserves more.
  const auto fresh_turns = [&](std::size_t id) -> std::size_t {
    const Planned& planned = planner_.request(id);
    if (planned.references.empty()) return 1;
    return planned.status >= 500 ? 4 : 2;
  };
  const std::size_t id = std::ranges::min(ids, {}, [&](std::size_t one) {
    return std::tuple(turns_[one] / fresh_turns(one), turns_[one],
                      urgency_of(planner_.request(one)));
  });
  const bool is_new = turns_[id] < fresh_turns(id);
  if (!is_new && !again) return std::nullopt;
  Queued queued = issue(id);
  queued.is_new = is_new;
  return queued;
}

RequestQueue::Queued RequestQueue::issue(std::size_t id) {
  const Planned& planned = planner_.request(id);
  Queued queued{id, planned.request, planned.essential, true};
  // A later request counts on what this one stores, which may be any of its fields.
  if (planned.is_needed) {
    for (const std::string_view part : kParts) queued.essential.push_back({Value::str(part)});
  }
  for (const Field& field : planned.fresh) {
    const Value request =
        planner_.endpoint(planned.operation).fit(with_number(queued.request, field, ++numbered_));
    if (planner_.still_works(planned, request)) queued.request = request;
  }
  if (turns_[id]++ > 0 || !goes_first_as_it_is(planned)) fill_references(queued);
  return queued;
}

void RequestQueue::fill_references(Queued& queued) {
  const Planned& planned = planner_.request(queued.planned);
  Endpoint& endpoint = planner_.endpoint(planned.operation);
  const std::set<Text> recorded = recorded_values(recorded_, planned.pools);
  std::optional<std::size_t> exchange;
  // The last one is the most specific: a task's id settles its project's.
  for (auto one = planned.references.rbegin(); one != planned.references.rend(); ++one) {
    const ReturnedValues::Wish wish{endpoint.route().path, *one,    planned.after, recorded,
                                    queued.planned,        exchange};
    for (const ReturnedValues::Offer& offer : returned_.offers(wish, kOffers)) {
      const Value value = substituted(value_at(queued.request, one->field), one->used, offer.value);
      const Value request = endpoint.fit(with_value(queued.request, one->field, value));
      const std::optional<Value> fitted = value_at(request, one->field);
      if (!fitted || to_str(*fitted) != to_str(value) || !planner_.still_works(planned, request)) {
        continue;
      }
      queued.request = request;
      queued.essential.push_back(one->field);
      queued.offers.push_back(offer);
      returned_.taken(offer, queued.planned);
      exchange = exchange.value_or(offer.exchange);
      break;
    }
  }
}

std::vector<std::size_t> RequestQueue::answered(std::size_t operation, const Queued* queued,
                                                int status, const Value& sent,
                                                const Value& returned) {
  const Route& route = planner_.endpoint(operation).route();
  if (status < 400 && route.method != "DELETE") {
    returned_.add(route.method, route.path,
                  queued != nullptr ? std::optional(queued->planned) : std::nullopt, returned,
                  sent);
  }
  if (queued == nullptr) return {};
  const Planned& planned = planner_.request(queued->planned);
  // A request that was aimed at a refusal says nothing by getting it.
  const bool is_refused = status >= 400 && status < 500;
  if (is_refused && status == planned.status && status != 404) return {};
  for (const ReturnedValues::Offer& offer : queued->offers) {
    returned_.judge(offer, !is_refused || status == 409);
  }
  // What it needs has not been created yet, or has been changed since.
  const bool has_missed = planned.status >= 500 ? status < 500 : is_refused && planned.status < 400;
  if (!has_missed || planned.after.empty() || !prepared_.insert(queued->planned).second) return {};
  retries_[operation] = queued->planned;
  return planned.after;
}

}  // namespace branchseed::web
