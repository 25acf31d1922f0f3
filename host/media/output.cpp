#include "media/output.hpp"

namespace lcdfx::media {
namespace {

class NoOutput final : public Output {
 public:
  void write_video(PacketPtr packet) override { bytes_ += packet->size; }
  Result finish(bool /*whole*/) override { return {"", bytes_}; }

 private:
  std::int64_t bytes_ = 0;
};

}  // namespace

std::unique_ptr<Output> open_output(const OutputRequest& request) {
  if (request.destination.kind == Destination::Kind::kNothing) return std::make_unique<NoOutput>();
  if (request.destination.kind == Destination::Kind::kVirtualCamera) return open_virtual_camera(request);
  return request.destination.holds_pictures() ? open_pictures(request) : open_container(request);
}

}  // namespace lcdfx::media
