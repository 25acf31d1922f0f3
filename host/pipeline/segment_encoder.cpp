#include "pipeline/segment_encoder.hpp"

#include <algorithm>
#include <cmath>

#include "media/versions.hpp"

namespace lcdfx::pipeline {
namespace {

bool have_one_header(const AVCodecParameters& one, const AVCodecParameters& other) {
  return std::equal(one.extradata, one.extradata + one.extradata_size, other.extradata,
                    other.extradata + other.extradata_size);
}

}  // namespace

SegmentEncoder::SegmentEncoder(const Recipe& recipe, const Station& station, Supervisor& supervisor)
    : recipe_(recipe),
      supervisor_(supervisor),
      gpu_frames_(media::make_gpu_frames(recipe.encoder, station.codec_device.get())) {
  if (recipe.encoder.codec != nullptr) stream_ = encoder_.emplace(recipe.encoder, gpu_frames()).parameters();
}

void SegmentEncoder::deliver(Work& work, SegmentSink& sink) {
  if (!work.source.frame) {
    if (encoder_ && !supervisor_.failed()) send(work.segment, nullptr, sink);
    encoder_.reset();
    sink.end(work.segment, work.segment_is_whole && !supervisor_.failed());
    return;
  }
  if (!work.source.shown || supervisor_.failed()) return;
  const double seconds =
      media::to_seconds(media::duration_of(*work.source.frame), recipe_.source->format().time_base);
  set_output_time(*work.canvas.frame, *work.source.frame);
  work.source.frame.reset();
  if (recipe_.encoder.codec != nullptr) send(work.segment, std::move(work.canvas.frame), sink);
  supervisor_.meter().count_frame(seconds);
}

void SegmentEncoder::set_output_time(AVFrame& output, const AVFrame& source) const {
  const AVRational from = recipe_.source->format().time_base;
  const AVRational to = recipe_.encoder.format.time_base;
  const std::int64_t begin = av_rescale_q(recipe_.source->span().begin_us, media::kMicroseconds, to);
  output.pts = std::max<std::int64_t>(0, av_rescale_q(source.pts, from, to) - begin);
  media::duration_of(output) = av_rescale_q(media::duration_of(source), from, to);
  if (recipe_.shortest_frame_seconds > 0) {
    const double slot_ticks = recipe_.shortest_frame_seconds / av_q2d(to);
    output.pts = std::llround(std::floor(static_cast<double>(output.pts) / slot_ticks + 0.5) * slot_ticks);
  }
}

void SegmentEncoder::send(std::size_t segment, media::FramePtr frame, SegmentSink& sink) {
  const Clock::time_point start = Clock::now();
  if (!encoder_ &&
      !have_one_header(*encoder_.emplace(recipe_.encoder, gpu_frames()).parameters(), *stream_)) {
    throw Error("the encoder's headers differ from one segment to the next; add --jobs 1");
  }
  double writing = 0;
  encoder_.value().encode(std::move(frame), [&](media::PacketPtr packet) {
    const Clock::time_point before = Clock::now();
    sink.write(segment, std::move(packet));
    writing += seconds_since(before);
  });
  supervisor_.meter().add(&StageSeconds::write, writing);
  supervisor_.meter().add(&StageSeconds::encode, seconds_since(start) - writing);
}

}  // namespace lcdfx::pipeline
