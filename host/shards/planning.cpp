#include "shards/planning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <random>

#include "lcdfx/system.hpp"
#include "pipeline/run.hpp"
#include "shards/sameness.hpp"
#include "shards/stream_description.hpp"

namespace lcdfx::shards {
namespace {

Error cannot_cut(const std::string& name, const std::string& reason) {
  return Error::usage(
      fmt::format("{}: cannot be cut into segments, as --resume and plan need: {}", name, reason));
}

std::map<std::string, std::vector<Fingerprint>> take_fingerprints(const FileLists& files,
                                                                  const media::StopRequested& stop) {
  std::map<std::string, std::vector<Fingerprint>> fingerprints;
  for (const auto& [option, paths] : files) {
    for (const std::string& path : paths) fingerprints[option].push_back(take_fingerprint(path, stop));
  }
  return fingerprints;
}

std::vector<PlannedSegment> cut_for_shards(pipeline::Production& production, int shards,
                                           const media::Notify& notify) {
  constexpr double kShortSeconds = 5;
  constexpr double kLongSeconds = 60;
  const media::FrameIndex& index = production.cutter().index();
  const auto frames_in = [&](const pipeline::Segment& cut) {
    return index.count_before(cut.end_ticks) - index.count_before(cut.begin_ticks);
  };
  const std::int64_t frames = frames_in(production.cutter().whole());
  if (frames <= 0) throw pipeline::no_frame_error(production.source());
  const double rate = av_q2d(production.source().format().frame_rate);
  const auto short_frames = std::min<std::int64_t>(std::llround(kShortSeconds * rate), frames / shards / 2);

  std::vector<PlannedSegment> segments;
  for (const pipeline::Segment& cut :
       production.cutter().cut(shards * production.wanted_jobs(), std::max<std::int64_t>(1, short_frames))) {
    segments.push_back({cut, frames_in(cut)});
  }
  const double longest =
      static_cast<double>(std::ranges::max(segments, {}, &PlannedSegment::frames).frames) / rate;
  if (longest > kLongSeconds) {
    notify(Severity::kWarning,
           fmt::format("{}: its keyframes are far apart, so a segment is up to {:.0f} s long",
                       production.source().demuxer().name(), longest));
  }
  return segments;
}

Dictionary staff_for(pipeline::Production& production, std::size_t segments) {
  production.staff(static_cast<int>(std::clamp<std::size_t>(segments, 1, production.wanted_jobs())));
  const media::OutputRequest request = production.output_request();
  Dictionary stream = describe_stream(*request.video, request.format);
  stream["container"] = request.destination.format;
  return stream;
}

}  // namespace

void refuse_streams(const Job& job, const media::Destination& destination) {
  for (const std::string& path : {job.input.path, job.depth.source}) {
    if (media::locate(path) != media::Location::kFile) {
      throw cannot_cut(media::display_name(path, "standard input"),
                       "it can be read only once; save it as a file first");
    }
  }
  if (destination.kind != media::Destination::Kind::kContainer ||
      destination.location != media::Location::kFile)
    throw Error::usage(destination.name + ": --resume and plan write one video file, such as out.mp4");
  // FFmpeg hands this muxer pointers to frames, which mean nothing in a file.
  if (destination.format == "yuv4mpegpipe") {
    throw Error::usage(destination.name +
                       ": --resume and plan cannot write YUV4MPEG; use .mkv with --quality lossless");
  }
}

Manifest draw_up(const Job& job, int shards, pipeline::Production& production,
                 pipeline::Supervisor& supervisor) {
  // Both read the whole input. Side by side, it comes from the disk only once.
  std::atomic<bool> refused = false;
  auto fingerprints = std::async(std::launch::async, [&, files = all_files(job, production.recipe().depth)] {
    return take_fingerprints(files, [&] { return refused || supervisor.stopping(); });
  });
  const std::string obstacle = production.cutter().obstacle();
  // A scan that was stopped looks like that of a shorter file.
  if (supervisor.stopping()) throw Error("interrupted");
  refused = !obstacle.empty();
  if (refused) throw cannot_cut(job.input.path, obstacle);

  std::random_device random;
  Manifest manifest{.id = fmt::format("{:08x}{:08x}", random(), random()),
                    .lcdfx_version = version(),
                    .settings = recorded_settings(job),
                    .segments = cut_for_shards(production, shards, supervisor.notifier())};
  deal_segments(manifest, shards);
  manifest.stream = staff_for(production, (manifest.segments.size() + shards - 1) / shards);
  const media::EncoderSpec& encoder = production.recipe().encoder;
  manifest.encoder = encoder.codec->name;
  manifest.encoder_options = encoder.options;
  manifest.encoder_threads = encoder.threads;
  manifest.files = fingerprints.get();
  return manifest;
}

void deal_segments(Manifest& manifest, int shards) {
  manifest.shards = shards;
  std::vector<std::int64_t> frames(shards);
  for (PlannedSegment& segment : manifest.segments) {
    const auto lightest = std::ranges::min_element(frames);
    *lightest += segment.frames;
    segment.shard = static_cast<int>(lightest - frames.begin()) + 1;
  }
}

Job with_planned_encoder(Job job, const Manifest& manifest) {
  job.output.codec = manifest.encoder;
  return job;
}

void staff_as_planned(pipeline::Production& production, const Manifest& manifest, std::size_t segments) {
  production.pin_encoder(manifest.encoder_options, manifest.encoder_threads);
  const std::string difference = stream_difference(staff_for(production, segments), manifest.stream);
  if (difference.empty()) return;
  throw Error(
      fmt::format("the encoder {} here does not match the plan ({}); use the FFmpeg and the kind of GPU that "
                  "the job was begun with",
                  manifest.encoder, difference));
}

}  // namespace lcdfx::shards
