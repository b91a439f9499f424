// A ragdoll, from DayZ's .ragdoll text. Everything is in the model's frame.
#pragma once

#include "clients/import/options.h"
#include "clients/import/outline.h"
#include "daemon/geometry/shape.h"

typedef struct {
    Shape *shape; // a sphere or a capsule
    Pose pose;
    uint32_t surface; // NONE for the default
} Flesh;

typedef struct {
    uint32_t parent; // NONE for the root
    uint32_t first_flesh, flesh_count;
    double mass;
    Vec3 centre;

    // Its joint to its parent.
    Vec3 pivot;
    Quat frame;
    bool limited;
    double low[3], high[3];    // rad
    double friction;           // N·m
    double stiffness, damping; // negative if the file gives none
} Bone;

typedef struct {
    Array(Bone) bones; // the root first, and each after its parent
    Names names;       // of the bones
    Array(Flesh) flesh;
    Names surfaces;
    double mass;
} Skeleton;

// Free it even on failure.
bool skeleton_from_outline(Skeleton *skeleton, Outline *outline, const Options *options, Notes *notes,
                           Problem *problem);
void skeleton_free(Skeleton *skeleton);

// Writes the whole scene.
void skeleton_pack(msgpack_packer *out, const Skeleton *skeleton, const Options *options);
