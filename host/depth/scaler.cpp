#include "depth/scaler.hpp"

namespace lcdfx::depth {

void Scaler::prepare(const Conversion& conversion) {
  const auto [from, to, format, matrix, range] = conversion;
  context_.reset(sws_getContext(from.width, from.height, static_cast<AVPixelFormat>(format), to.width,
                                to.height, format_, filter_, nullptr, nullptr, nullptr));
  if (!context_) media::check(AVERROR(EINVAL), "scaling a frame for its depth");
  constexpr int kUnchanged = 1 << 16;
  const int* weights = sws_getCoefficients(matrix);
  sws_setColorspaceDetails(context_.get(), weights, static_cast<int>(range == AVCOL_RANGE_JPEG), weights, 1,
                           0, kUnchanged, kUnchanged);
  scaled_ = media::make_picture(format_, to);
  conversion_ = conversion;
}

const AVFrame& Scaler::scale(const AVFrame& frame, Size size, std::optional<AVColorSpace> matrix) {
  const Conversion wanted{size_of(frame), size, frame.format, matrix.value_or(frame.colorspace),
                          frame.color_range};
  if (wanted != conversion_) prepare(wanted);
  media::check(sws_scale(context_.get(), frame.data, frame.linesize, 0, frame.height, scaled_->data,
                         scaled_->linesize),
               "scaling a frame for its depth");
  return *scaled_;
}

}  // namespace lcdfx::depth
