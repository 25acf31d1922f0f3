#include "pipeline/ordered_writer.hpp"

#include <utility>

namespace lcdfx::pipeline {

void OrderedWriter::write(std::size_t segment, media::PacketPtr packet) {
  std::unique_lock lock(mutex_);
  moved_on_.wait(lock,
                 [&] { return closed_ || segment == current_ || waiting_bytes_ < most_waiting_bytes_; });
  if (closed_) return;
  if (segment == current_) return pass_on(std::move(packet));
  waiting_bytes_ += packet->size;
  waiting_[segment].packets.push_back(std::move(packet));
}

void OrderedWriter::end(std::size_t segment, bool whole) {
  const std::lock_guard lock(mutex_);
  waiting_[segment].whole = whole;
  while (!closed_) {
    Waiting& next = waiting_[current_];
    for (media::PacketPtr& packet : std::exchange(next.packets, {})) {
      waiting_bytes_ -= packet->size;
      pass_on(std::move(packet));
    }
    if (!next.whole) break;
    closed_ = !*next.whole;
    if (!closed_) waiting_.erase(current_++);
  }
  moved_on_.notify_all();
}

void OrderedWriter::abandon() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  moved_on_.notify_all();
}

void OrderedWriter::pass_on(media::PacketPtr packet) {
  output_.write_video(std::move(packet));
  ++frames_written_;
}

}  // namespace lcdfx::pipeline
