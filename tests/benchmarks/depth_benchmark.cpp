// Times each form of depth, and measures --depth auto against a video's true depth. docs/performance.md
// explains the figures.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <numeric>
#include <utility>

#include "depth/estimate/model.hpp"
#include "depth/fade_ends.hpp"
#include "depth/scaler.hpp"
#include "media/frame_index.hpp"
#include "media/video_reader.hpp"
#include "pipeline/backends.hpp"
#include "support/process.hpp"

namespace lcdfx::test {
namespace {

using depth::Field;

constexpr Size kScoreSize{240, 135};

depth::VideoFacts facts_of(const std::string& video) {
  media::VideoReader reader({.path = video}, {});
  return {.input = {.path = video},
          .conformance = media::conformance_of(reader.demuxer().video(), *reader.peek()),
          .frame_rate = reader.demuxer().frame_rate(),
          .repeatable = true,
          .cores = pipeline::usable_cores()};
}

/// Calls `use` with each frame's map, and says how quickly they came.
std::string walk(const DepthSettings& settings, const depth::VideoFacts& video, std::int64_t frames,
                 const std::function<void(const DepthMap&)>& use = {}) {
  const auto source = depth::open(settings, {}, video, {}, {});
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  const auto cursor = source->open_cursor();
  for (std::int64_t n = 0; n < frames; ++n) {
    const depth::HeldMap held =
        cursor->at({media::to_seconds(n, av_inv_q(video.frame_rate)), n, video.first_picture});
    if (use) use(held.map);
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  const double cpu_ms = 1000.0 * static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
  return fmt::format("{:6.0f} frames a second, {:6.2f} ms of CPU time each",
                     static_cast<double>(frames) / elapsed.count(), cpu_ms / static_cast<double>(frames));
}

void time_forms(const std::string& truth, int frames, const std::string& scale) {
  struct Form {
    const char *title, *name, *filters, *options;
  };
  const std::string fade = ",lut=c0='min(val*6,65535)',format=gray";
  const std::string inferno = fade + ",negate,format=gbrp,pseudocolor=p=inferno";
  const char* const h264 = "-pix_fmt yuv420p -preset veryfast";
  const Scratch scratch;
  const depth::VideoFacts video = facts_of(truth);
  for (const Form& form : {Form{"H.264 grey", "grey.mp4", fade.c_str(), h264},
                           Form{"H.264 inferno", "inferno.mp4", inferno.c_str(), h264},
                           Form{"FFV1 16-bit", "mm.mkv", "", "-c:v ffv1 -level 3 -g 1"},
                           Form{"PNG 16-bit", "%03d.png", "", ""}, Form{"TIFF 16-bit", "%03d.tiff", "", ""},
                           Form{"EXR float, ZIP", "%03d.exr", "", "-pix_fmt grayf32le -compression zip16"}}) {
    ffmpeg(Arguments{"-stream_loop", "-1", "-i", truth} +
           words(fmt::format("-frames:v {} -vf scale={}:flags=bilinear{} {}", frames, scale, form.filters,
                             form.options)) +
           Arguments{scratch / form.name});
    fmt::print("{:<10} {:<15} {}\n", scale, form.title, walk({.source = scratch / form.name}, video, frames));
  }
}

/// Distances at an even grid of points. Holes are infinitely far.
Field sampled(const DepthMap& map) {
  Field field(kScoreSize);
  depth::with_sample_type(map, [&]<class Sample>(Sample) {
    for (int y = 0; y < kScoreSize.height; ++y) {
      const auto* row = depth::row_of<Sample>(map, (2 * y + 1) * map.height / (2 * kScoreSize.height));
      for (int x = 0; x < kScoreSize.width; ++x) {
        const int column = (2 * x + 1) * map.width / (2 * kScoreSize.width);
        const auto sample = static_cast<float>(row[column]);
        field.row(y)[x] = map.has_holes && sample <= 0 ? INFINITY : sample * map.scale + map.offset;
      }
    }
  });
  return field;
}

/// Each value's place among the others, less the middle place. Equal values share theirs.
std::vector<double> centred_ranks(const Field& field) {
  std::vector<float> sorted = field.values;
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const float value : field.values) {
    const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), value);
    ranks.push_back(static_cast<double>((first - sorted.begin()) - (sorted.end() - last)));
  }
  return ranks;
}

float rank_correlation(const Field& first, const Field& second) {
  const std::vector<double> a = centred_ranks(first);
  const std::vector<double> b = centred_ranks(second);
  const auto dot = [](const auto& u, const auto& v) {
    return std::inner_product(u.begin(), u.end(), v.begin(), 0.0);
  };
  return static_cast<float>(dot(a, b) / std::sqrt(dot(a, a) * dot(b, b)));
}

/// The same for the model alone: run on every frame, and each faded between its own percentiles.
void walk_plainly(const DepthSettings& settings, const depth::VideoFacts& video, std::int64_t frames,
                  const std::function<void(const DepthMap&)>& use) {
  const Size size = video.conformance.size;
  DepthSettings named = settings;
  named.model = depth::open(settings, {}, video, {}, {})->files().front();
  const depth::Model model(named, static_cast<double>(size.width) / size.height, {.threads = video.cores});
  media::VideoReader reader(video.input, {});
  depth::Scaler scaler(AV_PIX_FMT_RGBA, SWS_AREA | SWS_FULL_CHR_H_INT);
  for (std::int64_t n = 0; n < frames; ++n) {
    const Field nearness =
        model.nearness(depth::rgba_picture_of(scaler.scale(*reader.read(), model.input_size())));
    DepthMap map = depth::map_of(nearness);
    map.scale = -1;
    Field distances = sampled(map);
    depth::FadeEnds::among(distances.values).apply(map);
    use(map);
  }
}

void print_median(const char* title, std::vector<float> scores) {
  fmt::print("  {:<22} median {:.3f}, 10th percentile {:.3f}\n", title, depth::percentile(scores, 0.5),
             depth::percentile(scores, 0.1));
}

void measure_accuracy(const DepthSettings& settings, const depth::VideoFacts& video,
                      const std::string& truth) {
  const std::int64_t frames = media::scan_frames({.path = truth}).count;
  std::vector<Field> true_maps;
  walk({.source = truth}, video, frames, [&](const DepthMap& map) { true_maps.push_back(sampled(map)); });
  std::vector<float> scores;
  const auto score = [&](const DepthMap& map) {
    scores.push_back(rank_correlation(sampled(map), true_maps[scores.size()]));
  };
  fmt::print("Rank correlation with the true depth, over {} frames\n", frames);
  walk(settings, video, frames, score);
  print_median("--depth auto", std::exchange(scores, {}));
  walk_plainly(settings, video, frames, score);
  print_median("the model alone", std::exchange(scores, {}));
  Field ramp({1, kScoreSize.height});
  std::iota(ramp.values.rbegin(), ramp.values.rend(), 0.0F);
  while (std::ssize(scores) < frames) score(depth::map_of(ramp));
  print_median("lower is nearer", scores);
}

/// How much the fade of a still scene changes, in percent of its range.
class Flicker {
 public:
  void operator()(const DepthMap& map) {
    Field fade = sampled(map);
    for (float& t : fade.values) t = std::clamp((t - map.near) / (map.far - map.near), 0.0F, 1.0F);
    fades_.push_back(std::move(fade));
  }

  void print(const char* title) const {
    fmt::print("  {:<22} {:.2f}% from frame to frame, {:.2f}% over 30 frames\n", title, change_over(1),
               change_over(30));
  }

 private:
  [[nodiscard]] double change_over(std::size_t frames) const {
    double sum = 0;
    for (std::size_t n = frames; n < fades_.size(); ++n) {
      sum += std::transform_reduce(fades_[n].values.begin(), fades_[n].values.end(),
                                   fades_[n - frames].values.begin(), 0.0, std::plus{},
                                   [](float a, float b) { return std::abs(a - b); });
    }
    return 100 * sum / static_cast<double>((fades_.size() - frames) * depth::area_of(kScoreSize));
  }

  std::vector<Field> fades_;
};

void measure_flicker(const DepthSettings& settings, const std::string& video) {
  constexpr int kFrames = 120;
  const Scratch scratch;
  ffmpeg(Arguments{"-i", video} +
         words(fmt::format("-vf trim=end_frame=1,scale=640:360,loop=-1:1,setpts=N/60/TB,noise=alls=12:allf=t "
                           "-r 60 -frames:v {}",
                           kFrames)) +
         Arguments{scratch / "still.y4m"});
  const depth::VideoFacts still = facts_of(scratch / "still.y4m");
  Flicker steadied;
  Flicker plain;
  walk(settings, still, kFrames, std::ref(steadied));
  walk_plainly(settings, still, kFrames, std::ref(plain));
  fmt::print("Flicker of the fade on the first frame, held still under noise\n");
  steadied.print("--depth auto");
  plain.print("the model alone");
}

void measure_estimate(const std::string& path, const std::string& truth, const std::string& model) {
  const DepthSettings settings{.source = "auto", .model = model};
  const depth::VideoFacts video = facts_of(path);
  fmt::print("{}\n", depth::open(settings, {}, video, {}, {})->description());
  measure_accuracy(settings, video, truth);
  measure_flicker(settings, path);
  fmt::print("One cursor, its own decoding included: {}\n",
             walk(settings, video, media::scan_frames(video.input).count));
}

int run_benchmark(const Arguments& arguments) {
  fmt::print("{} cores\n", pipeline::usable_cores());
  if (arguments.size() == 2 && arguments[0] == "forms") {
    time_forms(arguments[1], 360, "480x270");
    time_forms(arguments[1], 40, "1920x1080");
  } else if ((arguments.size() == 3 || arguments.size() == 4) && arguments[0] == "auto") {
    measure_estimate(arguments[1], arguments[2], arguments.size() == 4 ? arguments[3] : "");
  } else {
    fmt::print(stderr,
               "usage: lcdfx-depth-benchmark forms DEPTH_MM.mkv\n"
               "       lcdfx-depth-benchmark auto VIDEO DEPTH_MM.mkv [MODEL.onnx]\n");
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace lcdfx::test

int main(int count, char** arguments) {
  try {
    return lcdfx::test::run_benchmark({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
