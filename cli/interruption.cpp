#include "interruption.hpp"

#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <thread>

#include "console.hpp"

namespace lcdfx::cli {
namespace {

constexpr int kSignalStatusBase = 128;

/// `timeout` and `sudo` deliver one request twice, to the process and to its group.
constexpr std::chrono::milliseconds kEchoTime{250};

std::atomic<int> first_signal = 0;
std::atomic<pthread_t> waiting_thread;

/// Threads that a library started while loading block nothing, and a signal may land on one of them.
void pass_to_waiting_thread(int number) { pthread_kill(waiting_thread, number); }

bool is_ignored(int number) {
  struct sigaction current {};
  sigaction(number, nullptr, &current);
  return current.sa_handler == SIG_IGN;
}

}  // namespace

Interruption& Interruption::watch() {
  static auto* const kInstance = new Interruption();
  return *kInstance;
}

int Interruption::exit_status() { return first_signal == 0 ? 0 : kSignalStatusBase + first_signal; }

Interruption::Interruption() {
  std::vector<int> numbers{SIGINT, SIGTERM};
  // Under nohup, a closed terminal must not end the job.
  if (!is_ignored(SIGHUP)) numbers.push_back(SIGHUP);
  sigemptyset(&signals_);
  for (const int number : numbers) sigaddset(&signals_, number);
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);

  std::thread thread([this] { wait_for_signals(); });
  waiting_thread = thread.native_handle();
  thread.detach();
  for (const int number : numbers) std::signal(number, pass_to_waiting_thread);
}

void Interruption::remove_on_exit(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  temporary_paths_.push_back(path);
}

void Interruption::wait_for_signals() {
  int number = 0;
  sigwait(&signals_, &number);
  const auto first_time = std::chrono::steady_clock::now();
  first_signal = number;
  control_.cancel();
  // Not from this thread: a standard error that nobody reads must not keep the second signal waiting.
  std::thread([] {
    std::this_thread::sleep_for(kEchoTime);
    console::note("Stopping: finishing what is done so far. Interrupt again to drop it.");
  }).detach();

  // A closing terminal may hang up more than once, and nobody is there to have meant it.
  do {
    sigwait(&signals_, &number);
  } while (number == SIGHUP || std::chrono::steady_clock::now() - first_time < kEchoTime);

  const std::scoped_lock lock(mutex_);
  std::error_code already_gone;
  for (const std::string& path : temporary_paths_) std::filesystem::remove_all(path, already_gone);
  _exit(kSignalStatusBase + number);
}

}  // namespace lcdfx::cli
