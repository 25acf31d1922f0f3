#include "pipeline/source.hpp"

#include <cmath>

#include "effect/samples.hpp"
#include "media/pixel_formats.hpp"

namespace lcdfx::pipeline {
namespace {

bool has_see_through_pixel(const AVFrame& frame, const media::Conformance& conformance) {
  if ((av_pix_fmt_desc_get(media::stored_format(frame))->flags & AV_PIX_FMT_FLAG_ALPHA) == 0) return false;
  const media::FramePtr native = media::conformed(frame, conformance);
  const Frame view = media::view_of(*native);
  const float nearly_opaque = effect::to_float(250 << (view.format.bits + view.format.shift - 8));
  for (int y = 0; y < view.height; ++y) {
    for (int x = 0; x < view.width; ++x) {
      if (effect::word_at(view, effect::kAlpha, x, y) < nearly_opaque) return true;
    }
  }
  return false;
}

std::int64_t to_microseconds(double seconds) { return std::llround(std::min(seconds, 1e9) * 1e6); }

}  // namespace

Source::Source(const InputSettings& input, media::ReaderSettings settings)
    : reader_(std::make_unique<media::VideoReader>(input, std::move(settings))) {
  const AVFrame* first = reader_->peek();
  if (first == nullptr && !demuxer().failure().empty()) throw Error(demuxer().failure());
  if (first == nullptr) throw demuxer().undecodable();
  const AVStream& stream = demuxer().video();
  conformance_ = media::conformance_of(stream, *first);
  format_ = media::format_of(stream, *first);
  format_.size = conformance_.size;
  format_.pixel_aspect = conformance_.pixel_aspect;
  format_.frame_rate = demuxer().frame_rate();
  first_ticks_ = first->pts;
  // Broadcasts turn interlaced midway.
  interlaced_ = media::is_interlaced(*first) || stream.codecpar->field_order > AV_FIELD_PROGRESSIVE ||
                demuxer().clock_may_jump();
  transparent_ = has_see_through_pixel(*first, conformance_);

  // AVI and raw streams keep no times for showing frames, and their first may seem late by the decoder's
  // delay.
  const bool untimed =
      stream.start_time == AV_NOPTS_VALUE || std::string_view(demuxer().format().iformat->name) == "avi";
  const bool alone = demuxer().format().nb_streams == 1;
  origin_us_ = untimed && alone ? av_rescale_q(first_ticks_, stream.time_base, media::kMicroseconds)
                                : demuxer().origin_us();
  begin_at(origin_us_ + to_microseconds(input.start));
  span_.cuts_start = input.start > 0;
}

void Source::begin_at(std::int64_t time_us) {
  span_.begin_us = time_us;
  if (const std::optional<double> duration = settings().duration)
    span_.end_us = time_us + to_microseconds(*duration);
}

void Source::begin_no_sooner_than(std::int64_t ticks) {
  begin_at(std::max(span_.begin_us, av_rescale_q(ticks, format_.time_base, media::kMicroseconds)));
  span_.cuts_start = true;
}

void Source::make_pixels_square() {
  Size& size = conformance_.size;
  const double aspect = av_q2d(conformance_.pixel_aspect);
  const auto stretched = [](int side, double factor) {
    return static_cast<int>(std::lround(std::min<double>(side * factor, kMaxSide)));
  };
  size = aspect >= 1 ? Size{stretched(size.width, aspect), size.height}
                     : Size{size.width, stretched(size.height, 1 / aspect)};
  format_.size = size;
  format_.pixel_aspect = conformance_.pixel_aspect = {1, 1};
}

std::int64_t Source::first_ticks_from(std::int64_t time_us) const {
  // A frame whose time was rounded down to the millisecond still counts as on time.
  constexpr std::int64_t kRoundingUs = 600;
  return av_rescale_q_rnd(time_us - kRoundingUs, media::kMicroseconds, format_.time_base, AV_ROUND_UP);
}

double Source::expected_seconds() const {
  const std::optional<double> stated = demuxer().stated_seconds();
  const std::optional<double> duration = settings().duration;
  if (!stated) return duration.value_or(0);
  return std::min(*stated - std::max(settings().start, player_seconds(first_ticks_)),
                  duration.value_or(*stated));
}

double Source::player_seconds(std::int64_t ticks) const {
  return media::to_seconds(av_rescale_q(ticks, format_.time_base, media::kMicroseconds) - origin_us_,
                           media::kMicroseconds);
}

}  // namespace lcdfx::pipeline
