// The patterns of ropes, grids and boxes, and what all patterns use.
#include "daemon/geometry/fabric/pattern.h"

void pattern_add_triangle(Pattern *pattern, uint32_t a, uint32_t b, uint32_t c) {
    array_push(&pattern->corners, a);
    array_push(&pattern->corners, b);
    array_push(&pattern->corners, c);
}

void pattern_add_cell(Pattern *pattern, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    bool positive = cell_volume(pattern->positions.items, (uint32_t[]){a, b, c, d}) > 0;
    pattern_add_triangle(pattern, a, positive ? b : c, positive ? c : b);
    array_push(&pattern->corners, d);
}

double triangles_volume(const Vec3 *points, const uint32_t *corners, uint32_t triangle_count) {
    double volume = 0;
    for (size_t i = 0; i < 3 * (size_t)triangle_count; i += 3)
        volume +=
            volume_between(points[corners[0]], points[corners[i]], points[corners[i + 1]], points[corners[i + 2]]);
    return volume;
}

Bounds corners_bounds(const Vec3 *points, const uint32_t *corners, uint32_t corner_count) {
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < corner_count; i++)
        bounds = bounds_union(bounds, (Bounds){points[corners[i]], points[corners[i]]});
    return bounds;
}

void pattern_rope(const FabricForm *form, Pattern *pattern) {
    double total = 0, passed = 0;
    for (uint32_t i = 1; i < form->point_count; i++)
        total += precise_length(offset_between(form->points[i - 1], form->points[i]));
    for (uint32_t i = 1; i < form->point_count; i++) {
        Precise leg = offset_between(form->points[i - 1], form->points[i]);
        double length = precise_length(leg);
        for (uint32_t k = 0; k < form->segments[0]; k++) {
            double along = (double)k / form->segments[0];
            array_push(&pattern->positions,
                       precise_round(precise_add_scaled(precise_from(form->points[i - 1]), leg, along)));
            array_push(&pattern->uvs, (FabricUv){(float)((passed + along * length) / total), 0});
        }
        passed += length;
    }
    array_push(&pattern->positions, form->points[form->point_count - 1]);
    array_push(&pattern->uvs, (FabricUv){1, 0});
}

static float place_along(float size, uint32_t index, uint32_t segments) {
    return (float)(size * (2.0 * index - segments) / (2.0 * segments));
}

// Its corners run counter-clockwise. Diagonals alternate like a chessboard, so that neither way is the stiffer.
static void add_square(Pattern *pattern, const uint32_t corners[4], bool odd) {
    pattern_add_triangle(pattern, corners[odd], corners[odd + 1], corners[odd + 2]);
    pattern_add_triangle(pattern, corners[odd], corners[odd + 2], corners[(odd + 3) % 4]);
}

void pattern_grid(const FabricForm *form, Pattern *pattern) {
    uint32_t across = form->segments[0], along = form->segments[2];
    for (uint32_t z = 0; z <= along; z++)
        for (uint32_t x = 0; x <= across; x++) {
            uint32_t here = pattern->positions.count, ahead = here + across + 1;
            array_push(&pattern->positions,
                       (Vec3){place_along(form->size.x, x, across), 0, place_along(form->size.z, z, along)});
            array_push(&pattern->uvs, (FabricUv){(float)x / (float)across, (float)z / (float)along});
            if (x < across && z < along)
                add_square(pattern, (uint32_t[]){here, ahead, ahead + 1, here + 1}, (x + z) % 2);
        }
}

static uint32_t box_particle(const FabricForm *form, const uint32_t at[3]) {
    const uint32_t *last = form->segments;
    uint32_t row = last[0] + 1, layer = row * (last[1] + 1), ring = 2 * (last[0] + last[1]);
    if (form->filled || at[2] == 0) return at[0] + row * at[1] + layer * at[2];
    uint32_t before = layer + ring * (at[2] - 1);
    if (at[2] == last[2] || at[1] == 0) return before + at[0] + row * at[1];
    return before + row + 2 * (at[1] - 1) + (at[1] == last[1] ? at[0] : at[0] > 0);
}

static void add_box_particles(const FabricForm *form, Pattern *pattern) {
    const uint32_t *last = form->segments;
    for (uint32_t z = 0; z <= last[2]; z++)
        for (uint32_t y = 0; y <= last[1]; y++) {
            bool whole_row = form->filled || z == 0 || z == last[2] || y == 0 || y == last[1];
            for (uint32_t x = 0; x <= last[0]; x += whole_row ? 1 : last[0])
                array_push(&pattern->positions,
                           (Vec3){place_along(form->size.x, x, last[0]), place_along(form->size.y, y, last[1]),
                                  place_along(form->size.z, z, last[2])});
        }
}

static void add_box_side(const FabricForm *form, Pattern *pattern, uint32_t axis, bool high) {
    uint32_t first = (axis + (high ? 1 : 2)) % 3, second = (axis + (high ? 2 : 1)) % 3;
    uint32_t level = high ? form->segments[axis] : 0;
    for (uint32_t v = 0; v < form->segments[second]; v++)
        for (uint32_t u = 0; u < form->segments[first]; u++) {
            uint32_t corners[4], at[3];
            for (uint32_t k = 0; k < 4; k++) {
                at[axis] = level;
                at[first] = u + (k == 1 || k == 2);
                at[second] = v + k / 2;
                corners[k] = box_particle(form, at);
            }
            add_square(pattern, corners, (level + u + v) % 2);
        }
}

// Six cells lie about a diagonal. Each block is the mirror image of those beside it, so that the whole has no twist.
static void add_block(const FabricForm *form, Pattern *pattern, uint32_t x, uint32_t y, uint32_t z) {
    static const uint8_t ring[6] = {1, 3, 2, 6, 4, 5};
    uint32_t corners[8];
    for (uint32_t k = 0; k < 8; k++)
        corners[k] = box_particle(form, (uint32_t[]){x + (x + k) % 2, y + (y + k / 2) % 2, z + (z + k / 4) % 2});
    for (uint32_t k = 0; k < 6; k++)
        pattern_add_cell(pattern, corners[0], corners[7], corners[ring[k]], corners[ring[(k + 1) % 6]]);
}

void pattern_box(const FabricForm *form, Pattern *pattern) {
    add_box_particles(form, pattern);
    if (!form->filled) {
        for (uint32_t side = 0; side < 6; side++) add_box_side(form, pattern, side / 2, side % 2);
        return;
    }
    for (uint32_t z = 0; z < form->segments[2]; z++)
        for (uint32_t y = 0; y < form->segments[1]; y++)
            for (uint32_t x = 0; x < form->segments[0]; x++) add_block(form, pattern, x, y, z);
}
