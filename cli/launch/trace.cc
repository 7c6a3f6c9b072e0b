#include "cli/launch/trace.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "cli/console/output.h"
#include "engine/engine.h"
#include "engine/secrets/names.h"
#include "engine/store/upkeep.h"
#include "engine/system/disk.h"
#include "engine/system/process.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): not every libc declares it.

namespace branchseed::cli {
namespace {

namespace fs = std::filesystem;

// Python imports this at start-up, whatever its version, so the syntax is that of 2.7. It prefers
// the package that was installed with this program, which the command's Python need not have.
constexpr std::string_view kSiteCustomize = R"python(import os
import sys


def load_package():
    if sys.version_info < (3, 10):
        raise ImportError("it needs Python 3.10 or later")
    from importlib import machinery, util

    prefix = os.environ["BRANCHSEED_TRACE_PREFIX"]
    version = "python%d.%d" % sys.version_info[:2]
    folders = [os.path.join(prefix, lib, version, "site-packages") for lib in ("lib", "lib64")]
    spec = machinery.PathFinder.find_spec("branchseed", folders)
    if spec and spec.loader and "branchseed" not in sys.modules:
        sys.modules["branchseed"] = util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules["branchseed"])


def start(folder):
    sys.path[:] = [entry for entry in sys.path if entry != folder]
    sys.path_importer_cache.pop(folder, None)
    before = set(sys.modules)
    try:
        load_package()
        from branchseed.recorder import startup

        startup.start(folder, before)
    except Exception as error:
        with open(os.path.join(folder, "failed"), "w") as note:
            note.write("%s cannot load the recorder (%s)" % (sys.executable, error))


start(os.path.dirname(__file__))

# Make way for the user's own. If there is none, `site` ignores the ImportError.
this = sys.modules.pop("sitecustomize")
import sitecustomize
)python";

// Holds sitecustomize.py, and the notes that recorders leave: "loaded", "ran" and "failed".
class StartupFolder {
 public:
  StartupFolder() {
    std::error_code error;
    const fs::path temporary = fs::temp_directory_path(error);
    path_ = fs::absolute((error ? "/tmp" : temporary) / "branchseed-XXXXXX").lexically_normal();
    if (!::mkdtemp(path_.data())) throw std::system_error(errno, std::generic_category(), path_);
    std::ofstream file(path_ + "/sitecustomize.py");
    if (!(file << kSiteCustomize << std::flush)) {
      throw std::system_error(errno, std::generic_category(), path_);
    }
  }
  StartupFolder(const StartupFolder&) = delete;
  StartupFolder& operator=(const StartupFolder&) = delete;
  ~StartupFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }

  std::optional<std::string> note(const std::string& name) const {
    std::ifstream file(path_ + "/" + name);
    if (!file) return std::nullopt;
    std::string line;
    std::getline(file, line);
    return line;
  }

 private:
  std::string path_;
};

void export_settings(const std::string& source, const std::string& store,
                     const std::string& context, const std::string& folder) {
  const std::string inherited = environment("PYTHONPATH");
  const std::string path = inherited.empty() ? folder : folder + ":" + inherited;
  std::error_code unknown;
  const fs::path prefix = fs::read_symlink("/proc/self/exe", unknown).parent_path().parent_path();
  ::setenv("PYTHONPATH", path.c_str(), 1);
  ::setenv("BRANCHSEED_TRACE_PREFIX", prefix.empty() ? folder.c_str() : prefix.c_str(), 1);
  ::setenv("BRANCHSEED_TRACE_SOURCE", source.c_str(), 1);
  ::setenv("BRANCHSEED_TRACE_STORE", fs::absolute(store).c_str(), 1);
  ::setenv("BRANCHSEED_TRACE_CONTEXT", context.c_str(), 1);
}

secrets::Names listed_secrets(const std::string& list) {
  const std::vector<std::string> entries = secrets::split_entries(list);
  // A shell variable that is not set must not turn the filter off.
  if (entries.empty()) {
    throw UsageError("--secrets is empty; list some names, or give `none` to record everything.");
  }
  return secrets::Names(list == "none" ? std::vector<std::string>() : entries);
}

// Runs the command to its end. A signal that is sent to this process alone is passed on; one from
// the terminal has reached the command already.
int run(std::vector<std::string> command) {
  sigset_t awaited;
  sigset_t original;
  sigemptyset(&awaited);
  for (const int number : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
    sigaddset(&awaited, number);
  }
  std::signal(SIGCHLD, SIG_DFL);
  ::sigprocmask(SIG_BLOCK, &awaited, &original);

  const std::vector<char*> words = pointers_to(command);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigmask(&attributes, &original);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = ::posix_spawnp(&child, words[0], nullptr, &attributes, words.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    throw UsageError("Cannot run " + command[0] + " (" + std::strerror(error) +
                     "); name a program after --, as in `branchseed trace -- python app.py`.");
  }

  int status = 0;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t sender{};
    const int number = ::sigwaitinfo(&awaited, &sender);
    if (number > 0 && number != SIGCHLD && sender.si_code == SI_USER && sender.si_pid != child) {
      ::kill(child, number);
    }
  }
  constexpr int kKilled = 128;  // As a shell reports it.
  return WIFSIGNALED(status) ? kKilled + WTERMSIG(status) : WEXITSTATUS(status);
}

std::string what_went_wrong(const StartupFolder& folder, const std::string& source) {
  if (const std::optional<std::string> failure = folder.note("failed")) {
    return *failure + "; install branchseed for that Python.";
  }
  if (!folder.note("loaded")) {
    return "Nothing was recorded, as the command started no Python that reads PYTHONPATH; leave "
           "out -E, -I and -S.";
  }
  if (!folder.note("ran")) {
    return "Nothing under " + source +
           " ran; check --source, and that the command does not import an installed copy.";
  }
  return {};
}

}  // namespace

int run_trace(const Arguments& arguments) {
  if (arguments.rest.empty()) {
    throw UsageError("Name a command to run, as in `branchseed trace -- python -m pytest`.");
  }
  const std::string given_source = arguments.source();
  const std::string store = arguments.store();
  if (store.empty() || (disk::exists(store) && !disk::is_folder(store))) {
    throw UsageError("The store '" + store + "' is not a folder; name one with --store.");
  }
  refuse_newer_store(store);
  const Engine engine(given_source, "");
  const std::string source = engine.source();
  // The list is settled here, so that a wrong one stops the command before it starts.
  const secrets::Names names = arguments.has("--secrets")
                                   ? listed_secrets(arguments.text("--secrets"))
                                   : secrets::configured_names(engine.source_folder());
  ::setenv("BRANCHSEED_TRACE_SECRETS", names.spelled().c_str(), 1);

  const StartupFolder folder;
  export_settings(source, store, arguments.text("--context"), folder.path());
  const int status = run(arguments.rest);
  const std::string problem = what_went_wrong(folder, source);
  if (!problem.empty()) complain(problem);
  return status;
}

}  // namespace branchseed::cli
