#pragma once

#include <SDL.h>

#include "lcdfx/job.hpp"

namespace lcdfx::cli {

/// Turns key presses into changes of a running job.
class Keys {
 public:
  static constexpr const char* kHelp =
      "Keys: hold A for night vision, N latches it, + and - size the cells, Up and Down move nearer and "
      "farther, Space pauses, Q quits";

  /// `look` follows the keys, all but the one that is only held.
  Keys(Look& look, Control& control) : look_(look), control_(control) {}

  /// Keys go on from the values that the last frame was drawn with, where the look leaves them open.
  void note_shown(const ShownFrame& frame) { shown_ = frame; }

  void handle(const SDL_KeyboardEvent& event);
  [[nodiscard]] bool changed_look() const { return look_ != first_look_; }

 private:
  [[nodiscard]] Look with_cells_grown(int direction) const;
  [[nodiscard]] Look with_viewer_moved(int direction) const;
  void apply(const Look& look);

  Look& look_;
  Look first_look_ = look_;
  Control& control_;
  ShownFrame shown_;
  bool night_key_held_ = false;
};

}  // namespace lcdfx::cli
