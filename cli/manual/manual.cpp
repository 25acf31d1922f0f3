#include "manual/manual.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <sstream>

#include "commands.hpp"
#include "lcdfx/text_file.hpp"

namespace lcdfx::cli {
namespace {

std::string read_page(const std::string& path) {
  std::ostringstream page;
  if (!(page << std::ifstream(path).rdbuf())) throw Error(path + ": cannot be read");
  return page.str();
}

std::string make_document(const std::string& kind, const std::string& path) {
  if (kind == "man") return man_page();
  if (kind == "bash") return bash_completion();
  if (kind == "zsh") return zsh_completion();
  if (kind == "markdown") return with_fresh_tables(read_page(path));
  throw Error::usage(kind + ": expected man, bash, zsh or markdown");
}

}  // namespace

std::string preset_as_options(const std::string& name) {
  return fmt::to_string(fmt::join(to_arguments(load_preset(name)), " "));
}

int run_write_manual(const Invocation& invocation) {
  if (invocation.operands.size() != 2) throw Error::usage("write-manual: expected a kind and a file");
  const std::string& path = invocation.operands[1];
  write_text_file(path, make_document(invocation.operands[0], path), invocation.has("overwrite"));
  return 0;
}

}  // namespace lcdfx::cli
