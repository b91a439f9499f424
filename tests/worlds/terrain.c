#include "tests/worlds/terrain.h"

#include "daemon/base/array.h"
#include "daemon/geometry/mesh.h"

Shape *terrain_shape(ShapeType type, uint32_t cells, float (*height)(float x, float z)) {
    uint32_t side = cells + 1;
    float half = (float)cells / 4;
    Array(Vec3) vertices = {0};
    Array(float) heights = {0};
    IndexArray corners = {0};
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t row = i / side, column = i % side;
        float x = (float)column / 2, z = (float)row / 2, y = height(x - half, z - half);
        array_push(&heights, y);
        array_push(&vertices, (Vec3){x, y, z});
        const uint32_t cell[] = {i, i + side, i + 1, i + 1, i + side, i + side + 1};
        for (int k = 0; k < 6 && row < cells && column < cells; k++) array_push(&corners, cell[k]);
    }
    ShapeError error;
    Shape *shape = type == SHAPE_MESH
                       ? shape_mesh(vertices.items, vertices.count, corners.items, corners.count / 3, &error)
                       : shape_heightfield(&(HeightSamples){side, side, 0.5F, 0.5F, heights.items, NULL, NULL}, &error);
    array_free(&vertices);
    array_free(&heights);
    array_free(&corners);
    return shape;
}
