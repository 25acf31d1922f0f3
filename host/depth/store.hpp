#pragma once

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
  /// How frames are matched to the video's, where that is worth saying.
  std::string pairing;
  /// The map's own rotation tag.
  media::Orientation orientation;
  /// Where a map with no tag of its own is known to lie as the video is stored, or as it is shown.
  std::optional<bool> lies_as_stored;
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

/// Works out what the store's samples mean, and checks that they fit the video.
std::unique_ptr<Source> open_stored_source(std::unique_ptr<Store> store, const Request& request);

}  // namespace lcdfx::depth
