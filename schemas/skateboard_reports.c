// A skateboard, as `skateboard.get` gives it.
#include "schemas/rig_fields.h"

// clang-format off
#define FORM_NUMBER(unit) OUT_NUMBER(unit)
#define FORM_VECTOR(unit) OUT_VECTOR(unit)
#define FORM_SIZE(unit) OUT_NUMBER(unit)
#define FORM_ANGLE(unit) OUT_NUMBER(unit)
#define FORM_DIRECTION(unit) OUT_VECTOR(unit)
#define FORM_POSITION(unit) OUT_VECTOR(unit)
#define FORM_FLAG(unit) &type_boolean
#define FORM_COUNT(unit) &type_count
#define READING(name, form, unit, doc) OUT(#name, FORM_##form(unit), doc, REQUIRED),
#define INPUT(name, array, member, least, doc) OUT(#name, OUT_NUMBER(NULL), doc, REQUIRED),
#define BODY(key, doc) \
    OUT(key, &type_count, doc), \
    OUT(key "_in_parent", &type_boolean, "Whether that id is of a cosmetic world's parent.", REQUIRED)

static const SchemaField input_fields[] = {
    EACH_SKATE_INPUT(INPUT)
    OUT("jump_sequence", &type_count, "The last that it was given.", REQUIRED),
    OUT("stance", &schema_board_stance, "The last that it was given.", REQUIRED),
};

static const SchemaField wheel_fields[] = {
    OUT("name", &schema_board_part, "Within the board.", REQUIRED),
    OUT("down", &type_boolean, "Whether it is on the ground.", REQUIRED),
    BODY("ground", "The id of what it is down on, or else of what its probe hits. Without one, the next four are nil or 0."),
    OUT("surface", &type_name, "Of that."),
    EACH_WHEEL_READING(READING)
};

static const SchemaField feedback_fields[] = {
    OUT("touching", LIST(&schema_board_part, 0), "The parts that touch anything but the board and its rider.", REQUIRED),
    OUT("grounded", LIST(&schema_board_part, 0), "Those whose contact is ground.", REQUIRED),
    BODY("ground", "The id of the body that bears the most, or nil."),
    OUT("surface", &type_name, "Of that, or nil."),
    EACH_FEEDBACK_READING(READING)
    OUT("blow_part", &schema_board_part, "That took the `blow`, or nil."),
    OUT("wheels", LIST(RESULT(wheel_fields), 0), "All four.", REQUIRED),
};

static const SchemaField steering_fields[] = {
    EACH_STEERING_READING(READING)
    OUT("aims", TYPE(KIND_PAIR, .unit = "rad"), "The twists that the front and the rear truck are driven to.", REQUIRED),
    OUT("twists", TYPE(KIND_PAIR, .unit = "rad"), "Those that they have.", REQUIRED),
};

static const SchemaField clock_fields[] = {EACH_CLOCK(READING)};
static const SchemaField forecast_fields[] = {BODY("body", "The id of what it will land on."), EACH_FORECAST_READING(READING)};
static const SchemaField landing_fields[] = {EACH_LANDING_READING(READING)};
static const SchemaField memory_fields[] = {EACH_MEMORY_READING(READING)};

static const SchemaField controller_fields[] = {
    OUT("state", &schema_ride_state, "That it is in.", REQUIRED),
    OUT("cause", &schema_ride_cause, "Why it entered that.", REQUIRED),
    OUT("move", &schema_ride_move, "What it is doing on the ground.", REQUIRED),
    EACH_CONTROLLER_READING(READING)
    OUT("clocks", RESULT(clock_fields), "Each stops at 3,600.", REQUIRED),
    OUT("forecast", RESULT(forecast_fields), "Its predicted landing. Nil unless it is in the air, and foresees one."),
    OUT("landing", RESULT(landing_fields), "Its last.", REQUIRED),
    OUT("memory", RESULT(memory_fields), "The rest of what it carries from tick to tick.", REQUIRED),
};

static const SchemaField posture_fields[] = {
    OUT("bones", TYPE(KIND_TABLE, .item = &type_name), "Those that it poses, as `skateboard.mount` takes them.", REQUIRED),
    OUT("streamed", LIST(&type_name, 0), "Those that `ragdoll.pose` has taken over.", REQUIRED),
    OUT("blends", TYPE(KIND_TABLE, .item = TYPE(.kind = KIND_PAIR)), "Of the built-in poses: each one's value and rate.", REQUIRED),
    EACH_RIDER_READING(READING)
};

static const SchemaField reading_fields[] = {
    RIG_FIELDS("skateboard"),
    SKATEBOARD_FIELDS(0),
    OUT("made_rider", &type_boolean, "Whether it made its rider, and so takes that along when destroyed.", REQUIRED),
    OUT("joints", LIST(&type_count, 0), "The ids of the hinges that it still has.", REQUIRED),
    OUT("drives", LIST(&type_count, 0), "Likewise of the trucks' drives, the steadying one, and a rider's feet's.", REQUIRED),
    OUT("position", OUT_VECTOR("m"), "Midway between its wheels' undersides, as `skateboard.create` takes it.", REQUIRED),
    OUT("rotation", &type_rotation, "Of its deck, as are the next two.", REQUIRED),
    OUT("velocity", OUT_VECTOR("m/s"), "Of its centre of mass.", REQUIRED),
    OUT("angular_velocity", OUT_VECTOR("rad/s"), "In the world's frame.", REQUIRED),
    OUT("speed", OUT_NUMBER("m/s"), "Toward its nose, over the ground. Negative tail first.", REQUIRED),
    OUT("asleep", &type_boolean, "Whether none of its parts is dynamic and awake.", REQUIRED),
    OUT("input", RESULT(input_fields), "As `skateboard.input` takes it.", REQUIRED),
    OUT("feedback", RESULT(feedback_fields), "From the last tick in which it was awake.", REQUIRED),
    OUT("steering", RESULT(steering_fields), "Its state.", REQUIRED),
    OUT("controller", RESULT(controller_fields), "Its state. Nil for a loose board."),
    OUT("posture", RESULT(posture_fields), "Of its rider, or nil. `ragdoll.get` gives the bones' places."),
    OUT("settings", &schema_skateboard_settings, "As `skateboard.create` and `skateboard.set` take them.", REQUIRED),
};
// clang-format on

const SchemaType schema_skateboard_reading = {FIELDS(reading_fields)};
