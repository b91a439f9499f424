// Files and records name a version, and go on bit for bit in it. So what a version simulates must never change.
#include "tests/service/saved.h"

#define PINNED SOURCE_DIR "/tests/releases/" ATOLL_VERSION
#define CHANGED                                                                                                        \
    ". That breaks the promise of bit-exact replay within a version. If the change is meant, raise VERSION in the "    \
    "Makefile and run `make pin`."

TEST(this_version_simulates_what_it_did_when_it_was_pinned) {
    FILE *pins = fopen(PINNED "/hashes.txt", "re");
    ck_assert_msg(pins, "VERSION is new; run `make pin`, and commit what it writes.");

    Daemon daemon = daemon_start("--paused --threads 1");
    Peer *peer = daemon.peer;
    msgpack_sbuffer file = read_saved(PINNED "/world.atoll");
    ck_assert_msg(flag_at(restore_world(peer, &file), "exact"),
                  "A file of this version no longer opens exactly" CHANGED);
    msgpack_sbuffer_destroy(&file);
    char tick[32], hash[32];
    int checked = 0;
    for (; fscanf(pins, "%31s %31s", tick, hash) == 2; checked++) {
        CALL(peer, "world.step", "{'ticks': %llu}", strtoull(tick, NULL, 10) - state_integer(peer, "main", "tick"));
        ck_assert_msg(text_at_is(CALL(peer, "world.hash", "{}"), "hash", hash),
                      "A file of this version comes to another hash by tick %s" CHANGED, tick);
    }
    EXPECT(checked > 0);
    fclose(pins);
    daemon_stop(&daemon);
}
