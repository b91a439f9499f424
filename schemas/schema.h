// The one definition of the daemon's methods and of the scene, as constant tables. Validation, the `api` method,
// atollctl's help and docs/methods.md all come from them.
#pragma once

#include "schemas/refusal.h"

#include <msgpack.h>

enum {
    PROTOCOL_VERSION = 1,
    SCENE_FORMAT = 1,
};

enum {
    MAX_NAME_SIZE = 255,
    MAX_WORLDS = 256,
    MAX_COSMETIC_WORLDS = 64,
    MAX_BODY_COLLIDERS = 4096,
    MAX_BODY_MATERIALS = 1 << 15, // in the `surfaces` of all its colliders together
    MAX_SURFACE_LABELS = 32,      // tags, and properties
    MAX_CONTACT_TAG_RULES = 1 << 16,
    MAX_USER_DATA_SIZE = 16 << 10,
    MAX_USER_DATA_DEPTH = 16,
    MAX_BATCH_CALLS = 1 << 16,
    MAX_BATCH_HEAVY_CALLS = 16,
    MAX_BATCH_REPLY_SIZE = 16 << 20,
    MAX_PAGE_ITEMS = 4096,
    MAX_PAGE_SIZE = 1 << 20,
    MAX_SHAPE_CHUNK = 1 << 15,
    MAX_REMEMBERED_REMOVALS = 1 << 16,
    LATENESS_TICKS = 1000,
};

// Each kind says which member of a Value it fills.
typedef enum {
    KIND_BOOLEAN,   // flag
    KIND_INTEGER,   // integer, from `low` to `high`
    KIND_NUMBER,    // number, from `low` to `high`
    KIND_NAME,      // text: printable, and 1 to MAX_NAME_SIZE bytes
    KIND_TEXT,      // text
    KIND_CHOICE,    // integer: an index into `choices`
    KIND_REFERENCE, // reference: a name or an id
    KIND_VECTOR,    // numbers: three, each from `low` to `high`
    KIND_DIRECTION, // numbers: three, normalized unless all are zero
    KIND_ROTATION,  // numbers: four, normalized
    KIND_INTERVAL,  // numbers: two, in order, each from `low` to `high`
    KIND_PAIR,      // numbers: two, each from `low` to `high`
    KIND_POINTS,    // object: up to `most` triples of float32; see packed.h
    KIND_INDICES,   // object: up to `most` triples of uint32
    KIND_FLOATS,    // object: up to `most` float32
    KIND_BYTES,     // object: up to `most` uint8
    KIND_USER_DATA, // object: plain data of bounded size
    KIND_ANY,       // object
    KIND_RECORD,    // object: a map of `fields`
    KIND_LIST,      // object: up to `most` of `item`
    KIND_TABLE,     // object: a map from up to `most` names to `item`
} SchemaKind;

// A name, or an id when `name.data` is NULL.
typedef struct {
    Text name;
    uint64_t id;
} Reference;

// A decoded field. One that was left out, or nil, holds its default or else zeros.
typedef struct {
    union {
        double numbers[4];
        double number;
        uint64_t integer;
        bool flag;
        Text text;
        Reference reference;
        const msgpack_object *object;
    };
    bool given;
    bool cleared; // it was nil, which a few changes take as a removal
} Value;

typedef struct SchemaType SchemaType;

typedef struct {
    Text name; // also terminated
    const SchemaType *type;
    const char *doc;
    const Value *fallback; // the default, if it is a constant
    bool required;
    uint32_t variants; // if not 0, a bit for each choice of the record's first field that this field goes with
    uint32_t offset;   // of its Value, in the struct that the record is decoded into
} SchemaField;

struct SchemaType {
    SchemaKind kind;
    const char *name; // of a record that is documented once, by name: "body"
    const char *doc;
    const char *unit;
    double low, high;           // both 0 when there is no range, as in results
    const char *const *choices; // ends with NULL
    const SchemaField *fields;
    uint32_t field_count;
    uint32_t size;  // of the struct that a record is decoded into; 0 for results, which are only checked
    bool partial;   // a record of changes: its fields' defaults do not apply
    bool or_name;   // a name may stand for this record
    bool or_number; // one number may stand for all of a pair or a vector
    bool or_free;   // "free" may stand for an interval from -∞ to ∞, and "locked" for [0, 0]
    bool or_nil;    // a result that may be nil
    const SchemaType *item;
    uint32_t most;
    const char *cell; // of an array that can be a little-endian `bin`: "bool" (a byte), "i8", "u32", "f64" and so on
    uint32_t width;   // the cells in one item of that
};

typedef enum { ROLE_OBSERVER, ROLE_COSMETIC, ROLE_AUTHORITY } Role;

typedef enum {
    ACCESS_READ,      // any role
    ACCESS_WRITE,     // authority; or cosmetic, in a cosmetic world that the same connection made
    ACCESS_AUTHORITY, // authority alone
} Access;

typedef struct {
    Text name;                // also terminated
    const char *summary;      // one line
    const char *details;      // or NULL
    const SchemaType *params; // a record, without `world`
    const SchemaType *result; // NULL when it is always nil
    Access access;
    bool reads_if_empty; // without params it needs only ACCESS_READ
    bool worldless;      // it accepts `world`, and ignores it
    bool heavy;          // its cost grows with the world, so a batch holds only MAX_BATCH_HEAVY_CALLS of them
    bool alone;          // not in a batch
} SchemaMethod;

uint32_t schema_method_count(void);
const SchemaMethod *schema_method(uint32_t index);
// Returns NULL and fills `refusal`, with the nearest name, if there is no such method.
const SchemaMethod *schema_find_method(Text name, Refusal *refusal);

// The `world` field, which every method takes.
extern const SchemaField schema_world_field;

// A method that changes a world takes these two as well.
extern const SchemaField schema_at_tick_field, schema_if_revision_field;
typedef struct {
    Value at_tick, if_revision;
} Terms;

// Those three, and how many of them a method takes beside its own.
extern const SchemaField *const schema_extra_fields[3];
static inline uint32_t method_extra_fields(const SchemaMethod *method) {
    return method->access != ACCESS_READ && !method->worldless ? 3 : 1;
}

// The records that have a name, the scene first. It ends with NULL.
extern const SchemaType *const schema_named_types[];

const char *role_name(Role role);
const char *access_name(Access access);

// Checks a value and all that is in it, but for the numbers in long arrays, which packed.h checks as it reads them.
bool schema_check(const SchemaType *type, const msgpack_object *value, Refusal *refusal);

// Checks a method's params in the same way, and fills `out`, its struct in params.h. `params` may be NULL or nil.
// The Values point into `params`.
bool schema_decode(const SchemaMethod *method, const msgpack_object *params, void *out, Value *world, Terms *terms,
                   Refusal *refusal);

// Fills the struct of an inner record, which has been checked along with the params that hold it. NULL is empty.
void schema_read(const SchemaType *record, const msgpack_object *value, void *out);

// The value under a key of a map, or NULL if there is none, it is nil, or this is no map.
const msgpack_object *object_find(const msgpack_object *map, const char *key);
// Of a str or a bin.
Text object_text(const msgpack_object *object);

static inline bool object_is_text(const msgpack_object *object) {
    return object->type == MSGPACK_OBJECT_STR || object->type == MSGPACK_OBJECT_BIN;
}
// Of an item that has been checked as a name or an id.
Reference object_reference(const msgpack_object *object);
// The items of a list, or the entries of a table; 0 for NULL.
uint32_t object_count(const msgpack_object *object);
