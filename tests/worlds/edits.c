#include "tests/worlds/edits.h"

enum { LAYERS = 3, SURFACES = 4, TAGS = 3 };

Vec3 random_vec(Random *random, float size) {
    float x = random_between(random, -size, size), y = random_between(random, -size, size);
    return (Vec3){x, y, random_between(random, -size, size)};
}

static Position random_place(Random *random) {
    return position_add((Position){30, 2, 0}, vec_multiply(random_vec(random, 1), (Vec3){3, 1.5F, 3}));
}

Shape *random_shape(Random *random) {
    Vec3 points[12];
    ShapeError error;
    switch (random_below(random, 5)) {
    case 3: return shape_cylinder(random_between(random, 0.1F, 0.3F), 0.2F);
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

static bool one_in(Random *random, uint32_t count) {
    return random_below(random, count) == 0;
}

static void change_axes(Random *random, JointDef *def) {
    for (uint32_t i = 0; i < JOINT_AXES; i++) {
        JointAxis *axis = &def->axes[i];
        if (!(joint_open_axes(def->type) >> i & 1) || one_in(random, 2)) continue;
        if (one_in(random, 2)) axis->low = 0, axis->high = 0.6F * (float)random_below(random, 2);
        if (one_in(random, 4)) axis->friction = 5;
        if (one_in(random, 4)) axis->stiffness = 200, axis->damping = 1;
        if (one_in(random, 3)) axis->motor = (Motor){random_below(random, 4), 0.3F, 0.5F, 300, 100, 5, 2};
    }
    if (def->type == JOINT_CONE_TWIST) def->swing_limit[0] = 0.6F, def->swing_limit[1] = 0.3F;
    if (one_in(random, 4)) def->break_force = 500;
    def->collide_connected = one_in(random, 2);
    def->solver_order = random_below(random, 3);
}

static void add_random_joint(Lab *lab, Random *random, BodyState a, BodyState b) {
    if (one_in(random, 5)) a = (BodyState){.position = b.position, .rotation = QUAT_IDENTITY};
    JointDef def = joint_default_def((JointType)random_below(random, JOINT_TYPES), a.id, b.id);
    def.origin = a.position;
    def.frame_a.position = quat_unrotate(a.rotation, position_sub(b.position, a.position));
    def.frame_a.rotation = quat_normalize(quat_multiply(quat_inverse(a.rotation), b.rotation));
    if (!one_in(random, 4)) change_axes(random, &def);
    joint_create(lab->world, &def);
}

static void change_joint(Lab *lab, Random *random, JointId joint) {
    if (joint == 0) return;
    JointDef def = joint_definition(lab->world, joint);
    change_axes(random, &def);
    joint_set(lab->world, joint, &def);
}

static ColliderDef random_collider(Random *random) {
    ColliderDef part = collider_default_def(random_shape(random));
    part.pose.position = random_vec(random, 0.4F);
    part.surface = random_below(random, SURFACES);
    part.tag = random_below(random, TAGS);
    part.sensor = one_in(random, 4);
    part.enabled = !one_in(random, 8);
    if (one_in(random, 8)) part.surface_velocity = random_vec(random, 1);
    if (one_in(random, 8)) part.one_way = vec_normalize(random_vec(random, 1));
    return part;
}

static void change_colliders(Lab *lab, Random *random, BodyId body) {
    ColliderDef parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++) parts[i] = random_collider(random);
    uint32_t count = body_collider_count(lab->world, body);
    switch (random_below(random, count > 0 ? 4 : 2)) {
    case 0: body_set_colliders(lab->world, body, parts, random_below(random, 4)); break;
    case 1: body_add_collider(lab->world, body, parts); break;
    case 2: body_set_collider(lab->world, body, random_below(random, count), parts); break;
    default: body_remove_collider(lab->world, body, random_below(random, count)); break;
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++) shape_release(parts[i].shape);
}

static void change_options(Lab *lab, Random *random, BodyId body) {
    BodyOptions options = body_default_options();
    options.gravity_scale = random_between(random, 0, 2);
    if (one_in(random, 3)) options.translation_locks = random_below(random, 8);
    if (one_in(random, 3)) options.rotation_locks = random_below(random, 8);
    options.ccd = one_in(random, 3);
    options.ghost = one_in(random, 8);
    options.contact_events = !one_in(random, 4);
    options.solver_order = random_below(random, 4);
    body_set_options(lab->world, body, &options);
}

static void follow_at_random(Lab *lab, Random *random, BodyId body, BodyId leader) {
    uint32_t count = 0;
    const uint32_t *followers = body_followers(lab->world, body, &count);
    for (uint32_t i = 0; i < count; i++)
        if (followers[i] == body_slot(leader)) return;
    body_set_type(lab->world, body, BODY_KINEMATIC);
    FollowDef def = body_following(lab->world, body);
    if (!one_in(random, 3)) def.position_leader = one_in(random, 8) ? 0 : leader;
    if (!one_in(random, 3)) def.rotation_leader = one_in(random, 8) ? 0 : leader;
    def.offset = random_vec(random, 2);
    def.rotation_offset = quat_from_turn(random_vec(random, 2));
    def.world_offset = one_in(random, 2);
    def.looks = one_in(random, 3);
    body_follow(lab->world, body, &def);
}

static void change_tag_rule(Lab *lab, Random *random, uint32_t tag) {
    TagRule rule = (TagRule)random_below(random, 3);
    tag_set_rule(lab->world, tag, 1 + random_below(random, TAGS - 1), rule);
}

static void stir(Lab *lab, Random *random, BodyState body) {
    BodyType type = body_properties(lab->world, body.id).type;
    Vec3 push = random_vec(random, 100);
    uint32_t choice = random_below(random, 3);
    if (body.disabled) {
        body_set_enabled(lab->world, body.id, true);
        return;
    }
    if (type == BODY_KINEMATIC) body_move_to(lab->world, body.id, random_place(random), QUAT_IDENTITY, 0.3 * choice);
    if (type != BODY_DYNAMIC) return;
    if (choice == 0) body_apply_impulse(lab->world, body.id, push, &body.position, push);
    if (choice == 1) body_hold_force(lab->world, body.id, push, NULL, push, 0.1);
    if (choice == 2) body_set_asleep(lab->world, body.id, true);
}

void edit_at_random(Lab *lab, Random *random, uint32_t first) {
    World *world = lab->world;
    BodyState a, b;
    uint32_t slots = world_body_slots(world) - first, choice = random_below(random, 29);
    bool found = world_body_in_slot(world, first + random_below(random, slots), &a) &&
                 world_body_in_slot(world, first + random_below(random, slots), &b) && a.id != b.id;
    uint32_t layer = random_below(random, LAYERS);
    bool flag = random_below(random, 3) > 0;
    switch (found ? choice : 0) {
    case 0: add_random_body(lab, random); break;
    case 1: body_destroy(world, a.id); break;
    case 2: body_teleport(world, a.id, random_place(random), b.rotation, flag); break;
    case 3: body_set_type(world, a.id, flag ? BODY_DYNAMIC : (BodyType)layer); break;
    case 11:
    case 12:
    case 4: change_colliders(lab, random, a.id); break;
    case 5: body_set_layer(world, a.id, layer); break;
    case 6: layer_set_collide(world, layer, 1 + random_below(random, LAYERS - 1), flag); break;
    case 7: pair_set_collide(world, a.id, b.id, flag); break;
    case 24:
    case 25:
    case 8: add_random_joint(lab, random, a, b); break;
    case 9:
        if (body_next_joint(world, a.id, 0)) joint_destroy(world, body_next_joint(world, a.id, 0));
        break;
    case 10: body_set_mass(world, a.id, flag ? 0 : 50); break;
    case 13:
    case 14:
    case 15: change_options(lab, random, a.id); break;
    case 16: body_set_enabled(world, a.id, flag); break;
    case 17: body_set_lifetime(world, a.id, 0.2 * layer, flag ? EXPIRY_FREEZE : EXPIRY_REMOVE); break;
    case 18: change_tag_rule(lab, random, layer); break;
    case 19: surface_set(world, 3, (Surface){.friction = 1, .liquid = flag}); break;
    case 20: body_drop_through(world, a.id); break;
    case 26: change_joint(lab, random, body_next_joint(world, a.id, 0)); break;
    case 27:
    case 28: follow_at_random(lab, random, a.id, b.id); break;
    default: stir(lab, random, a); break;
    }
}

void add_large_islands(Lab *lab) {
    for (int row = 0; row < 32; row++)
        for (int i = 0; i < 32 - row; i++) lab_dynamic(lab, lab_cube(), (Position){i + row / 2.0 - 30, row + 0.5, 0});
    lab_dynamic(lab, shape_box((Vec3){3, 0.1F, 3}), (Position){0, 0.1, 10});
    for (int row = 0; row < 10; row++)
        for (int i = 0; i < 10; i++) lab_dynamic(lab, shape_sphere(0.2F), (Position){i * 0.5 - 2, 0.4, row * 0.5 + 8});
}

uint32_t build_for_edits(Lab *lab, Random *random, bool large) {
    surface_set(lab->world, 1, (Surface){.friction = 0.3F, .restitution = 0.8F});
    surface_set(lab->world, 2,
                (Surface){.static_friction = 1, .rolling_resistance = 0.1F, .spinning_resistance = 0.1F});
    surface_set(lab->world, 3, (Surface){.liquid = true});
    lab_static(lab, lab_grid(50, 2), (Position){0, 0, 0});
    if (large) add_large_islands(lab);
    uint32_t first = world_body_slots(lab->world);
    for (int i = 0; i < 100; i++) add_random_body(lab, random);
    return first;
}
