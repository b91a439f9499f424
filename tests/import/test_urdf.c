// What a URDF file becomes, and which files are refused.
#include "daemon/base/array.h"
#include "tests/import/figures.h"
#include "tests/import/robots.h"

#include <stdio.h>

static const json_t *import(const char *text, const char *flags) {
    shell_write("r.urdf", text);
    char command[128];
    snprintf(command, sizeof command, "atoll-import r.urdf %s 2>notes", flags);
    return shell_json(command);
}

// clang-format off
TEST(shapes_and_inertia_are_turned_from_z_up_to_y_up) {
    const json_t *scene = import(ROBOT(LINK("a",
        "<inertial><origin xyz='1 2 3'/><mass value='7'/>"
        "<inertia ixx='4' iyy='5' izz='6' ixy='0.25' ixz='0.5' iyz='0.75'/></inertial>"
        "<collision><origin xyz='1 2 3'/><geometry><box size='2 4 6'/></geometry></collision>"
        COLLISION("<cylinder radius='1' length='4'/>")
        COLLISION("<capsule radius='1' length='3'/>")
        COLLISION("<sphere radius='2'/>"))), "");
    EXPECT_JSON(scene, "bodies.0.type", "'dynamic'");
    EXPECT_JSON(scene, "bodies.0.centre_of_mass", "[1.0,3.0,-2.0]");
    EXPECT_JSON(scene, "bodies.0.inertia", "[[4.0,0.5,-0.25],[0.5,6.0,-0.75],[-0.25,-0.75,5.0]]");
    EXPECT_JSON(scene, "bodies.0.colliders.0.position", "[1.0,3.0,-2.0]");
    EXPECT_JSON(scene, "bodies.0.colliders.0.shape.half_extents", "[1.0,3.0,2.0]");
    EXPECT_JSON(scene, "bodies.0.colliders.1.shape", "{'type':'cylinder','radius':1.0,'half_height':2.0}");
    EXPECT_JSON(scene, "bodies.0.colliders.2.shape", "{'type':'capsule','radius':1.0,'half_height':1.5}");
    EXPECT_JSON(scene, "bodies.0.colliders.3.shape", "{'type':'sphere','radius':2.0}");
}

TEST(a_joint_keeps_its_limits_and_dynamics_and_scales_its_lengths) {
    const json_t *scene = import(ROBOT(LINK("a", "") LINK("b", MASS("2"))
        JOINT("j", "prismatic", "a", "b", AT("0 1 2") "<limit lower='-1' upper='3' effort='40' velocity='5'/>"
              "<dynamics damping='6' friction='7'/>")), "--scale 2 --up y --name n --position 10,0,0");
    EXPECT_JSON(scene, "bodies.0.type", "'static'");
    EXPECT_NEAR(json_number_at(scene, "bodies.1.position.0"), 10, 1e-6);
    EXPECT_NEAR(json_number_at(scene, "bodies.1.position.1"), 2, 1e-6);
    EXPECT_NEAR(json_number_at(scene, "bodies.1.position.2"), 4, 1e-6);
    EXPECT_NEAR(json_number_at(scene, "bodies.1.inertia.0.0"), 0.4, 1e-6);
    EXPECT_JSON(scene, "joints.0.name", "'n.j'");
    EXPECT_JSON(scene, "joints.0.limit", "[-2.0,6.0]");
    EXPECT_JSON(scene, "joints.0.friction", "7.0");
    EXPECT_JSON(scene, "joints.0.spring", "{'damping':6.0}");
    EXPECT_JSON(scene, "joints.0.motor", "{'mode':'off','max_force':40.0,'max_speed':10.0}");
    EXPECT_JSON(scene, "bodies.1.solver_order", "2");
}

TEST(links_on_fixed_joints_merge_if_massless_or_asked_to) {
    static const char dumbbell[] = ROBOT(LINK("world", "") LINK("a", MASS("1")) LINK("b", MASS("3"))
        LINK("tip", COLLISION("<sphere radius='1'/>"))
        JOINT("mount", "fixed", "world", "a", "") JOINT("bar", "fixed", "a", "b", AT("2, 0, 0"))
        JOINT("end", "fixed", "b", "tip", AT("0 0 1")));
    const json_t *scene = import(dumbbell, "--fixed merge --type dynamic");
    EXPECT(json_array_size(json_at(scene, "bodies")) == 1);
    EXPECT_JSON(scene, "bodies.0.name", "'a'");
    EXPECT_JSON(scene, "bodies.0.mass", "4.0");
    EXPECT_JSON(scene, "bodies.0.centre_of_mass", "[1.5,0.0,0.0]");
    EXPECT_NEAR(json_number_at(scene, "bodies.0.inertia.1.1"), 0.2 + 1 * 1.5 * 1.5 + 3 * 0.5 * 0.5, 1e-6);
    EXPECT_JSON(scene, "bodies.0.colliders.0.position", "[2.0,1.0,0.0]");
    EXPECT_SAYS("cat notes", "line 3: \"a\" takes in the mass of what is fixed to it: b\n");
    scene = import(dumbbell, "");
    EXPECT(json_array_size(json_at(scene, "bodies")) == 3);
    EXPECT_JSON(scene, "bodies.2.colliders.0.position", "[0.0,1.0,0.0]");
    EXPECT_JSON(scene, "joints.1.type", "'fixed'");
    EXPECT(json_array_size(json_at(import(dumbbell, "--type dynamic"), "bodies")) == 2);
}

TEST(what_is_changed_or_passed_over_is_told) {
    const json_t *scene = import(ROBOT(LINK("a", "<visual><geometry><mesh filename='gone.dae'/></geometry></visual>")
        LINK("b", "<inertial><mass value='5'/></inertial>" COLLISION("<sphere radius='1'/>"))
        LINK("c", COLLISION("<box size='0.5 0.5 0.5'/>")) LINK("d", "")
        JOINT("j", "revolute", "a", "b", "<mimic joint='k'/><origin xzy='0 0 1'/>")
        JOINT("k", "continuous", "b", "c", "<mimic joint='j'/>")
        JOINT("l", "continuous", "c", "d", "")), "");
    EXPECT_NEAR(json_number_at(scene, "bodies.1.inertia.0.0"), 0.4 * 5, 1e-5);
    EXPECT_NEAR(json_number_at(scene, "bodies.2.mass"), 125, 1e-3);
    ck_assert_str_eq(shell_run("cut -d ' ' -f 3- notes").out,
        "line 3: \"b\" has no inertia that a body could have, so it has that of its shapes\n"
        "line 4: \"c\" has no mass, so it weighs what its shapes would in water: 125 kg\n"
        "line 6: \"j\" is left free, since it has no lower or upper limit\n"
        "line 6: passed over <mimic> in <joint>, and 1 more\n"
        "line 6: passed over xzy in <origin>\n"
        "line 8: passed over the joint \"l\", which moves no mass and no shape\n");
}

#define TWO_TURNS(second) ROBOT(LINK("a", MASS("1")) LINK("between", "") LINK("b", MASS_AT("10", "2 0 0"))             \
    JOINT("j", "continuous", "a", "between", AXIS("0 0 1")) JOINT("k", "continuous", "between", "b", second))

TEST(axes_that_nearly_meet_are_one_joint_and_others_keep_a_body_between_them) {
    const json_t *scene = import(TWO_TURNS(AXIS("0 1 0") AT("0.02 0 0.5")), "");
    EXPECT(json_array_size(json_at(scene, "bodies")) == 2);
    EXPECT_NEAR(json_number_at(scene, "joints.0.anchor_a.0"), 0.01, 1e-6);
    EXPECT_NEAR(json_number_at(scene, "joints.0.anchor_a.1"), 0.5, 1e-6);
    EXPECT_SAYS("cat notes", "do not meet, and were moved by up to 0.01 m");
    const char *const apart[] = {TWO_TURNS(AXIS("0 1 0") AT("1 0 0")), TWO_TURNS(AXIS("0 1 1"))};
    for (size_t i = 0; i < COUNT_OF(apart); i++) {
        scene = import(apart[i], "");
        EXPECT_JSON(scene, "joints.1.type", "'hinge'");
        EXPECT_SAYS("cat notes", "cannot be one, so it is a body of 0.1 kg");
    }
}

TEST(meshes_are_found_scaled_and_made_hulls_where_they_move) {
    EXPECT(shell_run("mkdir -p kit/urdf kit/meshes far/other").status == 0);
    shell_write("kit/meshes/t.obj", TETRAHEDRON_OBJ);
    shell_write("far/other/u.obj", TETRAHEDRON_OBJ);
    shell_write("kit/urdf/r.urdf", ROBOT(LINK("a", COLLISION("<mesh filename='../meshes/t.obj' scale='-2 3 4'/>"))
        LINK("b", MASS("1") COLLISION("<mesh filename='package://kit/meshes/t.obj'/>")
                  COLLISION("<mesh filename='package://kit/meshes/t.obj'/>")
                  COLLISION("<mesh filename='package://renamed/meshes/t.obj'/>")
                  COLLISION("<mesh filename='package://other/u.obj'/>"))
        JOINT("j", "continuous", "a", "b", "")));
    EXPECT_FAILS("ROS_PACKAGE_PATH= atoll-import kit/urdf/r.urdf", 1, "line 3: package://other/u.obj: no such file");
    const json_t *scene = shell_json("ROS_PACKAGE_PATH=/nowhere:$PWD/far atoll-import kit/urdf/r.urdf");
    const json_t *shapes = json_at(scene, "shapes"), *mesh = NULL;
    EXPECT(json_object_size(shapes) == 4);
    EXPECT_JSON(json_object_get(shapes, json_string_value(json_at(scene, "bodies.1.colliders.0.shape"))), "type", "'hull'");
    mesh = json_object_get(shapes, json_string_value(json_at(scene, "bodies.0.colliders.0.shape")));
    double volume = 0, sums[3] = {0};
    for (size_t i = 0; i < 4; i++) {
        double p[3][3];
        for (size_t k = 0; k < 9; k++) {
            json_int_t vertex = json_integer_value(json_array_get(json_array_get(json_at(mesh, "triangles"), i), k / 3));
            p[k / 3][k % 3] = json_number_value(json_array_get(json_array_get(json_at(mesh, "vertices"), (size_t)vertex), k % 3));
            sums[k % 3] += p[k / 3][k % 3] / 3;
        }
        for (int k = 0; k < 3; k++)
            volume += p[0][k] * (p[1][(k + 1) % 3] * p[2][(k + 2) % 3] - p[1][(k + 2) % 3] * p[2][(k + 1) % 3]) / 6;
    }
    EXPECT_NEAR(volume, 2 * 3 * 4 / 6.0, 1e-6);
    EXPECT(fabs(sums[0] + 2) + fabs(sums[1] - 4) + fabs(sums[2] + 3) < 1e-6);
}

TEST(a_fault_is_given_with_its_line) {
    static const char *const cases[][2] = {
        {"<robot>\n<link name='a'>\n</robot>", "line 3: the <link> of line 2 is not closed"},
        {"\n\n<?xml version='1.0'?><robot a=1/>", "line 3, column"},
        {"<sdf/>", "line 1: it holds <sdf>, and no <robot>"},
        {"<!DOCTYPE r [<!ENTITY a 'aaaa'><!ENTITY b '&a;&a;'>]><robot name='&b;'/>", "line 1: a DOCTYPE may not"},
        {ROBOT("<xacro:arm/>"), "line 2: <xacro:arm> is not URDF"},
        {ROBOT(LINK("a", "") LINK("a", "")), "line 3: there is already a link named \"a\""},
        {ROBOT(LINK("a", "") LINK("b", "")), "line 3: no joint leads to \"b\" or to \"a\""},
        {ROBOT(LINK("a", MASS("nan"))), "line 2: the value of mass must be a number from 0"},
        {ROBOT(LINK("a", MASS("1,5"))), "write decimals with a point"},
        {ROBOT(LINK("a", MASS_AT("1", "0 1"))), "line 2: the xyz of origin must be three numbers"},
        {ROBOT(LINK("a", COLLISION("<cone/>"))), "line 2: <cone> is not a box"},
        {ROBOT(LINK("a", COLLISION("<mesh filename='pipe.stl'/>"))), "line 2: pipe.stl: no such file"},
        {ROBOT(LINK("a", COLLISION("<mesh filename='r.urdf'/>"))), "line 2: r.urdf: a mesh must be .obj"},
        {ROBOT(LINK("base", "") JOINT("j", "fixed", "bse", "base", "")), "did you mean \"base\"?"},
        {ROBOT(LINK("a", "") JOINT("j", "screw", "a", "a", "")), "line 3: a joint's type is"},
        {ROBOT(LINK("a", "") JOINT("j", "revolute", "a", "a", AXIS("0 0 0"))), "line 3: the axis has no direction"},
        {ROBOT(LINK("a", "") LINK("b", "") JOINT("j", "fixed", "a", "b", "") JOINT("k", "fixed", "b", "a", "")),
         "closes a loop"},
        {ROBOT(LINK("a", "") LINK("b", "") JOINT("j", "fixed", "a", "b", "") JOINT("k", "fixed", "a", "b", "")),
         "line 5: \"b\" is already the child of the joint of line 4"}};
    EXPECT(shell_run("mkfifo pipe.stl").status == 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shell_write("r.urdf", cases[i][0]);
        EXPECT_FAILS("atoll-import r.urdf", 1, cases[i][1]);
    }
}
// clang-format on

TEST(depth_does_no_harm_and_counts_are_bounded) {
    EXPECT_SAYS("(echo '<robot><link name=\"a\"/>'; yes '<x>' | head -50000; yes '</x>' | head -50000; echo '</robot>')"
                " >r.urdf && atoll-import r.urdf 2>&1",
                "line 2: passed over <x> in <robot>");
    EXPECT_FAILS("(echo '<robot>'; seq -f '<link name=\"%g\"/>' 17000; echo '</robot>') >r.urdf && atoll-import r.urdf",
                 1, "line 16386: it is over the limit of 16384 links");
}

TEST(a_file_saved_on_windows_reads_the_same) {
    EXPECT(shell_run("cp " SOURCE_DIR "/examples/arm.urdf . && atoll-import arm.urdf >a.json && "
                     "sed 's/$/\\r/' arm.urdf | iconv -t UTF-16 >ARM.URDF && atoll-import ARM.URDF | cmp - a.json")
               .status == 0);
}
