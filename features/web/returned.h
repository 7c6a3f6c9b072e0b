// The dynamic pool of a running application: the values in its latest successful exchanges.
//
// A field that refers to the server's state draws from it. Names say where to look first, a
// recording says which values the server really holds, and statuses correct both.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "features/web/provenance.h"

namespace branchseed::web {

class ReturnedValues {
 public:
  struct Wish {
    std::string path;  // Of the operation that wants a value.
    const Reference& reference;
    const std::vector<std::size_t>& after;  // The requests whose results it was planned with.
    const std::set<Text>& recorded;         // What the field was seen to be compared with.
    std::size_t request = 0;
    std::optional<std::size_t> exchange;  // From which another of its fields has drawn.
  };
  struct Offer {
    Value value;
    std::size_t exchange = 0;
    std::size_t source = 0;
    std::string taker;
  };

  // `returned` and `sent` are JSON. `request` is the planned one that was sent, if any.
  void add(const std::string& method, const std::string& path, std::optional<std::size_t> request,
           const Value& returned, const Value& sent);

  std::vector<Offer> offers(const Wish& wish, std::size_t count) const;  // The best first.
  void taken(const Offer& offer, std::size_t request);
  void judge(const Offer& offer, bool was_found);

 private:
  // One place in one operation's responses, or in its requests.
  struct Source {
    std::vector<std::string> name;   // In words.
    std::vector<std::string> owner;  // The key above it, and the path's last fixed segment.
    std::string path;
    bool is_created = false;
    bool is_sent = false;
  };
  struct Exchange {
    std::size_t serial = 0;
    std::optional<std::size_t> request;
    std::vector<std::pair<std::size_t, Value>> values;  // By source.
  };
  struct Record {
    int found = 0;
    int missed = 0;
  };

  static std::optional<double> affinity(const Wish& wish, const Source& source);

  std::vector<Source> sources_;
  std::map<std::string, std::size_t> by_place_;
  std::map<std::string, std::deque<Exchange>> exchanges_;  // By operation, the newest first.
  std::size_t serial_ = 0;
  std::map<std::pair<std::string, std::size_t>, Record> by_source_;
  std::map<std::pair<std::string, Text>, int> misses_;
  std::map<std::pair<std::size_t, Text>, int> uses_;
};

}  // namespace branchseed::web
