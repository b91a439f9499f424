// Where a mesh lies in the lattice.
#include "daemon/geometry/fabric/cage.h"

// Less than the 0.354 between the regions of nodes that are not neighbours, so the nodes along a wire are a chain.
#define SAMPLE_GAP 0.25
enum { MOST_SAMPLES = 1 << 22 };

// Lines through the nodes are tested against corners that are rounded to this part of half a cube.
enum { FINE_STEPS = 1 << 15 };

void survey_corners(const Survey *survey, uint32_t triangle, Vec3 corners[3]) {
    for (uint32_t k = 0; k < 3; k++) corners[k] = survey->points.items[survey->corners[3 * triangle + k]];
}

// The corners of the lattice's cell about a place, the nearest first. Two are even nodes, and two odd.
static void nodes_about(Vec3 place, uint64_t nodes[4]) {
    const double at[3] = {place.x, place.y, place.z};
    int32_t nearest[2][3];
    uint32_t furthest[2] = {0, 0}; // the axis along which the place is furthest from each
    double offsets[2][3], from_even = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        nearest[0][axis] = 2 * whole_below(at[axis] + 0.5);
        nearest[1][axis] = 2 * whole_below(at[axis]) + 1;
        for (uint32_t odd = 0; odd < 2; odd++) {
            offsets[odd][axis] = at[axis] - nearest[odd][axis] / 2.0;
            if (fabs(offsets[odd][axis]) > fabs(offsets[odd][furthest[odd]])) furthest[odd] = axis;
        }
        from_even += fabs(offsets[0][axis]);
    }
    for (uint32_t k = 0; k < 4; k++) {
        uint32_t odd = (k + (from_even > 0.75)) % 2;
        if (k >= 2) nearest[odd][furthest[odd]] += offsets[odd][furthest[odd]] < 0 ? -2 : 2;
        nodes[k] = key_from(nearest[odd][0], nearest[odd][1], nearest[odd][2]);
    }
}

uint64_t node_nearest(Vec3 place) {
    uint64_t nodes[4];
    nodes_about(place, nodes);
    return nodes[0];
}

typedef struct {
    Survey *survey;
    Map inside, offered;
} Sampler;

// A small cube keeps one sample for each of the two nodes whose regions may share it. One with the inside all about it
// is where shells overlap, or in a slit too narrow to matter, and is not kept.
static void offer_sample(Sampler *sampler, Vec3 place, uint32_t triangle) {
    uint64_t nodes[4], key = key_from(whole_below(place.x / SAMPLE_GAP), whole_below(place.y / SAMPLE_GAP),
                                      whole_below(place.z / SAMPLE_GAP));
    nodes_about(place, nodes);
    key |= nodes[0] << 63;
    if (map_get(&sampler->offered, key) != NONE) return;
    map_set(&sampler->offered, key, 0);
    uint32_t inside = 0;
    while (inside < 4 && map_get(&sampler->inside, nodes[inside]) != NONE) inside++;
    if (inside == 4) return;
    buckets_add(&sampler->survey->samples, place);
    array_push(&sampler->survey->sample_triangles, triangle);
}

// In rows along its longest side, so that a long thin one costs no more than its length.
static void sample_triangle(Sampler *sampler, uint32_t triangle) {
    Vec3 corners[3];
    survey_corners(sampler->survey, triangle, corners);
    uint32_t apex = 0;
    double base = 0;
    for (uint32_t k = 0; k < 3; k++) {
        double length = precise_length(offset_between(corners[(k + 1) % 3], corners[(k + 2) % 3]));
        if (length > base) base = length, apex = k;
    }
    double area = precise_length(area_between(corners[0], corners[1], corners[2]));
    if (area == 0) return;
    Vec3 start = corners[(apex + 1) % 3];
    Precise along = offset_between(start, corners[(apex + 2) % 3]), up = offset_between(start, corners[apex]);
    uint32_t rows = (uint32_t)(2 * area / base / SAMPLE_GAP) + 1;
    for (uint32_t row = 0; row < rows && sampler->offered.count <= MOST_SAMPLES; row++) {
        double height = (row + 1.0 / 3) / rows;
        Precise first = precise_add_scaled(precise_from(start), up, height);
        uint32_t count = (uint32_t)(base * (1 - height) / SAMPLE_GAP) + 1;
        for (uint32_t i = 0; i < count; i++)
            offer_sample(sampler, precise_round(precise_add_scaled(first, along, (1 - height) * (i + 0.5) / count)),
                         triangle);
    }
}

static bool take_samples(Survey *survey, const Making *making) {
    Sampler sampler = {.survey = survey};
    for (uint32_t i = 0; i < survey->inside.count; i++) map_set(&sampler.inside, survey->inside.items[i], 0);
    survey->samples.size = 1;
    bool going = true;
    for (uint32_t i = 0; going && i < survey->triangle_count; i++) {
        sample_triangle(&sampler, i);
        going = sampler.offered.count > MOST_SAMPLES ? cage_refuse_size(making) : making_goes_on(making);
    }
    map_free(&sampler.inside);
    map_free(&sampler.offered);
    return going;
}

// A triangle seen along X, counter-clockwise, in whole numbers so that no line slips between two.
typedef struct {
    int64_t y[3], z[3];
    double x[3]; // in half cubes
    int64_t area;
    bool turned;
} Shadow;

// Twice the area between a point and the side that faces corner k.
static int64_t shadow_weight(const Shadow *shadow, uint32_t k, int64_t y, int64_t z) {
    uint32_t from = (k + 1) % 3, to = (k + 2) % 3;
    return (shadow->y[to] - shadow->y[from]) * (z - shadow->z[from]) -
           (shadow->z[to] - shadow->z[from]) * (y - shadow->y[from]);
}

static Shadow shadow_of(const Vec3 corners[3], bool turned) {
    Shadow shadow = {.turned = turned};
    for (uint32_t k = 0; k < 3; k++) {
        Vec3 corner = corners[turned ? 2 - k : k];
        shadow.x[k] = 2.0 * corner.x;
        shadow.y[k] = (int64_t)(2.0 * FINE_STEPS * corner.y);
        shadow.z[k] = (int64_t)(2.0 * FINE_STEPS * corner.z);
    }
    shadow.area = shadow_weight(&shadow, 0, shadow.y[0], shadow.z[0]);
    return shadow;
}

// A crossing is the key of the first node past it, and then a bit for which way the triangle faces. A line that meets a
// side exactly counts for one of the two ways that the side may run.
static void cross_line(const Shadow *shadow, int32_t y, int32_t z, KeyArray *crossings) {
    double x = 0;
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t from = (k + 1) % 3, to = (k + 2) % 3;
        bool owned =
            shadow->z[to] != shadow->z[from] ? shadow->z[to] < shadow->z[from] : shadow->y[to] > shadow->y[from];
        int64_t weight = shadow_weight(shadow, k, (int64_t)y * FINE_STEPS, (int64_t)z * FINE_STEPS);
        if (weight < 0 || (weight == 0 && !owned)) return;
        x += shadow->x[k] * (double)weight;
    }
    int32_t past = whole_below(x / (double)shadow->area) + 1;
    array_push(crossings, key_from(past + ((past - z) % 2 != 0), y, z) << 1 | shadow->turned);
}

static void cross_row(const Shadow *shadow, int32_t z, KeyArray *crossings) {
    int64_t level = (int64_t)z * FINE_STEPS;
    double low = INFINITY, high = -INFINITY;
    for (uint32_t from = 0; from < 3; from++) {
        uint32_t to = (from + 1) % 3;
        if ((shadow->z[from] > level) == (shadow->z[to] > level)) continue;
        double share = (double)(level - shadow->z[from]) / (double)(shadow->z[to] - shadow->z[from]);
        double y = ((double)shadow->y[from] + share * (double)(shadow->y[to] - shadow->y[from])) / FINE_STEPS;
        low = fmin(low, y), high = fmax(high, y);
    }
    if (low > high) return;
    int32_t first = whole_below(low), last = whole_below(high) + 1;
    for (int32_t y = first + ((first - z) % 2 != 0); y <= last; y += 2) cross_line(shadow, y, z, crossings);
}

static void cross_triangle(const Survey *survey, uint32_t triangle, KeyArray *crossings) {
    Vec3 corners[3];
    survey_corners(survey, triangle, corners);
    Shadow shadow = shadow_of(corners, false);
    if (shadow.area < 0) shadow = shadow_of(corners, true);
    if (shadow.area == 0) return;
    Bounds bounds = triangle_bounds(corners);
    int32_t last = whole_below(2.0 * bounds.high.z) + 1;
    for (int32_t z = whole_below(2.0 * bounds.low.z); z <= last; z++) cross_row(&shadow, z, crossings);
}

// The winding comes back to 0 at the end of each line, since the mesh is closed.
static bool fill_between(const KeyArray *crossings, const Making *making, KeyArray *inside) {
    int32_t winding = 0;
    for (uint32_t i = 0; i + 1 < crossings->count; i++) {
        winding += crossings->items[i] % 2 ? 1 : -1;
        if (winding == 0) continue;
        for (uint64_t node = crossings->items[i] / 2; node < crossings->items[i + 1] / 2; node += 2) {
            if (inside->count == FABRIC_MAX_PARTICLES) return cage_refuse_size(making);
            array_push(inside, node);
        }
    }
    return true;
}

static bool find_inside(Survey *survey, const Making *making) {
    KeyArray crossings = {0}, scratch = {0};
    bool going = true;
    for (uint32_t i = 0; going && i < survey->triangle_count; i++) {
        cross_triangle(survey, i, &crossings);
        going = making_goes_on(making);
    }
    if (going) sort_keys(&crossings, &scratch);
    going = going && fill_between(&crossings, making, &survey->inside);
    array_free(&crossings);
    array_free(&scratch);
    return going;
}

bool survey_mesh(Survey *survey, const Making *making) {
    return find_inside(survey, making) && take_samples(survey, making);
}

void survey_free(Survey *survey) {
    array_free(&survey->points);
    array_free(&survey->inside);
    array_free(&survey->sample_triangles);
    buckets_free(&survey->samples);
}
