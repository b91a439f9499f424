// A heightfield against the same surface built as a list of triangles.
#include "daemon/geometry/mesh/triangles.h"
#include "tests/geometry/meshes.h"

#include <string.h>

enum { ROWS = 38, COLUMNS = 27, SAMPLES = ROWS * COLUMNS, TRIANGLES = 2 * (ROWS - 1) * (COLUMNS - 1) };

#define MARGIN 0.02F

static const MaterialSet ODD_ONE = {{1 << 1}};

typedef struct {
    Shape *field, *mesh;
    uint32_t numbers[TRIANGLES]; // the heightfield's number for each of the mesh's triangles
} Twins;

// Rolling ground with a level terrace. The spacings are exact in floats, so that the twins' corners are equal.
static Twins twins_make(Random *random, bool has_holes) {
    static float heights[SAMPLES];
    static uint8_t materials[SAMPLES], holes[SAMPLES], kept[TRIANGLES];
    static Vec3 vertices[SAMPLES];
    static uint32_t corners[TRIANGLES][3];
    Twins twins;
    uint32_t count = 0;
    for (uint32_t row = 0, i = 0; row < ROWS; row++) {
        for (uint32_t column = 0; column < COLUMNS; column++, i++) {
            float x = 0.5F * (float)column, z = 0.375F * (float)row;
            heights[i] = fminf(sinf(x / 2) * cosf(z / 3) + random_between(random, -0.1F, 0.1F), 0.6F);
            vertices[i] = (Vec3){x, heights[i], z};
            materials[i] = (uint8_t)((row / 3 + column / 4) % 3);
            holes[i] = has_holes && random_below(random, 12) == 0 ? 7 : 0;
            if (holes[i] || row == ROWS - 1 || column == COLUMNS - 1) continue;
            const uint32_t halves[2][3] = {{i, i + COLUMNS, i + 1}, {i + COLUMNS + 1, i + 1, i + COLUMNS}};
            for (uint32_t half = 0; half < 2; half++, count++) {
                memcpy(corners[count], halves[half], sizeof halves[half]);
                kept[count] = materials[i];
                twins.numbers[count] = 2 * (row * (COLUMNS - 1) + column) + half;
            }
        }
    }
    ShapeError error;
    twins.field = shape_heightfield(&(HeightSamples){ROWS, COLUMNS, 0.5F, 0.375F, heights, materials, holes}, &error);
    twins.mesh = shape_mesh_with_materials((ShapeSurface){vertices, corners[0], SAMPLES, count}, kept, &error);
    EXPECT(twins.field && twins.mesh);
    return twins;
}

static void twins_release(Twins *twins) {
    shape_release(twins->field);
    shape_release(twins->mesh);
}

// Some are beyond the rim.
static Position place_over(Random *random, float low, float high) {
    return (Position){random_between(random, -1, 14), random_between(random, low, high),
                      random_between(random, -1, 15)};
}

static Ray ray_over(Random *random, int round) {
    static const Vec3 axes[] = {{0, -1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    Ray ray = {place_over(random, -1, 3), solid_direction(random), round % 2 ? INFINITY : random_between(random, 0, 6)};
    if (round % 3 == 0) ray.direction = axes[random_below(random, 5)];
    if (round % 5 == 0) ray.origin.x = rint(ray.origin.x * 2) / 2;
    if (round % 7 == 0) ray.origin.z = rint(ray.origin.z / 0.375) * 0.375;
    if (round % 11 == 0) ray.origin = precise_add_scaled(ray.origin, precise_from(ray.direction), -3000);
    return ray;
}

TEST_ROUNDS(rays_hit_a_heightfield_as_they_hit_its_triangles, 3) {
    Random random = {_i};
    Twins twins = twins_make(&random, _i > 0);
    const MaterialSet *hidden = _i == 2 ? &ODD_ONE : NULL;
    int hits = 0;
    for (int round = 0; round < 20000; round++) {
        Ray ray = ray_over(&random, round);
        RayHit hit, right;
        bool found = mesh_ray_cast_past(twins.mesh->mesh, &ray, hidden, &right);
        EXPECT(mesh_ray_cast_past(twins.field->mesh, &ray, hidden, &hit) == found);
        if (!found) continue;
        hits++;
        EXPECT(hit.distance == right.distance && hit.triangle == twins.numbers[right.triangle]);
        EXPECT_VEC(hit.normal, right.normal, 0);
        uint8_t material = mesh_triangle_material(twins.field->mesh, hit.triangle);
        EXPECT(material == mesh_triangle_material(twins.mesh->mesh, right.triangle));
        EXPECT(!material_set_has(hidden, material));
    }
    EXPECT(hits > 2000);
    twins_release(&twins);
}
END_TEST

typedef struct {
    uint32_t count, materials;
    double distances;
} Crossings;

static float add_crossing(void *context, const RayHit *hit, uint8_t material, float max_distance) {
    Crossings *crossings = context;
    *crossings =
        (Crossings){crossings->count + 1, crossings->materials + material, crossings->distances + hit->distance};
    return max_distance;
}

TEST(a_ray_visits_each_face_that_it_crosses_once) {
    Random random = {3};
    Twins twins = twins_make(&random, true);
    int several = 0;
    for (int round = 0; round < 10000; round++) {
        Ray ray = ray_over(&random, round);
        Crossings crossings = {0}, right = {0};
        mesh_ray_visit(twins.field->mesh, &ray, add_crossing, &crossings);
        mesh_ray_visit(twins.mesh->mesh, &ray, add_crossing, &right);
        EXPECT(crossings.count == right.count && crossings.materials == right.materials);
        EXPECT_NEAR(crossings.distances, right.distances, 1e-9);
        several += crossings.count > 1;
    }
    EXPECT(several > 100);
    twins_release(&twins);
}
END_TEST

typedef struct {
    bool seen[TRIANGLES];
    Triangle triangles[TRIANGLES];
} Listing;

static void list_triangle(void *context, const Triangle *triangle) {
    Listing *listing = context;
    EXPECT(triangle->index < TRIANGLES && !listing->seen[triangle->index]);
    listing->seen[triangle->index] = true;
    listing->triangles[triangle->index] = *triangle;
}

static void list_triangles(const Shape *shape, Position origin, const MaterialSet *hidden, Bounds box,
                           Listing *listing) {
    memset(listing->seen, 0, sizeof listing->seen);
    TriangleSource source = mesh_source(shape->mesh, origin, hidden);
    source.search(&source, &box, list_triangle, listing);
}

static void expect_same_triangle(const Triangle *triangle, const Triangle *right) {
    EXPECT(triangle->material == right->material);
    EXPECT_VEC(triangle->plane.normal, right->plane.normal, 0);
    for (int i = 0; i < 3; i++) {
        EXPECT_VEC(triangle->corners[i], right->corners[i], 0);
        EXPECT(abs(triangle->bends[i] - right->bends[i]) <= 1);
    }
}

TEST_ROUNDS(a_search_finds_the_same_triangles_with_the_same_bends, 3) {
    static Listing found, right;
    Random random = {_i};
    Twins twins = twins_make(&random, _i > 0);
    const MaterialSet *hidden = _i == 2 ? &ODD_ONE : NULL;
    int compared = 0;
    for (int round = 0; round < 300; round++) {
        Position origin = place_over(&random, -1, 1);
        Vec3 half = vec_scale(vec_abs(solid_direction(&random)), round % 3 ? 1 : 12);
        list_triangles(twins.field, origin, hidden, (Bounds){vec_negate(half), half}, &found);
        list_triangles(twins.mesh, origin, hidden, (Bounds){vec_negate(half), half}, &right);
        for (uint32_t i = 0; i < shape_surface(twins.mesh).triangle_count; i++) {
            EXPECT(found.seen[twins.numbers[i]] == right.seen[i]);
            if (right.seen[i]) expect_same_triangle(&found.triangles[twins.numbers[i]], &right.triangles[i]);
            found.seen[twins.numbers[i]] = false;
            compared += right.seen[i];
        }
        EXPECT(!memchr(found.seen, true, sizeof found.seen));
    }
    EXPECT(compared > 10000);
    twins_release(&twins);
}
END_TEST

// The separation of the deepest point, or infinity.
static float deepest_touch(const Shape *ground, const Placed *shape, Position origin, Vec3 *normal) {
    Manifold manifolds[MESH_MANIFOLDS];
    float gap, deepest = INFINITY;
    uint32_t count = collide_mesh(shape, ground->mesh, origin, NULL, MARGIN, manifolds, &gap);
    for (const Manifold *manifold = manifolds; manifold < manifolds + count; manifold++) {
        EXPECT(manifold->material == mesh_triangle_material(ground->mesh, manifold->triangle));
        for (uint32_t i = 0; i < manifold->count; i++)
            if (manifold->points[i].separation < deepest)
                deepest = manifold->points[i].separation, *normal = manifold->normal;
    }
    return deepest;
}

// Each shape is thrown down, and then touches the ground where the sweep stops it.
TEST_ROUNDS(shapes_land_on_a_heightfield_as_on_its_triangles, SOLID_TYPES) {
    Random random = {_i};
    Twins twins = twins_make(&random, true);
    int landings = 0;
    for (int round = 0; round < 400; round++) {
        Shape *shape = solid_random(&random, solid_type(_i));
        Quat rotation = solid_rotation(&random);
        Vec3 way = vec_add_scaled((Vec3){0, -6, 0}, solid_direction(&random), round % 2 ? 1 : 5);
        Sweep sweep = {shape, POSE_IDENTITY, way, rotation, rotation};
        Position from = place_over(&random, 3, 4);
        float share = sweep_mesh(&sweep, twins.field->mesh, from, NULL, 1);
        float right = sweep_mesh(&sweep, twins.mesh->mesh, from, NULL, 1);
        EXPECT((share < 1) == (right < 1));

        Position at = precise_add_scaled(from, precise_from(way), share);
        Placed placed = {shape, {{0, 0, 0}, rotation}};
        Vec3 normal = {0, 0, 0}, right_normal = {0, 0, 0};
        float depth = deepest_touch(twins.field, &placed, at, &normal);
        float right_depth = deepest_touch(twins.mesh, &placed, at, &right_normal);
        EXPECT(isinf(depth) == isinf(right_depth));
        if (share < 1 && !isinf(depth)) {
            landings++;
            // Either may stop anywhere within the gap of touching.
            EXPECT_NEAR((share - right) * vec_dot(way, normal), 0, 2 * SWEEP_GAP);
            EXPECT_NEAR(depth, right_depth, 2e-4);
            EXPECT_VEC(normal, right_normal, 0.06);
        }
        shape_release(shape);
    }
    EXPECT(landings > 200);
    twins_release(&twins);
}
END_TEST

// Two cells side by side, level at 1 m.
static const float LEVEL[6] = {1, 1, 1, 1, 1, 1};

static Shape *strip(const float *heights, const uint8_t *materials, const uint8_t *holes) {
    ShapeError error;
    return shape_heightfield(&(HeightSamples){2, 3, 2, 4, heights, materials, holes}, &error);
}

static float drop_at(const Shape *field, double x, double z, uint32_t *triangle) {
    RayHit hit;
    if (!ray_cast_shape(field, &(Ray){{x, 10, z}, {0, -1, 0}, INFINITY}, &hit)) return INFINITY;
    *triangle = hit.triangle;
    return hit.distance;
}

TEST(samples_lie_by_row_and_column_and_a_cell_is_split_from_its_second_corner) {
    Shape *field = strip((float[]){0, 0, 0, 0, 0, 8}, NULL, NULL);
    EXPECT(field->type == SHAPE_HEIGHTFIELD);
    EXPECT_VEC(field->bounds.high, ((Vec3){4, 8, 4}), 0);
    uint32_t triangle = NONE;
    EXPECT(drop_at(field, 4, 4, &triangle) == 2);
    EXPECT(drop_at(field, 2.5, 2, &triangle) == 10 && triangle == 2);
    EXPECT(drop_at(field, 3.5, 3, &triangle) == 6 && triangle == 3);
    EXPECT(!ray_cast_shape(field, &(Ray){{1, -1, 1}, {0, 1, 0}, INFINITY}, &(RayHit){0}));
    shape_release(field);
}
END_TEST

TEST(a_hole_is_empty_and_its_rim_is_an_edge) {
    Shape *field = strip(LEVEL, NULL, (uint8_t[]){0, 9, 0, 0, 0, 0}), *ball = shape_sphere(0.5F);
    uint32_t triangle;
    EXPECT(drop_at(field, 1, 2, &triangle) == 9 && isinf(drop_at(field, 3, 2, &triangle)));
    EXPECT(mesh_samples(field->mesh)->holes[1] == 1);
    Vec3 normal;
    EXPECT(isinf(deepest_touch(field, &(Placed){ball, POSE_IDENTITY}, (Position){3, 1, 2}, &normal)));
    EXPECT_NEAR(deepest_touch(field, &(Placed){ball, POSE_IDENTITY}, (Position){2.3, 1.4, 2}, &normal), 0, 1e-6);
    EXPECT_VEC(normal, ((Vec3){-0.6F, -0.8F, 0}), 1e-5);
    shape_release(field);
    shape_release(ball);
}
END_TEST

TEST(a_box_across_two_materials_has_a_manifold_on_each_that_is_not_hidden) {
    Shape *field = strip(LEVEL, (uint8_t[]){200, 1, 0, 0, 0, 0}, NULL), *box = shape_box((Vec3){1, 0.5F, 1});
    Placed placed = {box, POSE_IDENTITY};
    Manifold manifolds[MESH_MANIFOLDS];
    float gap;
    EXPECT(collide_mesh(&placed, field->mesh, (Position){2, 1.5, 2}, NULL, MARGIN, manifolds, &gap) == 2);
    EXPECT(manifolds[0].material + manifolds[1].material == 201);
    EXPECT(collide_mesh(&placed, field->mesh, (Position){2, 1.5, 2}, &ODD_ONE, MARGIN, manifolds, &gap) == 1);
    EXPECT(manifolds[0].material == 200 && manifolds[0].count == 4);
    shape_release(field);
    shape_release(box);
}
END_TEST

static bool are_equal(Shape *a, Shape *b) {
    bool equal = mesh_equal(a->mesh, b->mesh);
    EXPECT(equal == (a->digest == b->digest));
    shape_release(a);
    shape_release(b);
    return equal;
}

TEST(heightfields_are_equal_by_their_heights_materials_and_holes) {
    const uint8_t none[6] = {0}, one[6] = {1}, two[6] = {2};
    EXPECT(are_equal(strip(LEVEL, NULL, NULL), strip(LEVEL, none, none)));
    EXPECT(are_equal(strip(LEVEL, one, one), strip(LEVEL, one, two)));
    EXPECT(are_equal(strip((float[6]){0}, NULL, NULL), strip((float[6]){-0.0F}, NULL, NULL)));
    EXPECT(!are_equal(strip(LEVEL, one, NULL), strip(LEVEL, two, NULL)));
    EXPECT(!are_equal(strip(LEVEL, one, NULL), strip(LEVEL, NULL, one)));
    EXPECT(!are_equal(strip(LEVEL, NULL, NULL), strip((float[6]){1}, NULL, NULL)));
    EXPECT(!are_equal(strip(LEVEL, NULL, NULL), mesh_fold(0)));
}
END_TEST

// The first triangle has no area.
static Shape *square(uint32_t first, const uint8_t materials[3]) {
    static const Vec3 vertices[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {1, 0, 1}};
    static const uint32_t corners[3][3] = {{0, 0, 1}, {0, 1, 2}, {3, 2, 1}};
    ShapeError error;
    return shape_mesh_with_materials((ShapeSurface){vertices, corners[first], 4, 3 - first}, materials + first, &error);
}

TEST(a_dropped_triangle_takes_its_material_with_it) {
    const uint8_t materials[] = {9, 4, 5};
    Shape *mesh = square(0, materials);
    EXPECT(mesh_dropped_triangles(mesh->mesh) == 1 && !memcmp(mesh_materials(mesh->mesh), materials + 1, 2));
    EXPECT(are_equal(mesh, square(1, materials)));
    EXPECT(are_equal(square(0, (uint8_t[]){9, 0, 0}), square(1, (uint8_t[]){0, 0, 0})));
    EXPECT(!are_equal(square(0, materials), square(0, (uint8_t[]){9, 5, 4})));
}
END_TEST

static void expect_refusal(HeightSamples samples, bool over_limit, const char *field, const char *words) {
    ShapeError error;
    EXPECT(!shape_heightfield(&samples, &error));
    EXPECT(error.over_limit == over_limit && strcmp(error.field, field) == 0 && strstr(error.message, words));
}

TEST(bad_heightfields_are_refused_by_name) {
    expect_refusal((HeightSamples){1, 6, 1, 1, .heights = LEVEL}, false, "rows", "at least 2");
    expect_refusal((HeightSamples){2, 65537, 1, 1, .heights = LEVEL}, true, "columns", "65536");
    expect_refusal((HeightSamples){65536, 65536, 1, 1, .heights = LEVEL}, true, "heights", "at most");
    expect_refusal((HeightSamples){2, 3, 0, 1, .heights = LEVEL}, false, "spacing", "columns");
    expect_refusal((HeightSamples){2, 3, 1, NAN, .heights = LEVEL}, false, "spacing", "rows");
    expect_refusal((HeightSamples){2, 3, 6e6F, 1, .heights = LEVEL}, true, "spacing", "span");
    expect_refusal((HeightSamples){2, 3, 1, 1, .heights = (float[6]){[5] = NAN}}, true, "heights", "row 1, column 2");
}
END_TEST
