// Decides whether a command can run now: every world that it names must be with the loop.
#pragma once

#include "daemon/service/command.h"

// If it must wait, the worlds that it needs are marked as wanted. `first_try` is false when it has waited before.
bool admission_ready(Service *service, const Caller *caller, const Invocation *invocation, bool first_try);

// The one world that a command is confined to, or NULL.
Host *admission_sole_world(const Service *service, const Invocation *invocation);
