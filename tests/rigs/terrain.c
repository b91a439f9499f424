#include "tests/rigs/terrain.h"

#include "daemon/geometry/mesh.h"

#include <stdlib.h>

#define TILES_WIDTH 8.0F
#define SECTION_WIDTH 20.0F
#define RUN_UP 50.0F
#define PLATFORM 3.0F
#define RAIL_RADIUS 0.025F

enum { MOST_FACETS = 128, MOST_POINTS = 2 * (MOST_FACETS + 3) };

static BodyId add(Lab *lab, Placement site, Shape *shape, Pose pose) {
    Placement place = placement_compose(site, pose);
    BodyDef def = lab_def(BODY_STATIC, place.position);
    def.rotation = place.rotation;
    return lab_add(lab, def, shape);
}

BodyId terrain_box(Lab *lab, Placement site, Vec3 low, Vec3 high) {
    Pose middle = {vec_scale(vec_add(low, high), 0.5F), QUAT_IDENTITY};
    return add(lab, site, shape_box(vec_scale(vec_sub(high, low), 0.5F)), middle);
}

BodyId terrain_floor(Lab *lab, Placement site) {
    return terrain_box(lab, site, (Vec3){-500, -2, -500}, (Vec3){500, 0, 500});
}

// The section, drawn out along X in so many strips.
static Shape *extrude(const float (*points)[2], uint32_t count, float width, uint32_t strips) {
    Array(Vec3) vertices = {0};
    Array(uint32_t) corners = {0};
    for (uint32_t row = 0; row < count; row++) {
        for (uint32_t column = 0; column <= strips; column++) {
            uint32_t here = vertices.count, behind = here - (strips + 1);
            Vec3 vertex = {width * ((float)column / (float)strips - 0.5F), points[row][1], points[row][0]};
            array_push(&vertices, vertex);
            const uint32_t quad[] = {behind - 1, here - 1, behind, behind, here - 1, here};
            for (int i = 0; row > 0 && column > 0 && i < 6; i++) array_push(&corners, quad[i]);
        }
    }
    Shape *mesh = shape_mesh(vertices.items, vertices.count, corners.items, corners.count / 3, &(ShapeError){0});
    array_free(&vertices);
    array_free(&corners);
    return mesh;
}

BodyId terrain_tiles(Lab *lab, Placement site, float from_z, float to_z, float cell) {
    uint32_t rows = (uint32_t)lroundf((to_z - from_z) / cell);
    float(*points)[2] = calloc(rows + 1, sizeof *points);
    for (uint32_t i = 0; i <= rows; i++) points[i][0] = from_z + (to_z - from_z) * (float)i / (float)rows;
    Shape *mesh = extrude((const float(*)[2])points, rows + 1, TILES_WIDTH, (uint32_t)lroundf(TILES_WIDTH / cell));
    free(points);
    return add(lab, site, mesh, POSE_IDENTITY);
}

BodyId terrain_field(Lab *lab, Placement site, float from_z, float to_z, float cell) {
    uint32_t rows = (uint32_t)lroundf((to_z - from_z) / cell) + 1, columns = (uint32_t)lroundf(TILES_WIDTH / cell) + 1;
    float *heights = calloc((size_t)rows * columns, sizeof *heights);
    Shape *field = shape_heightfield(&(HeightSamples){rows, columns, cell, cell, .heights = heights}, &(ShapeError){0});
    free(heights);
    return add(lab, site, field, (Pose){{-TILES_WIDTH / 2, 0, from_z}, QUAT_IDENTITY});
}

BodyId terrain_section(Lab *lab, Placement site, const float (*points)[2], uint32_t count) {
    return add(lab, site, extrude(points, count, SECTION_WIDTH, 1), POSE_IDENTITY);
}

BodyId terrain_bank(Lab *lab, Placement site, float angle, float height) {
    float top = height / tanf(angle);
    return terrain_section(lab, site, (const float[][2]){{-RUN_UP, 0}, {0, 0}, {top, height}, {top + RUN_UP, height}},
                           4);
}

// Writes the points from the foot at z = `start` to the back of the platform, and returns how many there are.
static uint32_t write_transition(float (*points)[2], float start, float radius, uint32_t facets, float vertical) {
    uint32_t count = 0;
    for (; count <= facets; count++) {
        float angle = PI / 2 * (float)count / (float)facets;
        points[count][0] = start + radius * sinf(angle);
        points[count][1] = radius - radius * cosf(angle);
    }
    for (int back = vertical == 0; back < 2; back++, count++) {
        points[count][0] = start + radius + PLATFORM * (float)back;
        points[count][1] = radius + vertical;
    }
    return count;
}

BodyId terrain_quarter_pipe(Lab *lab, Placement site, float radius, uint32_t facets, float vertical) {
    float points[MOST_POINTS][2] = {{-RUN_UP, 0}};
    uint32_t count = 1 + write_transition(points + 1, 0, radius, facets, vertical);
    return terrain_section(lab, site, (const float(*)[2])points, count);
}

BodyId terrain_half_pipe(Lab *lab, Placement site, float radius, uint32_t facets, float vertical, float flat) {
    float side[MOST_POINTS][2] = {{0}}, points[MOST_POINTS][2];
    uint32_t each = write_transition(side, flat / 2, radius, facets, vertical), count = 0;
    for (uint32_t i = each; i-- > (flat == 0); count++) points[count][0] = -side[i][0], points[count][1] = side[i][1];
    for (uint32_t i = 0; i < each; i++, count++) points[count][0] = side[i][0], points[count][1] = side[i][1];
    return terrain_section(lab, site, (const float(*)[2])points, count);
}

BodyId terrain_wall(Lab *lab, Placement site, float z) {
    return terrain_box(lab, site, (Vec3){-SECTION_WIDTH / 2, 0, z}, (Vec3){SECTION_WIDTH / 2, 3, z + 1});
}

BodyId terrain_rail(Lab *lab, Placement site, float from_z, float to_z, float height) {
    Pose along = {{0, height - RAIL_RADIUS, (from_z + to_z) / 2}, quat_normalize((Quat){1, 0, 0, 1})};
    return add(lab, site, shape_capsule(RAIL_RADIUS, (to_z - from_z) / 2), along);
}
