#include "clients/import/polygon.h"
#include "tests/support/test.h"

enum { MAX_CORNERS = 200 };

typedef struct {
    double flat[MAX_CORNERS][2];
    uint32_t count;
} Outline;

static void add(Outline *outline, double u, double v) {
    outline->flat[outline->count][0] = u;
    outline->flat[outline->count++][1] = v;
}

// Triangles that all run as the outline does, and add up to its area, cover it exactly once.
static void expect_covered(const Outline *outline, int round, double area, double least_area) {
    double points[MAX_CORNERS][3];
    uint32_t triangles[MAX_CORNERS][3], count = outline->count;
    // Each round starts at another corner, in another tilted plane.
    for (uint32_t i = 0; i < count; i++) {
        const double *flat = outline->flat[(i + (uint32_t)round) % count];
        points[i][round % 3] = round % 2 ? flat[0] : -flat[0];
        points[i][(round + 1) % 3] = flat[1];
        points[i][(round + 2) % 3] = 7 + flat[0] / 4 - flat[1] / 2;
    }
    EXPECT(polygon_triangulate((const double(*)[3])points, count, triangles));
    double sum = 0;
    for (uint32_t i = 0; i + 2 < count; i++) {
        const double *a = outline->flat[(triangles[i][0] + (uint32_t)round) % count];
        const double *b = outline->flat[(triangles[i][1] + (uint32_t)round) % count];
        const double *c = outline->flat[(triangles[i][2] + (uint32_t)round) % count];
        double part = ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
        EXPECT(part >= least_area);
        sum += part;
    }
    EXPECT_NEAR(sum, area, 1e-9);
}

TEST(stars_are_covered) {
    Random random = {1};
    for (int round = 0; round < 500; round++) {
        Outline outline = {0};
        uint32_t count = 4 + random_below(&random, 60);
        double step = 2 * M_PI / count, area = 0, radii[MAX_CORNERS] = {0};
        for (uint32_t i = 0; i < count; i++) radii[i] = random_between(&random, 0.1F, 5);
        for (uint32_t i = 0; i < count; i++) {
            add(&outline, radii[i] * cos(i * step), radii[i] * sin(i * step));
            area += radii[i] * radii[(i + 1) % count] * sin(step) / 2;
        }
        expect_covered(&outline, round, area, 1e-12);
    }
}

// Like the sides of stairs: many corners lie in line with others.
TEST(skylines_are_covered_without_flat_triangles) {
    Random random = {2};
    for (int round = 0; round < 2000; round++) {
        Outline outline = {0};
        uint32_t width = 1 + random_below(&random, 20), before = 0, area = 0;
        for (uint32_t x = 0; x <= width; x++) add(&outline, x, 0);
        for (uint32_t x = width; x > 0; x--) {
            uint32_t height = 1 + random_below(&random, 4);
            if (height != before) add(&outline, x, height);
            add(&outline, x - 1, height);
            area += before = height;
        }
        expect_covered(&outline, round, area, 0.5);
    }
}

TEST(a_hole_and_repeated_corners_are_kept_clear) {
    const Outline frame = {{{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}}, 10};
    const Outline stutter = {{{0, 0}, {0, 0}, {4, 0}, {4, 4}, {2, 1}, {2, 1}, {0, 4}}, 7};
    const Outline line = {{{0, 0}, {1, 0}, {2, 0}, {3, 0}}, 4};
    for (int round = 0; round < 30; round++) {
        expect_covered(&frame, round, 16 - 4, 0.5);
        expect_covered(&stutter, round, 16 - 6, 0);
        expect_covered(&line, round, 0, 0);
    }
}
