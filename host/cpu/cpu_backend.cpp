#include "cpu/cpu_backend.hpp"

#include <atomic>
#include <chrono>

#include "cpu/loops.hpp"
#include "cpu/thread_pool.hpp"
#include "effect/planner.hpp"

namespace lcdfx::cpu {
namespace {

class CpuRenderer final : public Renderer {
 public:
  CpuRenderer(Loops loops, int threads) : loops_(loops), scratch_(threads), pool_(threads) {}

  Ticket submit(const effect::PlannedFrame& frame) override {
    const effect::FramePlan& plan = frame.plan;
    for (Scratch& scratch : scratch_) {
      scratch.sampling.fit(plan.source.width);
      scratch.shader.fit(plan.fade.map.width);
    }
    const effect::CellGrid cells = grid_in(sampled_, plan);
    if (!plan.show_fade) sample(plan, cells);
    if (plan.draws()) shade(plan, plan.tones() ? tone(plan, cells) : cells);
    return 0;
  }

  void wait(Ticket /*ticket*/) override {}

  void copy_local(std::uint8_t* to, const std::uint8_t* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }

  double time_seconds(const std::function<void()>& work) override {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

 private:
  struct Scratch {
    SamplingScratch sampling;
    StripShader shader;
  };

  static effect::CellGrid grid_in(std::vector<float>& storage, const effect::FramePlan& plan) {
    const std::size_t floats = std::size_t{3} * plan.layout.x.cells * plan.layout.y.cells;
    if (storage.size() < floats) storage.resize(floats);
    return {storage.data(), plan.layout.x.cells, plan.layout.y.cells};
  }

  /// Calls `work(begin, end, scratch)` for bands that cover `rows` and start on even ones.
  template <class Work>
  void in_bands(int rows, int band_rows, Work work) {
    band_rows = std::min(band_rows, (rows + pool_.threads() - 1) / pool_.threads());
    band_rows += band_rows % 2;
    const auto task = [&](int band, int thread) {
      work(band * band_rows, std::min(rows, (band + 1) * band_rows), scratch_[thread]);
    };
    pool_.run((rows + band_rows - 1) / band_rows, std::cref(task));
  }

  void sample(const effect::FramePlan& plan, const effect::CellGrid& cells) {
    std::atomic<effect::GreySum> grey = 0;
    in_bands(cells.rows, cells.rows / 8 + 1, [&](int begin, int end, Scratch& scratch) {
      for (int row = begin; row < end; ++row) grey += loops_.sample_row(plan, cells, row, scratch.sampling);
    });
    if (plan.grey.frames > 0) grey_history_[plan.grey.newest] = grey;
  }

  effect::CellGrid tone(const effect::FramePlan& plan, const effect::CellGrid& cells) {
    const auto halo_grid = [&](int index) {
      return effect::HaloGrid{&halo_[index * effect::HaloGrid::kFloats], plan.halo_nodes.width,
                              plan.halo_nodes.height};
    };
    const ToneInputs inputs{cells, halo_grid(0), plan.gain(grey_history_.data())};
    if (plan.has_halo()) loops_.spread_halo(inputs, halo_grid(1));
    const effect::CellGrid toned = plan.tones_in_place() ? cells : grid_in(toned_, plan);
    // Waking the other threads costs more than toning an ordinary panel's cells.
    const auto work = [&](int begin, int end, Scratch&) {
      for (int row = begin; row < end; ++row) loops_.tone_row(plan, inputs, toned, row);
    };
    if (cells.columns * cells.rows < 30000) {
      work(0, cells.rows, scratch_[0]);
    } else {
      in_bands(cells.rows, cells.rows / 8 + 1, work);
    }
    return toned;
  }

  void shade(const effect::FramePlan& plan, const effect::CellGrid& cells) {
    constexpr int kBandRows = 120;
    in_bands(plan.target.height, kBandRows, [&](int top, int bottom, Scratch& scratch) {
      loops_.shade_band(scratch.shader, plan, cells, top, bottom);
    });
  }

  Loops loops_;
  std::vector<Scratch> scratch_;
  std::vector<float> sampled_, toned_;
  std::vector<float> halo_ = std::vector<float>(std::size_t{2} * effect::HaloGrid::kFloats);
  std::vector<effect::GreySum> grey_history_ = std::vector<effect::GreySum>(effect::kGreyHistory);
  ThreadPool pool_;
};

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(VectorLevel level) : level_(level) {}

  [[nodiscard]] std::string name() const override { return std::string("cpu (") + level_name(level_) + ")"; }
  [[nodiscard]] bool is_gpu() const override { return false; }

  std::unique_ptr<Renderer> make_renderer(int threads) override {
    return std::make_unique<CpuRenderer>(loops_for(level_), std::max(1, threads));
  }

  std::shared_ptr<std::uint8_t> allocate_host(std::size_t bytes) override {
    constexpr std::align_val_t kCacheLine{64};
    return {static_cast<std::uint8_t*>(::operator new(bytes, kCacheLine)),
            [=](std::uint8_t* memory) { ::operator delete(memory, kCacheLine); }};
  }

  std::shared_ptr<std::uint8_t> allocate_local(std::size_t bytes) override { return allocate_host(bytes); }

  void copy(std::uint8_t* to, const std::uint8_t* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }

 private:
  VectorLevel level_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(VectorLevel level) { return std::make_unique<CpuBackend>(level); }

}  // namespace lcdfx::cpu
