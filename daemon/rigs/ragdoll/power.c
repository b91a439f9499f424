// The powered mode: soft motors on the joints' own turns, and a drive from the world to the root.
#include "daemon/rigs/ragdoll/parts.h"

// rad/s: a muscle that is left to suit its load makes it a critically damped spring of this frequency.
#define JOINT_FREQUENCY 25.0F
#define ROOT_FREQUENCY 30.0F
// m/s²: and it can accelerate that load at three times the Earth's gravity.
#define MUSCLE_ACCELERATION 29.43F
// The most force, stiffness or damping that a client could give a motor, and so may be told of.
#define MOST_EFFORT 1e11F

static Muscle muscle_for(float inertia, float frequency, float strength) {
    return (Muscle){float_min(inertia * frequency * frequency, NO_LIMIT), float_min(2 * inertia * frequency, NO_LIMIT),
                    float_min(strength, NO_LIMIT)};
}

// It takes the load as a rod, whose inertia across itself is half of the trace.
static Muscle muscle_to_turn(const Bulk *load, Position pivot, float frequency) {
    float mass = (float)load->mass;
    float inertia = (load->inertia.x.x + load->inertia.y.y + load->inertia.z.z) / 2 +
                    mass * vec_length_squared(position_sub(load->centre, pivot));
    return muscle_for(inertia, frequency, sqrtf(inertia) * sqrtf(mass) * MUSCLE_ACCELERATION);
}

static void size_muscle(const World *world, Ragdoll *ragdoll, uint32_t index) {
    Bone *bones = ragdoll->bones.items;
    Muscle *muscle = &bones[index].muscle;
    if (muscle->stiffness >= 0 && muscle->damping >= 0 && muscle->strength >= 0) return;
    bool carried[RAGDOLL_MAX_BONES] = {0};
    for (uint32_t i = index; i < ragdoll->bones.count; i++) carried[i] = i == index || carried[bones[i].parent];
    Bulk load = ragdoll_bulk(world, ragdoll, carried);
    Muscle suited = muscle_to_turn(&load, joint_state(world, bones[index].joint).anchor_b, JOINT_FREQUENCY);
    if (muscle->stiffness < 0) muscle->stiffness = suited.stiffness;
    if (muscle->damping < 0)
        muscle->damping = suited.stiffness > 0 ? suited.damping * sqrtf(muscle->stiffness / suited.stiffness) : 0;
    if (muscle->strength < 0) muscle->strength = suited.strength;
}

void ragdoll_size_muscles(const World *world, Ragdoll *ragdoll) {
    for (uint32_t i = 1; i < ragdoll->bones.count; i++) size_muscle(world, ragdoll, i);
    Bulk whole = ragdoll_bulk(world, ragdoll, NULL);
    ragdoll->bones.items[0].muscle = muscle_to_turn(&whole, ragdoll_root(world, ragdoll).position, ROOT_FREQUENCY);
    ragdoll->lift = muscle_for((float)whole.mass, ROOT_FREQUENCY, (float)whole.mass * MUSCLE_ACCELERATION);
}

// The damping goes as the root of the strength, which keeps its ratio.
Motor muscle_motor(Muscle muscle, float strength, float target, float velocity) {
    return (Motor){.mode = strength > 0 ? MOTOR_SOFT : MOTOR_OFF,
                   .target = target,
                   .velocity = velocity,
                   .max_force = float_min(muscle.strength * strength, MOST_EFFORT),
                   .stiffness = float_min(muscle.stiffness * strength, MOST_EFFORT),
                   .damping = float_min(muscle.damping * sqrtf(strength), MOST_EFFORT),
                   .max_speed = NO_LIMIT};
}

static void measure_swing_twist(Quat turn, float angles[3]) {
    Vec3 axis = quat_rotate(turn, (Vec3){1, 0, 0});
    float sine = sqrtf(axis.y * axis.y + axis.z * axis.z), scale = sine > 0 ? angle_of(sine, axis.x) / sine : 0;
    angles[TURN_X] = quat_to_turn((Quat){turn.x, 0, 0, turn.w}).x;
    angles[TURN_Y] = -axis.z * scale;
    angles[TURN_Z] = axis.y * scale;
}

// The engine puts a turn that is locked at zero in the middle of a gimbal.
static void measure_gimbal(const JointDef *joint, Quat turn, float angles[3]) {
    int middle = TURN_Y;
    if (!axis_is_locked_at_zero(&joint->axes[TURN_Y]) && axis_is_locked_at_zero(&joint->axes[TURN_Z])) middle = TURN_Z;
    if (!axis_is_locked_at_zero(&joint->axes[TURN_Y]) && axis_is_locked_at_zero(&joint->axes[TURN_X])) middle = TURN_X;
    int first = middle == TURN_X ? TURN_Y : TURN_X, last = 3 - first - middle;
    Mat3 m = mat_from_quat(turn);
    const float at[3][3] = {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
    float sign = middle == TURN_Y ? 1 : -1;
    float cosine = sqrtf(at[first][first] * at[first][first] + at[first][middle] * at[first][middle]);
    angles[first] = angle_of(-sign * at[middle][last], at[last][last]);
    angles[middle] = angle_of(sign * at[first][last], cosine);
    angles[last] = angle_of(-sign * at[first][middle], at[first][first]);
}

// The joint's turns in the shown pose, brought within its limits so that no motor strains against one.
static void find_angles(const JointDef *joint, const Bone *bone, float angles[3]) {
    Quat on_parent = quat_multiply(bone->bends[POSTURE_SHOWN].rotation, joint->frame_b.rotation);
    Quat turn = quat_multiply(quat_inverse(joint->frame_a.rotation), on_parent);
    bool gimbal = joint->type == JOINT_GENERIC;
    if (gimbal)
        measure_gimbal(joint, turn, angles);
    else
        measure_swing_twist(turn, angles);
    for (int i = TURN_X; i <= TURN_Z; i++) {
        const JointAxis *axis = &joint->axes[i];
        float near = axis->high - axis->low < 2 * PI ? (axis->low + axis->high) / 2 : bone->angles[i];
        if (gimbal || i == TURN_X) angles[i] += 2 * PI * floorf((near - angles[i]) / (2 * PI) + 0.5F);
        angles[i] = float_clamp(angles[i], axis->low, axis->high);
    }
    float y = angles[TURN_Y] / float_max(joint->swing_limit[0], 1e-6F);
    float z = angles[TURN_Z] / float_max(joint->swing_limit[1], 1e-6F);
    float share = float_max(sqrtf(y * y + z * z), 1);
    angles[TURN_Y] /= share;
    angles[TURN_Z] /= share;
}

// A target stands still during a tick, so it is put halfway along the tick's motion.
void ragdoll_aim_joint(World *world, Bone *bone, Muscle muscle, float rate) {
    if (!joint_exists(world, bone->joint)) return;
    JointDef joint = joint_definition(world, bone->joint);
    float angles[3];
    find_angles(&joint, bone, angles);
    for (int i = TURN_X; i <= TURN_Z; i++) {
        JointAxis *axis = &joint.axes[i];
        float change = rate > 0 ? angles[i] - bone->angles[i] : 0;
        if (axis->low < axis->high)
            axis->motor = muscle_motor(muscle, bone->strength, angles[i] - change / 2, change * rate);
        bone->angles[i] = angles[i];
    }
    joint_set(world, bone->joint, &joint);
}

static void aim_drive(const Ragdoll *ragdoll, Placement before, float rate, JointDef *drive) {
    const Bone *root = &ragdoll->bones.items[0];
    Placement after = ragdoll->roots[POSTURE_SHOWN], halfway = placement_mix(before, after, 0.5F);
    Vec3 travel = quat_unrotate(halfway.rotation, position_sub(after.position, before.position));
    Vec3 turn = quat_unrotate(halfway.rotation, turn_toward(before.rotation, after.rotation));
    const float moves[JOINT_AXES] = {turn.x, turn.y, turn.z, travel.x, travel.y, travel.z};
    drive->origin = halfway.position;
    drive->frame_a.rotation = halfway.rotation;
    drive->frame_b = POSE_IDENTITY;
    for (int i = 0; i < JOINT_AXES; i++)
        drive->axes[i].motor =
            muscle_motor(i < SLIDE_X ? root->muscle : ragdoll->lift, root->strength, 0, moves[i] * rate);
}

static void aim_all(World *world, Ragdoll *ragdoll, Placement root_before, float rate) {
    for (Bone *bone = ragdoll->bones.items + 1; bone < ragdoll->bones.items + ragdoll->bones.count; bone++)
        ragdoll_aim_joint(world, bone, bone->muscle, rate);
    if (!joint_exists(world, ragdoll->drive)) return;
    JointDef drive = joint_definition(world, ragdoll->drive);
    aim_drive(ragdoll, root_before, rate, &drive);
    joint_set(world, ragdoll->drive, &drive);
}

void ragdoll_aim_motors(World *world, Ragdoll *ragdoll, Placement root_before) {
    aim_all(world, ragdoll, root_before, world_settings(world)->tick_rate);
}

void ragdoll_apply_strengths(World *world, Ragdoll *ragdoll) {
    if (ragdoll->mounted)
        ragdoll->phase = POSE_MOVING;
    else if (ragdoll->mode == RAGDOLL_POWERED)
        aim_all(world, ragdoll, ragdoll->roots[POSTURE_SHOWN], 0);
}

void ragdoll_power_on(World *world, Ragdoll *ragdoll) {
    // A free joint may have been wound through whole turns, which its motor should not undo.
    for (Bone *bone = ragdoll->bones.items; bone < ragdoll->bones.items + ragdoll->bones.count; bone++) {
        if (!joint_exists(world, bone->joint)) continue;
        JointState state = joint_state(world, bone->joint);
        for (int i = TURN_X; i <= TURN_Z; i++) bone->angles[i] = state.axes[i].position;
    }
    BodyId root = ragdoll->bones.items[0].body;
    if (!ragdoll->drive && body_exists(world, root)) {
        JointDef drive = joint_default_def(JOINT_DRIVE, 0, root);
        drive.solver_order = ragdoll->bones.count;
        drive.user_id = body_state(world, root).user_id;
        ragdoll->drive = joint_create(world, &drive);
    }
    ragdoll_apply_strengths(world, ragdoll);
}

void ragdoll_power_off(World *world, Ragdoll *ragdoll) {
    if (joint_exists(world, ragdoll->drive)) joint_destroy(world, ragdoll->drive);
    ragdoll->drive = 0;
    for (uint32_t i = 1; i < ragdoll->bones.count; i++) {
        JointId id = ragdoll->bones.items[i].joint;
        if (!joint_exists(world, id)) continue;
        JointDef joint = joint_definition(world, id);
        for (int axis = TURN_X; axis <= TURN_Z; axis++)
            joint.axes[axis].motor = joint_default_def(joint.type, 0, 0).axes[axis].motor;
        joint_set(world, id, &joint);
    }
}
