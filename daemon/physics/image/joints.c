// Joints and drives.
#include "daemon/physics/image/parts.h"

typedef struct {
    JointId id;
    JointType type;
    BodyId a, b;
    Position origin;
    Pose frame_a, frame_b;
    float swing_limit[2], break_force, break_torque;
    uint32_t solver_order;
    uint64_t user_id;
    Vec3 force, torque;
    float angles[3];
    bool collide_connected;
    bool has_angles; // it has JointAxes, which a plain ball keeps if it has ever needed them
} JointRow;

#define JOINT(member, ...) COLUMN(JointRow, #member, member, __VA_ARGS__)
static const ColumnForm joint_columns[] = {
    JOINT(id, U64, ANY_ID),
    JOINT(type, U32, RANGE(0, JOINT_TYPES - 1)),
    JOINT(a, U64, ANY_ID),
    JOINT(b, U64, ANY_ID),
    JOINT(origin, F64, WITHIN(IMAGE_REACH)),
    COLUMN(JointRow, "anchor_a", frame_a.position, F32, WITHIN(IMAGE_REACH)),
    COLUMN(JointRow, "anchor_b", frame_b.position, F32, WITHIN(IMAGE_REACH)),
    COLUMN(JointRow, "frame_a", frame_a.rotation, F32, UNIT_LENGTH),
    COLUMN(JointRow, "frame_b", frame_b.rotation, F32, UNIT_LENGTH),
    JOINT(swing_limit, F32, RANGE(0, NO_LIMIT)),
    JOINT(break_force, F32, RANGE(0, NO_LIMIT)),
    JOINT(break_torque, F32, RANGE(0, NO_LIMIT)),
    JOINT(collide_connected, BOOL, ANY_FLAG),
    JOINT(solver_order, U32, ANY_NUMBER),
    JOINT(user_id, U64, ANY_NUMBER),
    JOINT(force, F32, ANY_NUMBER),
    JOINT(torque, F32, ANY_NUMBER),
    JOINT(has_angles, BOOL, ANY_FLAG),
    JOINT(angles, F32, ANY_FINITE),
};
static const JointRow plain_joint = {.frame_a.rotation = {0, 0, 0, 1},
                                     .frame_b.rotation = {0, 0, 0, 1},
                                     .swing_limit = {NO_LIMIT, NO_LIMIT},
                                     .break_force = NO_LIMIT,
                                     .break_torque = NO_LIMIT};
static const TableForm joint_table = {TABLE(JointRow, "joints", joint_columns, WORLD_MAX_JOINTS),
                                      .defaults = &plain_joint};
static const TableForm next_joint_table = {ID_LIST("next_joint_ids")};

// One for each axis that is not as its joint's type starts it, in the order of the joints.
typedef struct {
    JointId joint;
    uint32_t axis;
    JointAxis given;
} AxisRow;

#define AXIS(member, ...) COLUMN(AxisRow, #member, given.member, __VA_ARGS__)
#define MOTOR(member, ...) COLUMN(AxisRow, "motor_" #member, given.motor.member, __VA_ARGS__)
static const ColumnForm axis_columns[] = {
    COLUMN(AxisRow, "joint", joint, U64, ANY_ID),
    COLUMN(AxisRow, "axis", axis, U32, RANGE(0, JOINT_AXES - 1)),
    AXIS(low, F32, WITHIN(NO_LIMIT)),
    AXIS(high, F32, WITHIN(NO_LIMIT)),
    AXIS(friction, F32, RANGE(0, FLT_MAX)),
    AXIS(stiffness, F32, RANGE(0, FLT_MAX)),
    AXIS(damping, F32, RANGE(0, FLT_MAX)),
    AXIS(rest, F32, WITHIN(NO_LIMIT)),
    MOTOR(mode, U32, RANGE(0, MOTOR_SOFT)),
    MOTOR(target, F32, WITHIN(NO_LIMIT)),
    MOTOR(velocity, F32, ANY_FINITE),
    MOTOR(max_force, F32, RANGE(0, FLT_MAX)),
    MOTOR(stiffness, F32, RANGE(0, FLT_MAX)),
    MOTOR(damping, F32, RANGE(0, FLT_MAX)),
    MOTOR(max_speed, F32, RANGE(0, NO_LIMIT)),
};
static const AxisRow plain_axis = {.given.motor = {.max_force = NO_LIMIT, .max_speed = NO_LIMIT}};
static const TableForm axis_table = {TABLE(AxisRow, "joint_axes", axis_columns, JOINT_AXES *WORLD_MAX_JOINTS),
                                     .defaults = &plain_axis};

static const TableForm axes_slot_table = {ID_LIST("joint_axes_slots"), .cache = true};
static const TableForm joint_order_table = {INDEX_LIST("joint_order"), .cache = true};

static JointRow row_of(const World *world, JointId id, const JointDef *def) {
    const Joint *joint = joint_at(world, slot_of_id(id));
    JointRow row = {.id = id,
                    .type = def->type,
                    .a = def->a,
                    .b = def->b,
                    .origin = def->origin,
                    .frame_a = def->frame_a,
                    .frame_b = def->frame_b,
                    .swing_limit = {def->swing_limit[0], def->swing_limit[1]},
                    .break_force = def->break_force,
                    .break_torque = def->break_torque,
                    .solver_order = def->solver_order,
                    .user_id = def->user_id,
                    .force = joint->load.force,
                    .torque = joint->load.torque,
                    .collide_connected = def->collide_connected,
                    .has_angles = joint->axes != 0};
    if (row.has_angles) memcpy(row.angles, joint_axes(world, joint)->form.angles, sizeof row.angles);
    return row;
}

void export_joints(const World *world, Image *image) {
    Array(JointRow) joints = {0};
    Array(AxisRow) axes = {0};
    KeyArray next_ids = {0}, axes_ids = {0};
    EACH_SLOT(index, &world->joint_slots) {
        JointId id = slots_id(&world->joint_slots, index);
        JointDef def = joint_definition(world, id), plain = joint_default_def(def.type, 0, 0);
        array_push(&joints, row_of(world, id, &def));
        for (uint32_t i = 0; i < JOINT_AXES; i++)
            if (memcmp((const char *)&def.axes[i], (const char *)&plain.axes[i], sizeof(JointAxis)) != 0)
                array_push(&axes, (AxisRow){id, i, def.axes[i]});
        if (joint_at(world, index)->axes)
            array_push(&axes_ids, slots_id(&world->joint_axes_slots, joint_at(world, index)->axes));
    }
    list_next_ids(&world->joint_slots, &next_ids);
    list_next_ids(&world->joint_axes_slots, &axes_ids);
    image_put_array(image, &joint_table, &joints);
    image_put_array(image, &axis_table, &axes);
    image_put_array(image, &next_joint_table, &next_ids);
    image_put_array(image, &axes_slot_table, &axes_ids);
    export_graph(image, &joint_order_table, &world->joint_graph);
}

static JointDef def_of(const JointRow *row) {
    JointDef def = joint_default_def(row->type, row->a, row->b);
    def.origin = row->origin;
    def.frame_a = row->frame_a;
    def.frame_b = row->frame_b;
    memcpy(def.swing_limit, row->swing_limit, sizeof def.swing_limit);
    def.break_force = row->break_force;
    def.break_torque = row->break_torque;
    def.collide_connected = row->collide_connected;
    def.solver_order = row->solver_order;
    def.user_id = row->user_id;
    return def;
}

static void create_joint(World *world, const JointRow *row, const JointDef *def) {
    Joint *joint = joint_at(world, slot_of_id(joint_create(world, def)));
    joint->load.force = row->force;
    joint->load.torque = row->torque;
    if (!row->has_angles) return;
    if (joint->axes == 0) {
        joint->axes = slots_take(&world->joint_axes_slots);
        table_cover(&world->joint_axes, joint->axes);
        joint_take_axes(world, joint, def);
    }
    memcpy(joint_axes(world, joint)->form.angles, row->angles, sizeof row->angles);
}

bool import_joints(const Import *import) {
    World *world = import->world;
    Image *image = import->image;
    uint32_t count = 0, axis_count = 0, next = 0;
    const JointRow *rows = image_get(image, &joint_table, &count);
    const AxisRow *axes = image_get(image, &axis_table, &axis_count);
    if (!import_ids(import, &joint_table, rows, count, &next_joint_table, &world->joint_slots) ||
        !import_slots(import, &axes_slot_table, &world->joint_axes_slots))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        JointDef def = def_of(&rows[i]);
        if ((def.a && !import_body(import, &joint_table, i, def.a)) || !import_body(import, &joint_table, i, def.b))
            return false;
        if (def.a == def.b) return image_refuse(image, &joint_table, i, "it joins a body to itself");
        for (; next < axis_count && axes[next].joint == rows[i].id; next++) {
            if (axes[next].given.low > axes[next].given.high)
                return image_refuse(image, &axis_table, next, "`low` is above `high`");
            def.axes[axes[next].axis] = axes[next].given;
        }
        create_joint(world, &rows[i], &def);
    }
    if (next < axis_count) return image_refuse(image, &axis_table, next, "it is not in the order of the joints");
    return import_graph(import, &joint_order_table, &world->joint_graph);
}

bool joint_was_destroyed(const World *world, JointId id) {
    return slots_held_id(&world->joint_slots, id);
}
