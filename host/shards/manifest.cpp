#include "shards/manifest.hpp"

#include <nlohmann/json.hpp>

#include "shards/hex.hpp"
#include "shards/segment_file.hpp"

namespace lcdfx::shards {
namespace {

using Json = nlohmann::json;

/// JSON holds only UTF-8, and a file's name may be any bytes.
Json bytes_to_json(const std::string& bytes) {
  try {
    std::ignore = Json(bytes).dump();
    return bytes;
  } catch (const Json::type_error&) {
    return {{"hex", to_hex(bytes)}};
  }
}

std::string bytes_from_json(const Json& json) {
  return json.is_string() ? json.get<std::string>() : from_hex(json.at("hex").get<std::string>());
}

Json dictionary_to_json(const Dictionary& dictionary) {
  Json json = Json::object();
  for (const auto& [name, value] : dictionary) json[name] = bytes_to_json(value);
  return json;
}

Dictionary dictionary_from_json(const Json& json) {
  Dictionary dictionary;
  for (const auto& [name, value] : json.items()) dictionary[name] = bytes_from_json(value);
  return dictionary;
}

std::uint32_t checksum_of(Json json) {
  json.erase("checksum");
  const std::string text = json.dump();
  return extend_crc(0, text.data(), text.size());
}

Manifest manifest_from_json(const Json& json) {
  const Json& encoder = json.at("encoder");
  Manifest manifest{.id = json.at("id"),
                    .lcdfx_version = json.at("lcdfx"),
                    .settings = dictionary_from_json(json.at("settings")),
                    .encoder = encoder.at("name"),
                    .encoder_options = dictionary_from_json(encoder.at("options")),
                    .encoder_threads = encoder.at("threads"),
                    .stream = dictionary_from_json(json.at("stream")),
                    .shards = json.at("shards")};
  for (const Json& file : json.at("files")) {
    manifest.files[file.at("option")].push_back({bytes_from_json(file.at("path")), file.at("bytes"),
                                                 file.at("sample_hash"), file.at("whole_hash"),
                                                 file.at("modified_ns")});
  }
  for (const Json& segment : json.at("segments")) {
    pipeline::Segment cut{segment.at("begin"), segment.at("end"), std::nullopt, segment.at("first_number")};
    if (segment.contains("decode_from"))
      cut.decode_from_ticks = segment.at("decode_from").get<std::int64_t>();
    manifest.segments.push_back({cut, segment.at("frames"), segment.at("shard")});
  }
  return manifest;
}

}  // namespace

std::string manifest_text(const Manifest& manifest) {
  Json json{{"version", kManifestVersion},
            {"id", manifest.id},
            {"lcdfx", manifest.lcdfx_version},
            {"settings", dictionary_to_json(manifest.settings)},
            {"encoder",
             {{"name", manifest.encoder},
              {"options", dictionary_to_json(manifest.encoder_options)},
              {"threads", manifest.encoder_threads}}},
            {"stream", dictionary_to_json(manifest.stream)},
            {"shards", manifest.shards}};
  for (const auto& [option, files] : manifest.files) {
    for (const Fingerprint& file : files) {
      json["files"].push_back({{"option", option},
                               {"path", bytes_to_json(file.path)},
                               {"bytes", file.bytes},
                               {"sample_hash", file.sample_hash},
                               {"whole_hash", file.whole_hash},
                               {"modified_ns", file.modified_ns}});
    }
  }
  for (const auto& [cut, frames, shard] : manifest.segments) {
    Json segment{{"begin", cut.begin_ticks},
                 {"end", cut.end_ticks},
                 {"first_number", cut.first_number},
                 {"frames", frames},
                 {"shard", shard}};
    if (cut.decode_from_ticks) segment["decode_from"] = *cut.decode_from_ticks;
    json["segments"].push_back(segment);
  }
  const std::uint32_t checksum = checksum_of(json);
  json["checksum"] = checksum;
  return json.dump(1) + '\n';
}

Manifest parse_manifest(const std::string& text, const std::string& path) {
  const auto damaged = [&] { return Error(path + ": damaged or edited; delete its folder to start again"); };
  // Copying and printing JSON recurse, so depth without end would overflow the stack.
  const auto limit_depth = [&](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    constexpr int kDeepest = 32;
    if (depth > kDeepest) throw damaged();
    return true;
  };
  try {
    const Json json = Json::parse(text, limit_depth);
    if (const int version = json.at("version"); version > kManifestVersion) {
      throw Error(
          fmt::format("{}: has version {}, and this lcdfx reads up to {}; use the later lcdfx that wrote it",
                      path, version, kManifestVersion));
    }
    if (json.at("checksum") != checksum_of(json)) throw damaged();
    return manifest_from_json(json);
  } catch (const Json::exception&) {
    throw damaged();
  }
}

}  // namespace lcdfx::shards
