// The rider's built-in poses. The blends mix those of the upper body, and the legs are then solved so that the feet
// reach their places with the centre of mass above them.
#include "daemon/rigs/skateboard/rider_parts.h"

// Of half the wheelbase, and at most of a leg: how far each foot is from the deck's middle.
#define FOOT_SPREAD 0.85F
#define WIDEST_SPREAD 0.3F
// Of that distance: how far its weight goes toward the front foot to push, and toward either at most.
#define PUSH_SHIFT 0.45F
#define MOST_SHIFT 0.6F
// Of a leg's length: the most that it stretches, since a straight one could not tell which way to bend.
#define LONGEST_REACH 0.98F
// rad of pitch, by which its weight is all over the low axle.
#define MANUAL_ONSET 0.12F
// Of a leg's length: how far the pushing foot is from the deck's edge and from the ground, and half of its stroke.
#define PUSH_CLEARANCE 0.13F
#define PUSH_HOVER 0.028F
#define PUSH_STROKE 0.3F
// How much sooner it is clear of the deck than down; and s, of the stroke's rate, by which it is lifted to come
// forward.
#define STEP_OUT 1.3F
#define LIFTING_TIME 0.3F
// Of its step, by which it has let go of the deck.
#define LETTING_GO 0.3F

// The legs go only part of the way with the pelvis, so this many moves of it find the balance to within a millimetre.
enum { BALANCING_ROUNDS = 3 };
#define PELVIS_LEVERAGE 1.2F

// A pose, as for a rider who looks to its left. Angles are in rad, against the stance's frame.
typedef enum {
    HIP_HEIGHT, // of a leg's length
    PELVIS_BOW,
    CHEST_BOW,
    HEAD_BOW,
    PELVIS_TURN, // these are toward the way that it looks
    CHEST_TURN,
    HEAD_TURN,
    LEADING_KNEE_TURN,
    TRAILING_KNEE_TURN,
    LEADING_ARM_OUT, // of the upper arm, from hanging straight down
    LEADING_ARM_FORWARD,
    TRAILING_ARM_OUT,
    TRAILING_ARM_FORWARD,
    ELBOW_BEND,
    TRAITS,
} Trait;

// clang-format off
//                                       hips   bows                  turns                knees         leading arm   trailing arm  elbows
static const float AT_EASE[TRAITS]   = {0.89F, 0.15F, 0.30F, 0.12F,  0.20F, 0.50F, 1.35F, 0.35F, -0.1F, 0.80F, 0.20F, 0.75F, -0.3F, 0.55F};
static const float STRETCHED[TRAITS] = {0.96F, 0.00F, 0.05F, 0.05F,  0.20F, 0.50F, 1.35F, 0.35F, -0.1F, 1.15F, 0.25F, 1.05F, -0.2F, 0.35F};
static const float CROUCHED[TRAITS]  = {0.62F, 0.35F, 0.85F, 0.40F,  0.10F, 0.30F, 1.10F, 0.30F, -0.2F, 0.85F, 0.45F, 0.85F, 0.05F, 0.70F};
static const float TUCKED[TRAITS]    = {0.56F, 0.30F, 0.90F, 0.50F,  0.10F, 0.25F, 1.00F, 0.30F, -0.2F, 1.35F, 0.20F, 0.30F, 0.35F, 0.30F};
static const float PUSHING[TRAITS]   = {0.00F, 0.20F, 0.45F, 0.15F,  1.05F, 1.30F, 1.55F, 1.10F, 1.15F, 0.35F, -0.3F, 0.35F, 0.30F, 0.70F};
// clang-format on

// rad that a full twist turns the pelvis and the chest.
#define PELVIS_TWIST 0.3F
#define CHEST_TWIST 0.6F
// Of its lean across the board: how much its arms swing the other way.
#define ARM_SWING 0.7F

// A pose while it is worked out. Turns are from the standing pose, in the stance's frame.
typedef struct {
    const Ragdoll *ragdoll;
    Quat turns[RAGDOLL_MAX_BONES];
    bool is_turned[RAGDOLL_MAX_BONES]; // otherwise it goes with its parent
    Quat bends[RAGDOLL_MAX_BONES];     // against the parents, with what is streamed
    Pose poses[RAGDOLL_MAX_BONES];
    float masses[RAGDOLL_MAX_BONES];
    Vec3 centres[RAGDOLL_MAX_BONES];
} Figure;

static float mix(float from, float to, float share) {
    return from + (to - from) * share;
}

static float smooth(float share) {
    share = float_clamp(share, 0, 1);
    return share * share * (3 - 2 * share);
}

static void blend_traits(const Rider *rider, float traits[TRAITS]) {
    float crouch = rider_blend(rider, BLEND_CROUCH);
    for (Trait i = 0; i < TRAITS; i++) {
        traits[i] = mix(AT_EASE[i], crouch < 0 ? STRETCHED[i] : CROUCHED[i], fabsf(crouch));
        traits[i] = mix(traits[i], TUCKED[i], rider_blend(rider, BLEND_TUCK));
        // The crouch lowers it for a push, so that a foot which hurries back does not throw it up.
        if (i != HIP_HEIGHT) traits[i] = mix(traits[i], PUSHING[i], rider_blend(rider, BLEND_PUSH));
    }
}

// Along the stance's X: -1 to 1.
static float look_of(const Rider *rider) {
    return rider_nose(rider) * rider_blend(rider, BLEND_LOOK);
}

// 1 for the side that leads and 0 for the one that trails.
static float lead_of(const Rider *rider, uint32_t side) {
    return (1 + (side == 0 ? look_of(rider) : -look_of(rider))) / 2;
}

// A point of the board, from its distance along the stance's X and its height.
static Vec3 on_deck(const Rider *rider, float along, float height) {
    Quat pitch = quat_from_turn((Vec3){0, 0, rider_nose(rider) * rider_pitch(rider)});
    return quat_rotate(pitch, (Vec3){along, height, 0});
}

static float spread_of(const BoardDef *def, const Rider *rider) {
    float spread = float_min(FOOT_SPREAD * def->truck.wheelbase, def->deck.length) / 2;
    return float_min(spread, WIDEST_SPREAD * rider->leg_length);
}

// A foot's place on the deck's middle line.
static Vec3 footing_of(const BoardDef *def, const Rider *rider, uint32_t side) {
    return on_deck(rider, side == 0 ? spread_of(def, rider) : -spread_of(def, rider), 0);
}

// From there up to its ankle.
static Vec3 instep_of(const BoardDef *def, const Rider *rider, const Leg *leg) {
    return on_deck(rider, 0, def->deck.thickness / 2 + leg->ankle_height);
}

// 0 to 1.
static float stepping_of(const Rider *rider, uint32_t side) {
    return float_max(rider_blend(rider, BLEND_PUSH), 0) * smooth(1 - 2 * lead_of(rider, side));
}

float rider_foothold(const Rider *rider, uint32_t side) {
    float hold = 1 - smooth(stepping_of(rider, side) / LETTING_GO);
    return hold * hold;
}

// The trailing foot goes out past the deck's edge and then down, to sweep just above the ground however the rider
// leans.
static Vec3 step_of(const BoardDef *def, const Rider *rider, uint32_t side) {
    float off = stepping_of(rider, side), leg = rider->leg_length;
    if (off == 0) return (Vec3){0, 0, 0};
    float out = smooth(off * STEP_OUT), lift = smooth(-rider->blends[BLEND_STROKE].rate * LIFTING_TIME);
    float down = smooth(off * 2 - 1) * (1 - lift / 2);
    float edge = float_max(def->deck.width / 2, def->wheel.offset + def->wheel.radius);
    float depth = board_height(def) + def->deck.thickness / 2 - PUSH_HOVER * leg;
    float along = -look_of(rider) * PUSH_STROKE * leg * rider_blend(rider, BLEND_STROKE);
    Vec3 level = {out * (along - footing_of(def, rider, side).x), -down * depth, out * (edge + PUSH_CLEARANCE * leg)};
    return quat_rotate(quat_from_turn((Vec3){rider_nose(rider) * rider_blend(rider, BLEND_ROLL), 0, 0}), level);
}

Vec3 rider_bearing(const BoardDef *def, const Rider *rider) {
    float pitch = rider_blend(rider, BLEND_PITCH), nose = rider_nose(rider), spread = spread_of(def, rider);
    // The low axle's wheels are under this point.
    float axle = (pitch > 0 ? -nose : nose) * (def->truck.wheelbase / 2 - def->truck.drop * fabsf(pitch));
    float shift = nose * rider_blend(rider, BLEND_SWAY) * rider->leg_length +
                  PUSH_SHIFT * spread * look_of(rider) * rider_blend(rider, BLEND_PUSH);
    shift = float_clamp(shift, -MOST_SHIFT * spread, MOST_SHIFT * spread);
    return on_deck(rider, mix(shift, axle, smooth(fabsf(pitch) / MANUAL_ONSET)), 0);
}

static Quat yaw(float angle) {
    return quat_from_turn((Vec3){0, angle, 0});
}

static Quat turned_and_bowed(float turn, float bow) {
    return quat_multiply(yaw(turn), quat_from_turn((Vec3){bow, 0, 0}));
}

static void turn_bone(Figure *figure, uint32_t bone, Quat turn) {
    if (bone >= figure->ragdoll->bones.count) return;
    figure->turns[bone] = turn;
    figure->is_turned[bone] = true;
}

// Limbs are aimed rather than turned, since a definition may stand with its arms down or out.
static void pose_arm(Figure *figure, const Rider *rider, const float traits[TRAITS], uint32_t side, float chest_turn) {
    const Bone *bones = figure->ragdoll->bones.items;
    uint32_t upper = rider->bones[ROLE_LEFT_UPPER_ARM + side], lower = rider->bones[ROLE_LEFT_FOREARM + side];
    if (upper >= figure->ragdoll->bones.count) return;
    bool has_elbow = lower < figure->ragdoll->bones.count;
    Vec3 end = has_elbow ? bone_pivot(&bones[lower]) : pose_apply(bones[upper].standing, figure->centres[upper]);
    Vec3 along = vec_normalize(vec_sub(end, bone_pivot(&bones[upper])));
    float lead = lead_of(rider, side), out = mix(traits[TRAILING_ARM_OUT], traits[LEADING_ARM_OUT], lead);
    float forward = mix(traits[TRAILING_ARM_FORWARD], traits[LEADING_ARM_FORWARD], lead) +
                    ARM_SWING * rider_nose(rider) * rider_blend(rider, BLEND_ROLL);
    Vec3 aim = quat_rotate(quat_from_turn((Vec3){-forward, 0, side == 0 ? out : -out}), (Vec3){0, -1, 0});
    Quat turn = quat_multiply(yaw(chest_turn), quat_between(along, aim));
    turn_bone(figure, upper, turn);
    Vec3 bend = vec_scale(vec_normalize(vec_cross(along, (Vec3){0, 0, 1})), traits[ELBOW_BEND]);
    turn_bone(figure, lower, quat_multiply(turn, quat_from_turn(bend)));
}

static void pose_upper_body(Figure *figure, const Rider *rider, const float traits[TRAITS]) {
    float look = look_of(rider), twist = rider_blend(rider, BLEND_TWIST) * (1 - rider_blend(rider, BLEND_PUSH));
    float chest_turn = look * traits[CHEST_TURN] + CHEST_TWIST * twist;
    turn_bone(figure, 0, turned_and_bowed(look * traits[PELVIS_TURN] + PELVIS_TWIST * twist, traits[PELVIS_BOW]));
    turn_bone(figure, rider->bones[ROLE_CHEST], turned_and_bowed(chest_turn, traits[CHEST_BOW]));
    Quat head = quat_multiply(turned_and_bowed(chest_turn, traits[CHEST_BOW] / 2),
                              turned_and_bowed(look * (traits[HEAD_TURN] - traits[CHEST_TURN]), traits[HEAD_BOW] / 2));
    turn_bone(figure, rider->bones[ROLE_HEAD], head);
    for (uint32_t side = 0; side < RIDER_LEGS; side++) pose_arm(figure, rider, traits, side, chest_turn);
}

// Finds the bends and the poses, with the root's origin here. Returns the centre of mass.
//
// The upper body bends as it would with nothing streamed, so an arm goes with a streamed chest. The legs are against
// the pelvis as it really is.
static Vec3 assemble(Figure *figure, Vec3 root) {
    const Bone *bones = figure->ragdoll->bones.items;
    Vec3 moment = {0, 0, 0};
    float mass = 0;
    for (uint32_t i = 0; i < figure->ragdoll->bones.count; i++) {
        const Bone *bone = &bones[i];
        if (!figure->is_turned[i]) figure->turns[i] = figure->turns[bone->parent];
        Quat bend = quat_multiply(figure->turns[i], bone->standing.rotation);
        if (i > 0) {
            Quat parent = quat_multiply(figure->turns[bone->parent], bones[bone->parent].standing.rotation);
            bend = quat_multiply(quat_inverse(parent), bend);
        }
        figure->bends[i] = bend = bone_blend_stream(bone, quat_normalize(bend));
        Pose pose = {vec_sub(bone->pivot_in_parent, quat_rotate(bend, bone->pivot_in_bone)), bend};
        figure->poses[i] = i == 0 ? (Pose){root, bend} : pose_compose(figure->poses[bone->parent], pose);
        moment = vec_add_scaled(moment, pose_apply(figure->poses[i], figure->centres[i]), figure->masses[i]);
        mass += figure->masses[i];
    }
    return mass > 0 ? vec_scale(moment, 1 / mass) : root;
}

static Vec3 across(Vec3 v, Vec3 unit) {
    return vec_add_scaled(v, unit, -vec_dot(v, unit));
}

// From one vector to another, as they are seen along a unit axis.
static float angle_about(Vec3 axis, Vec3 from, Vec3 to) {
    float sine = vec_dot(axis, vec_cross(from, to)), cosine = vec_dot(across(from, axis), to);
    return sine * sine + cosine * cosine > 1e-20F ? angle_of(sine, cosine) : 0;
}

// The turn of the knee that puts the ankle this far from the hip: the law of cosines, across the knee's axis.
static Quat bend_knee(const Leg *leg, float distance) {
    Vec3 axis = leg->knee_axis, thigh = vec_sub(leg->knee, leg->hip), shin = vec_sub(leg->ankle, leg->knee);
    float product = (distance * distance - vec_length_squared(thigh) - vec_length_squared(shin)) / 2 -
                    vec_dot(thigh, axis) * vec_dot(shin, axis);
    float lengths = vec_length(across(thigh, axis)) * vec_length(across(shin, axis));
    float cosine = float_clamp(product / float_max(lengths, 1e-12F), -1, 1);
    return quat_from_turn(
        vec_scale(axis, angle_of(sqrtf(1 - cosine * cosine), cosine) - angle_about(axis, thigh, shin)));
}

static Vec3 hip_of(const Figure *figure, const Rider *rider, uint32_t side) {
    const Bone *thigh = &figure->ragdoll->bones.items[rider->bones[ROLE_LEFT_THIGH + side]];
    return pose_apply(figure->poses[thigh->parent], thigh->pivot_in_parent);
}

// `span` runs from the hip to the ankle's place, and `knee_turn` is where the knee and the toes point.
static void solve_leg(Figure *figure, const Rider *rider, const Leg *leg, uint32_t side, Vec3 span, float knee_turn) {
    Quat knee = bend_knee(leg, float_min(vec_length(span), LONGEST_REACH * leg_length(leg)));
    Vec3 bent = vec_add(vec_sub(leg->knee, leg->hip), quat_rotate(knee, vec_sub(leg->ankle, leg->knee)));
    Quat swing = quat_between(bent, span);
    Vec3 line = vec_normalize(span), hinge = quat_rotate(yaw(knee_turn), (Vec3){1, 0, 0});
    float roll = angle_about(line, quat_rotate(swing, leg->knee_axis), hinge);
    Quat thigh = quat_multiply(quat_from_turn(vec_scale(line, roll)), swing);

    const Bone *bones = figure->ragdoll->bones.items;
    uint32_t parent = bones[rider->bones[ROLE_LEFT_THIGH + side]].parent;
    Quat built_in = quat_multiply(figure->turns[parent], bones[parent].standing.rotation);
    Quat unstream = quat_multiply(built_in, quat_inverse(figure->poses[parent].rotation));
    thigh = quat_multiply(unstream, thigh);
    turn_bone(figure, rider->bones[ROLE_LEFT_THIGH + side], thigh);
    turn_bone(figure, rider->bones[ROLE_LEFT_SHIN + side], quat_multiply(thigh, knee));
    Quat flat = quat_multiply(quat_inverse(rider_stance_on_deck(rider)), yaw(knee_turn - rider_nose(rider) * PI / 2));
    turn_bone(figure, rider->bones[ROLE_LEFT_FOOT + side], quat_multiply(unstream, flat));
}

// Moves the root up or down, to put the hips at a height or as near it as both legs reach the deck. `shift` is how far
// it has been moved since the figure was assembled.
static Vec3 settle_hips(const Figure *figure, const Rider *rider, const Leg *legs, const Vec3 *ankles, float height,
                        Vec3 shift) {
    shift.y = height - (hip_of(figure, rider, 0).y + hip_of(figure, rider, 1).y) / 2;
    for (uint32_t side = 0; side < RIDER_LEGS; side++) {
        Vec3 span = vec_sub(vec_add(hip_of(figure, rider, side), shift), ankles[side]);
        float reach = LONGEST_REACH * leg_length(&legs[side]);
        float highest = sqrtf(float_max(reach * reach - span.x * span.x - span.z * span.z, 0));
        shift.y -= float_max(span.y - highest, 0);
    }
    return shift;
}

// How far the lower foot is under its place. That is zero unless a leg is streamed, and so has not been solved.
static float sinking_of(const Figure *figure, const Rider *rider, const Leg *legs, const Vec3 *ankles,
                        const Vec3 *steps) {
    float most = -INFINITY;
    for (uint32_t side = 0; side < RIDER_LEGS; side++) {
        uint32_t shin = rider->bones[ROLE_LEFT_SHIN + side];
        Vec3 ankle = pose_unapply(figure->ragdoll->bones.items[shin].standing, legs[side].ankle);
        most = float_max(ankles[side].y + steps[side].y - pose_apply(figure->poses[shin], ankle).y, most);
    }
    return most;
}

static void weigh_bones(const World *world, Figure *figure) {
    for (uint32_t i = 0; i < figure->ragdoll->bones.count; i++) {
        BodyId body = figure->ragdoll->bones.items[i].body;
        BodyProperties properties = body_exists(world, body) ? body_properties(world, body) : (BodyProperties){0};
        figure->masses[i] = properties.mass;
        figure->centres[i] = properties.centre_of_mass;
        figure->is_turned[i] = false;
    }
}

void rider_pose(const World *world, const BoardDef *def, const Rider *rider, const Leg legs[RIDER_LEGS],
                Ragdoll *ragdoll) {
    Figure figure;
    figure.ragdoll = ragdoll;
    weigh_bones(world, &figure);
    float traits[TRAITS], over = rider_bearing(def, rider).x;
    blend_traits(rider, traits);
    pose_upper_body(&figure, rider, traits);
    Vec3 ankles[RIDER_LEGS], steps[RIDER_LEGS] = {step_of(def, rider, 0), step_of(def, rider, 1)};
    for (uint32_t side = 0; side < RIDER_LEGS; side++)
        ankles[side] = vec_add(footing_of(def, rider, side), instep_of(def, rider, &legs[side]));
    float height = instep_of(def, rider, &legs[0]).y + traits[HIP_HEIGHT] * rider->leg_length;
    Vec3 root = {0, 0, 0}, centre = assemble(&figure, root);
    for (int round = 0; round < BALANCING_ROUNDS; round++) {
        Vec3 shift = {PELVIS_LEVERAGE * (over - centre.x), 0, -PELVIS_LEVERAGE * centre.z};
        shift = settle_hips(&figure, rider, legs, ankles, height, shift);
        for (uint32_t side = 0; side < RIDER_LEGS; side++) {
            float turn = mix(traits[TRAILING_KNEE_TURN], traits[LEADING_KNEE_TURN], lead_of(rider, side));
            Vec3 span = vec_sub(vec_add(ankles[side], steps[side]), vec_add(hip_of(&figure, rider, side), shift));
            solve_leg(&figure, rider, &legs[side], side, span, look_of(rider) * turn);
        }
        root = vec_add(root, shift);
        centre = assemble(&figure, root);
    }
    root.y += sinking_of(&figure, rider, legs, ankles, steps);
    ragdoll_show(ragdoll, root, figure.bends);
}
