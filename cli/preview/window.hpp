#pragma once

#include <SDL.h>

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "lcdfx/job.hpp"

namespace lcdfx::cli {

/// A window that shows the newest frame. It opens with the first.
class Window {
 public:
  /// Throws when there is no display.
  explicit Window(std::string title);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// Copies the frame, and wakes the thread that waits for events. The only call for other threads.
  void offer(const ShownFrame& frame);

  /// Paints the newest frame, and returns all of it but its picture. Nothing if there has been no new one.
  std::optional<ShownFrame> show_offered();
  void repaint();

 private:
  void open(const ShownFrame& frame);

  std::string title_;
  std::mutex mutex_;
  std::optional<ShownFrame> offered_;
  /// Two, so that the job never waits for the screen.
  std::vector<std::uint8_t> offered_pixels_, shown_pixels_;
  SDL_Window* window_ = nullptr;
  SDL_Renderer* renderer_ = nullptr;
  SDL_Texture* texture_ = nullptr;
};

}  // namespace lcdfx::cli
