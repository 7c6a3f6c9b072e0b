// The objects that the library's primitives make and take.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "value/value.h"

namespace branchseed::library {

template <class T, class... Parts>
Value make(Parts&&... parts) {
  return Value::object(std::make_shared<T>(std::forward<Parts>(parts)...));
}

// An object that is no number, text or path in disguise, so that passing it for one is a
// TypeError. Unless a subclass says otherwise, it equals only itself and is not iterable.
class Builtin : public Object {
 public:
  bool equals(const Value& other) const override;
  std::size_t hash() const override;
  std::vector<Value> elements() const override;
};

class Range final : public Builtin {
 public:
  Range(Int first, Int limit, Int stride)  // The stride is not zero.
      : start(std::move(first)), stop(std::move(limit)), step(std::move(stride)) {}

  Int length() const;
  bool contains(const Int& value) const;

  std::string type_name() const override { return "range"; }
  bool truth() const override { return length().sign() != 0; }
  bool equals(const Value& other) const override;
  std::size_t hash() const override;
  Text repr() const override;
  std::vector<Value> elements() const override;
  std::optional<Construction> construction() const override;

  const Int start, stop, step;
};

class Slice final : public Builtin {
 public:
  Slice(Value lower, Value upper, Value stride)  // None where the source has nothing.
      : start(std::move(lower)), stop(std::move(upper)), step(std::move(stride)) {}

  // The positions that it selects: `count` of them, from `start`, `step` apart.
  struct Indices {
    std::int64_t start, stop, step, count;
  };
  Indices indices(std::size_t length) const;  // Throws as indexing does.

  std::string type_name() const override { return "slice"; }
  bool equals(const Value& other) const override;
  std::size_t hash() const override;
  Text repr() const override;
  std::optional<Construction> construction() const override;

  const Value start, stop, step;
};

// dict.keys(), dict.values() or dict.items(). It follows the dict as that changes.
class DictView final : public Builtin {
 public:
  enum class Part : std::uint8_t { kKeys, kValues, kItems };
  DictView(Value viewed, Part shown) : dict(std::move(viewed)), part(shown) {}

  std::string type_name() const override;
  bool truth() const override { return dict.table().size() != 0; }
  bool equals(const Value& other) const override;
  std::size_t hash() const override;
  std::vector<Value> elements() const override;

  const Value dict;
  const Part part;
};

// An object that iteration uses up. elements() shows what is left and takes nothing.
class Iterator : public Builtin {
 public:
  virtual std::optional<Value> next() = 0;

  // Some of the items were taken, and nobody counted: from now on, reading throws Unsupported.
  virtual void abandon() = 0;
};

// The result of zip, enumerate, reversed or re.finditer, computed ahead of its use.
class Lazy final : public Iterator {
 public:
  Lazy(std::string type, std::vector<Value> items)
      : type_(std::move(type)), items_(std::move(items)) {}

  // The items came from this iterable. If it changes before they are read, reading is Unsupported.
  void depend_on(const Value& iterable);

  std::string type_name() const override { return type_; }
  std::vector<Value> elements() const override;
  std::optional<Value> next() override;
  void abandon() override { abandoned_ = true; }

 private:
  struct Dependency {
    Value live, snapshot;
  };
  void check_fresh(std::size_t from, std::size_t to) const;

  std::string type_;
  std::vector<Value> items_;
  std::vector<Dependency> dependencies_;
  std::size_t position_ = 0;
  bool abandoned_ = false;
};

class Struct final : public Builtin {
 public:
  explicit Struct(Text layout) : format(std::move(layout)) {}

  std::string type_name() const override { return "struct.Struct"; }

  const Text format;
};

// An io.StringIO (of kStr) or an io.BytesIO (of kBytes). Reading moves it, so each run needs a
// copy of its own.
class Stream final : public Iterator {
 public:
  Stream(Kind of, Text initial) : kind(of), content(std::move(initial)) {}

  std::string type_name() const override;
  std::vector<Value> elements() const override;               // The lines that are left.
  std::optional<Construction> construction() const override;  // Only while open and at its start.
  std::optional<Value> next() override;
  void abandon() override { position.reset(); }

  void check_open() const;   // Throws ValueError.
  std::size_t tell() const;  // Throws Unsupported once abandoned.

  const Kind kind;
  Text content;
  std::optional<std::size_t> position = 0;
  bool closed = false;
};

}  // namespace branchseed::library
