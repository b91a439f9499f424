// A thread that makes reports, so that the screen answers keys however slow the daemon is. If the daemon goes, it
// waits for another. It lasts until the program ends.
#pragma once

#include "clients/ctl/session.h"

#include <pthread.h>

typedef struct {
    Session session; // the thread's
    int64_t interval;

    pthread_mutex_t mutex; // guards all below
    pthread_cond_t changed;
    char world[MAX_NAME_SIZE + 1];
    bool world_changed;
    msgpack_sbuffer report; // the newest, packed
    uint64_t news;          // counts changes to that, and to the trouble
    int64_t asking_since;   // or 0
    char trouble[sizeof(AtollError)];
} Sampler;

// It takes over the session's connection.
void sampler_start(Sampler *sampler, Session *session, double interval);

void sampler_choose_world(Sampler *sampler, const char *world);

// Changes whenever the next two would give something new.
uint64_t sampler_news(Sampler *sampler);
// Both build in the session's zone. There is no report at first, and the trouble is NULL while all is well.
Datum sampler_report(Sampler *sampler, Session *session);
const char *sampler_trouble(Sampler *sampler, Session *session);
