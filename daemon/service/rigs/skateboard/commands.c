#include "daemon/service/rigs/skateboard/commands.h"

#include "daemon/rigs/gravity.h"
#include "daemon/service/draft/draft.h"

static Rig *find(Call *call, const SkateboardParams *params) {
    return call_find_rig(call, RIG_SKATEBOARD, &params->skateboard);
}

static Rig *find_with_deck(Call *call, const SkateboardParams *params) {
    Rig *rig = find(call, params);
    if (!rig) return NULL;
    const World *world = call->realm->world;
    bool exists = body_exists(world, deck_of(rig));
    if (exists && body_type(world, deck_of(rig)) == BODY_DYNAMIC) return rig;
    refuse(call->refusal, REFUSED_INVALID, "skateboard",
           exists ? "its deck is no longer dynamic" : "its deck has been destroyed");
    return NULL;
}

static bool create(Call *call, const void *given) {
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    bool sound = draft_skateboard(&draft, given);
    if (sound) {
        draft_commit(&draft);
        const Rig *rig = realm_rig(call->realm, draft.skateboards.items[0].id);
        msgpack_pack_map(call->out, 3);
        put_integer(call->out, "id", rig->id);
        put_list(call->out, "bodies", BOARD_PARTS);
        for (uint32_t i = 0; i < BOARD_PARTS; i++) msgpack_pack_uint64(call->out, skateboard_of(rig)->board.bodies[i]);
        put_id(call->out, "rider", skateboard_rig(rig)->rider);
    }
    draft_free(&draft);
    return sound;
}

static bool get(Call *call, const void *given) {
    const Rig *rig = call_find_rig(call, RIG_SKATEBOARD, &((const TargetParams *)given)->target);
    if (rig) report_skateboard_reading(call->out, call->realm, rig);
    return rig != NULL;
}

static bool list(Call *call, const void *given) {
    return rig_list_command(call, RIG_SKATEBOARD, "skateboards", given);
}

static bool destroy(Call *call, const void *given) {
    Rig *rig = call_find_rig(call, RIG_SKATEBOARD, &((const TargetParams *)given)->target);
    if (!rig) return false;
    const Rig *doll = rider_of_skateboard(call->realm, rig);
    if (doll && skateboard_rig(rig)->made_rider)
        realm_remove_rig(call->realm, doll);
    else
        realm_dismount_rider(call->realm, rig, RAGDOLL_LIMP);
    realm_remove_rig(call->realm, rig);
    return true;
}

// Settings

static bool read_definition(Call *call, const Board *board, const Value *given, BoardDef *def) {
    const Catalog *catalog = &call->realm->catalog;
    SurfaceChoice surfaces[BOARD_SURFACES];
    *def = skateboard_definition(call->realm->world, board);
    if (!change_board_definition(def, given, surfaces, call->refusal)) return false;
    for (uint32_t i = 0; i < BOARD_SURFACES; i++) {
        if (!surfaces[i].name.size) continue;
        *board_surface(def, i) = catalog_find_surface(catalog, surfaces[i].name);
        if (*board_surface(def, i) == NONE)
            return catalog_refuse_surface(catalog, NULL, surfaces[i].name, surfaces[i].field, call->refusal);
    }
    return realm_check_room(call->realm, 0, BOARD_PARTS + DECK_COLLIDERS, 0, call->refusal);
}

static bool refuse_loose(Call *call, const char *field) {
    return refuse(call->refusal, REFUSED_INVALID, field,
                  "it has no controller; `skateboard.attach_controller` gives it one");
}

static ControllerMode attached_mode(const SkateboardParams *params) {
    return (ControllerMode)(CONTROLLER_ACTIVE + params->controller_mode.integer);
}

static bool set(Call *call, const void *given) {
    const SkateboardParams *params = given;
    Rig *rig = find(call, params);
    if (!rig) return false;
    Skateboard *skateboard = skateboard_of(rig);
    BoardDef def;
    if (params->controller_mode.given && skateboard->controller.mode == CONTROLLER_NONE)
        return refuse_loose(call, "controller_mode");
    if (!check_controller_params(skateboard->controller.mode, params, call->refusal) ||
        (params->definition.given && !read_definition(call, &skateboard->board, &params->definition, &def)))
        return false;
    if (params->definition.given) realm_redefine_skateboard(call->realm, rig, &def);
    if (params->controller_mode.given) skateboard_set_controller(call->realm->world, skateboard, attached_mode(params));
    change_skateboard_settings(skateboard, params);
    realm_rig_changed(call->realm, rig);
    log_ride_events(call->realm, rig);
    return true;
}

// The controller

bool check_owner(const Realm *realm, const Rig *rig, const Value *owner, Refusal *refusal) {
    Text own = text_of(skateboard_rig(rig)->owner);
    return own.size == 0 || (owner->given && text_equal(own, owner->text)) ||
           refuse(refusal, REFUSED_DENIED, "owner", "the controller of \"%s\" belongs to \"%s\"",
                  name_escape(realm_rig_name(realm, rig)).string, name_escape(own).string);
}

static bool input(Call *call, const void *given) {
    const SkateboardParams *params = given;
    const Rig *rig = find(call, params);
    if (!rig || !check_owner(call->realm, rig, &params->owner, call->refusal) ||
        !check_controller_params(skateboard_of(rig)->controller.mode, params, call->refusal))
        return false;
    change_skateboard_input(skateboard_of(rig), params);
    return true;
}

static bool attach_controller(Call *call, const void *given) {
    const SkateboardParams *params = given;
    Rig *rig = find(call, params);
    if (!rig) return false;
    Text owner = text_of(skateboard_rig(rig)->owner);
    if (skateboard_of(rig)->controller.mode != CONTROLLER_NONE)
        return refuse(call->refusal, REFUSED_EXISTS, "skateboard",
                      "it already has a controller%s%s%s; detach that first", owner.size ? ", which belongs to \"" : "",
                      name_escape(owner).string, owner.size ? "\"" : "");
    realm_set_controller(call->realm, rig, attached_mode(params), params->owner.text);
    change_skateboard_settings(skateboard_of(rig), params);
    return true;
}

static bool detach_controller(Call *call, const void *given) {
    const SkateboardParams *params = given;
    Rig *rig = find(call, params);
    if (!rig || !check_owner(call->realm, rig, &params->owner, call->refusal)) return false;
    if (skateboard_of(rig)->controller.mode == CONTROLLER_NONE) return refuse_loose(call, "skateboard");
    realm_set_controller(call->realm, rig, CONTROLLER_NONE, (Text){0});
    return true;
}

// The rider

static bool mount_new_human(Call *call, Rig *rig, const SkateboardParams *params) {
    Realm *realm = call->realm;
    if (params->bones.given) return refuse(call->refusal, REFUSED_INVALID, "bones", "goes only with a `ragdoll`");
    Text layer = directory_name(&realm->catalog.layers, body_properties(realm->world, deck_of(rig)).layer);
    Draft draft = draft_begin(realm, call->builds, call->refusal);
    bool sound = draft_human(&draft, realm_rig_name(realm, rig), "rider",
                             body_state(realm->world, deck_of(rig)).position, layer, rig->user_id) &&
                 realm_check_capacity(realm, 0, 0, draft.bone_joints + 1 + RIDER_LEGS, call->refusal);
    if (sound) {
        draft_commit(&draft);
        Rig *doll = realm_rig(realm, draft.ragdolls.items[0].id);
        uint32_t bones[RIDER_ROLES];
        find_rider_bones(blueprint_of(doll), &params->bones, bones, call->refusal);
        realm_dismount_rider(realm, rig, RAGDOLL_LIMP);
        realm_mount_rider(realm, rig, doll, bones, true);
    }
    draft_free(&draft);
    return sound;
}

static bool mount_ragdoll(Call *call, Rig *rig, Rig *doll, const SkateboardParams *params) {
    Realm *realm = call->realm;
    bool is_own = doll == rider_of_skateboard(realm, rig), made = is_own && skateboard_rig(rig)->made_rider;
    uint32_t bones[RIDER_ROLES];
    memcpy(bones, skateboard_of(rig)->rider.bones, sizeof bones);
    if (!is_own && !check_ragdoll_is_spare(realm, doll, NULL, call->refusal)) return false;
    if ((!is_own || params->bones.given) && !find_rider_bones(blueprint_of(doll), &params->bones, bones, call->refusal))
        return false;
    if (!check_rider(realm, doll, bones, call->refusal)) return false;
    realm_dismount_rider(realm, rig, RAGDOLL_LIMP);
    realm_mount_rider(realm, rig, doll, bones, made);
    return true;
}

// On its side or its back, where a rider would be stood into the ground.
static bool lies_overturned(const World *world, const Rig *rig) {
    const Feedback *feedback = &skateboard_of(rig)->feedback;
    Vec3 top = quat_rotate(body_state(world, deck_of(rig)).rotation, (Vec3){0, 1, 0});
    return feedback->grounded && vec_dot(top, feedback->normal) < 0.5F;
}

static bool mount(Call *call, const void *given) {
    const SkateboardParams *params = given;
    Rig *rig = find_with_deck(call, params);
    if (!rig) return false;
    Rig *doll = rider_of_skateboard(call->realm, rig);
    if (skateboard_is_ridden(call->realm, rig))
        return refuse(call->refusal, REFUSED_EXISTS, "skateboard", "\"%s\" is riding it; dismount that first",
                      name_escape(realm_rig_name(call->realm, doll)).string);
    if (lies_overturned(call->realm->world, rig))
        return refuse(call->refusal, REFUSED_INVALID, "skateboard", "it lies overturned; `skateboard.reset` rights it");
    if (params->ragdoll.given && !(doll = call_find_rig(call, RIG_RAGDOLL, &params->ragdoll))) return false;
    if (!(doll ? mount_ragdoll(call, rig, doll, params) : mount_new_human(call, rig, params))) return false;
    msgpack_pack_map(call->out, 1);
    put_integer(call->out, "rider", skateboard_rig(rig)->rider);
    return true;
}

static bool dismount(Call *call, const void *given) {
    const SkateboardParams *params = given;
    Rig *rig = find(call, params);
    if (!rig) return false;
    if (!rider_of_skateboard(call->realm, rig))
        return refuse(call->refusal, REFUSED_INVALID, "skateboard", "it has no rider");
    realm_dismount_rider(call->realm, rig, (RagdollMode)params->mode.integer);
    return true;
}

// Moving it whole

// The deck's place, for a board that is to be where the params say and otherwise as it would be with its deck here.
static Placement deck_place(const Rig *rig, const SkateboardParams *params, Placement deck) {
    const BoardDef *def = &skateboard_of(rig)->board.def;
    if (!params->position.given && !params->rotation.given) return deck;
    Placement ground = placement_compose(deck, (Pose){{0, -board_height(def), 0}, QUAT_IDENTITY});
    if (params->position.given) ground.position = value_position(&params->position);
    if (params->rotation.given) ground.rotation = value_quat(&params->rotation);
    return board_standing(def, ground);
}

static bool reset(Call *call, const void *given) {
    const SkateboardParams *params = given;
    Realm *realm = call->realm;
    Rig *rig = find_with_deck(call, params);
    if (!rig) return false;
    Placement deck = skateboard_upright(realm->world, skateboard_of(rig), ragdoll_of_skateboard(realm, rig));
    // The slope of the ground that it leaves says nothing of where it is going.
    if (params->position.given) {
        Quat level = quat_between(quat_rotate(deck.rotation, (Vec3){0, 1, 0}), world_up(realm->world));
        deck.rotation = quat_normalize(quat_multiply(level, deck.rotation));
    }
    realm_reset_skateboard(realm, rig, deck_place(rig, params, deck), value_vec(&params->velocity));
    return true;
}

static bool teleport(Call *call, const void *given) {
    const SkateboardParams *params = given;
    Rig *rig = find_with_deck(call, params);
    if (!rig) return false;
    BodyState deck = body_state(call->realm->world, deck_of(rig));
    realm_teleport_skateboard(call->realm, rig, deck_place(rig, params, (Placement){deck.position, deck.rotation}),
                              params->keep_velocity.flag);
    return true;
}

const Command skateboard_commands[] = {
    {"skateboard.create", create, PROLIFIC},
    {"skateboard.input", input, CONFINED},
    {"skateboard.get", get, CONFINED},
    {"skateboard.list", list, CONFINED},
    {"skateboard.set", set, CONFINED},
    {"skateboard.reset", reset, CONFINED},
    {"skateboard.teleport", teleport, CONFINED},
    {"skateboard.attach_controller", attach_controller, CONFINED},
    {"skateboard.detach_controller", detach_controller, CONFINED},
    {"skateboard.mount", mount, CONFINED},
    {"skateboard.dismount", dismount, CONFINED},
    {"skateboard.set_inputs", skateboard_inputs_command, CONFINED},
    {"skateboard.states", skateboard_states_command, CONFINED},
    {"skateboard.destroy", destroy, CONFINED},
    {0},
};
