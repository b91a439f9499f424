// Claiming a world, and granting control of what is in it. No change by another than its holder gets this far.
#include "daemon/service/authority/roster.h"
#include "daemon/service/command.h"

static bool claim_world(Call *call, const void *given) {
    (void)given;
    if (call->host->parent)
        return refuse(call->refusal, REFUSED_INVALID, "world", "only an authoritative world can be claimed");
    call->host->claim.holder = call->caller->id;
    return true;
}

static bool check_claimed(const Call *call) {
    return call->host->claim.holder ||
           refuse(call->refusal, REFUSED_INVALID, NULL, "the world \"%s\" is not claimed; `authority.claim` does that",
                  call->host->name);
}

static bool release(Call *call, const void *given) {
    (void)given;
    if (!check_claimed(call)) return false;
    claim_take_back(call->host, 0, NULL);
    claim_free(&call->host->claim);
    return true;
}

typedef Array(Control) Controls;

static const Control *rival_for(const Call *call, ObjectKind kind, uint64_t id, uint64_t grantee) {
    const Control *control = claim_control(&call->host->claim, kind, id);
    return control && control->grantee != grantee ? control : NULL;
}

// Another's control of the object, of the rig that it is in, or of a body that is in it; or NULL.
static const Control *find_rival(const Call *call, ObjectKind kind, uint64_t id, uint64_t grantee) {
    const Realm *realm = call->realm;
    const Control *rival = rival_for(call, kind, id, grantee);
    if (kind == OBJECT_BODY) return rival ? rival : rival_for(call, OBJECT_RIG, realm_extras(realm, id)->rig, grantee);
    BodyId bodies[RIG_MAX_BODIES];
    for (uint32_t i = realm_rig_bodies(realm, realm_rig(realm, id), bodies); i-- > 0 && !rival;)
        rival = rival_for(call, OBJECT_BODY, bodies[i], grantee);
    return rival;
}

// For a grant, `grantee` is who must have any that are granted already.
static bool find_objects(const Call *call, ObjectKind kind, const Value *list, uint64_t grantee, Controls *found) {
    for (uint32_t i = 0; i < object_count(list->object); i++) {
        uint64_t id = 0;
        bool sound =
            realm_find(call->realm, kind, object_reference(&list->object->via.array.ptr[i]), NULL, &id, call->refusal);
        const Control *old = sound && grantee ? find_rival(call, kind, id, grantee) : NULL;
        if (old)
            sound = refuse(call->refusal, REFUSED_EXISTS, NULL, "%s granted to %s; revoke that first",
                           old->kind == kind     ? "is"
                           : kind == OBJECT_BODY ? "is in a rig that is"
                                                 : "has a body that is",
                           caller_label(roster_find(call->service, old->grantee)).string);
        if (!sound) return refusal_at(call->refusal, i) || refusal_within(call->refusal, object_plurals[kind]);
        array_push(found, (Control){kind, id, grantee, {control_key(kind, id)}, false});
    }
    return true;
}

static bool find_all(const Call *call, const GrantParams *params, uint64_t grantee, Controls *found) {
    return find_objects(call, OBJECT_BODY, &params->bodies, grantee, found) &&
           find_objects(call, OBJECT_RIG, &params->rigs, grantee, found);
}

static uint32_t count_granted(const Host *host) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < host->claim.controls.count; i++) {
        const Control *control = &host->claim.controls.items[i];
        count += control_is_granted(control) && realm_has(host->realm, control->kind, control->id);
    }
    return count;
}

static bool check_room(const Call *call, const Controls *wanted) {
    uint32_t count = count_granted(call->host);
    for (uint32_t i = 0; i < wanted->count; i++)
        count += !claim_control(&call->host->claim, wanted->items[i].kind, wanted->items[i].id);
    return count <= MAX_GRANTED_OBJECTS ||
           refuse(call->refusal, REFUSED_LIMIT, NULL, "at most %d bodies and rigs of a world can be granted",
                  MAX_GRANTED_OBJECTS);
}

static bool grant(Call *call, const void *given) {
    const GrantParams *params = given;
    if (!check_claimed(call)) return false;
    const Caller *grantee = roster_require(call->service, params->connection.reference, "to", call->refusal);
    if (!grantee) return false;
    if (grantee == call->caller) return refuse(call->refusal, REFUSED_INVALID, "to", "is the holder itself");
    if (grantee->role != ROLE_AUTHORITY)
        return refuse(call->refusal, REFUSED_DENIED, "to", "%s has the role %s, which a grant cannot raise",
                      caller_label(grantee).string, role_name(grantee->role));
    Controls wanted = {0};
    bool sound = find_all(call, params, grantee->id, &wanted) && check_room(call, &wanted);
    for (uint32_t i = 0; i < wanted.count && sound; i++) claim_add(call->host, wanted.items[i]);
    array_free(&wanted);
    return sound;
}

static bool revoke_grant(Call *call, const void *given) {
    const GrantParams *params = given;
    if (!check_claimed(call)) return false;
    Reference from = params->connection.reference;
    if (from.name.data || !claim_has_grantee(&call->host->claim, from.id)) {
        const Caller *grantee = roster_require(call->service, from, "from", call->refusal);
        if (!grantee) return false;
        from.id = grantee->id;
    }
    Controls named = {0};
    Map keys = {0};
    bool sound = find_all(call, params, 0, &named);
    for (uint32_t i = 0; i < named.count; i++) map_set(&keys, named.items[i].through[0], 0);
    if (sound) claim_take_back(call->host, from.id, params->bodies.given || params->rigs.given ? &keys : NULL);
    array_free(&named);
    map_free(&keys);
    return sound;
}

static void put_hooks(msgpack_packer *out, const Hooks *hooks) {
    put_list(out, "hooks", hooks->hooks.count);
    for (uint32_t i = 0; i < hooks->hooks.count; i++) {
        const Hook *hook = &hooks->hooks.items[i];
        caller_pack(out, hook->caller, 4);
        put_flag(out, "before", hook->before);
        put_flag(out, "after", hook->after);
        put_number(out, "deadline", (double)hook->patience / CLOCK_SECOND);
        put_integer(out, "missed", hook->missed);
    }
}

static bool get(Call *call, const void *given) {
    (void)given;
    const Claim *claim = &call->host->claim;
    msgpack_packer *out = call->out;
    msgpack_pack_map(out, 3);
    put_hooks(out, &call->host->hooks);
    pack_string(out, "holder");
    if (claim->holder)
        caller_pack(out, roster_find(call->service, claim->holder), 0);
    else
        msgpack_pack_nil(out);
    put_list(out, "grants", count_granted(call->host));
    for (uint32_t i = 0; i < claim->controls.count; i++) {
        const Control *control = &claim->controls.items[i];
        if (!control_is_granted(control) || !realm_has(call->realm, control->kind, control->id)) continue;
        caller_pack(out, roster_find(call->service, control->grantee), 1);
        put_integer(out, control->kind == OBJECT_BODY ? "body" : "rig", control->id);
    }
    return true;
}

const Command authority_commands[] = {
    {"authority.claim", claim_world, ON_LOOP},
    {"authority.release", release, ON_LOOP},
    {"authority.grant", grant, ON_LOOP},
    {"authority.revoke", revoke_grant, ON_LOOP},
    {"authority.get", get, ON_LOOP},
    {"input.stop", input_stop_command, CONFINED},
    {0},
};
