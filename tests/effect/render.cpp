#include "effect/render.hpp"

#include <deque>

#include "effect/planner.hpp"

namespace lcdfx::test {
namespace {

/// A copy of some bytes, where the back end is to find them.
class Staged {
 public:
  Staged(Backend& backend, const std::vector<std::uint8_t>& bytes, Memory memory, bool pinned)
      : backend_(&backend), size_(bytes.size()) {
    if (memory == Memory::kHost && !pinned) {
      heap_ = bytes;
      return;
    }
    owned_ = memory == Memory::kDevice ? backend.allocate_local(size_) : backend.allocate_host(size_);
    on_device_ = memory == Memory::kDevice;
    if (on_device_) {
      backend.copy(data(), bytes.data(), size_);
    } else {
      std::copy(bytes.begin(), bytes.end(), data());
    }
  }

  std::uint8_t* data() { return owned_ ? owned_.get() : heap_.data(); }

  std::vector<std::uint8_t> fetch() {
    if (!on_device_) return {data(), data() + size_};
    std::vector<std::uint8_t> bytes(size_);
    backend_->copy(bytes.data(), data(), size_);
    return bytes;
  }

 private:
  Backend* backend_;
  std::size_t size_;
  bool on_device_ = false;
  std::vector<std::uint8_t> heap_;
  std::shared_ptr<std::uint8_t> owned_;
};

struct Flight {
  const Shot* shot;
  Staged source, target;
  std::optional<Staged> depth;
  Renderer::Ticket ticket = 0;
};

effect::MaskTile tile_of(const Scene& scene) {
  if (!scene.texture) return effect::built_in_mask(scene.look.mask).value();
  effect::MaskTile tile{scene.texture->size, scene.texture->cells, {}};
  for (const Colour& texel : scene.texture->texels) {
    tile.texels.push_back(
        {effect::to_float(texel[0]), effect::to_float(texel[1]), effect::to_float(texel[2])});
  }
  return tile;
}

}  // namespace

std::vector<Picture> render(const BackendChoice& choice, const Scene& scene) {
  return render(choice, *choice.backend()->make_renderer(scene.threads), scene);
}

std::vector<Picture> render(const BackendChoice& choice, Renderer& renderer, const Scene& scene) {
  effect::Planner planner(scene.look, tile_of(scene));
  std::deque<Flight> flights;
  std::vector<Picture> pictures;
  const auto stage = [&](const std::vector<std::uint8_t>& bytes, Memory memory) {
    return Staged(*choice.backend(), bytes, memory, scene.pinned);
  };
  const auto land = [&] {
    Flight& flight = flights.front();
    renderer.wait(flight.ticket);
    EXPECT_TRUE(flight.source.fetch() == flight.shot->source.bytes()) << "the source was written to";
    if (!flight.shot->measure_only) {
      pictures.push_back(scene.target);
      pictures.back().bytes() = flight.target.fetch();
      EXPECT_TRUE(pictures.back().is_tidy()) << "a guard byte or an unused bit was written to";
    }
    flights.pop_front();
  };

  for (const Shot& shot : scene.shots) {
    if (std::ssize(flights) == scene.in_flight) land();
    flights.push_back(
        {&shot, stage(shot.source.bytes(), choice.source), stage(scene.target.bytes(), choice.target)});
    Flight& flight = flights.back();
    DepthMap depth;
    if (shot.depth) {
      flight.depth = stage(shot.depth->bytes(), choice.depth);
      depth = shot.depth->map_at(flight.depth->data(), choice.depth);
    }
    const Frame source = shot.source.frame_at(flight.source.data(), choice.source);
    const Frame target =
        scene.target.frame_at(shot.measure_only ? nullptr : flight.target.data(), choice.target);
    flight.ticket = renderer.submit(planner.plan(source, target, depth, shot.seconds));
  }
  while (!flights.empty()) land();
  return pictures;
}

}  // namespace lcdfx::test
