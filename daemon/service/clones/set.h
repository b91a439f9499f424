// A set of clones. A clone is a realm that has no host: no name, ring, clock, events or tape. A set is the loop's, and
// the pool works on it only while the loop waits.
#pragma once

#include "daemon/base/memory.h"
#include "daemon/service/clones/signal.h"

typedef struct {
    Realm *realm;
    double began;     // its time at its last reset
    uint64_t breaks;  // counts its resets and its commands, across which a world that shows it starts afresh
    bool is_of_start; // its last reset was to the set's own start
} Clone;

// A world that shows a clone.
typedef struct {
    uint64_t host; // its id
    uint32_t clone;
    bool behind;               // it has missed a change
    uint64_t breaks, revision; // the clone's, when it was last shown
} Mirror;

// What one of the pool's workers steps clones with.
typedef struct {
    _Alignas(CACHE_LINE) Pool *pool; // of itself alone
    Stepper *steppers[CONVOY_MAX_WORLDS];
    int64_t tick_time; // nanoseconds for each clone of its last convoy, or 0
    Subject subject;
    uint64_t ticks, resets;
    uint32_t starved; // clones whose `max_pairs` it has lowered, until the log has told of that
} Hand;

typedef struct CloneSet {
    char name[MAX_NAME_SIZE + 1], world_name[MAX_NAME_SIZE + 1];
    uint64_t id;
    uint64_t world;    // the id of the host that it was made from, which may be gone
    uint64_t owner;    // the id of the caller with whose connection it ends, or 0
    bool busy;         // a call that changes it is between slices
    int64_t busy_time; // nanoseconds that its rounds have had of the loop
    Limits limits;     // the daemon's, with the bodies that one of these clones may have
    Realm *start;
    Layout layouts[LAYOUTS];
    Array(Clone) clones;
    Array(Mirror) mirrors;
    Hand *hands;
    uint32_t hand_count;
} CloneSet;

// About what each clone of this state will take, once it has been stepped.
uint64_t clone_cost(const Realm *state);
// Refuses, in the name of `field`, a state that so many clones cannot have.
bool clone_check_state(const Realm *state, uint32_t count, const char *field, Refusal *refusal);

// Gives a set that has its `start` its clones and its hands. Any thread may, before the service lists it.
void clone_set_fill(CloneSet *set, uint32_t count, Service *service);
// Frees a set on any thread, once the service does not list it.
void clone_set_free(void *garbage);
// Ends a set that the service lists, with the worlds that show it.
void clone_set_destroy(Service *service, CloneSet *set);
// Those of a connection that has closed, or with 0 all.
void clone_sets_destroy(Service *service, uint64_t owner);

// These return NULL if there is none, and the last two then refuse.
CloneSet *clone_set_find(const Service *service, Text name);
CloneSet *clone_set_require(const Call *call, Text name);
// For a later slice of a call.
CloneSet *clone_set_require_again(const Call *call, uint64_t id);

// Refuses if another connection has claimed the world that it was made from.
bool clone_set_check_claim(const CloneSet *set, const Call *call);
bool clone_set_check_index(const CloneSet *set, uint64_t index, const char *field, Refusal *refusal);

// `state` is NULL for the set's own start.
void clone_reset(const CloneSet *set, Clone *clone, const Realm *state);
