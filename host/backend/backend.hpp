#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

struct AVBufferRef;

namespace lcdfx {

namespace effect {
struct PlannedFrame;
}

/// Draws one stream of frames, in order.
class Renderer {
 public:
  using Ticket = std::int64_t;

  /// At most this many tickets may be submitted and not yet waited for.
  static constexpr int kInFlight = 4;

  virtual ~Renderer() = default;

  /// Starts on a frame. The memory that it points to must stay as it is until `wait` returns.
  virtual Ticket submit(const effect::PlannedFrame& frame) = 0;

  /// Blocks until the frame's target is complete. May run on another thread than `submit`.
  virtual void wait(Ticket ticket) = 0;

  /// Copies within the processor's own memory, in order with the frames. The yardstick for drawing one.
  virtual void copy_local(std::uint8_t* to, const std::uint8_t* from, std::size_t bytes) = 0;

  /// The processor's time for the copies and frames that `work` submits, all in its own memory. Their
  /// tickets need no waiting for.
  virtual double time_seconds(const std::function<void()>& work) = 0;

  /// A new reference to an FFmpeg device whose codecs work in this renderer's order. Null on the CPU.
  virtual AVBufferRef* open_codec_device() { return nullptr; }
};

/// A processor that can draw the effect.
class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual bool is_gpu() const = 0;

  /// `threads` is how many of the CPU's cores the renderer may use.
  virtual std::unique_ptr<Renderer> make_renderer(int threads) = 0;

  /// Host memory that this back end reads and writes fastest.
  virtual std::shared_ptr<std::uint8_t> allocate_host(std::size_t bytes) = 0;

  /// Memory of the processor itself, and a copy within it or to and from the host.
  virtual std::shared_ptr<std::uint8_t> allocate_local(std::size_t bytes) = 0;
  virtual void copy(std::uint8_t* to, const std::uint8_t* from, std::size_t bytes) = 0;

  /// How much of the GPU's memory has come into use since the back end was opened.
  [[nodiscard]] virtual std::int64_t gpu_bytes_in_use() const { return 0; }
  [[nodiscard]] virtual std::int64_t gpu_bytes_free() const { return 0; }
};

}  // namespace lcdfx
