// Which cells of the lattice a cage has.
#include "daemon/geometry/fabric/cage.h"
#include "daemon/geometry/nearest.h"

// A node this far inside is a core. The cage's outside then starts about as far out as in.
#define CORE_DEPTH 0.3F
// A part of the mesh with no core this near is too thin to have one inside, and takes a node near it.
#define CORE_REACH 1.15
// That is one inside the mesh, if there is one this near.
#define SHALLOW_REACH 0.9F

enum { INSIDE = 1, TOUCHED = 2, CORE = 4 }; // a node is touched if it is the nearest to some sample
enum { CUBE_STEPS = 6, STEPS = 14 };

// In half cubes: to the next node along each axis, and then to the corners of the cube about it.
static const int8_t STEPS_TO[STEPS][3] = {{2, 0, 0},  {-2, 0, 0},  {0, 2, 0},   {0, -2, 0},  {0, 0, 2},
                                          {0, 0, -2}, {1, 1, 1},   {-1, 1, 1},  {1, -1, 1},  {-1, -1, 1},
                                          {1, 1, -1}, {-1, 1, -1}, {1, -1, -1}, {-1, -1, -1}};

typedef struct {
    const Survey *survey;
    Map marks;
    KeyArray marked, cores;
    uint32_t joined[STEPS]; // for each of a node's neighbours, a bit for each other that it is next to
} Lattice;

static uint64_t node_step(uint64_t node, uint32_t step) {
    return node + key_from(STEPS_TO[step][0], STEPS_TO[step][1], STEPS_TO[step][2]) - key_from(0, 0, 0);
}

static void join_neighbours(Lattice *lattice) {
    for (uint32_t a = 0; a < STEPS; a++)
        for (uint32_t b = 0; b < STEPS; b++) {
            int squared = 0;
            for (uint32_t axis = 0; axis < 3; axis++)
                squared += (STEPS_TO[a][axis] - STEPS_TO[b][axis]) * (STEPS_TO[a][axis] - STEPS_TO[b][axis]);
            if (a != b && squared <= 4) lattice->joined[a] |= 1U << b;
        }
}

static bool node_is(const Lattice *lattice, uint64_t node, uint32_t mark) {
    uint32_t marks = map_get(&lattice->marks, node);
    return marks != NONE && (marks & mark);
}

static void mark_node(Lattice *lattice, uint64_t node, uint32_t mark) {
    uint32_t marks = map_get(&lattice->marks, node);
    if (marks == NONE) array_push(&lattice->marked, node), marks = 0;
    if (mark & ~marks & CORE) array_push(&lattice->cores, node);
    map_set(&lattice->marks, node, marks | mark);
}

// A bit for each neighbour that is one.
static uint32_t cores_about(const Lattice *lattice, uint64_t node) {
    uint32_t found = 0;
    for (uint32_t step = 0; step < STEPS; step++)
        found |= (uint32_t)node_is(lattice, node_step(node, step), CORE) << step;
    return found;
}

static bool node_is_deep(const Lattice *lattice, uint64_t node, IndexArray *near) {
    Vec3 points[4] = {node_place(node)};
    buckets_gather(&lattice->survey->samples, points[0], 2 * CORE_DEPTH, near);
    for (uint32_t i = 0; i < near->count; i++) {
        survey_corners(lattice->survey, lattice->survey->sample_triangles.items[near->items[i]], &points[1]);
        if (vec_length(approach_point_triangle(points).way) < CORE_DEPTH) return false;
    }
    return true;
}

static bool mark_deep_cores(Lattice *lattice, const Making *making) {
    const KeyArray inside = lattice->survey->inside;
    IndexArray near = {0};
    bool going = true;
    for (uint32_t i = 0; going && i < inside.count; i++) {
        mark_node(lattice, inside.items[i], INSIDE | (node_is_deep(lattice, inside.items[i], &near) ? CORE : 0));
        going = making_goes_on(making);
    }
    array_free(&near);
    return going;
}

// At a sharp edge, a node that is inside makes less of a lump than one that is nearer.
static uint64_t core_for(const Lattice *lattice, Vec3 sample) {
    uint64_t nearest = node_nearest(sample), best = nearest;
    float least = SHALLOW_REACH;
    for (uint32_t step = 0; step < STEPS && !node_is(lattice, nearest, INSIDE); step++) {
        uint64_t node = node_step(nearest, step);
        float distance = vec_length(vec_sub(node_place(node), sample));
        if (distance < least && node_is(lattice, node, INSIDE)) least = distance, best = node;
    }
    return best;
}

static bool mark_thin_cores(Lattice *lattice, const Making *making) {
    Buckets deep = {.size = 2 * CORE_REACH};
    for (uint32_t i = 0; i < lattice->cores.count; i++) buckets_add(&deep, node_place(lattice->cores.items[i]));
    const PointArray *samples = &lattice->survey->samples.points;
    uint32_t done = 0;
    for (; done < samples->count && making_goes_on(making); done++) {
        Vec3 sample = samples->items[done];
        mark_node(lattice, node_nearest(sample), TOUCHED);
        if (buckets_nearest(&deep, sample, CORE_REACH) == NONE) mark_node(lattice, core_for(lattice, sample), CORE);
    }
    buckets_free(&deep);
    return done == samples->count;
}

// Whether the cores about a node fall into several groups, whose cells would meet only at that point or by a hinge.
static bool node_is_pinched(const Lattice *lattice, uint64_t node) {
    uint32_t cores = cores_about(lattice, node), group = cores & (0U - cores), before = 0;
    while (group != before) {
        before = group;
        for (uint32_t step = 0; step < STEPS; step++)
            if (before >> step & 1) group |= lattice->joined[step] & cores;
    }
    return group != cores;
}

static void mark_bridges(Lattice *lattice) {
    uint32_t count = lattice->marked.count;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t node = lattice->marked.items[i];
        if (!node_is(lattice, node, CORE) && node_is_pinched(lattice, node)) mark_node(lattice, node, CORE);
    }
}

// The cores and their neighbours, in the order of their keys.
static void add_particles(const Lattice *lattice, Pattern *pattern, Map *particles) {
    KeyArray nodes = {0}, scratch = {0};
    for (uint32_t i = 0; i < lattice->cores.count; i++) {
        array_push(&nodes, lattice->cores.items[i]);
        for (uint32_t step = 0; step < STEPS; step++) array_push(&nodes, node_step(lattice->cores.items[i], step));
    }
    sort_keys(&nodes, &scratch);
    for (uint32_t i = 0; i < nodes.count; i++) {
        if (i > 0 && nodes.items[i] == nodes.items[i - 1]) continue;
        map_set(particles, nodes.items[i], pattern->positions.count);
        array_push(&pattern->positions, node_place(nodes.items[i]));
    }
    array_free(&nodes);
    array_free(&scratch);
}

// Its cells are those of three neighbours that are next to each other. Each is added by its first core.
static void add_star(const Lattice *lattice, uint64_t core, const Map *particles, Pattern *pattern) {
    uint32_t about[STEPS], free_steps = 0, centre = map_get(particles, core);
    for (uint32_t step = 0; step < STEPS; step++) {
        uint64_t node = node_step(core, step);
        about[step] = map_get(particles, node);
        if (node > core || !node_is(lattice, node, CORE)) free_steps |= 1U << step;
    }
    for (uint32_t a = 0; a < CUBE_STEPS; a++) {
        uint32_t ring = free_steps >> a & 1 ? lattice->joined[a] & free_steps : 0;
        for (uint32_t b = CUBE_STEPS; b < STEPS; b++)
            for (uint32_t c = b + 1; ring >> b & 1 && c < STEPS; c++)
                if ((ring & lattice->joined[b]) >> c & 1)
                    pattern_add_cell(pattern, centre, about[a], about[b], about[c]);
    }
}

static bool add_cells(const Lattice *lattice, const Making *making, Pattern *pattern) {
    // A core has 24 cells, and a cell at most 4 cores.
    if (lattice->cores.count > FABRIC_MAX_CELLS / 6) return cage_refuse_size(making);
    Map particles = {0};
    add_particles(lattice, pattern, &particles);
    for (uint32_t i = 0; i < lattice->cores.count; i++) add_star(lattice, lattice->cores.items[i], &particles, pattern);
    map_free(&particles);
    return pattern->corners.count / 4 > FABRIC_MAX_CELLS ? cage_refuse_size(making) : making_goes_on(making);
}

bool cage_choose_cells(const Survey *survey, const Making *making, Pattern *pattern) {
    Lattice lattice = {.survey = survey};
    join_neighbours(&lattice);
    bool going = mark_deep_cores(&lattice, making) && mark_thin_cores(&lattice, making);
    if (going) mark_bridges(&lattice);
    going = going && add_cells(&lattice, making, pattern);
    map_free(&lattice.marks);
    array_free(&lattice.marked);
    array_free(&lattice.cores);
    return going;
}
