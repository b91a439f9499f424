// The handlers of the methods on clones, which clones.c lists.
#pragma once

#include "daemon/service/clones/set.h"

Handler clones_step_command, clones_reset_command, clones_observe_command, clones_hash_command;
Handler clones_call_command, clones_copy_command, clones_show_command;

// call_again, for work that can go on for long, or for a wait.
static inline bool clones_call_again(Call *call) {
    call->task.takes_turns = true;
    return call_again(call);
}
