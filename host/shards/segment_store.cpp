#include "shards/segment_store.hpp"

#include "shards/stream_description.hpp"

namespace lcdfx::shards {

Dictionary segment_header(const Manifest& manifest, std::size_t number) {
  Dictionary header = manifest.stream;
  header.insert({{"encoder", manifest.encoder},
                 {"encoder threads", std::to_string(manifest.encoder_threads)},
                 {"plan", manifest.id},
                 {"segment", std::to_string(number)}});
  return header;
}

std::string fault_of(const WorkFolder& folder, const Manifest& manifest, std::size_t number,
                     Scrutiny scrutiny) {
  if (!std::filesystem::exists(folder.segment_path(number))) return kMissing;
  try {
    SegmentFileReader reader(folder.segment_path(number));
    const std::string difference = stream_difference(reader.header(), segment_header(manifest, number));
    if (!difference.empty()) return "encoded differently (" + difference + ")";
    while (scrutiny == Scrutiny::kEveryByte && reader.read()) {
    }
    return "";
  } catch (const DamagedSegment&) {
    return "damaged";
  }
}

SegmentStore::SegmentStore(const WorkFolder& folder, const Manifest& manifest,
                           std::vector<std::size_t> numbers, std::function<void(std::size_t)> on_kept)
    : folder_(folder),
      manifest_(manifest),
      numbers_(std::move(numbers)),
      on_kept_(std::move(on_kept)),
      writers_(numbers_.size()) {}

void SegmentStore::end(std::size_t segment, bool whole) {
  if (!whole) return;
  writer_of(segment).commit();
  writers_[segment].reset();
  ++kept_;
  if (on_kept_) on_kept_(numbers_[segment]);
}

SegmentFileWriter& SegmentStore::writer_of(std::size_t segment) {
  std::unique_ptr<SegmentFileWriter>& writer = writers_[segment];
  if (!writer) {
    const std::size_t number = numbers_[segment];
    writer = std::make_unique<SegmentFileWriter>(
        media::DurableFile(folder_.segment_path(number), folder_.staging_path()),
        segment_header(manifest_, number));
  }
  return *writer;
}

}  // namespace lcdfx::shards
