#include <algorithm>
#include <deque>
#include <mutex>

#include "media/other_tracks.hpp"
#include "media/output_file.hpp"
#include "media/staging.hpp"

namespace lcdfx::media {
namespace {

struct FreeFormat {
  void operator()(AVFormatContext* format) const { avformat_free_context(format); }
};

template <class Metadata>
void attach(AVStream& stream, AVPacketSideDataType type, const std::optional<Metadata>& metadata) {
  if (metadata)
    set_side_data(stream, type, {reinterpret_cast<const std::uint8_t*>(&*metadata), sizeof(Metadata)});
}

Dictionary muxer_options(const Destination& destination) {
  if (!destination.is_quicktime_like()) return {};
  // An index at the front lets a browser start at once. A pipe cannot go back to write one.
  const bool file = destination.location == Location::kFile;
  return {{"movflags", file ? "+faststart" : "+frag_keyframe+delay_moov+default_base_moof"}};
}

int about_one_frame_bytes(const AVCodecParameters& video) {
  constexpr int kRoughCompression = 32;
  const bool raw = video.codec_id == AV_CODEC_ID_RAWVIDEO || video.codec_id == AV_CODEC_ID_WRAPPED_AVFRAME;
  return video.width * video.height / (raw ? 1 : kRoughCompression);
}

/// A video container, with the input's other tracks beside the video.
class ContainerOutput final : public Output {
 public:
  explicit ContainerOutput(const OutputRequest& request)
      : settings_(request.settings),
        destination_(request.destination),
        span_(request.span),
        notify_(request.notify),
        video_time_base_(request.format.time_base),
        urgent_(request.low_delay && request.destination.location != Location::kFile) {
    AVFormatContext* format = nullptr;
    check(avformat_alloc_output_context2(&format, destination_.container, nullptr, nullptr),
          destination_.name);
    format_.reset(format);
    add_video(request);
    tracks_ = add_other_tracks(*format_, request);
    last_dts_.assign(format_->nb_streams, INT64_MIN);
    if (!tracks_.empty() && request.input->is_repeatable()) open_second_reader(*request.input);
    open_file(request);
    format_->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;  // For YUV4MPEG of more than 8 bits.
    // A silent track would otherwise hold back ten seconds of video.
    format_->max_interleave_delta = AV_TIME_BASE;
    format_->flush_packets = destination_.location == Location::kFile ? 0 : 1;
    check(open_with(muxer_options(destination_), "",
                    [&](AVDictionary** options) { return avformat_write_header(format, options); }),
          destination_.name);
  }

  void write_video(PacketPtr packet) override {
    const std::lock_guard lock(mutex_);
    video_end_us_ = std::max(video_end_us_,
                             av_rescale_q(packet->pts + packet->duration, video_time_base_, kMicroseconds));
    read_others_until(span_.begin_us + av_rescale_q(packet->dts, video_time_base_, kMicroseconds));
    const AVStream& video = *format_->streams[0];
    av_packet_rescale_ts(packet.get(), video_time_base_, video.time_base);
    if (destination_.format == "yuv4mpegpipe") mention_drift(packet->pts);
    write(std::move(packet), video);
    if (urgent_) send_what_is_held();
  }

  /// These wait for the video to catch up, which many threads can put seconds behind. Written first, they
  /// would settle where the output's clock starts.
  void write_other(PacketPtr packet) override {
    constexpr std::size_t kMostWaiting = 4096;
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(packet));
    if (waiting_.size() > kMostWaiting) carry_first_waiting();
  }

  Result finish(bool whole) override {
    const std::lock_guard lock(mutex_);
    if (!whole) span_.end_us = std::min(span_.end_us, span_.begin_us + video_end_us_);
    // Tracks are not stored in perfect step, so one may still have packets when another is past the end.
    constexpr std::int64_t kStraggleUs = 5'000'000;
    read_others_until(std::min(span_.end_us, INT64_MAX - kStraggleUs) + kStraggleUs);
    for (OtherTrack& track : tracks_) {
      if (track.converter) convert(track, nullptr);
    }
    check(av_write_trailer(format_.get()), destination_.name);
    const std::int64_t bytes = file_ ? file_->close() : 0;
    if (!staging_) return {destination_.name, bytes};
    return {publish_or_set_beside(staged_path(), settings_.path, whole && settings_.overwrite,
                                  whole ? "new" : "partial"),
            bytes};
  }

 private:
  /// A frame would otherwise wait for the sound that goes with it, or for the end of Matroska's cluster.
  void send_what_is_held() {
    check(av_interleaved_write_frame(format_.get(), nullptr), destination_.name);
    if (destination_.format == "matroska" || destination_.format == "webm" || destination_.format == "mpegts")
      check(av_write_frame(format_.get(), nullptr), destination_.name);
  }

  void add_video(const OutputRequest& request) {
    AVStream& video = *allocated(avformat_new_stream(format_.get(), nullptr));
    check(avcodec_parameters_copy(video.codecpar, request.video), destination_.name);
    // Apple's players take HEVC only under this tag.
    if (video.codecpar->codec_id == AV_CODEC_ID_HEVC && destination_.is_quicktime_like()) {
      video.codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    }
    const bool counts_frames = destination_.format == "yuv4mpegpipe" || destination_.format == "avi";
    video.time_base = counts_frames ? av_inv_q(request.format.frame_rate) : video_time_base_;
    video.avg_frame_rate = request.format.frame_rate;
    video.sample_aspect_ratio = request.format.pixel_aspect;
    attach(video, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, request.format.mastering);
    attach(video, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, request.format.light_level);
    copy_tags_and_chapters(*format_, video, request);
  }

  /// The other tracks get a reader of their own, so that they pass once and uncut however the video is split.
  void open_second_reader(const Demuxer& input) {
    constexpr std::int64_t kLongestSubtitleUs = 30'000'000;
    second_reader_.emplace(input.settings());
    const std::int64_t from_us = span_.begin_us - kLongestSubtitleUs;
    if (from_us > input.origin_us() && !input.clock_may_jump()) {
      std::ignore = second_reader_->seek(av_rescale_q(from_us, kMicroseconds, input.video().time_base));
    }
    second_reader_->keep_only([&](const AVStream& stream) { return track_of(stream.index) != nullptr; });
  }

  void open_file(const OutputRequest& request) {
    if (destination_.location == Location::kFile) {
      staging_.emplace(settings_.path);
      request.on_temporary_path(staging_->path());
    }
    if ((destination_.container->flags & AVFMT_NOFILE) == 0) {
      file_.emplace(staging_ ? staged_path() : settings_.path, destination_.location, destination_.name);
      format_->pb = file_->context();
      if (urgent_ && file_->direct() != nullptr)
        file_->direct()->limit_pipe(about_one_frame_bytes(*request.video));
      // Raw frames are too large to gain from a buffer, and pass a copy sooner without it.
      if (destination_.location == Location::kPipe && destination_.format == "rawvideo")
        format_->pb->direct = 1;
    }
    format_->url = allocated(av_strdup((file_ ? file_->url() : settings_.path).c_str()));
  }

  [[nodiscard]] std::string staged_path() const { return staging_.value().path() / "unfinished"; }

  [[nodiscard]] OtherTrack* track_of(int input_index) {
    const auto found = std::find_if(tracks_.begin(), tracks_.end(), [&](const OtherTrack& track) {
      return track.input_index == input_index;
    });
    return found != tracks_.end() ? &*found : nullptr;
  }

  void read_others_until(std::int64_t time_us) {
    while (has_waiting()) {
      const AVPacket& next = *waiting_.front();
      const OtherTrack* track = track_of(next.stream_index);
      if (track != nullptr && next.dts != AV_NOPTS_VALUE &&
          av_compare_ts(next.dts, track->input_time_base, time_us, kMicroseconds) > 0) {
        return;
      }
      carry_first_waiting();
    }
  }

  bool has_waiting() {
    if (waiting_.empty() && second_reader_) {
      if (PacketPtr packet = second_reader_->read()) {
        waiting_.push_back(std::move(packet));
      } else {
        second_reader_.reset();
      }
    }
    return !waiting_.empty();
  }

  void carry_first_waiting() {
    PacketPtr packet = std::move(waiting_.front());
    waiting_.pop_front();
    carry(std::move(packet));
  }

  void carry(PacketPtr packet) {
    OtherTrack* track = track_of(packet->stream_index);
    if (track == nullptr) return;
    if ((track->stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0) {
      packet->pts = packet->dts = 0;
      return write(std::move(packet), *track->stream);
    }
    // Sound that was read while a stream was being joined may have no times, and lies before the start.
    const bool started = last_dts_[track->stream->index] != INT64_MIN;
    const bool untimed = packet->pts == AV_NOPTS_VALUE && packet->dts == AV_NOPTS_VALUE;
    if (untimed && span_.cuts_start && !started) return;
    if (!track->cutter.admit(*packet, span_)) return;
    if (track->converter) return convert(*track, packet.get());
    write_in_span(std::move(packet), track->input_time_base, *track);
  }

  void convert(OtherTrack& track, const AVPacket* packet) {
    track.converter->convert(packet, [&](PacketPtr converted) {
      write_in_span(std::move(converted), track.converter->encoder().time_base, track);
    });
  }

  void write_in_span(PacketPtr packet, AVRational time_base, OtherTrack& track) {
    if (track.cutter.place(*packet, time_base, *track.stream, span_)) write(std::move(packet), *track.stream);
  }

  /// YUV4MPEG has one rate and no times.
  void mention_drift(std::int64_t frame_number) {
    constexpr std::int64_t kNoticeableFrames = 3;
    if (!next_frame_number_) next_frame_number_ = frame_number;
    if (std::llabs(frame_number - (*next_frame_number_)++) < kNoticeableFrames) return;
    notify_(Severity::kWarning,
            "the frame rate varies, but YUV4MPEG plays at one; --format nut keeps each frame's time");
  }

  void write(PacketPtr packet, const AVStream& stream) {
    packet->stream_index = stream.index;
    packet->pos = -1;
    // Decoding times can touch where segments meet, where a clock was reset, or on a coarser clock.
    std::int64_t& last_dts = last_dts_[stream.index];
    if (packet->dts != AV_NOPTS_VALUE) {
      last_dts = packet->dts = std::max(packet->dts, last_dts + 1);
      packet->pts = std::max(packet->pts, packet->dts);
    }
    check(av_interleaved_write_frame(format_.get(), packet.get()), destination_.name);
  }

  OutputSettings settings_;
  Destination destination_;
  Span span_;
  Notify notify_;
  AVRational video_time_base_;
  bool urgent_;
  std::mutex mutex_;
  std::optional<StagingFolder> staging_;
  std::optional<OutputFile> file_;
  std::unique_ptr<AVFormatContext, FreeFormat> format_;
  std::vector<OtherTrack> tracks_;
  std::vector<std::int64_t> last_dts_;
  std::int64_t video_end_us_ = 0;
  std::optional<std::int64_t> next_frame_number_;
  std::optional<Demuxer> second_reader_;
  std::deque<PacketPtr> waiting_;
};

}  // namespace

std::unique_ptr<Output> open_container(const OutputRequest& request) {
  return std::make_unique<ContainerOutput>(request);
}

}  // namespace lcdfx::media
