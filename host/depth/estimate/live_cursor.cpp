#include <sys/resource.h>
#include <unistd.h>

#include "depth/estimate/cursors.hpp"
#include "depth/latest.hpp"

namespace lcdfx::depth {
namespace {

class LiveCursor final : public Cursor {
 public:
  LiveCursor(const Estimation& estimation, const AVFrame& first_picture)
      : estimator_(estimation.new_estimator()) {
    map_ = estimator_.map_for(estimator_.add(first_picture, 0));
    follower_ = std::async(std::launch::async, [this] {
      lower_thread_priority();
      while (const std::optional<Arrival> arrival = arrivals_.wait())
        maps_.put(estimator_.map_for(estimator_.add(*arrival->picture, arrival->seconds)));
    });
  }

  ~LiveCursor() override { arrivals_.close(); }

  HeldMap at(const Moment& moment) override {
    // The follower ends early only by an error, which this passes on.
    if (follower_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) follower_.get();
    arrivals_.put({media::share(*moment.picture), moment.seconds});
    if (std::optional<HeldMap> newer = maps_.take()) map_ = std::move(*newer);
    return map_;
  }

 private:
  struct Arrival {
    media::FramePtr picture;
    double seconds;
  };

  Estimator estimator_;
  Latest<Arrival> arrivals_;
  Latest<HeldMap> maps_;
  HeldMap map_;
  /// Last, so that it is waited for before the others go.
  std::shared_future<void> follower_;
};

}  // namespace

void lower_thread_priority() {
  constexpr int kSteps = 10;
  const auto thread = static_cast<id_t>(gettid());
  setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + kSteps);
}

std::unique_ptr<Cursor> open_live_cursor(const Estimation& estimation, const AVFrame& first_picture) {
  return std::make_unique<LiveCursor>(estimation, first_picture);
}

}  // namespace lcdfx::depth
