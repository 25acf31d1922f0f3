#include "cpu/thread_pool.hpp"

namespace lcdfx::cpu {

ThreadPool::ThreadPool(int threads) {
  for (int thread = 1; thread < threads; ++thread) {
    helpers_.emplace_back([this, thread] {
      std::unique_lock lock(mutex_);
      while (!closing_) {
        take_tasks(lock, thread);
        wake_.wait(lock, [&] { return closing_ || next_ < count_; });
      }
    });
  }
}

ThreadPool::~ThreadPool() {
  const std::lock_guard lock(mutex_);
  closing_ = true;
  wake_.notify_all();
}

void ThreadPool::run(int count, const Task& task) {
  std::unique_lock lock(mutex_);
  task_ = &task;
  count_ = count;
  next_ = finished_ = 0;
  if (count > 1) wake_.notify_all();
  take_tasks(lock, 0);
  done_.wait(lock, [&] { return finished_ == count_; });
}

void ThreadPool::take_tasks(std::unique_lock<std::mutex>& lock, int thread) {
  while (next_ < count_) {
    const int index = next_++;
    lock.unlock();
    (*task_)(index, thread);
    lock.lock();
    if (++finished_ == count_) done_.notify_one();
  }
}

}  // namespace lcdfx::cpu
