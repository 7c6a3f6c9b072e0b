#include "evaluator/layout.h"

#include <algorithm>
#include <array>
#include <string>

namespace branchseed::evaluator {
namespace {

struct Row {
  std::string_view type;
  std::string_view names;  // Each between blanks.
};

// By method: the classes of collections.abc that leave it to their subclasses.
constexpr auto kRequired = std::to_array<Row>({
    {"__call__", " Callable "},
    {"__contains__", " Collection Container Set "},
    {"__delitem__", " MutableMapping MutableSequence "},
    {"__getitem__", " Mapping Sequence "},
    {"__hash__", " Hashable "},
    {"__iter__", " Collection Iterable Mapping Set "},
    {"__len__", " Collection Mapping Sequence Set Sized "},
    {"__next__", " Iterator "},
    {"__setitem__", " MutableMapping MutableSequence "},
    {"add", " MutableSet "},
    {"discard", " MutableSet "},
    {"insert", " MutableSequence "},
});

constexpr std::string_view kAbstract = "collections.abc.";

bool lists(const Row& row, std::string_view name) {
  return row.names.find(" " + std::string(name) + " ") != std::string_view::npos;
}

// Nothing if they are unknown.
std::optional<ir::Names> slots_in(const Class& owner, const Value& slots) {
  if (slots.guess || !(slots.is(Kind::kStr) || slots.is_sequence() || slots.is_table())) {
    return std::nullopt;
  }
  ir::Names names;
  for (const Value& slot : slots.is(Kind::kStr) ? std::vector{slots} : elements(slots)) {
    if (!slot.is(Kind::kStr)) return std::nullopt;
    std::string name = to_utf8(slot.text());
    const std::size_t start = owner.name.find_first_not_of('_');
    if (name.starts_with("__") && !name.ends_with("__") && start != std::string::npos) {
      name.insert(0, "_" + owner.name.substr(start));
    }
    names.insert(std::move(name));
  }
  return names;
}

}  // namespace

bool has_slot(const Class& type, std::string_view name) {
  return std::ranges::any_of(type.order, [&](const Class* owner) {
    const Value* slots = owner->attributes.find("__slots__");
    const std::optional<ir::Names> names =
        slots != nullptr ? slots_in(*owner, *slots) : std::nullopt;
    return names && names->contains(name);
  });
}

std::optional<bool> has_dict(const Class& type) {
  bool is_known = !type.is_open;
  for (const Class* owner : type.order) {
    const Value* slots = owner->attributes.find("__slots__");
    if (slots == nullptr) {
      const Value* allocator = owner->attributes.find("__new__");
      const bool is_named_tuple = allocator != nullptr && allocator->as<Constructor>() != nullptr;
      if (is_named_tuple || (owner->module->is_model && owner->module->name == "collections.abc"))
        continue;
      return true;
    }
    const std::optional<ir::Names> names = slots_in(*owner, *slots);
    if (names && names->contains("__dict__")) return true;
    is_known &= names.has_value();
  }
  if (type.is_enum || type.derives_from("BaseException")) return true;
  return is_known ? std::optional(false) : std::nullopt;
}

bool lacks_required_method(const Class& type) {
  return std::ranges::any_of(type.externals, [&](const std::string& base) {
    return base.starts_with(kAbstract) && std::ranges::any_of(kRequired, [&](const Row& row) {
             return lists(row, std::string_view(base).substr(kAbstract.size())) &&
                    type.find(row.type) == nullptr &&
                    // A sequence derives these two from indexing.
                    !((row.type == "__iter__" || row.type == "__contains__") &&
                      type.derives_from("collections.abc.Sequence"));
           });
  });
}

bool is_plain_exception(std::string_view name, const CallArguments& arguments) {
  struct Signature {
    std::string_view type;
    std::size_t fewest;
    std::size_t most;
  };
  static constexpr auto kSignatures = std::to_array<Signature>({
      {"IndentationError", 0, 1},
      {"OSError", 0, 1},  // With a number it becomes a subclass.
      {"SyntaxError", 0, 1},
      {"TabError", 0, 1},
      {"UnicodeDecodeError", 1, 0},  // These three check each argument's type.
      {"UnicodeEncodeError", 1, 0},
      {"UnicodeTranslateError", 1, 0},
      {"argparse.ArgumentError", 1, 0},
      {"calendar.IllegalMonthError", 1, 1},
      {"configparser.Error", 0, 1},
      {"json.JSONDecodeError", 1, 0},
      {"re.error", 1, 1},
      {"requests.exceptions.JSONDecodeError", 1, 0},
      {"subprocess.CalledProcessError", 2, 4},
      {"subprocess.TimeoutExpired", 2, 4},
      {"urllib.error.HTTPError", 1, 0},
      {"urllib.error.URLError", 1, 2},
  });
  const auto* found = std::ranges::find(kSignatures, name, &Signature::type);
  const std::size_t count = arguments.positional.size();
  return arguments.keywords.empty() &&
         (found == kSignatures.end() || (count >= found->fewest && count <= found->most));
}

}  // namespace branchseed::evaluator
