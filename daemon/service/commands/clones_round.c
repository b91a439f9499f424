// The methods that work on many clones at once. All that they are given is checked before the first clone is touched.
#include "daemon/service/clones/mirror.h"
#include "daemon/service/clones/round.h"
#include "daemon/service/commands/clones.h"
#include "daemon/service/realm/realm_copy.h"
#include "jobs/clock.h"
#include "schemas/entries.h"
#include "schemas/packed.h"
#include "schemas/tables.h"

#include <inttypes.h>
#include <stdio.h>

typedef enum { STEP, RESET, OBSERVE, HASH } Purpose;

// Numbers that are put in a reply between two looks at the clock.
enum { NUMBERS_AT_A_TIME = 1 << 13 };

// Bytes that are left to the budget's reserve, so that clones which have taken all that is spare can still be used.
enum { SMALL_REPLY = 1 << 20 };

typedef struct {
    uint64_t set;
    Round round;
    uint32_t row_size;
    bool over;
    uint32_t packed; // items of the reply
} Work;

static void release_work(void *state) {
    Work *work = state;
    round_free(&work->round);
    free(work);
}

// Reading the params

static bool read_index(const CloneSet *set, const Entries *indices, uint32_t at, uint32_t *index, Refusal *refusal) {
    static const SchemaType listed = {KIND_INTEGER, .high = MAX_CLONES - 1};
    Entries entries = *indices;
    if (entries.object->type == MSGPACK_OBJECT_ARRAY) entries.type = &listed;
    Value item = {0};
    if (!entries_read(&entries, at, &item, refusal)) return false;
    uint64_t number = entries.type == &listed ? item.integer : item.reference.id;
    *index = (uint32_t)number;
    return clone_set_check_index(set, number, NULL, refusal) || entries_blame(indices, at, refusal);
}

static bool read_indices(const CloneSet *set, const Value *given, const char *field, IndexArray *indices,
                         Refusal *refusal) {
    Entries entries;
    uint64_t seen[MAX_CLONES / 64];
    memset(seen, 0, (set->clones.count + 63) / 64 * sizeof *seen);
    if (!entries_open(&entries, given, &type_reference, field, refusal)) return false;
    for (uint32_t i = 0, index = 0; i < entries.count; i++) {
        if (!read_index(set, &entries, i, &index, refusal)) return false;
        if (seen[index / 64] >> index % 64 & 1)
            return refuse(refusal, REFUSED_INVALID, NULL, "names the clone %u a second time", index) ||
                   entries_blame(&entries, i, refusal);
        seen[index / 64] |= UINT64_C(1) << index % 64;
        array_push(indices, index);
    }
    return true;
}

// Returns how many clones are to be reset, or NONE for a refusal.
static uint32_t plan_turns(Round *round, const CloneSet *set, const ClonesParams *params, Purpose purpose,
                           Refusal *refusal) {
    IndexArray named = {0};
    bool sound = purpose == STEP ? read_indices(set, &params->reset, "reset", &named, refusal)
                                 : read_indices(set, &params->clones, "clones", &named, refusal);
    bool all = !params->clones.given;
    array_resize(&round->turns, all ? set->clones.count : named.count);
    for (uint32_t i = 0; i < round->turns.count; i++)
        round->turns.items[i] = (Turn){.clone = all ? i : named.items[i], .start = purpose == RESET ? i : NONE};
    for (uint32_t i = 0; purpose == STEP && i < named.count; i++) round->turns.items[named.items[i]].start = i;
    uint32_t resets = purpose == STEP ? named.count : purpose == RESET ? round->turns.count : 0;
    array_free(&named);
    return sound ? resets : NONE;
}

static bool read_rows(const Layout *layout, const Value *given, uint32_t count, float **rows, Refusal *refusal) {
    if (!given->given) return true;
    uint32_t numbers = packed_count(&schema_clone_rows, given->object), length = packed_row_length(given->object);
    if (numbers != count * layout->size || (length > 0 && length != layout->size))
        return refuse(refusal, REFUSED_INVALID, NULL, "must be %u rows of %u float32, and has %u numbers%s", count,
                      layout->size, numbers, length > 0 && length != layout->size ? " in rows of another length" : "");
    *rows = memory_resize(NULL, numbers + 1, sizeof(float));
    if (given->object->type == MSGPACK_OBJECT_BIN)
        memcpy(*rows, given->object->via.bin.ptr, numbers * sizeof(float));
    else if (!packed_read(&schema_clone_rows, given->object, *rows, refusal))
        return false;
    return layout_check_rows(layout, *rows, count, refusal);
}

static bool hold_snapshot(Round *round, const Call *call, const CloneSet *set, Text name, uint32_t resets) {
    const Host *host = host_with_id(call->service, set->world);
    if (!host)
        return refuse(call->refusal, REFUSED_NOT_FOUND, "snapshot", "the set's world \"%s\" has been destroyed",
                      set->world_name);
    Snapshot *snapshot = snapshot_find(host->realm, name, call->refusal);
    if (!snapshot) strcpy(call->refusal->field, "snapshot");
    if (!snapshot || !clone_check_state(snapshot->realm, set->clones.count, "snapshot", call->refusal)) return false;
    round->snapshot = snapshot_hold(snapshot);
    uint64_t cost = clone_cost(snapshot->realm), paid = clone_cost(set->start);
    return cost <= paid || budget_check(&call->service->budget, (cost - paid) * resets, call->refusal);
}

static bool plan(Work *work, const Call *call, const CloneSet *set, const ClonesParams *params, Purpose purpose) {
    Round *round = &work->round;
    Refusal *refusal = call->refusal;
    uint32_t resets = plan_turns(round, set, params, purpose, refusal), count = round->turns.count;
    if (resets == NONE) return false;
    if (!read_rows(&set->layouts[LAYOUT_ACTIONS], &params->actions, count, &round->actions, refusal))
        return refusal_within(refusal, "actions");
    if (!read_rows(&set->layouts[LAYOUT_STARTS], &params->starts, resets, &round->starts, refusal))
        return refusal_within(refusal, "starts");
    if (params->snapshot.given && !hold_snapshot(round, call, set, params->snapshot.text, resets)) return false;
    round->ticks = (uint32_t)params->ticks.integer;
    work->row_size = set->layouts[LAYOUT_OBSERVATIONS].size;
    size_t numbers = (size_t)count * work->row_size;
    // Once as they are found, and once in the reply, where a list takes five bytes for each.
    uint64_t bytes = numbers * (sizeof(float) + 5);
    if (bytes > SMALL_REPLY && !budget_check(&call->service->budget, bytes, refusal)) return false;
    if (purpose == HASH)
        round->hashes = memory_resize(NULL, count + 1, sizeof(CloneHash));
    else
        round->observations = memory_resize(NULL, numbers + 1, sizeof(float));
    return true;
}

// The reply. These pack some more of it, and return whether that was the last.

static bool pack_observations(msgpack_packer *out, Work *work, bool packed) {
    uint32_t count = work->round.turns.count, size = work->row_size;
    if (work->packed == 0) {
        msgpack_pack_map(out, 1);
        pack_string(out, "observations");
        if (packed)
            msgpack_pack_bin(out, (size_t)count * size * sizeof(float));
        else
            msgpack_pack_array(out, count);
    }
    uint32_t rows = NUMBERS_AT_A_TIME / (size + 1);
    if (rows > count - work->packed) rows = count - work->packed;
    const float *numbers = work->round.observations + (size_t)work->packed * size;
    if (packed && rows * size > 0) msgpack_pack_bin_body(out, numbers, (size_t)rows * size * sizeof(float));
    for (uint32_t i = 0; !packed && i < rows; i++) pack_floats(out, numbers + (size_t)i * size, size);
    work->packed += rows;
    return work->packed == count;
}

static bool pack_hashes(msgpack_packer *out, Work *work) {
    const CloneHash *hashes = work->round.hashes;
    uint32_t count = work->round.turns.count;
    if (work->packed == 0) {
        msgpack_pack_map(out, 2);
        put_list(out, "ticks", count);
        for (uint32_t i = 0; i < count; i++) msgpack_pack_uint64(out, hashes[i].tick);
        put_list(out, "hashes", count);
    }
    for (uint32_t end = work->packed + NUMBERS_AT_A_TIME / 8; work->packed < end && work->packed < count;) {
        char digits[17];
        snprintf(digits, sizeof digits, "%016" PRIx64, hashes[work->packed++].hash);
        pack_string(out, digits);
    }
    return work->packed == count;
}

// Slices

// For another call that changes the set, or for the world that has the snapshot.
static bool must_wait(const Call *call, const CloneSet *set, const ClonesParams *params) {
    const Host *host = params->snapshot.given ? host_with_id(call->service, set->world) : NULL;
    return set->busy || (host && host->away);
}

// A round that no one waits for ends where it is, once it has had a slice.
static bool work_on(Call *call, Work *work, bool changes, bool begun) {
    CloneSet *set = clone_set_require_again(call, work->set);
    if (!set) return false;
    bool abandoned = begun && work->round.ticks > 1 && connection_gone(call->caller->connection);
    int64_t began = clock_now();
    work->over = !abandoned && round_work(&work->round, set, call->service, call->deadline);
    set->busy_time += clock_now() - began;
    if (changes) set->busy = !work->over && !abandoned;
    if (changes && !set->busy) mirrors_refresh(set, call->service);
    return !abandoned || refuse(call->refusal, REFUSED_IO, NULL, "the connection closed as its clones were stepped");
}

static bool run(Call *call, const ClonesParams *params, Purpose purpose) {
    bool changes = purpose == STEP || purpose == RESET;
    Work *work = call->task.state;
    bool begun = work != NULL;
    if (!begun) {
        const CloneSet *set = clone_set_require(call, params->name.text);
        if (!set || (changes && !clone_set_check_claim(set, call))) return false;
        if (changes && must_wait(call, set, params)) return clones_call_again(call);
        work = memory_allocate(1, sizeof *work);
        work->set = set->id;
        call->task = (Task){.state = work, .release = release_work};
        if (!plan(work, call, set, params, purpose)) return false;
    }
    if (!work->over && !work_on(call, work, changes, begun)) return false;
    if (!work->over) return clones_call_again(call);
    while (!(purpose == HASH ? pack_hashes(call->out, work) : pack_observations(call->out, work, params->packed.flag)))
        if (clock_now() >= call->deadline) return clones_call_again(call);
    return true;
}

bool clones_step_command(Call *call, const void *params) {
    return run(call, params, STEP);
}

bool clones_reset_command(Call *call, const void *params) {
    return run(call, params, RESET);
}

bool clones_observe_command(Call *call, const void *params) {
    return run(call, params, OBSERVE);
}

bool clones_hash_command(Call *call, const void *params) {
    return run(call, params, HASH);
}
