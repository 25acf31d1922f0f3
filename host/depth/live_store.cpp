#include <atomic>
#include <thread>

#include "depth/latest.hpp"
#include "depth/store.hpp"
#include "media/video_reader.hpp"

namespace lcdfx::depth {
namespace {

class ArrivalFeed final : public Feed {
 public:
  ArrivalFeed(SharedFrame first, Latest<SharedFrame>& arrivals)
      : frame_(std::move(first)), arrivals_(arrivals) {}

  SharedFrame at(const Moment& /*moment*/) override {
    if (std::optional<SharedFrame> newer = arrivals_.take()) frame_ = std::move(*newer);
    return frame_;
  }

 private:
  SharedFrame frame_;
  Latest<SharedFrame>& arrivals_;
};

class LiveStore final : public Store {
 public:
  LiveStore(const InputSettings& input, const Request& request)
      : stop_([this, stop = request.stop] { return closing_ || (stop && stop()); }),
        reader_(input, {.low_delay = true, .stop = stop_}) {
    facts_.name = reader_.demuxer().name();
    facts_.first = reader_.read();
    if (!facts_.first) throw reader_.demuxer().undecodable();
    facts_.orientation = media::orientation_of(reader_.demuxer().video(), *facts_.first);
    facts_.details = {"paired by arrival"};
    facts_.needs.one_cursor = true;
    thread_ = std::thread([this, notify = request.notify] { read_on(notify); });
  }

  ~LiveStore() override {
    closing_ = true;
    thread_.join();
  }

  std::unique_ptr<Feed> open_feed() override {
    return std::make_unique<ArrivalFeed>(facts_.first, arrivals_);
  }

 private:
  /// Losing the depth must not end a call or a recording.
  void read_on(const media::Notify& notify) {
    std::string cause = facts_.name + ": the depth has ended";
    try {
      for (SharedFrame frame; !stop_() && (frame = reader_.read());) arrivals_.put(std::move(frame));
    } catch (const std::exception& error) {
      cause = error.what();
    }
    if (!stop_()) notify(Severity::kWarning, cause + "; its last frame holds");
  }

  std::atomic<bool> closing_ = false;
  media::StopRequested stop_;
  media::VideoReader reader_;
  Latest<SharedFrame> arrivals_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Store> open_live_store(const InputSettings& input, const Request& request) {
  return std::make_unique<LiveStore>(input, request);
}

}  // namespace lcdfx::depth
