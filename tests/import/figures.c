#include "tests/import/figures.h"

#include "tests/import/shell.h"
#include "tests/support/test.h"

#include <stdio.h>

static void add_triangle(Figures *figures, const json_t *vertices, const json_t *corners) {
    double p[3][3], normal[3];
    for (size_t corner = 0; corner < 3; corner++) {
        json_t *vertex = json_array_get(vertices, (size_t)json_integer_value(json_array_get(corners, corner)));
        EXPECT(json_unpack(vertex, "[FFF!]", &p[corner][0], &p[corner][1], &p[corner][2]) == 0);
        for (int axis = 0; axis < 3; axis++) {
            figures->low[axis] = fmin(figures->low[axis], p[corner][axis]);
            figures->high[axis] = fmax(figures->high[axis], p[corner][axis]);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        normal[axis] = (p[1][u] - p[0][u]) * (p[2][v] - p[0][v]) - (p[1][v] - p[0][v]) * (p[2][u] - p[0][u]);
        figures->volume += normal[axis] * p[0][axis] / 6;
    }
    figures->area += sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]) / 2;
}

const json_t *import_scene(const char *file, const char *flags) {
    char command[256];
    snprintf(command, sizeof command, "atoll-import '%s' %s", file, flags);
    return shell_json(command);
}

Figures figures_of(const char *file) {
    return figures_of_scene(import_scene(file, ""));
}

Figures figures_of_scene(const json_t *scene) {
    const json_t *shape = json_at(scene, "bodies.0.shape");
    if (!shape) shape = json_at(scene, "bodies.0.colliders.0.shape");
    const json_t *vertices = json_object_get(shape, "vertices"), *triangles = json_object_get(shape, "triangles");
    Figures figures = {.vertices = json_array_size(vertices),
                       .triangles = json_array_size(triangles),
                       .low = {INFINITY, INFINITY, INFINITY},
                       .high = {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < figures.triangles; i++) add_triangle(&figures, vertices, json_array_get(triangles, i));
    return figures;
}

void expect_tetrahedron(const char *file) {
    Figures figures = figures_of(file);
    EXPECT(figures.vertices == 4 && figures.triangles == 4);
    EXPECT_NEAR(figures.volume, 1.0 / 6, 1e-7);
    EXPECT_NEAR(figures.area, 1.5 + sqrt(3) / 2, 1e-7);
}
