#include "daemon/base/memory.h"
#include "daemon/geometry/fabric/pattern.h"
#include "tests/geometry/fabrics.h"
#include "tests/support/test.h"

#include <string.h>

static Fabric *build_as_predicted(const FabricForm *form) {
    FabricSize size;
    ShapeError error;
    EXPECT(fabric_predict(form, &size, &error));
    Fabric *fabric = build_sound_fabric(form);
    EXPECT(size.particles == fabric->particle_count && size.edges == fabric->edge_count);
    EXPECT(size.bends == fabric->bend_count && size.cells == fabric->cell_count);
    EXPECT(size.triangles == fabric->triangle_count && size.bytes == fabric->bytes);
    return fabric;
}

static FabricForm random_block(Random *random, FormType type, bool filled) {
    FabricForm form = {.type = type, .filled = filled};
    float sizes[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        sizes[axis] = random_between(random, 0.2F, 3);
        form.segments[axis] = 1 + random_below(random, 5);
    }
    form.size = (Vec3){sizes[0], sizes[1], sizes[2]};
    return form;
}

TEST(a_rope_follows_its_path) {
    const Vec3 path[] = {{0, 0, 0}, {3, 0, 0}, {3, -1, 0}};
    Fabric *rope =
        build_as_predicted(&(FabricForm){.type = FORM_ROPE, .points = path, .point_count = 3, .segments = {2}});
    EXPECT(rope->kind == FABRIC_ROPE && rope->particle_count == 5 && rope->measure == 4 && !rope->closed);
    EXPECT(rope->positions[1].x == 1.5F && rope->positions[3].y == -0.5F && rope->uvs[2].u == 0.75F);
    EXPECT(rope->shares[0] == 0.75F / 4 && rope->shares[2] == 0.25F && rope->bend_colours.count == 3);
    EXPECT_NEAR(rope->centroid.x, (3 * 1.5 + 3) / 4, 1e-6);
    for (uint32_t i = 0; i < rope->bend_count; i++) {
        const FabricBend *bend = &rope->bends[i];
        bool corner = bend->hinge[0] == 2;
        EXPECT(bend->cosine == !corner && bend->sine == corner && (!corner || bend->weight == 1));
    }
    fabric_release(rope);
}
END_TEST

TEST(grids_are_numbered_by_rows_and_face_up) {
    Random random = {1};
    for (int round = 0; round < 30; round++) {
        FabricForm form = random_block(&random, FORM_GRID, false);
        Fabric *grid = build_as_predicted(&form);
        uint32_t across = form.segments[0], along = form.segments[2];
        for (uint32_t i = 0; i < grid->particle_count; i++) {
            uint32_t x = i % (across + 1), z = i / (across + 1);
            EXPECT_NEAR(grid->uvs[i].u * across, x, 1e-5);
            EXPECT_NEAR(grid->uvs[i].v * along, z, 1e-5);
            EXPECT_NEAR(grid->positions[i].x, (grid->uvs[i].u - 0.5) * form.size.x, 1e-6);
            EXPECT_NEAR(grid->positions[i].z, (grid->uvs[i].v - 0.5) * form.size.z, 1e-6);
            EXPECT_NEAR(grid->shares[i] * across * along, (x % across ? 1 : 0.5) * (z % along ? 1 : 0.5), 1e-4);
        }
        for (uint32_t i = 0; i < grid->triangle_count; i++) {
            const uint32_t *at = grid->triangles[i].particles;
            EXPECT(area_between(grid->positions[at[0]], grid->positions[at[1]], grid->positions[at[2]]).y > 0);
        }
        EXPECT_NEAR(grid->measure, form.size.x * form.size.z, 1e-5);
        EXPECT(!grid->closed && grid->enclosed_volume == 0);
        fabric_release(grid);
    }
}
END_TEST

TEST(a_hollow_box_is_the_outside_of_a_filled_one) {
    Random random = {2};
    for (int round = 0; round < 20; round++) {
        FabricForm form = random_block(&random, FORM_BOX, true);
        Fabric *filled = build_as_predicted(&form);
        form.filled = false;
        Fabric *hollow = build_as_predicted(&form);
        uint32_t outside = 0, row = form.segments[0] + 1, rows = form.segments[1] + 1;
        for (uint32_t i = 0; i < filled->particle_count; i++) {
            uint32_t x = i % row, y = i / row % rows, z = i / row / rows;
            EXPECT_NEAR(filled->positions[i].y, ((double)y / form.segments[1] - 0.5) * form.size.y, 1e-6);
            if (x % form.segments[0] && y % form.segments[1] && z % form.segments[2]) continue;
            EXPECT(vec_is_zero(vec_sub(filled->positions[i], hollow->positions[outside++])));
        }
        EXPECT(outside == hollow->particle_count && hollow->closed);
        EXPECT_NEAR(filled->measure, form.size.x * form.size.y * form.size.z, 1e-5);
        EXPECT_NEAR(hollow->enclosed_volume, filled->measure, 1e-5);
        EXPECT_NEAR(hollow->measure, filled->area, 1e-4);
        EXPECT_NEAR(vec_length(filled->centroid), 0, 1e-6);
        fabric_release(filled), fabric_release(hollow);
    }
}
END_TEST

TEST(spheres_are_round_and_have_no_slivers) {
    for (uint32_t n = 2; n <= 6; n++)
        for (uint32_t filled = 0; filled < 2; filled++) {
            FabricForm form = {.type = FORM_SPHERE, .filled = filled, .radius = 2, .cell_size = 2.4F / (float)n};
            Fabric *ball = build_as_predicted(&form);
            for (uint32_t i = 0; i < ball->triangle_count; i++)
                EXPECT_NEAR(vec_length(ball->positions[ball->triangles[i].particles[0]]), 2, 1e-6);
            EXPECT_NEAR(ball->enclosed_volume / (32 * M_PI / 3), 1, 0.6 / (n * n));
            EXPECT_NEAR(ball->mean_edge / form.cell_size, 1, 0.1);
            double least = 90, most = 90;
            if (filled) cells_dihedral_range(ball, &least, &most);
            EXPECT(least > 35 && most < 135);
            fabric_release(ball);
        }
}
END_TEST

// Of the springs at a modulus of 1, for each unit of area or volume, between even strains along two axes.
static double stiffness_between(const Fabric *fabric, Vec3 first, Vec3 second) {
    double sum = 0;
    for (uint32_t i = 0; i < fabric->edge_count; i++) {
        const FabricEdge *edge = &fabric->edges[i];
        Vec3 run = vec_sub(fabric->positions[edge->particles[0]], fabric->positions[edge->particles[1]]);
        double product = vec_dot(run, first) * vec_dot(run, second) / edge->length;
        sum += edge->weight * product * product;
    }
    return sum / fabric->measure;
}

TEST(springs_have_the_modulus_asked_for_at_any_resolution) {
    const Vec3 x = {1, 0, 0}, z = {0, 0, 1}, slant = {0.6F, 0, 0.8F}, across = {-0.8F, 0, 0.6F};
    for (uint32_t n = 2; n <= 8; n *= 2) {
        FabricForm form = {.type = FORM_GRID, .filled = true, .size = {2, 2, 2}, .segments = {n, n, n}};
        Fabric *grid = build_sound_fabric(&form);
        for (int turned = 0; turned < 2; turned++) {
            double a = stiffness_between(grid, turned ? slant : x, turned ? slant : x);
            double b = stiffness_between(grid, turned ? slant : x, turned ? across : z);
            EXPECT_NEAR(a - b * b / a, 1, 1e-5);
        }
        form.type = FORM_BOX;
        Fabric *box = build_sound_fabric(&form);
        double a = stiffness_between(box, x, x), b = stiffness_between(box, x, z);
        EXPECT_NEAR((a - b) * (a + 2 * b) / (a + b), 1, 1e-5);
        fabric_release(grid), fabric_release(box);
    }
}
END_TEST

// A tube of radius r has a curvature of 1 / r, so to flatten it takes B / 2r² for each unit of area.
TEST(bends_have_the_rigidity_asked_for) {
    enum { SIDES = 40 };
    Soup soup = {0};
    for (int i = 0; i < SIDES; i++) {
        float from = 2 * PI * (float)i / SIDES, to = 2 * PI * (float)(i + 1) / SIDES;
        Vec3 a = {2 * cosf(from), 2 * sinf(from), 0}, b = {2 * cosf(to), 2 * sinf(to), 0};
        soup_add_quad(&soup, a, b, (Vec3){b.x, b.y, 1}, (Vec3){a.x, a.y, 1});
    }
    uint32_t *corners;
    FabricForm form = form_of_soup(&soup, 0, &corners);
    Fabric *tube = build_sound_fabric(&form);
    double energy = 0;
    for (uint32_t i = 0; i < tube->bend_count; i++) {
        float angle = atan2f(tube->bends[i].sine, tube->bends[i].cosine);
        EXPECT(angle > -1e-5F);
        energy += tube->bends[i].weight * angle * angle / 2;
    }
    EXPECT(tube->particle_count == 2 * SIDES && !tube->closed);
    EXPECT_NEAR(energy / tube->area, 1.0 / 8, 1e-3);
    fabric_release(tube), free(corners), array_free(&soup);
}
END_TEST

TEST(cloth_is_welded_and_wound_outward) {
    Random random = {3};
    for (uint32_t round = 0; round < 10; round++) {
        Soup soup = {0};
        uint32_t rings = 3 + round, *corners;
        soup_add_ball(&soup, (Vec3){1, 2, 3}, 0.5F, rings);
        if (round % 2) soup_add_ball(&soup, (Vec3){1, 2, 3}, 0.5F, rings);
        for (uint32_t i = 0; i < soup.count / 3; i++) soup_turn_over(&soup, i, random_below(&random, 9) < round);
        array_push(&soup, (Vec3){9, 9, 9});
        FabricForm form = form_of_soup(&soup, 0, &corners);
        Fabric *skin = build_sound_fabric(&form);
        EXPECT(skin->closed && skin->particle_count == 2 * rings * (rings - 1) + 2);
        EXPECT(skin->triangle_count == 2 * skin->particle_count - 4 && skin->bend_count == skin->edge_count);
        for (uint32_t i = 0; i + 1 < soup.count; i++)
            EXPECT(vec_length(vec_sub(skin->positions[skin->vertex_particles[i]], soup.items[i])) < FABRIC_MIN_EDGE);
        EXPECT(skin->vertex_particles[0] == 0 && skin->vertex_particles[soup.count - 1] == NONE);
        fabric_release(skin), free(corners), array_free(&soup);
    }
}
END_TEST

// Three triangles on one edge, of which one has no area, and a fan that needs more colours than a word has bits.
TEST(awkward_cloth_is_sound) {
    Soup soup = {0};
    const Vec3 fins[] = {{0, 1, 0}, {0, 0, 1}, {0.5F, 0, 0}};
    for (size_t i = 0; i < 3; i++)
        array_push(&soup, (Vec3){0, 0, 0}), array_push(&soup, (Vec3){1, 0, 0}), array_push(&soup, fins[i]);
    for (int i = 0; i < 150; i++) {
        array_push(&soup, (Vec3){0, 5, 0});
        for (int k = 0; k < 2; k++) array_push(&soup, (Vec3){(float)(i + k) / 100, 6, 0});
    }
    uint32_t *corners;
    FabricForm form = form_of_soup(&soup, 0, &corners);
    Fabric *cloth = build_sound_fabric(&form);
    EXPECT(cloth->bend_count == 1 + 149 && cloth->bend_colours.count >= 149);
    fabric_release(cloth), free(corners), array_free(&soup);
}
END_TEST

TEST(bad_forms_are_refused_by_field) {
    const Vec3 points[] = {{0, 0, 0}, {0, 0, 0}, {NAN, 0, 0}};
    expect_refused_form(&(FabricForm){.type = FORM_ROPE, .points = points, .point_count = 1}, "points", "from 2");
    FabricForm form = {.type = FORM_ROPE, .points = points, .point_count = 2, .segments = {1}};
    expect_refused_form(&form, "points", "0 m apart");
    form.point_count = 3;
    expect_refused_form(&form, "points", "number 2");
    form = (FabricForm){.type = FORM_BOX, .filled = true, .size = {1, NAN, 1}, .segments = {1, 1, 0}};
    expect_refused_form(&form, "size", "nan");
    form.size.y = 1;
    expect_refused_form(&form, "segments", "at least 1");
    form.segments[0] = form.segments[1] = form.segments[2] = 65536;
    EXPECT(expect_refused_form(&form, "segments", "cells").over_limit);
    form = (FabricForm){.type = FORM_SPHERE, .filled = true, .radius = 1, .cell_size = 1e-4F};
    expect_refused_form(&form, "cell_size", "cell_size of 0.032 would do");
    form = (FabricForm){.type = FORM_MESH, .points = points, .corners = (uint32_t[]){0, 1, 2}, 2, 1};
    expect_refused_form(&form, "triangles", "names vertex 2");
    form.corners = (uint32_t[]){0, 1, 1};
    expect_refused_form(&form, "triangles", "three corners");
}
END_TEST

TEST(another_size_has_another_digest) {
    FabricForm grid = {.type = FORM_GRID, .size = {1, 0, 2}, .segments = {3, 0, 4}}, other = grid;
    other.size.z = 3;
    Fabric *a = build_sound_fabric(&grid), *b = build_sound_fabric(&other);
    EXPECT(a->digest != b->digest);
    fabric_release(fabric_retain(a)), fabric_release(a), fabric_release(b);
}
END_TEST

static void *spoilt_copy(Random *random, const void *table, size_t bytes) {
    if (!table || bytes < sizeof(uint32_t)) return NULL;
    uint32_t *words = memcpy(memory_allocate(bytes, 1), table, bytes), count = (uint32_t)(bytes / sizeof *words);
    const uint32_t odd[] = {0, 1, NONE, 0x7f800000, words[random_below(random, count)], random_below(random, NONE)};
    if (random_below(random, 3) == 0) words[random_below(random, count)] = odd[random_below(random, COUNT_OF(odd))];
    return words;
}

TEST(spoilt_tables_are_refused_or_sound) {
    Random random = {4};
    uint32_t refused = 0;
    for (uint32_t round = 0; round < 600; round++) {
        FabricForm form = {.type = round % 2 ? FORM_GRID : FORM_BOX, .filled = true, {1, 1, 1}, {2, 1, 2}};
        ShapeError error;
        Fabric *whole = fabric_build(&form, NULL, &error);
        FabricTables tables = fabric_tables(whole);
        size_t corners = (size_t)tables.element_count * corners_per_element(tables.kind);
        tables.positions = spoilt_copy(&random, tables.positions, tables.particle_count * sizeof(Vec3));
        tables.uvs = spoilt_copy(&random, tables.uvs, tables.particle_count * sizeof(FabricUv));
        tables.corners = spoilt_copy(&random, tables.corners, corners * sizeof(uint32_t));
        tables.particle_count -= round % 50 == 0;
        Fabric *fabric = fabric_restore(&tables, &error);
        refused += !fabric;
        for (uint32_t i = 0; fabric && i < fabric->particle_count; i++) EXPECT(fabric->shares[i] > 0);
        for (uint32_t i = 0; fabric && i < fabric->edge_count; i++) EXPECT(isnormal(fabric->edges[i].weight));
        for (uint32_t i = 0; fabric && i < fabric->bend_count; i++) EXPECT(isnormal(fabric->bends[i].weight));
        free((void *)tables.positions), free((void *)tables.uvs), free((void *)tables.corners);
        fabric_release(fabric), fabric_release(whole);
    }
    EXPECT(refused > 100 && refused < 500);
}
END_TEST
