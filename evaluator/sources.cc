#include "evaluator/sources.h"

#include <unordered_map>

namespace branchseed::evaluator {
namespace {

using enum Source::Way;

constexpr Source kSources[] = {
    {"os.environ", kShared, "_outside.process.environment"},
    {"os.getenv", kCalled, "_outside.process.getenv"},
    {"sys.argv", kRebound, "_outside.process.command_line"},
    {"sys.stdin", kRebound, "_outside.process.standard_input"},
    {"input", kCalled, "_outside.process.prompt"},
    {"argparse.ArgumentParser", kHandle, "argparse.ArgumentParser"},
    {"click.Choice", kHandle, "_outside.commands.choice"},
    {"click.IntRange", kHandle, "_outside.commands.bounded"},
    {"click.Path", kHandle, "_outside.commands.path"},
    {"click.argument", kHandle, "_outside.commands.argument"},
    {"click.command", kHandle, "_outside.commands.command"},
    {"click.group", kHandle, "_outside.commands.group"},
    {"click.option", kHandle, "_outside.commands.option"},
    {"click.pass_context", kHandle, "_outside.commands.pass_context"},

    {"time.time", kPatched, "_outside.clock.seconds"},
    {"time.monotonic", kPatched, "_outside.clock.stopwatch"},
    {"time.perf_counter", kPatched, "_outside.clock.stopwatch"},
    {"time.sleep", kPatched, "_outside.clock.sleep"},
    {"datetime.date", kClass},
    {"datetime.date.today", kPatched, "_outside.clock.today"},
    {"datetime.datetime", kClass},
    {"datetime.datetime.now", kPatched, "_outside.clock.now"},
    {"datetime.datetime.today", kPatched, "_outside.clock.now"},
    {"datetime.datetime.utcnow", kPatched, "_outside.clock.now"},

    {"random.random", kPatched, "_outside.draws.fraction"},
    {"random.uniform", kPatched, "_outside.draws.uniform"},
    {"random.randint", kPatched, "_outside.draws.between"},
    {"random.randrange", kPatched, "_outside.draws.below"},
    {"random.choice", kPatched, "_outside.draws.choice"},
    {"secrets.choice", kPatched, "_outside.draws.choice"},
    {"secrets.randbelow", kPatched, "_outside.draws.below"},
    {"uuid.uuid4", kPatched, "_outside.draws.identifier"},

    {"click.confirm", kPatched, "_outside.replies.fact", "false"},
    {"getpass.getpass", kPatched, "_outside.replies.fact", R"("")"},
    {"getpass.getuser", kPatched, "_outside.replies.fact", R"("user")"},
    {"os.access", kPatched, "_outside.replies.fact", "true"},
    {"os.cpu_count", kPatched, "_outside.replies.fact", "2"},
    {"os.geteuid", kPatched, "_outside.replies.fact", "1000"},
    {"os.getuid", kPatched, "_outside.replies.fact", "1000"},
    {"os.path.getmtime", kPatched, "_outside.replies.fact", "1907496000.0"},
    {"os.path.islink", kPatched, "_outside.replies.fact", "false"},
    {"os.system", kPatched, "_outside.replies.fact", "0"},
    {"platform.machine", kPatched, "_outside.replies.fact", R"("x86_64")"},
    {"platform.node", kPatched, "_outside.replies.fact", R"("host")"},
    {"platform.system", kPatched, "_outside.replies.fact", R"("Linux")"},
    {"socket.gethostname", kPatched, "_outside.replies.fact", R"("host")"},
    {"subprocess.getoutput", kPatched, "_outside.replies.fact", R"("")"},
    {"sys.stderr.isatty", kPatched, "_outside.replies.fact", "false"},
    {"sys.stdout.isatty", kPatched, "_outside.replies.fact", "false"},
    {"shutil.which", kPatched, "_outside.programs.which"},
    {"subprocess.Popen", kPatched, "_outside.programs.Process"},
    {"subprocess.call", kPatched, "_outside.programs.call"},
    {"subprocess.check_call", kPatched, "_outside.programs.check_call"},
    {"subprocess.check_output", kPatched, "_outside.programs.check_output"},
    {"subprocess.run", kPatched, "_outside.programs.run"},

    {"requests.Session", kHandle, "_outside.http.Session"},
    {"requests.delete", kPatched, "_outside.http.request"},
    {"requests.get", kPatched, "_outside.http.request"},
    {"requests.head", kPatched, "_outside.http.request"},
    {"requests.patch", kPatched, "_outside.http.request"},
    {"requests.post", kPatched, "_outside.http.request"},
    {"requests.put", kPatched, "_outside.http.request"},
    {"requests.request", kPatched, "_outside.http.request"},
    {"socket.create_connection", kPatched, "_outside.http.connect"},
    {"urllib.request.urlopen", kPatched, "_outside.http.urlopen"},

    {"open", kPatched, "_outside.streams.open_if_allowed"},
    {"io.open", kCalled, "_outside.streams.open_file"},
    {"glob.glob", kCalled, "_outside.files.matching"},
    {"os.getcwd", kCalled, "_outside.files.current_folder"},
    {"os.listdir", kPatched, "_outside.files.list_if_allowed"},
    {"os.makedirs", kPatched, "_outside.files.make_if_allowed"},
    {"os.mkdir", kCalled, "_outside.files.make_folder"},
    {"os.path.abspath", kCalled, "_outside.files.absolute"},
    {"os.path.exists", kCalled, "_outside.files.exists"},
    {"os.path.expanduser", kCalled, "_outside.files.expand_user"},
    {"os.path.getsize", kCalled, "_outside.files.size"},
    {"os.path.isdir", kCalled, "_outside.files.is_folder"},
    {"os.path.isfile", kCalled, "_outside.files.is_file"},
    {"os.path.lexists", kCalled, "_outside.files.exists"},
    {"os.path.realpath", kCalled, "_outside.files.real"},
    {"os.remove", kPatched, "_outside.files.remove_if_allowed"},
    {"os.rename", kCalled, "_outside.files.move"},
    {"os.replace", kCalled, "_outside.files.move"},
    {"os.unlink", kCalled, "_outside.files.remove"},
    {"os.walk", kCalled, "_outside.files.walk"},
    {"pathlib.Path", kHandle, "pathlib.Path"},
    {"shutil.copy", kCalled, "_outside.files.copy"},
    {"shutil.copy2", kCalled, "_outside.files.copy"},
    {"shutil.copyfile", kCalled, "_outside.files.copy"},

    {"configparser.ConfigParser", kCalled, "_outside.formats.Sections"},
    {"csv.DictReader", kCalled, "_outside.formats.csv_records"},
    {"csv.reader", kCalled, "_outside.formats.csv_rows"},
    {"json.dump", kCalled, "_outside.formats.write_json"},
    {"tomli.load", kCalled, "_outside.formats.toml"},
    {"tomllib.load", kCalled, "_outside.formats.toml"},
    {"yaml.safe_load", kCalled, "_outside.formats.yaml"},
};

}  // namespace

const Source* find_source(std::string_view name) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, const Source*> index;
    for (const Source& source : kSources) index.emplace(source.name, &source);
    return index;
  }();
  const auto found = kByName.find(name);
  return found != kByName.end() ? found->second : nullptr;
}

bool is_standard_setting(std::string_view name) { return name == "sys.platform"; }

}  // namespace branchseed::evaluator
