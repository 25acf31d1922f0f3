#include "media/encoder.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/imgutils.h>
}

#include <mutex>

#include "media/encoder_tuning.hpp"
#include "media/pixel_formats.hpp"
#include "media/versions.hpp"

namespace lcdfx::media {
namespace {

/// How far decoding times run ahead where B-frames refer to one another.
constexpr int kLongestDelayFrames = 2;

/// SVT-AV1 fills one table for the whole process when an encoder opens, and frees it when any closes, with no
/// lock of its own.
std::unique_lock<std::mutex> turn_to_open_or_close(const AVCodec* codec) {
  static std::mutex mutex;
  if (codec == nullptr || std::string_view(codec->name) != "libsvtav1") return {};
  return std::unique_lock(mutex);
}

/// The frame's own memory as a packet of raw video, which saves a copy. Null if its rows have gaps.
PacketPtr as_raw_packet(const AVFrame& frame) {
  std::array<std::uint8_t*, 4> planes{};
  std::array<int, 4> strides{};
  const int bytes =
      av_image_fill_arrays(planes.data(), strides.data(), frame.data[0],
                           static_cast<AVPixelFormat>(frame.format), frame.width, frame.height, 1);
  if (frame.buf[1] != nullptr || !std::equal(planes.begin(), planes.end(), frame.data) ||
      !std::equal(strides.begin(), strides.end(), frame.linesize)) {
    return nullptr;
  }
  PacketPtr packet = make_packet();
  packet->buf = allocated(av_buffer_ref(frame.buf[0]));
  packet->data = frame.data[0];
  packet->size = bytes;
  packet->pts = packet->dts = frame.pts;
  packet->duration = duration_of(frame);
  packet->flags = AV_PKT_FLAG_KEY;
  return packet;
}

}  // namespace

VideoFormat EncoderSpec::drawn_format() const {
  VideoFormat drawn = format;
  drawn.pixel_format =
      format.pixel_format == AV_PIX_FMT_PAL8 ? AV_PIX_FMT_RGB32 : nearest_native(format.pixel_format);
  if (native_format(drawn.pixel_format).value().rgb) {
    drawn.matrix = AVCOL_SPC_RGB;
    drawn.range = AVCOL_RANGE_JPEG;
  }
  return drawn;
}

BufferPtr make_gpu_frames(const EncoderSpec& spec, AVBufferRef* codec_device) {
  if (!spec.gpu_frames) return nullptr;
  BufferPtr frames(allocated(av_hwframe_ctx_alloc(codec_device)));
  auto& pool = *reinterpret_cast<AVHWFramesContext*>(frames->data);
  pool.format = AV_PIX_FMT_CUDA;
  pool.sw_format = spec.format.pixel_format;
  pool.width = spec.format.size.width;
  pool.height = spec.format.size.height;
  check(av_hwframe_ctx_init(frames.get()), "making frames on the GPU");
  return frames;
}

Encoder::Encoder(const EncoderSpec& spec, AVBufferRef* gpu_frames)
    : subject_(std::string("the encoder ") + spec.codec->name),
      format_(spec.format),
      context_(allocated(avcodec_alloc_context3(spec.codec))) {
  const VideoFormat& format = spec.format;
  AVCodecContext& context = *context_;
  context.width = format.size.width;
  context.height = format.size.height;
  context.sample_aspect_ratio = format.pixel_aspect;
  context.pix_fmt = spec.gpu_frames ? AV_PIX_FMT_CUDA : format.pixel_format;
  if (spec.gpu_frames) context.hw_frames_ctx = allocated(av_buffer_ref(gpu_frames));
  context.colorspace = format.matrix;
  context.color_range = format.range;
  context.color_primaries = format.primaries;
  context.color_trc = format.transfer;
  if (av_pix_fmt_desc_get(format.pixel_format)->log2_chroma_w > 0)
    context.chroma_sample_location = AVCHROMA_LOC_CENTER;
  context.field_order = AV_FIELD_PROGRESSIVE;
  context.time_base = format.time_base;
  context.framerate = format.frame_rate;
  // x265 would take this as the number of frames to work on at once, and refuses more than 16.
  context.thread_count = std::string_view(spec.codec->name) == "libx265" ? 0 : spec.threads;
  if (spec.global_header) context.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  const std::unique_lock turn = turn_to_open_or_close(spec.codec);
  check(open_with(with_essentials(spec), spec.users_options ? "--encoder-options" : "",
                  [&](AVDictionary** options) { return avcodec_open2(&context, spec.codec, options); }),
        subject_);
  if (format.pixel_format == AV_PIX_FMT_PAL8) {
    // With more, the one thread that compresses would hold them up.
    constexpr int kMostPaletteThreads = 8;
    palette_maker_.emplace(std::min(spec.threads, kMostPaletteThreads));
  } else if (!native_format(format.pixel_format)) {
    converter_.emplace(
        Conformance{.size = format.size, .pixel_aspect = format.pixel_aspect, .format = format.pixel_format},
        format.time_base);
  }
  // SVT-AV1 1.4 waits for its last packet when it is closed, and makes none unless it was given a frame.
  if (std::string_view(spec.codec->name) == "libsvtav1") parting_frame_ = grey_frame(format);
}

Encoder::~Encoder() {
  if (parting_frame_) avcodec_send_frame(context_.get(), parting_frame_.get());
  const std::unique_lock turn = turn_to_open_or_close(context_->codec);
  context_.reset();
}

ParametersPtr Encoder::parameters() const {
  ParametersPtr parameters = make_parameters();
  check(avcodec_parameters_from_context(parameters.get(), context_.get()), subject_);
  parameters->format = format_.pixel_format;  // Also where the frames come in the GPU's memory.
  return parameters;
}

void Encoder::encode(FramePtr frame, const PacketHandler& on_packet) {
  const bool finishes = !frame;
  if (finishes && durations_.empty() && frames_sent_ == 0) return;
  if (frame) {
    last_pts_ = frame->pts = std::max(frame->pts, last_pts_ + 1);
    if (context_->codec_id == AV_CODEC_ID_RAWVIDEO && frame->format == context_->pix_fmt) {
      if (PacketPtr packet = as_raw_packet(*frame)) return on_packet(std::move(packet));
    }
    durations_[frame->pts] = duration_of(*frame);
  }
  if (palette_maker_) {
    palette_maker_->push(std::move(frame));
    while (FramePtr indexed = palette_maker_->pull()) send(std::move(indexed), on_packet);
  } else if (converter_) {
    converter_->push(std::move(frame));
    while (FramePtr converted = converter_->pull()) send(std::move(converted), on_packet);
  } else if (frame) {
    send(std::move(frame), on_packet);
  }
  if (finishes) send(nullptr, on_packet);
}

void Encoder::send(FramePtr frame, const PacketHandler& on_packet) {
  if (frame) {
    frame->quality = context_->global_quality;
    ++frames_sent_;
  }
  if (frame && !format_.icc_profile.empty()) {
    AVFrameSideData* profile =
        allocated(av_frame_new_side_data(frame.get(), AV_FRAME_DATA_ICC_PROFILE, format_.icc_profile.size()));
    std::copy(format_.icc_profile.begin(), format_.icc_profile.end(), profile->data);
  }
  check(avcodec_send_frame(context_.get(), frame.get()), subject_);
  frame.reset();
  parting_frame_.reset();
  while (true) {
    PacketPtr packet = make_packet();
    const int status = avcodec_receive_packet(context_.get(), packet.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
    check(status, subject_);
    if (const auto known = durations_.extract(packet->pts)) packet->duration = known.mapped();
    // x265 reads its delay from unset memory when a run ends before the delay is known.
    if (packet->dts == AV_NOPTS_VALUE || frames_sent_ <= kLongestDelayFrames) packet->dts = packet->pts;
    if (packet->size > 0) on_packet(std::move(packet));
  }
}

}  // namespace lcdfx::media
