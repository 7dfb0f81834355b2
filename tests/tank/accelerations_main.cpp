// Usage: undula_accelerations MODEL POSITIONS
//
// Reads states from standard input, each as that many positions and then the velocities and the
// forces, and prints a line of joint accelerations for each.
#include <iostream>
#include <limits>

#include <undula/error.hpp>
#include <undula/figure_dynamics.hpp>

int main(int count, char** arguments) try {
  if (count != 3) {
    throw undula::InputError("expected a model and its number of positions");
  }
  const undula::ArticulatedModel model = undula::read_articulation(arguments[1]);
  std::vector<double> positions(std::stoul(arguments[2]));
  std::vector<double> velocities(model.dofs());
  std::vector<double> forces(model.dofs());
  std::cout.precision(std::numeric_limits<double>::max_digits10);
  while (true) {
    for (std::vector<double>* values : {&positions, &velocities, &forces}) {
      for (double& value : *values) {
        std::cin >> value;
      }
    }
    if (!std::cin) {
      return 0;
    }
    for (const double value : undula::joint_accelerations(model, positions, velocities, forces)) {
      std::cout << value << ' ';
    }
    std::cout << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
