// What takes a replica from one of its source's stamps, or from any later one, to a newer.
//
// It gives each body that has changed since as that now is, so it needs nothing of the deltas in between. It leaves out
// the bodies whose last known cells are outside its region: a replica drops those by itself.
#pragma once

#include "daemon/service/realm/realm.h"
#include "daemon/service/replica/bytes.h"
#include "daemon/service/replica/cells.h"
#include "schemas/params_replica.h"

enum { DELTA_FORMAT = 1 };

// All that a source needs to know of a replica. A zeroed one has had nothing.
typedef struct {
    uint64_t lineage, stamp; // of the source's ledger
    uint64_t edition;        // of its catalog
    Cells region;
} Bookmark;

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

// A zeroed Delta is empty. It borrows from the world or the bytes that it was made of.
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

static inline bool is_regional(const Bookmark *bookmark) {
    return !cells_equal(bookmark->region, ALL_CELLS);
}

static inline bool body_is_moving(const BodyState *state) {
    return !vec_is_zero(state->velocity) || !vec_is_zero(state->angular_velocity);
}

// Refuses one that would be too large, or would take more than about so many nanoseconds to gather and to write.
bool delta_gather(Delta *delta, Realm *realm, Bookmark since, Cells region, uint64_t time, Refusal *refusal);
void delta_write(Delta *delta, msgpack_sbuffer *out);
// Takes any bytes at all. Every number in what it accepts is in range, and every index.
bool delta_read(Delta *delta, const char *bytes, size_t size, Refusal *refusal);
// Whether or not those succeeded.
void delta_free(Delta *delta);

bool delta_refuse_size(Refusal *refusal);

void delta_pass_region(Bytes *bytes, Cells *region);
// For delta_write and delta_read. Reading gives one reference, or NULL at a fault.
Shape *delta_pass_shape(Bytes *bytes, Shape *shape);
// About how many bytes that takes.
size_t delta_shape_size(const Shape *shape);
