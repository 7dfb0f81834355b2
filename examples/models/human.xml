<!-- A person of 15 links, as dense as water, face down with the arms stretched out along +x. -->
<mujoco model="human">
  <default>
    <joint type="hinge" axis="0 1 0" damping="1" armature="0.01"/>
    <geom type="capsule" density="1000"/>
  </default>
  <worldbody>
    <body name="pelvis">
      <freejoint/>
      <geom fromto="0 -0.06 0 0 0.06 0" size="0.11"/>
      <body name="torso" pos="0.1 0 0">
        <joint name="waist" range="-30 45"/>
        <geom type="box" pos="0.18 0 0" size="0.18 0.16 0.09"/>
        <body name="head" pos="0.38 0 0">
          <joint name="neck" type="ball" range="0 45" stiffness="150" damping="5"/>
          <geom type="sphere" pos="0.1 0 0" size="0.1"/>
        </body>
        <body name="left_upper_arm" pos="0.27 0.22 0">
          <joint name="left_shoulder" axis="0 0 1" range="-10 175"/>
          <geom fromto="0 0 0 0.27 0 0" size="0.05"/>
          <body name="left_forearm" pos="0.29 0 0">
            <joint name="left_elbow" axis="0 0 -1" range="-5 140"/>
            <geom fromto="0 0 0 0.22 0 0" size="0.043"/>
            <body name="left_hand" pos="0.25 0 0">
              <joint name="left_wrist" type="ball" range="0 50" stiffness="20" damping="0.5"/>
              <geom type="box" pos="0.07 0 0" size="0.07 0.04 0.05"/>
            </body>
          </body>
        </body>
        <body name="right_upper_arm" pos="0.27 -0.22 0">
          <joint name="right_shoulder" axis="0 0 -1" range="-10 175"/>
          <geom fromto="0 0 0 0.27 0 0" size="0.05"/>
          <body name="right_forearm" pos="0.29 0 0">
            <joint name="right_elbow" axis="0 0 1" range="-5 140"/>
            <geom fromto="0 0 0 0.22 0 0" size="0.043"/>
            <body name="right_hand" pos="0.25 0 0">
              <joint name="right_wrist" type="ball" range="0 50" stiffness="20" damping="0.5"/>
              <geom type="box" pos="0.07 0 0" size="0.07 0.04 0.05"/>
            </body>
          </body>
        </body>
      </body>
      <body name="left_thigh" pos="-0.1 0.1 0">
        <joint name="left_hip" range="-100 35"/>
        <geom fromto="0 0 0 -0.38 0 0" size="0.07"/>
        <body name="left_shin" pos="-0.42 0 0">
          <joint name="left_knee" range="-5 140"/>
          <geom fromto="0 0 0 -0.36 0 0" size="0.052"/>
          <body name="left_foot" pos="-0.4 0 0">
            <joint name="left_ankle" range="-60 40"/>
            <geom type="box" pos="-0.11 0 0" size="0.11 0.06 0.04"/>
          </body>
        </body>
      </body>
      <body name="right_thigh" pos="-0.1 -0.1 0">
        <joint name="right_hip" range="-100 35"/>
        <geom fromto="0 0 0 -0.38 0 0" size="0.07"/>
        <body name="right_shin" pos="-0.42 0 0">
          <joint name="right_knee" range="-5 140"/>
          <geom fromto="0 0 0 -0.36 0 0" size="0.052"/>
          <body name="right_foot" pos="-0.4 0 0">
            <joint name="right_ankle" range="-60 40"/>
            <geom type="box" pos="-0.11 0 0" size="0.11 0.06 0.04"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
