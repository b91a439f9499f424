// Making, listing and destroying sets of clones.
#include "daemon/service/commands/clones.h"

#include "daemon/service/realm/realm_copy.h"

static const struct {
    const char *field, *size, *labels, *low, *high;
    uint32_t most; // numbers, over all the clones
} ROWS[LAYOUTS] = {
    [LAYOUT_ACTIONS] = {"actions", "action_size", "action_labels", "action_low", "action_high", MAX_SET_INPUTS},
    [LAYOUT_STARTS] = {"starts", "start_size", "start_labels", "start_low", "start_high", MAX_SET_INPUTS},
    [LAYOUT_OBSERVATIONS] = {"observations", "observation_size", "observation_labels", .most = MAX_SET_OUTPUTS},
};

static void pack_summary(msgpack_packer *out, const CloneSet *set, uint32_t more) {
    uint64_t ticks = 0, resets = 0;
    for (uint32_t i = 0; i < set->hand_count; i++) {
        ticks += set->hands[i].ticks;
        resets += set->hands[i].resets;
    }
    msgpack_pack_map(out, 7 + LAYOUTS + more);
    put_string(out, "name", set->name);
    put_string(out, "world", set->world_name);
    put_integer(out, "count", set->clones.count);
    put_float(out, "tick_rate", world_settings(set->start->world)->tick_rate);
    for (LayoutRole role = 0; role < LAYOUTS; role++) put_integer(out, ROWS[role].size, set->layouts[role].size);
    put_integer(out, "ticks", ticks);
    put_integer(out, "resets", resets);
    put_number(out, "busy_time", (double)set->busy_time / CLOCK_SECOND);
}

static void put_labels(msgpack_packer *out, const char *key, const Layout *layout) {
    put_list(out, key, layout->size);
    for (uint32_t i = 0; i < layout->signals.count; i++)
        for (uint32_t k = 0; k < layout->signals.items[i].width; k++)
            pack_string(out, signal_label(&layout->signals.items[i], k).string);
}

static void put_bounds(msgpack_packer *out, const char *key, const Layout *layout, bool high) {
    put_list(out, key, layout->size);
    for (uint32_t i = 0; i < layout->signals.count; i++) {
        const Signal *signal = &layout->signals.items[i];
        for (uint32_t k = 0; k < signal->width; k++) msgpack_pack_float(out, high ? signal->high : signal->low);
    }
}

static void pack_description(msgpack_packer *out, const CloneSet *set) {
    pack_summary(out, set, 7);
    for (LayoutRole role = 0; role < LAYOUTS; role++) {
        put_labels(out, ROWS[role].labels, &set->layouts[role]);
        if (!ROWS[role].low) continue;
        put_bounds(out, ROWS[role].low, &set->layouts[role], false);
        put_bounds(out, ROWS[role].high, &set->layouts[role], true);
    }
}

// A set on its way to and from the builder's thread that fills it.
typedef struct {
    Service *service;
    CloneSet *set; // until the service has it
    uint32_t count;
    Hold hold;
} Making;

static void release_making(void *state) {
    Making *making = state;
    if (making->set) clone_set_free(making->set);
    budget_release(&making->service->budget, &making->hold);
    free(making);
}

static void fill(void *state) {
    Making *making = state;
    clone_set_fill(making->set, making->count, making->service);
}

static bool check_vacancy(const Call *call, Text name) {
    if (clone_set_find(call->service, name))
        return refuse(call->refusal, REFUSED_EXISTS, "name", "there is already a set of clones \"%s\"",
                      name_escape(name).string);
    return call->service->clone_sets.count < MAX_CLONE_SETS ||
           refuse(call->refusal, REFUSED_LIMIT, NULL, "there can be at most %d sets of clones", MAX_CLONE_SETS);
}

static Realm *find_state(const Call *call, const Value *name, uint32_t count) {
    if (call->realm->cosmetic) {
        refuse(call->refusal, REFUSED_INVALID, "world", "a cosmetic world follows its parent, and has no clones");
        return NULL;
    }
    if (!name->given) return clone_check_state(call->realm, count, "world", call->refusal) ? call->realm : NULL;
    const Snapshot *snapshot = snapshot_find(call->realm, name->text, call->refusal);
    if (snapshot) return clone_check_state(snapshot->realm, count, "snapshot", call->refusal) ? snapshot->realm : NULL;
    strcpy(call->refusal->field, "snapshot");
    return NULL;
}

static bool read_layouts(CloneSet *set, const Call *call, const ClonesParams *params, Realm *state) {
    const Value *lists[LAYOUTS] = {&params->actions, &params->starts, &params->observations};
    Call within = *call;
    within.realm = state;
    for (LayoutRole role = 0; role < LAYOUTS; role++) {
        Layout *layout = &set->layouts[role];
        if (!layout_read(layout, role, lists[role], &within)) return refusal_within(call->refusal, ROWS[role].field);
        if (layout->size * params->count.integer > ROWS[role].most)
            return refuse(call->refusal, REFUSED_LIMIT, "count", "a set has at most %u numbers of %s, or %u such rows",
                          ROWS[role].most, ROWS[role].field, ROWS[role].most / layout->size);
    }
    return true;
}

static bool begin_making(Call *call, const ClonesParams *params) {
    uint32_t count = (uint32_t)params->count.integer;
    Realm *state = check_vacancy(call, params->name.text) ? find_state(call, &params->snapshot, count) : NULL;
    if (!state) return false;
    CloneSet *set = memory_allocate(1, sizeof *set);
    Making *making = memory_allocate(1, sizeof *making);
    *making = (Making){call->service, set, count, {0}};
    // It has no epoch, since a restore in the meantime does it no harm.
    call->task = (Task){.state = making, .release = release_making};
    if (!read_layouts(set, call, params, state) ||
        !budget_hold(&call->service->budget, &making->hold, (making->count + 1) * clone_cost(state), call->refusal))
        return false;
    memcpy(set->name, params->name.text.data, params->name.text.size);
    memcpy(set->world_name, call->host->name, call->host->name_size);
    set->id = service_new_epoch(call->service);
    set->world = call->host->id;
    set->owner = params->owned.flag ? call->caller->id : 0;
    set->start = realm_clone(state);
    call->task.aside = fill;
    return call_again(call);
}

static bool create(Call *call, const void *given) {
    const ClonesParams *params = given;
    Making *making = call->task.state;
    if (!making) return begin_making(call, params);
    Service *service = call->service;
    CloneSet *set = making->set;
    making->set = NULL;
    if (!check_vacancy(call, params->name.text)) {
        service_discard(service, clone_set_free, set);
        return false;
    }
    array_push(&service->clone_sets, set);
    log_write(&service->log, LOG_INFO, "made %u clones of \"%s\", as \"%s\"", set->clones.count, set->world_name,
              set->name);
    pack_description(call->out, set);
    return true;
}

static bool get(Call *call, const void *given) {
    const CloneSet *set = clone_set_require(call, ((const ClonesParams *)given)->name.text);
    if (set) pack_description(call->out, set);
    return set != NULL;
}

static bool list(Call *call, const void *given) {
    (void)given;
    const Service *service = call->service;
    msgpack_pack_map(call->out, 1);
    put_list(call->out, "sets", service->clone_sets.count);
    for (uint32_t i = 0; i < service->clone_sets.count; i++) pack_summary(call->out, service->clone_sets.items[i], 0);
    return true;
}

static bool destroy(Call *call, const void *given) {
    CloneSet *set = clone_set_require(call, ((const ClonesParams *)given)->name.text);
    if (!set || !clone_set_check_claim(set, call)) return false;
    clone_set_destroy(call->service, set);
    return true;
}

const Command clones_commands[] = {
    {"clones.create", create, ON_LOOP},
    {"clones.step", clones_step_command, SLICED},
    {"clones.reset", clones_reset_command, SLICED},
    {"clones.observe", clones_observe_command, SLICED},
    {"clones.hash", clones_hash_command, SLICED},
    {"clones.call", clones_call_command, SLICED},
    {"clones.copy", clones_copy_command, SLICED},
    {"clones.show", clones_show_command, SLICED},
    {"clones.get", get, ON_LOOP},
    {"clones.list", list, ON_LOOP},
    {"clones.destroy", destroy, ON_LOOP},
    {0},
};
