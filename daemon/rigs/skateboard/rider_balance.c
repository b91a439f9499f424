// How the rider's blends follow its input, and what keeps it upright.
//
// It stands square to the ground along the board, since wheels that roll freely push only that way, and leans across
// the board along the force that it feels. Steady riding then needs no torque. But a skater gets from one lean to the
// next by foresight and by swerving, for which a torque from the world stands in.
//
// That torque could do work, and does as it swings the rider into a transition or a turn. So its work is counted, and
// whatever it has given beyond what it took earlier comes out of the rider's speed, as it would from a skater's.
#include "daemon/rigs/gravity.h"
#include "daemon/rigs/skateboard/rider_parts.h"

#define UP ((Vec3){0, 1, 0})

// rad: the most that it leans across the board, and what a full `lean` adds.
#define MOST_ROLL 0.6F
#define ASKED_ROLL 0.25F
// Of the lean that would balance a push or a brake. Those act on the whole of it, so the rest would only tip the board.
#define SWAY_SHARE 0.35F
#define MOST_PITCH 0.6F
// Of the Earth's gravity: it leans as if the ground pressed it at least this hard.
#define LEAST_SUPPORT 0.7F
// m/s²: it takes little notice of less than this. Its own leaning shakes the deck so much, and would never end.
#define TREMOR 0.3F
// rad/s at which its `up` follows the ground's normal. That goes in steps over a mesh.
#define UP_FREQUENCY 30.0F

// It crouches at least this much to push, for its foot to reach the ground.
#define PUSHING_CROUCH 0.45F
// Of the speed at which it lands: how fast it begins to crouch.
#define ABSORBED_SHARE 0.5F
// rad of the deck's pitch against the body: what the legs take no notice of, and the most that they follow.
#define IDLE_GIVE 0.01F
#define MOST_GIVE 0.5F
// s in which they go two thirds of the way to that on the ground, and back from it in the air.
#define GIVING_TIME 0.02F
#define RECOVERY_TIME 0.1F

// A blend stops when it is this near to what is asked, so that noise cannot keep the board awake.
#define NEAR_ENOUGH 1e-3F

// rad/s of the spring that holds it upright; and its strength, of its weight times a leg's length.
#define UPRIGHT_FREQUENCY 15.0F
#define UPRIGHT_STRENGTH 3.0F
// It corrects a skid of more than so many rad, above this speed in m/s, with this stiffness in the units of that
// strength.
#define GRIPPING_SLIP 0.05F
#define SKIDDING_SPEED 1.5F
#define SKID_STIFFNESS 1.0F
// In the same units: the most energy that it keeps in reserve, and that it owes.
#define MOST_RESERVE 0.25F
#define MOST_DEBT 1.0F
// It pays what it owes over so many s, but sheds its speed at no more than this rate in 1/s, and not below this in m/s.
#define PAYING_TIME 0.02F
#define PAYING_RATE 4.0F
#define PAYING_SPEED 0.5F
// s in which most of a debt is forgotten, while it is slower than that.
#define FORGIVING_TIME 0.5F
// J/kg: less than this is not worth paying.
#define LEAST_DEBT 1e-3F

// Each blend is a critically damped spring with a greatest acceleration, in 1/s². A crouch that began any faster would
// lift the board from the ground, and a lean would skid it.
typedef struct {
    float frequency, acceleration;
} Pace;

static const Pace PACES[RIDER_BLENDS] = {
    [BLEND_CROUCH] = {10, 22}, [BLEND_TUCK] = {14, 80},  [BLEND_TWIST] = {10, 40},
    [BLEND_PITCH] = {10, 6},   [BLEND_PUSH] = {9, 12},   [BLEND_STROKE] = {20, 50},
    [BLEND_LOOK] = {6, 20},    [BLEND_ROLL] = {7, 3.5F}, [BLEND_SWAY] = {6, 2},
};

// Of a pushing foot that must get back on the deck: in the air, or where the ground turns faster than this in rad/s.
static const Pace HURRIED = {22, 70};
#define TRANSITION_RATE 0.4F
// It also makes no stroke while it leans by more than this, or could within so many s.
#define CARVING_ROLL 0.25F
#define CARVING_FORESIGHT 0.4F

static bool needs_both_feet(const Rider *rider) {
    return rider->airborne || vec_length(rider->turning) > TRANSITION_RATE;
}

// Its weight belongs between the trucks in a carve, or the rear one would skid.
static bool is_carving(const Rider *rider) {
    const Eased *roll = &rider->blends[BLEND_ROLL];
    return fabsf(roll->value) + CARVING_FORESIGHT * fabsf(roll->rate) > CARVING_ROLL;
}

static Pace pace_of(const Rider *rider, RiderBlend blend) {
    if (blend == BLEND_PUSH && needs_both_feet(rider)) return HURRIED;
    return PACES[blend == BLEND_TUCK && !rider->airborne ? BLEND_CROUCH : blend];
}

static Vec3 ground_up(const World *world, const RiderInput *input) {
    return vec_is_zero(input->up) ? world_up(world) : input->up;
}

// The deck, without the pitch of a manual.
static Quat unpitched(const BodyState *deck, const Rider *rider) {
    return quat_multiply(deck->rotation, quat_from_turn((Vec3){rider_pitch(rider), 0, 0}));
}

// With the board's heading, and square to the ground.
static Quat level_of(const BodyState *deck, const Rider *rider) {
    Quat level = unpitched(deck, rider);
    return rider->airborne ? level : quat_multiply(quat_between(quat_rotate(level, UP), rider->up), level);
}

static Quat stance_on_level(const Rider *rider) {
    return quat_multiply(quat_from_turn((Vec3){0, 0, -rider_blend(rider, BLEND_ROLL)}),
                         quat_from_turn((Vec3){0, -rider_nose(rider) * PI / 2, 0}));
}

Quat rider_stance(const BodyState *deck, const Rider *rider) {
    return quat_normalize(quat_multiply(level_of(deck, rider), stance_on_level(rider)));
}

Quat rider_stance_on_deck(const Rider *rider) {
    return quat_multiply(quat_from_turn((Vec3){rider_pitch(rider), 0, 0}), stance_on_level(rider));
}

// The deck's acceleration is taken rather than the rider's own, which leaning would feed back into.
static void find_wishes(const World *world, const BodyState *deck, const RiderInput *input, const Rider *rider,
                        float wishes[RIDER_BLENDS]) {
    const WorldSettings *settings = world_settings(world);
    Quat level = level_of(deck, rider);
    Vec3 acceleration = vec_scale(vec_sub(deck->velocity, rider->velocity), settings->tick_rate);
    acceleration = vec_sub(acceleration, input->carried);
    float squared = vec_length_squared(acceleration);
    acceleration = vec_scale(acceleration, input->grinds ? 0 : squared / (squared + TREMOR * TREMOR));
    Vec3 felt = quat_unrotate(level, vec_sub(acceleration, settings->gravity));
    float support = float_max(felt.y, LEAST_SUPPORT * EARTH_GRAVITY);
    float roll = angle_of(felt.x, support) - rider_nose(rider) * ASKED_ROLL * input->lean;
    float sway = SWAY_SHARE * quat_unrotate(level, input->acceleration).z / EARTH_GRAVITY;
    float stroke = needs_both_feet(rider) || is_carving(rider) ? 0 : float_clamp(input->push, 0, 1);
    wishes[BLEND_CROUCH] = float_clamp(input->crouch, input->push > 0 && !input->airborne ? PUSHING_CROUCH : -1, 1);
    wishes[BLEND_TUCK] = float_clamp(input->tuck, 0, 1);
    wishes[BLEND_TWIST] = float_clamp(input->twist, -1, 1);
    wishes[BLEND_PITCH] = float_clamp(input->pitch, -MOST_PITCH, MOST_PITCH);
    wishes[BLEND_PUSH] = stroke > 0 ? 1 : 0;
    wishes[BLEND_STROKE] = stroke > 0 ? 1 - fabsf(4 * stroke - 2) : 0;
    wishes[BLEND_LOOK] = input->fakie ? -1 : 1;
    wishes[BLEND_ROLL] = input->airborne ? 0 : float_clamp(roll, -MOST_ROLL, MOST_ROLL);
    wishes[BLEND_SWAY] = input->airborne || is_carving(rider) ? 0 : float_clamp(sway, -1, 1);
}

void rider_start_blends(const World *world, const BodyState *deck, const RiderInput *input, Rider *rider) {
    rider->airborne = input->airborne;
    rider->velocity = deck->velocity;
    rider->up = quat_rotate(deck->rotation, UP);
    rider->turning = rider->spin = (Vec3){0, 0, 0};
    rider->reserve = rider->give = 0;
    rider->blends[BLEND_PITCH].value = 0;
    float wishes[RIDER_BLENDS];
    find_wishes(world, deck, input, rider, wishes);
    wishes[BLEND_PITCH] = wishes[BLEND_PUSH] = wishes[BLEND_STROKE] = 0;
    for (RiderBlend i = 0; i < RIDER_BLENDS; i++) rider->blends[i] = (Eased){wishes[i], 0};
}

// Returns whether it has moved. Whole numbers are reached exactly.
static bool ease(Rider *rider, RiderBlend which, float wish, float tick) {
    Eased *blend = &rider->blends[which];
    Pace pace = pace_of(rider, which);
    float frequency = pace.frequency, most = pace.acceleration, error = wish - blend->value;
    if (fabsf(error) < NEAR_ENOUGH && fabsf(blend->rate) < NEAR_ENOUGH * frequency) {
        bool arrives = error != 0 && wish == floorf(wish) && which != BLEND_ROLL;
        *blend = (Eased){arrives ? wish : blend->value, 0};
        return arrives;
    }
    float lag = 1 + frequency * tick;
    float rate = (blend->rate + frequency * frequency * error * tick) / (lag * lag);
    blend->rate = float_clamp(rate, blend->rate - most * tick, blend->rate + most * tick);
    blend->value = float_clamp(blend->value + blend->rate * tick, -1, 1);
    if (fabsf(blend->value) == 1) blend->rate = 0;
    return true;
}

// A critically damped tracker of the normal and its rate, which does not lag in a steady curve.
static void follow_ground(Vec3 normal, float tick, Rider *rider) {
    Vec3 foreseen = vec_normalize(vec_add_scaled(rider->up, vec_cross(rider->turning, rider->up), tick));
    Vec3 error = vec_sub(normal, foreseen);
    if (vec_length(error) < NEAR_ENOUGH && vec_length(rider->turning) < NEAR_ENOUGH * UP_FREQUENCY) {
        rider->turning = (Vec3){0, 0, 0};
        return;
    }
    float kept = 1 / (1 + UP_FREQUENCY * tick);
    rider->up = vec_normalize(vec_add_scaled(foreseen, error, 1 - kept * kept));
    Vec3 turning = vec_add_scaled(rider->turning, vec_cross(foreseen, normal), (1 - kept) * (1 - kept) / tick);
    rider->turning = vec_add_scaled(turning, rider->up, -vec_dot(turning, rider->up));
}

// Its crouch goes with its fall, as fast as that could still stop. Legs that only sprang would throw it up again.
static void absorb_landing(const World *world, const RiderInput *input, Rider *rider) {
    Vec3 velocity = vec_sub(rider->velocity, input->ground_velocity);
    float rate = -vec_dot(velocity, ground_up(world, input)) / (CROUCH_DEPTH * rider->leg_length);
    Eased *crouch = &rider->blends[BLEND_CROUCH];
    float most = sqrtf(2 * PACES[BLEND_CROUCH].acceleration * float_max(1 - crouch->value, 0));
    crouch->rate = float_max(crouch->rate, float_min(ABSORBED_SHARE * rate, most));
}

bool rider_ease_blends(const World *world, const BodyState *deck, const RiderInput *input, Rider *rider) {
    float tick = 1 / world_settings(world)->tick_rate, wishes[RIDER_BLENDS];
    bool moved = rider->airborne != input->airborne;
    if (rider->airborne && !input->airborne) absorb_landing(world, input, rider);
    rider->airborne = input->airborne;
    if (input->airborne) {
        rider->up = quat_rotate(unpitched(deck, rider), UP);
        rider->turning = (Vec3){0, 0, 0};
    } else {
        follow_ground(ground_up(world, input), tick, rider);
    }
    find_wishes(world, deck, input, rider, wishes);
    rider->velocity = deck->velocity;
    for (RiderBlend i = 0; i < RIDER_BLENDS; i++) moved |= ease(rider, i, wishes[i], tick);
    return moved;
}

bool rider_give_way(const World *world, const BodyState *deck, const Ragdoll *ragdoll, Rider *rider) {
    float tick = 1 / world_settings(world)->tick_rate, wish = 0;
    if (!rider->airborne) {
        BodyState pelvis = body_state(world, ragdoll->bones.items[0].body);
        Quat stance = quat_multiply(pelvis.rotation, quat_inverse(ragdoll->root_in_model.rotation));
        Vec3 nose = quat_unrotate(stance, quat_rotate(deck->rotation, (Vec3){0, 0, 1}));
        wish = angle_of(nose.y, rider_nose(rider) * nose.x) - rider_blend(rider, BLEND_PITCH);
        wish -= float_clamp(wish, -IDLE_GIVE, IDLE_GIVE);
    }
    float change = float_clamp(wish, -MOST_GIVE, MOST_GIVE) - rider->give;
    if (fabsf(change) < NEAR_ENOUGH) return false;
    rider->give += change * tick / (tick + (rider->airborne ? RECOVERY_TIME : GIVING_TIME));
    return true;
}

// Takes what the root's drive did in the last tick from the reserve. `velocity` is the pelvis's, over the ground.
static void count_work(const World *world, const Ragdoll *ragdoll, Vec3 velocity, Vec3 spin, Rider *rider) {
    JointLoad load = joint_load(world, ragdoll->drive);
    float power = vec_dot(load.torque, vec_add(spin, rider->spin)) / 2 + vec_dot(load.force, velocity);
    float unit = rider->mass * EARTH_GRAVITY * rider->leg_length;
    rider->reserve =
        float_clamp(rider->reserve - power / world_settings(world)->tick_rate, -MOST_DEBT * unit, MOST_RESERVE * unit);
    rider->spin = spin;
    // One that shifts its weight as it stands would otherwise be braked for it as soon as it set off.
    if (rider->reserve < 0 && vec_length(velocity) < PAYING_SPEED)
        rider->reserve /= 1 + 1 / (FORGIVING_TIME * world_settings(world)->tick_rate);
}

// A damper along the board, at the pelvis.
static Motor paying_motor(const Rider *rider, float speed, float ground_speed) {
    bool pays = !rider->airborne && rider->reserve < -LEAST_DEBT * rider->mass && fabsf(speed) > PAYING_SPEED;
    if (!pays) return muscle_motor((Muscle){0}, 0, 0, 0);
    float damping = float_min(-rider->reserve / (PAYING_TIME * speed * speed), PAYING_RATE * rider->mass);
    return muscle_motor((Muscle){0, damping, rider->mass * EARTH_GRAVITY}, 1, 0, ground_speed);
}

// The drive's axes are square to the ground: leaning ones would resist a turn. A frame stands still during a tick, so
// it is put halfway along the tick's motion. Returns how fast the pelvis is to turn about those axes.
static Vec3 aim_frames(const Ragdoll *ragdoll, const Rider *rider, float rate, JointDef *drive) {
    Quat on_level = stance_on_level(rider), pelvis = quat_multiply(on_level, ragdoll->root_in_model.rotation);
    Quat level = quat_normalize(quat_multiply(ragdoll->model.rotation, quat_inverse(on_level)));
    Vec3 turning = quat_unrotate(level, rider->turning);
    Vec3 posing = vec_scale(turn_toward(quat_inverse(drive->frame_b.rotation), pelvis), rate);
    if (rate > 0) level = quat_multiply(level, quat_from_turn(vec_scale(vec_sub(turning, posing), 0.5F / rate)));
    // Any change would keep the board awake.
    if (vec_length(turn_toward(drive->frame_a.rotation, level)) > NEAR_ENOUGH ||
        vec_length(position_sub(drive->origin, ragdoll->model.position)) > rider->leg_length) {
        drive->origin = ragdoll->model.position;
        drive->frame_a = (Pose){{0, 0, 0}, level};
    }
    drive->frame_b = (Pose){{0, 0, 0}, quat_inverse(pelvis)};
    return vec_add(turning, posing);
}

// rad from the board's length to its travel, beyond what wheels that grip would show. Once both trucks skid nothing
// else would keep it from spinning out, so the rider steers into that.
static float skid_of(const RiderInput *input, const Rider *rider, Quat level) {
    Vec3 travel = quat_unrotate(level, vec_sub(rider->velocity, input->ground_velocity));
    bool rolls = !rider->airborne && !input->slides && !input->grinds && input->pitch == 0;
    if (!rolls || fabsf(travel.z) < SKIDDING_SPEED) return 0;
    float slip = float_clamp(travel.x / travel.z, -1, 1);
    return slip - float_clamp(slip, -GRIPPING_SLIP, GRIPPING_SLIP);
}

// It is off but in a skid, and while the body swings back from a push in such haste as would turn the board the other
// way.
static Motor heading_motor(const RiderInput *input, const Rider *rider, Muscle upright, float strength, float rate,
                           Quat level) {
    if (needs_both_feet(rider) && rider_blend(rider, BLEND_PUSH) > NEAR_ENOUGH)
        return muscle_motor((Muscle){0, upright.damping, upright.strength}, strength, 0, rate);
    float skid = skid_of(input, rider, level), unit = upright.strength / UPRIGHT_STRENGTH;
    return muscle_motor((Muscle){SKID_STIFFNESS * unit, 0, unit}, skid != 0 ? strength : 0, skid, 0);
}

void rider_hold_upright(World *world, const Ragdoll *ragdoll, const RiderInput *input, float rate, Rider *rider) {
    if (!joint_exists(world, ragdoll->drive)) return;
    const Bone *root = &ragdoll->bones.items[0];
    BodyState pelvis = body_state(world, root->body);
    Vec3 velocity = vec_sub(pelvis.velocity, input->ground_velocity);
    count_work(world, ragdoll, velocity, pelvis.angular_velocity, rider);

    JointDef drive = joint_definition(world, ragdoll->drive);
    Vec3 rates = aim_frames(ragdoll, rider, rate, &drive);
    float leg = rider->leg_length, inertia = rider->mass * leg * leg, frequency = UPRIGHT_FREQUENCY;
    Muscle muscle = {inertia * frequency * frequency, 2 * inertia * frequency,
                     UPRIGHT_STRENGTH * rider->mass * EARTH_GRAVITY * leg};
    float strength = rider->airborne ? 0 : root->strength;
    drive.axes[TURN_X].motor = muscle_motor(muscle, strength, 0, rates.x);
    drive.axes[TURN_Z].motor = muscle_motor(muscle, strength, 0, rates.z);
    drive.axes[TURN_Y].motor = heading_motor(input, rider, muscle, root->strength, rates.y, drive.frame_a.rotation);
    drive.axes[SLIDE_Y].motor = drive.axes[SLIDE_X].motor = muscle_motor(muscle, 0, 0, 0);
    Quat level = drive.frame_a.rotation;
    drive.axes[SLIDE_Z].motor =
        paying_motor(rider, quat_unrotate(level, velocity).z, quat_unrotate(level, input->ground_velocity).z);
    joint_set(world, ragdoll->drive, &drive);
}
