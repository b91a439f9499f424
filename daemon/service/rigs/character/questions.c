// Where a character fits, and how far it would get.
#include "daemon/service/realm/public_id.h"
#include "daemon/service/rigs/character/commands.h"

// About how many nanoseconds the sweeps of a move can spend on one triangle or collider.
enum { PIECE_TIME = 500 };

static uint32_t most_pieces(const Call *call) {
    return (uint32_t)call_affords(call, PIECE_TIME, CHARACTER_MAX_PIECES);
}

static bool refuse_work(const Call *call, const char *field) {
    return refuse(call->refusal, REFUSED_LIMIT, field, "has too many triangles and colliders near it");
}

static Position start_of(const Call *call, const Rig *rig, const CharacterPlaceParams *params) {
    return params->position.given ? value_position(&params->position) : read_character(call->realm, rig).position;
}

bool character_test_place_command(Call *call, const void *given) {
    const CharacterPlaceParams *params = given;
    const Rig *rig = call_find_rig(call, RIG_CHARACTER, &params->character);
    if (!rig) return false;
    bool crouched = character_of(rig)->state.crouched;
    change_flag(&crouched, &params->crouched);
    CharacterAnswer answer = character_test_place(call->realm->world, character_of(rig), start_of(call, rig, params),
                                                  crouched, most_pieces(call));
    if (answer.gave_up) return refuse_work(call, "position");
    msgpack_pack_map(call->out, 5);
    put_flag(call->out, "free", !answer.obstacle.body);
    put_id(call->out, "obstacle", public_id(call->realm, answer.obstacle.body));
    put_vec_if(call->out, "normal", answer.obstacle.body, answer.obstacle.normal);
    put_float(call->out, "depth", answer.depth);
    put_id(call->out, "floor", public_id(call->realm, answer.floor.body));
    return true;
}

bool character_test_move_command(Call *call, const void *given) {
    const CharacterPlaceParams *params = given;
    const Rig *rig = call_find_rig(call, RIG_CHARACTER, &params->character);
    if (!rig) return false;
    Position start = start_of(call, rig, params);
    Vec3 motion = value_vec(&params->motion);
    CharacterAnswer answer =
        character_test_move(call->realm->world, character_of(rig), start, motion, most_pieces(call));
    if (answer.gave_up) return refuse_work(call, "motion");
    msgpack_pack_map(call->out, 6);
    put_position(call->out, "position", answer.position);
    put_float(call->out, "distance", vec_dot(position_sub(answer.position, start), vec_normalize(motion)));
    put_id(call->out, "obstacle", public_id(call->realm, answer.obstacle.body));
    if (answer.obstacle.body)
        put_position(call->out, "point", answer.obstacle.point);
    else
        put_nil(call->out, "point");
    put_vec_if(call->out, "normal", answer.obstacle.body, answer.obstacle.normal);
    put_id(call->out, "floor", public_id(call->realm, answer.floor.body));
    return true;
}
