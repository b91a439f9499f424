#include "daemon/service/rigs/character/commands.h"

#include "daemon/service/draft/draft.h"

static bool create(Call *call, const void *given) {
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    bool sound = draft_character(&draft, given);
    if (sound) {
        draft_commit(&draft);
        msgpack_pack_map(call->out, 2);
        put_integer(call->out, "id", draft.characters.items[0].id);
        put_integer(call->out, "body", draft.bodies.items[0].id);
    }
    draft_free(&draft);
    return sound;
}

void apply_move(World *world, Character *character, const CharacterMoveParams *move) {
    if (move->velocity.given) character->input.velocity = value_vec(&move->velocity);
    if (move->yaw.given) character_face(world, character, move->yaw.number);
    change_flag(&character->input.crouch, &move->crouch);
    // Several moves can come between two ticks, and a later one does not take back a jump or a drop.
    if (move->jump.number > 0) character->input.jump = (float)move->jump.number;
    character->input.drop |= move->drop.flag;
}

static bool move(Call *call, const void *given) {
    const CharacterMoveParams *params = given;
    const Rig *rig = call_find_rig(call, RIG_CHARACTER, &params->character);
    if (rig) apply_move(call->realm->world, character_of(rig), params);
    return rig != NULL;
}

static bool get(Call *call, const void *given) {
    const Rig *rig = call_find_rig(call, RIG_CHARACTER, &((const TargetParams *)given)->target);
    if (rig) report_character_reading(call->out, call->realm, rig);
    return rig != NULL;
}

static bool list(Call *call, const void *given) {
    return rig_list_command(call, RIG_CHARACTER, "characters", given);
}

static bool set(Call *call, const void *given) {
    const CharacterParams *params = given;
    Realm *realm = call->realm;
    Rig *rig = call_find_rig(call, RIG_CHARACTER, &params->character);
    if (!rig) return false;
    CharacterRig changed = *character_rig(rig);
    Rig *doll = params->ragdoll.cleared ? NULL : ragdoll_of_character(realm, rig);
    bool links = params->ragdoll.given || params->ragdoll.cleared;
    if (params->ragdoll.given && !(doll = call_find_rig(call, RIG_RAGDOLL, &params->ragdoll))) return false;
    if (links && changed.collapsed)
        return refuse(call->refusal, REFUSED_INVALID, "ragdoll", "cannot change until the character has got up");
    if (params->ragdoll.given && !check_ragdoll_is_spare(realm, doll, rig, call->refusal)) return false;
    if (!change_character(&changed, params, call->refusal)) return false;
    if (params->launch_on_hit.flag && params->ragdoll.cleared)
        return refuse(call->refusal, REFUSED_INVALID, "launch_on_hit", "needs a `ragdoll`");
    if (params->launch_on_hit.flag && !doll && !give_human(call, rig)) return false;
    changed.ragdoll = character_rig(rig)->ragdoll;

    Character *character = character_of(rig);
    CharacterSettings old = character->settings;
    *character_rig(rig) = changed;
    if (links) realm_link_ragdoll(realm, rig, doll);
    if (params->mass.given) body_set_mass(realm->world, character->body, (float)params->mass.number);
    const CharacterSettings *now = &character->settings;
    if (now->radius != old.radius || now->height != old.height || now->crouch_height != old.crouch_height)
        realm_refit_character(realm, rig);
    character_reconfigure(realm->world, character);
    realm_body_changed(realm, character->body, now->solid != old.solid);
    realm_rig_changed(realm, rig);
    return true;
}

static bool destroy(Call *call, const void *given) {
    const Rig *rig = call_find_rig(call, RIG_CHARACTER, &((const TargetParams *)given)->target);
    if (!rig) return false;
    const Rig *stowed = character_rig(rig)->collapsed ? NULL : ragdoll_of_character(call->realm, rig);
    if (stowed) realm_remove_rig(call->realm, stowed);
    realm_remove_rig(call->realm, rig);
    return true;
}

const Command character_commands[] = {
    {"character.create", create, PROLIFIC},
    {"character.move", move, CONFINED},
    {"character.get", get, CONFINED},
    {"character.list", list, CONFINED},
    {"character.set", set, PROLIFIC},
    {"character.teleport", character_teleport_command, CONFINED},
    {"character.seat", character_seat_command, CONFINED},
    {"character.unseat", character_unseat_command, CONFINED},
    {"character.collapse", character_collapse_command, PROLIFIC},
    {"character.get_up", character_get_up_command, CONFINED},
    {"character.test_place", character_test_place_command, CONFINED},
    {"character.test_move", character_test_move_command, CONFINED},
    {"character.set_moves", character_moves_command, CONFINED},
    {"character.states", character_states_command, CONFINED},
    {"character.destroy", destroy, CONFINED},
    {0},
};
