#include "shards/fingerprint.hpp"

extern "C" {
#include <libavutil/murmur3.h>
}

#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "media/plain_file.hpp"
#include "shards/hex.hpp"

namespace lcdfx::shards {
namespace {

class HashedFile {
 public:
  HashedFile(std::string path, media::StopRequested stop)
      : path_(std::move(path)), stop_(std::move(stop)), file_(std::fopen(path_.c_str(), "rbe")) {
    media::check_call(file_ && fstat(fileno(file_.get()), &status_) == 0, path_);
  }

  /// All but the whole hash.
  Fingerprint glance() {
    constexpr std::int64_t kBlockBytes = 4096;
    constexpr std::int64_t kBytesPerBlock = 1 << 20;
    constexpr std::int64_t kMostGaps = 255;
    const std::int64_t size = status_.st_size;
    const std::int64_t block = std::min(size, kBlockBytes);
    const std::int64_t gaps = std::clamp<std::int64_t>(size / kBytesPerBlock, 2, kMostGaps);
    av_murmur3_init(hash_.get());
    for (std::int64_t i = 0; i <= gaps; ++i) add((size - block) * i / gaps, block);
    return {.path = std::filesystem::absolute(path_),
            .bytes = size,
            .sample_hash = digest(),
            .modified_ns = std::int64_t{status_.st_mtim.tv_sec} * 1'000'000'000 + status_.st_mtim.tv_nsec};
  }

  std::string whole_hash() {
    constexpr std::int64_t kChunkBytes = 1 << 18;
    av_murmur3_init(hash_.get());
    for (std::int64_t at = 0; at < status_.st_size; at += kChunkBytes)
      add(at, std::min<std::int64_t>(kChunkBytes, status_.st_size - at));
    return digest();
  }

 private:
  void add(std::int64_t offset, std::int64_t size) {
    if (stop_()) throw Error(path_ + ": interrupted");
    buffer_.resize(size);
    media::check_call(fseeko(file_.get(), offset, SEEK_SET) == 0, path_);
    const std::size_t count = std::fread(buffer_.data(), 1, buffer_.size(), file_.get());
    media::check_call(std::ferror(file_.get()) == 0, path_);
    av_murmur3_update(hash_.get(), buffer_.data(), count);
  }

  std::string digest() {
    std::array<std::uint8_t, 16> bytes{};
    av_murmur3_final(hash_.get(), bytes.data());
    return to_hex(bytes);
  }

  std::string path_;
  media::StopRequested stop_;
  media::FilePtr file_;
  struct stat status_ {};
  std::vector<std::uint8_t> buffer_;
  std::unique_ptr<AVMurMur3, void (*)(void*)> hash_{media::allocated(av_murmur3_alloc()), av_free};
};

}  // namespace

Fingerprint take_fingerprint(const std::string& path, const media::StopRequested& stop) {
  HashedFile file(path, stop);
  Fingerprint fingerprint = file.glance();
  fingerprint.whole_hash = file.whole_hash();
  return fingerprint;
}

std::optional<Fingerprint> match_fingerprint(const std::string& path, const Fingerprint& known,
                                             const media::StopRequested& stop) {
  HashedFile file(path, stop);
  Fingerprint found = file.glance();
  if (found.bytes != known.bytes || found.sample_hash != known.sample_hash) return std::nullopt;
  found.whole_hash = found.modified_ns == known.modified_ns ? known.whole_hash : file.whole_hash();
  return found.whole_hash == known.whole_hash ? std::optional(found) : std::nullopt;
}

}  // namespace lcdfx::shards
