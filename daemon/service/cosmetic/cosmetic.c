#include "daemon/service/cosmetic/cosmetic.h"

#include "daemon/base/memory.h"
#include "daemon/service/authority/terms.h"
#include "daemon/service/cosmetic/easing.h"
#include "daemon/service/cosmetic/feed.h"

enum {
    // How far a cosmetic world may fall behind before it drops ticks. A parent that is stepped by command has no clock
    // to keep up with, so then only memory bounds it.
    MAX_TICKS_BEHIND = 4,
    MAX_BYTES_BEHIND = 64 << 20,
};

// An edit can wake every body and end every pair, and so many of either take it about a millisecond.
enum { CROWD_BODIES = 4000, CROWD_PAIRS = 16000 };

// After this long the thread hands the world back between two steps, so that commands get their turn.
#define OUTING_TIME CLOCK_MILLISECOND

// What a parent's children are given to take a tick, even if its next is due.
#define SHORTEST_PASS (250 * CLOCK_MICROSECOND)

struct Cosmetic {
    Feed feed;
    bool hurried; // a command waits for it to catch up
    Errand errand;

    // These go with the realm.
    Pool *pool;
    Stepper *stepper;
    Easing easing;
    Costs costs;
    Parcel *taken, *rest;
    uint64_t ticks_wanted, ticks_taken;
    bool still; // host_is_still, as it left
};

static Cosmetic *cosmetic_create(Simd simd) {
    Cosmetic *cosmetic = memory_allocate(1, sizeof *cosmetic);
    cosmetic->pool = pool_create(1);
    if (!cosmetic->pool) memory_run_out(1, CACHE_LINE);
    cosmetic->stepper = stepper_create(cosmetic->pool, simd);
    return cosmetic;
}

void cosmetic_destroy(Cosmetic *cosmetic) {
    stepper_destroy(cosmetic->stepper);
    pool_destroy(cosmetic->pool);
    feed_free(&cosmetic->feed);
    array_free(&cosmetic->easing.traps);
    free(cosmetic);
}

// It counts those too that are only to be changed, which is the safe side.
static void expect_stand_ins(Host *child) {
    const Feed *feed = &child->cosmetic->feed;
    ration_expect_stand_ins(child, (uint64_t)feed->edited.count + feed->end_unseen - feed->next_unseen);
}

void cosmetic_pass_notices(Host *parent) {
    Realm *realm = parent->realm;
    for (uint32_t c = 0; c < parent->children.count; c++) {
        Feed *feed = &parent->children.items[c]->cosmetic->feed;
        for (uint32_t i = 0; i < realm->notices.count; i++)
            feed_note(feed, realm->notices.items[i].slot,
                      realm->notices.items[i].rebuilt ? NEWS_REBUILT : NEWS_TELEPORTED);
        expect_stand_ins(parent->children.items[c]);
    }
    realm->notices.count = 0;
    realm->followers = parent->children.count;
}

static void inherit_all_but_air(Host *child) {
    Realm *realm = child->realm;
    const Realm *parent = child->parent->realm;
    catalog_inherit(&realm->catalog, realm->world, &parent->catalog, parent->world);
    realm->pace = parent->pace;
    WorldSettings settings = *world_settings(realm->world);
    if (settings.tick_rate == world_settings(parent->world)->tick_rate) return;
    settings.tick_rate = world_settings(parent->world)->tick_rate;
    world_configure(realm->world, &settings);
}

// The ticks that a still world has yet to take each bring the air that the parent had then.
void cosmetic_inherit(Host *child) {
    inherit_all_but_air(child);
    if (!host_is_still(child) || !child->cosmetic->feed.first)
        air_follow(child->realm, air_of_parent(child->parent->realm));
}

void cosmetic_adopt(Host *parent, Host *child) {
    child->parent = parent;
    child->cosmetic = cosmetic_create(child->service->simd);
    array_push(&parent->children, child);
    cosmetic_pass_notices(parent);
    inherit_all_but_air(child);
    Feed *feed = &child->cosmetic->feed;
    feed->moves_moment = moment_of_parent(parent->realm);
    feed->end_unseen = world_body_slots(parent->realm->world);
    feed->cut_short = true;
    expect_stand_ins(child);
}

// Edits that were due to follow keep the number that they were given then.
static void pack(Host *child, bool steps) {
    Feed *feed = &child->cosmetic->feed;
    if (!feed->cut_short) feed->number = ++child->service->last_news;
    Parcel *parcel = feed_pack(feed, child->parent->realm, steps);
    parcel->number = feed->number;
}

void cosmetic_note_tick(Host *parent) {
    if (!parent->realm->followers) return;
    cosmetic_pass_notices(parent);
    uint32_t changed_count = 0, awake_count = 0;
    const uint32_t *changed = world_changes(parent->realm->world, &changed_count);
    const uint32_t *awake = world_awake_bodies(parent->realm->world, &awake_count);
    for (uint32_t c = 0; c < parent->children.count; c++) {
        Feed *feed = &parent->children.items[c]->cosmetic->feed;
        for (uint32_t i = 0; i < changed_count; i++) feed_note(feed, changed[i], NEWS_MOVED);
        for (uint32_t i = 0; i < awake_count; i++) feed_note(feed, awake[i], NEWS_MOVED);
    }
}

void cosmetic_pass_tick(Host *parent, int64_t deadline) {
    int64_t soonest = clock_now() + SHORTEST_PASS;
    if (deadline < soonest) deadline = soonest;
    uint64_t first = host_tick(parent);
    for (uint32_t c = 0; c < parent->children.count; c++) {
        Host *child = parent->children.items[(first + c) % parent->children.count];
        if (child->paused) continue;
        const Feed *feed = &child->cosmetic->feed;
        bool behind = feed->bytes > MAX_BYTES_BEHIND || (!parent->paused && feed->ticks >= MAX_TICKS_BEHIND);
        if (behind || (c > 0 && clock_now() >= deadline))
            child->dropped_time += 1.0 / world_settings(parent->realm->world)->tick_rate;
        else
            pack(child, true);
    }
}

void cosmetic_pass_edits(Host *child) {
    Feed *feed = &child->cosmetic->feed;
    if (child->parent->away) return;
    cosmetic_pass_notices(child->parent);
    if (feed->edited.count == 0 || feed->cut_short) return;
    // They are packed at its next launch, or with the next tick.
    feed->number = ++child->service->last_news;
    feed->cut_short = true;
}

bool cosmetic_is_crowded(const Host *child) {
    return host_bodies(child) > CROWD_BODIES || world_counts(child->realm->world).pairs > CROWD_PAIRS;
}

bool cosmetic_is_behind(const Host *child, uint64_t horizon) {
    const Feed *feed = &child->cosmetic->feed;
    for (const Parcel *parcel = feed->first; parcel && parcel->number <= horizon; parcel = parcel->next)
        if (parcel->has_edits || child->parent->paused) return true;
    return (feed->cut_short && feed->number <= horizon) || recycler_is_due(child->realm);
}

uint64_t cosmetic_ticks_waiting(const Host *child) {
    return child->cosmetic->feed.ticks;
}

void cosmetic_hurry(Host *child) {
    child->cosmetic->hurried = true;
}

void cosmetic_cancel_ticks(Host *child) {
    feed_cancel_ticks(&child->cosmetic->feed);
}

// On the cosmetic thread.
static void run_outing(void *context) {
    Host *host = context;
    Cosmetic *cosmetic = host->cosmetic;
    if (recycler_is_due(host->realm)) {
        recycler_run(host->realm);
        realm_publish(host->realm);
    }
    int64_t end = clock_now() + OUTING_TIME;
    while ((cosmetic->rest || cosmetic->ticks_taken < cosmetic->ticks_wanted) && clock_now() < end) {
        if (cosmetic->still && host->realm->backlog.pending > 0) return;
        Parcel *parcel = cosmetic->rest;
        if (parcel) {
            if (cosmetic->still) air_follow(host->realm, parcel->air);
            parcel_apply(parcel, host->realm);
            ring_writer_set_parent(host->realm->publisher.ring, parcel->moment);
            cosmetic->rest = parcel->next;
        }
        if (parcel && !parcel->steps) continue;
        Track track = cosmetic->errand.track;
        int64_t began = track_now(track);
        costs_step(&cosmetic->costs, host, cosmetic->stepper, cosmetic->pool, track);
        easing_update(&cosmetic->easing, host->realm);
        terms_apply_due(host);
        costs_publish(&cosmetic->costs, host, NULL, track);
        costs_trace_tick(host, track, began);
        cosmetic->ticks_taken++;
    }
}

static void finish_outing(void *context) {
    Host *host = context;
    Cosmetic *cosmetic = host->cosmetic;
    feed_return(&cosmetic->feed, cosmetic->taken, cosmetic->rest);
    if (host->paused) host->ticks_owed -= cosmetic->ticks_taken;
    if (cosmetic->ticks_taken > 0) host->costs = cosmetic->costs;
    ration_report(host);
    host_return(host);
}

bool cosmetic_has_work(const Host *child) {
    const Cosmetic *cosmetic = child->cosmetic;
    if (child->away || child->parent->away || child->holder || host_awaits_builds(child)) return false;
    if (child->wanted_until > child->service->slices && !cosmetic->hurried) return false;
    return cosmetic->feed.first || cosmetic->feed.cut_short || child->ticks_owed > 0 || recycler_is_due(child->realm);
}

void cosmetic_launch(Host *child) {
    if (!cosmetic_has_work(child)) return;
    Cosmetic *cosmetic = child->cosmetic;
    Feed *feed = &cosmetic->feed;
    cosmetic_inherit(child);
    cosmetic_pass_notices(child->parent);
    if (feed->cut_short && !feed->first) pack(child, false);
    // A world that is stepped by command first meets its parent's latest tick.
    cosmetic->ticks_wanted = feed->cut_short ? 0 : child->ticks_owed;
    if (cosmetic->ticks_wanted > 0 && feed->ticks == 0) pack(child, true);
    cosmetic->taken = cosmetic->rest = feed_take(feed);
    cosmetic->ticks_taken = 0;
    cosmetic->hurried = false;
    cosmetic->still = host_is_still(child);
    ration_share(child);
    host_leave(child);
    errand_send_for(child->name, &child->service->errands, &cosmetic->errand, child->thread, run_outing, finish_outing,
                    child);
}
