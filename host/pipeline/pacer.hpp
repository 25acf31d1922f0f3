#pragma once

#include <optional>
#include <thread>

#include "pipeline/supervisor.hpp"

namespace lcdfx::pipeline {

/// Lets a file's frames by at their own speed.
class Pacer {
 public:
  /// Waits until the frame with this time is due, or the job stops.
  void wait_for(double seconds, const Supervisor& supervisor) {
    using namespace std::chrono_literals;
    const auto offset = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
    // After a pause or a stall it goes on from where it is, rather than racing to make up the time.
    if (!zero_ || Clock::now() > *zero_ + offset + 100ms) zero_ = Clock::now() - offset;
    const Clock::time_point due = *zero_ + offset;
    while (Clock::now() < due && !supervisor.stopping())
      std::this_thread::sleep_until(std::min(due, Clock::now() + 50ms));
  }

 private:
  std::optional<Clock::time_point> zero_;
};

}  // namespace lcdfx::pipeline
