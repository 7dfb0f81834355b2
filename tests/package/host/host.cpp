// Usage: cpp_host examples/demo.toml

#include <cmath>
#include <cstdio>

#include <undula/batch.hpp>
#include <undula/error.hpp>

namespace {

bool catches_the_librarys_error() {
  try {
    undula::load_scene("no such scene.toml");
  } catch (const undula::InputError&) {
    return true;
  }
  return false;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2 || !catches_the_librarys_error()) {
    return 1;
  }
  for (const undula::Device& device : undula::list_devices().devices) {
    std::printf("Device: %s\n", device.name.c_str());
  }
  undula::Batch batch(undula::load_scene(argv[1]), {.worlds = 4});
  batch.step(50);

  // Free fall from 0.3 m for 0.1 s, to within the rounding of floats.
  const double height = batch.read(undula::Field::position)[2];
  std::printf("C++ host: the ball is at %.5f m\n", height);
  return std::abs(height - (0.3 - 9.81 * 0.1 * 0.1 / 2)) < 1e-5 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
