// What an application keeps between requests: the tables and counters that its handlers change.
//
// After its import they are as a new server has them. A running server's are unknown.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "features/web/site.h"

namespace branchseed::web {

class ServerState {
 public:
  explicit ServerState(Site& site);

  bool empty() const { return names_.empty() && entries_.empty(); }
  // Makes it unknown for as long as the result lives.
  std::unique_ptr<evaluator::Journal> hide() const;

 private:
  struct Name {
    Value owner;  // Keeps `names` alive.
    evaluator::Namespace* names;
    std::string name;
  };

  void visit(const Value& value, bool is_own, int depth);
  void visit(const Value& owner, evaluator::Namespace& names, bool is_own, int depth);
  void visit_function(const Value& value, int depth);

  Site& site_;
  ir::Names changed_;
  std::set<const void*> seen_;
  std::vector<Name> names_;
  std::vector<std::pair<Value, Value>> entries_;  // A dict, and a key.
};

}  // namespace branchseed::web
