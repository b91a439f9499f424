// A host is the loop's record of one world: its name, its clock, its family, and which thread has its realm.
#pragma once

#include "daemon/service/audience.h"
#include "daemon/service/realm.h"
#include "daemon/service/service.h"

typedef struct Cosmetic Cosmetic;

struct Host {
    Service *service;
    Realm *realm; // the loop must not touch it while it is away
    char name[MAX_NAME_SIZE + 1];
    uint32_t name_size;
    uint64_t epoch;
    uint64_t maker; // the session that created it, or 0

    Background *thread;            // that the realm is lent to; an authoritative world starts it when first needed
    bool away;                     // another thread has the realm
    bool destroyed;                // while away; it is freed when it returns
    bool wanted;                   // by a waiting command, so it is not sent away for another step
    uint32_t turns_before_lending; // so that commands which take it away cannot keep it from ticking
    // As they were when it last went away.
    uint64_t last_tick;
    uint32_t last_bodies;

    bool paused;
    int64_t due;          // when its next tick is, if it runs
    uint64_t ticks_owed;  // to `world.step`
    uint64_t steps_ended; // counts the times that owed ticks were cancelled
    double dropped_time;  // seconds

    Audience audience;

    Host *parent; // of a cosmetic world, as is the next
    Cosmetic *cosmetic;
    Array(Host *) children;
};

// Returns NULL, with `refusal` filled, at a limit. `parent` makes it cosmetic, and must not be away.
Host *host_create(Service *service, Text name, Host *parent, const WorldSettings *settings, Refusal *refusal);
// With its cosmetic worlds.
void host_destroy(Host *host);

// Returns NULL for a name that no world has.
Host *host_find(const Service *service, Text name);
// The same, but it refuses in the name of `field`.
Host *host_require(const Service *service, Text name, const char *field, Refusal *refusal);

// Returns false if the thread cannot be started.
bool host_start_thread(Host *host);

// Call these around an errand that takes the realm. The second returns false if the host has been freed.
void host_leave(Host *host);
bool host_return(Host *host);

// The realm's tick and its own bodies: now or, if it is away, when it left.
uint64_t host_tick(const Host *host);
uint32_t host_bodies(const Host *host);

// Either way it cancels the ticks that are owed.
void host_set_paused(Host *host, bool paused);

// Nanoseconds from tick to tick.
int64_t host_period(const Host *host);

// Publishes edits that no tick is about to.
void host_publish_edits(Host *host);
