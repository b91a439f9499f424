// Part of physics.h: why two bodies do not collide.
#pragma once

#include "daemon/physics/api/world.h"

// Each is a step nearer to a collision than the one before.
typedef enum {
    OBSTACLE_NO_COLLIDERS,
    // The rules at the head of collider.h, which hold wherever the colliders are.
    OBSTACLE_SAME_BODY,
    OBSTACLE_DISABLED,
    OBSTACLE_CHANNEL,
    OBSTACLE_BOTH_STATIC,
    OBSTACLE_BOTH_MESHES,
    OBSTACLE_LAYERS,
    OBSTACLE_GROUPS,
    OBSTACLE_JOINT,
    OBSTACLE_PAIR_BLOCK,
    OBSTACLE_TAG,
    OBSTACLE_SENSOR,
    OBSTACLE_FOLLOWER,
    OBSTACLE_NOT_DYNAMIC,
    OBSTACLE_GHOST,
    OBSTACLE_STEERED,
    // For colliders that are solid to each other, as they now stand.
    OBSTACLE_APART,
    OBSTACLE_MESH_BACK,
    OBSTACLE_LIQUID,
    OBSTACLE_ONE_WAY,
    OBSTACLE_ASLEEP, // they touch, but have never been paired, and neither is awake
    OBSTACLE_MAX_PAIRS,
    OBSTACLE_NONE,
} Obstacle;

#define ANY_COLLIDER UINT32_MAX

typedef struct {
    BodyId bodies[2];      // different ones
    uint32_t colliders[2]; // indices within them, or ANY_COLLIDER
    uint64_t work_limit;   // in a query's units
} ObstacleQuestion;

typedef struct {
    Obstacle obstacle;
    uint32_t colliders[2]; // that it is about
    float distance;        // between those: 0 if they overlap, and infinite if that is not known
    JointId joint;         // of OBSTACLE_JOINT
    bool senses[2];        // whether each would sense the other
    bool may_tunnel;       // without `ccd`, they are fast enough to pass through each other within a tick
} ObstacleFinding;

// Of the colliders that meet, it tells of the two that come nearest to colliding. If none meet, it tells of the closest
// two that are solid to each other, or else of the closest two. Returns false if that is too much work.
bool bodies_find_obstacle(const World *world, const ObstacleQuestion *question, ObstacleFinding *finding);
