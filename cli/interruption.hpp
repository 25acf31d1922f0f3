#pragma once

#include <atomic>
#include <csignal>
#include <mutex>
#include <string>
#include <vector>

#include "lcdfx/job.hpp"

namespace lcdfx::cli {

/// Turns the first SIGINT, SIGTERM or SIGHUP into a cancelled Control, and a second into an exit at once.
class Interruption {
 public:
  /// The first call starts watching, for the rest of the process. Make it before starting threads.
  static Interruption& watch();

  /// 128 + the first signal, or 0 when none has come.
  static int exit_status();

  Control& control() { return control_; }

  /// Names a file or folder that must not be left behind by an exit at once.
  void remove_on_exit(const std::string& path);

 private:
  Interruption();
  [[noreturn]] void wait_for_signals();

  sigset_t signals_{};
  Control control_;
  std::mutex mutex_;
  std::vector<std::string> temporary_paths_;
};

}  // namespace lcdfx::cli
