// Filters a file and shows the progress. Ctrl-C stops it and keeps what was done.
//
//   lcdfx-sample-filter-file INPUT OUTPUT [OPTION=VALUE...]

#include <csignal>
#include <cstdio>
#include <string_view>

#include <lcdfx/job.hpp>
#include <lcdfx/options.hpp>

namespace {

lcdfx::Control control;

lcdfx::Observer printing_observer() {
  return {
      .on_start =
          [](const lcdfx::Setup& setup) {
            std::fprintf(stderr, "%s -> %s -> %s\n", setup.decoder.c_str(), setup.backend.c_str(),
                         setup.encoder.c_str());
          },
      .on_progress =
          [](const lcdfx::Progress& progress) {
            if (progress.fraction) std::fprintf(stderr, "%3.0f%%\r", 100 * *progress.fraction);
          },
      .on_message = [](lcdfx::Severity,
                       const std::string& text) { std::fprintf(stderr, "%s\n", text.c_str()); },
  };
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 3) throw lcdfx::Error::usage("usage: lcdfx-sample-filter-file INPUT OUTPUT [OPTION=VALUE...]");

  lcdfx::Job job;
  job.input.path = arguments[1];
  job.output.path = arguments[2];
  // Any field of the job can be set directly, as above, or by its name on the command line.
  for (int i = 3; i < count; ++i) {
    const std::string_view setting = arguments[i];
    const std::size_t equals = setting.find('=');
    lcdfx::set_option(job, setting.substr(0, equals),
                      equals == std::string_view::npos ? "true" : setting.substr(equals + 1));
  }

  // Signals are the program's business: the library installs no handlers.
  std::signal(SIGINT, [](int) { control.cancel(); });

  const lcdfx::Report report = lcdfx::run(job, printing_observer(), control);
  std::printf("%s: %lld frames in %.2f s\n", report.cancelled ? "cancelled" : "finished",
              static_cast<long long>(report.frames), report.elapsed_seconds);
  return report.cancelled ? 128 + SIGINT : 0;
} catch (const lcdfx::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return error.kind() == lcdfx::Error::Kind::kUsage ? 2 : 1;
}
