// Does again what a world's records say, in a realm that has no ring and that the daemon does not host. Recovery and
// replays share it. It runs on any thread, and trusts no record.
#pragma once

#include "daemon/service/host.h"
#include "daemon/service/journal/record.h"
#include "daemon/service/snapshot/snapshot_file.h"

typedef struct {
    Host host;
    Service service; // for handlers to tell what they would tell the daemon
    SnapshotOrigin origin;
    msgpack_sbuffer answer;
} Player;

// From a `world` record; NULL if that is refused. Without `limits` and `budget`, nothing is refused for its size.
Player *player_create(const Record *world, const Limits *limits, Budget *budget, Refusal *refusal);
// NULL is allowed.
void player_destroy(Player *player);

typedef enum {
    PLAYED,
    PLAY_DIFFERS, // the world is not as it was: a hash differs, or a command is refused. Playing can go on.
    PLAY_REFUSED, // the record is unsound, or beyond a limit
} PlayOutcome;

// `refusal` says why, unless it is played.
PlayOutcome player_play(Player *player, const Record *record, Stepper *stepper, Refusal *refusal);

static inline uint64_t player_tick(const Player *player) {
    return world_counts(player->host.realm->world).tick;
}
