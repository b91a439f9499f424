// A connection's replay of a recording. All of its work is done on a builder's thread.
#include "daemon/service/journal/replay.h"

#include "daemon/base/memory.h"
#include "daemon/service/command.h"
#include "ipc/buffer.h"
#include "schemas/params_recording.h"

// Other connections' builds wait behind a run.
#define RUN_TIME (50 * CLOCK_MILLISECOND)

typedef struct {
    Service *service;
    Caller *caller; // which is held, and so has no other use for its file and its replay
    uint64_t until;
    bool arrived, done;
    Refusal refusal;
} Work;

static bool work_aside(Call *call, void (*aside)(void *), uint64_t until) {
    Work *work = memory_allocate(1, sizeof *work);
    *work = (Work){call->service, call->caller, .until = until};
    call->task = (Task){work, free, .aside = aside};
    return call_again(call);
}

static bool check_work(const Call *call) {
    const Work *work = call->task.state;
    if (!work->done) *call->refusal = work->refusal;
    return work->done;
}

static bool check_replay(const Call *call) {
    return call->caller->replay ||
           refuse(call->refusal, REFUSED_NOT_FOUND, NULL, "this connection has no replay; call `replay.open` first");
}

static void open_aside(void *state) {
    Work *work = state;
    Service *service = work->service;
    replay_close(work->caller->replay);
    work->caller->replay =
        replay_open(&work->caller->file, service->simd, &service->limits, &service->budget, &work->refusal);
    work->done = work->caller->replay != NULL;
}

static bool open_recording(Call *call, const void *given) {
    (void)given;
    if (!call->task.state)
        return call->caller->file.size > 0 ? work_aside(call, open_aside, 0)
                                           : refuse(call->refusal, REFUSED_NOT_FOUND, NULL,
                                                    "this connection holds no file; call `snapshot.upload` first");
    if (!check_work(call)) return false;
    const Player *player = call->caller->replay->player;
    msgpack_pack_map(call->out, 4);
    put_string(call->out, "world", player->host.name);
    put_integer(call->out, "tick", player_tick(player));
    put_string(call->out, "engine", player->origin.engine);
    put_flag(call->out, "exact", replay_compares(call->caller->replay));
    return true;
}

static void run_aside(void *state) {
    Work *work = state;
    work->done = replay_run(work->caller->replay, work->until, clock_now() + RUN_TIME, &work->arrived, &work->refusal);
}

static bool run(Call *call, const void *given) {
    const Value *until = &((const RecordingParams *)given)->until;
    if (!call->task.state)
        return check_replay(call) && work_aside(call, run_aside, until->given ? until->integer : UINT64_MAX);
    if (!check_work(call)) return false;
    const Replay *replay = call->caller->replay;
    msgpack_packer *out = call->out;
    msgpack_pack_map(out, 7 + replay->differs);
    put_integer(out, "tick", player_tick(replay->player));
    put_integer(out, "ticks", replay->ticks);
    put_integer(out, "commands", replay->commands);
    put_integer(out, "hashes", replay->hashes);
    put_flag(out, "arrived", ((const Work *)call->task.state)->arrived);
    put_flag(out, "done", replay->done);
    put_flag(out, "whole", replay->whole);
    if (!replay->differs) return true;
    put_map(out, "difference", 2);
    put_integer(out, "agreed", replay->agreed);
    put_string(out, "reason", replay->difference.message);
    return true;
}

static void export_aside(void *state) {
    Work *work = state;
    const Realm *realm = work->caller->replay->player->host.realm;
    buffer_free(msgpack_sbuffer_release(&work->caller->file));
    work->done = budget_check(realm->budget, snapshot_file_cost(realm), &work->refusal) &&
                 snapshot_file_encode(realm, &work->caller->file, &work->refusal);
}

static bool export_state(Call *call, const void *given) {
    (void)given;
    if (!call->task.state) return check_replay(call) && work_aside(call, export_aside, 0);
    if (!check_work(call)) return false;
    msgpack_pack_map(call->out, 2);
    put_integer(call->out, "size", call->caller->file.size);
    put_integer(call->out, "tick", player_tick(call->caller->replay->player));
    return true;
}

const Command replay_commands[] = {
    {"replay.open", open_recording, ON_LOOP},
    {"replay.run", run, ON_LOOP},
    {"replay.export", export_state, ON_LOOP},
    {0},
};
