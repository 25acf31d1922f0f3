#include "depth/estimate/model_cache.hpp"

extern "C" {
#include <libavutil/hash.h>
}

#include <fmt/core.h>

#include <cstdlib>

#include "media/locations.hpp"
#include "media/plain_file.hpp"

namespace lcdfx::depth {
namespace {

namespace fs = std::filesystem;

using Connection = std::unique_ptr<AVIOContext, media::FreeByAddress<avio_closep>>;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

fs::path cache_folder() {
  if (const fs::path chosen = variable("XDG_CACHE_HOME"); chosen.is_absolute()) return chosen / "lcdfx";
  if (variable("HOME").empty()) throw Error("neither XDG_CACHE_HOME nor HOME names a folder to keep it in");
  return fs::path(variable("HOME")) / ".cache/lcdfx";
}

std::string hub_address() {
  std::string address = variable("HF_ENDPOINT");
  while (address.ends_with('/')) address.pop_back();
  return address.empty() ? "https://huggingface.co" : address;
}

Connection connect_to(const std::string& url, media::StopRequested& stop) {
  Dictionary options{{"tls_verify", "1"},
                     {"protocol_whitelist", "https,http,httpproxy,tls,tcp"},
                     {"rw_timeout", "30000000"},
                     {"user_agent", "lcdfx/" LCDFX_VERSION}};
  // FFmpeg reads only http_proxy, whatever the scheme.
  for (const char* name : {"https_proxy", "HTTPS_PROXY"}) {
    if (url.starts_with("https:") && !variable(name).empty()) options.emplace("http_proxy", variable(name));
  }
  const AVIOInterruptCB interrupt = media::interrupt_for(stop);
  AVIOContext* opened = nullptr;
  media::initialise();
  const int status = media::open_with(options, "", [&](AVDictionary** dictionary) {
    return avio_open2(&opened, url.c_str(), AVIO_FLAG_READ, &interrupt, dictionary);
  });
  Connection connection(opened);
  media::check(status, media::display_name(url, ""));
  return connection;
}

/// Reads no more than the file should hold, and throws unless it is the right one.
std::vector<std::uint8_t> download(const HubFile& file, const DownloadProgress& progress,
                                   media::StopRequested stop) {
  constexpr std::int64_t kChunkBytes = 1 << 18;
  const std::string url = hub_address() + "/" + file.url_path;
  const std::string server = media::display_name(url, "");
  if (progress) progress({file.name, 0, file.bytes});
  const Connection connection = connect_to(url, stop);
  std::vector<std::uint8_t> bytes(file.bytes);
  for (std::int64_t done = 0; done < file.bytes;) {
    const int count =
        avio_read(connection.get(), &bytes[done], static_cast<int>(std::min(kChunkBytes, file.bytes - done)));
    if (count == AVERROR_EOF)
      throw Error(fmt::format("{} sent only {} of its {} bytes", server, done, file.bytes));
    done += media::check(count, server);
    if (progress) progress({file.name, done, file.bytes});
  }

  AVHashContext* created = nullptr;
  media::check(av_hash_alloc(&created, "SHA256"), "SHA-256");
  const std::unique_ptr<AVHashContext, media::FreeByAddress<av_hash_freep>> hash(created);
  std::array<std::uint8_t, 2 * AV_HASH_MAX_SIZE + 1> hex{};
  av_hash_init(hash.get());
  av_hash_update(hash.get(), bytes.data(), bytes.size());
  av_hash_final_hex(hash.get(), hex.data(), hex.size());
  if (file.sha256 != reinterpret_cast<const char*>(hex.data()))
    throw Error("what " + server + " sent has the wrong checksum");
  return bytes;
}

}  // namespace

HubFile default_model() {
  return {"depth-anything-v2-small.onnx",
          "onnx-community/depth-anything-v2-small/resolve/4472b7362082ad9968fee890ca0f1e5aca36b93d/onnx/"
          "model.onnx",
          99'060'839, "afb6a5c28f3b6bf1618c6e43f02073ef9dfdc70e937502d51603e57b0a1df10c"};
}

fs::path cached(const HubFile& file, const DownloadProgress& progress, const media::StopRequested& stop) {
  try {
    fs::path path = cache_folder() / file.name;
    std::error_code error;
    if (fs::file_size(path, error) == static_cast<std::uintmax_t>(file.bytes)) return path;
    fs::create_directories(path.parent_path(), error);
    if (error) throw Error(fmt::format("{}: {}", path.parent_path().string(), error.message()));
    const std::vector<std::uint8_t> bytes = download(file, progress, stop);
    media::save_whole(path, bytes.data(), bytes.size());
    return path;
  } catch (const Error& error) {
    throw Error(
        fmt::format("--depth auto: cannot download {}: {}; try again, or name a model with --depth-model",
                    file.name, error.what()));
  }
}

}  // namespace lcdfx::depth
