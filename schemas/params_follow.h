// The params of body.follow. methods_follow.c says what each field means.
#pragma once

#include "schemas/schema.h"

// The orders of the choices.
typedef enum { COPY_POSE, COPY_POSITION, COPY_ROTATION } CopyChoice;
typedef enum { OFFSET_OF_LEADER, OFFSET_OF_WORLD } OffsetFrameChoice;

extern const SchemaType schema_follow, schema_follow_report, schema_follow_copy, schema_offset_frame;

typedef struct {
    Value body, leader, copy, offset, offset_frame, rotation_offset, look_at, look_point, forward, up;
} FollowParams;
