// Finds a wheel's ground. The cast is made where the wheel will be when the tick ends, and the plane is the chord from
// where it now stands to there. So it neither overshoots a kerb nor steps onto one for nothing, at any tick rate.
#include "daemon/physics/world/world.h"

// These are in radii: how far over its bump stop a shape starts, how far under its travel a cast ends, and the furthest
// that it looks ahead.
#define HEADROOM 0.5F
#define MARGIN 0.25F
#define FURTHEST 100.0F

// In radii. A wheel that goes less far than this in a tick has no chord to speak of, and takes a change at once.
#define SHORTEST_CHORD 0.02F

// A chord is no steeper than this, or than the ground. What it cannot climb is left for the next tick.
#define STEEPEST_CHORD 1.0F

// In radii a second: how fast a step may lift a wheel that is on its bump stop.
#define FASTEST_LIFT 3.0F

typedef struct {
    const World *world;
    const Wheel *wheel;
    Collider stand_in; // for the chassis, in the rules of what collides
    Quat rotation;
    Vec3 up;
    Position hub;       // at no travel
    float reach;        // below that
    float lift;         // how far the hub rises in the tick
    const Collider *by; // or NULL for a ray
} Cast;

static bool is_ground(const void *context, uint32_t slot) {
    const Cast *cast = context;
    const Collider *collider = collider_at(cast->world, slot);
    if (wheel_of(cast->world, collider->body) || body_is_steered(cast->world, collider->body)) return false;
    if (filter_judge(cast->world, &cast->stand_in, collider) != RELATION_SOLID) return false;
    Vec3 up = quat_unrotate(body_at(cast->world, collider->body)->attitude.rotation, cast->up);
    return !collider->is_one_way || vec_dot(collider_detail(cast->world, collider)->one_way, up) >= ONE_WAY_COSINE;
}

static Collider stand_in_for(const World *world, uint32_t chassis) {
    uint32_t first = body_at(world, chassis)->first_collider;
    Collider collider = {
        .groups = UINT32_MAX, .filter = UINT32_MAX, .layer = (uint8_t)detail_at(world, chassis)->layer};
    if (first != NONE) collider = *collider_at(world, first);
    collider.body = chassis;
    collider.enabled = true;
    collider.sensor = false;
    collider.channels = CHANNEL_PHYSICS;
    return collider;
}

static bool cast_down(const Cast *cast, const Collider *by, Vec3 lead, WheelGround *ground) {
    const WheelDef *def = &cast->wheel->def;
    float top = def->max_travel + (by ? HEADROOM * def->radius : 0), below = by ? 0 : def->radius;
    Query query = {.kind = QUERY_RAY,
                   .ray = {position_add(cast->hub, vec_add_scaled(lead, cast->up, top)), vec_negate(cast->up),
                           top + below + cast->reach}};
    if (by) {
        Pose pose = collider_pose(by, cast->rotation);
        query.kind = QUERY_SWEEP;
        query.shape = collider_shape(cast->world, by);
        query.rotation = pose.rotation;
        query.ray.origin = position_add(query.ray.origin, pose.position);
    }
    QueryFilter filter = query_default_filter();
    filter.accepts_slot = is_ground;
    filter.context = cast;
    QueryHit hit;
    QueryAnswer answer = {.hits = {.items = &hit, .room = 1}};
    if (!query_run(cast->world, &query, &filter, &answer) || hit.started_inside) return false;
    if (vec_dot(hit.normal, cast->up) < LEAST_ROLLING_COSINE) return false;
    *ground = (WheelGround){hit.body, hit.collider, hit.surface, hit.normal, .travel = top + below - hit.distance};
    return true;
}

// A shape that brushes a wall still has a floor.
static bool cast_at(const Cast *cast, Vec3 lead, WheelGround *ground) {
    return (cast->by && cast_down(cast, cast->by, lead, ground)) || cast_down(cast, NULL, lead, ground);
}

static float rise_over(const Cast *cast, Vec3 lead, Vec3 normal) {
    return -vec_dot(normal, lead) / vec_dot(normal, cast->up);
}

// A step that drove a wheel into its bump stop would throw the chassis up along the chord. So it takes at most half of
// the travel that is left, and the rest waits, as a squashed tyre would let it. A true slope is climbed in full.
static float limit_climb(const Cast *cast, Vec3 lead, const WheelGround *ground, float climb) {
    const WheelDef *def = &cast->wheel->def;
    float room = (def->max_travel - ground->travel + cast->lift) / 2;
    float least = FASTEST_LIFT * def->radius / cast->world->settings.tick_rate;
    if (climb <= float_max(room, least)) return climb;
    WheelGround under = *ground;
    bool has_slope = !cast->by || cast_down(cast, NULL, lead, &under);
    float slope = has_slope ? float_max(rise_over(cast, lead, under.normal), 0) : 0;
    return float_min(climb, float_max(room, slope + least));
}

// The ground was found at the end of `lead`.
static void draw_chord(const Cast *cast, Vec3 lead, WheelGround *ground) {
    const Wheel *wheel = cast->wheel;
    Vec3 downhill = vec_scale(ground->normal, 1 / vec_dot(ground->normal, cast->up));
    float rise = -vec_dot(downhill, lead), length = vec_length(lead), shortest = SHORTEST_CHORD * wheel->def.radius;
    ground->travel -= rise;
    bool is_fresh = !wheel->ground && wheel->state.travel == 0; // it has not been cast since it was put here
    if (is_fresh || length < 1e-3F * shortest) return;
    float before = wheel->ground ? wheel->state.travel : float_min(ground->travel, 0);
    float miss = (ground->travel - before) * length * length / (length * length + shortest * shortest);
    float most = float_max(fabsf(rise), STEEPEST_CHORD * length);
    ground->travel -= miss;
    float extra = limit_climb(cast, lead, ground, float_clamp(rise + miss, -most, most)) - rise;
    ground->normal = vec_normalize(vec_add_scaled(downhill, lead, -extra / (length * length)));
}

// A disc touches a plane in its own plane.
static Vec3 find_patch(const Cast *cast, const WheelGround *ground) {
    Vec3 axle = quat_rotate(cast->rotation, (Vec3){1, 0, 0});
    Vec3 spoke =
        cast->by ? vec_normalize(vec_add_scaled(ground->normal, axle, -vec_dot(ground->normal, axle))) : cast->up;
    Vec3 hub = position_sub(cast->hub, body_at(cast->world, cast->wheel->chassis)->position);
    hub = vec_add_scaled(hub, cast->up, float_max(ground->travel, 0));
    return vec_add_scaled(hub, spoke, -cast->wheel->def.radius);
}

// Against the last ground, over a tick.
static Vec3 way_of(const Cast *cast) {
    const World *world = cast->world;
    const Wheel *wheel = cast->wheel;
    Vec3 velocity = body_velocity_at(world, wheel->def.chassis, cast->hub);
    if (body_is_awake(world, wheel->ground))
        velocity = vec_sub(velocity, body_velocity_at(world, slots_id(&world->body_slots, wheel->ground), cast->hub));
    Vec3 way = vec_scale(velocity, 1 / world->settings.tick_rate);
    return vec_length(way) < FURTHEST * wheel->def.radius ? way : (Vec3){0, 0, 0};
}

WheelGround wheel_find_ground(const World *world, BodyId wheel, float steer, bool by_shape) {
    const Wheel *record = wheel_of(world, slot_of_id(wheel));
    WheelGround ground = {0};
    if (!record->linked) return ground;
    const Body *chassis = body_at(world, record->chassis);
    uint32_t first = body_at(world, record->body)->first_collider;
    Cast cast = {world, record, stand_in_for(world, record->chassis),
                 .rotation = wheel_steered_rotation(world, record, steer)};
    cast.up = quat_rotate(cast.rotation, (Vec3){0, 1, 0});
    cast.hub = position_add(chassis->position, quat_rotate(chassis->attitude.rotation, record->def.mount.position));
    if (by_shape && first != NONE && !collider_shape(world, collider_at(world, first))->mesh)
        cast.by = collider_at(world, first);

    Vec3 way = way_of(&cast), lead = vec_add_scaled(way, cast.up, -vec_dot(way, cast.up));
    cast.lift = vec_dot(way, cast.up);
    cast.reach = MARGIN * record->def.radius + float_max(-cast.lift, 0);
    if (cast_at(&cast, lead, &ground)) {
        draw_chord(&cast, lead, &ground);
    } else if (vec_is_zero(lead) || !cast_at(&cast, (Vec3){0, 0, 0}, &ground)) {
        return (WheelGround){.travel = -cast.reach};
    }
    ground.patch = find_patch(&cast, &ground);
    return ground;
}
