#pragma once

#include <deque>

#include "media/output.hpp"

namespace lcdfx::pipeline {

/// Carries the sound and subtitles of an input that can be read only once, as the video's reader meets them.
/// Those that come before the output is open wait here.
class Relay {
 public:
  void take(media::PacketPtr packet) {
    if (output_ != nullptr) return output_->write_other(std::move(packet));
    early_.push_back(std::move(packet));
  }

  void take(std::deque<media::PacketPtr> packets) {
    for (media::PacketPtr& packet : packets) take(std::move(packet));
  }

  void send_to(media::Output& output) {
    output_ = &output;
    take(std::exchange(early_, {}));
  }

 private:
  std::deque<media::PacketPtr> early_;
  media::Output* output_ = nullptr;
};

}  // namespace lcdfx::pipeline
