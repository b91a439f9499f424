#include "daemon/service/host.h"

#include "daemon/base/memory.h"
#include "daemon/service/cosmetic/cosmetic.h"
#include "daemon/service/journal/collector.h"
#include "daemon/service/soft/workshop.h"

#include <errno.h>

// Enough for a world to catch up on the time that it was away, unless it is overloaded anyway.
enum { TURNS_BETWEEN_LOANS = 8 };

static bool check_room(Service *service, const Host *parent, Refusal *refusal) {
    uint32_t cosmetic_worlds = 0;
    for (uint32_t i = 0; i < service->hosts.count; i++) cosmetic_worlds += service->hosts.items[i]->parent != NULL;
    const Limits *limits = &service->limits;
    if (service->hosts.count >= limits->worlds)
        return refuse(refusal, REFUSED_LIMIT, NULL, "there can be at most %d worlds", (int)limits->worlds);
    if (parent && cosmetic_worlds >= limits->cosmetic_worlds)
        return refuse(refusal, REFUSED_LIMIT, NULL, "there can be at most %d cosmetic worlds",
                      (int)limits->cosmetic_worlds);
    WorldCounts stand_ins = parent ? world_counts(parent->realm->world) : (WorldCounts){0};
    return service->hosts.count == 0 ||
           budget_check(&service->budget, WORLD_COST + objects_cost(stand_ins.bodies, stand_ins.colliders, 0), refusal);
}

Host *host_create(Service *service, Text name, Host *parent, const WorldSettings *settings, Refusal *refusal) {
    if (!check_room(service, parent, refusal)) return NULL;
    RingWriter *ring = ring_writer_create(RING_BODY_COLUMNS, RING_BODY_COLUMN_COUNT, service->threads[THREAD_WAKER]);
    if (!ring) {
        refuse(refusal, REFUSED_IO, NULL, "cannot make the world's ring: %s", strerror(errno));
        return NULL;
    }
    Background *thread = parent ? background_create("atoll-cosmetic", PRIORITY_LOW) : NULL;
    if (parent && !thread) {
        ring_writer_destroy(ring);
        refuse(refusal, REFUSED_LIMIT, NULL, "cannot start a thread for the world");
        return NULL;
    }
    Host *host = memory_allocate(1, sizeof *host);
    *host = (Host){.service = service, .name_size = name.size, .id = service_new_epoch(service), .paused = true};
    host->epoch = host->id;
    memcpy(host->name, name.data, name.size);
    host->realm = realm_create(settings, parent != NULL, host->epoch, ring);
    host->realm->limits = &service->limits;
    host->realm->budget = &service->budget;
    host->realm->fabrics = workshop_cache(service->workshop);
    host->realm->hold = &host->ration.command;
    host->thread = thread;
    array_push(&service->hosts, host);
    log_write(&service->log, LOG_INFO, "made the world \"%s\"", host->name);
    if (parent) cosmetic_adopt(parent, host);
    return host;
}

static void free_host(void *garbage) {
    Host *host = garbage;
    if (host->thread) background_destroy(host->thread);
    if (host->cosmetic) cosmetic_destroy(host->cosmetic);
    realm_destroy(host->realm);
    if (host->spare) realm_destroy(host->spare);
    ration_free(&host->ration, &host->service->budget);
    claim_free(&host->claim);
    array_free(&host->children);
    directory_free(&host->summary.layers);
    free(host);
}

// Readers are told at once, unless the ring is slow to unmap.
static void discard(Host *host) {
    collector_end_tape(host);
    if (!host_is_large(host)) publisher_close(&host->realm->publisher);
    service_discard(host->service, free_host, host);
}

static void remove_in_order(Host **hosts, uint32_t *count, const Host *host) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < *count; i++)
        if (hosts[i] != host) hosts[kept++] = hosts[i];
    *count = kept;
}

void host_destroy(Host *host) {
    Service *service = host->service;
    while (host->children.count > 0) host_destroy(host->children.items[host->children.count - 1]);
    audience_dismiss(host);
    hooks_dismiss(host);
    if (host->parent) remove_in_order(host->parent->children.items, &host->parent->children.count, host);
    remove_in_order(service->hosts.items, &service->hosts.count, host);
    service->progress = true;
    host->destroyed = true;
    log_write(&service->log, LOG_INFO, "destroyed the world \"%s\"", host->name);
    if (!host->away) discard(host);
}

Host *host_find(const Service *service, Text name) {
    for (uint32_t i = 0; i < service->hosts.count; i++) {
        Host *host = service->hosts.items[i];
        if (text_equal((Text){host->name, host->name_size}, name)) return host;
    }
    return NULL;
}

Host *host_require(const Service *service, Text name, const char *field, Refusal *refusal) {
    Host *host = host_find(service, name);
    if (host) return host;
    Nearest nearest = nearest_begin(name);
    for (uint32_t i = 0; i < service->hosts.count; i++) nearest_offer(&nearest, text_of(service->hosts.items[i]->name));
    refuse(refusal, REFUSED_NOT_FOUND, field, "there is no world \"%s\"%s", name_escape(name).string,
           nearest_suggestion(&nearest).string);
    return NULL;
}

Host *host_with_id(const Service *service, uint64_t id) {
    for (uint32_t i = 0; i < service->hosts.count; i++)
        if (service->hosts.items[i]->id == id) return service->hosts.items[i];
    return NULL;
}

static bool is_for_replicas(Text method) {
    static const char *const methods[] = {"world.apply", "world.pause",     "world.resume",
                                          "world.step",  "authority.claim", "authority.release"};
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (text_equal(method, text_of(methods[i]))) return true;
    return false;
}

bool host_check_editable(const Host *host, const SchemaMethod *method, Refusal *refusal) {
    if (!host || !(host->is_replica || host->shows_clone) || text_equal(method->name, text_of("world.destroy")))
        return true;
    if (host->shows_clone)
        return refuse(refusal, REFUSED_DENIED, NULL, "\"%s\" only shows a clone; change that with `clones.call`",
                      host->name);
    return is_for_replicas(method->name) ||
           refuse(refusal, REFUSED_DENIED, NULL, "\"%s\" is a replica, which only `world.apply` changes", host->name);
}

bool host_check_epoch(const Host *host, uint64_t epoch, const char *when, Refusal *refusal) {
    if (!host || host->id > epoch)
        return refuse(refusal, REFUSED_NOT_FOUND, "world", "the world was destroyed %s", when);
    return host->epoch == epoch || refuse(refusal, REFUSED_STALE, "world", "the world was restored %s", when);
}

static WorldCounts counts_of(const Host *host) {
    if (host->away) return host->summary.counts;
    WorldCounts counts = world_counts(host->realm->world);
    counts.bodies -= host->realm->stand_ins;
    counts.colliders -= host->realm->stand_in_colliders;
    return counts;
}

uint64_t host_tick(const Host *host) {
    return counts_of(host).tick;
}

uint32_t host_bodies(const Host *host) {
    return counts_of(host).bodies;
}

const Summary *host_summary(Host *host) {
    Summary *summary = &host->summary;
    if (host->away) return summary;
    const Realm *realm = host->realm;
    *summary = (Summary){.counts = counts_of(host),
                         .tick_rate = world_settings(realm->world)->tick_rate,
                         .shapes = realm->catalog.shapes.entries.count,
                         .totals = world_totals(realm->world),
                         .surfaces = realm->catalog.surface_count,
                         .contact_tags = realm->catalog.contact_tags.entries.count,
                         .snapshots = realm->snapshots.list.count,
                         .rigs = rigs_count(&realm->rigs),
                         .stand_ins = realm->stand_ins,
                         .revision = realm->history.revision,
                         .commands = realm->tally.counts,
                         .queued = realm->queue.commands.count,
                         .step_times = realm->step_times,
                         .layers = summary->layers};
    summary->totals.of_type[BODY_STATIC] -= realm->static_stand_ins;
    summary->softs = world_soft_counts(realm->world);
    summary->softs.pending = realm->backlog.pending;
    summary->totals.of_type[BODY_KINEMATIC] -= realm->stand_ins - realm->static_stand_ins;
    for (uint32_t i = 0; i < summary->snapshots; i++) summary->snapshot_bytes += realm->snapshots.list.items[i]->bytes;
    const Directory *layers = &realm->catalog.layers;
    for (uint32_t i = summary->layers.entries.count; i < layers->entries.count; i++)
        directory_add(&summary->layers, directory_name(layers, i), 0);
    return summary;
}

const char *host_kind_name(const Host *host) {
    if (host->parent) return schema_world_kind.choices[WORLD_COSMETIC];
    return schema_world_kind.choices[host->is_replica ? WORLD_REPLICA : WORLD_AUTHORITATIVE];
}

bool host_is_large(const Host *host) {
    return (int64_t)realm_bulk(host->realm) * LENGTHY_BODY_TIME > CLOCK_MILLISECOND;
}

bool host_start_thread(Host *host) {
    if (!host->thread) host->thread = background_create("atoll-world", PRIORITY_NORMAL);
    return host->thread != NULL;
}

void host_leave(Host *host) {
    collector_empty_tape(host);
    host_summary(host);
    host->left = clock_now();
    host->away = true;
}

void host_follow_epoch(Host *host) {
    if (host->epoch == host->realm->epoch) return;
    host->epoch = host->realm->epoch;
    claim_follow_restore(host);
    host->hooks.called_before = false;
    host->ticks_owed = 0;
    directory_copy(&host->summary.layers, &host->realm->catalog.layers);
    host->service->progress = true;
}

bool host_return(Host *host) {
    host->away = false;
    host_follow_epoch(host);
    host->turns_before_lending = host->parent ? 0 : TURNS_BETWEEN_LOANS;
    host->service->progress = true;
    if (host->destroyed) {
        discard(host);
        return false;
    }
    claim_tend(host);
    return true;
}

int64_t host_period(const Host *host) {
    return llround((double)CLOCK_SECOND / world_settings(host->realm->world)->tick_rate / host->realm->pace.time_scale);
}

void host_set_paused(Host *host, bool paused) {
    if (host->ticks_owed > 0) host->steps_ended++;
    host->ticks_owed = 0;
    if (host->paused && !paused) {
        host->period = host_period(host);
        host->due = clock_now() + host->period;
        lateness_clear(&host->lateness);
    }
    if (host->parent && paused) cosmetic_cancel_ticks(host);
    host->paused = paused;
    host->stepped = false;
    host->service->progress = true;
}

void host_publish_edits(Host *host) {
    if (!host_is_still(host) || host->away || !host->realm->unpublished) return;
    static const SpanKind edits = {"edits", .subject = "world"};
    int64_t began = track_now(host->service->track);
    realm_publish(host->realm);
    track_end(host->service->track, &edits, "publish", began, host->name, 0);
}
