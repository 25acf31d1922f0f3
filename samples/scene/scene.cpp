#include "scene.h"

namespace {

using enum Form;
using enum Paint;

constexpr Vec3 kWhite{.9f, .87f, .8f}, kInk{.01f, .012f, .03f}, kRed{.9f, .025f, .03f};
constexpr Vec3 kOrange{1, .2f, .01f}, kYellow{1, .62f, .015f}, kGreen{.04f, .5f, .08f};
constexpr Vec3 kTeal{.01f, .55f, .5f}, kBlue{.02f, .15f, .85f}, kPink{.95f, .1f, .4f};
constexpr Vec3 kViolet{.35f, .06f, .75f}, kStone{.25f, .18f, .18f}, kFlame{1, .62f, .22f};

// Adds the parts of one model, given in the model's own units.
struct Model {
  Scene& scene;
  Vec3 origin;
  float scale = 1;

  void add(Shape part) const {
    part.centre = origin + part.centre * scale;
    part.half_size = part.half_size * scale;
    scene.shapes.push_back(part);
    if (part.paint == kLamp) scene.lamps.push_back(part);
  }
  void shadow(Vec3 centre, float radius) const {
    scene.shadow_casters.push_back({origin + centre * scale, radius * scale});
  }
};

Vec3 afloat(float x, float z, float seconds) { return {x, .012f * std::sin(3 * seconds + 5 * z), z}; }

void add_duck(Model model, Vec3 colour) {
  model.add({kSphere, {0, .17f, 0}, {.47f, .31f, .35f}, colour});
  model.add({kSphere, {-.36f, .32f, 0}, {.27f, .13f, .17f}, colour, kPlain, {}, 0, 1, -.85f});
  model.add(
      {kSphere, {-.05f, .24f, -.27f}, {.27f, .14f, .11f}, colour * Vec3{1, .8f, 1}, kPlain, {}, 0, 1, -.3f});
  model.add({kSphere, {.2f, .64f, -.03f}, {.245f, .245f, .235f}, colour});
  model.add({kSphere, {.45f, .61f, -.1f}, {.17f, .048f, .13f}, kOrange, kPlain, {}, 0, 1, .2f});
  model.add({kSphere, {.42f, .55f, -.1f}, {.14f, .036f, .11f}, kOrange * .8f, kPlain, {}, 0, 1, -.2f});
  model.add({kSphere, {.29f, .71f, -.212f}, {.058f, .07f, .04f}, kWhite});
  model.add({kSphere, {.31f, .708f, -.238f}, {.036f, .046f, .025f}, kInk});
  model.shadow({0, .15f, 0}, .32f);
  model.shadow({.2f, .64f, -.03f}, .23f);
}

void add_sailing_boat(Model model, Vec3 hull, Vec3 sail) {
  model.add({kCone, {0, .06f, 0}, {.36f, .1f, .12f}, hull, kBands, kWhite, 1.4f, 1.45f});
  model.add({kCone, {.05f, .7f, 0}, {.012f, .56f, .012f}, kStone});
  model.add({kCone, {-.1f, .7f, .02f}, {.33f, .48f, .03f}, sail, kBands, kWhite, 5, 0, -.27f});
  model.add({kCone, {.21f, .63f, -.03f}, {.2f, .42f, .03f}, kYellow, kPlain, {}, 0, 0, .3f});
  model.add({kSphere, {.05f, 1.27f, 0}, {.028f, .028f, .028f}, kFlame, kLamp});
}

// A lighthouse, or at a smaller scale a buoy.
void add_beacon(Model model, Vec3 colour) {
  model.add({kSphere, {0, 0, 0}, {.26f, .09f, .26f}, kStone});
  model.add({kCone, {0, .4f, 0}, {.15f, .36f, .15f}, colour, kBands, kWhite, 5, .58f});
  model.add({kCone, {0, .77f, 0}, {.125f, .014f, .125f}, kInk});
  model.add({kSphere, {0, .83f, 0}, {.055f, .062f, .055f}, kFlame, kLamp});
  model.add({kCone, {0, .93f, 0}, {.11f, .05f, .11f}, colour, kPlain, {}, 0, 0});
}

void add_balloon(Model model, Vec3 colour, Vec3 trim) {
  model.add({kSphere, {0, 0, 0}, {1, 1, 1}, colour, kGores, trim, 14});
  model.add({kCone, {0, -.975f, 0}, {.2f, .325f, .2f}, colour, kGores, trim, 14, 3.8f});
  model.add({kSphere, {0, -1.37f, 0}, {.06f, .1f, .06f}, kFlame, kLamp});
  model.add({kBox, {0, -1.56f, 0}, {.14f, .1f, .14f}, kOrange * .3f});
}

void add_town(Scene& scene) {
  constexpr Vec3 kWalls[] = {kPink, kYellow, kTeal, kRed, kWhite, kBlue, kOrange, kViolet, kGreen};
  const Model town{scene, {0, 0, 22}};
  town.add({kBox, {3, 0, 2}, {24, .3f, 3.6f}, kStone});
  for (int i = 0; i < 24; ++i) {
    const float x = 1.75f * static_cast<float>(i) - 17, storeys = static_cast<float>(2 + i * i % 7 % 3);
    const float height = .3f + .85f * storeys, z = .3f * std::sin(x * 5);
    const Vec3 wall = mix(kWalls[i % 9], kWhite, .06f);
    if (i % 6 == 2) {
      town.add({kSphere, {x, 1.3f, -.5f}, {.95f, .9f, .9f}, kGreen * .6f});
      town.add({kCone, {x + .3f, 2.2f, 1.5f}, {.9f, 1.7f, .9f}, kGreen * .3f, kPlain, {}, 0, 0});
      continue;
    }
    town.add({kBox, {x, .15f + height / 2, z}, {.875f, height / 2 - .15f, 1}, wall, kWindows, {}, storeys});
    town.add({kGable, {x, height, z}, {.92f, .85f, 1.1f}, wall * .75f});
  }
}

}  // namespace

Scene harbour_at(float seconds) {
  Scene scene;
  scene.seconds = seconds;
  scene.night = smoothstep(3.1f, 4.1f, seconds);
  scene.eye = {.6f * seconds, .52f + .04f * std::sin(seconds), .2f * seconds};
  const float x = scene.eye.x, z = scene.eye.z;

  add_duck({scene, afloat(x - .5f + .03f * seconds, z + 2.05f, seconds)}, kYellow);
  add_duck({scene, afloat(x - .9f + .02f * seconds, z + 1.58f, seconds + 1), .3f}, kPink);
  add_duck({scene, afloat(x - 1.48f + .02f * seconds, z + 2.45f, seconds + 2), .42f}, kGreen);

  const Model ball{scene, afloat(x + .98f + .008f * seconds * seconds * seconds, z + 1.95f, seconds)};
  ball.add({kSphere, {0, .18f, 0}, {.24f, .24f, .24f}, kWhite, kGores, {}, 16, 1, .7f - .3f * seconds});
  ball.shadow({0, .18f, 0}, .24f);

  add_sailing_boat({scene, afloat(1.15f + .55f * seconds, 3.5f + .24f * seconds, seconds), 1.05f}, kBlue,
                   kRed);
  add_sailing_boat({scene, afloat(-4.7f + .6f * seconds, 8, seconds), 1.1f}, kRed, kViolet);
  add_beacon({scene, afloat(3.95f, 2.6f, seconds), .42f}, kTeal);
  add_beacon({scene, {9.2f, 0, 15}, 5.4f}, kRed);
  add_town(scene);

  const float drift = -.04f * seconds;
  add_balloon({scene, {-5.6f, 4.7f + drift, 15}, 1.15f}, kWhite, {});
  add_balloon({scene, {1.6f, 6.5f + drift, 20}, 1.1f}, kPink, kYellow);
  add_balloon({scene, {-6.5f, 12 + drift, 36}, 1.1f}, kTeal, kWhite);
  add_balloon({scene, {15, 11 + drift, 33}, 1.3f}, kViolet, kOrange);
  return scene;
}
