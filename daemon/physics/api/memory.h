// Part of physics.h: all that one dynamic body carries from tick to tick, to be read and set exactly.
#pragma once

#include "daemon/base/array.h"
#include "daemon/physics/api/body.h"
#include "daemon/physics/api/wheel.h"

typedef struct {
    Position position;
    Quat rotation;
    Vec3 velocity, angular_velocity;
    float still_time;
    bool asleep;
} BodyMotion;

typedef struct {
    BodyId wheel;
    WheelMotion motion;
    uint8_t colour; // its turn in the solver
    // What its WheelReading comes from.
    uint32_t surface;
    Vec3 normal, arm, forward;
    float effort[6];
} WheelMemory;

// A manifold with a body that is not dynamic. Any finite numbers are safe.
typedef struct {
    BodyId other;
    uint16_t collider, other_collider; // their indices within the bodies
    double trust;                      // m: how much further they may move before it is found afresh
    uint32_t cache[3];
    uint8_t colour, point_count, material;
    float frame[8], anchors[16], points[8], grip[8];
} ContactMemory;

enum { MOST_REMEMBERED_CONTACTS = 16 };

// A zeroed BodyMemory is empty.
typedef struct {
    BodyMotion motion;
    double odometer; // m: its contacts are timed by this, and round as it does
    Array(WheelMemory) wheels;
    Array(ContactMemory) contacts;
} BodyMemory;

BodyMotion body_motion(const World *world, BodyId id);
// From its origin to its furthest point, or more.
float body_radius(const World *world, BodyId id);

// Fills in all but which the wheels are: the caller lists those, and they are the body's own.
void body_remember(const World *world, BodyId id, BodyMemory *memory);
// For an enabled, dynamic body, whose wheels are enabled too. It is no teleport, and wakes only what the body is linked
// to. Grounds and contacts that cannot be are passed over.
void body_recall(World *world, BodyId id, const BodyMemory *memory);
void body_memory_free(BodyMemory *memory);
