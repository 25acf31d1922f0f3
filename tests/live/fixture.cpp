#include "live/fixture.hpp"

#include <csignal>
#include <utility>

namespace lcdfx::test::live {

Arguments unchanged() { return words("--mask none --backend cpu"); }

std::string flat_frame(int level) {
  std::string frame(kFrameBytes, static_cast<char>(128));
  std::fill_n(frame.begin(), kWidth * kHeight, static_cast<char>(level));
  return frame;
}

std::string make_steps(const Scratch& scratch, const std::string& name, int frames,
                       const std::string& options) {
  std::string video = kY4mHeader;
  for (int frame = 0; frame < frames; ++frame) video += y4m_frame(20 + 10 * frame);
  const std::string source = scratch.write("steps.y4m", video);
  if (name != "steps.y4m") ffmpeg(Arguments{"-i", source} + words(options) + Arguments{scratch / name});
  return scratch / name;
}

std::vector<int> levels_in(const std::string& path) {
  const std::string raw =
      ffmpeg(Arguments{"-i", path} + words("-fps_mode passthrough -pix_fmt yuv420p -f rawvideo -"));
  std::vector<int> levels;
  for (std::size_t at = 0; at < raw.size(); at += kFrameBytes)
    levels.push_back(static_cast<std::uint8_t>(raw[at]));
  return levels;
}

std::vector<double> ffprobe_values(const std::string& path, const std::string& streams,
                                   const std::string& entry) {
  const Outcome outcome = run_program(
      words("ffprobe -v error -of default=nw=1:nk=1 -select_streams " + streams + " -show_entries " + entry) +
      Arguments{path});
  std::vector<double> values;
  for (const std::string& word : words(outcome.out)) values.push_back(std::stod(word));
  return values;
}

double figure_in(const std::string& json_path, const std::string& key) {
  const std::string json = read_file(json_path);
  return std::stod(
      json.substr(json.find_first_of("0123456789", json.find('"' + key + '"') + key.size() + 2)));
}

PipedLcdfx::PipedLcdfx(const Arguments& arguments)
    : process(Arguments{built_program()} + arguments, in.reading_end(), out.writing_end()) {
  std::signal(SIGPIPE, SIG_IGN);
  in.close_reading_end();
  out.close_writing_end();
}

std::string PipedLcdfx::next_frame() {
  if (!std::exchange(past_header, true) && out.read_line().empty()) return "";
  return out.read_line() == "FRAME" ? out.read(kFrameBytes) : "";
}

int PipedLcdfx::next_level() {
  const std::string frame = next_frame();
  return frame.size() == kFrameBytes ? static_cast<std::uint8_t>(frame[0]) : -1;
}

Outcome PipedLcdfx::finish() {
  in.close_writing_end();
  return process.wait();
}

}  // namespace lcdfx::test::live
