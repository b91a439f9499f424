// How each method that changes a world stands to `if_revision`, `at_tick` and grants.
#pragma once

#include "schemas/names.h"

typedef enum {
    EFFECT_EDIT,
    EFFECT_STEERING,   // no edit, unless it turns out to change the world's structure
    EFFECT_POSING,     // no edit, unless it teleports
    EFFECT_GETTING_UP, // an edit, unless it is a dry run
    EFFECT_REPLAY,     // an edit; but a dry run is a read, for every purpose
    EFFECT_NONE,       // on what is simulated
    EFFECT_RESTORE,    // an edit, but not to the queued commands that it brings back
} Effect;

typedef enum {
    DELAY_IF_CONFINED,      // to its realm
    DELAY_IF_AUTHORITATIVE, // it needs the loop, which is where such a world ticks
    DELAY_NEVER,
} Delay;

// What a connection must have been granted, to call it in a world that another has claimed.
typedef enum {
    SCOPE_WORLD, // which cannot be granted
    SCOPE_ANYTHING,
    SCOPE_BODY, // its first param, as with the rest
    SCOPE_RIG,
    SCOPE_RIGS,      // a list of records, each with a rig as its first field
    SCOPE_RIG_ARRAY, // names or ids, which may be packed
    SCOPE_JOINTS,
    SCOPE_DRIVES,
} Scope;

typedef struct {
    const char *method;
    Effect effect;
    Delay delay;
    Scope scope;
} Manner;

// One that is not listed is an edit of the whole world.
const Manner *manner_of(Text method);
