#include "solver/reader.h"

#include <algorithm>
#include <array>

#include "extractor/syntax/parse.h"
#include "pools/globals.h"

namespace branchseed::solver {
namespace {

using namespace evaluator;

[[noreturn]] void refuse() { throw Unsupported{"a case of another form"}; }

// Calls that spell a plain value.
constexpr auto kLiteralCalls =
    std::to_array<std::string_view>({"bytearray", "float", "frozenset", "io.BytesIO", "io.StringIO",
                                     "range", "re.compile", "set", "slice"});

// 0 for `subject`, 1 for `subject_2`, and so on.
std::optional<std::uint32_t> object_named(const ir::Expr& expr) {
  constexpr std::string_view kStem = "subject";
  const auto* name = expr.as<ir::Name>();
  if (name == nullptr || !name->id.starts_with(kStem)) return std::nullopt;
  const std::string_view rest =
      std::string_view(name->id).substr(0, name->id.find_last_not_of('_') + 1).substr(kStem.size());
  if (rest.empty()) return 0;
  if (rest.size() != 2 || rest[0] != '_' || rest[1] < '2' || rest[1] > '9') return std::nullopt;
  return rest[1] - '1';
}

bool is_subject(const ir::Expr& expr) { return object_named(expr) == 0; }

class Reader {
 public:
  Reader(InputFactory& factory, std::string_view text, bool sees_home)
      : factory_(factory), tree_(parse(text)), sees_home_(sees_home) {
    if (!tree_->problems.empty() || body().empty()) refuse();
  }

  Value only_expression() { return input(expression(*body().front())); }

  Case whole() {
    Case made{{Value()}};
    for (const ir::Stmt* statement : body()) {
      const auto* assign = statement->as<ir::Assign>();
      if (assign == nullptr) {
        made.statements.push_back(step(expression(*statement)));
      } else if (assign->value != nullptr && statement == body().front() &&
                 is_subject(*assign->targets[0])) {
        subject_ = input(*assign->value);
      } else if (assign->value != nullptr && subject_.known() && made.statements.size() == 1 &&
                 object_named(*assign->targets[0]) == others_.size() + 1) {
        others_.push_back(input(*assign->value));
      } else {
        made.statements.push_back(assignment(*assign));
      }
    }
    if (made.statements.size() < 2) refuse();
    made.statements.front() = subject_;
    made.others = others_;
    return made;
  }

 private:
  const ir::Block& body() const { return tree_->top().body; }

  static const ir::Expr& expression(const ir::Stmt& statement) {
    const auto* plain = statement.as<ir::Evaluate>();
    if (plain == nullptr) refuse();
    return *plain->value;
  }

  Value assignment(const ir::Assign& assign) {
    const auto* target = assign.targets[0]->as<ir::Attribute>();
    const auto object = target != nullptr ? object_named(*target->object) : std::nullopt;
    if (!object || assign.value == nullptr) refuse();
    return step_on(*object, solver::assignment(target->name, input(*assign.value)));
  }

  // In `Class(...).method(...)` alone, the instance is the subject.
  Value step(const ir::Expr& expr) {
    Value made = input(expr);
    const auto* recipe = made.as<Recipe>();
    if (recipe == nullptr || recipe->form == Recipe::Form::kSource ||
        recipe->form == Recipe::Form::kSubject) {
      refuse();
    }
    if (body().size() > 1 || recipe->name.empty() || recipe->callee.as<Recipe>() == nullptr) {
      return made;
    }
    Recipe use = *recipe;
    subject_ = std::exchange(use.callee, Value());
    return make_recipe(std::move(use));
  }

  Value reference(const ir::Expr& expr) {
    Program& program = factory_.program();
    if (Value found = sees_home_ ? program.resolve(factory_.home(), expr) : Value();
        found.known()) {
      found.guess = false;
      return found;
    }
    const auto* attribute = expr.as<ir::Attribute>();
    if (attribute == nullptr) {
      const std::string& name = expr.as<ir::Name>()->id;
      return sees_home_ ? program.import(name) : program.external(name);
    }
    const Value owner = reference(*attribute->object);
    if (const auto* outside = owner.as<External>()) {
      return program.external(outside->name + "." + attribute->name);
    }
    std::optional<Value> found;
    if (auto* module = owner.as<Module>()) found = program.attribute(*module, attribute->name);
    if (!found || !found->known()) refuse();
    return *found;
  }

  std::vector<Value> inputs(const ir::Exprs& exprs) {
    std::vector<Value> values;
    values.reserve(exprs.size());
    for (const ir::Expr* expr : exprs) values.push_back(input(*expr));
    return values;
  }

  Value input(const ir::Expr& expr) {
    if (const auto* constant = expr.as<ir::Constant>()) return constant->value;
    if (const auto* sign = expr.as<ir::Unary>(); sign != nullptr && sign->op == ir::UnaryOp::kNeg) {
      return library::call("neg", {input(*sign->operand)});
    }
    if (const auto* display = expr.as<ir::Display>()) {
      return Value::collection(display->kind, inputs(display->items));
    }
    if (const auto* display = expr.as<ir::DictDisplay>()) {
      Value dict = Value::dict();
      for (const auto& [key, item] : display->entries) {
        if (key == nullptr) refuse();
        dict.table().set(input(*key), input(*item));
      }
      return dict;
    }
    if (const auto* made = expr.as<ir::Call>()) return call(*made);
    if (const auto* attribute = expr.as<ir::Attribute>();
        attribute != nullptr && (object_named(*attribute->object) || !pools::is_dotted(expr))) {
      Recipe recipe;
      recipe.form = Recipe::Form::kGet;
      recipe.name = attribute->name;
      if (!is_subject(*attribute->object)) recipe.callee = input(*attribute->object);
      return make_recipe(std::move(recipe));
    }
    if (const auto object = object_named(expr)) return subject_reference(*object);
    if (pools::is_dotted(expr)) return reference(expr);
    if (expr.as<ir::Lambda>() == nullptr) refuse();
    Recipe recipe;
    recipe.form = Recipe::Form::kSource;
    recipe.name = tree_->source(expr.span);
    recipe.source = parse("(" + recipe.name + ")");
    return make_recipe(std::move(recipe));
  }

  Recipe callee(const ir::Expr& expr) {
    const auto* attribute = expr.as<ir::Attribute>();
    if (attribute == nullptr) return factory_.call_of(input(expr));
    const bool on_subject = is_subject(*attribute->object);
    const Value owner = on_subject ? subject_ : input(*attribute->object);
    if (owner.as<Module>() != nullptr || owner.as<External>() != nullptr) {
      return factory_.call_of(reference(expr));
    }
    const std::uint32_t object = object_named(*attribute->object).value_or(0);
    if (object > others_.size()) refuse();
    const Class* type = class_made_by(object == 0 ? owner : others_[object - 1]);
    Recipe recipe =
        type != nullptr ? factory_.use_of(*type, attribute->name) : factory_.call_of(Value());
    if (recipe.form != Recipe::Form::kCall) recipe = factory_.call_of(Value());
    recipe.name = attribute->name;
    recipe.callee = on_subject ? Value() : owner;
    return recipe;
  }

  Value call(const ir::Call& node) {
    Recipe recipe = callee(*node.callee);
    std::vector<Value> given = inputs(node.args);
    const auto* outside = recipe.callee.as<External>();
    if (outside != nullptr && node.keywords.empty() &&
        std::ranges::count(kLiteralCalls, outside->name) != 0) {
      return library::call(outside->name, given);
    }
    auto next = given.begin();
    for (Slot& slot : recipe.slots) {
      if (slot.role == Role::kStar) {
        slot.value = Value::tuple({std::exchange(next, given.end()), given.end()});
      } else if (next != given.end() &&
                 (slot.role == Role::kEither || slot.role == Role::kPositionalOnly)) {
        slot.value = *next++;
      }
    }
    if (next != given.end()) refuse();
    for (const ir::Keyword& keyword : node.keywords) name_argument(recipe, keyword);
    // The standard library's classes need not take the names that their models use.
    recipe.by_position |= outside != nullptr && !node.args.empty();
    return make_recipe(std::move(recipe));
  }

  void name_argument(Recipe& recipe, const ir::Keyword& keyword) {
    for (Slot& slot : recipe.slots) {
      if (slot.role == Role::kStarStar && !keyword.name.empty()) {
        slot.value = shallow_copy(slot.value);
        return slot.value.table().set(Value::str(std::string_view(keyword.name)),
                                      input(*keyword.value));
      }
      if (slot.name == keyword.name &&
          (slot.role == Role::kEither || slot.role == Role::kKeywordOnly)) {
        slot.value = input(*keyword.value);
        return;
      }
    }
    refuse();
  }

  InputFactory& factory_;
  std::unique_ptr<const ir::Module> tree_;
  bool sees_home_;
  Value subject_;
  std::vector<Value> others_;
};

}  // namespace

std::optional<Case> read_case(InputFactory& factory, std::string_view text) {
  return or_default([&] { return std::optional(Reader(factory, text, true).whole()); });
}

std::optional<Value> read_standard(InputFactory& factory, std::string_view text) {
  return or_default([&] { return std::optional(Reader(factory, text, false).only_expression()); });
}

}  // namespace branchseed::solver
