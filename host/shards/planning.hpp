#pragma once

#include "pipeline/production.hpp"
#include "shards/manifest.hpp"

namespace lcdfx::shards {

/// Throws a usage Error for an input or an output that can be seen, unopened, to have no segments.
void refuse_streams(const Job& job, const media::Destination& destination);

/// Cuts the job, staffs the production for one shard of it, and records both.
Manifest draw_up(const Job& job, int shards, pipeline::Production& production,
                 pipeline::Supervisor& supervisor);

/// Gives the shards about as many frames each.
void deal_segments(Manifest& manifest, int shards);

/// The job with the planned encoder, in place of the best that this machine has.
Job with_planned_encoder(Job job, const Manifest& manifest);

/// Staffs the production for this many segments. Throws unless it would encode them as planned.
void staff_as_planned(pipeline::Production& production, const Manifest& manifest, std::size_t segments);

}  // namespace lcdfx::shards
