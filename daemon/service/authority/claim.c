#include "daemon/service/authority/claim.h"

#include "daemon/service/authority/roster.h"
#include "daemon/service/command.h"
#include "daemon/service/output.h"

typedef Array(uint64_t) Ids;

Control *claim_control(const Claim *claim, ObjectKind kind, uint64_t id) {
    uint32_t index = map_get(&claim->control_of_key, control_key(kind, id));
    return index == NONE ? NULL : &claim->controls.items[index];
}

static void drop_control(Claim *claim, uint32_t index) {
    const Control *control = &claim->controls.items[index], *last = &claim->controls.items[claim->controls.count - 1];
    map_set(&claim->control_of_key, control_key(last->kind, last->id), index);
    map_remove(&claim->control_of_key, control_key(control->kind, control->id));
    array_remove(&claim->controls, index);
}

// Drops the controls of objects that are gone.
static void sweep(Host *host) {
    Claim *claim = &host->claim;
    for (uint32_t i = claim->controls.count; i-- > 0;)
        if (!realm_has(host->realm, claim->controls.items[i].kind, claim->controls.items[i].id)) drop_control(claim, i);
    claim->sweep_at = 2 * claim->controls.count;
}

static uint64_t revision_of(const Realm *realm, const Control *control) {
    if (control->kind == OBJECT_BODY) return realm_body(realm, control->id)->revision;
    if (control->kind == OBJECT_RIG) return realm_rig(realm, control->id)->revision;
    return realm->joints.items[joint_slot(control->id)].revision;
}

void claim_follow_restore(Host *host) {
    sweep(host);
    const History *history = &host->realm->history;
    for (uint32_t i = host->claim.controls.count; i-- > 0;) {
        uint32_t entry = history_after(history, revision_of(host->realm, &host->claim.controls.items[i]) - 1);
        if (history->entries.items[entry].created > history->epoch_began) drop_control(&host->claim, i);
    }
}

void claim_add(Host *host, Control control) {
    Claim *claim = &host->claim;
    uint32_t old = map_get(&claim->control_of_key, control_key(control.kind, control.id));
    if (old != NONE) {
        control.steered |= claim->controls.items[old].steered;
        claim->controls.items[old] = control;
        return;
    }
    if (claim->controls.count >= claim->sweep_at) sweep(host);
    map_set(&claim->control_of_key, control_key(control.kind, control.id), claim->controls.count);
    array_push(&claim->controls, control);
}

bool claim_has_grantee(const Claim *claim, uint64_t caller) {
    for (uint32_t i = 0; i < claim->controls.count; i++)
        if (claim->controls.items[i].grantee == caller) return true;
    return false;
}

static void put_ids(msgpack_packer *out, const char *key, Ids *ids) {
    put_list(out, key, ids->count);
    for (uint32_t i = 0; i < ids->count; i++) msgpack_pack_uint64(out, ids->items[i]);
    array_free(ids);
}

// By a command that names no connection, so that a record of the world's commands can repeat it.
static void stop_inputs(Host *host, Ids objects[OBJECT_KINDS], Ids *queued) {
    msgpack_sbuffer params = {0};
    msgpack_packer out = output_packer(&params);
    msgpack_pack_map(&out, OBJECT_KINDS + 1);
    for (ObjectKind kind = 0; kind < OBJECT_KINDS; kind++) put_ids(&out, object_plurals[kind], &objects[kind]);
    put_ids(&out, "queued", queued);
    command_give(host, "input.stop", &params);
}

static bool is_through(const Control *control, const Map *keys) {
    return map_get(keys, control->through[0]) != NONE || map_get(keys, control->through[1]) != NONE;
}

void claim_take_back(Host *host, uint64_t grantee, const Map *keys) {
    Claim *claim = &host->claim;
    Ids objects[OBJECT_KINDS] = {0}, queued = {0};
    Map losers = {0};
    bool any = false;
    if (grantee && !keys) map_set(&losers, grantee, 0);
    for (uint32_t i = claim->controls.count; i-- > 0;) {
        Control control = claim->controls.items[i];
        if ((grantee && control.grantee != grantee) || (keys && !is_through(&control, keys))) continue;
        map_set(&losers, control.grantee, 0);
        drop_control(claim, i);
        if (!control.steered || !realm_has(host->realm, control.kind, control.id)) continue;
        array_push(&objects[control.kind], control.id);
        any = true;
    }
    const Queue *queue = &host->realm->queue;
    for (uint32_t i = 0; i < queue->commands.count; i++)
        if (map_get(&losers, queue->commands.items[i].call->grantee) != NONE)
            array_push(&queued, queue->commands.items[i].number);
    map_free(&losers);
    if (any || queued.count > 0) stop_inputs(host, objects, &queued);
}

static bool has_left(const Service *service, uint64_t id) {
    const Caller *caller = roster_find(service, id);
    return !caller || caller->role != ROLE_AUTHORITY;
}

static uint64_t find_deserter(const Host *host) {
    for (uint32_t i = 0; i < host->claim.controls.count; i++)
        if (has_left(host->service, host->claim.controls.items[i].grantee))
            return host->claim.controls.items[i].grantee;
    return 0;
}

void claim_tend(Host *host) {
    if (!host->claim.deserted) return;
    host->claim.deserted = false;
    if (host->claim.holder && has_left(host->service, host->claim.holder))
        command_give(host, "authority.release", &(msgpack_sbuffer){0});
    for (uint64_t grantee; (grantee = find_deserter(host));) {
        msgpack_sbuffer params = {0};
        msgpack_packer out = output_packer(&params);
        msgpack_pack_map(&out, 1);
        put_integer(&out, "from", grantee);
        command_give(host, "authority.revoke", &params);
    }
}

void claim_free(Claim *claim) {
    array_free(&claim->controls);
    map_free(&claim->control_of_key);
    *claim = (Claim){0};
}
