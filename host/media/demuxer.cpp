#include "media/demuxer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "media/locations.hpp"
#include "media/secrets.hpp"

namespace lcdfx::media {
namespace {

namespace fs = std::filesystem;

std::string size_limit() {
  return fmt::format("the limit of {} pixels a side and {} million in all", kMaxSide, kMaxPixels / 1'000'000);
}

std::span<AVStream* const> streams_of(const AVFormatContext& format) {
  return {format.streams, format.nb_streams};
}

/// The name under which FFmpeg opens a local file, and the options that it needs for it.
std::string file_url(const std::string& path, Dictionary& options) {
  // A playlist or a reference movie may name other files, but nothing on the network.
  options["protocol_whitelist"] = "file,crypto,data";
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  if (fs::is_directory(status)) {
    throw Error(fmt::format("{}: is a folder; name numbered pictures like {}", path,
                            (fs::path(path) / "%04d.png").string()));
  }
  if (fs::exists(status)) {
    if (fs::file_size(path, missing) == 0) throw Error(path + ": the file is empty");
    options.emplace("pattern_type", "none");
  } else if (const auto numbered = NumberedName::parse(path)) {
    const std::vector<std::int64_t> numbers = numbered->existing();
    if (numbers.empty()) throw Error(path + ": no pictures match this pattern");
    const auto gap =
        std::adjacent_find(numbers.begin(), numbers.end(), [](auto a, auto b) { return b != a + 1; });
    if (gap != numbers.end())
      throw Error(numbered->path_of(*gap + 1).string() + ": missing from the numbered pictures");
    options.emplace("start_number", std::to_string(numbers.front()));
  } else {
    throw Error(fmt::format("{}: {}", path, missing.message()));
  }
  return "file:" + path;
}

/// FFmpeg plays any text file as a film of a terminal.
bool is_text_art(const AVFormatContext& format) {
  const std::string_view name = format.iformat->name;
  return name == "tty" || name == "bin" || name == "idf" || name == "adf" || name == "xbin";
}

std::int64_t find_origin_us(const AVFormatContext& format, const AVStream& video) {
  const auto start_us = [](const AVStream& stream) {
    return av_rescale_q_rnd(stream.start_time, stream.time_base, kMicroseconds, AV_ROUND_NEAR_INF);
  };
  if (video.start_time == AV_NOPTS_VALUE) return 0;
  std::int64_t origin = start_us(video);
  for (const AVStream* stream : streams_of(format)) {
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_AUDIO || stream->start_time == AV_NOPTS_VALUE) continue;
    // Sound before zero is an encoder's run-up, which players do not count.
    origin = std::min(origin, std::max<std::int64_t>(0, start_us(*stream)));
  }
  return origin;
}

}  // namespace

void check_frame_size(int width, int height, const std::string& name) {
  if (width > kMaxSide || height > kMaxSide || std::int64_t{width} * height > kMaxPixels) {
    throw Error(fmt::format("{}: {}x{} is past {}", name, width, height, size_limit()));
  }
}

Demuxer::Demuxer(const InputSettings& input, StopRequested stop)
    : settings_(input),
      name_(display_name(input.path, "standard input")),
      stop_([this, stop = std::move(stop)] { return closing_ || (stop && stop()); }) {
  initialise();
  remember_secrets(input.path);
  open();
  choose_video();
  origin_us_ = find_origin_us(*format_, video());
  frame_rate_ = find_frame_rate();
  if (settings_.realtime && !repeatable_ && settings_.format != "lavfi") start_feed();
}

void Demuxer::open() {
  const AVInputFormat* container = nullptr;
  if (!settings_.format.empty()) {
    container = av_find_input_format(settings_.format.c_str());
    if (container == nullptr)
      throw Error::usage("--input-format: FFmpeg has no format '" + settings_.format + "'");
  }
  Dictionary options = settings_.options;
  std::string url = settings_.path;
  const Location location = locate(settings_.path);
  // A format that reads no file, such as a screen grabber, gives the path a meaning of its own.
  const bool own_source = container != nullptr && (container->flags & AVFMT_NOFILE) != 0 &&
                          std::string_view(container->name) != "image2";
  if (is_camera(settings_)) {
    container = av_find_input_format("v4l2");
    options = camera_.emplace(settings_).options_for(settings_);
  } else if (settings_.camera_size || settings_.camera_rate) {
    throw Error::usage(name_ + ": is no camera, so --camera-size and --camera-rate do not apply");
  } else if (location == Location::kPipe) {
    pipe_ = std::make_unique<DescriptorIo>(settings_.path, DescriptorIo::Direction::kRead, stop_);
    options["protocol_whitelist"] = "none";
    url.clear();
  } else if (location == Location::kFile && !own_source) {
    url = file_url(settings_.path, options);
    repeatable_ = true;
  }

  std::string unknown_option;
  const int status = open_with(options, "", [&](AVDictionary** dictionary) {
    AVFormatContext* format = allocated(avformat_alloc_context());
    format->pb = pipe_ ? pipe_->context() : nullptr;
    // A wait for a camera that has gone silent could not be given up.
    if (camera_) format->flags |= AVFMT_FLAG_NONBLOCK;
    format->interrupt_callback = interrupt_for(stop_);
    const int opened = avformat_open_input(&format, url.c_str(), container, dictionary);
    if (format != nullptr) container_ = format_ = {format, FreeByAddress<avformat_close_input>()};
    for (const auto& [key, value] : settings_.options) {
      if (av_dict_get(*dictionary, key.c_str(), nullptr, 0) != nullptr) unknown_option = key;
    }
    return opened;
  });
  if (camera_) camera_->explain(status);
  if (status == AVERROR_INVALIDDATA || status == AVERROR_EOF || (status >= 0 && is_text_art(*format_))) {
    throw Error(fmt::format("{}: not a video or a picture that FFmpeg can read: {}", name_,
                            describe(AVERROR_INVALIDDATA)));
  }
  if (status < 0) {
    const std::string cause = describe(status);
    const bool too_large = cause.find("Picture size") != std::string::npos;
    throw Error(fmt::format("{}: {}", name_, too_large ? "its frames are past " + size_limit() : cause));
  }
  if (!unknown_option.empty()) {
    throw Error::usage(fmt::format("--input-options: the format {} has no option '{}'",
                                   format_->iformat->name, unknown_option));
  }

  if (describe_without_probing()) return;
  // Measuring the rate would hold the first twenty frames back.
  const auto is_raw = [](const AVStream* stream) {
    return stream->codecpar->codec_id == AV_CODEC_ID_RAWVIDEO;
  };
  if (!repeatable_ && (settings_.realtime || std::ranges::any_of(streams_of(*format_), is_raw)))
    format_->fps_probe_size = 0;

  // Probing decodes a frame of each stream, which must not allocate past the limit either.
  std::vector<AVDictionary*> limits(format_->nb_streams);
  for (const AVStream* stream : streams_of(*format_)) {
    check_frame_size(stream->codecpar->width, stream->codecpar->height, name_);
  }
  for (AVDictionary*& limit : limits) av_dict_set_int(&limit, "max_pixels", kMaxPixels, 0);
  const int probed = avformat_find_stream_info(format_.get(), limits.data());
  for (AVDictionary*& limit : limits) av_dict_free(&limit);
  check(probed, name_);
}

std::vector<const AVStream*> Demuxer::video_tracks() const {
  std::vector<const AVStream*> tracks;
  for (const AVStream* stream : streams_of(*format_)) {
    const bool cover = (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !cover) tracks.push_back(stream);
  }
  return tracks;
}

void Demuxer::choose_video() {
  const std::vector<const AVStream*> tracks = video_tracks();
  if (tracks.empty()) throw Error(name_ + ": has no video track");
  auto chosen = std::find_if(tracks.begin(), tracks.end(), [](const AVStream* track) {
    return track->codecpar->format != AV_PIX_FMT_NONE;
  });
  if (chosen == tracks.end()) chosen = tracks.begin();
  if (const std::optional<int> wanted = settings_.video_track) {
    if (*wanted < 0 || *wanted >= std::ssize(tracks)) {
      throw Error::usage(
          fmt::format("{}: has no video track {}; they run from 0 to {}", name_, *wanted, tracks.size() - 1));
    }
    chosen = tracks.begin() + *wanted;
  }
  video_index_ = (*chosen)->index;
  check_frame_size(video().codecpar->width, video().codecpar->height, name_);
}

AVRational Demuxer::find_frame_rate() {
  constexpr double kBelievable = 241;
  constexpr std::size_t kFramesToMeasure = 32;
  const AVRational stated = av_guess_frame_rate(format_.get(), format_->streams[video_index_], nullptr);
  const bool believable = stated.num > 0 && stated.den > 0 && av_q2d(stated) < kBelievable;
  const auto confirms = [&](AVRational rate) { return believable && av_q2d(rate) > 0.9 * av_q2d(stated); };
  if (confirms(video().avg_frame_rate) && av_q2d(video().avg_frame_rate) < kBelievable) return stated;

  // Variable-rate files often state their clock's rate, so go by the usual gap between the first frames.
  std::vector<std::int64_t> times;
  while (times.size() < (repeatable_ ? kFramesToMeasure : 0) && read_ahead_.size() < 1000) {
    PacketPtr packet = read_from_container();
    if (!packet) break;
    if (packet->stream_index == video_index_ && packet->pts != AV_NOPTS_VALUE) times.push_back(packet->pts);
    read_ahead_.push_back(std::move(packet));
  }
  std::sort(times.begin(), times.end());
  std::vector<std::int64_t> gaps;
  for (std::size_t i = 1; i < times.size(); ++i) {
    if (times[i] > times[i - 1]) gaps.push_back(times[i] - times[i - 1]);
  }
  if (gaps.empty()) return believable ? stated : AVRational{30, 1};
  std::sort(gaps.begin(), gaps.end());
  const AVRational usual = av_d2q(1 / to_seconds(gaps[gaps.size() / 2], video().time_base), 60000);
  return confirms(usual) ? stated : usual;
}

std::optional<double> Demuxer::stated_seconds() const {
  if (video().duration > 0 && video().start_time != AV_NOPTS_VALUE) {
    return to_seconds(video().start_time + video().duration, video().time_base) -
           to_seconds(origin_us_, kMicroseconds);
  }
  if (format_->duration > 0) return to_seconds(format_->duration, kMicroseconds);
  return std::nullopt;
}

Error Demuxer::undecodable() const {
  // A decoder that refuses a frame's size does not say what it was.
  return Error(name_ + ": no frame can be decoded; it is damaged" +
               (video().codecpar->width == 0 ? ", or past " + size_limit() : " or encrypted"));
}

bool Demuxer::is_still_picture() const {
  const std::string_view container = format_->iformat->name;
  std::error_code missing;
  return repeatable_ && (container == "image2" || container.ends_with("_pipe")) &&
         is_picture_extension(extension_of(settings_.path)) && fs::exists(settings_.path, missing);
}

bool Demuxer::clock_may_jump() const { return (format_->iformat->flags & AVFMT_TS_DISCONT) != 0; }

void Demuxer::keep_only(const std::function<bool(const AVStream&)>& wanted) {
  // Whichever stream meets a reset first sets the shift, so each reader of such a file must see them all.
  if (clock_may_jump()) return;
  for (AVStream* stream : streams_of(*format_))
    stream->discard = wanted(*stream) ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
}

PacketPtr Demuxer::read() {
  if (feed_) return feed_->next();
  if (read_ahead_.empty()) return read_from_container();
  PacketPtr packet = std::move(read_ahead_.front());
  read_ahead_.pop_front();
  return packet;
}

PacketPtr Demuxer::read_from_container() {
  PacketPtr packet = make_packet();
  take_logged_error();
  const int status = read_packet(*packet);
  // The Matroska reader skips what is cut off, and says so only in the log.
  damaged_ |= take_logged_error().starts_with("File ended prematurely");
  if (status >= 0) {
    resets_.apply(*packet, *container_->streams[packet->stream_index], clock_may_jump());
    return packet;
  }
  if (status == AVERROR_EXIT || (stop_ && stop_())) return nullptr;
  // A failing disk or network is an error. Data that stops making sense is a recording that was cut off.
  const AVIOContext* io = container_->pb;
  if (io != nullptr && io->error < 0 && io->error != AVERROR_EOF) check(io->error, name_);
  if (io == nullptr && status != AVERROR_EOF) check(status, name_);
  damaged_ |= status != AVERROR_EOF;
  return nullptr;
}

bool Demuxer::seek(std::int64_t video_ticks) {
  if (!repeatable_ || (format_->iformat->flags & AVFMT_NOTIMESTAMPS) != 0 ||
      video().start_time == AV_NOPTS_VALUE ||
      av_seek_frame(format_.get(), video_index_, video_ticks, AVSEEK_FLAG_BACKWARD) < 0) {
    return false;
  }
  read_ahead_.clear();
  resets_.forget();
  return true;
}

}  // namespace lcdfx::media
