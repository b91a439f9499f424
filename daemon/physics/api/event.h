// Part of physics.h: what happens to bodies, and what they are touching.
#pragma once

#include "daemon/physics/api/world.h"

// Two bodies touch from when they push each other or come within 1 mm, until they are 5 mm apart and do not push.
// It is given at the strongest of the contacts between them.
typedef struct {
    BodyId a, b;
    uint32_t collider_a, collider_b; // indices within the bodies
    uint64_t collider_user_id_a, collider_user_id_b;
    uint32_t surface_a, surface_b;
    Position point;
    Vec3 normal;   // from a toward b
    float depth;   // of the overlap after the tick; negative across a gap
    float impulse; // N·s along the normals, summed over all their contacts, in the last tick that they were awake
    Vec3 velocity; // of b against a at the point, after the tick
} Touch;

typedef enum {
    EVENT_CONTACT_BEGIN, // once for two bodies, however many colliders meet; `a` is one with contact_events
    EVENT_CONTACT_END,   // only after a begin
    EVENT_SENSOR_ENTER,  // once for a sensor, which is a's collider, and a body
    EVENT_SENSOR_LEAVE,
    EVENT_SLEEP,
    EVENT_WAKE,
    EVENT_CREATED,
    EVENT_DESTROYED,     // the body and its joints are still there, for the last time
    EVENT_EXPIRED,       // it has just been frozen, or else is about to be destroyed
    EVENT_OUT_OF_BOUNDS, // it has just been disabled
    EVENT_NOT_FINITE,    // its numbers overflowed; it has been put back where it was, stopped and disabled
    EVENT_JOINT_BREAK,   // the joint is still there, for the last time
    EVENT_TYPES,
} EventType;

typedef struct {
    EventType type;
    // Of the frame that first shows it if it comes from a step; if from an edit, the world's tick at the time.
    uint64_t tick;
    // A contact's begin fills all of it. An end keeps the colliders, surfaces, point and normal of its begin, with no
    // impulse, and the velocity of b's centre of mass against a's. A sensor's events fill the bodies, colliders and
    // surfaces. The others fill `a`, and `point` with its position.
    Touch touch;
    Vec3 velocity_before; // of a contact's begin: as `velocity`, before the tick
    // A break fills these, with the joint's bodies, of which `a` may be 0, and b's anchor as `point`.
    JointId joint;
    Vec3 force, torque;
} Event;

// It is called on the thread that steps or edits, in an order that only the world decides, while the event's bodies
// exist. It may read them, and must not change the world.
typedef void EventSink(void *context, const Event *event);

void world_set_event_sink(World *world, EventSink *sink, void *context);

// These work for any body, with contact_events or without, and describe the last tick. An edit that moves or reshapes a
// body leaves it touching nothing until the next. One that was put to sleep before any tick saw it touches what it lies
// against, with no impulse, though a static or kinematic body's list leaves it out.

// Writes up to `room` of its touches, one for each collider pair and normal, with itself as `a`. Returns their count.
uint32_t body_touches(const World *world, BodyId id, Touch *touches, uint32_t room);
// The same, from the touch of index `first`.
uint32_t body_touches_from(const World *world, BodyId id, uint32_t first, Touch *touches, uint32_t room);
bool bodies_touch(const World *world, BodyId a, BodyId b, Touch *touch);
// The touch that best holds it up against gravity (or along +Y, without any), if one is on a slope of under 60 degrees.
bool body_support(const World *world, BodyId id, Touch *touch);
// The greatest impulse that any one other body gave it in the last tick. False if it took none in that tick.
bool body_strongest_touch(const World *world, BodyId id, Touch *touch);
// Writes up to `room` of the bodies that are in this one's sensors, each once, and returns how many there are.
uint32_t body_sensed(const World *world, BodyId id, BodyId *bodies, uint32_t room);

// What each of these reads of a body costs: 1 for each of its pairs and encounters and, if it is asleep, REST_WORK for
// each collider that may lie against it without a pair. The count stops soon after it is over `most`.
enum { REST_WORK = 16 };
uint64_t body_touch_work(const World *world, BodyId id, uint64_t most);
