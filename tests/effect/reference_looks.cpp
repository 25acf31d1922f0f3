#include "effect/reference.hpp"

namespace lcdfx::test::reference {
namespace {

/// MurmurHash3's finaliser, applied after each value is added.
std::uint32_t stirred(std::uint32_t key, std::initializer_list<int> values) {
  for (const int value : values) {
    key += 2654435761U * static_cast<std::uint32_t>(value);
    key ^= key / 65536;
    key *= 2246822507U;
    key ^= key / 8192;
    key *= 3266489909U;
    key ^= key / 65536;
  }
  return key;
}

/// Three numbers in 0..1, from ten bits each.
Colour draws(std::uint32_t key) {
  return channels([&](int i) { return ((key >> (10 * i)) % 1024 + 0.5) / 1024; });
}

bool is_nearly_whole(double v) { return std::abs(v - std::round(v)) < 2e-4; }

Judged<Colour> after_slip(const Toning& toning, const Burst& burst, const Cells& cells, int x, int y) {
  const double amount = toning.look.glitch.amount;
  const auto [columns, rows] = cells.size();
  const std::uint32_t key = stirred(burst.key, {burst.tick});
  const int bands = draws(stirred(key, {-1 - 7 * y / rows}))[0] < 0.5 ? 14 : 42;
  const Colour u = draws(stirred(key, {64 * bands + bands * y / rows}));
  const bool slips = u[0] < 0.15 + 0.4 * amount;
  const double slip = slips ? (2 * u[1] - 1) * amount * columns / 4 : 0;
  const double split = (slips ? 0.03 : 0.015) * amount * columns + 0.75;
  Judged<Colour> fetched{{}, (std::abs(slip) > 0.5 && is_nearly_whole(slip)) || is_nearly_whole(split)};
  for (int c = 0; c < 3; ++c) {
    const Judged<Colour>& from = cells.at(x + static_cast<int>(slip) + (1 - c) * static_cast<int>(split), y);
    fetched.value[c] = from.value[c];
    fetched.in_doubt = fetched.in_doubt || from.in_doubt;
  }
  return fetched;
}

Colour with_hue_turned(const Colour& a, const Burst& burst, double amount) {
  const double u = 2 * draws(burst.key)[2] - 1;
  const double turn = amount * (u + (u > 0 ? 1 : -1)) / 2;
  const Colour neighbours = channels([&](int c) { return a[(c + (turn > 0 ? 1 : 2)) % 3]; });
  const Colour turned = between(a, neighbours, std::abs(turn));
  const Colour cast{turned[0] * (1 + 0.3 * turn), turned[1] * (1 - 0.15 * turn),
                    turned[2] * (1 + 0.45 * turn)};
  return channels([&](int c) { return cast[c] + luma(a) - luma(cast); });
}

double node_overexposure(const Cells& cells, Size nodes, int x, int y, double gain) {
  const auto picks = [](int node, int node_count, int cell_count) {
    const int begin = node * cell_count / node_count;
    const int end = (node + 1) * cell_count / node_count;
    std::vector<int> picked;
    for (int i = begin; i < end; i += static_cast<int>(std::ceil((end - begin) / 6.0))) picked.push_back(i);
    return picked;
  };
  const std::vector<int> columns = picks(x, nodes.width, cells.size().width);
  const std::vector<int> rows = picks(y, nodes.height, cells.size().height);
  double sum = 0;
  for (const int row : rows) {
    for (const int column : columns) {
      sum += std::clamp(grey(cells.at(column, row).value) * gain - 0.9, 0.0, 4.0);
    }
  }
  return sum / static_cast<double>(rows.size() * columns.size());
}

Grid<double> glow_of(const Cells& cells, Size frame, double gain) {
  const int shorter = std::min(frame.width, frame.height);
  const Size nodes{std::min({36 * frame.width / shorter, 128, cells.size().width}),
                   std::min({36 * frame.height / shorter, 128, cells.size().height})};
  const Grid<double> over(nodes, [&](int x, int y) { return node_overexposure(cells, nodes, x, y, gain); });
  const Grid<double> spread(nodes, [&](int x, int y) {
    double sum = 0;
    for (int j = std::max(0, y - 4); j < std::min(nodes.height, y + 5); ++j) {
      for (int i = std::max(0, x - 4); i < std::min(nodes.width, x + 5); ++i) {
        sum += over.at(i, j) * (5 - std::abs(i - x)) * (5 - std::abs(j - y)) / 625;
      }
    }
    return sum;
  });
  return {cells.size(), [&](int x, int y) {
            return bilinear(
                nodes, (x + 0.5) * nodes.width / cells.size().width,
                (y + 0.5) * nodes.height / cells.size().height, [&](int i, int j) { return spread.at(i, j); },
                [](double a, double b, double t) { return std::lerp(a, b, t); });
          }};
}

double grainy(const Toning& toning, double light, int x, int y) {
  const auto milliseconds = static_cast<int>(std::round(toning.shot.seconds * 1000));
  const double noise = 3 * grey(draws(stirred(toning.look.seed, {'N', milliseconds, y, x}))) - 1.5;
  return std::max(0.0, light + 0.4 * toning.look.night_vision.grain * noise * std::sqrt(light + 0.05));
}

double phosphor(double v, bool soft) { return soft && v > 0.5 ? 1 - 1 / (4 * v) : std::min(v, 1.0); }

Judged<Colour> through_goggles(const Toning& toning, Judged<Colour> cell, double glow, int x, int y) {
  const NightVision& night = toning.look.night_vision;
  const auto [width, height] = toning.shot.source.size();
  const double radius = std::hypot(toning.centres_x[x] - width / 2.0, toning.centres_y[y] - height / 2.0);
  const double to_corner = radius / (std::hypot(width, height) / 2);
  const double to_edge = radius / (std::min(width, height) / 2.0);

  double light = grey(cell.value) * toning.gain.value();
  if (night.lamp > 0) {
    const Judged<double> t =
        lamp_fade_at(toning.look.fade, toning.shot, toning.centres_x[x], toning.centres_y[y]);
    light *= 1 + 3 * night.lamp * (1 - ease(to_corner)) * std::pow(1 - t.value, 2);
    cell.in_doubt = cell.in_doubt || t.in_doubt;
  }
  light = grainy(toning, light + 2 * night.halo * glow, x, y);
  const Colour shown =
      channels([&](int c) { return phosphor(light * night.tint[c], night.soft_highlights); });
  const double vignette = 1 - night.vignette * ease(((night.tube ? 0.9 * to_edge : to_corner) - 0.3) / 0.7);
  const double tube = night.tube ? ease((0.99 - to_edge) / 0.05) : 1;
  return {scaled(shown, vignette * tube), cell.in_doubt};
}

Judged<Colour> from_palette(const Look& look, const Judged<Colour>& cell, int x, int y) {
  constexpr std::array<std::array<int, 4>, 4> kBayer{
      {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}}};
  const double level = luma(cell.value) * (look.shades - 1) + look.dither * (kBayer[y % 4][x % 4] - 7.5) / 16;
  const double shade = std::clamp(std::round(level), 0.0, look.shades - 1.0);
  const int last = static_cast<int>(look.palette.size()) - 1;
  const double position = shade / (look.shades - 1) * last;
  const int below = std::min(static_cast<int>(position), last - 1);
  return {between(look.palette[below], look.palette[below + 1], position - below),
          cell.in_doubt || is_nearly_whole(level + 0.5)};
}

Colour oscillating(const Toning& toning, const Colour& a, int x, int y) {
  const Colour phases = draws(stirred(toning.look.seed, {'O', y, x}));
  return channels([&](int c) {
    const double turns = toning.shot.seconds * toning.look.oscillation_hertz + phases[c];
    const double wave = 2 * ease(std::abs(2 * (turns - std::floor(turns)) - 1)) - 1;
    return a[c] * (1 + toning.look.oscillation * wave);
  });
}

Colour with_backlight(const Colour& a, double level) {
  return channels([&](int c) { return a[c] + level * std::max(0.0, 1 - a[c]); });
}

}  // namespace

std::optional<Burst> burst_at(const Look& look, double seconds) {
  const Glitch& glitch = look.glitch;
  if (!glitch.on || glitch.amount == 0 || glitch.per_second == 0) return std::nullopt;
  const auto tick = static_cast<int>(std::floor(6 * (seconds + kEarlySeconds)));
  const double period = 1 / glitch.per_second;
  const auto slot = static_cast<int>(std::floor(tick * glitch.per_second / 6));
  const std::uint32_t key = stirred(look.seed, {'G', slot});
  const double length = std::min(std::max(glitch.length_seconds, 1.0 / 6), period);
  const double start = slot * period + draws(key)[0] * (period - length);
  if (tick / 6.0 < start - 1e-12 || tick / 6.0 >= start + length) return std::nullopt;
  return Burst{key, tick, 1 + static_cast<int>(glitch.amount * (2 + 1.99 * draws(key)[1]))};
}

Cells toned(const Toning& toning, const Cells& cells) {
  const Look& look = toning.look;
  std::optional<Grid<double>> glow;
  if (toning.gain && look.night_vision.halo > 0) {
    glow = glow_of(cells, toning.shot.source.size(), *toning.gain);
  }
  return {cells.size(), [&](int x, int y) {
            Judged<Colour> cell =
                toning.burst ? after_slip(toning, *toning.burst, cells, x, y) : cells.at(x, y);
            if (toning.gain) cell = through_goggles(toning, cell, glow ? glow->at(x, y) : 0, x, y);
            if (!look.palette.empty()) cell = from_palette(look, cell, x, y);
            Colour a = limited(oscillating(toning, cell.value, x, y), toning.peak);
            if (toning.burst) a = limited(with_hue_turned(a, *toning.burst, look.glitch.amount), toning.peak);
            return Judged<Colour>{with_backlight(a, look.backlight), cell.in_doubt};
          }};
}

}  // namespace lcdfx::test::reference
