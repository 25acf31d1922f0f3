#include "pipeline/run.hpp"

#include <fmt/core.h>

#include "lcdfx/options.hpp"
#include "media/encoder_choice.hpp"
#include "media/overwriting.hpp"
#include "pipeline/ordered_writer.hpp"
#include "pipeline/production.hpp"

namespace lcdfx {
namespace {

constexpr std::int64_t kWaitingBytesPerJob = 64 << 20;

Report produce(const Job& job, const media::Destination& destination, pipeline::Supervisor& supervisor) {
  pipeline::Production production(job, destination, supervisor);
  const int wanted = production.wanted_jobs();
  std::vector<pipeline::Segment> segments;
  if (wanted > 1) segments = production.cutter().cut(wanted);
  production.staff(std::clamp(static_cast<int>(segments.size()), 1, wanted));
  // Only now, because a live input's start moves on while its lane opens.
  if (segments.size() <= 1) segments = {production.cutter().whole()};

  const std::unique_ptr<media::Output> output = media::open_output(production.output_request());
  production.recipe().relay->send_to(*output);
  pipeline::OrderedWriter writer(*output, production.crew().setup().jobs * kWaitingBytesPerJob);
  production.crew().render(segments, writer);

  const bool whole = writer.whole_segments() == segments.size();
  const bool discards = destination.kind == media::Destination::Kind::kNothing;
  const std::int64_t frames = discards ? production.report().frames : writer.frames_written();
  const std::string broke_off = production.source().demuxer().failure();
  if (frames == 0 && !broke_off.empty()) throw Error(broke_off);
  if (frames == 0 && whole) throw pipeline::no_frame_error(production.source());
  // Being stopped is how a live recording ends.
  const bool finished = production.source().demuxer().feed() != nullptr ? broke_off.empty() : whole;
  const media::Output::Result result = frames > 0 ? output->finish(finished) : media::Output::Result{};
  if (!broke_off.empty()) {
    const bool recorded = destination.location == media::Location::kFile && !result.path.empty();
    throw Error(broke_off + (recorded ? "; the recording so far is in " + result.path : ""));
  }
  Report report = production.report();
  report.output = result.path;
  report.output_bytes = result.bytes;
  report.frames = frames;
  report.cancelled = !whole;
  return report;
}

}  // namespace

Error pipeline::no_frame_error(const Source& source) {
  return Error(fmt::format("{}: no frame lies in the part that --start and --duration choose",
                           source.demuxer().name()));
}

Report pipeline::supervise(const Job& job, const Observer& observer, Control& control, const Task& task) {
  validate(job);
  media::refuse_overwriting({job.input.path, job.depth.source, job.depth.model, job.look.mask}, job.output);
  const media::Destination destination = media::find_destination(job.output);
  media::check_encoder_settings(job.output, destination);
  Supervisor supervisor(observer, control);
  try {
    return task(job, destination, supervisor);
  } catch (const Error&) {
    // A wait that is given up while things are still being opened looks like a failure to whatever waited.
    if (!control.cancelled() || supervisor.meter().report().frames > 0) throw;
    return {.cancelled = true};
  } catch (const std::bad_alloc&) {
    throw Error("out of memory; try fewer --jobs");
  } catch (const std::system_error& error) {
    throw Error(error.what());
  }
}

Report run(const Job& job, const Observer& observer, Control& control) {
  return pipeline::supervise(job, observer, control, produce);
}

Report run(const Job& job, const Observer& observer) {
  Control control;
  return run(job, observer, control);
}

}  // namespace lcdfx
