#include "daemon/service/command.h"
#include "daemon/service/cosmetic/air.h"
#include "daemon/service/draft/draft.h"
#include "daemon/service/draft/settings.h"
#include "daemon/service/journal/store.h"
#include "daemon/service/replica/replica.h"
#include "daemon/service/schedule.h"

#include <inttypes.h>
#include <stdio.h>

// Sets `parent` to NULL unless it is cosmetic.
static bool find_parent(Call *call, const WorldCreateParams *params, Host **parent) {
    *parent = NULL;
    if (params->kind.integer != WORLD_COSMETIC) {
        if (call->caller->role != ROLE_AUTHORITY)
            return refuse(call->refusal, REFUSED_DENIED, "kind", "a cosmetic connection can make only cosmetic worlds");
        if (params->budget.given && params->kind.integer == WORLD_AUTHORITATIVE)
            return refuse(call->refusal, REFUSED_INVALID, "budget", "only a cosmetic world or a replica has one");
        return !params->parent.given ||
               refuse(call->refusal, REFUSED_INVALID, "parent", "only a cosmetic world has one; set `kind` too");
    }
    Text name = params->parent.given ? params->parent.text : schema_world_field.fallback->text;
    *parent = host_require(call->service, name, "parent", call->refusal);
    if (!*parent) return false;
    return !(*parent)->parent || refuse(call->refusal, REFUSED_INVALID, "parent",
                                        "must be authoritative, and \"%s\" is cosmetic", (*parent)->name);
}

static bool create(Call *call, const void *given) {
    const WorldCreateParams *params = given;
    Host *parent = NULL;
    if (!find_parent(call, params, &parent)) return false;
    if (host_find(call->service, params->name.text))
        return refuse(call->refusal, REFUSED_EXISTS, "name", "there is already a world \"%s\"",
                      name_escape(params->name.text).string);
    const Limits *limits = &call->service->limits;
    WorldSettings settings = parent ? *world_settings(parent->realm->world) : limits_default_settings(limits);
    if (!settings_change_by_field(&settings, &params->settings, parent != NULL, call->refusal)) return false;
    if (!limits_check_settings(limits, &settings, call->refusal)) return refusal_within(call->refusal, "settings");
    Pace pace = parent ? parent->realm->pace : DEFAULT_PACE;
    if (!pace_change_by_field(&pace, &params->settings, parent != NULL, call->refusal)) return false;
    Store *store = params->kind.integer == WORLD_AUTHORITATIVE && !params->owned.flag ? call->service->store : NULL;
    if (store && !call_enter_journal(call)) return false;
    Host *host = host_create(call->service, params->name.text, parent, &settings, call->refusal);
    if (!host) return false;
    host->realm->pace = pace;
    air_note_own_by_field(host->realm, &params->settings);
    host->maker = call->caller;
    host->owner = params->owned.flag ? call->caller->id : 0;
    if (parent) host->realm->recycler.budget = (uint32_t)params->budget.integer;
    if (params->kind.integer == WORLD_REPLICA) replica_begin(host, (uint32_t)params->budget.integer);
    if (parent) call->caller->wrote_world = parent->id;
    host_set_paused(host, params->paused.flag);
    if (store) store_keep(store, host, call->refusal); // which refuses only what is too large for a file
    msgpack_pack_map(call->out, 1);
    put_string(call->out, "name", host->name);
    return true;
}

static bool destroy(Call *call, const void *given) {
    (void)given;
    if (call->host == call->service->hosts.items[0])
        return refuse(call->refusal, REFUSED_INVALID, "world", "\"main\" always exists");
    host_destroy(call->host);
    call->host = NULL;
    call->realm = NULL;
    return true;
}

static void pack_summary(msgpack_packer *out, const Host *host, uint32_t extra) {
    msgpack_pack_map(out, 6 + extra);
    put_string(out, "name", host->name);
    put_string(out, "kind", host_kind_name(host));
    put_string(out, "parent", host->parent ? host->parent->name : NULL);
    put_flag(out, "paused", host->paused);
    put_integer(out, "tick", host_tick(host));
    put_integer(out, "bodies", host_bodies(host));
}

static bool list(Call *call, const void *given) {
    (void)given;
    const Service *service = call->service;
    msgpack_pack_map(call->out, 1);
    put_list(call->out, "worlds", service->hosts.count);
    for (uint32_t i = 0; i < service->hosts.count; i++) pack_summary(call->out, service->hosts.items[i], 0);
    return true;
}

static bool load(Call *call, const void *given) {
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    bool sound = draft_scene(&draft, ((const LoadParams *)given)->scene.object);
    if (sound) {
        draft_commit(&draft);
        msgpack_pack_map(call->out, 15);
        put_integer(call->out, "bodies", draft.bodies.count);
        put_integer(call->out, "colliders",
                    draft.colliders.count + draft.wheels.count + draft.characters.count + draft.board_colliders);
        put_integer(call->out, "joints", draft.joints.count - draft.drives + draft.bone_joints);
        put_integer(call->out, "drives", draft.drives);
        put_integer(call->out, "follows", draft.follows.count);
        put_integer(call->out, "ragdolls", draft.ragdolls.count);
        put_integer(call->out, "characters", draft.characters.count);
        put_integer(call->out, "ragdoll_definitions", draft.blueprint_names.entries.count);
        put_integer(call->out, "vehicles", draft.vehicles.count);
        put_integer(call->out, "skateboards", draft.skateboards.count);
        put_integer(call->out, "soft_bodies", draft.soft_bodies);
        put_integer(call->out, "pending", draft.pending_softs);
        put_integer(call->out, "shapes", draft.named_shapes.count);
        put_integer(call->out, "surfaces", draft.surface_values.count);
        put_integer(call->out, "dropped_triangles", draft.dropped_triangles);
    }
    draft_free(&draft);
    return sound || refusal_within(call->refusal, "scene");
}

static bool pause_clock(Call *call, const void *given) {
    (void)given;
    host_set_paused(call->host, true);
    return true;
}

static bool resume_clock(Call *call, const void *given) {
    (void)given;
    host_set_paused(call->host, false);
    return true;
}

static bool step(Call *call, const void *given) {
    uint64_t ticks = ((const StepParams *)given)->ticks.integer;
    Host *host = call->host;
    if (!host->paused)
        return refuse(call->refusal, REFUSED_INVALID, NULL, "the world \"%s\" is running; pause it first", host->name);
    if (ticks > 0) {
        host->ticks_owed += ticks;
        host->stepped = true;
        call->answer_tick = host_tick(host) + host->ticks_owed;
        return true;
    }
    host_publish_edits(host);
    msgpack_pack_map(call->out, 1);
    put_integer(call->out, "tick", host_tick(host));
    return true;
}

static void put_lateness(msgpack_packer *out, const Lateness *lateness) {
    pack_string(out, "lateness");
    msgpack_pack_map(out, 5);
    put_integer(out, "ticks", lateness->count);
    put_integer(out, "late_ticks", lateness_count_over(lateness, CLOCK_MILLISECOND));
    put_number(out, "median", (double)lateness_percentile(lateness, 50) / CLOCK_SECOND);
    put_number(out, "p99", (double)lateness_percentile(lateness, 99) / CLOCK_SECOND);
    put_number(out, "worst", (double)lateness_percentile(lateness, 100) / CLOCK_SECOND);
}

enum { CLOCK_ENTRIES = 7 };

static void put_clock(msgpack_packer *out, const Host *host, const Summary *summary) {
    uint64_t behind = schedule_ticks_behind(host);
    double simulated = summary->step_times.simulated;
    put_number(out, "received_time", simulated + host->dropped_time + (double)behind / summary->tick_rate);
    put_number(out, "simulated_time", simulated);
    put_number(out, "dropped_time", host->dropped_time);
    put_integer(out, "ticks_behind", behind);
    put_integer(out, "published_steps", summary->step_times.last_published);
    put_integer(out, "rejected", host->rejected);
    put_lateness(out, &host->lateness);
}

enum { TOTAL_ENTRIES = 18 };

static void put_totals(msgpack_packer *out, const Host *host, const Summary *summary) {
    const WorldTotals *totals = &summary->totals;
    put_integer(out, "static_bodies", totals->of_type[BODY_STATIC]);
    put_integer(out, "kinematic_bodies", totals->of_type[BODY_KINEMATIC]);
    put_integer(out, "dynamic_bodies", totals->of_type[BODY_DYNAMIC]);
    put_integer(out, "asleep", totals->asleep);
    put_integer(out, "disabled", totals->disabled);
    put_integer(out, "followers", totals->followers);
    put_integer(out, "lifetimes", totals->lifetimes);
    put_integer(out, "sensors", totals->sensors);
    put_integer(out, "surfaces", summary->surfaces);
    put_integer(out, "contact_tags", summary->contact_tags);
    put_integer(out, "contact_tag_rules", totals->tag_rules);
    put_integer(out, "blocked_pairs", totals->blocked_pairs);
    put_integer(out, "snapshots", summary->snapshots);
    put_integer(out, "snapshot_bytes", summary->snapshot_bytes);
    put_integer(out, "soft_bodies", summary->softs.bodies);
    put_integer(out, "pending", summary->softs.pending);
    put_integer(out, "particles", summary->softs.particles);
    put_integer(out, "cosmetic_worlds", host->children.count);
}

static bool state(Call *call, const void *given) {
    (void)given;
    const Summary *summary = host_summary(call->host);
    const Directory *layers = &summary->layers;
    WorldCounts counts = summary->counts;
    StepTimes times = summary->step_times;
    msgpack_packer *out = call->out;
    pack_summary(out, call->host, 26 + CLOCK_ENTRIES + TOTAL_ENTRIES);
    put_totals(out, call->host, summary);
    put_number(out, "time", counts.time);
    put_float(out, "tick_rate", summary->tick_rate);
    put_integer(out, "awake", counts.awake);
    put_integer(out, "islands", counts.islands);
    put_integer(out, "awake_islands", counts.awake_islands);
    put_integer(out, "joints", counts.joints);
    put_integer(out, "drives", counts.drives);
    put_integer(out, "contacts", counts.contacts);
    put_integer(out, "pairs", counts.pairs);
    put_integer(out, "pairs_refused", counts.pairs_refused);
    put_integer(out, "held_forces", counts.held_forces);
    put_integer(out, "colliders", counts.colliders);
    put_integer(out, "shapes", summary->shapes);
    put_integer(out, "rigs", summary->rigs);
    put_integer(out, "stand_ins", summary->stand_ins);
    put_list(out, "layers", layers->entries.count);
    for (uint32_t i = 0; i < layers->entries.count; i++) pack_text(out, directory_name(layers, i));
    put_number(out, "step_time", (double)times.last / CLOCK_SECOND);
    double to_mean = times.count ? 1 / ((double)times.count * CLOCK_SECOND) : 0;
    put_number(out, "mean_step_time", (double)times.total * to_mean);
    put_number(out, "mean_publish_time", (double)times.publishing * to_mean);
    put_clock(out, call->host, summary);
    put_integer(out, "edit_revision", summary->commands.edit_revision);
    put_integer(out, "queued_commands", summary->queued);
    put_integer(out, "stale_commands", summary->commands.stale);
    put_integer(out, "failed_queued_commands", summary->commands.failed);
    put_integer(out, "missed_hooks", call->host->hooks.missed);
    put_integer(out, "revision", summary->revision);
    put_integer(out, "epoch", call->host->epoch);
    return true;
}

static bool configure(Call *call, const void *given) {
    World *world = call->realm->world;
    WorldSettings settings = *world_settings(world);
    if (!settings_change(&settings, given, call->realm->cosmetic, call->refusal)) return false;
    if (!limits_check_settings(call->realm->limits, &settings, call->refusal)) return false;
    if (!pace_change(&call->realm->pace, given, call->realm->cosmetic, call->refusal)) return false;
    if (params_given(given, sizeof(SettingsParams))) world_configure(world, &settings);
    air_note_own(call->realm, given);
    settings_pack(call->out, world_settings(world), PACE_ENTRIES);
    put_pace(call->out, &call->realm->pace);
    return true;
}

static bool hash(Call *call, const void *given) {
    (void)given;
    uint64_t bodies = realm_bulk(call->realm);
    bool is_large = (int64_t)bodies * LENGTHY_BODY_TIME > CLOCK_MILLISECOND;
    if (is_large && call_affords(call, LENGTHY_BODY_TIME, bodies) < bodies)
        return refuse(call->refusal, REFUSED_LIMIT, NULL,
                      "hashing so large a world would make a tick late; pause it, or ask with authority");
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, realm_hash(call->realm));
    msgpack_pack_map(call->out, 2);
    put_integer(call->out, "tick", world_counts(call->realm->world).tick);
    put_string(call->out, "hash", digits);
    return true;
}

const Command world_commands[] = {
    {"world.create", create, ON_LOOP},
    {"world.destroy", destroy, ON_LOOP},
    {"world.list", list, ON_LOOP},
    {"world.load", load, PROLIFIC},
    {"world.pause", pause_clock, ON_LOOP},
    {"world.resume", resume_clock, ON_LOOP},
    {"world.step", step, ON_LOOP},
    {"world.state", state, ON_LOOP},
    {"world.settings", configure, LENGTHY},
    {"world.hash", hash, LENGTHY},
    {0},
};
