#include "tests/worlds/boards.h"

#include "daemon/rigs/ragdoll/human.h"

#include <string.h>

BoardDef lab_board_def(Lab *lab) {
    BoardDef def = board_default_def();
    def.deck.surface = lab_surface(lab, DECK_SURFACE);
    def.truck.surface = lab_surface(lab, TRUCK_SURFACE);
    def.wheel.surface = lab_surface(lab, WHEEL_SURFACE);
    return def;
}

void human_roles(uint32_t roles[RIDER_ROLES]) {
    for (RiderRole role = 0; role < RIDER_ROLES; role++) {
        roles[role] = NONE;
        for (uint32_t bone = 0; bone < HUMAN_BONES; bone++)
            if (strcmp(human_bone_name(bone), rider_role_name(role)) == 0) roles[role] = bone;
    }
}

static Ragdoll *rider_of(ParkBoard *board) {
    return board->rider.bones.count ? &board->rider : NULL;
}

ParkBoard park_board_build(World *world, const BoardDef *def, Placement ground, bool has_rider) {
    ParkBoard board = {.skateboard = skateboard_create(world, def, board_standing(def, ground), 0, 0)};
    skateboard_set_controller(world, &board.skateboard, CONTROLLER_ACTIVE);
    if (!has_rider) return board;
    Human human;
    uint32_t roles[RIDER_ROLES];
    human_init(&human);
    human_roles(roles);
    board.rider = ragdoll_create(world, &(RagdollDef){human.bones, HUMAN_BONES, .place = ground});
    human_free(&human);
    skateboard_mount(world, &board.skateboard, &board.rider, roles);
    return board;
}

void park_board_reset(World *world, ParkBoard *board, Placement ground, Vec3 velocity) {
    Skateboard *skateboard = &board->skateboard;
    skateboard_reset(world, skateboard, rider_of(board), board_standing(&skateboard->board.def, ground), velocity);
}

void park_board_before_step(World *world, ParkBoard *board) {
    if (rider_of(board)) ragdoll_advance(world, &board->rider);
    skateboard_act(world, &board->skateboard, rider_of(board));
}

void park_board_after_step(World *world, ParkBoard *board) {
    skateboard_sense(world, &board->skateboard, rider_of(board));
    if (board->skateboard.throw_due) skateboard_throw(world, &board->skateboard, rider_of(board));
    board->skateboard.events.count = 0;
}
