#include <fmt/core.h>

#include <thread>

#include "depth/estimate/model_cache.hpp"
#include "fixture.hpp"
#include "support/loopback.hpp"

namespace lcdfx::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Gives each request on a loopback port the next of its replies.
class ScriptedServer {
 public:
  explicit ScriptedServer(std::vector<std::string> replies) {
    port_.listen();
    setenv("HF_ENDPOINT", ("http://" + port_.place() + "/").c_str(), 1);
    thread_ = std::thread([this, replies = std::move(replies)] {
      for (const std::string& reply : replies) answer(accept(port_.descriptor(), nullptr, nullptr), reply);
    });
  }

  ~ScriptedServer() { requests(); }

  /// Stops serving, and gives the first line of each request.
  std::vector<std::string> requests() {
    shutdown(port_.descriptor(), SHUT_RDWR);
    if (thread_.joinable()) thread_.join();
    return requests_;
  }

 private:
  void answer(int client, const std::string& reply) {
    if (client < 0) return;
    std::string request;
    for (char letter = 0; !request.ends_with("\r\n\r\n") && read(client, &letter, 1) == 1;) request += letter;
    requests_.push_back(request.substr(0, request.find('\r')));
    send(client, reply.data(), reply.size(), MSG_NOSIGNAL);
    close(client);
  }

  LoopbackPort port_{SOCK_STREAM};
  std::vector<std::string> requests_;
  std::thread thread_;
};

std::string reply_with(const std::string& body, const std::string& status = "200 OK") {
  return fmt::format("HTTP/1.1 {}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{}", status, body.size(),
                     body);
}

class DepthDownload : public testing::Test {
 protected:
  void SetUp() override {
    setenv("XDG_CACHE_HOME", cache_.folder().c_str(), 1);
    unsetenv("http_proxy");
  }

  void TearDown() override {
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HF_ENDPOINT");
  }

  /// What goes wrong with this reply, which must leave nothing in the cache.
  std::string failure_with(const std::string& reply, const media::StopRequested& stop = {}) {
    const ScriptedServer server({reply});
    try {
      depth::cached(file_, {}, stop);
    } catch (const Error& error) {
      EXPECT_TRUE(std::filesystem::is_empty(cache_ / "lcdfx"));
      return error.what();
    }
    return "no error";
  }

  Scratch cache_;
  /// A million letters a, whose checksum is one of the examples that define SHA-256.
  std::string content_ = std::string(1'000'000, 'a');
  depth::HubFile file_{"model.onnx", "maker/name/resolve/1/model.onnx", 1'000'000,
                       "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"};
};

TEST_F(DepthDownload, AModelIsFetchedOnceThroughARedirectWithProgress) {
  ScriptedServer server({reply_with("", "302 Found\r\nLocation: /blob"), reply_with(content_)});
  std::vector<std::int64_t> progress;
  const auto note = [&](const Download& download) { progress.push_back(download.bytes); };
  EXPECT_EQ(depth::cached(file_, note, {}), cache_ / "lcdfx/model.onnx");
  EXPECT_THAT(server.requests(),
              ElementsAre("GET /maker/name/resolve/1/model.onnx HTTP/1.1", "GET /blob HTTP/1.1"));
  EXPECT_TRUE(read_file(depth::cached(file_, note, {})) == content_);
  EXPECT_THAT(progress, ElementsAre(0, 262144, 524288, 786432, 1'000'000));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(cache_ / "lcdfx"), {}), 1);
}

TEST_F(DepthDownload, ACutCopyInTheCacheIsReplaced) {
  std::filesystem::create_directory(cache_ / "lcdfx");
  cache_.write("lcdfx/model.onnx", "aaa");
  const ScriptedServer server({reply_with(content_)});
  EXPECT_TRUE(read_file(depth::cached(file_, {}, {})) == content_);
}

TEST_F(DepthDownload, AWrongOrBrokenDownloadIsNotKept) {
  EXPECT_THAT(failure_with(reply_with(std::string(1'000'000, 'b'))),
              AllOf(HasSubstr("wrong checksum"), HasSubstr("--depth-model")));
  EXPECT_THAT(failure_with(reply_with("<html>Sign in</html>")),
              HasSubstr("sent only 20 of its 1000000 bytes"));
  EXPECT_THAT(failure_with(reply_with(content_).substr(0, 5000)), HasSubstr("cannot download model.onnx"));
  EXPECT_THAT(failure_with(reply_with("", "403 Forbidden")), HasSubstr("403"));
  EXPECT_THAT(failure_with(reply_with(content_), [] { return true; }), HasSubstr("cannot download"));
}

}  // namespace
}  // namespace lcdfx::test
