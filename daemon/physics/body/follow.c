// Kinematic bodies that follow others.
#include "daemon/base/turn.h"
#include "daemon/physics/world/stepper.h"

// m: a follower wakes its riders each time that it has moved this far, so a leader's tremor lets them sleep. A smaller
// jump than this is not a teleport.
#define NUDGE 1e-4F

// m: a point that is closer gives no direction to look in.
#define NEAREST_SIGHT 1e-5F

enum { HALF_POSITION, HALF_ROTATION, HALVES };

typedef Placement PlacementOf(const World *world, uint32_t body);

// NULL for a body that follows nothing.
static Follow *follow_of(const World *world, uint32_t body) {
    uint32_t index = detail_at(world, body)->follow;
    return index ? &world->follows.records.items[index] : NULL;
}

// 0, the world, for none.
static uint32_t leader_of(const Follow *follow, uint32_t half) {
    return slot_of_id(half == HALF_POSITION ? follow->def.position_leader : follow->def.rotation_leader);
}

static bool is_reached(const World *world, uint32_t body) {
    return follow_of(world, body) && follow_of(world, body)->reached;
}

// The order of visits

static void reach(World *world, uint32_t body) {
    Follow *follow = follow_of(world, body);
    if (!follow || follow->reached) return;
    follow->reached = true;
    array_push(&world->follows.reached, body);
}

// A leader has the even end of an edge.
static void reach_followers(World *world, uint32_t leader) {
    const Graph *graph = &world->follows.graph;
    GRAPH_EACH(end, graph, leader) {
        if (end % 2 == 0) reach(world, graph_across(graph, end));
    }
}

// Lists those that have been reached and all that follow them, each after its leaders.
static const IndexArray *put_in_order(World *world) {
    Follows *follows = &world->follows;
    for (uint32_t i = 0; i < follows->reached.count; i++) reach_followers(world, follows->reached.items[i]);
    follows->ordered.count = 0;
    for (uint32_t i = 0; i < follows->reached.count; i++) {
        Follow *follow = follow_of(world, follows->reached.items[i]);
        for (uint32_t half = 0; half < HALVES; half++) follow->waiting += is_reached(world, leader_of(follow, half));
        if (follow->waiting == 0) array_push(&follows->ordered, follow->body);
    }
    for (uint32_t i = 0; i < follows->ordered.count; i++) {
        follow_of(world, follows->ordered.items[i])->reached = false;
        GRAPH_EACH(end, &follows->graph, follows->ordered.items[i]) {
            uint32_t other = graph_across(&follows->graph, end);
            if (end % 2 == 0 && --follow_of(world, other)->waiting == 0) array_push(&follows->ordered, other);
        }
    }
    follows->reached.count = 0;
    return &follows->ordered;
}

static const IndexArray *followers_of_movers(World *world) {
    for (uint32_t i = 0; i < world->awake_bodies.count; i++) reach_followers(world, world->awake_bodies.items[i]);
    for (uint32_t i = 0; i < world->moving_kinematics.count; i++) {
        reach(world, world->moving_kinematics.items[i]);
        reach_followers(world, world->moving_kinematics.items[i]);
    }
    return put_in_order(world);
}

// Where a follower belongs

static Placement present(const World *world, uint32_t body) {
    return (Placement){body_at(world, body)->position, body_at(world, body)->attitude.rotation};
}

// At the end of the tick, if nothing disturbs it. A follower that is awake has already been aimed.
static Placement foreseen(const World *world, uint32_t body) {
    if (!body_is_awake(world, body)) return present(world, body);
    return follow_of(world, body) ? follow_of(world, body)->next : kinematic_coast(world, body);
}

static Position point_of(Placement frame, Vec3 point) {
    Position arm = position_rotate(frame.rotation, (Position){point.x, point.y, point.z});
    return (Position){frame.position.x + arm.x, frame.position.y + arm.y, frame.position.z + arm.z};
}

static Quat look_along(const FollowDef *def, Vec3 sight, Quat otherwise) {
    return vec_length(sight) < NEAREST_SIGHT ? otherwise : look_rotation(def->forward, vec_normalize(sight), def->up);
}

// `own` gives what it does not follow.
static Placement place_for(const World *world, const Follow *follow, Placement own, PlacementOf *placement_of) {
    const FollowDef *def = &follow->def;
    Placement leader = own;
    if (def->position_leader) {
        leader = placement_of(world, leader_of(follow, HALF_POSITION));
        own.position = def->world_offset ? position_add(leader.position, def->offset) : point_of(leader, def->offset);
    }
    if (def->rotation_leader) {
        if (def->rotation_leader != def->position_leader)
            leader = placement_of(world, leader_of(follow, HALF_ROTATION));
        own.rotation =
            def->looks ? look_along(def, position_sub(point_of(leader, def->look_point), own.position), own.rotation)
                       : quat_normalize(quat_multiply(leader.rotation, def->rotation_offset));
    }
    return own;
}

// A disabled leader keeps a velocity, but does not move.
static BodyVelocity motion_at(const World *world, uint32_t leader, Position point) {
    if (!body_is_awake(world, leader)) return (BodyVelocity){0};
    return (BodyVelocity){.linear = body_velocity_at(world, slots_id(&world->body_slots, leader), point),
                          .angular = body_at(world, leader)->velocity.angular};
}

static Vec3 spin_of_look(const World *world, const Follow *follow, Vec3 velocity) {
    uint32_t leader = leader_of(follow, HALF_ROTATION);
    const Body *body = body_at(world, follow->body);
    Position point = point_of(present(world, leader), follow->def.look_point);
    Vec3 sight = position_sub(point, body->position),
         change = vec_sub(motion_at(world, leader, point).linear, velocity);
    Vec3 half = vec_scale(change, 0.5F / world->settings.tick_rate);
    Quat before = look_along(&follow->def, vec_sub(sight, half), body->attitude.rotation);
    Quat after = look_along(&follow->def, vec_add(sight, half), body->attitude.rotation);
    return vec_scale(quat_to_turn(quat_multiply(after, quat_inverse(before))), world->settings.tick_rate);
}

static Vec3 turn_to(const Body *body, Quat rotation) {
    return quat_to_turn(quat_multiply(rotation, quat_inverse(body->attitude.rotation)));
}

// The velocity that it has at this instant, which is what is seen between ticks.
static void take_velocity(World *world, const Follow *follow) {
    const FollowDef *def = &follow->def;
    Body *body = body_at(world, follow->body);
    Placement own = kinematic_waypoint(world, follow->body);
    float rate = world->settings.tick_rate;
    Vec3 velocity = vec_scale(position_sub(own.position, body->position), rate);
    if (def->position_leader) {
        uint32_t leader = leader_of(follow, HALF_POSITION);
        velocity =
            motion_at(world, leader, def->world_offset ? body_at(world, leader)->position : body->position).linear;
    }
    Vec3 spin = !def->rotation_leader ? vec_scale(turn_to(body, own.rotation), rate)
                : def->looks          ? spin_of_look(world, follow, velocity)
                                      : motion_at(world, leader_of(follow, HALF_ROTATION), body->position).angular;
    body->velocity.linear = vec_add(velocity, vec_cross(spin, body->attitude.arm));
    body->velocity.angular = spin;
    kinematic_review(world, follow->body);
    body_note_change(world, follow->body);
}

// How far a point that is `reach` from its centre of mass can move on the way.
static float distance_by(const Body *body, Position position, Vec3 turn, float reach) {
    return vec_length(position_sub(position, body->position)) + vec_length(turn) * (vec_length(body->centre) + reach);
}

static float distance_to(const Body *body, Placement place, float reach) {
    return distance_by(body, place.position, turn_to(body, place.rotation), reach);
}

// Ticks

static void aim(World *world, Follow *follow) {
    uint32_t index = follow->body;
    follow->next = place_for(world, follow, kinematic_waypoint(world, index), foreseen);
    Vec3 turn = kinematic_aim(world, index, follow->next, 1);
    kinematic_review(world, index);
    body_note_change(world, index);
    const Body *body = body_at(world, index);
    double odometer = world->odometers.items[index] + distance_by(body, follow->next.position, turn, body->reach);
    if (odometer <= follow->wake_due) return;
    follow->wake_due = odometer + NUDGE;
    body_list_awake(world, index, true);
    kinematic_wake_riders(world, index);
}

void follows_begin_tick(World *world) {
    if (world->follows.slots.live == 0) return;
    const IndexArray *order = followers_of_movers(world);
    for (uint32_t i = 0; i < order->count; i++)
        if (!node_at(world, order->items[i])->disabled) aim(world, follow_of(world, order->items[i]));
}

// `own` gives what it does not follow.
static void advance(World *world, const Follow *follow, Placement own, Worker *worker) {
    uint32_t index = follow->body;
    Body *body = body_at(world, index);
    Placement place = place_for(world, follow, own, present);
    Vec3 travel = position_sub(place.position, body->position);
    world->odometers.items[index] += distance_to(body, place, body->turn_reach);
    body_place(body, place.position, place.rotation);
    kinematic_end_move(world, index, travel, worker);
    take_velocity(world, follow);
    // It went further than was foreseen, and what lies there has yet to hear of it.
    if (world->odometers.items[index] > follow->wake_due) body_list_awake(world, index, true);
}

void follows_end_tick(World *world, Worker *worker) {
    if (world->follows.slots.live == 0) return;
    const IndexArray *order = followers_of_movers(world);
    for (uint32_t i = 0; i < order->count; i++) {
        uint32_t index = order->items[i];
        if (node_at(world, index)->disabled) continue;
        Placement own = kinematic_waypoint(world, index);
        kinematic_spend_tick(world, index);
        advance(world, follow_of(world, index), own, worker);
    }
}

void follows_fall_behind(World *world, uint32_t leader) {
    if (world->follows.slots.live > 0) reach_followers(world, leader);
}

void follows_catch_up(World *world, Worker *worker) {
    const IndexArray *order = put_in_order(world);
    for (uint32_t i = 0; i < order->count; i++) {
        uint32_t index = order->items[i];
        if (!node_at(world, index)->disabled) advance(world, follow_of(world, index), present(world, index), worker);
    }
}

// Edits

Placement follow_place(const World *world, uint32_t body) {
    return place_for(world, follow_of(world, body), present(world, body), present);
}

static void jump_into_place(World *world, const Follow *follow) {
    uint32_t index = follow->body, target = detail_at(world, index)->target;
    Body *body = body_at(world, index);
    Placement place = place_for(world, follow, present(world, index), present);
    float distance = distance_to(body, place, 1 + body->reach);
    if (distance == 0) return;
    if (distance < NUDGE && world->odometers.items[index] + distance < body->bounds_due + NUDGE) {
        world->odometers.items[index] += distance;
        body_place(body, place.position, place.rotation);
        return;
    }
    BodyId id = slots_id(&world->body_slots, index);
    MoveTarget move = target == NONE ? (MoveTarget){0} : world->targets.items[target];
    body_teleport(world, id, place.position, place.rotation, false);
    if (target != NONE) body_move_to(world, id, move.position, move.rotation, move.seconds);
}

static void set_carrier(World *world, Follow *follow, uint32_t carrier) {
    if (carrier == follow->carrier) return;
    body_wake_in_scope(world, follow->carrier, WAKE_ALL_BUT_NEW);
    body_wake_in_scope(world, carrier, WAKE_ALL_BUT_NEW);
    follow->carrier = carrier;
    filter_review_body(world, follow->body);
}

static void settle_reached(World *world) {
    const IndexArray *order = put_in_order(world);
    world->follows.settling = true;
    for (uint32_t i = 0; i < order->count; i++) {
        Follow *follow = follow_of(world, order->items[i]);
        uint32_t leader = leader_of(follow, HALF_POSITION);
        const Follow *above = follow_of(world, leader);
        set_carrier(world, follow, above && above->carrier ? above->carrier : leader);
        if (node_at(world, follow->body)->disabled) continue;
        jump_into_place(world, follow);
        take_velocity(world, follow);
    }
    world->follows.settling = false;
}

static void disconnect(World *world, uint32_t body) {
    wheel_forget(world, body);
    for (uint32_t half = 0; half < HALVES; half++)
        if (leader_of(follow_of(world, body), half))
            graph_disconnect(&world->follows.graph, HALVES * detail_at(world, body)->follow + half);
}

// It leaves the body's pose and velocity alone.
static void drop(World *world, uint32_t body) {
    if (!follow_of(world, body)) return;
    disconnect(world, body);
    set_carrier(world, follow_of(world, body), 0);
    slots_give_back(&world->follows.slots, detail_at(world, body)->follow);
    detail_at(world, body)->follow = 0;
}

static void define(World *world, uint32_t body, const FollowDef *def) {
    Follows *follows = &world->follows;
    BodyDetail *detail = detail_at(world, body);
    if (!def->position_leader && !def->rotation_leader) {
        if (detail->follow) body_set_velocity(world, slots_id(&world->body_slots, body), (Vec3){0}, (Vec3){0});
        drop(world, body);
        return;
    }
    if (detail->follow) {
        disconnect(world, body);
    } else {
        detail->follow = slots_take(&follows->slots);
        table_cover(&follows->records, detail->follow);
        *follow_of(world, body) = (Follow){.body = body, .wake_due = world->odometers.items[body] + NUDGE};
    }
    Follow *follow = follow_of(world, body);
    follow->def = *def;
    for (uint32_t half = 0; half < HALVES; half++)
        if (leader_of(follow, half))
            graph_connect(&follows->graph, HALVES * detail->follow + half, leader_of(follow, half), body);
}

void follows_settle(World *world, uint32_t body) {
    if (world->follows.settling || graph_first(&world->follows.graph, body) == NONE) return;
    if (detail_at(world, body)->type != BODY_KINEMATIC) drop(world, body);
    reach(world, body);
    reach_followers(world, body);
    settle_reached(world);
}

void follows_forget_body(World *world, uint32_t body) {
    const Graph *graph = &world->follows.graph;
    if (graph_first(graph, body) == NONE) return;
    drop(world, body);
    while (graph_first(graph, body) != NONE) {
        uint32_t follower = graph_across(graph, graph_first(graph, body));
        FollowDef def = follow_of(world, follower)->def;
        if (slot_of_id(def.position_leader) == body) def.position_leader = 0;
        if (slot_of_id(def.rotation_leader) == body) def.rotation_leader = 0;
        define(world, follower, &def);
        array_push(&world->follows.bereaved, follower);
    }
    while (world->follows.bereaved.count > 0) {
        uint32_t follower = array_pop(&world->follows.bereaved);
        reach(world, follower);
        reach_followers(world, follower);
    }
    settle_reached(world);
}

bool follow_carries(const World *world, uint32_t carrier, uint32_t body) {
    return world->follows.slots.live > 0 && follow_of(world, body) && follow_of(world, body)->carrier == carrier;
}

bool follow_binds(const World *world, uint32_t a, uint32_t b) {
    return follow_carries(world, a, b) || follow_carries(world, b, a);
}

FollowDef follow_default_def(void) {
    return (FollowDef){.rotation_offset = QUAT_IDENTITY, .forward = {0, 0, 1}, .up = {0, 1, 0}};
}

void body_follow(World *world, BodyId id, const FollowDef *def) {
    uint32_t body = slot_of_id(id);
    define(world, body, def);
    follows_settle(world, body);
}

bool body_is_follower(const World *world, BodyId id) {
    return follow_of(world, slot_of_id(id)) != NULL;
}

FollowDef body_following(const World *world, BodyId id) {
    return body_is_follower(world, id) ? follow_of(world, slot_of_id(id))->def : follow_default_def();
}

const uint32_t *body_followers(World *world, BodyId id, uint32_t *count) {
    reach_followers(world, slot_of_id(id));
    const IndexArray *order = put_in_order(world);
    *count = order->count;
    return order->items;
}
