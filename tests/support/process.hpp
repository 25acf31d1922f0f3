#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "support/scratch.hpp"

namespace lcdfx::test {

using Arguments = std::vector<std::string>;

inline Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Splits at spaces, for the parts of a command that hold no file name.
Arguments words(const std::string& text);

struct Outcome {
  /// The exit status, or 128 + the signal that killed it.
  int status = 0;
  std::string out, err;
};

/// A running program, started without a shell. It is killed if the test does not wait for it.
class Process {
 public:
  /// Descriptors of -1 mean no input, and output that is kept for the Outcome.
  explicit Process(const Arguments& command, int input = -1, int output = -1);
  ~Process();

  [[nodiscard]] pid_t pid() const { return pid_; }
  void signal(int number) const;
  [[nodiscard]] std::string err_so_far() const { return read_file(logs_ / "err"); }
  Outcome wait();

 private:
  Scratch logs_;
  pid_t pid_ = 0;
};

inline Outcome run_program(const Arguments& command) { return Process(command).wait(); }

/// A program of this build, which stands beside the test.
std::string built_program(const std::string& name = "lcdfx");

inline Outcome run_lcdfx(const Arguments& arguments) {
  return run_program(Arguments{built_program()} + arguments);
}

/// Runs the ffmpeg program and returns its standard output. Throws if it fails.
std::string ffmpeg(const Arguments& arguments);

/// Polls until the condition holds. False after a wait so long that it never will.
bool eventually(const std::function<bool()>& condition);

}  // namespace lcdfx::test
