// Packs the awake islands into batches.
#include "daemon/physics/solver/batch.h"

// A batch's weight is its bodies plus its links. At the greater of these its numbers fill about half a megabyte, and
// stay in one core's cache through all the substeps; under the lesser, its colours no longer fill the lanes.
enum { LEAST_WEIGHT = 400, MOST_WEIGHT = 1400 };

// An island lighter than this has too little work in each colour to pay for a barrier.
enum { LEAST_SHARED_WEIGHT = 2000 };

// So that a worker that is held up leaves little for the others to wait for.
enum { BATCHES_PER_WORKER = 4 };

static uint32_t portion_weight(const Portion *portion) {
    return portion->body_count + portion->link_count;
}

static void assign_islands(Plan *plan, World *world, uint32_t worker_count) {
    uint32_t fair = (world->awake_bodies.count + world->awake_links.count) / (worker_count * BATCHES_PER_WORKER);
    uint32_t full = worker_count == 1 || fair > MOST_WEIGHT ? MOST_WEIGHT : fair < LEAST_WEIGHT ? LEAST_WEIGHT : fair;
    uint32_t open[TOP_RUNG + 1];
    for (size_t rung = 0; rung < COUNT_OF(open); rung++) open[rung] = NONE;
    plan->portions.count = 0;
    array_resize(&plan->island_portions, world->islands.count);
    for (uint32_t i = 0; i < world->awake_islands.count; i++) {
        Island *island = island_at(world, world->awake_islands.items[i]);
        uint32_t rung = boost_review(world, island);
        uint32_t weight = island->body_count + island->link_count, portion = open[rung];
        if (weight >= full || portion == NONE) {
            portion = plan->portions.count;
            bool shared = worker_count > 1 && weight >= LEAST_SHARED_WEIGHT && weight > fair;
            array_push(&plan->portions, (Portion){.rung = rung, .shared = shared});
            if (weight < full) open[rung] = portion;
        }
        plan->portions.items[portion].body_count += island->body_count;
        plan->portions.items[portion].link_count += island->link_count;
        plan->island_portions.items[world->awake_islands.items[i]] = portion;
        if (portion == open[rung] && portion_weight(&plan->portions.items[portion]) >= full) open[rung] = NONE;
    }
}

// The counts are made again as the bodies and the links are dealt out.
static void find_starts(Plan *plan) {
    uint32_t bodies = 0, links = 0;
    for (Portion *portion = plan->portions.items; portion < plan->portions.items + plan->portions.count; portion++) {
        portion->first_body = bodies;
        portion->first_link = links;
        bodies += portion->body_count;
        links += portion->link_count;
        portion->body_count = portion->link_count = 0;
    }
}

static void deal_bodies(Plan *plan, World *world) {
    array_resize(&plan->seats, world->bodies.count);
    array_resize(&plan->bodies, world->awake_bodies.count);
    for (uint32_t i = 0; i < world->awake_bodies.count; i++) {
        uint32_t body = world->awake_bodies.items[i];
        uint32_t index = plan->island_portions.items[node_at(world, body)->island];
        Portion *portion = &plan->portions.items[index];
        plan->seats.items[body] = (Seat){index, FIRST_SEAT + portion->body_count};
        plan->bodies.items[portion->first_body + portion->body_count++] = body;
    }
}

static void deal_links(Plan *plan, const World *world) {
    if (plan->portions.count == 1) {
        plan->links = world->awake_links.items;
        plan->portions.items[0].link_count = world->awake_links.count;
        return;
    }
    array_resize(&plan->sorted_links, world->awake_links.count);
    plan->links = plan->sorted_links.items;
    for (uint32_t i = 0; i < world->awake_links.count; i++) {
        const Link *link = &world->awake_links.items[i];
        Portion *portion = &plan->portions.items[plan->seats.items[link_dynamic_body(link)].portion];
        plan->sorted_links.items[portion->first_link + portion->link_count++] = *link;
    }
}

void plan_make(Plan *plan, World *world, uint32_t worker_count) {
    assign_islands(plan, world, worker_count);
    find_starts(plan);
    deal_bodies(plan, world);
    deal_links(plan, world);
}

void plan_free(Plan *plan) {
    array_free(&plan->portions);
    array_free(&plan->island_portions);
    array_free(&plan->seats);
    array_free(&plan->bodies);
    array_free(&plan->sorted_links);
}
