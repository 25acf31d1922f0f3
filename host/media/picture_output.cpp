#include <fmt/core.h>

#include "media/output.hpp"
#include "media/output_file.hpp"
#include "media/staging.hpp"

namespace lcdfx::media {
namespace {

namespace fs = std::filesystem;

/// One picture, or numbered ones from 1. A picture encoder's packet is a whole file.
class PictureOutput final : public Output {
 public:
  explicit PictureOutput(const OutputRequest& request)
      : settings_(request.settings), destination_(request.destination), notify_(request.notify) {
    if (destination_.location != Location::kFile) return;
    staging_.emplace(settings_.path);
    request.on_temporary_path(staging_->path());
  }

  void write_video(PacketPtr packet) override {
    OutputFile file(staging_ ? staged(++count_).string() : settings_.path, destination_.location,
                    destination_.name);
    avio_write(file.context(), packet->data, packet->size);
    bytes_ += file.close();
  }

  Result finish(bool whole) override {
    const bool replace = whole && settings_.overwrite;
    const std::string label = whole ? "new" : "partial";
    if (!staging_) return {destination_.name, bytes_};
    if (destination_.kind == Destination::Kind::kPicture) {
      return {publish_or_set_beside(staged(1), settings_.path, replace, label), bytes_};
    }
    std::string pattern = settings_.path;
    const auto names = [&] { return NumberedName::parse(pattern).value(); };
    for (int attempt = 1; !replace && !names().existing().empty(); ++attempt)
      pattern = name_beside(settings_.path, label, attempt);
    const NumberedName numbered = names();
    for (std::int64_t number = 1; number <= count_; ++number)
      publish(staged(number), numbered.path_of(number), true);
    if (const std::int64_t older = std::ssize(numbered.existing()) - count_; older > 0) {
      notify_(Severity::kWarning,
              fmt::format("{}: {} older pictures with other numbers are still there", pattern, older));
    }
    return {pattern, bytes_};
  }

 private:
  [[nodiscard]] fs::path staged(std::int64_t number) const {
    return staging_.value().path() / std::to_string(number);
  }

  OutputSettings settings_;
  Destination destination_;
  Notify notify_;
  std::optional<StagingFolder> staging_;
  std::int64_t count_ = 0;
  std::int64_t bytes_ = 0;
};

}  // namespace

std::unique_ptr<Output> open_pictures(const OutputRequest& request) {
  return std::make_unique<PictureOutput>(request);
}

}  // namespace lcdfx::media
