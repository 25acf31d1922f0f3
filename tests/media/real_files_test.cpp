#include <fstream>
#include <sstream>

#include "support/backends.hpp"
#include "support/clips.hpp"

namespace lcdfx::test {
namespace {

namespace fs = std::filesystem;

struct RealFile {
  std::string path;
  /// 0 for one that is too long to filter whole.
  int frames = 0;
};

/// The rows of SOURCES.tsv in the folder that LCDFX_TEST_MEDIA names: file, what is special, frames.
std::vector<RealFile> real_files() {
  const char* folder = std::getenv("LCDFX_TEST_MEDIA");
  if (folder == nullptr) return {};
  std::vector<RealFile> files;
  std::ifstream table(fs::path(folder) / "SOURCES.tsv");
  for (std::string row; std::getline(table, row);) {
    if (!row.starts_with("ordinary/")) continue;
    const std::size_t tab = row.find('\t');
    RealFile& file = files.emplace_back(RealFile{fs::absolute(folder) / row.substr(0, tab)});
    std::istringstream(row.substr(row.find('\t', tab + 1))) >> file.frames;
  }
  return files;
}

#define LCDFX_NEED_MEDIA() \
  if (real_files().empty()) GTEST_SKIP() << "LCDFX_TEST_MEDIA names no folder with a SOURCES.tsv"

class RealFiles : public ClipTestOnBoth {};
LCDFX_ON_CPU_AND_CUDA(On, RealFiles);

TEST_P(RealFiles, EveryFrameAndAllSoundComesThrough) {
  LCDFX_NEED_MEDIA();
  for (const RealFile& file : real_files()) {
    SCOPED_TRACE(file.path);
    const bool whole = file.frames > 0;
    const std::string options = whole ? "" : "start=300 duration=1";
    const Probe output =
        probe(run(job(file.path, "out.mp4", "overwrite codec=h264 quality=draft " + options)).output, false);
    EXPECT_EQ(output.faults, 0);
    if (!whole) {
      EXPECT_NEAR(output.tracks.at(0).end_seconds, 1, 0.05);
      continue;
    }
    EXPECT_EQ(output.tracks.at(0).packets.size(), file.frames);
    int number = 0;
    for (const Track& track : probe(file.path, false).tracks) {
      if (track.type != AVMEDIA_TYPE_AUDIO) continue;
      const Track& carried = output.track(AVMEDIA_TYPE_AUDIO, number++);
      const auto length = [](const Track& of) { return of.end_seconds - of.packet_seconds.at(0); };
      EXPECT_NEAR(length(carried), length(track), 0.05);
    }
  }
}

class RealFilesOnCuda : public ClipTest {};

TEST_F(RealFilesOnCuda, AgreeWithTheCpuWithinOneCodeValue) {
  LCDFX_NEED_MEDIA();
  LCDFX_NEED_GPU();
  for (const RealFile& file : real_files()) {
    SCOPED_TRACE(file.path);
    const std::string options = "mask=rgb no-audio quality=lossless duration=1.2 ";
    const Probe on_cpu = filter(file.path, "cpu.nut", options + "codec=rawvideo backend=cpu");
    const Probe on_gpu = filter(file.path, "gpu.nut", options + "codec=rawvideo backend=cuda");
    ASSERT_EQ(on_gpu.frame_times(), on_cpu.frame_times());
    // MPEG-2 leaves each decoder its own rounding.
    if (report_.setup.decoder == "mpeg2video (NVDEC)") continue;
    const int bits =
        av_pix_fmt_desc_get(av_get_pix_fmt(on_cpu.frames()[0].pixel_format().c_str()))->comp[0].depth;
    int largest = 0;
    for (std::size_t i = 0; i < on_cpu.frames().size(); ++i) {
      largest = std::max(largest, largest_difference(on_cpu.frames()[i], on_gpu.frames()[i]));
    }
    EXPECT_LE(largest, 1 << (bits - 8)) << report_.setup.decoder;
  }
}

}  // namespace
}  // namespace lcdfx::test
