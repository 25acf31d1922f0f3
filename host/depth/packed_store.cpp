#include <fmt/core.h>

#include <algorithm>

#include "depth/scaler.hpp"
#include "depth/store.hpp"
#include "media/locations.hpp"
#include "media/pixel_formats.hpp"

namespace lcdfx::depth {
namespace {

SharedFrame part_of(const AVFrame& whole, const Region& region) {
  media::FramePtr part = media::on_host(media::share(whole));
  part->crop_left = region.left;
  part->crop_top = region.top;
  part->crop_right = part->width - region.left - region.size.width;
  part->crop_bottom = part->height - region.top - region.size.height;
  media::check(av_frame_apply_cropping(part.get(), AV_FRAME_CROP_UNALIGNED), "--depth: splitting a frame");
  return part;
}

/// Depth Anything V2 parts the halves with a white band. Returns its width, or 0.
int gap_between_halves(const AVFrame& whole) {
  constexpr int kGap = 50;
  constexpr int kBlur = 6;  // A codec smears each edge about this far.
  constexpr int kStrip = kGap + 4 * kBlur;
  if (whole.width <= kStrip) return 0;
  const SharedFrame middle = part_of(whole, {(whole.width - kStrip) / 2, 0, {kStrip, whole.height}});
  Scaler scaler(AV_PIX_FMT_GRAY8, SWS_POINT);
  const AVFrame& grey = scaler.scale(*middle, size_of(*middle));
  const auto is_white = [&](int first_column, int columns) {
    for (int y = 0; y < grey.height; ++y) {
      const std::span row(bytes_of_row(grey, y) + first_column, columns);
      if (std::ranges::min(row) < 220) return false;
    }
    return true;
  };
  return is_white(3 * kBlur, kGap - 2 * kBlur) && !is_white(0, kStrip) ? kGap : 0;
}

class PackedFeed final : public Feed {
 public:
  explicit PackedFeed(Region region) : region_(region) {}
  SharedFrame at(const Moment& moment) override { return part_of(*moment.picture, region_); }

 private:
  Region region_;
};

class PackedStore final : public Store {
 public:
  PackedStore(Side side, const Request& request) {
    const AVFrame& whole = *request.video.first_picture;
    const bool across = side == Side::kLeft || side == Side::kRight;
    const int gap = across ? gap_between_halves(whole) : 0;
    const int length = across ? whole.width : whole.height;
    const int half = (length - gap) / 2;
    facts_.name = fmt::format("{}, {}", media::display_name(request.video.input.path, "standard input"),
                              request.settings.source);
    if (half < 2) throw Error(facts_.name + ": the frame is too small to hold both a picture and its depth");

    const auto region = [&](int first, int end) {
      return across ? Region{first, 0, {end - first, whole.height}}
                    : Region{0, first, {whole.width, end - first}};
    };
    const int second = length - half;
    const bool depth_first = side == Side::kLeft || side == Side::kAbove;
    depth_ = depth_first ? region(0, half) : region(second, length);
    facts_.needs = {.host_pictures = true,
                    .picture_region = depth_first ? region(second + second % 2, length) : region(0, half)};
    facts_.first = part_of(whole, depth_);
    facts_.upright = true;
    facts_.usual_kind = DepthKind::kInverse;
    if (gap > 0) facts_.details.push_back(fmt::format("past a gap of {} pixels", gap));
  }

  std::unique_ptr<Feed> open_feed() override { return std::make_unique<PackedFeed>(depth_); }

 private:
  Region depth_;
};

}  // namespace

std::unique_ptr<Store> open_packed_store(Side side, const Request& request) {
  return std::make_unique<PackedStore>(side, request);
}

}  // namespace lcdfx::depth
