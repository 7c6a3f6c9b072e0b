#include "value/regex/generator.h"

#include <algorithm>
#include <map>
#include <set>

namespace branchseed::regex {
namespace {

using Want = Wish::Want;

constexpr std::size_t kDetours = 96;
constexpr std::uint32_t kRandomDrafts = 64;
constexpr std::size_t kDraftSteps = 4 * capacity::kSeedLength;
constexpr char32_t kNoHint = 0xFFFFFFFF;
// 1 comes before 0 because it is also a valid day, month and divisor.
constexpr TextView kReadable =
    U"abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    U" -_.,:;/+=!?@#$%&*()<>[]{}|~^'\"`\\\t\n\r";

// One way to leave the shortest path: take this alternative, or this many rounds of a repeat.
struct Detour {
  const Node* node = nullptr;
  std::size_t choice = 0;
};

void list_detours(const Node& node, std::vector<Detour>& major, std::vector<Detour>& minor) {
  if (node.op == Op::kAlternation) {
    for (std::size_t i = 0; i < node.children.size(); ++i) major.push_back({&node, i});
  } else if (node.op == Op::kRepeat && node.max > node.min) {
    (node.min == 0 ? major : minor).push_back({&node, node.min + 1});
  } else if (node.op == Op::kSet && node.set.ranges.size() + node.set.classes.size() > 1) {
    for (std::size_t i = 1; i < node.set.ranges.size(); ++i) minor.push_back({&node, i});
  }
  if (node.negated) return;
  for (const Node& child : node.children) list_detours(child, major, minor);
}

bool can_start_with(const Node& node, char32_t c) {
  if (node.op == Op::kSet) return node.set.contains(c);
  if (node.longest == 0) return false;
  for (const Node& child : node.children) {
    if (can_start_with(child, c)) return true;
    if (node.op == Op::kSequence && child.shortest > 0) break;
  }
  return false;
}

const Wish* wish_for(const std::vector<Wish>& wishes, std::size_t group) {
  const auto found = std::ranges::find(wishes, group, &Wish::group);
  return found == wishes.end() ? nullptr : &*found;
}

// One walk through the tree, writing a text that probably matches. A look-ahead leaves hints for
// the positions that it covers, and what follows it keeps to them if it can.
class Draft {
 public:
  // Seed 0 makes the plainest choice everywhere.
  Draft(const Regex& regex, const Request& request, Detour detour, std::uint32_t seed)
      : regex_(regex), request_(request), detour_(detour), random_(seed), hints_(request.like) {}

  Text write() {
    const Node& root = regex_.tree().root;
    mark(root);
    capture(0, root);
    if (request_.mode != Mode::kFullMatch) {
      while (out_.size() < looked_ahead_) out_ += hint() == kNoHint ? U'a' : hint();
    }
    return out_;
  }

 private:
  std::size_t roll(std::size_t sides) {
    if (random_ == 0) return 0;
    random_ = random_ * 6364136223846793005U + 1442695040888963407U;
    return (random_ >> 33U) % sides;
  }

  char32_t hint() const { return out_.size() < hints_.size() ? hints_[out_.size()] : kNoHint; }
  bool hinted(const Node& node) const { return hint() != kNoHint && can_start_with(node, hint()); }

  struct Marks {
    bool required = false;
    bool favoured = false;
    bool avoided = false;
  };

  // Finds the nodes that the walk has to enter, and those that it had better not.
  Marks mark(const Node& node) {
    const bool is_group = node.op == Op::kGroup;
    const Wish* wish = is_group ? wish_for(request_.wishes, node.group) : nullptr;
    const bool is_absent = wish != nullptr && wish->want == Want::kAbsent;
    Marks marks{(wish != nullptr && !is_absent) || &node == detour_.node,
                is_group && wish == nullptr && wish_for(request_.habits, node.group) != nullptr,
                is_absent};
    std::size_t avoided = 0;
    for (const Node& child : node.children) {
      const Marks inner = mark(child);
      marks.required |= inner.required;
      marks.favoured |= inner.favoured;
      avoided += inner.avoided ? 1 : 0;
    }
    const bool escapable = (node.op == Op::kRepeat && node.min == 0) ||
                           (node.op == Op::kAlternation && avoided < node.children.size());
    marks.avoided |= avoided > 0 && !escapable;
    if (marks.required) required_.insert(&node);
    if (marks.favoured) favoured_.insert(&node);
    if (marks.avoided) avoided_.insert(&node);
    return marks;
  }

  char32_t pick(const Node& node) {
    const CharSet& set = node.set;
    if (&node == detour_.node && !set.negated) return set.ranges[detour_.choice].first;
    if (hinted(node)) return hint();
    const bool literal =
        !set.negated && set.classes.empty() &&
        std::ranges::all_of(set.ranges, [](auto r) { return r.first == r.second; });
    if (literal) return set.ranges[roll(set.ranges.size())].first;
    const std::size_t start = roll(2) == 0 ? 0 : roll(kReadable.size());
    for (std::size_t i = 0; i < kReadable.size(); ++i) {
      const char32_t c = kReadable[(start + i) % kReadable.size()];
      if (set.contains(c)) return c;
    }
    for (const auto& [low, high] : set.ranges) {
      const char32_t c = set.negated ? high + 1 : low;
      if (c <= (regex_.bytes() ? 0xFFU : 0x10FFFFU) && set.contains(c)) return c;
    }
    return set.contains(0xE9) ? 0xE9 : 0;
  }

  void character(const Node& node) {
    const char32_t c = pick(node);
    if (looking_ > 0 && !node.set.negated) {
      if (hints_.size() <= out_.size()) hints_.resize(out_.size() + 1, kNoHint);
      hints_[out_.size()] = c;
    }
    out_ += c;
  }

  void alternation(const Node& node) {
    if (&node == detour_.node) return walk(node.children[detour_.choice]);
    const auto rank = [&](const Node& choice) {
      const std::size_t extra = choice.shortest - node.shortest;
      const std::size_t reach = std::min(choice.longest - node.shortest, slack_);
      return std::tuple(!required_.contains(&choice), avoided_.contains(&choice),
                        !favoured_.contains(&choice), !hinted(choice), roll(8),
                        slack_ > 0 && extra > slack_, slack_ - reach, extra);
    };
    const Node* best = &node.children.front();
    auto best_rank = rank(*best);
    for (const Node& choice : node.children) {
      if (const auto its = rank(choice); its < best_rank) {
        best = &choice;
        best_rank = its;
      }
    }
    slack_ -= std::min(slack_, best->shortest - node.shortest);
    walk(*best);
  }

  void repeat(const Node& node) {
    const Node& body = node.children.front();
    std::size_t rounds = node.min + (roll(2) == 0 ? 0 : roll(looking_ > 0 ? 8 : 4));
    if (required_.contains(&body) || favoured_.contains(&body)) rounds = std::max(rounds, 1UL);
    if (&node == detour_.node) rounds = detour_.choice;
    const std::size_t most = avoided_.contains(&body) ? node.min : node.max;
    for (std::size_t done = 0; done < most && steps_ < kDraftSteps; ++done) {
      const bool stretch = looking_ == 0 && slack_ > 0 && slack_ >= body.shortest;
      const bool follow = looking_ == 0 && !measured_ && hinted(body);
      const bool cover = looking_ == 0 && random_ != 0 && out_.size() < looked_ahead_;
      if (done >= rounds && !stretch && !follow && !cover) break;
      if (done >= node.min) slack_ -= std::min(slack_, body.shortest);
      const std::size_t size = out_.size();
      walk(body);
      if (out_.size() == size && done >= node.min) break;
    }
  }

  void capture(std::size_t group, const Node& body) {
    const Wish* wish = wish_for(request_.wishes, group);
    if (wish == nullptr && !required_.contains(&body)) wish = wish_for(request_.habits, group);
    const std::size_t start = out_.size();
    if (wish != nullptr && wish->want == Want::kText) {
      out_ += wish->text;
    } else if (wish != nullptr && (wish->want == Want::kLength || wish->want == Want::kFilled)) {
      const std::size_t length = wish->want == Want::kLength ? wish->length : 1;
      measured_ = wish->want == Want::kLength;
      slack_ = length - std::min(length, body.shortest);
      walk(body);
      slack_ = 0;
      measured_ = false;
    } else {
      walk(body);
    }
    captured_[group] = out_.substr(start);
  }

  void look_ahead(const Node& node) {
    const std::size_t start = out_.size();
    ++looking_;
    walk(node.children.front());
    --looking_;
    looked_ahead_ = std::max(looked_ahead_, out_.size());
    out_.resize(start);
  }

  void walk(const Node& node) {
    if (++steps_ > kDraftSteps || out_.size() > capacity::kSeedLength) {
      steps_ = kDraftSteps;
      return;
    }
    switch (node.op) {
      case Op::kSequence:
      case Op::kAtomic:
        for (const Node& child : node.children) walk(child);
        break;
      case Op::kSet:
        return character(node);
      case Op::kAlternation:
        return alternation(node);
      case Op::kRepeat:
        return repeat(node);
      case Op::kGroup:
        return capture(node.group, node.children.front());
      case Op::kAhead:
        if (!node.negated) look_ahead(node);
        break;
      case Op::kBehind:
        // A search may start later, so the text that it looks back at can be put in front.
        if (!node.negated && out_.empty() && request_.mode == Mode::kSearch) {
          walk(node.children.front());
        }
        break;
      case Op::kBackreference:
        if (captured_.contains(node.group)) out_ += captured_[node.group];
        break;
      case Op::kConditional:
        return walk(node.children[captured_.contains(node.group) ? 0 : 1]);
      default:
        break;
    }
  }

  const Regex& regex_;
  const Request& request_;
  Detour detour_;
  std::uint64_t random_;
  Text hints_;
  Text out_;
  std::set<const Node*> required_;
  std::set<const Node*> favoured_;
  std::set<const Node*> avoided_;
  std::map<std::size_t, Text> captured_;
  std::size_t slack_ = 0;  // Characters still to add, beyond the fewest that the pattern needs.
  bool measured_ = false;  // Whether the present group has to have an exact length.
  std::size_t looking_ = 0;
  std::size_t looked_ahead_ = 0;
  std::size_t steps_ = 0;
};

// Checks candidates, each once, and keeps those that pass.
class Sieve {
 public:
  Sieve(const Regex& regex, const Request& request, bool match)
      : regex_(regex), request_(request), match_(match) {}

  bool full() const { return kept_.size() >= request_.limit || refusals_ > 2; }
  const std::vector<Text>& kept() const { return kept_; }

  void offer(const Text& text) {
    if (full() || text.size() > capacity::kSeedLength || !seen_.insert(text).second) return;
    Text subject = request_.before + text;
    try {
      const auto found = regex_.run(subject, request_.mode, request_.before.size());
      const auto met = [&](const Wish& wish) { return wish.met(subject, *found); };
      if (match_ ? found && std::ranges::all_of(request_.wishes, met) : !found) {
        kept_.push_back(std::move(subject));
      }
    } catch (const Unsupported&) {
      ++refusals_;  // Each may have cost the whole step limit.
    }
  }

 private:
  const Regex& regex_;
  const Request& request_;
  bool match_;
  std::set<Text> seen_;
  std::vector<Text> kept_;
  std::size_t refusals_ = 0;
};

void spoil(const Regex& regex, const Request& request, const Text& text, Sieve& sieve) {
  const std::size_t pos = request.before.size();
  const auto found = try_run(regex, request.before + text, request.mode, pos);
  if (!found) return sieve.offer(text);
  const std::size_t start = found->whole().start - pos;
  const std::size_t end = found->whole().end - pos;
  const auto edit = [&](std::size_t at, std::size_t count, TextView with) {
    sieve.offer(Text(text).replace(at, count, with));
  };
  for (const TextView odd : {U"!", U"a", U" ", U"0", U"\n"}) {
    if (end > start) edit(end - 1, 1, odd);
    edit(end, 0, odd);
    if (end > start) edit(start, 1, odd);
    if (end > start) edit(end - 1, 1, U"");
    if (end > start + 2) edit((start + end) / 2, 1, odd);
    edit(start, 0, odd);
    edit(start, end - start, U"");
  }
}

}  // namespace

bool Wish::met(TextView subject, const Captures& captures) const {
  const std::optional<Span> span =
      group < captures.groups.size() ? captures.groups[group] : std::nullopt;
  if (!span) return want == Want::kAbsent;
  if (want == Want::kText) return subject.substr(span->start, span->size()) == text;
  if (want == Want::kLength) return span->size() == length;
  return want == Want::kPresent || (want == Want::kFilled && span->size() > 0);
}

std::optional<Captures> try_run(const Regex& regex, TextView subject, Mode mode, std::size_t pos) {
  return or_default([&] { return regex.run(subject, mode, pos); });
}

std::vector<Text> fitting(const Regex& regex, const Request& request) {
  const Node& root = regex.tree().root;
  if (root.shortest > capacity::kSeedLength) return {};
  std::vector<Detour> detours(1);
  std::vector<Detour> minor;
  list_detours(root, detours, minor);
  detours.insert(detours.end(), minor.begin(), minor.end());
  detours.resize(std::min(detours.size(), kDetours));

  Sieve sieve(regex, request, true);
  for (const Detour detour : detours) {
    if (!sieve.full()) sieve.offer(Draft(regex, request, detour, 0).write());
  }
  for (std::uint32_t seed = 1; seed <= kRandomDrafts && sieve.kept().empty(); ++seed) {
    if (!sieve.full()) sieve.offer(Draft(regex, request, {}, seed).write());
  }
  return sieve.kept();
}

std::vector<Text> near_misses(const Regex& regex, const Request& request) {
  Sieve sieve(regex, request, false);
  spoil(regex, request, request.like, sieve);
  if (request.mode == Mode::kSearch) {
    Text rest = request.before + request.like;
    const std::size_t pos = request.before.size();
    for (std::size_t i = 0; i < capacity::kRegexSamples; ++i) {
      const auto found = try_run(regex, rest, Mode::kSearch, pos);
      if (found) rest.erase(found->whole().start, found->whole().size());
    }
    sieve.offer(rest.substr(pos));
  }
  if (!sieve.full()) {
    const Request plain{.mode = request.mode, .before = request.before, .limit = 1};
    for (const Text& fit : fitting(regex, plain)) {
      spoil(regex, request, fit.substr(request.before.size()), sieve);
    }
  }
  for (const char32_t* text : {U"", U"!", U"a", U"0", U" ", U"\n"}) sieve.offer(text);
  return sieve.kept();
}

}  // namespace branchseed::regex
