// What a mover sees, and its moves that know nothing of floors.
#include "daemon/rigs/character/mover.h"

#include "daemon/rigs/gravity.h"

#include <string.h>

enum { MOST_LEGS = 32, MOST_ESCAPES = 4 };

// In radii: the length of a leg, unless that takes too many; and how far beside its way it looks.
#define LEG_LENGTH 3.0F
#define SIDE_REACH (1.0F / 8)

// A way may go into a plane by this share of its length, which is more than rounding leaves.
#define PLANE_TOLERANCE 1e-5F

// m: it does not trouble to get out of an overlap as shallow as this.
#define SHALLOW 2e-5F

void planes_add(Planes *planes, Vec3 normal) {
    if (planes->count < MOST_PLANES) planes->normals[planes->count++] = normal;
}

static bool planes_allow(const Planes *planes, Vec3 way, float tolerance) {
    for (uint32_t i = 0; i < planes->count; i++)
        if (vec_dot(way, planes->normals[i]) < -tolerance) return false;
    return true;
}

Vec3 planes_clip(const Planes *planes, Vec3 way) {
    if (planes_allow(planes, way, 0)) return way;
    float tolerance = PLANE_TOLERANCE * vec_length(way);
    for (uint32_t i = 0; i < planes->count; i++) {
        float into = vec_dot(way, planes->normals[i]);
        Vec3 along = vec_add_scaled(way, planes->normals[i], -into);
        if (into < 0 && planes_allow(planes, along, tolerance)) return along;
    }
    Vec3 best = NOWHERE;
    for (uint32_t i = 1; i < planes->count; i++) {
        for (uint32_t k = 0; k < i; k++) {
            Vec3 crease = vec_normalize(vec_cross(planes->normals[i], planes->normals[k]));
            Vec3 along = vec_scale(crease, vec_dot(way, crease));
            if (vec_length_squared(along) > vec_length_squared(best) && planes_allow(planes, along, tolerance))
                best = along;
        }
    }
    return best;
}

void mover_begin(Mover *mover, const World *world, const Character *character, Position position) {
    const CharacterSettings *settings = &character->settings;
    Quat slope = quat_from_turn((Vec3){2 * settings->max_slope, 0, 0});
    memset(mover, 0, offsetof(Mover, vicinity.room));
    mover->world = world;
    mover->character = character;
    mover->pill = (Pill){settings->radius, character->state.crouched ? settings->crouch_height : settings->height};
    // A slope that is built at the very limit can be walked, however its normal was rounded.
    mover->least_upness = slope.w - 1e-5F;
    mover->steepness = slope.x / slope.w;
    mover->level = world_level(world);
    mover->origin = position;
    mover->budget = CHARACTER_MAX_PIECES;
    mover->vicinity.pieces = mover->vicinity.room;
}

static Position in_world(const Mover *mover, Vec3 point) {
    return position_add(mover->origin, quat_rotate(mover->level, point));
}

Position mover_end(Mover *mover) {
    vicinity_free(&mover->vicinity);
    return in_world(mover, mover->at);
}

CharacterTouch mover_touch(const Mover *mover, const Clearance *clearance) {
    const Piece *piece = clearance->piece;
    return (CharacterTouch){piece->body,
                            in_world(mover, clearance->point),
                            piece->collider,
                            piece->surface,
                            quat_rotate(mover->level, clearance->normal),
                            !vec_is_zero(piece->one_way)};
}

uint32_t mover_legs(const Mover *mover, Vec3 way) {
    return 1 + (uint32_t)float_min(vec_length(way) / (LEG_LENGTH * mover->pill.radius), MOST_LEGS - 1);
}

static bool has_entered(const Mover *mover, const Piece *piece) {
    bool carried = piece->body == mover->character->state.platform;
    float depth = ONE_WAY_ENTRY;
    if (!carried && piece->kind != PIECE_STATIC)
        depth += vec_length(body_velocity_at(mover->world, piece->body, mover->origin)) /
                 world_settings(mover->world)->tick_rate;
    Clearance clearance;
    return piece_clearance(piece, mover->pill, carried ? mover->carry : NOWHERE, -depth, &clearance);
}

// All of such a collider lets it by, or it would stand on the edges of the triangles around the one that it is in.
static void pass_entered_one_ways(Mover *mover) {
    Piece *pieces = mover->vicinity.pieces;
    for (uint32_t first = 0, end = 1; first < mover->vicinity.count; first = end++) {
        if (vec_is_zero(pieces[first].one_way)) continue;
        bool entered = has_entered(mover, &pieces[first]);
        for (; end < mover->vicinity.count && pieces[end].body == pieces[first].body &&
               pieces[end].collider == pieces[first].collider;
             end++)
            entered = entered || has_entered(mover, &pieces[end]);
        for (uint32_t i = first; entered && i < end; i++) pieces[i].kind = 0;
    }
}

void mover_pass_engulfers(Mover *mover) {
    for (Piece *piece = mover->vicinity.pieces; piece < mover->vicinity.pieces + mover->vicinity.count; piece++) {
        Clearance clearance;
        if (piece->kind == PIECE_DYNAMIC && piece->body != mover->character->state.platform &&
            piece_clearance(piece, mover->pill, mover->at, -mover->pill.radius, &clearance))
            piece->kind = 0;
    }
}

void mover_pass_characters(Mover *mover) {
    for (Piece *piece = mover->vicinity.pieces; piece < mover->vicinity.pieces + mover->vicinity.count; piece++)
        if (piece->kind == PIECE_DYNAMIC && body_options(mover->world, piece->body).steered) piece->kind = 0;
}

bool mover_gather(Mover *mover, Vicinity *vicinity, Bounds bounds) {
    VicinityQuestion question = {mover->character->body, mover->origin, mover->level, bounds, mover->budget};
    bool whole = vicinity_gather(vicinity, mover->world, &question);
    mover->budget -= vicinity->count;
    return whole;
}

bool mover_look(Mover *mover, float run, float climb) {
    const CharacterSettings *settings = &mover->character->settings;
    mover->origin = in_world(mover, mover->at);
    mover->foothold -= mover->at.y;
    mover->at = NOWHERE;
    mover->run = run;
    mover->climb = climb;
    if (!settings->solid) {
        mover->highest = INFINITY;
        return true;
    }
    float side = (1 + SIDE_REACH) * settings->radius + 2 * run + climb + vec_length(mover->carry) / 2;
    float upright = settings->radius + settings->step_height + run * mover->steepness + climb;
    mover->highest = mover->carry.y + upright + settings->step_height + 2 * run;
    Vec3 low = vec_min(mover->carry, NOWHERE), high = vec_max(mover->carry, NOWHERE);
    Bounds bounds = {
        vec_sub(low, (Vec3){side, upright, side}),
        {high.x + side, float_max(mover->highest, 0) + mover->pill.height + settings->radius, high.z + side}};
    vicinity_free(&mover->vicinity);
    mover->gave_up |= !mover_gather(mover, &mover->vicinity, bounds);
    pass_entered_one_ways(mover);
    return !mover->gave_up;
}

Planes mover_slide(Mover *mover, uint32_t kinds, Vec3 way) {
    Planes planes = {.count = 0};
    while (planes.count < MOST_PLANES) {
        Vec3 next = planes_clip(&planes, way);
        if (vec_is_zero(next)) break;
        Clearance hit;
        float share = vicinity_sweep(&mover->vicinity, kinds, mover->pill, mover->at, next, &hit);
        mover->at = vec_add_scaled(mover->at, next, share);
        if (share == 1) break;
        way = vec_scale(way, 1 - share);
        planes_add(&planes, hit.normal);
        if (kinds != PIECE_ANY) continue;
        if (!mover->obstacle.body) mover->obstacle = mover_touch(mover, &hit);
        if (hit.piece->kind != PIECE_DYNAMIC) planes_add(&mover->walls, hit.normal);
    }
    return planes;
}

// The platform is already where it ends the tick, and so is in the way of nothing that it carries.
void mover_ride(Mover *mover) {
    if (vec_is_zero(mover->carry)) return;
    Piece *pieces = mover->vicinity.pieces;
    for (uint32_t i = 0; i < mover->vicinity.count; i++)
        if (pieces[i].kind == PIECE_STILL && pieces[i].body == mover->character->state.platform)
            pieces[i].kind = PIECE_MOVING;
    mover_slide(mover, PIECE_STATIC | PIECE_STILL, mover->carry);
    mover->carry = NOWHERE;
}

bool mover_find_overlap(const Mover *mover, uint32_t kinds, float depth, Clearance *deepest) {
    *deepest = (Clearance){.gap = -depth};
    const Vicinity *vicinity = &mover->vicinity;
    for (const Piece *piece = vicinity->pieces; piece < vicinity->pieces + vicinity->count; piece++) {
        if (!(piece->kind & (piece->body == mover->character->state.platform ? PIECE_ANY : kinds))) continue;
        Clearance found;
        if (piece_clearance(piece, mover->pill, mover->at, deepest->gap, &found) && found.gap < deepest->gap &&
            piece_holds(piece, found.normal))
            *deepest = found;
    }
    return deepest->piece != NULL;
}

CharacterTouch mover_escape(Mover *mover) {
    CharacterTouch pusher = {0};
    float radius = mover->pill.radius;
    Clearance in;
    for (int i = 0; i < MOST_ESCAPES && mover_find_overlap(mover, PIECE_ANY & ~PIECE_DYNAMIC, SHALLOW, &in); i++) {
        // Out of a floor it goes straight up, or it would creep down a slope.
        bool is_floor = in.normal.y >= mover->least_upness;
        float length = float_min(is_floor ? -in.gap / in.normal.y : -in.gap, radius);
        if (!is_floor && in.piece->kind == PIECE_MOVING && in.piece->body != mover->character->state.platform)
            pusher = mover_touch(mover, &in);
        Vec3 way = vec_scale(is_floor ? UP : in.normal, length);
        bool far = length > SIDE_REACH * radius / (2 * MOST_ESCAPES);
        float run = mover->run;
        if (far && !mover_look(mover, run + length, mover->climb)) break;
        Vec3 before = mover->at;
        mover_slide(mover, PIECE_STATIC, way);
        float moved = vec_length(vec_sub(mover->at, before));
        if ((far && !mover_look(mover, run, mover->climb)) || moved < SHALLOW / 2) break;
    }
    return pusher;
}
