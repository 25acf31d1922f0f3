#include "depth/estimate/estimator.hpp"

#include <utility>

namespace lcdfx::depth {
namespace {

// In keys, each of which counts for less than the one after it.
constexpr std::int64_t kRangeMemory = 10;
constexpr std::int64_t kPixelMemory = 4;

std::int64_t slot_of(double seconds) {
  constexpr double kRoundingSeconds = 0.002;
  return static_cast<std::int64_t>(std::floor((seconds + kRoundingSeconds) * Estimator::kKeysPerSecond));
}

}  // namespace

bool Estimator::Key::is_ready() const {
  return estimate.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

double Estimator::look_back_start(double seconds) {
  return (static_cast<double>(slot_of(seconds) - kRangeMemory) + 0.5) / kKeysPerSecond;
}

Estimator::View Estimator::add(const AVFrame& picture, double seconds) {
  View view{seconds, last_.order + 1, std::make_shared<Guide>(to_grey_.scale(picture, guide_size_))};
  cut_pending_ |= last_.guide && is_cut(*last_.guide, *view.guide);
  last_ = view;
  const std::int64_t slot = slot_of(seconds);
  if (keys_.empty() ||
      ((cut_pending_ || slot != keys_.back().slot) && (!hurried_ || keys_.back().is_ready())))
    keys_.push_back({view, slot, std::exchange(cut_pending_, false), start_model(picture), {}});
  return view;
}

std::shared_future<Estimator::Estimate> Estimator::start_model(const AVFrame& picture) {
  // The model's threads are already busy with two, and each more holds its own working memory.
  constexpr std::size_t kMostAtOnce = 3;
  if (keys_.size() >= kMostAtOnce) keys_[keys_.size() - kMostAtOnce].estimate.wait();
  RgbaPicture small = rgba_picture_of(to_colour_.scale(picture, model_.input_size()));
  return std::async(std::launch::async, [&model = model_, small = std::move(small)] {
    Estimate estimate{model.nearness(small), {0.02, 0.3, 0.8, 0.98}};
    std::vector<float> values = estimate.nearness.values;
    for (double& point : estimate.range) point = percentile(values, point);
    return estimate;
  });
}

int Estimator::keys_after(const View& view) const {
  return static_cast<int>(
      std::ranges::count_if(keys_, [&](const Key& key) { return key.view.order > view.order; }));
}

/// Scaling each estimate by its own range is what makes estimated depth flicker, so the range is a mean over
/// the last second of the shot. Each pixel is a mean too, along its motion, over a shorter time.
const Estimator::Steady& Estimator::steady(std::size_t key) {
  Key& newest = keys_[key];
  if (newest.steady) return *newest.steady;
  Range range{};
  double total = 0;
  std::vector<Layer> layers;
  for (std::size_t i = key + 1; i-- > 0 && newest.slot - keys_[i].slot < kRangeMemory;) {
    const std::int64_t age = newest.slot - keys_[i].slot;
    const Estimate& estimate = keys_[i].estimate.get();
    const auto weight = static_cast<double>(kRangeMemory - age);
    for (std::size_t p = 0; p < range.size(); ++p) range[p] += weight * estimate.range[p];
    total += weight;
    if (age < kPixelMemory) {
      layers.push_back(
          {&estimate.nearness, keys_[i].view.guide.get(), 1 - static_cast<float>(age) / kPixelMemory});
    }
    if (keys_[i].after_cut) break;
  }
  for (double& point : range) point /= total;

  // A picture with no depth in it would have its noise stretched over the whole fade.
  constexpr double kNarrowestFade = 0.05;
  const double span = std::max({range[3] - range[0], std::abs(range[3]) / 100, 1e-12});
  const auto to_distance = [&](double nearness) { return (range[3] - nearness) / span; };
  Steady result{blend_onto(*newest.view.guide, layers), {to_distance(range[2]), to_distance(range[1])}};
  result.ends.far = std::max(result.ends.far, result.ends.near + kNarrowestFade);
  for (float& value : result.distance.values) value = static_cast<float>(to_distance(value));
  return newest.steady.emplace(std::move(result));
}

HeldMap Estimator::map_for(const View& view) {
  std::size_t key = keys_.size() - 1 - keys_after(view);
  if (hurried_ && key > 0 && !keys_[key].is_ready()) --key;
  for (; keys_.front().slot <= keys_[key].slot - kRangeMemory; --key) keys_.pop_front();

  const Key& before = keys_[key];
  FadeEnds ends = steady(key).ends;
  std::vector<Layer> layers{{&steady(key).distance, before.view.guide.get(), 1}};
  if (!hurried_ && key + 1 < keys_.size() && !keys_[key + 1].after_cut &&
      view.seconds > before.view.seconds) {
    const View& next = keys_[key + 1].view;
    const Steady& after = steady(key + 1);
    const double share = (view.seconds - before.view.seconds) / (next.seconds - before.view.seconds);
    layers.front().weight = static_cast<float>(1 - share);
    layers.push_back({&after.distance, next.guide.get(), static_cast<float>(share)});
    ends = {std::lerp(ends.near, after.ends.near, share), std::lerp(ends.far, after.ends.far, share)};
  }

  const auto field = std::make_shared<const Field>(blend_onto(*view.guide, layers));
  DepthMap map = map_of(*field);
  ends.overridden_by(fade_).apply(map);
  return {map, field};
}

}  // namespace lcdfx::depth
