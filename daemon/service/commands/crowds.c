#include "daemon/service/commands/crowds.h"

#include "daemon/service/schedule.h"
#include "schemas/params_event.h"

enum {
    WORK_TIME = 120, // nanoseconds, for a unit of body_touch_work
    CROWD = TICK_MARGIN / WORK_TIME / 2,
};

_Static_assert(offsetof(BodyPageParams, body) == 0 && offsetof(PeakParams, body) == 0,
               "these methods' bodies are their first params");

static bool find_quickly(const Realm *realm, Reference body, BodyId *id) {
    Refusal refusal;
    // A refusal would search for the nearest name, which is slow.
    if (body.name.data && directory_find(&realm->names[OBJECT_BODY], body.name) == NONE) return false;
    return realm_find(realm, OBJECT_BODY, body, NULL, id, &refusal);
}

static bool is_crowded(const World *world, BodyId id) {
    return body_touch_work(world, id, CROWD) > CROWD;
}

// Of two bodies, the one whose crowd bounds the work of bodies_touch. That goes through the pairs of whichever has
// fewer, and then, if the first that is dynamic sleeps, through all that lies near it.
static BodyId searched_of(const World *world, BodyId a, BodyId b) {
    BodyId first = body_type(world, a) == BODY_DYNAMIC ? a : b;
    if (body_state(world, first).asleep) return first;
    return is_crowded(world, first) ? (first == a ? b : a) : first;
}

// The body whose crowd a command goes through, if it is such a read.
static bool find_searched(const Realm *realm, const Invocation *invocation, BodyId *id) {
    static const char *const reads[] = {"body.contacts", "body.standing_on", "body.sensed", "body.peak_impulse",
                                        "body.why_still"};
    for (size_t i = 0; i < COUNT_OF(reads); i++)
        if (text_equal(invocation->method->name, text_of(reads[i])))
            return find_quickly(realm, ((const Value *)&invocation->params)->reference, id);
    if (!text_equal(invocation->method->name, text_of("body.touching"))) return false;
    const TouchingParams *params = (const TouchingParams *)&invocation->params;
    BodyId a = 0, b = 0;
    if (!find_quickly(realm, params->a.reference, &a) || !find_quickly(realm, params->b.reference, &b)) return false;
    *id = searched_of(realm->world, a, b);
    return true;
}

// Counting a crowd at each try for a gap would itself take long, so it is taken to be the whole world.
static int64_t crowd_time(const World *world) {
    WorldCounts counts = world_counts(world);
    return (2 * (int64_t)counts.pairs + (int64_t)counts.colliders * REST_WORK) * WORK_TIME;
}

int64_t crowd_time_needed(const Host *host, const Invocation *invocation) {
    const World *world = host->realm->world;
    BodyId id = 0;
    return find_searched(host->realm, invocation, &id) && is_crowded(world, id) ? crowd_time(world) : 0;
}

bool call_affords_crowd(const Call *call, BodyId id, const char *field) {
    uint64_t most = call_affords(call, WORK_TIME, UINT32_MAX);
    return most == UINT32_MAX || body_touch_work(call->realm->world, id, most) <= most ||
           refuse(call->refusal, REFUSED_LIMIT, field,
                  "it is among so many bodies that going through them would make a tick late; ask about one of those, "
                  "pause the world, or ask with authority");
}

bool call_affords_touching(const Call *call, BodyId a, BodyId b) {
    BodyId searched = searched_of(call->realm->world, a, b);
    return call_affords_crowd(call, searched, searched == a ? "a" : "b");
}
