// What worlds cost, and the islands that make them so.
#include "daemon/base/memory.h"
#include "daemon/service/command.h"

// About 0.1 ms of packing.
enum { WORLDS_IN_A_PAGE = 128 };

_Static_assert((int)MAX_LISTED_ISLANDS <= (int)CENSUS_MAX_ISLANDS, "a census holds all that may be asked for");

static double seconds(int64_t nanoseconds) {
    return (double)nanoseconds / CLOCK_SECOND;
}

static void pack_stage(msgpack_packer *out, const char *name, int64_t whole, int64_t shared) {
    msgpack_pack_map(out, 3);
    put_string(out, "name", name);
    put_number(out, "time", seconds(whole));
    put_number(out, "shared_time", seconds(shared));
}

enum { COST_ENTRIES = 4 };

// What a step takes outside the engine's stages is nearly all for its rigs, which come first.
static void put_cost(msgpack_packer *out, const TickCost *cost, uint32_t workers) {
    put_number(out, "step_time", seconds(cost->step));
    put_number(out, "publish_time", seconds(cost->publishing));
    int64_t outside = cost->step;
    for (StepStage stage = 0; stage < STEP_STAGES; stage++) outside -= cost->stages.whole[stage];
    put_list(out, "stages", 1 + STEP_STAGES);
    pack_stage(out, "rigs", outside, 0);
    for (StepStage stage = 0; stage < STEP_STAGES; stage++)
        pack_stage(out, stage_name(stage), cost->stages.whole[stage], cost->stages.shared[stage]);
    put_list(out, "workers", workers);
    for (uint32_t worker = 0; worker < workers; worker++) msgpack_pack_double(out, seconds(cost->workers[worker]));
}

static bool get_cost(Call *call, const void *given) {
    (void)given;
    const Costs *costs = &call->host->costs;
    uint32_t workers = call->host->parent ? 1 : pool_threads(call->service->pool);
    msgpack_packer *out = call->out;
    msgpack_pack_map(out, 3 + COST_ENTRIES);
    put_id(out, "tick", costs->tick);
    put_cost(out, &costs->last, workers);
    put_map(out, "total", 1 + COST_ENTRIES);
    put_integer(out, "steps", costs->steps);
    put_cost(out, &costs->total, workers);
    uint32_t recent = costs->steps < RECENT_STEPS ? (uint32_t)costs->steps : RECENT_STEPS;
    put_list(out, "recent", recent);
    for (uint64_t step = costs->steps - recent; step < costs->steps; step++)
        msgpack_pack_float(out, costs->recent[step % RECENT_STEPS]);
    return true;
}

static void pack_load(msgpack_packer *out, Host *host) {
    const Summary *summary = host_summary(host);
    msgpack_pack_map(out, 16);
    put_string(out, "name", host->name);
    put_string(out, "kind", host_kind_name(host));
    put_flag(out, "paused", host->paused);
    put_integer(out, "tick", summary->counts.tick);
    put_float(out, "tick_rate", summary->tick_rate);
    put_integer(out, "bodies", summary->counts.bodies);
    put_integer(out, "awake", summary->counts.awake);
    put_integer(out, "islands", summary->counts.islands);
    put_integer(out, "contacts", summary->counts.contacts);
    put_integer(out, "joints", summary->counts.joints);
    put_integer(out, "soft_bodies", summary->softs.bodies);
    put_integer(out, "particles", summary->softs.particles);
    put_integer(out, "steps", summary->step_times.count);
    put_number(out, "busy_time", seconds(summary->step_times.total + summary->step_times.publishing));
    put_number(out, "lateness", seconds(lateness_percentile(&host->lateness, 99)));
    put_number(out, "dropped_time", host->dropped_time);
}

static bool list_costs(Call *call, const void *given) {
    const Service *service = call->service;
    uint32_t count = service->hosts.count, offset = (uint32_t)((const ListParams *)given)->offset.integer;
    uint32_t first = offset < count ? offset : count;
    uint32_t end = count - first > WORLDS_IN_A_PAGE ? first + WORLDS_IN_A_PAGE : count;
    msgpack_pack_map(call->out, 2);
    put_list(call->out, "worlds", end - first);
    for (uint32_t i = first; i < end; i++) pack_load(call->out, service->hosts.items[i]);
    put_id(call->out, "next", end < count ? end : 0);
    return true;
}

static void pack_island(msgpack_packer *out, const Realm *realm, const IslandSize *size) {
    msgpack_pack_map(out, 7);
    put_integer(out, "body", size->body);
    if (realm_has_body(realm, size->body))
        put_text(out, "name", directory_name(&realm->names[OBJECT_BODY], realm_body(realm, size->body)->name));
    else
        put_nil(out, "name");
    put_integer(out, "bodies", size->bodies);
    put_integer(out, "contacts", size->links - size->joints);
    put_integer(out, "joints", size->joints);
    put_integer(out, "substeps", size->substeps);
    put_flag(out, "asleep", size->asleep);
}

static bool largest_islands(Call *call, const void *given) {
    IslandCensus *census = call->task.state;
    if (!census) {
        call->task.state = census = memory_allocate(1, sizeof *census);
        call->task.release = free;
        census->wanted = (uint32_t)((const LargestIslandsParams *)given)->count.integer;
    }
    while (!island_census_advance(census, call->realm->world))
        if (clock_now() >= call->deadline) return call_again(call);
    msgpack_pack_map(call->out, 1);
    put_list(call->out, "islands", census->count);
    for (uint32_t i = 0; i < census->count; i++) pack_island(call->out, call->realm, &census->largest[i]);
    return true;
}

const Command cost_commands[] = {
    {"world.cost", get_cost, ON_LOOP},
    {"world.costs", list_costs, ON_LOOP},
    {"world.largest_islands", largest_islands, SLICED},
    {0},
};
