// The constants that an expression may hold, whichever way control came to it.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "cfg/source_set.h"
#include "evaluator/program.h"

namespace branchseed::pools {

class Constants {
 public:
  using Values = std::vector<Value>;

  Constants(evaluator::Program& program, const SourceFile& file);

  // Of text that is joined from parts, the parts that are known.
  const Values& of(const cfg::Graph& graph, const ir::Expr& expr);

 private:
  struct Assigned {
    const cfg::Graph* graph;
    const ir::Expr* value;
  };

  Values fold(const cfg::Graph& graph, const ir::Expr& expr);
  Values of_all(const cfg::Graph& graph, const ir::Exprs& exprs);
  Values of_name(const cfg::Graph& graph, const ir::Expr& name);
  Values of_definition(const cfg::Graph& graph, const cfg::Definition& definition);
  Values of_attribute(const cfg::Graph& graph, const ir::Attribute& access);
  Values of_binary(const cfg::Graph& graph, const ir::Binary& binary);
  Values of_call(const cfg::Graph& graph, const ir::Call& call);
  Values of_dict(const cfg::Graph& graph, const ir::DictDisplay& display);
  Values of_item(const cfg::Graph& graph, const ir::Expr& table, const ir::Expr& key);
  const evaluator::Class* class_around(const ir::Scope& scope);

  evaluator::Program& program_;
  const SourceFile& file_;
  evaluator::Module& module_;
  std::multimap<std::string_view, Assigned> attributes_;  // In class bodies, and through `self`.
  std::map<const ir::Expr*, Values> known_;
  int depth_ = 0;
};

}  // namespace branchseed::pools
