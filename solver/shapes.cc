#include "solver/shapes.h"

#include <algorithm>

#include "extractor/walk.h"
#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

using Form = Shape::Form;

// `words` has each between blanks.
bool is_among(const std::string& name, std::string_view words) {
  return !name.empty() && words.find(" " + name + " ") != std::string_view::npos;
}

std::string name_of(const ir::Expr& callee) {
  if (const auto* name = callee.as<ir::Name>()) return name->id;
  const auto* method = callee.as<ir::Attribute>();
  return method != nullptr ? method->name : "";
}

const Value* constant_of(const ir::Expr& expr) {
  const auto* constant = expr.as<ir::Constant>();
  return constant != nullptr ? &constant->value : nullptr;
}

// Of two things that the code suggests, the later form in the list is the more telling.
void suggest(Shape* shape, Form form) {
  if (shape != nullptr) shape->form = std::max(shape->form, form);
}

const ir::Scope* function_named(const ir::Scope& from, const std::string& name) {
  for (const ir::Scope* around = &from; around != nullptr; around = around->parent) {
    for (const ir::Stmt* statement : around->body) {
      const auto* defined = statement->as<ir::Define>();
      if (defined != nullptr && defined->binds == name &&
          defined->scope->type == ir::Scope::Type::kFunction) {
        return defined->scope;
      }
    }
  }
  return nullptr;
}

}  // namespace

// It pays no heed to the order of statements: a name stands for the first part of a parameter that
// is bound to it.
class Shapes::Reader {
 public:
  Reader(Shapes& shapes, const ir::Scope& scope, Names names, int depth)
      : shapes_(shapes), scope_(scope), names_(std::move(names)), depth_(depth) {}

  void read(const ir::Block& body) {
    ir::each_statement(body, [&](const ir::Stmt& statement) {
      if (const auto* loop = statement.as<ir::For>()) bind_items(*loop->target, *loop->iterable);
      if (const auto* assignment = statement.as<ir::Assign>();
          assignment != nullptr && assignment->value != nullptr) {
        for (const ir::Expr* target : assignment->targets) bind(*target, *assignment->value);
      }
    });
    ir::each_expression(body, [&](const ir::Expr& expr) {
      if (const auto* made = expr.as<ir::Comprehension>()) {
        for (const ir::Generator& loop : made->generators) bind_items(*loop.target, *loop.iterable);
      }
    });
    ir::each_expression(body, [&](const ir::Expr& expr) { note(expr); });
    ir::each_statement(body, [&](const ir::Stmt& statement) {
      const auto* inner = statement.as<ir::Define>();
      if (inner != nullptr && inner->scope->type == ir::Scope::Type::kFunction) {
        read(inner->scope->body);
      }
    });
  }

 private:
  Shape* walked(Shape* collection) {
    if (collection != nullptr) collection->is_walked = true;
    return shapes_.item_of(collection);
  }

  // The part of a parameter that the expression stands for, or null.
  Shape* of(const ir::Expr& expr, int depth = 0) {
    if (depth > kShapeDepth) return nullptr;
    if (const auto* name = expr.as<ir::Name>()) {
      const auto found = names_.find(name->id);
      return found != names_.end() ? found->second : nullptr;
    }
    if (const auto* item = expr.as<ir::Subscript>()) {
      return subscripted(of(*item->object, depth + 1), *item->index);
    }
    if (const auto* sum = expr.as<ir::Binary>()) {
      const bool extends = sum->rest.back().first == ir::BinaryOp::kAdd &&
                           sum->rest.back().second->as<ir::Display>() != nullptr;
      return extends ? of(*sum->first, depth + 1) : nullptr;
    }
    const auto* call = expr.as<ir::Call>();
    if (call == nullptr) return nullptr;
    const std::string name = name_of(*call->callee);
    const auto* method = call->callee->as<ir::Attribute>();
    if (Shape* owner = method != nullptr ? of(*method->object, depth + 1) : nullptr) {
      if (is_among(name, " get pop ")) return shapes_.item_of(owner);
      return name == "copy" ? owner : nullptr;
    }
    if (call->args.size() != 1) return nullptr;
    Shape* first = of(*call->args.front(), depth + 1);
    if (is_among(name, " min max sum heappop ")) return walked(first);
    if (!is_among(name, " sorted reversed list tuple set deque Counter ")) return nullptr;
    walked(first);
    return first;
  }

  Shape* subscripted(Shape* owner, const ir::Expr& index) {
    if (owner == nullptr) return nullptr;
    const Value* key = constant_of(index);
    if (key == nullptr) {
      Shape* item = walked(owner);
      return index.as<ir::Slice>() != nullptr ? owner : item;
    }
    const std::int64_t at = key->is(Kind::kInt) ? key->as_int().small().value_or(-1) : -1;
    if (at < 0 || at >= kLargestSize) {
      suggest(owner, Form::kOther);
      return nullptr;
    }
    owner->least = std::max(owner->least, static_cast<std::size_t>(at) + 1);
    return shapes_.item_of(owner);
  }

  void bind(const ir::Expr& target, Shape* shape) {
    if (shape == nullptr) return;
    if (const auto* name = target.as<ir::Name>()) names_.try_emplace(name->id, shape);
    if (const auto* several = target.as<ir::Display>()) {
      shape->width = several->items.size();
      for (const ir::Expr* part : several->items) bind(*part, shapes_.item_of(shape));
    }
  }

  void bind(const ir::Expr& target, const ir::Expr& value) {
    const auto* targets = target.as<ir::Display>();
    const auto* values = value.as<ir::Display>();
    if (targets == nullptr || values == nullptr) return bind(target, of(value));
    for (std::size_t i = 0; i < std::min(targets->items.size(), values->items.size()); ++i) {
      bind(*targets->items[i], *values->items[i]);
    }
  }

  void bind_items(const ir::Expr& target, const ir::Expr& iterable) {
    const auto* call = iterable.as<ir::Call>();
    const auto* targets = target.as<ir::Display>();
    const std::string name = call != nullptr ? name_of(*call->callee) : "";
    const auto* method = call != nullptr ? call->callee->as<ir::Attribute>() : nullptr;
    const bool is_pair = targets != nullptr && targets->items.size() == 2;
    if (name == "enumerate" && is_pair && !call->args.empty()) {
      bind_items(*targets->items[1], *call->args[0]);
    } else if (name == "zip" && targets != nullptr) {
      for (std::size_t i = 0; i < std::min(targets->items.size(), call->args.size()); ++i) {
        bind_items(*targets->items[i], *call->args[i]);
      }
    } else if (method != nullptr && (name == "values" || (name == "items" && is_pair))) {
      bind(name == "items" ? *targets->items[1] : target, walked(of(*method->object)));
    } else {
      bind(target, walked(of(iterable)));
    }
  }

  void note(const ir::Expr& expr) {
    of(expr);
    if (const Value* value = constant_of(expr)) {
      if (value->is(Kind::kStr) && value->text().size() <= kShortAlphabet) {
        shapes_.characters_.insert(value->text().begin(), value->text().end());
      }
      const auto number = value->is(Kind::kInt) ? value->as_int().small() : std::nullopt;
      if (number && std::abs(*number) <= kLargestLiteral) shapes_.numbers_.insert(*number);
    } else if (const auto* item = expr.as<ir::Subscript>()) {
      if (Shape* index = of(*item->index)) index->is_index = true;
    } else if (const auto* attribute = expr.as<ir::Attribute>()) {
      suggest(of(*attribute->object), form_with(attribute->name));
    } else if (const auto* comparison = expr.as<ir::Compare>()) {
      note(*comparison);
    } else if (const auto* product = expr.as<ir::Binary>()) {
      if (product->first->as<ir::Display>() != nullptr) note_count(*product->rest[0].second);
    } else if (const auto* call = expr.as<ir::Call>()) {
      note(*call);
    }
  }

  static Form form_with(const std::string& method) {
    if (is_among(method, " items keys values get setdefault ")) return Form::kDict;
    if (is_among(method, " isdigit isalpha isalnum isupper islower ")) return Form::kCharacter;
    return is_among(method, " append pop sort reverse insert extend index count copy remove ")
               ? Form::kList
               : Form::kOther;
  }

  void note(const ir::Compare& comparison) {
    const auto& [op, right] = comparison.rest.front();
    const Value* other = constant_of(*right);
    if (other != nullptr && other->is(Kind::kStr)) {
      const bool is_one = other->text().size() == 1 || op >= ir::CompareOp::kIn;
      suggest(of(*comparison.first), is_one ? Form::kCharacter : Form::kOther);
    }
    if (op >= ir::CompareOp::kIn) shapes_.item_of(of(*right));
  }

  void note_count(const ir::Expr& size) {
    const auto* sum = size.as<ir::Binary>();
    if (Shape* shape = of(sum != nullptr ? *sum->first : size)) shape->is_count = true;
  }

  void note(const ir::Call& call) {
    suggest(of(*call.callee), Form::kOther);
    const std::string name = name_of(*call.callee);
    if (call.args.empty()) return;
    if (name == "range") note_count(*call.args[call.args.size() == 1 ? 0 : 1]);
    if (is_among(name, " len heapify heappush bisect bisect_left bisect_right insort ")) {
      shapes_.item_of(of(*call.args[0]));
    }
    if (name == "ord") suggest(of(*call.args[0]), Form::kCharacter);
    const bool is_own = call.callee->as<ir::Name>() != nullptr && depth_ < kShapeCalls;
    const ir::Scope* helper = is_own ? function_named(scope_, name) : nullptr;
    if (helper == nullptr || helper == &scope_) return;
    Names given;
    for (std::size_t i = 0; i < std::min(call.args.size(), helper->parameters.size()); ++i) {
      if (Shape* shape = of(*call.args[i])) given.emplace(helper->parameters[i].name, shape);
    }
    if (!given.empty()) Reader(shapes_, *helper, std::move(given), depth_ + 1).read(helper->body);
  }

  Shapes& shapes_;
  const ir::Scope& scope_;
  Names names_;
  int depth_;
};

Shape* Shapes::item_of(Shape* collection) {
  if (collection == nullptr) return nullptr;
  suggest(collection, Form::kList);
  if (collection->item == nullptr) collection->item = &all_.emplace_back();
  return collection->item;
}

// An annotation settles the form, and the body still tells the rest.
void Shapes::annotate(Shape& shape, const Hint& hint, int depth) {
  if (hint == nullptr || depth > kShapeDepth) {
    const bool spells = shape.form == Form::kList && shape.item != nullptr && shape.width == 0 &&
                        shape.item->form == Form::kCharacter;
    // A row of a grid may be written to.
    if (spells && depth == 0) shape.form = Form::kText;
    return;
  }
  const Option& option = hint->front();
  const auto* type = option.type.as<evaluator::External>();
  const std::string name = type != nullptr ? type->name.substr(type->name.rfind('.') + 1) : "";
  const bool is_read = shape.is_collection();
  if (is_among(name, " int float ")) {
    shape.form = Form::kNumber;
  } else if (name == "bool") {
    shape.form = Form::kFlag;
  } else if (name == "str") {
    shape.form = is_read ? Form::kText : depth > 0 ? Form::kCharacter : Form::kOther;
  } else if (option.is_fixed_tuple) {
    const Shape each = shape.item != nullptr ? *shape.item : Shape();
    shape.form = Form::kTuple;
    for (const Hint& part : option.arguments) {
      shape.fields.push_back(&all_.emplace_back(Shape{.is_index = each.is_index}));
      annotate(*shape.fields.back(), part, depth + 1);
    }
  } else if (is_among(
                 name,
                 " list Sequence MutableSequence Iterable Collection tuple set dict Mapping ")) {
    const bool is_dict = is_among(name, " dict Mapping ");
    Shape& item = *item_of(&shape);
    shape.form = is_dict           ? Form::kDict
                 : name == "set"   ? Form::kSet
                 : name == "tuple" ? Form::kTuple
                                   : Form::kList;
    shape.has_text_keys = is_dict && !conforms(Value::integer(0), element_hint(option, 0));
    annotate(item, element_hint(option, is_dict ? 1 : 0), depth + 1);
  } else {
    shape.form = Form::kOther;
  }
}

const Shape& Shapes::of(const ir::Scope& function, const std::string& name, const Hint& hint) {
  const auto [entry, is_new] = parameters_.try_emplace(&function);
  Names& names = entry->second;
  if (is_new) {
    for (const ir::Parameter& parameter : function.parameters) {
      names.emplace(parameter.name, &all_.emplace_back());
    }
    Reader(*this, function, names, 0).read(function.body);
  }
  Shape*& shape = names[name];
  if (shape == nullptr) shape = &all_.emplace_back(Shape{Form::kOther});
  if (annotated_.insert(shape).second) annotate(*shape, hint, 0);
  return *shape;
}

}  // namespace branchseed::solver
