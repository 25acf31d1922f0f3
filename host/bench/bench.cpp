#include "lcdfx/bench.hpp"

#include <algorithm>
#include <utility>

#include "bench/codec_timing.hpp"
#include "bench/kernel_timing.hpp"
#include "bench/made_up_video.hpp"
#include "lcdfx/options.hpp"
#include "media/encoder_choice.hpp"
#include "media/pixel_formats.hpp"
#include "media/staging.hpp"
#include "pipeline/job_count.hpp"
#include "pipeline/production.hpp"

namespace lcdfx {
namespace {

/// How many times as long as one stage's measurement the whole job on made-up frames should last.
constexpr double kWholeJobStages = 8;

void add_pass(Report& total, const Report& pass) {
  const Report before = std::exchange(total, pass);
  total.frames += before.frames;
  total.output_bytes += before.output_bytes;
  total.elapsed_seconds += before.elapsed_seconds;
  for (const auto stage : {&StageSeconds::decode, &StageSeconds::depth, &StageSeconds::render,
                           &StageSeconds::encode, &StageSeconds::write}) {
    total.stages.*stage += before.stages.*stage;
  }
  // Percentiles do not add up, so each is that of the worst pass.
  for (const auto figure : {&Percentiles::median_ms, &Percentiles::p99_ms, &Percentiles::max_ms}) {
    total.frame_time.*figure = std::max(total.frame_time.*figure, before.frame_time.*figure);
  }
  total.peak_gpu_bytes = std::max(total.peak_gpu_bytes, before.peak_gpu_bytes);
}

const char* slowest_stage(const BenchResult& result, const StageRates& rates) {
  const double drawing =
      rates.with_transfers_fps.value_or(1000 / result.kernels_ms) * rates.whole_job.setup.jobs;
  if (drawing < std::min(rates.decode_fps, rates.encode_fps))
    return rates.with_transfers_fps ? "transfers" : "kernels";
  return rates.decode_fps < rates.encode_fps ? "decode" : "encode";
}

class Bench {
 public:
  Bench(const BenchSettings& settings, const Observer& observer, Control& control)
      : settings_(settings), job_(settings.job), observer_(observer), control_(control) {
    job_.output.format = "null";
    if (job_.output.codec.empty()) job_.output.codec = "h264";
    Job checked = job_;
    if (checked.input.path.empty()) checked.input.path = "made-up frames";
    validate(checked);
    destination_ = media::find_destination(job_.output);
    media::check_encoder_settings(job_.output, destination_);
    if (!job_.input.path.empty() && media::locate(job_.input.path) != media::Location::kFile) {
      throw Error::usage("bench: the input is read several times, so it must be a file");
    }
    backends_ = pipeline::open_backends(job_.backend, job_.gpus);
  }

  std::optional<BenchResult> on_file() {
    const pipeline::Source source(job_.input, {});
    return measure(source.format().size, [](double /*fps*/) {});
  }

  std::optional<BenchResult> on_made_up_frames(Size size) {
    if (settings_.kernels_only) return kernels(size);
    const media::StagingFolder folder(std::filesystem::temp_directory_path() / "lcdfx-bench");
    if (observer_.on_temporary_path) observer_.on_temporary_path(folder.path());
    job_.input.path = folder.path() / "made-up.mp4";
    const benchmark::MadeUpClip clip(size);
    clip.write(job_.input.path, 240);
    return measure(size, [&](double fps) {
      const double seconds =
          std::max(kWholeJobStages * settings_.stage_seconds, settings_.soak_seconds.value_or(0));
      clip.write(job_.input.path, std::llround(std::ceil(fps * seconds)));
    });
  }

 private:
  [[nodiscard]] media::VideoFormat format_at(Size size) const {
    const AVPixelFormat asked = av_get_pix_fmt(job_.output.pixel_format.c_str());
    return benchmark::made_up_format(
        size, asked == AV_PIX_FMT_NONE ? AV_PIX_FMT_NV12 : media::nearest_native(asked));
  }

  BenchResult kernels(Size size) {
    const benchmark::KernelTimes times =
        benchmark::time_kernels(*backends_.front(), job_.look, format_at(size), settings_.stage_seconds);
    return {size, backends_.front()->name(), times.kernels_ms, times.copy_ms};
  }

  /// `fit_input(fps)` may make the input as long as suits the rate that the whole job can reach.
  std::optional<BenchResult> measure(Size size, const std::function<void(double)>& fit_input) {
    BenchResult result = kernels(size);
    if (settings_.kernels_only) return result;
    StageRates rates = codec_rates();
    if (backends_.front()->is_gpu()) {
      rates.with_transfers_fps =
          benchmark::transfer_rate(*backends_.front(), job_.look, format_at(size), settings_.stage_seconds);
    }
    if (control_.cancelled()) return std::nullopt;
    fit_input(std::min(rates.decode_fps, rates.encode_fps));
    rates.whole_job = whole_job();
    rates.bottleneck = slowest_stage(result, rates);
    result.stages = rates;
    return result;
  }

  StageRates codec_rates() {
    const Observer silent;
    pipeline::Supervisor supervisor(silent, control_);
    pipeline::Production production(job_, destination_, supervisor);
    pipeline::Recipe recipe = production.recipe();
    const int jobs = pipeline::runs_alone(recipe.encoder)
                         ? 1
                         : job_.jobs.value_or(pipeline::most_useful_jobs(recipe, backends_));
    pipeline::share_cores(recipe, jobs, backends_.front()->is_gpu());
    const benchmark::CodecTrial trial{recipe, backends_, supervisor, jobs, settings_.stage_seconds};
    return {.decode_fps = decode_rate(trial), .encode_fps = encode_rate(trial)};
  }

  Report whole_job() {
    pipeline::forget_peak_host_bytes();  // The stages' trials hold many more frames than a job does.
    const pipeline::Clock::time_point start = pipeline::Clock::now();
    const auto soaked = [&] {
      return pipeline::seconds_since(start) / settings_.soak_seconds.value_or(INFINITY);
    };
    Report total;
    Control pass;
    Observer observer{.on_message = observer_.on_message};
    observer.on_progress = [&](Progress progress) {
      if (control_.cancelled() || soaked() >= 1) pass.cancel();
      progress.frames += total.frames;
      progress.elapsed_seconds += total.elapsed_seconds;
      if (settings_.soak_seconds) progress.fraction = std::min(soaked(), 1.0);
      if (observer_.on_progress) observer_.on_progress(progress);
    };
    do {
      add_pass(total, run(job_, observer, pass));
    } while (settings_.soak_seconds && soaked() < 1 && !control_.cancelled());
    total.cancelled = control_.cancelled();
    return total;
  }

  const BenchSettings& settings_;
  Job job_;
  const Observer& observer_;
  Control& control_;
  media::Destination destination_;
  pipeline::Backends backends_;
};

}  // namespace

void bench(const BenchSettings& settings, const std::function<void(const BenchResult&)>& on_result,
           const Observer& observer, Control& control) {
  Bench bench(settings, observer, control);
  const auto report = [&](const std::optional<BenchResult>& result) {
    if (result) on_result(*result);
  };
  if (!settings.job.input.path.empty()) return report(bench.on_file());
  for (const Size size : settings.sizes) {
    media::check_frame_size(size.width, size.height, "bench");
    if (!control.cancelled()) report(bench.on_made_up_frames(size));
  }
}

}  // namespace lcdfx
