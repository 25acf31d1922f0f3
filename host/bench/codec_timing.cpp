#include "bench/codec_timing.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
}

#include <algorithm>
#include <future>
#include <latch>

#include "bench/made_up_video.hpp"
#include "cpu/cpu_backend.hpp"
#include "effect/planner.hpp"
#include "media/pixel_formats.hpp"
#include "pipeline/canvas_pool.hpp"
#include "pipeline/segment_reader.hpp"
#include "pipeline/station.hpp"

namespace lcdfx::benchmark {
namespace {

/// One job's part in a trial. All are timed from the moment when the last is ready.
class Runner {
 public:
  Runner(const CodecTrial& trial, std::latch& ready) : trial_(trial), ready_(ready) {}
  ~Runner() {
    if (!started_) ready_.count_down();
  }

  void start() {
    started_ = true;
    ready_.arrive_and_wait();
    start_ = pipeline::Clock::now();
  }

  [[nodiscard]] bool has_time() const {
    return pipeline::seconds_since(start_) < trial_.seconds && !trial_.supervisor.stopping();
  }
  [[nodiscard]] pipeline::Clock::time_point start_time() const { return start_; }

 private:
  const CodecTrial& trial_;
  std::latch& ready_;
  bool started_ = false;
  pipeline::Clock::time_point start_;
};

struct Tally {
  std::int64_t frames = 0;
  double seconds = 0;
};

/// `work(station, runner)` returns what it got done.
template <class Work>
double combined_rate(const CodecTrial& trial, Work work) {
  std::latch ready(trial.jobs);
  std::vector<std::future<Tally>> tallies;
  tallies.reserve(trial.jobs);
  for (int job = 0; job < trial.jobs; ++job) {
    tallies.push_back(std::async(std::launch::async, [&, job] {
      Runner runner(trial, ready);
      const pipeline::Station station(*trial.backends[job % trial.backends.size()], 1);
      return work(station, runner);
    }));
  }
  Tally total;
  for (std::future<Tally>& future : tallies) {
    const Tally tally = future.get();
    total = {total.frames + tally.frames, std::max(total.seconds, tally.seconds)};
  }
  return static_cast<double>(total.frames) / total.seconds;
}

std::vector<media::FramePtr> shaded_frames(const CodecTrial& trial, Backend& cpu) {
  constexpr std::int64_t kMostPixels = 130'000'000;
  const pipeline::Recipe& recipe = trial.recipe;
  const Size size = recipe.encoder.format.size;
  const std::int64_t wanted = std::clamp<std::int64_t>(kMostPixels / size.width / size.height, 2, 60);
  const std::unique_ptr<Renderer> renderer = cpu.make_renderer(pipeline::usable_cores());
  pipeline::CanvasPool pool(cpu, recipe.encoder.drawn_format(), Memory::kHost);
  effect::Planner planner(recipe.look, recipe.mask);
  const MadeUpDepth depth;
  pipeline::SegmentReader reader(recipe, nullptr, trial.supervisor);
  reader.start({});
  std::vector<media::FramePtr> frames;
  while (std::ssize(frames) < wanted) {
    const std::optional<pipeline::SourceFrame> source = reader.next();
    if (!source) break;
    pipeline::Canvas canvas = pool.take();
    Frame picture = media::view_of(*source->frame);
    picture.width = std::min(picture.width, size.width);
    picture.height = std::min(picture.height, size.height);
    renderer->submit(planner.plan(picture, canvas.view,
                                  MadeUpDepth::map(depth.samples().data(), Memory::kHost),
                                  recipe.source->player_seconds(source->frame->pts)));
    frames.push_back(std::move(canvas.frame));
  }
  return frames;
}

media::FramePtr for_encoder(const AVFrame& frame, AVBufferRef* gpu_frames) {
  if (gpu_frames == nullptr) return media::share(frame);
  media::FramePtr copy = media::make_frame();
  media::check(av_hwframe_get_buffer(gpu_frames, copy.get(), 0), "making a frame on the GPU");
  media::check(av_hwframe_transfer_data(copy.get(), &frame, 0), "copying a frame to the GPU");
  return copy;
}

}  // namespace

double decode_rate(const CodecTrial& trial) {
  return combined_rate(trial, [&](const pipeline::Station& station, Runner& runner) {
    const InputSettings& input = trial.recipe.source->settings();
    media::VideoReader reader(input, pipeline::reader_settings(input, trial.recipe.decode_threads,
                                                               station.codec_device.get(), trial.supervisor));
    reader.read();
    runner.start();
    std::int64_t frames = 0;
    do {
      if (reader.read()) {
        ++frames;
      } else {
        reader.seek(0);
      }
    } while (runner.has_time());
    return Tally{frames, pipeline::seconds_since(runner.start_time())};
  });
}

double encode_rate(const CodecTrial& trial) {
  const std::unique_ptr<Backend> cpu = cpu::open_backend();
  const std::vector<media::FramePtr> frames = shaded_frames(trial, *cpu);
  if (frames.empty()) return 0;
  const media::EncoderSpec& spec = trial.recipe.encoder;
  return combined_rate(trial, [&](const pipeline::Station& station, Runner& runner) {
    const media::BufferPtr gpu_frames = media::make_gpu_frames(spec, station.codec_device.get());
    media::Encoder encoder(spec, gpu_frames.get());
    const auto discard = [](media::PacketPtr /*packet*/) {};
    runner.start();
    std::int64_t sent = 0;
    // A first frame is a keyframe, and says little about the rest.
    for (; sent < 4 || runner.has_time(); ++sent) {
      // Back and forth, so that there is no cut.
      const std::int64_t last = std::max<std::int64_t>(1, std::ssize(frames) - 1);
      const std::int64_t index = std::min(last - std::abs(sent % (2 * last) - last), std::ssize(frames) - 1);
      media::FramePtr frame = for_encoder(*frames[index], gpu_frames.get());
      frame->pts = av_rescale_q(sent, av_inv_q(spec.format.frame_rate), spec.format.time_base);
      encoder.encode(std::move(frame), discard);
    }
    encoder.encode(nullptr, discard);
    return Tally{sent, pipeline::seconds_since(runner.start_time())};
  });
}

}  // namespace lcdfx::benchmark
