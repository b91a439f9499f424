// Draws the outside of a cage onto its mesh. One particle at a time takes a Newton step down an energy: the distortion
// of its cells, and its squared distance from the planes of the samples that it is nearest to. Planes, unlike the
// nearest point, lead a particle to the mesh's edges and corners.
#include "daemon/base/memory.h"
#include "daemon/geometry/fabric/cage.h"

enum { ROUNDS = 6, SWEEPS = 4, HALVINGS = 4 };
// How many edges from the outside particles still move.
enum { LOOSE_LAYERS = 2 };

// Of a squared distance from the mesh, against the distortion of a cell, in the last round. It doubles in each.
#define PULL 500.0
// A sample pulls on no particle that is further than this, nor is a particle further than twice this from a sample.
#define PULL_REACH 1.0
// A particle that is further than this from every sample is not over a triangle, but beyond a rim.
#define SAMPLE_REACH 0.3
// No step takes a cell past these. The lattice's have a distortion of 1.17 and a volume of 1 / 12.
#define MOST_DISTORTION 4.0
#define LEAST_VOLUME (1.0 / 60)

// The function x . A x / 2 + b . x, where A is symmetric.
typedef struct {
    Precise rows[3], slope;
} Quadratic;

typedef struct {
    Quadratic planes; // half the sum of the squared distances, about the particle's place at the start of the round
    double weight;    // of them all
} Lure;

typedef struct {
    const Survey *survey;
    Vec3 *positions;
    Tuples cells;
    Holders holders;
    IndexArray loose; // the particles that move, layer by layer from the outside
    uint32_t outer_count;
    Buckets outer; // where the first layer was at the start of the round
    Lure *lures;   // for that layer
} Fit;

static void quadratic_add_square(Quadratic *quadratic, Precise v, double weight) {
    quadratic->rows[0] = precise_add_scaled(quadratic->rows[0], v, weight * v.x);
    quadratic->rows[1] = precise_add_scaled(quadratic->rows[1], v, weight * v.y);
    quadratic->rows[2] = precise_add_scaled(quadratic->rows[2], v, weight * v.z);
}

static Precise quadratic_apply(const Quadratic *quadratic, Precise v) {
    return (Precise){precise_dot(quadratic->rows[0], v), precise_dot(quadratic->rows[1], v),
                     precise_dot(quadratic->rows[2], v)};
}

static double quadratic_at(const Quadratic *quadratic, Precise v) {
    return precise_dot(v, precise_add_scaled(quadratic->slope, quadratic_apply(quadratic, v), 0.5));
}

static Precise quadratic_least(const Quadratic *quadratic) {
    const Precise *rows = quadratic->rows;
    Quadratic adjugate = {
        .rows = {precise_cross(rows[1], rows[2]), precise_cross(rows[2], rows[0]), precise_cross(rows[0], rows[1])}};
    return precise_scale(quadratic_apply(&adjugate, quadratic->slope), -1 / precise_dot(rows[0], adjugate.rows[0]));
}

// A cell as one of its corners moves by x. The squares of its edges add up to squares + squares_slope . x + 3 x . x.
typedef struct {
    double squares, volume;
    Precise squares_slope, volume_slope;
} Corner;

static Corner corner_of(const Fit *fit, uint32_t cell, uint32_t particle) {
    const uint32_t *corners = tuple_at(fit->cells, cell);
    uint32_t k = 0;
    while (corners[k] != particle) k++;
    // Each of these orders is an even permutation.
    Vec3 here = fit->positions[particle];
    Precise a = offset_between(here, fit->positions[corners[k ^ 1]]),
            b = offset_between(here, fit->positions[corners[k ^ 2]]);
    Precise c = offset_between(here, fit->positions[corners[k ^ 3]]), sum = precise_add(precise_add(a, b), c);
    Precise across = precise_scale(precise_cross(precise_sub(c, a), precise_sub(b, a)), 1.0 / 6);
    return (Corner){4 * (precise_dot(a, a) + precise_dot(b, b) + precise_dot(c, c)) - precise_dot(sum, sum),
                    -precise_dot(across, a), precise_scale(sum, -2), across};
}

// 1 for a regular cell of any size, and without bound as it flattens.
static double distortion(double squares, double volume) {
    return squares * squares * squares / (15552 * volume * volume);
}

// Adds its distortion D = S³ / V², and returns it. Of the Hessian it leaves out the one term that is negative.
static double add_corner(Quadratic *model, const Corner *corner) {
    double energy = distortion(corner->squares, corner->volume), stiffness = 18 * energy / corner->squares;
    Precise swelling = precise_scale(corner->volume_slope, 1 / corner->volume);
    Precise growth = precise_add_scaled(precise_scale(corner->squares_slope, 3 / corner->squares), swelling, -2);
    model->slope = precise_add_scaled(model->slope, growth, energy);
    quadratic_add_square(model, growth, energy);
    quadratic_add_square(model, swelling, 2 * energy);
    model->rows[0].x += stiffness, model->rows[1].y += stiffness, model->rows[2].z += stiffness;
    return energy;
}

// Infinite if the step is not allowed.
static double distortion_after(const Corner *corners, uint32_t count, Precise step) {
    double sum = 0, squared = precise_dot(step, step);
    for (uint32_t i = 0; i < count; i++) {
        double volume = corners[i].volume + precise_dot(corners[i].volume_slope, step);
        if (volume < LEAST_VOLUME && volume < corners[i].volume) return INFINITY;
        double energy =
            distortion(corners[i].squares + precise_dot(corners[i].squares_slope, step) + 3 * squared, volume);
        if (volume <= 0 || (energy > MOST_DISTORTION && energy > distortion(corners[i].squares, corners[i].volume)))
            return INFINITY;
        sum += energy;
    }
    return sum;
}

// The pull of the mesh on loose particle `index`, about where it is now.
static Quadratic pull_on(const Fit *fit, uint32_t index, double pull) {
    if (index >= fit->outer_count || fit->lures[index].weight == 0) return (Quadratic){0};
    const Quadratic *planes = &fit->lures[index].planes;
    Precise moved = offset_between(fit->outer.points.items[index], fit->positions[fit->loose.items[index]]);
    double scale = 2 * pull / fit->lures[index].weight;
    Quadratic model = {.slope = precise_scale(precise_add(planes->slope, quadratic_apply(planes, moved)), scale)};
    for (uint32_t row = 0; row < 3; row++) model.rows[row] = precise_scale(planes->rows[row], scale);
    return model;
}

static void ease_particle(Fit *fit, uint32_t index, double pull) {
    uint32_t particle = fit->loose.items[index], first = fit->holders.starts[particle];
    uint32_t count = fit->holders.starts[particle + 1] - first;
    Corner corners[CELLS_AT_NODE];
    Quadratic lure = pull_on(fit, index, pull), model = lure;
    double energy = 0;
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = corner_of(fit, fit->holders.items[first + i], particle);
        energy += add_corner(&model, &corners[i]);
    }
    Precise step = quadratic_least(&model);
    for (uint32_t i = 0; i <= HALVINGS; i++, step = precise_scale(step, 0.5)) {
        if (distortion_after(corners, count, step) + quadratic_at(&lure, step) >= energy) continue;
        fit->positions[particle] = precise_round(precise_add(precise_from(fit->positions[particle]), step));
        return;
    }
}

static Precise sample_normal(const Survey *survey, uint32_t sample) {
    Vec3 corners[3];
    survey_corners(survey, survey->sample_triangles.items[sample], corners);
    return precise_normalize(corners_area(corners));
}

static void add_plane(Lure *lure, Precise from_sample, Precise normal, double weight) {
    quadratic_add_square(&lure->planes, normal, weight);
    lure->planes.slope = precise_add_scaled(lure->planes.slope, normal, weight * precise_dot(normal, from_sample));
    lure->weight += weight;
}

static bool set_lures(Fit *fit, const Making *making) {
    const Buckets *samples = &fit->survey->samples;
    buckets_free(&fit->outer);
    fit->outer = (Buckets){.size = 1.5 * PULL_REACH};
    for (uint32_t i = 0; i < fit->outer_count; i++) {
        buckets_add(&fit->outer, fit->positions[fit->loose.items[i]]);
        fit->lures[i] = (Lure){0};
    }
    for (uint32_t sample = 0; sample < samples->points.count; sample++) {
        if (!making_goes_on(making)) return false;
        uint32_t nearest = buckets_nearest(&fit->outer, samples->points.items[sample], PULL_REACH);
        if (nearest == NONE) continue;
        Vec3 place = fit->positions[fit->loose.items[nearest]];
        add_plane(&fit->lures[nearest], offset_between(samples->points.items[sample], place),
                  sample_normal(fit->survey, sample), 1);
    }
    for (uint32_t i = 0; i < fit->outer_count; i++) {
        Vec3 place = fit->positions[fit->loose.items[i]];
        uint32_t sample = buckets_nearest(samples, place, SAMPLE_REACH);
        bool over = sample != NONE;
        if (!over) sample = buckets_nearest(samples, place, 2 * PULL_REACH);
        if (sample == NONE) continue;
        Precise offset = offset_between(samples->points.items[sample], place);
        add_plane(&fit->lures[i], offset, over ? sample_normal(fit->survey, sample) : precise_normalize(offset),
                  1 + fit->lures[i].weight / 4);
    }
    return true;
}

static void find_loose(Fit *fit) {
    uint8_t *layers = memory_allocate(fit->cells.range, sizeof *layers);
    uint32_t count, overlapping;
    FabricTriangle *boundary = cells_boundary(fit->cells, &count, &overlapping);
    for (uint32_t i = 0; i < 3 * count; i++) layers[boundary[i / 3].particles[i % 3]] = 1;
    free(boundary);
    for (uint32_t particle = 0; particle < fit->cells.range; particle++)
        if (layers[particle]) array_push(&fit->loose, particle);
    fit->outer_count = fit->loose.count;
    for (uint32_t next = 0; next < fit->loose.count && layers[fit->loose.items[next]] <= LOOSE_LAYERS; next++) {
        uint32_t particle = fit->loose.items[next];
        for (uint32_t i = 4 * fit->holders.starts[particle]; i < 4 * fit->holders.starts[particle + 1]; i++) {
            uint32_t other = tuple_at(fit->cells, fit->holders.items[i / 4])[i % 4];
            if (layers[other]) continue;
            layers[other] = (uint8_t)(layers[particle] + 1);
            array_push(&fit->loose, other);
        }
    }
    free(layers);
}

bool cage_fit(const Survey *survey, const Making *making, Pattern *pattern) {
    Fit fit = {.survey = survey, .positions = pattern->positions.items, .cells = pattern_cells(pattern)};
    fit.holders = tuples_holders(fit.cells);
    find_loose(&fit);
    fit.lures = memory_allocate(fit.outer_count, sizeof *fit.lures);
    bool going = true;
    for (uint32_t round = 0; going && round < ROUNDS; round++) {
        going = set_lures(&fit, making);
        for (uint32_t sweep = 0; going && sweep < SWEEPS; sweep++) {
            for (uint32_t i = 0; i < fit.loose.count; i++)
                ease_particle(&fit, sweep % 2 ? fit.loose.count - 1 - i : i, PULL / (1U << (ROUNDS - 1 - round)));
            going = making_goes_on(making);
        }
    }
    holders_free(&fit.holders);
    array_free(&fit.loose);
    buckets_free(&fit.outer);
    free(fit.lures);
    return going;
}
