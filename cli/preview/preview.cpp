#include "preview.hpp"

#include <algorithm>
#include <future>

#include "console.hpp"
#include "keys.hpp"
#include "lcdfx/options.hpp"
#include "lcdfx/system.hpp"
#include "quoting.hpp"
#include "window.hpp"

namespace lcdfx::cli {
namespace {

void print_look(const Look& look) {
  std::string options;
  for (const std::string& argument : to_arguments(look)) options += ' ' + quoted_for_shell(argument);
  console::note(options.empty() ? "The look is the default one" : "Options for this look:" + options);
}

void handle_event(const SDL_Event& event, Window& window, Keys& keys, Control& control) {
  switch (event.type) {
    case SDL_QUIT: control.cancel(); break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: keys.handle(event.key); break;
    case SDL_WINDOWEVENT: window.repaint(); break;
    case SDL_USEREVENT:
      if (const std::optional<ShownFrame> shown = window.show_offered()) keys.note_shown(*shown);
      break;
    default: break;
  }
}

}  // namespace

Report run_with_preview(Job& job, Observer observer, Control& control) {
  Window window("lcdfx " + printable_name(job.input.path));
  Keys keys(job.look, control);
  observer.on_frame = [&](const ShownFrame& frame) { window.offer(frame); };
  observer.on_start = [print_setup = observer.on_start](const Setup& setup) {
    print_setup(setup);
    console::note(Keys::kHelp);
  };
  std::future<Report> running =
      std::async(std::launch::async, [&, job] { return run(job, observer, control); });
  try {
    constexpr int kPatienceMs = 50;
    while (running.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
      if (SDL_Event event; SDL_WaitEventTimeout(&event, kPatienceMs) != 0)
        handle_event(event, window, keys, control);
    }
  } catch (...) {
    control.cancel();
    throw;
  }
  // The work on a look is not lost when the camera is.
  try {
    Report report = running.get();
    print_look(job.look);
    return report;
  } catch (const Error&) {
    if (keys.changed_look()) print_look(job.look);
    throw;
  }
}

}  // namespace lcdfx::cli
