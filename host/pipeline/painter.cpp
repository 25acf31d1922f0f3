#include "pipeline/painter.hpp"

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

}  // namespace

Painter::Painter(const Recipe& recipe, Station& station, Supervisor& supervisor, AVBufferRef* gpu_frames)
    : recipe_(recipe),
      station_(station),
      supervisor_(supervisor),
      canvases_(station.backend, recipe.encoder.drawn_format(),
                canvas_memory(recipe.encoder, station.backend), gpu_frames),
      planner_(recipe.look, recipe.mask) {}

void Painter::open_depth() {
  if (recipe_.depth != nullptr) depth_cursor_ = recipe_.depth->open_cursor();
}

void Painter::warm_up() {
  const AVFrame& first = *recipe_.source->first_reader().peek();
  Work work{.source = {media::conformed(first, recipe_.source->conformance())}};
  for (int slot = 0; slot < (station_.backend.is_gpu() ? Renderer::kInFlight : 1); ++slot) {
    draw(work);
    wait_for(work);
  }
  planner_.restart();
}

Frame Painter::picture_of(const AVFrame& frame) const {
  Frame picture = media::view_of(frame);
  picture.colour.peak_nits = recipe_.source->format().peak_nits();
  return recipe_.needs.picture_region ? cropped(picture, *recipe_.needs.picture_region) : picture;
}

void Painter::draw(Work& work) {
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

void Painter::wait_for(const Work& work) {
  const Meter::Timer timer(supervisor_.meter(), &StageSeconds::render);
  station_.renderer->wait(work.ticket);
}

}  // namespace lcdfx::pipeline
