#include "daemon/service/cosmetic/easing.h"

#include "daemon/physics/api/soft.h"

#define EASING_SPEED 1.5F    // m/s
#define LONGEST_EASING 10.0F // s; a body that cannot get out may then sleep where it is
#define TRAPPED_DEPTH 0.005F // m; resting on a stand-in sinks less
#define OPPOSED (-0.5F)      // the cosine between the normals of a wedge of 60 degrees
#define NARROW 0.05F         // radians; a narrower wedge shows no way out

enum { MAX_TOUCHES = 16, MAX_SQUEEZED_ROW = 8 };

typedef struct {
    Touch items[MAX_TOUCHES];
    uint32_t count;
} Touches;

static void find_touches(const World *world, BodyId body, Touches *touches) {
    touches->count = body_touches(world, body, touches->items, MAX_TOUCHES);
    if (touches->count > MAX_TOUCHES) touches->count = MAX_TOUCHES;
}

// The touch that lies most squarely across the body from `normal`, or NULL.
static const Touch *opposite(const Touches *touches, Vec3 normal) {
    const Touch *best = NULL;
    for (uint32_t i = 0; i < touches->count; i++)
        if (vec_dot(touches->items[i].normal, normal) < (best ? vec_dot(best->normal, normal) : OPPOSED))
            best = &touches->items[i];
    return best;
}

// What a body is pushed against, through a row of loose ones, if that cannot give way.
static bool find_anvil(const World *world, const Touches *own, Vec3 normal, Touch *anvil) {
    Touches further;
    const Touch *next = opposite(own, normal);
    for (uint32_t i = 0; next && i < MAX_SQUEEZED_ROW; i++) {
        *anvil = *next;
        if (body_type(world, anvil->b) != BODY_DYNAMIC) return true;
        find_touches(world, anvil->b, &further);
        next = opposite(&further, normal);
    }
    return false;
}

static bool is_forced(const World *world, const Touch *touch) {
    if (touch->depth > TRAPPED_DEPTH) return true;
    float speed = vec_length(body_velocity_at(world, touch->b, touch->point));
    return speed > 0 && touch->impulse > 0 && vec_length(body_state(world, touch->a).velocity) > speed + EASING_SPEED;
}

// Of the two sides, it passes into the one that moves, or else the upper, or else the one that it is deeper in.
// It never passes into a static mesh, which is likely to be its floor as well.
static bool gives_way(const World *world, const Touch *press, const Touch *anvil) {
    bool is_static = body_type(world, press->b) == BODY_STATIC;
    if (is_static && (press->b == anvil->b || body_collider(world, press->b, press->collider_b).shape->mesh))
        return false;
    if (is_static != (body_type(world, anvil->b) == BODY_STATIC)) return !is_static;
    float fall = vec_dot(press->normal, vec_normalize(world_settings(world)->gravity));
    return fabsf(fall) > -OPPOSED ? fall < 0 : press->depth >= anvil->depth;
}

// Along the anvil: to where the wedge opens, or else away from the middle of what presses.
static Vec3 way_out(const World *world, const Touch *press, Vec3 anvil_normal) {
    Vec3 way = vec_negate(vec_add(press->normal, anvil_normal));
    if (vec_length(way) < NARROW) {
        BodyState state = body_state(world, press->b);
        ColliderDef collider = body_collider(world, press->b, press->collider_b);
        Vec3 middle = quat_rotate(state.rotation, pose_apply(collider.pose, collider.shape->centroid));
        way = vec_normalize(vec_sub(position_sub(body_state(world, press->a).position, state.position), middle));
    }
    way = vec_add_scaled(way, anvil_normal, -vec_dot(way, anvil_normal));
    return vec_length(way) > NARROW / 2 ? vec_normalize(way) : vec_perpendicular(anvil_normal);
}

static void look_for_trap(Easing *easing, const Realm *realm, BodyId body) {
    const World *world = realm->world;
    if (body_is_soft(world, body)) return; // it gives way by itself
    Touches touches;
    find_touches(world, body, &touches);
    for (uint32_t i = 0; i < touches.count && touches.count > 1; i++) {
        const Touch *press = &touches.items[i];
        Touch anvil;
        if (!realm_extras(realm, press->b)->stands_in_for || !is_forced(world, press) ||
            !find_anvil(world, &touches, press->normal, &anvil) || !gives_way(world, press, &anvil))
            continue;
        array_push(&easing->traps, (Trap){body, press->b, way_out(world, press, anvil.normal), LONGEST_EASING});
        return;
    }
}

static bool is_the_stand_in(const void *trap, BodyId body, uint64_t collider_user_id) {
    (void)collider_user_id;
    return body == ((const Trap *)trap)->stand_in;
}

static bool is_inside(const World *world, const Trap *trap) {
    QueryFilter filter = query_default_filter();
    filter.accepts = is_the_stand_in;
    filter.context = trap;
    for (uint32_t i = body_collider_count(world, trap->body); i-- > 0;) {
        ColliderDef collider = body_collider(world, trap->body, i);
        Query query = {QUERY_OVERLAP, .shape = collider.shape, .rotation = collider.pose.rotation};
        query.ray.origin = position_add((Position){0}, collider.pose.position);
        query = query_from_frame(world, trap->body, query);
        if (query_run(world, &query, &filter, &(QueryAnswer){0})) return true;
    }
    return false;
}

// It goes on falling, unless the way out is up or down.
static void push(World *world, Trap *trap) {
    const WorldSettings *settings = world_settings(world);
    Vec3 down = vec_normalize(settings->gravity), velocity = vec_scale(trap->way, EASING_SPEED);
    float fall = vec_dot(body_state(world, trap->body).velocity, down);
    if (fall > 0 && fabsf(vec_dot(trap->way, down)) < NARROW) velocity = vec_add_scaled(velocity, down, fall);
    body_set_velocity(world, trap->body, velocity, (Vec3){0});
    trap->seconds -= 1 / settings->tick_rate;
}

// Returns whether the trap still holds.
static bool ease(World *world, Trap *trap, bool is_new) {
    if (!body_exists(world, trap->body) || !body_exists(world, trap->stand_in)) return false;
    bool holds = is_new || (body_type(world, trap->body) == BODY_DYNAMIC && is_inside(world, trap));
    if (is_new || !holds) pair_set_collide(world, trap->body, trap->stand_in, !holds);
    if (holds && trap->seconds > 0) push(world, trap);
    return holds;
}

void easing_update(Easing *easing, Realm *realm) {
    uint32_t old = easing->traps.count, count = 0, kept = 0;
    const uint32_t *awake = world_awake_bodies(realm->world, &count);
    BodyState state;
    for (uint32_t i = 0; i < count; i++)
        if (world_body_in_slot(realm->world, awake[i], &state)) look_for_trap(easing, realm, state.id);
    for (uint32_t i = 0; i < easing->traps.count; i++)
        if (ease(realm->world, &easing->traps.items[i], i >= old)) easing->traps.items[kept++] = easing->traps.items[i];
    easing->traps.count = kept;
}
