// The `re` module.
#include <algorithm>
#include <variant>

#include "evaluator/library/arguments.h"
#include "evaluator/library/regex_objects.h"
#include "evaluator/library/registry.h"
#include "value/capacity.h"
#include "value/characters.h"

namespace branchseed::regex {
namespace {

using library::Arguments;
using library::parameters;
using library::Use;

std::int64_t integer(const Value& value, std::int64_t otherwise = 0) {
  return value.known() ? library::size_argument(value) : otherwise;
}

Value number(std::size_t n) { return library::size_value(n); }

Value compiled(const Value& pattern, const Value& flags = {}) {
  if (flags.known() && !flags.is_integral()) throw Unsupported{"these flags"};
  const std::int64_t bits = integer(flags);
  if (bits < 0 || bits > 0xFFFF) throw Unsupported{"these flags"};
  return Pattern::compile(pattern, static_cast<std::uint32_t>(bits));
}

template <class T>
const T& receiver(const Arguments& arguments) {
  const T* object = arguments.positional.empty() ? nullptr : arguments.positional[0].as<T>();
  if (object == nullptr) throw Raised{"TypeError", "a receiver of another type"};
  return *object;
}

void require_text(const Regex& regex, const Value& text) {
  if (text.is(Kind::kObject) || text.is(Kind::kByteArray)) throw Unsupported{"a buffer as text"};
  if (!text.is(regex.bytes() ? Kind::kBytes : Kind::kStr)) {
    throw Raised{"TypeError", regex.bytes() ? "expected bytes" : "expected a string"};
  }
}

Query whole(const Value& pattern, const Value& subject) {
  Query query{.pattern = pattern, .subject = subject};
  require_text(query.regex(), subject);
  query.endpos = subject.text().size();
  return query;
}

// A function of the module takes flags where the method of a pattern takes pos and endpos.
enum class Form : std::uint8_t { kModule, kMethod };

template <std::size_t N>
std::array<Value, N + 1> without_flags(const std::array<Value, N>& given) {
  std::array<Value, N + 1> all;
  std::ranges::copy(given, all.begin());
  return all;
}

Query query_of(const Arguments& arguments, Form form) {
  if (form == Form::kModule) {
    const auto given = parameters<2>(arguments, {"pattern", "string", "flags"});
    return whole(compiled(given[0], given[2]), given[1]);
  }
  receiver<Pattern>(arguments);
  const auto given = parameters<2>(arguments, {"", "string", "pos", "endpos"});
  Query query = whole(given[0], given[1]);
  const auto size = static_cast<std::int64_t>(query.endpos);
  query.pos = std::clamp<std::int64_t>(integer(given[2]), 0, size);
  query.endpos = std::clamp<std::int64_t>(integer(given[3], size), 0, size);
  return query;
}

// The matches for a `count` or `maxsplit`, where 0 is all of them.
std::vector<Match> matches(const Query& query, const Value& count = {}) {
  const std::int64_t most = integer(count);
  std::vector<Match> found;
  if (most < 0) return found;
  for (Captures& each :
       query.regex().all(query.visible(), query.pos, most == 0 ? kUnbounded : most)) {
    found.emplace_back(query, std::move(each));
  }
  return found;
}

std::vector<Value> all_groups(const Match& match, const Value& absent) {
  std::vector<Value> groups;
  for (std::size_t i = 1; i < match.captures().groups.size(); ++i) {
    groups.push_back(match.group(i, absent));
  }
  return groups;
}

template <Mode kMode, Form kForm>
Value match(const Arguments& arguments) {
  Query query = query_of(arguments, kForm);
  query.mode = kMode;
  return Match::run(query);
}

template <Form kForm>
Value findall(const Arguments& arguments) {
  const Query query = query_of(arguments, kForm);
  std::vector<Value> items;
  for (const Match& each : matches(query)) {
    std::vector<Value> groups = all_groups(each, Value::text(query.subject.kind(), {}));
    if (groups.empty()) groups.push_back(each.group(0));
    items.push_back(groups.size() == 1 ? groups.front() : Value::tuple(groups));
  }
  return Value::list(std::move(items));
}

template <Form kForm>
Value finditer(const Arguments& arguments) {
  std::vector<Value> items;
  for (const Match& each : matches(query_of(arguments, kForm))) {
    items.push_back(library::make<Match>(each));
  }
  return library::make<library::Lazy>("callable_iterator", std::move(items));
}

template <Form kForm>
Value split(const Arguments& arguments) {
  const auto given = kForm == Form::kModule
                         ? parameters<2>(arguments, {"pattern", "string", "maxsplit", "flags"})
                         : without_flags(parameters<2>(arguments, {"", "string", "maxsplit"}));
  const Query query = whole(compiled(given[0], given[3]), given[1]);
  const Text& text = query.subject.text();
  std::vector<Value> parts;
  std::size_t done = 0;
  for (const Match& each : matches(query, given[2])) {
    const Span span = each.captures().whole();
    parts.push_back(Value::text(query.subject.kind(), text.substr(done, span.start - done)));
    for (const Value& group : all_groups(each, Value::none())) parts.push_back(group);
    if (parts.size() > capacity::kSequenceLength) throw Unsupported{"a huge list"};
    done = span.end;
  }
  parts.push_back(Value::text(query.subject.kind(), text.substr(done)));
  return Value::list(std::move(parts));
}

// A replacement, as characters and references to groups.
using Piece = std::variant<char32_t, std::size_t>;

bool all_digits(TextView text) {
  return !text.empty() && std::ranges::all_of(text, ascii::is_digit);
}

std::size_t referenced_group(const Tree& tree, TextView name) {
  if (const auto named = tree.group_named(name)) return *named;
  if (!all_digits(name) || name.size() > 9) throw Unsupported{"this reference to a group"};
  const std::size_t index = std::stoul(to_utf8(name));
  if (index > tree.groups()) throw Raised{"re.error", "invalid group reference"};
  return index;
}

// Reads what follows a backslash. An unknown escape keeps its backslash.
Piece escaped_piece(const Tree& tree, TextView& rest) {
  const auto take = [&](std::size_t count) {
    const TextView taken = rest.substr(0, count);
    rest.remove_prefix(taken.size());
    return taken;
  };
  if (rest.empty()) throw Raised{"re.error", "bad escape at the end"};
  if (rest.starts_with(U"g<") && rest.find('>') != TextView::npos) {
    const TextView reference = take(rest.find('>') + 1);
    return referenced_group(tree, reference.substr(2, reference.size() - 3));
  }
  const std::size_t octal = std::min({rest.find_first_not_of(U"01234567"), rest.size(), 3UL});
  if (rest.front() == '0' || octal == 3) {
    const std::size_t code = std::stoul(to_utf8(take(octal)), nullptr, 8);
    if (code > 0xFF) throw Raised{"re.error", "octal escape out of range"};
    return static_cast<char32_t>(code);
  }
  if (all_digits(rest.substr(0, 1))) {
    return referenced_group(tree, take(all_digits(rest.substr(0, 2)) ? 2 : 1));
  }
  if (const std::size_t at = TextView(U"abfnrtv\\").find(rest.front()); at != TextView::npos) {
    take(1);
    return U"\a\b\f\n\r\t\v\\"[at];
  }
  if (ascii::is_alpha(rest.front())) throw Raised{"re.error", "bad escape"};
  return U'\\';
}

std::vector<Piece> read_replacement(const Query& query, const Value& replacement) {
  if (!replacement.is(query.subject.kind())) throw Unsupported{"this replacement"};
  std::vector<Piece> pieces;
  for (TextView rest = replacement.text(); !rest.empty();) {
    const char32_t c = rest.front();
    rest.remove_prefix(1);
    pieces.push_back(c == '\\' ? escaped_piece(query.regex().tree(), rest) : Piece(c));
  }
  return pieces;
}

void append_replacement(const std::vector<Piece>& pieces, const Match& match, Text& out) {
  for (const Piece& piece : pieces) {
    if (const auto* c = std::get_if<char32_t>(&piece)) {
      out += *c;
    } else if (const Value group = match.group(std::get<std::size_t>(piece)); group.is_text()) {
      out += group.text();
    }
    if (out.size() > capacity::kSequenceLength) throw Unsupported{"a huge text"};
  }
}

template <Form kForm>
Value subn(const Arguments& arguments) {
  const auto given = kForm == Form::kModule
                         ? parameters<3>(arguments, {"pattern", "repl", "string", "count", "flags"})
                         : without_flags(parameters<3>(arguments, {"", "repl", "string", "count"}));
  const Query query = whole(compiled(given[0], given[4]), given[2]);
  const std::vector<Piece> pieces = read_replacement(query, given[1]);
  const std::vector<Match> found = matches(query, given[3]);
  Text out;
  std::size_t done = 0;
  for (const Match& each : found) {
    out.append(query.subject.text(), done, each.captures().whole().start - done);
    append_replacement(pieces, each, out);
    done = each.captures().whole().end;
  }
  out.append(query.subject.text(), done);
  return Value::tuple({Value::text(query.subject.kind(), std::move(out)), number(found.size())});
}

template <Form kForm>
Value sub(const Arguments& arguments) {
  return subn<kForm>(arguments).items().front();
}

Value compile(const Arguments& arguments) {
  const auto given = parameters<1>(arguments, {"pattern", "flags"});
  return compiled(given[0], given[1]);
}

Value escape(const Arguments& arguments) {
  const Value text = parameters<1>(arguments, {"pattern"}).front();
  if (text.is(Kind::kObject)) throw Unsupported{"escaping an object"};
  if (!text.is_text()) throw Raised{"TypeError", "expected a string or bytes"};
  Text out;
  for (const char32_t c : text.text()) {
    if (is_one_of(c, U"()[]{}?*+-|^$\\.&~# \t\n\r\v\f")) out += '\\';
    out += c;
  }
  return Value::text(text.is(Kind::kStr) ? Kind::kStr : Kind::kBytes, std::move(out));
}

template <class Describe>
Value by_name(const Tree& tree, Describe describe) {
  std::vector<Table::Entry> entries;
  for (std::size_t i = 1; i <= tree.groups(); ++i) {
    if (!tree.names[i].empty()) entries.emplace_back(Value::str(tree.names[i]), describe(i));
  }
  return Value::dict(entries);
}

Value group(const Arguments& arguments) {
  const auto& self = receiver<Match>(arguments);
  if (!arguments.keywords.empty()) throw Raised{"TypeError", "unexpected keyword"};
  std::vector<Value> groups;
  for (const Value& key : arguments.positional.subspan(1)) {
    groups.push_back(self.group(self.index(key)));
  }
  if (groups.empty()) return self.group(0);
  return groups.size() == 1 ? groups.front() : Value::tuple(std::move(groups));
}

Value default_of(const Arguments& arguments) {
  const Value given = parameters<1>(arguments, {"", "default"}).back();
  return given.known() ? given : Value::none();
}

Value groups(const Arguments& arguments) {
  return Value::tuple(all_groups(receiver<Match>(arguments), default_of(arguments)));
}

Value groupdict(const Arguments& arguments) {
  const auto& self = receiver<Match>(arguments);
  const Value absent = default_of(arguments);
  return by_name(self.query().regex().tree(), [&](std::size_t i) { return self.group(i, absent); });
}

Value span(const Arguments& arguments) {
  const auto& self = receiver<Match>(arguments);
  const Value key = parameters<1>(arguments, {"", ""}).back();
  const std::optional<Span>& found = self.captures().groups[key.known() ? self.index(key) : 0];
  if (!found) return Value::tuple({Value::integer(-1), Value::integer(-1)});
  return Value::tuple({number(found->start), number(found->end)});
}

Value expand(const Arguments& arguments) {
  const auto& self = receiver<Match>(arguments);
  const Value replacement = parameters<2>(arguments, {"", "template"}).back();
  Text out;
  append_replacement(read_replacement(self.query(), replacement), self, out);
  return Value::text(replacement.kind(), std::move(out));
}

Value lastindex(const Arguments& arguments) {
  const std::size_t last = receiver<Match>(arguments).captures().last;
  return last == 0 ? Value::none() : number(last);
}

Value lastgroup(const Arguments& arguments) {
  const auto& self = receiver<Match>(arguments);
  const Text& name = self.query().regex().tree().names[self.captures().last];
  return name.empty() ? Value::none() : Value::str(name);
}

const Tree& tree_of(const Arguments& a) { return receiver<Pattern>(a).regex().tree(); }
const Query& asked(const Arguments& a) { return receiver<Match>(a).query(); }

constexpr library::Primitive kPrimitives[] = {
    {"re.compile", compile},
    {"re.escape", escape},
    {"re.match", match<Mode::kMatch, Form::kModule>},
    {"re.fullmatch", match<Mode::kFullMatch, Form::kModule>},
    {"re.search", match<Mode::kSearch, Form::kModule>},
    {"re.findall", findall<Form::kModule>},
    {"re.finditer", finditer<Form::kModule>},
    {"re.split", split<Form::kModule>},
    {"re.sub", sub<Form::kModule>},
    {"re.subn", subn<Form::kModule>},
    {"re.Pattern.match", match<Mode::kMatch, Form::kMethod>},
    {"re.Pattern.fullmatch", match<Mode::kFullMatch, Form::kMethod>},
    {"re.Pattern.search", match<Mode::kSearch, Form::kMethod>},
    {"re.Pattern.findall", findall<Form::kMethod>},
    {"re.Pattern.finditer", finditer<Form::kMethod>},
    {"re.Pattern.split", split<Form::kMethod>},
    {"re.Pattern.sub", sub<Form::kMethod>},
    {"re.Pattern.subn", subn<Form::kMethod>},
    {"re.Pattern.pattern", [](const Arguments& a) { return receiver<Pattern>(a).text(); },
     Use::kProperty},
    {"re.Pattern.flags", [](const Arguments& a) { return number(tree_of(a).flags); },
     Use::kProperty},
    {"re.Pattern.groups", [](const Arguments& a) { return number(tree_of(a).groups()); },
     Use::kProperty},
    {"re.Pattern.groupindex", [](const Arguments& a) { return by_name(tree_of(a), number); },
     Use::kProperty},
    {"re.Match.group", group},
    {"re.Match.__getitem__", group},
    {"re.Match.groups", groups},
    {"re.Match.groupdict", groupdict},
    {"re.Match.span", span},
    {"re.Match.start", [](const Arguments& a) { return Value(span(a).items().front()); }},
    {"re.Match.end", [](const Arguments& a) { return Value(span(a).items().back()); }},
    {"re.Match.expand", expand},
    {"re.Match.lastindex", lastindex, Use::kProperty},
    {"re.Match.lastgroup", lastgroup, Use::kProperty},
    {"re.Match.string", [](const Arguments& a) { return asked(a).subject; }, Use::kProperty},
    {"re.Match.re", [](const Arguments& a) { return asked(a).pattern; }, Use::kProperty},
    {"re.Match.pos", [](const Arguments& a) { return number(asked(a).pos); }, Use::kProperty},
    {"re.Match.endpos", [](const Arguments& a) { return number(asked(a).endpos); }, Use::kProperty},
};

}  // namespace

}  // namespace branchseed::regex

namespace branchseed::library {

Primitives regex_primitives() { return regex::kPrimitives; }

}  // namespace branchseed::library
