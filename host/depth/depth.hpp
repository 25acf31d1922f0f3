#pragma once

#include <memory>
#include <optional>

#include "lcdfx/frame.hpp"
#include "media/conformer.hpp"

// Sources of distance, as the pipeline sees them.
namespace lcdfx::depth {

/// The video that the depth belongs to.
struct VideoFacts {
  InputSettings input;
  /// As the pipeline's frames are: their size once upright, and how they were turned.
  media::Conformance conformance;
  AVRational frame_rate{};
  /// Whether the input can be opened again, as a file can.
  bool repeatable = false;
  /// Whether a frame must never wait for its depth.
  bool live = false;
  /// How many cores the whole job has.
  int cores = 1;
  /// The GPU that the job renders on, if any.
  std::optional<int> gpu;
  /// How long the input says that it is. Unset for a still picture or a stream.
  std::optional<double> stated_seconds;
  /// Its first upright frame, in either memory. Borrowed while the source is opened.
  const AVFrame* first_picture = nullptr;
};

/// One frame of the video.
struct Moment {
  /// Both count from the input's first frame, whatever part of it is rendered. The number is exact only
  /// for a source that asks for it.
  double seconds = 0;
  std::int64_t number = 0;
  /// The upright frame, in a native format. It is in host memory if the source asks for that.
  const AVFrame* picture = nullptr;
};

/// A map, and whatever keeps its samples alive. Any thread may let go of it.
struct HeldMap {
  DepthMap map;
  std::shared_ptr<const void> owner;
};

/// One job's way through the depth. Used by one thread at a time.
class Cursor {
 public:
  virtual ~Cursor() = default;

  /// Moments rise, and may leap ahead at any call, the first included. For a repeatable input, the map
  /// depends only on the moment, not on which ones were asked for before.
  virtual HeldMap at(const Moment& moment) = 0;
};

struct Region {
  int left = 0;
  int top = 0;
  Size size;
};

/// What a source asks of the pipeline.
struct Needs {
  bool frame_numbers = false;
  bool host_pictures = false;
  /// The part of each frame that is the picture, where the rest is its depth. Starts on even pixels.
  std::optional<Region> picture_region;
  /// A video track of the input that holds the depth, and so needs no warning that it is left out.
  std::optional<int> video_track;
  /// Segments would not pay, because the source already keeps every core busy.
  bool one_job = false;
  /// The depth can be read only once, as from a pipe, so there can be no segments.
  bool one_cursor = false;
};

/// An opened source. It outlives its cursors, which may be opened and used on several threads at once.
class Source {
 public:
  virtual ~Source() = default;

  /// How the depth is read, for the opening line: the form, the unit, and the fade's ends.
  [[nodiscard]] virtual std::string description() const = 0;
  [[nodiscard]] virtual Needs needs() const = 0;
  /// The files that it reads, which the output must not replace and a resumed job must find unchanged.
  [[nodiscard]] virtual std::vector<std::string> files() const = 0;
  virtual std::unique_ptr<Cursor> open_cursor() = 0;
};

using DownloadProgress = std::function<void(const Download&)>;

/// Throws if the source cannot be read or does not fit the video. `notify` may be called from any thread.
std::unique_ptr<Source> open(const DepthSettings& settings, const Fade& fade, const VideoFacts& video,
                             const media::Notify& notify, const media::StopRequested& stop,
                             const DownloadProgress& progress = {});

}  // namespace lcdfx::depth
