#include "pipeline/file_lane.hpp"

namespace lcdfx::pipeline {

std::vector<Lane::Stage> FileLane::stages(Schedule& schedule, SegmentSink& sink) {
  const auto decode = [this, &schedule] {
    read(schedule, station_.codec_device.get(), [this](Work& work) { return decoded_.push(work); });
    decoded_.close();
  };
  return {decode, [this] { render(); }, [this, &sink] { encode(sink); }};
}

void FileLane::render() {
  painter_.open_depth();
  while (std::optional<Work> work = decoded_.pop()) {
    if (supervisor_.failed()) break;
    if (work->source.frame) {
      painter_.draw(*work);
    } else {
      painter_.planner().restart();
    }
    if (drawn_.push(*work)) continue;
    // The GPU may still be using the frames that go with this work.
    if (work->source.frame) painter_.wait_for(*work);
    break;
  }
  drawn_.close();
}

void FileLane::encode(SegmentSink& sink) {
  while (std::optional<Work> work = drawn_.pop()) {
    if (work->source.frame) painter_.wait_for(*work);
    encoder_.deliver(*work, sink);
  }
}

void FileLane::close() {
  decoded_.close();
  drawn_.close();
}

}  // namespace lcdfx::pipeline
