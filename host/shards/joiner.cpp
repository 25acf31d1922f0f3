#include "shards/joiner.hpp"

#include <set>

#include "shards/segment_file.hpp"
#include "shards/stream_description.hpp"

namespace lcdfx::shards {

Joiner::Joiner(media::OutputRequest request, const WorkFolder& folder, const Manifest& manifest)
    : settings_(request.settings), folder_(folder) {
  const EncodedStream stream = stream_described_by(manifest.stream);
  request.video = stream.parameters.get();
  request.format = stream.format;
  request.settings.path = folder.staging_path() / "joined";
  output_ = media::open_output(request);
}

void Joiner::copy_next() {
  SegmentFileReader reader(folder_.segment_path(next_));
  while (media::PacketPtr packet = reader.read()) {
    output_->write_video(std::move(packet));
    ++frames_;
  }
  ++next_;
}

media::Output::Result Joiner::finish() {
  media::Output::Result result = output_->finish(true);
  // The segments may go only when a power cut can no longer take the output too.
  media::flush_to_disk(result.path, settings_.path);
  result.path = media::publish_or_set_beside(result.path, settings_.path, settings_.overwrite, "new");
  media::flush_to_disk(media::behind_links(result.path).parent_path(), result.path);
  folder_.retire();
  return result;
}

TrailingJoin::TrailingJoin(Joiner& joiner, std::size_t segments, media::StopRequested stop)
    : offered_(segments), thread_(std::async(std::launch::async, [this, &joiner, stop = std::move(stop)] {
        std::set<std::size_t> ready;
        while (const std::optional<std::size_t> number = offered_.pop()) {
          ready.insert(*number);
          while (!stop() && ready.erase(joiner.next()) > 0) joiner.copy_next();
        }
      })) {}

void TrailingJoin::offer(std::size_t number) {
  offered_.push(number);
  if (thread_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) thread_.get();
}

void TrailingJoin::wait() {
  offered_.close();
  thread_.get();
}

}  // namespace lcdfx::shards
