#include <fmt/core.h>

#include <cmath>

#include "depth/fade_ends.hpp"
#include "depth/fit.hpp"
#include "depth/interpreter.hpp"

namespace lcdfx::depth {
namespace {

Reading choose_reading(Store& store, const Request& request) {
  const StoreFacts& map = store.facts();
  Reading reading{.name = map.name,
                  .encoding = encoding_of(*map.first),
                  .kind = request.settings.kind.value_or(map.usual_kind),
                  .unit_metres = request.settings.unit_metres};
  if (reading.unit_metres && reading.is_relative()) {
    throw Error::usage(
        fmt::format("--depth-unit: {} is read as inverse depth, which has no unit; leave it out, or add "
                    "--depth-kind distance",
                    map.name));
  }
  reading.turn = fit_shape(map, !reading.is_relative(), request);
  return reading;
}

std::string meaning_of(const Reading& reading) {
  if (reading.is_z_buffer()) return reading.kind == DepthKind::kZBuffer ? "Z buffer" : "reversed Z buffer";
  if (reading.is_relative())
    return reading.kind == DepthKind::kInverse ? "grey, bright is near" : "grey, dark is near";
  if (reading.kind == DepthKind::kInverse) return "inverse depth";
  if (reading.unit_metres) return fmt::format("units of {:g} m", *reading.unit_metres);
  return reading.encoding == Encoding::kCounts ? "millimetres" : "metres";
}

class StoredCursor final : public Cursor {
 public:
  StoredCursor(std::unique_ptr<Feed> feed, const Reading& reading, FadeEnds ends)
      : feed_(std::move(feed)), interpreter_(reading), ends_(ends) {}

  HeldMap at(const Moment& moment) override {
    if (SharedFrame frame = feed_->at(moment); frame != frame_) {
      held_ = interpreter_.interpret(frame);
      ends_.apply(held_.map);
      frame_ = std::move(frame);
    }
    return held_;
  }

 private:
  std::unique_ptr<Feed> feed_;
  Interpreter interpreter_;
  FadeEnds ends_;
  SharedFrame frame_;
  HeldMap held_;
};

class StoredSource final : public Source {
 public:
  StoredSource(std::unique_ptr<Store> store, const Request& request)
      : store_(std::move(store)), reading_(choose_reading(*store_, request)), ends_(choose_ends(request)) {}

  [[nodiscard]] std::string description() const override {
    std::string text = meaning_of(reading_);
    if (!store_->facts().pairing.empty()) text += ", " + store_->facts().pairing;
    if (reading_.turn != store_->facts().orientation) text += ", turned like the video";
    return fmt::format("{} ({}), --near {:g} --far {:g}", reading_.name, text, ends_.near, ends_.far);
  }
  [[nodiscard]] Needs needs() const override { return store_->facts().needs; }
  [[nodiscard]] std::vector<std::string> files() const override { return store_->facts().files; }

  std::unique_ptr<Cursor> open_cursor() override {
    return std::make_unique<StoredCursor>(store_->open_feed(), reading_, ends_);
  }

 private:
  FadeEnds choose_ends(const Request& request) {
    Interpreter interpreter(reading_);
    interpreter.interpret(store_->facts().first);  // Refuses what it cannot read before any output is made.
    if (reading_.is_relative()) {
      warn_of_metres(reading_.name, request.fade, request.notify);
      return FadeEnds{}.overridden_by(request.fade);
    }
    if (request.fade.near && request.fade.far) return {*request.fade.near, *request.fade.far};
    std::vector<float> distances;
    store_->visit_samples(
        [&](const SharedFrame& frame) { collect_distances(interpreter.interpret(frame).map, distances); });
    if (distances.empty()) {
      throw Error(fmt::format(
          "{}: read as {}, it holds no distance to set the fade by; check --depth-kind and --depth-unit, or "
          "give --near and --far",
          reading_.name, meaning_of(reading_)));
    }
    return FadeEnds::among(distances).rounded().overridden_by(request.fade);
  }

  std::unique_ptr<Store> store_;
  Reading reading_;
  FadeEnds ends_;
};

}  // namespace

std::unique_ptr<Source> open_stored_source(std::unique_ptr<Store> store, const Request& request) {
  return std::make_unique<StoredSource>(std::move(store), request);
}

}  // namespace lcdfx::depth
