#include "depth/picture_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "lcdfx/error.hpp"
#include "media/locations.hpp"

namespace lcdfx::depth {
namespace {

namespace fs = std::filesystem;

struct NumberedFile {
  /// The name with "%d" for each run of digits, and what those say.
  std::string series;
  std::vector<std::int64_t> numbers;
  std::string path;

  auto operator<=>(const NumberedFile&) const = default;
};

NumberedFile split_numbers(const fs::path& path) {
  constexpr const char* kDigits = "0123456789";
  const std::string name = path.stem().string();
  NumberedFile file{.path = path.string()};
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t end = std::min(name.find_first_not_of(kDigits, at), name.size());
    if (end == at) {
      file.series += name[at++];
      continue;
    }
    std::from_chars(name.data() + at, name.data() + end, file.numbers.emplace_back(INT64_MAX));
    file.series += "%d";
    at = end;
  }
  file.series.append(".").append(media::extension_of(file.path));
  return file;
}

std::vector<NumberedFile> numbered_in_folder(const std::string& folder) {
  std::vector<NumberedFile> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename().string();
    const std::string extension = media::extension_of(name);
    // macOS leaves a hidden "._" file beside each that it copies.
    if (name.starts_with('.') || !(media::is_picture_extension(extension) || extension == "pfm")) continue;
    if (NumberedFile file = split_numbers(entry.path()); !file.numbers.empty())
      files.push_back(std::move(file));
  }
  if (error) throw Error(fmt::format("{}: {}", folder, error.message()));
  if (files.empty()) throw Error(folder + ": holds no numbered pictures");
  std::ranges::sort(files);
  if (files.front().series != files.back().series) {
    throw Error(
        fmt::format("{}: holds more than one series of pictures, such as {} and {}; name the depth with a "
                    "pattern like depth_%04d.png",
                    folder, fs::path(files.front().path).filename().string(),
                    fs::path(files.back().path).filename().string()));
  }
  return files;
}

/// Numbers that mostly rise by one count frames, and a gap is a lost picture. Others, such as times, only
/// give the order.
std::vector<ListedPicture> assign_frames(const std::vector<NumberedFile>& files) {
  const std::vector<std::int64_t>& first = files.front().numbers;
  const auto place =
      std::min(std::ranges::mismatch(first, files.back().numbers).in1 - first.begin(), std::ssize(first) - 1);
  std::size_t single_steps = 0;
  bool rising = true;
  for (std::size_t i = 1; i < files.size(); ++i) {
    const std::int64_t step = files[i].numbers[place] - files[i - 1].numbers[place];
    single_steps += step == 1 ? 1 : 0;
    rising &= step > 0;
  }
  const bool counts_frames = rising && 2 * single_steps >= files.size() - 1;
  std::vector<ListedPicture> pictures;
  pictures.reserve(files.size());
  for (const NumberedFile& file : files) {
    pictures.push_back(
        {counts_frames ? file.numbers[place] - first[place] : std::ssize(pictures), file.path});
  }
  return pictures;
}

}  // namespace

std::optional<std::vector<ListedPicture>> list_pictures(const std::string& source) {
  std::error_code missing;
  if (fs::is_directory(source, missing)) return assign_frames(numbered_in_folder(source));
  const std::optional<media::NumberedName> pattern = media::NumberedName::parse(source);
  if (!pattern || fs::exists(source, missing) || media::locate(source) != media::Location::kFile)
    return std::nullopt;
  std::vector<NumberedFile> files;
  for (const std::int64_t number : pattern->existing())
    files.push_back({.numbers = {number}, .path = pattern->path_of(number).string()});
  if (files.empty()) throw Error(source + ": no pictures match this pattern");
  return assign_frames(files);
}

}  // namespace lcdfx::depth
