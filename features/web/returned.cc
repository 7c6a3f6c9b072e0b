#include "features/web/returned.h"

#include <algorithm>
#include <array>

#include "value/capacity.h"
#include "value/characters.h"

namespace branchseed::web {
namespace {

using Words = std::vector<std::string>;

// Of one operation, beside the last of each planned request.
constexpr std::size_t kExchanges = 16;
constexpr std::size_t kValues = 64;  // Of one exchange.
constexpr std::size_t kSources = 4'096;
constexpr std::size_t kRemembered = 20'000;

constexpr auto kNamesOfKeys = std::to_array<std::string_view>(
    {"code", "etag", "handle", "id", "key", "location", "no", "number", "pk", "ref", "reference",
     "secret", "session", "sku", "slug", "token", "uid", "uuid"});

// "X-Order-IDs" and "orderId" both end in order, id.
Words words_of(std::string_view name) {
  Words words{""};
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    const bool starts = i > 0 && ascii::is_upper(c) && ascii::is_lower(name[i - 1]);
    if (starts || !ascii::is_alnum(c)) words.emplace_back();
    if (ascii::is_alnum(c)) words.back() += ascii::lower(c);
  }
  std::erase_if(words, [](const std::string& word) { return word.empty() || word == "x"; });
  for (std::string& word : words) {
    if (word.size() > 2 && word.back() == 's') word.pop_back();
  }
  return words;
}

// The last fixed segment of a path template.
Words resource_of(std::string_view path) {
  while (path.ends_with('/') || path.ends_with('}')) {
    const std::size_t slash = path.rfind('/');
    path = path.substr(0, slash == std::string_view::npos ? 0 : slash);
  }
  return words_of(path.substr(path.rfind('/') + 1));
}

bool names_key(const Words& words) {
  return !words.empty() && std::ranges::count(kNamesOfKeys, words.back()) != 0;
}

bool overlap(const Words& a, const Words& b) { return std::ranges::find_first_of(a, b) != a.end(); }

// Level by level, so that a long list does not crowd out an id beside it.
std::vector<std::pair<Words, Value>> leaves_of(const Value& json) {
  std::vector<std::pair<Words, Value>> leaves;
  std::deque<std::pair<Words, Value>> pending{{{}, json}};
  for (; !pending.empty() && leaves.size() < kValues; pending.pop_front()) {
    const auto& [keys, value] = pending.front();
    if (value.is(Kind::kInt) || (value.is(Kind::kStr) && !value.text().empty() &&
                                 value.text().size() <= 4 * capacity::kRecordedLength)) {
      leaves.emplace_back(keys, value);
    } else if (value.is(Kind::kList)) {
      const std::size_t count = std::min(value.items().size(), kExchanges);
      for (std::size_t i = 0; i < count; ++i) pending.emplace_back(keys, value.items()[i]);
    } else if (value.is(Kind::kDict)) {
      for (const auto& [key, item] : value.table().entries()) {
        pending.emplace_back(keys, item).first.push_back(to_utf8(key.text()));
      }
    }
  }
  return leaves;
}

}  // namespace

void ReturnedValues::add(const std::string& method, const std::string& path,
                         std::optional<std::size_t> request, const Value& returned,
                         const Value& sent) {
  const std::string operation = method + " " + path;
  Exchange exchange{++serial_, request};
  for (const bool is_sent : {false, true}) {
    // What a client reads, it has not made.
    if (is_sent && method == "GET") break;
    for (const auto& [keys, value] : leaves_of(is_sent ? sent : returned)) {
      std::string place = operation + (is_sent ? " >" : " <");
      for (const std::string& key : keys) place += " " + key;
      if (!by_place_.contains(place) && sources_.size() < kSources) {
        by_place_[place] = sources_.size();
        // The first key is the part. A bare body is most likely an id.
        Source source{words_of(keys.size() > 1 ? keys.back() : "id"),
                      keys.size() > 2 ? words_of(keys[keys.size() - 2]) : Words(), path,
                      method == "POST" || method == "PUT", is_sent};
        std::ranges::copy(resource_of(path), std::back_inserter(source.owner));
        sources_.push_back(std::move(source));
      }
      if (by_place_.contains(place)) exchange.values.emplace_back(by_place_[place], value);
    }
  }
  std::deque<Exchange>& kept = exchanges_[operation];
  kept.push_front(std::move(exchange));
  std::set<std::size_t> requests;
  std::size_t count = 0;
  std::erase_if(kept, [&](const Exchange& one) {
    const bool is_latest = one.request && requests.insert(*one.request).second;
    return ++count > kExchanges && !is_latest;
  });
}

// Nothing if the source is not worth a request.
std::optional<double> ReturnedValues::affinity(const Wish& wish, const Source& source) {
  const Field& field = wish.reference.field;
  const auto last = std::find_if(field.rbegin(), field.rend(),
                                 [](const Value& step) { return step.is(Kind::kStr); });
  const std::string name = to_utf8(last->text());
  const Words words = name == "authorization" ? Words{"token"} : words_of(name);
  const bool is_path = field.front().text() == U"path";
  if (words.empty() || source.name.empty()) return std::nullopt;
  const bool ends_alike = words.back() == source.name.back();
  const bool is_key = names_key(source.name);
  Words owner = words;
  if (names_key(words)) owner.pop_back();
  if (is_path) {
    const Words above = resource_of(wish.path.substr(0, wish.path.find("{" + name + "}")));
    owner.insert(owner.end(), above.begin(), above.end());
  }
  const bool has_owner = overlap(owner, source.owner) || overlap(owner, source.name);
  if (!is_path && !wish.reference.decides && !(names_key(words) && ends_alike && has_owner)) {
    return std::nullopt;
  }
  if (source.is_sent && !ends_alike) return std::nullopt;
  // A plain `id` of something else is no more alike than any other key.
  const bool is_same = words == source.name && (words.size() > 1 || !is_key || has_owner);
  return (is_same ? 2 : 0) + (ends_alike ? 2 : 0) + (has_owner ? 2 : 0) + (is_key ? 1.5 : 0) +
         (source.is_created ? 1 : 0) + (wish.path.starts_with(source.path) ? 0.5 : 0) -
         (source.is_sent ? 1.5 : 0);
}

std::vector<ReturnedValues::Offer> ReturnedValues::offers(const Wish& wish,
                                                          std::size_t count) const {
  const std::string taker = wish.path + " " + name_of(wish.reference.field);
  const auto number = [](const auto& counts, const auto& key) {
    const auto found = counts.find(key);
    return found != counts.end() ? found->second : 0;
  };
  std::vector<std::optional<double>> by_source;
  by_source.reserve(sources_.size());
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    std::optional<double>& score = by_source.emplace_back(affinity(wish, sources_[i]));
    if (const auto record = by_source_.find({taker, i}); score && record != by_source_.end()) {
      const auto [found, missed] = record->second;
      *score += (3.0 * found - 6.0 * missed) / (found + missed + 2);
    }
  }
  std::vector<std::pair<double, Offer>> ranked;
  for (const auto& [operation, kept] : exchanges_) {
    double age = 0;
    for (const Exchange& exchange : kept) {
      const auto at =
          exchange.request ? std::ranges::find(wish.after, *exchange.request) : wish.after.end();
      // The later of the requests before it has brought the thing nearer to the wanted state.
      const double planned =
          at != wish.after.end() ? 4.0 + static_cast<double>(at - wish.after.begin()) : 0;
      const double shared = exchange.serial == wish.exchange ? 4 : 0;
      for (const auto& [source, value] : exchange.values) {
        if (!by_source[source]) continue;
        const Text text = to_str(value);
        const double score = *by_source[source] + planned + shared - age +
                             (wish.recorded.contains(text) ? 2 : 0) -
                             3 * std::min(number(misses_, std::pair(taker, text)), 3) -
                             std::min(number(uses_, std::pair(wish.request, text)), 3);
        ranked.push_back({score, {value, exchange.serial, source, taker}});
      }
      age += 0.01;
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, Offer>::first);
  std::vector<Offer> best;
  for (std::size_t i = 0; i < ranked.size() && best.size() < count; ++i) {
    const auto is_it = [&](const Offer& one) { return same(one.value, ranked[i].second.value); };
    if (std::ranges::none_of(best, is_it)) best.push_back(std::move(ranked[i].second));
  }
  return best;
}

void ReturnedValues::taken(const Offer& offer, std::size_t request) {
  if (uses_.size() >= kRemembered) uses_.clear();
  ++uses_[{request, to_str(offer.value)}];
}

void ReturnedValues::judge(const Offer& offer, bool was_found) {
  Record& record = by_source_[{offer.taker, offer.source}];
  ++(was_found ? record.found : record.missed);
  if (misses_.size() >= kRemembered) misses_.clear();
  if (!was_found) ++misses_[{offer.taker, to_str(offer.value)}];
}

}  // namespace branchseed::web
