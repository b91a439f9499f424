#include "tests/worlds/samples.h"

#include "daemon/rigs/ragdoll/human.h"
#include "tests/worlds/crowd.h"
#include "tests/worlds/drapes.h"
#include "tests/worlds/edits.h"
#include "tests/worlds/terrain.h"

static void build_edits(Trial *trial) {
    trial->first_loose = build_for_edits(&trial->lab, &trial->random, true);
}

static void edit(Trial *trial, uint32_t phase) {
    (void)phase;
    for (int i = 0; i < 4; i++) edit_at_random(&trial->lab, &trial->random, trial->first_loose);
}

// Puts the bodies back as they began.
static void restart(Trial *trial, uint32_t phase) {
    for (uint32_t i = 0; phase == 0 && i < trial->starts.count; i++) {
        const BodyState *start = &trial->starts.items[i];
        if (body_type(trial->lab.world, start->id) == BODY_STATIC) continue;
        body_teleport(trial->lab.world, start->id, start->position, start->rotation, false);
        body_set_velocity(trial->lab.world, start->id, start->velocity, start->angular_velocity);
    }
}

// The same for a sample that is costly, and so is put to sleep once it has shown all that it has.
static void restart_briefly(Trial *trial, uint32_t phase) {
    restart(trial, phase);
    for (uint32_t i = 0; phase == trial->sample->ticks && i < trial->starts.count; i++) {
        BodyId body = trial->starts.items[i].id;
        BodyType type = body_type(trial->lab.world, body);
        if (type == BODY_KINEMATIC) body_set_velocity(trial->lab.world, body, (Vec3){0, 0, 0}, (Vec3){0, 0, 0});
        if (type == BODY_DYNAMIC) body_set_asleep(trial->lab.world, body, true);
    }
}

static void build_crowd(Trial *trial) {
    add_crowd(&trial->lab, &trial->random);
}

static void build_walls(Trial *trial) {
    lab_floor(&trial->lab);
    add_large_islands(&trial->lab);
}

// A bowl with ridges both ways.
static float rough_height(float x, float z) {
    return 0.04F * (x * x + z * z) + 0.2F * fabsf(x - floorf(x) - 0.5F) + 0.2F * fabsf(z - floorf(z) - 0.5F);
}

static void add_terrain(Trial *trial, ShapeType type) {
    lab_static(&trial->lab, terrain_shape(type, 32, rough_height), (Position){-8, 0, -8});
}

static void add_heap(Trial *trial) {
    for (int i = 0; i < 36; i++) {
        int column = i % 3, row = i / 3 % 3, layer = i / 9;
        BodyDef def = lab_def(BODY_DYNAMIC, (Position){0.7 * (column - 1), 0.8 + 0.7 * layer, 0.7 * (row - 1)});
        def.rotation = quat_from_turn(random_vec(&trial->random, 2));
        def.angular_velocity = random_vec(&trial->random, 3);
        BodyId body = lab_add(&trial->lab, def, random_shape(&trial->random));
        LAB_SET_OPTION(&trial->lab, body, contact_events, true);
    }
}

static void build_mesh(Trial *trial) {
    add_terrain(trial, SHAPE_MESH);
    add_heap(trial);
}

static void build_heightfield(Trial *trial) {
    add_terrain(trial, SHAPE_HEIGHTFIELD);
    add_heap(trial);
}

// Stacks that sag under ever heavier tops, and the lightest of which soon sleep.
static void build_stacks(Trial *trial) {
    lab_floor(&trial->lab);
    float top = 1;
    for (int stack = 0; stack < 4; stack++, top *= 10)
        for (int level = 0; level < 3; level++) {
            BodyDef def = lab_def(BODY_DYNAMIC, (Position){2 * stack - 3, level + 0.5, 0});
            def.mass = level == 2 ? top : 1;
            lab_add(&trial->lab, def, stack % 2 ? shape_cylinder(0.5F, 0.5F) : lab_cube());
        }
}

// Heavy bodies land askew on light ones, some of which roll.
static void build_wedges(Trial *trial) {
    Lab *lab = &trial->lab;
    lab_floor(lab);
    uint32_t rough = lab_surface(lab, (Surface){.friction = 0.8F, .restitution = 0.3F, .rolling_resistance = 0.05F});
    for (int i = 0; i < 18; i++) {
        int site = i / 3, level = i % 3;
        BodyDef def = lab_def(BODY_DYNAMIC, (Position){4 * site - 10, 0.5 + 1.1 * level, 0});
        def.mass = level == 2 ? 20.0F * (float)(site + 1) : 1;
        if (level == 2) def.rotation = quat_from_turn(random_vec(&trial->random, 0.1F));
        ColliderDef collider = collider_default_def(i % 4 == 1 ? shape_sphere(0.5F) : lab_cube());
        collider.surface = site % 2 ? rough : 0;
        lab_add_with(lab, def, collider);
    }
}

// Three links that start level, from a point in the air. A heavy end makes it a demanding tree.
static void add_chain(Trial *trial, JointType type, Position from, bool loaded, float end_mass) {
    BodyId last = 0;
    for (int i = 0; i < 3; i++) {
        BodyDef def = lab_def(BODY_DYNAMIC, position_add(from, (Vec3){0.25F + 0.5F * (float)i, 0, 0}));
        def.mass = i == 2 ? end_mass : 1;
        def.angular_velocity = random_vec(&trial->random, 2);
        BodyId link = lab_add(&trial->lab, def, shape_box((Vec3){0.2F, 0.05F, 0.08F}));
        JointDef joint = joint_default_def(type, last, link);
        joint.origin = from;
        joint.frame_a.position.x = last ? 0.25F : 0;
        joint.frame_b.position.x = -0.25F;
        if (loaded) lab_load_axes(&joint);
        joint_create(trial->lab.world, &joint);
        last = link;
    }
}

static void build_joints(Trial *trial) {
    lab_floor(&trial->lab);
    for (JointType type = 0; type < JOINT_TYPES; type++) {
        add_chain(trial, type, (Position){-4, 1.5, type - 4.0}, false, 1);
        add_chain(trial, type, (Position){2, 1.5, type - 4.0}, true, type % 2 ? 200 : 1);
    }
    add_chain(trial, JOINT_BALL, (Position){-1, 3, 0}, false, 200);
}

// The numbers in which trees of one form can differ.
static void vary_joint(Random *random, JointDef *joint) {
    lab_load_axes(joint);
    for (JointAxis *axis = joint->axes; axis < joint->axes + JOINT_AXES; axis++) {
        if (axis->motor.mode == MOTOR_OFF) continue;
        axis->motor.mode = (MotorMode)random_below(random, 4);
        axis->motor.max_force *= random_between(random, 0.1F, 10);
        if (random_below(random, 2)) axis->stiffness = axis->damping = 0;
        if (random_below(random, 6) == 0) axis->low = axis->high = 0;
    }
    if (random_below(random, 2)) joint->break_force = random_between(random, 500, 20000);
}

// A trunk with two branches, which is held from a point in the air or is thrown at the floor.
static void add_fork(Trial *trial, JointType trunk_type, JointType branch_type, Position place, bool held) {
    Random *random = &trial->random;
    BodyId trunk = 0;
    for (int i = 0; i < 3; i++) {
        Vec3 offset = {i == 0 ? 0 : 0.6F, 0, i == 0 ? 0 : 0.6F * ((float)i - 1.5F)};
        BodyDef def = lab_def(BODY_DYNAMIC, position_add(place, offset));
        def.mass = i == 2 ? 40 : random_between(random, 1, 2);
        def.velocity = held ? random_vec(random, 2) : (Vec3){0, random_between(random, -15, 0), 0};
        def.angular_velocity = random_vec(random, 4);
        BodyId body = lab_add(&trial->lab, def, shape_box((Vec3){0.2F, 0.05F, 0.08F}));
        JointDef joint = joint_default_def(i == 0 ? trunk_type : branch_type, trunk, body);
        joint.origin = place;
        joint.frame_a.position = vec_scale(offset, 0.5F);
        // Some begin torn.
        joint.frame_b.position = vec_scale(offset, random_below(random, 12) ? -0.5F : -0.8F);
        if (joint.type != JOINT_BALL) vary_joint(random, &joint);
        if (held || i > 0) joint_create(trial->lab.world, &joint);
        if (i == 0) trunk = body;
    }
}

// Trees that share lanes, and of which each goes its own way.
static void build_trees(Trial *trial) {
    static const JointType types[][2] = {
        {JOINT_SLIDER, JOINT_HINGE}, {JOINT_BALL, JOINT_CONE_TWIST}, {JOINT_FIXED, JOINT_BALL}};
    lab_floor(&trial->lab);
    for (int form = 0; form < 3; form++)
        for (int copy = 0; copy < 9; copy++)
            add_fork(trial, types[form][0], types[form][1], (Position){3 * form - 3, 1.5, 2 * copy - 8}, form < 2);
}

// Pairs that are shot at each other, with `ccd` and without, between thin walls and over a turning bar.
static void build_bullets(Trial *trial) {
    Lab *lab = &trial->lab;
    add_terrain(trial, SHAPE_MESH);
    for (int side = -1; side <= 1; side += 2)
        lab_static(lab, shape_box((Vec3){0.02F, 9, 9}), (Position){6.0 * side, 0, 0});
    BodyDef bar = lab_def(BODY_KINEMATIC, (Position){0, 0.6, 0});
    bar.angular_velocity.y = 3;
    lab_add(lab, bar, shape_box((Vec3){2, 0.1F, 0.1F}));
    for (int i = 0; i < 20; i++) {
        int row = i / 2, side = i % 2 ? 1 : -1;
        BodyDef def = lab_def(BODY_DYNAMIC, (Position){4.0 * side, 3, row - 4.5});
        def.velocity = vec_add((Vec3){-90.0F * (float)side, -10, 0}, random_vec(&trial->random, 8));
        def.angular_velocity = random_vec(&trial->random, 20);
        BodyId body = lab_add(lab, def, random_shape(&trial->random));
        LAB_SET_OPTION(lab, body, ccd, row % 3 > 0);
    }
}

static void build_ragdolls(Trial *trial) {
    add_terrain(trial, SHAPE_HEIGHTFIELD);
    Human human;
    human_init(&human);
    for (RagdollMode mode = RAGDOLL_ANIMATED; mode <= RAGDOLL_SIMPLE; mode++) {
        Placement place = {{0.6 * mode - 1, 0.4, 0}, quat_from_turn(random_vec(&trial->random, 0.4F))};
        RagdollDef def = {.bones = human.bones, .bone_count = HUMAN_BONES, .place = place};
        Ragdoll ragdoll = ragdoll_create(trial->lab.world, &def);
        ragdoll_set_mode(trial->lab.world, &ragdoll, mode);
        array_push(&trial->ragdolls, ragdoll);
    }
    human_free(&human);
}

static void pose_and_shove(Trial *trial, uint32_t phase) {
    for (uint32_t i = 0; phase % 30 == 0 && i < trial->ragdolls.count; i++) {
        Ragdoll *ragdoll = &trial->ragdolls.items[i];
        BoneTarget targets[HUMAN_BONES] = {0};
        for (uint32_t bone = 1; bone < HUMAN_BONES; bone++)
            targets[bone] =
                (BoneTarget){.place.rotation = quat_from_turn(random_vec(&trial->random, 0.5F)), .has_rotation = true};
        ragdoll_pose(ragdoll, &(RagdollPose){.space = SPACE_PARENT, .bones = targets, .seconds = 0.4});
        if (ragdoll->mode == RAGDOLL_ANIMATED) continue;
        ragdoll_apply_impulse(trial->lab.world, ragdoll, random_vec(&trial->random, 100), NULL, (Vec3){0, 5, 0});
    }
}

// Cars of each kind, dropped about a turning deck and a loose plank, with a crate beside a solid wheel of each.
static void build_cars(Trial *trial) {
    Lab *lab = &trial->lab;
    lab_floor(lab);
    add_terrain(trial, SHAPE_HEIGHTFIELD);
    BodyDef deck = lab_def(BODY_KINEMATIC, (Position){12, 0.1, 0});
    deck.angular_velocity.y = 0.5F;
    lab_add(lab, deck, shape_box((Vec3){4, 0.1F, 4}));
    lab_dynamic(lab, shape_box((Vec3){4, 0.05F, 3}), (Position){-12, 0.05, 0});
    for (uint32_t i = 0; i < 9; i++) {
        CarPlan plan = car_plan((Position){3.5 * i - 14, i % 3 ? 0.6 : 2, 0});
        plan.spec.differential = (Differential)(i % 3);
        plan.chassis.velocity = random_vec(&trial->random, 3);
        for (int wheel = 0; wheel < CAR_WHEELS; wheel++) plan.wheels[wheel].by_shape = i % 2;
        plan.wheels[0].solid = true;
        plan.wheels[3].break_load = 15000;
        array_push(&trial->cars, car_build(lab->world, plan));
        lab_dynamic(lab, shape_box((Vec3){0.2F, 0.2F, 0.2F}),
                    position_add(plan.chassis.position, (Vec3){1.12F, 0.2F, 1.3F}));
    }
}

static void drive_about(Trial *trial, uint32_t phase) {
    if (phase == 0) restart(trial, phase);
    for (uint32_t i = 0; phase % 15 == 0 && i < trial->cars.count; i++) {
        Vec3 pedals = random_vec(&trial->random, 1);
        vehicle_set_input(trial->lab.world, &trial->cars.items[i],
                          (VehicleInput){pedals.x, pedals.y, .handbrake = pedals.z > 0.5F ? 1 : 0});
    }
}

static void build_characters(Trial *trial) {
    add_terrain(trial, SHAPE_HEIGHTFIELD);
    BodyDef table = lab_def(BODY_KINEMATIC, (Position){0, 0.2, 0});
    table.angular_velocity = (Vec3){0, 1, 0};
    lab_add(&trial->lab, table, shape_box((Vec3){1, 0.2F, 1}));
    for (int i = 0; i < 12; i++) {
        int row = i / 4;
        CharacterDef def = character_default_def();
        def.position = (Position){0.8 * (i % 4) - 1.2, 0.6, 0.8 * row - 0.8};
        troupe_add(&trial->troupe, &trial->lab, &def);
        lab_dynamic(&trial->lab, random_shape(&trial->random), position_add(def.position, (Vec3){0.3F, 2.6F, 0.3F}));
    }
}

// Each is drawn back toward the middle, and so stays on the ground and among the others.
static void steer_about(Trial *trial, uint32_t phase) {
    for (uint32_t i = phase % 15; i < trial->troupe.characters.count; i += 15) {
        Character *character = &trial->troupe.characters.items[i];
        character->input.velocity = vec_sub(random_vec(&trial->random, 2), lab_place(&trial->lab, character->body));
        character->input.jump = random_below(&trial->random, 3) ? 0.0F : 2.6F;
    }
}

enum { PARK_LANES = 6 };

// Level, and from z = 2 a transition.
static float ramp_height(float x, float z) {
    (void)x;
    return z > 2 ? 0.15F * (z - 2) * (z - 2) : 0;
}

static Placement lane_start(uint32_t lane) {
    return (Placement){{2.0 * lane - 5, 0, 0}, QUAT_IDENTITY};
}

// Every other board has a rider, and the last two are to meet a wall.
static void build_boards(Trial *trial) {
    Lab *lab = &trial->lab;
    lab_static(lab, terrain_shape(SHAPE_MESH, 32, ramp_height), (Position){-8, 0, -8});
    lab_static(lab, shape_box((Vec3){1.8F, 1, 0.1F}), (Position){4, 1, 2});
    BoardDef def = lab_board_def(lab);
    for (uint32_t i = 0; i < PARK_LANES; i++)
        array_push(&trial->boards, park_board_build(lab->world, &def, lane_start(i), i % 2));
}

// The first two pump and carve up the ramp, and the next two jump and spin, then slide and hold a manual.
static void skate_about(Trial *trial, uint32_t phase) {
    for (uint32_t i = 0; i < trial->boards.count; i++) {
        ParkBoard *board = &trial->boards.items[i];
        ControllerInput *input = &board->skateboard.controller.input;
        if (phase == 0) {
            *input = (ControllerInput){.push = i < 2 ? 1 : 0, .pump = 1, .jump_sequence = input->jump_sequence};
            board->skateboard.steering_input.turn = i < 2 ? -0.3F : 0;
            park_board_reset(trial->lab.world, board, lane_start(i), (Vec3){0, 0, i / 2 == 1 ? 2 : 6});
        }
        if (i / 2 != 1) continue;
        input->jump_sequence += phase == 3;
        input->spin = phase < 20 ? 0.2F : 0;
        input->manual = phase > 35 && phase < 45 ? 1 : 0;
        input->slide = phase > 48 ? 1 : 0;
    }
}

const Sample SAMPLES[] = {
    {"edits", build_edits, edit, 48, true},
    {"walls", build_walls, restart, 2, false},
    {"crowd", build_crowd, restart_briefly, CROWD_TICKS, false},
    {"mesh", build_mesh, restart, 60, false},
    {"heightfield", build_heightfield, restart, 60, false},
    {"stacks", build_stacks, restart, SAMPLE_PERIOD + 10, false},
    {"wedges", build_wedges, restart, 30, false},
    {"joints", build_joints, restart, 30, false},
    {"trees", build_trees, restart, 20, false},
    {"bullets", build_bullets, restart, 30, false},
    {"ragdolls", build_ragdolls, pose_and_shove, 70, false},
    {"cars", build_cars, drive_about, 60, false},
    {"characters", build_characters, steer_about, 70, false},
    {"skateboards", build_boards, skate_about, 60, false},
    {"drapes", build_drapes, stir_drapes, 24, false},
    {0},
};
