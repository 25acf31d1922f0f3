#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <future>

#include "depth/exr.hpp"
#include "depth/fit.hpp"
#include "media/locations.hpp"
#include "media/video_reader.hpp"

namespace lcdfx::depth {
namespace {

struct LoadedPicture {
  SharedFrame frame;
  media::Orientation orientation;
  std::string channel;
};

LoadedPicture load_picture(const std::string& path) {
  if (media::extension_of(path) == "exr") {
    ExrDepth exr = read_exr_depth(path);
    return {.frame = std::move(exr.frame), .channel = exr.channel};
  }
  media::VideoReader reader({.path = path}, {});
  const SharedFrame frame = reader.read();
  if (!frame) throw reader.demuxer().undecodable();
  return {frame, media::orientation_of(reader.demuxer().video(), *frame)};
}

class PictureStore final : public Store {
 public:
  PictureStore(std::vector<ListedPicture> pictures, const Request& request)
      : pictures_(std::move(pictures)),
        // A picture takes far longer to decode than a frame of video, so several are decoded at once.
        read_ahead_(std::clamp(request.video.cores, 2, 8)),
        ended_(request.notify) {
    const LoadedPicture first = load_picture(pictures_.front().path);
    facts_ = {.name = request.settings.source, .first = first.frame, .orientation = first.orientation};
    for (const ListedPicture& picture : pictures_) facts_.files.push_back(picture.path);
    if (!first.channel.empty()) facts_.details.push_back("channel " + first.channel);
    if (pictures_.size() == 1) return;
    facts_.needs.frame_numbers = true;
    facts_.details.push_back(fmt::format("{} pictures", pictures_.size()));
    report_gaps(request.notify);
    check_length(facts_.name, static_cast<double>(pictures_.size()) / av_q2d(request.video.frame_rate),
                 request);
  }

  void visit_samples(const std::function<void(const SharedFrame&)>& use) override {
    const std::size_t count = std::min<std::size_t>(kSampleFrames, pictures_.size());
    for (std::size_t i = 0; i < count; ++i) use(load(i * pictures_.size() / count));
  }

  std::unique_ptr<Feed> open_feed() override { return std::make_unique<PictureFeed>(*this); }

 private:
  class PictureFeed final : public Feed {
   public:
    explicit PictureFeed(PictureStore& store) : store_(store) {}

    SharedFrame at(const Moment& moment) override {
      const std::size_t wanted = store_.place_of(moment.number);
      for (; first_ < wanted && !loading_.empty(); ++first_) loading_.pop_front();
      first_ = wanted;
      // The window opens gradually, so that a single frame costs a single picture.
      window_ = std::min(window_ + 1, store_.read_ahead_);
      while (loading_.size() < std::min(window_, store_.pictures_.size() - first_)) {
        loading_.emplace_back(
            std::async(std::launch::async, &PictureStore::load, &store_, first_ + loading_.size()));
      }
      return loading_.front().get();
    }

   private:
    PictureStore& store_;
    std::size_t first_ = 0;
    std::size_t window_ = 0;
    std::deque<std::shared_future<SharedFrame>> loading_;
  };

  [[nodiscard]] SharedFrame load(std::size_t place) const {
    return place == 0 ? facts_.first : load_picture(pictures_[place].path).frame;
  }

  std::size_t place_of(std::int64_t frame) {
    if (pictures_.size() > 1 && frame > pictures_.back().frame) {
      ended_.give(fmt::format("{}: the depth ends after {} frames, before the video; its last picture holds",
                              facts_.name, pictures_.back().frame + 1));
    }
    const auto after =
        std::ranges::upper_bound(pictures_, std::max<std::int64_t>(frame, 0), {}, &ListedPicture::frame);
    return after - pictures_.begin() - 1;
  }

  void report_gaps(const media::Notify& notify) const {
    const auto gap = std::ranges::adjacent_find(
        pictures_, [](const ListedPicture& a, const ListedPicture& b) { return b.frame != a.frame + 1; });
    if (gap == pictures_.end()) return;
    notify(Severity::kWarning,
           fmt::format(
               "{}: {} missing from the numbered pictures, the first after {}; the one before a gap holds",
               facts_.name, pictures_.back().frame + 1 - std::ssize(pictures_),
               std::filesystem::path(gap->path).filename().string()));
  }

  std::vector<ListedPicture> pictures_;
  std::size_t read_ahead_;
  WarningOnce ended_;
};

}  // namespace

std::unique_ptr<Store> open_picture_store(std::vector<ListedPicture> pictures, const Request& request) {
  return std::make_unique<PictureStore>(std::move(pictures), request);
}

}  // namespace lcdfx::depth
