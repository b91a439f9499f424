// A sphere is an icosahedron whose faces are cut into triangles and rounded out. A filled one is such shells, each cut
// once more finely than the one inside it, about a particle at the centre.
#include "daemon/base/map.h"
#include "daemon/geometry/fabric/pattern.h"

#define GOLDEN 1.6180339887498949
// The mean edge of a shell of unit radius, times its frequency.
#define EDGE_AT_UNIT_RADIUS 1.2

static const Precise ICOSAHEDRON_CORNERS[12] = {{-1, GOLDEN, 0}, {1, GOLDEN, 0}, {-1, -GOLDEN, 0}, {1, -GOLDEN, 0},
                                                {0, -1, GOLDEN}, {0, 1, GOLDEN}, {0, -1, -GOLDEN}, {0, 1, -GOLDEN},
                                                {GOLDEN, 0, -1}, {GOLDEN, 0, 1}, {-GOLDEN, 0, -1}, {-GOLDEN, 0, 1}};

static const uint8_t ICOSAHEDRON_FACES[20][3] = {{0, 11, 5}, {0, 5, 1},  {0, 1, 7},   {0, 7, 10}, {0, 10, 11},
                                                 {1, 5, 9},  {5, 11, 4}, {11, 10, 2}, {10, 7, 6}, {7, 1, 8},
                                                 {3, 9, 4},  {3, 4, 2},  {3, 2, 6},   {3, 6, 8},  {3, 8, 9},
                                                 {4, 9, 5},  {2, 4, 11}, {6, 2, 10},  {8, 6, 7},  {9, 8, 1}};

typedef struct {
    Pattern *pattern;
    Map particles;
    const uint8_t *face;
    double shell_gap;
} Globe;

double sphere_frequency(const FabricForm *form) {
    double frequency = floor(EDGE_AT_UNIT_RADIUS * form->radius / form->cell_size + 0.5);
    return frequency < 2 ? 2 : frequency;
}

// The particle that is so many steps from the centre toward each corner of the face. It is made if it is new.
static uint32_t particle_at(Globe *globe, uint32_t i, uint32_t j, uint32_t k) {
    const uint32_t steps[3] = {i, j, k};
    uint64_t key = 0;
    Precise direction = {0, 0, 0};
    for (uint32_t corner = 0; corner < 12; corner++)
        for (uint32_t n = 0; n < 3; n++) {
            if (globe->face[n] != corner || steps[n] == 0) continue;
            key = key << 20 | steps[n] << 4 | corner;
            direction = precise_add_scaled(direction, ICOSAHEDRON_CORNERS[corner], steps[n]);
        }
    uint32_t particle = map_get(&globe->particles, key);
    if (particle != NONE) return particle;
    particle = globe->pattern->positions.count;
    map_set(&globe->particles, key, particle);
    array_push(&globe->pattern->positions,
               precise_round(precise_scale(precise_normalize(direction), (i + j + k) * globe->shell_gap)));
    return particle;
}

// The particles that are one step further than (i, j, k) toward each corner, and those toward the other two.
static void step_out(Globe *globe, uint32_t i, uint32_t j, uint32_t k, uint32_t toward[3]) {
    for (uint32_t n = 0; n < 3; n++) toward[n] = particle_at(globe, i + (n == 0), j + (n == 1), k + (n == 2));
}

static void step_out_twice(Globe *globe, uint32_t i, uint32_t j, uint32_t k, uint32_t away[3]) {
    for (uint32_t n = 0; n < 3; n++) away[n] = particle_at(globe, i + (n != 0), j + (n != 1), k + (n != 2));
}

static void add_skin(Globe *globe, uint32_t shell, uint32_t i, uint32_t j) {
    uint32_t corners[3];
    step_out(globe, i, j, shell - 1 - i - j, corners);
    pattern_add_triangle(globe->pattern, corners[0], corners[1], corners[2]);
    if (i + j + 2 > shell) return;
    step_out_twice(globe, i, j, shell - 2 - i - j, corners);
    pattern_add_triangle(globe->pattern, corners[0], corners[1], corners[2]);
}

// Between two shells are cells that point in, octahedra, and cells that point out. An octahedron is cut in four about
// one of its three diagonals, which take turns.
static void add_cells(Globe *globe, uint32_t shell, uint32_t i, uint32_t j) {
    uint32_t k = shell - 1 - i - j, toward[3], away[3], base = particle_at(globe, i, j, k);
    step_out(globe, i, j, k, toward);
    pattern_add_cell(globe->pattern, base, toward[0], toward[1], toward[2]);
    if (k == 0) return;

    step_out(globe, i, j, k - 1, toward);
    step_out_twice(globe, i, j, k - 1, away);
    uint32_t axis = (i + 2 * j + shell) % 3, next = (axis + 1) % 3, last = (axis + 2) % 3;
    const uint32_t ring[4] = {toward[next], toward[last], away[next], away[last]};
    for (uint32_t n = 0; n < 4; n++)
        pattern_add_cell(globe->pattern, toward[axis], away[axis], ring[n], ring[(n + 1) % 4]);
    if (k == 1) return;

    step_out_twice(globe, i, j, k - 2, away);
    pattern_add_cell(globe->pattern, particle_at(globe, i + 1, j + 1, k - 1), away[0], away[1], away[2]);
}

void pattern_sphere(const FabricForm *form, Pattern *pattern) {
    uint32_t frequency = (uint32_t)sphere_frequency(form);
    Globe globe = {.pattern = pattern, .shell_gap = (double)form->radius / frequency};
    for (uint32_t shell = form->filled ? 1 : frequency; shell <= frequency; shell++)
        for (uint32_t face = 0; face < COUNT_OF(ICOSAHEDRON_FACES); face++) {
            globe.face = ICOSAHEDRON_FACES[face];
            for (uint32_t i = 0; i < shell; i++)
                for (uint32_t j = 0; i + j < shell; j++) (form->filled ? add_cells : add_skin)(&globe, shell, i, j);
        }
    map_free(&globe.particles);
}
