// Merging, compacting and forgetting. Each replaces all the logs of a store with one.
//
// The new log is on the disk before any old one goes, and a record that is there twice counts once.
// So a kill at any moment loses nothing, and running the command again finishes the job. Recorders
// and readers go on meanwhile and never wait; two of these calls on one store take turns.
//
// A wrong call or a store from a newer release throws UsageError before anything is changed. A
// failure of the disk throws std::system_error.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace branchseed {

struct StoreReport {
  std::size_t logs_read = 0;
  std::size_t records_read = 0;
  std::size_t bytes_read = 0;
  std::size_t records_kept = 0;
  std::size_t bytes_kept = 0;
  std::size_t records_forgotten = 0;
  std::vector<std::string> warnings;
};

// Keeps only the records that an answer depends on, and all that this release does not understand.
StoreReport compact_store(const std::string& store);

// Also takes in the records of other stores, which are only read. Makes the store if need be.
StoreReport merge_stores(const std::string& store, const std::vector<std::string>& others);

// Also leaves out the records of these contexts. The empty one is what has no label.
StoreReport forget_contexts(const std::string& store, const std::vector<std::string>& contexts);

// The sentence for a context that is not among the known ones, which are sorted.
std::string no_such_context(const std::string& context, const std::vector<std::string>& known);

// Throws UsageError if a log is from a newer release. For callers that are about to write.
void refuse_newer_store(const std::string& store);

}  // namespace branchseed
