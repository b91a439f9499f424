// Prometheus text.
#include "tests/ctl/fixture.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

static void expect_well_formed(const char *text) {
    regex_t grammar;
    EXPECT(regcomp(&grammar,
                   "^(# HELP atoll_[a-z0-9_]+ .+|# TYPE atoll_[a-z0-9_]+ (gauge|counter)|"
                   "atoll_[a-z0-9_]+(\\{([a-z]+=\"([^\"\\]|\\\\[\"\\])*\",?)+\\})? [0-9][0-9.e+-]*)$",
                   REG_EXTENDED | REG_NOSUB) == 0);
    char *copy = strdup(text), *rest = NULL;
    for (char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (regexec(&grammar, line, 0, NULL, 0) != 0) ck_abort_msg("malformed: %s", line);
    free(copy);
    regfree(&grammar);
}

TEST(metrics_give_the_daemon_and_every_world) {
    Daemon daemon = fixture_start();
    CALL(daemon.peer, "world.create", "{'name': 'a\\'}\\\\b', 'kind': 'cosmetic', 'paused': true}");
    CALL(daemon.peer, "world.settings", "{'tick_rate': 64}");
    CALL(daemon.peer, "world.step", "{'ticks': 16}");
    REFUSED(daemon.peer, "not_found", "body", "body.get", "{'body': 'none'}");
    Ran ran = shell_run("atollctl metrics");
    EXPECT(ran.status == 0);
    expect_well_formed(ran.out);
    EXPECT(strstr(ran.out, "# TYPE atoll_rejected_commands_total counter\natoll_rejected_commands_total 1\n"));
    EXPECT(strstr(ran.out, "\natoll_world_simulated_seconds_total{world=\"main\",kind=\"authoritative\"} 0.25\n"));
    EXPECT(strstr(ran.out, "\natoll_world_paused{world=\"a\\\"}\\\\b\",kind=\"cosmetic\"} 1\n"));
    daemon_stop(&daemon);
}
