// Followers. Leaders and followers form a graph without cycles, and only what is downstream of a move is visited.
#pragma once

#include "daemon/base/graph.h"
#include "daemon/base/slots.h"
#include "daemon/physics/body/body.h"

typedef struct {
    double wake_due; // the odometer reading at which it next wakes its riders
    uint32_t body;
    uint32_t carrier; // the first body up its chain that follows no position; or 0
    FollowDef def;
    // These three are scratch.
    bool reached;
    uint32_t waiting; // for so many of its leaders
    Placement next;   // at the end of this tick
} Follow;

typedef struct {
    Slots slots;
    Array(Follow) records;
    Graph graph; // edge 2 * record leads to the follower from its position's leader, and the next from its rotation's
    IndexArray reached, ordered, bereaved; // scratch: followers' bodies
    bool settling;
} Follows;

// Gives followers the velocities that take them where their leaders are heading, and later puts them where those got.
void follows_begin_tick(World *world);
void follows_end_tick(World *world, struct Worker *worker);
// For what moves a body later in the tick: the second places again the followers of all that were given to the first.
void follows_fall_behind(World *world, uint32_t leader);
void follows_catch_up(World *world, struct Worker *worker);
// Call it when a body has a new pose or a new type.
void follows_settle(World *world, uint32_t body);
void follows_forget_body(World *world, uint32_t body);
// Whether one of two bodies carries the other.
bool follow_binds(const World *world, uint32_t a, uint32_t b);
bool follow_carries(const World *world, uint32_t carrier, uint32_t body);

// look.c

// The rotation that points `forward` along `direction`. Both, and `up`, are of unit length.
Quat look_rotation(Vec3 forward, Vec3 direction, Vec3 up);
// Where a follower belongs, with its leaders as they now are.
Placement follow_place(const World *world, uint32_t body);
