#include "daemon/base/array.h"
#include "tests/import/robots.h"

#define EXAMPLE SOURCE_DIR "/examples/survivor.ragdoll"

static const json_t *bones_of(const char *text) {
    shell_write("r.ragdoll", text);
    return json_at(shell_json("atoll-import r.ragdoll 2>notes"), "ragdoll_definitions.r.bones");
}

TEST(the_example_has_its_bones_shapes_and_limits) {
    const json_t *scene = shell_json("atoll-import " EXAMPLE);
    const json_t *bones = json_at(scene, "ragdoll_definitions.survivor.bones");
    double mass = 0;
    for (size_t i = 0; i < json_array_size(bones); i++) mass += json_number_at(json_array_get(bones, i), "mass");
    EXPECT(json_array_size(bones) == 11 && !json_at(scene, "ragdolls"));
    EXPECT_NEAR(mass, 73.9, 1e-9);
    EXPECT_JSON(scene, "surfaces", "{'flesh':{}}");
    EXPECT_JSON(bones, "2.parent", "'chest'");
    EXPECT_NEAR(json_number_at(bones, "2.position.1"), 1.672, 1e-6);
    EXPECT_NEAR(json_number_at(bones, "2.joint.pivot.1"), 1.54, 1e-6);
    EXPECT_JSON(bones, "2.joint.frame", "[0.5,0.5,0.5,0.5]");
    EXPECT_NEAR(json_number_at(bones, "2.joint.axes.turn_x.limit.0"), -70 * M_PI / 180, 1e-6);
    EXPECT_NEAR(json_number_at(bones, "2.joint.axes.turn_z.limit.1"), 45 * M_PI / 180, 1e-6);
    EXPECT_JSON(bones, "2.joint.stiffness", "80.0");
    EXPECT(json_object_size(json_at(bones, "4.joint.axes")) == 1);
}

TEST(the_example_falls_comes_to_rest_and_keeps_its_limits) {
    Daemon daemon = robots_start();
    CALL(daemon.peer, "body.create",
         "{'type': 'static', 'position': [0, -1, 0], 'shape': {'type': 'box', 'half_extents': [9, 1, 9]}}");
    EXPECT_SAYS("atollctl load " EXAMPLE " --name bob --position 0 1 0 --rotation 0.2 0 0.1 1", "11 bones, 73.9 kg");
    CALL(daemon.peer, "ragdoll.toggle", "{'ragdoll': 'bob', 'enabled': true}");
    CALL(daemon.peer, "world.step", "{'ticks': 480}");
    Reply head = CALL(daemon.peer, "body.get", "{'body': 'bob.head'}");
    EXPECT(flag_at(head, "asleep") && number_at(head, "position.1") < 0.5);
    EXPECT_NEAR(number_at(head, "mass"), 6.1, 1e-5);
    Reply knee = CALL(daemon.peer, "joint.get", "{'joint': 'bob.left_shin'}");
    EXPECT_NEAR(number_at(knee, "axis_states.turn_z.position"), 65 * M_PI / 180, 67 * M_PI / 180);
    EXPECT_NEAR(number_at(knee, "axes.turn_z.friction"), 0.08 * 6.6 * 9.81 * 0.25, 1e-4);
    daemon_stop(&daemon);
}

TEST(any_key_may_be_left_out) {
    const json_t *bones =
        bones_of("RagdollDef{Object \"{ } x\"{RagdollBone{Geometries{PhysicsSphereGeometry{Offset 0 2 0 Radius .25}}\n"
                 "{RagdollBone \"leg\"{Offset 0 0.01 9 Bounce 1 // a comment {\n"
                 "Geometries{PhysicsCapsuleGeometry{Offset 0 1.25 0 Radius .125 Height 1}PhysicsBoxGeometry{}}}\n"
                 "RagdollBone tail{JointMinLimits 0 0 0}}}}}");
    EXPECT_JSON(bones, "0.name", "'bone_0'");
    EXPECT_NEAR(json_number_at(bones, "0.mass"), 1000 * 4 / 3.0 * M_PI / 64, 1e-3);
    EXPECT_JSON(bones, "1.joint.type", "'ball'");
    EXPECT_JSON(bones, "1.joint.pivot", "[0.0,1.75,0.0]");
    EXPECT_JSON(bones, "2.joint.type", "'fixed'");
    ck_assert_str_eq(shell_run("cut -d ' ' -f 3- notes").out,
                     "line 2: passed over the Offset of \"leg\", which is too far from it to be its joint\n"
                     "line 2: passed over Bounce in RagdollBone\n"
                     "line 3: passed over PhysicsBoxGeometry in Geometries\n"
                     "line 4: \"tail\" has no capsule or sphere, and gets a ball of radius 0.05 m\n");
}

TEST(a_fault_is_given_with_its_line) {
    static const char *const cases[][2] = {
        {"Other {}", "line 1: it has no RagdollDef"},
        {"RagdollDef {\n{\nRagdollBone a {}", "line 3: the { of line 2 is not closed"},
        {"RagdollDef {}\n}", "line 2: \"}\" closes nothing"},
        {"RagdollDef {\nObject \"a\n}", "line 2: \"a\" has no closing quote"},
        {"RagdollDef {{RagdollBone a {}\nRagdollBone b {}}}", "line 2: a ragdoll has one root"},
        {"RagdollDef {{RagdollBone a {{\nRagdollBone a {}}}}}", "line 2: there is already a bone named \"a\""},
        {"RagdollDef {{RagdollBone a {\nMass nan }}}", "line 2: \"Mass\" needs numbers"},
        {"RagdollDef {{RagdollBone a {\nMass -1 }}}", "line 2: the Mass of RagdollBone must be a number from 0"},
        {"RagdollDef {{RagdollBone a {\nOffset 1 2 Mass 3}}}", "line 2: the Offset of RagdollBone must be three"},
        {"RagdollDef {{RagdollBone a {{RagdollBone b {\nJointMinLimits 0 9 0 JointMaxLimits 0 5 0}}}}}",
         "line 2: the least angle about Y, 9, is above the greatest, 5"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shell_write("r.ragdoll", cases[i][0]);
        EXPECT_FAILS("atoll-import r.ragdoll", 1, cases[i][1]);
    }
    EXPECT_FAILS("yes '{' | head -100000 >r.ragdoll && atoll-import r.ragdoll", 1, "line 4097: braces nest more than");
    EXPECT_FAILS("(echo 'RagdollDef {'; yes 'RagdollBone {' | head -2000; yes '}' | head -2001) >r.ragdoll && "
                 "atoll-import r.ragdoll",
                 1, "bones");
    EXPECT_FAILS("atoll-import r.ragdoll --up z", 2, "--up is not for a ragdoll");
}

TEST(a_file_saved_on_windows_reads_the_same) {
    EXPECT(shell_run("atoll-import " EXAMPLE " >a.json && sed 's/$/\\r/' " EXAMPLE
                     " | iconv -t UTF-16 >survivor.RAGDOLL"
                     " && atoll-import survivor.RAGDOLL | cmp - a.json")
               .status == 0);
}
