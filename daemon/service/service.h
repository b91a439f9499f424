// The daemon proper. One thread, the loop, owns all that is here, and steps the authoritative worlds on the pool.
#pragma once

#include "daemon/base/array.h"
#include "daemon/physics/physics.h"
#include "daemon/service/authority/guests.h"
#include "daemon/service/errand.h"
#include "daemon/service/limits.h"
#include "daemon/service/log.h"
#include "schemas/schema.h"

typedef struct Caller Caller;
typedef struct Host Host;
typedef struct Session Session;
typedef Array(Session *) Sessions; // oldest first

typedef enum {
    THREAD_BUILDER,      // decodes long messages and builds shapes, for authority
    THREAD_BULK_BUILDER, // the same for the very longest, which thus never hold up the others
    THREAD_LOW_BUILDER,  // the same for the other roles, which thus never hold up authority
    THREAD_JANITOR,      // frees what is large
    THREAD_WAKER,        // wakes the readers of rings; the last to end
    THREAD_COUNT,
} ServiceThread;

typedef struct Service {
    Server *server;
    Pool *pool;
    Stepper *stepper;
    Simd simd;
    Background *threads[THREAD_COUNT];
    Errands errands;
    Log log;
    const Guests *guests;
    Limits limits;
    Budget budget;
    struct Workshop *workshop;
    struct Store *store;     // NULL without a state directory
    struct Tracing *tracing; // or NULL
    Track track;             // the loop's, which is on while that runs

    Array(Host *) hosts;             // oldest first
    uint32_t next_turn, next_launch; // of the hosts: to step, and to go to its cosmetic thread
    _Atomic uint64_t last_epoch;
    uint64_t last_news; // numbers what is sent to cosmetic worlds
    int64_t tick_ended; // the last of any running, authoritative world
    int64_t share_end;  // of the time that clients have earned by the last steps
    // Since when the ticks have left no gap worth the name, or 0; and whether that is so long that there is no curfew.
    int64_t crowded_since;
    bool crowded;

    Array(struct CloneSet *) clone_sets; // oldest first

    Sessions waiting; // for a world, for time, or for the end of a `world.step`
    bool progress;    // something has happened that a waiting session may be waiting for
    int64_t alarm;    // when one will give up waiting, or CLOCK_NEVER
    // Those that are due a slice of work: with authority, and without.
    Sessions urgent, working;
    uint64_t slices; // given so far to the latter
    uint32_t connections;
    Array(Caller *) callers; // by id
    uint64_t last_session;
    uint64_t round;
    _Atomic uint64_t rejected; // commands; a batch may count its own on another thread

    int64_t started;
    atomic_bool stopping;
    bool ending; // it serves no more, and begins no command
} Service;

typedef struct {
    const char *path;           // of the state directory, or NULL
    double sync_interval;       // seconds; with 0, replies wait for a sync
    double checkpoint_interval; // seconds
} StoreOptions;

typedef struct {
    int listener;
    uint32_t threads;
    ServerIo io;
    Simd simd;
    bool paused;
    LogLevel log_level;
    Guests guests;
    Limits limits;
    StoreOptions store;
} ServiceOptions;

// With the world "main", and any that it recovers. Returns NULL, with `refusal` filled, if a thread or the event loop
// cannot be started, or recovery fails. The options must outlast it.
Service *service_create(const ServiceOptions *options, Refusal *refusal);
// It does not wait long for a cosmetic step, a build or a load. If one is still running it returns false, with much
// left unfreed, and the process must end by _exit.
bool service_destroy(Service *service);

// Before service_run, and unless its worlds were recovered: loads any scene into "main", and has any journal keep that.
bool service_is_fresh(const Service *service);
bool service_fill(Service *service, const msgpack_object *scene, Refusal *refusal);

// Serves until it is stopped.
void service_run(Service *service);
// One turn of that, which sleeps until there is something to do.
void service_turn(Service *service);
// Afterwards: writes a last checkpoint, if it keeps its state. Returns false, having logged why, if it cannot.
bool service_save(Service *service);
// Safe from any thread.
void service_stop(Service *service);

// One that no world has had. Safe from any thread.
uint64_t service_new_epoch(Service *service);

// Drops all that is kept for a connection that has closed.
void service_forget_caller(Service *service, uint64_t caller);

// Has the janitor call `release` on the garbage.
void service_discard(Service *service, void (*release)(void *), void *garbage);
