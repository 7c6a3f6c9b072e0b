#include "evaluator/enums.h"

#include <algorithm>

#include "evaluator/attributes.h"
#include "evaluator/calls.h"
#include "evaluator/classes.h"
#include "evaluator/instances.h"

namespace branchseed::evaluator {
namespace {

bool is_member(const std::string& name, const Value& value) {
  const bool is_reserved =
      name.starts_with('_') && (name.ends_with('_') || name.find("__") != std::string::npos);
  return !is_reserved && value.as<Function>() == nullptr && value.as<Descriptor>() == nullptr &&
         value.as<Class>() == nullptr;
}

const Value& value_of(const Value& member) {
  return *member.as<Instance>()->attributes.find("value");
}

Value automatic(const Class& type, const std::string& name, Interpreter& vm) {
  if (type.find("_generate_next_value_") != nullptr) return {};
  if (type.derives_from("enum.StrEnum")) {
    return vm.apply("str.lower", {Value::str(name)});
  }
  if (type.members.entries().empty()) return Value::integer(1);
  const bool is_flag = type.derives_from("enum.Flag") || type.derives_from("enum.IntFlag");
  const Value& last = value_of(type.members.entries().back().second);
  const bool is_single_bit =
      last.is(Kind::kInt) && (last.as_int() & (last.as_int() - 1)) == 0 && last.as_int() != 0;
  return guessed(vm.apply(is_flag ? "lshift" : "add", {last, Value::integer(1)}),
                 is_flag && !is_single_bit);
}

Value new_member(Interpreter& vm, const Value& type, const std::string& name, Value value) {
  const Class& own = *type.as<Class>();
  const std::vector<Value> parts = value.is(Kind::kTuple) ? value.items() : std::vector{value};
  Value member;
  if (const Value* allocator = own.find("__new__")) {
    CallArguments arguments{parts};
    arguments.positional.insert(arguments.positional.begin(), type);
    member = call(vm, Value(*allocator), std::move(arguments));
  } else {
    member = allocate(vm, type, {parts});
  }
  if (member.as<Instance>() == nullptr) member = make<Instance>(type);
  Instance& instance = *member.as<Instance>();
  if (const Value* chosen = instance.attributes.find("_value_")) value = *chosen;
  for (const char* attribute : {"name", "_name_"}) {
    instance.attributes.set(attribute, Value::str(name));
  }
  for (const char* attribute : {"value", "_value_"}) instance.attributes.set(attribute, value);
  call_special(vm, member, "__init__", parts);
  return member;
}

// The members so far, by value. Another name for one of those values is an alias.
class Originals {
 public:
  void add(const Value& member) {
    const Value& value = value_of(member);
    is_plain(value) ? plain_.set(value, member) : others_.push_back(member);
  }

  Value with(const Value& value) const {
    if (is_plain(value)) {
      const Value* found = plain_.find(value);
      return found != nullptr ? *found : Value();
    }
    const auto has_it = [&](const Value& member) { return same(value_of(member), value); };
    const auto found = std::find_if(others_.rbegin(), others_.rend(), has_it);
    return value.known() && found != others_.rend() ? *found : Value();
  }

 private:
  static bool is_plain(const Value& value) { return value.is(Kind::kInt) || value.is(Kind::kStr); }

  Table plain_;
  std::vector<Value> others_;
};

// Nothing if a key cannot be hashed here.
std::optional<Value> table(const std::vector<std::pair<Value, Value>>& entries) {
  return or_default([&] { return std::optional(Value::dict(entries)); });
}

}  // namespace

void make_members(Interpreter& vm, const Value& type) {
  Class& own = *type.as<Class>();
  Originals originals;
  for (auto [name, value] : std::vector(own.attributes.entries())) {
    if (!is_member(name, value)) continue;
    if (is_external(value, "enum.auto")) value = automatic(own, name, vm);
    Value member = originals.with(value);
    if (!member.known()) {
      member = new_member(vm, type, name, value);
      originals.add(member);
    }
    vm.journal().bind(type, own.members, name, member);
    vm.journal().bind(type, own.attributes, name, member);
  }
}

std::vector<Value> members_of(const Class& type) {
  std::vector<Value> members;
  for (const auto& [name, member] : type.members.entries()) {
    if (to_utf8(member.as<Instance>()->attributes.find("_name_")->text()) == name) {
      members.push_back(member);
    }
  }
  return members;
}

Value find_member(Interpreter& vm, const Value& type, CallArguments arguments) {
  const Class& own = *type.as<Class>();
  std::vector<std::pair<Value, Value>> entries;
  for (const Value& member : members_of(own)) entries.emplace_back(value_of(member), member);
  const std::optional<Value> by_value = table(entries);
  if (arguments.positional.size() != 1 || !by_value || is_mutable(arguments.positional[0].kind())) {
    return vm.opaque(all_values(std::move(arguments)));
  }
  const Value& given = arguments.positional[0];
  if (project_class_of(given) == &own) return given;
  const Value is_known = vm.apply("contains", {*by_value, given});
  if (!is_known.known() || is_known.as_bool()) {
    vm.choose(0, is_known, true);
    return vm.apply("getitem", {*by_value, given});
  }
  if (own.is_open) return vm.opaque({given});
  if (const Value* missing = own.find("_missing_")) {
    vm.choose(0, is_known, false);
    Value found = call(vm, bind_attribute(vm, Value(*missing), {}, type), {{given}});
    if (!found.is(Kind::kNone)) return found;
  }
  vm.fault({"ValueError", "no such member"}, "contains", {*by_value, given});
}

Value member_attribute(Interpreter& vm, const Value& member, const std::string& name) {
  const Instance& instance = *member.as<Instance>();
  std::vector<std::pair<Value, Value>> entries;
  for (const Value& each : members_of(*instance.project_class())) {
    if (const Value* value = each.as<Instance>()->attributes.find(name)) {
      entries.emplace_back(each, *value);
    }
  }
  Value result = *instance.attributes.find(name);
  const std::optional<Value> by_member = table(entries);
  return by_member ? vm.derive("getitem", {*by_member, member}, result) : result;
}

}  // namespace branchseed::evaluator
