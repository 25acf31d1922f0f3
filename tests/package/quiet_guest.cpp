// Uses the library in the ways that tempt FFmpeg and its encoders to print, and then looks at the signals.
// It says nothing unless something is wrong, so check.sh takes any output as a failure.
//
//   quiet-guest GOOD_VIDEO DAMAGED_VIDEO OUTPUT

#include <csignal>
#include <cstring>
#include <iostream>

#include <lcdfx/job.hpp>
#include <lcdfx/system.hpp>

namespace {

/// A letter for each signal: default, ignored or handled, and in capitals if it is blocked.
std::string signal_states() {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  std::string states;
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    const int kind = action.sa_handler == SIG_DFL ? 0 : (action.sa_handler == SIG_IGN ? 1 : 2);
    states += (sigismember(&blocked, number) == 1 ? "DIH" : "dih")[kind];
  }
  return states;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 4) return 2;
  const std::string before = signal_states();
  if (before.find_first_of("hH") != std::string::npos) std::cerr << "loading installed a handler\n";
  const auto check_signals = [&](const std::string& when) {
    const std::string now = signal_states();
    if (now != before) std::cerr << "signals changed " << when << ":\n" << before << '\n' << now << '\n';
  };

  const auto filter = [&](const std::string& input, const std::string& codec) {
    const lcdfx::Job job{
        .input = {.path = input},
        .output = {
            .path = arguments[3], .codec = codec, .quality = lcdfx::Quality::kDraft, .overwrite = true}};
    try {
      lcdfx::run(job);
      check_signals("with " + codec);
      return true;
    } catch (const lcdfx::Error&) {
      return false;
    }
  };
  for (const char* codec : {"h264", "hevc", "av1", "vp9"}) {
    if (!filter(arguments[1], codec)) std::cerr << codec << " failed\n";
  }
  filter(arguments[2], "h264");
  if (filter(arguments[0], "h264")) std::cerr << "a program was taken for a video\n";
  lcdfx::inspect_system();
  check_signals("by the end");
}
