#include "pipeline/crew.hpp"

#include <fmt/core.h>

#include <future>

#include "pipeline/file_lane.hpp"
#include "pipeline/player.hpp"

namespace lcdfx::pipeline {
namespace {

const char* encoder_label(const AVCodec* codec) {
  if (codec == nullptr) return "none";
  return codec->id == AV_CODEC_ID_WRAPPED_AVFRAME ? "rawvideo" : codec->name;
}

}  // namespace

Crew::Crew(int jobs, const Recipe& recipe, const media::Destination& destination, const Backends& backends,
           std::list<Station>& stations, Supervisor& supervisor)
    : recipe_(recipe), backends_(backends), supervisor_(supervisor) {
  for (int lane = 0; lane < jobs; ++lane) {
    try {
      if (std::ssize(stations) == lane)
        stations.emplace_back(*backends[lane % backends.size()], recipe.render_threads);
      if (recipe.played) {
        lanes_.push_back(std::make_unique<Player>(recipe, stations.back(), supervisor, destination));
      } else {
        lanes_.push_back(std::make_unique<FileLane>(recipe, stations.back(), supervisor));
      }
    } catch (const Error&) {
      // A hardware encoder allows only so many sessions.
      if (lanes_.empty()) throw;
      break;
    }
  }
  const media::EncoderSpec& encoder = recipe.encoder;
  setup_ = {.size = encoder.format.size,
            .frames_per_second = av_q2d(encoder.format.frame_rate),
            .backend = backends.front()->name() +
                       (backends.size() > 1 ? fmt::format(" and {} more", backends.size() - 1) : ""),
            .encoder = encoder_label(encoder.codec),
            .depth = recipe.depth != nullptr ? recipe.depth->description() : "",
            .jobs = static_cast<int>(lanes_.size())};
}

void Crew::render(std::vector<Segment> segments, SegmentSink& sink) {
  const double total_seconds = recipe_.one_frame ? 0 : recipe_.source->expected_seconds();
  std::atomic<bool> started = false;
  Schedule schedule{std::move(segments), [&](const std::string& decoder) {
                      setup_.decoder = decoder;
                      supervisor_.tell(&Observer::on_start, setup_);
                      started = true;
                    }};
  const auto take_stock = [&] {
    note_gpu_memory();
    if (started) supervisor_.tell(&Observer::on_progress, supervisor_.meter().progress(total_seconds));
  };
  const auto guarded = [&](const auto& work) {
    try {
      work();
    } catch (...) {
      supervisor_.fail();
      for (const auto& lane : lanes_) lane->close();
      sink.abandon();
    }
  };
  std::vector<std::future<void>> threads;
  guarded([&] {
    for (const auto& lane : lanes_) {
      for (const Lane::Stage& stage : lane->stages(schedule, sink))
        threads.push_back(std::async(std::launch::async, guarded, stage));
    }
    for (const std::future<void>& thread : threads) {
      while (thread.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) take_stock();
    }
    take_stock();
  });
  threads.clear();
  supervisor_.throw_if_failed();
}

void Crew::note_gpu_memory() {
  std::int64_t bytes = 0;
  for (const auto& backend : backends_) bytes += backend->gpu_bytes_in_use();
  supervisor_.meter().note_gpu_bytes(bytes);
}

}  // namespace lcdfx::pipeline
