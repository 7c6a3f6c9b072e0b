#include "cli/console/text.h"

#include <fmt/format.h>

#include "features/web/ways.h"
#include "value/printable.h"

namespace branchseed::cli {
namespace {

std::string row(const BranchInfo& branch) {
  const std::string place = fmt::format("{}:{}", branch.line, branch.column);
  const std::string observed =
      branch.observed > 0 ? fmt::format("  ({} observed)", branch.observed) : "";
  return fmt::format("  {}  {:<8} {:<7}  {:<11}  {}{}\n", printable(branch.id), place, branch.pool,
                     printable(branch.kind), printable(branch.text), observed);
}

std::string paragraph(std::size_t rank, const Seed& seed) {
  std::vector<std::string> code = seed.imports;
  code.insert(code.end(), seed.code.begin(), seed.code.end());
  std::string out;
  for (const std::string& line : code) {
    out += fmt::format("{:>3} {}\n", out.empty() ? fmt::format("{}.", rank) : "", printable(line));
  }
  if (!seed.why.empty()) out += fmt::format("    {}\n", printable(seed.why));
  return out + fmt::format("    value {} ({}), {}, {}, {}score {:.2f}\n", printable(seed.value),
                           seed.kind, seed.origin, seed.checked ? "checked" : "not checked",
                           seed.ending == "unknown" ? "" : seed.ending + ", ", seed.score);
}

}  // namespace

std::string counted(std::size_t count, std::string_view noun, std::string_view plural) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural);
}

std::string as_text(const FileProblem& problem) {
  const std::string line = problem.line > 0 ? fmt::format(":{}", problem.line) : "";
  return printable(fmt::format("{}{}: {}", problem.file, line, problem.message));
}

std::string as_text(const IndexReport& report) {
  std::string out =
      fmt::format("Indexed {} ({} unchanged): {}, {}, {}.\n", counted(report.files, "file"),
                  report.reused, counted(report.functions, "function"),
                  counted(report.decisions, "decision"), counted(report.branches, "branch", "es"));
  out += fmt::format("Pools: {} static, {} dynamic, {} both, {} none.\n", report.static_pools,
                     report.dynamic_pools, report.both_pools, report.no_pools);
  if (!report.problems.empty()) out += "Skipped or read in part:\n";
  for (const FileProblem& problem : report.problems) out += "  " + as_text(problem) + '\n';
  return out;
}

std::string as_text(const std::vector<BranchInfo>& branches) {
  if (branches.empty()) return "No branches.\n";
  std::string out;
  const BranchInfo* last = nullptr;
  for (const BranchInfo& branch : branches) {
    if (!last || last->file != branch.file || last->function != branch.function) {
      out += printable(branch.file + ": " + branch.function) + '\n';
    }
    out += row(branch);
    last = &branch;
  }
  return out;
}

std::string as_text(const SeedReply& reply, const std::vector<BranchInfo>& branches, bool outcome) {
  return as_text(branches) + '\n' + as_text(reply, outcome ? "true" : "false");
}

std::string as_text(const SeedReply& reply, std::string_view goal) {
  if (reply.seeds.empty())
    return fmt::format("No seeds for {}: {}\n", goal, printable(reply.reason));
  std::string out = fmt::format("{} for {}:\n", counted(reply.seeds.size(), "seed"), goal);
  for (std::size_t i = 0; i < reply.seeds.size(); ++i) out += paragraph(i + 1, reply.seeds[i]);
  return out;
}

std::string as_text(const web::Way& request) {
  std::string out =
      fmt::format("\nAs a request ({}):\n", request.checked ? "checked" : "not checked");
  for (const std::string& command : request.commands) out += "    " + printable(command) + '\n';
  return out + "    " + printable(request.caption()) + '\n';
}

}  // namespace branchseed::cli
