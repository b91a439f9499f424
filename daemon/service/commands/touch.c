// Reads of what bodies touch.
#include "daemon/base/memory.h"
#include "daemon/service/commands/crowds.h"
#include "schemas/params_event.h"

// Enough for most bodies, so that they are walked only once.
enum { FIRST_ROOM = 32 };

static void begin_result(const Call *call, uint32_t more_entries) {
    msgpack_pack_map(call->out, 1 + more_entries);
    put_integer(call->out, "tick", world_counts(call->realm->world).tick);
}

static bool find_affordable(const Call *call, const Value *body, BodyId *id) {
    return call_find_body(call, body, "body", id) && call_affords_crowd(call, *id, "body");
}

static void pack_touch(const Call *call, const Touch *touch) {
    Account account;
    account_of_touch(&account, call->realm, touch);
    pack_contact(call->out, &account.record, account.texts);
}

// Begins a result with a page of a list of `count` items, and returns the index that the page ends before.
static uint32_t begin_page(const Call *call, const BodyPageParams *params, const char *key, uint32_t count) {
    uint64_t first = params->offset.integer,
             end = first + call_affords(call, EVENT_PACKING_TIME, params->limit.integer);
    if (end > count) end = count;
    begin_result(call, 2);
    put_integer(call->out, "count", count);
    put_list(call->out, key, end > first ? (uint32_t)(end - first) : 0);
    return (uint32_t)end;
}

static bool contacts(Call *call, const void *given) {
    const BodyPageParams *params = given;
    BodyId id = 0;
    if (!find_affordable(call, &params->body, &id)) return false;
    uint32_t first = (uint32_t)params->offset.integer, room = (uint32_t)params->limit.integer;
    Touch *touches = memory_resize(NULL, room + 1, sizeof *touches);
    uint32_t end =
        begin_page(call, params, "contacts", body_touches_from(call->realm->world, id, first, touches, room));
    for (uint32_t i = first; i < end; i++) pack_touch(call, &touches[i - first]);
    free(touches);
    return true;
}

static bool touching(Call *call, const void *given) {
    const TouchingParams *params = given;
    BodyId a = 0, b = 0;
    if (!call_find_body(call, &params->a, "a", &a) || !call_find_body(call, &params->b, "b", &b)) return false;
    if (a == b) return refuse(call->refusal, REFUSED_INVALID, "b", "must be another body than `a`");
    if (!call_affords_touching(call, a, b)) return false;
    Touch touch;
    bool found = bodies_touch(call->realm->world, a, b, &touch);
    begin_result(call, 2);
    put_flag(call->out, "touching", found);
    pack_string(call->out, "contact");
    if (found)
        pack_touch(call, &touch);
    else
        msgpack_pack_nil(call->out);
    return true;
}

static bool standing_on(Call *call, const void *given) {
    BodyId id = 0;
    if (!find_affordable(call, &((const BodyPageParams *)given)->body, &id)) return false;
    msgpack_packer *out = call->out;
    Touch touch;
    if (!body_support(call->realm->world, id, &touch)) {
        msgpack_pack_nil(out);
        return true;
    }
    Account account;
    account_of_touch(&account, call->realm, &touch);
    const EventParty *floor = &account.record.b;
    begin_result(call, BODY_ENTRIES + 6);
    put_body(out, floor, account.texts);
    put_flag(out, "in_parent", floor->in_parent);
    put_integer(out, "collider", floor->collider);
    put_integer(out, "collider_user_id", floor->collider_user_id);
    put_text(out, "surface", account_text(account.texts, floor->surface));
    put_position(out, "point", touch.point);
    put_vec(out, "normal", vec_sub((Vec3){0}, touch.normal));
    return true;
}

static void pack_peak(const Call *call, const Peak *peak) {
    bool knocked = peak->record.impulse > 0;
    begin_result(call, 4);
    put_integer(call->out, "since", peak->since);
    put_float(call->out, "impulse", peak->record.impulse);
    put_id(call->out, "peak_tick", peak->record.tick);
    pack_string(call->out, "contact");
    if (knocked)
        pack_contact(call->out, &peak->record, peak->texts);
    else
        msgpack_pack_nil(call->out);
}

static bool peak_impulse(Call *call, const void *given) {
    const PeakParams *params = given;
    Realm *realm = call->realm;
    uint64_t caller = call->caller->id;
    bool authority = call->caller->role == ROLE_AUTHORITY;
    BodyId id = 0;
    if (!call_find_body(call, &params->body, "body", &id)) return false;
    Peak *peak = peaks_find(&realm->peaks, id, caller);
    if (!peak && !params->forget.flag && !peaks_have_room(&realm->peaks, caller, authority))
        return refuse(call->refusal, REFUSED_LIMIT, "body",
                      "%s can watch at most %d bodies of a world; let some go with `forget`",
                      authority ? "a connection" : "all connections without authority together", MAX_WATCHED_BODIES);
    if (!peak && !call_affords_crowd(call, id, "body")) return false;
    if (!peak) peak = peaks_watch(realm, id, caller, authority);
    call->caller->effects++;
    pack_peak(call, peak);
    peak->record = (EventRecord){0};
    peak->since = world_counts(realm->world).tick;
    if (params->forget.flag) peaks_forget(&realm->peaks, id, caller);
    return true;
}

static bool sensed(Call *call, const void *given) {
    const BodyPageParams *params = given;
    BodyId id = 0;
    if (!find_affordable(call, &params->body, &id)) return false;
    BodyId few[FIRST_ROOM], *bodies = few;
    uint32_t end = begin_page(call, params, "bodies", body_sensed(call->realm->world, id, few, FIRST_ROOM));
    if (end > FIRST_ROOM) {
        bodies = memory_resize(NULL, end, sizeof *bodies);
        body_sensed(call->realm->world, id, bodies, end);
    }
    for (uint64_t i = params->offset.integer; i < end; i++) {
        Account account;
        account_of_body(&account, call->realm, bodies[i]);
        msgpack_pack_map(call->out, BODY_ENTRIES + 1);
        put_body(call->out, &account.record.a, account.texts);
        put_flag(call->out, "in_parent", account.record.a.in_parent);
    }
    if (bodies != few) free(bodies);
    return true;
}

const Command touch_commands[] = {
    {"body.contacts", contacts, CONFINED},       {"body.touching", touching, CONFINED},
    {"body.standing_on", standing_on, CONFINED}, {"body.peak_impulse", peak_impulse, CONFINED},
    {"body.sensed", sensed, CONFINED},           {0},
};
