#include "preview.hpp"

namespace lcdfx::cli {

Report run_with_preview(Job& /*job*/, Observer /*observer*/, Control& /*control*/) {
  throw Error("--preview: this build has no window; build again with SDL2, or pipe the output to ffplay");
}

}  // namespace lcdfx::cli
