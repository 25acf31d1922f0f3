// What the Demuxer does only for inputs that do not wait.
extern "C" {
#include <libavutil/parseutils.h>
#include <libavutil/time.h>
}

#include <array>

#include "media/demuxer.hpp"

namespace lcdfx::media {

bool Demuxer::describe_without_probing() {
  const std::string_view name = format_->iformat->name;
  const bool jpegs = settings_.realtime && pipe_ && (name == "mjpeg" || name == "jpeg_pipe");
  if (!camera_ && !jpegs) return false;
  AVStream& stream = *format_->streams[0];
  if (camera_) {
    camera_->tag_colours(*stream.codecpar);
    return true;
  }
  jpegs_.emplace();
  stream.time_base = kMicroseconds;
  stream.r_frame_rate = stream.avg_frame_rate = {30, 1};
  if (const auto rate = settings_.options.find("framerate"); rate != settings_.options.end())
    av_parse_video_rate(&stream.r_frame_rate, rate->second.c_str());
  return true;
}

void Demuxer::start_feed() {
  format_ = snapshot_of(*container_);
  feed_ = std::make_unique<LiveFeed>(
      video(), [this] { return read_from_container(); }, [this] { closing_ = true; });
}

int Demuxer::read_packet(AVPacket& packet) {
  constexpr unsigned kRetryUs = 1000;
  if (jpegs_) return read_jpeg(packet);
  int status = 0;
  while ((status = av_read_frame(container_.get(), &packet)) == AVERROR(EAGAIN)) {
    if (stop_()) return AVERROR_EXIT;
    av_usleep(kRetryUs);
  }
  if (!camera_) return status;
  camera_->explain(status);
  if (status < 0 || packet.size == 0) return status;
  // The packet is the driver's own buffer, which goes away with the camera. A second owner forces a copy.
  const PacketPtr borrowed(allocated(av_packet_clone(&packet)));
  return av_packet_make_writable(&packet);
}

int Demuxer::read_jpeg(AVPacket& packet) {
  JpegSplitter& splitter = jpegs_.value();
  PacketPtr picture;
  while (!(picture = splitter.pull())) {
    std::array<std::uint8_t, 1 << 15> bytes;
    const int count = avio_read_partial(container_->pb, bytes.data(), bytes.size());
    if (count <= 0) return count == 0 ? AVERROR_EOF : count;
    splitter.push({bytes.data(), static_cast<std::size_t>(count)});
  }
  av_packet_move_ref(&packet, picture.get());
  // The pictures carry no times, so those of their arrival are the only true ones.
  packet.pts = packet.dts = av_gettime_relative();
  return 0;
}

}  // namespace lcdfx::media
