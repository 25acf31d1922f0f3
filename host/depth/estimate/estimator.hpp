#pragma once

#include <deque>
#include <future>

#include "depth/estimate/model.hpp"
#include "depth/estimate/motion.hpp"
#include "depth/fade_ends.hpp"
#include "depth/scaler.hpp"

namespace lcdfx::depth {

/// Makes steady maps for a run of frames, while the model sees only some of them: the first of each tenth of
/// a second, and the first after each cut. A map depends on no frame before `look_back_start`.
class Estimator {
 public:
  static constexpr double kKeysPerSecond = 10;

  /// A frame that was added.
  struct View {
    double seconds = 0;
    std::int64_t order = 0;
    std::shared_ptr<const Guide> guide;
  };

  /// `hurried`: never wait for the model once it has answered, and pass over the frames that find it busy.
  Estimator(const Model& model, Size guide_size, const Fade& fade, bool hurried = false)
      : model_(model), guide_size_(guide_size), fade_(fade), hurried_(hurried) {}

  static double look_back_start(double seconds);

  /// Takes the next upright frame, in host memory. The model works on it in the background.
  View add(const AVFrame& picture, double seconds);

  /// How many later frames the model was given. With one, the map is filled in from both sides.
  [[nodiscard]] int keys_after(const View& view) const;

  /// Views must come in order.
  HeldMap map_for(const View& view);

 private:
  /// The model's values at the 2nd, 30th, 80th and 98th percentile.
  using Range = std::array<double, 4>;

  struct Estimate {
    Field nearness;
    Range range;
  };

  struct Steady {
    Field distance;
    FadeEnds ends;
  };

  struct Key {
    View view;
    std::int64_t slot;
    bool after_cut;
    std::shared_future<Estimate> estimate;
    std::optional<Steady> steady;

    [[nodiscard]] bool is_ready() const;
  };

  std::shared_future<Estimate> start_model(const AVFrame& picture);
  const Steady& steady(std::size_t key);

  const Model& model_;
  Size guide_size_;
  Fade fade_;
  bool hurried_;
  Scaler to_grey_{AV_PIX_FMT_GRAY8, SWS_AREA};
  Scaler to_colour_{AV_PIX_FMT_RGBA, SWS_AREA | SWS_FULL_CHR_H_INT};
  View last_;
  bool cut_pending_ = false;
  std::deque<Key> keys_;
};

}  // namespace lcdfx::depth
