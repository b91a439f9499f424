// Commands: what each method does, and who may do it. Sockets, batches and scene files all come through here.
#pragma once

#include "daemon/service/authority/manner.h"
#include "daemon/service/draft/builds.h"
#include "daemon/service/host.h"
#include "daemon/service/values.h"

typedef struct BatchTerms BatchTerms;

// What a SLICED handler keeps from one slice to the next. It starts zeroed.
typedef struct {
    void *state;
    void (*release)(void *state); // called however the command ends, on any thread; it must not touch the world
    uint64_t epoch;               // of the world that it began in
    bool unfinished;
    // With call_again, outside a batch: work on `state` for a builder's thread. The world goes on meanwhile, and the
    // next call is on the loop.
    void (*aside)(void *state);
    bool world_goes_on; // between its slices, whoever the caller is
    bool takes_turns;   // with the slices of callers without authority, whom it would otherwise starve
} Task;

// What a handler works with. One whose command is not ON_LOOP must use neither `service` nor `host`.
typedef struct {
    Service *service;
    Caller *caller;
    Text world;
    Host *host;   // these two are NULL for a worldless method
    Realm *realm; // NULL too for `world.state` and `world.destroy` of a cosmetic world that is away
    const Builds *builds;
    msgpack_packer *out; // for the result; it writes to an msgpack_sbuffer
    Refusal *refusal;
    bool lent;                 // every call is on `host`, which is away, so that nothing else can step it or change it
    bool granted;              // if it is lent, whether the caller may change it
    bool under_grant;          // another connection has claimed the world, and allows this
    bool in_batch;             // and so unable to go aside
    Pool *pool;                // NULL off the loop, and in a cosmetic world
    int64_t deadline;          // for a SLICED handler, by clock_now
    BatchTerms *batch_terms;   // NULL unless it is in a batch that has some
    const Refusal *lacks_room; // if the journal can take no change

    // For a handler to set.
    Task task;
    int descriptor;       // to go with the reply, or -1
    uint64_t answer_tick; // if not 0, the session answers for it, once the world has reached this tick
} Call;

// `params` is the method's struct in params.h. It packs the result, if the method has one, or returns false.
typedef bool Handler(Call *call, const void *params);

// A SLICED handler works in pieces of about 0.1 ms, at least one, until `deadline`: the next tick that is due, or
// sooner so that other clients are served. If more is left it returns call_again, and is called again with the same
// params, `out` and `task`. The connection's later commands wait. It ends early if the world or the connection goes.
//
// For a caller who may change the world, the world stands still from the first slice to the last. For any other it may
// tick and be edited in between, so a task keeps ids and not pointers, and checks them again.
static inline bool call_again(Call *call) {
    call->task.unfinished = true;
    return true;
}

// How many of `wanted` items, which take about `nanoseconds` each, a call may work through in one go. That is all of
// them with authority. Without it, it is what fits between the end of its slice, if it has one, and the next tick; or
// in half a millisecond, if that is more.
uint64_t call_affords(const Call *call, uint32_t nanoseconds, uint64_t wanted);

// Releases the task, and zeroes it.
void task_end(Task *task);

typedef enum {
    ON_LOOP,
    CONFINED, // to its realm, and so able to run on any thread that has it
    PROLIFIC, // confined, and able to make hundreds of bodies from a few bytes
    LENGTHY,  // confined, and slow in a large world
    SLICED,   // confined, and done a slice at a time
} Place;

typedef struct {
    const char *name;
    Handler *handler;
    Place place;
} Command;

// One table for each noun, which ends with a command that has no name.
extern const Command daemon_commands[], world_commands[], describe_commands[], body_commands[], relation_commands[],
    joint_commands[], query_commands[], ragdoll_commands[], collider_commands[], surface_commands[], shape_commands[],
    event_commands[], touch_commands[], follow_commands[], snapshot_commands[], replica_commands[],
    snapshot_file_commands[];

extern const Command queue_commands[], authority_commands[], hook_commands[], recording_commands[], replay_commands[];
extern const Command debug_commands[], why_commands[];
extern const Command cost_commands[], connection_commands[], trace_commands[];

extern const Command clones_commands[], vehicle_commands[], character_commands[], prediction_commands[];
extern const Command skateboard_commands[], soft_commands[];

Handler batch_command, input_stop_command, body_set_command;

// Whether a `world.apply` with these params, which need not be sound, has shapes to build.
bool apply_builds_shapes(const msgpack_object *params);

// A method with its params decoded and checked.
typedef struct {
    const SchemaMethod *method;
    const Command *command;
    bool nests; // its params can hold a map, such as a shape
    const Manner *manner;
    const msgpack_object *source; // its params as they came, or NULL
    Value world;
    Terms terms;
    AnyParams params;
} Invocation;

// Returns NULL for a name that no command has.
const Command *command_find(Text name);

// `params` may be NULL.
bool command_decode(Text name, const msgpack_object *params, Invocation *invocation, Refusal *refusal);

Access command_access(const Invocation *invocation);

// Whether it changes a world in a way that its method and its params alone can repeat.
bool command_is_repeatable(const Invocation *invocation);

// Whether the method changes what a world simulates, other than by replacing all of it. Any name is allowed.
bool command_edits(Text name);

// For a change that the journal keeps: it refuses if there is no room, and otherwise has the reply wait for it.
bool call_enter_journal(Call *call);

// Whether it may change all of the world, which it may not if another has claimed that.
// A cosmetic connection may change the cosmetic worlds that it made, and adopts one without a maker by changing it.
bool caller_may_change(const Caller *caller, const Host *host);

// Checks the caller's access, and runs the handler. The worlds that it names must not be away, unless it is `lent`.
// On failure it may have written part of a result. While `task.unfinished`, call it again; in the end, call task_end.
bool command_run(Call *call, const Invocation *invocation);

// Counts a refused command against the world that its params name, or else against `world`. They may be NULL, and need
// not be sound. `lent` is the world that this thread has been lent, or NULL on the loop.
void command_count_refusal(Service *service, Host *lent, Text world, const msgpack_object *params);

// A call that the daemon itself makes on a world that this thread has, for command_run. It is refused no access.
Call command_own_call(Host *host, Caller *daemon, msgpack_packer *out, Refusal *refusal);

// Makes such a call, which must not be one that can be refused. It frees the params, which may be empty.
void command_give(Host *host, const char *method, msgpack_sbuffer *params);

// Takes a batch's entry apart. `params` becomes NULL if it has none.
bool batch_entry(const msgpack_object *entry, Text *name, const msgpack_object **params);

static inline bool call_find_body(const Call *call, const Value *body, const char *field, BodyId *id) {
    return realm_find(call->realm, OBJECT_BODY, body->reference, field, id, call->refusal);
}

static inline size_t call_output_size(const Call *call) {
    return ((const msgpack_sbuffer *)call->out->data)->size;
}

static inline void call_cut_output(Call *call, size_t size) {
    ((msgpack_sbuffer *)call->out->data)->size = size;
}
