#include "media/live_feed.hpp"

extern "C" {
#include <libavutil/log.h>
}

#include "media/camera.hpp"
#include "media/locations.hpp"
#include "media/versions.hpp"

namespace lcdfx::media {

bool is_live(const InputSettings& input) {
  if (input.realtime || is_camera(input) || is_live_url(input.path)) return true;
  initialise();
  const AVInputFormat* format = input.format.empty() ? nullptr : av_find_input_format(input.format.c_str());
  // FFmpeg counts its generated test pictures among the devices, but they wait.
  return format != nullptr && format->priv_class != nullptr && input.format != "lavfi" &&
         AV_IS_INPUT_DEVICE(format->priv_class->category);
}

LiveFeed::LiveFeed(const AVStream& video, std::function<PacketPtr()> read, std::function<void()> give_up)
    : give_up_(std::move(give_up)) {
  const AVCodecDescriptor* codec = avcodec_descriptor_get(video.codecpar->codec_id);
  const bool only_keyframes = codec != nullptr && (codec->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
  thread_ = std::thread(&LiveFeed::pump, this, std::move(read), video.index, only_keyframes);
}

LiveFeed::~LiveFeed() {
  give_up_();
  video_.close();
  thread_.join();
}

void LiveFeed::pump(const std::function<PacketPtr()>& read, int video_index, bool only_keyframes) {
  // Minutes of sound. It is reached only when nothing takes any.
  constexpr std::size_t kMostOthers = 4096;
  try {
    std::int64_t number = 0;
    while (PacketPtr packet = read()) {
      if (packet->stream_index != video_index) {
        const std::lock_guard lock(mutex_);
        if (others_.size() == kMostOthers) others_.pop_front();
        others_.push_back(std::move(packet));
      } else if (packet->size > 0) {
        const bool keyframe = only_keyframes || (packet->flags & AV_PKT_FLAG_KEY) != 0;
        if (!video_.push({std::move(packet), Clock::now(), number++}, keyframe)) break;
      }
    }
  } catch (const std::exception& error) {
    const std::lock_guard lock(mutex_);
    failure_ = error.what();
  }
  video_.close();
}

PacketPtr LiveFeed::next() {
  while (std::optional<Arrival> next = video_.pop()) {
    const AVPacket& packet = *next->packet;
    if (std::exchange(next_number_, next->number + 1) != next->number) {
      leap_ticks_ = packet.pts;
    } else if (packet.pts != AV_NOPTS_VALUE && packet.pts < leap_ticks_) {
      // In an open group these refer to frames that were dropped. No later frame refers to them.
      ++orphans_;
      continue;
    } else {
      leap_ticks_ = AV_NOPTS_VALUE;
    }
    arrival_ = next->time;
    return std::move(next->packet);
  }
  return nullptr;
}

std::deque<PacketPtr> LiveFeed::take_others() {
  const std::lock_guard lock(mutex_);
  return std::exchange(others_, {});
}

std::string LiveFeed::failure() const {
  const std::lock_guard lock(mutex_);
  return failure_;
}

std::shared_ptr<AVFormatContext> snapshot_of(const AVFormatContext& input) {
  std::shared_ptr<AVFormatContext> copy(allocated(avformat_alloc_context()), avformat_free_context);
  for (const AVStream* stream : std::span(input.streams, input.nb_streams)) {
    AVStream& twin = *allocated(avformat_new_stream(copy.get(), nullptr));
    check(avcodec_parameters_copy(twin.codecpar, stream->codecpar), "describing a stream");
    twin.time_base = stream->time_base;
    twin.start_time = stream->start_time;
    twin.disposition = stream->disposition;
    twin.sample_aspect_ratio = stream->sample_aspect_ratio;
    av_dict_copy(&twin.metadata, stream->metadata, 0);
    if (stream->attached_pic.size > 0)
      check(av_packet_ref(&twin.attached_pic, &stream->attached_pic), "describing a stream");
    for (const AVPacketSideDataType type : {AV_PKT_DATA_DISPLAYMATRIX, AV_PKT_DATA_MASTERING_DISPLAY_METADATA,
                                            AV_PKT_DATA_CONTENT_LIGHT_LEVEL}) {
      if (const auto bytes = side_data(*stream, type); !bytes.empty()) set_side_data(twin, type, bytes);
    }
  }
  av_dict_copy(&copy->metadata, input.metadata, 0);
  copy->iformat = input.iformat;
  return copy;
}

}  // namespace lcdfx::media
