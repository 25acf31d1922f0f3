#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iterator>
#include <sstream>
#include <thread>

namespace lcdfx::test {

Arguments words(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

Process::Process(const Arguments& command, int input, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto connect = [&](int target, int descriptor, const std::string& path, int flags) {
    if (descriptor >= 0) return posix_spawn_file_actions_adddup2(&actions, descriptor, target);
    return posix_spawn_file_actions_addopen(&actions, target, path.c_str(), flags, 0600);
  };
  connect(STDIN_FILENO, input, "/dev/null", O_RDONLY);
  connect(STDOUT_FILENO, output, logs_ / "out", O_WRONLY | O_CREAT);
  connect(STDERR_FILENO, -1, logs_ / "err", O_WRONLY | O_CREAT);
  Arguments copies = command;
  std::vector<char*> pointers;
  for (std::string& word : copies) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  const int failure = posix_spawnp(&pid_, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), command[0]);
}

Process::~Process() {
  if (pid_ == 0) return;
  signal(SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Process::signal(int number) const {
  if (pid_ != 0) kill(pid_, number);
}

Outcome Process::wait() {
  int status = 0;
  waitpid(pid_, &status, 0);
  pid_ = 0;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(logs_ / "out"),
          err_so_far()};
}

std::string built_program(const std::string& name) {
  return (std::filesystem::read_symlink("/proc/self/exe").parent_path() / name).string();
}

std::string ffmpeg(const Arguments& arguments) {
  Outcome outcome = run_program(words("ffmpeg -nostdin -v error -y") + arguments);
  if (outcome.status != 0) throw std::runtime_error("ffmpeg: " + outcome.err);
  return std::move(outcome.out);
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

}  // namespace lcdfx::test
