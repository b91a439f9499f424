// Where a body's particles are heading, and the tree of the places that its faces go through.
#include "daemon/physics/soft/cling.h"

// In radians: an edge that turns by more than this is always keen.
#define MOST_FLAT_TURN 0.5F
// When any particle strays by the margin, all that have by this share of it get fresh plans.
#define NEARLY_STRAYED 0.5F

// An edge of length L that lies across a crease of t radians comes t L / 4 nearer than its ends do, or more if it spans
// several creases. That may take up what edges are thinner by, but must leave room for straying.
static float flatness_against(const Soft *soft, const Soft *other) {
    float reach = soft->material.radius + other->material.radius, length = other->fabric->mean_edge;
    float sag = reach - float_max(edge_radius(soft) + edge_radius(other), cling_margin(soft));
    float turn = float_min(4 * sag / (length * float_max(1, length / soft->fabric->mean_edge)), MOST_FLAT_TURN);
    return sag > 0 ? 1 - turn * turn / 2 : INFINITY;
}

void cling_prepare_plan(const World *world, Cling *cling, const Soft *soft, const Soft *other) {
    Clinger *clinger = clinger_of(cling, soft);
    clinger->flatness = float_max(clinger->flatness, flatness_against(soft, other));
    if (clinger->first_waypoint != NONE) return;
    const FlexTree *tree = &soft->fabric->shell->tree;
    clinger->drift = body_at(world, soft->body)->velocity.linear;
    clinger->first_waypoint = cling->waypoints.count;
    clinger->first_facing = cling->facings.count;
    clinger->first_mark = cling->marks.count;
    array_resize(&cling->waypoints, clinger->first_waypoint + soft->fabric->particle_count);
    array_resize(&cling->facings, clinger->first_facing + tree->leaf_count);
    array_resize(&cling->marks, clinger->first_mark + tree->node_count);
    // Later they will have what the elements add and the contacts are yet to take away, and no plan would last.
    Waypoint *waypoints = waypoints_of(cling, soft);
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++)
        waypoints[i].velocity = soft->particles.items[i].velocity;
}

// The square of how far a particle will be from its plan when the substep ends. What is inside a solid may go anywhere.
static inline float straying(const SoftRun *run, const Soft *soft, uint32_t index, const Waypoint *waypoint) {
    const Particle *particle = &soft->particles.items[index];
    Vec3 planned = vec_add_scaled(waypoint->goal, waypoint->velocity, run->substep - seconds_left(run));
    float squared = vec_length_squared(vec_sub(particle_ahead(particle, run->substep), planned));
    return soft->fabric->kind == FABRIC_SOLID && !waypoint->faces ? 0 : squared;
}

// Brings the waypoints' positions up to date, and leaves none of them fresh.
static bool has_strayed(const SoftRun *run, const Soft *soft, Waypoint *waypoints) {
    float worst = 0;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        worst = float_max(worst, straying(run, soft, i, &waypoints[i]));
        waypoints[i].position = soft->particles.items[i].position;
        waypoints[i].fresh = false;
    }
    return worst > cling_margin(soft) * cling_margin(soft);
}

static inline Vec3 across_of(Vec3 a, Vec3 b, Vec3 c) {
    return vec_cross(vec_sub(b, a), vec_sub(c, a));
}

// Faces whose normals are an angle t from their mean add up to cos t of their area, which is about 1 - t * t / 2.
static void survey(const Soft *soft, float seconds, Waypoint *waypoints, Facing *facings) {
    const Fabric *fabric = soft->fabric;
    memset(facings, 0, fabric->shell->tree.leaf_count * sizeof *facings);
    for (uint32_t i = 0; i < fabric->particle_count; i++) {
        Vec3 position = soft->particles.items[i].position, velocity = waypoints[i].velocity;
        waypoints[i] =
            (Waypoint){position, 1, vec_add_scaled(position, velocity, seconds), .velocity = velocity, .fresh = true};
    }
    for (uint32_t face = 0; face < fabric->triangle_count; face++) {
        const uint32_t *corners = fabric->triangles[face].particles;
        Vec3 across =
            across_of(waypoints[corners[0]].position, waypoints[corners[1]].position, waypoints[corners[2]].position);
        float area = vec_length(across);
        if (area > 0) facings[face].normal = vec_scale(across, 1 / area);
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

static void renew_goals(const SoftRun *run, const Soft *soft, Waypoint *waypoints) {
    float least = NEARLY_STRAYED * cling_margin(soft);
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        if (straying(run, soft, i, &waypoints[i]) <= least * least) continue;
        waypoints[i].goal = particle_ahead(&soft->particles.items[i], seconds_left(run));
        waypoints[i].velocity = soft->particles.items[i].velocity;
        waypoints[i].fresh = true;
    }
}

static inline bool has_fresh_corner(const Waypoint *waypoints, const uint32_t corners[3]) {
    return waypoints[corners[0]].fresh | waypoints[corners[1]].fresh | waypoints[corners[2]].fresh;
}

static void renew_normals(const FabricShell *shell, const Waypoint *waypoints, Facing *facings) {
    for (uint32_t face = 0; face < shell->tree.leaf_count; face++) {
        const uint32_t *at = shell_face(shell, face);
        if (!has_fresh_corner(waypoints, at)) continue;
        facings[face].normal =
            vec_normalize(across_of(waypoints[at[0]].goal, waypoints[at[1]].goal, waypoints[at[2]].goal));
    }
}

// An edge that becomes keen has its ends made fresh, so that it gets brushes. A rope has no normals, and is all keen.
static void find_keen_edges(const FabricShell *shell, float flatness, Waypoint *waypoints, Facing *facings) {
    for (uint32_t face = 0; face < shell->tree.leaf_count; face++) {
        Facing *facing = &facings[face];
        for (uint32_t flat = shell->claims[face] & ~(uint32_t)facing->keen; flat;) {
            uint32_t i = bits_take(&flat), beyond = shell->beyond[3 * (size_t)face + i];
            if (beyond < shell->tree.leaf_count && vec_dot(facing->normal, facings[beyond].normal) >= flatness)
                continue;
            const uint32_t *corners = shell_face(shell, face);
            facing->keen |= (uint8_t)(1U << i);
            waypoints[corners[i]].fresh = waypoints[corners[(i + 1) % 3]].fresh = true;
        }
    }
}

static void mark_nodes(const FabricShell *shell, const Waypoint *waypoints, const Facing *facings, FlexMarks *marks) {
    for (uint32_t node = shell->tree.node_count; node-- > 0;) {
        uint32_t wanted = 0, fresh = 0;
        for (uint32_t slot = 0; slot < NODE_WIDTH && shell->tree.children[node][slot] != NONE; slot++) {
            uint32_t child = shell->tree.children[node][slot], face = child & ~NODE_LEAF;
            FlexMarks below = child & NODE_LEAF ? (FlexMarks){facings[face].keen,
                                                              has_fresh_corner(waypoints, shell_face(shell, face))}
                                                : marks[child];
            wanted |= (uint32_t)(below.wanted != 0) << slot, fresh |= (uint32_t)(below.fresh != 0) << slot;
        }
        marks[node] = (FlexMarks){(uint8_t)wanted, (uint8_t)fresh};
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
    const Cling *cling = run->stage->cling;
    Clinger *clinger = clinger_of(cling, soft);
    if (clinger->first_waypoint == NONE) return;
    const FabricShell *shell = soft->fabric->shell;
    Waypoint *waypoints = waypoints_of(cling, soft);
    Facing *facings = facings_of(cling, soft);
    FlexMarks *marks = marks_of(cling, soft);
    if (run->step == 0) {
        survey(soft, seconds_left(run), waypoints, facings);
        find_keen_edges(shell, clinger->flatness, waypoints, facings);
    }
    clinger->replanned = run->step == 0 || has_strayed(run, soft, waypoints);
    if (!clinger->replanned) {
        for (uint32_t node = 0; node < shell->tree.node_count; node++) marks[node].fresh = 0;
        return;
    }
    renew_goals(run, soft, waypoints);
    renew_normals(shell, waypoints, facings);
    find_keen_edges(shell, clinger->flatness, waypoints, facings);
    mark_nodes(shell, waypoints, facings, marks);
    Quad stride = quad_from(clinger->drift) * run->substep;
    Course course = {waypoints, stride * (float)run->step, stride * (float)run->substeps};
    flex_refit(&shell->tree, soft->nodes.items, edge_radius(soft) + cling_margin(soft), course_span, &course);
}
