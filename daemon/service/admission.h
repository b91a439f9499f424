// Decides whether a command can run now: every world that it names must be with the loop.
#pragma once

#include "daemon/service/command.h"

// If it must wait, the worlds that it needs are marked as wanted. `first_try` is false when it has waited before.
bool admission_ready(Service *service, const Caller *caller, const Invocation *invocation, bool first_try);

// The world to lend to another thread for this command, or NULL if it runs on the loop. A command goes elsewhere if it
// is confined to one world, and is either a long message or lengthy in a large world.
Host *admission_world_to_lend(const Service *service, const Invocation *invocation, bool long_message);
