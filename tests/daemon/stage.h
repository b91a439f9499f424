// What the end-to-end tests share: daemons on each event loop, small worlds, and ways to watch them.
#pragma once

#include "tests/support/daemon.h"

// For TEST_ROUNDS. Round 0 runs on epoll, and round 1 on io_uring wherever the machine allows it.
enum { BACK_ENDS = 2 };

Daemon stage_start(int back_end, const char *flags);

// Adds "ground", whose top is y = 0, and "crate", a cube of 1 m and 10 kg that rests on it at the origin.
void stage_furnish(Peer *peer);

// Adds a wall of 1 m cubes at `z`, `rows` high and as wide at its foot.
void stage_build_wall(Peer *peer, int rows, double z);

ReplyText stage_hash(Peer *peer);
unsigned long long stage_tick(Peer *peer, const char *world);
// Returns when a running world has gone on by this many ticks.
void stage_await_ticks(Peer *peer, const char *world, unsigned ticks);

AtollReader *stage_attach(Peer *peer, const char *world);
// Waits for a frame that this reader has not given out, and copies it.
const AtollFrame *stage_next_frame(AtollReader *reader);

// Fails the test unless a newcomer can connect, attach, and see a running "main" go on.
void stage_expect_unharmed(const Daemon *daemon);

// Runs a program to its end, and returns its exit status. Its output and its errors go to `output`.
int stage_run(char *const arguments[], char *output, size_t size);
