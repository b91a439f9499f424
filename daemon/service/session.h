// A session carries one connection's requests through to their replies, one at a time.
//
//     decode -> build shapes -> wait for its worlds -> run, perhaps in slices -> wait for its ticks -> reply
//
// Most requests pass straight through on the loop. For any stage that takes time, the connection is held and the loop
// goes on with other work.
#pragma once

#include "daemon/service/service.h"

ServerHandlers session_handlers(Service *service);

// Whether any is due a slice of work, and may have it now.
bool sessions_have_work(const Service *service);
// Shares a slice among those, authority first, unless a tick is due. Returns whether it did.
bool sessions_work(Service *service);
// Drops the work, as the daemon ends.
void sessions_stop_work(Service *service);

// Goes on with the waiting sessions that can.
void sessions_resume(Service *service);
