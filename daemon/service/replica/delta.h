// What takes a replica from one of its source's stamps, or from any later one, to a newer.
//
// It gives each body that has changed since as that now is, so it needs nothing of the deltas in between. It leaves out
// the bodies whose last known cells are outside its region: a replica drops those by itself.
#pragma once

#include "daemon/service/realm/realm.h"
#include "daemon/service/replica/bookmark.h"
#include "daemon/service/replica/bytes.h"
#include "schemas/params_replica.h"

enum { DELTA_FORMAT = 1 };

// Every name in these is an index in the delta's `names`. So are a collider's surfaces, layer and tag.

typedef struct {
    uint32_t name;
    uint64_t collides; // a bit for each of the delta's layers
} DeltaLayer;

typedef struct {
    uint32_t a, b, rule;
} DeltaTagRule;

typedef struct {
    uint32_t name;
    Surface surface;
    Directory tags, properties;
} DeltaSurface;

typedef struct {
    BodyState state; // its `asleep` is unused
    uint32_t slot;
    bool gone, has_cells;
    Cells cells;
    uint32_t structure; // an index, or NONE if the replica has that already
} DeltaBody;

typedef struct {
    bool is_static, ghost;
    bool keeps_shapes; // the replica has them
    uint32_t name;     // or NONE
    uint32_t layer;
    float mass;
    Vec3 centre; // of mass
    Text user_data;
    uint32_t first_collider, collider_count;
} DeltaStructure;

typedef struct {
    ColliderDef def; // without its pointers; its layer is NONE if that is the body's
    uint32_t shape, first_material;
} DeltaCollider;

// A zeroed Delta is empty. It borrows from the bytes that it was read from.
typedef struct {
    Bookmark to;
    uint64_t from; // a stamp; with 0 it replaces all that the replica has
    Cells assumed; // the replica must have the bodies in these
    uint64_t tick;
    float tick_rate, time_scale;
    Vec3 gravity;
    Directory names;       // "default" is the first
    Array(Shape *) shapes; // with a reference to each
    Array(DeltaLayer) layers;
    Array(DeltaTagRule) tag_rules;
    Array(DeltaSurface) surfaces;
    Array(DeltaBody) bodies; // by rising slot
    Array(DeltaStructure) structures;
    Array(DeltaCollider) colliders;
    IndexArray materials;
} Delta;

static inline bool body_is_moving(const BodyState *state) {
    return !vec_is_zero(state->velocity) || !vec_is_zero(state->angular_velocity);
}

static inline int delta_compare_bodies(const void *first, const void *second) {
    uint32_t a = ((const DeltaBody *)first)->slot, b = ((const DeltaBody *)second)->slot;
    return (a > b) - (a < b);
}

// Among the first `count` bodies. NULL for a slot that they do not list.
static inline DeltaBody *delta_find_body(const Delta *delta, uint32_t count, uint32_t slot) {
    if (count == 0) return NULL;
    return bsearch(&(DeltaBody){.slot = slot}, delta->bodies.items, count, sizeof(DeltaBody), delta_compare_bodies);
}

void delta_write(Delta *delta, msgpack_sbuffer *out);
// Takes any bytes at all. Every number in what it accepts is in range, and every index.
bool delta_read(Delta *delta, const char *bytes, size_t size, Refusal *refusal);
// Whether delta_read would build a shape, which can take far longer than so few bytes suggest.
bool delta_has_shapes(const char *bytes, size_t size);
// Whether or not it was read whole.
void delta_free(Delta *delta);
void delta_free_surface(DeltaSurface *surface);

void delta_pass_region(Bytes *bytes, Cells *region);
// For delta_write and delta_read. Reading gives one reference, or NULL at a fault.
Shape *delta_pass_shape(Bytes *bytes, Shape *shape);
// About how many bytes that takes.
size_t delta_shape_size(const Shape *shape);
