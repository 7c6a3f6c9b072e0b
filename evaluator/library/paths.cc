// The functions of os.path that need no file system, as they are on POSIX.
#include <algorithm>

#include "evaluator/library/arguments.h"
#include "evaluator/library/registry.h"
#include "value/characters.h"

namespace branchseed::library {
namespace {

Value checked(const Value& path) {
  if (!path.is(Kind::kStr) && !path.is(Kind::kBytes)) wrong_type(path, "a path");
  return path;
}

// The parameter's name varies with the function and the version.
template <Value (*F)(const Value&)>
Value on_path(const Arguments& arguments) {
  if (!arguments.keywords.empty()) unsupported("a path given by keyword");
  return F(checked(positional<1>(arguments)[0]));
}

Value like(const Value& path, TextView text) { return text_value(path.kind(), text); }
std::size_t name_start(const Value& path) { return path.text().rfind('/') + 1; }
Value base_name(const Value& path) { return like(path, path.text().substr(name_start(path))); }
Value is_absolute(const Value& path) { return Value::boolean(path.text().starts_with('/')); }
Value split_drive(const Value& path) { return Value::tuple({like(path, U""), path}); }

Value directory_name(const Value& path) {
  const Text head = path.text().substr(0, name_start(path));
  const std::size_t last = head.find_last_not_of('/');
  return like(path, last == Text::npos ? head : head.substr(0, last + 1));
}

Value split(const Value& path) { return Value::tuple({directory_name(path), base_name(path)}); }

Value split_extension(const Value& path) {
  const Text& text = path.text();
  std::size_t dot = text.rfind('.');
  if (dot == Text::npos || dot < text.find_first_not_of('.', name_start(path))) dot = text.size();
  return Value::tuple({like(path, text.substr(0, dot)), like(path, text.substr(dot))});
}

Value normalize(const Value& path) {
  TextView rest = path.text();
  if (is_one_of(0, rest)) unsupported("a NUL in a path, on which versions differ");
  const std::size_t slashes = std::min(rest.find_first_not_of('/'), rest.size());
  std::vector<TextView> parts;
  while (!rest.empty()) {
    const TextView part = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    if (part == U".." && !parts.empty() && parts.back() != U"..") {
      parts.pop_back();
    } else if (!part.empty() && part != U"." && (part != U".." || slashes == 0)) {
      parts.push_back(part);
    }
  }
  Text out(slashes > 2 ? 1 : slashes, '/');  // POSIX lets exactly two mean something else.
  for (const TextView& part : parts) out.append(&part == parts.data() ? U"" : U"/").append(part);
  return like(path, out.empty() ? U"." : out);
}

Value absolute(const Value& path) {
  if (!path.text().starts_with('/')) unsupported("the working directory");
  return normalize(path);
}

Value expand_user(const Value& path) {
  if (path.text().starts_with('~')) unsupported("the home directory");
  return path;
}

Value join(const Arguments& arguments) {
  const auto parts = variadic(arguments, 1);
  Text out;
  for (const Value& part : parts) {
    if (checked(part).kind() != parts[0].kind()) fail("TypeError", "str and bytes are mixed");
    if (part.text().starts_with('/')) out.clear();
    if (!out.empty() && !out.ends_with('/')) out += '/';
    out += part.text();
  }
  return like(parts[0], out);
}

Value common_prefix(const Value& paths) {
  if (!paths.is_sequence()) unsupported("paths in " + type_name(paths));
  if (!truth(paths)) return Value::str("");
  const Value& first = paths.items()[0];
  TextView shared;
  for (const Value& path : paths.items()) {
    if (!path.is_text() || path.is(Kind::kByteArray) || path.kind() != first.kind()) {
      unsupported("such paths");
    }
    if (&path == &first) shared = path.text();
    shared = TextView(shared.begin(), std::ranges::mismatch(shared, path.text()).in1);
  }
  return like(first, shared);
}

// Beyond ASCII, the result depends on the locale.
template <Kind To>
Value recode(const Value& path) {
  if (path.is(To)) return path;
  if (!ascii::holds_all(path.text())) unsupported("the file system's encoding");
  return Value::text(To, path.text());
}

constexpr Primitive kPrimitives[] = {
    {"os.fspath", on_path<checked>},
    {"os.fsencode", on_path<recode<Kind::kBytes>>},
    {"os.fsdecode", on_path<recode<Kind::kStr>>},
    {"os.path.abspath", on_path<absolute>},
    {"os.path.basename", on_path<base_name>},
    {"os.path.commonprefix", unary<common_prefix>},
    {"os.path.dirname", on_path<directory_name>},
    {"os.path.expanduser", on_path<expand_user>},
    {"os.path.isabs", on_path<is_absolute>},
    {"os.path.join", join},
    {"os.path.normcase", on_path<checked>},
    {"os.path.normpath", on_path<normalize>},
    {"os.path.split", on_path<split>},
    {"os.path.splitdrive", on_path<split_drive>},
    {"os.path.splitext", on_path<split_extension>},
};

}  // namespace

Primitives path_primitives() { return kPrimitives; }

}  // namespace branchseed::library
