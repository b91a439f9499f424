// Surfaces, and the methods on them.
#include "schemas/tables.h"

#define ZERO DEFAULT(.numbers = {0})

// clang-format off
#define SURFACE(...) FIELD(SurfaceParams, __VA_ARGS__)
#define SURFACE_FIELDS \
    SURFACE(friction, NUMBER(0, 1000, NULL), "Coulomb's coefficient.", DEFAULT(.number = 0.6)), \
    SURFACE(static_friction, NUMBER(0, 1000, NULL), \
            "It holds what is not yet sliding. One below `friction` counts as `friction`.", ZERO), \
    SURFACE(restitution, NUMBER(0, 1, NULL), "The share of speed that a bounce keeps.", ZERO), \
    SURFACE(rolling_resistance, NUMBER(0, 100, NULL), "A body that rolls on level ground slows by so many g.", ZERO), \
    SURFACE(spinning_resistance, NUMBER(0, 100, NULL), "The same for a spin about the normal.", ZERO), \
    SURFACE(liquid, &type_boolean, "Bodies and rays pass into it, and a hit reports having crossed it.", ZERO), \
    SURFACE(tags, LIST(&type_name, MAX_SURFACE_LABELS), "Labels of yours, which have no effect on contacts."), \
    SURFACE(properties, TYPE(KIND_TABLE, .item = NUMBER(-1e30, 1e30, NULL), .most = MAX_SURFACE_LABELS), \
            "Numbers of yours, such as a penetrability.")
// clang-format on

// A scene gives the name as a key instead.
static const SchemaField create_params[] = {
    SURFACE(name, &type_name, "Unique among the world's surfaces.", REQUIRED),
    SURFACE_FIELDS,
};

static const SchemaField set_params[] = {
    SURFACE(surface, &type_name, "The surface to change.", REQUIRED),
    SURFACE_FIELDS,
};

const SchemaType schema_surface = {
    FIELDS_FROM(create_params, 1), .size = sizeof(SurfaceParams), .name = "surface",
    .doc = "Two surfaces average their frictions and their restitution, and add their resistances."};

static const SchemaField target[] = {{LITERAL("surface"), &type_name, "The surface.", REQUIRED}};

static const SchemaField destroy_params[] = {
    FIELD(SurfaceDestroyParams, surface, &type_name, "Any surface but `default`.", REQUIRED),
    FIELD(SurfaceDestroyParams, replacement, &type_name, "The surface that its colliders get instead."),
};

static const SchemaField list_params[] = {PAGE_OFFSET};

static const SchemaField list_result[] = {
    OUT("surfaces", LIST(&schema_surface_report, 0), "`default` is the first.", REQUIRED),
    PAGE_NEXT,
};

const SchemaMethod surface_methods[] = {
    {LITERAL("surface.create"), "Define a surface.", .params = PARAMS(SurfaceParams, create_params),
     .access = ACCESS_WRITE},
    {LITERAL("surface.get"), "Get a surface.", .params = PARAMS(TargetParams, target),
     .result = &schema_surface_report},
    {LITERAL("surface.set"), "Change any of a surface's fields, for every collider that has it.",
     "What is left out stays. `tags` and `properties` are each replaced whole.",
     TYPE(FIELDS(set_params), .size = sizeof(SurfaceParams), .partial = true), .access = ACCESS_WRITE},
    {LITERAL("surface.list"), "List the surfaces.", .params = PARAMS(ListParams, list_params),
     .result = RESULT(list_result), .heavy = true},
    {LITERAL("surface.destroy"), "Remove a surface.", "One that a collider has needs a `replacement`.",
     PARAMS(SurfaceDestroyParams, destroy_params), .access = ACCESS_WRITE, .heavy = true},
    {.summary = NULL},
};
