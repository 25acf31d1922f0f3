#include <filesystem>

#include "helpers.hpp"
#include "lcdfx/text_file.hpp"
#include "support/scratch.hpp"

namespace lcdfx::test {
namespace {

namespace fs = std::filesystem;

class Presets : public testing::Test {
 protected:
  Look load(const std::string& text) { return load_preset(scratch.write("look.toml", text)); }

  Scratch scratch;
};

TEST_F(Presets, TheTutorialHasTheTutorialsValues) {
  EXPECT_EQ(load_preset("tutorial"), (Look{.sampling = Sampling::kCorner,
                                           .strength = 1,
                                           .boost = 1,
                                           .fade = {.near = 0.5, .far = 1},
                                           .night_vision = {.gain = 10}}));
}

TEST_F(Presets, EveryLookSurvivesAFileAndACommandLine) {
  ASSERT_THAT(preset_names(), testing::IsSupersetOf({"tutorial", "handheld", "billboard", "glitch", "goggles",
                                                     "white-phosphor"}));
  std::vector<Look> looks{Look(), unusual_look()};
  for (const std::string& name : preset_names()) looks.push_back(load_preset(name));
  for (const Look& look : looks) {
    std::string arguments;
    for (const std::string& argument : to_arguments(look)) arguments += argument + ' ';
    SCOPED_TRACE(arguments);
    EXPECT_NO_THROW(validate(look));
    EXPECT_EQ(look_with(arguments), look);
    save_preset(look, scratch / "saved.toml", true);
    EXPECT_EQ(load_preset(scratch / "saved.toml"), look);
  }
  EXPECT_THAT(scratch.names(), testing::ElementsAre("saved.toml"));
}

TEST_F(Presets, TomlTypesAndArraysMeanWhatTheCommandLineDoes) {
  EXPECT_EQ(
      load("pixels = [160, 90]\nstrength = 0.4\nshades = 8.0\nboost = 2\ntube = true\ntint = [0.5, 1, 0]\n"
           "palette = ['#102018', [1, 1, 0.5]]\ndistance = [[0, 2], [4, 0.4]]\n"
           "night-vision-at = [[5, 10], '1:20-']\n"),
      look_with("pixels=160x90 strength=0.4 shades=8 boost=2 tube tint=0.5,1,0 palette=#102018,1/1/0.5 "
                "distance=0:2,4:0.4 night-vision-at=5-10,80-"));
  EXPECT_EQ(load("palette = []\n"), Look());
}

TEST_F(Presets, AFileFromWindowsReadsTheSame) {
  const std::string text = "cell = 8\r\n\r\nmask = \"led\" # round\r\n";
  EXPECT_EQ(load("\xef\xbb\xbf" + text), look_with("cell=8 mask=led"));
}

TEST_F(Presets, CapitalsAndQuotedNumbersReadTheSame) {
  EXPECT_EQ(load("version = '1'\ncell = '8'\nmask = 'LED'\ntube = 'True'"),
            look_with("cell=8 mask=led tube"));
}

TEST_F(Presets, ErrorsNameTheLineAndTheRemedy) {
  for (const auto& [line, message] :
       std::vector<std::pair<std::string, std::string>>{{"strenght = 1", "did you mean strength?"},
                                                        {"strength = 2", "from 0 to 1, not '2'"},
                                                        {"strength = nan", "not 'nan'"},
                                                        {"strength = [1]", "expected 0..1"},
                                                        {"mask = 'pentil'", "did you mean pentile?"},
                                                        {"mask = led", "mask = \"led\""},
                                                        {"cell = 9", "redefine"},
                                                        {"pixels = '4x3'", "contradicts cell"},
                                                        {"output = 'x.mp4'", "not part of a look"},
                                                        {"[look]", "no tables"},
                                                        {"version = 2\nfuture = 1", "needs a newer lcdfx"},
                                                        {"version = 'one'", "reads version = 1"}}) {
    EXPECT_THAT(refusal_of([&, text = line] { load("cell = 8\n\n" + text); }),
                testing::AllOf(testing::StartsWith(scratch / "look.toml:3: "), testing::HasSubstr(message)));
  }
}

TEST_F(Presets, WhatIsNotAPresetIsRefused) {
  const auto refusal_of_path = [](const std::string& path) { return refusal_of([&] { load_preset(path); }); };
  EXPECT_THAT(refusal_of_path("gogles"), testing::EndsWith("did you mean goggles?"));
  EXPECT_THAT(refusal_of_path(scratch.folder()), testing::HasSubstr("cannot be read"));
  EXPECT_THAT(refusal_of_path(scratch.write("empty.toml", "")), testing::HasSubstr("no settings"));
  EXPECT_THAT(refusal_of_path("/dev/zero"), testing::HasSubstr("larger than 1 MiB"));
  EXPECT_THAT(refusal_of_path(scratch.write("wide.toml", {"\xff\xfe#\0", 4})),
              testing::HasSubstr("as UTF-8"));
}

TEST_F(Presets, AMaskIsFoundBesideItsPreset) {
  const std::string mask = scratch.write("a \"mask\\.png", "picture");
  EXPECT_EQ(load("mask = 'a \"mask\\.png'").mask, mask);

  fs::create_directory(scratch / "looks");
  save_preset({.mask = fs::relative(mask)}, scratch / "looks/saved.toml", false);
  EXPECT_THAT(read_file(scratch / "looks/saved.toml"), testing::HasSubstr("mask = \"../a "));
  EXPECT_TRUE(fs::equivalent(load_preset(scratch / "looks/saved.toml").mask, mask));
}

TEST_F(Presets, SavingLosesNothing) {
  const auto refusal_to_save = [&](const Look& look, const std::string& name, bool overwrite) {
    return refusal_of([&] { save_preset(look, scratch / name, overwrite); });
  };
  const std::string older = scratch.write("older.toml", "cell = 3\n");
  const std::string video = scratch.write("game.mp4", {"\0\0\0 ftyp", 8});
  EXPECT_THAT(refusal_to_save({}, "older.toml", false), testing::HasSubstr("add -y"));
  EXPECT_THAT(refusal_to_save({.strength = 9}, "older.toml", true), testing::StartsWith("--strength"));
  EXPECT_THAT(refusal_to_save({}, "game.mp4", true), testing::HasSubstr("not a text file"));
  EXPECT_THAT(refusal_to_save({}, "nowhere/new.toml", true), testing::HasSubstr("folder does not exist"));
  EXPECT_EQ(read_file(older), "cell = 3\n");
  EXPECT_EQ(read_file(video).size(), 8);
  EXPECT_THAT(scratch.names(), testing::ElementsAre("game.mp4", "older.toml"));
}

TEST_F(Presets, ALinkStaysALink) {
  const std::string target = scratch.write("target.toml", "old");
  fs::create_symlink(target, scratch / "link.toml");
  write_text_file(scratch / "link.toml", "new", true);
  EXPECT_TRUE(fs::is_symlink(scratch / "link.toml"));
  EXPECT_EQ(read_file(target), "new");
}

}  // namespace
}  // namespace lcdfx::test
