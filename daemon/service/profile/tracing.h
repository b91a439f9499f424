// The daemon's one trace: whose it is, and when it ends. All of this is the loop's.
//
// Other threads meet the trace only through what the loop hands them. The pool has it for the length of a loop, and an
// errand holds a reference until its work is done.
#pragma once

#include "daemon/service/command.h"
#include "schemas/params_profile.h"

typedef struct Tracing {
    Trace *trace;
    const Caller *owner;
    Hold room;
    TraceState state;
    int64_t end;        // when it is due to, or when it did
    uint64_t world;     // the id of one whose steps end it, or 0
    uint64_t last_step; // of that world's
    uint32_t spans_read, threads_read;
} Tracing;

// In place of any other. With `ticks`, `host` is the world that takes them.
bool tracing_start(Call *call, const TraceParams *params, Host *host);
void tracing_stop(Service *service, TraceState why);
// Stops it if that is due. Call it between ticks and commands, while the service's track is on.
void tracing_tend(Service *service);
// Stops it, and frees it.
void tracing_forget(Service *service);

// As command_run, for a track that is on, and that the command may turn off.
bool tracing_run_command(Call *call, const Invocation *invocation, const Track *track);
