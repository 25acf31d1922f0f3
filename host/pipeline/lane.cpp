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
  // A GPU decoder has too few surfaces for a burst of real-time frames.
  SegmentReader& reader = reader_.emplace(
      recipe_, recipe_.needs.host_pictures || realtime_ ? nullptr : station_.codec_device.get(), supervisor_);
  for (std::size_t segment = 0;
       !supervisor_.stopping() && (segment = schedule.taken++) < schedule.segments.size();) {
    reader.start(schedule.segments[segment]);
    while (std::optional<SourceFrame> frame = reader.next()) {
      if (!schedule.has_first_frame.exchange(true)) schedule.on_first_frame(reader.decoder_name());
      Work work{segment, *std::move(frame)};
      if (!pass_on(work)) return;
    }
    Work end{.segment = segment, .segment_is_whole = reader.finished_segment()};
    pass_on(end);
  }
  reader.report_flaws();
  decoded_.close();
  arrived_.close();
}

bool Lane::pass_on(Work& work) {
  if (!realtime_) return decoded_.push(work);
  const Source& source = *recipe_.source;
  const bool shown = work.source.frame && work.source.shown;
  if (shown && recipe_.paced) pacer_.wait_for(source.player_seconds(work.source.frame->pts), supervisor_);
  const media::LiveFeed* feed = source.demuxer().feed();
  work.source.arrival = feed != nullptr ? feed->arrival() : Clock::now();
  work.source.number += source.dropped();
  return arrived_.push(std::move(work), shown);
}

std::optional<Lane::Work> Lane::take() {
  if (recipe_.depth != nullptr && !depth_cursor_) depth_cursor_ = recipe_.depth->open_cursor();
  return realtime_ ? arrived_.pop() : decoded_.pop();
}

void Lane::warm_up() {
  media::VideoReader& reader = recipe_.source->first_reader();
  media::Conformer conformer(recipe_.source->conformance(), reader.time_base());
  conformer.push(media::share(*reader.peek()));
  conformer.push(nullptr);
  Work work{.source = {conformer.pull()}};
  for (int slot = 0; slot < (station_.backend.is_gpu() ? Renderer::kInFlight : 1); ++slot) {
    draw(work);
    wait_for(work);
  }
  planner_.restart();
}

void Lane::render() {
  while (std::optional<Work> work = take()) {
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

Frame Lane::picture_of(const AVFrame& frame) const {
  Frame picture = media::view_of(frame);
  picture.colour.peak_nits = recipe_.source->format().peak_nits();
  return recipe_.needs.picture_region ? cropped(picture, *recipe_.needs.picture_region) : picture;
}

void Lane::draw(Work& work) {
  const Source& source = *recipe_.source;
  const AVFrame& frame = *work.source.frame;
  if (depth_cursor_ && work.source.shown && work.depth.map.data == nullptr) {
    const Meter::Timer timer(supervisor_.meter(), &StageSeconds::depth);
    work.depth = depth_cursor_->at({source.seconds_from_first(frame.pts), work.source.number, &frame});
  }
  const Meter::Timer timer(supervisor_.meter(), &StageSeconds::render);
  // A frame that is only measured takes a canvas too: the target's format decides how it is read.
  work.canvas = canvases_.take();
  if (!work.source.shown) work.canvas.view.planes = {};
  work.ticket = station_.renderer->submit(
      planner_.plan(picture_of(frame), work.canvas.view, work.depth.map, source.player_seconds(frame.pts)));
}

void Lane::wait_for(const Work& work) {
  const Meter::Timer timer(supervisor_.meter(), &StageSeconds::render);
  station_.renderer->wait(work.ticket);
}

void Lane::encode(SegmentSink& sink) {
  while (std::optional<Work> work = drawn_.pop()) {
    if (work->source.frame) wait_for(*work);
    deliver(*work, sink);
  }
}

void Lane::deliver(Work& work, SegmentSink& sink) {
  if (!work.source.frame) {
    if (encoder_ && !supervisor_.failed()) send_to_encoder(work.segment, nullptr, sink);
    encoder_.reset();
    sink.end(work.segment, work.segment_is_whole && !supervisor_.failed());
    return;
  }
  if (!work.source.shown || supervisor_.failed()) return;
  const double seconds =
      media::to_seconds(media::duration_of(*work.source.frame), recipe_.source->format().time_base);
  set_output_time(*work.canvas.frame, *work.source.frame);
  work.source.frame.reset();
  if (recipe_.encoder.codec != nullptr) send_to_encoder(work.segment, std::move(work.canvas.frame), sink);
  supervisor_.meter().count_frame(seconds);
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
  arrived_.close();
  decoded_.close();
  drawn_.close();
}

}  // namespace lcdfx::pipeline
