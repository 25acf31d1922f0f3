#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

namespace lcdfx::depth {

/// Hands a value from one thread to another. A new one replaces the last, so the giver never waits.
template <class Value>
class Latest {
 public:
  void put(Value value) {
    std::optional<Value> replaced;  // Freed outside the lock.
    {
      const std::lock_guard lock(mutex_);
      replaced = std::exchange(value_, std::move(value));
    }
    changed_.notify_one();
  }

  /// Nothing if no value has come since the last one was taken.
  std::optional<Value> take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(value_, std::nullopt);
  }

  /// Nothing once it is closed.
  std::optional<Value> wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || value_; });
    return closed_ ? std::nullopt : std::exchange(value_, std::nullopt);
  }

  void close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Value> value_;
  bool closed_ = false;
};

}  // namespace lcdfx::depth
