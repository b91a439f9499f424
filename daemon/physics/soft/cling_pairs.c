// Which soft bodies could meet in a tick. Only those that are awake search, so sleepers cost nothing.
#include "daemon/physics/soft/cling.h"
#include "daemon/physics/soft/figure.h"
#include "daemon/physics/soft/hub.h"

// A blow can send particles sideways at about this share of the body's greatest speed.
#define SPLASH 0.25F

// Of the pairs that one body finds, it looks closely at only so many, in the order of their hubs.
enum { MOST_LOOKS = 4 * MOST_PARTNERS };

// To ease a volume out of another costs many times a contact. So of those that fill this share of its bounds, it leaves
// only so many at once, and goes through the rest meanwhile.
#define SUNK_SHARE 0.1F
enum { MOST_SUNK_IN = 2 };

// How many sleeping islands deep a waking can spread in one tick.
enum { MOST_WAKINGS = 3 };

static Bounds pace_of(const World *world, const Soft *soft) {
    Vec3 low = {0, 0, 0}, high = {0, 0, 0};
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++) {
        low = vec_min(low, soft->particles.items[i].velocity);
        high = vec_max(high, soft->particles.items[i].velocity);
    }
    float gain = vec_length(world->settings.gravity) * (float)world_tick_seconds(world);
    return bounds_grow((Bounds){low, high}, SPLASH * vec_length(vec_max(high, vec_negate(low))) + gain);
}

// How far a body's particles could go in this tick, in each direction.
static Bounds travel_of(const World *world, const Cling *cling, const Soft *soft) {
    Bounds pace = body_is_awake(world, soft->body) ? clinger_of(cling, soft)->pace : (Bounds){{0, 0, 0}, {0, 0, 0}};
    float seconds = (float)world_tick_seconds(world);
    return bounds_grow((Bounds){vec_scale(pace.low, seconds), vec_scale(pace.high, seconds)}, cling_margin(soft));
}

static Bounds swept_bounds(const World *world, const Cling *cling, const Soft *soft) {
    Bounds bounds = soft_world_bounds(soft), travel = travel_of(world, cling, soft);
    return (Bounds){vec_add(bounds.low, travel.low), vec_add(bounds.high, travel.high)};
}

static void measure_paces(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Step *step = context;
    const SoftStage *stage = step->stepper->soft;
    for (uint32_t seat = begin; seat < end; seat++)
        stage->cling->clingers.items[seat].pace = pace_of(step->world, stage->seats.items[seat].soft);
}

// Keeps the least MOST_LOOKS of the hubs that a body has found, rising, so that a crowd takes no memory for each pair.
// Two that are both awake find each other, and the lesser hub speaks for both. Returns how many it kept.
static uint32_t choose_looks(const World *world, uint32_t hub, const IndexArray *found, uint32_t looks[MOST_LOOKS]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        uint32_t other = found->items[i];
        if (count == MOST_LOOKS && other > looks[count - 1]) continue;
        if ((other <= hub && body_is_awake(world, other)) || !filter_hubs_meet(world, hub, other)) continue;
        uint32_t place = count < MOST_LOOKS ? count++ : count - 1;
        for (; place > 0 && looks[place - 1] > other; place--) looks[place] = looks[place - 1];
        looks[place] = other;
    }
    return count;
}

static void search_near(void *context, uint32_t begin, uint32_t end, uint32_t index) {
    const Step *step = context;
    const World *world = step->world;
    const SoftStage *stage = step->stepper->soft;
    Worker *worker = &step->stepper->workers[index];
    for (uint32_t seat = begin; seat < end; seat++) {
        const Soft *soft = stage->seats.items[seat].soft;
        worker->found.count = 0;
        tree_search(world->softs->tree, swept_bounds(world, stage->cling, soft), &worker->found);
        uint32_t looks[MOST_LOOKS], count = choose_looks(world, soft->body, &worker->found, looks);
        for (uint32_t i = 0; i < count; i++) array_push(&worker->new_pairs, (uint64_t)soft->body << 32 | looks[i]);
    }
}

static bool stop_at_once(void *context, uint32_t a, uint32_t b) {
    (void)context, (void)a, (void)b;
    return false;
}

// With no faces near each other, a body is in a solid wholly or not at all.
static bool is_swallowed(const Soft *soft, const Soft *by) {
    Figure figure = soft_figure(by, false);
    Position place = precise_sub(particle_place(soft, shell_face(soft->fabric->shell, 0)[0]), by->origin);
    return figure_holds(&figure, place, &(int64_t){INT64_MAX});
}

static bool could_meet(const World *world, const Cling *cling, const Soft *a, const Soft *b) {
    Bounds travel_a = travel_of(world, cling, a), travel_b = travel_of(world, cling, b);
    Vec3 offset = position_sub(b->origin, a->origin);
    Bounds shift = {vec_add(offset, vec_sub(travel_b.low, travel_a.high)),
                    vec_add(offset, vec_sub(travel_b.high, travel_a.low))};
    int64_t faces = a->fabric->shell->tree.leaf_count + b->fabric->shell->tree.leaf_count;
    return !flex_pair(a->nodes.items, b->nodes.items, shift,
                      &(FlexPairing){stop_at_once, .work = SEARCH_PER_FACE * faces}) ||
           is_swallowed(a, b) || is_swallowed(b, a);
}

static void look_closely(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Step *step = context;
    const Cling *cling = step->stepper->soft->cling;
    for (uint32_t i = begin; i < end; i++) {
        uint64_t key = cling->near.items[i];
        cling->verdicts.items[i] = could_meet(step->world, cling, soft_of(step->world, (uint32_t)(key >> 32)),
                                              soft_of(step->world, (uint32_t)key));
    }
}

static void find_near(World *world, Stepper *stepper) {
    SoftStage *stage = stepper->soft;
    Cling *cling = stage->cling;
    Step step = {world, stepper};
    pool_for(stepper->pool, stage->seats.count, 32, measure_paces, &step);
    for (uint32_t seat = 0; seat < stage->seats.count; seat++) {
        const Soft *soft = stage->seats.items[seat].soft;
        tree_move(world->softs->tree, soft->body, swept_bounds(world, cling, soft));
    }
    tree_refit(world->softs->tree);
    pool_for(stepper->pool, stage->seats.count, 64, search_near, &step);
    stepper_collect(stepper, offsetof(Worker, new_pairs), &cling->near);
    array_resize(&cling->verdicts, cling->near.count);
    pool_for(stepper->pool, cling->near.count, 16, look_closely, &step);
}

// Two that are new to each other may have been put in each other.
static void bond_hubs(World *world, SoftStage *stage, uint32_t a, uint32_t b) {
    if (!bond_find(world, a, b, NONE)) {
        KeyArray *snags = &soft_of(world, a < b ? a : b)->snags;
        array_push(snags, easing_key(soft_of(world, a < b ? b : a)));
        sort_keys(snags, &stage->key_scratch);
    }
    bond_renew(world, a, b);
}

static float room_in(Bounds bounds) {
    Vec3 size = vec_max(vec_sub(bounds.high, bounds.low), (Vec3){0, 0, 0});
    return size.x * size.y * size.z;
}

// The first has the lesser hub.
static bool are_sunk(const World *world, const Soft *a, const Soft *b) {
    if (a->fabric->kind != FABRIC_SOLID || b->fabric->kind != FABRIC_SOLID) return false;
    if (bond_find(world, a->body, b->body, NONE) && !keys_have(&a->snags, easing_key(b))) return false;
    Vec3 offset = position_sub(b->origin, a->origin);
    Bounds both = {vec_max(a->bounds.low, vec_add(b->bounds.low, offset)),
                   vec_min(a->bounds.high, vec_add(b->bounds.high, offset))};
    return room_in(both) > SUNK_SHARE * float_max(room_in(a->bounds), room_in(b->bounds));
}

// Counts two awake bodies as each other's partners, if both have room.
static bool admit(const World *world, const Cling *cling, const Soft *a, const Soft *b) {
    Clinger *first = clinger_of(cling, a), *second = clinger_of(cling, b);
    if (first->partners == MOST_PARTNERS || second->partners == MOST_PARTNERS) return false;
    bool sunk = a->body < b->body ? are_sunk(world, a, b) : are_sunk(world, b, a);
    if (sunk && (first->sunk_in == MOST_SUNK_IN || second->sunk_in == MOST_SUNK_IN)) return false;
    first->partners++, second->partners++;
    first->sunk_in += sunk, second->sunk_in += sunk;
    return true;
}

// Returns whether it woke any, and then it has not finished.
static bool bond_near(World *world, Stepper *stepper, bool may_wake) {
    SoftStage *stage = stepper->soft;
    Cling *cling = stage->cling;
    array_resize(&cling->clingers, stage->seats.count);
    for (uint32_t seat = 0; seat < stage->seats.count; seat++)
        cling->clingers.items[seat] = (Clinger){.first_waypoint = NONE};
    cling->near.count = 0;
    if (world->softs->slots.live > 1) find_near(world, stepper);

    uint32_t kept = 0, awake = world->awake_bodies.count;
    for (uint32_t i = 0; i < cling->near.count; i++) {
        uint32_t a = (uint32_t)(cling->near.items[i] >> 32), b = (uint32_t)cling->near.items[i];
        if (!cling->verdicts.items[i] || clinger_of(cling, soft_of(world, a))->partners == MOST_PARTNERS) continue;
        if (!body_is_awake(world, b) && may_wake) bond_hubs(world, stage, a, b);
        if (world->awake_bodies.count > awake || !body_is_awake(world, b)) continue;
        if (!admit(world, cling, soft_of(world, a), soft_of(world, b))) continue;
        bond_hubs(world, stage, a, b);
        softs_unite(stage, soft_of(world, a), soft_of(world, b));
        cling->near.items[kept++] = cling->near.items[i];
    }
    cling->near.count = kept;
    return world->awake_bodies.count > awake;
}

void cling_seat(World *world, Stepper *stepper) {
    SoftStage *stage = stepper->soft;
    if (!stage->cling) stage->cling = memory_allocate(1, sizeof *stage->cling);
    uint32_t wakings = 0;
    do softs_seat(world, stage);
    while (bond_near(world, stepper, wakings++ < MOST_WAKINGS));
}

static void add_pairing(const World *world, SoftStage *stage, Soft *a, Soft *b) {
    Cling *cling = stage->cling;
    cling_prepare_plan(world, cling, a, b);
    cling_prepare_plan(world, cling, b, a);
    uint32_t index = cling->pairing_count++;
    table_cover(&cling->pairings, index);
    Pairing *pairing = &cling->pairings.items[index];
    Surface first = surface_get(world, a->material.surface), second = surface_get(world, b->material.surface);
    _Static_assert(2 * MOST_PARTNERS < 64, "a colour is always free");
    uint32_t colour = (uint32_t)__builtin_ctzll(~(clinger_of(cling, a)->colours | clinger_of(cling, b)->colours));
    clinger_of(cling, a)->colours |= UINT64_C(1) << colour;
    clinger_of(cling, b)->colours |= UINT64_C(1) << colour;
    *pairing = (Pairing){
        {a, b},
        position_sub(b->origin, a->origin),
        (first.friction + second.friction) / 2,
        (float_max(first.static_friction, first.friction) + float_max(second.static_friction, second.friction)) / 2,
        colour,
        .brushes = pairing->brushes,
        .presses = pairing->presses,
        .snags = pairing->snags,
        .key_scratch = pairing->key_scratch};
    pairing->room = BRUSHES_PER_FACE * pairing_faces(pairing);
    pairing->brushes.count = pairing->snags.count = 0;
    array_push(&cling->order, (Ranked){{stage->seats.items[a->seat].bundle, colour}, index});
}

void cling_begin_tick(World *world, SoftStage *stage) {
    Cling *cling = stage->cling;
    cling->pairing_count = cling->order.count = 0;
    cling->waypoints.count = cling->facings.count = cling->marks.count = 0;
    for (uint32_t seat = 0; seat < stage->seats.count; seat++) {
        Soft *soft = stage->seats.items[seat].soft;
        if (soft->material.self_collision) add_pairing(world, stage, soft, soft);
    }
    for (uint32_t i = 0; i < cling->near.count; i++)
        add_pairing(world, stage, soft_of(world, (uint32_t)(cling->near.items[i] >> 32)),
                    soft_of(world, (uint32_t)cling->near.items[i]));
    sort_ranked(&cling->order);
    array_resize(&cling->starts, stage->bundles.count + 1);
    for (uint32_t bundle = 0, next = 0; bundle <= stage->bundles.count; bundle++) {
        while (next < cling->order.count && cling->order.items[next].ranks[0] < bundle) next++;
        cling->starts.items[bundle] = next;
    }
}

static void report(World *world, const Pairing *pairing) {
    Bond *bond = bond_find(world, pairing->softs[0]->body, pairing->softs[1]->body, NONE);
    BondTouch touch = pairing->touch;
    float sign = bond->a == pairing->softs[0]->body ? 1 : -1, rate = (float)(1 / world_tick_seconds(world));
    touch.normal = vec_scale(touch.normal, sign);
    touch.velocity_before = vec_scale(touch.velocity_before, sign);
    touch.force = vec_scale(touch.force, sign * rate);
    touch.push *= rate;
    touch.surface = soft_of(world, bond->b)->material.surface;
    bond->touch = touch;
}

void cling_end_tick(World *world, SoftStage *stage) {
    Cling *cling = stage->cling;
    for (uint32_t seat = 0; seat < stage->seats.count; seat++) {
        Soft *soft = stage->seats.items[seat].soft;
        soft->snags.count = 0;
        tree_move(world->softs->tree, soft->body, soft_world_bounds(soft));
    }
    tree_refit(world->softs->tree);
    tree_tidy(world->softs->tree);
    for (uint32_t i = 0; i < cling->pairing_count; i++) {
        const Pairing *pairing = &cling->pairings.items[i];
        if (pairing->softs[0] != pairing->softs[1]) report(world, pairing);
        if (pairing->easing && pairing->overlaps) array_push(&pairing->softs[0]->snags, easing_key(pairing->softs[1]));
        for (uint32_t k = 0; k < pairing->snags.count; k++)
            array_push(&pairing->softs[0]->snags, pairing->snags.items[k]);
    }
    for (uint32_t seat = 0; seat < stage->seats.count; seat++) {
        KeyArray *snags = &stage->seats.items[seat].soft->snags;
        if (snags->count > 1) sort_keys(snags, &stage->key_scratch);
    }
}

void cling_destroy(Cling *cling) {
    if (!cling) return;
    for (Pairing *pairing = cling->pairings.items; cling->pairings.count > 0; pairing++, cling->pairings.count--) {
        array_free(&pairing->brushes);
        array_free(&pairing->presses);
        array_free(&pairing->snags);
        array_free(&pairing->key_scratch);
    }
    array_free(&cling->clingers);
    array_free(&cling->waypoints);
    array_free(&cling->facings);
    array_free(&cling->marks);
    array_free(&cling->near);
    array_free(&cling->verdicts);
    array_free(&cling->pairings);
    array_free(&cling->order);
    array_free(&cling->starts);
    free(cling);
}
