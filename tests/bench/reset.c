// The snapshot benchmark's client. In each round it steps the paused main world once, takes a snapshot, and restores
// the one from the start. It prints the median round trip of a take, a restore and a step, in seconds.
//
// Usage: reset SOCKET ROUNDS [BODY]
// BODY, the params of `body.create` as JSON, is made ahead of each step, so that the names must be copied too.
#include "clients/c/atoll.h"
#include "jobs/clock.h"
#include "tests/bench/numbers.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

enum { TAKE, RESTORE, STEP, KINDS };

static int64_t time_call(AtollClient *client, const char *method, const char *params) {
    AtollError error;
    int64_t start = clock_now();
    if (atoll_call_json(client, method, params, NULL, &error) != ATOLL_OK) errx(1, "%s: %s", method, error.message);
    return clock_now() - start;
}

int main(int argc, char **argv) {
    size_t rounds = argc == 3 || argc == 4 ? count_from_word(argv[2], UINT32_MAX) : 0;
    if (rounds == 0) errx(2, "usage: reset SOCKET ROUNDS [BODY]");
    AtollError error;
    AtollClient *client = atoll_connect(argv[1], &error);
    if (!client) errx(1, "%s", error.message);
    int64_t *times = calloc(rounds, KINDS * sizeof *times);
    if (!times) err(1, "the times");

    time_call(client, "snapshot.take", "{\"name\": \"start\"}");
    for (size_t round = 0; round < rounds; round++) {
        if (argc == 4) time_call(client, "body.create", argv[3]);
        times[STEP * rounds + round] = time_call(client, "world.step", "{}");
        times[TAKE * rounds + round] = time_call(client, "snapshot.take", "{\"name\": \"end\"}");
        times[RESTORE * rounds + round] = time_call(client, "snapshot.restore", "{\"name\": \"start\"}");
    }
    for (size_t kind = 0; kind < KINDS; kind++) {
        qsort(times + kind * rounds, rounds, sizeof *times, compare_times);
        int64_t median = times[kind * rounds + rounds / 2];
        printf("%.9f\n", (double)median / CLOCK_SECOND);
    }
    free(times);
    atoll_disconnect(client);
    return 0;
}
