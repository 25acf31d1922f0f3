#include <filesystem>

#include "lcdfx/options.hpp"
#include "lcdfx/system.hpp"
#include "program.hpp"

namespace lcdfx::test {
namespace {

using testing::HasSubstr;
using Usage = Program;

TEST_F(Usage, HelpOpensWithExamplesAndListsEveryOption) {
  const Outcome help = lcdfx("--help");
  EXPECT_EQ(help.status, 0);
  EXPECT_EQ(help.err, "");
  EXPECT_LT(help.out.find("lcdfx game.mp4 out.mp4"), help.out.find("Look:"));
  EXPECT_THAT(help.out, HasSubstr("(default: 0.75)"));
  for (const Option& option : options()) EXPECT_THAT(help.out, HasSubstr(" --" + option.name));
  EXPECT_EQ(lcdfx("--version").out, "lcdfx " + version() + '\n');
}

TEST_F(Usage, MistakesGetOneLineAndStatusTwo) {
  expect_refusal("", 2, "no input");
  expect_refusal("in.y4m", 2, "no output");
  expect_refusal("inof", 2, "did you mean lcdfx info?");
  expect_refusal("in.y4m out.mp4 more.mp4", 2, "more.mp4: one name too many");
  expect_refusal("in.y4m out.mp4 --strenght 1", 2, "did you mean --strength?");
  expect_refusal("in.y4m out.mp4 -cell 8", 2, "did you mean --cell?");
  expect_refusal("in.y4m out.mp4 --strength 2", 2, "--strength: expected a number from 0 to 1, not '2'");
  expect_refusal("in.y4m out.mp4 --cell", 2, "--cell: needs a value");
  expect_refusal("in.y4m out.mp4 --stats-json -y", 2, "--stats-json: needs a value");
  expect_refusal("in.y4m out.mp4 --depth=", 2, "--depth: needs a value");
  expect_refusal("in.y4m out.mp4 --cell 8 --pixels 4x3", 2, "contradicts --cell");
  expect_refusal("in.y4m out.mp4 --preset glitch --preset goggles", 2, "only once");
}

TEST_F(Usage, BadInputGetsOneLineAndStatusOne) {
  scratch.write("empty.mp4", "");
  scratch.write("notes.mp4", "These are not pictures.\n");
  expect_refusal("missing.mp4 out.mp4 --save-preset look.toml --stats-json stats.json", 1, "missing.mp4: ");
  expect_refusal("empty.mp4 out.mp4", 1, "empty.mp4: ");
  expect_refusal("notes.mp4 out.mp4", 1, "notes.mp4: ");
  expect_refusal("in.y4m out.mp4 --depth notes.mp4", 1, "notes.mp4: ");
}

TEST_F(Usage, AnErrorStaysOneLineWhateverTheNameHolds) {
  EXPECT_THAT(run_program(command({"a\nb\x1b.mp4", "out.mp4"})).err,
              testing::StartsWith("lcdfx: a\\x0ab\\x1b.mp4: "));
}

TEST_F(Usage, FileNamesAreTakenAsTheyAre) {
  scratch.write("-a, b.y4m", y4m_clip(1));
  EXPECT_EQ(run_program(command({"--", "-a, b.y4m", "c,d=e.y4m"})).status, 0);
  EXPECT_EQ(lcdfx("-i in.y4m named.y4m").status, 0);
  EXPECT_THAT(scratch.names(), testing::IsSupersetOf({"c,d=e.y4m", "named.y4m"}));
}

TEST_F(Usage, OptionsOverrideAPresetWhereverTheyStand) {
  scratch.write("base.toml", "pixels = '16x9'\ntube = true\nstrength = 0.5\nnight-vision = true\n");
  EXPECT_EQ(lcdfx("--cell 8 --tube=false --preset base.toml --save-preset new.toml").status, 0);
  EXPECT_EQ(load_preset(scratch / "new.toml"),
            (Look{.cell = Size{8, 8}, .strength = 0.5, .night_vision = {.always = true}}));
  expect_refusal("--save-preset new.toml", 2, "add -y");
  EXPECT_EQ(lcdfx("--preset new.toml --glitch --save-preset new.toml -y").status, 0);
  EXPECT_TRUE(load_preset(scratch / "new.toml").glitch.on);
}

TEST_F(Usage, ASavedPresetDrawsTheSamePicture) {
  const Outcome typed = lcdfx("in.y4m - --mask led --cell 8 --palette amber --save-preset look.toml");
  EXPECT_EQ(typed.out.substr(0, 9), "YUV4MPEG2");
  EXPECT_TRUE(lcdfx("in.y4m - --preset look.toml").out == typed.out);
  EXPECT_FALSE(lcdfx("in.y4m -").out == typed.out);
}

TEST_F(Usage, SideFilesNeverReplaceTheJobsOwn) {
  std::filesystem::create_hard_link(scratch / "in.y4m", scratch / "alias.json");
  scratch.write("notes.json", "{}");
  expect_refusal("in.y4m out.mp4 -y --stats-json alias.json", 2, "is also the input");
  expect_refusal("in.y4m out.mp4 -y --stats-json ./out.mp4", 2, "is also the output");
  expect_refusal("in.y4m - --stats-json -", 2, "is also the output");
  expect_refusal("in.y4m out.mp4 -y --save-preset in.y4m", 2, "is also the input");
  expect_refusal("in.y4m out.mp4 --stats-json nowhere/stats.json", 2, "folder does not exist");
  expect_refusal("in.y4m out.mp4 --stats-json notes.json", 2, "add -y");
}

}  // namespace
}  // namespace lcdfx::test
