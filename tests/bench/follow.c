// The benchmarks' reader: follows the main world's ring until the daemon ends. It then says how many ticks it saw, and
// the longest wait between two, in seconds.
//
// Usage: follow SOCKET [TRACE]
// TRACE receives a Sighting of each body that is awake, at each tick.
#include "clients/c/atoll.h"
#include "jobs/clock.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>

typedef struct {
    uint64_t id;
    double position[3];
} Sighting;

static void trace_frame(FILE *trace, const AtollFrame *frame) {
    for (uint32_t i = 0; i < frame->count; i++) {
        if (frame->flags[i] & ATOLL_ASLEEP) continue;
        const double *position = frame->position[i];
        Sighting sighting = {frame->id[i], {position[0], position[1], position[2]}};
        if (fwrite(&sighting, sizeof sighting, 1, trace) != 1) err(1, "the trace");
    }
}

int main(int argc, char **argv) {
    if (argc != 2 && argc != 3) errx(2, "usage: follow SOCKET [TRACE]");
    FILE *trace = argc == 3 ? fopen(argv[2], "wb") : NULL;
    if (argc == 3 && !trace) err(1, "the trace");
    AtollError error;
    AtollClient *client = atoll_connect(argv[1], &error);
    AtollReader *reader = client ? atoll_attach(client, NULL, &error) : NULL;
    if (!reader) errx(1, "%s", error.message);

    uint64_t seen = 0, tick = 0;
    int64_t last_seen = 0, longest_wait = 0;
    const AtollFrame *frame = NULL;
    while (atoll_wait(reader, ATOLL_FOREVER, &error) == ATOLL_OK && atoll_frame(reader, &frame, &error) == ATOLL_OK) {
        if (seen > 0 && frame->tick == tick) continue;
        tick = frame->tick;
        int64_t now = clock_now();
        if (seen > 0 && now - last_seen > longest_wait) longest_wait = now - last_seen;
        last_seen = now;
        if (trace) trace_frame(trace, frame);
        if (seen++ > 0) continue;
        puts("following");
        fflush(stdout);
    }
    if (error.status != ATOLL_DISCONNECTED && error.status != ATOLL_WORLD_GONE) errx(1, "%s", error.message);
    if (trace && fclose(trace) != 0) err(1, "the trace");
    printf("%" PRIu64 " %.6f\n", seen, (double)longest_wait / CLOCK_SECOND);
    atoll_detach(reader);
    atoll_disconnect(client);
    return 0;
}
