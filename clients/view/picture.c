#include "clients/view/picture.h"

#include <string.h>

void mesh_free(Mesh *mesh) {
    array_free(&mesh->vertices);
    array_free(&mesh->indices);
}

void mesh_weave(Mesh *mesh, uint32_t rows, uint32_t columns) {
    uint32_t first = mesh->vertices.count - rows * columns;
    for (uint32_t row = 0; row + 1 < rows; row++)
        for (uint32_t column = 0; column + 1 < columns; column++) {
            uint32_t here = first + row * columns + column, below = here + columns;
            const uint32_t corners[] = {here, below, here + 1, here + 1, below, below + 1};
            for (size_t i = 0; i < COUNT_OF(corners); i++) array_push(&mesh->indices, corners[i]);
        }
}

void picture_begin(Picture *picture, Camera camera) {
    picture->camera = camera;
    picture->solids.count = picture->lines.count = picture->labels.count = 0;
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return size == 0 || memcmp(a, b, size) == 0;
}

bool picture_equals(const Picture *a, const Picture *b) {
    if (a->solids.count != b->solids.count || a->lines.count != b->lines.count || a->labels.count != b->labels.count)
        return false;
    for (uint32_t i = 0; i < a->solids.count; i++) {
        const Solid *one = &a->solids.items[i], *other = &b->solids.items[i];
        if (one->form != other->form || one->mesh != other->mesh || one->reach != other->reach ||
            one->edition != other->edition || !same_bytes(&one->instance, &other->instance, sizeof(Instance)))
            return false;
    }
    return same_bytes(&a->camera, &b->camera, offsetof(Camera, placed)) &&
           same_bytes(a->lines.items, b->lines.items, a->lines.count * sizeof(Line)) &&
           same_bytes(a->labels.items, b->labels.items, a->labels.count * sizeof(Label));
}

void picture_free(Picture *picture) {
    array_free(&picture->solids);
    array_free(&picture->lines);
    array_free(&picture->labels);
}
