#include "media/output_file.hpp"

namespace lcdfx::media {

OutputFile::OutputFile(const std::string& path, Location location, std::string name)
    : name_(std::move(name)), url_(location == Location::kUrl ? path : "file:" + path) {
  if (location == Location::kPipe || location == Location::kDevice) {
    direct_ = std::make_unique<DescriptorIo>(path, DescriptorIo::Direction::kWrite, nullptr);
    return;
  }
  AVIOContext* opened = nullptr;
  // Receivers expect each datagram to hold seven whole packets of a transport stream.
  const Dictionary options = path.starts_with("udp:") ? Dictionary{{"pkt_size", "1316"}} : Dictionary{};
  check(open_with(options, "",
                  [&](AVDictionary** given) {
                    return avio_open2(&opened, url_.c_str(), AVIO_FLAG_WRITE, nullptr, given);
                  }),
        name_);
  owned_.reset(opened);
}

std::int64_t OutputFile::close() {
  avio_flush(context());
  check(context()->error, name_);
  const std::int64_t bytes =
      std::max(avio_size(context()), context()->bytes_written * static_cast<int>(context()->seekable == 0));
  direct_.reset();
  AVIOContext* file = owned_.release();
  check(avio_closep(&file), name_);
  return bytes;
}

}  // namespace lcdfx::media
