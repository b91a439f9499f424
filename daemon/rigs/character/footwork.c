// Floors, slopes and steps.
//
// A stride always goes its whole level way, and the capsule's height follows from what it rests on: it rolls over the
// edge of a step. So its path depends on neither its speed nor the tick rate. A step's height is that of the edge above
// the last point that it stood on, and not how far its round foot must rise.
#include "daemon/rigs/character/mover.h"

enum { MOST_STRIDE_SWEEPS = 12 };

// m: what it allows for rounding, in the height of a step and in clearing one.
#define STEP_MARGIN 0.001F

// In radii: how deep the top of a step must be, and the size of the ball that feels for it.
#define TREAD (1.0F / 3)
#define FEELER (1.0F / 32)

// In radii: how much further aside than it walked it may slide, on its way down to a floor.
#define SLIP (1.0F / 16)

// A normal whose height is within this of 0 is a wall's.
#define WALL_SINE 0.01F

// A body is a trifle if it has less than this share of the character's mass, and is no wider.
#define TRIFLE_SHARE 0.1F

static bool is_walkable(const Mover *mover, Vec3 normal) {
    return normal.y >= mover->least_upness;
}

static bool is_trifle(const Mover *mover, const Piece *piece) {
    return piece->kind == PIECE_DYNAMIC && piece->shape && piece->shape->outer_radius < 2 * mover->pill.radius &&
           TRIFLE_SHARE * body_inverse_mass(mover->world, piece->body) >
               body_inverse_mass(mover->world, mover->character->body);
}

static float sweep(const Mover *mover, Vec3 way, Clearance *hit) {
    return vicinity_sweep(&mover->vicinity, PIECE_ANY, mover->pill, mover->at, way, hit);
}

static float feel(const Mover *mover, const Vicinity *vicinity, Vec3 from, Vec3 way, Clearance *hit) {
    float radius = FEELER * mover->pill.radius;
    return vicinity_sweep(vicinity, PIECE_ANY, (Pill){radius, 2 * radius}, from, way, hit);
}

// Steps

// Whether what is under a point, down to the height of an edge, has stopped rising too steeply.
static bool has_top(const Mover *mover, const Vicinity *ahead, Vec3 above, float edge, Vec3 onward) {
    Clearance top;
    return feel(mover, ahead, above, (Vec3){0, float_min(edge - above.y, 0) - STEP_MARGIN, 0}, &top) == 1 ||
           is_walkable(mover, top.normal) || vec_dot(top.normal, onward) > 0;
}

// Whether something steep that it touches ends within a step of a height, and has room on top. A face may lean back,
// so the feeler goes on for as far as a steep one could, which is further than the mover has looked.
static bool is_step(Mover *mover, const Clearance *edge, float base) {
    float radius = mover->pill.radius, limit = base + mover->character->settings.step_height + STEP_MARGIN;
    if (edge->normal.y < -WALL_SINE || edge->point.y > limit || is_trifle(mover, edge->piece)) return false;
    Vec3 onward = vec_normalize(flat(vec_negate(edge->normal))), start = {mover->at.x, limit, mover->at.z};
    float near = vec_dot(vec_sub(edge->point, mover->at), onward) + TREAD * radius, height = limit - edge->point.y;
    float far = near + (height < radius * mover->steepness ? height / mover->steepness : radius);
    Vec3 end = vec_add_scaled((Vec3){start.x, edge->point.y, start.z}, onward, far);
    Vicinity ahead;
    bool found = false;
    if (mover_gather(mover, &ahead, bounds_grow((Bounds){vec_min(start, end), vec_max(start, end)}, TREAD * radius))) {
        Clearance wall;
        float reach = far * feel(mover, &ahead, start, vec_scale(onward, far), &wall);
        found =
            (reach < far && is_walkable(mover, wall.normal)) ||
            (reach >= near && (has_top(mover, &ahead, vec_add_scaled(start, onward, near), edge->point.y, onward) ||
                               has_top(mover, &ahead, vec_add_scaled(start, onward, reach), edge->point.y, onward)));
    }
    vicinity_free(&ahead);
    return found;
}

// Rises just enough to clear an edge at the end of a way. Returns false if it cannot rise at all.
static bool mount(Mover *mover, const Clearance *edge, Vec3 way) {
    float radius = mover->pill.radius;
    Vec3 onward = vec_normalize(flat(vec_negate(edge->normal)));
    float left = float_clamp(vec_dot(vec_sub(vec_sub(edge->point, mover->at), way), onward), 0, radius);
    // Its side tells nothing of where a wall ends.
    float top = edge->normal.y > WALL_SINE ? edge->point.y : mover->foothold + mover->character->settings.step_height;
    float lift = top - radius + sqrtf(radius * radius - left * left) + 2 * STEP_MARGIN - mover->at.y;
    if (lift <= 0 || mover->at.y + lift > mover->highest) return false;
    Clearance ceiling;
    lift *= sweep(mover, (Vec3){0, lift, 0}, &ceiling);
    if (lift < PILL_GRAZE) return false;
    mover->at.y += lift;
    mover->foothold = float_max(mover->foothold, edge->point.y);
    return true;
}

// Strides

// The level normal of a wall, for ways that go over a ramp.
static Vec3 wall_on_ramp(Vec3 wall, Vec3 ramp) {
    return vec_normalize(flat(vec_add_scaled(wall, ramp, -wall.y / ramp.y)));
}

// Two steep slopes that face each other make a gully, whose bottom may be gentle enough to be a ramp.
static void find_gully(const Mover *mover, Vec3 a, Vec3 b, Vec3 *ramp) {
    Vec3 bottom = vec_normalize(vec_cross(a, b)), across = vec_cross(bottom, UP);
    Vec3 normal = vec_normalize(vec_add_scaled(UP, bottom, -bottom.y));
    if (a.y > WALL_SINE && b.y > WALL_SINE && vec_dot(a, across) * vec_dot(b, across) < 0 && is_walkable(mover, normal))
        *ramp = normal;
}

static void meet_wall(Mover *mover, const Clearance *hit, Planes *walls, Vec3 *ramp) {
    for (uint32_t i = 0; i < walls->count; i++) find_gully(mover, walls->normals[i], hit->normal, ramp);
    planes_add(walls, hit->normal);
    if (!mover->obstacle.body) mover->obstacle = mover_touch(mover, hit);
    // It cannot push what it stands on.
    if (hit->piece->kind != PIECE_DYNAMIC || hit->piece->body == mover->character->state.platform)
        planes_add(&mover->walls, wall_on_ramp(hit->normal, *ramp));
}

void mover_stride(Mover *mover, Vec3 way, bool climbs) {
    Planes walls = {.count = 0};
    Vec3 ramp = UP;
    for (int i = 0; i < MOST_STRIDE_SWEEPS; i++) {
        Planes level = {.count = walls.count};
        for (uint32_t k = 0; k < walls.count; k++) level.normals[k] = wall_on_ramp(walls.normals[k], ramp);
        Vec3 next = along_ramp(planes_clip(&level, way), ramp);
        if (vec_is_zero(next) || mover->at.y + next.y > mover->highest) return;
        Clearance hit;
        float share = sweep(mover, next, &hit);
        mover->at = vec_add_scaled(mover->at, next, share);
        if (share == 1) return;
        way = vec_scale(way, 1 - share);
        if (is_walkable(mover, hit.normal)) {
            ramp = hit.normal;
            mover->foothold = float_max(mover->foothold, hit.point.y);
        } else if (climbs && is_step(mover, &hit, mover->foothold) && mount(mover, &hit, vec_scale(next, 1 - share))) {
            ramp = UP;
        } else {
            meet_wall(mover, &hit, &walls, &ramp);
        }
    }
}

// Going down

// Whether an edge is that of a step up from what lies below a point.
static bool is_step_from(Mover *mover, const Clearance *edge, Vec3 start) {
    float depth = start.y - (edge->point.y - mover->character->settings.step_height - STEP_MARGIN);
    Clearance ground;
    return depth > 0 && feel(mover, &mover->vicinity, start, (Vec3){0, -depth, 0}, &ground) < 1 &&
           is_walkable(mover, ground.normal) && is_step(mover, edge, ground.point.y);
}

// An edge that is too steep to stand on holds it while it walks up that, or has ground within a step below: under its
// feet or, since on narrow stairs those are already over the next step but one, beside the edge.
static bool holds_on_edge(Mover *mover, const Clearance *edge, Vec3 walked) {
    if (vec_dot(walked, edge->normal) < 0 && is_step(mover, edge, mover->foothold)) return true;
    Vec3 beside = vec_add_scaled(edge->point, vec_normalize(flat(edge->normal)), TREAD * mover->pill.radius);
    return is_step_from(mover, edge, vec_add_scaled(mover->at, UP, STEP_MARGIN)) || is_step_from(mover, edge, beside);
}

static Footing footing_on(const Mover *mover, Clearance hit) {
    Vec3 bearing = hit.normal, face = piece_face(hit.piece, bearing);
    hit.normal = is_walkable(mover, face) ? face : UP;
    return (Footing){mover_touch(mover, &hit), hit.point.y, bearing, flat(hit.piece->surface_velocity),
                     hit.piece->kind != PIECE_STATIC && !is_trifle(mover, hit.piece)};
}

// Whether steep things leave it no way down but one that it could stand on.
static bool is_wedged(const Mover *mover, const Planes *planes) {
    Vec3 down = planes_clip(planes, vec_negate(UP));
    return planes->count > 1 && vec_length_squared(down) <= 1 - mover->least_upness * mover->least_upness;
}

static bool descend(Mover *mover, float distance, Vec3 walked, Footing *footing) {
    Planes planes = {.count = 0};
    Vec3 way = {0, -distance, 0};
    while (planes.count < MOST_PLANES) {
        Clearance hit;
        Vec3 next = planes_clip(&planes, way);
        float share = sweep(mover, next, &hit);
        mover->at = vec_add_scaled(mover->at, next, share);
        if (share == 1) return false;
        way = vec_scale(way, 1 - share);
        planes_add(&planes, hit.normal);
        if (is_walkable(mover, hit.normal) || holds_on_edge(mover, &hit, walked) || is_wedged(mover, &planes)) {
            *footing = footing_on(mover, hit);
            return true;
        }
        if (!mover->obstacle.body && vec_is_zero(walked)) mover->obstacle = mover_touch(mover, &hit);
    }
    return false;
}

bool mover_fall(Mover *mover, float distance, Footing *footing) {
    return descend(mover, distance, NOWHERE, footing);
}

bool mover_walk(Mover *mover, Vec3 way, Footing *footing) {
    mover_stride(mover, way, true);
    Vec3 end = mover->at;
    float run = vec_length(way), above = end.y - mover->foothold + mover->character->settings.step_height;
    if (descend(mover, float_max(above, 0) + run * mover->steepness + STEP_MARGIN, way, footing) &&
        vec_length(flat(vec_sub(mover->at, end))) <= run + SLIP * mover->pill.radius) {
        mover->foothold = footing->height;
        return true;
    }
    mover->at = end;
    return false;
}
