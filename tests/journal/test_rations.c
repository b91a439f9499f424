// A tick that was cut short for want of memory is repeated as it was, by a daemon that has plenty.
#include "tests/journal/keeper.h"

enum { HEAP = 400, HEAP_PAIRS = HEAP * (HEAP - 1) / 2 };

TEST(a_lowered_max_pairs_is_recovered_with_its_tick) {
    Daemon daemon = keeper_start("", "--paused");
    unsigned long long resident = integer_at(CALL(daemon.peer, "daemon.status", "{}"), "memory");
    EXPECT(keeper_stop(&daemon) == 0);
    char config[64];
    snprintf(config, sizeof config, "'limits': {'memory': %llu}", (resident + (48ULL << 20)) * 16 / 15);
    daemon = keeper_start(config, "");
    char *balls = repeat_json("{'shape': " BALL ", 'position': [#e-4, 0, 0]}", HEAP);
    CALL(daemon.peer, "world.load", "{'scene': {'bodies': [%s]}}", balls);
    free(balls);
    CALL(daemon.peer, "world.step", "{}");
    EXPECT(state_integer(daemon.peer, "main", "pairs") < HEAP_PAIRS / 4);
    ReplyText hash = hash_of(daemon.peer, "main");
    keeper_kill(&daemon);

    daemon = keeper_start("", "");
    EXPECT_HASH(daemon.peer, "main", hash);
    EXPECT(keeper_stop(&daemon) == 0);
}
