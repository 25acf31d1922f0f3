#include "media/conformer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "media/pixel_formats.hpp"
#include "media/versions.hpp"

namespace lcdfx::media {
namespace {

constexpr int kSmallestDeinterlaced = 8;

// The sRGB curve, on a value `ld(0)` from 0 to 1.
constexpr const char* kToGamma = "if(gt(ld(0),0.0031308),1.055*pow(ld(0),1/2.4)-0.055,12.92*ld(0))";
constexpr const char* kToLinear = "if(gt(ld(0),0.04045),pow((ld(0)+0.055)/1.055,2.4),ld(0)/12.92)";

/// The start of a chain, with its comma.
std::string through_curve(const std::string& scale, const char* curve) {
  return fmt::format("{0},format=rgba64le,lutrgb=r='{1}':g='{1}':b='{1}',", scale,
                     fmt::format("st(0,val/65535);65535*{}+0.5", curve));
}

AVRational upright_aspect(const AVFrame& frame, Orientation orientation) {
  if (frame.sample_aspect_ratio.num <= 0 || frame.sample_aspect_ratio.den <= 0) return {1, 1};
  return orientation.transposed ? av_inv_q(frame.sample_aspect_ratio) : frame.sample_aspect_ratio;
}

/// The largest size within `wanted` that shows a picture in its own shape.
Size fitted(Size size, AVRational pixel_aspect, const Conformance& wanted) {
  const double shape = size.width * av_q2d(pixel_aspect) / av_q2d(wanted.pixel_aspect) / size.height;
  const auto side = [](double exact, int most) {
    return exact > most - 2 ? most : std::max(2, 2 * static_cast<int>(std::lround(exact / 2)));
  };
  return {side(wanted.size.height * shape, wanted.size.width),
          side(wanted.size.width / shape, wanted.size.height)};
}

}  // namespace

Orientation orientation_of(const AVStream& stream, const AVFrame& first) {
  std::span<const std::uint8_t> bytes = side_data(stream, AV_PKT_DATA_DISPLAYMATRIX);
  if (const AVFrameSideData* own = av_frame_get_side_data(&first, AV_FRAME_DATA_DISPLAYMATRIX)) {
    bytes = {own->data, own->size};
  }
  std::array<std::int32_t, 9> m{};
  if (bytes.size() < sizeof m) return {};
  std::memcpy(m.data(), bytes.data(), sizeof m);
  // A stored point (x, y) is shown at (m0 x + m3 y, m1 x + m4 y).
  if (std::llabs(m[1]) > std::llabs(m[0])) return {true, m[3] < 0, m[1] < 0};
  return {false, m[0] < 0, m[4] < 0};
}

Conformance conformance_of(const AVStream& stream, const AVFrame& first) {
  const Orientation orientation = orientation_of(stream, first);
  return {orientation, orientation.apply({first.width, first.height}), upright_aspect(first, orientation)};
}

std::string Conformer::chain_for(const AVFrame& frame, bool interlaced) const {
  const AVPixelFormat stored = stored_format(frame);
  const Orientation& turn = wanted_.orientation;
  const Size upright = turn.apply({frame.width, frame.height});
  // A frame that states no shape has the stream's.
  const bool keeps_shape = upright == wanted_.size && frame.sample_aspect_ratio.num <= 0;
  const Size inner = keeps_shape ? upright : fitted(upright, upright_aspect(frame, turn), wanted_);
  const bool fits = upright == wanted_.size && inner == upright;
  const bool reshapes = interlaced || turn != Orientation{} || !fits;
  AVPixelFormat format = wanted_.format != AV_PIX_FMT_NONE ? wanted_.format : nearest_native(stored);
  if (!reshapes && format == stored) return "";

  // The filters work on planes, the same whichever decoder made the frame. Turning 4:2:2 needs 4:4:4.
  if (reshapes && wanted_.format == AV_PIX_FMT_NONE) {
    PixelFormat layout = native_format(format).value();
    const bool odd = (wanted_.size.width | wanted_.size.height) % 2 != 0 && !fits;
    if (odd || (turn.transposed && layout.chroma_shift_y == 0))
      layout.chroma_shift_x = layout.chroma_shift_y = 0;
    format = planar_format(layout);
  }
  const bool to_rgb = (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_RGB) != 0;
  const char* range = frame.color_range == AVCOL_RANGE_JPEG ? "pc" : "tv";
  // swscale may take RGB through Y'CbCr, and knows only BT.601 for some layouts.
  const Matrix through =
      to_rgb && frame.colorspace == AVCOL_SPC_RGB ? Matrix::kBt601 : matrix_of(frame.colorspace);
  const char* matrix = std::array{"bt601", "bt709", "bt2020", "smpte240m", "fcc"}[static_cast<int>(through)];
  const std::string scale = fmt::format(
      "scale=flags=bicubic+accurate_rnd+full_chroma_int:in_color_matrix={0}:"
      "out_color_matrix={0}:in_range={1}:out_range={2}",
      matrix, range, to_rgb ? "pc" : range);
  std::string chain = stored == AV_PIX_FMT_PAL8 ? "scale,format=rgba," : "";
  if (is_linear(stored) != is_linear(format))
    chain += through_curve(scale, is_linear(stored) ? kToGamma : kToLinear);
  chain += fmt::format("{},format={}", scale, av_get_pix_fmt_name(format));
  if (interlaced) {
    chain +=
        fmt::format(",bwdif=mode=send_frame:deint=interlaced,settb={}/{}", time_base_.num, time_base_.den);
  }
  if (turn.transposed) chain += ",transpose=cclock_flip";
  if (turn.mirrored) chain += ",hflip";
  if (turn.flipped) chain += ",vflip";
  if (!fits) {
    chain += fmt::format(",scale=w={0}:h={1}:flags=bicubic:in_range={2}:out_range={2}", inner.width,
                         inner.height, to_rgb ? "pc" : range);
    if (inner != wanted_.size)
      chain += fmt::format(",pad={}:{}:-1:-1", wanted_.size.width, wanted_.size.height);
  }
  return fmt::format("{},format={}", chain, av_get_pix_fmt_name(format));
}

void Conformer::push(FramePtr frame) {
  if (!frame) return drain();
  if (frame->crop_left != 0 || frame->crop_top != 0) frame = on_host(std::move(frame));
  // Once there, the deinterlacer stays: broadcasts mix both kinds of frame, and it lets the others by.
  const Input input{{frame->width, frame->height},
                    av_q2d(frame->sample_aspect_ratio),
                    stored_format(*frame),
                    frame->colorspace,
                    frame->color_range,
                    std::min(frame->width, frame->height) >= kSmallestDeinterlaced &&
                        (is_interlaced(*frame) || (input_ && input_->interlaced))};
  if (input != input_) {
    drain();
    input_ = input;
    if (const std::string chain = chain_for(*frame, input.interlaced); !chain.empty()) {
      frame = on_host(std::move(frame));
      graph_.emplace(*frame, time_base_, chain);
    }
  }
  if (graph_) {
    graph_->push(on_host(std::move(frame)).get());
  } else {
    ready_.push_back(std::move(frame));
  }
}

FramePtr Conformer::pull() {
  FramePtr frame;
  if (!ready_.empty()) {
    frame = std::move(ready_.front());
    ready_.pop_front();
  } else if (graph_) {
    frame = graph_->pull();
  }
  if (frame) complete_colour_tags(*frame);
  return frame;
}

void Conformer::drain() {
  if (graph_) {
    graph_->push(nullptr);
    while (FramePtr frame = graph_->pull()) ready_.push_back(std::move(frame));
  }
  graph_.reset();
  input_.reset();
}

FramePtr conformed(const AVFrame& frame, const Conformance& wanted) {
  Conformer conformer(wanted, {1, 1});
  conformer.push(share(frame));
  conformer.push(nullptr);
  return conformer.pull();
}

}  // namespace lcdfx::media
