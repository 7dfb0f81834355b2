#include <undula/articulation.hpp>

#include "tests/fuzz/target.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  return {R"(<mujoco model="eel">
<compiler angle="degree" eulerseq="zYx" inertiafromgeom="auto" autolimits="true" boundmass="0.1"
 boundinertia="1e-3" settotalmass="5" balanceinertia="true" inertiagrouprange="0 3"/>
<option density="1000"/>
<default><joint damping="1 0 2" armature=".1"/>
<default class="limb"><geom type="capsule" size=".1" density="900" group="1"/></default></default>
<worldbody><geom type="plane"/><body name="table" zaxis="0 1 1"><geom size="1"/></body>
<body name="head" childclass="limb" quat="1 0 1 0"><freejoint/><geom fromto="0 0 0 1 0 0"/>
<frame pos="1 0 0" xyaxes="0 1 0 1 0 0"><body axisangle="0 0 1 30">
<joint type="ball" range="0 40"/><inertial mass="1" fullinertia="2 3 4 .1 .2 .3"/>
<geom type="ellipsoid" size="1 2 3" shellinertia="true"/><geom mesh="skin"/></body></frame>
<replicate count="2" offset="1 0 0" euler="0 0 9" sep="-"><body name="fin" euler="1 2 3">
<joint type="slide" axis="1 0 0" limited="true" range="-1 1" ref="1" springref="0" stiffness="2"/>
<joint/><geom type="cylinder" size="1 2" mass="1"/><include file="part.xml"/></body></replicate>
</body></worldbody><actuator><motor/></actuator></mujoco>)"};
}

void parse(std::string_view input) {
  static const auto part = as_file("part.xml", "<a><geom type='box' size='1 1 1'/></a>");
  read_articulation(as_file("input.xml", input));
}

}  // namespace undula::fuzz
