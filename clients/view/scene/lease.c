#include "clients/view/scene/lease.h"

#include <inttypes.h>

#define LEASE_SECONDS 1.0F // of simulated time
#define RENEWALS 4         // in that time

// After a restore, or with a new world, the command's number may be that of somebody else's.
static bool is_current(const Lease *lease, const Scene *scene) {
    const Mirror *world = scene_world(scene);
    return world && world->frame && lease->attachment == scene->attachments && lease->epoch == world->frame->epoch;
}

bool lease_is_due(const Lease *lease, const Scene *scene) {
    return !is_current(lease, scene) || scene_world(scene)->frame->tick >= lease->renewal;
}

bool lease_renew(Lease *lease, Scene *scene, const char *method, const char *params) {
    const AtollFrame *frame = scene_world(scene)->frame;
    uint64_t ticks = (uint64_t)float_max(LEASE_SECONDS * scene->figures.tick_rate, RENEWALS);
    Lease next = {scene->attachments, frame->epoch, .renewal = frame->tick + ticks / RENEWALS};
    if (!scene->restraint[0]) {
        Datum answer =
            link_call(&scene->link, scene->world, method, "%s, 'at_tick': %" PRIu64, params, frame->tick + ticks);
        next.queued = field_integer(answer, "queued");
        if (!next.queued) return false;
    }
    lease_end(lease, scene);
    *lease = next;
    return true;
}

void lease_end(Lease *lease, Scene *scene) {
    if (lease->queued && is_current(lease, scene))
        link_call(&scene->link, scene->world, "queue.cancel", "'queued': %" PRIu64, lease->queued);
    *lease = (Lease){0};
}
