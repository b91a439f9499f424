#include "daemon/service/commands/crowds.h"

#include "daemon/service/schedule.h"
#include "schemas/params_event.h"

enum {
    WORK_TIME = 120, // nanoseconds, for a unit of body_touch_work
    CROWD = TICK_MARGIN / WORK_TIME / 2,
};

_Static_assert(offsetof(BodyPageParams, body) == 0 && offsetof(PeakParams, body) == 0,
               "these methods' bodies are their first params");

static bool is_crowded(const Realm *realm, Reference body) {
    Refusal refusal;
    BodyId id = 0;
    // A refusal would search for the nearest name, which is slow.
    if (body.name.data && directory_find(&realm->names[OBJECT_BODY], body.name) == NONE) return false;
    return realm_find(realm, OBJECT_BODY, body, NULL, &id, &refusal) &&
           body_touch_work(realm->world, id, CROWD) > CROWD;
}

// Counting a crowd at each try for a gap would itself take long, so it is taken to be the whole world.
static int64_t crowd_time(const World *world) {
    WorldCounts counts = world_counts(world);
    return (2 * (int64_t)counts.pairs + (int64_t)counts.colliders * REST_WORK) * WORK_TIME;
}

int64_t crowd_time_needed(const Host *host, const Invocation *invocation) {
    static const char *const reads[] = {"body.contacts", "body.standing_on", "body.sensed", "body.peak_impulse",
                                        "body.why_still"};
    const Value *body = (const Value *)&invocation->params;
    for (size_t i = 0; i < COUNT_OF(reads); i++)
        if (text_equal(invocation->method->name, text_of(reads[i])) && is_crowded(host->realm, body->reference))
            return crowd_time(host->realm->world);
    return 0;
}

bool call_affords_crowd(const Call *call, BodyId id, const char *field) {
    uint64_t most = call_affords(call, WORK_TIME, UINT32_MAX);
    return most == UINT32_MAX || body_touch_work(call->realm->world, id, most) <= most ||
           refuse(call->refusal, REFUSED_LIMIT, field,
                  "it is among so many bodies that going through them would make a tick late; ask about one of those, "
                  "pause the world, or ask with authority");
}
