#include "cuda/cuda_renderer.hpp"

#include <thread>
#include <utility>

#include "cuda/driver.hpp"
#include "cuda/kernels.hpp"

namespace lcdfx::cuda {
namespace {

void follow(cudaStream_t later, cudaStream_t earlier, const Event& event) {
  check(cudaEventRecord(event.get(), earlier), "marking a stream");
  check(cudaStreamWaitEvent(later, event.get(), 0), "ordering two streams");
}

}  // namespace

CudaRenderer::CudaRenderer(int gpu, std::optional<cudaStream_t> callers_stream)
    : gpu_(gpu),
      own_stream_(callers_stream ? nullptr : make_stream()),
      stream_(callers_stream.value_or(own_stream_.get())),
      marks_every_frame_(!callers_stream) {}

Renderer::Ticket CudaRenderer::submit(const effect::PlannedFrame& frame) {
  const CurrentGpu current(gpu_);
  Slot& slot = slots_[next_ticket_ % kInFlight];
  effect::FramePlan plan = frame.plan;
  plan.layout = tables_on_gpu(frame.layout);

  const bool uploads_source = plan.source.memory == Memory::kHost;
  const bool uploads_depth = plan.fade.map.data != nullptr && plan.fade.map.memory == Memory::kHost;
  const bool downloads = plan.draws() && plan.target.memory == Memory::kHost;
  // A depth map alone is too small to be worth a second stream.
  cudaStream_t upload_stream = uploads_source ? upload_stream_.get() : stream_;
  if (uploads_depth) plan.fade.map = slot.depth.upload(plan.fade.map, upload_stream);
  if (uploads_source) {
    plan.source = slot.source.upload(plan.source, upload_stream);
    follow(stream_, upload_stream, slot.uploaded);
  }
  if (downloads) plan.target = slot.target.room_for(plan.target, stream_);

  run_kernels(plan);

  if (downloads) {
    follow(download_stream_.get(), stream_, slot.drawn);
    slot.target.download(download_stream_.get());
  }
  if (marks_every_frame_ || uploads_source || uploads_depth || downloads) {
    check(cudaEventRecord(slot.done.get(), downloads ? download_stream_.get() : stream_), "marking a stream");
  }
  return next_ticket_++;
}

void CudaRenderer::wait(Ticket ticket) {
  const CurrentGpu current(gpu_);
  Slot& slot = slots_[ticket % kInFlight];
  check(cudaEventSynchronize(slot.done.get()), "drawing a frame");
  slot.target.finish_download();
}

void CudaRenderer::run_kernels(const effect::FramePlan& plan) {
  const auto grid_in = [&](GrowingBuffer& buffer) {
    const int columns = plan.layout.x.cells;
    const int rows = plan.layout.y.cells;
    return effect::CellGrid{buffer.reserve_for<float>(std::size_t{3} * columns * rows, stream_), columns,
                            rows};
  };
  auto* history = grey_history_.reserve_for<effect::GreySum>(effect::kGreyHistory, stream_);
  const effect::CellGrid sampled = grid_in(sampled_);
  const bool tones = plan.draws() && plan.tones() && !plan.show_fade;
  const effect::CellGrid toned = tones && !plan.tones_in_place() ? grid_in(toned_) : sampled;
  float* halo = plan.has_halo()
                    ? halo_.reserve_for<float>(std::size_t{2} * effect::HaloGrid::kFloats, stream_)
                    : nullptr;

  if (!plan.show_fade) sample_cells(plan, sampled, history, stream_);
  if (tones) tone_cells(plan, sampled, toned, history, halo, stream_);
  if (plan.draws()) shade_pixels(plan, toned, stream_);
}

effect::LayoutTables CudaRenderer::tables_on_gpu(const std::shared_ptr<const effect::Layout>& layout) {
  for (const UploadedLayout& known : layouts_) {
    if (known.layout == layout) return known.tables;
  }
  std::erase_if(layouts_, [](const UploadedLayout& known) { return known.layout.use_count() == 1; });

  const auto padded_bytes = [](const auto& table) {
    return (table.size() * sizeof table[0] + 127) / 128 * 128;
  };
  std::size_t bytes = 0;
  std::ignore = layout->tables([&](const auto& table) {
    bytes += padded_bytes(table);
    return table.data();
  });
  UploadedLayout uploaded{layout, GrowingBuffer()};
  std::uint8_t* next = uploaded.memory.reserve(bytes, stream_);
  uploaded.tables = layout->tables([&](const auto& table) {
    check(
        cudaMemcpyAsync(next, table.data(), table.size() * sizeof table[0], cudaMemcpyHostToDevice, stream_),
        "copying the mask");
    return reinterpret_cast<decltype(table.data())>(std::exchange(next, next + padded_bytes(table)));
  });
  return layouts_.emplace_back(std::move(uploaded)).tables;
}

AVBufferRef* CudaRenderer::open_codec_device() {
  const CurrentGpu current(gpu_);
  return make_codec_device(stream_);
}

void CudaRenderer::copy_local(std::uint8_t* to, const std::uint8_t* from, std::size_t bytes) {
  const CurrentGpu current(gpu_);
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream_), "copying GPU memory");
}

double CudaRenderer::time_seconds(const std::function<void()>& work) {
  const CurrentGpu current(gpu_);
  const Event start = make_event(cudaEventDefault);
  const Event end = make_event(cudaEventDefault);
  // The stream is held up while the work is queued, or the host's pace of launching would be timed.
  const auto pause = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(4)); };
  check(cudaLaunchHostFunc(stream_, pause, nullptr), "pausing a stream");
  check(cudaEventRecord(start.get(), stream_), "marking a stream");
  const bool marked = std::exchange(marks_every_frame_, false);
  work();
  marks_every_frame_ = marked;
  check(cudaEventRecord(end.get(), stream_), "marking a stream");
  check(cudaEventSynchronize(end.get()), "drawing a frame");
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()), "reading a time");
  return milliseconds / 1000.0;
}

}  // namespace lcdfx::cuda
