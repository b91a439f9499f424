// What a connection may do in a world that another has claimed.
#pragma once

#include "daemon/service/command.h"

// Whether the command changes only what the caller has been granted, which is then noted as steered. On the loop.
bool permit_check(const Call *call, const Invocation *invocation);

// The same for a command that has come due, which `grantee` queued under a grant that may have ended since.
bool permit_check_again(const Call *call, const Invocation *invocation, uint64_t grantee);
