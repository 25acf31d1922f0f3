#include <fmt/core.h>

#include <cmath>

#include "depth/fade_ends.hpp"
#include "depth/fit.hpp"
#include "depth/interpreter.hpp"

namespace lcdfx::depth {
namespace {

std::string meaning_of(const Reading& reading) {
  if (reading.is_z_buffer()) return reading.kind == DepthKind::kZBuffer ? "Z buffer" : "reversed Z buffer";
  const bool inverse = reading.kind == DepthKind::kInverse;
  if (reading.colouring)
    return fmt::format("{} colours{}", reading.colouring->map->name, inverse ? "" : ", reversed");
  if (reading.is_relative()) return inverse ? "grey, bright is near" : "grey, dark is near";
  if (inverse) return "inverse depth";
  if (reading.unit_metres) return fmt::format("units of {:g} m", *reading.unit_metres);
  return reading.encoding == Encoding::kCounts ? "millimetres" : "metres";
}

/// The reading for a map that has a frame like this.
Reading with_colours_of(const AVFrame& frame, Reading reading, const DepthSettings& settings) {
  reading.colouring = colouring_of(frame, reading.name);
  if (reading.colouring) reading.kind = settings.kind.value_or(DepthKind::kInverse);
  return reading;
}

class StoredSource final : public Source {
 public:
  StoredSource(std::unique_ptr<Store> store, const Request& request)
      : store_(std::move(store)), settings_(request.settings) {
    const StoreFacts& map = store_->facts();
    reading_ = {.name = map.name,
                .encoding = encoding_of(*map.first),
                .kind = settings_.kind.value_or(map.usual_kind),
                .unit_metres = settings_.unit_metres};
    Interpreter(reading_).interpret(map.first);  // Refuses what it cannot read before any output is made.
    if (reading_.encoding == Encoding::kLevels) look_at_colours();
    if (reading_.unit_metres && reading_.is_relative()) {
      throw Error::usage(
          "--depth-unit: " + map.name +
          " is read as inverse depth, which has no unit; leave it out, or add --depth-kind distance");
    }
    reading_.turn = fit_shape(map, !reading_.is_relative(), request);
    ends_ = choose_ends(request);
  }

  [[nodiscard]] std::string description() const override {
    std::string text = meaning_of(reading_);
    for (const std::string& detail : store_->facts().details) text += ", " + detail;
    if (reading_.turn != store_->facts().orientation) text += ", turned like the video";
    return fmt::format("{} ({}), --near {:g} --far {:g}", reading_.name, text, ends_.near, ends_.far);
  }
  [[nodiscard]] Needs needs() const override { return store_->facts().needs; }
  [[nodiscard]] std::vector<std::string> files() const override { return store_->facts().files; }

  std::unique_ptr<Cursor> open_cursor() override { return std::make_unique<StoredCursor>(*this); }

 private:
  class StoredCursor final : public Cursor {
   public:
    explicit StoredCursor(const StoredSource& source)
        : source_(source),
          feed_(source.store_->open_feed()),
          interpreter_(source.reading_),
          only_blanks_(source.only_blanks_) {}

    HeldMap at(const Moment& moment) override {
      SharedFrame frame = feed_->at(moment);
      if (frame == frame_) return held_;
      if (only_blanks_ && !is_blank(*frame)) {
        interpreter_ = Interpreter(with_colours_of(*frame, source_.reading_, source_.settings_));
        only_blanks_ = false;
      }
      held_ = interpreter_.interpret(frame);
      source_.ends_.apply(held_.map);
      frame_ = std::move(frame);
      return held_;
    }

   private:
    const StoredSource& source_;
    std::unique_ptr<Feed> feed_;
    Interpreter interpreter_;
    bool only_blanks_;
    SharedFrame frame_;
    HeldMap held_;
  };

  /// A map that fades in from black looks grey at first, whatever it is drawn in.
  void look_at_colours() {
    SharedFrame telling = store_->facts().first;
    only_blanks_ = is_blank(*telling);
    if (only_blanks_) {
      store_->visit_samples([&](const SharedFrame& frame) {
        if (!only_blanks_ || is_blank(*frame)) return;
        telling = frame;
        only_blanks_ = false;
      });
    }
    reading_ = with_colours_of(*telling, reading_, settings_);
  }

  FadeEnds choose_ends(const Request& request) {
    if (reading_.is_relative()) {
      warn_of_metres(reading_.name, request.fade, request.notify);
      return FadeEnds{}.overridden_by(request.fade);
    }
    if (request.fade.near && request.fade.far) return {*request.fade.near, *request.fade.far};
    Interpreter interpreter(reading_);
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
  DepthSettings settings_;
  Reading reading_;
  /// No frame seen so far shows whether the map is grey, so cursors keep looking.
  bool only_blanks_ = false;
  FadeEnds ends_;
};

}  // namespace

std::unique_ptr<Source> open_stored_source(std::unique_ptr<Store> store, const Request& request) {
  return std::make_unique<StoredSource>(std::move(store), request);
}

}  // namespace lcdfx::depth
