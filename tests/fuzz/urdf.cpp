#include <undula/articulation.hpp>

#include "tests/fuzz/target.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  return {R"(<?xml version="1.0" encoding="ISO-8859-1"?>
<robot name="arm"><link name="world"/>
<link name="a"><visual><geometry><capsule radius="1" length="2"/></geometry></visual>
<collision><geometry><mesh filename="a.stl"/></geometry></collision></link>
<link name="b"><inertial><origin xyz="0 0 1" rpy="1 2 3"/><mass value="2"/>
<inertia ixx="2" iyy="3" izz="4" ixy="0.1" ixz="0" iyz="0"/></inertial>
<collision><geometry><cylinder radius="1" length="1"/></geometry></collision></link>
<link name="c"><collision><geometry><box size="1 2 3"/></geometry></collision></link>
<link name="d"><inertial><mass value="1"/></inertial>
<collision><geometry><sphere radius="1"/></geometry></collision></link>
<joint name="j" type="floating"><parent link="world"/><child link="a"/></joint>
<joint name="k" type="revolute"><parent link="a"/><child link="b"/><axis xyz="0 0 1"/>
<limit lower="-1" upper="inf" effort="1"/><dynamics damping="1"/><mimic joint="j"/></joint>
<joint name="l" type="planar"><parent link="b"/><child link="c"/><origin xyz="1 0 0"/></joint>
<joint name="m" type="spherical"><parent link="c"/><child link="d"/></joint></robot>)"};
}

void parse(std::string_view input) {
  read_articulation(as_file("input.urdf", input));
}

}  // namespace undula::fuzz
