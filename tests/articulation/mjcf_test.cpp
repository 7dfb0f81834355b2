#include <numbers>

#include "tests/articulation/models.hpp"

namespace undula::test {
namespace {

using std::numbers::pi;
using testing::HasSubstr;

const double half_root = std::sqrt(0.5);

/// The bodies start on line 2.
std::string mjcf(const std::string& bodies, const std::string& sections = "") {
  return "<mujoco>" + sections + "<worldbody>\n" + bodies + "</worldbody></mujoco>";
}

ArticulatedLink link_with(const std::string& contents, const std::string& sections = "") {
  return model_of(mjcf("<body>" + contents + "</body>", sections)).links.at(0);
}

/// The mass, the centre, and the inertia's xx, yy, zz, xy, xz and yz.
std::vector<double> mass_numbers(const ArticulatedLink& link) {
  const auto& [x, y, z] = link.centre_of_mass;
  const std::array<double, 9>& i = link.inertia;
  return {link.mass, x, y, z, i[0], i[4], i[8], i[1], i[2], i[5]};
}

TEST(Mjcf, MassesAndInertiasAreThoseOfMuJoCo) {
  struct Case {
    const char* compiler;
    const char* contents;
    std::vector<double> expected;  ///< Printed by MuJoCo 3.12.
  };
  const Case cases[] = {
      {"",
       "<geom type='capsule' size='.1' fromto='0 0 0 .3 .2 .1'/>"
       "<geom type='box' size='.1 .2 .3' euler='10 20 30' mass='2'/>",
       {17.94355356, 0.1332809037, 0.0888539358, 0.0444269679, 0.2855885505, 0.4153170551,
        0.4630104469, -0.1501444323, -0.09431300759, -0.05081357549}},
      {"",
       "<geom type='cylinder' size='.1 .3' density='500'/>"
       "<geom type='ellipsoid' size='.1 .2 .3' pos='0 .2 0' zaxis='1 1 0'/>",
       {34.55751919, 0, 0.1454545455, 0, 0.9951708242, 0.7209955677, 0.8993522919, -0.1633628606,
        -0.05331457919, 0.05331461415}},
      {"",
       "<geom type='capsule' size='.1 .3' shellinertia='true'/>"
       "<geom type='cylinder' size='.2 .1' shellinertia='true'/>",
       {1005.309649, 0, 0, 0, 40.00294646, 40.00294646, 19.68731396, 0, 0, 0}},
      {"",
       "<geom type='ellipsoid' size='.1 .2 .3' shellinertia='true'/>",
       {489.7193333, 0, 0, 0, 18.07517488, 14.06836658, 8.102680937, 0, 0, 0}},
      {"",
       "<inertial pos='1 2 3' mass='2' diaginertia='2 3 4' euler='10 20 30'/>"
       "<geom size='1'/>",
       {2, 1, 2, 3, 2.454711112, 2.730866453, 3.814422435, -0.4983836679, 0.4832372017,
        -0.03958732779}},
      {"inertiafromgeom='true' inertiagrouprange='1 2'",
       "<inertial pos='1 2 3' mass='2'/>"
       "<geom size='1'/>"
       "<geom size='.1' group='2'/>",
       {4.188790205, 0, 0, 0, 0.01675516082, 0.01675516082, 0.01675516082, 0, 0, 0}},
      {"boundmass='3' boundinertia='2'",
       "<inertial pos='0 0 0' mass='2' fullinertia='2 3 4 .9 .2 .3'/>",
       {3, 0, 0, 0, 2.39413119, 3.135562183, 4.000035641, 0.6688522451, 0.1962520213,
        0.3021980926}},
      {"balanceinertia='true' settotalmass='8'",
       "<inertial pos='0 0 0' mass='2' diaginertia='1 1 4'/>",
       {8, 0, 0, 0, 8, 8, 8, 0, 0, 0}},
  };
  for (const auto& [compiler, contents, expected] : cases) {
    SCOPED_TRACE(contents);
    const std::vector<double> numbers =
        mass_numbers(link_with(contents, std::string("<compiler ") + compiler + "/>"));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      // MuJoCo's principal axes, and its ellipsoidal shell, are good to about six digits.
      EXPECT_NEAR(numbers[i], expected[i], i < 4 ? 1e-8 * expected[0] : 1e-5 * expected[4]) << i;
    }
  }
}

TEST(Mjcf, EveryFormOfOrientationGivesTheSameTurn) {
  for (const char* form : {"quat='2 0 2 0'", "axisangle='0 3 0 90'", "euler='0 90 0'",
                           "xyaxes='0 0 -1 0 1 5'", "zaxis='2 0 0'"}) {
    SCOPED_TRACE(form);
    expect_near(model_of(mjcf(std::string("<body ") + form + "/>")).links[0].orientation,
                {half_root, 0, half_root, 0});
  }
  const std::string body = "<body euler='1.5707963267949 1.5707963267949 0'/>";
  expect_near(model_of(mjcf(body, "<compiler angle='radian'/>")).links[0].orientation,
              {0.5, 0.5, 0.5, 0.5});
  expect_near(
      model_of(mjcf(body, "<compiler angle='radian' eulerseq='XYZ'/>")).links[0].orientation,
      {0.5, 0.5, 0.5, -0.5});
}

TEST(Mjcf, ClassesInheritAndTheNearestSettingWins) {
  const ArticulatedModel model = model_of(mjcf(
      R"(<body childclass="limb"><freejoint/><geom/>
           <body><joint name="knee" ref="90" springref="45"/><geom class="thin" size="0.5"/>
             <joint class="main" type="slide" axis="0 2 0" range="-1 2"/></body></body>)",
      R"(<default><joint damping="3"/>
           <default class="limb"><geom type="box" size="1 2 3"/><joint range="-90 0" armature="2"/>
             <default class="thin"><geom density="1"/></default></default></default>)"));
  EXPECT_EQ(model.dofs(), 8);
  EXPECT_EQ(model.links[0].joints[0].damping, 0);
  EXPECT_DOUBLE_EQ(model.links[0].mass, 48'000);
  EXPECT_DOUBLE_EQ(model.links[1].mass, 24);
  expect_near(model.links[1].shapes[0].size, {1, 4, 6});
  const Joint& knee = model.links[1].joints[0];
  EXPECT_TRUE(knee.limited);
  expect_near(std::array{knee.range[0], knee.range[1], knee.reference, knee.spring_reference,
                         knee.damping, knee.armature},
              {-pi / 2, 0, pi / 2, pi / 4, 3, 2});
  const Joint& slide = model.links[1].joints[1];
  EXPECT_EQ(slide.name, "joint1");
  EXPECT_EQ(slide.armature, 0);
  expect_near(slide.range, {-1, 2});
  expect_near(slide.axis, {0, 1, 0});
  EXPECT_EQ(all_warnings(model), "");
}

TEST(Mjcf, FramesAndReplicasMoveWhatTheyHold) {
  const ArticulatedModel model = model_of(mjcf(R"(<body>
      <frame pos="1 0 0" euler="0 0 90"><joint pos="1 0 0" axis="1 0 0"/><geom size="1" pos="0 1 0"/></frame>
      <replicate count="3" offset="1 0 0" euler="0 0 30" sep="-"><body name="b" pos="0 1 0"/></replicate>
    </body>)"));
  expect_near(model.links[0].joints[0].position, {1, 1, 0});
  expect_near(model.links[0].joints[0].axis, {0, 1, 0});
  expect_near(model.links[0].shapes[0].position, {0, 0, 0});
  EXPECT_EQ(model.links.at(3).name, "b-2");
  expect_near(model.links[3].position, {1, 1, 0});
}

TEST(Mjcf, StandInsHaveTheVolumeOfWhatTheyReplace) {
  const std::pair<const char*, Shape> cases[] = {{"cylinder' size='1 3", Shape::capsule},
                                                 {"cylinder' size='3 1", Shape::box},
                                                 {"ellipsoid' size='1 1.1 1.2", Shape::sphere},
                                                 {"ellipsoid' size='1 4 1.2", Shape::capsule},
                                                 {"ellipsoid' size='1 4 5", Shape::box}};
  for (const auto& [geom, kind] : cases) {
    const ArticulatedModel model = model_of(
        mjcf(std::string("<body name='fin'><geom density='1' type='") + geom + "'/></body>"));
    const LinkShape& shape = model.links[0].shapes.at(0);
    const double round = pi * shape.radius * shape.radius * (4 * shape.radius / 3 + shape.length);
    EXPECT_EQ(shape.shape, kind) << geom;
    EXPECT_NEAR(round + shape.size[0] * shape.size[1] * shape.size[2], model.mass(), 1e-12) << geom;
    EXPECT_THAT(all_warnings(model), HasSubstr("of equal volume, in: fin"));
  }
}

TEST(Mjcf, WhateverIsIgnoredIsNamed) {
  const ArticulatedModel model = model_of(mjcf(
      R"(<geom name="floor" type="plane"/><light/><body name="table"><geom size="1"/></body>
         <body name="eel"><joint frictionloss="1" dampng="2"/><geom size="1" rgba="1 0 0 1"/>
           <geom type="mesh" mesh="skin"/></body>)",
      R"(<option density="4000" viscosity="0" timestep="1"/><tendon><fixed/></tendon>
         <actuator><motor/></actuator>)"));
  EXPECT_EQ(model.links.size(), 1U);
  EXPECT_EQ(all_warnings(model),
            "ignored, as part of the world and not of the figure: geom 'floor', body 'table'\n"
            "meshes are ignored, so walls and fluid do not see them, in: eel\n"
            "the mass of meshes is left out; give an <inertial> to: eel\n"
            "ignored, because a scene's [[drive]] tables move the joints: <actuator>\n"
            "ignored, although they may change the motion: <option density>, <tendon>, "
            "<joint frictionloss>, <joint dampng>\n"
            "ignored settings and annotations for other programs: <option timestep>\n");
}

TEST(Mjcf, BadModelsAreRefusedWithTheLineAndTheCause) {
  const Refused cases[] = {
      {"<geom size='1' mass='-1'/>", ":2: 'mass' of <geom> must be 0 or more"},
      {"<geom size='1' pos='0 nan 0'/>", ":2: 'pos' of <geom> holds 'nan'"},
      {"<geom size='1' pos='0 0'/>", "must hold 3 numbers, not 2"},
      {"<geom type='box' size='1'/>", "needs 3 numbers above 0"},
      {"<geom type='cone'/>", "is 'cone', not one of sphere, capsule"},
      {"<geom class='arm'/>", "is 'arm', which no <default> defines"},
      {"<body quat='1 0 0 0' euler='0 0 0'/>", "is a second orientation"},
      {"<body name='a'/>\n<body name='a'/>", ":3: duplicate name 'a'"},
      {"<body><freejoint/></body>", "directly under <worldbody>"},
      {"<freejoint/><joint/>", "a body has at most 6"},
      {"<joint type='ball'/><joint/>", "follows a ball joint"},
      {"<joint axis='0 0 0'/>", "gives no direction"},
      {"<joint limited='true'/>", "must go from low to high"},
      {"<joint/>", "neither it nor any link beyond it has a mass"},
      {"<inertial mass='1' fullinertia='1 1 1 2 0 0'/>", "negative principal moment, -1"},
      {"<replicate count='20000'><body/></replicate>", "more than 10000 links"}};
  for (const auto& [contents, message] : cases) {
    EXPECT_THAT(refusal_of_model(mjcf(std::string("<body>") + contents + "</body>")),
                HasSubstr(message));
  }
  EXPECT_THAT(refusal_of_model(mjcf("", "<compiler coordinate='global'/>")), HasSubstr("2.3.3"));
}

}  // namespace
}  // namespace undula::test
