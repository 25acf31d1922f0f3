#include "effect/glitch.hpp"

#include <algorithm>

namespace lcdfx::effect {

// Time is cut into equal slots with one burst somewhere in each, so that any moment can be judged alone.
GlitchPlan plan_glitch(const Glitch& glitch, std::uint32_t seed, double seconds) {
  // The glitch changes only on these ticks, so no part of it flashes more than three times a second.
  constexpr double kTicksPerSecond = 6;
  constexpr double kRoundingSlackSeconds = 0.00075;
  if (!glitch.on || glitch.amount <= 0 || glitch.per_second <= 0) return {.cell_scale = 1};

  const double tick = std::floor((seconds + kRoundingSlackSeconds) * kTicksPerSecond);
  const double slots = tick * glitch.per_second / kTicksPerSecond;
  const double slot = std::floor(slots);
  const std::uint32_t key = hash(hash(seed, 'G'), static_cast<int>(slot));
  const double length =
      std::min(std::max(glitch.length_seconds, 1 / kTicksPerSecond) * glitch.per_second, 1.0);
  const double age = slots - slot - uniform(key, 0) * (1 - length);
  if (age < 0 || age >= length) return {.cell_scale = 1};

  const auto amount = static_cast<float>(glitch.amount);
  const float turn = 2 * uniform(key, 2) - 1;
  return {.on = true,
          .cell_scale = 1 + static_cast<int>(amount * (2 + 1.99F * uniform(key, 1))),
          .slip_key = hash(key, static_cast<int>(tick)),
          .slipping_share = 0.15F + 0.4F * amount,
          .slip_reach = 0.25F * amount,
          .channel_split = 0.015F * amount,
          .hue_turn = std::copysign(amount * (0.5F + 0.5F * std::abs(turn)), turn)};
}

}  // namespace lcdfx::effect
