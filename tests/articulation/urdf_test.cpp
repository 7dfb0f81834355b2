#include "tests/articulation/models.hpp"

namespace undula::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string link(const std::string& name, const std::string& contents = "") {
  return "<link name='" + name + "'><inertial><mass value='1'/><inertia ixx='1' iyy='1' izz='1'/>" +
         "</inertial>" + contents + "</link>\n";
}

/// It has the name of its child.
std::string joint(const std::string& type, const std::string& parent, const std::string& child,
                  const std::string& contents = "") {
  return "<joint name='" + child + "' type='" + type + "'><parent link='" + parent +
         "'/><child link='" + child + "'/>" + contents + "</joint>\n";
}

std::string shape(const std::string& purpose, const std::string& geometry) {
  return "<" + purpose + "><geometry><" + geometry + "/></geometry></" + purpose + ">";
}

std::string robot(const std::string& contents) {
  return "<robot>" + contents + "</robot>";
}

TEST(Urdf, EachTypeOfJointGivesItsFreedoms) {
  const std::pair<const char*, int> cases[] = {{"revolute", 1}, {"continuous", 1}, {"prismatic", 1},
                                               {"fixed", 0},    {"floating", 6},   {"planar", 3},
                                               {"spherical", 3}};
  for (const auto& [type, dofs] : cases) {
    const std::string arm = joint(type, "base", "arm") + link("arm") + link("base");
    EXPECT_EQ(model_of(robot(arm)).dofs(), 6 + dofs) << type;
    const ArticulatedModel held =
        model_of(robot(arm + "<link name='world'/>" + joint("fixed", "world", "base")));
    EXPECT_EQ(held.dofs(), dofs) << type;
    EXPECT_EQ(held.links.at(0).name, "base");
    EXPECT_EQ(held.links.at(1).parent, 0);
  }
  const ArticulatedModel afloat =
      model_of(robot("<link name='map'/>" + link("hull") + joint("floating", "map", "hull")));
  EXPECT_EQ(afloat.dofs(), 6);
  EXPECT_EQ(afloat.links.at(0).joints.at(0).kind, JointKind::free);
}

TEST(Urdf, APlanarJointSlidesAcrossItsAxisAndTurnsAboutIt) {
  const std::vector<Joint> joints =
      model_of(robot(link("a") + link("b") + joint("planar", "a", "b", "<axis xyz='0 2 0'/>")))
          .links.at(1)
          .joints;
  ASSERT_EQ(joints.size(), 3U);
  expect_near(joints[0].axis, {1, 0, 0});
  expect_near(joints[1].axis, {0, 0, -1});
  expect_near(joints[2].axis, {0, 1, 0});
  EXPECT_EQ(joints[2].name, "b_turn");
}

TEST(Urdf, OriginsLimitsAndInertiasAreInTheLinksFrame) {
  const ArticulatedModel model = model_of(
      robot(link("a") + R"(<link name="b"><inertial><origin xyz="0 0 1" rpy="0 0 1.5707963267949"/>
        <mass value="2"/><inertia ixx="2" iyy="3" izz="4" ixz="0.5"/></inertial></link>)" +
            joint("revolute", "a", "b",
                  R"(<origin xyz="1 2 3" rpy="1.5707963267949 1.5707963267949 0"/><mimic joint="c"/>
               <limit lower="-1" upper="2" effort="9"/><dynamics damping="0.5" friction="1"/>)")));
  const ArticulatedLink& b = model.links.at(1);
  expect_near(b.position, {1, 2, 3});
  expect_near(b.orientation, {0.5, 0.5, 0.5, -0.5});
  expect_near(b.centre_of_mass, {0, 0, 1});
  expect_near(b.inertia, {3, 0, 0, 0, 2, 0.5, 0, 0.5, 4});
  expect_near(b.joints.at(0).axis, {1, 0, 0});
  expect_near(b.joints[0].range, {-1, 2});
  EXPECT_TRUE(b.joints[0].limited);
  EXPECT_EQ(b.joints[0].damping, 0.5);
  EXPECT_THAT(model.warnings,
              ElementsAre(HasSubstr("<limit effort>"), HasSubstr("<mimic>, <dynamics friction>")));
}

TEST(Urdf, VisualShapesServeOnlyWhereNoCollisionShapeDoes) {
  const std::string capsule = shape("visual", "capsule radius='1' length='4'");
  const ArticulatedModel model = model_of(robot(
      link("a", capsule + shape("collision", "box size='1 2 3'")) +
      link("b", capsule + shape("collision", "mesh filename='b.stl'")) + joint("fixed", "a", "b")));
  ASSERT_EQ(model.links[0].shapes.size(), 1U);
  expect_near(model.links[0].shapes[0].size, {1, 2, 3});
  EXPECT_EQ(model.links[1].shapes.at(0).length, 4);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("do not see them, in: b")));
}

TEST(Urdf, MissingMassesAndInertiasComeFromTheShapesWithAWarning) {
  const std::string start = "<link name='a'>" + shape("collision", "box size='1 1 1'");
  EXPECT_DOUBLE_EQ(model_of(robot(start + "</link>")).mass(), 1000);
  const ArticulatedModel model =
      model_of(robot(start + "<inertial><mass value='6'/></inertial></link>"));
  expect_near(model.links[0].inertia, {1, 0, 0, 0, 1, 0, 0, 0, 1});
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("computed from the shapes, for: a")));
}

TEST(Urdf, BadModelsAreRefusedWithTheLineAndTheCause) {
  const std::pair<std::string, const char*> cases[] = {
      {link("a"), ":3: duplicate name 'a'"},
      {"", ":2: no joint connects 'b' with 'a'"},
      {joint("fixed", "c", "b"), ":3: 'link' of <parent> is 'c', which names no <link>"},
      {joint("fixed", "a", "b") + joint("fixed", "b", "a"), "its joints form a cycle"},
      {joint("fixed", "a", "b") + joint("fixed", "a", "b"), ":4: 'b' is already the child"},
      {joint("screw", "a", "b"), "is 'screw', not one of revolute"},
      {joint("revolute", "a", "b", "<axis xyz='0 0 0'/>"), "gives no direction"},
      {joint("fixed", "a", "b", "<origin xyz='${x} 0 0'/>"), "run xacro"},
      {"<xacro:macro name='leg'/>", "run xacro"},
      {"<link name='c'><inertial><mass value='-1'/></inertial></link>" + joint("fixed", "a", "c"),
       ":3: 'value' of <mass> must be 0 or more"}};
  for (const auto& [contents, message] : cases) {
    EXPECT_THAT(refusal_of_model(robot(link("a") + link("b") + contents)), HasSubstr(message));
  }
}

}  // namespace
}  // namespace undula::test
