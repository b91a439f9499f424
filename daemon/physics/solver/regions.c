// Cuts the crowd by place into regions with as many links in each, so that few links cross from one worker's bodies to
// another's. A body keeps its region between cuts, and so stays in one core's cache.
#include "daemon/physics/world/stepper.h"

// The median of this many places is within about 1% of the whole crowd's.
enum { SAMPLES = 2048 };

// The regions are cut afresh this often, and whenever the crowd has grown or shrunk by this fraction.
enum { CUT_PERIOD_TICKS = 32, GROWTH_FRACTION = 8 };

enum { BODIES_IN_A_PIECE = 512 };

// Regions [first, end) are parted at (first + end) / 2, which no other run of them is.
typedef struct {
    World *world;
    Position origin;
    uint32_t regions;
    struct {
        int axis;
        float at;
    } planes[POOL_MAX_THREADS];
} Cut;

static float along(Vec3 place, int axis) {
    return axis == 0 ? place.x : axis == 1 ? place.y : place.z;
}

static int widest_axis(const Vec3 *places, uint32_t count) {
    Vec3 mean = {0, 0, 0}, spread = mean;
    for (uint32_t i = 0; i < count; i++) mean = vec_add_scaled(mean, places[i], 1 / (float)count);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 off = vec_sub(places[i], mean);
        spread = vec_add(spread, (Vec3){off.x * off.x, off.y * off.y, off.z * off.z});
    }
    return spread.z > float_max(spread.x, spread.y) ? 2 : spread.y > spread.x;
}

// Puts the places before `nth` at or below it along the axis, and those after it at or above (Hoare's selection).
static void select_nth(Vec3 *places, int count, int nth, int axis) {
    for (int low = 0, high = count - 1; low < high;) {
        float pivot = along(places[nth], axis);
        int up = low, down = high;
        while (up <= down) {
            while (along(places[up], axis) < pivot) up++;
            while (pivot < along(places[down], axis)) down--;
            if (up > down) break;
            Vec3 place = places[up];
            places[up++] = places[down];
            places[down--] = place;
        }
        if (down < nth) low = up;
        if (nth < up) high = down;
    }
}

static void find_planes(Cut *cut, Vec3 *places, uint32_t count, uint32_t first, uint32_t end) {
    if (end - first < 2 || count == 0) return;
    uint32_t middle = (first + end) / 2, below = count * (middle - first) / (end - first);
    int axis = cut->planes[middle].axis = widest_axis(places, count);
    select_nth(places, (int)count, (int)below, axis);
    cut->planes[middle].at = along(places[below], axis);
    find_planes(cut, places, below, first, middle);
    find_planes(cut, places + below, count - below, middle, end);
}

// Returns how many it found.
static uint32_t sample_places(Cut *cut, const Plan *plan, uint32_t crowd_links, Vec3 places[SAMPLES]) {
    const World *world = cut->world;
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->awake_links.count && count < SAMPLES; i += crowd_links / SAMPLES + 1) {
        uint32_t body = link_dynamic_body(&world->awake_links.items[i]);
        if (plan->island_portions.items[node_at(world, body)->island] != NONE) continue;
        if (count == 0) cut->origin = body_at(world, body)->position;
        places[count++] = position_sub(body_at(world, body)->position, cut->origin);
    }
    return count;
}

// Bodies outside the crowd get a region too, for when they join it.
static void place_task(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Cut *cut = context;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t body = cut->world->awake_bodies.items[i], first = 0, last = cut->regions;
        Vec3 place = position_sub(body_at(cut->world, body)->position, cut->origin);
        while (last - first > 1) {
            uint32_t middle = (first + last) / 2;
            *(along(place, cut->planes[middle].axis) < cut->planes[middle].at ? &last : &first) = middle;
        }
        if (node_at(cut->world, body)->region != first) node_at(cut->world, body)->region = (uint8_t)first;
    }
}

void regions_review(World *world, Stepper *stepper, uint32_t crowd_links) {
    RegionCut *last = &world->last_cut;
    uint32_t growth = crowd_links > last->links ? crowd_links - last->links : last->links - crowd_links;
    if (last->regions == stepper->plan.regions && world->tick - last->tick < CUT_PERIOD_TICKS &&
        growth <= last->links / GROWTH_FRACTION)
        return;
    *last = (RegionCut){world->tick, stepper->plan.regions, crowd_links};

    Cut cut = {.world = world, .regions = last->regions};
    Vec3 places[SAMPLES];
    find_planes(&cut, places, sample_places(&cut, &stepper->plan, crowd_links, places), 0, cut.regions);
    pool_for(stepper->pool, world->awake_bodies.count, BODIES_IN_A_PIECE, place_task, &cut);
}
