#include <fmt/core.h>

#include "help.hpp"
#include "lcdfx/system.hpp"
#include "manual/manual.hpp"
#include "quoting.hpp"

namespace lcdfx::cli {
namespace {

constexpr std::string_view kManDescription = R"(.SH DESCRIPTION
.B lcdfx
pixelates each frame and lays a mask of red, green and blue subpixels over it.
With a depth map, the subpixels show where the scene is near and fade out where it is far.
It uses an NVIDIA GPU when one works, and else the CPU.
.PP
.I INPUT
is a file, a pattern of numbered pictures, a camera, a stream URL, or \- for standard input.
The extension of
.I OUTPUT
picks the container and the codec; \- is standard output.
An existing output is replaced only with
.BR \-y ,
and only by a finished file.
.PP
A switch that a preset turns on goes off with
.BR =false ,
as in
.BR \-\-tube=false .
)";

constexpr std::string_view kManPresets = R"(.SH PRESETS
A preset file is TOML whose keys are the names of the options that make up a look, without their dashes.
.B \-\-save\-preset
writes one.
These are built in:
)";

constexpr std::string_view kManEnding = R"(.SH SIGNALS
The first SIGINT, SIGTERM or SIGHUP finishes a playable file of what was done,
which never replaces an older output.
A second SIGINT or SIGTERM removes the unfinished file and stops at once.
.SH EXIT STATUS
.TP
0
Done, or the program that read the output closed it.
.TP
1
The job failed.
.TP
2
Wrong usage. Nothing was written.
.TP
128 + signal
Interrupted.
.SH SEE ALSO
.BR ffmpeg (1),
.BR ffplay (1)
)";

std::string roff(std::string_view text) { return escaped(text, "-\\"); }

std::string man_entry(const std::string& term, const std::string& meaning) {
  return fmt::format(".TP\n{}\n\\&{}\n", term, roff(meaning));
}

std::string bold_roff(std::string_view text) { return fmt::format("\\fB{}\\fR", roff(text)); }

std::string man_options(const std::vector<OptionGroup>& groups) {
  std::string text;
  for (const OptionGroup& group : groups) {
    text += fmt::format(".SS {}\n", group.title);
    for (const Option* option : group.options) {
      const std::string value =
          option->value_name.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(option->value_name));
      const std::string initial = default_of(*option);
      text += man_entry(
          bold_roff(flags_of(*option)) + value,
          description_of(*option) + (initial.empty() ? "." : fmt::format(". Default: {}.", initial)));
    }
  }
  return text;
}

}  // namespace

std::string man_page() {
  std::string text = fmt::format(
      ".TH LCDFX 1 \"\" \"lcdfx {}\" \"User Commands\"\n.nh\n.ad l\n"
      ".SH NAME\nlcdfx \\- make video look like an LCD panel\n.SH SYNOPSIS\n",
      version());
  for (const Command* command : listed_commands())
    text += man_entry(bold_roff(synopsis_of(*command)), command->summary + '.');
  text += kManDescription;
  text += ".SH EXAMPLES\n";
  for (const Example& example : examples())
    text += man_entry(bold_roff(example.command), fmt::format("{}.", example.purpose));
  text += ".SH OPTIONS\n" + man_options(option_groups_of_all_commands());
  text += kManPresets;
  for (const std::string& name : preset_names()) text += man_entry(bold_roff(name), preset_as_options(name));
  return text += kManEnding;
}

}  // namespace lcdfx::cli
