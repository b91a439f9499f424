// The layout of an event ring: a world's recent events, in shared memory. docs/ring.md gives the rules for reading one.
//
//     EventHeader | RingColumn[column_count] | EventTypeName[type_count] | texts | slot 0 | slot 1 | ...
//
// It begins as a ring of frames does. A slot is one EventRecord, the columns are that record's fields, and event `n` is
// in slot `n % slot_count`. Readers find fields and types by name, so a later release may add to both.
#pragma once

#include "schemas/ring.h"

#define EVENT_RING_MAGIC "ATOLEVNT"

enum {
    EVENTS_KEPT = 1 << 16,
    EVENT_TEXT_SHARE = 64, // bytes of room for names, for each slot
};

// New types go at the end.
typedef enum {
    LOGGED_CONTACT_BEGIN,
    LOGGED_CONTACT_END,
    LOGGED_SENSOR_ENTER,
    LOGGED_SENSOR_LEAVE,
    LOGGED_SLEEP,
    LOGGED_WAKE,
    LOGGED_CREATED,
    LOGGED_DESTROYED,
    LOGGED_EXPIRED,
    LOGGED_OUT_OF_BOUNDS,
    LOGGED_NOT_FINITE,
    LOGGED_JOINT_BREAK,
    LOGGED_LANDED,
    LOGGED_HIT,
    LOGGED_WHEEL_OFF,
    LOGGED_RIDE_STATE,
    LOGGED_RIDE_JUMP,
    LOGGED_RIDE_LAND,
    LOGGED_RIDER_THROWN,
    LOGGED_SOFT_BUILT,
    LOGGED_SOFT_REFUSED,
    LOGGED_TYPES,
} LoggedType;

// It ends with NULL.
static const char *const EVENT_TYPE_NAMES[LOGGED_TYPES + 1] = {
    [LOGGED_CONTACT_BEGIN] = "contact_begin",
    [LOGGED_CONTACT_END] = "contact_end",
    [LOGGED_SENSOR_ENTER] = "sensor_enter",
    [LOGGED_SENSOR_LEAVE] = "sensor_leave",
    [LOGGED_SLEEP] = "sleep",
    [LOGGED_WAKE] = "wake",
    [LOGGED_CREATED] = "created",
    [LOGGED_DESTROYED] = "destroyed",
    [LOGGED_EXPIRED] = "expired",
    [LOGGED_OUT_OF_BOUNDS] = "out_of_bounds",
    [LOGGED_NOT_FINITE] = "not_finite",
    [LOGGED_JOINT_BREAK] = "joint_break",
    [LOGGED_LANDED] = "landed",
    [LOGGED_HIT] = "hit",
    [LOGGED_WHEEL_OFF] = "wheel_off",
    [LOGGED_RIDE_STATE] = "ride_state",
    [LOGGED_RIDE_JUMP] = "ride_jump",
    [LOGGED_RIDE_LAND] = "ride_land",
    [LOGGED_RIDER_THROWN] = "rider_thrown",
    [LOGGED_SOFT_BUILT] = "soft_built",
    [LOGGED_SOFT_REFUSED] = "soft_refused",
};

typedef struct {
    char name[32]; // padded with zeros
} EventTypeName;

typedef struct {
    RingHeader ring; // its `latest` is the number of the newest event that may be read, or 0
    uint64_t texts_offset;
    uint64_t texts_size;
    uint32_t types_offset;
    uint32_t type_size; // of an EventTypeName
    uint32_t type_count;
    uint8_t reserved[20];

    // It rises before an event's slot or texts are overwritten. That is often, so it has a cache line to itself.
    _Atomic uint64_t oldest; // the number of the oldest event that is kept
} EventHeader;

// UTF-8 without a terminator, `offset` bytes into its event's texts.
typedef struct {
    uint16_t offset, size;
} EventText;

// One of an event's bodies, as it was then.
typedef struct {
    uint64_t body, user_id, collider_user_id, rig, rig_user_id;
    EventText name, surface;
    uint32_t collider;
    uint32_t in_parent;
} EventParty;

// A field that its type does not use is zero.
typedef struct {
    uint64_t number, tick, epoch;
    uint64_t texts; // they start at `texts % texts_size` in the ring's texts, and do not wrap
    uint32_t texts_size;
    uint32_t type; // LoggedType
    EventParty a, b;
    double point[3];
    float normal[3], velocity_before[3], velocity_after[3];
    float depth, impulse, speed;
    uint64_t joint, joint_user_id;
    EventText joint_name;
    float force[3], torque[3];
    float height, health_damage, shock_damage, leg_damage;
    EventText state, state_before, cause;
    float strength, tilt, yaw, air_time, spin;
    uint32_t off_wall;
} EventRecord;

// clang-format off
#define EVENT_COLUMN(name, member, type, width) {name, RING_##type, width, offsetof(EventRecord, member)}
// NOLINTBEGIN(bugprone-macro-parentheses): `side` is a member's name
#define EVENT_PARTY_COLUMNS(side)                                                                                      \
    EVENT_COLUMN(#side, side.body, U64, 1),                                                                            \
    EVENT_COLUMN("user_id_" #side, side.user_id, U64, 1),                                                              \
    EVENT_COLUMN("collider_user_id_" #side, side.collider_user_id, U64, 1),                                            \
    EVENT_COLUMN("rig_" #side, side.rig, U64, 1),                                                                      \
    EVENT_COLUMN("rig_user_id_" #side, side.rig_user_id, U64, 1),                                                      \
    EVENT_COLUMN("name_" #side, side.name, TEXT, 1),                                                                   \
    EVENT_COLUMN("surface_" #side, side.surface, TEXT, 1),                                                             \
    EVENT_COLUMN("collider_" #side, side.collider, U32, 1),                                                            \
    EVENT_COLUMN("in_parent_" #side, side.in_parent, U32, 1)
// NOLINTEND(bugprone-macro-parentheses)

static const RingColumn EVENT_COLUMNS[] = {
    EVENT_COLUMN("number", number, U64, 1),
    EVENT_COLUMN("tick", tick, U64, 1),
    EVENT_COLUMN("epoch", epoch, U64, 1),
    EVENT_COLUMN("texts", texts, U64, 1),
    EVENT_COLUMN("texts_size", texts_size, U32, 1),
    EVENT_COLUMN("type", type, U32, 1),
    EVENT_PARTY_COLUMNS(a),
    EVENT_PARTY_COLUMNS(b),
    EVENT_COLUMN("point", point, F64, 3),
    EVENT_COLUMN("normal", normal, F32, 3),
    EVENT_COLUMN("velocity_before", velocity_before, F32, 3),
    EVENT_COLUMN("velocity_after", velocity_after, F32, 3),
    EVENT_COLUMN("depth", depth, F32, 1),
    EVENT_COLUMN("impulse", impulse, F32, 1),
    EVENT_COLUMN("speed", speed, F32, 1),
    EVENT_COLUMN("joint", joint, U64, 1),
    EVENT_COLUMN("joint_user_id", joint_user_id, U64, 1),
    EVENT_COLUMN("joint_name", joint_name, TEXT, 1),
    EVENT_COLUMN("force", force, F32, 3),
    EVENT_COLUMN("torque", torque, F32, 3),
    EVENT_COLUMN("height", height, F32, 1),
    EVENT_COLUMN("health_damage", health_damage, F32, 1),
    EVENT_COLUMN("shock_damage", shock_damage, F32, 1),
    EVENT_COLUMN("leg_damage", leg_damage, F32, 1),
    EVENT_COLUMN("state", state, TEXT, 1),
    EVENT_COLUMN("state_before", state_before, TEXT, 1),
    EVENT_COLUMN("cause", cause, TEXT, 1),
    EVENT_COLUMN("strength", strength, F32, 1),
    EVENT_COLUMN("tilt", tilt, F32, 1),
    EVENT_COLUMN("yaw", yaw, F32, 1),
    EVENT_COLUMN("air_time", air_time, F32, 1),
    EVENT_COLUMN("spin", spin, F32, 1),
    EVENT_COLUMN("off_wall", off_wall, U32, 1),
};
#undef EVENT_PARTY_COLUMNS
#undef EVENT_COLUMN
// clang-format on

enum { EVENT_COLUMN_COUNT = sizeof EVENT_COLUMNS / sizeof *EVENT_COLUMNS };

RING_PIN(EventHeader, texts_offset, 144);
RING_PIN(EventHeader, texts_size, 152);
RING_PIN(EventHeader, types_offset, 160);
RING_PIN(EventHeader, type_size, 164);
RING_PIN(EventHeader, type_count, 168);
RING_PIN(EventHeader, oldest, 192);
