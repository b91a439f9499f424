// A busy world under a stream of random edits: its structure stays whole, and its hash is the same however it is run.
#include "tests/physics/lab.h"

enum { LAYERS = 3, TICKS = 48 };

static Vec3 random_vec(Random *random, float size) {
    float x = random_between(random, -size, size), y = random_between(random, -size, size);
    return (Vec3){x, y, random_between(random, -size, size)};
}

static Position random_place(Random *random) {
    return position_add((Position){30, 2, 0}, vec_multiply(random_vec(random, 1), (Vec3){3, 1.5F, 3}));
}

static Shape *random_shape(Random *random) {
    Vec3 points[12];
    ShapeError error;
    switch (random_below(random, 4)) {
    case 0: return shape_sphere(random_between(random, 0.1F, 0.4F));
    case 1: return shape_capsule(random_between(random, 0.1F, 0.3F), 0.3F);
    case 2: return shape_box(vec_add(random_vec(random, 0.1F), (Vec3){0.3F, 0.2F, 0.3F}));
    default:
        for (int i = 0; i < 12; i++) points[i] = random_vec(random, 0.4F);
        return shape_hull(points, 12, &error);
    }
}

static void add_random_body(Lab *lab, Random *random) {
    BodyDef def = lab_def(BODY_DYNAMIC, random_place(random));
    def.rotation = quat_from_turn(random_vec(random, 2));
    def.layer = random_below(random, LAYERS);
    def.asleep = random_below(random, 8) == 0;
    lab_add(lab, def, random_shape(random));
}

static void add_random_joint(Lab *lab, Random *random, BodyState a, BodyState b) {
    JointDef def = joint_default_def((JointType)random_below(random, 3), a.id, b.id);
    def.frame_a.position = quat_unrotate(a.rotation, position_sub(b.position, a.position));
    def.frame_a.rotation = quat_normalize(quat_multiply(quat_inverse(a.rotation), b.rotation));
    def.has_limit = def.type != JOINT_BALL;
    def.has_swing_limit = def.type == JOINT_CONE_TWIST;
    def.limit_high = def.swing_limit = 0.6F;
    def.collide_connected = random_below(random, 2);
    joint_create(lab->world, &def);
}

static void change_colliders(Lab *lab, Random *random, BodyId body) {
    ColliderDef parts[3];
    uint32_t count = random_below(random, 4);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = collider_default_def(random_shape(random));
        parts[i].pose.position = random_vec(random, 0.4F);
        parts[i].surface = random_below(random, 2);
    }
    body_set_colliders(lab->world, body, parts, count);
    for (uint32_t i = 0; i < count; i++) shape_release(parts[i].shape);
}

static void stir(Lab *lab, Random *random, BodyState body) {
    BodyType type = body_properties(lab->world, body.id).type;
    Vec3 push = random_vec(random, 100);
    uint32_t choice = random_below(random, 3);
    if (type == BODY_KINEMATIC) body_move_to(lab->world, body.id, random_place(random), QUAT_IDENTITY, 0.3 * choice);
    if (type != BODY_DYNAMIC) return;
    if (choice == 0) body_apply_impulse(lab->world, body.id, push, &body.position, push);
    if (choice == 1) body_hold_force(lab->world, body.id, push, NULL, push, 0.1);
    if (choice == 2) body_set_asleep(lab->world, body.id, true);
}

// It leaves alone the bodies in slots below `first`.
static void edit_at_random(Lab *lab, Random *random, uint32_t first) {
    World *world = lab->world;
    BodyState a, b;
    uint32_t slots = world_body_slots(world) - first, choice = random_below(random, 14);
    bool found = world_body_in_slot(world, first + random_below(random, slots), &a) &&
                 world_body_in_slot(world, first + random_below(random, slots), &b) && a.id != b.id;
    uint32_t layer = random_below(random, LAYERS);
    bool flag = random_below(random, 3) > 0;
    switch (found ? choice : 0) {
    case 0: add_random_body(lab, random); break;
    case 1: body_destroy(world, a.id); break;
    case 2: body_teleport(world, a.id, random_place(random), b.rotation, flag); break;
    case 3: body_set_type(world, a.id, flag ? BODY_DYNAMIC : (BodyType)layer); break;
    case 4: change_colliders(lab, random, a.id); break;
    case 5: body_set_layer(world, a.id, layer); break;
    case 6: layer_set_collide(world, layer, 1 + random_below(random, LAYERS - 1), flag); break;
    case 7: pair_set_collide(world, a.id, b.id, flag); break;
    case 8: add_random_joint(lab, random, a, b); break;
    case 9:
        if (body_next_joint(world, a.id, 0)) joint_destroy(world, body_next_joint(world, a.id, 0));
        break;
    case 10: body_set_mass(world, a.id, flag ? 0 : 50); break;
    default: stir(lab, random, a); break;
    }
}

// A wall big enough to be shared between workers, and a tray with more items than there are colours.
static void add_large_islands(Lab *lab) {
    for (int row = 0; row < 32; row++)
        for (int i = 0; i < 32 - row; i++) lab_dynamic(lab, lab_cube(), (Position){i + row / 2.0 - 30, row + 0.5, 0});
    lab_dynamic(lab, shape_box((Vec3){3, 0.1F, 3}), (Position){0, 0.1, 10});
    for (int row = 0; row < 10; row++)
        for (int i = 0; i < 10; i++) lab_dynamic(lab, shape_sphere(0.2F), (Position){i * 0.5 - 2, 0.4, row * 0.5 + 8});
}

static uint32_t build(Lab *lab, Random *random, bool large) {
    surface_set(lab->world, 1, (Surface){.friction = 0.3F, .restitution = 0.8F});
    lab_static(lab, lab_grid(50, 2), (Position){0, 0, 0});
    if (large) add_large_islands(lab);
    uint32_t first = world_body_slots(lab->world);
    for (int i = 0; i < 100; i++) add_random_body(lab, random);
    return first;
}

TEST_ROUNDS(random_edits_leave_the_world_whole, 6) {
    Lab lab = lab_open();
    Random random = {(uint64_t)_i};
    uint32_t first = build(&lab, &random, false);
    for (int tick = 0; tick < 200; tick++) {
        for (uint32_t edits = random_below(&random, 6); edits > 0; edits--) edit_at_random(&lab, &random, first);
        audit_world(lab.world);
        lab_run(&lab, 1);
        audit_world(lab.world);
    }
    lab_close(&lab);
}

static void record_hashes(uint32_t threads, Simd simd, uint64_t hashes[TICKS]) {
    Lab lab = lab_open_with(threads, simd);
    Random random = {99};
    uint32_t first = build(&lab, &random, true);
    for (int tick = 0; tick < TICKS; tick++) {
        for (int i = 0; i < 4; i++) edit_at_random(&lab, &random, first);
        lab_run(&lab, 1);
        hashes[tick] = world_hash(lab.world);
    }
    lab_close(&lab);
}

TEST(threads_and_instruction_sets_cannot_change_a_bit) {
    static const uint32_t threads[] = {1, 2, 3, 8};
    uint64_t right[TICKS], hashes[TICKS];
    record_hashes(1, simd_best(), right);
    for (int run = 1; run < 4 + SIMD_COUNT; run++) {
        Simd simd = run < 4 ? simd_best() : (Simd)(run - 4);
        if (!simd_available(simd)) continue;
        record_hashes(threads[run % 4], simd, hashes);
        for (int tick = 0; tick < TICKS; tick++)
            ck_assert_msg(hashes[tick] == right[tick], "%s on %u threads differs at tick %d", simd_name(simd),
                          threads[run % 4], tick);
    }
}

TEST(the_hash_sees_the_least_change_but_no_label) {
    Lab lab = lab_open();
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){0, 0, 0});
    uint64_t before = world_hash(lab.world);
    body_set_user_id(lab.world, cube, 7);
    world_forget_changes(lab.world);
    EXPECT(world_hash(lab.world) == before);
    body_set_velocity(lab.world, cube, (Vec3){1e-15F, 0, 0}, (Vec3){0, 0, 0});
    EXPECT(world_hash(lab.world) != before);
    lab_close(&lab);
}
