#include "pipeline/segment_reader.hpp"

#include <cmath>

#include "effect/planner.hpp"
#include "media/pixel_formats.hpp"

namespace lcdfx::pipeline {

media::ReaderSettings reader_settings(const InputSettings& input, int threads, AVBufferRef* codec_device,
                                      const Supervisor& supervisor) {
  // A job's queues and threads hold eight frames, and FFmpeg adds five surfaces by itself.
  constexpr int kExtraSurfaces = 4;
  return {.threads = threads,
          .low_delay = input.realtime,
          .codec_device = codec_device,
          .frames_held = kExtraSurfaces,
          .stop = supervisor.stop_request()};
}

SegmentReader::SegmentReader(const Recipe& recipe, AVBufferRef* codec_device, Supervisor& supervisor)
    : recipe_(recipe), supervisor_(supervisor), reader_(&recipe.source->first_reader()) {
  const media::Demuxer& input = recipe.source->demuxer();
  if (!input.is_repeatable() || input.is_still_picture()) return;
  media::ReaderSettings settings =
      reader_settings(input.settings(), recipe.decode_threads, codec_device, supervisor);
  // A file never waits, so it stops between frames. Cut short, it would fail to open, or drain its decoder
  // past the end of a segment that still lacks frames.
  settings.stop = {};
  own_reader_ = std::make_unique<media::VideoReader>(input.settings(), std::move(settings));
  reader_ = own_reader_.get();
}

void SegmentReader::start(const Segment& segment) {
  const Meter::Timer timer(supervisor_.meter(), &StageSeconds::decode);
  segment_ = segment;
  next_number_ = segment.first_number;
  drained_ = finished_ = false;
  conformer_.emplace(recipe_.source->conformance(), reader_->time_base());
  if (segment.decode_from_ticks) reader_->seek(*segment.decode_from_ticks);
}

std::optional<SourceFrame> SegmentReader::next() {
  const Meter::Timer timer(supervisor_.meter(), &StageSeconds::decode);
  while (!finished_ && !supervisor_.stopping()) {
    media::FramePtr frame = next_conformed();
    if (!frame || frame->pts >= segment_.end_ticks) {
      finished_ = frame || !supervisor_.stopping();
      break;
    }
    const double seconds = recipe_.source->player_seconds(frame->pts);
    if (frame->pts >= segment_.begin_ticks) {
      finished_ = recipe_.one_frame;
      return SourceFrame{std::move(frame), next_number_++, !comes_too_soon(seconds)};
    }
    if (!segment_.decode_from_ticks) ++next_number_;
    const double lead = recipe_.source->player_seconds(segment_.begin_ticks) - seconds;
    if (lead <= effect::kGainSeconds && effect::feeds_gain(recipe_.look, seconds))
      return SourceFrame{std::move(frame), 0, false};
  }
  return std::nullopt;
}

media::FramePtr SegmentReader::next_conformed() {
  media::Conformer& conformer = conformer_.value();
  while (true) {
    if (media::FramePtr frame = conformer.pull(); frame || drained_) return frame;
    media::FramePtr decoded = reader_->read();
    drained_ = !decoded;
    if (decoded) decoded_on_gpu_ = decoded->hw_frames_ctx != nullptr;
    if (decoded && recipe_.needs.host_pictures) decoded = media::on_host(std::move(decoded));
    conformer.push(std::move(decoded));
  }
}

bool SegmentReader::comes_too_soon(double seconds) {
  if (recipe_.shortest_frame_seconds == 0) return false;
  const double slot =
      std::floor((seconds - recipe_.source->settings().start) / recipe_.shortest_frame_seconds + 0.5);
  if (slot < next_slot_) {
    supervisor_.notifier()(Severity::kNote,
                           "browsers slow a GIF down above 50 frames a second, so some frames are left out");
    return true;
  }
  next_slot_ = slot + 1;
  return false;
}

std::string SegmentReader::decoder_name() const {
  return std::string(reader_->decoder_name()) + (decoded_on_gpu_ ? " (NVDEC)" : "");
}

void SegmentReader::report_flaws() const {
  if (supervisor_.stopping()) return;
  const media::Flaws flaws = reader_->flaws();
  const std::string& name = reader_->demuxer().name();
  const media::Notify notify = supervisor_.notifier();
  if (flaws.damaged)
    notify(Severity::kWarning, name + ": damaged or cut off; every frame that decodes is kept");
  if (flaws.times_repaired)
    notify(Severity::kWarning, name + ": its timestamps repeat or go back; they were made to rise");
}

}  // namespace lcdfx::pipeline
