// Which context the running code is in. The interpreter's lock guards all of this.
#pragma once

#include <Python.h>

#include <string>

namespace branchseed::python {

// A context's name, as the value of a context variable or as the process's default. While a label
// exists, some thread or task may be running under it.
class Label {
 public:
  // `scoped`: leave() will be called, so lines may wait for that to be written.
  Label(std::string name, bool scoped);
  Label(const Label&) = delete;
  Label& operator=(const Label&) = delete;
  ~Label();

  const std::string& name() const { return name_; }
  std::uint64_t serial() const { return serial_; }  // Never 0.
  bool lines_may_wait() const;
  void leave() { scoped_in_ = 0; }
  // Whoever still holds it falls back on the default.
  void end();
  bool ended() const { return ended_; }

 private:
  std::string name_;
  std::uint64_t serial_;
  int scoped_in_;  // The process in which its block is open. A forked child may never leave it.
  bool ended_ = false;
};

const Label& current_label();

// Whether no code can be running under another name than the current one, the empty name aside.
bool current_label_is_alone();

}  // namespace branchseed::python
