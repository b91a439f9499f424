#include "daemon/service/soft/workshop.h"

#include "daemon/base/memory.h"
#include "daemon/service/host.h"
#include "daemon/service/soft/order.h"

// One thread, and the build that it has. Cosmetic worlds have their own, and so never hold up the others.
typedef struct {
    Service *service;
    Background *thread; // started when it is first needed
    uint32_t next_host;

    Errand errand;
    uint64_t host;
    Unbuilt work; // without an order while it is idle
    bool running, sound;
    atomic_bool cancel;
    Fitting fitting;
    Refusal refusal;
} Bench;

struct Workshop {
    FabricCache *cache;
    Bench benches[2]; // by whether the world is cosmetic
};

Workshop *workshop_create(void) {
    Workshop *workshop = memory_allocate(1, sizeof *workshop);
    workshop->cache = fabric_cache_create();
    return workshop;
}

static void clear(Bench *bench) {
    if (bench->work.order) order_release(bench->work.order);
    bench->work.order = NULL;
    fitting_free(&bench->fitting);
}

void workshop_destroy(Workshop *workshop) {
    for (size_t i = 0; i < COUNT_OF(workshop->benches); i++) {
        background_destroy(workshop->benches[i].thread);
        clear(&workshop->benches[i]);
    }
    fabric_cache_destroy(workshop->cache);
    free(workshop);
}

FabricCache *workshop_cache(const Workshop *workshop) {
    return workshop->cache;
}

void workshop_stop(Workshop *workshop) {
    for (size_t i = 0; i < COUNT_OF(workshop->benches); i++) atomic_store(&workshop->benches[i].cancel, true);
}

// On the bench's thread.
static void build(void *context) {
    Bench *bench = context;
    Service *service = bench->service;
    bench->sound = order_fit(bench->work.order, service->workshop->cache, &service->budget, &bench->cancel,
                             &bench->fitting, &bench->refusal);
}

static void note_return(void *context) {
    ((Bench *)context)->running = false;
}

// Nothing enters a world in the middle of a batch.
static bool is_at_hand(const Host *host) {
    return !host->away && !host->holder;
}

static bool is_wanted(const Bench *bench, const Host *host) {
    if (!host || host->away) return host != NULL;
    const Backlog *backlog = &host->realm->backlog;
    return backlog->pending > 0 && backlog_next(backlog).body == bench->work.body &&
           backlog_next(backlog).order == bench->work.order;
}

static void deliver(Bench *bench, Host *host) {
    if (bench->sound)
        backlog_build(host->realm, bench->work.body, &bench->fitting);
    else
        backlog_refuse(host->realm, bench->work.body, &bench->refusal);
    ration_end_command(host->realm, host);
    host_publish_edits(host);
}

static void follow_build(Bench *bench) {
    Host *host = host_with_id(bench->service, bench->host);
    if (!atomic_load(&bench->cancel) && !is_wanted(bench, host)) {
        atomic_store(&bench->cancel, true);
        bench->service->progress = true;
    }
    bool cancelled = atomic_load(&bench->cancel);
    if (bench->running || (!cancelled && !is_at_hand(host))) return;
    if (!cancelled) deliver(bench, host);
    clear(bench);
    bench->service->progress = true;
}

static void begin_build(Bench *bench, const Host *host) {
    Service *service = bench->service;
    bench->host = host->id;
    bench->work = backlog_next(&host->realm->backlog);
    order_retain(bench->work.order);
    atomic_store(&bench->cancel, false);
    if (!bench->thread) bench->thread = background_create("atoll-mesher", PRIORITY_LOW);
    bench->running = bench->thread != NULL;
    if (bench->running) {
        errand_send(&service->errands, &bench->errand, bench->thread, build, note_return, bench);
    } else {
        bench->sound = refuse(&bench->refusal, REFUSED_LIMIT, NULL, "cannot start a thread to build it");
        service->progress = true;
    }
}

// The worlds take turns.
static void find_work(Bench *bench, bool cosmetic) {
    const Service *service = bench->service;
    for (uint32_t turns = 0; turns < service->hosts.count && !bench->work.order; turns++) {
        bench->next_host %= service->hosts.count;
        const Host *host = service->hosts.items[bench->next_host++];
        if ((host->parent != NULL) == cosmetic && !host->away && host->realm->backlog.pending > 0)
            begin_build(bench, host);
    }
}

void workshop_tend(Service *service) {
    for (size_t i = 0; i < COUNT_OF(service->workshop->benches) && !service->ending; i++) {
        Bench *bench = &service->workshop->benches[i];
        if (!bench->service) bench->service = service;
        if (bench->work.order) follow_build(bench);
        find_work(bench, i == 1);
    }
}
