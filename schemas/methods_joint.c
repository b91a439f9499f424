// The methods on joints and drives.
#include "schemas/tables.h"

static const SchemaField joint_target[] = {{LITERAL("joint"), &type_reference, "The joint.", REQUIRED}};
static const SchemaField drive_target[] = {{LITERAL("drive"), &type_reference, "The drive.", REQUIRED}};
static const SchemaField new_joint[] = {OUT("id", &type_count, "The new joint.", REQUIRED)};
static const SchemaField new_drive[] = {OUT("id", &type_count, "The new drive.", REQUIRED)};

static const SchemaField list_params[] = {
    FIELD(ListParams, body, &type_reference, "Only this body's. Left out, all."),
    PAGE_OFFSET,
};

static const SchemaField joints[] = {OUT("joints", LIST(&schema_joint_report, 0), "Each once.", REQUIRED), PAGE_NEXT};
static const SchemaField drives[] = {OUT("drives", LIST(&schema_drive_report, 0), "Each once.", REQUIRED), PAGE_NEXT};

const SchemaMethod joint_methods[] = {
    {LITERAL("joint.create"), "Join two bodies, or a body to the world.", .params = &schema_joint,
     .result = RESULT(new_joint), .access = ACCESS_WRITE},
    {LITERAL("joint.get"), "Get a joint's definition, where its axes stand, and what it bears.",
     .params = PARAMS(TargetParams, joint_target), .result = &schema_joint_reading},
    {LITERAL("joint.set"), "Change a joint.",
     "Only the fields that are given change, within an axis, a spring or a motor too. Nil removes a limit, a "
     "threshold, a spring or a motor.",
     &schema_joint_changes, .access = ACCESS_WRITE},
    {LITERAL("joint.destroy"), "Destroy a joint.", .params = PARAMS(TargetParams, joint_target),
     .access = ACCESS_WRITE},
    {LITERAL("joint.list"), "List the joints.", .params = PARAMS(ListParams, list_params), .result = RESULT(joints),
     .heavy = true},
    {LITERAL("drive.create"), "Drive a body toward another, or toward a place in the world.", .params = &schema_drive,
     .result = RESULT(new_drive), .access = ACCESS_WRITE},
    {LITERAL("drive.get"), "Get a drive's definition, its error, and what it applies.",
     .params = PARAMS(TargetParams, drive_target), .result = &schema_drive_reading},
    {LITERAL("drive.set"), "Change a drive.", "Only the fields that are given change, within a half too.",
     &schema_drive_changes, .access = ACCESS_WRITE},
    {LITERAL("drive.destroy"), "Destroy a drive.", .params = PARAMS(TargetParams, drive_target),
     .access = ACCESS_WRITE},
    {LITERAL("drive.list"), "List the drives.", .params = PARAMS(ListParams, list_params), .result = RESULT(drives),
     .heavy = true},
    {.summary = NULL},
};
