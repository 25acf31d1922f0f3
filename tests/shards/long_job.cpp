#include "shards/long_job.hpp"

#include <algorithm>
#include <fstream>

#include "lcdfx/options.hpp"

namespace lcdfx::test {
namespace {

// Automatic gain looks back across each cut, and lossy B-frames show any change in how a segment is encoded.
const std::vector<Setting>& long_job_settings() {
  static const std::vector<Setting> kSettings{
      {"night-vision", "true"}, {"grain", "0.1"}, {"cell", "4"}, {"backend", "cpu"}, {"jobs", "2"}};
  return kSettings;
}

}  // namespace

const std::string& LongJob::clip_bytes() {
  static const std::string kBytes = [] {
    const Scratch made;
    ffmpeg(words("-f lavfi -i testsrc2=64x48:r=5:d=60 -f lavfi -i sine=d=60:r=8000 -g 10 -preset veryfast") +
           Arguments{made / "clip.mp4"});
    return read_file(made / "clip.mp4");
  }();
  return kBytes;
}

LongJob::LongJob() {
  set_options(job, long_job_settings());
  job.input.path = scratch.write("in.mp4", clip_bytes());
  job.output.path = scratch / "out.mp4";
  observer.on_message = [this](Severity, const std::string& message) { messages.push_back(message); };
}

std::string LongJob::unbroken_contents() {
  const Scratch elsewhere;
  Job unbroken = job;
  unbroken.output.path = elsewhere / std::filesystem::path(job.output.path).filename();
  Control untouched;
  run_resumable(unbroken, {}, untouched);
  return contents_of(unbroken.output.path);
}

std::vector<std::string> LongJob::segment_files() const {
  std::vector<std::string> files;
  std::error_code gone;
  for (std::filesystem::directory_iterator entry(folder(), gone), end; entry != end; entry.increment(gone)) {
    if (entry->path().extension() == ".lcdfx-segment") files.push_back(entry->path());
  }
  std::ranges::sort(files);
  return files;
}

Arguments LongJob::command() const {
  Arguments arguments{built_program(), job.input.path, job.output.path, "--resume"};
  for (const Setting& setting : long_job_settings())
    arguments.push_back("--" + setting.name + "=" + setting.value);
  return arguments;
}

void flip_byte(const std::string& path, std::uintmax_t offset) {
  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  const auto place = static_cast<std::streamoff>(offset);
  const int byte = file.seekg(place).get();
  file.seekp(place).put(static_cast<char>(byte ^ 0x10));
}

}  // namespace lcdfx::test
