#include "depth/estimate/cursors.hpp"

namespace lcdfx::depth {
namespace {

class FileCursor final : public Cursor {
 public:
  FileCursor(const Estimation& estimation, Clock clock)
      : estimation_(estimation),
        clock_(clock),
        reader_(estimation.request.video.input,
                {.threads = std::clamp(estimation.request.video.cores / 4, 1, 4),
                 .stop = estimation.request.stop}) {}

  HeldMap at(const Moment& moment) override {
    // One key ahead is for filling in. The second keeps the model busy meanwhile.
    constexpr int kKeysAhead = 2;
    constexpr double kSameSeconds = 1e-4;
    const double start = Estimator::look_back_start(moment.seconds);
    if (!estimator_ || (!ended_ && start > views_.back().seconds)) restart(start);
    do {
      while (views_.size() > 1 && views_[1].seconds <= moment.seconds + kSameSeconds) views_.pop_front();
    } while ((views_.empty() || estimator_->keys_after(views_.front()) < kKeysAhead) && add_next(start));
    if (views_.empty())
      throw Error(reader_.demuxer().name() + ": cannot be read a second time for its depth");
    return estimator_->map_for(views_.front());
  }

 private:
  void restart(double start) {
    if (clock_.seekable && start > (views_.empty() ? 0 : views_.back().seconds) + kLeapSeconds) {
      reader_.seek(clock_.ticks_at(start, reader_.time_base()));
      conformer_.reset();
    }
    if (!conformer_) conformer_.emplace(estimation_.request.video.conformance, reader_.time_base());
    estimator_.emplace(estimation_.new_estimator());
    views_.clear();
  }

  /// False at the end of the video.
  bool add_next(double start) {
    while (true) {
      if (const media::FramePtr upright = conformer_->pull()) {
        const double seconds = clock_.seconds_at(upright->pts, reader_.time_base());
        if (seconds < start) continue;
        views_.push_back(estimator_->add(*upright, seconds));
        return true;
      }
      if (ended_) return false;
      media::FramePtr frame = reader_.read();
      ended_ = !frame;
      conformer_->push(std::move(frame));
    }
  }

  const Estimation& estimation_;
  Clock clock_;
  media::VideoReader reader_;
  std::optional<media::Conformer> conformer_;
  bool ended_ = false;
  std::optional<Estimator> estimator_;
  /// The frame of the last moment, and those read past it.
  std::deque<Estimator::View> views_;
};

}  // namespace

std::unique_ptr<Cursor> open_file_cursor(const Estimation& estimation, Clock clock) {
  return std::make_unique<FileCursor>(estimation, clock);
}

}  // namespace lcdfx::depth
