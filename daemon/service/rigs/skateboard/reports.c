// Skateboards, as `get`, `list` and `world.describe` give them.
#include "daemon/service/commands/reports.h"
#include "daemon/service/realm/public_id.h"
#include "daemon/service/rigs/skateboard/type.h"

// NOLINTBEGIN(bugprone-macro-parentheses): they are parts of a sum, and of a list of statements
#define COUNT(...) +1
#define PUT_NUMBER put_float
#define PUT_VECTOR put_vec
#define PUT_SIZE put_float
#define PUT_ANGLE put_float
#define PUT_DIRECTION put_vec
#define PUT_POSITION put_position
#define PUT_FLAG put_flag
#define PUT_COUNT put_integer
#define READING(name, form, ...) PUT_##form(out, #name, record->name);
#define SETTING(name, ...) put_float(out, #name, record->name);
#define INPUT(name, array, member, ...) put_float(out, #name, skateboard->member.name);
// NOLINTEND(bugprone-macro-parentheses)

BodyState skateboard_state(const World *world, const Board *board) {
    BodyState state = {.rotation = QUAT_IDENTITY};
    if (body_exists(world, board->bodies[PART_DECK])) {
        state = body_state(world, board->bodies[PART_DECK]);
        Vec3 down = quat_rotate(state.rotation, (Vec3){0, -board_height(&board->def), 0});
        state.position = position_add(state.position, down);
    }
    state.asleep = board_is_asleep(world, board);
    return state;
}

static void put_ids(msgpack_packer *out, const char *key, const World *world, const uint64_t *ids, uint32_t count,
                    bool (*exists)(const World *, uint64_t)) {
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) left += exists(world, ids[i]);
    put_list(out, key, left);
    for (uint32_t i = 0; i < count; i++)
        if (exists(world, ids[i])) msgpack_pack_uint64(out, ids[i]);
}

void report_skateboard(msgpack_packer *out, const Realm *realm, const Rig *rig) {
    const SkateboardRig *own = skateboard_rig(rig);
    put_id(out, "deck", body_exists(realm->world, deck_of(rig)) ? deck_of(rig) : 0);
    put_ids(out, "parts", realm->world, own->skateboard.board.bodies, BOARD_PARTS, body_exists);
    put_string(out, "controller_mode", schema_controller_mode.choices[own->skateboard.controller.mode]);
    put_string(out, "owner", own->owner[0] ? own->owner : NULL);
    put_id(out, "rider", rider_of_skateboard(realm, rig) ? own->rider : 0);
    put_flag(out, "riding", skateboard_is_ridden(realm, rig));
}

static void put_input(msgpack_packer *out, const Skateboard *skateboard) {
    put_map(out, "input", 2 EACH_SKATE_INPUT(COUNT));
    EACH_SKATE_INPUT(INPUT)
    put_integer(out, "jump_sequence", skateboard->controller.input.jump_sequence);
    put_string(out, "stance", schema_board_stance.choices[skateboard->steering_input.stance]);
}

// Feedback and steering

// Two entries. A stand-in is given as its original, and a body that has gone as nil.
static void put_other(msgpack_packer *out, const char *key, const char *parent_key, const Realm *realm, BodyId body) {
    put_id(out, key, public_id(realm, body));
    put_flag(out, parent_key, is_in_parent(realm, body));
}

static void put_surface(msgpack_packer *out, const Realm *realm, uint32_t surface) {
    put_text(out, "surface", directory_name(&realm->catalog.surfaces, surface));
}

static void pack_wheel(msgpack_packer *out, const Realm *realm, const Feedback *feedback, uint32_t index) {
    const WheelFeedback *record = &feedback->wheels[index];
    msgpack_pack_map(out, 5 EACH_WHEEL_READING(COUNT));
    put_string(out, "name", schema_board_part.choices[FIRST_WHEEL + index]);
    put_flag(out, "down", feedback_wheel_is_down(feedback, index));
    put_other(out, "ground", "ground_in_parent", realm, record->ground);
    put_surface(out, realm, record->ground ? record->surface : NONE);
    EACH_WHEEL_READING(READING)
}

static void put_feedback(msgpack_packer *out, const Realm *realm, const Feedback *record) {
    put_map(out, "feedback", 7 EACH_FEEDBACK_READING(COUNT));
    put_chosen(out, "touching", &schema_board_part, record->touching);
    put_chosen(out, "grounded", &schema_board_part, record->grounded);
    put_other(out, "ground", "ground_in_parent", realm, record->ground);
    put_surface(out, realm, record->ground ? record->surface : NONE);
    EACH_FEEDBACK_READING(READING)
    put_string(out, "blow_part", record->blow > 0 ? schema_board_part.choices[record->blow_part] : NULL);
    put_list(out, "wheels", BOARD_WHEELS);
    for (uint32_t i = 0; i < BOARD_WHEELS; i++) pack_wheel(out, realm, record, i);
}

static void put_steering(msgpack_packer *out, const World *world, const Board *board, const Steering *record) {
    put_map(out, "steering", 2 EACH_STEERING_READING(COUNT));
    EACH_STEERING_READING(READING)
    put_floats(out, "aims", record->twists, BOARD_TRUCKS);
    put_floats(out, "twists", (float[]){board_twist(world, board, 0), board_twist(world, board, 1)}, BOARD_TRUCKS);
}

// The controller and the rider

static void put_clocks(msgpack_packer *out, const ControllerClocks *record) {
    put_map(out, "clocks", 0 EACH_CLOCK(COUNT));
    EACH_CLOCK(READING)
}

static void put_forecast(msgpack_packer *out, const Realm *realm, const Forecast *record) {
    if (!record->body) {
        put_nil(out, "forecast");
        return;
    }
    put_map(out, "forecast", 2 EACH_FORECAST_READING(COUNT));
    put_other(out, "body", "body_in_parent", realm, record->body);
    EACH_FORECAST_READING(READING)
}

static void put_landing(msgpack_packer *out, const Landing *record) {
    put_map(out, "landing", 0 EACH_LANDING_READING(COUNT));
    EACH_LANDING_READING(READING)
}

static void put_memory(msgpack_packer *out, const ControllerMemory *record) {
    put_map(out, "memory", 0 EACH_MEMORY_READING(COUNT));
    EACH_MEMORY_READING(READING)
}

static void put_controller(msgpack_packer *out, const Realm *realm, const Controller *record) {
    if (record->mode == CONTROLLER_NONE) {
        put_nil(out, "controller");
        return;
    }
    put_map(out, "controller", 7 EACH_CONTROLLER_READING(COUNT));
    put_string(out, "state", schema_ride_state.choices[record->state]);
    put_string(out, "cause", schema_ride_cause.choices[record->cause]);
    put_string(out, "move", schema_ride_move.choices[record->move]);
    EACH_CONTROLLER_READING(READING)
    put_clocks(out, &record->clocks);
    put_forecast(out, realm, &record->forecast);
    put_landing(out, &record->landing);
    put_memory(out, &record->memory);
}

static void put_bones(msgpack_packer *out, const Rig *doll, const Rider *rider) {
    const Directory *names = &blueprint_of(doll)->bone_names;
    const Ragdoll *ragdoll = ragdoll_of(doll);
    uint32_t roles = 0, streamed = 0;
    for (RiderRole role = 0; role < RIDER_ROLES; role++) roles += rider->bones[role] != NONE;
    put_map(out, "bones", roles);
    for (RiderRole role = 0; role < RIDER_ROLES; role++)
        if (rider->bones[role] != NONE) put_text(out, rider_role_name(role), directory_name(names, rider->bones[role]));
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) streamed += ragdoll->bones.items[i].streamed;
    put_list(out, "streamed", streamed);
    for (uint32_t i = 0; i < ragdoll->bones.count; i++)
        if (ragdoll->bones.items[i].streamed) pack_text(out, directory_name(names, i));
}

static void put_posture(msgpack_packer *out, const Rig *doll, const Rider *record) {
    if (!doll) {
        put_nil(out, "posture");
        return;
    }
    put_map(out, "posture", 3 EACH_RIDER_READING(COUNT));
    put_bones(out, doll, record);
    put_map(out, "blends", RIDER_BLENDS);
    for (RiderBlend i = 0; i < RIDER_BLENDS; i++)
        put_floats(out, schema_rider_blend.choices[i], (float[]){record->blends[i].value, record->blends[i].rate}, 2);
    EACH_RIDER_READING(READING)
}

// Settings

static void put_deck(msgpack_packer *out, const Realm *realm, const DeckDef *record) {
    put_map(out, "deck", 1 EACH_DECK_NUMBER(COUNT));
    EACH_DECK_NUMBER(SETTING)
    put_surface(out, realm, record->surface);
}

static void put_trucks(msgpack_packer *out, const Realm *realm, const TruckDef *record) {
    put_map(out, "truck", 1 EACH_TRUCK_NUMBER(COUNT));
    EACH_TRUCK_NUMBER(SETTING)
    put_surface(out, realm, record->surface);
}

static void put_wheels(msgpack_packer *out, const Realm *realm, const BoardWheelDef *record) {
    put_map(out, "wheel", 1 EACH_BOARD_WHEEL_NUMBER(COUNT));
    EACH_BOARD_WHEEL_NUMBER(SETTING)
    put_surface(out, realm, record->surface);
}

static void put_definition(msgpack_packer *out, const Realm *realm, const BoardDef *record) {
    put_map(out, "definition", 3 EACH_BOARD_NUMBER(COUNT));
    put_deck(out, realm, &record->deck);
    put_trucks(out, realm, &record->truck);
    put_wheels(out, realm, &record->wheel);
    EACH_BOARD_NUMBER(SETTING)
}

static void put_feedback_settings(msgpack_packer *out, const FeedbackSettings *record) {
    put_map(out, "feedback", 1 EACH_FEEDBACK_SETTING(COUNT));
    put_vec(out, "up", record->up);
    EACH_FEEDBACK_SETTING(SETTING)
}

static void put_steering_settings(msgpack_packer *out, const SteeringSpec *record) {
    put_map(out, "steering", 0 EACH_STEERING_SETTING(COUNT));
    EACH_STEERING_SETTING(SETTING)
}

static void put_controller_settings(msgpack_packer *out, const ControllerSettings *record) {
    put_map(out, "controller", 0 EACH_CONTROLLER_SETTING(COUNT));
    EACH_CONTROLLER_SETTING(SETTING)
}

static void put_settings(msgpack_packer *out, const Realm *realm, const Skateboard *skateboard) {
    bool has_controller = skateboard->controller.mode != CONTROLLER_NONE;
    BoardDef def = skateboard_definition(realm->world, &skateboard->board);
    put_map(out, "settings", 3 + has_controller);
    put_definition(out, realm, &def);
    put_feedback_settings(out, &skateboard->feedback_settings);
    put_steering_settings(out, &skateboard->steering_spec);
    if (has_controller) put_controller_settings(out, &skateboard->controller.settings);
}

void report_skateboard_reading(msgpack_packer *out, const Realm *realm, const Rig *rig) {
    const Skateboard *skateboard = skateboard_of(rig);
    const Board *board = &skateboard->board;
    const JointId drives[] = {board->truck_drives[0], board->truck_drives[1], board->steady_drive,
                              skateboard->rider.feet[0], skateboard->rider.feet[1]};
    BodyState state = skateboard_state(realm->world, board);
    report_rig(out, realm, rig->id, 15);
    put_flag(out, "made_rider", skateboard_rig(rig)->made_rider && rider_of_skateboard(realm, rig));
    put_ids(out, "joints", realm->world, board->joints, BOARD_JOINTS, joint_exists);
    put_ids(out, "drives", realm->world, drives, COUNT_OF(drives), joint_exists);
    put_position(out, "position", state.position);
    put_quat(out, "rotation", state.rotation);
    put_vec(out, "velocity", state.velocity);
    put_vec(out, "angular_velocity", state.angular_velocity);
    put_float(out, "speed", skateboard->feedback.speed);
    put_flag(out, "asleep", state.asleep);
    put_input(out, skateboard);
    put_feedback(out, realm, &skateboard->feedback);
    put_steering(out, realm->world, board, &skateboard->steering);
    put_controller(out, realm, &skateboard->controller);
    put_posture(out, rider_of_skateboard(realm, rig), &skateboard->rider);
    put_settings(out, realm, skateboard);
}
