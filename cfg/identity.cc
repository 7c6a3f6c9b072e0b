#include "cfg/identity.h"

#include <xxhash.h>

#include <bit>
#include <cstdint>
#include <unordered_map>

namespace branchseed::cfg {
namespace {

// Spells syntax out so that two spellings are equal exactly when the trees are.
class Spelling {
 public:
  explicit Spelling(const ir::Module& module) : module_(module) {}

  std::uint64_t hash() const { return XXH3_64bits(bytes_.data(), bytes_.size()); }

  template <class... Parts>
  void write(const Parts&... parts) {
    (put(parts), ...);
  }

 private:
  void put(char tag) { bytes_ += tag; }
  void put(std::uint64_t number) { bytes_.append(std::to_string(number)) += ';'; }
  void put(bool flag) { bytes_ += flag ? '1' : '0'; }
  void put(std::string_view text) {
    put(std::uint64_t{text.size()});
    bytes_ += text;
  }

  template <class T>
  void put(const std::vector<T>& items) {
    put('[');
    for (const T& item : items) put(item);
    put(']');
  }
  template <class A, class B>
  void put(const std::pair<A, B>& pair) {
    write(pair.first, pair.second);
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void put(Enum value) {
    put(static_cast<std::uint64_t>(value));
  }

  void put(const ir::Expr* expr) {
    if (!expr) return put('-');
    if (expr->as<ir::Opaque>()) put(without_blanks(module_.source(expr->span)));
    std::visit([this](const auto& node) { this->put(node); }, expr->node);
  }
  void put(const ir::Pattern* pattern) {
    if (!pattern) return put('-');
    std::visit([this](const auto& node) { this->put(node); }, pattern->node);
  }

  void put(const ir::Constant& node) {
    const Value& value = node.value;
    write('k', value.kind());
    if (value.is_text()) put(to_utf8(value.text()));
    if (value.is_integral()) put(value.as_int().to_string(16));
    if (value.is(Kind::kFloat)) put(std::bit_cast<std::uint64_t>(value.as_double()));
  }
  void put(const ir::Ellipsis&) { put('e'); }
  void put(const ir::Opaque&) { put('?'); }
  void put(const ir::Name& node) { write('n', node.id); }
  void put(const ir::Attribute& node) { write('.', node.object, node.name); }
  void put(const ir::Subscript& node) { write('s', node.object, node.index); }
  void put(const ir::Slice& node) { write(':', node.lower, node.upper, node.step); }
  void put(const ir::Starred& node) { write('*', node.value); }
  void put(const ir::Unary& node) { write('u', node.op, node.operand); }
  // Operators come first and outermost first, so `(a + b) + c` is spelt like the flat `a + b + c`.
  void put(const ir::Binary& node) {
    for (std::size_t i = node.rest.size(); i-- > 0;) write('b', node.rest[i].first);
    put(node.first);
    for (const auto& [op, operand] : node.rest) put(operand);
  }
  void put(const ir::BoolOp& node) { write('&', node.is_and, node.values); }
  void put(const ir::Compare& node) { write('<', node.first, node.rest); }
  void put(const ir::Conditional& node) { write('i', node.test, node.body, node.orelse); }
  void put(const ir::Keyword& node) { write(node.name, node.value); }
  void put(const ir::Call& node) { write('c', node.callee, node.args, node.keywords); }
  void put(const ir::Display& node) { write('d', node.kind, node.items); }
  void put(const ir::DictDisplay& node) { write('{', node.entries); }
  void put(const ir::Generator& node) {
    write(node.is_async, node.target, node.iterable, node.filters);
  }
  void put(const ir::Comprehension& node) {
    write('g', node.kind, node.element, node.value, node.generators);
  }
  void put(const ir::Parameter& node) { write(node.name, node.role, node.default_value); }
  void put(const ir::Lambda& node) {
    write('l', node.scope->parameters);
    for (const ir::Stmt* statement : node.scope->body) {
      if (const auto* result = statement->as<ir::Return>()) put(result->value);
    }
  }
  void put(const ir::Walrus& node) { write('=', node.target, node.value); }
  void put(const ir::FString& node) { write('f', node.parts); }
  void put(const ir::Formatted& node) { write('!', node.value, node.conversion, node.spec); }
  void put(const ir::Yield& node) { write('y', node.from, node.value); }
  void put(const ir::Await& node) { write('a', node.value); }

  void put(const ir::MatchValue& node) { write('V', node.value); }
  void put(const ir::MatchSequence& node) { write('S', node.items); }
  void put(const ir::MatchStar& node) { write('R', node.name); }
  void put(const ir::MatchMapping& node) { write('M', node.keys, node.values, node.rest); }
  void put(const ir::MatchClass& node) { write('C', node.type, node.positional, node.keywords); }
  void put(const ir::MatchAs& node) { write('A', node.pattern, node.name); }
  void put(const ir::MatchOr& node) { write('O', node.options); }

  static std::string without_blanks(std::string_view source) {
    std::string text(source);
    std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
    return text;
  }

  const ir::Module& module_;
  std::string bytes_;
};

void write_test(Spelling& spelling, const Branch& branch) {
  if (branch.condition) {
    spelling.write('I', branch.condition);
  } else if (branch.handler) {
    spelling.write('E', branch.handler->type);
  } else if (branch.pattern) {
    // What is recorded at a pattern is its subject.
    spelling.write('P', branch.statement->as<ir::Match>()->subject, branch.pattern);
  } else {
    spelling.write('F', branch.statement->as<ir::For>()->iterable);
  }
}

std::string short_hex(std::uint64_t hash) {
  std::string digits(kIdLength, '0');
  for (char& digit : digits) {
    digit = "0123456789abcdef"[hash % 16];
    hash /= 16;
  }
  return digits;
}

// Copies the string literal whose opening quote is at `at`, and returns where it ends.
std::size_t copy_string(std::string_view source, std::size_t at, std::string& out) {
  const std::string triple(3, source[at]);
  const std::string_view quote = source.substr(at, source.substr(at, 3) == triple ? 3 : 1);
  out += quote;
  for (at += quote.size(); at < source.size(); ++at) {
    if (source.substr(at, quote.size()) == quote) {
      out += quote;
      return at + quote.size();
    }
    if (source[at] == '\\' && at + 1 < source.size()) {
      if (source[++at] != '\n') out += source.substr(at - 1, 2);
    } else {
      out += source[at] == '\n' ? std::string_view("\\n") : source.substr(at, 1);
    }
  }
  return at;
}

}  // namespace

void assign_ids(const ir::Module& module, std::string_view file, std::span<Branch> branches) {
  std::unordered_map<std::uint64_t, std::uint64_t> equals_so_far;
  for (Branch& branch : branches) {
    Spelling spelling(module);
    spelling.write(file, branch.scope->qualified);
    write_test(spelling, branch);
    spelling.write(equals_so_far[spelling.hash()]++);
    branch.id = short_hex(spelling.hash());
  }
}

std::string one_line(std::string_view source) {
  constexpr auto kNone = std::string_view::npos;
  if (source.find('\n') == kNone) return std::string(source);
  std::string out;
  bool broken = false;
  for (std::size_t at = 0; at < source.size();) {
    const char c = source[at];
    if (c == '#' || c == '\\' || c == '\n') {
      at = source.find_first_not_of(" \t\f\n", source.find('\n', at));
      out.erase(out.find_last_not_of(" \t") + 1);
      broken = true;
      continue;
    }
    const bool hugs = out.empty() || std::string_view("([{").find(out.back()) != kNone ||
                      std::string_view(")]}.,").find(c) != kNone;
    if (broken && !hugs) out += ' ';
    broken = false;
    if (c == '"' || c == '\'') {
      at = copy_string(source, at, out);
    } else {
      out += source[at++];
    }
  }
  return out;
}

}  // namespace branchseed::cfg
