// A daemon that keeps its state in "state", in the test's scratch folder, and that can be killed and started again.
// It is the one with faults, and `atollctl` reaches it. Each start's messages replace those in "log".
#pragma once

#include "tests/import/shell.h"
#include "tests/service/fixtures.h"

// `config` is the entries of a JSON map, in which ' stands for ". This one does not wait for it to answer.
Daemon keeper_launch(const char *config, const char *flags);
Daemon keeper_start(const char *config, const char *flags);
// Paused, and with the ground and the crate of start_yard if it has nothing to recover.
Daemon keeper_start_yard(const char *config);

// By SIGKILL, unless it is dead already.
void keeper_kill(Daemon *daemon);
// By SIGTERM. Gives its exit status.
int keeper_stop(Daemon *daemon);
// Of one that ends by itself: its exit status, or 128 and a signal.
int keeper_await(Daemon *daemon);

void fault_set(const char *fault, bool on);

bool log_has_errors(void);
bool log_says(const char *text);
#define EXPECT_LOGGED(text) (log_says(text) ? (void)0 : ck_abort_msg("not in the log: %s", shell_run("cat log").out))

ReplyText hash_of(Peer *peer, const char *world);
#define EXPECT_HASH(peer, world, hash) ck_assert_str_eq(hash_of(peer, world).string, (hash).string)

// Appends to "run.rec" all that there is to read, and gives the last page.
Reply read_recording(Peer *peer);
// Stops it, and reads the rest.
void finish_recording(Peer *peer);

// Polls until it has written so many since it started.
void await_checkpoints(Peer *peer, unsigned count);

// Turns over the bits of one byte. A negative offset counts from the end.
void damage(const char *path, long offset);
