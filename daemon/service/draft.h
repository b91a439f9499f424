// Additions to a realm, checked in full before any of them is made. So a command that is refused leaves nothing behind.
//
//     Draft draft = draft_begin(realm, builds, refusal);
//     bool sound = draft_body(&draft, params);
//     if (sound) draft_commit(&draft);
//     draft_free(&draft);
#pragma once

#include "daemon/service/builds.h"
#include "daemon/service/realm.h"
#include "schemas/params.h"

typedef struct {
    BodyDef def; // without the pointer to its colliders
    uint32_t first_collider;
    Text name;
    const msgpack_object *user_data;
    BodyId id; // once committed
} DraftBody;

typedef struct {
    JointDef def;
    uint32_t new_a, new_b; // indices of the draft's own bodies, or NONE
    Text name;
    JointId id; // once committed
} DraftJoint;

typedef struct {
    Realm *realm;
    const Builds *builds;
    Refusal *refusal;
    bool has_settings;
    WorldSettings settings;
    Directory layers;   // new ones; the values are the indices that they will have
    Directory surfaces; // new and changed ones, likewise
    Array(Surface) surface_values;
    uint32_t new_surfaces;
    Directory shape_names;
    Array(Shape *) named_shapes;
    Array(Shape *) primitives; // the draft has a reference to each
    Map primitive_of_size;
    uint64_t dropped_triangles;        // of the meshes given, for having no area
    Directory body_names, joint_names; // the values are indices in the arrays below
    Array(ColliderDef) colliders;
    Array(DraftBody) bodies;
    Array(DraftJoint) joints;
} Draft;

Draft draft_begin(Realm *realm, const Builds *builds, Refusal *refusal);
// It cannot fail.
void draft_commit(Draft *draft);
void draft_free(Draft *draft);

// These return false, or NULL, with the refusal filled.

bool draft_scene(Draft *draft, const msgpack_object *scene);
bool draft_body(Draft *draft, const BodyParams *params);
bool draft_joint(Draft *draft, const JointParams *params);

// A layer comes into being when it is first named.
bool draft_layer(Draft *draft, Text name, const char *field, uint32_t *index);
bool draft_surface(Draft *draft, Text name, uint32_t *index);
// `shape` is a name or a map. The result is lent.
Shape *draft_shape(Draft *draft, const msgpack_object *shape);

// Appends the colliders that `colliders` or `shape` gives, if either does. The one that `shape` gives takes from `lone`
// whatever the params leave out.
bool draft_colliders(Draft *draft, const BodyParams *params, ColliderDef lone);

// Refuses colliders that a body of this type cannot carry, and sets `culprit` to the one at fault, or NONE.
bool check_colliders(BodyType type, const ColliderDef *colliders, uint32_t count, bool mass_given, uint32_t *culprit,
                     Refusal *refusal);
// Refuses a velocity, or sleep, that a body of this type cannot have.
bool check_motion(BodyType type, const BodyParams *params, Refusal *refusal);
