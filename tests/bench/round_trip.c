// The lane benchmark's client. It makes one call many times, each after the last has answered, and prints the median,
// the 99th percentile and the mean of their round trips, in microseconds.
//
// Usage: round_trip SOCKET socket|lane ROUNDS METHOD PARAMS
#include "clients/c/atoll.h"
#include "ipc/json.h"
#include "jobs/clock.h"
#include "tests/bench/numbers.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    size_t rounds = argc == 6 ? count_from_word(argv[3], UINT32_MAX) : 0;
    if (rounds == 0) errx(2, "usage: round_trip SOCKET socket|lane ROUNDS METHOD PARAMS");
    msgpack_sbuffer params = {0};
    JsonError fault;
    if (!json_to_msgpack(argv[5], strlen(argv[5]), &params, &fault)) errx(2, "%s", fault.message);
    AtollError error;
    AtollClient *client = atoll_connect(argv[1], &error);
    if (!client || (strcmp(argv[2], "lane") == 0 && atoll_open_lane(client, &error) != ATOLL_OK))
        errx(1, "%s", error.message);
    int64_t *times = calloc(rounds, sizeof *times);
    if (!times) err(1, "the times");

    int64_t total = 0;
    for (size_t round = 0; round < rounds; round++) {
        AtollBytes result;
        int64_t start = clock_now();
        if (atoll_call(client, argv[4], params.data, params.size, &result, &error) != ATOLL_OK)
            errx(1, "%s", error.message);
        total += times[round] = clock_now() - start;
    }
    qsort(times, rounds, sizeof *times, compare_times);
    int64_t median = times[rounds / 2], p99 = times[rounds - 1 - rounds / 100];
    printf("%.3f %.3f %.3f\n", (double)median / CLOCK_MICROSECOND, (double)p99 / CLOCK_MICROSECOND,
           (double)total / (double)rounds / CLOCK_MICROSECOND);
    free(times);
    msgpack_sbuffer_destroy(&params);
    atoll_disconnect(client);
    return 0;
}
