// The soak's readers: each follows the frames and events of a world for up to four seconds, and then connects afresh to
// the next. Half of them copy frames, and half look at them in place. It ends with its standard input, and says how
// many connections, frames and events there were.
//
// Usage: readers SOCKET COUNT WORLD...
#include "clients/c/atoll.h"
#include "jobs/clock.h"
#include "tests/bench/numbers.h"

#include <err.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_READERS = 1024 };

typedef struct {
    const char *socket;
    char **worlds;
    unsigned world_count;
    atomic_uint started;
    atomic_bool ending;
    _Atomic uint64_t connections, frames, events;
} Crowd;

// Returns when its time is up, or with the error that ended it.
static void follow(Crowd *crowd, AtollReader *reader, AtollEvents *events, bool copies, int64_t end,
                   AtollError *error) {
    uint64_t sequence = 0;
    while (clock_now() < end && !crowd->ending) {
        AtollStatus status = atoll_wait(reader, 0.1, error);
        if (status == ATOLL_TIMEOUT) continue;
        const AtollFrame *frame = NULL;
        if (status != ATOLL_OK || (copies ? atoll_frame : atoll_view)(reader, &frame, error) != ATOLL_OK) return;
        if (frame->sequence <= sequence) errx(1, "frame %" PRIu64 " came after %" PRIu64, frame->sequence, sequence);
        sequence = frame->sequence;
        crowd->frames++;
        for (const AtollEvent *event; atoll_events_next(events, 0, &event, error) == ATOLL_OK;) crowd->events++;
    }
}

// Worlds come and go.
static bool is_expected(const AtollError *error) {
    return error->status == ATOLL_OK || error->status == ATOLL_TIMEOUT || error->status == ATOLL_WORLD_GONE ||
           strcmp(error->code, "not_found") == 0;
}

static void *read_worlds(void *context) {
    Crowd *crowd = context;
    unsigned number = crowd->started++, seed = number;
    for (unsigned visit = number; !crowd->ending; visit++) {
        const char *world = crowd->worlds[visit % crowd->world_count];
        AtollError error = {0};
        AtollClient *client = atoll_connect(crowd->socket, &error);
        bool greeted = client && atoll_call_json(client, "hello", "{\"role\": \"observer\"}", NULL, &error) == ATOLL_OK;
        AtollReader *reader = greeted ? atoll_attach(client, world, &error) : NULL;
        bool ready = reader && (number % 4 < 2 || atoll_want_particles(reader, &error) == ATOLL_OK);
        AtollEvents *events = ready ? atoll_events_attach(client, world, ATOLL_FROM_NOW, &error) : NULL;
        int64_t end = clock_now() + rand_r(&seed) % 4000 * CLOCK_MILLISECOND;
        if (events) follow(crowd, reader, events, number % 2, end, &error);
        if (!is_expected(&error)) errx(1, "%s", error.message);
        crowd->connections++;
        atoll_events_detach(events);
        atoll_detach(reader);
        atoll_disconnect(client);
    }
    return NULL;
}

int main(int argc, char **argv) {
    uint32_t count = argc > 3 ? count_from_word(argv[2], MAX_READERS) : 0;
    if (count == 0) errx(2, "usage: readers SOCKET COUNT WORLD...");
    Crowd crowd = {.socket = argv[1], .worlds = argv + 3, .world_count = (unsigned)argc - 3};
    pthread_t threads[MAX_READERS];
    for (uint32_t i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, read_worlds, &crowd) != 0) errx(1, "a thread cannot be started");
    while (getchar() != EOF) continue;
    crowd.ending = true;
    for (uint32_t i = 0; i < count; i++) pthread_join(threads[i], NULL);
    printf("%" PRIu64 " connections, %" PRIu64 " frames, %" PRIu64 " events\n", crowd.connections, crowd.frames,
           crowd.events);
    return 0;
}
