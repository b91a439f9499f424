// A host is the loop's record of one world: its name, its clock, its family, and which thread has its realm.
#pragma once

#include "daemon/physics/api/soft.h"
#include "daemon/service/audience.h"
#include "daemon/service/authority/claim.h"
#include "daemon/service/authority/hooks.h"
#include "daemon/service/lateness.h"
#include "daemon/service/profile/costs.h"
#include "daemon/service/ration.h"
#include "daemon/service/realm/realm.h"
#include "daemon/service/service.h"

typedef struct Cosmetic Cosmetic;

// What a connection has been doing. It is the loop's, even while another thread works for the caller.
typedef struct {
    int64_t opened;
    uint64_t calls, refused, bytes;
    const char *method;              // the last to begin, or NULL
    bool records, replays, has_file; // as its last request left it
} Traffic;

// Who is calling.
struct Caller {
    uint64_t id;
    char name[MAX_NAME_SIZE + 1]; // as it told `hello`, or empty
    Role role;
    Connection *connection; // NULL without a socket
    uint64_t wrote_world;   // the id of the authoritative world that it last changed, or made a cosmetic world of
    // Counts its changes. A read that cannot be repeated, since it uses something up, must add one too.
    uint64_t effects;
    msgpack_sbuffer file;  // a snapshot file or a recording, on its way in or out
    struct Reel *reel;     // its recording, or NULL
    struct Replay *replay; // or NULL
    bool awaits_journal;   // its request in hand has changed a world that is kept
    Traffic traffic;
};

// How a world is doing.
typedef struct {
    WorldCounts counts; // without stand-ins
    WorldTotals totals; // likewise for its types
    SoftCounts softs;   // but those that were refused are not pending
    float tick_rate;
    uint32_t shapes, surfaces, contact_tags, rigs, stand_ins, snapshots;
    uint64_t snapshot_bytes;
    uint64_t revision;
    CommandCounts commands;
    uint32_t queued;
    StepTimes step_times;
    Directory layers;
} Summary;

// Nanoseconds that a pass over a world, such as its hash, takes for each body.
enum { LENGTHY_BODY_TIME = 250 };

struct Host {
    Service *service;
    Realm *realm; // the loop must not touch it while it is away
    char name[MAX_NAME_SIZE + 1];
    uint32_t name_size;
    uint64_t id;         // for life: its first epoch
    uint64_t key;        // in the journal, or 0 if that does not keep it
    uint64_t epoch;      // the realm's, when it was last at hand
    const Caller *maker; // that created or adopted it; NULL once that has closed
    uint64_t owner;      // the id of the caller with whose connection it ends, or 0

    Background *thread;            // that the realm is lent to; an authoritative world starts it when first needed
    bool away;                     // another thread has the realm
    bool destroyed;                // while away; it is freed when it returns
    uint64_t wanted_until;         // it is not sent away for another step until the service has given this many slices
    const Caller *holder;          // whose batch keeps it from stepping, or NULL
    uint32_t turns_before_lending; // so that commands which take it away cannot keep it from ticking
    int64_t left;                  // when it last went away
    Summary summary;               // for host_summary

    bool paused;
    bool stepped;         // by `world.step`, since it was last paused or resumed
    int64_t due, period;  // when its next tick is, if it runs, and how long that is after the last
    uint64_t ticks_owed;  // to `world.step`
    uint64_t steps_ended; // counts the times that owed ticks were cancelled
    double dropped_time;  // seconds
    Lateness lateness;
    Costs costs;               // of a cosmetic world, as of its last return
    _Atomic uint64_t rejected; // commands; the thread that has the realm counts too

    Audience audience;
    Claim claim;
    Hooks hooks;
    Ration ration;

    bool is_replica, shows_clone;
    Realm *spare; // of a large world, for the next checkpoint to copy it into; or NULL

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

// Returns NULL once that world has been destroyed.
Host *host_with_id(const Service *service, uint64_t id);

// For work that began in `epoch`: refuses if that world has been destroyed or restored since. `host` is the one that
// has its name now, or NULL; `when` ends the message.
bool host_check_epoch(const Host *host, uint64_t epoch, const char *when, Refusal *refusal);

// For a method that changes a world. A replica and a world that shows a clone take their state from elsewhere, and
// refuse edits. `host` may be NULL.
bool host_check_editable(const Host *host, const SchemaMethod *method, Refusal *refusal);

// Returns false if the thread cannot be started.
bool host_start_thread(Host *host);

// Call these around an errand that takes the realm. The second returns false if the host has been freed.
void host_leave(Host *host);
bool host_return(Host *host);

// Call it when the realm, which is at hand, may have been restored.
void host_follow_epoch(Host *host);

// The realm's tick and its own bodies: now or, if it is away, when it left.
uint64_t host_tick(const Host *host);
uint32_t host_bodies(const Host *host);
// The same for all that `world.state` tells.
const Summary *host_summary(Host *host);

// "authoritative", "cosmetic" or "replica".
const char *host_kind_name(const Host *host);

// Whether a pass over its bodies, stand-ins included, takes over a millisecond.
bool host_is_large(const Host *host);

// Whether it ticks only by `world.step`: its own or its parent's.
static inline bool host_is_still(const Host *host) {
    return host->paused || (host->parent && host->parent->paused);
}

// A still world that has a pending soft body takes no tick and no edit until that is built. So what becomes of it does
// not depend on how long the build takes. It must not be away.
static inline bool host_awaits_builds(const Host *host) {
    return host->realm->backlog.pending > 0 && host_is_still(host);
}

// Either way it cancels the ticks that are owed.
void host_set_paused(Host *host, bool paused);

// Nanoseconds of the wall's, from tick to tick.
int64_t host_period(const Host *host);

// Publishes edits that no tick is about to.
void host_publish_edits(Host *host);
