// The changes that evaluated code made, so that they can be taken back.
//
// Taking them back leaves a module's state as it was for the next run. It also frees memory: a
// cycle of references needs a change or a captured frame, and the journal has seen them all.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "evaluator/objects.h"

namespace branchseed::evaluator {

class Journal {
 public:
  Journal() = default;
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  // Call before changing a list, set, dict or byte array.
  void save(const Value& container);
  // Binds or, without a value, unbinds a name. `owner` keeps `names` alive.
  void bind(const Value& owner, Namespace& names, std::string_view name,
            std::optional<Value> value);
  void bind(Frame& frame, std::string_view name, std::optional<Value> value);
  // A function or a generator refers to the frame, which may refer back.
  void capture(Frame& frame);

 private:
  struct Binding {
    Value owner;
    std::shared_ptr<Frame> frame;
    Namespace* names;
    std::string name;
    std::optional<Value> before;
  };

  std::unordered_map<const void*, std::pair<Value, Value>> containers_;
  std::vector<Binding> bindings_;
  std::vector<std::shared_ptr<Frame>> frames_;
};

}  // namespace branchseed::evaluator
