#include "cfg/draft.h"

#include <utility>

namespace branchseed::cfg {
namespace {

bool catches(Region::Type type, Jump jump) {
  if (type == Region::Type::kLoop) return jump == Jump::kBreak || jump == Jump::kContinue;
  return type == Region::Type::kFinally || jump == Jump::kRaise;
}

}  // namespace

void append(Ends& ends, const Ends& more) { ends.insert(ends.end(), more.begin(), more.end()); }

Draft::Draft(Layout& layout) : layout_(layout), ends_{{.from = kEntry}}, open_(kEntry) {
  layout_.steps.resize(kNowhere + 1);
}

Vertex Draft::begin(Step::Role role, ir::Span span) {
  const auto vertex = static_cast<Vertex>(layout_.steps.size());
  layout_.steps.push_back({.role = role, .span = span});
  connect(ends_, vertex);
  ends_.assign(1, {.from = vertex});
  open_ = vertex;
  return vertex;
}

Vertex Draft::open(ir::Span span) { return open_ ? *open_ : begin(Step::Role::kExpression, span); }

Ends Draft::take() {
  open_.reset();
  return std::exchange(ends_, {});
}

void Draft::add(const Ends& ends) {
  open_.reset();
  append(ends_, ends);
}

void Draft::connect(const Ends& ends, Vertex to) {
  for (Edge edge : ends) {
    edge.to = to;
    layout_.edges.push_back(edge);
    if (edge.outcome && edge.kind != EdgeKind::kControlOnly) {
      layout_.steps[edge.from].successors[*edge.outcome] = to;
    }
  }
}

void Draft::jump(Jump jump, const Ends& ends) {
  for (std::size_t i = regions_.size(); i-- > 0;) {
    if (catches(regions_[i].type, jump)) return append(regions_[i][jump], ends);
  }
  connect(ends, jump == Jump::kRaise ? kRaiseExit : kExit);
}

void Draft::may_raise() {
  if (last_raising_ == open_) return;
  last_raising_ = open_;
  // An implicit exception that nothing here catches gets no edge: every vertex would have one.
  for (std::size_t i = regions_.size(); i-- > 0;) {
    if (catches(regions_[i].type, Jump::kRaise)) {
      regions_[i][Jump::kRaise].push_back({.from = *open_, .kind = EdgeKind::kImplicit});
      return;
    }
  }
}

void Draft::enter(Region::Type type) { regions_.push_back({.type = type}); }

Region Draft::leave() {
  Region region = std::move(regions_.back());
  regions_.pop_back();
  return region;
}

}  // namespace branchseed::cfg
