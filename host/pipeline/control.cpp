#include <utility>

#include "lcdfx/options.hpp"

namespace lcdfx {

void Control::set_look(Look look) {
  validate(look);
  const std::lock_guard lock(mutex_);
  new_look_ = std::move(look);
}

std::optional<Look> Control::take_new_look() {
  const std::lock_guard lock(mutex_);
  return std::exchange(new_look_, std::nullopt);
}

}  // namespace lcdfx
