#include <set>

#include "settings/plain_codecs.hpp"
#include "settings/prerequisites.hpp"
#include "settings/section.hpp"

namespace lcdfx::settings {
namespace {

Codec<double> depth_unit() {
  const Codec<double> metres = number(1e-9, kMaxMetres);
  Codec<double> codec = metres.shown_as("METRES");
  codec.expected = "metres per unit such as 0.0002 or 1/5000";
  codec.parse = [metres, terms = list_of(number(1e-9, 1e9), '/', "")](std::string_view text) {
    const std::optional<std::vector<double>> ratio = terms.parse(text);
    if (!ratio || ratio->size() != 2) return metres.parse(text);
    return metres.parse(metres.print(ratio->front() / ratio->back()));
  };
  return named<double>({{"mm", 0.001}, {"cm", 0.01}, {"m", 1}}, codec);
}

Codec<std::vector<int>> gpu_list() {
  const auto distinct = [](const std::vector<int>& gpus) {
    return std::set(gpus.begin(), gpus.end()).size() == gpus.size();
  };
  return named<std::vector<int>>({{"auto", {}}},
                                 list_of<int>(whole_number(0, 255).shown_as("N"), ',',
                                              "different GPU numbers such as 0 or 0,1", distinct));
}

void add_depth_options(Table& table) {
  Section<&Job::depth> rows(table, "Depth");
  rows.add("depth", &DepthSettings::source,
           any_text("FILE|PATTERN|FOLDER|auto", {"auto", "left", "right", "above", "below", "track:1"}),
           "A depth video, picture or series of pictures; track:N of the input; left, right, above or below "
           "for that half of each frame; auto estimates it");
  rows.need(&kNeedsDepth);
  rows.add("depth-kind", &DepthSettings::kind,
           or_unset("auto", named<DepthKind>({{"distance", DepthKind::kDistance},
                                              {"inverse", DepthKind::kInverse},
                                              {"zbuffer", DepthKind::kZBuffer},
                                              {"reversed-z", DepthKind::kReversedZ}})),
           "What the map's values mean: dark is near, bright is near, or a game's raw Z buffer");
  rows.add("depth-unit", &DepthSettings::unit_metres, or_unset("auto", depth_unit()),
           "What one stored unit is, such as 1/5000; auto is mm for 16 bits and m for floats");
  rows.add("depth-model", &DepthSettings::model, any_text("FILE"),
           "An ONNX model for --depth auto, in place of Depth Anything V2 Small");
  rows.add("depth-model-input", &DepthSettings::model_input,
           or_unset("auto", named<ModelInput>({{"imagenet", ModelInput::kImageNet},
                                               {"0-1", ModelInput::kZeroToOne},
                                               {"0-255", ModelInput::kZeroTo255}})),
           "How that model takes its colours; auto tries each");
}

void add_input_options(Table& table) {
  Section<&Job::input> rows(table, "Input");
  rows.add("input", &InputSettings::path, any_text("FILE"), "Another way to give INPUT").letter = 'i';
  rows.add("start", &InputSettings::start, clock_time(), "Where to begin: seconds, MM:SS or HH:MM:SS");
  rows.add("duration", &InputSettings::duration, or_unset("all", clock_time(1e-6)), "How much to filter");
  rows.add("video-track", &InputSettings::video_track, or_unset("auto", whole_number(0, 999).shown_as("N")),
           "Which video track to filter, counted from 0");
  rows.add("realtime", &InputSettings::realtime, on_switch(),
           "A pipe will not wait: drop the oldest frames rather than fall behind, as for a camera");
  rows.add("camera-size", &InputSettings::camera_size, or_unset("auto", two_sides("WxH", kMaxSide)),
           "A camera's picture; auto is the largest up to 1920x1080 that moves smoothly");
  rows.add("camera-rate", &InputSettings::camera_rate, or_unset("auto", number(0.01, 1000).shown_as("FPS")),
           "A camera's frames a second; auto is the most up to 60");
  rows.add("input-format", &InputSettings::format, any_text("NAME"),
           "FFmpeg's name for the container, where the content does not tell");
  rows.add("input-options", &InputSettings::options, dictionary(),
           "FFmpeg's options for the input, such as video_size=1280x720:framerate=30");
}

void add_output_options(Table& table) {
  Section<&Job::output> rows(table, "Output");
  rows.add("output", &OutputSettings::path, any_text("FILE"), "Another way to give OUTPUT").letter = 'o';
  rows.add("codec", &OutputSettings::codec,
           any_text("NAME", {"h264", "hevc", "av1", "vp9", "prores", "ffv1"}),
           "An FFmpeg encoder, or a codec for the best encoder that opens");
  rows.add("quality", &OutputSettings::quality,
           named<Quality>({{"draft", Quality::kDraft},
                           {"normal", Quality::kNormal},
                           {"high", Quality::kHigh},
                           {"lossless", Quality::kLossless}}),
           "Trades speed and size for fidelity");
  rows.add("encoder-options", &OutputSettings::encoder_options, dictionary(),
           "FFmpeg's options for the encoder, in place of lcdfx's tuning, such as crf=18:preset=slow");
  rows.add("pix-fmt", &OutputSettings::pixel_format,
           any_text("NAME", {"yuv420p", "yuv444p", "yuv420p10le", "rgb24"}),
           "FFmpeg's name for the output's pixel format");
  rows.add("format", &OutputSettings::format,
           any_text("NAME", {"mp4", "matroska", "mpegts", "nut", "yuv4mpegpipe", "null"}),
           "FFmpeg's name for the container, where the extension does not tell; null discards the frames");
  rows.add("no-audio", &OutputSettings::audio, off_switch(), "Leave the sound out");
  rows.add("overwrite", &OutputSettings::overwrite, on_switch(), "Replace an existing output").letter = 'y';
}

void add_running_options(Table& table) {
  Section<> rows(table, "Running");
  rows.add(
      "backend", &Job::backend,
      named<BackendChoice>(
          {{"auto", BackendChoice::kAuto}, {"cuda", BackendChoice::kCuda}, {"cpu", BackendChoice::kCpu}}),
      "What draws the effect; auto uses CUDA for video when a GPU works");
  rows.add("gpu", &Job::gpus, gpu_list(),
           "Which GPUs to use, numbered as lcdfx info shows them; auto is the first");
  rows.add("jobs", &Job::jobs, or_unset("auto", whole_number(1, 256)),
           "How many parts of a file are rendered at once");
}

}  // namespace

void add_job_options(Table& table) {
  add_depth_options(table);
  add_input_options(table);
  add_output_options(table);
  add_running_options(table);
}

}  // namespace lcdfx::settings
