#include "media/secrets.hpp"

#include <mutex>
#include <set>

#include "media/locations.hpp"

namespace lcdfx::media {
namespace {

struct LongestFirst {
  bool operator()(const std::string& a, const std::string& b) const {
    return a.size() != b.size() ? a.size() > b.size() : a < b;
  }
};

struct Secrets {
  std::mutex mutex;
  std::set<std::string, LongestFirst> texts;
};

Secrets& known_secrets() {
  static Secrets secrets;
  return secrets;
}

}  // namespace

void remember_secrets(const std::string& path) {
  // Shorter words would be found all over ordinary messages. They are still hidden within the URL.
  constexpr std::size_t kShortestWord = 4;
  if (locate(path) != Location::kUrl) return;
  const std::string shown = display_name(path, "");
  const std::size_t authority = path.find("://") + 3;
  const std::string server = shown.substr(authority);
  const std::size_t place = path.rfind(server, path.find_first_of("/?#", authority));
  const std::lock_guard lock(known_secrets().mutex);
  for (const std::string& part :
       {path.substr(authority, place - authority), path.substr(place + server.size())}) {
    if (part.size() > 1) known_secrets().texts.insert(part);
    for (std::size_t begin = 0, end = 0; begin < part.size(); begin = end + 1) {
      end = std::min(part.find_first_of("/?#&=:@ ", begin), part.size());
      const bool names_an_option = end < part.size() && part[end] == '=' && begin > 0 &&
                                   (part[begin - 1] == '?' || part[begin - 1] == '&');
      if (end - begin >= kShortestWord && !names_an_option)
        known_secrets().texts.insert(part.substr(begin, end - begin));
    }
  }
}

std::string without_secrets(std::string text) {
  constexpr std::string_view kHidden = "***";
  const std::lock_guard lock(known_secrets().mutex);
  for (const std::string& secret : known_secrets().texts) {
    for (std::size_t at = 0; (at = text.find(secret, at)) != std::string::npos; at += kHidden.size())
      text.replace(at, secret.size(), kHidden);
  }
  return text;
}

}  // namespace lcdfx::media
