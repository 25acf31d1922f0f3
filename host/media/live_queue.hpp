#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

namespace lcdfx::media {

/// Hands items from a source that will not wait to a thread that may be slower.
///
/// A burst is kept, because a taker that is fast enough soon works it off. One that has not caught up within
/// the grace time is behind: the oldest items are dropped until it has to wait for one again.
template <class Item>
class LiveQueue {
 public:
  using Clock = std::chrono::steady_clock;

  explicit LiveQueue(Clock::duration grace = std::chrono::milliseconds(200)) : grace_(grace) {}

  /// `starts_afresh`: nothing from this item on needs one before it. Only what lies before such an item is
  /// ever dropped, so a very long run without one waits for room. False once the queue is closed.
  bool push(Item item, bool starts_afresh) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || starts_afresh || entries_.size() < kLongestRun; });
    if (closed_) return false;
    entries_.push_back({std::move(item), starts_afresh});
    if (!awaited_ || entries_.size() > kLongestBurst) drop_if_behind();
    lock.unlock();
    changed_.notify_all();
    return true;
  }

  /// Waits for an item. Nothing once the queue is closed and empty.
  std::optional<Item> pop() {
    std::unique_lock lock(mutex_);
    if (entries_.empty()) {
      awaited_ = true;
      changed_.wait(lock, [&] { return closed_ || !entries_.empty(); });
      awaited_ = false;
      // What piles up during the first item is the cost of starting, and already stale.
      if (started_) grace_end_ = Clock::now() + grace_;
    } else {
      drop_if_behind();
    }
    if (entries_.empty()) return std::nullopt;
    started_ = true;
    std::optional<Item> item(std::move(entries_.front().item));
    entries_.pop_front();
    changed_.notify_all();
    return item;
  }

  void close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

  [[nodiscard]] bool empty() const {
    const std::lock_guard lock(mutex_);
    return entries_.empty();
  }

  /// How many items have been dropped so far.
  [[nodiscard]] std::int64_t dropped() const {
    const std::lock_guard lock(mutex_);
    return dropped_;
  }

 private:
  static constexpr std::size_t kLongestBurst = 16;
  static constexpr std::size_t kLongestRun = 1024;

  struct Entry {
    Item item;
    bool starts_afresh;
  };

  void drop_if_behind() {
    if (entries_.size() <= kLongestBurst && Clock::now() < grace_end_) return;
    const auto newest = std::find_if(entries_.rbegin(), entries_.rend(),
                                     [](const Entry& entry) { return entry.starts_afresh; });
    if (newest == entries_.rend()) return;
    const auto kept = std::prev(newest.base());
    dropped_ += kept - entries_.begin();
    entries_.erase(entries_.begin(), kept);
  }

  Clock::duration grace_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Entry> entries_;
  Clock::time_point grace_end_;
  std::int64_t dropped_ = 0;
  bool awaited_ = false;
  bool started_ = false;
  bool closed_ = false;
};

}  // namespace lcdfx::media
