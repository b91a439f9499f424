// Steers and reads many skateboards in one call.
#include "daemon/service/commands/columns.h"
#include "daemon/service/rigs/batch.h"
#include "daemon/service/rigs/skateboard/commands.h"

// About how many nanoseconds it takes to read and pack a board.
enum { ROW_TIME = 1000, MOST_ROWS = 1 << 16 };

static const SchemaType jump_sequence = {KIND_NUMBER, .low = 0, .high = MAX_BATCH_JUMP_SEQUENCE};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are members
#define ENUMERATE(name, ...) ARRAY_OF_##name,
#define FORM(name, array, member, least, doc)                                                                          \
    {&params->array, &(const SchemaType){KIND_NUMBER, .low = least, .high = 1}, #array},
#define TAKE(name, ...) input->name = items[ARRAY_OF_##name];
// NOLINTEND(bugprone-macro-parentheses)

enum { EACH_SKATE_INPUT(ENUMERATE) SEQUENCES, ARRAYS };

static bool read_input(const Entries *arrays, uint32_t index, SkateboardParams *input, Refusal *refusal) {
    Value items[ARRAYS] = {0};
    if (!rig_batch_read_parts(arrays, ARRAYS, index, items, refusal)) return false;
    EACH_SKATE_INPUT(TAKE)
    double sequence = items[SEQUENCES].number;
    input->jump_sequence = (Value){.integer = (uint64_t)sequence, .given = items[SEQUENCES].given};
    return sequence == floor(sequence) || refuse(refusal, REFUSED_INVALID, NULL, "must be a whole number") ||
           entries_blame(&arrays[SEQUENCES], index, refusal);
}

// Without `applies` it only checks them.
static bool visit_inputs(Call *call, const Entries *boards, const Entries *arrays, const Value *owner, bool applies) {
    SkateboardParams input = {0};
    for (uint32_t i = 0; i < boards->count; i++) {
        const Rig *rig = rig_batch_find(call, RIG_SKATEBOARD, boards, i);
        if (!rig || !read_input(arrays, i, &input, call->refusal) ||
            !check_owner(call->realm, rig, owner, call->refusal))
            return false;
        const char *needy =
            skateboard_of(rig)->controller.mode == CONTROLLER_NONE ? field_for_controllers(&input) : NULL;
        if (needy)
            return refuse(call->refusal, REFUSED_INVALID, NULL, "has no controller, so its `%s` must be 0", needy) ||
                   entries_blame(boards, i, call->refusal);
        if (applies) change_skateboard_input(skateboard_of(rig), &input);
    }
    return true;
}

bool skateboard_inputs_command(Call *call, const void *given) {
    const SkateboardBatchParams *params = given;
    const PartForm forms[ARRAYS] = {EACH_SKATE_INPUT(FORM){&params->jump_sequences, &jump_sequence, "jump_sequences"}};
    Entries boards, arrays[ARRAYS];
    return batch_open_objects(&boards, &params->skateboards, "skateboards", call->refusal) &&
           rig_batch_open_parts(forms, ARRAYS, &boards, arrays, call->refusal) &&
           visit_inputs(call, &boards, arrays, &params->owner, false) &&
           visit_inputs(call, &boards, arrays, &params->owner, true);
}

typedef struct {
    uint64_t skateboard;
    BodyState deck;
    Position landing_point;
    Vec3 normal;
    float speed, tilt, air_time, landing_time;
    uint32_t wheels_down, touching;
    int8_t state, move;
    bool exists, riding;
} Row;

static Row read_row(const Realm *realm, const Rig *rig) {
    const Skateboard *skateboard = skateboard_of(rig);
    const Controller *controller = &skateboard->controller;
    return (Row){rig->id,
                 skateboard_state(realm->world, &skateboard->board),
                 .landing_point = controller->forecast.point,
                 .normal = skateboard->feedback.normal,
                 .speed = skateboard->feedback.speed,
                 .tilt = skateboard->steering.tilt,
                 .air_time = controller->clocks.air,
                 .landing_time = controller->forecast.time,
                 .wheels_down = skateboard->feedback.wheels_down,
                 .touching = skateboard->feedback.touching,
                 .state = (int8_t)ride_state_code(controller),
                 .move = (int8_t)controller->move,
                 .exists = true,
                 .riding = skateboard_is_ridden(realm, rig)};
}

// clang-format off
#define OF_ROW(type, member) {COLUMN_##type, offsetof(Row, member)}

// In the order of schema_skateboard_column.
static const Column columns[] = {
    OF_ROW(ID, skateboard), OF_ROW(FLAG, exists), OF_ROW(ID, deck.id), OF_ROW(POSITION, deck.position),
    OF_ROW(ROTATION, deck.rotation), OF_ROW(VECTOR, deck.velocity), OF_ROW(VECTOR, deck.angular_velocity),
    OF_ROW(FLOAT, speed), OF_ROW(FLAG, deck.asleep), OF_ROW(FLAG, riding), OF_ROW(INDEX, wheels_down),
    OF_ROW(INDEX, touching), OF_ROW(VECTOR, normal), OF_ROW(FLOAT, tilt), OF_ROW(SIGN, state), OF_ROW(SIGN, move),
    OF_ROW(FLOAT, air_time), OF_ROW(FLOAT, landing_time), OF_ROW(POSITION, landing_point),
};
// clang-format on

bool skateboard_states_command(Call *call, const void *given) {
    const SkateboardBatchParams *params = given;
    Entries boards;
    if (!batch_open_objects(&boards, &params->skateboards, "skateboards", call->refusal)) return false;
    uint32_t end = rig_batch_row_count(call, RIG_SKATEBOARD, &boards), place = (uint32_t)params->offset.integer;
    uint64_t most = call_affords(call, ROW_TIME, MOST_ROWS);
    Array(Row) rows = {0};
    bool sound = true;
    for (; sound && place < end && rows.count < most; place++) {
        const Rig *rig = NULL;
        uint64_t id = 0;
        sound = rig_batch_find_row(call, RIG_SKATEBOARD, &boards, place, &id, &rig);
        array_push(&rows, rig ? read_row(call->realm, rig) : (Row){.skateboard = id});
    }
    RowPage page = {rows.items, rows.count, sizeof(Row), place < end ? place : 0};
    if (sound) columns_pack(call, page, &schema_skateboard_column, columns, &params->columns, params->packed.flag);
    array_free(&rows);
    return sound;
}
