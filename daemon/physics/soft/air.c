// What each particle shows to the air, and the gust that it is in. Both are found once a tick.
#include "daemon/geometry/fabric/elements.h"
#include "daemon/physics/soft/stage.h"

// Gusts are three waves that travel across each other. Their lengths and periods share no short multiple.
static const struct {
    Vec3 cycles_per_metre;
    float hertz, share;
} waves[] = {{{0.11F, 0.05F, 0.07F}, 0.23F, 0.45F},
             {{-0.31F, 0.43F, 0.37F}, 0.91F, 0.3F},
             {{0.83F, -0.59F, 0.71F}, 2.17F, 0.25F}};

_Static_assert(COUNT_OF(waves) == GUST_WAVES, "a seat has room for each wave");

bool soft_feels_air(const World *world, const Soft *soft) {
    return world->settings.air_density > 0 && soft->material.drag + soft->material.lift > 0;
}

static void face_rope(const Soft *soft, ParticleLoad *loads) {
    const Particle *particles = soft->particles.items;
    for (const FabricEdge *edge = soft->fabric->edges; edge < soft->fabric->edges + soft->fabric->edge_count; edge++) {
        uint32_t a = edge->particles[0], b = edge->particles[1];
        Vec3 along = vec_sub(particles[a < b ? b : a].position, particles[a < b ? a : b].position);
        Vec3 part = vec_scale(along, soft->material.radius); // half of its length, by its diameter
        loads[a].area = vec_add(loads[a].area, part);
        loads[b].area = vec_add(loads[b].area, part);
    }
}

// In thirds of a triangle. A grid's particles all weigh the same, so a right angle takes half, or the air would dimple
// it.
static float corner_share(const Fabric *fabric, const uint32_t corners[3], int corner) {
    if (!is_grid_sheet(fabric)) return 1;
    return is_grid_diagonal(fabric, (uint32_t[]){corners[(corner + 1) % 3], corners[(corner + 2) % 3]}) ? 1.5F : 0.75F;
}

// The air meets only the outside of a closed surface, which is half of its sides.
static void face_triangles(const Soft *soft, ParticleLoad *loads) {
    const Fabric *fabric = soft->fabric;
    const Particle *particles = soft->particles.items;
    float share = fabric->closed ? 1.0F / 12 : 1.0F / 6;
    for (uint32_t i = 0; i < fabric->triangle_count; i++) {
        const uint32_t *corners = fabric->triangles[i].particles;
        Vec3 a = particles[corners[0]].position, b = particles[corners[1]].position, c = particles[corners[2]].position;
        Vec3 part = vec_scale(vec_cross(vec_sub(b, a), vec_sub(c, a)), share);
        for (int k = 0; k < 3; k++)
            loads[corners[k]].area = vec_add_scaled(loads[corners[k]].area, part, corner_share(fabric, corners, k));
    }
}

void air_begin_tick(const World *world, SoftSeat *seat, ParticleLoad *loads) {
    const Soft *soft = seat->soft;
    const SoftMaterial *material = &soft->material;
    seat->wind = vec_scale(material->own_wind ? material->wind : world->settings.wind, material->wind_share);
    for (size_t i = 0; i < GUST_WAVES; i++) {
        Vec3 k = waves[i].cycles_per_metre;
        double phase =
            k.x * soft->origin.x + k.y * soft->origin.y + k.z * soft->origin.z - waves[i].hertz * world_time(world);
        seat->gusts[i] = (Gust){k, (float)(phase - floor(phase)), waves[i].share * world->settings.wind_gusts};
    }
    (soft->fabric->kind == FABRIC_ROPE ? face_rope : face_triangles)(soft, loads);
}
