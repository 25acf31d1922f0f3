#include "pipeline/viewfinder.hpp"

namespace lcdfx::pipeline {
namespace {

media::VideoFormat screen_format(const Recipe& recipe) {
  media::VideoFormat format{.size = recipe.picture_size(),
                            .pixel_format = AV_PIX_FMT_BGRA,
                            .matrix = AVCOL_SPC_RGB,
                            .range = AVCOL_RANGE_JPEG};
  format.make_sdr();
  return format;
}

}  // namespace

Viewfinder::Viewfinder(const Recipe& recipe, Station& station, Supervisor& supervisor)
    : station_(station),
      supervisor_(supervisor),
      look_(recipe.look),
      pixel_aspect_(av_q2d(recipe.source->format().pixel_aspect)),
      canvases_(station.backend, screen_format(recipe), Memory::kHost),
      planner_(recipe.look, recipe.mask) {
  planner_.keep_gain_ready();
}

void Viewfinder::set_look(const Look& look, const effect::MaskTile& mask) {
  look_ = look;
  planner_.set_look(look, mask);
}

void Viewfinder::show(const Frame& picture, const DepthMap& depth, double seconds) {
  const Canvas canvas = canvases_.take();
  const effect::PlannedFrame planned = planner_.plan(picture, canvas.view, depth, seconds);
  station_.renderer->wait(station_.renderer->submit(planned));

  const effect::FadePlan& fade = planned.plan.fade;
  ShownFrame shown{.picture = canvas.view,
                   .pixel_aspect = pixel_aspect_,
                   .cell = effect::whole_cell(look_, {picture.width, picture.height}),
                   .near = fade.near,
                   .far = fade.near + 1 / fade.inverse_span};
  if (depth.data == nullptr)
    shown.viewer_metres = look_.fade.distance.empty() ? fade.near : fade.viewer_metres;
  supervisor_.tell(&Observer::on_frame, shown);
}

}  // namespace lcdfx::pipeline
