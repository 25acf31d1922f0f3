#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace lcdfx::cpu {

/// Shares numbered tasks among the caller and helper threads that sleep in between. OpenMP's would spin,
/// on cores that the encoder needs.
class ThreadPool {
 public:
  using Task = std::function<void(int task, int thread)>;

  explicit ThreadPool(int threads);
  ~ThreadPool();

  [[nodiscard]] int threads() const { return static_cast<int>(helpers_.size()) + 1; }

  /// Returns when all are done. A task must not throw.
  void run(int count, const Task& task);

 private:
  void take_tasks(std::unique_lock<std::mutex>& lock, int thread);

  std::mutex mutex_;
  std::condition_variable wake_, done_;
  const Task* task_ = nullptr;
  int count_ = 0;
  int next_ = 0;
  int finished_ = 0;
  bool closing_ = false;
  std::vector<std::jthread> helpers_;
};

}  // namespace lcdfx::cpu
