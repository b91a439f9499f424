// A stand-in for the daemon, in a child process, with one world called "main".
//
//     echo           returns its params
//     refuse         fails with a field
//     chatter        sends its params back in a notification before its reply, which has no result
//     delay          answers only when the next request comes
//     garble         answers with a byte that is not MessagePack
//     publish        {count, frames?, delay?}: after `delay` µs, frames whose rows all follow from the tick
//     recreate       replaces the world with a new one of the same name; `destroy` only ends it
//     stop           ends the world, and a moment later the process
//     state.attach
#pragma once

#include "ipc/server.h"
#include "tests/ipc/scratch.h"

typedef struct {
    Scratch scratch;
    pid_t process;
} Mock;

Mock mock_start(ServerLimits limits);
void mock_kill(Mock *mock);
