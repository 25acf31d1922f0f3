#include "pipeline/production.hpp"

#include <fmt/core.h>

#include <future>

#include "media/encoder_choice.hpp"
#include "pipeline/job_count.hpp"
#include "pipeline/mask_file.hpp"

namespace lcdfx::pipeline {
namespace {

constexpr double kLongestSegmentSeconds = 10;
/// GIF counts in hundredths of a second, and browsers stretch a single one to ten.
constexpr double kShortestGifFrameSeconds = 0.02;

/// Whether subpixels of a size that the encoder's quick settings suit cover much of the picture.
bool is_masked(const Look& look, Size frame) {
  const Size cell = effect::whole_cell(look, frame);
  return look.lcd && look.mask != "none" && !look.fade.show && look.fade.beyond == Beyond::kPixelated &&
         look.strength >= 0.5 && std::min(cell.width, cell.height) >= 12;
}

const char* encoder_label(const AVCodec* codec) {
  if (codec == nullptr) return "none";
  return codec->id == AV_CODEC_ID_WRAPPED_AVFRAME ? "rawvideo" : codec->name;
}

void mention_other_videos(const media::Demuxer& input, std::optional<int> depth_track,
                          const media::Notify& notify) {
  if (input.settings().video_track) return;
  const std::vector<const AVStream*> tracks = input.video_tracks();
  std::string others;
  for (int number = 0; number < std::ssize(tracks); ++number) {
    const AVCodecParameters& track = *tracks[number]->codecpar;
    if (tracks[number] == &input.video() || number == depth_track) continue;
    others += fmt::format("{}{} ({}x{})", others.empty() ? "" : ", ", number, track.width, track.height);
  }
  if (!others.empty()) {
    notify(Severity::kWarning,
           fmt::format("{}: video track {} is left out; --video-track picks another", input.name(), others));
  }
}

}  // namespace

Production::Production(const Job& job, const media::Destination& destination, Supervisor& supervisor)
    : job_(job), destination_(destination), supervisor_(supervisor) {
  job_.input.realtime = media::is_live(job.input);
  recipe_.look = job.look;
  recipe_.played = job_.input.realtime || destination.live || supervisor.is_watched();
  recipe_.one_frame = destination.kind == media::Destination::Kind::kPicture;
  recipe_.shortest_frame_seconds = destination.format == "gif" ? kShortestGifFrameSeconds : 0;

  // Starting a GPU takes longer than the CPU takes for one picture, and about as long as opening the files.
  const bool small = recipe_.one_frame && job.backend == BackendChoice::kAuto && job.gpus.empty();
  std::future<Backends> starting =
      std::async(std::launch::async, open_backends, small ? BackendChoice::kCpu : job.backend, job.gpus);
  recipe_.mask = load_mask(job.look);
  open_input(starting);
  open_depth();
  mention_other_videos(source_->demuxer(), recipe_.needs.video_track, supervisor.notifier());
  if (starting.valid()) backends_ = starting.get();
  choose_encoder();
}

void Production::open_input(std::future<Backends>& starting) {
  // A file's lanes open decoders of their own. This one only has to give the first frame soon.
  const bool file = media::locate(job_.input.path) == media::Location::kFile;
  AVBufferRef* codec_device = nullptr;
  if (!file && !job_.input.realtime) {
    // A pipe has only this decoder, which must work in the order of the station that will draw its frames.
    backends_ = starting.get();
    if (backends_.front()->is_gpu())
      codec_device = stations_.emplace_back(*backends_.front(), 1).codec_device.get();
  }
  source_ = std::make_unique<Source>(job_.input,
                                     reader_settings(job_.input, file ? 1 : 0, codec_device, supervisor_));
  recipe_.paced = recipe_.played && source_->demuxer().feed() == nullptr;
  if (destination_.is_plain_rgb()) source_->make_pixels_square();
  recipe_.source = source_.get();
}

void Production::open_depth() {
  if (job_.depth.source.empty()) return;
  const media::Demuxer& input = source_->demuxer();
  const media::FramePtr first = media::conformed(*source_->first_reader().peek(), source_->conformance());
  const depth::VideoFacts facts{
      .input = job_.input,
      .conformance = source_->conformance(),
      .frame_rate = source_->format().frame_rate,
      .repeatable = input.is_repeatable(),
      .live = job_.input.realtime,
      .cores = usable_cores(),
      .gpu = job_.backend == BackendChoice::kCpu ? std::nullopt
                                                 : std::optional(job_.gpus.empty() ? 0 : job_.gpus.front()),
      .stated_seconds = input.is_still_picture() ? std::nullopt : input.stated_seconds(),
      .first_picture = first.get()};
  depth_ =
      depth::open(job_.depth, job_.look.fade, facts, supervisor_.notifier(), supervisor_.stop_request(),
                  [this](const Download& download) { supervisor_.tell(&Observer::on_download, download); });
  media::refuse_overwriting(depth_->files(), job_.output);
  recipe_.depth = depth_.get();
  recipe_.needs = depth_->needs();
}

void Production::choose_encoder() {
  const Station station(*backends_.front(), 1);
  media::EncoderRequest request{.output = job_.output,
                                .destination = destination_,
                                .source = source_->format(),
                                .transparent = source_->is_transparent(),
                                .low_delay = job_.input.realtime || destination_.live,
                                .codec_device = station.codec_device.get()};
  if (recipe_.needs.picture_region) request.source.size = recipe_.needs.picture_region->size;
  request.masked = is_masked(job_.look, request.source.size);
  if (job_.look.fade.show && request.source.is_hdr()) request.source.make_sdr();
  recipe_.encoder = media::choose_encoder(request, supervisor_.notifier());
}

int Production::wanted_jobs() const {
  if (recipe_.played || recipe_.needs.one_cursor) return 1;
  if (job_.jobs) return *job_.jobs;
  const double frames = source_->expected_seconds() * av_q2d(source_->format().frame_rate);
  const bool too_short = frames > 0 && frames < 1.5 * static_cast<double>(fewest_useful_frames(recipe_));
  return too_short ? 1 : most_useful_jobs(recipe_, backends_);
}

const media::FrameIndex& Production::index() {
  if (!index_) index_ = media::scan_frames(job_.input, supervisor_.stop_request(), source_->end_ticks());
  return *index_;
}

std::int64_t Production::look_back_ticks() const {
  const NightVision& night = job_.look.night_vision;
  const bool follows_gain = !night.gain && (night.always || !night.ranges.empty());
  // The deinterlacer needs the frame before the first that is used.
  const double seconds = (follows_gain ? effect::kGainSeconds : 0) +
                         (source_->may_be_interlaced() ? 2 / av_q2d(source_->format().frame_rate) : 0);
  return std::llround(std::ceil(seconds / av_q2d(source_->format().time_base)));
}

Segment Production::whole() {
  Segment segment{source_->begin_ticks(), source_->end_ticks()};
  const media::Demuxer& input = source_->demuxer();
  if (!source_->span().cuts_start || !input.is_repeatable() || input.is_still_picture()) return segment;
  // A container's own index is enough to find the start, unless frames must be counted on the way there.
  if (recipe_.needs.frame_numbers || input.clock_may_jump()) {
    if (!index().regular) return segment;
    segment.first_number = index().count_before(segment.begin_ticks);
  }
  segment.decode_from_ticks = segment.begin_ticks - look_back_ticks();
  return segment;
}

std::string Production::obstacle_to_cutting() {
  const media::Demuxer& input = source_->demuxer();
  if (!input.is_repeatable() || job_.input.realtime) return "it is live, or can be read only once";
  if (recipe_.played) return "it is shown as it is made";
  if (input.is_still_picture() || recipe_.one_frame) return "there is only one picture to make";
  if (recipe_.needs.one_cursor) return "its depth can be read only once";
  if (!media::can_join_segments(recipe_.encoder))
    return fmt::format("what the encoder {} writes cannot be joined", recipe_.encoder.codec->name);
  if (!index().regular)
    return "its timestamps are missing, repeat or go back (copy it into a new .mp4 with ffmpeg first)";
  return "";
}

std::vector<Segment> Production::cut(int jobs, std::int64_t short_frames) {
  if (!obstacle_to_cutting().empty()) return {whole()};
  const std::int64_t longest = std::llround(kLongestSegmentSeconds / av_q2d(source_->format().time_base));
  const std::int64_t fewest = job_.jobs ? 1 : std::min(short_frames, fewest_useful_frames(recipe_));
  return cut_segments(index(), whole(), {look_back_ticks(), longest, fewest, jobs});
}

void Production::pin_encoder(const Dictionary& options, int threads) {
  recipe_.encoder.options = options;
  pinned_encoder_threads_ = threads;
}

int Production::staff(int jobs) {
  share_cores(recipe_, jobs, backends_.front()->is_gpu());
  recipe_.encoder.threads = pinned_encoder_threads_.value_or(recipe_.encoder.threads);
  for (int lane = 0; lane < jobs; ++lane) {
    try {
      if (std::ssize(stations_) == lane)
        stations_.emplace_back(*backends_[lane % backends_.size()], recipe_.render_threads);
      lanes_.emplace_back(recipe_, stations_.back(), supervisor_);
    } catch (const Error&) {
      // A hardware encoder allows only so many sessions.
      if (lanes_.empty()) throw;
      break;
    }
  }
  video_parameters_.reset(media::allocated(avcodec_parameters_alloc()));
  if (const media::Encoder* encoder = lanes_.front().encoder()) {
    media::check(avcodec_parameters_from_context(video_parameters_.get(), &encoder->context()),
                 "describing the video");
    video_parameters_->format = recipe_.encoder.format.pixel_format;
  }
  const media::EncoderSpec& encoder = recipe_.encoder;
  setup_ = {.size = encoder.format.size,
            .frames_per_second = av_q2d(encoder.format.frame_rate),
            .backend = backends_.front()->name() +
                       (backends_.size() > 1 ? fmt::format(" and {} more", backends_.size() - 1) : ""),
            .encoder = encoder_label(encoder.codec),
            .depth = depth_ ? depth_->description() : "",
            .jobs = static_cast<int>(lanes_.size())};
  if (recipe_.played) player_.emplace(recipe_, destination_, lanes_.front(), stations_.front(), supervisor_);
  source_->skip_to_now();
  return setup_.jobs;
}

media::OutputRequest output_request_for(const Job& job, const media::Destination& destination,
                                        const Source& source, Supervisor& supervisor) {
  return {.settings = job.output,
          .destination = destination,
          .input = &source.demuxer(),
          .span = source.span(),
          .low_delay = source.settings().realtime || destination.live,
          .notify = supervisor.notifier(),
          .on_temporary_path = [&supervisor](const std::string& path) {
            supervisor.tell(&Observer::on_temporary_path, path);
          }};
}

media::OutputRequest Production::output_request() const {
  media::OutputRequest request = output_request_for(job_, destination_, *source_, supervisor_);
  request.video = video_parameters_.get();
  request.format = recipe_.encoder.format;
  return request;
}

void Production::render(std::vector<Segment> segments, SegmentSink& sink) {
  // A live input's span has moved on since it was cut.
  if (source_->demuxer().feed() != nullptr) segments = {whole()};
  const double total_seconds = recipe_.one_frame ? 0 : source_->expected_seconds();
  std::atomic<bool> started = false;
  Schedule schedule{std::move(segments), [&](const std::string& decoder) {
                      setup_.decoder = decoder;
                      supervisor_.tell(&Observer::on_start, setup_);
                      started = true;
                    }};
  const auto guarded = [&](const auto& work) {
    try {
      work();
    } catch (...) {
      supervisor_.fail();
      for (Lane& lane : lanes_) lane.close();
      sink.abandon();
    }
  };
  std::vector<std::future<void>> threads;
  const auto start = [&](auto stage) { threads.push_back(std::async(std::launch::async, guarded, stage)); };
  guarded([&] {
    for (Lane& lane : lanes_) {
      start([&] { lane.read(schedule); });
      if (player_) {
        start([&] { player_->play(sink); });
        break;
      }
      start([&] { lane.render(); });
      start([&] { lane.encode(sink); });
    }
    for (const std::future<void>& thread : threads) {
      while (thread.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
        note_gpu_memory();
        if (started) supervisor_.tell(&Observer::on_progress, supervisor_.meter().progress(total_seconds));
      }
    }
    note_gpu_memory();
  });
  threads.clear();
  supervisor_.throw_if_failed();
}

void Production::note_gpu_memory() {
  std::int64_t bytes = 0;
  for (const auto& backend : backends_) bytes += backend->gpu_bytes_in_use();
  supervisor_.meter().note_gpu_bytes(bytes);
}

Report Production::report() const {
  Report report = supervisor_.meter().report();
  report.setup = setup_;
  if (recipe_.paced) report.bottleneck = "the video's own speed";
  return report;
}

}  // namespace lcdfx::pipeline
