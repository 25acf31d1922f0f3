#pragma once

#include "shards/segment_file.hpp"
#include "shards/work_folder.hpp"

namespace lcdfx::shards {

/// What a segment's file says of itself.
Dictionary segment_header(const Manifest& manifest, std::size_t number);

inline constexpr const char* kMissing = "missing";

enum class Scrutiny { kHeader, kEveryByte };

/// What is wrong with a segment's file, such as kMissing. Empty when it is fit to be joined.
std::string fault_of(const WorkFolder& folder, const Manifest& manifest, std::size_t number,
                     Scrutiny scrutiny);

/// Keeps each whole segment as a file in the work folder.
class SegmentStore final : public pipeline::SegmentSink {
 public:
  /// `numbers` are the places in the manifest of the segments being rendered. `on_kept` is told each of them.
  SegmentStore(const WorkFolder& folder, const Manifest& manifest, std::vector<std::size_t> numbers,
               std::function<void(std::size_t)> on_kept);

  void write(std::size_t segment, media::PacketPtr packet) override { writer_of(segment).write(*packet); }
  void end(std::size_t segment, bool whole) override;

  [[nodiscard]] bool kept_all() const { return kept_ == numbers_.size(); }

 private:
  SegmentFileWriter& writer_of(std::size_t segment);

  const WorkFolder& folder_;
  const Manifest& manifest_;
  std::vector<std::size_t> numbers_;
  std::function<void(std::size_t)> on_kept_;
  /// Only one thread touches each.
  std::vector<std::unique_ptr<SegmentFileWriter>> writers_;
  std::atomic<std::size_t> kept_ = 0;
};

}  // namespace lcdfx::shards
