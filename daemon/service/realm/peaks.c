#include "daemon/service/realm/peaks.h"

#include "daemon/base/memory.h"
#include "daemon/service/realm/realm.h"
#include "schemas/params_event.h"

static uint32_t count_of(const Peaks *peaks, uint64_t caller) {
    uint32_t count = map_get(&peaks->count_of_caller, caller);
    return count == NONE ? 0 : count;
}

Peak *peaks_find(const Peaks *peaks, BodyId body, uint64_t caller) {
    uint32_t index = map_get(&peaks->index_of_body, body);
    Peak *peak = index == NONE ? NULL : peaks->bodies.items[index].first;
    while (peak && peak->caller != caller) peak = peak->next;
    return peak;
}

bool peaks_have_room(const Peaks *peaks, uint64_t caller, bool authority) {
    return (authority ? count_of(peaks, caller) : peaks->count_without_authority) < MAX_WATCHED_BODIES;
}

// Offers the last tick's knock to the peaks from `first`, and before `end`.
static void raise_peaks(const Realm *realm, BodyId body, Peak *first, const Peak *end) {
    Touch touch;
    if (!body_strongest_touch(realm->world, body, &touch)) return;
    Account account;
    bool described = false;
    for (Peak *peak = first; peak != end; peak = peak->next) {
        if (touch.impulse <= peak->record.impulse) continue;
        if (!described) account_of_touch(&account, realm, &touch);
        described = true;
        peak->record = account.record;
        peak->texts = memory_resize(peak->texts, account.record.texts_size, 1);
        memcpy(peak->texts, account.texts, account.record.texts_size);
    }
}

Peak *peaks_watch(Realm *realm, BodyId body, uint64_t caller, bool authority) {
    Peaks *peaks = &realm->peaks;
    uint32_t index = map_get(&peaks->index_of_body, body);
    if (index == NONE) {
        index = peaks->bodies.count;
        map_set(&peaks->index_of_body, body, index);
        array_push(&peaks->bodies, (WatchedBody){body, NULL});
    }
    WatchedBody *watched = &peaks->bodies.items[index];
    uint64_t tick = world_counts(realm->world).tick;
    Peak *peak = memory_allocate(1, sizeof *peak);
    *peak = (Peak){.next = watched->first, .caller = caller, .authority = authority, .since = tick > 0 ? tick - 1 : 0};
    watched->first = peak;
    map_set(&peaks->count_of_caller, caller, count_of(peaks, caller) + 1);
    peaks->count_without_authority += !authority;
    raise_peaks(realm, body, peak, peak->next);
    return peak;
}

void peaks_update(Realm *realm) {
    joint_peaks_update(&realm->peaks.joints, realm->world);
    for (uint32_t i = 0; i < realm->peaks.bodies.count; i++) {
        WatchedBody watched = realm->peaks.bodies.items[i];
        raise_peaks(realm, watched.body, watched.first, NULL);
    }
}

static void unlink_peak(Peaks *peaks, Peak **link) {
    Peak *peak = *link;
    *link = peak->next;
    uint32_t left = count_of(peaks, peak->caller) - 1;
    if (left > 0)
        map_set(&peaks->count_of_caller, peak->caller, left);
    else
        map_remove(&peaks->count_of_caller, peak->caller);
    peaks->count_without_authority -= !peak->authority;
    free(peak->texts);
    free(peak);
}

// Ends one caller's watch on a body, or with NULL everyone's. The last body may take its index.
static void end_watches(Peaks *peaks, uint32_t index, const uint64_t *caller) {
    WatchedBody *watched = &peaks->bodies.items[index];
    for (Peak **link = &watched->first; *link;) {
        if (!caller || (*link)->caller == *caller)
            unlink_peak(peaks, link);
        else
            link = &(*link)->next;
    }
    if (watched->first) return;
    map_set(&peaks->index_of_body, peaks->bodies.items[peaks->bodies.count - 1].body, index);
    map_remove(&peaks->index_of_body, watched->body);
    array_remove(&peaks->bodies, index);
}

void peaks_restart(Realm *realm) {
    Peaks *peaks = &realm->peaks;
    joint_peaks_restart(&peaks->joints, realm->world);
    for (uint32_t i = peaks->bodies.count; i-- > 0;) {
        for (Peak *peak = peaks->bodies.items[i].first; peak; peak = peak->next) {
            peak->since = world_counts(realm->world).tick;
            peak->record = (EventRecord){0};
        }
        if (!realm_has_body(realm, peaks->bodies.items[i].body)) end_watches(peaks, i, NULL);
    }
}

void peaks_forget(Peaks *peaks, BodyId body, uint64_t caller) {
    uint32_t index = map_get(&peaks->index_of_body, body);
    if (index != NONE) end_watches(peaks, index, &caller);
}

void peaks_forget_body(Peaks *peaks, BodyId body) {
    uint32_t index = map_get(&peaks->index_of_body, body);
    if (index != NONE) end_watches(peaks, index, NULL);
}

void peaks_forget_caller(Peaks *peaks, uint64_t caller) {
    joint_peaks_forget_caller(&peaks->joints, caller);
    for (uint32_t i = peaks->bodies.count; i-- > 0 && count_of(peaks, caller) > 0;) end_watches(peaks, i, &caller);
}

void peaks_free(Peaks *peaks) {
    joint_peaks_free(&peaks->joints);
    while (peaks->bodies.count > 0) end_watches(peaks, peaks->bodies.count - 1, NULL);
    array_free(&peaks->bodies);
    map_free(&peaks->index_of_body);
    map_free(&peaks->count_of_caller);
}
