// Looks along a pair's velocities. A contact across a gap is a plane that the bodies may not pass, so it should be the
// plane on which they will really meet: there should be one for a coming impact, and none for a miss.
#include "daemon/base/turn.h"
#include "daemon/physics/world/world.h"

// An overlap shallower than this, or than this share of a's inner radius, is a graze. Resting bodies sink less.
#define GRAZE_DEPTH 0.001F
#define GRAZE_SHARE 0.05F

// A wheel bears many times its own weight, and so sinks further. This is still within the skin that a sweep lets pass.
#define WHEEL_GRAZE_FACTOR 2.0F

// m/s: below this, a false contact does too little to be worth finding out.
#define LEAST_SPEED 0.25F

// Normals this close are those of one flat face.
#define FLAT_COSINE 0.99995F

// Normals this close are those of one touch.
#define SAME_COSINE 0.95F

// rad: the most that a pair turns in one piece of its sweep, over which a's path is taken to be straight.
#define PIECE_TURN 0.25F

enum { MOST_PIECES = 16, MOST_ADVANCES = 8 };

float pair_tick_reach(const World *world, const Pair *pair) {
    const Body *a = body_at(world, pair->body_a), *b = body_at(world, pair->body_b);
    float speed = vec_length(vec_sub(a->velocity.linear, b->velocity.linear)) +
                  vec_length(a->velocity.angular) * a->turn_reach + vec_length(b->velocity.angular) * b->turn_reach;
    return speed / world->settings.tick_rate;
}

bool pair_is_lopsided(const World *world, const Pair *pair) {
    float a = body_at(world, pair->body_a)->inertia.inverse_mass,
          b = body_at(world, pair->body_b)->inertia.inverse_mass;
    return float_max(a, b) > WEDGE_RATIO * float_min(a, b) && body_is_dynamic(world, pair->body_b);
}

// A ball's spin moves no surface.
static Vec3 visible_spin(const Body *body) {
    return body->turn_reach > 0 ? body->velocity.angular : (Vec3){0, 0, 0};
}

// Where a will be, as b sees it: from b's present centre of mass, in the world's present axes.
static Pose relative_pose(const Body *a, const Body *b, float seconds) {
    Quat unturn = quat_from_turn(vec_scale(visible_spin(b), -seconds));
    Vec3 place = vec_add_scaled(position_sub(body_centre(a), body_centre(b)),
                                vec_sub(a->velocity.linear, b->velocity.linear), seconds);
    Quat rotation = quat_multiply(quat_from_turn(vec_scale(visible_spin(a), seconds)), a->attitude.rotation);
    return (Pose){quat_rotate(unturn, place), quat_multiply(unturn, rotation)};
}

// Returns the seconds to the impact, or INFINITY if there is none in this tick.
static float time_of_impact(const World *world, const Pair *pair) {
    const Body *a = body_at(world, pair->body_a), *b = body_at(world, pair->body_b);
    float tick = 1 / world->settings.tick_rate;
    float turn = (vec_length(visible_spin(a)) + vec_length(visible_spin(b))) * tick;
    uint32_t pieces = 1 + (uint32_t)float_min(turn / PIECE_TURN, MOST_PIECES - 1);
    float span = tick / (float)pieces;
    Pose first = relative_pose(a, b, 0), start = first;
    for (uint32_t piece = 0; piece < pieces; piece++) {
        Pose end = relative_pose(a, b, span * (float)(piece + 1));
        if (quat_multiply(end.rotation, quat_inverse(start.rotation)).w <= 0) end.rotation = start.rotation;
        Sweep sweep = collider_sweep(world, collider_at(world, pair->collider_a), vec_sub(end.position, start.position),
                                     end.rotation);
        sweep.start = start.rotation;
        Position origin = position_add(body_centre(a), vec_sub(start.position, first.position));
        float share = collider_stop_sweep(world, collider_at(world, pair->collider_b), &sweep, origin);
        if (share < 1) return span * ((float)piece + share);
        start = end;
    }
    return INFINITY;
}

// The manifold whose normal is most like this one, or NULL if none is as like as `least_cosine`.
static const Manifold *most_like(const Meeting *meeting, Vec3 normal, float least_cosine) {
    const Manifold *best = NULL;
    for (const Manifold *manifold = meeting->manifolds; manifold < meeting->manifolds + meeting->count; manifold++) {
        float cosine = vec_dot(manifold->normal, normal);
        if (cosine > least_cosine) best = manifold, least_cosine = cosine;
    }
    return best;
}

// The solver would meet a wall and what is behind it in the same substep.
static bool is_stopped_sooner(const World *world, uint32_t index, float ahead, IndexArray *found) {
    const Body *body = body_at(world, index);
    Vec3 travel = vec_scale(body->velocity.linear, ahead);
    if (!body_is_dynamic(world, index) || vec_length(travel) < body->thickness) return false;
    return body_sweep(world, index, travel, body->attitude.rotation, false, found).share < 1;
}

void foresee_impact(const World *world, Pair *pair, Meeting *meeting, IndexArray *found) {
    // Two convex shapes cannot get past the plane that they have.
    if (meeting->count > 0 && !collider_shape(world, collider_at(world, pair->collider_b))->mesh) return;
    float ahead = time_of_impact(world, pair);
    if (ahead == INFINITY) return;
    bool movable = body_is_dynamic(world, pair->body_b) || body_is_awake(world, pair->body_b);
    if (movable &&
        (is_stopped_sooner(world, pair->body_a, ahead, found) || is_stopped_sooner(world, pair->body_b, ahead, found)))
        return;
    // The margin allows for the arc that the sweep took as straight.
    float margin = CONTACT_MARGIN + pair_tick_reach(world, pair) * PIECE_TURN / 8;
    Meeting coming;
    pair_meet(world, pair, margin, ahead, true, &coming);
    for (uint32_t i = coming.count; i-- > 0;) {
        const Manifold *manifold = &coming.manifolds[i];
        Vec3 velocity = pair_velocity(world, pair, manifold_deepest(manifold)->position, ahead);
        if (vec_dot(velocity, manifold->normal) >= 0 || most_like(meeting, manifold->normal, SAME_COSINE))
            meeting_remove(&coming, i);
    }
    for (uint32_t i = 0; i < coming.count && meeting->count < MESH_MANIFOLDS; i++) {
        meeting->ahead[meeting->count] = ahead;
        meeting->manifolds[meeting->count++] = coming.manifolds[i];
    }
}

typedef struct {
    const World *world;
    Pair *pair;
    Vec3 velocity; // of a's centre of mass against b's
    float speed;
    float size, graze;
    bool mesh;
} Approach;

static bool bears_load(const World *world, const Pair *pair, Vec3 normal) {
    EACH_CONTACT(index, world, pair) {
        const Contact *contact = contact_at(world, index);
        if (contact->grip.total > 0 && vec_dot(contact->frame.normal, normal) > SAME_COSINE) return true;
    }
    return false;
}

// Whether a manifold is about to push for the first time, and may be wrong to.
static bool is_doubtful(const Approach *approach, const Manifold *manifold, float ahead, float trust) {
    const World *world = approach->world;
    const ManifoldPoint *point = manifold_deepest(manifold);
    float closing = vec_dot(approach->velocity, manifold->normal);
    float lasts = 1 / world->settings.tick_rate + trust / approach->speed;
    if (point->separation < -approach->graze || closing * lasts <= float_max(point->separation, 0)) return false;
    if (closing < 0.002F * approach->speed || (approach->mesh && manifold->on_face)) return false;
    if (bears_load(world, approach->pair, manifold->normal)) return false;
    // The path that is followed is a straight one, without turning.
    float true_closing = -vec_dot(pair_velocity(world, approach->pair, point->position, ahead), manifold->normal);
    if (fabsf(true_closing - closing) > closing / 4) return false;
    if (!body_is_dynamic(world, approach->pair->body_b) || (approach->pair->needs & PAIR_CCD)) return true;
    // Over a slide s, a surface of radius r falls away by s² / 2r.
    float seconds = (point->separation + approach->graze) / closing;
    return (approach->speed * approach->speed - closing * closing) * seconds * seconds >
           2 * approach->size * approach->graze;
}

typedef enum { COURSE_HITS_PLANE, COURSE_HITS_LATER, COURSE_MISSES } Course;

// Newton's method on the distance, which is convex along a straight path: it comes to the first overlap deeper than a
// graze, or passes the closest approach. For COURSE_HITS_LATER it moves the manifold to where the hit is.
static Course follow_course(const Approach *approach, Manifold *manifold, float *ahead) {
    Manifold last = *manifold;
    float seconds = *ahead;
    for (int advance = 0; advance < MOST_ADVANCES; advance++) {
        float closing = vec_dot(approach->velocity, last.normal);
        if (closing < 0.002F * approach->speed) return COURSE_MISSES;
        seconds += (manifold_deepest(&last)->separation + approach->graze) / closing;
        Meeting later;
        pair_meet(approach->world, approach->pair, CONTACT_MARGIN, seconds, false, &later);
        const Manifold *next = most_like(&later, last.normal, approach->mesh ? 0 : -1);
        if (!next) return COURSE_MISSES;
        last = *next;
        if (manifold_deepest(&last)->separation < -0.75F * approach->graze) break;
    }
    if (vec_dot(last.normal, manifold->normal) > FLAT_COSINE || vec_dot(approach->velocity, last.normal) <= 0)
        return COURSE_HITS_PLANE;
    *manifold = last;
    *ahead = seconds;
    return COURSE_HITS_LATER;
}

bool foresee_misses(const World *world, Pair *pair, float trust, Meeting *meeting) {
    Vec3 velocity =
        vec_sub(body_at(world, pair->body_a)->velocity.linear, body_at(world, pair->body_b)->velocity.linear);
    if (vec_length_squared(velocity) < LEAST_SPEED * LEAST_SPEED) return false;
    float size = collider_shape(world, collider_at(world, pair->collider_a))->inner_radius;
    float graze =
        float_min(GRAZE_DEPTH, GRAZE_SHARE * size) * (pair_is_of_jointed_ball(world, pair) ? WHEEL_GRAZE_FACTOR : 1);
    Approach approach = {world,
                         pair,
                         velocity,
                         vec_length(velocity),
                         size,
                         graze,
                         collider_shape(world, collider_at(world, pair->collider_b))->mesh != NULL};
    bool changed = false;
    for (uint32_t i = meeting->count; i-- > 0;) {
        if (!is_doubtful(&approach, &meeting->manifolds[i], meeting->ahead[i], trust)) continue;
        Course course = follow_course(&approach, &meeting->manifolds[i], &meeting->ahead[i]);
        if (course == COURSE_MISSES) meeting_remove(meeting, i);
        changed |= course != COURSE_HITS_PLANE;
    }
    return changed;
}
