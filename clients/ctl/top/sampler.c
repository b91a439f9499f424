#include "clients/ctl/top/sampler.h"

#include "clients/ctl/top/report.h"
#include "jobs/clock.h"
#include "jobs/thread.h"

// The first rates come this soon, whatever the interval.
#define FIRST_INTERVAL (250 * CLOCK_MILLISECOND)

static void post(Sampler *sampler, Datum report, const char *trouble) {
    pthread_mutex_lock(&sampler->mutex);
    if (!datum_is_nil(report)) {
        msgpack_packer packer;
        msgpack_packer_init(&packer, &sampler->report, msgpack_sbuffer_write);
        sampler->report.size = 0;
        msgpack_pack_object(&packer, report);
    }
    snprintf(sampler->trouble, sizeof sampler->trouble, "%s", trouble);
    sampler->asking_since = 0;
    sampler->news++;
    pthread_mutex_unlock(&sampler->mutex);
}

// Waits until `due`, or returns false sooner if another world is chosen. It gives the one that is.
static bool await(Sampler *sampler, int64_t due, char world[MAX_NAME_SIZE + 1]) {
    struct timespec until = clock_timespec(due);
    pthread_mutex_lock(&sampler->mutex);
    while (!sampler->world_changed && clock_now() < due)
        pthread_cond_clockwait(&sampler->changed, &sampler->mutex, CLOCK_MONOTONIC, &until);
    memcpy(world, sampler->world, sizeof sampler->world);
    sampler->world_changed = false;
    sampler->asking_since = clock_now();
    pthread_mutex_unlock(&sampler->mutex);
    return clock_now() >= due;
}

// Until a call fails. Each of the two readings has a zone.
static void follow_daemon(Sampler *sampler, msgpack_zone *zones[2], char world[MAX_NAME_SIZE + 1]) {
    Session *session = &sampler->session;
    Reading readings[2] = {0};
    int newest = 0;
    for (int64_t due = 0;;) {
        if (await(sampler, due, world)) {
            newest = !newest;
            msgpack_zone_clear(session->zone = zones[newest]);
            if (!reading_take(session, &readings[newest])) return;
            due = clock_now() + (due ? sampler->interval : earlier(sampler->interval, FIRST_INTERVAL));
        } else if (!reading_take_world(session, &readings[newest])) {
            return;
        }
        post(sampler, report_make(session->zone, &readings[!newest], &readings[newest]), "");
    }
}

static bool reconnect(Session *session) {
    return atoll_reconnect(session->client, ATOLL_FOREVER, &session->error) == ATOLL_OK &&
           session_try(session, "hello", observer_hello(session->zone, "atollctl top"), &(Datum){0});
}

static void *run(void *context) {
    Sampler *sampler = context;
    Session *session = &sampler->session;
    char world[MAX_NAME_SIZE + 1];
    session->world = world;
    msgpack_zone *zones[2] = {msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE), msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE)};
    for (;;) {
        follow_daemon(sampler, zones, world);
        do {
            bool gone = session->error.status == ATOLL_DISCONNECTED;
            post(sampler, DATUM_NIL, gone ? "The daemon has gone. Waiting for another." : session->error.message);
            struct timespec pause = clock_timespec(earlier(sampler->interval, CLOCK_SECOND));
            nanosleep(&pause, NULL);
            msgpack_zone_clear(session->zone);
        } while (!reconnect(session));
    }
    return NULL;
}

void sampler_start(Sampler *sampler, Session *session, double interval) {
    *sampler = (Sampler){.session = *session,
                         .interval = (int64_t)(interval * CLOCK_SECOND),
                         .mutex = PTHREAD_MUTEX_INITIALIZER,
                         .changed = PTHREAD_COND_INITIALIZER};
    sampler->session.timeout = ATOLL_FOREVER;
    session->client = NULL;
    sampler_choose_world(sampler, session->world);
    pthread_t thread;
    if (!thread_start(&thread, "atollctl-top", run, sampler))
        session_fail(session, "limit", NULL, "a thread cannot be started");
    pthread_detach(thread);
}

void sampler_choose_world(Sampler *sampler, const char *world) {
    pthread_mutex_lock(&sampler->mutex);
    snprintf(sampler->world, sizeof sampler->world, "%s", world);
    sampler->world_changed = true;
    pthread_mutex_unlock(&sampler->mutex);
    pthread_cond_signal(&sampler->changed);
}

// Whole seconds, with the mutex held.
static uint64_t seconds_unanswered(const Sampler *sampler) {
    return sampler->asking_since ? (uint64_t)((clock_now() - sampler->asking_since) / CLOCK_SECOND) : 0;
}

uint64_t sampler_news(Sampler *sampler) {
    pthread_mutex_lock(&sampler->mutex);
    uint64_t news = sampler->news << 32 | seconds_unanswered(sampler);
    pthread_mutex_unlock(&sampler->mutex);
    return news;
}

Datum sampler_report(Sampler *sampler, Session *session) {
    pthread_mutex_lock(&sampler->mutex);
    const msgpack_sbuffer *packed = &sampler->report;
    Datum report = packed->size > 0 ? session_decode(session, packed->data, packed->size) : DATUM_NIL;
    pthread_mutex_unlock(&sampler->mutex);
    return report;
}

const char *sampler_trouble(Sampler *sampler, Session *session) {
    pthread_mutex_lock(&sampler->mutex);
    unsigned seconds = (unsigned)seconds_unanswered(sampler);
    const char *trouble = sampler->trouble[0] ? zone_format(session->zone, "%s", sampler->trouble)
                          : seconds > 0 ? zone_format(session->zone, "The daemon has not answered for %u s.", seconds)
                                        : NULL;
    pthread_mutex_unlock(&sampler->mutex);
    return trouble;
}
