#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "depth/fit.hpp"
#include "depth/timed_reader.hpp"
#include "media/frame_index.hpp"

namespace lcdfx::depth {
namespace {

/// Enough decoder threads to outrun the video's own decoder.
int threads_for_map(const AVCodecParameters& map, int cores) {
  constexpr std::size_t kPixelsPerThread = 250'000;
  constexpr int kMostThreads = 8;
  const AVCodecDescriptor* codec = avcodec_descriptor_get(map.codec_id);
  const bool lossless = codec != nullptr && (codec->props & AV_CODEC_PROP_LOSSY) == 0;
  const std::size_t work = area_of({map.width, map.height}) * (lossless ? 8 : 1);
  return std::clamp(static_cast<int>(1 + work / kPixelsPerThread), 1, std::clamp(cores, 1, kMostThreads));
}

std::optional<double> length_of(const media::Demuxer& demuxer, const Clock& clock) {
  const std::optional<double> end = demuxer.stated_seconds();
  if (!end || !demuxer.is_repeatable()) return std::nullopt;
  return *end + media::to_seconds(demuxer.origin_us(), media::kMicroseconds) -
         media::to_seconds(clock.first_ticks, demuxer.video().time_base);
}

class VideoStore final : public Store {
 public:
  VideoStore(const InputSettings& input, const Request& request)
      : input_(input), request_(request), spare_reader_(open_reader()) {
    clock_ = clock_of(*spare_reader_, request.stop);
    const media::Demuxer& demuxer = spare_reader_->demuxer();
    facts_.name = demuxer.name();
    if (input.video_track) facts_.name += fmt::format(", track {}", *input.video_track);
    facts_.needs.video_track = input.video_track;
    facts_.first = media::share(*spare_reader_->peek());
    facts_.orientation = media::orientation_of(demuxer.video(), *facts_.first);
    repeatable_ = demuxer.is_repeatable();
    still_ = demuxer.is_still_picture();
    rate_ = demuxer.frame_rate();
    seconds_ = length_of(demuxer, clock_);
    facts_.needs.one_cursor = !repeatable_;
    if (!repeatable_) return;
    facts_.files = {input.path};
    threads_ = threads_for_map(*demuxer.video().codecpar, request.video.cores);
    if (!still_) choose_pairing();
    if (still_ || threads_ > 1) spare_reader_.reset();
  }

  void visit_samples(const std::function<void(const SharedFrame&)>& use) override {
    use(facts_.first);
    if (still_ || !seconds_) return;
    TimedReader reader(open_reader(), clock_);
    for (int i = 1; i < kSampleFrames; ++i) use(reader.nearest(*seconds_ * i / kSampleFrames));
  }

  std::unique_ptr<Feed> open_feed() override {
    if (still_) return std::make_unique<StillFeed>(facts_.first);
    std::unique_ptr<media::VideoReader> reader;
    {
      const std::lock_guard lock(spare_mutex_);
      reader = std::move(spare_reader_);
    }
    if (!reader && !repeatable_) throw Error(facts_.name + ": can be read only once; use --jobs 1");
    return std::make_unique<TimedFeed>(*this, reader ? std::move(reader) : open_reader());
  }

 private:
  class StillFeed final : public Feed {
   public:
    explicit StillFeed(SharedFrame frame) : frame_(std::move(frame)) {}
    SharedFrame at(const Moment& /*moment*/) override { return frame_; }

   private:
    SharedFrame frame_;
  };

  class TimedFeed final : public Feed {
   public:
    TimedFeed(VideoStore& store, std::unique_ptr<media::VideoReader> reader)
        : store_(store), reader_(std::move(reader), store.clock_) {}

    SharedFrame at(const Moment& moment) override {
      const double seconds = store_.map_seconds(moment);
      SharedFrame frame = reader_.nearest(seconds);
      store_.warn_of_flaws(reader_, seconds);
      return frame;
    }

   private:
    VideoStore& store_;
    TimedReader reader_;
  };

  [[nodiscard]] std::unique_ptr<media::VideoReader> open_reader() const {
    return std::make_unique<media::VideoReader>(
        input_, media::ReaderSettings{.threads = threads_, .stop = request_.stop});
  }

  /// Some tools write 29.97 frames a second as 29, so equal counts are trusted over times.
  void choose_pairing() {
    const VideoFacts& video = request_.video;
    if (video.repeatable && av_cmp_q(rate_, video.frame_rate) != 0 && counts_may_be_equal()) {
      media::FrameIndex map = media::scan_frames(input_, request_.stop);
      const media::FrameIndex pictures = media::scan_frames(video.input, request_.stop);
      if (map.count == pictures.count && map.has_constant_rate() && pictures.has_constant_rate())
        index_ = std::move(map);
    }
    facts_.needs.frame_numbers = !index_.frames.empty();
    if (facts_.needs.frame_numbers) {
      facts_.details = {"matched frame by frame"};
    } else if (seconds_) {
      check_length(facts_.name, *seconds_ - 1 / av_q2d(rate_), request_);
    }
  }

  /// Spares a scan of both files where their headers already differ widely.
  [[nodiscard]] bool counts_may_be_equal() const {
    if (!seconds_ || !request_.video.stated_seconds) return true;
    const double map = *seconds_ * av_q2d(rate_);
    const double video = *request_.video.stated_seconds * av_q2d(request_.video.frame_rate);
    return std::abs(map - video) < video / 4 + 100;
  }

  [[nodiscard]] double map_seconds(const Moment& moment) const {
    if (index_.frames.empty()) return moment.seconds;
    const std::int64_t number = std::clamp<std::int64_t>(moment.number, 0, index_.count - 1);
    return media::to_seconds(index_.frames[number] - index_.frames.front(), index_.time_base);
  }

  void warn_of_flaws(const TimedReader& reader, double seconds) {
    if (request_.stop && request_.stop()) return;
    if (reader.reader().flaws().damaged)
      damaged_.give(facts_.name + ": the depth map is damaged; the nearest frames that decode are used");
    const std::optional<double> last = reader.last_seconds();
    const double period = 1 / av_q2d(rate_);
    if (last && seconds > *last + std::max(period / 2, period - 0.5 / av_q2d(request_.video.frame_rate))) {
      ended_.give(fmt::format("{}: the depth map ends at {:.2f} s, before the video; its last frame holds",
                              facts_.name, *last + period));
    }
  }

  InputSettings input_;
  Request request_;
  int threads_ = 1;
  /// The reader that took the first look. It serves the first feed, and a pipe has no other.
  std::unique_ptr<media::VideoReader> spare_reader_;
  std::mutex spare_mutex_;
  Clock clock_;
  bool repeatable_ = false;
  bool still_ = false;
  AVRational rate_{};
  std::optional<double> seconds_;
  /// Has frames only when they are matched by number.
  media::FrameIndex index_;
  WarningOnce ended_{request_.notify};
  WarningOnce damaged_{request_.notify};
};

}  // namespace

std::unique_ptr<Store> open_video_store(const InputSettings& input, const Request& request) {
  return std::make_unique<VideoStore>(input, request);
}

}  // namespace lcdfx::depth
