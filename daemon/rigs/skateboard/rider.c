// Getting a rider on and off, and aiming its muscles and its feet.
#include "daemon/rigs/skateboard/rider_parts.h"

#include <string.h>

// A joint of a leg is at least this stiff and this strong, of the rider's weight times a leg's length.
#define LEG_STIFFNESS 10.0F
#define LEG_STRENGTH 1.1F
// A knee is weaker, and so gives under a hard landing, at about six times its weight.
#define KNEE_STRENGTH 0.6F
// The same for the turn of a foot's drive, which holds the deck under it.
#define ANKLE_STIFFNESS 1.0F
#define ANKLE_STRENGTH 0.25F
// On the ground that leaves the deck's tilt to the trucks, and has only this share for its pitch.
#define GROUNDED_PITCH_SHARE 0.03F
// s: the damping of those, over their stiffness.
#define MUSCLE_LAG 0.035F

// A foot's drive: rad/s with the whole rider on it, and its strength in the rider's weights.
#define FOOT_FREQUENCY 100.0F
#define FOOT_STRENGTH 10.0F

// A foot that holds this firmly, and is further from its place than this much of a leg's length, has been torn off.
#define FIRM_HOLD 0.9F
#define MOST_FOOT_GAP 0.25F
// The cosine of the widest angle between the deck's up and the way from the feet to the pelvis.
#define TOPPLED 0.35F
// Of a leg's length: a pelvis that is lower than this over the deck has sunk onto its heels.
#define COLLAPSED 0.42F

Rider rider_make(const uint32_t bones[RIDER_ROLES]) {
    Rider rider = {.up = {0, 1, 0}};
    memcpy(rider.bones, bones, sizeof rider.bones);
    return rider;
}

static Muscle muscle_of(const Rider *rider, float stiffness, float strength) {
    float torque = rider->mass * EARTH_GRAVITY * rider->leg_length;
    return (Muscle){stiffness * torque, stiffness * torque * MUSCLE_LAG, strength * torque};
}

// The foot if it has one, or else the shin.
static uint32_t sole_of(const World *world, const Ragdoll *ragdoll, const Rider *rider, uint32_t side) {
    uint32_t foot = rider->bones[ROLE_LEFT_FOOT + side];
    bool has_foot = foot < ragdoll->bones.count && body_exists(world, ragdoll->bones.items[foot].body);
    return has_foot ? foot : rider->bones[ROLE_LEFT_SHIN + side];
}

// The legs, and whatever joins them to the root, carry the whole body. A definition sizes them for their own weight.
static void aim_joints(World *world, Ragdoll *ragdoll, const Rider *rider, float rate) {
    Bone *bones = ragdoll->bones.items;
    bool bears[RAGDOLL_MAX_BONES] = {0};
    for (uint32_t side = 0; side < RIDER_LEGS; side++)
        for (uint32_t i = sole_of(world, ragdoll, rider, side); i != 0; i = bones[i].parent) bears[i] = true;
    for (uint32_t i = 1; i < ragdoll->bones.count; i++) {
        bool is_knee = i == rider->bones[ROLE_LEFT_SHIN] || i == rider->bones[ROLE_RIGHT_SHIN];
        Muscle own = bones[i].muscle, leg = muscle_of(rider, LEG_STIFFNESS, is_knee ? KNEE_STRENGTH : LEG_STRENGTH);
        if (bears[i])
            own = (Muscle){float_max(own.stiffness, leg.stiffness), float_max(own.damping, leg.damping),
                           float_max(own.strength, leg.strength)};
        ragdoll_aim_joint(world, &bones[i], own, rate);
    }
}

// In the stance's frame.
static Pose shown_pose(const Ragdoll *ragdoll, uint32_t index) {
    Pose pose = POSE_IDENTITY;
    for (const Bone *bones = ragdoll->bones.items; index != 0; index = bones[index].parent) {
        Quat bend = bones[index].bends[POSTURE_SHOWN].rotation;
        Vec3 origin = vec_sub(bones[index].pivot_in_parent, quat_rotate(bend, bones[index].pivot_in_bone));
        pose = pose_compose((Pose){origin, bend}, pose);
    }
    pose = pose_compose(ragdoll->root_in_model, pose);
    return (Pose){pose.position, quat_normalize(pose.rotation)};
}

// Both feet's drives act at one point of the deck's middle line, under the centre of mass. The deck can then rock under
// the rider, as it does under legs that give and take, and both trucks stay loaded. Held at two points by stiff legs,
// it would lift one at every change of slope. Its drive has the deck's axes.
static void aim_foot(World *world, const Ragdoll *ragdoll, const Rider *rider, uint32_t side, Vec3 bearing, Pose before,
                     float rate) {
    Quat on_deck = rider_stance_on_deck(rider);
    Pose sole = shown_pose(ragdoll, sole_of(world, ragdoll, rider, side));
    JointDef drive = joint_definition(world, rider->feet[side]);
    drive.frame_a.position = (Vec3){0, 0, quat_rotate(on_deck, bearing).z};
    Quat rested = quat_inverse(drive.frame_b.rotation);
    drive.frame_b = (Pose){pose_unapply(sole, bearing), quat_inverse(quat_multiply(on_deck, sole.rotation))};
    // The foot's own point comes there in the course of the tick, with the pose.
    Vec3 moved = quat_rotate(on_deck, vec_sub(bearing, pose_apply(before, drive.frame_b.position)));
    Vec3 turned = turn_toward(rested, quat_inverse(drive.frame_b.rotation));
    if (rate == 0) moved = turned = (Vec3){0, 0, 0};
    Muscle grip = {rider->mass * FOOT_FREQUENCY * FOOT_FREQUENCY, rider->mass * FOOT_FREQUENCY,
                   rider->mass * EARTH_GRAVITY * FOOT_STRENGTH};
    Muscle ankle = muscle_of(rider, ANKLE_STIFFNESS, ANKLE_STRENGTH);
    float hold = rider_foothold(rider, side);
    const float moves[] = {moved.x, moved.y, moved.z}, turns[] = {turned.x, turned.y, turned.z};
    const float shares[] = {GROUNDED_PITCH_SHARE, 1, 0};
    for (int i = 0; i < 3; i++) {
        drive.axes[SLIDE_X + i].motor = muscle_motor(grip, hold, -moves[i] / 2, moves[i] * rate);
        drive.axes[TURN_X + i].motor =
            muscle_motor(ankle, rider->airborne ? hold : hold * shares[i], -turns[i] / 2, turns[i] * rate);
    }
    joint_set(world, rider->feet[side], &drive);
}

static void carry_stance(const BodyState *deck, const Rider *rider, Ragdoll *ragdoll) {
    ragdoll_carry(ragdoll, (Placement){deck->position, rider_stance(deck, rider)});
}

// `rate` is the tick rate, or 0 to be there at once.
static void take_pose(World *world, const Board *board, Ragdoll *ragdoll, const Rider *rider, float rate) {
    Leg legs[RIDER_LEGS] = {rider_leg(world, ragdoll, rider->bones, 0), rider_leg(world, ragdoll, rider->bones, 1)};
    Pose soles[RIDER_LEGS];
    for (uint32_t side = 0; side < RIDER_LEGS; side++)
        soles[side] = shown_pose(ragdoll, sole_of(world, ragdoll, rider, side));
    rider_pose(world, &board->def, rider, legs, ragdoll);
    Vec3 bearing = rider_bearing(&board->def, rider);
    aim_joints(world, ragdoll, rider, rate);
    for (uint32_t side = 0; side < RIDER_LEGS; side++)
        aim_foot(world, ragdoll, rider, side, bearing, soles[side], rate);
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

// A leg that could catch on a truck or a wheel as it pushes would stay hooked there, held by its drive.
static void let_legs_collide(World *world, const Board *board, const Ragdoll *ragdoll, const Rider *rider,
                             bool collide) {
    for (RiderRole role = ROLE_LEFT_SHIN; role <= ROLE_RIGHT_FOOT; role++) {
        if (rider->bones[role] >= ragdoll->bones.count) continue;
        BodyId leg = ragdoll->bones.items[rider->bones[role]].body;
        for (BoardPart part = PART_FRONT_TRUCK; part < BOARD_PARTS; part++)
            if (body_exists(world, leg) && body_exists(world, board->bodies[part]))
                pair_set_collide(world, leg, board->bodies[part], collide);
    }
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
    let_legs_collide(world, board, ragdoll, rider, false);
    take_pose(world, board, ragdoll, rider, 0);
    carry_stance(&deck, rider, ragdoll);
    ragdoll_place_bones(world, ragdoll);
    move_with(world, ragdoll, &deck);
    rider_hold_upright(world, ragdoll, input, 0, rider);
    return true;
}

void rider_dismount(World *world, const Board *board, Ragdoll *ragdoll, RagdollMode mode, Rider *rider) {
    for (uint32_t side = 0; side < RIDER_LEGS; side++) {
        if (joint_exists(world, rider->feet[side])) joint_destroy(world, rider->feet[side]);
        rider->feet[side] = 0;
    }
    if (rider->mounted && ragdoll) let_legs_collide(world, board, ragdoll, rider, true);
    if (rider->mounted && ragdoll && ragdoll->mounted) {
        ragdoll_unmount(world, ragdoll);
        ragdoll_set_mode(world, ragdoll, mode);
    }
    rider->mounted = false;
}

void rider_teleport(World *world, Ragdoll *ragdoll, Placement from, Placement to, bool keep_velocity, Rider *rider) {
    ragdoll_teleport(world, ragdoll, from, to, keep_velocity);
    Quat turn = quat_multiply(to.rotation, quat_inverse(from.rotation));
    float kept = keep_velocity ? 1 : 0;
    rider->up = vec_normalize(quat_rotate(turn, rider->up));
    rider->turning = vec_scale(quat_rotate(turn, rider->turning), kept);
    rider->velocity = vec_scale(quat_rotate(turn, rider->velocity), kept);
    rider->spin = vec_scale(quat_rotate(turn, rider->spin), kept);
}

static bool is_aboard(const World *world, const Board *board, const Ragdoll *ragdoll, const Rider *rider) {
    return rider->mounted && ragdoll && ragdoll->mounted && body_exists(world, board->bodies[PART_DECK]) &&
           joint_exists(world, rider->feet[0]) && joint_exists(world, rider->feet[1]) &&
           rider_is_able(world, ragdoll, rider);
}

void rider_act(World *world, const Board *board, Ragdoll *ragdoll, const RiderInput *input, Rider *rider) {
    if (!is_aboard(world, board, ragdoll, rider)) return;
    BodyState deck = body_state(world, board->bodies[PART_DECK]);
    bool moves = rider_ease_blends(world, &deck, input, rider);
    moves |= rider_give_way(world, &deck, ragdoll, rider);
    moves |= ragdoll_advance_streams(world, ragdoll);
    bool is_posed = !moves && ragdoll->phase == POSE_RESTING;
    if (is_posed && deck.asleep) return;
    carry_stance(&deck, rider, ragdoll);
    if (!is_posed) take_pose(world, board, ragdoll, rider, moves ? world_settings(world)->tick_rate : 0);
    ragdoll->phase = moves ? POSE_MOVING : POSE_RESTING;
    rider_hold_upright(world, ragdoll, input, world_settings(world)->tick_rate, rider);
}

static bool is_torn_off(const World *world, const Rider *rider, uint32_t side, const BodyState *deck) {
    // One that has stepped off to push is free to stray.
    if (rider_foothold(rider, side) < FIRM_HOLD) return false;
    JointDef drive = joint_definition(world, rider->feet[side]);
    BodyState sole = body_state(world, drive.b);
    Vec3 ankle =
        vec_add(position_sub(sole.position, deck->position), quat_rotate(sole.rotation, drive.frame_b.position));
    Vec3 gap = vec_sub(quat_unrotate(deck->rotation, ankle), drive.frame_a.position);
    return vec_length(gap) > MOST_FOOT_GAP * rider->leg_length;
}

bool rider_has_fallen(const World *world, const Board *board, const Ragdoll *ragdoll, const Rider *rider) {
    if (!is_aboard(world, board, ragdoll, rider)) return true;
    BodyState deck = body_state(world, board->bodies[PART_DECK]),
              pelvis = body_state(world, ragdoll->bones.items[0].body);
    if (deck.disabled) return true;
    Vec3 rise = quat_unrotate(deck.rotation, position_sub(pelvis.position, deck.position));
    return rise.y < float_max(TOPPLED * vec_length(rise), COLLAPSED * rider->leg_length) ||
           is_torn_off(world, rider, 0, &deck) || is_torn_off(world, rider, 1, &deck);
}
