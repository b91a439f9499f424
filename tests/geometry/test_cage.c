#include "daemon/base/memory.h"
#include "daemon/geometry/fabric/pattern.h"
#include "daemon/geometry/fabric/tuples.h"
#include "tests/geometry/fabrics.h"
#include "tests/support/test.h"

#include <string.h>

static void check_bindings(const Fabric *cage, const Soup *soup, float cell_size) {
    EXPECT(cage->vertex_count == soup->count);
    for (uint32_t i = 0; i < 3 * cage->skin_triangle_count; i++) {
        uint32_t vertex = cage->skin_corners[i];
        const FabricBinding *binding = &cage->bindings[vertex];
        Vec3 offset = {0, 0, 0};
        for (uint32_t k = 0; k < 4; k++) {
            Vec3 corner = cage->positions[cage->cells[binding->cell].particles[k]];
            offset = vec_add_scaled(offset, vec_sub(corner, soup->items[vertex]), binding->weights[k]);
            EXPECT(binding->weights[k] > -1.5F);
        }
        EXPECT(vec_length(offset) < 1e-4F);
        Vec3 particle = cage->positions[cage->vertex_particles[vertex]];
        EXPECT(vec_length(vec_sub(particle, soup->items[vertex])) < 1.5F * cell_size);
    }
}

// Empties the soup.
static Fabric *build_cage(Soup *soup, float cell_size) {
    uint32_t *corners;
    FabricForm form = form_of_soup(soup, cell_size, &corners);
    Fabric *cage = build_sound_fabric(&form);
    double least, most;
    cells_dihedral_range(cage, &least, &most);
    EXPECT(least > 20 && most < 142);
    check_bindings(cage, soup, cell_size);
    FabricSize size;
    ShapeError error;
    EXPECT(fabric_predict(&form, &size, &error) && 3 * size.cells > cage->cell_count);
    free(corners), array_free(soup);
    return cage;
}

static uint32_t root_of(uint32_t *parents, uint32_t item) {
    while (parents[item] != item) item = parents[item] = parents[parents[item]];
    return item;
}

// Of cells that are joined face to face, and so cannot swing about an edge or a corner.
static uint32_t count_pieces(const Fabric *cage) {
    uint32_t(*faces)[3] = memory_allocate(4 * (size_t)cage->cell_count, sizeof *faces), pieces = cage->cell_count;
    uint32_t *parents = memory_allocate(cage->cell_count, sizeof *parents);
    for (uint32_t i = 0; i < 4 * cage->cell_count; i++) {
        parents[i / 4] = i / 4;
        for (uint32_t k = 0; k < 3; k++) faces[i][k] = cage->cells[i / 4].particles[(i + k) % 4];
        tuple_sort(faces[i], 3);
    }
    uint32_t *order = tuples_order((Tuples){(uint32_t *)faces, 4 * cage->cell_count, 3, 3, cage->particle_count});
    for (uint32_t i = 1; i < 4 * cage->cell_count; i++) {
        if (memcmp(faces[order[i - 1]], faces[order[i]], sizeof *faces) != 0) continue;
        uint32_t a = root_of(parents, order[i - 1] / 4), b = root_of(parents, order[i] / 4);
        pieces -= a != b;
        parents[a] = b;
    }
    free(faces), free(parents), free(order);
    return pieces;
}

static void soup_place(Soup *soup, Random *random) {
    Pose pose = {vec_scale(solid_direction(random), 5), solid_rotation(random)};
    for (uint32_t i = 0; i < soup->count; i++) soup->items[i] = pose_apply(pose, soup->items[i]);
}

TEST(a_ball_is_round) {
    Soup soup = {0};
    soup_add_ball(&soup, (Vec3){3, 0, 0}, 1, 24);
    Fabric *cage = build_cage(&soup, 0.3F);
    for (uint32_t i = 0; i < cage->triangle_count; i++)
        EXPECT_NEAR(vec_length(vec_sub(cage->positions[cage->triangles[i].particles[0]], (Vec3){3, 0, 0})), 1, 0.02);
    EXPECT_NEAR(cage->measure / (4 * M_PI / 3), 1, 0.03);
    EXPECT_NEAR(vec_length(vec_sub(cage->centroid, (Vec3){3, 0, 0})), 0, 0.003);
    EXPECT_NEAR(cage->mean_edge / 0.3, (6 + 8 * sqrt(0.75)) / 14, 0.1);
    fabric_release(cage);
}
END_TEST

// Lines of nodes run along its edges, through its corners and in its faces.
TEST(a_box_that_lies_on_the_lattice_is_filled) {
    Soup soup = {0};
    soup_add_box(&soup, (Bounds){{0, 0, 0}, {1, 1, 2}});
    Fabric *cage = build_cage(&soup, 0.25F);
    EXPECT_NEAR(cage->measure, 2, 0.04);
    EXPECT_NEAR(cage->bounds.low.y, 0, 0.02);
    fabric_release(cage);
}
END_TEST

TEST(turned_boxes_keep_their_volume_however_they_are_wound) {
    Random random = {1};
    for (uint32_t round = 0; round < 6; round++) {
        Soup soup = {0};
        Vec3 size = {1, random_between(&random, 0.8F, 1.2F), random_between(&random, 0.6F, 1.4F)};
        soup_add_box(&soup, (Bounds){{0, 0, 0}, size});
        soup_place(&soup, &random);
        soup_turn_over(&soup, 0, round * 12 / 5);
        Vec3 points[36];
        memcpy(points, soup.items, sizeof points);
        Fabric *cage = build_cage(&soup, 0.25F);
        EXPECT_NEAR(cage->measure / (size.x * size.y * size.z), 1, 0.06);
        EXPECT_NEAR(triangles_volume(points, cage->skin_corners, 12), size.x * size.y * size.z, 1e-4);
        EXPECT(count_pieces(cage) == 1);
        fabric_release(cage);
    }
}
END_TEST

TEST(shells_may_be_cavities_or_overlap_or_touch_or_stand_apart) {
    const Bounds cube = {{0, 0, 0}, {1, 1, 1}};
    const struct {
        Bounds second;
        bool inward;
        float volume;
        uint32_t pieces;
    } cases[] = {{{{0.25F, 0.25F, 0.25F}, {0.75F, 0.75F, 0.75F}}, true, 0.875F, 1},
                 {{{0.5F, 0.2F, 0.2F}, {1.5F, 0.8F, 0.8F}}, false, 1.18F, 1},
                 {{{1, 0, 0}, {2, 1, 1}}, false, 2, 1},
                 {{{2, 0, 0}, {3, 1, 1}}, true, 2, 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Soup soup = {0};
        soup_add_box(&soup, cube);
        soup_add_box(&soup, cases[i].second);
        soup_turn_over(&soup, 12, cases[i].inward ? 12 : 0);
        Fabric *cage = build_cage(&soup, i == 0 ? 0.15F : 0.22F);
        EXPECT_NEAR(cage->measure / cases[i].volume, 1, 0.05);
        EXPECT(count_pieces(cage) == cases[i].pieces);
        fabric_release(cage);
    }
}
END_TEST

TEST(wires_plates_and_necks_stay_in_one_piece) {
    Random random = {2};
    for (uint32_t round = 0; round < 24; round++) {
        Soup soup = {0};
        float thin = random_between(&random, 0.001F, 0.4F), length = random_between(&random, 0.2F, 4);
        soup_add_box(&soup, (Bounds){{-1, 0, 0}, {length + 1, thin, round % 3 == 1 ? 3 : thin}});
        for (uint32_t end = 0; round % 3 == 2 && end < 2; end++)
            soup_add_ball(&soup, (Vec3){end ? length + 1.2F : -1.2F, 0, 0}, 1.2F, 6);
        soup_place(&soup, &random);
        Fabric *cage = build_cage(&soup, 1);
        ck_assert_msg(count_pieces(cage) == 1, "round %u", round);
        fabric_release(cage);
    }
}
END_TEST

TEST(a_cell_larger_than_the_mesh_still_fits_it) {
    Soup soup = {0};
    soup_add_ball(&soup, (Vec3){0, 0, 0}, 0.01F, 8);
    Fabric *cage = build_cage(&soup, 100);
    EXPECT(cage->cell_count < 200);
    EXPECT_NEAR(cage->bounds.high.y, 0.01, 0.002);
    fabric_release(cage);
}
END_TEST

TEST(refusals_say_what_to_mend) {
    Soup soup = {0};
    uint32_t *corners;
    soup_add_box(&soup, (Bounds){{7, 7, 7}, {8, 8, 8}});
    FabricForm form = form_of_soup(&soup, 0.001F, &corners);
    ShapeError error = expect_refused_form(&form, "cell_size", "about 1.2e+10 cells");
    FabricSize size;
    form.cell_size = strtof(strstr(error.message, "of ") + 3, NULL);
    EXPECT(error.over_limit && fabric_predict(&form, &size, &error) && size.cells > FABRIC_MAX_CELLS / 3);

    form.cell_size = 0.5F;
    atomic_bool cancel = true;
    EXPECT(!fabric_build(&form, &cancel, &error) && strstr(error.message, "cancelled"));
    form.triangle_count--;
    expect_refused_form(&form, "triangles", "3 edges are open: one is from [");
    form.triangle_count = 4;
    for (uint32_t i = 0; i < 6; i++) corners[6 + i] = 5 - i;
    expect_refused_form(&form, "triangles", "no volume");
    form.cell_size = NAN;
    expect_refused_form(&form, "cell_size", "nan");
    free(corners), array_free(&soup);
}
END_TEST

TEST(stored_bindings_are_not_trusted) {
    Soup soup = {0};
    soup_add_box(&soup, (Bounds){{0, 0, 0}, {1, 1, 1}});
    Fabric *cage = build_cage(&soup, 1);
    const FabricBinding bad[] = {{cage->cell_count, {1}}, {0, {NAN}}, {0, {0.5F}}, {0, {1e6F, -1e6F, 1}}};
    FabricTables tables = fabric_tables(cage);
    ShapeError error;
    tables.vertex_count = 1;
    EXPECT(!fabric_restore(&tables, &error) && strstr(error.message, "skin triangle"));
    tables.skin_triangle_count = 0;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        tables.bindings = &bad[i];
        EXPECT(!fabric_restore(&tables, &error) && strstr(error.message, "not bound"));
    }
    fabric_release(cage);
}
END_TEST

// A cache or a journal may hold a form in place of its cage, so a change to this is a change to results.
TEST(a_cage_is_the_same_on_every_machine) {
    Soup soup = {0};
    soup_add_box(&soup, (Bounds){{0, 0, 0}, {1, 0.7F, 0.4F}});
    soup_add_box(&soup, (Bounds){{0.5F, 0.3F, 0.1F}, {1.9F, 0.35F, 0.2F}});
    Fabric *cage = build_cage(&soup, 0.3F);
    ck_assert_uint_eq(cage->digest, 9303103736231249868U);
    fabric_release(cage);
}
END_TEST
