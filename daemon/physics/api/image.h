// A world as an image, and back. Only what saves and opens files needs this, so physics.h leaves it out.
#pragma once

#include "daemon/base/image.h"
#include "daemon/base/map.h"
#include "daemon/physics/physics.h"

#include <string.h>

// m: further than a body, or anything that it carries or leads, can get.
#define IMAGE_REACH 1e12
// m/s or rad/s: a kinematic body may be sent that far in one tick.
#define IMAGE_SPEED 1e17
// Well below the ids of a cosmetic world's shapes.
#define IMAGE_LAST_SHAPE_ID 1e14

// NULL has none.
static inline Bytes bytes_of(const void *items, size_t count, size_t size) {
    return (Bytes){items, items ? (uint32_t)(count * size) : 0};
}

// A copy that has any alignment, and lasts as long as the image.
static inline const void *image_align(Image *image, Bytes bytes) {
    void *copy = image_allocate(image, bytes.size, 1);
    return bytes.size ? memcpy(copy, bytes.data, bytes.size) : copy;
}

// The shapes of an image, which its tables give by row. It has a reference to each. A zeroed ShapeList is empty.
typedef struct {
    Array(Shape *) shapes;
    Map row_of_address;
} ShapeList;

// Finds a shape's row, or adds it.
uint32_t shape_list_row(ShapeList *list, Shape *shape);
void shape_list_free(ShapeList *list);

// `ids` has one for each, or is NULL.
void shapes_export(const ShapeList *list, const uint64_t *ids, Image *image);
// Builds them all, with their ids.
bool shapes_import(ShapeList *list, Image *image);

// With its caches. It adds the colliders' shapes to `shapes`.
void world_export(const World *world, Image *image, ShapeList *shapes);

// Fills a new world that has no event sink. It trusts nothing, and after a fault the world is fit only to be destroyed.
// If the image has this engine's caches, the world goes on exactly as the first would. Otherwise its contacts are found
// afresh.
bool world_import(World *world, Image *image, const ShapeList *shapes);

// For checking what is kept outside the world against it.
uint32_t world_surface_count(const World *world);
bool joint_was_destroyed(const World *world, JointId id);

// An id that has yet to be given out would come to mean something else.
static inline bool body_is_or_was(const World *world, BodyId id) {
    return body_exists(world, id) || body_was_destroyed(world, id);
}
