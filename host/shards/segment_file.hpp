#pragma once

#include <span>

#include "media/plain_file.hpp"

// One segment's packets, exactly as the encoder gave them. docs/long-jobs.md has the layout.
namespace lcdfx::shards {

/// A segment file that is not as it was written.
class DamagedSegment : public Error {
 public:
  explicit DamagedSegment(const std::filesystem::path& path) : Error(path.string() + ": damaged") {}
};

/// Carries a CRC-32 on over more bytes. The first one is 0.
std::uint32_t extend_crc(std::uint32_t crc, const void* bytes, std::size_t size);

class SegmentFileWriter {
 public:
  SegmentFileWriter(media::DurableFile file, const Dictionary& header);

  void write(const AVPacket& packet);
  void commit();

 private:
  void put(const void* bytes, std::size_t size);
  template <class Number>
  void put_number(Number number);
  void put_block(const void* bytes, std::size_t size);
  void put_crc();

  media::DurableFile file_;
  std::uint32_t crc_ = 0;
};

/// Gives out nothing that it has not checked, and throws DamagedSegment instead.
class SegmentFileReader {
 public:
  explicit SegmentFileReader(std::filesystem::path path);

  [[nodiscard]] const Dictionary& header() const { return header_; }

  /// Null at the end.
  media::PacketPtr read();

 private:
  void get(void* bytes, std::size_t size);
  template <class Number>
  Number get_number();
  /// The size of a block, which the rest of the file can hold.
  int get_size();
  std::string get_text();
  void check_crc();
  void require(bool intact) const;

  std::filesystem::path path_;
  media::FilePtr file_;
  std::uint64_t bytes_left_ = 0;
  std::uint32_t crc_ = 0;
  Dictionary header_;
};

}  // namespace lcdfx::shards
