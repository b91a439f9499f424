// Skateboards, as scenes and methods give them.
#include "schemas/params_skateboard.h"
#include "schemas/tables.h"

const SchemaType schema_board_part = {
    CHOICES("deck", "front_truck", "rear_truck", "front_left", "front_right", "rear_left", "rear_right")};
const SchemaType schema_board_stance = {CHOICES("regular", "goofy")};
const SchemaType schema_controller_mode = {CHOICES("none", "active", "observe")};
const SchemaType schema_ride_state = {CHOICES("ground", "air", "wipeout")};
const SchemaType schema_ride_cause = {CHOICES("reset", "jump", "left_ground", "landed", "recovered", "bad_tilt",
                                              "bad_heading", "hard_landing", "crash", "overturned", "rider_fell")};
const SchemaType schema_ride_move = {CHOICES("none", "coast", "push", "brake", "slide", "manual", "pump", "grind")};
const SchemaType schema_rider_blend = {
    CHOICES("crouch", "tuck", "twist", "pitch", "push", "stroke", "look", "roll", "sway")};

// Those of a controller that is there: one less than in schema_controller_mode.
static const SchemaType attached_mode = {CHOICES("active", "observe")};

// clang-format off
#define RANGED(Struct, name, least, most, unit, doc) FIELD(Struct, name, NUMBER(least, most, unit), doc),
#define OF_DECK(...) RANGED(DeckParams, __VA_ARGS__)
#define OF_TRUCK(...) RANGED(TruckParams, __VA_ARGS__)
#define OF_WHEEL(...) RANGED(BoardWheelParams, __VA_ARGS__)
#define OF_BOARD(...) RANGED(BoardParams, __VA_ARGS__)
#define OF_FEEDBACK(...) RANGED(FeedbackParams, __VA_ARGS__)
#define OF_STEERING(...) RANGED(SteeringParams, __VA_ARGS__)
#define OF_CONTROLLER(...) RANGED(ControllerParams, __VA_ARGS__)
#define SURFACE(Struct, usual) FIELD(Struct, surface, &type_name, "At first `" usual "`, which is made if the world lacks it.")
#define RECORD(Struct, table, title, what) \
    {FIELDS(table), .size = sizeof(Struct), .name = (title), .doc = what " What is left out stays as it is."}

static const SchemaField deck_fields[] = {EACH_DECK_NUMBER(OF_DECK) SURFACE(DeckParams, "skateboard_deck")};
static const SchemaField truck_fields[] = {EACH_TRUCK_NUMBER(OF_TRUCK) SURFACE(TruckParams, "skateboard_truck")};
static const SchemaField wheel_fields[] = {EACH_BOARD_WHEEL_NUMBER(OF_WHEEL) SURFACE(BoardWheelParams, "skateboard_wheel")};

const SchemaType schema_deck = RECORD(DeckParams, deck_fields, "skateboard_deck", "A skateboard's deck.");
const SchemaType schema_truck = RECORD(TruckParams, truck_fields, "skateboard_truck", "A skateboard's two trucks.");
const SchemaType schema_board_wheel = RECORD(BoardWheelParams, wheel_fields, "skateboard_wheel", "A skateboard's four wheels.");

static const SchemaField definition_fields[] = {
    FIELD(BoardParams, deck, &schema_deck, "The deck."),
    FIELD(BoardParams, truck, &schema_truck, "Both trucks."),
    FIELD(BoardParams, wheel, &schema_board_wheel, "All four wheels."),
    EACH_BOARD_NUMBER(OF_BOARD)
};

static const SchemaField feedback_fields[] = {
    FIELD(FeedbackParams, up, TYPE(.kind = KIND_DIRECTION),
          "At zero, as at first, it is the deck's own for the wheels, and against gravity for the other parts."),
    EACH_FEEDBACK_SETTING(OF_FEEDBACK)
};

static const SchemaField steering_fields[] = {EACH_STEERING_SETTING(OF_STEERING)};
static const SchemaField controller_fields[] = {EACH_CONTROLLER_SETTING(OF_CONTROLLER)};

const SchemaType schema_board_definition =
    RECORD(BoardParams, definition_fields, "skateboard_definition", "A skateboard's sizes, masses and surfaces.");
const SchemaType schema_feedback_settings =
    RECORD(FeedbackParams, feedback_fields, "skateboard_feedback", "How a skateboard feels for the ground.");
const SchemaType schema_steering_settings =
    RECORD(SteeringParams, steering_fields, "skateboard_steering", "How a skateboard's inputs tilt its deck.");
const SchemaType schema_controller_settings =
    RECORD(ControllerParams, controller_fields, "skateboard_controller", "The strengths and the limits of a skateboard's controller.");

#define BOARD(...) FIELD(SkateboardParams, __VA_ARGS__)
#define THE_BOARD BOARD(skateboard, &type_reference, "The skateboard.", REQUIRED)
#define CONTROLLER BOARD(controller, &schema_controller_settings, "Its controller's settings.")
#define SETTINGS \
    BOARD(definition, &schema_board_definition, "Its parts."), \
    BOARD(feedback, &schema_feedback_settings, "Its feedback's settings."), \
    BOARD(steering, &schema_steering_settings, "Its steering's settings."), \
    CONTROLLER
#define NEW_OWNER BOARD(owner, &type_name, "Of its controller, which then takes input only in this name.")
#define BONES \
    BOARD(bones, TYPE(KIND_TABLE, .item = &type_name, .most = 64), \
          "The rider's own names for bones, by the `human`'s: `pelvis`, `left_thigh`, `left_shin` and so on.")
#define OF_INPUT(name, array, member, least, doc) BOARD(name, NUMBER(least, 1, NULL), doc),
#define INPUTS \
    EACH_SKATE_INPUT(OF_INPUT) \
    BOARD(jump_sequence, INTEGER(0, UINT32_MAX), "It jumps once each time that this changes."), \
    BOARD(stance, &schema_board_stance, "`regular` has the left foot toward the nose. A rider takes it up at a reset.")
// clang-format on

static const SchemaField skateboard_fields[] = {
    BOARD(name, &type_name, "Unique among the world's rigs.", REQUIRED),
    BOARD(position, &type_position, "Of the ground midway between its wheels.", DEFAULT(.numbers = {0})),
    BOARD(rotation, &type_rotation, "Its +Z is toward its nose, and +Y up.", DEFAULT(.numbers = {0, 0, 0, 1})),
    BOARD(velocity, VECTOR(1e3, "m/s"), "Its wheels roll to match.", DEFAULT(.numbers = {0})),
    BOARD(layer, &type_name, "Of its parts, and of a rider that it makes.", DEFAULT(.text = LITERAL("default"))),
    BOARD(user_id, &type_count, "Yours. Its parts, and a rider that it makes, start with it.", DEFAULT(.integer = 0)),
    BOARD(rider, &type_boolean, "Whether to make a `human` ragdoll, `NAME.rider`, and stand it on the deck.",
          DEFAULT(.flag = false)),
    BOARD(ragdoll, &type_reference, "Or a ragdoll that exists, to ride it."),
    BONES,
    BOARD(controller_mode, &schema_controller_mode, "With `none` it is a loose board.", DEFAULT(.integer = 1)),
    NEW_OWNER,
    SETTINGS,
    INPUTS,
};

static const SchemaField change_fields[] = {
    THE_BOARD,
    BOARD(controller_mode, &attached_mode, "Of the controller that it has, which keeps its state and its clocks."),
    SETTINGS,
};

static const SchemaField input_fields[] = {
    THE_BOARD,
    BOARD(owner, &type_name, "Its controller's, if that has one."),
    INPUTS,
};

static const SchemaField attachment_fields[] = {
    THE_BOARD,
    BOARD(controller_mode, &attached_mode, "One that observes keeps its states and clocks, and acts on nothing.",
          DEFAULT(.integer = 0)),
    NEW_OWNER,
    CONTROLLER,
};

static const SchemaField mounting_fields[] = {
    THE_BOARD,
    BOARD(ragdoll, &type_reference, "The rider. Left out, the one that it threw, or else a new `human`, `NAME.rider`."),
    BONES,
};

static const SchemaField settings_fields[] = {SETTINGS};

#define OF_PARAMS(table) FIELDS(table), .size = sizeof(SkateboardParams)
const SchemaType schema_skateboard = {
    OF_PARAMS(skateboard_fields), .name = "skateboard",
    .doc = "A deck, two trucks and four wheels. With only a name, it is the bundled board, with a controller."};
const SchemaType schema_skateboard_changes = {OF_PARAMS(change_fields), .partial = true};
const SchemaType schema_skateboard_input = {OF_PARAMS(input_fields), .partial = true};
const SchemaType schema_skateboard_attachment = {OF_PARAMS(attachment_fields)};
const SchemaType schema_skateboard_mounting = {OF_PARAMS(mounting_fields)};
const SchemaType schema_skateboard_settings = {OF_PARAMS(settings_fields)};
