// A level is often several meshes or heightfields side by side. The rim and the sides of each would trip what slides
// over them, so a mesh that is being collided asks whether its neighbours carry its surface on.
#include "daemon/physics/contact/seam.h"

#include "daemon/geometry/mesh.h"
#include "daemon/physics/world/world.h"

// Normals this close are those of one flat face.
#define FLAT_COSINE 0.9999F

typedef struct {
    TriangleSource source;
    Quat turn; // into its axes, from those of the mesh that is being met
} Neighbour;

// Whether a pair is that of the same collider with another solid mesh, which cannot move against the first.
static bool is_neighbour(const Seams *seams, const Pair *other) {
    const World *world = seams->world;
    const Pair *pair = seams->pair;
    if (other->collider_a != pair->collider_a || other->collider_b == pair->collider_b) return false;
    if (other->relation != RELATION_SOLID || other->needs & PAIR_ONE_WAY) return false;
    if (other->body_b != pair->body_b &&
        (node_at(world, other->body_b)->type != BODY_STATIC || node_at(world, pair->body_b)->type != BODY_STATIC))
        return false;
    return collider_shape(world, collider_at(world, other->collider_b))->mesh != NULL;
}

static Neighbour neighbour_of(const Seams *seams, const Pair *other) {
    const World *world = seams->world;
    const Collider *collider = collider_at(world, other->collider_b);
    const Body *body = other->body_b == seams->pair->body_b ? seams->body_b : body_at(world, other->body_b);
    ColliderView view = collider_view(collider, body, seams->origin);
    return (Neighbour){
        mesh_source(collider_shape(world, collider)->mesh, view.place, collider_liquids(world, collider)),
        quat_multiply(view.to_local, seams->to_world)};
}

typedef bool NeighbourTest(const Neighbour *neighbour, const void *question);

// The answer does not depend on the order of the pairs.
static bool any_neighbour(Seams *seams, NeighbourTest *test, const void *question) {
    if (seams->alone) return false;
    bool alone = true;
    GRAPH_EACH(end, &seams->world->pair_graph, seams->pair->body_a) {
        const Pair *other = pair_at(seams->world, graph_edge(end));
        if (!is_neighbour(seams, other)) continue;
        alone = false;
        Neighbour neighbour = neighbour_of(seams, other);
        if (!test(&neighbour, question)) continue;
        seams->found = true;
        return true;
    }
    seams->alone = alone;
    return false;
}

typedef struct {
    Vec3 point, normal, facing;
    float slope;
} RiseQuestion;

static bool rises(const Neighbour *neighbour, const void *question) {
    const RiseQuestion *rise = question;
    Quat turn = neighbour->turn;
    return surface_rises(&neighbour->source, quat_rotate(turn, rise->point), quat_rotate(turn, rise->normal),
                         rise->slope, quat_rotate(turn, rise->facing));
}

bool seams_rise(void *context, Vec3 point, Vec3 normal, float slope, Vec3 facing) {
    return any_neighbour(context, rises, &(RiseQuestion){point, normal, facing, slope});
}

// A point of the mesh that is being met, and its normal there.
typedef struct {
    const TriangleSource *source;
    Vec3 point, normal;
    Vec3 centroid; // of what meets it
} Wall;

typedef struct {
    const Wall *wall;
    Quat turn;
    bool covered;
} FloorSearch;

static void look_for_floor(void *context, const Triangle *triangle) {
    FloorSearch *search = context;
    const Wall *wall = search->wall;
    Quat turn = search->turn;
    Plane floor = {quat_rotate(quat_inverse(turn), triangle->plane.normal), triangle->plane.offset};
    if (search->covered || plane_height(floor, wall->centroid) < 0) return;
    search->covered = triangle_is_floor_of(triangle, quat_rotate(turn, wall->point), quat_rotate(turn, wall->normal)) &&
                      wall_ends_at_floor(wall->source, wall->point, wall->normal, floor);
}

static bool covers(const Neighbour *neighbour, const void *question) {
    FloorSearch search = {question, neighbour->turn, false};
    Vec3 point = quat_rotate(neighbour->turn, search.wall->point);
    Bounds near = bounds_grow((Bounds){point, point}, FLOOR_REACH);
    neighbour->source.search(&neighbour->source, &near, look_for_floor, &search);
    return search.covered;
}

// What has a contact was asked about when it began, so a body that rests or slides on one mesh asks nothing.
static bool has_contact(const Seams *seams, const Manifold *manifold) {
    Vec3 normal = quat_rotate(seams->to_world, manifold->normal);
    EACH_CONTACT(index, seams->world, seams->pair) {
        if (vec_dot(contact_at(seams->world, index)->frame.normal, normal) > FLAT_COSINE) return true;
    }
    return false;
}

static bool is_buried(Seams *seams, const TriangleSource *source, const Placed *a, const Manifold *manifold) {
    if (seams->alone || has_contact(seams, manifold)) return false;
    for (const ManifoldPoint *point = manifold->points; point < manifold->points + manifold->count; point++) {
        Wall wall = {source, vec_add_scaled(point->position, manifold->normal, point->separation / 2),
                     vec_negate(manifold->normal), pose_apply(a->pose, a->shape->centroid)};
        if (!any_neighbour(seams, covers, &wall)) return false;
    }
    return true;
}

void seams_drop_buried_walls(Seams *seams, const TriangleSource *source, const Placed *a, Meeting *meeting) {
    for (uint32_t i = meeting->count; i-- > 0;)
        if (is_buried(seams, source, a, &meeting->manifolds[i]))
            meeting->manifolds[i] = meeting->manifolds[--meeting->count];
}
