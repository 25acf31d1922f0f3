#include "lcdfx/system.hpp"

#include "cpu/cpu_backend.hpp"
#include "media/encoder_choice.hpp"
#include "media/gpu_decoding.hpp"
#include "pipeline/backends.hpp"
#include "pipeline/station.hpp"

namespace lcdfx {
namespace {

template <class Attempt>
std::string problem_with(Attempt attempt) {
  try {
    attempt();
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

/// Encodes a frame and decodes it again. Throws unless the GPU did that.
void try_gpu_decoding(media::EncoderSpec spec, AVBufferRef& codec_device) {
  const AVCodec* codec = avcodec_find_decoder(spec.codec->id);
  const media::CodecContextPtr decoder(media::allocated(avcodec_alloc_context3(codec)));
  media::offer_gpu(*decoder, codec_device);
  media::check(avcodec_open2(decoder.get(), codec, nullptr), "the decoder");
  spec.gpu_frames = false;
  media::Encoder encoder(spec, nullptr);
  const auto decode = [&](media::PacketPtr packet) {
    media::check(avcodec_send_packet(decoder.get(), packet.get()), "the decoder");
  };
  encoder.encode(media::grey_frame(spec.format), decode);
  encoder.encode(nullptr, decode);
  decode(nullptr);
  const media::FramePtr frame = media::make_frame();
  media::check(avcodec_receive_frame(decoder.get(), frame.get()), "the decoder");
  if (frame->hw_frames_ctx == nullptr) throw Error("the GPU refuses it");
}

}  // namespace

std::string version() { return LCDFX_VERSION; }

void set_ffmpeg_log_handler(std::function<void(const std::string&)> handler) {
  media::set_log_handler(std::move(handler));
}

std::string printable_name(const std::string& path) { return media::display_name(path, "-"); }

SystemInfo inspect_system() {
  media::initialise();
  SystemInfo info{.ffmpeg_version = av_version_info(),
                  .cores = pipeline::usable_cores(),
                  .vector_level = cpu::level_name(cpu::supported_levels().back())};
  info.gpu_problem = problem_with([&] { info.gpus = pipeline::list_gpus(); });
  const pipeline::Backends backends = pipeline::open_backends(BackendChoice::kAuto, {});
  const pipeline::Station station(*backends.front(), 1);

  media::EncoderRequest request{.source = {.size = {320, 240},
                                           .pixel_format = AV_PIX_FMT_YUV420P,
                                           .matrix = AVCOL_SPC_BT709,
                                           .range = AVCOL_RANGE_MPEG,
                                           .time_base = {1, 25},
                                           .frame_rate = {25, 1}},
                                .codec_device = station.codec_device.get()};
  const auto open = [&](const std::string& encoder) {
    request.output = {.codec = encoder, .quality = Quality::kDraft};
    return media::choose_encoder(request, [](Severity, const std::string&) {});
  };
  for (const std::string& name : media::known_encoders())
    info.encoders.push_back({name, problem_with([&] { open(name); })});
  if (!station.codec_device) return info;
  for (const char* codec : {"h264", "hevc", "vp9", "mpeg2video"}) {
    info.gpu_decoders.push_back(
        {codec, problem_with([&] { try_gpu_decoding(open(codec), *station.codec_device); })});
  }
  return info;
}

}  // namespace lcdfx
