// Which names look like a secret's. A name is judged by its words, so `tokenizer` is no `token`.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace branchseed::secrets {

enum class Suspicion : std::uint8_t {
  kNone,
  kIfOpaque,  // A `stripe_key` is a secret and a `shard_key` is not: only an opaque text is.
  kByShape,   // A lexer has a `token` too: only a text that looks like a credential is secret.
  kSure,
};

// Why a value is suspect.
struct Reason {
  Suspicion suspicion = Suspicion::kNone;
  std::string name;

  explicit operator bool() const { return suspicion != Suspicion::kNone; }
  // Keeps the graver of the two. Returns whether that is `other`.
  bool raise(const Reason& other);
};

class Names {
 public:
  Names();  // The default list.
  // An entry is one or more words, and ends in `?` for kByShape. The entries replace the default
  // list, unless each starts with `+` or `-`. Throws UsageError.
  explicit Names(std::span<const std::string> entries);

  Suspicion judge(std::string_view name) const;
  Suspicion judge(std::span<const std::string> words) const;
  Reason reason(std::string_view name) const;
  std::string spelled() const;  // The entries, with spaces between.
  bool empty() const { return entries_.empty(); }

 private:
  struct Entry {
    std::string joined;  // Its words, end to end.
    Suspicion suspicion;
  };

  void apply(std::string_view entry);

  std::vector<Entry> entries_;
};

// "HTTP_X-APIKey2" is http, x, api, key and 2.
std::vector<std::string> words_of(std::string_view name);

// Whether it ends in a word that credentials share with much else: `key`, `sig`, `salt`, `code`.
bool is_key(std::span<const std::string> words);
// Whether it also says whose: `stripe_key` and `admin_code`, but not `key` or `zip_code`.
bool is_named_key(std::span<const std::string> words);

// The list under [tool.branchseed] for the source, else for the current folder, else the default.
// Throws UsageError.
Names configured_names(const std::string& source_folder);

// The entries of an option's value: "pin, ssn".
std::vector<std::string> split_entries(std::string_view list);

}  // namespace branchseed::secrets
