#include "bench/kernel_timing.hpp"

#include <algorithm>
#include <deque>

#include "bench/made_up_video.hpp"
#include "effect/planner.hpp"
#include "media/pixel_formats.hpp"
#include "pipeline/backends.hpp"
#include "pipeline/canvas_pool.hpp"
#include "pipeline/mask_file.hpp"
#include "pipeline/meter.hpp"

namespace lcdfx::benchmark {
namespace {

constexpr double kFrameSeconds = 1.0 / 60;
/// Where night vision starts late, it should still be timed.
constexpr double kStartSeconds = 1e5;

double median_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

}  // namespace

KernelTimes time_kernels(Backend& backend, const Look& look, const media::VideoFormat& format,
                         double seconds) {
  constexpr std::size_t kMoreThanAnyCache = 256 << 20;
  const bool gpu = backend.is_gpu();
  const Memory memory = gpu ? Memory::kDevice : Memory::kHost;
  const std::unique_ptr<Renderer> renderer = backend.make_renderer(pipeline::usable_cores());

  const pipeline::Canvas original = pipeline::CanvasPool(backend, format, Memory::kHost).take();
  av_frame_copy(original.frame.get(), made_up_frame(format, 0).get());
  const std::size_t bytes = original.frame->buf[0]->size;
  pipeline::CanvasPool pool(backend, format, memory);
  std::vector<pipeline::Canvas> sources;
  std::vector<pipeline::Canvas> targets;
  while (sources.size() < std::clamp<std::size_t>(kMoreThanAnyCache / 2 / bytes, 2, 128)) {
    backend.copy(sources.emplace_back(pool.take()).view.planes[0], original.view.planes[0], bytes);
    targets.push_back(pool.take());
  }
  const MadeUpDepth depth;
  const std::shared_ptr<std::uint8_t> samples = backend.allocate_local(depth.samples().size());
  backend.copy(samples.get(), depth.samples().data(), depth.samples().size());

  effect::Planner planner(look, pipeline::load_mask(look));
  const int batch = gpu ? 60 : 4;
  std::size_t turn = 0;
  double time = kStartSeconds;
  const auto median_ms = [&](const auto& submit) {
    std::vector<double> times;
    const pipeline::Clock::time_point start = pipeline::Clock::now();
    while (times.size() < 3 || pipeline::seconds_since(start) < seconds) {
      times.push_back(renderer->time_seconds([&] {
        for (int i = 0; i < batch; ++i, turn = (turn + 1) % sources.size())
          submit(sources[turn].view, targets[turn].view);
      }));
    }
    return median_of(times) * 1000 / batch;
  };
  return {.kernels_ms = median_ms([&](const Frame& source, const Frame& target) {
            renderer->submit(
                planner.plan(source, target, MadeUpDepth::map(samples.get(), memory), time += kFrameSeconds));
          }),
          .copy_ms = median_ms([&](const Frame& source, const Frame& target) {
            renderer->copy_local(target.planes[0], source.planes[0], bytes);
          })};
}

double transfer_rate(Backend& backend, const Look& look, const media::VideoFormat& format, double seconds) {
  const media::FramePtr source = made_up_frame(format, 0);
  const MadeUpDepth depth;
  pipeline::CanvasPool pool(backend, format, Memory::kHost);
  effect::Planner planner(look, pipeline::load_mask(look));
  std::deque<std::pair<pipeline::Canvas, Renderer::Ticket>> in_flight;
  const std::unique_ptr<Renderer> renderer = backend.make_renderer(1);

  pipeline::Clock::time_point start;
  int frames = 0;
  // The first round only allocates.
  for (int number = -Renderer::kInFlight; number < 1 || pipeline::seconds_since(start) < seconds; ++number) {
    if (number == 0) start = pipeline::Clock::now();
    if (number >= 0) {
      renderer->wait(in_flight.front().second);
      in_flight.pop_front();
      ++frames;
    }
    pipeline::Canvas canvas = pool.take();
    const Renderer::Ticket ticket = renderer->submit(planner.plan(
        media::view_of(*source), canvas.view, MadeUpDepth::map(depth.samples().data(), Memory::kHost),
        kStartSeconds + number * kFrameSeconds));
    in_flight.emplace_back(std::move(canvas), ticket);
  }
  const double rate = frames / pipeline::seconds_since(start);
  renderer->wait(in_flight.back().second);
  return rate;
}

}  // namespace lcdfx::benchmark
