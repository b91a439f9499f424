// Particles against meshes and heightfields. Each triangle offers a plane, and a particle takes the few that matter.
#include "daemon/geometry/mesh.h"
#include "daemon/physics/soft/touch.h"

enum { MOST_PLANES = 4 };

// A face within 8 degrees of a plane that a particle has, and not in front of that, adds nothing to it.
#define SAME_FACE_COSINE 0.99F

// Of a tick: a plane at an edge waits this long, since the face beside it most often stands for it.
#define EDGE_DELAY 0.25F

typedef struct {
    TouchScratch *scratch;
    Quat to_world;
} Gathering;

static void keep_triangle(void *context, const Triangle *local) {
    const Gathering *gathering = context;
    Triangle triangle = *local;
    for (int i = 0; i < 3; i++) triangle.corners[i] = quat_rotate(gathering->to_world, local->corners[i]);
    triangle.plane.normal = quat_rotate(gathering->to_world, local->plane.normal);
    array_push(&gathering->scratch->triangles, triangle);
}

static Bounds bounds_turned(Bounds bounds, Quat rotation) {
    Mat3 axes = mat_from_quat(rotation), sizes = {vec_abs(axes.x), vec_abs(axes.y), vec_abs(axes.z)};
    Vec3 middle = mat_apply(axes, vec_scale(vec_add(bounds.low, bounds.high), 0.5F));
    Vec3 half = mat_apply(sizes, vec_scale(vec_sub(bounds.high, bounds.low), 0.5F));
    return (Bounds){vec_sub(middle, half), vec_add(middle, half)};
}

void mesh_gather(const Finder *finder, Bounds bounds) {
    const World *world = finder->world;
    const Collider *collider = collider_at(world, last_target(finder->contacts)->collider);
    ColliderView view = collider_view(collider, body_at(world, collider->body), finder->contacts->soft->origin);
    TriangleSource source =
        mesh_source(collider_shape(world, collider)->mesh, view.place, collider_liquids(world, collider));
    Bounds local = bounds_turned(bounds, view.to_local);
    finder->scratch->triangles.count = 0;
    source.search(&source, &local, keep_triangle, &(Gathering){finder->scratch, view.to_world});
}

// Leaves the triangles that are near any of these particles, each with its offers. Returns which particles have any.
static uint32_t collect_offers(const Finder *finder, uint32_t first, float within) {
    const Contacts *contacts = finder->contacts;
    const Soft *soft = contacts->soft;
    const Target *target = last_target(contacts);
    TouchScratch *scratch = finder->scratch;
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = first; i < first + MOST_LANES && i < soft->fabric->particle_count; i++)
        bounds = bounds_union(bounds, (Bounds){soft->particles.items[i].position, soft->particles.items[i].position});
    mesh_gather(finder, bounds_grow(bounds, within));
    uint32_t kept = 0, near = 0;
    for (uint32_t i = 0; i < scratch->triangles.count; i++) {
        Triangle *triangle = &scratch->triangles.items[i];
        array_resize(&scratch->offers, (kept + 1) * MOST_LANES);
        Solid solid = {.triangle = triangle, .way = target->way, .centre = target->centre};
        uint32_t bits =
            finder->kernels->sight(contacts, &solid, first, within, scratch->offers.items + (size_t)kept * MOST_LANES);
        near |= bits;
        if (bits != 0) scratch->triangles.items[kept++] = *triangle;
    }
    scratch->triangles.count = kept;
    return near;
}

static bool are_parallel(Vec3 a, Vec3 b) {
    return vec_dot(a, b) > SAME_PLANE_COSINE;
}

// Takes a particle's most pressing offer, and strikes out those that it stands for. Returns its triangle, or NULL.
static const Triangle *take_offer(TouchScratch *scratch, uint32_t lane, float within, float slack, Sighting *taken) {
    Sighting *offers = scratch->offers.items + lane;
    const Triangle *triangles = scratch->triangles.items;
    size_t best = NONE;
    float first = INFINITY;
    for (size_t i = 0; i < scratch->triangles.count; i++) {
        const Sighting *offer = &offers[i * MOST_LANES];
        if (offer->least >= within) continue;
        float order = offer->order + (are_parallel(offer->normal, triangles[i].plane.normal) ? 0 : EDGE_DELAY);
        if (order < first) best = i, first = order;
    }
    if (best == NONE) return NULL;
    *taken = offers[best * MOST_LANES];
    bool is_face = are_parallel(taken->normal, triangles[best].plane.normal);
    for (size_t i = 0; i < scratch->triangles.count; i++) {
        Sighting *offer = &offers[i * MOST_LANES];
        bool alike = is_face ? vec_dot(triangles[i].plane.normal, taken->normal) > SAME_FACE_COSINE
                             : are_parallel(offer->normal, taken->normal);
        if (i == best || (alike && vec_dot(vec_sub(offer->point, taken->point), taken->normal) < slack))
            offer->least = FAR_OFF;
    }
    return &scratch->triangles.items[best];
}

static void meet_block(const Finder *finder, uint32_t first) {
    const Target *target = last_target(finder->contacts);
    const Collider *collider = collider_at(finder->world, target->collider);
    float within = finder->contacts->soft->material.radius + target->margin, slack = contacts_slack(finder->contacts);
    uint32_t near = collect_offers(finder, first, within);
    for (int layer = 0; layer < MOST_PLANES && (near != 0 || layer == 0); layer++) {
        Sighting sightings[MOST_LANES];
        uint16_t surfaces[MOST_LANES] = {0};
        for (uint32_t lane = 0; lane < MOST_LANES; lane++) sightings[lane] = (Sighting){.least = FAR_OFF};
        EACH_LANE(lane, near) {
            const Triangle *triangle = take_offer(finder->scratch, lane, within, slack, &sightings[lane]);
            if (triangle) surfaces[lane] = (uint16_t)collider_surface(finder->world, collider, triangle->material);
            if (!triangle) near &= ~(1U << lane);
        }
        if (layer == 0) memcpy(finder->scratch->sightings.items + first, sightings, sizeof sightings);
        if (near != 0) contacts_add_block(finder, first, sightings, collider->has_palette ? surfaces : NULL);
    }
}

void mesh_meet(const Finder *finder) {
    const Contacts *contacts = finder->contacts;
    mesh_gather(finder, bounds_grow(contacts->reach, last_target(contacts)->margin - contacts->travel));
    if (finder->scratch->triangles.count == 0) return;
    Bounds ridges = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < finder->scratch->triangles.count; i++) {
        const Triangle *triangle = &finder->scratch->triangles.items[i];
        for (int k = 0; k < 3; k++) {
            Vec3 a = triangle->corners[k], b = triangle->corners[(k + 1) % 3];
            if (triangle->bends[k] > SHARP_BEND) ridges = bounds_union(ridges, (Bounds){vec_min(a, b), vec_max(a, b)});
        }
    }
    for (uint32_t first = 0; first < contacts->soft->fabric->particle_count; first += MOST_LANES)
        meet_block(finder, first);
    if (ridges.low.x <= ridges.high.x) spans_meet(finder, NULL, ridges);
}
