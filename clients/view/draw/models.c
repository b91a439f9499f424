#include "clients/view/draw/models.h"

// A bevelled face has a rim that leans halfway over to the next face's.
static void add_face(Mesh *mesh, Vec3 out, Vec3 right, bool bevelled) {
    Vec3 down = vec_cross(right, out);
    uint32_t across = bevelled ? 4 : 2;
    for (uint32_t row = 0; row < across; row++)
        for (uint32_t column = 0; column < across; column++) {
            Vec3 sideways = vec_scale(right, column < across / 2 ? -1 : 1);
            Vec3 downward = vec_scale(down, row < across / 2 ? -1 : 1), normal = out;
            if (bevelled && column % 3 == 0) normal = vec_add(normal, sideways);
            if (bevelled && row % 3 == 0) normal = vec_add(normal, downward);
            Vertex vertex = {.anchor = vec_add(out, vec_add(sideways, downward)), .normal = vec_normalize(normal)};
            array_push(&mesh->vertices, vertex);
        }
    mesh_weave(mesh, across, across);
}

// A circle about Y, whose normals lean `angle` away from +Y.
static void add_ring(Mesh *mesh, uint32_t sides, float radius, float height, float angle) {
    for (uint32_t side = 0; side <= sides; side++) {
        float around = 2 * PI * (float)(side % sides) / (float)sides, x = sinf(around), z = cosf(around);
        Vertex vertex = {.anchor = {radius * x, height, radius * z},
                         .normal = {sinf(angle) * x, cosf(angle), sinf(angle) * z}};
        array_push(&mesh->vertices, vertex);
    }
}

Mesh model_build(Form form, int detail) {
    static const uint32_t sides_by_detail[DETAILS] = {6, 12, 24, 56};
    uint32_t sides = sides_by_detail[detail];
    Mesh mesh = {0};
    if (form == FORM_BOX) {
        const Vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        for (int face = 0; face < 6; face++)
            add_face(&mesh, vec_scale(axes[face % 3], face < 3 ? 1 : -1), axes[(face + 1) % 3], detail >= 2);
        return mesh;
    }
    // Each end is a quarter turn of normals: a dome, or a cylinder's bevel about its flat cap.
    bool capped = form == FORM_CYLINDER;
    uint32_t steps = capped ? 1 + (detail >= 2) : sides / 4;
    if (capped) add_ring(&mesh, sides, 0, 1, 0);
    for (uint32_t end = 0; end < 2; end++)
        for (uint32_t step = 0; step <= steps; step++)
            add_ring(&mesh, sides, capped, end ? -1 : 1, PI / 2 * ((float)end + (float)step / (float)steps));
    if (capped) add_ring(&mesh, sides, 0, -1, PI);
    mesh_weave(&mesh, mesh.vertices.count / (sides + 1), sides + 1);
    return mesh;
}
