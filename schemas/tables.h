// For writing the schema's tables: shorthand, and the types that several of them use.
#pragma once

#include "schemas/params.h"

// clang-format off
#define LITERAL(string) {string, sizeof(string) - 1}
#define TYPE(...) (&(const SchemaType){__VA_ARGS__})
#define NUMBER(from, to, in) TYPE(KIND_NUMBER, .low = (from), .high = (to), .unit = (in))
#define VECTOR(reach, in) TYPE(KIND_VECTOR, .low = -(reach), .high = (reach), .unit = (in))
#define INTEGER(from, to) TYPE(KIND_INTEGER, .low = (from), .high = (to))
#define LIST(of, limit) TYPE(KIND_LIST, .item = (of), .most = (limit))
// An array that its handler checks or writes: a list, or a `bin` with so many cells for each item.
#define CELLS(type, each) TYPE(KIND_ANY, .cell = #type, .width = (each))
#define BIN_CELLS(type, each) TYPE(KIND_BYTES, .cell = #type, .width = (each))
#define CHOICES(...) .kind = KIND_CHOICE, .choices = (const char *const[]){__VA_ARGS__, NULL}
#define FIELDS(table) .kind = KIND_RECORD, .fields = (table), .field_count = sizeof(table) / sizeof *(table)
#define FIELDS_FROM(table, first) \
    .kind = KIND_RECORD, .fields = (table) + (first), .field_count = sizeof(table) / sizeof *(table) - (first)
#define PARAMS(Struct, table) TYPE(FIELDS(table), .size = sizeof(Struct))
#define RESULT(table) TYPE(FIELDS(table))

// After the member come its type, its doc, and any of the rest by name.
#define FIELD(Struct, member, ...) {.offset = offsetof(Struct, member), .name = LITERAL(#member), __VA_ARGS__}
#define DEFAULT(...) .fallback = &(const Value){__VA_ARGS__}
#define REQUIRED .required = true
// A field of a result.
#define OUT(key, ...) {.name = LITERAL(key), __VA_ARGS__}
#define OUT_NUMBER(in) TYPE(KIND_NUMBER, .unit = (in))
#define OUT_VECTOR(in) TYPE(KIND_VECTOR, .unit = (in))
// What a list that comes in pages takes, and gives.
#define PAGE_OFFSET FIELD(ListParams, offset, INTEGER(0, 1 << 24), "The `next` of the page before.", DEFAULT(.integer = 0))
#define PAGE_NEXT OUT("next", &type_count, "The `offset` of the next page. Nil on the last.")
// How a page of columns begins.
#define PAGE_HEAD \
    OUT("tick", &type_count, "That the answer is from.", REQUIRED), \
    OUT("count", &type_count, "Of the entries on this page.", REQUIRED), \
    PAGE_NEXT
// The same with the first columns, where the entries are asked for by id.
#define PAGE_OF(noun) \
    PAGE_HEAD, \
    OUT(noun, CELLS(u64, 1), "uint64: its id."), \
    OUT("exists", CELLS(bool, 1), "uint8, or boolean. An id that has gone has zeros in the other columns.")
// Of a deck or a chassis.
#define MOTION_COLUMNS \
    OUT("position", CELLS(f64, 3), "3 float64."), \
    OUT("rotation", CELLS(f32, 4), "4 float32."), \
    OUT("velocity", CELLS(f32, 3), "3 float32."), \
    OUT("angular_velocity", CELLS(f32, 3), "3 float32."), \
    OUT("speed", CELLS(f32, 1), "float32."), \
    OUT("asleep", CELLS(bool, 1), "uint8, or boolean.")
// clang-format on

// What names a connection in a result.
#define CONNECTION_FIELDS                                                                                              \
    OUT("connection", &type_count, "Its id.", REQUIRED), OUT("name", &type_name, "Nil unless it gave `hello` one."),   \
        OUT("pid", &type_count, "Of the process that opened it.", REQUIRED)

extern const SchemaType type_boolean, type_count, type_name, type_text, type_reference, type_position, type_rotation,
    type_user_data, type_nothing;
extern const SchemaType schema_body_changes, schema_new_collider, schema_collider_changes, schema_surface_report,
    schema_body_report, schema_collider_report, schema_rig_report, schema_ragdoll_reading, schema_role;

extern const SchemaType type_serial;

// Each ends with a method that has no name.
extern const SchemaMethod debug_methods[], diagnosis_methods[];
extern const SchemaMethod authority_methods[], clones_methods[], recording_methods[];
extern const SchemaMethod profile_methods[], vehicle_methods[], character_methods[], prediction_methods[];
extern const SchemaMethod skateboard_methods[], soft_methods[];
extern const SchemaMethod daemon_methods[], world_methods[], body_methods[], relation_methods[], joint_methods[],
    query_methods[], rig_methods[], collider_methods[], surface_methods[], shape_methods[], event_methods[],
    follow_methods[], snapshot_methods[], replica_methods[], snapshot_file_methods[];
