<?xml version="1.0"?>
<!-- An arm of 8.5 kg on a fixed stand. The shoulder is two joints with a massless link between them, and imports as one.

     atollctl load examples/arm.urdf
     atollctl call joint.set '{"joint": "elbow", "motor": {"mode": "position", "target": 1}}' -->
<robot name="arm">
  <link name="stand">
    <collision>
      <origin xyz="0 0 0.25"/>
      <geometry><cylinder radius="0.12" length="0.5"/></geometry>
    </collision>
  </link>

  <joint name="shoulder_pan" type="continuous">
    <parent link="stand"/>
    <child link="yoke"/>
    <origin xyz="0 0 0.6"/>
    <axis xyz="0 0 1"/>
    <limit effort="80" velocity="1.5"/>
    <dynamics damping="0.5"/>
  </joint>
  <link name="yoke"/>
  <joint name="shoulder_lift" type="revolute">
    <parent link="yoke"/>
    <child link="upper_arm"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-0.5" upper="2" effort="120" velocity="1.5"/>
    <dynamics damping="0.5"/>
  </joint>

  <link name="upper_arm">
    <inertial>
      <origin xyz="0.25 0 0"/>
      <mass value="4"/>
      <inertia ixx="0.02" ixy="0" ixz="0" iyy="0.1" iyz="0" izz="0.1"/>
    </inertial>
    <collision>
      <origin xyz="0.25 0 0" rpy="0 1.5707963 0"/>
      <geometry><capsule radius="0.07" length="0.5"/></geometry>
    </collision>
  </link>

  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0.5 0 0"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-2.4" upper="2.4" effort="60" velocity="2"/>
    <dynamics damping="0.2" friction="0.1"/>
  </joint>

  <link name="forearm">
    <inertial>
      <origin xyz="0.2 0 0"/>
      <mass value="3"/>
      <inertia ixx="0.005" ixy="0" ixz="0" iyy="0.0425" iyz="0" izz="0.0425"/>
    </inertial>
    <collision>
      <origin xyz="0.2 0 0"/>
      <geometry><box size="0.4 0.1 0.1"/></geometry>
    </collision>
  </link>

  <joint name="reach" type="prismatic">
    <parent link="forearm"/>
    <child link="hand"/>
    <origin xyz="0.4 0 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="0" upper="0.15" effort="100" velocity="0.3"/>
    <dynamics friction="2"/>
  </joint>

  <link name="hand">
    <inertial>
      <mass value="1.5"/>
      <inertia ixx="0.00384" ixy="0" ixz="0" iyy="0.00384" iyz="0" izz="0.00384"/>
    </inertial>
    <collision>
      <geometry><sphere radius="0.08"/></geometry>
    </collision>
  </link>
</robot>
