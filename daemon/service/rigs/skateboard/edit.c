// Adds a skateboard to a realm, and makes the changes to it that the realm must know of.
#include "daemon/service/rigs/skateboard/type.h"

#include <stdio.h>

const char *const board_drive_names[BOARD_DRIVES] = {"front_truck", "rear_truck", "steady"};

static JointId drive_of(const Board *board, uint32_t index) {
    return index < BOARD_TRUCKS ? board->truck_drives[index] : board->steady_drive;
}

Rig *realm_add_skateboard(Realm *realm, const BoardDef *def, Placement deck, uint32_t layer, Text name,
                          uint64_t user_id) {
    Rig *rig = realm_add_rig(realm, RIG_SKATEBOARD, name, user_id);
    *skateboard_of(rig) = skateboard_create(realm->world, def, deck, layer, user_id);
    const Board *board = &skateboard_of(rig)->board;
    for (BoardPart part = 0; part < BOARD_PARTS; part++) {
        PartName named = rig_part_name(name, text_of(schema_board_part.choices[part]));
        realm_adopt_body(realm, board->bodies[part], text_of(named.string), rig->id);
        if (part != PART_DECK) realm_adopt_joint(realm, board->joints[part - 1], text_of(named.string));
    }
    for (uint32_t i = 0; i < BOARD_DRIVES; i++)
        realm_adopt_joint(realm, drive_of(board, i),
                          text_of(rig_part_name(name, text_of(board_drive_names[i])).string));
    return rig;
}

// Of the first of these parts that has a collider.
static uint32_t surface_of(const World *world, const BodyId *parts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (body_exists(world, parts[i]) && body_collider_count(world, parts[i]) > 0)
            return body_collider(world, parts[i], 0).surface;
    return 0;
}

BoardDef skateboard_definition(const World *world, const Board *board) {
    BoardDef def = board->def;
    def.deck.surface = surface_of(world, &board->bodies[PART_DECK], 1);
    def.truck.surface = surface_of(world, &board->bodies[FIRST_TRUCK], BOARD_TRUCKS);
    def.wheel.surface = surface_of(world, &board->bodies[FIRST_WHEEL], BOARD_WHEELS);
    return def;
}

void realm_redefine_skateboard(Realm *realm, Rig *rig, const BoardDef *def) {
    Board *board = &skateboard_of(rig)->board;
    BodyId bodies[RIG_MAX_BODIES];
    uint32_t count = realm_rig_bodies(realm, rig, bodies);
    for (uint32_t i = 0; i < count; i++) realm_release_shapes(realm, bodies[i]);
    board_redefine(realm->world, board, def);
    for (uint32_t i = 0; i < count; i++) {
        realm_adopt_shapes(realm, bodies[i]);
        realm_body_changed(realm, bodies[i], true);
    }
    for (uint32_t i = 0; i < BOARD_JOINTS + BOARD_TRUCKS; i++) {
        JointId id = i < BOARD_JOINTS ? board->joints[i] : board->truck_drives[i - BOARD_JOINTS];
        if (joint_exists(realm->world, id)) realm_joint_changed(realm, id);
    }
}

void realm_set_controller(Realm *realm, Rig *rig, ControllerMode mode, Text owner) {
    SkateboardRig *own = skateboard_rig(rig);
    skateboard_set_controller(realm->world, &own->skateboard, mode);
    snprintf(own->owner, sizeof own->owner, "%.*s", (int)owner.size, owner.size ? owner.data : "");
    realm_rig_changed(realm, rig);
    log_ride_events(realm, rig);
}

void realm_reset_skateboard(Realm *realm, Rig *rig, Placement deck, Vec3 velocity) {
    Skateboard *skateboard = skateboard_of(rig);
    Rig *doll = rider_of_skateboard(realm, rig);
    if (doll && check_rider(realm, doll, skateboard->rider.bones, &(Refusal){0})) {
        Mounting before = realm_begin_mounting(realm, rig, doll);
        skateboard_reset(realm->world, skateboard, ragdoll_of(doll), deck, velocity);
        realm_end_mounting(realm, rig, doll, before);
    } else {
        skateboard_reset(realm->world, skateboard, NULL, deck, velocity);
    }
    realm_rig_teleported(realm, rig);
    log_ride_events(realm, rig);
}

void realm_teleport_skateboard(Realm *realm, Rig *rig, Placement deck, bool keep_velocity) {
    const Rig *doll = skateboard_is_ridden(realm, rig) ? rider_of_skateboard(realm, rig) : NULL;
    skateboard_teleport(realm->world, skateboard_of(rig), doll ? ragdoll_of(doll) : NULL, deck, keep_velocity);
    realm_rig_teleported(realm, rig);
    if (doll) realm_rig_teleported(realm, doll);
    log_ride_events(realm, rig);
}
