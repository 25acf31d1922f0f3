#include "pipeline/lane.hpp"

#include "media/pixel_formats.hpp"

namespace lcdfx::pipeline {
namespace {

Memory canvas_memory(const media::EncoderSpec& encoder, const Backend& backend) {
  return backend.is_gpu() && (encoder.gpu_frames || encoder.codec == nullptr) ? Memory::kDevice
                                                                              : Memory::kHost;
}

Frame cropped(Frame frame, const depth::Region& region) {
  const Frame whole = frame;
  for (int channel = 0; channel < (frame.format.alpha ? 4 : 3); ++channel) {
    const Channel where = effect::channel_of(frame.format, channel);
    const std::ptrdiff_t samples =
        std::ptrdiff_t{region.left >> effect::shift_x(frame.format, channel)} * where.step;
    frame.planes[where.plane] =
        whole.planes[where.plane] + samples * effect::sample_bytes(frame.format) +
        (region.top >> effect::shift_y(frame.format, channel)) * frame.stride_bytes[where.plane];
  }
  frame.width = region.size.width;
  frame.height = region.size.height;
  return frame;
}

std::vector<std::uint8_t> header_of(const media::Encoder& encoder) {
  const AVCodecContext& context = encoder.context();
  return {context.extradata, context.extradata + context.extradata_size};
}

}  // namespace

Lane::Lane(const Recipe& recipe, Station& station, Supervisor& supervisor)
    : recipe_(recipe),
      station_(station),
      supervisor_(supervisor),
      gpu_frames_(recipe.encoder.gpu_frames ? media::make_gpu_frames(recipe.encoder, *station.codec_device)
                                            : nullptr),
      canvases_(station.backend, recipe.encoder.drawn_format(),
                canvas_memory(recipe.encoder, station.backend), gpu_frames_.get()),
      planner_(recipe.look, recipe.mask) {
  if (recipe.encoder.codec != nullptr)
    stream_header_ = header_of(encoder_.emplace(recipe.encoder, gpu_frames_.get()));
}

void Lane::read(Schedule& schedule) {
  SegmentReader& reader = reader_.emplace(
      recipe_, recipe_.needs.host_pictures ? nullptr : station_.codec_device.get(), supervisor_);
  for (std::size_t segment = 0;
       !supervisor_.stopping() && (segment = schedule.taken++) < schedule.segments.size();) {
    reader.start(schedule.segments[segment]);
    while (std::optional<SourceFrame> frame = reader.next()) {
      std::call_once(schedule.first_frame, [&] { schedule.on_first_frame(reader.decoder_name()); });
      Work work{segment, *std::move(frame)};
      if (!decoded_.push(work)) return;
    }
    Work end{.segment = segment, .segment_is_whole = reader.finished_segment()};
    decoded_.push(end);
  }
  reader.report_flaws();
  decoded_.close();
}

void Lane::render() {
  if (recipe_.depth != nullptr) depth_cursor_ = recipe_.depth->open_cursor();
  while (std::optional<Work> work = decoded_.pop()) {
    if (supervisor_.failed()) break;
    if (work->source.frame) {
      draw(*work);
    } else {
      planner_.restart();
    }
    if (drawn_.push(*work)) continue;
    // The GPU may still be using the frames that go with this work.
    if (work->source.frame) station_.renderer->wait(work->ticket);
    break;
  }
  drawn_.close();
}

void Lane::draw(Work& work) {
  const Source& source = *recipe_.source;
  const AVFrame& frame = *work.source.frame;
  if (depth_cursor_ && work.source.shown) {
    const Meter::Timer timer(supervisor_.meter(), &StageSeconds::depth);
    work.depth = depth_cursor_->at({source.seconds_from_first(frame.pts), work.source.number, &frame});
  }
  const Meter::Timer timer(supervisor_.meter(), &StageSeconds::render);
  Frame picture = media::view_of(frame);
  picture.colour.peak_nits = source.format().peak_nits();
  if (recipe_.needs.picture_region) picture = cropped(picture, *recipe_.needs.picture_region);
  // A frame that is only measured takes a canvas too: the target's format decides how it is read.
  work.canvas = canvases_.take();
  if (!work.source.shown) work.canvas.view.planes = {};
  work.ticket = station_.renderer->submit(
      planner_.plan(picture, work.canvas.view, work.depth.map, source.player_seconds(frame.pts)));
}

void Lane::encode(SegmentSink& sink) {
  while (std::optional<Work> work = drawn_.pop()) {
    if (!work->source.frame) {
      if (encoder_ && !supervisor_.failed()) send_to_encoder(work->segment, nullptr, sink);
      encoder_.reset();
      sink.end(work->segment, work->segment_is_whole && !supervisor_.failed());
      continue;
    }
    {
      const Meter::Timer timer(supervisor_.meter(), &StageSeconds::render);
      station_.renderer->wait(work->ticket);
    }
    if (!work->source.shown || supervisor_.failed()) continue;
    const double seconds =
        media::to_seconds(media::duration_of(*work->source.frame), recipe_.source->format().time_base);
    set_output_time(*work->canvas.frame, *work->source.frame);
    work->source.frame.reset();
    if (recipe_.encoder.codec != nullptr) send_to_encoder(work->segment, std::move(work->canvas.frame), sink);
    supervisor_.meter().count_frame(seconds);
  }
}

void Lane::set_output_time(AVFrame& output, const AVFrame& source) const {
  const AVRational from = recipe_.source->format().time_base;
  const AVRational to = recipe_.encoder.format.time_base;
  const std::int64_t begin = av_rescale_q(recipe_.source->span().begin_us, media::kMicroseconds, to);
  output.pts = std::max<std::int64_t>(0, av_rescale_q(source.pts, from, to) - begin);
  media::duration_of(output) = av_rescale_q(media::duration_of(source), from, to);
  if (recipe_.shortest_frame_seconds > 0) {
    const double slot_ticks = recipe_.shortest_frame_seconds / av_q2d(to);
    output.pts = std::llround(std::floor(static_cast<double>(output.pts) / slot_ticks + 0.5) * slot_ticks);
  }
}

void Lane::send_to_encoder(std::size_t segment, media::FramePtr frame, SegmentSink& sink) {
  const Clock::time_point start = Clock::now();
  if (!encoder_ && header_of(encoder_.emplace(recipe_.encoder, gpu_frames_.get())) != stream_header_) {
    throw Error("the encoder's headers differ from one segment to the next; add --jobs 1");
  }
  double writing = 0;
  encoder_.value().encode(std::move(frame), [&](media::PacketPtr packet) {
    const Clock::time_point before = Clock::now();
    sink.write(segment, std::move(packet));
    writing += seconds_since(before);
  });
  supervisor_.meter().add(&StageSeconds::write, writing);
  supervisor_.meter().add(&StageSeconds::encode, seconds_since(start) - writing);
}

void Lane::close() {
  decoded_.close();
  drawn_.close();
}

}  // namespace lcdfx::pipeline
