// What skateboards are decoded into. The tables in skateboards.c and methods_skateboard.c say what each field means.
#pragma once

#include "schemas/schema.h"
#include "schemas/skateboard_numbers.h"

// A float32 holds every whole number up to this.
enum { MAX_BATCH_JUMP_SEQUENCE = 1 << 24 };

extern const SchemaType schema_skateboard, schema_skateboard_changes, schema_skateboard_input,
    schema_skateboard_attachment, schema_skateboard_mounting, schema_skateboard_settings, schema_skateboard_reading;
extern const SchemaType schema_board_definition, schema_deck, schema_truck, schema_board_wheel,
    schema_feedback_settings, schema_steering_settings, schema_controller_settings;
// The choices are in the order of the rig's own enumerations.
extern const SchemaType schema_board_part, schema_board_stance, schema_controller_mode, schema_ride_state,
    schema_ride_cause, schema_ride_move, schema_rider_blend, schema_skateboard_column;

// NOLINTBEGIN(bugprone-macro-parentheses): they are members
#define DECLARE_VALUE(name, ...) Value name;
#define DECLARE_ARRAY(name, array, ...) Value array;
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
typedef struct { Value surface; EACH_DECK_NUMBER(DECLARE_VALUE) } DeckParams;
typedef struct { Value surface; EACH_TRUCK_NUMBER(DECLARE_VALUE) } TruckParams;
typedef struct { Value surface; EACH_BOARD_WHEEL_NUMBER(DECLARE_VALUE) } BoardWheelParams;
typedef struct { Value deck, truck, wheel; EACH_BOARD_NUMBER(DECLARE_VALUE) } BoardParams;
typedef struct { Value up; EACH_FEEDBACK_SETTING(DECLARE_VALUE) } FeedbackParams;
typedef struct { EACH_STEERING_SETTING(DECLARE_VALUE) } SteeringParams;
typedef struct { EACH_CONTROLLER_SETTING(DECLARE_VALUE) } ControllerParams;

// Each method on one skateboard has some of these.
typedef struct {
    Value skateboard;
    Value name, position, rotation, velocity, keep_velocity, layer, user_id;
    Value definition, feedback, steering, controller, controller_mode, owner;
    Value rider, ragdoll, bones, mode;
    Value stance, jump_sequence;
    EACH_SKATE_INPUT(DECLARE_VALUE)
} SkateboardParams;

// And each on many has some of these.
typedef struct {
    Value skateboards, owner, columns, packed, offset;
    Value jump_sequences;
    EACH_SKATE_INPUT(DECLARE_ARRAY)
} SkateboardBatchParams;
// clang-format on

#undef DECLARE_ARRAY
#undef DECLARE_VALUE
