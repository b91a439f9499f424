// Whether a ragdoll may get up, and where. The search crawls outward along the ground from where it lies, so the place
// that it finds is never through a wall or under the floor.
#include "daemon/rigs/ragdoll/parts.h"

enum { DIRECTIONS = 16, MOST_STEPS = 32 };

// Of all its queries together, in their units. It is far more than a search of ordinary ground takes.
enum { MOST_WORK = 500000 };

// m: the capsule is left this far above where it would touch.
#define CLEARANCE 0.002F

typedef struct {
    const World *world;
    const Ragdoll *ragdoll;
    QueryFilter filter;
    StandingRoom room;
    Shape *capsule;
    Quat upright;
    Vec3 up;
    float least_upness; // of the normal of ground that can be stood on
    float step, crawl_height;
    uint64_t work;
} Search;

// A point in the open, and the ground below it.
typedef struct {
    Position point;
    QueryHit ground;
    bool blocked;
} Crawler;

static bool is_obstacle(const void *context, BodyId body, uint64_t collider_user_id) {
    (void)collider_user_id;
    const Search *search = context;
    const Ragdoll *ragdoll = search->ragdoll;
    for (uint32_t i = 0; i < ragdoll->bones.count; i++)
        if (ragdoll->bones.items[i].body == body) return false;
    return body != ragdoll->simple_body && !body_options(search->world, body).ghost;
}

// It finds what its first bone would collide with.
static QueryFilter filter_of(const Search *search) {
    QueryFilter filter = query_default_filter();
    filter.accepts = is_obstacle;
    filter.context = search;
    for (uint32_t i = 0; i < search->ragdoll->bones.count; i++) {
        BodyId body = search->ragdoll->bones.items[i].body;
        if (!body_exists(search->world, body) || body_collider_count(search->world, body) == 0) continue;
        ColliderDef collider = body_collider(search->world, body, 0);
        uint32_t own = collider.layer == LAYER_OF_BODY ? body_properties(search->world, body).layer : collider.layer;
        for (uint32_t layer = 0; layer < WORLD_LAYERS; layer++)
            if (!layer_collides(search->world, own, layer)) filter.layers &= ~(UINT64_C(1) << layer);
        filter.groups = collider.filter;
        break;
    }
    return filter;
}

static Position moved(Position point, Vec3 direction, float distance) {
    return position_add(point, vec_scale(direction, distance));
}

// Once the work is spent, everything is taken to start inside something.
static bool ask(Search *search, QueryKind kind, Ray ray, QueryHit *hit) {
    if (search->work < MOST_WORK) {
        Query query = {kind, ray, search->capsule, .rotation = search->upright};
        QueryAnswer answer = {.hits = {hit, .room = hit != NULL}, .work_limit = MOST_WORK - search->work};
        bool found = query_run(search->world, &query, &search->filter, &answer);
        search->work = answer.gave_up ? MOST_WORK : search->work + answer.work;
        if (!answer.gave_up) return found;
    }
    if (hit) *hit = (QueryHit){.started_inside = true};
    return true;
}

static bool cast(Search *search, Position from, Vec3 direction, float distance, QueryHit *hit) {
    return ask(search, QUERY_RAY, (Ray){from, direction, distance}, hit);
}

// A ray passes through the back of a mesh, so it is cast both ways.
static bool is_clear(Search *search, Position from, Vec3 direction, float distance) {
    return !cast(search, from, direction, distance, NULL) &&
           !cast(search, moved(from, direction, distance), vec_negate(direction), distance, NULL);
}

// Finds the ground within `drop` of the crawler, and brings it to its height above that if nothing is in the way.
static bool find_ground(Search *search, Crawler *crawler, float drop) {
    if (!cast(search, crawler->point, vec_negate(search->up), drop, &crawler->ground) || crawler->ground.started_inside)
        return false;
    float rise = search->crawl_height - crawler->ground.distance;
    if (rise <= 0 || is_clear(search, crawler->point, search->up, rise))
        crawler->point = moved(crawler->point, search->up, rise);
    return true;
}

// Lowers the capsule onto the ground from `lift` above it.
static bool try_standing(Search *search, const QueryHit *ground, float lift, GetUp *plan) {
    Position centre = moved(ground->point, search->up, lift + search->room.height / 2);
    QueryHit hit;
    if (ask(search, QUERY_OVERLAP, (Ray){.origin = centre}, NULL)) return false;
    Ray way = {centre, vec_negate(search->up), lift + CLEARANCE};
    if (!ask(search, QUERY_SWEEP, way, &hit) || hit.started_inside ||
        vec_dot(hit.normal, search->up) < search->least_upness)
        return false;
    plan->place.position = moved(ground->point, search->up, float_clamp(lift - hit.distance + CLEARANCE, 0, lift));
    return true;
}

// On a slope a capsule's foot is above the ground, and on rough ground a little higher still.
static bool can_stand(Search *search, const QueryHit *ground, GetUp *plan) {
    float upness = vec_dot(ground->normal, search->up), radius = search->room.radius;
    if (upness < search->least_upness) return false;
    float lift = radius * (1 / upness - 1) + 2 * CLEARANCE;
    return try_standing(search, ground, lift, plan) || try_standing(search, ground, lift + radius / 4, plan);
}

static GetUpVerdict search_from(Search *search, Position start, GetUp *plan) {
    Crawler first = {.point = start}, crawlers[DIRECTIONS];
    if (!find_ground(search, &first, search->ragdoll->height)) return GET_UP_NO_GROUND;
    if (can_stand(search, &first.ground, plan)) return GET_UP_ALLOWED;
    for (int i = 0; i < DIRECTIONS; i++) crawlers[i] = first;
    for (int steps = (int)(search->room.reach / search->step + 0.001F); steps > 0; steps--) {
        for (int i = 0; i < DIRECTIONS; i++) {
            Crawler *crawler = &crawlers[i];
            if (crawler->blocked) continue;
            Quat turn = quat_multiply(search->upright, quat_from_turn((Vec3){0, (float)i * 2 * PI / DIRECTIONS, 0}));
            Vec3 direction = quat_rotate(turn, (Vec3){0, 0, 1});
            bool clear = is_clear(search, crawler->point, direction, search->step);
            crawler->point = moved(crawler->point, direction, search->step);
            crawler->blocked = !clear || !find_ground(search, crawler, search->ragdoll->height / 2 + search->step);
            if (!crawler->blocked && can_stand(search, &crawler->ground, plan)) return GET_UP_ALLOWED;
        }
    }
    return GET_UP_NO_ROOM;
}

// The root may hang over an edge, or have been put into the ground. So the other bones are tried next, and last a point
// above the root.
static GetUpVerdict find_place(Search *search, Position root, GetUp *plan) {
    GetUpVerdict verdict = search_from(search, root, plan);
    for (uint32_t i = 1; i < search->ragdoll->bones.count && verdict == GET_UP_NO_GROUND; i++) {
        BoneState bone;
        if (ragdoll_bone_state(search->world, search->ragdoll, i, &bone))
            verdict = search_from(search, bone.place.position, plan);
    }
    if (verdict != GET_UP_NO_GROUND) return verdict;
    return search_from(search, moved(root, search->up, search->ragdoll->height / 2), plan);
}

// One that lies on a train is at rest. `speed` is that in the world.
static float speed_over_ground(Search *search, Position root, float speed) {
    QueryHit ground;
    BoneState bone;
    if (!cast(search, root, vec_negate(search->up), search->ragdoll->height / 2, &ground) || ground.started_inside ||
        !ragdoll_bone_state(search->world, search->ragdoll, 0, &bone))
        return speed;
    Vec3 carried = body_velocity_at(search->world, ground.body, root);
    return float_max(vec_length(vec_sub(bone.velocity, carried)),
                     vec_length(vec_sub(ragdoll_velocity(search->world, search->ragdoll), carried)));
}

GetUp ragdoll_plan_get_up(const World *world, const Ragdoll *ragdoll, StandingRoom room) {
    Placement root = ragdoll_root(world, ragdoll);
    Vec3 up = world_up(world);
    Vec3 front = quat_rotate(root.rotation, quat_unrotate(ragdoll->bones.items[0].standing.rotation, (Vec3){0, 0, 1}));
    double wait = ragdoll->fell_at + ragdoll->settings.get_up_delay - world_counts(world).time;
    GetUp plan = {.wait = wait > 1e-6 ? wait : 0,
                  .speed = ragdoll_speed(world, ragdoll),
                  .face_up = vec_dot(front, up) > 0,
                  .place.rotation = ragdoll_upright(world, ragdoll)};
    plan.verdict = plan.wait > 0 ? GET_UP_TOO_SOON : GET_UP_TOO_FAST;
    if (plan.wait > 0) return plan;

    room.radius = float_min(room.radius, room.height / 2);
    Search search = {.world = world,
                     .ragdoll = ragdoll,
                     .room = room,
                     .capsule = shape_capsule(room.radius, room.height / 2 - room.radius),
                     .upright = plan.place.rotation,
                     .up = up,
                     .least_upness = quat_from_turn((Vec3){2 * room.max_slope, 0, 0}).w - 1e-5F,
                     .step = float_max(room.radius / 2, room.reach / MOST_STEPS)};
    search.crawl_height = 1.5F * search.step;
    search.filter = filter_of(&search);
    if (float_min(plan.speed, speed_over_ground(&search, root.position, plan.speed)) <= ragdoll->settings.get_up_speed)
        plan.verdict = find_place(&search, root.position, &plan);
    if (plan.verdict == GET_UP_NO_GROUND && search.work >= MOST_WORK) plan.verdict = GET_UP_NO_ROOM;
    shape_release(search.capsule);
    return plan;
}
