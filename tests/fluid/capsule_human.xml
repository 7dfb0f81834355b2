<!-- A person of 15 round links, 1.75 m tall and as dense as water, standing along z. -->
<mujoco model="capsule_human">
  <default>
    <joint type="ball"/>
    <geom type="capsule" density="1000"/>
  </default>
  <worldbody>
    <body name="pelvis">
      <freejoint/>
      <geom fromto="0 -0.06 0 0 0.06 0" size="0.11"/>
      <body name="torso" pos="0 0 0.1">
        <joint name="waist"/>
        <geom fromto="0 0 0.11 0 0 0.27" size="0.15"/>
        <body name="head" pos="0 0 0.42">
          <joint name="neck"/>
          <geom type="sphere" pos="0 0 0.12" size="0.11"/>
        </body>
        <body name="left_upper_arm" pos="0 0.22 0.34">
          <joint name="left_shoulder"/>
          <geom fromto="0 0 -0.02 0 0 -0.26" size="0.05"/>
          <body name="left_forearm" pos="0 0 -0.29">
            <joint name="left_elbow" type="hinge" axis="0 -1 0" range="0 90"/>
            <geom fromto="0 0 -0.02 0 0 -0.24" size="0.04"/>
            <body name="left_hand" pos="0 0 -0.27">
              <joint name="left_wrist"/>
              <geom type="sphere" pos="0 0 -0.05" size="0.05"/>
            </body>
          </body>
        </body>
        <body name="right_upper_arm" pos="0 -0.22 0.34">
          <joint name="right_shoulder"/>
          <geom fromto="0 0 -0.02 0 0 -0.26" size="0.05"/>
          <body name="right_forearm" pos="0 0 -0.29">
            <joint name="right_elbow" type="hinge" axis="0 -1 0" range="0 90"/>
            <geom fromto="0 0 -0.02 0 0 -0.24" size="0.04"/>
            <body name="right_hand" pos="0 0 -0.27">
              <joint name="right_wrist"/>
              <geom type="sphere" pos="0 0 -0.05" size="0.05"/>
            </body>
          </body>
        </body>
      </body>
      <body name="left_thigh" pos="0 0.1 -0.08">
        <joint name="left_hip"/>
        <geom fromto="0 0 -0.05 0 0 -0.37" size="0.075"/>
        <body name="left_shin" pos="0 0 -0.42">
          <joint name="left_knee" type="hinge" axis="0 1 0" range="0 90"/>
          <geom fromto="0 0 -0.05 0 0 -0.37" size="0.055"/>
          <body name="left_foot" pos="0 0 -0.42">
            <joint name="left_ankle"/>
            <geom fromto="-0.02 0 -0.035 0.13 0 -0.035" size="0.045"/>
          </body>
        </body>
      </body>
      <body name="right_thigh" pos="0 -0.1 -0.08">
        <joint name="right_hip"/>
        <geom fromto="0 0 -0.05 0 0 -0.37" size="0.075"/>
        <body name="right_shin" pos="0 0 -0.42">
          <joint name="right_knee" type="hinge" axis="0 1 0" range="0 90"/>
          <geom fromto="0 0 -0.05 0 0 -0.37" size="0.055"/>
          <body name="right_foot" pos="0 0 -0.42">
            <joint name="right_ankle"/>
            <geom fromto="-0.02 0 -0.035 0.13 0 -0.035" size="0.045"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
