#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "lcdfx/job.hpp"

// Owners of libav's objects, and its errors as exceptions.
namespace lcdfx::media {

template <auto kFree>
struct FreeByAddress {
  template <class Object>
  void operator()(Object* object) const {
    kFree(&object);
  }
};

using BufferPtr = std::unique_ptr<AVBufferRef, FreeByAddress<av_buffer_unref>>;
using CodecContextPtr = std::unique_ptr<AVCodecContext, FreeByAddress<avcodec_free_context>>;
using DictionaryPtr = std::unique_ptr<AVDictionary, FreeByAddress<av_dict_free>>;
using FramePtr = std::unique_ptr<AVFrame, FreeByAddress<av_frame_free>>;
using PacketPtr = std::unique_ptr<AVPacket, FreeByAddress<av_packet_free>>;
using ParametersPtr = std::unique_ptr<AVCodecParameters, FreeByAddress<avcodec_parameters_free>>;

/// Tells the user something that does not stop the job.
using Notify = std::function<void(Severity, const std::string&)>;

/// Asked now and then during a long wait. True gives the wait up.
using StopRequested = std::function<bool()>;

/// Lets FFmpeg ask `stop`, which must outlive whatever the callback is given to.
inline AVIOInterruptCB interrupt_for(StopRequested& stop) {
  return {[](void* asked) {
            const auto& requested = *static_cast<StopRequested*>(asked);
            return static_cast<int>(requested && requested());
          },
          &stop};
}

inline constexpr AVRational kMicroseconds{1, AV_TIME_BASE};

/// Registers devices and takes over FFmpeg's log, which would otherwise print. Any number of calls is fine.
void initialise();

/// Where FFmpeg's warnings and errors go. Nowhere by default.
void set_log_handler(std::function<void(const std::string&)> handler);

/// FFmpeg's words for a status, with the last error that it logged on this thread.
std::string describe(int status);

/// The last error that FFmpeg logged on this thread, or nothing. It is forgotten.
std::string take_logged_error();

/// Throws "`subject`: cause" for a negative status.
int check(int status, std::string_view subject);

/// Throws std::bad_alloc for null.
template <class Object>
Object* allocated(Object* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

inline FramePtr make_frame() { return FramePtr(allocated(av_frame_alloc())); }
inline PacketPtr make_packet() { return PacketPtr(allocated(av_packet_alloc())); }
inline ParametersPtr make_parameters() { return ParametersPtr(allocated(avcodec_parameters_alloc())); }
inline FramePtr share(const AVFrame& frame) { return FramePtr(allocated(av_frame_clone(&frame))); }

/// A frame in host memory, whose samples are not set.
FramePtr make_picture(AVPixelFormat format, Size size);

void set_extradata(AVCodecParameters& parameters, std::span<const std::uint8_t> bytes);

inline bool is_one_of(AVCodecID id, std::initializer_list<AVCodecID> ids) {
  return std::find(ids.begin(), ids.end(), id) != ids.end();
}

/// Calls `open(AVDictionary**)` with the options, and returns its status. Unless it fails, an option that
/// it leaves unused is a usage error that names `flag`; with no `flag` such options are ignored.
int open_with(const Dictionary& options, std::string_view flag,
              const std::function<int(AVDictionary**)>& open);

inline double to_seconds(std::int64_t ticks, AVRational time_base) {
  return static_cast<double>(ticks) * av_q2d(time_base);
}

}  // namespace lcdfx::media
