// Making a board's bodies, joints and drives, moving them, and aiming the drives.
#include "daemon/rigs/skateboard/board.h"

// Parts

static BoardPart parent_of(BoardPart part) {
    return part < PART_FRONT_LEFT_WHEEL ? PART_DECK : FIRST_TRUCK + (part - FIRST_WHEEL) / 2;
}

static float mass_of(const BoardDef *def, BoardPart part) {
    return part == PART_DECK ? def->deck.mass : part < PART_FRONT_LEFT_WHEEL ? def->truck.mass : def->wheel.mass;
}

static ColliderDef collider_of(Shape *shape, Pose pose, uint32_t surface) {
    ColliderDef collider = collider_default_def(shape);
    collider.pose = pose;
    collider.surface = surface;
    return collider;
}

// `end` is 1 for the nose and -1 for the tail. Its underside starts at the edge of the middle's, so nothing snags.
static ColliderDef kick_of(const DeckDef *deck, float end) {
    Vec3 half = {deck->width / 2, deck->thickness / 2, deck->kick_length / 2};
    Quat raised = quat_from_turn((Vec3){-end * deck->kick_angle, 0, 0});
    Vec3 centre =
        vec_add((Vec3){0, -half.y, end * deck->length / 2}, quat_rotate(raised, (Vec3){0, half.y, end * half.z}));
    return collider_of(shape_box(half), (Pose){centre, raised}, deck->surface);
}

// Each shape is one reference.
static uint32_t colliders_of(const BoardDef *def, BoardPart part, ColliderDef colliders[DECK_COLLIDERS]) {
    if (part >= PART_FRONT_LEFT_WHEEL) {
        colliders[0] = collider_of(shape_sphere(def->wheel.radius), POSE_IDENTITY, def->wheel.surface);
        return 1;
    }
    if (part != PART_DECK) {
        Pose across = {.rotation = quat_normalize((Quat){0, 0, 1, 1})};
        colliders[0] =
            collider_of(shape_capsule(def->truck.radius, def->truck.half_length), across, def->truck.surface);
        return 1;
    }
    const DeckDef *deck = &def->deck;
    Vec3 half = {deck->width / 2, deck->thickness / 2, deck->length / 2};
    colliders[DECK_MIDDLE] = collider_of(shape_box(half), POSE_IDENTITY, deck->surface);
    if (deck->kick_length == 0) return 1;
    colliders[DECK_NOSE] = kick_of(deck, 1);
    colliders[DECK_TAIL] = kick_of(deck, -1);
    return DECK_COLLIDERS;
}

// A truck's collider is only its hanger. Its mass is spread over a block that reaches from wheel to wheel, and up to
// the deck.
static MassOverrides spread_of(const BoardDef *def, BoardPart part) {
    if (part != PART_FRONT_TRUCK && part != PART_REAR_TRUCK) return (MassOverrides){0};
    float across = 2 * (def->wheel.offset + def->wheel.radius), high = board_height(def), share = def->truck.mass / 12;
    float about_axle = share * 2 * high * high, other = share * (across * across + high * high);
    return (MassOverrides){.has_inertia = true, .inertia = {{about_axle, 0, 0}, {0, other, 0}, {0, 0, other}}};
}

static void release_shapes(const ColliderDef *colliders, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) shape_release(colliders[i].shape);
}

static Placement place_of(const BoardDef *def, BoardPart part, Placement deck) {
    return placement_compose(deck, (Pose){board_part_position(def, part), QUAT_IDENTITY});
}

static BodyId create_part(World *world, const BoardDef *def, BoardPart part, Placement deck, BodyDef body) {
    ColliderDef colliders[DECK_COLLIDERS];
    BodyOptions options = body_default_options();
    options.solver_order = 1 + part;
    Placement place = place_of(def, part, deck);
    body.position = place.position;
    body.rotation = place.rotation;
    body.mass = mass_of(def, part);
    body.colliders = colliders;
    body.collider_count = colliders_of(def, part, colliders);
    body.options = &options;
    MassOverrides spread = spread_of(def, part);
    body.overrides = spread.has_inertia ? &spread : NULL;
    BodyId id = body_create(world, &body);
    release_shapes(colliders, body.collider_count);
    return id;
}

// Joints and drives

// Its +X is the truck's pivot axis, which rises toward its own end of the board.
static Quat pivot_frame(const BoardDef *def, uint32_t truck) {
    Quat along = quat_normalize((Quat){0, -1, 0, 1});
    float angle = truck == 0 ? -def->truck.pivot_angle : def->truck.pivot_angle;
    return quat_normalize(quat_multiply(quat_from_turn((Vec3){angle, 0, 0}), along));
}

static void fit_hinge(const BoardDef *def, BoardPart part, JointDef *hinge) {
    Vec3 anchor = vec_sub(board_part_position(def, part), board_part_position(def, parent_of(part)));
    bool is_truck = parent_of(part) == PART_DECK;
    Quat frame = is_truck ? pivot_frame(def, part - FIRST_TRUCK) : QUAT_IDENTITY;
    hinge->frame_a = (Pose){anchor, frame};
    hinge->frame_b = (Pose){{0, 0, 0}, frame};
    if (!is_truck) return;
    hinge->axes[TURN_X].low = -def->truck.max_twist;
    hinge->axes[TURN_X].high = def->truck.max_twist;
}

static Quat twisted_frame(const BoardDef *def, uint32_t truck, float twist) {
    return quat_normalize(quat_multiply(pivot_frame(def, truck), quat_from_turn((Vec3){twist, 0, 0})));
}

// It has strength only about the pivot, since the hinge holds the rest.
static void fit_truck_drive(const BoardDef *def, uint32_t truck, JointDef *drive) {
    Quat straight = twisted_frame(def, truck, 0);
    drive->frame_a = (Pose){board_part_position(def, FIRST_TRUCK + truck), straight};
    drive->frame_b = (Pose){{0, 0, 0}, straight};
    for (int axis = TURN_X; axis <= TURN_Z; axis++)
        drive->axes[axis].motor = (Motor){MOTOR_HARD, .max_force = axis == TURN_X ? def->truck.strength : 0,
                                          .max_speed = def->truck.max_speed};
}

static JointDef joint_between(JointType type, BodyId a, BodyId b, uint32_t order, uint64_t user_id) {
    JointDef def = joint_default_def(type, a, b);
    def.solver_order = order;
    def.user_id = user_id;
    return def;
}

Board board_create(World *world, const BoardDef *def, Placement deck, uint32_t layer, uint64_t user_id) {
    Board board = {.def = *def};
    const BodyId *bodies = board.bodies;
    BodyDef body = body_default_def();
    body.layer = layer;
    body.user_id = user_id;
    for (BoardPart part = 0; part < BOARD_PARTS; part++) board.bodies[part] = create_part(world, def, part, deck, body);
    uint32_t order = 0;
    for (BoardPart part = 1; part < BOARD_PARTS; part++) {
        JointDef hinge = joint_between(JOINT_HINGE, bodies[parent_of(part)], bodies[part], ++order, user_id);
        fit_hinge(def, part, &hinge);
        board.joints[part - 1] = joint_create(world, &hinge);
    }
    for (uint32_t truck = 0; truck < BOARD_TRUCKS; truck++) {
        JointDef drive = joint_between(JOINT_DRIVE, bodies[PART_DECK], bodies[FIRST_TRUCK + truck], ++order, user_id);
        fit_truck_drive(def, truck, &drive);
        board.truck_drives[truck] = joint_create(world, &drive);
    }
    JointDef steady = joint_between(JOINT_DRIVE, 0, bodies[PART_DECK], ++order, user_id);
    steady.origin = deck.position;
    board.steady_drive = joint_create(world, &steady);
    // At a full tilt the default deck dips into its wheels, as a real one does into their wells.
    for (uint32_t wheel = 0; wheel < BOARD_WHEELS; wheel++)
        pair_set_collide(world, bodies[PART_DECK], bodies[FIRST_WHEEL + wheel], false);
    return board;
}

static void refit_part(World *world, const Board *board, BoardPart part) {
    BodyId body = board->bodies[part];
    if (!body_exists(world, body)) return;
    ColliderDef colliders[DECK_COLLIDERS];
    uint32_t count = colliders_of(&board->def, part, colliders);
    body_set_colliders(world, body, colliders, count);
    release_shapes(colliders, count);
    body_set_mass(world, body, mass_of(&board->def, part));
    MassOverrides spread = spread_of(&board->def, part);
    if (spread.has_inertia) body_set_mass_overrides(world, body, &spread);
    if (part == PART_DECK || !joint_exists(world, board->joints[part - 1])) return;
    JointDef hinge = joint_definition(world, board->joints[part - 1]);
    fit_hinge(&board->def, part, &hinge);
    joint_set(world, board->joints[part - 1], &hinge);
}

static bool have_same_layout(const BoardDef *a, const BoardDef *b) {
    return a->truck.wheelbase == b->truck.wheelbase && a->truck.drop == b->truck.drop &&
           a->truck.pivot_angle == b->truck.pivot_angle && a->wheel.offset == b->wheel.offset &&
           a->wheel.radius == b->wheel.radius;
}

void board_redefine(World *world, Board *board, const BoardDef *def) {
    BoardDef old = board->def;
    board->def = *def;
    for (BoardPart part = 0; part < BOARD_PARTS; part++) refit_part(world, board, part);
    for (uint32_t truck = 0; truck < BOARD_TRUCKS; truck++) {
        if (!joint_exists(world, board->truck_drives[truck])) continue;
        JointDef drive = joint_definition(world, board->truck_drives[truck]);
        fit_truck_drive(def, truck, &drive);
        joint_set(world, board->truck_drives[truck], &drive);
    }
    if (have_same_layout(&old, def) || !body_exists(world, board->bodies[PART_DECK])) return;
    BodyState deck = body_state(world, board->bodies[PART_DECK]);
    Pose raised = {{0, board_height(def) - board_height(&old), 0}, QUAT_IDENTITY};
    board_teleport(world, board, placement_compose((Placement){deck.position, deck.rotation}, raised), true);
}

bool board_has_part(const World *world, const Board *board, BoardPart part) {
    BodyId body = board->bodies[part];
    return body_exists(world, body) && body_type(world, body) == BODY_DYNAMIC && !body_state(world, body).disabled;
}

bool board_is_asleep(const World *world, const Board *board) {
    for (BoardPart part = 0; part < BOARD_PARTS; part++) {
        if (!body_exists(world, board->bodies[part])) continue;
        BodyState state = body_state(world, board->bodies[part]);
        if (!state.asleep && !state.disabled && body_type(world, state.id) == BODY_DYNAMIC) return false;
    }
    return true;
}

bool board_owns(const Board *board, BodyId body) {
    for (BoardPart part = 0; part < BOARD_PARTS; part++)
        if (board->bodies[part] == body) return true;
    return false;
}

void board_teleport(World *world, const Board *board, Placement deck, bool keep_velocity) {
    Quat turn = QUAT_IDENTITY;
    if (body_exists(world, board->bodies[PART_DECK]))
        turn = quat_multiply(deck.rotation, quat_inverse(body_state(world, board->bodies[PART_DECK]).rotation));
    for (BoardPart part = 0; part < BOARD_PARTS; part++) {
        BodyId body = board->bodies[part];
        if (!body_exists(world, body)) continue;
        BodyState old = body_state(world, body);
        Placement to = place_of(&board->def, part, deck);
        body_teleport(world, body, to.position, to.rotation, keep_velocity);
        if (keep_velocity && body_type(world, body) == BODY_DYNAMIC)
            body_set_velocity(world, body, quat_rotate(turn, old.velocity), quat_rotate(turn, old.angular_velocity));
    }
}

void board_launch(World *world, const Board *board, Vec3 velocity, Vec3 angular_velocity) {
    if (!body_exists(world, board->bodies[PART_DECK])) return;
    Position centre = body_centre_of_mass(world, board->bodies[PART_DECK]);
    Vec3 up = quat_rotate(body_state(world, board->bodies[PART_DECK]).rotation, (Vec3){0, 1, 0});
    for (BoardPart part = 0; part < BOARD_PARTS; part++) {
        if (!board_has_part(world, board, part)) continue;
        BodyId body = board->bodies[part];
        Vec3 arm = position_sub(body_centre_of_mass(world, body), centre);
        Vec3 own = vec_add(velocity, vec_cross(angular_velocity, arm)), spin = angular_velocity;
        if (part >= PART_FRONT_LEFT_WHEEL) {
            Vec3 axle = quat_rotate(body_state(world, body).rotation, (Vec3){1, 0, 0});
            spin = vec_add_scaled(spin, axle, vec_dot(own, vec_cross(axle, up)) / board->def.wheel.radius);
        }
        body_set_velocity(world, body, own, spin);
    }
}

void board_aim_truck(World *world, const Board *board, uint32_t truck, float twist) {
    if (!joint_exists(world, board->truck_drives[truck])) return;
    JointDef drive = joint_definition(world, board->truck_drives[truck]);
    Quat frame = twisted_frame(&board->def, truck, twist);
    if (quat_equal(frame, drive.frame_a.rotation)) return;
    drive.frame_a.rotation = frame;
    joint_set(world, board->truck_drives[truck], &drive);
}

float board_twist(const World *world, const Board *board, uint32_t truck) {
    JointId hinge = board->joints[FIRST_TRUCK + truck - 1];
    return joint_exists(world, hinge) ? joint_bearing(world, hinge, TURN_X).position : 0;
}

void board_steady(World *world, const Board *board, const DeckAim *aim) {
    if (!joint_exists(world, board->steady_drive)) return;
    JointDef drive = joint_definition(world, board->steady_drive);
    if (!aim) {
        if (drive.axes[TURN_X].motor.mode == MOTOR_OFF) return;
        for (int axis = TURN_X; axis <= TURN_Z; axis++) drive.axes[axis].motor.mode = MOTOR_OFF;
    } else {
        const float spins[] = {aim->spin.x, aim->spin.y, aim->spin.z};
        const float shares[] = {aim->shares.x, aim->shares.y, aim->shares.z};
        drive.frame_a.rotation = aim->rotation;
        for (int axis = TURN_X; axis <= TURN_Z; axis++)
            drive.axes[axis].motor = (Motor){aim->stiffness > 0 || aim->damping > 0 ? MOTOR_SOFT : MOTOR_HARD,
                                             .velocity = spins[axis],
                                             .max_force = shares[axis] * board->def.steady_strength,
                                             .stiffness = aim->stiffness,
                                             .damping = aim->damping,
                                             .max_speed = aim->max_speed > 0 ? aim->max_speed : NO_LIMIT};
    }
    joint_set(world, board->steady_drive, &drive);
}
