// The loop takes the records from the worlds' tapes, and passes them to the journal and to recordings.
#pragma once

#include "daemon/service/host.h"

// The world must be at hand.
void collector_empty_tape(Host *host);
// Of all that are.
void collector_empty_tapes(Service *service);
// As its connection closes.
void collector_abandon_reel(Service *service, struct Reel *reel);
// For a world that has been destroyed, once it is at hand.
void collector_end_tape(Host *host);
