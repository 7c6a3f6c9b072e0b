#include "engine/index/stamps.h"

#include <xxhash.h>

#include <algorithm>
#include <utility>

#include "engine/index/linker.h"

namespace branchseed {
namespace {

using Id = Linker::Id;
using Ids = Linker::Ids;
using Attribute = std::uint32_t;  // A name's number.

// These bits of a stamp are its unit's own hash, so a reader need not try the file's other units.
constexpr std::uint64_t kOwnBits = ~std::uint64_t{0} << 40;

// A unit that gives an attribute a value.
struct Member {
  Attribute attribute = 0;
  Id id = 0;
};
using Members = std::vector<Member>;

// The marks hold the number of the last walk that came by, so no walk has to clear them.
struct Node {
  std::uint64_t hash = 0;
  std::uint64_t stamp = 0;  // 0 until it is asked for.
  bool is_linked = false;
  Ids reads;
  std::vector<Attribute> attributes;  // That it reads.
  Members members;                    // Of a class.
  Id first = 0;                       // Its file's first unit, which has the next two.
  Members loose;                      // The file's members that are in no class.
  std::uint64_t file_seen = 0;
  std::uint64_t in_sight = 0;  // The last root file that had it in sight from the start.
};

struct AttributeMarks {
  std::uint64_t read = 0;
  std::uint64_t awaited = 0;
  Ids waiting;  // Members that count if the attribute comes to be read.
  std::uint64_t in_sight = 0;
  Ids familiar;  // Those of the classes that the root file has in sight.
};

}  // namespace

class Stamps::Graph {
 public:
  Graph(SourceTree& tree, Contents& contents, const Store& store) : linker(tree, contents, store) {}

  const FileStamps& of(const std::string& path);
  bool has(const std::string& path, std::uint64_t code);
  void clear() {
    linker.clear();
    nodes_.clear();
    seen_.clear();
    by_path_.clear();
    sighted_ = nullptr;
  }

  Linker linker;

 private:
  Attribute number_of(const std::string& attribute);
  void add_nodes();
  void link(Id id);
  void bring_in_sight(Linker::File& file);
  void visit(Id id) {
    if (seen_[id] == walk_) return;
    seen_[id] = walk_;
    pending_.push_back(id);
  }
  void visit_arguments(Id root);
  void offer(const Members& members);
  void read(Attribute attribute);
  std::uint64_t stamp(Id root);

  std::vector<Node> nodes_;          // By id.
  std::vector<std::uint64_t> seen_;  // Likewise. Most of a walk's time goes to these marks.
  std::unordered_map<std::string, Attribute> numbers_;
  std::vector<AttributeMarks> marks_;
  std::unordered_map<std::string, FileStamps> by_path_;
  const Linker::File* sighted_ = nullptr;  // The root file.
  std::uint64_t root_file_ = 0;
  std::uint64_t walk_ = 0;
  Ids pending_;
};

Attribute Stamps::Graph::number_of(const std::string& attribute) {
  const auto [entry, is_new] = numbers_.try_emplace(attribute, marks_.size());
  if (is_new) marks_.emplace_back();
  return entry->second;
}

// For the files that the linker has opened since the last call.
void Stamps::Graph::add_nodes() {
  const auto known = static_cast<Id>(nodes_.size());
  nodes_.resize(linker.size());
  seen_.resize(linker.size());
  for (Id id = known; id < linker.size(); ++id) {
    const Unit& unit = linker.unit(id);
    const Id first = linker.file_of(id).first;
    nodes_[id].hash = unit.hash;
    nodes_[id].first = first;
    Members& members =
        unit.owner == Unit::kNoOwner ? nodes_[first].loose : nodes_[first + unit.owner].members;
    for (const std::string& name : unit.attributes) members.push_back({number_of(name), id});
  }
}

void Stamps::Graph::link(Id id) {
  const Unit& unit = linker.unit(id);
  Linker::File& file = linker.file_of(id);
  Node& node = nodes_[id];
  for (const std::uint32_t needed : unit.needs) node.reads.push_back(file.first + needed);
  for (const std::string& use : unit.uses) {
    if (use.starts_with('.')) {
      node.attributes.push_back(number_of(use.substr(1)));
    } else {
      std::ranges::copy(linker.resolve(file, use), std::back_inserter(node.reads));
    }
  }
  std::ranges::sort(node.reads);
  node.reads.erase(std::unique(node.reads.begin(), node.reads.end()), node.reads.end());
  node.is_linked = true;
  add_nodes();
}

// The classes that the file defines or imports, and their bases: an argument may be any of them.
void Stamps::Graph::bring_in_sight(Linker::File& file) {
  if (std::exchange(sighted_, &file) == &file) return;
  ++root_file_;
  Ids pending = linker.resolve(file, std::string(Unit::kEverything));
  for (const Unit& unit : file.outline->units) {
    if (unit.kind != Unit::Kind::kImport || unit.names.empty()) continue;
    std::ranges::copy(linker.resolve(file, unit.names.front()), std::back_inserter(pending));
  }
  while (!pending.empty()) {
    const Id id = pending.back();
    pending.pop_back();
    const Unit& unit = linker.unit(id);
    add_nodes();
    if (unit.kind != Unit::Kind::kClass) continue;
    if (std::exchange(nodes_[id].in_sight, root_file_) == root_file_) continue;
    for (const Member& member : nodes_[id].members) {
      AttributeMarks& marks = marks_[member.attribute];
      if (std::exchange(marks.in_sight, root_file_) != root_file_) marks.familiar.clear();
      marks.familiar.push_back(member.id);
    }
    for (const std::string& base : unit.bases) {
      std::ranges::copy(linker.resolve(linker.file_of(id), base), std::back_inserter(pending));
    }
  }
}

// They count for the function itself, and not for its other callers.
void Stamps::Graph::visit_arguments(Id root) {
  const Linker::File& file = linker.file_of(root);
  for (std::uint32_t at = root - file.first; at != Unit::kNoOwner;) {
    const Unit& unit = file.outline->units[at];
    if (const auto passed = file.by_name.find(unit.arguments); passed != file.by_name.end()) {
      for (const Id id : passed->second) visit(id);
    }
    at = unit.owner < at ? unit.owner : Unit::kNoOwner;
  }
}

void Stamps::Graph::offer(const Members& members) {
  for (const Member& member : members) {
    AttributeMarks& marks = marks_[member.attribute];
    if (marks.read == walk_) {
      visit(member.id);
      continue;
    }
    if (std::exchange(marks.awaited, walk_) != walk_) marks.waiting.clear();
    marks.waiting.push_back(member.id);
  }
}

void Stamps::Graph::read(Attribute attribute) {
  AttributeMarks& marks = marks_[attribute];
  if (std::exchange(marks.read, walk_) == walk_) return;
  if (marks.awaited == walk_) {
    for (const Id id : marks.waiting) visit(id);
  }
  if (marks.in_sight == root_file_) {
    for (const Id id : marks.familiar) visit(id);
  }
}

// A sum, so that the order of definitions and of the walk does not matter.
std::uint64_t Stamps::Graph::stamp(Id root) {
  add_nodes();
  if (nodes_[root].stamp != 0) return nodes_[root].stamp;
  bring_in_sight(linker.file_of(root));
  ++walk_;
  pending_.clear();
  std::uint64_t sum = 0;
  visit(root);
  visit_arguments(root);
  while (!pending_.empty()) {
    const Id id = pending_.back();
    pending_.pop_back();
    if (!nodes_[id].is_linked) link(id);
    const Node& node = nodes_[id];
    sum += node.hash;
    for (const Id next : node.reads) visit(next);
    for (const Attribute attribute : node.attributes) read(attribute);
    if (node.in_sight != root_file_) offer(node.members);
    Node& first = nodes_[node.first];
    if (std::exchange(first.file_seen, walk_) != walk_) offer(first.loose);
  }
  Node& own = nodes_[root];
  const std::string text = std::to_string(sum);
  const std::uint64_t whole = XXH3_64bits_withSeed(text.data(), text.size(), own.hash);
  return own.stamp = (own.hash & kOwnBits) | (whole & ~kOwnBits);
}

bool Stamps::Graph::has(const std::string& path, std::uint64_t code) {
  const Linker::File& file = linker.open(path);
  Id id = file.first;
  for (const Unit& unit : file.outline->units) {
    const Id root = id++;
    const bool fits = unit.first_line != 0 && ((unit.hash ^ code) & kOwnBits) == 0;
    if (fits && stamp(root) == code) return true;
  }
  return false;
}

const FileStamps& Stamps::Graph::of(const std::string& path) {
  if (const auto known = by_path_.find(path); known != by_path_.end()) return known->second;
  const Linker::File& file = linker.open(path);
  FileStamps result{file.id_path};
  Id id = file.first;
  for (const Unit& unit : file.outline->units) {
    const Id root = id++;
    if (unit.first_line == 0) continue;
    const std::uint64_t code = stamp(root);
    result.by_line.resize(std::max<std::size_t>(result.by_line.size(), unit.last_line + 1));
    for (std::size_t line = unit.first_line; line <= unit.last_line; ++line) {
      result.by_line[line] = code;
    }
  }
  return by_path_[path] = std::move(result);
}

Stamps::Stamps(SourceTree& tree, Contents& contents, const Store& store)
    : graph_(std::make_unique<Graph>(tree, contents, store)) {}

Stamps::~Stamps() = default;

void Stamps::refresh() {
  if (graph_->linker.is_current()) return;
  graph_->clear();
  ++generation_;
}

const FileStamps& Stamps::of(const std::string& file) {
  if (graph_->linker.has_changed(file)) refresh();
  return graph_->of(file);
}

bool Stamps::has(const std::string& file, std::uint64_t code) {
  if (graph_->linker.has_changed(file)) refresh();
  return graph_->has(file, code);
}

}  // namespace branchseed
