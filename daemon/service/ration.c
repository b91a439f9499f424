#include "daemon/service/ration.h"

#include "daemon/service/command.h"
#include "daemon/service/output.h"

// Scratch is freed once it is so many times what is in use, and this much more.
enum { IDLE_SCRATCH_FACTOR = 4, LEAST_IDLE_SCRATCH = 4 << 20 };

// A pair with a mesh can have several contacts.
static void cover_pairs(Host *host, WorldCounts counts) {
    uint64_t most = counts.pairs > counts.contacts ? counts.pairs : counts.contacts;
    uint64_t taken = (uint64_t)counts.contacts * CONTACT_COST;
    budget_promise(&host->service->budget, &host->ration.pairs, most * PAIR_COST - taken);
}

static void cover_soft_bodies(Host *host) {
    Ration *ration = &host->ration;
    uint64_t needed = world_soft_scratch(host->realm->world);
    SoftScratch *used = &ration->soft_used;
    if (needed < used->bodies)
        *used = (SoftScratch){needed, (uint64_t)((double)used->contacts * (double)needed / (double)used->bodies)};
    budget_promise(&host->service->budget, &ration->soft_bodies,
                   needed > ration->soft_held ? needed - ration->soft_held : 0);
}

static uint64_t total_of(SoftScratch scratch) {
    return scratch.bodies + scratch.contacts;
}

static bool is_mostly_idle(const Stepper *stepper, SoftScratch used) {
    return total_of(stepper_soft_held(stepper)) > IDLE_SCRATCH_FACTOR * total_of(used) + LEAST_IDLE_SCRATCH;
}

// Returns the pairs that the world has refused so far.
static uint64_t impose_limit(const Realm *realm, Stepper *stepper, uint64_t bytes) {
    WorldCounts counts = world_counts(realm->world);
    if (world_soft_scratch(realm->world) > 0) bytes += stepper_soft_held(stepper).contacts;
    // max_pairs cannot be 0.
    stepper_limit_pairs(stepper, counts.pairs + bytes / PAIR_COST + (counts.pairs == 0));
    return counts.pairs_refused;
}

// These two return the number of pairs that the bytes held it to, or 0 if they were enough.
static uint32_t lift_limit(const Realm *realm, Stepper *stepper, uint64_t refused_before) {
    uint64_t most = stepper_lift_limit(stepper);
    bool binds = most < world_settings(realm->world)->max_pairs;
    return binds && world_counts(realm->world).pairs_refused > refused_before ? (uint32_t)most : 0;
}

static uint32_t step_within(Realm *realm, Stepper *stepper, uint64_t bytes) {
    uint64_t refused = impose_limit(realm, stepper, bytes);
    realm_step(realm, stepper);
    return lift_limit(realm, stepper, refused);
}

static void lower_max_pairs(Host *host, uint32_t most) {
    msgpack_sbuffer params = {0};
    msgpack_packer out = output_packer(&params);
    msgpack_pack_map(&out, 1);
    put_integer(&out, "max_pairs", most);
    command_give(host, "world.settings", &params);
    host->ration.lowered_to = most;
}

// Authoritative worlds step one at a time. Cosmetic ones step beside them and each other, and share half as much.
void ration_step(Host *host, Stepper *stepper) {
    Realm *realm = host->realm;
    uint64_t bytes = budget_for_tick(realm->budget) / (realm->cosmetic ? 2 * host->ration.sharers : 1);
    uint32_t held_to = step_within(realm, stepper, bytes);
    if (held_to > 0) lower_max_pairs(host, held_to);
    WorldCounts counts = world_counts(realm->world);
    tape_note_tick(&realm->tape, counts.tick);
    cover_pairs(host, counts);
    host->ration.soft_used = world_soft_scratch(realm->world) > 0 ? stepper_soft_used(stepper) : (SoftScratch){0};
    if (realm->cosmetic && is_mostly_idle(stepper, host->ration.soft_used)) stepper_free_soft_scratch(stepper);
    host->ration.soft_held = stepper_soft_held(stepper).bodies;
    cover_soft_bodies(host);
}

void ration_trim(Service *service) {
    if (!is_mostly_idle(service->stepper, (SoftScratch){0})) return;
    for (uint32_t i = 0; i < service->hosts.count; i++) {
        const Host *host = service->hosts.items[i];
        if (!host->parent && (host->away || !is_mostly_idle(service->stepper, host->ration.soft_used))) return;
    }
    stepper_free_soft_scratch(service->stepper);
    for (uint32_t i = 0; i < service->hosts.count; i++) {
        Host *host = service->hosts.items[i];
        if (host->parent) continue;
        host->ration.soft_held = 0;
        cover_soft_bodies(host);
    }
}

bool ration_repeat_step(Realm *realm, Stepper *stepper, Refusal *refusal) {
    if (!realm->budget) {
        realm_step(realm, stepper);
        return true;
    }
    if (!budget_check_reserve(realm->budget, refusal)) return false;
    return step_within(realm, stepper, 2 * budget_for_tick(realm->budget)) == 0 ||
           refuse(refusal, REFUSED_LIMIT, NULL, "a tick has more pairs of colliders than the daemon has memory for");
}

uint32_t ration_step_clones(Realm *const *realms, Stepper *const *steppers, uint32_t count, uint64_t bytes) {
    uint64_t refused[CONVOY_MAX_WORLDS], share = bytes / count;
    for (uint32_t i = 0; i < count; i++) refused[i] = impose_limit(realms[i], steppers[i], share);
    realm_step_convoy(realms, steppers, count);
    uint32_t lowered = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t held_to = lift_limit(realms[i], steppers[i], refused[i]);
        if (held_to == 0) continue;
        WorldSettings settings = *world_settings(realms[i]->world);
        settings.max_pairs = held_to;
        world_configure(realms[i]->world, &settings);
        lowered++;
    }
    return lowered;
}

// Only a restore adds many pairs, and any command can remove them.
void ration_end_command(Realm *realm, Host *host) {
    if (host) cover_soft_bodies(host);
    if (realm->hold->bytes > 0) budget_release(realm->budget, realm->hold);
    if (host && (host->ration.pairs.bytes > 0 || host->epoch != realm->epoch))
        cover_pairs(host, world_counts(realm->world));
}

void ration_share(Host *child) {
    const Service *service = child->service;
    child->ration.sharers = 0;
    for (uint32_t i = 0; i < service->hosts.count; i++)
        child->ration.sharers += service->hosts.items[i]->parent != NULL;
}

void ration_report(Host *host) {
    if (host->ration.lowered_to == 0) return;
    log_write(&host->service->log, LOG_WARNING,
              "the world \"%s\" has more pairs of colliders than there is memory for; its max_pairs is now %u, and "
              "the rest pass through each other",
              host->name, host->ration.lowered_to);
    host->ration.lowered_to = 0;
}

void ration_expect_stand_ins(Host *child, uint64_t count) {
    budget_promise(&child->service->budget, &child->ration.stand_ins, objects_cost(count, count, 0));
}

void ration_free(Ration *ration, Budget *budget) {
    budget_release(budget, &ration->command);
    budget_promise(budget, &ration->pairs, 0);
    budget_promise(budget, &ration->stand_ins, 0);
    budget_promise(budget, &ration->soft_bodies, 0);
}
