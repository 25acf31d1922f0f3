#include "keys.hpp"

#include <algorithm>
#include <cmath>

#include "lcdfx/options.hpp"

namespace lcdfx::cli {

void Keys::handle(const SDL_KeyboardEvent& event) {
  const SDL_Keycode key = event.keysym.sym;
  const bool down = event.type == SDL_KEYDOWN;
  const bool first_press = down && event.repeat == 0;
  Look look = look_;
  if (key == SDLK_a && event.repeat == 0) {
    night_key_held_ = down;
  } else if (key == SDLK_n && first_press) {
    look.night_vision.always = !look.night_vision.always;
  } else if (down && (key == SDLK_PLUS || key == SDLK_EQUALS || key == SDLK_KP_PLUS)) {
    look = with_cells_grown(1);
  } else if (down && (key == SDLK_MINUS || key == SDLK_KP_MINUS)) {
    look = with_cells_grown(-1);
  } else if (down && (key == SDLK_UP || key == SDLK_DOWN)) {
    look = with_viewer_moved(key == SDLK_DOWN ? 1 : -1);
  } else {
    if (first_press && key == SDLK_SPACE) control_.pause(!control_.paused());
    if (first_press && (key == SDLK_q || key == SDLK_ESCAPE)) control_.cancel();
    return;
  }
  apply(look);
}

Look Keys::with_cells_grown(int direction) const {
  // Three stripes fit such cells evenly.
  constexpr int kStep = 3;
  const Size cell = look_.pixels ? shown_.cell : look_.cell.value_or(shown_.cell);
  const int steps = direction > 0 ? cell.width / kStep + 1 : (cell.width - 1) / kStep;
  if (steps < 1 || cell.width < 1) return look_;
  Look look = look_;
  look.pixels.reset();
  look.cell = Size{steps * kStep, std::max(1, (cell.height * steps * kStep + cell.width / 2) / cell.width)};
  return look;
}

Look Keys::with_viewer_moved(int direction) const {
  constexpr double kStepsAcrossFade = 5;
  const auto tidy = [](double metres) { return std::round(metres * 1000) / 1000; };
  Look look = look_;
  Fade& fade = look.fade;
  const double near = fade.near.value_or(shown_.near);
  const double far = fade.far.value_or(shown_.far);
  const double step = direction * std::max(std::abs(far - near), std::max(near, far) / 4) / kStepsAcrossFade;
  if (shown_.viewer_metres) {
    const double metres = fade.distance.size() == 1 ? fade.distance.front().metres : *shown_.viewer_metres;
    fade.distance = {{0, tidy(std::max(0.0, metres + step))}};
    return look;
  }
  // The map's distances stay as they are, so the fade moves the other way.
  const double shift = std::min({step, near, far});
  fade.near = tidy(near - shift);
  fade.far = tidy(far - shift);
  return look;
}

void Keys::apply(const Look& look) {
  Look with_held_key = look;
  with_held_key.night_vision.always |= night_key_held_;
  try {
    validate(look);
  } catch (const Error&) {
    return;  // The key has reached the end of its setting's range.
  }
  control_.set_look(with_held_key);
  look_ = look;
}

}  // namespace lcdfx::cli
