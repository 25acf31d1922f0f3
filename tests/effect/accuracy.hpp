#pragma once

#include "effect/made_up.hpp"
#include "effect/reference.hpp"
#include "effect/render.hpp"

namespace lcdfx::test {

/// Holds one back end to the reference, and at the end checks that little was left in doubt.
class Accuracy : public BackendTest {
 protected:
  /// Every sample is within one 8-bit code value of the reference.
  void expect_accurate(const Scene& scene);

  /// Every sample is within one 8-bit code value of each other back end's.
  void expect_agreement(const Scene& scene);

  void TearDown() override;

  Dice dice{1};

 private:
  void expect_near(const Picture& picture, const reference::Grid<reference::Pixel>& pixels,
                   const Picture* other = nullptr);

  /// Kept from scene to scene, so that nothing may depend on what it drew before.
  std::unique_ptr<Renderer> renderer_;
  int threads_ = 0;
  double samples_ = 0;
  double samples_in_doubt_ = 0;
  double worst_error_ = 0;
  double summed_error_ = 0;
};

}  // namespace lcdfx::test
