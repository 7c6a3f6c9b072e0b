#include "features/inspection/report/report.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "features/inspection/diagnosis.h"
#include "value/printable.h"

namespace branchseed::report {
namespace {

using namespace inspection;
using Json = nlohmann::json;

constexpr std::string_view kDataMark = "<!-- data -->";
constexpr std::size_t kGlobalValues = 2'000;
constexpr std::size_t kValueLength = 200;

// The page reads these as text and never as markup. Without a `<`, nothing can end the element.
void add_block(std::string& page, const std::string& id, const Json& json) {
  page += R"(<script type="application/json" id=")" + id + "\">";
  for (const char c : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (c == '<') {
      page += "\\u003c";
    } else {
      page += c;
    }
  }
  page += "</script>\n";
}

template <class Items, class Convert>
Json list(const Items& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json text(const std::string& raw) { return printable(raw); }

Json value_text(const std::string& raw) { return printable(clipped(raw, kValueLength)); }

// The first and last of each run, in turn. The cases of one test have neighbouring names.
Json runs(const std::vector<std::uint32_t>& sorted) {
  std::vector<std::uint32_t> bounds;
  for (const std::uint32_t number : sorted) {
    if (bounds.empty() || bounds.back() + 1 != number) bounds.insert(bounds.end(), 2, number);
    bounds.back() = number;
  }
  return bounds;
}

Json way_json(cfg::Outcome way) { return {way.branch, way.value ? 1 : 0}; }

// What the page needs at once, to count, explain and rank. Pairs are by outcome: false, true.
Json branch_summary(const BranchView& branch) {
  const BranchInfo& info = branch.info;
  return {
      {"id", info.id},
      {"line", info.line},
      {"column", info.column},
      {"kind", info.kind},
      {"text", value_text(info.text)},
      {"scope", branch.scope},
      {"open", branch.gate.open || branch.gate.any_of.empty()},
      {"ways", list(branch.gate.any_of, way_json)},
      {"callWays", list(branch.call_gate, way_json)},
      {"possible", list(branch.outcomes, [](const OutcomeView& one) { return one.possible; })},
      {"exemption", list(branch.outcomes,
                         [](const OutcomeView& one) { return static_cast<int>(one.exemption); })},
      {"stale", list(branch.outcomes, [](const OutcomeView& one) { return one.stale; })},
      {"takenBy", list(branch.outcomes, [](const OutcomeView& one) { return runs(one.contexts); })},
      {"prospect", list(branch.outcomes, prospect)}};
}

Json file_summary(const FileView& file) {
  Json functions = Json::object();
  for (const BranchView& branch : file.branches)
    functions[std::to_string(branch.scope)] = text(branch.info.function);
  const auto problem_text = [](const FileProblem& problem) {
    return text((problem.line > 0 ? "Line " + std::to_string(problem.line) + ": " : "") +
                problem.message);
  };
  return {{"path", text(file.file)},
          {"problems", list(file.problems, problem_text)},
          {"functions", functions},
          {"branches", list(file.branches, branch_summary)}};
}

Json line_json(const SourceLine& line) {
  return list(line, [](const Piece& piece) {
    if (!piece.branch && piece.syntax == Syntax::kPlain) return Json(piece.text);
    Json parts = Json::array({piece.text, static_cast<int>(piece.syntax)});
    if (piece.branch) parts.push_back(*piece.branch);
    return parts;
  });
}

Json drawing_json(const Drawing& drawing) {
  const auto node_json = [](const Drawing::Node& node) {
    Json parts = Json::array({static_cast<int>(node.shape), node.line, node.label});
    if (node.branch) parts.push_back(*node.branch);
    return parts;
  };
  const auto arrow_json = [](const Drawing::Arrow& arrow) {
    Json parts{arrow.from, arrow.to, arrow.is_exception ? 1 : 0};
    if (arrow.outcome) parts.push_back(*arrow.outcome ? 1 : 0);
    return parts;
  };
  return {{"nodes", list(drawing.nodes, node_json)}, {"arrows", list(drawing.arrows, arrow_json)}};
}

Json outcome_json(const OutcomeView& outcome, const std::vector<std::string>& contexts) {
  const auto named = [](const auto& pair) {
    return Json::array({text(pair.first), text(pair.second)});
  };
  const auto record_json = [&](const Record& record) {
    return Json{{"operands", list(record.operands, named)},
                {"inputs", list(record.arguments, named)},
                {"context", std::ranges::lower_bound(contexts, record.context) - contexts.begin()}};
  };
  const auto seed_json = [](const Suggestion& suggestion) {
    return Json{{"code", list(suggestion.statements(true), text)},
                {"why", text(suggestion.seed.why)},
                {"origin", suggestion.seed.origin},
                {"checked", suggestion.seed.checked},
                {"ending", suggestion.seed.ending}};
  };
  Json json{{"records", list(outcome.records, record_json)},
            {"seeds", list(outcome.suggestions, seed_json)}};
  if (outcome.request) {
    json["request"] = {{"code", list(outcome.request->commands, text)},
                       {"why", text(outcome.request->caption)},
                       {"checked", outcome.request->checked}};
  }
  if (outcome.is_cut) json["cut"] = true;
  if (outcome.searched && outcome.suggestions.empty()) json["reason"] = text(outcome.reason);
  return json;
}

// The page parses this only when the file is opened or searched.
Json file_contents(const FileView& file, const std::vector<std::string>& contexts) {
  const auto branch_json = [&](const BranchView& branch) {
    return Json{{"pool", branch.info.pool},
                {"reason", text(branch.info.reason)},
                {"static", list(branch.static_pool, value_text)},
                {"withheld", list(branch.withheld, text)},
                {"outcomes", list(branch.outcomes, [&](const OutcomeView& one) {
                   return outcome_json(one, contexts);
                 })}};
  };
  Json graphs = Json::object();
  for (const Drawing& drawing : file.drawings)
    graphs[std::to_string(drawing.scope)] = drawing_json(drawing);
  const auto global =
      std::span(file.global_pool).first(std::min(file.global_pool.size(), kGlobalValues));
  return {{"lines", list(file.lines, line_json)},
          {"branches", list(file.branches, branch_json)},
          {"graphs", graphs},
          {"global", list(global, value_text)},
          {"globalSize", file.global_pool.size()}};
}

}  // namespace

std::string as_html(const Inspection& inspection, const Heading& heading) {
  const std::string_view frame = page_text();
  const std::size_t mark = frame.find(kDataMark);
  std::string page(frame.substr(0, mark));
  Json files = Json::array();
  for (const FileView& file : inspection.files) {
    if (file.branches.empty() && file.problems.empty()) continue;
    add_block(page, "file-" + std::to_string(files.size()),
              file_contents(file, inspection.contexts));
    files.push_back(file_summary(file));
  }
  add_block(page, "summary",
            {{"title", text(heading.title)},
             {"options", list(heading.options, text)},
             {"hasValues", heading.has_values},
             {"stale", inspection.tally().stale},
             {"unverified", inspection.tally().presumed},
             {"contexts", list(inspection.masked_contexts, text)},
             {"branchless", inspection.files.size() - files.size()},
             {"files", std::move(files)}});
  return page.append(frame.substr(mark + kDataMark.size()));
}

}  // namespace branchseed::report
