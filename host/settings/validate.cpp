#include <fmt/core.h>

#include "lcdfx/options.hpp"
#include "settings/prerequisites.hpp"

namespace lcdfx {
namespace {

void refuse_if(bool wrong, const std::string& message) {
  if (wrong) throw Error::usage(message);
}

/// What holds for a look wherever its frames and depth come from.
void validate_values(const Job& job) {
  Job scratch;
  for (const Option& option : options()) set_option(scratch, option.name, option.get(job));

  const Look& look = job.look;
  refuse_if(look.fade.screen_width_metres && look.fade.distance.empty(),
            "--screen-width: needs --distance, the viewer's distance from the panel");
  refuse_if(!look.lcd && !look.fade.show && !settings::kNeedsNightVision.met(job),
            fmt::format("--no-lcd: leaves nothing to do without {}", settings::kNeedsNightVision.flags));
}

}  // namespace

void validate(const Look& look) { validate_values({.look = look}); }

void validate(const Job& job) {
  validate_values(job);
  refuse_if(!job.depth.source.empty() && !job.look.fade.distance.empty(),
            "--depth: contradicts --distance; give only one of them (--distance none clears a preset's)");
  refuse_if(job.look.fade.show && !settings::kNeedsDistance.met(job),
            fmt::format("--show-depth: has nothing to show without {}", settings::kNeedsDistance.flags));
  refuse_if(!job.depth.model.empty() && job.depth.source != "auto", "--depth-model: needs --depth auto");
  refuse_if(job.depth.model_input && job.depth.source != "auto", "--depth-model-input: needs --depth auto");
  refuse_if(!job.gpus.empty() && job.backend == BackendChoice::kCpu,
            "--gpu: contradicts --backend cpu; give only one of them");
}

}  // namespace lcdfx
