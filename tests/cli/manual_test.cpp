#include "lcdfx/options.hpp"
#include "program.hpp"

namespace lcdfx::test {
namespace {

using Manual = Program;

TEST_F(Manual, TheDocsHoldTheCurrentTables) {
  const char* source = std::getenv("LCDFX_SOURCE_DIR");
  if (source == nullptr) GTEST_SKIP() << "LCDFX_SOURCE_DIR is not set";
  for (const std::string page : {"options.md", "presets.md"}) {
    const std::string committed = read_file(source + ("/docs/" + page));
    scratch.write(page, committed);
    ASSERT_EQ(lcdfx("write-manual -y markdown " + page).status, 0);
    EXPECT_EQ(read_file(scratch / page), committed) << "build the target lcdfx_update_docs";
  }
}

TEST_F(Manual, EveryDocumentNamesEveryOption) {
  scratch.write("markdown", "<!-- options -->\n<!-- /options -->\n");
  for (const std::string kind : {"man", "zsh", "markdown"}) {
    ASSERT_EQ(run_program(command({"write-manual", "-y", kind, kind})).status, 0);
    std::string text = read_file(scratch / kind);
    std::erase(text, '\\');
    for (const Option& option : options()) EXPECT_THAT(text, testing::HasSubstr("--" + option.name)) << kind;
  }
}

TEST_F(Manual, BashCompletesOptionsValuesAndFiles) {
  ASSERT_EQ(lcdfx("write-manual bash completion").status, 0);
  const auto completions = [&](const std::string& typed) {
    const std::string script =
        R"(cd "$0"; . ./completion; COMP_WORDS=(lcdfx "$@"); COMP_CWORD=$#; _lcdfx; echo "${COMPREPLY[@]}")";
    return words(run_program(Arguments{"bash", "-c", script, scratch.folder()} + words(typed)).out);
  };
  EXPECT_EQ(completions("--nig"), words("--night-vision-at --night-vision"));
  EXPECT_EQ(completions("--preset g"), words("glitch goggles"));
  EXPECT_EQ(completions("--quality = d"), words("draft"));
  EXPECT_EQ(completions("--tube ="), words("true false"));
  EXPECT_EQ(completions("in"), words("info in.y4m"));
  EXPECT_EQ(completions("--strength in"), words(""));
  EXPECT_EQ(completions("info --q"), words("--quiet"));
}

}  // namespace
}  // namespace lcdfx::test
