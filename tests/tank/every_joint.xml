<mujoco>
  <compiler angle="radian"/>
  <worldbody>
    <body name="trunk" pos="0.1 -0.2 0.3" quat="0.9 0.1 -0.3 0.2">
      <joint type="free" damping="0.01" armature="0.002" stiffness="0.5"/>
      <geom type="box" size="0.1 0.06 0.04" pos="0.02 0 0.01" euler="0.1 0.2 0.3"/>
      <body name="arm" pos="0.1 0.05 0" euler="0.3 0 0.5">
        <joint name="shoulder" type="ball" pos="0.01 0.02 0" range="0 1" damping="0.02" armature="0.001" stiffness="0.3"/>
        <geom type="capsule" fromto="0 0 0 0.2 0 0.03" size="0.03"/>
        <body name="elbow" pos="0.2 0 0.03">
          <joint name="bend" axis="0 1 0.2" pos="0 0 0.02" ref="0.2" range="-1 1" springref="-0.1" stiffness="0.7"/>
          <joint name="reach" type="slide" axis="1 0.1 0" ref="0.01" range="-0.05 0.05" springref="0.03" stiffness="20" damping="0.4"/>
          <geom size="0.04" pos="0.08 0 0"/>
        </body>
      </body>
      <body name="hip" pos="-0.1 0 0">
        <body name="leg" pos="0 0.01 -0.02">
          <joint name="swing" axis="1 0 0" armature="0.003"/>
          <joint name="twist" axis="0 1 1" pos="0.01 0 0" damping="0.05"/>
          <geom type="capsule" fromto="0 0 0 -0.05 0 -0.2" size="0.025" density="700"/>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
