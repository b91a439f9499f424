// Reading soft bodies.
#include "daemon/physics/soft/soft.h"

// The gas in a closed sheet counts as having at least this share of its volume at rest.
#define LEAST_VOLUME_SHARE 0.05F

Position soft_read_particles(const World *world, BodyId id, Vec3 *positions, Vec3 *velocities) {
    const Soft *soft = soft_of(world, slot_of_id(id));
    const Particle *particles = soft->particles.items;
    for (uint32_t i = 0; positions && i < soft->fabric->particle_count; i++) positions[i] = particles[i].position;
    for (uint32_t i = 0; velocities && i < soft->fabric->particle_count; i++) velocities[i] = particles[i].velocity;
    return soft->origin;
}

Position soft_particle_position(const World *world, BodyId id, uint32_t particle) {
    return particle_place(soft_of(world, slot_of_id(id)), particle);
}

Vec3 soft_particle_velocity(const World *world, BodyId id, uint32_t particle) {
    return soft_of(world, slot_of_id(id))->particles.items[particle].velocity;
}

uint32_t soft_nearest_particle(const World *world, BodyId id, Position point) {
    const Soft *soft = soft_of(world, slot_of_id(id));
    Vec3 local = position_sub(point, soft->origin);
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        float squared = vec_length_squared(vec_sub(soft->particles.items[i].position, local));
        if (squared < least) least = squared, nearest = i;
    }
    return nearest;
}

// The cells' volumes add up to what their boundary encloses.
float soft_volume(const Soft *soft) {
    const Particle *particles = soft->particles.items;
    double sixfold = 0;
    for (uint32_t i = 0; soft->fabric->closed && i < soft->fabric->triangle_count; i++) {
        const uint32_t *corners = soft->fabric->triangles[i].particles;
        Vec3 a = particles[corners[0]].position, b = particles[corners[1]].position, c = particles[corners[2]].position;
        sixfold += vec_dot(a, vec_cross(vec_sub(b, a), vec_sub(c, a)));
    }
    return (float)(sixfold / 6);
}

// The gas keeps its pressure times its volume, and the bulk modulus adds to that.
float soft_pressure_at(const Soft *soft, float volume) {
    if (soft->fabric->kind != FABRIC_SHEET || !soft->fabric->closed) return 0;
    float share = volume / soft->fabric->enclosed_volume;
    return soft->material.pressure / float_max(share, LEAST_VOLUME_SHARE) + soft->material.bulk * (1 - share);
}

float soft_gas_stiffness(const Soft *soft, float volume) {
    float rest = soft->fabric->enclosed_volume, share = float_max(volume / rest, LEAST_VOLUME_SHARE);
    return (fabsf(soft->material.pressure) / (share * share) + soft->material.bulk) / rest;
}

static float edge_load(const Soft *soft, uint32_t index) {
    const FabricEdge *edge = &soft->fabric->edges[index];
    const Particle *particles = soft->particles.items;
    float length = vec_length(vec_sub(particles[edge->particles[1]].position, particles[edge->particles[0]].position));
    return length / edge->length - 1;
}

SoftReading soft_read(const World *world, BodyId id) {
    const Soft *soft = soft_of(world, slot_of_id(id));
    const Fabric *fabric = soft->fabric;
    Bounds bounds = bounds_grow(soft->bounds, soft->material.radius);
    SoftReading reading = {.particles = fabric->particle_count,
                           .edges = fabric->edge_count,
                           .bends = fabric->bend_count,
                           .cells = fabric->cell_count,
                           .triangles = fabric->triangle_count,
                           .pins = soft->pins.count,
                           .low = position_add(soft->origin, bounds.low),
                           .high = position_add(soft->origin, bounds.high),
                           .volume = soft_volume(soft),
                           .rest_volume = fabric->enclosed_volume};
    reading.pressure = soft_pressure_at(soft, reading.volume);
    for (uint32_t i = 0; i < fabric->edge_count; i++)
        reading.greatest_load = float_max(reading.greatest_load, fabsf(edge_load(soft, i)));
    for (uint32_t i = 0; i < soft->pins.count; i++)
        reading.pin_force = vec_add(reading.pin_force, soft->pins.items[i].force);
    return reading;
}

int64_t soft_cost(const World *world, BodyId id) {
    return soft_of(world, slot_of_id(id))->cost;
}
