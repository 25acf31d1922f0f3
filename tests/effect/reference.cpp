#include "effect/reference.hpp"

namespace lcdfx::test::reference {
namespace {

/// The cells of one axis that hold a pixel.
struct CellRuns {
  struct Run {
    std::int64_t cell;
    int begin, end;
  };

  CellRuns(int pixels, Spacing cell_spacing) : spacing(cell_spacing) {
    for (int x = 0; x < pixels; ++x) {
      // floor((x + 0.5) / cell_size), kept exact.
      const std::int64_t cell = (x * spacing.cells + spacing.cells / 2) / spacing.pixels;
      if (runs.empty() || runs.back().cell != cell) runs.push_back({cell, x, x});
      ++runs.back().end;
      run_of_pixel.push_back(count() - 1);
    }
  }

  [[nodiscard]] int count() const { return static_cast<int>(runs.size()); }

  [[nodiscard]] double position(int run, double within_cell) const {
    return (static_cast<double>(runs[run].cell) + within_cell) * spacing.cell_size();
  }

  [[nodiscard]] std::vector<double> centres() const {
    std::vector<double> middles;
    middles.reserve(runs.size());
    for (const Run& run : runs) middles.push_back((run.begin + run.end) / 2.0);
    return middles;
  }

  Spacing spacing;
  std::vector<Run> runs;
  std::vector<int> run_of_pixel;
};

struct Panel {
  CellRuns across, down;
};

Panel panel_of(const Look& look, Size frame, std::int64_t scale) {
  const int usual =
      6 * std::max(1, static_cast<int>(std::round(std::min(frame.width, frame.height) / 90.0 / 6)));
  const Size cell = look.cell.value_or(Size{usual, usual});
  if (!look.pixels) return {{frame.width, {cell.width * scale, 1}}, {frame.height, {cell.height * scale, 1}}};
  return {{frame.width, {frame.width * scale, look.pixels->width}},
          {frame.height, {frame.height * scale, look.pixels->height}}};
}

Colour sampled_codes(const Picture& source, const Panel& panel, Sampling sampling, int column, int row) {
  const auto codes = [&](int x, int y) { return codes_at(source, x, y); };
  if (sampling != Sampling::kMean) {
    const bool corner = sampling == Sampling::kCorner;
    return bilinear(source.size(), panel.across.position(column, corner ? 1 : 0.5),
                    panel.down.position(row, corner ? 0 : 0.5), codes, between);
  }
  const CellRuns::Run across = panel.across.runs[column];
  const CellRuns::Run down = panel.down.runs[row];
  const Size size{across.end - across.begin, down.end - down.begin};
  Colour sum{};
  for_each_pixel(size, [&](int x, int y) {
    for (int c = 0; c < 3; ++c) sum[c] += source.code(c, across.begin + x, down.begin + y);
  });
  return scaled(sum, 1.0 / (size.width * size.height));
}

Cells sampled(const Picture& source, const Picture& target, const Panel& panel, Sampling sampling) {
  return {{panel.across.count(), panel.down.count()}, [&](int column, int row) {
            const Judged<Colour> a =
                decoded(source, target, sampled_codes(source, panel, sampling, column, row));
            return Judged<Colour>{limited(a.value, peak_of(source, target)), a.in_doubt};
          }};
}

double mean_grey(const Picture& source, const Picture& target, const Panel& panel) {
  const Cells means = sampled(source, target, panel, Sampling::kMean);
  double sum = 0;
  for_each_pixel(source.size(), [&](int x, int y) {
    sum += grey(means.at(panel.across.run_of_pixel[x], panel.down.run_of_pixel[y]).value);
  });
  return sum / (source.size().width * source.size().height);
}

struct Brightness {
  double seconds, grey;
};

std::optional<double> gain_at(const NightVision& night, const std::vector<Brightness>& past, double seconds) {
  const auto covers = [time = seconds + kEarlySeconds](const TimeRange& range) {
    return range.begin <= time && time < range.end;
  };
  if (!night.always && std::ranges::none_of(night.ranges, covers)) return std::nullopt;
  if (night.gain) return night.gain;
  double sum = 0;
  int frames = 0;
  for (const Brightness& frame : past) {
    if (seconds - frame.seconds + kEarlySeconds >= 0.5) continue;
    sum += frame.grey;
    ++frames;
  }
  return sum > 0 ? std::clamp(0.4 / (sum / frames), 1.0, 10.0) : 10;
}

Look without_lcd(const Look& look) {
  Look bare{.cell = Size{1, 1}, .mask = "none", .fade = look.fade, .night_vision = look.night_vision};
  bare.fade.beyond = Beyond::kPixelated;
  bare.seed = look.seed;
  return bare;
}

Grid<Pixel> shaded(const Toning& toning, const Texture& texture, const Panel& panel, const Picture& target) {
  const Look& look = toning.look;
  const Picture& source = toning.shot.source;
  const Cells cells = toned(toning, sampled(source, target, panel, look.sampling));
  const Grid<Colour> mask =
      mask_values(look, texture, source.size(), panel.across.spacing, panel.down.spacing, target.block(1));
  const double largest_mask = largest(std::ranges::max(mask.values(), {}, largest));

  const auto pixel = [&](int x, int y) {
    const Judged<Colour>& a = cells.at(panel.across.run_of_pixel[x], panel.down.run_of_pixel[y]);
    const Judged<Colour> far =
        look.fade.beyond == Beyond::kOriginal ? decoded(source, target, codes_at(source, x, y)) : a;
    const Judged<double> t = fade_at(look.fade, toning.shot, x, y);
    const Colour lcd = through_mask(look, a.value, mask.at(x, y), largest_mask, toning.peak);
    const Colour codes =
        encoded(target, look.fade.show ? scaled({1, 1, 1}, t.value) : between(lcd, far.value, t.value));
    const double opacity = source.format().alpha ? 1.0 * source.code(3, x, y) / source.max_code() : 1;
    return Pixel{{codes[0], codes[1], codes[2], opacity * target.max_code()},
                 t.in_doubt || a.in_doubt || far.in_doubt};
  };
  return {source.size(), pixel};
}

}  // namespace

std::vector<Grid<Pixel>> render(const Scene& scene) {
  const Look look = scene.look.lcd ? scene.look : without_lcd(scene.look);
  const Texture texture = scene.texture && scene.look.lcd ? *scene.texture : built_in_texture(look.mask);
  const bool has_night = look.night_vision.always || !look.night_vision.ranges.empty();
  std::vector<Brightness> past;
  std::vector<Grid<Pixel>> frames;
  for (const Shot& shot : scene.shots) {
    const std::optional<Burst> burst = burst_at(look, shot.seconds);
    const Panel panel = panel_of(look, shot.source.size(), burst ? burst->cell_scale : 1);
    if (has_night) past.push_back({shot.seconds, mean_grey(shot.source, scene.target, panel)});
    if (shot.measure_only) continue;
    const Toning toning{look,
                        shot,
                        panel.across.centres(),
                        panel.down.centres(),
                        burst,
                        gain_at(look.night_vision, past, shot.seconds),
                        peak_of(shot.source, scene.target)};
    frames.push_back(shaded(toning, texture, panel, scene.target));
  }
  return frames;
}

}  // namespace lcdfx::test::reference
