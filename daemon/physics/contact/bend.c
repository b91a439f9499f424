// A fast wheel crosses several facets of a ramp in one tick. With only the plane that it starts on it would run into
// the next, and be pushed out again at no cost, which gives it energy. So it gets a plane for each that it will roll
// onto. In a hollow that is exact: the room above the facets is the room that is above all their planes.
#include "daemon/physics/world/world.h"

// The way is looked along in steps of this share of the wheel's radius, but no more than so many.
#define STRIDE_SHARE 1.0F
enum { MOST_STRIDES = 6 };

// The wheel may already be this share of its radius behind a facet's plane. Further, and there is a crest between.
#define BEHIND_SHARE 0.05F

typedef struct {
    const World *world;
    Pair *pair;
    Vec3 moved;  // from where it is now
    Vec3 stride; // as the planes that it has met leave it
} Walk;

static void look(const Walk *walk, Vec3 moved, Meeting *there) {
    Body wheel = *body_at(walk->world, walk->pair->body_a);
    body_carry(&wheel, moved, wheel.attitude.rotation);
    pair_meet_as(walk->world, walk->pair, &wheel, body_at(walk->world, walk->pair->body_b), TOUCH_GAP, there);
}

static bool is_known(const Meeting *meeting, Vec3 normal) {
    for (uint32_t i = 0; i < meeting->count; i++)
        if (vec_dot(meeting->manifolds[i].normal, normal) > SAME_PLANE_COSINE) return true;
    return false;
}

// It spares the walk on the level.
static bool ends_on_known_planes(const Walk *walk, Vec3 way, const Meeting *meeting) {
    Meeting there;
    look(walk, way, &there);
    for (uint32_t i = 0; i < there.count; i++)
        if (!is_known(meeting, there.manifolds[i].normal)) return false;
    return there.count > 0;
}

// A manifold that was found further on, as it is from here.
static Manifold seen_from_start(Manifold manifold, Vec3 moved) {
    float nearer = vec_dot(moved, manifold.normal);
    for (ManifoldPoint *point = manifold.points; point < manifold.points + manifold.count; point++)
        *point =
            (ManifoldPoint){vec_add_scaled(point->position, manifold.normal, nearer / 2), point->separation + nearer};
    return manifold;
}

static void take_stride(Walk *walk, float radius, Meeting *meeting) {
    Meeting there;
    Vec3 moved = walk->moved = vec_add(walk->moved, walk->stride);
    look(walk, moved, &there);
    for (const Manifold *found = there.manifolds; found < there.manifolds + there.count; found++) {
        float closing = vec_dot(walk->stride, found->normal);
        if (!found->on_face || closing <= 0) continue;
        Manifold plane = seen_from_start(*found, moved);
        if (manifold_deepest(&plane)->separation < -BEHIND_SHARE * radius) continue;
        walk->moved = vec_add_scaled(walk->moved, found->normal, float_min(manifold_deepest(found)->separation, 0));
        walk->stride = vec_add_scaled(walk->stride, found->normal, -closing);
        if (meeting->count == MESH_MANIFOLDS || is_known(meeting, found->normal)) continue;
        meeting->ahead[meeting->count] = 0;
        meeting->manifolds[meeting->count++] = plane;
    }
}

bool pair_is_of_jointed_ball(const World *world, const Pair *pair) {
    return pair->needs & PAIR_JOINTED && body_at(world, pair->body_a)->turn_reach == 0;
}

bool foresee_bends(const World *world, Pair *pair, Meeting *meeting) {
    if (!collider_shape(world, collider_at(world, pair->collider_b))->mesh) return false;
    float radius = collider_shape(world, collider_at(world, pair->collider_a))->inner_radius;
    Vec3 way = vec_scale(pair_velocity(world, pair, (Vec3){0, 0, 0}, 0), -1 / world->settings.tick_rate);
    uint32_t strides = 1 + (uint32_t)float_min(vec_length(way) / (STRIDE_SHARE * radius), MOST_STRIDES - 1);
    uint32_t known = meeting->count;
    Walk walk = {world, pair, .stride = vec_scale(way, 1 / (float)strides)};
    if (known == 0 ? meeting->gap > vec_length(way) : strides > 1 && ends_on_known_planes(&walk, way, meeting))
        return false;
    for (uint32_t i = 0; i < strides; i++) take_stride(&walk, radius, meeting);
    return meeting->count > known;
}
