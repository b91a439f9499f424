// Work that the loop sends to another thread, and finishes itself once that is done.
#pragma once

#include "ipc/server.h"
#include "jobs/background.h"

#include <stdatomic.h>

typedef struct Errand Errand;

typedef struct {
    Server *server; // woken as each errand returns
    _Atomic(Errand *) returned;
    uint32_t out;
} Errands;

// The caller owns it, and may send it again from `finish`.
struct Errand {
    void (*work)(void *context);
    void (*finish)(void *context);
    void *context;
    BackgroundJob job;
    Errands *home;
    Errand *next;
};

void errand_send(Errands *errands, Errand *errand, Background *thread, void (*work)(void *), void (*finish)(void *),
                 void *context);

// Finishes those that have returned.
void errands_finish(Errands *errands);
