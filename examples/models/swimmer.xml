<!-- An eel, 0.52 m long and as dense as water. Its head points along +x and it bends about z. -->
<mujoco model="swimmer">
  <default>
    <joint type="hinge" axis="0 0 1" range="-70 70"/>
    <geom type="box" size="0.05 0.015 0.035" pos="-0.05 0 0" density="1000"/>
  </default>
  <worldbody>
    <body name="head" pos="0.14 0 0">
      <freejoint/>
      <geom type="capsule" size="0.025 0.03" pos="0.055 0 0" euler="0 90 0"/>
      <body name="chest">
        <joint name="neck"/>
        <geom/>
        <body name="belly" pos="-0.1 0 0">
          <joint name="back"/>
          <geom/>
          <body name="rump" pos="-0.1 0 0">
            <joint name="waist"/>
            <geom/>
            <body name="tail" pos="-0.1 0 0">
              <joint name="fin"/>
              <geom/>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
