// The pure functions of os.path, for POSIX.
#include "rules/edits.h"
#include "rules/samples.h"
#include "rules/splits.h"
#include "rules/table.h"

namespace branchseed::rules {
namespace {

Text below(const Text& folder, const Text& name) {
  return folder.empty() || folder.ends_with('/') ? folder + name : folder + U'/' + name;
}

std::size_t name_start(const Text& path) { return path.rfind('/') + 1; }

void base_name(Attempt& a, const Text& wanted) {
  const Text& path = text_of(a[0]);
  a.offer_texts(0, {path.substr(0, name_start(path)) + wanted, wanted, U"a/" + wanted});
}

void folder_name(Attempt& a, const Text& wanted) {
  const Text& path = text_of(a[0]);
  const Text name = path.substr(name_start(path));
  a.offer_texts(0, {below(wanted, name), below(wanted, padded(name, 1))});
}

void split_path(Attempt& a, const Value& wanted) {
  const Texts parts = parts_of(wanted);
  if (parts.size() == 2) a.approach(0, a.as_text(below(parts[0], parts[1])));
}

void split_extension(Attempt& a, const Value& wanted) {
  const Texts parts = parts_of(wanted);
  if (parts.size() != 2) return;
  if (a.offer(0, a.as_text(parts[0] + parts[1]))) return;
  // An extension starts with a dot, and needs a name in front of it.
  const bool nameless = parts[0].find_first_not_of('.', name_start(parts[0])) == Text::npos;
  const Text dot = parts[1].empty() || parts[1].starts_with('.') ? U"" : U".";
  a.approach(0, a.as_text((nameless ? parts[0] + kFiller : parts[0]) + dot + parts[1]));
}

void join_path(Attempt& a, const Text& wanted) {
  Text start;
  for (std::size_t i = 0; i < a.size(); ++i) {
    Text end;
    for (std::size_t later = i + 1; later < a.size(); ++later) end += U'/' + text_of(a[later]);
    const std::size_t fixed = start.size() + end.size();
    if (wanted.size() >= fixed) {
      a.offer_texts(i, {wanted.substr(start.size(), wanted.size() - fixed)});
    }
    start = below(below(start, text_of(a[i])), {});
  }
  // An absolute path discards all that comes before it.
  a.offer_texts(std::max<std::size_t>(a.size(), 1) - 1, {wanted});
}

void absolute(Attempt& a, bool wanted) {
  const Text& path = text_of(a[0]);
  const Texts edits = wanted ? with_text_at(path, 0, U"/") : spoiled_at(path, 0, 1);
  a.offer_texts(0, edits, wanted ? "prefix" : "other");
  if (!wanted) a.offer_texts(0, {kFiller + path}, "other");
}

void normal_path(Attempt& a, const Text& wanted) {
  a.offer_texts(0, carried_back(text_of(a[0]), text_of(a.result()), wanted));
  a.offer_texts(0, {wanted + U"/."});
  if (a.empty()) a.approach(0, a.as_text(wanted));
}

constexpr Rule kRules[] = {
    {"os.path.basename", textual<base_name>},
    {"os.path.dirname", textual<folder_name>},
    {"os.path.split", split_path},
    {"os.path.splitext", split_extension},
    {"os.path.join", textual<join_path>},
    {"os.path.isabs", condition<absolute>},
    {"os.path.normpath os.path.normcase os.path.abspath os.path.expanduser os.fspath",
     textual<normal_path>},
};

}  // namespace

Rules path_rules() { return kRules; }

}  // namespace branchseed::rules
