#pragma once

#include <optional>

#include "lcdfx/frame.hpp"
#include "media/av.hpp"

// Between FFmpeg's frames and the effect's.
namespace lcdfx::media {

/// Nothing for a format that the back ends cannot read and write as it is.
std::optional<PixelFormat> native_format(AVPixelFormat format);

/// The format itself, or a native one that loses none of its depth, colour or transparency.
AVPixelFormat nearest_native(AVPixelFormat format);

/// Floats, as in EXR, hold light itself where all other formats hold gamma-encoded values.
bool is_linear(AVPixelFormat format);

/// The planar format with these properties, in the next bit depth that FFmpeg has.
AVPixelFormat planar_format(const PixelFormat& like);

/// The layout of a frame's samples, also when the frame is on a GPU.
AVPixelFormat stored_format(const AVFrame& frame);

/// The matrix that players assume for an untagged picture of this size.
AVColorSpace usual_matrix(Size size);

/// Fills in the matrix and range of an untagged frame, as players do.
void complete_colour_tags(AVFrame& frame);

Matrix matrix_of(AVColorSpace space);
Transfer transfer_of(AVColorTransferCharacteristic transfer);

/// The frame must have a native format and complete tags.
Frame view_of(const AVFrame& frame);

/// The frame itself if it is in host memory, and else a copy there.
FramePtr on_host(FramePtr frame);

}  // namespace lcdfx::media
