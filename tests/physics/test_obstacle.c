// Why two bodies do not collide: the verdict against what the step then does.
#include "tests/physics/lab.h"

enum { TRIALS = 4000, AMPLE_WORK = 1000000 };

static ObstacleFinding ask(const Lab *lab, BodyId a, BodyId b) {
    ObstacleFinding finding;
    EXPECT(bodies_find_obstacle(lab->world, &(ObstacleQuestion){{a, b}, {ANY_COLLIDER, ANY_COLLIDER}, AMPLE_WORK},
                                &finding));
    return finding;
}

static bool one_in(Random *random, uint32_t odds) {
    return random_below(random, odds) == 0;
}

static Vec3 random_vec(Random *random, float reach) {
    float x = random_between(random, -reach, reach), y = random_between(random, -reach, reach);
    return (Vec3){x, y, random_between(random, -reach, reach)};
}

static Shape *random_shape(Random *random, BodyType type) {
    if (type != BODY_DYNAMIC && one_in(random, 3)) return lab_grid(1, 8);
    switch (random_below(random, 4)) {
    case 0: return shape_sphere(0.5F);
    case 1: return shape_capsule(0.3F, 0.3F);
    case 2: return shape_cylinder(0.5F, 0.4F);
    default: return lab_cube();
    }
}

static ColliderDef random_collider(Random *random, BodyType type, const uint32_t *water) {
    ColliderDef collider = collider_default_def(random_shape(random, type));
    collider.pose.position = random_vec(random, 0.3F);
    collider.enabled = !one_in(random, 40);
    collider.sensor = one_in(random, 15);
    if (one_in(random, 40)) collider.channels = CHANNEL_VIEW;
    if (one_in(random, 8)) collider.layer = 1;
    if (one_in(random, 8)) collider.groups = 1;
    if (one_in(random, 8)) collider.filter = 2;
    if (one_in(random, 4)) collider.tag = 1 + random_below(random, 2);
    if (one_in(random, 12)) collider.one_way = vec_normalize(random_vec(random, 1));
    if (one_in(random, 40)) collider.surface = *water;
    collider.material_surfaces = water;
    collider.material_count = collider.shape->mesh && one_in(random, 4);
    return collider;
}

static BodyId random_body(Lab *lab, Random *random, const uint32_t *water) {
    BodyType type = one_in(random, 3) ? (BodyType)random_below(random, 2) : BODY_DYNAMIC;
    BodyDef def = lab_def(type, position_add((Position){1000, 0, 0}, random_vec(random, 0.7F)));
    def.rotation = quat_from_turn(random_vec(random, 2));
    def.disabled = one_in(random, 50);
    def.asleep = one_in(random, 6);
    BodyOptions options = body_default_options();
    options.ghost = one_in(random, 30);
    options.steered = one_in(random, 30);
    def.options = &options;
    ColliderDef colliders[2];
    def.colliders = colliders;
    def.collider_count = one_in(random, 60) ? 0 : one_in(random, 4) ? 2 : 1;
    for (uint32_t i = 0; i < def.collider_count; i++) colliders[i] = random_collider(random, type, water);
    BodyId id = body_create(lab->world, &def);
    for (uint32_t i = 0; i < def.collider_count; i++) shape_release(colliders[i].shape);
    return id;
}

static void relate_at_random(Lab *lab, Random *random, BodyId a, BodyId b) {
    if (one_in(random, 25)) pair_set_collide(lab->world, a, b, false);
    if (one_in(random, 12)) {
        JointDef joint = joint_default_def(JOINT_GENERIC, a, b);
        joint.collide_connected = one_in(random, 2);
        joint_create(lab->world, &joint);
    }
    if (body_type(lab->world, b) == BODY_KINEMATIC && one_in(random, 5)) {
        FollowDef follow = follow_default_def();
        follow.position_leader = a;
        follow.offset = (Vec3){0.2F, 0, 0};
        body_follow(lab->world, b, &follow);
    }
}

// Two others take the only pair that the world has room for.
static void use_up_pairs(Lab *lab) {
    WorldSettings settings = *world_settings(lab->world);
    settings.max_pairs = 1;
    world_configure(lab->world, &settings);
    lab_dynamic(lab, lab_cube(), (Position){0, 0.5, 0});
    lab_floor(lab);
    lab_run(lab, 1);
}

// Whether the step gave them a contact with a point that touches.
static bool were_in_contact(const World *world, BodyId a) {
    ContactReading contact;
    for (uint32_t slot = 0; slot < world_contact_slots(world); slot++) {
        if (!world_contact_in_slot(world, slot, &contact) || (contact.a != a && contact.b != a)) continue;
        for (uint32_t i = 0; i < contact.point_count; i++)
            if (contact.points[i].touches) return true;
    }
    return false;
}

static Obstacle try_once(uint64_t seed) {
    Random random = {seed};
    Lab lab = lab_open_weightless();
    // Overlaps are left as they are, so that the contacts which the step finds can be read as it found them.
    WorldSettings settings = *world_settings(lab.world);
    settings.max_push_speed = 0;
    settings.sleep = true;
    world_configure(lab.world, &settings);
    uint32_t water = lab_surface(&lab, (Surface){.liquid = true});
    layer_set_collide(lab.world, 1, 1, false);
    layer_set_collide(lab.world, 0, 1, one_in(&random, 2));
    tag_set_rule(lab.world, 1, 1, TAG_IGNORE);
    tag_set_rule(lab.world, 1, 2, TAG_SENSOR);
    bool crowded = one_in(&random, 25);
    if (crowded) use_up_pairs(&lab);
    BodyId a = random_body(&lab, &random, &water), b = random_body(&lab, &random, &water);
    relate_at_random(&lab, &random, a, b);
    if (one_in(&random, 2)) lab_run(&lab, 1);

    uint64_t hash = world_hash(lab.world);
    ObstacleFinding finding = ask(&lab, a, b);
    EXPECT(ask(&lab, b, a).obstacle == finding.obstacle && world_hash(lab.world) == hash);
    lab_run(&lab, 1);
    if (were_in_contact(lab.world, a) != (finding.obstacle == OBSTACLE_NONE))
        ck_abort_msg("seed %d: the step disagrees with obstacle %d at %g m", (int)seed, finding.obstacle,
                     finding.distance);
    lab_close(&lab);
    return finding.obstacle;
}

TEST(the_verdict_on_random_bodies_is_what_the_step_does) {
    uint32_t seen[OBSTACLE_NONE + 1] = {0};
    for (uint64_t seed = 1; seed <= TRIALS; seed++) seen[try_once(seed)]++;
    for (int obstacle = 0; obstacle <= OBSTACLE_NONE; obstacle++)
        if (obstacle != OBSTACLE_SAME_BODY && seen[obstacle] < 5)
            ck_abort_msg("obstacle %d came up %u times", obstacle, seen[obstacle]);
}

TEST(the_distance_is_between_the_surfaces_and_a_mesh_has_a_back) {
    Lab lab = lab_open();
    BodyId level = lab_static(&lab, lab_grid(8, 1), (Position){2e4, 0, 0});
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){2e4, 3, 0});
    BodyId ball = lab_dynamic(&lab, shape_sphere(0.25F), (Position){2e4 + 3.5, -1.5, 0});
    ObstacleFinding above = ask(&lab, level, cube), below = ask(&lab, ball, level), askew = ask(&lab, cube, ball);
    EXPECT(above.obstacle == OBSTACLE_APART && below.obstacle == OBSTACLE_MESH_BACK && !askew.may_tunnel);
    EXPECT_NEAR(above.distance, 2.5, 1e-5);
    EXPECT_NEAR(below.distance, 1.25, 1e-5);
    EXPECT_NEAR(askew.distance, 5 - 0.25, 1e-5);
    body_set_velocity(lab.world, ball, (Vec3){0, 100, 0}, (Vec3){0, 0, 0});
    EXPECT(ask(&lab, cube, ball).may_tunnel);
    EXPECT(!bodies_find_obstacle(lab.world, &(ObstacleQuestion){{level, cube}, {0, 0}, 1}, &above));
    lab_close(&lab);
}

TEST(the_colliders_that_meet_are_the_ones_explained) {
    Lab lab = lab_open();
    BodyId floor = lab_floor(&lab), probe = lab_dynamic(&lab, lab_cube(), (Position){0, 3, 0});
    ColliderDef feeler = collider_default_def(shape_sphere(0.5F));
    feeler.sensor = true;
    feeler.pose.position.y = -2;
    body_add_collider(lab.world, probe, &feeler);
    shape_release(feeler.shape);
    ObstacleFinding finding = ask(&lab, probe, floor);
    EXPECT(finding.obstacle == OBSTACLE_APART && finding.colliders[0] == 0);
    body_teleport(lab.world, probe, (Position){0, 2, 0}, QUAT_IDENTITY, false);
    finding = ask(&lab, probe, floor);
    EXPECT(finding.obstacle == OBSTACLE_SENSOR && finding.colliders[0] == 1 && finding.senses[0]);
    lab_run(&lab, 90);
    EXPECT(ask(&lab, probe, floor).obstacle == OBSTACLE_NONE);
    lab_close(&lab);
}
