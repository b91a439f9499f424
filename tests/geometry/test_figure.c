// Questions about bent fabrics, against searches of every face.
#include "daemon/base/memory.h"
#include "daemon/geometry/figure/figure.h"
#include "daemon/geometry/nearest.h"
#include "tests/support/test.h"

#define RADIUS 0.06F

typedef struct {
    Fabric *fabric;
    Vec3 *positions;
    Node *nodes;
    Vec3 (*faces)[3];
    uint32_t face_count;
    Figure figure;
} Model;

static const Vec3 LINE[] = {{-1, 0, 0}, {1, 0, 0}};
static const Vec3 TIPS[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
static const uint32_t SIDES[] = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};
static const FabricForm FORMS[] = {
    {FORM_ROPE, .segments = {20}, .points = LINE, .point_count = 2},
    {FORM_GRID, .size = {2, 0, 2}, .segments = {8, 0, 8}},
    {FORM_SPHERE, .radius = 0.8F, .cell_size = 0.4F},
    {FORM_BOX, true, {1.5F, 1, 1}, .segments = {4, 3, 3}},
    {FORM_MESH, true, .cell_size = 0.6F, .points = TIPS, .corners = SIDES, .point_count = 6, .triangle_count = 8},
};

static Span point_span(const void *points, uint32_t point) {
    return span_from_bounds((Bounds){((const Vec3 *)points)[point], ((const Vec3 *)points)[point]});
}

static void refit(Model *model) {
    const FabricShell *shell = model->fabric->shell;
    flex_refit(model->figure.skinned ? &shell->skin_tree : &shell->tree, model->nodes, RADIUS, point_span,
               model->positions);
}

static Vec3 corner_of(const Model *model, uint32_t face, uint32_t i) {
    const Fabric *fabric = model->fabric;
    if (fabric->kind == FABRIC_ROPE) return model->positions[face + (i > 0)];
    if (!model->figure.skinned) return model->positions[fabric->triangles[face].particles[i]];
    const FabricBinding *binding = &fabric->bindings[fabric->skin_corners[3 * face + i]];
    Vec3 sum = {0, 0, 0};
    for (int k = 0; k < 4; k++)
        sum = vec_add_scaled(sum, model->positions[fabric->cells[binding->cell].particles[k]], binding->weights[k]);
    return sum;
}

static Model model_make(const FabricForm *form, float wave) {
    Fabric *fabric = fabric_build(form, NULL, &(ShapeError){0});
    bool skinned = fabric->skin_triangle_count > 0;
    Model model = {fabric, memory_allocate(fabric->particle_count, sizeof(Vec3)),
                   memory_allocate((skinned ? fabric->shell->skin_tree : fabric->shell->tree).node_count, sizeof(Node)),
                   .face_count = skinned ? fabric->skin_triangle_count : fabric->shell->tree.leaf_count};
    for (uint32_t i = 0; i < fabric->particle_count; i++) {
        Vec3 p = fabric->positions[i];
        model.positions[i] = (Vec3){p.x, p.y + wave * sinf(3 * p.x + p.z), p.z + wave * cosf(2 * p.x)};
    }
    model.figure = (Figure){fabric, model.positions, sizeof(Vec3), model.nodes, skinned, RADIUS};
    refit(&model);
    model.faces = memory_allocate(model.face_count, sizeof *model.faces);
    for (uint32_t i = 0; i < 3 * model.face_count; i++) model.faces[i / 3][i % 3] = corner_of(&model, i / 3, i % 3);
    return model;
}

static void model_free(Model *model) {
    free(model->positions), free(model->nodes), free(model->faces), fabric_release(model->fabric);
}

static float face_distance(const Model *model, uint32_t face, Vec3 point) {
    const Vec3 *c = model->faces[face];
    float core = vec_length(approach_point_triangle((Vec3[]){point, c[0], c[1], c[2]}).way);
    return core - (model->fabric->kind == FABRIC_ROPE ? RADIUS : 0);
}

// A solid's faces fill the whole sky of a point inside it, and none of that of a point outside.
static float signed_distance(const Model *model, Vec3 point) {
    float least = INFINITY, sky = 0;
    for (uint32_t face = 0; face < model->face_count; face++) {
        least = float_min(least, face_distance(model, face, point));
        if (model->fabric->kind != FABRIC_SOLID) continue;
        const Vec3 *corners = model->faces[face];
        Vec3 a = vec_normalize(vec_sub(corners[0], point)), b = vec_normalize(vec_sub(corners[1], point)),
             c = vec_normalize(vec_sub(corners[2], point));
        sky += 2 * atan2f(vec_dot(a, vec_cross(b, c)), 1 + vec_dot(a, b) + vec_dot(b, c) + vec_dot(c, a));
    }
    return sky > 2 * PI ? -least : least;
}

// How far a ball goes before it touches: nowhere can it be nearer than its distance.
static float march(const Model *model, Vec3 from, Vec3 direction, float radius) {
    float gone = 0;
    for (int step = 0; step < 2000 && gone < 6; step++) {
        float gap = INFINITY;
        for (uint32_t face = 0; face < model->face_count; face++)
            gap = float_min(gap, face_distance(model, face, vec_add_scaled(from, direction, gone)) - radius);
        if (gap < 1e-6F) return gone;
        gone += gap;
    }
    return INFINITY;
}

static float keep_first(void *first, const RayHit *hit, uint8_t material, float max_distance) {
    (void)material;
    EXPECT(hit->distance <= max_distance);
    *(RayHit *)first = *hit;
    return hit->distance;
}

static Vec3 random_place(Random *random, float reach) {
    float x = random_between(random, -reach, reach), y = random_between(random, -reach, reach);
    return (Vec3){x, y, random_between(random, -reach, reach)};
}

static bool check_ray(const Model *model, Vec3 from, Vec3 direction) {
    RayHit hit = {.distance = INFINITY};
    figure_ray_visit(&model->figure, &(Ray){precise_from(from), direction, INFINITY}, &(int64_t){INT64_MAX}, keep_first,
                     &hit);
    EXPECT(hit.started_inside == (signed_distance(model, from) < 0));
    if (hit.started_inside) return true;
    float expected = march(model, from, direction, 0);
    EXPECT(isinf(hit.distance) == isinf(expected));
    if (isinf(expected)) return false;
    EXPECT_NEAR(hit.distance, expected, 1e-3);
    EXPECT_NEAR(face_distance(model, hit.triangle, vec_add_scaled(from, direction, hit.distance)), 0, 1e-5);
    EXPECT(vec_dot(hit.normal, direction) < 0);
    return true;
}

static void check_ball(const Model *model, const Shape *ball, Vec3 from, Vec3 direction) {
    Probe probe = {ball, precise_from(from), QUAT_IDENTITY, .work = &(int64_t){INT64_MAX}};
    float height = signed_distance(model, from);
    ProbeHit hit;
    EXPECT(figure_closest(&probe, INFINITY, &model->figure, &hit));
    EXPECT_NEAR(hit.distance - hit.depth, height, 1e-5);
    EXPECT_NEAR(signed_distance(model, vec_add_scaled(from, hit.normal, -height)), 0, 1e-5);
    bool overlaps = figure_overlap(&probe, true, &model->figure, &hit);
    EXPECT(overlaps == (height < ball->radius));
    if (overlaps) EXPECT_NEAR(hit.depth, ball->radius - height, 1e-5);
    bool found = figure_sweep(&probe, direction, INFINITY, &model->figure, &hit);
    float expected = overlaps ? 0 : march(model, from, direction, ball->radius);
    EXPECT(found == isfinite(expected));
    if (!found) return;
    EXPECT_NEAR(hit.distance, expected, 1e-3);
    EXPECT(hit.started_inside == overlaps);
}

TEST_ROUNDS(queries_agree_with_a_search_of_every_face, COUNT_OF(FORMS)) {
    Random random = {(uint64_t)_i};
    Model model = model_make(&FORMS[_i], 0.3F);
    Shape *ball = shape_sphere(0.15F);
    uint32_t hits = 0;
    for (int i = 0; i < 60; i++) {
        Vec3 from = random_place(&random, i % 3 ? 2 : 0.6F),
             aim = model.faces[random_below(&random, model.face_count)][0];
        Vec3 direction = vec_normalize(vec_sub(vec_add(aim, random_place(&random, 0.2F)), from));
        hits += check_ray(&model, from, direction);
        check_ball(&model, ball, from, direction);
    }
    EXPECT(hits > 10 && hits < 60);
    shape_release(ball), model_free(&model);
}

TEST(a_particle_that_is_pushed_through_a_fold_crosses_once_for_each_of_its_edges) {
    Model model = model_make(&FORMS[1], 0);
    EXPECT(figure_count_crossings(&model.figure) == 0);
    for (Vec3 *p = model.positions; p < model.positions + model.fabric->particle_count; p++)
        if (p->x > 0) *p = (Vec3){0.013F - p->x, 0.1F, p->z + 0.031F};
    refit(&model);
    EXPECT(figure_count_crossings(&model.figure) == 0);
    // The dimple is too narrow at the lower layer's height to meet an edge of that.
    uint32_t particle = 6 + 9 * 4,
             edges = model.fabric->neighbour_starts[particle + 1] - model.fabric->neighbour_starts[particle];
    model.positions[particle].y = -0.001F;
    refit(&model);
    EXPECT(figure_count_crossings(&model.figure) == edges);
    model_free(&model);
}

TEST(a_rope_crosses_itself_where_a_loop_lies_in_one_plane) {
    Model model = model_make(&FORMS[0], 0);
    for (int lift = 0; lift < 2; lift++) {
        for (uint32_t i = 0; i <= 20; i++) {
            float t = ((float)i - 10) / 7;
            model.positions[i] = (Vec3){t * t, (float)lift * 2 * RADIUS * t, t * t * t - t};
        }
        refit(&model);
        EXPECT((figure_count_crossings(&model.figure) == 0) == lift);
    }
    model_free(&model);
}
