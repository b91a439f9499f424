// The methods on events and touches.
#include "schemas/event_ring.h"
#include "schemas/params_event.h"
#include "schemas/params_skateboard.h"
#include "schemas/tables.h"

#define LAST_CURSOR 9007199254740991.0

static const SchemaType event_type = {KIND_CHOICE, .choices = EVENT_TYPE_NAMES};

// clang-format off
#define FILTER_FIELDS                                                                                                  \
    FIELD(EventsParams, types, LIST(&event_type, 256), "Only events of these types. Left out, all."),                  \
    FIELD(EventsParams, body, &type_reference, "Only events of this body, which may since have been destroyed.")

#define BODY_FIELDS(...)                                                                                               \
    OUT("body", &type_count, "The body's id.", __VA_ARGS__),                                                           \
    OUT("name", &type_name, "The body's name, or nil."),                                                               \
    OUT("user_id", &type_count, "The body's.", __VA_ARGS__),                                                           \
    OUT("rig", &type_count, "The id of the body's rig, or nil."),                                                      \
    OUT("rig_user_id", &type_count, "The rig's, or nil.")

#define IN_PARENT_FIELD                                                                                                \
    OUT("in_parent", &type_boolean, "In a cosmetic world: whether `body` is an id in the parent.", REQUIRED)

#define PARTY_FIELDS(side, whose, ...)                                                                                 \
    OUT(side, &type_count, whose, __VA_ARGS__),                                                                        \
    OUT("name_" side, &type_name, "Its name, or nil."),                                                                \
    OUT("user_id_" side, &type_count, "Its user id.", __VA_ARGS__),                                                    \
    OUT("collider_" side, &type_count, "Its collider's index within it.", __VA_ARGS__),                                \
    OUT("collider_user_id_" side, &type_count, "That collider's user id.", __VA_ARGS__),                               \
    OUT("surface_" side, &type_name, "Its surface there.", __VA_ARGS__),                                               \
    OUT("rig_" side, &type_count, "The id of its rig, or nil."),                                                       \
    OUT("rig_user_id_" side, &type_count, "The rig's, or nil."),                                                       \
    OUT("in_parent_" side, &type_boolean, "In a cosmetic world: whether it is the parent's body.", __VA_ARGS__)

#define TOUCH_FIELDS(...)                                                                                              \
    OUT("point", OUT_VECTOR("m"), "Where they touch.", __VA_ARGS__),                                                   \
    OUT("normal", OUT_VECTOR(NULL), "From `a` toward `b`.", __VA_ARGS__),                                              \
    OUT("depth", OUT_NUMBER("m"), "Of the overlap after the tick; negative across a gap.", __VA_ARGS__),               \
    OUT("impulse", OUT_NUMBER("N·s"), "Along the normal, in one tick.", __VA_ARGS__)

#define OPTIONAL .required = false
#define TICK_FIELD OUT("tick", &type_count, "That the answer is from.", REQUIRED)
// clang-format on

static const SchemaField read_params[] = {
    FIELD(EventsParams, since, INTEGER(0, LAST_CURSOR), "The `next` of the last read; 0 is the oldest kept.",
          DEFAULT(.integer = 0)),
    FILTER_FIELDS,
    FIELD(EventsParams, limit, INTEGER(0, MAX_PAGE_ITEMS), "The most events to give.",
          DEFAULT(.integer = MAX_PAGE_ITEMS)),
};

static const SchemaField event[] = {
    OUT("type", &event_type, "Skip those that you do not know.", REQUIRED),
    OUT("number", &type_count, "A world's events count from 1.", REQUIRED),
    OUT("tick", &type_count, "Of the step that raised it; for an edit's, the world's tick at the time.", REQUIRED),
    OUT("epoch", &type_count, "That its ids belong to.", REQUIRED),
    BODY_FIELDS(OPTIONAL),
    OUT("position", OUT_VECTOR("m"), "The body's. Only an event of one body has this and the five above."),
    PARTY_FIELDS("a", "A body with `contact_events`, the sensor's body, or the body of the character.", OPTIONAL),
    PARTY_FIELDS("b", "The other body; nil for a joint to the world.", OPTIONAL),
    TOUCH_FIELDS(OPTIONAL),
    OUT("speed", OUT_NUMBER("m/s"),
        "At which they were closing along the normal, before the tick. Of a hit, the striker's. "
        "Of a skateboard: that a jump adds, that it lands with, or that its rider is thrown at."),
    OUT("velocity_before", OUT_VECTOR("m/s"), "Of `b` against `a` at the point, before the tick."),
    OUT("velocity_after", OUT_VECTOR("m/s"), "The same after it. Only a contact has this and `depth`."),
    OUT("joint", &type_count, "The id of the joint that broke. Its event has `point`, and its bodies as `a` and `b`."),
    OUT("joint_name", &type_name, "Its name, or nil."),
    OUT("joint_user_id", &type_count, "Its user id."),
    OUT("force", OUT_VECTOR("N"), "That it bore in its last tick, as in `joint.get`; or that broke a wheel off."),
    OUT("torque", OUT_VECTOR("N·m"), "That the joint bore."),
    OUT("height", OUT_NUMBER("m"), "Of a landing: that of a free fall to its `speed`."),
    OUT("health_damage", OUT_NUMBER(NULL), "From 0 to 1, by the character's curve."),
    OUT("shock_damage", OUT_NUMBER(NULL), "Likewise."),
    OUT("leg_damage", OUT_NUMBER(NULL), "Likewise."),
    OUT("state", &schema_ride_state, "That a skateboard's controller has entered."),
    OUT("state_before", &schema_ride_state, "That it has left."),
    OUT("cause", &schema_ride_cause, "Of that, or of a rider's fall. Of a `ride_land`, `landed` or what was wrong."),
    OUT("strength", OUT_NUMBER(NULL), "Of a skateboard's jump, from 0 to 1."),
    OUT("off_wall", &type_boolean, "Whether that was off a wall."),
    OUT("tilt", OUT_NUMBER("rad"), "Of a skateboard's landing, as in `skateboard.get`; as are the next three."),
    OUT("yaw", OUT_NUMBER("rad"), "Between the board's length and its travel."),
    OUT("air_time", OUT_NUMBER("s"), "Of the flight."),
    OUT("spin", OUT_NUMBER("rad"), "That it turned in the air."),
};

static const SchemaField read_result[] = {
    OUT("events", LIST(RESULT(event), 0), "The oldest first.", REQUIRED),
    OUT("next", &type_count, "The `since` of the next read.", REQUIRED),
    OUT("lost", &type_count, "How many events since the cursor, of any type or body, are no longer kept.", REQUIRED),
    OUT("more", &type_boolean, "Whether some are left for the next read.", REQUIRED),
};

static const SchemaField subscribe_params[] = {
    FIELD(EventsParams, since, INTEGER(0, LAST_CURSOR), "A cursor to begin at; 0 is the oldest kept. Left out, now."),
    FILTER_FIELDS,
};

static const SchemaField subscribe_result[] = {
    OUT("next", &type_count, "The cursor that it begins at.", REQUIRED),
};

static const SchemaField attach_result[] = {
    OUT("version", &type_count, "Of the layout.", REQUIRED),
    OUT("size", &type_count, "Bytes to map.", REQUIRED),
    OUT("slot_count", &type_count, "Events that it holds.", REQUIRED),
    OUT("next", &type_count, "The number that the next event will have.", REQUIRED),
};

static const SchemaField body_params[] = {
    FIELD(BodyPageParams, body, &type_reference, "A name or an id.", REQUIRED),
};

static const SchemaField page_params[] = {
    FIELD(BodyPageParams, body, &type_reference, "A name or an id.", REQUIRED),
    FIELD(BodyPageParams, offset, INTEGER(0, 1 << 24), "How many to skip.", DEFAULT(.integer = 0)),
    FIELD(BodyPageParams, limit, INTEGER(0, MAX_PAGE_ITEMS), "The most to give; a page can be shorter.",
          DEFAULT(.integer = MAX_PAGE_ITEMS)),
};

static const SchemaField contact[] = {
    PARTY_FIELDS("a", "The body that was asked about.", REQUIRED),
    PARTY_FIELDS("b", "The other body.", REQUIRED),
    TOUCH_FIELDS(REQUIRED),
    OUT("velocity", OUT_VECTOR("m/s"), "Of `b` against `a` at the point, after the tick.", REQUIRED),
};

static const SchemaField contacts_result[] = {
    TICK_FIELD,
    OUT("count", &type_count, "How many there are in all.", REQUIRED),
    OUT("contacts", LIST(RESULT(contact), 0), "One for each pair of colliders and each normal.", REQUIRED),
};

static const SchemaField touching_params[] = {
    FIELD(TouchingParams, a, &type_reference, "A body.", REQUIRED),
    FIELD(TouchingParams, b, &type_reference, "Another body.", REQUIRED),
};

static const SchemaField touching_result[] = {
    TICK_FIELD,
    OUT("touching", &type_boolean, "Whether they do.", REQUIRED),
    OUT("contact", TYPE(.kind = KIND_ANY), "The strongest, as in `body.contacts`, with the impulse of all; or nil."),
};

static const SchemaField standing_result[] = {
    TICK_FIELD,
    BODY_FIELDS(REQUIRED),
    IN_PARENT_FIELD,
    OUT("collider", &type_count, "The collider's index within the body.", REQUIRED),
    OUT("collider_user_id", &type_count, "The collider's.", REQUIRED),
    OUT("surface", &type_name, "Underfoot.", REQUIRED),
    OUT("point", OUT_VECTOR("m"), "Where they touch.", REQUIRED),
    OUT("normal", OUT_VECTOR(NULL), "Out of what it stands on.", REQUIRED),
};

static const SchemaField peak_params[] = {
    FIELD(PeakParams, body, &type_reference, "A name or an id.", REQUIRED),
    FIELD(PeakParams, forget, &type_boolean, "Stop watching the body after this read.", DEFAULT(.flag = false)),
};

static const SchemaField peak_result[] = {
    TICK_FIELD,
    OUT("since", &type_count, "The answer covers the ticks after this one.", REQUIRED),
    OUT("impulse", OUT_NUMBER("N·s"), "The most that one other body gave it in one tick, or 0.", REQUIRED),
    OUT("peak_tick", &type_count, "When that was, or nil."),
    OUT("contact", TYPE(.kind = KIND_ANY), "As `body.contacts` gave it then, or nil."),
};

static const SchemaField sensed_body[] = {BODY_FIELDS(REQUIRED), IN_PARENT_FIELD};

static const SchemaField sensed_result[] = {
    TICK_FIELD,
    OUT("count", &type_count, "How many there are in all.", REQUIRED),
    OUT("bodies", LIST(RESULT(sensed_body), 0), "Each once, sleeping ones too.", REQUIRED),
};

const SchemaMethod event_methods[] = {
    {LITERAL("events.read"), "Get the world's events since a cursor.",
     "Reading takes nothing away: each reader keeps a cursor of its own.", PARAMS(EventsParams, read_params),
     RESULT(read_result), .heavy = true},
    {LITERAL("events.subscribe"), "Have the world's events sent to this connection.",
     "They come as notifications, `[2, \"events\", [{world, events, next, lost, ended}]]`. "
     "A second call replaces the connection's subscription to this world.",
     PARAMS(EventsParams, subscribe_params), .result = RESULT(subscribe_result)},
    {LITERAL("events.unsubscribe"), "End this connection's subscription to the world, if it has one.",
     "No notification of that subscription follows the reply.", .params = &type_nothing},
    {LITERAL("events.attach"), "Get the world's event ring.", "Its descriptor comes with the reply, by `SCM_RIGHTS`.",
     &type_nothing, RESULT(attach_result), .alone = true},
    {LITERAL("body.contacts"), "List what a body touches.", "It needs no `contact_events`.",
     PARAMS(BodyPageParams, page_params), .result = RESULT(contacts_result)},
    {LITERAL("body.touching"), "Find whether two bodies touch.", .params = PARAMS(TouchingParams, touching_params),
     .result = RESULT(touching_result)},
    {LITERAL("body.standing_on"), "Find what a body stands on.",
     "That is what best holds it up against gravity, on a slope of under 60 degrees.",
     PARAMS(BodyPageParams, body_params), .result = TYPE(FIELDS(standing_result), .or_nil = true)},
    {LITERAL("body.peak_impulse"), "Get a body's hardest knock since this connection last asked.",
     "The first read covers the last tick alone, and starts the watch.", PARAMS(PeakParams, peak_params),
     .result = RESULT(peak_result)},
    {LITERAL("body.sensed"), "List the bodies that are in a body's sensors.",
     .params = PARAMS(BodyPageParams, page_params), .result = RESULT(sensed_result)},
    {.summary = NULL},
};
