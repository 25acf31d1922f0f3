#include "window.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lcdfx::cli {
namespace {

template <class Object>
Object* made_by_sdl(Object* object) {
  if (object == nullptr) throw Error(std::string("--preview: ") + SDL_GetError());
  return object;
}

/// SDL falls back on drivers that draw to nowhere.
bool has_display() {
  if (SDL_Init(SDL_INIT_VIDEO) != 0) return false;
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  return driver != "offscreen" && driver != "dummy" && driver != "evdev";
}

}  // namespace

Window::Window(std::string title) : title_(std::move(title)) {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  // Wayland's library prints a line of its own when it is tried in vain.
  if (SDL_getenv("WAYLAND_DISPLAY") == nullptr && SDL_getenv("XDG_RUNTIME_DIR") == nullptr)
    SDL_SetHint("SDL_VIDEODRIVER", "x11");
  if (!has_display()) {
    SDL_Quit();
    throw Error("--preview: there is no display to open a window on; run it on a desktop, or use ssh -X");
  }
  // Or an input method would offer accents for a held key.
  SDL_StopTextInput();
}

Window::~Window() {
  if (renderer_ != nullptr) SDL_DestroyRenderer(renderer_);
  SDL_Quit();
}

void Window::offer(const ShownFrame& frame) {
  const Frame& picture = frame.picture;
  const std::lock_guard lock(mutex_);
  offered_pixels_.assign(picture.planes[0], picture.planes[0] + picture.stride_bytes[0] * picture.height);
  if (std::exchange(offered_, frame)) return;
  SDL_Event event{.type = SDL_USEREVENT};
  SDL_PushEvent(&event);
}

std::optional<ShownFrame> Window::show_offered() {
  std::unique_lock lock(mutex_);
  std::optional<ShownFrame> frame = std::exchange(offered_, std::nullopt);
  if (!frame) return frame;
  shown_pixels_.swap(offered_pixels_);
  lock.unlock();
  if (window_ == nullptr) open(*frame);
  SDL_UpdateTexture(texture_, nullptr, shown_pixels_.data(),
                    static_cast<int>(frame->picture.stride_bytes[0]));
  repaint();
  frame->picture.planes = {};
  return frame;
}

void Window::repaint() {
  if (texture_ == nullptr) return;
  SDL_RenderClear(renderer_);
  SDL_RenderCopy(renderer_, texture_, nullptr, nullptr);
  SDL_RenderPresent(renderer_);
}

void Window::open(const ShownFrame& frame) {
  const int width = std::max(1, static_cast<int>(std::lround(frame.picture.width * frame.pixel_aspect)));
  const int height = frame.picture.height;
  // Scaling makes moiré of the mask, so the window is the picture's own size wherever that fits.
  SDL_Rect screen{0, 0, width, height};
  SDL_GetDisplayUsableBounds(0, &screen);
  const double scale = std::min({1.0, 1.0 * screen.w / width, 1.0 * screen.h / height});
  window_ = made_by_sdl(SDL_CreateWindow(title_.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                         static_cast<int>(width * scale), static_cast<int>(height * scale),
                                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
  renderer_ = made_by_sdl(SDL_CreateRenderer(window_, -1, 0));
  SDL_RenderSetLogicalSize(renderer_, width, height);
  texture_ = made_by_sdl(SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_BGRA32, SDL_TEXTUREACCESS_STREAMING,
                                           frame.picture.width, height));
}

}  // namespace lcdfx::cli
