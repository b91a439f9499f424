// Steers and reads many characters in one call.
#include "daemon/service/commands/columns.h"
#include "daemon/service/rigs/batch.h"
#include "daemon/service/rigs/character/commands.h"

// About how many nanoseconds it takes to read and pack a character. One that has collapsed takes that for each bone.
enum { ROW_TIME = 1000 };

enum { VELOCITIES, YAWS, JUMPS, CROUCHES, DROPS, PARTS };

// Without `applies` it only checks them.
static bool visit_moves(Call *call, const Entries *characters, const Entries *parts, bool applies) {
    for (uint32_t i = 0; i < characters->count; i++) {
        Value items[PARTS] = {0};
        const Rig *rig = rig_batch_find(call, RIG_CHARACTER, characters, i);
        if (!rig || !rig_batch_read_parts(parts, PARTS, i, items, call->refusal)) return false;
        CharacterMoveParams move = {.velocity = items[VELOCITIES],
                                    .yaw = items[YAWS],
                                    .jump = items[JUMPS],
                                    .crouch = {.flag = items[CROUCHES].number > 0.5, .given = items[CROUCHES].given},
                                    .drop.flag = items[DROPS].number > 0.5};
        if (applies) apply_move(call->realm->world, character_of(rig), &move);
    }
    return true;
}

bool character_moves_command(Call *call, const void *given) {
    const CharacterBatchParams *params = given;
    const PartForm forms[PARTS] = {{&params->velocities, &schema_character_velocity, "velocities"},
                                   {&params->yaws, &schema_character_yaw, "yaws"},
                                   {&params->jumps, &schema_character_jump, "jumps"},
                                   {&params->crouches, &schema_character_switch, "crouches"},
                                   {&params->drops, &schema_character_switch, "drops"}};
    Entries characters, parts[PARTS];
    if (!batch_open_objects(&characters, &params->characters, "characters", call->refusal)) return false;
    if (!rig_batch_open_parts(forms, PARTS, &characters, parts, call->refusal)) return false;
    return visit_moves(call, &characters, parts, false) && visit_moves(call, &characters, parts, true);
}

#define READING(type, member)                                                                                          \
    { COLUMN_##type, offsetof(CharacterReading, member) }

// In the order of schema_character_column.
static const Column columns[] = {
    READING(ID, id),
    READING(FLAG, exists),
    READING(ID, body),
    READING(POSITION, position),
    READING(VECTOR, velocity),
    READING(FLOAT, yaw),
    READING(FLAG, grounded),
    READING(FLAG, falling),
    READING(FLAG, crouched),
    READING(ID, floor),
    READING(VECTOR, floor_normal),
    READING(ID, platform),
    READING(ID, seat),
    READING(FLAG, collapsed),
};

bool character_states_command(Call *call, const void *given) {
    const CharacterBatchParams *params = given;
    Entries characters;
    if (!batch_open_objects(&characters, &params->characters, "characters", call->refusal)) return false;
    uint32_t end = rig_batch_row_count(call, RIG_CHARACTER, &characters), place = (uint32_t)params->offset.integer;
    int64_t rows_left = (int64_t)call_affords(call, ROW_TIME, UINT32_MAX);
    Array(CharacterReading) rows = {0};
    bool sound = true;
    for (; sound && place < end && rows_left > 0 && rows.count < MAX_CHARACTER_BATCH; place++) {
        const Rig *rig = NULL;
        uint64_t id = 0;
        sound = rig_batch_find_row(call, RIG_CHARACTER, &characters, place, &id, &rig);
        array_push(&rows, rig ? read_character(call->realm, rig) : (CharacterReading){.id = id});
        const Rig *doll = rig && character_rig(rig)->collapsed ? ragdoll_of_character(call->realm, rig) : NULL;
        rows_left -= doll ? realm_rig_bodies(call->realm, doll, (BodyId[RIG_MAX_BODIES]){0}) : 1;
    }
    RowPage page = {rows.items, rows.count, sizeof *rows.items, place < end ? place : 0};
    if (sound) columns_pack(call, page, &schema_character_column, columns, &params->columns, params->packed.flag);
    array_free(&rows);
    return sound;
}
