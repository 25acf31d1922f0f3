#pragma once

#include "depth/picture_list.hpp"
#include "depth/planes.hpp"

namespace lcdfx::depth {

/// What `open` was asked for.
struct Request {
  DepthSettings settings;
  Fade fade;
  VideoFacts video;
  /// Never empty.
  media::Notify notify;
  media::StopRequested stop;
};

/// Finds the stored frame for each moment, under the rules of Cursor::at. It gives the same pointer for as
/// long as the frame is the same.
class Feed {
 public:
  virtual ~Feed() = default;

  virtual SharedFrame at(const Moment& moment) = 0;
};

struct StoreFacts {
  /// As messages name it.
  std::string name;
  SharedFrame first;
  /// What else the opening line should say, such as how frames are matched to the video's.
  std::vector<std::string> details;
  /// The map's own rotation tag.
  media::Orientation orientation;
  /// It was cut from the video's upright frames, so it fits them as it is.
  bool upright = false;
  DepthKind usual_kind = DepthKind::kDistance;
  Needs needs;
  std::vector<std::string> files;
};

/// Where the frames of a depth map are kept. It knows nothing of what their samples mean.
class Store {
 public:
  virtual ~Store() = default;

  [[nodiscard]] const StoreFacts& facts() const { return facts_; }

  /// Calls `use` with a few frames from all over the map, or with the first if it can be read only once.
  virtual void visit_samples(const std::function<void(const SharedFrame&)>& use) { use(facts_.first); }

  /// From any thread.
  virtual std::unique_ptr<Feed> open_feed() = 0;

 protected:
  static constexpr int kSampleFrames = 5;

  StoreFacts facts_;
};

/// A video or a single picture, from a file, a pipe, a device or a URL.
std::unique_ptr<Store> open_video_store(const InputSettings& input, const Request& request);

/// A stream beside a live video, read on a thread of its own. Each moment gets the last frame that came.
std::unique_ptr<Store> open_live_store(const InputSettings& input, const Request& request);

/// One picture for each frame, or one for all.
std::unique_ptr<Store> open_picture_store(std::vector<ListedPicture> pictures, const Request& request);

enum class Side { kLeft, kRight, kAbove, kBelow };

/// One half of the video's own frames.
std::unique_ptr<Store> open_packed_store(Side side, const Request& request);

/// Works out what the store's samples mean, and checks that they fit the video.
std::unique_ptr<Source> open_stored_source(std::unique_ptr<Store> store, const Request& request);

}  // namespace lcdfx::depth
