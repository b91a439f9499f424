// Where a body's particles are heading, and the tree of the places that its faces go through.
#include "daemon/physics/soft/cling.h"

// Brings the waypoints' positions up to date.
static bool has_strayed(const SoftRun *run, const Soft *soft, Waypoint *waypoints) {
    float after = seconds_left(run) - run->substep, worst = 0;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        const Particle *particle = &soft->particles.items[i];
        Vec3 planned = vec_add_scaled(waypoints[i].goal, waypoints[i].velocity, -after);
        worst = float_max(worst, vec_length_squared(vec_sub(particle_ahead(particle, run->substep), planned)));
        waypoints[i].position = particle->position;
    }
    return worst > cling_margin(soft) * cling_margin(soft);
}

// Faces whose normals are an angle t from their mean add up to cos t of their area, which is about 1 - t * t / 2.
static void survey(const Fabric *fabric, Waypoint *waypoints) {
    for (uint32_t i = 0; i < fabric->particle_count; i++)
        waypoints[i] = (Waypoint){waypoints[i].position, .rounding = 1};
    for (uint32_t face = 0; face < fabric->triangle_count; face++) {
        const uint32_t *corners = fabric->triangles[face].particles;
        Vec3 first = waypoints[corners[0]].position;
        Vec3 across =
            vec_cross(vec_sub(waypoints[corners[1]].position, first), vec_sub(waypoints[corners[2]].position, first));
        float area = vec_length(across);
        for (int i = 0; i < 3; i++) {
            Waypoint *corner = &waypoints[corners[i]];
            corner->outward = vec_add(corner->outward, across), corner->area += area, corner->faces++;
        }
    }
    for (uint32_t i = 0; i < fabric->particle_count; i++) {
        Waypoint *point = &waypoints[i];
        float length = vec_length(point->outward);
        bool is_solid = fabric->kind == FABRIC_SOLID;
        bool is_rim = !is_solid && point->faces != fabric->neighbour_starts[i + 1] - fabric->neighbour_starts[i];
        if (!is_rim && length > 0) point->rounding = sqrtf(float_clamp(2 - 2 * length / point->area, 0, 1));
        point->outward = is_solid ? vec_normalize(point->outward) : (Vec3){0, 0, 0};
    }
}

typedef struct {
    const Waypoint *waypoints;
    Quad drifted_now, drifted_at_end;
} Course;

static inline Span course_span(const void *context, uint32_t index) {
    const Course *course = context;
    return waypoint_span(&course->waypoints[index], course->drifted_now, course->drifted_at_end);
}

void cling_plan(const SoftRun *run, const Soft *soft) {
    Clinger *clinger = clinger_of(run->stage->cling, soft);
    if (clinger->first_waypoint == NONE) return;
    Waypoint *waypoints = waypoints_of(run->stage->cling, soft);
    const Particle *particles = soft->particles.items;
    if (run->step == 0) {
        for (uint32_t i = 0; i < soft->fabric->particle_count; i++) waypoints[i].position = particles[i].position;
        survey(soft->fabric, waypoints);
    }
    clinger->replanned = run->step == 0 || has_strayed(run, soft, waypoints);
    if (!clinger->replanned) return;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        waypoints[i].goal = particle_ahead(&particles[i], seconds_left(run));
        waypoints[i].velocity = particles[i].velocity;
    }
    Quad stride = quad_from(clinger->drift) * run->substep;
    Course course = {waypoints, stride * (float)run->step, stride * (float)run->substeps};
    flex_refit(&soft->fabric->shell->tree, soft->nodes.items, edge_radius(soft) + cling_margin(soft), course_span,
               &course);
}
