// How the rider's blends follow its input, and what keeps it upright.
//
// Along the board it stands on its legs alone, square to the deck: wheels that roll freely push only that way. Across
// the board it has no base to stand on, so it leans along the force that it feels, and a torque from the world holds it
// there. That is zero once it has leaned far enough, and does no work while the board goes straight.
#include "daemon/rigs/gravity.h"
#include "daemon/rigs/skateboard/rider_parts.h"

// rad: the most that it leans across the board, and what a full `lean` adds.
#define MOST_ROLL 0.75F
#define ASKED_ROLL 0.25F
// Of the lean that would balance a push or a brake. Those act on the whole of it, so the rest would only tip the board.
#define SWAY_SHARE 0.35F
#define MOST_PITCH 0.6F
// Of the Earth's gravity: it leans as if the ground pressed it at least this hard.
#define LEAST_SUPPORT 0.7F
// s in which its `up` goes about two thirds of the way to the ground's normal.
#define UP_TIME 0.05F
// Of a stroke: the part in which the foot leaves the deck, and the one in which it returns.
#define STEP_OFF 0.3F

// A blend stops when it is this near to what is asked, so that noise cannot keep the board awake.
#define NEAR_ENOUGH 1e-3F

// rad/s of the spring that holds it upright; and its strength, of its weight times a leg's length.
#define UPRIGHT_FREQUENCY 8.0F
#define UPRIGHT_STRENGTH 1.0F

// Each blend is a critically damped spring with a greatest acceleration, in 1/s². A crouch that began any faster would
// lift the board from the ground, and a lean would skid it.
static const struct {
    float frequency, acceleration;
} PACES[RIDER_BLENDS] = {
    [BLEND_CROUCH] = {10, 22}, [BLEND_TUCK] = {14, 80}, [BLEND_TWIST] = {10, 40},
    [BLEND_PITCH] = {10, 6},   [BLEND_PUSH] = {14, 50}, [BLEND_STROKE] = {20, 200},
    [BLEND_LOOK] = {6, 20},    [BLEND_ROLL] = {8, 4},   [BLEND_SWAY] = {6, 2},
};

static Vec3 ground_up(const World *world, const RiderInput *input) {
    return vec_is_zero(input->up) ? world_up(world) : input->up;
}

// With the board's axes, but without the deck's tilt or the pitch of a manual.
static Quat level_of(const BodyState *deck, const Rider *rider) {
    Quat level = quat_multiply(deck->rotation, quat_from_turn((Vec3){rider_blend(rider, BLEND_PITCH), 0, 0}));
    Vec3 up = quat_unrotate(level, rider->up);
    if (rider->airborne || up.x * up.x + up.y * up.y < 1e-6F) return level;
    return quat_multiply(level, quat_from_turn((Vec3){0, 0, -angle_of(up.x, up.y)}));
}

static Quat stance_on_level(const Rider *rider) {
    return quat_multiply(quat_from_turn((Vec3){0, 0, -rider_blend(rider, BLEND_ROLL)}),
                         quat_from_turn((Vec3){0, -rider_nose(rider) * PI / 2, 0}));
}

Quat rider_stance(const BodyState *deck, const Rider *rider) {
    return quat_normalize(quat_multiply(level_of(deck, rider), stance_on_level(rider)));
}

Quat rider_stance_on_deck(const Rider *rider) {
    return quat_multiply(quat_from_turn((Vec3){rider_blend(rider, BLEND_PITCH), 0, 0}), stance_on_level(rider));
}

// The deck's acceleration is taken rather than the rider's own, which leaning would feed back into.
static void find_wishes(const World *world, const BodyState *deck, const RiderInput *input, const Rider *rider,
                        float wishes[RIDER_BLENDS]) {
    const WorldSettings *settings = world_settings(world);
    Quat level = level_of(deck, rider);
    Vec3 acceleration = vec_scale(vec_sub(deck->velocity, rider->velocity), settings->tick_rate);
    Vec3 felt = quat_unrotate(level, vec_sub(acceleration, settings->gravity));
    float support = float_max(felt.y, LEAST_SUPPORT * EARTH_GRAVITY);
    float roll = angle_of(felt.x, support) - rider_nose(rider) * ASKED_ROLL * input->lean;
    float sway = SWAY_SHARE * quat_unrotate(level, input->acceleration).z / EARTH_GRAVITY;
    float stroke = input->airborne ? 0 : float_clamp(input->push, 0, 1);
    wishes[BLEND_CROUCH] = float_clamp(input->crouch, -1, 1);
    wishes[BLEND_TUCK] = float_clamp(input->tuck, 0, 1);
    wishes[BLEND_TWIST] = float_clamp(input->twist, -1, 1);
    wishes[BLEND_PITCH] = float_clamp(input->pitch, -MOST_PITCH, MOST_PITCH);
    wishes[BLEND_PUSH] = stroke > 0 && stroke < 1 - STEP_OFF ? 1 : 0;
    wishes[BLEND_STROKE] = stroke > 0 ? float_clamp((stroke - 0.5F) / (0.5F - STEP_OFF), -1, 1) : 0;
    wishes[BLEND_LOOK] = input->fakie ? -1 : 1;
    wishes[BLEND_ROLL] = input->airborne ? 0 : float_clamp(roll, -MOST_ROLL, MOST_ROLL);
    wishes[BLEND_SWAY] = input->airborne ? 0 : float_clamp(sway, -1, 1);
}

void rider_start_blends(const World *world, const BodyState *deck, const RiderInput *input, Rider *rider) {
    rider->airborne = input->airborne;
    rider->velocity = deck->velocity;
    rider->up = quat_rotate(deck->rotation, (Vec3){0, 1, 0});
    rider->blends[BLEND_PITCH].value = 0;
    float wishes[RIDER_BLENDS];
    find_wishes(world, deck, input, rider, wishes);
    wishes[BLEND_PITCH] = wishes[BLEND_PUSH] = wishes[BLEND_STROKE] = 0;
    for (RiderBlend i = 0; i < RIDER_BLENDS; i++) rider->blends[i] = (Eased){wishes[i], 0};
}

// Returns whether it has moved. Whole numbers are reached exactly.
static bool ease(Eased *blend, float wish, RiderBlend which, float tick) {
    float frequency = PACES[which].frequency, most = PACES[which].acceleration, error = wish - blend->value;
    if (fabsf(error) < NEAR_ENOUGH && fabsf(blend->rate) < NEAR_ENOUGH * frequency) {
        bool arrives = error != 0 && wish == floorf(wish) && which != BLEND_ROLL;
        *blend = (Eased){arrives ? wish : blend->value, 0};
        return arrives;
    }
    float lag = 1 + frequency * tick;
    float rate = (blend->rate + frequency * frequency * error * tick) / (lag * lag);
    blend->rate = float_clamp(rate, blend->rate - most * tick, blend->rate + most * tick);
    blend->value = float_clamp(blend->value + blend->rate * tick, -1, 1);
    return true;
}

bool rider_ease_blends(const World *world, const BodyState *deck, const RiderInput *input, Rider *rider) {
    float tick = 1 / world_settings(world)->tick_rate, wishes[RIDER_BLENDS];
    bool moved = rider->airborne != input->airborne;
    rider->airborne = input->airborne;
    Vec3 up = input->airborne ? quat_rotate(deck->rotation, (Vec3){0, 1, 0}) : ground_up(world, input);
    Vec3 way = vec_sub(up, rider->up);
    if (vec_length(way) > NEAR_ENOUGH)
        rider->up = vec_normalize(vec_add_scaled(rider->up, way, tick / (tick + UP_TIME)));
    find_wishes(world, deck, input, rider, wishes);
    rider->velocity = deck->velocity;
    for (RiderBlend i = 0; i < RIDER_BLENDS; i++) moved |= ease(&rider->blends[i], wishes[i], i, tick);
    return moved;
}

void rider_hold_upright(World *world, const Ragdoll *ragdoll, const Rider *rider, Vec3 up_before) {
    if (!joint_exists(world, ragdoll->drive)) return;
    float leg = rider->leg_length, inertia = rider->mass * leg * leg, frequency = UPRIGHT_FREQUENCY;
    Muscle muscle = {inertia * frequency * frequency, 2 * inertia * frequency,
                     UPRIGHT_STRENGTH * rider->mass * EARTH_GRAVITY * leg};
    Vec3 turned = quat_unrotate(ragdoll->model.rotation, vec_cross(up_before, rider->up));
    float rate = turned.x * world_settings(world)->tick_rate - rider_nose(rider) * rider->blends[BLEND_ROLL].rate;
    JointDef drive = joint_definition(world, ragdoll->drive);
    if (vec_length(turn_toward(drive.frame_a.rotation, ragdoll->model.rotation)) > NEAR_ENOUGH ||
        vec_length(position_sub(drive.origin, ragdoll->model.position)) > leg) {
        drive.origin = ragdoll->model.position;
        drive.frame_a = (Pose){{0, 0, 0}, ragdoll->model.rotation};
    }
    drive.frame_b = (Pose){{0, 0, 0}, quat_inverse(ragdoll->root_in_model.rotation)};
    for (int axis = 0; axis < JOINT_AXES; axis++) drive.axes[axis].motor = muscle_motor(muscle, 0, 0, 0);
    if (!rider->airborne) drive.axes[TURN_X].motor = muscle_motor(muscle, ragdoll->bones.items[0].strength, 0, rate);
    joint_set(world, ragdoll->drive, &drive);
}
