#include "media/av.hpp"

extern "C" {
#include <libavdevice/avdevice.h>
}

#include <fmt/core.h>

#include <array>
#include <mutex>
#include <utility>

#include "media/secrets.hpp"

namespace lcdfx::media {
namespace {

struct Log {
  std::mutex mutex;
  std::function<void(const std::string&)> handler;
};

Log& shared_log() {
  static Log log;
  return log;
}

// A status alone says little: a refused encoder option and an odd frame size are both "Invalid argument".
thread_local std::string last_logged_error;

void take_log_line(void* /*context*/, int level, const char* format, va_list arguments) {
  if (level > AV_LOG_WARNING) return;
  std::array<char, 4096> buffer{};
  std::vsnprintf(buffer.data(), buffer.size(), format, arguments);
  std::string line = without_secrets({buffer.data(), std::strcspn(buffer.data(), "\r\n")});
  line.erase(line.find_last_not_of(" .") + 1);
  if (line.empty()) return;
  if (level <= AV_LOG_ERROR) last_logged_error = line;
  const std::lock_guard lock(shared_log().mutex);
  if (shared_log().handler) shared_log().handler(line);
}

}  // namespace

void initialise() {
  static std::once_flag once;
  std::call_once(once, [] {
    av_log_set_callback(take_log_line);
    avdevice_register_all();
  });
}

void set_log_handler(std::function<void(const std::string&)> handler) {
  const std::lock_guard lock(shared_log().mutex);
  shared_log().handler = std::move(handler);
}

std::string take_logged_error() { return std::exchange(last_logged_error, {}); }

std::string describe(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  const std::string detail = take_logged_error();
  return detail.empty() ? text.data() : fmt::format("{} ({})", text.data(), detail);
}

int check(int status, std::string_view subject) {
  if (status >= 0) {
    last_logged_error.clear();
    return status;
  }
  throw Error(fmt::format("{}: {}", subject, describe(status)),
              status == AVERROR(EPIPE) ? Error::Kind::kOutputClosed : Error::Kind::kFailed);
}

FramePtr make_picture(AVPixelFormat format, Size size) {
  FramePtr frame = make_frame();
  frame->format = format;
  frame->width = size.width;
  frame->height = size.height;
  check(av_frame_get_buffer(frame.get(), 0), "making a frame");
  return frame;
}

void set_extradata(AVCodecParameters& parameters, std::span<const std::uint8_t> bytes) {
  av_freep(&parameters.extradata);
  parameters.extradata =
      static_cast<std::uint8_t*>(allocated(av_mallocz(bytes.size() + AV_INPUT_BUFFER_PADDING_SIZE)));
  parameters.extradata_size = static_cast<int>(bytes.size());
  std::copy(bytes.begin(), bytes.end(), parameters.extradata);
}

int open_with(const Dictionary& options, std::string_view flag,
              const std::function<int(AVDictionary**)>& open) {
  AVDictionary* dictionary = nullptr;
  for (const auto& [key, value] : options) av_dict_set(&dictionary, key.c_str(), value.c_str(), 0);
  last_logged_error.clear();
  const int status = open(&dictionary);
  const DictionaryPtr unused(dictionary);
  const AVDictionaryEntry* entry = av_dict_get(dictionary, "", nullptr, AV_DICT_IGNORE_SUFFIX);
  if (status >= 0 && entry != nullptr && !flag.empty()) {
    throw Error::usage(fmt::format("{}: FFmpeg has no option '{}' here", flag, entry->key));
  }
  return status;
}

}  // namespace lcdfx::media
