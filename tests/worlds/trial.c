// Running a sample, and hashing all that can be seen of it.
#include "daemon/base/map.h"
#include "tests/worlds/edits.h"
#include "tests/worlds/samples.h"

// For a value without padding.
#define FOLD(hash, value) ((hash) = hash_bytes(hash, &(value), sizeof(value)))

Trial trial_open(const Sample *sample, uint32_t threads, Simd simd) {
    Trial trial = {.sample = sample, .lab = lab_open_with(threads, simd), .random = {99}};
    sample->build(&trial);
    BodyState state;
    for (uint32_t slot = 0; slot < world_body_slots(trial.lab.world); slot++)
        if (world_body_in_slot(trial.lab.world, slot, &state)) array_push(&trial.starts, state);
    return trial;
}

void trial_close(Trial *trial) {
    for (uint32_t i = 0; i < trial->ragdolls.count; i++) ragdoll_free(&trial->ragdolls.items[i]);
    array_free(&trial->ragdolls);
    for (uint32_t i = 0; i < trial->cars.count; i++) vehicle_free(&trial->cars.items[i]);
    array_free(&trial->cars);
    for (uint32_t i = 0; i < trial->boards.count; i++) ragdoll_free(&trial->boards.items[i].rider);
    array_free(&trial->boards);
    troupe_free(&trial->troupe);
    array_free(&trial->starts);
    lab_free(&trial->lab);
}

void trial_stir(Trial *trial) {
    trial->sample->stir(trial, (uint32_t)(world_counts(trial->lab.world).tick % SAMPLE_PERIOD));
}

void trial_before_step(Trial *trial) {
    for (uint32_t i = 0; i < trial->ragdolls.count; i++) ragdoll_advance(trial->lab.world, &trial->ragdolls.items[i]);
    cars_before_step(trial->lab.world, trial->cars.items, trial->cars.count);
    troupe_before_step(&trial->troupe, &trial->lab);
    for (uint32_t i = 0; i < trial->boards.count; i++)
        park_board_before_step(trial->lab.world, &trial->boards.items[i]);
}

void trial_after_step(Trial *trial) {
    world_set_pilot(trial->lab.world, NULL, NULL);
    cars_after_step(trial->lab.world, trial->cars.items, trial->cars.count);
    for (uint32_t i = 0; i < trial->boards.count; i++) park_board_after_step(trial->lab.world, &trial->boards.items[i]);
}

void trial_step(Trial *trial) {
    trial_before_step(trial);
    lab_run(&trial->lab, 1);
    trial_after_step(trial);
}

static uint64_t hash_events(uint64_t hash, EventLog *log) {
    for (const Event *event = log->items; event < log->items + log->count; event++) {
        hash = hash_mix(hash_mix(hash + event->type) + event->touch.a) + event->touch.b;
        FOLD(hash, event->touch.point);
        FOLD(hash, event->touch.normal);
        FOLD(hash, event->touch.impulse);
    }
    log->count = 0;
    return hash;
}

static uint64_t hash_ragdoll(uint64_t hash, const World *world, const Ragdoll *ragdoll) {
    GetUp plan = ragdoll_plan_get_up(world, ragdoll, (StandingRoom){0.3F, 1.8F, 0.87F, 1});
    Placement place = ragdoll_place(world, ragdoll);
    FOLD(hash, plan.speed);
    FOLD(hash, place.position);
    FOLD(hash, place.rotation);
    return ragdoll_hash(ragdoll, hash + plan.verdict);
}

// The query starts near one of the bodies.
static uint64_t hash_query(uint64_t hash, Trial *trial, QueryKind kind) {
    const World *world = trial->lab.world;
    BodyState near;
    if (!world_body_in_slot(world, random_below(&trial->random, world_body_slots(world)), &near)) return hash;
    Shape *shape = random_shape(&trial->random);
    Vec3 offset = random_vec(&trial->random, kind == QUERY_OVERLAP ? 0.4F : 1.5F);
    Query query = {.kind = kind, .shape = shape, .measure = true};
    query.ray = (Ray){position_add(near.position, offset), vec_normalize(vec_negate(offset)), 5};
    query.rotation = quat_from_turn(random_vec(&trial->random, 2));
    QueryHit hits[4];
    QueryAnswer answer = {.hits = {hits, COUNT_OF(hits), 0}};
    QueryFilter filter = query_default_filter();
    query_run(world, &query, &filter, &answer);
    for (const QueryHit *hit = hits; hit < hits + answer.hits.count; hit++) {
        hash = hash_mix(hash + hit->body) + hit->triangle;
        FOLD(hash, hit->distance);
        FOLD(hash, hit->depth);
        FOLD(hash, hit->normal);
        FOLD(hash, hit->point);
    }
    shape_release(shape);
    return hash;
}

Hashes sample_hashes(const Sample *sample, uint32_t threads, Simd simd) {
    Hashes hashes = {0};
    Trial trial = trial_open(sample, threads, simd);
    const World *world = trial.lab.world;
    for (uint32_t tick = 0; tick < sample->ticks; tick++) {
        trial_stir(&trial);
        trial_step(&trial);
        uint64_t hash = hash_events(world_hash(world), trial.lab.log);
        for (uint32_t i = 0; i < trial.ragdolls.count; i++) hash = hash_ragdoll(hash, world, &trial.ragdolls.items[i]);
        for (uint32_t i = 0; i < trial.cars.count; i++) hash = vehicle_hash(&trial.cars.items[i], hash);
        for (uint32_t i = 0; i < trial.troupe.characters.count; i++)
            hash = character_hash(&trial.troupe.characters.items[i], hash);
        for (uint32_t i = 0; i < trial.boards.count; i++)
            hash = ragdoll_hash(&trial.boards.items[i].rider, skateboard_hash(&trial.boards.items[i].skateboard, hash));
        for (QueryKind kind = QUERY_RAY; kind <= QUERY_CLOSEST; kind++) hash = hash_query(hash, &trial, kind);
        array_push(&hashes, hash);
    }
    trial_close(&trial);
    return hashes;
}
