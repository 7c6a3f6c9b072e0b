// Cuts a stream of bytes into whole msgpack values, without decoding them.
//
// msgpack-c's own stream reader allocates what a header claims, and cannot go on after refusing a
// value. This one only counts what is still owed, so it holds no more than has arrived, and can
// pass over a value that is too large.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace branchseed::rpc {

struct Frame {
  enum class Status : std::uint8_t {
    kIncomplete,
    kWhole,
    kSkipped,  // Too large. Told once, as soon as that is known; the rest is dropped as it comes.
    kEndless,  // Too large even to skip. No frame can follow this or the next.
    kInvalid,
  };
  Status status = Status::kIncomplete;
  std::string_view bytes;  // As many as are at hand. They last until append().
};

class Framer {
 public:
  void append(std::string_view bytes);
  Frame next();

  // Once next() has said kIncomplete: whether a value has begun, and what is kept of it.
  bool midway() const { return value_.size > 0 || at_ < buffer_.size(); }
  std::string_view start() const;

 private:
  struct Progress {
    std::uint64_t size = 0;     // In bytes, with those in `payload`.
    std::uint64_t values = 1;   // Announced so far.
    std::uint64_t owed = 1;     // Values whose header is still to come.
    std::uint64_t payload = 0;  // Bytes to come before the next header.
    bool skipped = false;
  };

  std::string buffer_;
  std::size_t begin_ = 0;
  std::size_t at_ = 0;
  Progress value_;
};

}  // namespace branchseed::rpc
