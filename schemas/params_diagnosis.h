// What the methods that explain are decoded into, and the reasons that they give.
#pragma once

#include "schemas/schema.h"

enum { MAX_DETAIL_LINKS = 256 };

// Of those that hold, the first is the answer: each would keep the body still if all after it were put right.
// Of held and resting, the one that lifts more goes first.
typedef enum {
    STILL_NO_SUCH_BODY,
    STILL_EXPIRED,
    STILL_DISABLED,
    STILL_STATIC,
    STILL_REPLICA,
    STILL_FOLLOWING,
    STILL_ANIMATED,
    STILL_KINEMATIC,
    STILL_CHARACTER,
    STILL_CONTROLLER,
    STILL_LOCKED,
    STILL_ASLEEP,
    STILL_HELD,
    STILL_RESTING,
    STILL_NO_FORCE,
    STILL_PAUSED,
    STILL_REASONS,
} StillReason;

// The choices of `schema_parting_reason` are in the order of the engine's obstacles, whose "same body" is refused
// before it is asked, and gives its place to this.
enum { PARTING_OTHER_WORLD = 1 };

extern const SchemaType schema_still_reason, schema_parting_reason, schema_body_detail;
// One for each of those choices.
extern const char *const still_meanings[], *const parting_meanings[];

typedef struct {
    Value body, detail;
} BodyGetParams;

typedef struct {
    Value a, b, collider_a, collider_b, world_b;
} WhyNotParams;
