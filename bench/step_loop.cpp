// The C++ side of compare_python.py. Usage: undula_step_loop SCENE WORLDS THREADS BACKEND
//
// For each line "STEPS VIEW" on standard input it takes that many steps from the start, one a call,
// with a live view of the positions if VIEW is 1. It prints the seconds and a position to compare.

#include <chrono>
#include <iomanip>
#include <iostream>
#include <string>

#include <undula/batch.hpp>

int main(int count, char** arguments) try {
  using namespace undula;
  if (count != 5) {
    std::cerr << "usage: undula_step_loop SCENE WORLDS THREADS cpu|cuda\n";
    return 2;
  }
  BatchOptions options;
  options.worlds = std::stoll(arguments[2]);
  options.threads = std::stoi(arguments[3]);
  options.backend = arguments[4] == std::string("cuda") ? BackendKind::cuda : BackendKind::cpu;
  Batch batch(load_scene(arguments[1]), options);
  int steps = 0;
  for (bool with_view = false; std::cin >> steps >> with_view;) {
    batch.reset_where();
    const Buffer view = with_view ? batch.view(Field::position) : Buffer();
    batch.wait();
    const auto start = std::chrono::steady_clock::now();
    for (int step = 0; step < steps; ++step) {
      batch.step();
    }
    batch.wait();
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    std::cout << std::setprecision(17) << seconds.count() << ' '
              << batch.read(Field::position).back() << '\n'
              << std::flush;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
