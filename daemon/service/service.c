#include "daemon/service/service.h"

#include "daemon/base/memory.h"
#include "daemon/service/clones/set.h"
#include "daemon/service/host.h"
#include "daemon/service/journal/collector.h"
#include "daemon/service/journal/store.h"
#include "daemon/service/profile/tracing.h"
#include "daemon/service/schedule.h"
#include "daemon/service/session.h"
#include "daemon/service/soft/workshop.h"
#include "daemon/service/standalone.h"

#include <errno.h>
#include <unistd.h>

// How long the daemon's end waits for other threads.
#define GRACE (200 * CLOCK_MILLISECOND)

static bool start_threads(Service *service, uint32_t stepping) {
    static const char *const names[THREAD_COUNT] = {"atoll-builder", "atoll-bulk", "atoll-low", "atoll-janitor",
                                                    "atoll-waker"};
    for (ServiceThread i = 0; i < THREAD_COUNT; i++) {
        service->threads[i] = background_create(names[i], i == THREAD_LOW_BUILDER ? PRIORITY_LOW : PRIORITY_NORMAL);
        if (!service->threads[i]) return false;
    }
    service->pool = pool_create(stepping);
    if (service->pool) service->stepper = stepper_create(service->pool, service->simd);
    return service->pool != NULL;
}

static bool start(Service *service, const ServiceOptions *options, Refusal *refusal) {
    ServerHandlers handlers = session_handlers(service);
    ServerLimits limits = limits_for_server(&service->limits);
    service->server = server_create(options->listener, options->io, &limits, &handlers);
    if (!service->server)
        return refuse(refusal, REFUSED_IO, NULL, "cannot start the event loop: %s%s", strerror(errno),
                      options->io == SERVER_IO_URING ? "; try --io epoll" : "");
    service->errands.server = service->server;
    if (!start_threads(service, options->threads))
        return refuse(refusal, REFUSED_LIMIT, NULL, "cannot start its threads; try fewer with --threads");
    WorldSettings settings = limits_default_settings(&service->limits);
    Host *main_world = host_create(service, schema_world_field.fallback->text, NULL, &settings, refusal);
    if (!main_world) return false;
    host_set_paused(main_world, options->paused);
    return !options->store.path || store_open(service, &options->store, options->paused, refusal);
}

Service *service_create(const ServiceOptions *options, Refusal *refusal) {
    Service *service = memory_allocate(1, sizeof *service);
    service->simd = options->simd;
    service->log.level = options->log_level;
    service->guests = &options->guests;
    service->limits = options->limits;
    budget_open(&service->budget, options->limits.memory, "");
    service->started = clock_now();
    service->alarm = CLOCK_NEVER;
    service->workshop = workshop_create();
    if (start(service, options, refusal)) return service;
    service_destroy(service);
    return NULL;
}

static void stop_serving(Service *service) {
    if (!service->ending) sessions_stop_work(service);
    workshop_stop(service->workshop);
    service->ending = true;
}

bool service_save(Service *service) {
    stop_serving(service);
    return !service->store || store_save(service->store);
}

bool service_destroy(Service *service) {
    stop_serving(service);
    for (int64_t end = clock_now() + GRACE; service->errands.out > 0 && clock_now() < end;) {
        usleep(1000);
        errands_finish(&service->errands);
    }
    if (service->store) store_close(service->store);
    clone_sets_destroy(service, 0);
    while (service->hosts.count > 0) host_destroy(service->hosts.items[0]);
    if (service->errands.out > 0) return false;
    // A thread wakes the server after its errand has returned, so the server outlasts the threads.
    workshop_destroy(service->workshop);
    for (ServiceThread i = 0; i < THREAD_COUNT; i++) {
        background_destroy(service->threads[i]);
        service->threads[i] = NULL;
    }
    if (service->server) server_destroy(service->server);
    if (service->stepper) stepper_destroy(service->stepper);
    if (service->pool) pool_destroy(service->pool);
    array_free(&service->hosts);
    array_free(&service->callers);
    array_free(&service->waiting);
    array_free(&service->working);
    array_free(&service->urgent);
    budget_close(&service->budget);
    free(service);
    return true;
}

bool service_is_fresh(const Service *service) {
    return service->hosts.items[0]->key == 0;
}

bool service_fill(Service *service, const msgpack_object *scene, Refusal *refusal) {
    Host *host = service->hosts.items[0];
    if (scene && !standalone_load_into(host->realm, scene, refusal)) return false;
    if (scene) realm_publish(host->realm);
    if (!service->store) return true;
    return store_keep(service->store, host, refusal) &&
           (store_flush(service->store) || journal_refuse(&service->store->journal, refusal));
}

// So that loading and recovering do not count as dropped time.
static void start_clocks(Service *service) {
    for (uint32_t i = 0; i < service->hosts.count; i++) {
        Host *host = service->hosts.items[i];
        bool paused = host->paused;
        host_set_paused(host, true);
        host_set_paused(host, paused);
    }
}

// Returns when to call it again at the latest.
static int64_t pass_on_records(Service *service) {
    if (service->store) return store_tend(service->store);
    collector_empty_tapes(service);
    return CLOCK_NEVER;
}

// Returns whether it found anything to do.
static bool serve_round(Service *service, int64_t deadline) {
    service->round++;
    server_set_curfew(service->server, schedule_curfew(service));
    bool busy = server_run(service->server, sessions_have_work(service) ? 0 : deadline) > 0;
    busy |= sessions_work(service);
    pass_on_records(service);
    for (uint32_t i = 0; i < service->hosts.count; i++) host_publish_edits(service->hosts.items[i]);
    return audiences_serve(service, schedule_slice_end(service)) || busy;
}

void service_turn(Service *service) {
    errands_finish(&service->errands);
    if (service->track.trace) tracing_tend(service);
    // A checkpoint has its turn at a world that has come back, ahead of the commands that wait for it.
    pass_on_records(service);
    // Events go out ahead of the answer to the `world.step` that raised them.
    bool more_events = audiences_serve(service, schedule_slice_end(service));
    sessions_resume(service);
    workshop_tend(service);
    int64_t deadline = pass_on_records(service);
    deadline = service->progress || more_events ? 0 : earlier(deadline, schedule_deadline(service));
    bool pressed = deadline <= clock_now();
    while (serve_round(service, deadline) && pressed && clock_now() < schedule_share_end(service)) continue;
    schedule_run(service);
    ration_trim(service);
}

void service_run(Service *service) {
    start_clocks(service);
    while (!atomic_load(&service->stopping)) service_turn(service);
}

uint64_t service_new_epoch(Service *service) {
    // It need only be unique, so there is nothing to order.
    return atomic_fetch_add_explicit(&service->last_epoch, 1, memory_order_relaxed) + 1;
}

void service_stop(Service *service) {
    atomic_store(&service->stopping, true);
    server_wake(service->server);
}

typedef struct {
    BackgroundJob job;
    void (*release)(void *);
    void *garbage;
} Chore;

static void do_chore(void *context) {
    Chore *chore = context;
    chore->release(chore->garbage);
    free(chore);
}

void service_discard(Service *service, void (*release)(void *), void *garbage) {
    if (!service->threads[THREAD_JANITOR]) {
        release(garbage);
        return;
    }
    Chore *chore = memory_allocate(1, sizeof *chore);
    *chore = (Chore){{.run = do_chore, .context = chore}, release, garbage};
    background_submit(service->threads[THREAD_JANITOR], &chore->job);
}

void service_forget_caller(Service *service, uint64_t caller) {
    if (service->tracing && service->tracing->owner->id == caller) tracing_forget(service);
    for (uint32_t i = 0; i < service->hosts.count; i++) {
        Host *host = service->hosts.items[i];
        audience_forget(host, caller);
        if (host->maker && host->maker->id == caller) host->maker = NULL;
    }
    clone_sets_destroy(service, caller);
    // Backwards, since a world takes its cosmetic ones with it, which come after it.
    for (uint32_t i = service->hosts.count; i-- > 0;)
        if (service->hosts.items[i]->owner == caller) host_destroy(service->hosts.items[i]);
}
