#include "tests/geometry/fabrics.h"

#include "daemon/base/memory.h"
#include "daemon/geometry/fabric/pattern.h"
#include "tests/support/test.h"

#include <string.h>

// For elements that begin with four particles.
static void check_colours(const Fabric *fabric, const FabricColours *colours, const void *elements, size_t size,
                          uint32_t count) {
    uint32_t *owners = memory_allocate(fabric->particle_count, sizeof *owners);
    EXPECT(colours->starts[0] == 0 && colours->starts[colours->count] == count);
    for (uint32_t colour = 0; colour < colours->count; colour++) {
        uint32_t start = colours->starts[colour], before = 0;
        EXPECT(start < colours->starts[colour + 1]);
        for (uint32_t i = start; i < colours->starts[colour + 1]; i++) {
            const uint32_t *particles = (const uint32_t *)elements + i * size / sizeof(uint32_t);
            uint32_t least = NONE;
            for (uint32_t k = 0; k < 4; k++) {
                EXPECT(owners[particles[k]] <= start || owners[particles[k]] == i + 1);
                owners[particles[k]] = i + 1;
                if (particles[k] < least) least = particles[k];
            }
            EXPECT(least >= before);
            before = least;
        }
    }
    free(owners);
}

static bool are_neighbours(const Fabric *fabric, uint32_t a, uint32_t b) {
    for (uint32_t i = fabric->neighbour_starts[a]; i < fabric->neighbour_starts[a + 1]; i++)
        if (fabric->neighbours[i] >= b) return fabric->neighbours[i] == b;
    return false;
}

static void check_edges(const Fabric *fabric) {
    EXPECT(fabric->neighbour_starts[fabric->particle_count] == 2 * fabric->edge_count);
    double springs = 0;
    for (uint32_t i = 0; i < fabric->edge_count; i++) {
        const FabricEdge *edge = &fabric->edges[i];
        uint32_t a = edge->particles[0], b = edge->particles[1];
        EXPECT(are_neighbours(fabric, a, b) && are_neighbours(fabric, b, a));
        EXPECT(!are_neighbours(fabric, a, a));
        EXPECT_NEAR(edge->length, vec_length(vec_sub(fabric->positions[a], fabric->positions[b])), 1e-5 * edge->length);
        EXPECT(edge->length >= fabric->shortest_edge && edge->length <= fabric->longest_edge && edge->weight > 0);
        springs += edge->weight * edge->length * edge->length;
    }
    double per_measure = fabric->kind == FABRIC_ROPE ? 1 : fabric->kind == FABRIC_SHEET ? 3 : 6;
    EXPECT_NEAR(springs / fabric->measure, per_measure, 1e-4);
}

static void check_measures(const Fabric *fabric) {
    double shares = 0, cells = 0;
    for (uint32_t i = 0; i < fabric->particle_count; i++) {
        EXPECT(fabric->shares[i] > 0);
        shares += fabric->shares[i];
    }
    EXPECT_NEAR(shares, 1, 1e-6);
    for (uint32_t i = 0; i < fabric->cell_count; i++) {
        double volume = cell_volume(fabric->positions, fabric->cells[i].particles);
        EXPECT(volume > 0 && fabric->cells[i].volume == (float)volume);
        cells += volume;
    }
    if (fabric->kind == FABRIC_SOLID) EXPECT_NEAR(cells / fabric->measure, 1, 1e-6);
    if (!fabric->closed) return;
    double enclosed = triangles_volume(fabric->positions, (const uint32_t *)fabric->triangles, fabric->triangle_count);
    EXPECT_NEAR(enclosed / fabric->enclosed_volume, 1, 1e-5);
}

static bool same(const void *a, const void *b, size_t count, size_t size) {
    return count == 0 || !memcmp(a, b, count * size);
}

static void check_restored(const Fabric *a) {
    FabricTables tables = fabric_tables(a);
    ShapeError error;
    Fabric *b = fabric_restore(&tables, &error);
    ck_assert_msg(b, "%s", error.message);
    EXPECT(a->digest == b->digest && a->bytes == b->bytes && a->measure == b->measure && a->closed == b->closed);
    EXPECT(a->edge_count == b->edge_count && a->bend_count == b->bend_count && a->triangle_count == b->triangle_count);
    EXPECT(same(a->shares, b->shares, a->particle_count, sizeof *a->shares));
    EXPECT(same(a->edges, b->edges, a->edge_count, sizeof *a->edges));
    EXPECT(same(a->bends, b->bends, a->bend_count, sizeof *a->bends));
    EXPECT(same(a->cells, b->cells, a->cell_count, sizeof *a->cells));
    EXPECT(same(a->triangles, b->triangles, a->triangle_count, sizeof *a->triangles));
    EXPECT(same(a->vertex_particles, b->vertex_particles, a->vertex_count, sizeof *a->vertex_particles));
    fabric_release(b);
}

Fabric *build_sound_fabric(const FabricForm *form) {
    ShapeError error;
    Fabric *fabric = fabric_build(form, NULL, &error);
    ck_assert_msg(fabric, "%s: %s", error.field, error.message);
    check_colours(fabric, &fabric->bend_colours, fabric->bends, sizeof(FabricBend), fabric->bend_count);
    check_colours(fabric, &fabric->cell_colours, fabric->cells, sizeof(FabricCell), fabric->cell_count);
    check_edges(fabric);
    check_measures(fabric);
    check_restored(fabric);
    return fabric;
}

ShapeError expect_refused_form(const FabricForm *form, const char *field, const char *words) {
    ShapeError error;
    ck_assert_msg(!fabric_build(form, NULL, &error), "it was built, and not refused with \"%s\"", words);
    ck_assert_msg(strstr(error.message, words), "\"%s\" lacks \"%s\"", error.message, words);
    ck_assert_str_eq(error.field, field);
    return error;
}

FabricForm form_of_soup(const Soup *soup, float cell_size, uint32_t **corners) {
    *corners = memory_allocate(soup->count, sizeof **corners);
    for (uint32_t i = 0; i < soup->count; i++) (*corners)[i] = i;
    return (FabricForm){.type = FORM_MESH,
                        .filled = cell_size != 0,
                        .cell_size = cell_size,
                        .points = soup->items,
                        .corners = *corners,
                        .point_count = soup->count,
                        .triangle_count = soup->count / 3};
}

void soup_add_ball(Soup *soup, Vec3 centre, float radius, uint32_t rings) {
    for (uint32_t ring = 0; ring < rings; ring++)
        for (uint32_t sector = 0; sector < 2 * rings; sector++) {
            Vec3 corners[4];
            for (uint32_t k = 0; k < 4; k++) {
                float down = PI * (float)(ring + (k >= 2)) / (float)rings;
                float around = PI * (float)(sector + (k == 1 || k == 2)) / (float)rings;
                Vec3 way = {sinf(down) * cosf(around), cosf(down), sinf(down) * sinf(around)};
                corners[k] = vec_add_scaled(centre, way, radius);
            }
            soup_add_quad(soup, corners[0], corners[1], corners[2], corners[3]);
        }
}

void soup_turn_over(Soup *soup, uint32_t first_triangle, uint32_t count) {
    for (size_t i = first_triangle; i < first_triangle + count; i++) {
        Vec3 first = soup->items[3 * i];
        soup->items[3 * i] = soup->items[3 * i + 1];
        soup->items[3 * i + 1] = first;
    }
}

void cells_dihedral_range(const Fabric *fabric, double *least, double *most) {
    static const uint8_t hinges[6][4] = {{0, 1, 2, 3}, {0, 2, 1, 3}, {0, 3, 1, 2},
                                         {1, 2, 0, 3}, {1, 3, 0, 2}, {2, 3, 0, 1}};
    double low = 1, high = -1;
    for (uint32_t i = 0; i < fabric->cell_count; i++)
        for (uint32_t h = 0; h < 6; h++) {
            Vec3 at[4];
            for (uint32_t k = 0; k < 4; k++) at[k] = fabric->positions[fabric->cells[i].particles[hinges[h][k]]];
            double cosine = precise_dot(precise_normalize(area_between(at[0], at[1], at[2])),
                                        precise_normalize(area_between(at[0], at[1], at[3])));
            low = fmin(low, cosine), high = fmax(high, cosine);
        }
    *least = acos(high) * 180 / M_PI;
    *most = acos(low) * 180 / M_PI;
}
