#include "daemon/service/replica/gathering.h"

#include "daemon/service/replica/ledger.h"

// After so many rounds, each is given this long whatever the deadline, and twice as long as the one before.
enum { PATIENT_ROUNDS = 3, MAX_ROUNDS = 24 };
#define FIRST_OVERTIME (250 * CLOCK_MICROSECOND)

// Listing the changed slots cannot be sliced, so if they are more than both of these a round looks at all instead.
enum { LONGEST_LIST = 4096, SLOTS_PER_LISTED = 32 };

// Bytes that a delta may take even when memory is short, so that replicas still follow.
enum { SMALL_ROOM = 1 << 20 };

// Whether a replica at any stamp from the delta's own on has this body and its shapes.
static bool is_known(const Delta *delta, const LedgerEntry *entry) {
    if (entry->reshaped > delta->from) return false;
    if (!is_regional(&delta->to)) return true;
    return cells_overlap(entry->cells, delta->assumed) &&
           (entry->crossed <= delta->from ||
            (entry->crossed_before <= delta->from && cells_overlap(entry->cells_before, delta->assumed)));
}

// Of a slot with no body in the region: whether such a replica may think that it has one there.
static bool may_linger(const Delta *delta, const LedgerEntry *entry) {
    return delta->from && entry->crossed > delta->from &&
           (entry->crossed_before > delta->from || cells_overlap(entry->cells_before, delta->to.region));
}

// Whether bodies that have not changed may be new to the replica.
static bool region_has_grown(const Delta *delta) {
    return !cells_contain(delta->assumed, delta->to.region);
}

static bool is_wanted(const Delta *delta, const LedgerEntry *entry) {
    bool is_within = cells_overlap(entry->cells, delta->to.region);
    if (entry->changed > delta->from) return is_within || may_linger(delta, entry);
    return is_within && !is_known(delta, entry);
}

// What an earlier round copied of the slot, or NULL.
static DeltaBody *find_copy(const Gathering *gathering, uint32_t slot) {
    if (gathering->is_first) return NULL;
    const Delta *delta = &gathering->extract.delta;
    uint32_t index = map_get(&gathering->index_of_other, slot);
    return index == NONE ? delta_find_body(delta, gathering->ordered, slot) : &delta->bodies.items[index];
}

static bool has_structure(const Gathering *gathering, const DeltaBody *copy, const LedgerEntry *entry, bool known) {
    return copy && copy->structure != NONE && entry->restructured <= gathering->copied &&
           gathering->extract.delta.structures.items[copy->structure].keeps_shapes == known;
}

// The entry may be behind the world. The next round then comes back to it.
static void copy_slot(Gathering *gathering, const Realm *realm, uint32_t slot, Stint *stint) {
    Delta *delta = &gathering->extract.delta;
    const LedgerEntry *entry = &realm->ledger->entries.items[slot];
    if (!gathering->is_first && entry->changed <= gathering->copied) return;
    DeltaBody *copy = find_copy(gathering, slot);
    if (!copy && !is_wanted(delta, entry)) return;
    DeltaBody body = {.slot = slot, .structure = NONE};
    body.gone = !cells_overlap(entry->cells, delta->to.region) || !world_body_in_slot(realm->world, slot, &body.state);
    if (!body.gone) {
        bool known = is_known(delta, entry);
        body.state.teleported = entry->teleported > delta->from;
        body.has_cells = is_regional(&delta->to) && (!known || entry->crossed > delta->from);
        body.cells = entry->cells;
        if (has_structure(gathering, copy, entry, known))
            body.structure = copy->structure;
        else if (!known || entry->restructured > delta->from)
            body.structure = extract_structure(&gathering->extract, realm, body.state.id, known, stint);
    }
    if (copy) {
        *copy = body;
        return;
    }
    if (gathering->is_first)
        gathering->ordered++;
    else
        map_set(&gathering->index_of_other, slot, delta->bodies.count);
    array_push(&delta->bodies, body);
}

// Returns false if they are too many.
static bool list_changed(const Ledger *ledger, uint64_t since, KeyArray *slots) {
    const LedgerEntry *entries = ledger->entries.items;
    slots->count = 0;
    for (uint32_t slot = entries[0].older; entries[slot].changed > since; slot = entries[slot].older) {
        if (slots->count >= LONGEST_LIST && slots->count >= ledger->entries.count / SLOTS_PER_LISTED) return false;
        array_push(slots, slot);
    }
    KeyArray scratch = {0};
    sort_keys(slots, &scratch);
    array_free(&scratch);
    return true;
}

static void begin_delta(Gathering *gathering, const Ledger *ledger) {
    Delta *delta = &gathering->extract.delta;
    delta->to = (Bookmark){.lineage = ledger->lineage, .region = gathering->region};
    directory_add(&delta->names, text_of("default"), 0);
    Bookmark *since = &gathering->since;
    if (gathering->by_tick) *since = ledger_recall(ledger, gathering->since_tick, is_regional(&delta->to));
    bool follows = since->lineage == ledger->lineage && since->stamp <= ledger->stamp;
    if (!follows || is_regional(since) != is_regional(&delta->to)) return;
    delta->from = since->stamp;
    delta->assumed = cells_shared(since->region, gathering->region);
}

// Of all but what is asked, and how long it has taken.
static void forget(Gathering *gathering) {
    gathering_free(gathering);
    gathering->stage = ROUND_NONE;
    gathering->ordered = 0;
    gathering->has_catalog = false;
}

static void begin_round(Gathering *gathering, Realm *realm) {
    const Ledger *ledger = ledger_open(realm);
    gathering->is_first = !gathering->extract.delta.to.lineage;
    if (gathering->is_first) begin_delta(gathering, ledger);
    gathering->stage = ROUND_CATCHING_UP;
    gathering->rounds++;
}

static void begin_copying(Gathering *gathering, const Realm *realm) {
    const Ledger *ledger = realm->ledger;
    Delta *delta = &gathering->extract.delta;
    gathering->copied = gathering->is_first ? delta->from : delta->to.stamp;
    delta->to.stamp = ledger->stamp;
    gathering->sweeps =
        (gathering->is_first && region_has_grown(delta)) || !list_changed(ledger, gathering->copied, &gathering->slots);
    gathering->next = gathering->sweeps ? 1 : 0;
    gathering->end = gathering->sweeps ? ledger->entries.count : gathering->slots.count;
    gathering->stage = ROUND_COPYING;

    bool has_edition = gathering->has_catalog ? delta->to.edition == realm->catalog.edition
                                              : delta->from && gathering->since.edition == realm->catalog.edition;
    delta->to.edition = realm->catalog.edition;
    if (has_edition) return;
    extract_begin_catalog(&gathering->extract, realm);
    gathering->has_catalog = true;
}

// Returns false if the stint ends first, or the delta is too large.
static bool finish_round(Gathering *gathering, Realm *realm, Stint *stint) {
    if (gathering->stage == ROUND_CATCHING_UP) {
        if (!ledger_catch_up(realm->ledger, realm, stint)) return false;
        begin_copying(gathering, realm);
    }
    Extract *extract = &gathering->extract;
    uint64_t edition = extract->delta.from ? gathering->since.edition : 0;
    if (gathering->has_catalog && !extract_catalog(extract, realm, edition, stint)) return false;
    for (; gathering->next < gathering->end; gathering->next++, stint->work++) {
        if (stint_is_over(stint) || extract->bytes > MAX_DELTA_SIZE) return false;
        copy_slot(gathering, realm,
                  gathering->sweeps ? gathering->next : (uint32_t)gathering->slots.items[gathering->next], stint);
    }
    return true;
}

static void end_delta(Delta *delta, const Realm *realm) {
    const WorldSettings *settings = world_settings(realm->world);
    delta->tick = realm->ledger->tick;
    delta->tick_rate = settings->tick_rate;
    delta->time_scale = (float)realm->pace.time_scale;
    delta->gravity = settings->gravity;
    ledger_mark(realm->ledger, delta->to);
}

static void allow_overtime(const Gathering *gathering, int64_t overtime, Stint *stint) {
    if (gathering->rounds < PATIENT_ROUNDS) return;
    int64_t wanted = FIRST_OVERTIME << (gathering->rounds - PATIENT_ROUNDS);
    int64_t end = clock_now() + (wanted < overtime ? wanted : overtime);
    if (stint->deadline < end) stint->deadline = end;
}

static bool check_cost(const Gathering *gathering, const Realm *realm, bool done, Refusal *refusal) {
    if (gathering->extract.bytes > MAX_DELTA_SIZE) return gathering_refuse_size(refusal);
    if (!done && gathering->rounds >= MAX_ROUNDS) return gathering_refuse_time(refusal);
    uint64_t room = extract_writing_room(&gathering->extract);
    return room < SMALL_ROOM || budget_check(realm->budget, room, refusal);
}

GatheringOutcome gathering_go_on(Gathering *gathering, Realm *realm, int64_t deadline, int64_t overtime,
                                 Refusal *refusal) {
    if (!ledger_is_current(realm) || realm->ledger->lineage != gathering->extract.delta.to.lineage) forget(gathering);
    Stint stint = {.deadline = deadline};
    bool done = gathering->stage == ROUND_NONE || finish_round(gathering, realm, &stint);
    if (done) {
        allow_overtime(gathering, overtime, &stint);
        begin_round(gathering, realm);
        done = finish_round(gathering, realm, &stint);
    }
    if (!check_cost(gathering, realm, done, refusal)) return GATHERING_REFUSED;
    if (done) end_delta(&gathering->extract.delta, realm);
    return done ? GATHERING_DONE : GATHERING_UNFINISHED;
}

void gathering_free(Gathering *gathering) {
    extract_free(&gathering->extract);
    map_free(&gathering->index_of_other);
    array_free(&gathering->slots);
}

bool gathering_refuse_size(Refusal *refusal) {
    return refuse(refusal, REFUSED_LIMIT, NULL, "a delta holds at most %d bytes; ask for a smaller `region`",
                  MAX_DELTA_SIZE);
}

bool gathering_refuse_time(Refusal *refusal) {
    return refuse(refusal, REFUSED_LIMIT, NULL,
                  "so large a delta would make a tick late; pause the world, or ask with authority");
}
