#pragma once

#include "effect/planner.hpp"
#include "media/live_queue.hpp"
#include "pipeline/bounded_queue.hpp"
#include "pipeline/canvas_pool.hpp"
#include "pipeline/pacer.hpp"
#include "pipeline/segment_reader.hpp"

namespace lcdfx::pipeline {

/// A renderer and the means for codecs to work in its order.
struct Station {
  Station(Backend& owner, int threads)
      : backend(owner), renderer(owner.make_renderer(threads)), codec_device(renderer->open_codec_device()) {}

  Backend& backend;
  std::unique_ptr<Renderer> renderer;
  media::BufferPtr codec_device;
};

/// The segments of a run, which the lanes take in order.
struct Schedule {
  std::vector<Segment> segments;
  /// Called by the lane that decodes the run's first frame, with its decoder's name.
  std::function<void(const std::string&)> on_first_frame;
  std::atomic<std::size_t> taken = 0;
  std::atomic<bool> has_first_frame = false;
};

/// One of the jobs that run at once. Its three stages each need a thread, and work on a frame as soon as
/// it is there, so none is held back.
class Lane {
 public:
  /// A frame on its way, or without one the end of a segment.
  struct Work {
    std::size_t segment = 0;
    SourceFrame source;
    bool segment_is_whole = false;
    depth::HeldMap depth;
    Canvas canvas;
    Renderer::Ticket ticket = 0;
  };

  /// Opens the encoder, and throws if it does not open.
  Lane(const Recipe& recipe, Station& station, Supervisor& supervisor);

  /// Null when frames are not encoded. Only before the stages run.
  [[nodiscard]] const media::Encoder* encoder() const { return encoder_ ? &*encoder_ : nullptr; }

  void read(Schedule& schedule);
  void render();
  void encode(SegmentSink& sink);

  /// Makes all three return soon.
  void close();

  // The steps of `render` and `encode`, for a Player.
  std::optional<Work> take();
  /// Starts on the frame, with the depth that the work has, or else with its own.
  void draw(Work& work);
  void wait_for(const Work& work);
  void deliver(Work& work, SegmentSink& sink);
  void send_to_encoder(std::size_t segment, media::FramePtr frame, SegmentSink& sink);

  /// Makes the tables, buffers and kernels that the first frames would otherwise wait for.
  void warm_up();
  [[nodiscard]] Frame picture_of(const AVFrame& frame) const;
  [[nodiscard]] effect::Planner& planner() { return planner_; }
  /// How many decoded frames were too late to be drawn.
  [[nodiscard]] std::int64_t dropped() const { return arrived_.dropped(); }

 private:
  bool pass_on(Work& work);
  void set_output_time(AVFrame& output, const AVFrame& source) const;

  const Recipe& recipe_;
  Station& station_;
  Supervisor& supervisor_;
  media::BufferPtr gpu_frames_;
  CanvasPool canvases_;
  std::optional<media::Encoder> encoder_;
  std::vector<std::uint8_t> stream_header_;
  effect::Planner planner_;
  std::optional<SegmentReader> reader_;
  std::unique_ptr<depth::Cursor> depth_cursor_;
  BoundedQueue<Work> decoded_{2};
  /// In real time, this takes the place of `decoded_`.
  media::LiveQueue<Work> arrived_;
  bool realtime_ = recipe_.source->settings().realtime;
  Pacer pacer_;
  /// With the one that each of its two threads holds, these are all the frames in flight.
  BoundedQueue<Work> drawn_{Renderer::kInFlight - 2};
};

}  // namespace lcdfx::pipeline
