#include "clients/c/drawn_soft.h"

#include <stdlib.h>
#include <string.h>

void drawn_soft_free(DrawnSoft *soft) {
    for (uint32_t i = 0; i < soft->count; i++) free(soft->tracks[i].memory);
    free(soft->tracks);
    free(soft->posed);
    *soft = (DrawnSoft){0};
}

// Bodies keep their order from frame to frame, so the search starts after the last that was found.
static bool take_over(SoftTrack *track, DrawnSoft *old, const AtollParticles *body, uint32_t *next) {
    for (uint32_t tried = 0; tried < old->count; tried++) {
        uint32_t index = (*next + tried) % old->count;
        if (old->tracks[index].id != body->id || old->tracks[index].count != body->count) continue;
        *track = old->tracks[index];
        old->tracks[index] = (SoftTrack){0};
        *next = index + 1;
        return true;
    }
    return false;
}

static bool begin_track(SoftTrack *track, const AtollParticles *body) {
    *track = (SoftTrack){body->id, body->count, .memory = calloc(3 * (size_t)body->count, sizeof *track->memory)};
    if (!track->memory) return false;
    track->from.offsets = track->memory + body->count;
    track->to.offsets = track->from.offsets + body->count;
    return true;
}

static void fill(Cloud *cloud, const AtollParticles *body) {
    memcpy(cloud->origin, body->origin, sizeof cloud->origin);
    memcpy(cloud->offsets, body->offsets, body->count * sizeof *body->offsets);
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static void advance(SoftTrack *track, const AtollParticles *body, Follows follows) {
    if (follows == FOLLOWS_TICK) {
        Cloud spare = track->from;
        track->from = track->to;
        track->to = spare;
    }
    fill(&track->to, body);
    if (follows == FOLLOWS_NOT) fill(&track->from, body);
    track->still = same_bytes(track->from.origin, body->origin, sizeof body->origin) &&
                   same_bytes(track->from.offsets, body->offsets, body->count * sizeof *body->offsets);
}

bool drawn_soft_take(DrawnSoft *soft, const AtollFrame *frame, const uint8_t *follows) {
    DrawnSoft old = *soft;
    *soft = (DrawnSoft){0};
    if (frame->soft_count > 0) {
        soft->tracks = calloc(frame->soft_count, sizeof *soft->tracks);
        soft->posed = calloc(frame->soft_count, sizeof *soft->posed);
    }
    for (uint32_t next = 0; soft->tracks && soft->posed && soft->count < frame->soft_count; soft->count++) {
        const AtollParticles *body = &frame->soft[soft->count];
        SoftTrack *track = &soft->tracks[soft->count];
        bool known = take_over(track, &old, body, &next);
        if (!known && !begin_track(track, body)) break;
        advance(track, body, known ? follows[body->row] : FOLLOWS_NOT);
    }
    drawn_soft_free(&old);
    if (soft->count == frame->soft_count) return true;
    drawn_soft_free(soft);
    return false;
}

// The origins and the offsets are blended apart, which keeps the doubles' precision.
static void blend(const SoftTrack *track, double back, AtollParticles *posed) {
    const Cloud *from = &track->from, *to = &track->to;
    for (int axis = 0; axis < 3; axis++) posed->origin[axis] += back * (from->origin[axis] - to->origin[axis]);
    for (uint32_t i = 0; i < track->count; i++)
        for (int axis = 0; axis < 3; axis++)
            track->memory[i][axis] =
                to->offsets[i][axis] + (float)back * (from->offsets[i][axis] - to->offsets[i][axis]);
    posed->offsets = (const float(*)[3])track->memory;
}

void drawn_soft_pose(DrawnSoft *soft, const AtollFrame *frame, double back, double ahead) {
    for (uint32_t i = 0; i < soft->count; i++) {
        AtollParticles *posed = &soft->posed[i];
        *posed = frame->soft[i];
        if (back > 0 && !soft->tracks[i].still) blend(&soft->tracks[i], back, posed);
        if (ahead <= 0 || frame->flags[posed->row] & (ATOLL_ASLEEP | ATOLL_DISABLED)) continue;
        for (int axis = 0; axis < 3; axis++) posed->origin[axis] += ahead * frame->velocity[posed->row][axis];
    }
}
