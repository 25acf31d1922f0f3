#include "pipeline/job_count.hpp"

#include <unistd.h>

#include <algorithm>

namespace lcdfx::pipeline {
namespace {

std::int64_t pixels_of(const Recipe& recipe) {
  return std::int64_t{recipe.source->format().size.width} * recipe.source->format().size.height;
}

/// Measured at 1080p and 4K, and rounded up. Encoders that look ahead keep many more frames.
std::int64_t host_bytes_per_pixel(const media::EncoderSpec& encoder) {
  const auto preset = encoder.options.find("preset");
  const bool light = encoder.codec == nullptr || encoder.gpu_frames ||
                     (preset != encoder.options.end() && preset->second == "ultrafast");
  return light ? 80 : 500;
}

}  // namespace

bool runs_alone(const media::EncoderSpec& encoder) {
  // SVT-AV1's encoders share a table that closing any of them frees. One fills the cores by itself.
  return encoder.codec != nullptr && std::string_view(encoder.codec->name) == "libsvtav1";
}

int most_useful_jobs(const Recipe& recipe, const Backends& backends) {
  constexpr int kJobsPerGpu = 14;  // Two for each decoder of the GPUs that have the most.
  constexpr int kNvencJobsPerGpu = 4;
  constexpr std::int64_t kGpuBytesPerPixel = 120;
  const media::EncoderSpec& encoder = recipe.encoder;
  const int cores = usable_cores();
  const bool on_gpu = backends.front()->is_gpu();
  // One job's own threads keep a few cores busy.
  if (recipe.needs.one_job || (!on_gpu && cores < 4)) return 1;
  const auto gpus = std::ssize(backends);
  std::int64_t jobs = cores;
  if (on_gpu && encoder.codec == nullptr) jobs = std::min<std::int64_t>(kJobsPerGpu * gpus, 2 * jobs);
  if (encoder.gpu_frames) jobs = kNvencJobsPerGpu * gpus;
  // Frames that are large once encoded would fill the memory while they wait for their turn.
  if (encoder.codec != nullptr &&
      (avcodec_descriptor_get(encoder.codec->id)->props & AV_CODEC_PROP_REORDER) == 0 &&
      encoder.codec->id != AV_CODEC_ID_VP9 && encoder.codec->id != AV_CODEC_ID_AV1) {
    return 1;
  }
  const std::int64_t pixels = pixels_of(recipe) * (recipe.source->format().is_hdr() ? 2 : 1);
  const std::int64_t host_bytes = std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGE_SIZE);
  jobs = std::min(jobs, host_bytes / 3 / (pixels * host_bytes_per_pixel(encoder)));
  if (on_gpu) {
    for (const auto& backend : backends)
      jobs = std::min(jobs, gpus * (backend->gpu_bytes_free() / 2 / (pixels * kGpuBytesPerPixel)));
  }
  return static_cast<int>(std::max<std::int64_t>(jobs, 1));
}

std::int64_t fewest_useful_frames(const Recipe& recipe) {
  constexpr std::int64_t kFewestFrames = 48;  // Each segment starts with a keyframe, which costs size.
  constexpr std::int64_t kFewestPixels = 200'000'000;
  return std::max(kFewestFrames, kFewestPixels / pixels_of(recipe));
}

void share_cores(Recipe& recipe, int jobs, bool on_gpu) {
  constexpr int kMostCodecThreads = 16;
  constexpr int kMostRenderThreads = 8;
  const int share = (usable_cores() + jobs - 1) / jobs;
  recipe.decode_threads = std::min(share, on_gpu ? 4 : kMostCodecThreads);
  recipe.render_threads = std::min(share, kMostRenderThreads);
  recipe.encoder.threads = std::min(share + share / 2, 2 * kMostCodecThreads);
}

}  // namespace lcdfx::pipeline
