// Where a character fits, and how far it would get.
#include "daemon/rigs/character/parts.h"

// m: an overlap that is no deeper leaves a place free.
#define FREE_DEPTH 0.001F

enum { EXIT_DIRECTIONS = 16, EXIT_RINGS = 24 };

CharacterAnswer character_test_place(const World *world, const Character *character, Position position, bool crouched,
                                     uint32_t most) {
    Character trial = *character;
    trial.state.crouched = crouched;
    trial.state.platform = 0;
    trial.settings.solid = true;
    Mover mover;
    mover_begin(&mover, world, &trial, position);
    mover.budget = most;
    CharacterAnswer answer = {.gave_up = !mover_look(&mover, 0, trial.settings.step_height / 2), .position = position};
    Clearance deepest;
    Footing footing;
    if (!answer.gave_up && mover_find_overlap(&mover, PIECE_ANY, FREE_DEPTH, &deepest)) {
        answer.obstacle = mover_touch(&mover, &deepest);
        answer.depth = -deepest.gap;
    } else if (!answer.gave_up && mover_fall(&mover, trial.settings.step_height + FREE_DEPTH, &footing)) {
        answer.floor = footing.touch;
    }
    mover_end(&mover);
    return answer;
}

static void try_leg(Mover *mover, Vec3 way, Footing *footing) {
    bool stands = footing->touch.body != 0;
    if (!mover->character->settings.gravity) {
        mover_slide(mover, PIECE_ANY, way);
        return;
    }
    if (way.y > 0) mover_slide(mover, PIECE_ANY, (Vec3){0, way.y, 0});
    if (stands && way.y <= 0) {
        stands = mover_walk(mover, flat(way), footing);
    } else {
        mover_stride(mover, flat(way), false);
        stands = false;
    }
    Vec3 end = mover->at;
    if (!stands && (way.y > 0 || !mover_fall(mover, float_max(-way.y, FREE_DEPTH), footing))) {
        *footing = (Footing){0};
        if (way.y == 0) mover->at = end;
    }
    if (footing->touch.body) mover->foothold = footing->height;
}

CharacterAnswer character_test_move(const World *world, const Character *character, Position from, Vec3 way,
                                    uint32_t most) {
    Mover mover;
    mover_begin(&mover, world, character, from);
    mover.budget = most;
    way = quat_unrotate(mover.level, way);
    uint32_t legs = mover_legs(&mover, way);
    way = vec_scale(way, 1 / (float)legs);
    Footing footing = {0};
    // The first leg goes nowhere, and finds whether it starts on a floor.
    for (uint32_t leg = 0; leg <= legs && mover_look(&mover, vec_length(way), fabsf(way.y)); leg++)
        try_leg(&mover, leg ? way : NOWHERE, &footing);
    return (CharacterAnswer){mover.gave_up, mover_end(&mover), mover.obstacle, .floor = footing.touch};
}

bool character_change_stance(const World *world, Character *character) {
    const CharacterSettings *settings = &character->settings;
    if (character->input.crouch == character->state.crouched) return false;
    bool has_room = character->input.crouch || character->state.seat;
    if (!has_room) {
        Vec3 growth = {0, settings->height - settings->crouch_height, 0};
        Mover mover;
        Clearance ceiling;
        mover_begin(&mover, world, character, body_state(world, character->body).position);
        has_room = mover_look(&mover, 0, growth.y) &&
                   vicinity_sweep(&mover.vicinity, PIECE_ANY, mover.pill, NOWHERE, growth, &ceiling) == 1;
        mover_end(&mover);
    }
    if (has_room) character->state.crouched = character->input.crouch;
    return has_room;
}

// It looks from its middle, since the feet of one that sits may be in the ground.
static bool is_exit(Mover *mover, Vec3 way, Vec3 *exit) {
    Pill pill = mover->pill, ball = {pill.radius / 2, pill.radius};
    Clearance hit;
    if (vicinity_sweep(&mover->vicinity, PIECE_STATIC, ball, (Vec3){0, pill.height / 2, 0}, way, &hit) < 1)
        return false;
    for (int tries = 0; tries < 2; tries++) {
        mover->at = *exit = (Vec3){way.x, (float)tries * pill.height / 4, way.z};
        if (mover_find_overlap(mover, PIECE_ANY, FREE_DEPTH, &hit)) continue;
        Footing footing;
        if (mover->character->settings.gravity && mover_fall(mover, pill.height / 2, &footing)) *exit = mover->at;
        return true;
    }
    return false;
}

// Of places that are equally near, it takes that on the side of the seat that it sits on.
bool character_find_exit(const World *world, const Character *character, Position *exit) {
    BodyState body = body_state(world, character->body);
    Mover mover;
    mover_begin(&mover, world, character, body.position);
    float reach = EXIT_REACH * character->settings.height;
    Vec3 side =
        quat_unrotate(mover.level, position_sub(body.position, body_state(world, character->state.seat).position));
    side = vec_normalize(flat(side));
    if (vec_is_zero(side)) side = (Vec3){1, 0, 0};
    Vec3 place = NOWHERE;
    bool looked = mover_look(&mover, reach / 2, mover.pill.height / 2),
         found = looked && is_exit(&mover, NOWHERE, &place);
    for (int i = 0; looked && !found && i < EXIT_RINGS * EXIT_DIRECTIONS; i++) {
        int ring = 1 + i / EXIT_DIRECTIONS, turns = (i % EXIT_DIRECTIONS + 1) / 2 * (i % 2 ? 1 : -1);
        Vec3 direction = quat_rotate(quat_from_turn((Vec3){0, (float)turns * 2 * PI / EXIT_DIRECTIONS, 0}), side);
        found = is_exit(&mover, vec_scale(direction, reach * (float)ring / EXIT_RINGS), &place);
    }
    mover.at = place;
    *exit = mover_end(&mover);
    return found;
}
