// Decides which bodies and joints a robot's links become.
#pragma once

#include "clients/import/chain.h"

// Links that move as one.
typedef struct {
    uint32_t link;    // whose name and frame it has
    uint32_t top;     // the link whose pair leads to its parent
    IndexArray links; // all of them
    uint32_t parent;  // a part; NONE for the root
    uint32_t children, collider_count;
    bool has_mass, has_solids;
    bool is_body;    // otherwise it is inside a joint, or is left out
    Inertia inertia; // in its frame

    // From the part's nearest ancestor that is a body.
    uint32_t base;
    Chain chain;
    uint32_t pair_count;
    const Link *first; // it has the first of those pairs
} Part;

typedef struct {
    Array(Part) parts;     // the root first, and each after its parent
    const char *root_type; // every other body is dynamic
    uint32_t body_count, joint_count;
    double mass;
} Assembly;

// It reads the robot's meshes too, since their form depends on what carries them. Free it even on failure.
bool assembly_from_robot(Assembly *assembly, Robot *robot, const Options *options, Notes *notes, Problem *problem);
void assembly_free(Assembly *assembly);

static inline bool part_has_joint(const Part *part) {
    return part->is_body && part->first && part->first->pair.type != PAIR_FLOATING;
}

// Writes the whole scene.
void robot_pack(msgpack_packer *out, const Robot *robot, const Assembly *assembly, const Options *options);
