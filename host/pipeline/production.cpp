#include "pipeline/production.hpp"

#include <fmt/core.h>

#include <future>

#include "media/encoder_choice.hpp"
#include "media/overwriting.hpp"
#include "pipeline/job_count.hpp"
#include "pipeline/mask_file.hpp"

namespace lcdfx::pipeline {
namespace {

/// GIF counts in hundredths of a second, and browsers stretch a single one to ten.
constexpr double kShortestGifFrameSeconds = 0.02;

/// Whether subpixels of a size that the encoder's quick settings suit cover much of the picture.
bool is_masked(const Look& look, Size frame) {
  const Size cell = effect::whole_cell(look, frame);
  return look.lcd && look.mask != "none" && !look.fade.show && look.fade.beyond == Beyond::kPixelated &&
         look.strength >= 0.5 && std::min(cell.width, cell.height) >= 12;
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
  media::ReaderSettings settings = reader_settings(job_.input, file ? 1 : 0, codec_device, supervisor_);
  if (!file) settings.on_other_packet = [this](media::PacketPtr packet) { relay_.take(std::move(packet)); };
  source_ = std::make_unique<Source>(job_.input, std::move(settings));
  recipe_.paced = recipe_.played && source_->demuxer().feed() == nullptr;
  if (destination_.is_plain_rgb()) source_->make_pixels_square();
  recipe_.source = source_.get();
  recipe_.relay = &relay_;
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
  request.source.size = recipe_.picture_size();
  request.masked = is_masked(job_.look, request.source.size);
  if (job_.look.fade.show && request.source.is_hdr()) request.source.make_sdr();
  recipe_.encoder = media::choose_encoder(request, supervisor_.notifier());
}

int Production::wanted_jobs() const {
  if (recipe_.played || recipe_.needs.one_cursor || runs_alone(recipe_.encoder)) return 1;
  if (job_.jobs) return *job_.jobs;
  const double frames = source_->expected_seconds() * av_q2d(source_->format().frame_rate);
  const bool too_short = frames > 0 && frames < 1.5 * static_cast<double>(fewest_useful_frames(recipe_));
  return too_short ? 1 : most_useful_jobs(recipe_, backends_);
}

void Production::pin_encoder(const Dictionary& options, int threads) {
  recipe_.encoder.options = options;
  pinned_encoder_threads_ = threads;
}

void Production::staff(int jobs) {
  share_cores(recipe_, jobs, backends_.front()->is_gpu());
  recipe_.encoder.threads = pinned_encoder_threads_.value_or(recipe_.encoder.threads);
  crew_ = std::make_unique<Crew>(jobs, recipe_, destination_, backends_, stations_, supervisor_);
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
  request.video = &crew_->stream();
  request.format = recipe_.encoder.format;
  return request;
}

Report Production::report() const {
  Report report = supervisor_.meter().report();
  if (crew_) report.setup = crew_->setup();
  if (recipe_.paced) report.bottleneck = "the video's own speed";
  return report;
}

}  // namespace lcdfx::pipeline
