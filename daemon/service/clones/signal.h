// A signal ties a few numbers of a clone's row to a body, a joint or the like. A layout is a row's signals, in order.
//
// To add a type, give it a choice and its fields in schemas/signals.c, and an entry in actions.c or observations.c.
#pragma once

#include "daemon/service/commands/query_terms.h"
#include "schemas/params_clones.h"

typedef struct Signal Signal;

// One clone, as one worker acts on it or observes it.
typedef struct {
    Realm *realm;
    double began;   // the world's time at its last reset
    uint32_t ticks; // that the call will take
    Array(Touch) touches;
    BodyList sensed;
    // The axis that was last observed, since its position and its rate tend to be wanted together. Zero `joint` first.
    JointId joint;
    JointAxisName axis;
    JointBearing bearing;
} Subject;

// What a signal's object must be, beyond existing. In a clone where it is not, the signal does nothing, or reads 0.
typedef enum {
    NEEDS_NOTHING,
    NEEDS_DYNAMIC,   // and enabled
    NEEDS_KINEMATIC, // the same, and no follower
    NEEDS_MOVABLE,   // neither static nor a follower
    NEEDS_NO_LEADER,
    NEEDS_AXIS,
    NEEDS_MOTOR,     // on its axis, as the set is made
    NEEDS_FREE_SIDE, // an axis that moves the bodies on one side of the joint
} Needs;

typedef struct {
    Needs needs;
    uint32_t width;  // numbers: 1; 3 for a vector; 4 for a rotation; or 0 for one a ray
    float low, high; // of an action
    enum { AT_ONCE, OVER_THE_CALL, BEFORE_EACH_TICK } timing;
    union {
        void (*act)(Subject *subject, const Signal *signal, const float *numbers);
        void (*observe)(Subject *subject, const Signal *signal, float *numbers);
    };
} SignalType;

extern const SignalType action_types[ACTION_TYPES], observation_types[OBSERVATION_TYPES];

typedef struct {
    Vec3 point, direction;
} SignalRay;

struct Signal {
    const SignalType *type;
    uint32_t first, width; // in the row
    uint8_t components[3]; // of a vector: the first `width`
    float low, high;
    // These are 0 where it has none. A joint's bodies are `other` and `body`: its sides a and b.
    BodyId body, other, frame;
    JointId joint;
    uint64_t rig; // its `body` is then that rig's main one
    uint32_t wheel;
    uint32_t choice; // a skateboard's `input` or `reading`
    JointAxisName axis;
    uint32_t surface;
    bool has_point, level;
    Vec3 point;
    BodyList linkage; // that moves or counts with it, in rising order; the body alone, unless it is `whole`
    bool moves_a;     // the linkage is on the joint's side a
    Array(SignalRay) rays;
    float max_distance;
    QueryTerms sight;
    char *label;
};

static inline Rig *rig_in(const Subject *subject, const Signal *signal) {
    return realm_rig(subject->realm, signal->rig);
}

typedef struct {
    Array(Signal) signals;
    uint32_t size; // numbers in a row
    bool repeats;  // some act before each tick
} Layout;

typedef enum { LAYOUT_ACTIONS, LAYOUT_STARTS, LAYOUT_OBSERVATIONS, LAYOUTS } LayoutRole;

// Reads a list of signals, whose names are those of the call's realm. Free it whether or not this succeeds.
bool layout_read(Layout *layout, LayoutRole role, const Value *list, const Call *call);
void layout_free(Layout *layout);

typedef struct {
    char string[MAX_NAME_SIZE + 64];
} Label;

// Of one of its numbers, such as "cart.force.x".
Label signal_label(const Signal *signal, uint32_t number);

// Why it cannot act or observe in this world, or NULL.
const char *signal_hindrance(const Signal *signal, const World *world);

// Refuses, by its index among all the rows, the first number that is out of range.
bool layout_check_rows(const Layout *layout, const float *rows, uint32_t count, Refusal *refusal);

// `again` is for each of a call's ticks but the first.
void layout_act(const Layout *layout, Subject *subject, const float *row, bool again);
void layout_observe(const Layout *layout, Subject *subject, float *row);

void subject_free(Subject *subject);

// The rotation of its `frame`. Returns false if it has none.
static inline bool signal_frame(const Signal *signal, const World *world, Quat *rotation) {
    if (signal->frame) *rotation = body_state(world, signal->frame).rotation;
    return signal->frame != 0;
}

// Where its `point` is in the world.
static inline Position signal_point(const Signal *signal, const World *world) {
    BodyState body = body_state(world, signal->body);
    return position_add(body.position, quat_rotate(body.rotation, signal->point));
}
