// What a body that was made asleep lies against. No tick has looked, so it is worked out whenever someone asks.
#include "daemon/geometry/tree/walk.h"
#include "daemon/physics/world/world.h"

static void add_rests(const World *world, uint32_t own, uint32_t other, Rests *rests) {
    const Collider *a = collider_at(world, own), *b = collider_at(world, other);
    Pair pair = {.body_a = a->body, .body_b = b->body, .collider_a = own, .collider_b = other, .first_contact = NONE};
    Meeting meeting;
    pair_meet(world, &pair, CONTACT_MARGIN, 0, false, &meeting);
    if (a->is_one_way || b->is_one_way) one_way_sift(world, &pair, &meeting);
    for (uint32_t i = 0; i < meeting.count; i++)
        if (manifold_deepest(&meeting.manifolds[i])->separation <= TOUCH_GAP)
            array_push(rests, (Rest){pair, meeting.manifolds[i]});
}

static int rising(const void *a, const void *b) {
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static Forest forest_of(const World *world, const Node *roots[BODY_TYPES]) {
    Forest forest = {roots, .count = 0};
    for (int type = 0; type < BODY_TYPES; type++)
        if (tree_nodes(world->trees[type])->count) roots[forest.count++] = tree_nodes(world->trees[type]);
    return forest;
}

typedef struct {
    const World *world;
    uint32_t own;
    IndexArray found;
} Search;

// A body that fell asleep by itself has a pair with all that it lies against, so asking about one allocates nothing.
static float note_unpaired(void *context, uint32_t other, float max_distance) {
    Search *search = context;
    const World *world = search->world;
    const Collider *a = collider_at(world, search->own), *b = collider_at(world, other);
    if (!body_is_awake(world, b->body) && map_get(&world->pair_indices, pair_key(search->own, other)) == NONE &&
        filter_judge(world, a, b) == RELATION_SOLID)
        array_push(&search->found, other);
    return max_distance;
}

Rests rests_of_body(const World *world, uint32_t body) {
    Rests rests = {0};
    if (!body_is_dynamic(world, body) || body_is_awake(world, body)) return rests;
    const Node *roots[BODY_TYPES];
    Forest forest = forest_of(world, roots);
    Search search = {.world = world};
    IndexArray *found = &search.found;
    EACH_COLLIDER(own, world, body) {
        const Collider *collider = collider_at(world, own);
        if (!filter_may_be_solid(world, collider)) continue;
        search.own = own;
        found->count = 0;
        forest_near(&forest, collider->bounds, 0, note_unpaired, &search);
        // The trees' shapes must not decide the order.
        if (found->count > 1) qsort(found->items, found->count, sizeof *found->items, rising);
        for (uint32_t i = 0; i < found->count; i++) add_rests(world, own, found->items[i], &rests);
    }
    array_free(found);
    return rests;
}

typedef struct {
    const World *world;
    uint32_t own;
    uint64_t work, most;
} Tally;

static float count_neighbour(void *context, uint32_t other, float max_distance) {
    Tally *tally = context;
    const World *world = tally->world;
    bool settled = collider_at(world, other)->body == collider_at(world, tally->own)->body ||
                   map_get(&world->pair_indices, pair_key(tally->own, other)) != NONE;
    tally->work += settled ? 2 : REST_WORK;
    return tally->work > tally->most ? -1 : max_distance;
}

uint64_t rests_work(const World *world, uint32_t body, uint64_t most) {
    if (!body_is_dynamic(world, body) || body_is_awake(world, body)) return 0;
    const Node *roots[BODY_TYPES];
    Forest forest = forest_of(world, roots);
    Tally tally = {.world = world, .most = most};
    EACH_COLLIDER(own, world, body) {
        const Collider *collider = collider_at(world, own);
        tally.own = own;
        if (filter_may_be_solid(world, collider)) forest_near(&forest, collider->bounds, 0, count_neighbour, &tally);
        if (tally.work > most) break;
    }
    return tally.work;
}
