#include "engine/store/store.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "pools/log.h"
#include "tests/catch.h"

namespace branchseed {
namespace {

namespace fs = std::filesystem;

struct StoreFixture {
  StoreFixture() { REQUIRE(::mkdtemp(root.data())); }
  ~StoreFixture() { fs::remove_all(root); }

  std::string folder() const { return root + "/deep/store"; }
  std::vector<fs::path> logs() const {
    std::vector<fs::path> paths(fs::directory_iterator(folder() + "/logs"), {});
    std::erase_if(paths, [](const fs::path& path) { return path.extension() != ".log"; });
    return paths;
  }

  std::string root = fs::temp_directory_path() / "store-XXXXXX";
  pools::DynamicPools recorded;
};

std::string taken(std::string_view branch) {
  std::string log;
  pools::append_outcome(log, {.branch = branch, .outcome = true});
  return log;
}

TEST_CASE_METHOD(StoreFixture, "a store appears with its first record, private and ignored") {
  Store store(folder());
  LogWriter writer(folder());
  CHECK(store.read_logs(recorded).empty());
  CHECK_FALSE(store.read_cache("index"));
  CHECK_FALSE(fs::exists(folder()));

  writer.append(taken("a"));
  CHECK(fs::status(folder()).permissions() == fs::perms::owner_all);
  CHECK(fs::status(logs().at(0)).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  std::string pattern;
  std::ifstream(folder() + "/.gitignore") >> pattern;
  CHECK(pattern == "*");
}

TEST_CASE_METHOD(StoreFixture, "a folder of the user's is not hidden from git") {
  LogWriter(root).append(taken("a"));
  CHECK_FALSE(fs::exists(root + "/.gitignore"));
  CHECK(fs::exists(root + "/logs/.gitignore"));
}

TEST_CASE_METHOD(StoreFixture, "a record that is still being written is read once it is whole") {
  Store store(folder());
  LogWriter writer(folder());
  writer.append(taken("a") + taken("b").substr(0, 9));
  CHECK(store.read_logs(recorded).empty());
  CHECK(recorded.taken("a", true));
  CHECK_FALSE(recorded.taken("b", true));

  writer.append(taken("b").substr(9));
  pools::DynamicPools later;
  CHECK(store.read_logs(later).empty());
  CHECK(later.taken("b", true));
  CHECK_FALSE(later.taken("a", true));
}

TEST_CASE_METHOD(StoreFixture, "a damaged log is named once, and the rest is read") {
  LogWriter(folder()).append("rubbish" + taken("a"));
  const std::string damaged = logs().at(0);
  LogWriter(folder()).append(taken("b"));
  Store store(folder());
  CHECK(store.read_logs(recorded) ==
        std::vector{damaged + " is damaged; its sound records were read."});
  CHECK(store.read_logs(recorded).empty());
  CHECK(recorded.taken("a", true));
  CHECK(recorded.taken("b", true));
}

TEST_CASE_METHOD(StoreFixture, "a writer starts again if the store is deleted") {
  LogWriter writer(folder());
  writer.append(taken("a"));
  fs::remove_all(folder());
  writer.append(taken("b"));
  Store(folder()).read_logs(recorded);
  CHECK(recorded.taken("b", true));
}

TEST_CASE_METHOD(StoreFixture, "a cache is replaced whole, and failing to write it is no error") {
  const Store store(folder());
  CHECK(store.write_cache("index", "a longer text"));
  CHECK(store.write_cache("index", "short"));
  CHECK(store.read_cache("index") == "short");
  CHECK_FALSE(Store(folder() + "/.gitignore/below").write_cache("index", "x"));
  CHECK_FALSE(Store("").write_cache("index", "x"));
}

}  // namespace
}  // namespace branchseed
