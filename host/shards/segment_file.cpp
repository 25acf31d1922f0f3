#include "shards/segment_file.hpp"

extern "C" {
#include <libavutil/crc.h>
#include <libavutil/intreadwrite.h>
}

#include <sys/stat.h>

#include <algorithm>
#include <array>

namespace lcdfx::shards {
namespace {

constexpr std::string_view kSegmentMagic = "lcdfx segment 1\n";

}  // namespace

std::uint32_t extend_crc(std::uint32_t crc, const void* bytes, std::size_t size) {
  if (size == 0) return crc;
  return ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), ~crc, static_cast<const std::uint8_t*>(bytes), size);
}

template <class Number>
void SegmentFileWriter::put_number(Number number) {
  std::array<std::uint8_t, 8> bytes{};
  AV_WL64(bytes.data(), static_cast<std::uint64_t>(number));
  put(bytes.data(), sizeof(Number));
}

SegmentFileWriter::SegmentFileWriter(media::DurableFile file, const Dictionary& header)
    : file_(std::move(file)) {
  put(kSegmentMagic.data(), kSegmentMagic.size());
  put_number(static_cast<std::uint32_t>(header.size()));
  for (const auto& [name, value] : header) {
    put_block(name.data(), name.size());
    put_block(value.data(), value.size());
  }
  put_crc();
}

void SegmentFileWriter::write(const AVPacket& packet) {
  put_block(packet.data, packet.size);
  for (const std::int64_t ticks : {packet.pts, packet.dts, packet.duration}) put_number(ticks);
  put_number<std::int32_t>(packet.flags);
  put_number<std::int32_t>(packet.side_data_elems);
  for (const AVPacketSideData& side : std::span(packet.side_data, packet.side_data_elems)) {
    put_number<std::int32_t>(side.type);
    put_block(side.data, side.size);
  }
  put_crc();
}

void SegmentFileWriter::commit() {
  put_block(nullptr, 0);
  put_crc();
  file_.commit();
}

void SegmentFileWriter::put(const void* bytes, std::size_t size) {
  crc_ = extend_crc(crc_, bytes, size);
  file_.write(bytes, size);
}

void SegmentFileWriter::put_block(const void* bytes, std::size_t size) {
  put_number(static_cast<std::uint32_t>(size));
  put(bytes, size);
}

void SegmentFileWriter::put_crc() {
  // A CRC that covered the one before it would start afresh, and not notice a packet that is missing.
  const std::uint32_t crc = crc_;
  put_number(crc);
  crc_ = crc;
}

template <class Number>
Number SegmentFileReader::get_number() {
  std::array<std::uint8_t, 8> bytes{};
  get(bytes.data(), sizeof(Number));
  return static_cast<Number>(AV_RL64(bytes.data()));
}

SegmentFileReader::SegmentFileReader(std::filesystem::path path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "rbe")) {
  struct stat status {};
  media::check_call(file_ && fstat(fileno(file_.get()), &status) == 0, path_);
  bytes_left_ = status.st_size;
  std::string magic(kSegmentMagic.size(), '\0');
  get(magic.data(), magic.size());
  require(magic == kSegmentMagic);
  for (auto entries = get_number<std::uint32_t>(); entries > 0; --entries) {
    const std::string name = get_text();
    header_[name] = get_text();
  }
  check_crc();
}

media::PacketPtr SegmentFileReader::read() {
  const int size = get_size();
  if (size == 0) {
    check_crc();
    require(bytes_left_ == 0);
    return nullptr;
  }
  media::PacketPtr packet = media::make_packet();
  media::check(av_new_packet(packet.get(), size), path_.string());
  get(packet->data, size);
  for (std::int64_t* ticks : {&packet->pts, &packet->dts, &packet->duration})
    *ticks = get_number<std::int64_t>();
  packet->flags = get_number<std::int32_t>();
  const auto entries = get_number<std::uint32_t>();
  require(entries <= AV_PKT_DATA_NB);
  for (std::uint32_t entry = 0; entry < entries; ++entry) {
    const auto type = get_number<std::uint32_t>();
    const std::string bytes = get_text();
    if (type >= AV_PKT_DATA_NB) continue;  // From a later FFmpeg.
    std::ranges::copy(bytes, media::allocated(av_packet_new_side_data(
                                 packet.get(), static_cast<AVPacketSideDataType>(type), bytes.size())));
  }
  check_crc();
  return packet;
}

void SegmentFileReader::get(void* bytes, std::size_t size) {
  require(size <= bytes_left_ && std::fread(bytes, 1, size, file_.get()) == size);
  bytes_left_ -= size;
  crc_ = extend_crc(crc_, bytes, size);
}

int SegmentFileReader::get_size() {
  const auto size = get_number<std::uint32_t>();
  require(size <= bytes_left_ && size < INT32_MAX - AV_INPUT_BUFFER_PADDING_SIZE);
  return static_cast<int>(size);
}

std::string SegmentFileReader::get_text() {
  std::string text(get_size(), '\0');
  get(text.data(), text.size());
  return text;
}

void SegmentFileReader::check_crc() {
  const std::uint32_t crc = crc_;
  require(get_number<std::uint32_t>() == crc);
  crc_ = crc;
}

void SegmentFileReader::require(bool intact) const {
  if (!intact) throw DamagedSegment(path_);
}

}  // namespace lcdfx::shards
