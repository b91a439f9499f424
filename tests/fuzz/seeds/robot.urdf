<robot name="odd" xmlns:x="x">
<link name="a"><visual/><collision><geometry><mesh filename="wedge.obj" scale="1 -2 1"/></geometry></collision></link>
<link name="b"><inertial><origin xyz="0 0 1" rpy="1 0 0"/><mass value="2"/>
<inertia ixx="1" ixy="0.1" ixz="0" iyy="1" iyz="0" izz="1"/></inertial></link>
<link name="c"><collision><geometry><mesh filename="wedge.obj"/></geometry></collision></link>
<link name="d"/>
<link name="e"><inertial><mass value="1"/></inertial><collision><geometry><box size="1 1 1"/></geometry></collision></link>
<link name="f"><collision><geometry><sphere radius="1"/></geometry></collision></link>
<joint name="1" type="planar"><parent link="a"/><child link="b"/><axis xyz="0 1 0"/></joint>
<joint name="2" type="fixed"><parent link="b"/><child link="c"/><origin xyz="1 0 0"/></joint>
<joint name="3" type="prismatic"><parent link="c"/><child link="d"/><limit lower="-1" upper="1"/></joint>
<joint name="4" type="spherical"><parent link="d"/><child link="e"/><mimic joint="3"/></joint>
<joint name="5" type="floating"><parent link="a"/><child link="f"/></joint>
</robot>
