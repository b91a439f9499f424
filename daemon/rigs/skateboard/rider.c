// Getting a rider on and off, and aiming its muscles and its feet.
#include "daemon/rigs/skateboard/rider_parts.h"

#include <string.h>

// A hip or a knee is at least this stiff and this strong, of the rider's weight times a leg's length.
#define LEG_STIFFNESS 4.0F
#define LEG_STRENGTH 1.0F
// The same for an ankle, which holds the deck under it in the air. On the ground it leaves the deck to the trucks.
#define ANKLE_STIFFNESS 0.5F
#define ANKLE_STRENGTH 0.15F
// s: the damping of those, over their stiffness.
#define MUSCLE_LAG 0.06F

// A foot's drive: rad/s with the whole rider on it, and its strength in the rider's weights.
#define FOOT_FREQUENCY 100.0F
#define FOOT_STRENGTH 10.0F

// Of a leg's length: a foot that is further than this from its place has been torn off.
#define MOST_FOOT_GAP 0.25F
// The cosine of the widest angle between the deck's up and the way from the feet to the pelvis.
#define TOPPLED 0.35F

Rider rider_make(const uint32_t bones[RIDER_ROLES]) {
    Rider rider = {.up = {0, 1, 0}};
    memcpy(rider.bones, bones, sizeof rider.bones);
    return rider;
}

static Muscle muscle_of(const Rider *rider, float stiffness, float strength) {
    float torque = rider->mass * EARTH_GRAVITY * rider->leg_length;
    return (Muscle){stiffness * torque, stiffness * torque * MUSCLE_LAG, strength * torque};
}

// The legs, and whatever joins them to the root, carry the whole body. A definition sizes them for their own weight.
static void aim_joints(World *world, Ragdoll *ragdoll, const Rider *rider, float rate) {
    Bone *bones = ragdoll->bones.items;
    bool bears[RAGDOLL_MAX_BONES] = {0};
    for (uint32_t side = 0; side < RIDER_LEGS; side++)
        for (uint32_t i = rider->bones[ROLE_LEFT_SHIN + side]; i != 0; i = bones[i].parent) bears[i] = true;
    Muscle leg = muscle_of(rider, LEG_STIFFNESS, LEG_STRENGTH);
    for (uint32_t i = 1; i < ragdoll->bones.count; i++) {
        Muscle own = bones[i].muscle;
        if (bears[i])
            own = (Muscle){float_max(own.stiffness, leg.stiffness), float_max(own.damping, leg.damping),
                           float_max(own.strength, leg.strength)};
        ragdoll_aim_joint(world, &bones[i], own, rate);
    }
}

// The foot if it has one, or else the shin.
static uint32_t sole_of(const World *world, const Ragdoll *ragdoll, const Rider *rider, uint32_t side) {
    uint32_t foot = rider->bones[ROLE_LEFT_FOOT + side];
    bool has_foot = foot < ragdoll->bones.count && body_exists(world, ragdoll->bones.items[foot].body);
    return has_foot ? foot : rider->bones[ROLE_LEFT_SHIN + side];
}

static Quat shown_rotation(const Ragdoll *ragdoll, uint32_t index) {
    Quat rotation = QUAT_IDENTITY;
    for (; index != NONE; index = ragdoll->bones.items[index].parent)
        rotation = quat_multiply(ragdoll->bones.items[index].bends[POSTURE_SHOWN].rotation, rotation);
    return quat_normalize(rotation);
}

// Of the stance's frame, in the deck's.
static Vec3 stance_origin(const BoardDef *def, const Leg legs[RIDER_LEGS]) {
    return (Vec3){0, def->deck.thickness / 2 + float_max(legs[0].ankle_height, legs[1].ankle_height), 0};
}

// Its drive has the deck's axes, and its target is how far the foot has stepped from its place on the deck.
static void aim_foot(World *world, const Board *board, const Ragdoll *ragdoll, const Rider *rider,
                     const Leg legs[RIDER_LEGS], uint32_t side, float rate) {
    if (!joint_exists(world, rider->feet[side])) return;
    Quat on_deck = rider_stance_on_deck(rider);
    Quat to_deck =
        quat_multiply(quat_inverse(body_state(world, board->bodies[PART_DECK]).rotation), ragdoll->model.rotation);
    Vec3 footing = rider_footing(&board->def, rider, side);
    Vec3 step = quat_rotate(to_deck, vec_sub(rider_ankle(&board->def, rider, side), footing));
    uint32_t sole = sole_of(world, ragdoll, rider, side);
    JointDef drive = joint_definition(world, rider->feet[side]);
    drive.frame_a.position = stance_origin(&board->def, legs);
    drive.frame_a.position.z = quat_rotate(on_deck, footing).z;
    drive.frame_b = (Pose){pose_unapply(ragdoll->bones.items[sole].standing, legs[side].ankle),
                           quat_inverse(quat_multiply(on_deck, shown_rotation(ragdoll, sole)))};
    Muscle grip = {rider->mass * FOOT_FREQUENCY * FOOT_FREQUENCY, rider->mass * FOOT_FREQUENCY,
                   rider->mass * EARTH_GRAVITY * FOOT_STRENGTH};
    const float targets[] = {step.x, step.y, step.z};
    for (int i = 0; i < 3; i++) {
        Motor *slide = &drive.axes[SLIDE_X + i].motor;
        float before = slide->target + slide->velocity / (2 * world_settings(world)->tick_rate);
        float change = rate > 0 && rider_blend(rider, BLEND_PUSH) != 0 ? targets[i] - before : 0;
        *slide = muscle_motor(grip, 1, targets[i] - change / 2, change * rate);
        drive.axes[i].motor = muscle_motor(muscle_of(rider, ANKLE_STIFFNESS, ANKLE_STRENGTH),
                                           i == TURN_Z && rider->airborne ? 1 : 0, 0, 0);
    }
    joint_set(world, rider->feet[side], &drive);
}

// The stance's origin is midway between the feet's places, which their drives keep.
static void carry_stance(const World *world, const BodyState *deck, const Rider *rider, Ragdoll *ragdoll) {
    float height = joint_definition(world, rider->feet[0]).frame_a.position.y;
    Position origin = position_add(deck->position, quat_rotate(deck->rotation, (Vec3){0, height, 0}));
    ragdoll_carry(ragdoll, (Placement){origin, rider_stance(deck, rider)});
}

// `rate` is the tick rate, or 0 to be there at once.
static void take_pose(World *world, const Board *board, Ragdoll *ragdoll, const Rider *rider, float rate) {
    Leg legs[RIDER_LEGS] = {rider_leg(world, ragdoll, rider->bones, 0), rider_leg(world, ragdoll, rider->bones, 1)};
    rider_pose(world, &board->def, rider, legs, ragdoll);
    aim_joints(world, ragdoll, rider, rate);
    for (uint32_t side = 0; side < RIDER_LEGS; side++) aim_foot(world, board, ragdoll, rider, legs, side, rate);
}

static void fasten_foot(World *world, const Board *board, const Ragdoll *ragdoll, Rider *rider, uint32_t side) {
    if (joint_exists(world, rider->feet[side])) return;
    BodyId sole = ragdoll->bones.items[sole_of(world, ragdoll, rider, side)].body;
    JointDef drive = joint_default_def(JOINT_DRIVE, board->bodies[PART_DECK], sole);
    drive.collide_connected = false;
    drive.solver_order = ragdoll->bones.count + 1 + side;
    drive.user_id = body_state(world, sole).user_id;
    rider->feet[side] = joint_create(world, &drive);
}

static void measure(const World *world, const Ragdoll *ragdoll, Rider *rider) {
    Leg left = rider_leg(world, ragdoll, rider->bones, 0), right = rider_leg(world, ragdoll, rider->bones, 1);
    rider->leg_length = float_min(leg_length(&left), leg_length(&right));
    rider->mass = 0;
    for (const Bone *bone = ragdoll->bones.items; bone < ragdoll->bones.items + ragdoll->bones.count; bone++)
        if (body_exists(world, bone->body)) rider->mass += body_properties(world, bone->body).mass;
}

static void move_with(World *world, const Ragdoll *ragdoll, const BodyState *deck) {
    for (const Bone *bone = ragdoll->bones.items; bone < ragdoll->bones.items + ragdoll->bones.count; bone++) {
        if (!body_exists(world, bone->body) || body_type(world, bone->body) != BODY_DYNAMIC) continue;
        Vec3 velocity = body_velocity_at(world, deck->id, body_centre_of_mass(world, bone->body));
        body_set_velocity(world, bone->body, velocity, deck->angular_velocity);
    }
}

bool rider_mount(World *world, const Board *board, Ragdoll *ragdoll, const RiderInput *input, Rider *rider) {
    RiderRole role;
    if (!body_exists(world, board->bodies[PART_DECK]) || rider_fault(world, ragdoll, rider->bones, &role)) return false;
    BodyState deck = body_state(world, board->bodies[PART_DECK]);
    ragdoll_mount(world, ragdoll);
    rider->mounted = true;
    rider->goofy = input->goofy;
    measure(world, ragdoll, rider);
    rider_start_blends(world, &deck, input, rider);
    for (uint32_t side = 0; side < RIDER_LEGS; side++) fasten_foot(world, board, ragdoll, rider, side);
    take_pose(world, board, ragdoll, rider, 0);
    carry_stance(world, &deck, rider, ragdoll);
    ragdoll_place_bones(world, ragdoll);
    move_with(world, ragdoll, &deck);
    rider_hold_upright(world, ragdoll, rider, rider->up);
    return true;
}

void rider_dismount(World *world, Ragdoll *ragdoll, RagdollMode mode, Rider *rider) {
    for (uint32_t side = 0; side < RIDER_LEGS; side++) {
        if (joint_exists(world, rider->feet[side])) joint_destroy(world, rider->feet[side]);
        rider->feet[side] = 0;
    }
    if (rider->mounted && ragdoll && ragdoll->mounted) {
        ragdoll_unmount(world, ragdoll);
        ragdoll_set_mode(world, ragdoll, mode);
    }
    rider->mounted = false;
}

static bool is_aboard(const World *world, const Board *board, const Ragdoll *ragdoll, const Rider *rider) {
    return rider->mounted && ragdoll && ragdoll->mounted && body_exists(world, board->bodies[PART_DECK]) &&
           joint_exists(world, rider->feet[0]) && joint_exists(world, rider->feet[1]) &&
           rider_is_able(world, ragdoll, rider);
}

void rider_act(World *world, const Board *board, Ragdoll *ragdoll, const RiderInput *input, Rider *rider) {
    if (!is_aboard(world, board, ragdoll, rider)) return;
    BodyState deck = body_state(world, board->bodies[PART_DECK]);
    Vec3 up_before = rider->up;
    bool moves = rider_ease_blends(world, &deck, input, rider);
    moves |= ragdoll_advance_streams(world, ragdoll) || rider_blend(rider, BLEND_PUSH) != 0;
    bool is_posed = !moves && ragdoll->phase == POSE_RESTING;
    if (is_posed && deck.asleep) return;
    carry_stance(world, &deck, rider, ragdoll);
    if (!is_posed) take_pose(world, board, ragdoll, rider, world_settings(world)->tick_rate);
    ragdoll->phase = moves ? POSE_MOVING : POSE_RESTING;
    rider_hold_upright(world, ragdoll, rider, up_before);
}

static bool is_torn_off(const World *world, const Rider *rider, uint32_t side, const BodyState *deck) {
    JointDef drive = joint_definition(world, rider->feet[side]);
    BodyState sole = body_state(world, drive.b);
    Vec3 ankle =
        vec_add(position_sub(sole.position, deck->position), quat_rotate(sole.rotation, drive.frame_b.position));
    const JointAxis *slides = &drive.axes[SLIDE_X];
    Vec3 step = {slides[0].motor.target, slides[1].motor.target, slides[2].motor.target};
    Vec3 gap = vec_sub(quat_unrotate(deck->rotation, ankle), vec_add(drive.frame_a.position, step));
    return vec_length(gap) > MOST_FOOT_GAP * rider->leg_length;
}

bool rider_has_fallen(const World *world, const Board *board, const Ragdoll *ragdoll, const Rider *rider) {
    if (!is_aboard(world, board, ragdoll, rider)) return true;
    BodyState deck = body_state(world, board->bodies[PART_DECK]),
              pelvis = body_state(world, ragdoll->bones.items[0].body);
    if (deck.disabled) return true;
    Vec3 rise = quat_unrotate(deck.rotation, position_sub(pelvis.position, deck.position));
    return rise.y < TOPPLED * vec_length(rise) || is_torn_off(world, rider, 0, &deck) ||
           is_torn_off(world, rider, 1, &deck);
}
