#include "cfg/identity.h"

#include <algorithm>
#include <cstdint>
#include <unordered_map>

#include "cfg/spelling.h"
#include "value/repr.h"

namespace branchseed::cfg {
namespace {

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
    branch.id = hex_digits(spelling.hash(), kIdLength);
    std::ranges::reverse(branch.id);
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
