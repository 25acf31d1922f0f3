#include "media/destination.hpp"

#include <fmt/core.h>
#include <unistd.h>

extern "C" {
#include <libavutil/avstring.h>
}

#include <fstream>
#include <map>
#include <set>

#include "media/secrets.hpp"
#include "media/video_device.hpp"

namespace lcdfx::media {
namespace {

namespace fs = std::filesystem;

/// The files that a path stands for: itself, or the pictures that match it.
std::vector<fs::path> files_named_by(const std::string& path, const char* standard_stream) {
  if (path == "-") return {standard_stream};
  std::vector<fs::path> files{path};
  if (const auto numbered = NumberedName::parse(path)) {
    for (const std::int64_t number : numbered->existing()) files.push_back(numbered->path_of(number));
  }
  return files;
}

/// Adds a file and, if it is an HLS or concat playlist, every file that it names. FFmpeg would tell of each
/// only on reaching it.
void add_with_parts(const fs::path& file, std::set<fs::path>& files) {
  std::error_code missing;
  if (!fs::is_regular_file(file, missing) || !files.insert(file).second) return;
  std::ifstream text(file);
  std::string line(4, '\0');
  text.read(line.data(), std::ssize(line)).seekg(0);
  if (line[0] != '#' && line != "ffco" && line != "file") return;
  const fs::path folder = fs::canonical(fs::absolute(file).parent_path(), missing);
  while (std::getline(text >> std::ws, line)) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (const std::size_t uri = line.find("URI=\""); uri != std::string::npos) {
      line = line.substr(uri + 5, line.find('"', uri + 5) - uri - 5);
    } else if (line.starts_with("file ") || line.starts_with("file\t")) {
      const char* quoted = line.c_str() + 4;
      const std::unique_ptr<char, decltype(&av_free)> name(allocated(av_get_token(&quoted, " \t")), av_free);
      line = name.get();
    }
    add_with_parts(folder / line.substr(line.starts_with("file:") ? 5 : 0), files);
  }
}

const AVOutputFormat* container_named(const std::string& name) {
  const AVOutputFormat* container = av_guess_format(name.c_str(), nullptr, nullptr);
  return container != nullptr ? container : av_guess_format(nullptr, ("x." + name).c_str(), nullptr);
}

const AVOutputFormat* container_for(const OutputSettings& output, const Destination& destination) {
  if (!output.format.empty()) {
    const AVOutputFormat* named = container_named(output.format);
    if (named == nullptr) throw Error::usage("--format: FFmpeg has no format '" + output.format + "'");
    return named;
  }
  if (destination.live) {
    // These protocols each take one container, whatever the stream's name ends in.
    if (output.path.starts_with("rtmp")) return container_named("flv");
    if (output.path.starts_with("rtsp")) return container_named("rtsp");
    return container_named(output.path.starts_with("rtp") ? "rtp_mpegts" : "mpegts");
  }
  const std::string extension = extension_of(output.path);
  if (const AVOutputFormat* guessed = av_guess_format(nullptr, ("x." + extension).c_str(), nullptr))
    return guessed;
  if (destination.location == Location::kFile) {
    throw Error::usage(destination.name +
                       ": the extension names no format; use one such as .mp4, or --format");
  }
  return container_named(destination.location == Location::kUrl ? "mpegts" : "yuv4mpegpipe");
}

void check_file_is_writable(const OutputSettings& output, const Destination& destination) {
  std::error_code missing;
  if (fs::is_directory(output.path, missing))
    throw Error::usage(output.path + ": is a folder; name a file in it");
  const fs::path folder = fs::absolute(output.path).parent_path();
  if (access(folder.c_str(), W_OK) != 0) check(AVERROR(errno), output.path + ": cannot write in its folder");
  if (output.overwrite) return;
  const bool numbered = destination.kind == Destination::Kind::kNumberedPictures;
  for (const fs::path& file :
       numbered ? files_named_by(output.path, "") : std::vector<fs::path>{output.path}) {
    if (fs::exists(file, missing)) throw Error::usage(file.string() + ": exists; add -y to replace it");
  }
}

}  // namespace

Destination find_destination(const OutputSettings& output) {
  initialise();
  if (output.format == "null") return {.name = "nothing", .format = "null"};
  if (output.path.empty()) throw Error::usage("no output is named; give one, or --format null");
  Destination destination{.location = locate(output.path),
                          .name = display_name(output.path, "standard output"),
                          .live = is_live_url(output.path)};
  remember_secrets(output.path);
  if (is_video_device(output.path)) {
    if (!output.format.empty() && output.format != "v4l2")
      throw Error::usage(output.path + ": a virtual camera takes only raw frames; leave --format out");
    const VideoDevice trial(output.path, VideoDevice::Role::kVirtualCamera);
    return {Destination::Kind::kVirtualCamera, Location::kDevice, output.path, "v4l2", nullptr, true};
  }
  const std::string picture =
      output.format.empty() || output.format == "image2" ? extension_of(output.path) : output.format;
  if (is_picture_extension(picture) && destination.location != Location::kUrl) {
    const bool numbered = NumberedName::parse(output.path).has_value();
    destination.kind = numbered ? Destination::Kind::kNumberedPictures : Destination::Kind::kPicture;
    destination.format = picture;
  } else {
    destination.kind = Destination::Kind::kContainer;
    destination.container = container_for(output, destination);
    destination.format = destination.container->name;
    if (destination.format == "rtp_mpegts") destination.format = "mpegts";
    if (destination.container->video_codec == AV_CODEC_ID_NONE || destination.format == "mp3" ||
        destination.format == "flac") {
      throw Error::usage(
          fmt::format("{}: the format {} holds no video", destination.name, destination.format));
    }
    if (destination.location == Location::kFile && (destination.container->flags & AVFMT_NOFILE) != 0) {
      throw Error::usage(fmt::format("{}: the format {} is not a single file; pipe to ffmpeg for it",
                                     destination.name, destination.format));
    }
  }
  if (destination.location == Location::kFile) check_file_is_writable(output, destination);
  return destination;
}

void refuse_overwriting(const std::vector<std::string>& inputs, const OutputSettings& output) {
  if (output.format == "null") return;
  std::multimap<std::uintmax_t, fs::path> outputs_by_size;
  std::error_code no_file;
  for (const fs::path& file : files_named_by(output.path, "/dev/stdout")) {
    const std::uintmax_t size = fs::file_size(file, no_file);
    if (!no_file) outputs_by_size.emplace(size, file);
  }
  if (outputs_by_size.empty()) return;
  std::set<fs::path> files;
  for (const std::string& input : inputs) {
    for (const fs::path& file : files_named_by(input, "/dev/stdin")) add_with_parts(file, files);
  }
  for (const fs::path& file : files) {
    const auto [begin, end] = outputs_by_size.equal_range(fs::file_size(file, no_file));
    for (auto other = begin; other != end; ++other) {
      if (!fs::equivalent(file, other->second, no_file)) continue;
      throw Error::usage(
          fmt::format("{}: is the input {}; name another output", other->second.string(), file.string()));
    }
  }
}

}  // namespace lcdfx::media
