// A table of verbs for each subject. Adding a verb that is a single call takes one entry.
#pragma once

#include "clients/ctl/actions.h"
#include "clients/ctl/verb.h"
#include "schemas/tables.h"

#define OWN(...) .fields = ((const SchemaField[]){__VA_ARGS__, {.doc = NULL}})
#define BODIES(doc) OUT("bodies", LIST(&type_reference, MAX_BATCH_CALLS), doc)
#define BODY OUT("body", &type_reference, "A name or an id.")
#define ONE_FIELD OUT("field", &type_text, "Print only this field's value.")

// clang-format off
#define SHAPE                                                                                                          \
    OUT("shape", TYPE(KIND_ANY, .or_name = true), "box, sphere, capsule, cylinder, a name from a scene, or JSON."),    \
    OUT("size", TYPE(KIND_VECTOR, .low = 2e-4, .high = 2e6, .unit = "m"), "A box's whole size. A new one has 1 1 1."), \
    OUT("radius", OUT_NUMBER("m"), "Of a sphere, a capsule or a cylinder. A new one has 0.5."),                        \
    OUT("half_height", OUT_NUMBER("m"), "From a capsule's or a cylinder's centre to a cap's. A new one has 0.5.")
// clang-format on

// Each ends with a verb that has no name. verbs.c lists them.
extern const Verb daemon_verbs[];
extern const Verb making_verbs[];
extern const Verb looking_verbs[];
extern const Verb searching_verbs[];
extern const Verb asking_verbs[];
extern const Verb body_verbs[];
extern const Verb joint_verbs[];
extern const Verb ragdoll_verbs[];
extern const Verb character_verbs[];
extern const Verb vehicle_verbs[];
extern const Verb skateboard_verbs[];
extern const Verb soft_verbs[];
extern const Verb prediction_verbs[];
extern const Verb collision_verbs[];
extern const Verb world_verbs[];
extern const Verb snapshot_verbs[];
extern const Verb clones_verbs[];
extern const Verb profile_verbs[];
