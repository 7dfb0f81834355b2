#include "tests/tank/figures.hpp"

namespace undula::test {

const std::string_view every_joint_model =
#include "every_joint.inc"
    ;

std::string soft_ball() {
  return "shape = 'sphere'\nradius = 0.1\nresolution = 4\nmodes = 10\nyoung = 3e5\n";
}

double soft_ball_mass() {
  return 1000 * volume(make_sphere(0.1, 4));
}

std::string pendulum(const std::string& attributes) {
  return "<body name='bob'><joint name='pivot' axis='0 1 0' " + attributes +
         "/><geom size='0.05' pos='0 0 -0.5'/></body>";
}

std::string eel(const std::string& root) {
  const std::string geom = "<geom type='capsule' fromto='0 0 0 -0.3 0 0' size='0.04'/>";
  return "<body name='head'>" + root + geom +
         "<body name='middle' pos='-0.3 0 0'><joint name='neck' axis='0 0 1'/>" + geom +
         "<body name='end' pos='-0.3 0 0'><joint name='tail' axis='0 0 1'/>" + geom +
         "</body></body></body>";
}

Scene FigureTest::scene_of(std::string_view bodies, const std::string& tail,
                           const std::string& head) const {
  const std::string text(bodies);
  folder_.write("model.xml", bodies.starts_with("<mujoco")
                                 ? text
                                 : "<mujoco><compiler angle='radian'/><worldbody>" + text +
                                       "</worldbody></mujoco>");
  return parse_scene("simulation.dt = 0.002\nsimulation.duration = 0.2\n" + head +
                         "[[articulation]]\nname = 'figure'\nmodel = 'model.xml'\n" + tail,
                     folder_.path() / "scene.toml");
}

Scene FigureTest::with_figure(const std::string& tables, const std::string& head) const {
  return scene_of("<body><geom size='0.01'/></body>", "position = [0, 0, 10]\n" + tables, head);
}

Scene FigureTest::body_scene(const std::string& keys, const std::string& head) const {
  return with_figure("[[body]]\nname = 'body'\nmodes = 0\n" + keys, head);
}

double FigureTest::value(Batch& batch, Field field, int index, int body) {
  return batch.read(field, body).at(index);
}

Point FigureTest::vector(Batch& batch, Field field) {
  const std::vector<double> values = batch.read(field);
  return {values[0], values[1], values[2]};
}

double FigureTest::energy(Batch& batch) {
  return dot(vector(batch, Field::energy), {1, 1, 1});
}

void FigureTest::set(Batch& batch, Field field, const std::vector<double>& values) {
  batch.write(field, values);
}

}  // namespace undula::test
