// Joints and drives, as `get`, `list` and `world.describe` give them.
#include "daemon/service/commands/reports.h"
#include "daemon/service/draft/joint_def.h"

enum { COMMON_ENTRIES = 10, AXIS_ENTRIES = 4, READING_ENTRIES = 5 };
// About this many bytes.
enum { JOINT_SIZE = 450, AXIS_SIZE = 200 };

size_t report_joint_load(const Realm *realm, JointId id) {
    return JOINT_SIZE + AXIS_SIZE * (size_t)__builtin_popcount(joint_open_axes(joint_type(realm->world, id)));
}

static void put_ceiling(msgpack_packer *out, const char *key, float number) {
    put_float_if(out, key, number != NO_LIMIT, number);
}

static void put_common(msgpack_packer *out, const Realm *realm, JointId id, const JointDef *def) {
    bool to_world = def->a == 0;
    const Pose *a = to_world ? &def->frame_b : &def->frame_a, *b = to_world ? &def->frame_a : &def->frame_b;
    put_integer(out, "id", id);
    put_text(out, "name", realm_joint_name(realm, id));
    put_integer(out, "a", to_world ? def->b : def->a);
    put_id(out, "b", to_world ? 0 : def->b);
    put_vec(out, "anchor_a", a->position);
    if (to_world)
        put_position(out, "anchor_b", position_add(def->origin, b->position));
    else
        put_vec(out, "anchor_b", b->position);
    put_quat(out, "frame_a", a->rotation);
    put_quat(out, "frame_b", b->rotation);
    put_integer(out, "solver_order", def->solver_order);
    put_integer(out, "user_id", def->user_id);
}

static void put_spring(msgpack_packer *out, const JointAxis *axis) {
    if (axis->stiffness == 0 && axis->damping == 0) {
        put_nil(out, "spring");
        return;
    }
    put_map(out, "spring", 3);
    put_float(out, "stiffness", axis->stiffness);
    put_float(out, "damping", axis->damping);
    put_float(out, "rest", axis->rest);
}

static void put_motor(msgpack_packer *out, const Motor *motor) {
    if (motor_is_new(motor)) {
        put_nil(out, "motor");
        return;
    }
    put_map(out, "motor", 7);
    put_string(out, "mode", schema_motor_mode.choices[motor->mode]);
    put_float(out, "velocity", motor->velocity);
    put_float(out, "target", motor->target);
    put_ceiling(out, "max_force", motor->max_force);
    put_ceiling(out, "max_speed", motor->max_speed);
    put_float(out, "stiffness", motor->stiffness);
    put_float(out, "damping", motor->damping);
}

// `in_words` is for `axes`, where a limit may be "free" or "locked".
static void put_axis(msgpack_packer *out, const JointAxis *axis, bool in_words) {
    if (axis->high == NO_LIMIT)
        put_string(out, "limit", in_words ? "free" : NULL);
    else if (in_words && axis->low == 0 && axis->high == 0)
        put_string(out, "limit", "locked");
    else // only a rope has no low limit
        put_floats(out, "limit", (float[]){axis->low == -NO_LIMIT ? 0 : axis->low, axis->high}, 2);
    put_float(out, "friction", axis->friction);
    put_spring(out, axis);
    put_motor(out, &axis->motor);
}

static void put_axes(msgpack_packer *out, const JointDef *def) {
    JointAxisName main_axis = joint_main_axis(def->type);
    if (main_axis != JOINT_AXES)
        put_axis(out, &def->axes[main_axis], false);
    else
        for (uint32_t i = 0; i < AXIS_ENTRIES; i++) put_nil(out, schema_joint_axis.fields[i].name.data);
    uint32_t open = joint_open_axes(def->type);
    put_map(out, "axes", (uint32_t)__builtin_popcount(open));
    for (JointAxisName axis = 0; axis < JOINT_AXES; axis++) {
        if (!(open >> axis & 1)) continue;
        put_map(out, schema_axis_name.choices[axis], AXIS_ENTRIES);
        put_axis(out, &def->axes[axis], true);
    }
}

void report_joint(msgpack_packer *out, const Realm *realm, JointId id, uint32_t extra) {
    JointDef def = joint_definition(realm->world, id);
    bool distance = def.type == JOINT_DISTANCE;
    msgpack_pack_map(out, COMMON_ENTRIES + AXIS_ENTRIES + 8 + extra);
    put_common(out, realm, id, &def);
    put_string(out, "type", schema_joint_type.choices[def.type]);
    put_axes(out, &def);
    if (def.swing_limit[0] == def.swing_limit[1])
        put_ceiling(out, "swing_limit", def.swing_limit[0]);
    else
        put_floats(out, "swing_limit", def.swing_limit, 2);
    put_string(out, "mode", distance ? schema_distance_mode.choices[distance_mode(&def.axes[SLIDE_X])] : NULL);
    put_float_if(out, "length", distance, distance_length(&def.axes[SLIDE_X]));
    put_ceiling(out, "break_force", def.break_force);
    put_ceiling(out, "break_torque", def.break_torque);
    put_flag(out, "collide_connected", def.collide_connected);
}

static void put_drive_half(msgpack_packer *out, const char *key, const JointAxis axes[3]) {
    const Motor *motor = &axes[0].motor;
    put_map(out, key, 5);
    put_string(out, "mode", schema_drive_mode.choices[drive_mode(motor)]);
    put_float(out, "spring", motor->stiffness);
    put_float(out, "damping", motor->damping);
    put_ceiling(out, "max_speed", motor->max_speed);
    if (motor->max_force == NO_LIMIT)
        put_nil(out, "strength");
    else
        put_vec(out, "strength", (Vec3){motor->max_force, axes[1].motor.max_force, axes[2].motor.max_force});
}

void report_drive(msgpack_packer *out, const Realm *realm, JointId id, uint32_t extra) {
    JointDef def = joint_definition(realm->world, id);
    msgpack_pack_map(out, COMMON_ENTRIES + 2 + extra);
    put_common(out, realm, id, &def);
    put_drive_half(out, "linear", &def.axes[SLIDE_X]);
    put_drive_half(out, "angular", &def.axes[TURN_X]);
}

static void put_reading(msgpack_packer *out, const World *world, JointId id, const JointState *state,
                        const JointLoad *load) {
    bool to_world = joint_definition(world, id).a == 0;
    put_integer(out, "tick", world_counts(world).tick);
    put_position(out, "point_a", to_world ? state->anchor_b : state->anchor_a);
    put_position(out, "point_b", to_world ? state->anchor_a : state->anchor_b);
    put_vec(out, "force", load->force);
    put_vec(out, "torque", load->torque);
}

static void put_axis_states(msgpack_packer *out, const JointState *state) {
    bool at_limit = state->at_swing_limit;
    put_map(out, "axis_states", JOINT_AXES);
    for (JointAxisName name = 0; name < JOINT_AXES; name++) {
        const JointAxisState *axis = &state->axes[name];
        put_map(out, schema_axis_name.choices[name], 5);
        put_float(out, "position", axis->position);
        put_float(out, "rate", axis->rate);
        put_string(out, "at_limit", axis->at_limit < 0 ? "low" : axis->at_limit > 0 ? "high" : NULL);
        put_float(out, "motor_force", axis->motor_force);
        put_float(out, "limit_force", axis->limit_force);
        at_limit |= axis->at_limit != 0;
    }
    put_flag(out, "at_limit", at_limit);
}

void report_joint_reading(msgpack_packer *out, const Realm *realm, JointId id) {
    JointState state = joint_state(realm->world, id);
    JointLoad load = joint_load(realm->world, id);
    JointAxisName main_axis = joint_main_axis(joint_type(realm->world, id));
    JointAxisState main_state = main_axis == JOINT_AXES ? (JointAxisState){0} : state.axes[main_axis];
    report_joint(out, realm, id, READING_ENTRIES + 19);
    put_reading(out, realm->world, id, &state, &load);
    put_float(out, "axial", load.axial);
    put_float(out, "shear", load.shear);
    put_float(out, "bending", load.bending);
    put_float(out, "torsion", load.torsion);
    put_float(out, "break_share", load.break_share);
    put_float(out, "angle", state.axes[TURN_X].position);
    put_float(out, "angle_rate", state.axes[TURN_X].rate);
    put_float(out, "travel", state.axes[SLIDE_X].position);
    put_float(out, "travel_rate", state.axes[SLIDE_X].rate);
    put_float(out, "swing", state.swing);
    put_float(out, "swing_rate", state.swing_rate);
    put_float(out, "twist", state.axes[TURN_X].position);
    put_float(out, "twist_rate", state.axes[TURN_X].rate);
    put_float_if(out, "motor_force", main_axis != JOINT_AXES, main_state.motor_force);
    put_float_if(out, "limit_force", main_axis != JOINT_AXES, main_state.limit_force);
    put_flag(out, "at_swing_limit", state.at_swing_limit);
    put_float(out, "swing_limit_torque", state.swing_limit_torque);
    put_axis_states(out, &state);
}

static Vec3 positions_of(const JointAxisState axes[3]) {
    return (Vec3){axes[0].position, axes[1].position, axes[2].position};
}

void report_drive_reading(msgpack_packer *out, const Realm *realm, JointId id) {
    JointState state = joint_state(realm->world, id);
    JointLoad load = joint_load(realm->world, id);
    report_drive(out, realm, id, READING_ENTRIES + 2);
    put_reading(out, realm->world, id, &state, &load);
    put_vec(out, "linear_error", positions_of(&state.axes[SLIDE_X]));
    put_vec(out, "angular_error", positions_of(&state.axes[TURN_X]));
}
