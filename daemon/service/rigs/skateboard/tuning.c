#include "daemon/service/rigs/skateboard/tuning.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are members
#define CHANGE(name, ...) change_float(&spec->name, &params.name);
#define CHANGE_INPUT(name, array, member, ...) change_float(&skateboard->member.name, &params->name);
#define NAME_IF_SET(name, ...) params->name.number != 0 ? #name:
#define LOOSE(name, array, member, least, doc) {offsetof(Skateboard, member.name), least, false},
#define CONTROLLED(name, array, member, least, doc) {offsetof(Skateboard, member.name), least, true},
// NOLINTEND(bugprone-macro-parentheses)

const SkateInput SKATE_INPUTS[] = {EACH_LOOSE_INPUT(LOOSE) EACH_CONTROLLER_INPUT(CONTROLLED)};

static SurfaceChoice change_deck(DeckDef *spec, const Value *given) {
    DeckParams params;
    schema_read(&schema_deck, given->object, &params);
    EACH_DECK_NUMBER(CHANGE)
    return (SurfaceChoice){params.surface.text, "definition.deck.surface"};
}

static SurfaceChoice change_trucks(TruckDef *spec, const Value *given) {
    TruckParams params;
    schema_read(&schema_truck, given->object, &params);
    EACH_TRUCK_NUMBER(CHANGE)
    return (SurfaceChoice){params.surface.text, "definition.truck.surface"};
}

static SurfaceChoice change_wheels(BoardWheelDef *spec, const Value *given) {
    BoardWheelParams params;
    schema_read(&schema_board_wheel, given->object, &params);
    EACH_BOARD_WHEEL_NUMBER(CHANGE)
    return (SurfaceChoice){params.surface.text, "definition.wheel.surface"};
}

bool change_board_definition(BoardDef *def, const Value *given, SurfaceChoice surfaces[BOARD_SURFACES],
                             Refusal *refusal) {
    BoardDef *spec = def;
    BoardParams params;
    schema_read(&schema_board_definition, given->object, &params);
    EACH_BOARD_NUMBER(CHANGE)
    surfaces[0] = change_deck(&def->deck, &params.deck);
    surfaces[1] = change_trucks(&def->truck, &params.truck);
    surfaces[2] = change_wheels(&def->wheel, &params.wheel);
    const char *field = NULL, *fault = board_fault(def, &field);
    return !fault || refuse(refusal, REFUSED_INVALID, field, "%s", fault) || refusal_within(refusal, "definition");
}

uint32_t *board_surface(BoardDef *def, uint32_t kind) {
    return kind == 0 ? &def->deck.surface : kind == 1 ? &def->truck.surface : &def->wheel.surface;
}

static void change_feedback(FeedbackSettings *spec, const Value *given) {
    FeedbackParams params;
    schema_read(&schema_feedback_settings, given->object, &params);
    if (params.up.given) spec->up = value_vec(&params.up);
    EACH_FEEDBACK_SETTING(CHANGE)
}

static void change_steering(SteeringSpec *spec, const Value *given) {
    SteeringParams params;
    schema_read(&schema_steering_settings, given->object, &params);
    EACH_STEERING_SETTING(CHANGE)
}

static void change_controller(ControllerSettings *spec, const Value *given) {
    ControllerParams params;
    schema_read(&schema_controller_settings, given->object, &params);
    EACH_CONTROLLER_SETTING(CHANGE)
}

void change_skateboard_settings(Skateboard *skateboard, const SkateboardParams *params) {
    change_feedback(&skateboard->feedback_settings, &params->feedback);
    change_steering(&skateboard->steering_spec, &params->steering);
    change_controller(&skateboard->controller.settings, &params->controller);
    // So a sleeping board is read once more.
    if (params->feedback.given) skateboard->feedback.asleep = false;
}

const char *field_for_controllers(const SkateboardParams *params) {
    if (params->controller.given) return "controller";
    if (params->jump_sequence.integer != 0) return "jump_sequence";
    return EACH_CONTROLLER_INPUT(NAME_IF_SET) NULL;
}

bool check_controller_params(ControllerMode mode, const SkateboardParams *params, Refusal *refusal) {
    const char *field = mode == CONTROLLER_NONE ? field_for_controllers(params) : NULL;
    return !field ||
           refuse(refusal, REFUSED_INVALID, field, "needs a controller; `skateboard.attach_controller` gives it one");
}

void change_skateboard_input(Skateboard *skateboard, const SkateboardParams *params) {
    EACH_SKATE_INPUT(CHANGE_INPUT)
    if (params->stance.given) skateboard->steering_input.stance = (BoardStance)params->stance.integer;
    if (params->jump_sequence.given)
        skateboard->controller.input.jump_sequence = (uint32_t)params->jump_sequence.integer;
}
