#include "depth/estimate/model.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>

#include "depth/estimate/trial_scene.hpp"

namespace lcdfx::depth {
namespace {

/// The fade is soft, so it needs far fewer pixels than the 518x518 that such models are trained on.
constexpr double kCpuModelPixels = 336 * 196;
constexpr double kGpuModelPixels = 518 * 294;
constexpr int kMostModelSide = 4096;

/// Leaves out rows and columns of a very large estimate, and puts what is not finite at the far end.
Field to_field(const onnx::Tensor& tensor, Size size, bool negated) {
  const int step =
      static_cast<int>(std::ceil(std::sqrt(static_cast<double>(area_of(size)) / (2 * kGpuModelPixels))));
  Field field({std::max(1, size.width / step), std::max(1, size.height / step)});
  float farthest = INFINITY;
  for (int y = 0; y < field.size.height; ++y) {
    const float* row = &tensor.values[area_of({size.width, std::min(y * step + step / 2, size.height - 1)})];
    for (int x = 0; x < field.size.width; ++x) {
      const float stated = row[std::min(x * step + step / 2, size.width - 1)];
      const float value = field.row(y)[x] = negated ? -stated : stated;
      if (std::isfinite(value)) farthest = std::min(farthest, value);
    }
  }
  std::ranges::replace_if(
      field.values, [](float value) { return !std::isfinite(value); },
      std::isfinite(farthest) ? farthest : 0);
  return field;
}

}  // namespace

Model::Model(const DepthSettings& settings, double shape, const onnx::SessionSettings& running)
    : path_(settings.model), session_(path_, running) {
  // Transformers take sides in multiples of 14, and convolutional networks of 32.
  fit_input(shape, 14);
  try {
    find_convention(settings);
  } catch (const Error&) {
    const Size refused = size_;
    fit_input(shape, 32);
    if (size_ == refused) throw;
    find_convention(settings);
  }
}

void Model::fit_input(double shape, int step) {
  shape_ = session_.input_shape();
  const std::size_t rank = shape_.size();
  const auto refusal = [&] {
    return Error(
        fmt::format("{}: not a single-image ONNX depth model: its input is [{}], not one RGB picture of "
                    "up to {} pixels a side",
                    path_, fmt::join(session_.input_shape(), ", "), kMostModelSide));
  };
  if (rank < 3) throw refusal();
  channels_last_ = shape_[rank - 1] == 3 && shape_[rank - 3] != 3;
  const std::size_t rows = rank - (channels_last_ ? 3 : 2);
  const Size free = size_with_area(session_.on_gpu() ? kGpuModelPixels : kCpuModelPixels, shape, step);
  for (std::size_t i = 0; i < rank; ++i) {
    const bool is_side = i == rows || i == rows + 1;
    const int usual = i == rows ? free.height : is_side ? free.width : i >= rank - 3 ? 3 : 1;
    if (shape_[i] <= 0) shape_[i] = usual;
    if (is_side ? shape_[i] > kMostModelSide : shape_[i] != usual) throw refusal();
  }
  size_ = {static_cast<int>(shape_[rows + 1]), static_cast<int>(shape_[rows])};
}

void Model::find_convention(const DepthSettings& settings) {
  // The commonest comes first. A model given the wrong one still half works, so another must clearly win.
  constexpr double kClearLead = 0.1;
  std::vector candidates{ModelInput::kImageNet, ModelInput::kZeroToOne, ModelInput::kZeroTo255};
  if (settings.model_input) candidates = {*settings.model_input};
  if (session_.takes_bytes()) candidates = {ModelInput::kZeroTo255};

  const RgbaPicture scene = draw_trial_scene(size_);
  std::optional<double> best;
  for (const ModelInput candidate : candidates) {
    const auto start = std::chrono::steady_clock::now();
    const Field estimate = run(scene, candidate, false);
    trial_seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    const double score = trial_score(estimate);
    if (best && std::abs(score) < std::abs(*best) + kClearLead) continue;
    best = score;
    input_ = candidate;
  }
  gives_distance_ = settings.kind ? *settings.kind == DepthKind::kDistance : best.value_or(0) < 0;
}

Field Model::run(const RgbaPicture& picture, ModelInput input, bool negated) const {
  constexpr std::array kImageNetMean{0.485F, 0.456F, 0.406F};
  constexpr std::array kImageNetDeviation{0.229F, 0.224F, 0.225F};
  const std::size_t pixels = picture.values.size();
  onnx::Tensor tensor{shape_, std::vector<float>(3 * pixels)};
  for (std::size_t c = 0; c < 3; ++c) {
    const float deviation = input == ModelInput::kImageNet ? kImageNetDeviation[c] : 1;
    const float scale = input == ModelInput::kZeroTo255 ? 1 : 1 / (255 * deviation);
    const float offset = input == ModelInput::kImageNet ? -kImageNetMean[c] / deviation : 0;
    for (std::size_t i = 0; i < pixels; ++i) {
      tensor.values[channels_last_ ? 3 * i + c : c * pixels + i] =
          static_cast<float>(picture.values[i][c]) * scale + offset;
    }
  }
  const onnx::Tensor result = session_.run(tensor);
  onnx::Shape sides = result.shape;
  std::erase(sides, 1);
  if (sides.size() != 2 || result.values.empty()) {
    throw Error(fmt::format("{}: not a single-image ONNX depth model: its output is [{}], not one map", path_,
                            fmt::join(result.shape, ", ")));
  }
  return to_field(result, {static_cast<int>(sides[1]), static_cast<int>(sides[0])}, negated);
}

std::string Model::description() const {
  return fmt::format("{} at {}x{} on {}, --depth-model-input {} --depth-kind {}",
                     std::filesystem::path(path_).filename().string(), size_.width, size_.height,
                     on_gpu() ? "CUDA" : "the CPU",
                     std::array{"imagenet", "0-1", "0-255"}[static_cast<int>(input_)],
                     gives_distance_ ? "distance" : "inverse");
}

}  // namespace lcdfx::depth
