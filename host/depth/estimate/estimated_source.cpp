#include "depth/estimate/estimated_source.hpp"

#include "depth/estimate/cursors.hpp"
#include "depth/estimate/model_cache.hpp"
#include "media/pixel_formats.hpp"

namespace lcdfx::depth {
namespace {

/// For an input that can be read only once, and will wait. It cannot look ahead.
class PipeCursor final : public Cursor {
 public:
  explicit PipeCursor(const Estimation& estimation) : estimator_(estimation.new_estimator()) {}

  HeldMap at(const Moment& moment) override {
    // A pipe's decoder is opened before the depth can ask for host memory.
    const media::FramePtr picture = media::on_host(media::share(*moment.picture));
    return estimator_.map_for(estimator_.add(*picture, moment.seconds));
  }

 private:
  Estimator estimator_;
};

/// The settings, with the default model filled in if they name none.
DepthSettings with_model_file(const Request& request, const DownloadProgress& progress) {
  DepthSettings settings = request.settings;
  if (settings.unit_metres) throw Error::usage("--depth-unit: estimated depth has no unit");
  if (settings.kind == DepthKind::kZBuffer || settings.kind == DepthKind::kReversedZ)
    throw Error::usage("--depth-kind: a model gives distance or inverse");
  std::error_code error;
  if (!settings.model.empty() && !std::filesystem::is_regular_file(settings.model, error))
    throw Error(settings.model + ": " + (error ? error.message() : "not a file"));
  onnx::Runtime::get();  // Without it, a download would be for nothing.
  if (!settings.model.empty()) return settings;
  settings.model = cached(default_model(), progress, request.stop).string();
  settings.kind = settings.kind.value_or(DepthKind::kInverse);
  settings.model_input = settings.model_input.value_or(ModelInput::kImageNet);
  return settings;
}

class EstimatedSource final : public Source {
 public:
  EstimatedSource(const Request& request, const DownloadProgress& progress)
      : estimation_{.request = request} {
    const VideoFacts& video = request.video;
    const DepthSettings settings = with_model_file(request, progress);
    model_path_ = settings.model;
    const Size size = video.conformance.size;
    const double shape = size.width * av_q2d(video.conformance.pixel_aspect) / size.height;
    estimation_.guide_size = Guide::size_for(shape);
    // The model's threads take the priority of the one that loads it.
    estimation_.model = std::async(std::launch::async, [&] {
                          if (video.live) lower_thread_priority();
                          const int threads = video.live ? std::max(1, video.cores / 2) : video.cores;
                          return std::make_unique<Model>(
                              settings, shape, onnx::SessionSettings{threads, video.gpu, request.notify});
                        }).get();
    warn_of_metres("--depth auto", request.fade, request.notify);
    if (video.live) {
      first_picture_ = media::on_host(media::share(*video.first_picture));
    } else if (video.repeatable) {
      media::VideoReader reader(video.input, {.stop = request.stop});
      clock_ = clock_of(reader, request.stop);
    }
  }

  [[nodiscard]] std::string description() const override {
    return "estimated by " + estimation_.model->description();
  }

  [[nodiscard]] Needs needs() const override {
    // Each segment runs the model over a second before its start, which only a quick model can afford.
    const Model& model = *estimation_.model;
    const bool slow = !model.on_gpu() && model.trial_seconds() * Estimator::kKeysPerSecond > 0.25;
    return {.host_pictures = !clock_, .one_job = slow, .one_cursor = !clock_};
  }

  [[nodiscard]] std::vector<std::string> files() const override { return {model_path_}; }

  std::unique_ptr<Cursor> open_cursor() override {
    if (clock_) return open_file_cursor(estimation_, *clock_);
    if (first_picture_) return open_live_cursor(estimation_, *first_picture_);
    return std::make_unique<PipeCursor>(estimation_);
  }

 private:
  Estimation estimation_;
  std::string model_path_;
  /// Only for a file.
  std::optional<Clock> clock_;
  /// Only for a live video, whose cursor must have a map before the first frame asks.
  media::FramePtr first_picture_;
};

}  // namespace

std::unique_ptr<Source> open_estimated_source(const Request& request, const DownloadProgress& progress) {
  return std::make_unique<EstimatedSource>(request, progress);
}

}  // namespace lcdfx::depth
