// The methods that make a kinematic body follow others.
#include "schemas/tables.h"

#define DIRECTION TYPE(.kind = KIND_DIRECTION)

const SchemaType schema_follow_copy = {CHOICES("pose", "position", "rotation")};
const SchemaType schema_offset_frame = {CHOICES("leader", "world")};

#define FOLLOW(...) FIELD(FollowParams, __VA_ARGS__)
static const SchemaField follow_fields[] = {
    FOLLOW(body, &type_reference, "A kinematic body.", REQUIRED),
    FOLLOW(leader, &type_reference, "A body of any type, whose pose it takes."),
    FOLLOW(copy, &schema_follow_copy, "What it takes from `leader`. Left out, the pose; with `look_at`, the position."),
    FOLLOW(offset, VECTOR(1e6, "m"), "Of its origin from the leader's. Left out, as it now is."),
    FOLLOW(offset_frame, &schema_offset_frame,
           "The axes of `offset`. Left out, the leader's if it copies the pose, and else the world's."),
    FOLLOW(rotation_offset, &type_rotation, "Its rotation in the leader's frame. Left out, as it now is."),
    FOLLOW(look_at, &type_reference, "A body of any type, which it turns to face."),
    FOLLOW(look_point, VECTOR(1e6, "m"), "What it faces, in that body's frame.", DEFAULT(.numbers = {0})),
    FOLLOW(forward, DIRECTION, "The direction that faces it, in its own frame. Left out, +Z."),
    FOLLOW(up, DIRECTION, "What its +Y then leans towards, or its +Z if `forward` is along Y. Left out, +Y."),
};

const SchemaType schema_follow = {FIELDS(follow_fields), .size = sizeof(FollowParams), .name = "follow",
                                  .doc = "A kinematic body that takes its pose from others."};

static const SchemaField report_fields[] = {
    OUT("leader", &type_count, "A body's id. Nil if it only looks."),
    OUT("copy", &schema_follow_copy, "What it takes from `leader`."),
    OUT("offset", OUT_VECTOR("m"), "Nil unless it takes a position."),
    OUT("offset_frame", &schema_offset_frame, "The axes of `offset`."),
    OUT("rotation_offset", &type_rotation, "Nil unless it takes a rotation."),
    OUT("look_at", &type_count, "A body's id. Nil, like the next three, unless it looks."),
    OUT("look_point", OUT_VECTOR("m"), "In that body's frame."),
    OUT("forward", OUT_VECTOR(NULL), "Unit, in its own frame."),
    OUT("up", OUT_VECTOR(NULL), "Unit."),
};

const SchemaType schema_follow_report = {FIELDS(report_fields), .name = "follow_report",
                                         .doc = "What a body follows. With `body`, it is `body.follow`'s params."};

static const SchemaField target[] = {{LITERAL("body"), &type_reference, "The body.", REQUIRED}};

const SchemaMethod follow_methods[] = {
    {LITERAL("body.follow"), "Have a kinematic body follow another's position or rotation, or look at it.",
     "It replaces all that the body followed before, and teleports it into place. A cycle is refused.", &schema_follow,
     .access = ACCESS_WRITE},
    {LITERAL("body.unfollow"), "Stop a follower where it is.", "It does nothing to any other body.",
     PARAMS(TargetParams, target), .access = ACCESS_WRITE},
    {.summary = NULL},
};
