#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "lcdfx/options.hpp"
#include "settings/codec.hpp"

namespace lcdfx {
namespace {

/// Letters to insert, delete, change or swap.
std::size_t edits_between(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    const std::vector<std::size_t> two_above = above;
    above = row;
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
      if (swapped) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view text, const std::vector<std::string>& names, std::string_view prefix) {
  constexpr std::size_t kLongestSlip = 64;
  const std::string typed = settings::lower_case(text.substr(0, kLongestSlip));
  std::string suggestion;
  std::size_t fewest = kLongestSlip;
  for (const std::string& name : names) {
    const std::size_t edits = edits_between(typed, name);
    const bool part_of_it = typed.size() >= 4 && name.find(typed) != std::string::npos;
    if (edits >= fewest || (edits > (typed.size() + 1) / 3 && !part_of_it)) continue;
    fewest = edits;
    suggestion = fmt::format("; did you mean {}{}?", prefix, name);
  }
  return suggestion;
}

}  // namespace lcdfx
