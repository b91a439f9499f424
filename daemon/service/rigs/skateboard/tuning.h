// From params to a skateboard's definition, settings and inputs. Each changes only what is given.
#pragma once

#include "daemon/rigs/skateboard/skateboard.h"
#include "daemon/service/values.h"
#include "schemas/params_skateboard.h"

// The kinds of part that have a surface: the deck, the trucks and the wheels.
enum { BOARD_SURFACES = 3 };

typedef struct {
    Text name; // or empty, if none was given
    const char *field;
} SurfaceChoice;

// It leaves the surfaces to the caller. After a refusal, throw `def` away.
bool change_board_definition(BoardDef *def, const Value *given, SurfaceChoice surfaces[BOARD_SURFACES],
                             Refusal *refusal);
uint32_t *board_surface(BoardDef *def, uint32_t kind);

// Of its feedback, its steering and its controller.
void change_skateboard_settings(Skateboard *skateboard, const SkateboardParams *params);

// The first that needs a controller: its settings, or an input of its that is not 0. Or NULL.
const char *field_for_controllers(const SkateboardParams *params);
// Refuses that field, if there is no controller.
bool check_controller_params(ControllerMode mode, const SkateboardParams *params, Refusal *refusal);
void change_skateboard_input(Skateboard *skateboard, const SkateboardParams *params);

typedef struct {
    uint32_t offset; // of a float in a Skateboard
    float low;
    bool needs_controller;
} SkateInput;

// In the order of EACH_SKATE_INPUT.
extern const SkateInput SKATE_INPUTS[];
