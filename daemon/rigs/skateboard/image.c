#include "daemon/rigs/skateboard/image.h"

#include "daemon/physics/api/image.h"
#include "schemas/skateboard_numbers.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and members
#define OWN(title, member, ...) COLUMN(Skateboard, title, member, __VA_ARGS__)
#define SETTING(title, record, name, least, most, ...) OWN(title #name, record.name, F32, RANGE(least, most)),
#define OF_DECK(...) SETTING("deck_", board.def.deck, __VA_ARGS__)
#define OF_TRUCK(...) SETTING("truck_", board.def.truck, __VA_ARGS__)
#define OF_WHEEL(...) SETTING("wheel_", board.def.wheel, __VA_ARGS__)
#define OF_BOARD(...) SETTING("", board.def, __VA_ARGS__)
#define OF_FEEDBACK(...) SETTING("", feedback_settings, __VA_ARGS__)
#define OF_STEERING(...) SETTING("", steering_spec, __VA_ARGS__)
#define OF_CONTROLLER(...) SETTING("", controller.settings, __VA_ARGS__)
#define INPUT(name, array, member, least, doc) OWN("input_" #name, member.name, F32, RANGE(least, 1)),

#define FORM_NUMBER F32, ANY_FINITE
#define FORM_VECTOR F32, ANY_FINITE
#define FORM_SIZE F32, RANGE(0, 1e20)
#define FORM_ANGLE F32, WITHIN(7)
#define FORM_DIRECTION F32, WITHIN(2)
#define FORM_POSITION F64, WITHIN(IMAGE_REACH)
#define FORM_FLAG U32, ANY_FLAG
#define FORM_COUNT U32, ANY_NUMBER
#define READING(title, record, name, form, ...) OWN(title #name, record.name, FORM_##form),
#define FRONT_LEFT(...) READING("front_left_", feedback.wheels[0], __VA_ARGS__)
#define FRONT_RIGHT(...) READING("front_right_", feedback.wheels[1], __VA_ARGS__)
#define REAR_LEFT(...) READING("rear_left_", feedback.wheels[2], __VA_ARGS__)
#define REAR_RIGHT(...) READING("rear_right_", feedback.wheels[3], __VA_ARGS__)
#define FEEDBACK(...) READING("feedback_", feedback, __VA_ARGS__)
#define STEERING(...) READING("steering_", steering, __VA_ARGS__)
#define CONTROLLER(...) READING("controller_", controller, __VA_ARGS__)
#define CLOCK(name, ...) OWN("clock_" #name, controller.clocks.name, F32, RANGE(0, CLOCK_MOST)),
#define FORECAST(...) READING("forecast_", controller.forecast, __VA_ARGS__)
#define LANDING(...) READING("landing_", controller.landing, __VA_ARGS__)
#define MEMORY(...) READING("memory_", controller.memory, __VA_ARGS__)
#define RIDER(...) READING("rider_", rider, __VA_ARGS__)
#define GROUND(title, record) OWN(title "ground", record.ground, U64, ANY_ID), OWN(title "surface", record.surface, U32, ANY_NUMBER),
// NOLINTEND(bugprone-macro-parentheses)

#define ANY_PARTS RANGE(0, (1 << BOARD_PARTS) - 1)

static const ColumnForm columns[] = {
    OWN("bodies", board.bodies, U64, ANY_ID),
    OWN("joints", board.joints, U64, ANY_ID),
    OWN("truck_drives", board.truck_drives, U64, ANY_ID),
    OWN("steady_drive", board.steady_drive, U64, ANY_ID),
    EACH_DECK_NUMBER(OF_DECK) EACH_TRUCK_NUMBER(OF_TRUCK) EACH_BOARD_WHEEL_NUMBER(OF_WHEEL) EACH_BOARD_NUMBER(OF_BOARD)
    OWN("deck_surface", board.def.deck.surface, U32, ANY_NUMBER),
    OWN("truck_surface", board.def.truck.surface, U32, ANY_NUMBER),
    OWN("wheel_surface", board.def.wheel.surface, U32, ANY_NUMBER),

    OWN("up", feedback_settings.up, F32, WITHIN(2)),
    EACH_FEEDBACK_SETTING(OF_FEEDBACK) EACH_STEERING_SETTING(OF_STEERING) EACH_CONTROLLER_SETTING(OF_CONTROLLER)

    EACH_SKATE_INPUT(INPUT)
    OWN("input_jump_sequence", controller.input.jump_sequence, U32, ANY_NUMBER),
    OWN("input_stance", steering_input.stance, U32, RANGE(0, STANCE_GOOFY)),

    GROUND("front_left_", feedback.wheels[0]) EACH_WHEEL_READING(FRONT_LEFT)
    GROUND("front_right_", feedback.wheels[1]) EACH_WHEEL_READING(FRONT_RIGHT)
    GROUND("rear_left_", feedback.wheels[2]) EACH_WHEEL_READING(REAR_LEFT)
    GROUND("rear_right_", feedback.wheels[3]) EACH_WHEEL_READING(REAR_RIGHT)
    GROUND("feedback_", feedback) EACH_FEEDBACK_READING(FEEDBACK)
    OWN("feedback_touching", feedback.touching, U32, ANY_PARTS),
    OWN("feedback_grounded", feedback.grounded, U32, ANY_PARTS),
    OWN("feedback_blow_part", feedback.blow_part, U32, RANGE(0, BOARD_PARTS - 1)),

    EACH_STEERING_READING(STEERING)
    OWN("steering_twists", steering.twists, F32, WITHIN(4)),

    OWN("controller_mode", controller.mode, U32, RANGE(0, CONTROLLER_OBSERVE)),
    OWN("controller_state", controller.state, U32, RANGE(0, RIDE_WIPEOUT)),
    OWN("controller_cause", controller.cause, U32, RANGE(0, RIDE_CAUSES - 1)),
    OWN("controller_move", controller.move, U32, RANGE(0, MOVE_GRIND)),
    OWN("forecast_body", controller.forecast.body, U64, ANY_ID),
    EACH_CONTROLLER_READING(CONTROLLER) EACH_CLOCK(CLOCK) EACH_FORECAST_READING(FORECAST)
    EACH_LANDING_READING(LANDING) EACH_MEMORY_READING(MEMORY)

    OWN("has_rider", has_rider, U32, ANY_FLAG),
    OWN("throw_due", throw_due, U32, ANY_FLAG),
    OWN("rider_feet", rider.feet, U64, ANY_ID),
    OWN("rider_bones", rider.bones, U32, ANY_NUMBER),
    OWN("rider_mounted", rider.mounted, U32, ANY_FLAG),
    OWN("rider_blends", rider.blends, F32, WITHIN(1e6)),
    EACH_RIDER_READING(RIDER)
};
// clang-format on
const TableForm skateboard_table = {TABLE(Skateboard, "skateboards", columns, WORLD_MAX_BODIES)};

// A `b` of 0 stands for any body.
static bool is_own_joint(const World *world, JointId id, JointType type, BodyId a, BodyId b) {
    if (!joint_exists(world, id)) return joint_was_destroyed(world, id);
    JointDef def = joint_definition(world, id);
    return def.type == type && def.a == a && (b == 0 || def.b == b);
}

static const char *parts_fault(const World *world, const Board *board) {
    const BodyId *bodies = board->bodies;
    for (BoardPart part = 0; part < BOARD_PARTS; part++) {
        if (!body_is_or_was(world, bodies[part])) return "it has a part that the world never had";
        BodyId holder = bodies[part < PART_FRONT_LEFT_WHEEL ? PART_DECK : FIRST_TRUCK + (part - FIRST_WHEEL) / 2];
        if (part != PART_DECK && !is_own_joint(world, board->joints[part - 1], JOINT_HINGE, holder, bodies[part]))
            return "a part has a joint that is not its own";
    }
    bool sound = is_own_joint(world, board->steady_drive, JOINT_DRIVE, 0, bodies[PART_DECK]);
    for (uint32_t i = 0; i < BOARD_TRUCKS; i++)
        sound &= is_own_joint(world, board->truck_drives[i], JOINT_DRIVE, bodies[PART_DECK], bodies[FIRST_TRUCK + i]);
    return sound ? NULL : "it has a drive that is not its own";
}

static const char *seat_fault(const World *world, const Skateboard *skateboard, const Ragdoll *ragdoll) {
    const Rider *rider = &skateboard->rider;
    if (!skateboard->has_rider && (rider->mounted || ragdoll)) return "it has a rider, and says that it has none";
    for (uint32_t side = 0; side < RIDER_LEGS; side++)
        if (rider->feet[side] && (!rider->mounted || !is_own_joint(world, rider->feet[side], JOINT_DRIVE,
                                                                   skateboard->board.bodies[PART_DECK], 0)))
            return "a foot has a drive that is not its own";
    for (RiderRole role = 0; ragdoll && role < RIDER_ROLES; role++)
        if (rider->bones[role] >= ragdoll->bones.count && (rider->bones[role] != NONE || role <= ROLE_RIGHT_SHIN))
            return "its rider has no such bone";
    return NULL;
}

static bool knows_surfaces(const World *world, const Skateboard *skateboard) {
    const BoardDef *def = &skateboard->board.def;
    uint32_t count = world_surface_count(world);
    for (uint32_t i = 0; i < BOARD_WHEELS; i++)
        if (skateboard->feedback.wheels[i].surface >= count) return false;
    return def->deck.surface < count && def->truck.surface < count && def->wheel.surface < count &&
           skateboard->feedback.surface < count;
}

const char *skateboard_fault(const World *world, const Skateboard *skateboard, const Ragdoll *ragdoll) {
    const char *field = NULL;
    if (board_fault(&skateboard->board.def, &field)) return "its sizes do not go together";
    if (!knows_surfaces(world, skateboard)) return "it has a surface that the world has not";
    const char *fault = parts_fault(world, &skateboard->board);
    return fault ? fault : seat_fault(world, skateboard, ragdoll);
}
