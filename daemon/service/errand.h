// Work that the loop sends to another thread, and finishes itself once that is done.
#pragma once

#include "ipc/server.h"
#include "jobs/background.h"
#include "jobs/trace.h"

#include <stdatomic.h>

typedef struct Errand Errand;

typedef struct {
    Server *server; // woken as each errand returns
    _Atomic(Errand *) returned;
    uint32_t out;
    Trace *trace; // for those that are sent from now on, or NULL
} Errands;

// The caller owns it, and may send it again from `finish`.
struct Errand {
    void (*work)(void *context);
    void (*finish)(void *context);
    void *context;
    BackgroundJob job;
    Errands *home;
    Errand *next;
    Track track;       // for `work` to add spans of its own to
    const char *world; // whose thread it is on, or NULL
};

void errand_send(Errands *errands, Errand *errand, Background *thread, void (*work)(void *), void (*finish)(void *),
                 void *context);
// The same to a world's own thread, which a trace calls by that name.
void errand_send_for(const char *world, Errands *errands, Errand *errand, Background *thread, void (*work)(void *),
                     void (*finish)(void *), void *context);

// Finishes those that have returned.
void errands_finish(Errands *errands);
