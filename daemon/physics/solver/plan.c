// Deals the awake bodies and links out to portions.
#include "daemon/physics/world/stepper.h"

// A region lighter than this has too little work in each colour to pay for its seams.
enum { LEAST_REGION_WEIGHT = 1000 };

// So that a worker that is held up leaves little for the others to wait for.
enum { BATCHES_PER_WORKER = 4 };

enum { LEAST_HAND = 1000 };

static uint32_t lesser(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static uint32_t weight_of(const Island *island) {
    return island->body_count + island->link_count;
}

// One that could be boosted is kept whole, since one thread weighs its links.
static bool is_in_crowd(const Island *island, uint32_t workers, uint32_t fair) {
    return workers > 1 && weight_of(island) >= 2 * LEAST_REGION_WEIGHT && weight_of(island) > fair &&
           2 * island->link_count > MOST_BOOSTED_LINKS;
}

// Returns the number of the crowd's links.
static uint32_t assign_islands(Plan *plan, World *world, uint32_t workers) {
    uint32_t fair = (world->awake_bodies.count + world->awake_links.count) / (workers * BATCHES_PER_WORKER);
    uint32_t full = workers == 1 ? MOST_WEIGHT : fair < LEAST_WEIGHT ? LEAST_WEIGHT : lesser(fair, MOST_WEIGHT);
    uint32_t crowd_weight = 0, crowd_links = 0;
    struct {
        uint32_t portion, weight;
    } open[TOP_RUNG + 1] = {0};
    plan->rungs.count = 0;
    array_resize(&plan->island_portions, world->islands.count);
    for (uint32_t i = 0; i < world->awake_islands.count; i++) {
        Island *island = island_at(world, world->awake_islands.items[i]);
        uint32_t *portion = &plan->island_portions.items[world->awake_islands.items[i]];
        uint32_t rung = boost_review(world, island), weight = weight_of(island);
        if (is_in_crowd(island, workers, fair)) {
            *portion = NONE;
            crowd_weight += weight;
            crowd_links += island->link_count;
            continue;
        }
        bool alone = weight >= full, begins = alone || open[rung].weight == 0;
        *portion = begins ? plan->rungs.count : open[rung].portion;
        if (begins) array_push(&plan->rungs, rung);
        if (alone) continue;
        open[rung].portion = *portion;
        open[rung].weight = open[rung].weight + weight < full ? open[rung].weight + weight : 0;
    }
    plan->regions = lesser(workers, crowd_weight / LEAST_REGION_WEIGHT);
    return crowd_links;
}

static uint32_t portion_of(const Plan *plan, const BodyNode *node) {
    uint32_t portion = plan->island_portions.items[node->island];
    return portion == NONE ? lesser(node->region, plan->regions - 1) : plan->regions + portion;
}

// The serial links are solved in one order, and a tree's joints all at once, so neither can be parted.
static uint32_t region_of_link(Plan *plan, const World *world, const Link *link, uint32_t of_a, uint32_t of_b) {
    if (link->colour == SERIAL_COLOUR && link->in_tree)
        atomic_store_explicit(&plan->indivisible, true, memory_order_relaxed);
    if (link->colour == SERIAL_COLOUR) return 0;
    if (link->in_tree) return portion_of(plan, node_at(world, joint_at(world, link->record)->branch.tree));
    return lesser(of_a, of_b);
}

static uint32_t portion_of_link(Plan *plan, const World *world, const Link *link) {
    uint32_t a = link_dynamic_body(link), of_a = portion_of(plan, node_at(world, a));
    if (of_a >= plan->regions) return of_a;
    uint32_t b = link->b_is_dynamic ? link->b : a, of_b = portion_of(plan, node_at(world, b));
    uint32_t region = region_of_link(plan, world, link, of_a, of_b);
    // The marks are read only after this stage's barrier.
    if (of_a != region) atomic_store_explicit(&plan->on_seam.items[a], true, memory_order_relaxed);
    if (of_b != region) atomic_store_explicit(&plan->on_seam.items[b], true, memory_order_relaxed);
    return region;
}

static void deal_task(void *context, uint32_t hand, uint32_t end, uint32_t worker) {
    (void)end, (void)worker;
    const World *world = ((const Step *)context)->world;
    Plan *plan = &((const Step *)context)->stepper->plan;
    Deal *bodies = &plan->bodies, *links = &plan->links;
    for (uint32_t i = deal_hand_start(bodies, hand), last = deal_hand_start(bodies, hand + 1); i < last; i++)
        bodies->pile_of.items[i] = portion_of(plan, node_at(world, world->awake_bodies.items[i]));
    deal_sort_hand(bodies, hand);
    for (uint32_t i = deal_hand_start(links, hand), last = deal_hand_start(links, hand + 1); i < last; i++)
        links->pile_of.items[i] = portion_of_link(plan, world, &world->awake_links.items[i]);
    deal_sort_hand(links, hand);
}

void plan_make(World *world, Stepper *stepper) {
    Plan *plan = &stepper->plan;
    uint32_t crowd_links = assign_islands(plan, world, stepper->worker_count);
    uint32_t portions = plan->regions + plan->rungs.count;
    if (portions == 0) return;
    if (plan->regions > 0) {
        regions_review(world, stepper, crowd_links);
        table_cover(&plan->on_seam, world->bodies.count);
        table_cover(&plan->seats, world->bodies.count);
        atomic_store_explicit(&plan->indivisible, false, memory_order_relaxed);
    }
    array_reserve(&plan->seats, world->bodies.count);
    if (portions == 1 && plan->regions == 0) {
        deal_all(&plan->bodies, world->awake_bodies.count);
        deal_all(&plan->links, world->awake_links.count);
        return;
    }
    uint32_t weight = world->awake_bodies.count + world->awake_links.count;
    uint32_t hands = lesser(weight / LEAST_HAND + 1, stepper->worker_count);
    deal_begin(&plan->bodies, world->awake_bodies.count, portions, hands);
    deal_begin(&plan->links, world->awake_links.count, portions, hands);
    pool_for(stepper->pool, hands, 1, deal_task, &(Step){world, stepper});
}

void plan_free(Plan *plan) {
    array_free(&plan->rungs);
    array_free(&plan->island_portions);
    deal_free(&plan->bodies);
    deal_free(&plan->links);
    array_free(&plan->seats);
    array_free(&plan->on_seam);
}
