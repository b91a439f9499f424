// Deltas since a tick.
#include "schemas/params_replica.h"
#include "tests/service/replicas.h"

#define NEAR ", 'region': [[-1, 0, -1], [1, 1, 1]]"
#define WIDE ", 'region': [[-99, -99, -99], [99, 99, 99]]"

static Reply since_tick(Peer *server, int tick, const char *more) {
    return CALL(server, "world.delta", "{'since': %d%s}", tick, more);
}

static void expect_applied(Peer *player, Reply delta, bool whole) {
    EXPECT(flag_at(delta, "whole") == whole && text_at_is(apply_delta(player, delta), "outcome", "applied"));
}

TEST(a_delta_since_a_tick_has_the_edits_after_that_ticks_first_delta) {
    Daemon server = start_server(), player = start_player();
    CALL(server.peer, "world.step", "{'ticks': 60}");
    expect_applied(player.peer, since_tick(server.peer, 60, ""), true);
    CALL(server.peer, "body.set", "{'body': 'level', 'user_id': 5}");
    CALL(server.peer, "surface.set", "{'surface': 'ice', 'friction': 0.25}");
    CALL(server.peer, "world.delta", "{}"); // for another player
    CALL(server.peer, "world.step", "{'ticks': 5}");
    Reply delta = since_tick(server.peer, 60, "");
    expect_applied(player.peer, delta, false);
    EXPECT(integer_at(delta, "bodies") == 2 && body_number(player.peer, "mirror", "level", "user_id") == 5);
    EXPECT(number_at(CALL(player.peer, "surface.get", "{'world': 'mirror', 'surface': 'ice'}"), "friction") == 0.25);

    EXPECT(integer_at(since_tick(server.peer, 65, ""), "bodies") == 0);
    EXPECT(integer_at(since_tick(server.peer, 63, ""), "bodies") == 2);
    EXPECT(flag_at(since_tick(server.peer, 59, ""), "whole") && flag_at(since_tick(server.peer, 66, ""), "whole"));
    REFUSED(server.peer, "invalid", "since", "world.delta", "{'since': -1}");
    daemon_stop(&server);
    daemon_stop(&player);
}

TEST(a_tick_that_was_also_reached_before_a_restore_gives_everything) {
    Daemon server = start_server(), player = start_player();
    CALL(server.peer, "snapshot.take", "{'name': 'start'}");
    CALL(server.peer, "world.step", "{'ticks': 10}");
    expect_applied(player.peer, since_tick(server.peer, 0, ""), true);
    for (int i = 0; i < 2; i++) {
        CALL(server.peer, "snapshot.restore", "{'name': 'start'}");
        CALL(server.peer, "world.delta", "{}");
    }
    CALL(server.peer, "world.step", "{'ticks': 10}");
    CALL(server.peer, "world.delta", "{}");
    CALL(server.peer, "world.step", "{}");
    expect_applied(player.peer, since_tick(server.peer, 10, ""), true);
    expect_applied(player.peer, since_tick(server.peer, 11, ""), false);
    daemon_stop(&server);
    daemon_stop(&player);
}

TEST(a_tick_vouches_only_for_what_all_its_regions_share) {
    Daemon server = start_server(), player = start_player();
    expect_applied(player.peer, since_tick(server.peer, 0, NEAR), true);
    CALL(server.peer, "world.delta", "{'since': 0" WIDE "}"); // for another player
    CALL(server.peer, "world.step", "{}");
    expect_applied(player.peer, since_tick(server.peer, 0, WIDE), false);
    EXPECT(state_integer(player.peer, "mirror", "bodies") == state_integer(server.peer, "main", "bodies"));
    expect_applied(player.peer, since_tick(server.peer, 1, ""), true);
    daemon_stop(&server);
    daemon_stop(&player);
}

TEST(only_the_latest_ticks_are_remembered) {
    Daemon server = daemon_start("--paused --threads 1");
    for (int i = 0; i <= 2 * REMEMBERED_DELTA_TICKS; i++) {
        since_tick(server.peer, i, "");
        CALL(server.peer, "world.step", "{}");
    }
    EXPECT(flag_at(since_tick(server.peer, REMEMBERED_DELTA_TICKS - 1, ""), "whole"));
    EXPECT(!flag_at(since_tick(server.peer, REMEMBERED_DELTA_TICKS + 1, ""), "whole"));
    daemon_stop(&server);
}
