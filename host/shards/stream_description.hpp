#pragma once

#include "media/video_format.hpp"

// An encoded stream's parameters and header as text: all that a container needs to know of it.
namespace lcdfx::shards {

struct EncodedStream {
  media::ParametersPtr parameters = media::make_parameters();
  media::VideoFormat format;
};

Dictionary describe_stream(const AVCodecParameters& parameters, const media::VideoFormat& format);

EncodedStream stream_described_by(const Dictionary& description);

/// Names the first entry of `planned` that `found` does not have, with both values. Empty if there is none.
std::string stream_difference(const Dictionary& found, const Dictionary& planned);

}  // namespace lcdfx::shards
