// Step hooks: the connections that an authoritative world calls before or after each tick, and waits for.
// The loop never waits. The world's next step is merely not due until they have answered, or their time is up.
#pragma once

#include "daemon/service/service.h"

typedef struct {
    const Caller *caller;
    bool before, after;
    int64_t patience; // nanoseconds
    bool awaited;
    uint64_t missed;
} Hook;

// A zeroed Hooks has none.
typedef struct {
    Array(Hook) hooks;
    uint64_t call;      // numbers the times that any was called
    uint32_t awaited;   // of the hooks
    int64_t called_at;  // 0 until the call is about to be sent
    bool called_before; // for the tick to come
    uint64_t missed;
} Hooks;

// NULL if that connection has none.
Hook *hooks_find(const Hooks *hooks, uint64_t caller);
void hooks_remove(Host *host, uint64_t caller);
// Notes the answer of one that is awaited.
void hooks_answered(Host *host, Hook *hook);

// When the first of those that are awaited runs out of time.
int64_t hooks_deadline(const Hooks *hooks);
// Gives up on those whose time has run out.
void hooks_expire(Host *host, int64_t now);

// For a tick that is due. Returns whether it may be taken now; if not, ask again when none is awaited.
bool hooks_allow_tick(Host *host);
void hooks_after_tick(Host *host);
// Starts the time of a new call. Call it once the worlds have stepped, since only then is that sent.
void hooks_start_time(Hooks *hooks, int64_t now);

// Tells them all that they have ended, and frees them.
void hooks_dismiss(Host *host);
