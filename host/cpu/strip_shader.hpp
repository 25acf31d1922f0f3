#pragma once

#include "cpu/strip_fade.hpp"
#include "cpu/strip_store.hpp"

namespace lcdfx::cpu {

/// Shades bands of the target, strip by strip. One thread's working memory.
///
/// A "line" holds the two ends of the fade for each column. It stays the same for as long as the row of
/// cells and the line of the mask do, which for the usual masks is most of a cell's height.
class StripShader {
 public:
  void fit(int map_width) { fade_.fit(map_width); }

  /// `top` is even.
  void shade(const effect::FramePlan& shared_plan, const effect::CellGrid& cells, int top, int bottom) {
    // A local copy tells the compiler that the loops' stores cannot change the plan.
    const effect::FramePlan plan = shared_plan;
    const int shift = plan.target.format.chroma_shift_x;
    const int width = effect::covering(plan.target.width, shift) << shift;
    const PixelFormat& format = plan.target.format;
    const bool takes_pairs = plan.fades_codes() && format.chroma_shift_y == 1 && !format.alpha &&
                             format.channels[0].step == 1 && width == plan.target.width;
    for (int left = 0; left < width; left += kStripWidth) {
      start(plan, {left, std::min(kStripWidth, width - left)});
      for (int y = top; y < bottom; y += 1 << plan.target.format.chroma_shift_y) {
        if (takes_pairs && shade_pair(plan, cells, y)) continue;
        std::array<FadingRow, 2> rows{};
        for (int i = 0; i <= plan.target.format.chroma_shift_y; ++i) rows[i] = row_at(plan, cells, y + i, i);
        with_sample_type(plan.target.format, [&]<class Sample>(Sample) { store<Sample>(plan, y, rows); });
      }
    }
  }

 private:
  struct Line {
    std::array<int, 2> key;
    StripColours near, to_far;
  };

  void start(const effect::FramePlan& plan, Strip strip) {
    strip_ = strip;
    fade_.start(plan.fade, strip, plan.source.width);
    const std::int32_t* cell_of_pixel = plan.layout.x.cell_of_pixel + strip.left;
    cell_columns_.prepare(strip.width, [=](int x) { return cell_of_pixel[x]; });
    colours_row_ = -1;
    for (Line& line : lines_) line.key = {-1, -1};
  }

  static std::array<int, 2> line_key(const effect::FramePlan& plan, int y) {
    return {plan.layout.y.cell_of_pixel[y], plan.layout.mask_line_of_row[y]};
  }

  /// False, with nothing done, unless rows y and y + 1 have so much in common that one pass shades both.
  bool shade_pair(const effect::FramePlan& plan, const effect::CellGrid& cells, int y) {
    const std::array key = line_key(plan, y);
    if (y + 1 >= plan.source.height || line_key(plan, y + 1) != key) return false;
    const std::optional<StripFade::Pair> fade = fade_.plain_pair(plan.fade, y);
    if (!fade) return false;
    Line& line = lines_[line_];
    if (line.key != key) build_line(plan, cells, key);
    with_sample_type(plan.target.format, [&]<class Sample>(Sample) {
      StripStore<Sample>(plan, strip_).write_pair(y, line.near.row(), line.to_far.row(), *fade, scratch_);
    });
    return true;
  }

  FadingRow row_at(const effect::FramePlan& plan, const effect::CellGrid& cells, int target_y, int slot) {
    const int y = std::min(target_y, plan.source.height - 1);
    const std::array key = line_key(plan, y);
    if (lines_[line_].key != key) {
      // The upper row of a pair may still need its line. Otherwise the one in the cache is reused.
      if (slot == 1) line_ = 1 - line_;
      build_line(plan, cells, key);
    }
    float* t = fades_[slot].data();
    fade_.write_row(plan.fade, y, t);
    const FadingRow row{lines_[line_].near.row(), lines_[line_].to_far.row(), t};
    return plan.fades_codes() ? row : finish_pixels(plan, row, y, finished_[slot].row());
  }

  void build_line(const effect::FramePlan& plan, const effect::CellGrid& cells, std::array<int, 2> key) {
    if (colours_row_ != key[0]) follow_cells(plan, cells, key[0]);
    lines_[line_].key = key;
    const RgbRow near = lines_[line_].near.row();
    const RgbRow to_far = lines_[line_].to_far.row();
    const RgbRow colours = colours_.row();
    const RgbRow far = far_.row();
    const auto mask_line = [&](int channel) { return plan.layout.mask_line(key[1], channel) + strip_.left; };
    const auto mask = [r = mask_line(0), g = mask_line(1), b = mask_line(2)](int x) {
      return Rgb{r[x], g[x], b[x]};
    };
    const bool sdr_codes = plan.fades_codes() && plan.encoding.transfer == Transfer::kSdr;
    // The usual case, in one pass: some masks need a new line for every row.
    if (sdr_codes && plan.mask.blend == Blend::kMultiply && !plan.show_fade) {
      return for_row(strip_.width, [=, encoding = plan.encoding, unlit = unlit_.data(),
                                    per_mask = per_mask_.data()](int x) {
        const Rgb codes = encoding.codes_of(effect::Dimming{unlit[x], per_mask[x]}(colours.at(x), mask(x)));
        near.set(x, codes);
        to_far.set(x, far.at(x) - codes);
      });
    }
    effect::with_blend(plan.mask, [&](auto blend) {
      for_row(strip_.width, [=](int x) { near.set(x, blend(colours.at(x), mask(x))); });
    });
    if (plan.show_fade) near.each(strip_.width)([](Rgb) { return effect::splat(0); });
    if (plan.fades_codes()) encode_row(plan, near);
    for_row(strip_.width, [=](int x) { to_far.set(x, far.at(x) - near.at(x)); });
  }

  /// Works out what all the lines of one row of cells share.
  void follow_cells(const effect::FramePlan& plan, const effect::CellGrid& cells, int row) {
    colours_row_ = row;
    const RgbRow colours = colours_.row();
    for (int channel = 0; channel < 3; ++channel) {
      if (plan.show_fade) {
        colours_.planes[channel].values.fill(1);
      } else {
        cell_columns_.spread(cells.row(channel, row) + cell_columns_.first(), colours.planes[channel]);
      }
    }
    const RgbRow far = far_.row();
    for_row(strip_.width, [=, mask = plan.mask, unlit = unlit_.data(), per_mask = per_mask_.data()](int x) {
      const effect::Dimming dimming = effect::dimming_of(mask, colours.at(x));
      unlit[x] = dimming.unlit;
      per_mask[x] = dimming.per_mask;
      far.set(x, colours.at(x));
    });
    if (plan.fades_codes()) encode_row(plan, far);
  }

  void encode_row(const effect::FramePlan& plan, RgbRow row) const {
    effect::encode(plan.encoding, row.each(strip_.width));
  }

  /// For what cannot be faded as code values: the source's own pixels, and HDR.
  FadingRow finish_pixels(const effect::FramePlan& plan, const FadingRow& row, int y, RgbRow out) {
    const int width = strip_.width;
    if (plan.beyond_original) {
      for (int channel = 0; channel < 3; ++channel) load_source(plan.source, channel, y, out.planes[channel]);
      effect::decode(plan.decoding, out.each(width));
      for_row(width, [=](int x) { out.set(x, effect::mix(row.near.at(x), out.at(x), row.t[x])); });
    } else {
      for_row(width, [=](int x) { out.set(x, row.near.at(x) + row.to_far.at(x) * row.t[x]); });
    }
    encode_row(plan, out);
    return {out, out, zeros_.data()};
  }

  void load_source(const Frame& source, int channel, int y, float* words) const {
    const int left = std::min(strip_.left, (source.width - 1) & ~1);
    const int count = std::min(strip_.left + strip_.width, source.width) - left;
    load_words(source, channel, y, left, count, words);
    std::fill(words + std::max(0, count - (strip_.left - left)), words + strip_.width, words[count - 1]);
  }

  template <class Sample>
  void store(const effect::FramePlan& plan, int y, const std::array<FadingRow, 2>& rows) {
    const PixelFormat& format = plan.target.format;
    const StripStore<Sample> out(plan, strip_);
    for (int i = 0; i <= format.chroma_shift_y && y + i < plan.target.height; ++i) {
      for (int channel = 0; channel < (format.chroma_shift_x == 0 ? 3 : 1); ++channel) {
        out.write_pixels(channel, y + i, rows[i].channel(channel));
      }
      if (format.alpha) out.write_pixels(effect::kAlpha, y + i, alpha_codes(plan, y + i));
    }
    if (format.chroma_shift_x != 0) out.write_chroma(y, rows[0], rows[format.chroma_shift_y], scratch_);
  }

  struct ScaledWords {
    const float* words;
    float scale;

    float operator()(int x) const { return words[x] * scale; }
  };

  ScaledWords alpha_codes(const effect::FramePlan& plan, int y) {
    StripFloats& words = scratch_.planes[0];
    if (!plan.source.format.alpha) {
      words.values.fill(1);
      return {words.data(), plan.encoding.max_code};
    }
    load_source(plan.source, effect::kAlpha, std::min(y, plan.source.height - 1), words.data());
    return {words.data(), effect::alpha_scale(plan.source.format, plan.target.format)};
  }

  Strip strip_{};
  StripFade fade_;
  Spreader cell_columns_;
  int colours_row_ = -1;
  int line_ = 0;
  StripColours colours_{}, far_{}, scratch_{};
  std::array<Line, 2> lines_{};
  std::array<StripFloats, 2> fades_{};
  std::array<StripColours, 2> finished_{};
  StripFloats unlit_{}, per_mask_{}, zeros_{};
};

}  // namespace lcdfx::cpu
