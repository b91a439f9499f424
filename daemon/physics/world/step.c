// One tick, and the Stepper that runs it.
#include "daemon/physics/world/stepper.h"

static const Kernels *kernels_for(Simd simd) {
#ifdef __x86_64__
    if (simd == SIMD_SSE2) return &kernels_sse2;
    if (simd == SIMD_AVX2 && __builtin_cpu_supports("avx2")) return &kernels_avx2;
    if (simd == SIMD_AVX512 && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return &kernels_avx512;
#endif
    return simd == SIMD_SCALAR ? &kernels_scalar : NULL;
}

const char *simd_name(Simd simd) {
    static const char *const names[SIMD_COUNT] = {"scalar", "sse2", "avx2", "avx512", "neon"};
    return names[simd];
}

bool simd_available(Simd simd) {
    return kernels_for(simd) != NULL;
}

Simd simd_best(void) {
    Simd simd = SIMD_COUNT - 1;
    while (!simd_available(simd)) simd--;
    return simd;
}

Stepper *stepper_create(Pool *pool, Simd simd) {
    Stepper *stepper = memory_allocate(1, sizeof *stepper);
    stepper->pool = pool;
    stepper->kernels = kernels_for(simd);
    stepper->worker_count = pool_threads(pool);
    stepper->workers = memory_allocate(stepper->worker_count, sizeof(Worker));
    return stepper;
}

void stepper_destroy(Stepper *stepper) {
    for (Worker *worker = stepper->workers; worker < stepper->workers + stepper->worker_count; worker++) {
        array_free(&worker->found);
        array_free(&worker->escaped);
        array_free(&worker->new_pairs);
        array_free(&worker->watched);
        array_free(&worker->sensed);
        array_free(&worker->strays);
        array_free(&worker->broken);
        array_free(&worker->tree_scratch);
        array_free(&worker->pair_changes);
        batch_free(&worker->batch);
    }
    free(stepper->workers);
    array_free(&stepper->keys);
    array_free(&stepper->key_scratch);
    array_free(&stepper->ranked);
    array_free(&stepper->scratch);
    plan_free(&stepper->plan);
    array_free(&stepper->watched);
    array_free(&stepper->priors);
    free(stepper);
}

void stepper_collect(Stepper *stepper, size_t list, KeyArray *keys) {
    keys->count = 0;
    for (Worker *worker = stepper->workers; worker < stepper->workers + stepper->worker_count; worker++) {
        KeyArray *own = (KeyArray *)((char *)worker + list);
        for (uint32_t i = 0; i < own->count; i++) array_push(keys, own->items[i]);
        own->count = 0;
    }
    sort_keys(keys, &stepper->key_scratch);
}

// A new contact can wake an island, whose bodies then need their own contacts before they are solved.
static void find_contacts(World *world, Stepper *stepper) {
    uint32_t done = 0;
    do {
        broad_phase_find_pairs(world, stepper);
        done = narrow_phase_collide(world, stepper, done);
    } while (done < world->awake_pairs.count || world->moved_colliders.count > 0);
}

static void disable_strays(World *world, Stepper *stepper) {
    stepper_collect(stepper, offsetof(Worker, strays), &stepper->keys);
    for (uint32_t i = 0; i < stepper->keys.count; i++) {
        uint32_t body = (uint32_t)(stepper->keys.items[i] >> 32);
        body_set_enabled(world, slots_id(&world->body_slots, body), false);
        event_of_body(world, (EventType)(uint32_t)stepper->keys.items[i], body);
    }
}

void world_step(World *world, Stepper *stepper) {
    world->stepping = true;
    assemblies_begin_tick(world, stepper);
    forces_begin_tick(world);
    kinematics_begin_tick(world);
    follows_begin_tick(world);
    broad_phase_reach_ahead(world, stepper);
    find_contacts(world, stepper);
    watch_begin_tick(world, stepper);

    solver_advance(world, stepper);
    kinematics_advance(world, &stepper->workers[0]);
    follows_end_tick(world, &stepper->workers[0]);
    forces_end_tick(world);
    broad_phase_update(world, stepper);

    watch_end_tick(world, stepper);
    sensors_update(world, stepper);
    encounters_settle(world, stepper);
    joints_break(world, stepper);
    disable_strays(world, stepper);
    islands_settle(world, &stepper->scratch);
    lifetimes_end_tick(world, &stepper->scratch);
    world->stepping = false;
    world->tick++;
}
