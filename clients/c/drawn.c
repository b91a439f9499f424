// The drawn pose: each body's last two poses, and a clock that says how far between them to draw.
#include "clients/c/client.h"
#include "clients/c/drawn_clock.h"
#include "clients/c/drawn_soft.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double position[3];
    float rotation[4];
} Place;

typedef struct {
    uint64_t id;
    Place from, to;    // at the tick before, and at the newest
    float speed, spin; // at the newest
} Track;

struct AtollDrawn {
    DrawnClock clock;
    AtollFrame frame; // the last that was given, with our poses
    uint32_t capacity;
    Track *tracks, *old_tracks; // by row of that frame, and of the one before
    uint32_t *slots;            // a hash table of old rows, with 2 * capacity entries; 0 is free, else a row plus 1
    double (*position)[3];
    float (*rotation)[4];
    uint8_t *follows; // Follows, by row
    DrawnSoft soft;
    double time;        // that was last drawn
    double parent_span; // how much of its parent's time passed between the last two ticks that were seen
};

// How far, in the spans between ticks, a cosmetic world's frame can be stretched to meet its parent's moment.
#define PARENT_REACH 2.0

static bool grow(void *pointer, size_t count, size_t size) {
    void **items = pointer, *grown = reallocarray(*items, count, size);
    if (grown) *items = grown;
    return grown != NULL;
}

static bool reserve(AtollDrawn *drawn, uint32_t count) {
    if (count <= drawn->capacity) return true;
    size_t room = (size_t)count + count / 4;
    if (room > UINT32_MAX / 2 || !grow(&drawn->tracks, room, sizeof(Track)) ||
        !grow(&drawn->old_tracks, room, sizeof(Track)) || !grow(&drawn->slots, 2 * room, sizeof(uint32_t)) ||
        !grow(&drawn->follows, room, sizeof *drawn->follows) ||
        !grow(&drawn->position, room, sizeof *drawn->position) ||
        !grow(&drawn->rotation, room, sizeof *drawn->rotation))
        return false;
    drawn->capacity = (uint32_t)room;
    return true;
}

// The id's entry, or the free one where it would go.
static uint32_t *find_slot(const AtollDrawn *drawn, uint64_t id) {
    uint64_t size = 2 * (uint64_t)drawn->capacity, slot = ((id * 0x9e3779b97f4a7c15U) >> 32) * size >> 32;
    while (drawn->slots[slot] && drawn->old_tracks[drawn->slots[slot] - 1].id != id) slot = (slot + 1) % size;
    return &drawn->slots[slot];
}

// Rows seldom move, so the table is made only once one has.
static const Track *find_old(AtollDrawn *drawn, uint32_t old_count, uint32_t row, uint64_t id, bool *indexed) {
    if (row < old_count && drawn->old_tracks[row].id == id) return &drawn->old_tracks[row];
    if (!*indexed) {
        memset(drawn->slots, 0, 2 * (size_t)drawn->capacity * sizeof *drawn->slots);
        for (uint32_t old = 0; old < old_count; old++) *find_slot(drawn, drawn->old_tracks[old].id) = old + 1;
        *indexed = true;
    }
    uint32_t found = *find_slot(drawn, id);
    return found ? &drawn->old_tracks[found - 1] : NULL;
}

static float length(const float v[3]) {
    return sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

static float dot4(const float a[4], const float b[4]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

// A teleport's flag may have been in frames that we never saw. It then shows as a move that the velocities cannot
// explain. The velocity is that of the centre of mass, so the origin is allowed to swing about it at a metre.
static bool could_have_moved(const Track *old, const Track *track, double seconds) {
    const double margin = 1.5, slack = 0.02;
    double turn = margin * fmaxf(old->spin, track->spin) * seconds + slack;
    double reach = margin * fmaxf(old->speed, track->speed) * seconds + turn, squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double step = track->to.position[axis] - old->to.position[axis];
        squared += step * step;
    }
    // Rotations an angle apart have a dot product of cos(angle / 2), which is at least 1 - angle² / 8.
    return squared <= reach * reach && fabsf(dot4(old->to.rotation, track->to.rotation)) >= 1 - turn * turn / 8;
}

// Returns false if memory has run out.
static bool take_frame(AtollDrawn *drawn, const AtollFrame *frame, bool continues) {
    Track *spare = drawn->old_tracks;
    drawn->old_tracks = drawn->tracks;
    drawn->tracks = spare;
    uint64_t ticks = frame->tick - drawn->frame.tick;
    bool indexed = false;
    for (uint32_t row = 0; row < frame->count; row++) {
        Track *track = &drawn->tracks[row];
        track->id = frame->id[row];
        track->speed = length(frame->velocity[row]);
        track->spin = length(frame->angular_velocity[row]);
        memcpy(track->to.position, frame->position[row], sizeof track->to.position);
        memcpy(track->to.rotation, frame->rotation[row], sizeof track->to.rotation);
        const Track *old = continues && !(frame->flags[row] & ATOLL_TELEPORTED)
                               ? find_old(drawn, drawn->frame.count, row, track->id, &indexed)
                               : NULL;
        bool jumped = !old || (ticks > 1 && !could_have_moved(old, track, frame->time - drawn->frame.time));
        track->from = jumped ? track->to : ticks == 0 ? old->from : old->to;
        drawn->follows[row] = jumped ? FOLLOWS_NOT : ticks == 0 ? FOLLOWS_EDIT : FOLLOWS_TICK;
    }
    if (!continues || ticks > 0) drawn->parent_span = continues ? frame->parent_time - drawn->frame.parent_time : 0;
    return drawn_soft_take(&drawn->soft, frame, drawn->follows);
}

static void normalize_into(float out[4], const float q[4]) {
    float scale = 1 / sqrtf(dot4(q, q));
    for (int i = 0; i < 4; i++) out[i] = q[i] * scale;
}

// `back` is the share of the way from the newest pose to the one before.
static void blend(const Track *track, double back, double position[3], float rotation[4]) {
    const Place *from = &track->from, *to = &track->to;
    for (int axis = 0; axis < 3; axis++)
        position[axis] = to->position[axis] + back * (from->position[axis] - to->position[axis]);
    float side = dot4(from->rotation, to->rotation) < 0 ? -1 : 1, mixed[4];
    bool turned = false;
    for (int i = 0; i < 4; i++) {
        mixed[i] = to->rotation[i] + (float)back * (side * from->rotation[i] - to->rotation[i]);
        turned |= mixed[i] != to->rotation[i];
    }
    if (turned)
        normalize_into(rotation, mixed);
    else
        memcpy(rotation, mixed, sizeof mixed);
}

static void extrapolate(const AtollFrame *frame, uint32_t row, double seconds, double position[3], float rotation[4]) {
    const float *q = frame->rotation[row], *w = frame->angular_velocity[row];
    for (int axis = 0; axis < 3; axis++) position[axis] += seconds * frame->velocity[row][axis];
    // dq/dt = w q / 2
    float half = (float)seconds / 2;
    normalize_into(rotation, (float[4]){q[0] + half * (w[0] * q[3] + w[1] * q[2] - w[2] * q[1]),
                                        q[1] + half * (w[1] * q[3] + w[2] * q[0] - w[0] * q[2]),
                                        q[2] + half * (w[2] * q[3] + w[0] * q[1] - w[1] * q[0]),
                                        q[3] - half * (w[0] * q[0] + w[1] * q[1] + w[2] * q[2])});
}

AtollDrawn *atoll_drawn_create(AtollError *error) {
    AtollDrawn *drawn = calloc(1, sizeof *drawn);
    if (!drawn) error_no_memory(error);
    return drawn;
}

void atoll_drawn_destroy(AtollDrawn *drawn) {
    if (!drawn) return;
    free(drawn->tracks);
    free(drawn->old_tracks);
    free(drawn->slots);
    free(drawn->position);
    free(drawn->rotation);
    free(drawn->follows);
    drawn_soft_free(&drawn->soft);
    free(drawn);
}

AtollStatus atoll_drawn_pose(AtollDrawn *drawn, const AtollFrame *frame, double now, const AtollFrame **posed,
                             AtollError *error) {
    return atoll_drawn_pose_with(drawn, frame, now, NULL, posed, error);
}

AtollStatus atoll_drawn_pose_with(AtollDrawn *drawn, const AtollFrame *frame, double now, const AtollDrawn *parent,
                                  const AtollFrame **posed, AtollError *error) {
    *posed = NULL;
    if (!isfinite(now)) return error_set(error, ATOLL_FAILED, "invalid", "now: is not a finite number");
    if (!reserve(drawn, frame->count)) return error_no_memory(error);

    const AtollFrame *last = &drawn->frame;
    bool continues = last->sequence != 0 && frame->epoch == last->epoch && frame->sequence >= last->sequence &&
                     (frame->tick == last->tick || (frame->tick > last->tick && frame->time > last->time));
    if (!continues) drawn_clock_start(&drawn->clock, frame->time, now);
    drawn->time = drawn_clock_advance(&drawn->clock, frame->time, continues ? frame->tick - last->tick : 0, now);
    bool fresh = !continues || frame->sequence != last->sequence || frame->soft_count != last->soft_count;
    if (fresh && !take_frame(drawn, frame, continues)) {
        drawn->frame = (AtollFrame){0};
        return error_no_memory(error);
    }

    double ahead = drawn->time - frame->time, span = drawn->clock.span;
    if (parent && fabs(parent->time - frame->parent_time) < PARENT_REACH * drawn->parent_span) {
        ahead = parent->time - frame->parent_time;
        span = drawn->parent_span;
    }
    double back = ahead < 0 ? -ahead / span : 0;
    drawn_soft_pose(&drawn->soft, frame, back, ahead);
    for (uint32_t row = 0; row < frame->count; row++) {
        blend(&drawn->tracks[row], back, drawn->position[row], drawn->rotation[row]);
        if (ahead > 0 && !(frame->flags[row] & (ATOLL_ASLEEP | ATOLL_DISABLED)))
            extrapolate(frame, row, ahead, drawn->position[row], drawn->rotation[row]);
    }
    drawn->frame = *frame;
    drawn->frame.position = (const double(*)[3])drawn->position;
    drawn->frame.rotation = (const float(*)[4])drawn->rotation;
    drawn->frame.soft = drawn->soft.posed;
    *posed = &drawn->frame;
    return ATOLL_OK;
}
