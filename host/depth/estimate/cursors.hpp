#pragma once

#include "depth/estimate/estimator.hpp"
#include "depth/store.hpp"
#include "depth/timed_reader.hpp"

namespace lcdfx::depth {

/// What the cursors of one source share. It outlives them.
struct Estimation {
  Request request;
  std::unique_ptr<const Model> model;
  Size guide_size;

  [[nodiscard]] Estimator new_estimator() const {
    return {*model, guide_size, request.fade, request.video.live};
  }
};

/// Decodes the file for itself, from a second before each leap to a little past each moment.
std::unique_ptr<Cursor> open_file_cursor(const Estimation& estimation, Clock clock);

/// Works on a thread of its own, and answers at once with the last map that it finished.
std::unique_ptr<Cursor> open_live_cursor(const Estimation& estimation, const AVFrame& first_picture);

/// Lets the calling thread, and those that it starts, yield to the ones that carry the picture.
void lower_thread_priority();

}  // namespace lcdfx::depth
