#include "daemon/service/realm/library.h"

#include "daemon/base/copy.h"
#include "daemon/geometry/mesh.h"

#include <string.h>

bool shapes_equal(const Shape *a, const Shape *b) {
    if (a == b) return true;
    if (a->digest != b->digest || a->type != b->type) return false;
    if (a->mesh) return mesh_equal(a->mesh, b->mesh);
    if (a->type != SHAPE_HULL)
        return a->radius == b->radius && a->cylinder_radius == b->cylinder_radius && a->half_height == b->half_height &&
               vec_is_zero(vec_sub(a->half_extents, b->half_extents));
    ShapeSurface first = shape_surface(a), second = shape_surface(b);
    return first.vertex_count == second.vertex_count && first.triangle_count == second.triangle_count &&
           memcmp(first.vertices, second.vertices, first.vertex_count * sizeof(Vec3)) == 0 &&
           memcmp(first.corners, second.corners, first.triangle_count * sizeof(uint32_t[3])) == 0;
}

Shape *library_find(const Library *library, uint64_t id) {
    uint32_t index = map_get(&library->by_id, id);
    return index == NONE ? NULL : library->entries.items[index].shape;
}

static uint32_t index_of(const Library *library, const Shape *shape) {
    return map_get(&library->by_address, (uintptr_t)shape);
}

uint64_t library_id(const Library *library, const Shape *shape) {
    return library->entries.items[index_of(library, shape)].id;
}

static uint64_t choose_id(Library *library, Shape *shape) {
    if (!shape->id) return shape->id = ++library->last_id;
    if (library->renumbers || library_find(library, shape->id)) return ++library->last_id;
    if (library->last_id < shape->id) library->last_id = shape->id;
    return shape->id;
}

Shape *library_use(Library *library, Shape *shape) {
    uint32_t index = index_of(library, shape), twin = map_get(&library->by_digest, shape->digest);
    if (index == NONE && twin != NONE && shapes_equal(library->entries.items[twin].shape, shape)) index = twin;
    if (index == NONE) {
        uint64_t id = choose_id(library, shape);
        index = library->entries.count;
        array_push(&library->entries, (LibraryEntry){shape_retain(shape), id, 0});
        map_set(&library->by_address, (uintptr_t)shape, index);
        map_set(&library->by_id, id, index);
        if (twin == NONE) map_set(&library->by_digest, shape->digest, index);
    }
    library->entries.items[index].uses++;
    return library->entries.items[index].shape;
}

void library_release(Library *library, const Shape *shape) {
    uint32_t index = index_of(library, shape), last = library->entries.count - 1;
    LibraryEntry *entry = &library->entries.items[index];
    if (--entry->uses > 0) return;
    LibraryEntry moved = library->entries.items[last];
    bool lists_digest = map_get(&library->by_digest, shape->digest) == index;
    map_set(&library->by_address, (uintptr_t)moved.shape, index);
    map_set(&library->by_id, moved.id, index);
    if (map_get(&library->by_digest, moved.shape->digest) == last)
        map_set(&library->by_digest, moved.shape->digest, index);
    map_remove(&library->by_address, (uintptr_t)shape);
    map_remove(&library->by_id, entry->id);
    if (lists_digest) map_remove(&library->by_digest, shape->digest);
    shape_release(entry->shape);
    array_remove(&library->entries, index);
}

static Shape *shape_at(const Library *library, uint32_t index) {
    return index < library->entries.count ? library->entries.items[index].shape : NULL;
}

void library_copy(Library *to, const Library *from) {
    for (uint32_t i = 0; i < to->entries.count || i < from->entries.count; i++)
        shape_exchange(shape_at(to, i), shape_at(from, i));
    array_copy(&to->entries, &from->entries);
    map_copy(&to->by_address, &from->by_address);
    map_copy(&to->by_id, &from->by_id);
    map_copy(&to->by_digest, &from->by_digest);
    to->last_id = from->last_id;
}

size_t library_bytes(const Library *library) {
    return array_bytes(&library->entries) + map_bytes(&library->by_address) + map_bytes(&library->by_id) +
           map_bytes(&library->by_digest);
}

void library_free(Library *library) {
    for (uint32_t i = 0; i < library->entries.count; i++) shape_release(library->entries.items[i].shape);
    array_free(&library->entries);
    map_free(&library->by_address);
    map_free(&library->by_id);
    map_free(&library->by_digest);
}
