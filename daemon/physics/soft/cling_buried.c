// Particles that are inside another body, which is a solid, and their ways out.
#include "daemon/geometry/tree/walk.h"
#include "daemon/physics/soft/cling.h"
#include "daemon/physics/soft/figure.h"

// A solid leaves another only by faces whose normals have this cosine with the way that the two part.
#define ALONG 0.5F
// How much the line between two solids' centres counts toward that way, against their buried surfaces.
#define CENTRES_SHARE 0.1F

// A solid's particles are tried this share of its radius inside it, or two in the very same place would stay there.
#define INSET 0.25F

// The work that is allowed for each particle of a pairing.
enum { WORK_PER_PARTICLE = 256 };

typedef struct {
    const Soft *solid;
    Vec3 place, parting; // the second is zero if any face will do
    uint32_t face;
    int64_t *work;
} Exit;

static float try_face(void *context, uint32_t face, float nearest) {
    Exit *exit = context;
    const Particle *particles = exit->solid->particles.items;
    const uint32_t *at = shell_face(exit->solid->fabric->shell, face);
    const Vec3 corners[] = {exit->place, particles[at[0]].position, particles[at[1]].position,
                            particles[at[2]].position};
    if (--*exit->work < 0) return -1;
    Vec3 across = vec_cross(vec_sub(corners[2], corners[1]), vec_sub(corners[3], corners[1]));
    if (vec_dot(vec_sub(exit->place, corners[1]), across) > 0) return nearest;
    if (!vec_is_zero(exit->parting) && vec_dot(across, exit->parting) < ALONG * vec_length(across)) return nearest;
    float distance = vec_length(approach_point_triangle(corners).way);
    if (distance >= nearest) return nearest;
    exit->face = face;
    return distance;
}

// From the other body's origin.
static inline Vec3 place_in_other(const Pairing *pairing, uint32_t side, uint32_t particle) {
    return vec_add_scaled(pairing->softs[side]->particles.items[particle].position, pairing->offset, side ? 1 : -1);
}

// How far a body reaches along a direction, from its origin.
static float reach_along(const Soft *soft, Vec3 direction) {
    float reach = -INFINITY;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++)
        reach = float_max(reach, vec_dot(soft->particles.items[i].position, direction));
    return reach;
}

// Adds their brushes, without faces yet. Returns the sum of their outward normals.
static Vec3 list_buried(const SoftRun *run, Pairing *pairing, uint32_t side, int64_t *work) {
    const Soft *soft = pairing->softs[side], *solid = pairing->softs[!side];
    Vec3 sum = {0, 0, 0};
    if (solid->fabric->kind != FABRIC_SOLID) return sum;
    const Waypoint *waypoints = waypoints_of(run->stage->cling, soft);
    Figure figure = soft_figure(solid, false);
    // Most that are within its bounds are beyond it, seen along the line between the two.
    Vec3 away = position_sub(body_at(run->world, soft->body)->position, body_at(run->world, solid->body)->position);
    float reach = reach_along(solid, away), inset = INSET * edge_radius(soft);
    for (uint32_t i = 0; i < soft->fabric->particle_count && *work >= 0; i++) {
        Vec3 place = vec_add_scaled(place_in_other(pairing, side, i), waypoints[i].outward, -inset);
        if (vec_dot(place, away) > reach || (soft->fabric->kind == FABRIC_SOLID && !waypoints[i].faces)) continue;
        if (!bounds_contain(solid->bounds, (Bounds){place, place}) || !figure_holds(&figure, precise_from(place), work))
            continue;
        pairing_add(pairing, (Brush){{i}, .kind = BRUSH_BURIED, .first = (uint8_t)side});
        sum = vec_add(sum, waypoints[i].outward);
    }
    return sum;
}

// If each particle of a solid took its own shortest way out, they would pull against each other. So all go the way that
// shrinks the overlap fastest. This is that of the second body.
static Vec3 find_parting(const World *world, const Pairing *pairing, Vec3 facing) {
    const Soft *a = pairing->softs[0], *b = pairing->softs[1];
    if (a->fabric->kind != b->fabric->kind) return (Vec3){0, 0, 0};
    Vec3 apart = vec_normalize(position_sub(body_at(world, b->body)->position, body_at(world, a->body)->position));
    if (vec_is_zero(apart)) apart.y = 1;
    return vec_normalize(vec_add_scaled(facing, apart, CENTRES_SHARE * (float)pairing->brushes.count));
}

void pairing_find_buried(const SoftRun *run, Pairing *pairing) {
    const Soft *a = pairing->softs[0], *b = pairing->softs[1];
    int64_t work = (int64_t)WORK_PER_PARTICLE * (a->fabric->particle_count + b->fabric->particle_count), listing = work;
    Vec3 facing = list_buried(run, pairing, 0, &listing);
    facing = vec_sub(facing, list_buried(run, pairing, 1, &listing));
    Vec3 parting = find_parting(run->world, pairing, facing);
    for (uint32_t i = 0; i < pairing->brushes.count && work >= 0; i++) {
        Brush brush = pairing->brushes.items[i];
        Exit exit = {pairing->softs[!brush.first], place_in_other(pairing, brush.first, brush.particles[0]),
                     brush.first ? parting : vec_negate(parting), NONE, &work};
        const Node *nodes = exit.solid->nodes.items;
        forest_near(&(Forest){&nodes, .count = 1}, (Bounds){exit.place, exit.place}, INFINITY, try_face, &exit);
        if (exit.face == NONE) continue;
        memcpy(&brush.particles[1], shell_face(exit.solid->fabric->shell, exit.face), sizeof(FabricTriangle));
        brush.reach = a->material.radius + b->material.radius;
        pairing->brushes.items[pairing->buried++] = brush;
    }
    pairing->brushes.count = pairing->buried;
}
