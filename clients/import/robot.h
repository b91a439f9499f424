// A robot as its file has it: a tree of links. Lengths are in metres, and every frame has been turned to have +Y
// where the file has +Z.
#pragma once

#include "clients/import/inertia.h"
#include "clients/import/outline.h"
#include "clients/import/robot_meshes.h"

typedef enum { PAIR_FIXED, PAIR_TURN, PAIR_SLIDE, PAIR_PLANAR, PAIR_BALL, PAIR_FLOATING } PairType;

// One of the file's joints. Here a "joint" is the scene's, which may stand for several of these.
typedef struct {
    PairType type;
    const char *name;
    size_t line;
    Pose origin; // of the child, in the parent's frame
    Vec3 axis;   // a unit vector in the child's frame
    bool limited;
    double low, high;
    double effort, velocity; // 0 for no limit
    double damping, friction;
} Pair;

typedef struct {
    Pose pose;     // in its link's frame
    Shape *shape;  // NULL for a mesh
    uint32_t mesh; // among the robot's, once it has been read
    Entry *source; // a mesh's element
    Precise scale; // a mesh's, along the file's axes
} Solid;

typedef struct {
    const char *name;
    size_t line;
    Inertia inertia; // in its own frame; nothing if it is massless
    uint32_t first_solid, solid_count;
    uint32_t parent; // NONE for the root
    Pair pair;       // to its parent
    // With every joint at zero, in the frame of the root.
    Position position;
    Quat rotation;
} Link;

typedef struct {
    Array(Link) links; // the root first, and each after its parent
    Array(Solid) solids;
    RobotMeshes meshes;
} Robot;

// The robot borrows from the outline. Its meshes are not read yet. Free it even on failure.
bool robot_from_urdf(Robot *robot, Outline *outline, const Options *options, Notes *notes, Problem *problem);
void robot_free(Robot *robot);

// The frame of `link` in that of `base`, with every joint at zero.
static inline Pose link_pose_in(const Link *base, const Link *link) {
    if (link == base) return POSE_IDENTITY;
    return (Pose){quat_unrotate(base->rotation, position_sub(link->position, base->position)),
                  quat_multiply(quat_inverse(base->rotation), link->rotation)};
}
