#include "effect/planner.hpp"

#include <algorithm>

namespace lcdfx::effect {
namespace {

/// Containers round times to as little as a millisecond, which must not move a frame across a boundary.
constexpr double kTimeSlack = 0.00075;

Rgb to_rgb(const Colour& colour) { return {to_float(colour[0]), to_float(colour[1]), to_float(colour[2])}; }

bool sees_by_night(const NightVision& night, double seconds, double lead_seconds = 0) {
  const double time = seconds + kTimeSlack;
  return night.always || std::any_of(night.ranges.begin(), night.ranges.end(), [&](const TimeRange& range) {
           return time >= range.begin - lead_seconds && time < range.end;
         });
}

/// Without the LCD, each pixel is a cell of its own and only night vision is left.
Look effective(Look look) {
  if (look.lcd) return look;
  Look bare{
      .lcd = false, .cell = Size{1, 1}, .mask = "none", .night_vision = look.night_vision, .seed = look.seed};
  bare.fade = look.fade;
  bare.fade.beyond = Beyond::kPixelated;
  return bare;
}

FadePlan plan_fade(const Fade& fade, const Frame& source, const DepthMap& depth, double seconds) {
  constexpr double kHardEdgeSlope = 1e9;
  const bool mapped = depth.data != nullptr;
  const double near = fade.near.value_or(mapped ? depth.near : 0.5);
  const double far = fade.far.value_or(mapped ? depth.far : 1.0);
  FadePlan plan{
      .source = FadePlan::Source::kConstant,
      .near = to_float(near),
      .inverse_span = to_float(std::abs(far - near) * kHardEdgeSlope > 1 ? 1 / (far - near) : kHardEdgeSlope),
      .smooth = fade.smooth,
      .exponent = to_float(fade.exponent)};
  if (mapped) {
    plan.source = FadePlan::Source::kMap;
    plan.map = depth;
    plan.texels_per_column = to_float(depth.width) / to_float(source.width);
    plan.texels_per_row = to_float(depth.height) / to_float(source.height);
  } else if (!fade.distance.empty()) {
    plan.viewer_metres = to_float(distance_at(fade.distance, seconds));
    plan.constant_ramp = ramp_of(plan, plan.viewer_metres);
    if (fade.screen_width_metres) {
      plan.source = FadePlan::Source::kPanel;
      plan.metres_per_pixel = to_float(*fade.screen_width_metres / source.width);
      plan.centre_x = to_float(source.width) / 2;
      plan.centre_y = to_float(source.height) / 2;
    }
  }
  return plan;
}

NightVisionPlan plan_night_vision(const Look& look, const Frame& source, double seconds) {
  const NightVision& night = look.night_vision;
  const float width = to_float(source.width);
  const float height = to_float(source.height);
  return {.on = sees_by_night(night, seconds),
          .gain = to_float(night.gain.value_or(0)),
          .tint = to_rgb(night.tint),
          .grain = to_float(night.grain),
          .halo = to_float(night.halo),
          .vignette = to_float(night.vignette),
          .lamp = to_float(night.lamp),
          .tube = night.tube,
          .soft_highlights = night.soft_highlights,
          .grain_key = hash(hash(look.seed, 'N'), static_cast<int>(std::llround(seconds * 1000))),
          .centre_x = width / 2,
          .centre_y = height / 2,
          .per_corner = 2 / std::hypot(width, height),
          .per_edge = 2 / std::min(width, height)};
}

Size halo_nodes(const Frame& source, const LayoutTables& layout) {
  const auto nodes = [&](int pixels, int cells) {
    return std::min({pixels * kHaloShortSide / std::min(source.width, source.height), kHaloLongSide, cells});
  };
  return {nodes(source.width, layout.x.cells), nodes(source.height, layout.y.cells)};
}

PanelPlan plan_panel(const Look& look, double seconds) {
  const double turns = seconds * look.oscillation_hertz;
  PanelPlan plan{.palette_size = static_cast<int>(look.palette.size()),
                 .shades = to_float(look.shades),
                 .dither = to_float(look.dither),
                 .backlight = to_float(look.backlight),
                 .oscillation = to_float(look.oscillation),
                 .oscillation_turns = to_float(turns - std::floor(turns)),
                 .oscillation_key = hash(look.seed, 'O')};
  std::transform(look.palette.begin(), look.palette.end(), plan.palette.begin(), to_rgb);
  return plan;
}

}  // namespace

Size default_cell(Size frame) {
  const int side = 6 * std::max(1, (std::min(frame.width, frame.height) + 270) / 540);
  return {side, side};
}

Size whole_cell(const Look& look, Size frame) {
  return look.pixels ? Size{frame.width / look.pixels->width, frame.height / look.pixels->height}
                     : look.cell.value_or(default_cell(frame));
}

double distance_at(const std::vector<DistanceKeyframe>& keyframes, double seconds) {
  const auto after = std::find_if(keyframes.begin(), keyframes.end(),
                                  [&](const DistanceKeyframe& key) { return key.seconds > seconds; });
  if (after == keyframes.begin()) return after->metres;
  const DistanceKeyframe& before = *(after - 1);
  if (after == keyframes.end()) return before.metres;
  return std::lerp(before.metres, after->metres,
                   (seconds - before.seconds) / (after->seconds - before.seconds));
}

bool feeds_gain(const Look& look, double seconds) {
  return !look.night_vision.gain && !look.fade.show &&
         sees_by_night(look.night_vision, seconds, kGainSeconds);
}

Planner::Planner(Look look, MaskTile tile) { set_look(std::move(look), std::move(tile)); }

void Planner::set_look(Look look, MaskTile tile) {
  look_ = effective(std::move(look));
  tile_ = look_.lcd ? std::move(tile) : MaskTile{};
  layouts_.clear();
}

PlannedFrame Planner::plan(const Frame& source, const Frame& target, const DepthMap& depth, double seconds) {
  const GlitchPlan glitch = plan_glitch(look_.glitch, look_.seed, seconds);
  const std::shared_ptr<const Layout>& layout = layout_for(source, target, glitch.cell_scale);
  const LayoutTables tables = layout->tables([](const auto& table) { return table.data(); });
  const Decoding decoding = make_decoding(source, target);
  const FramePlan plan{
      .source = source,
      .target = target,
      .decoding = decoding,
      .encoding = make_encoding(target),
      .layout = tables,
      .sampling = look_.sampling,
      .grey = keep_gain_ready_ || feeds_gain(look_, seconds) ? measure(source, seconds) : GreyWindow{},
      .night_vision = look_.fade.show ? NightVisionPlan{} : plan_night_vision(look_, source, seconds),
      .halo_nodes = halo_nodes(source, tables),
      .glitch = glitch,
      .panel = plan_panel(look_, seconds),
      .mask = {look_.blend, layout->largest_mask_value() - 1, 1 / decoding.peak, to_float(look_.strength)},
      .fade = plan_fade(look_.fade, source, depth, seconds),
      .beyond_original = look_.fade.beyond == Beyond::kOriginal && !look_.fade.show,
      .show_fade = look_.fade.show};
  return {plan, layout};
}

const std::shared_ptr<const Layout>& Planner::layout_for(const Frame& source, const Frame& target,
                                                         int cell_scale) {
  const Size frame{source.width, source.height};
  const Size span = look_.pixels ? frame : look_.cell.value_or(default_cell(frame));
  const Size cells = look_.pixels.value_or(Size{1, 1});
  const bool multiplies = look_.blend == Blend::kMultiply;
  const LayoutRequest request{
      .frame = frame,
      .pitch_x = {std::int64_t{span.width} * cell_scale, cells.width},
      .pitch_y = {std::int64_t{span.height} * cell_scale, cells.height},
      .sampling = look_.sampling,
      .chroma_block = {1 << target.format.chroma_shift_x, 1 << target.format.chroma_shift_y},
      .strength = multiplies ? look_.strength : 1,
      .boost = multiplies ? look_.boost : 1};
  layouts_.resize(std::max<std::size_t>(layouts_.size(), cell_scale));
  std::shared_ptr<const Layout>& layout = layouts_[cell_scale - 1];
  if (!layout || layout->request() != request) layout = std::make_shared<const Layout>(request, tile_);
  return layout;
}

GreyWindow Planner::measure(const Frame& source, double seconds) {
  grey_newest_ = (grey_newest_ + 1) % kGreyHistory;
  grey_seconds_[grey_newest_] = seconds;
  grey_frames_ = std::min(grey_frames_ + 1, kGreyHistory);
  const auto oldest = [&] { return grey_seconds_[(grey_newest_ - grey_frames_ + 1) & (kGreyHistory - 1)]; };
  while (seconds - oldest() >= kGainSeconds - kTimeSlack) --grey_frames_;
  return {grey_newest_, grey_frames_, to_float(source.width) * to_float(source.height)};
}

}  // namespace lcdfx::effect
