#include "pipeline/lane.hpp"

namespace lcdfx::pipeline {

Lane::Lane(const Recipe& recipe, Station& station, Supervisor& supervisor)
    : recipe_(recipe),
      station_(station),
      supervisor_(supervisor),
      encoder_(recipe, station, supervisor),
      painter_(recipe, station, supervisor, encoder_.gpu_frames()) {}

void Lane::read(Schedule& schedule, AVBufferRef* codec_device, const std::function<bool(Work&)>& pass_on) {
  SegmentReader& reader =
      reader_.emplace(recipe_, recipe_.needs.host_pictures ? nullptr : codec_device, supervisor_);
  for (std::size_t segment = 0;
       !supervisor_.stopping() && (segment = schedule.taken++) < schedule.segments.size();) {
    reader.start(schedule.segments[segment]);
    while (std::optional<SourceFrame> frame = reader.next()) {
      if (!schedule.has_first_frame.exchange(true)) schedule.on_first_frame(reader.decoder_name());
      Work work{segment, *std::move(frame)};
      if (!pass_on(work)) return;
    }
    Work end{.segment = segment, .segment_is_whole = reader.finished_segment()};
    pass_on(end);
  }
  reader.report_flaws();
}

}  // namespace lcdfx::pipeline
