#pragma once

#include "depth/estimate/grid.hpp"
#include "depth/estimate/onnx_session.hpp"

namespace lcdfx::depth {

/// A network that estimates one picture's depth. An ONNX file does not say how its input is scaled or which
/// way its output runs, so what the settings leave open is found by trial.
class Model {
 public:
  /// `settings.model` names the file. `shape` is the pictures' width over their height.
  Model(const DepthSettings& settings, double shape, const onnx::SessionSettings& running);

  [[nodiscard]] Size input_size() const { return size_; }
  [[nodiscard]] std::string description() const;
  [[nodiscard]] bool on_gpu() const { return session_.on_gpu(); }

  /// The time that one estimate took.
  [[nodiscard]] double trial_seconds() const { return trial_seconds_; }

  /// Finite, larger where nearer, and of any size and scale. Any number of threads may call it at once.
  [[nodiscard]] Field nearness(const RgbaPicture& picture) const {
    return run(picture, input_, gives_distance_);
  }

 private:
  void fit_input(double shape, int step);
  void find_convention(const DepthSettings& settings);
  [[nodiscard]] Field run(const RgbaPicture& picture, ModelInput input, bool negated) const;

  std::string path_;
  onnx::Session session_;
  onnx::Shape shape_;
  bool channels_last_ = false;
  Size size_;
  ModelInput input_ = ModelInput::kImageNet;
  bool gives_distance_ = false;
  double trial_seconds_ = 0;
};

}  // namespace lcdfx::depth
