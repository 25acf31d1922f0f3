#pragma once

#include "effect/scene.hpp"
#include "support/backends.hpp"

namespace lcdfx::test {

/// One picture for each shot that is drawn.
std::vector<Picture> render(const BackendChoice& choice, const Scene& scene);

/// The same, on a renderer that has drawn other scenes.
std::vector<Picture> render(const BackendChoice& choice, Renderer& renderer, const Scene& scene);

}  // namespace lcdfx::test
