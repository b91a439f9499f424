// What the tests of replicas share.
#pragma once

#include "tests/service/fixtures.h"

// A paused daemon with a paused replica, "mirror".
Daemon start_player(void);
// A yard with every kind of shape, and with every field that a delta carries.
Daemon start_server(void);

// Returns NULL if it is refused.
Reply apply_bytes(Peer *player, const char *bytes, size_t size);
// Takes a result of `world.delta`, and must not be refused.
Reply apply_delta(Peer *player, Reply delta);
// Applies a delta since the cursor, which may be empty, and moves that on. `more` is JSON for more params.
Reply catch_up(Peer *server, Peer *player, ReplyText *cursor, const char *more);
Reply delta_since(Peer *server, const ReplyText *cursor, const char *more);
