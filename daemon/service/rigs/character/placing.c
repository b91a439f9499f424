// Teleporting a character, seating it, and swapping it for its ragdoll and back.
#include "daemon/rigs/gravity.h"
#include "daemon/service/draft/draft.h"
#include "daemon/service/rigs/character/commands.h"
#include "daemon/service/rigs/ragdoll/commands.h"

#define AT_REST ((Vec3){0, 0, 0})

bool character_teleport_command(Call *call, const void *given) {
    const CharacterPlaceParams *params = given;
    Rig *rig = call_find_rig(call, RIG_CHARACTER, &params->character);
    if (!rig) return false;
    CharacterReading now = read_character(call->realm, rig);
    character_face(call->realm->world, character_of(rig), params->yaw.given ? params->yaw.number : now.yaw);
    realm_place_character(call->realm, rig, params->position.given ? value_position(&params->position) : now.position,
                          params->keep_velocity.flag ? now.velocity : AT_REST);
    return true;
}

// Seats

static bool check_seat(Call *call, BodyId body, BodyId seat) {
    if (!realm_check_rigid(call->realm, seat, "body", "cannot be a seat", call->refusal)) return false;
    uint32_t count = 0;
    const uint32_t *followers = body_followers(call->realm->world, body, &count);
    bool follows = seat == body;
    for (uint32_t i = 0; i < count; i++) follows |= followers[i] == body_slot(seat);
    return !follows || refuse(call->refusal, REFUSED_INVALID, "body", "is the character's own, or follows it");
}

bool character_seat_command(Call *call, const void *given) {
    const CharacterPlaceParams *params = given;
    Realm *realm = call->realm;
    Rig *rig = call_find_rig(call, RIG_CHARACTER, &params->character);
    BodyId seat = 0;
    if (!rig || !call_find_body(call, &params->body, "body", &seat) || !check_seat(call, character_of(rig)->body, seat))
        return false;
    CharacterReading now = read_character(realm, rig);
    BodyState frame = body_state(realm->world, seat);
    Pose pose = params->position.given ? (Pose){value_vec(&params->position), QUAT_IDENTITY}
                                       : placement_within((Placement){frame.position, frame.rotation},
                                                          (Placement){now.position, now.rotation});
    if (params->rotation.given) pose.rotation = value_quat(&params->rotation);
    if (vec_length(pose.position) > 1e6F && !params->position.given)
        return refuse(call->refusal, REFUSED_INVALID, "body", "is over 1,000 km away; give a `position`");
    if (now.collapsed) realm_revive_character(realm, rig);
    character_sit(realm->world, character_of(rig), seat, pose);
    realm_body_changed(realm, now.body, true);
    realm_rig_changed(realm, rig);
    return true;
}

bool character_unseat_command(Call *call, const void *given) {
    const CharacterPlaceParams *params = given;
    Rig *rig = call_find_rig(call, RIG_CHARACTER, &params->character);
    if (!rig) return false;
    CharacterReading now = read_character(call->realm, rig);
    if (!now.seat) return refuse(call->refusal, REFUSED_INVALID, "character", "is not seated");
    Position exit = value_position(&params->position);
    if (!params->position.given && !character_find_exit(call->realm->world, character_of(rig), &exit))
        return refuse(call->refusal, REFUSED_INVALID, "position", "is required, since no place within %g m is free",
                      EXIT_REACH * character_of(rig)->settings.height);
    character_face(call->realm->world, character_of(rig), now.yaw);
    realm_place_character(call->realm, rig, exit, params->keep_velocity.flag ? now.velocity : AT_REST);
    msgpack_pack_map(call->out, 1);
    put_position(call->out, "position", exit);
    return true;
}

// Ragdolls

// On the character's layer, and with its user id.
bool give_human(Call *call, Rig *rig) {
    Realm *realm = call->realm;
    BodyId body = character_of(rig)->body;
    Text layer = directory_name(&realm->catalog.layers, body_properties(realm->world, body).layer);
    Draft draft = draft_begin(realm, call->builds, call->refusal);
    bool sound = draft_human(&draft, realm_rig_name(realm, rig), "ragdoll", body_state(realm->world, body).position,
                             layer, rig->user_id);
    if (sound) {
        draft_commit(&draft);
        realm_link_ragdoll(realm, rig, realm_rig(realm, draft.ragdolls.items[0].id));
    }
    draft_free(&draft);
    return sound;
}

bool character_collapse_command(Call *call, const void *given) {
    const CharacterPlaceParams *params = given;
    Rig *rig = call_find_rig(call, RIG_CHARACTER, &params->character);
    if (!rig) return false;
    if (character_rig(rig)->collapsed)
        return refuse(call->refusal, REFUSED_INVALID, "character", "has collapsed already");
    const Rig *doll = ragdoll_of_character(call->realm, rig);
    if (!(doll ? check_ragdoll_mode(call->realm, doll, RAGDOLL_LIMP, call->refusal) : give_human(call, rig)))
        return false;
    realm_collapse_character(call->realm, rig, read_character(call->realm, rig).velocity, value_vec(&params->impulse));
    msgpack_pack_map(call->out, 1);
    put_integer(call->out, "ragdoll", character_rig(rig)->ragdoll);
    return true;
}

bool character_get_up_command(Call *call, const void *given) {
    const CharacterPlaceParams *params = given;
    Realm *realm = call->realm;
    Rig *rig = call_find_rig(call, RIG_CHARACTER, &params->character);
    if (!rig) return false;
    if (!character_rig(rig)->collapsed) return refuse(call->refusal, REFUSED_INVALID, "character", "has not collapsed");
    const Rig *doll = ragdoll_of_character(realm, rig);
    if (!doll) return refuse(call->refusal, REFUSED_NOT_FOUND, "character", "has lost its ragdoll; teleport it");
    Character *character = character_of(rig);
    const CharacterSettings *settings = &character->settings;
    Ragdoll ragdoll = *ragdoll_of(doll);
    if (params->force.flag) ragdoll.settings.get_up_delay = 0, ragdoll.settings.get_up_speed = INFINITY;
    StandingRoom room = {settings->radius, character->state.crouched ? settings->crouch_height : settings->height,
                         settings->max_slope, (float)params->reach.number};
    GetUp plan = ragdoll_plan_get_up(realm->world, &ragdoll, room);
    report_get_up(call->out, &ragdoll, &plan, room);
    if (plan.verdict != GET_UP_ALLOWED || params->dry_run.flag) return true;
    Vec3 front = quat_unrotate(world_level(realm->world), quat_rotate(plan.place.rotation, (Vec3){0, 0, 1}));
    character_face(realm->world, character, angle_of(front.x, front.z));
    realm_place_character(realm, rig, plan.place.position, ragdoll_velocity(realm->world, &ragdoll));
    return true;
}
