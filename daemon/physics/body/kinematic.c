// Kinematic bodies, which go where they are told. One that stands still costs nothing, like a static body.
#include "daemon/base/turn.h"
#include "daemon/physics/world/stepper.h"

static bool arrives_this_tick(const World *world, const MoveTarget *target) {
    return target->seconds <= world_tick_seconds(world) * (1 + TIME_TOLERANCE);
}

static float share_of_tick(const World *world, const MoveTarget *target) {
    return arrives_this_tick(world, target) ? 1 : (float)(world_tick_seconds(world) / target->seconds);
}

// NULL for none.
static MoveTarget *target_of(const World *world, uint32_t body) {
    uint32_t index = detail_at(world, body)->target;
    return index == NONE ? NULL : &world->targets.items[index];
}

static Vec3 turn_towards(const Body *body, Quat rotation, float share) {
    return vec_scale(quat_to_turn(quat_multiply(rotation, quat_inverse(body->attitude.rotation))), share);
}

static Quat turned(const Body *body, Vec3 turn) {
    Quat rotation = body->attitude.rotation;
    return vec_is_zero(turn) ? rotation : quat_normalize(quat_multiply(quat_from_turn(turn), rotation));
}

// The origin goes in a straight line, so the centre of mass also swings about it.
Vec3 kinematic_aim(World *world, uint32_t index, Placement place, float share) {
    Body *body = body_at(world, index);
    float rate = world->settings.tick_rate;
    Vec3 turn = turn_towards(body, place.rotation, share);
    Vec3 arm = body->attitude.arm, swing = {0, 0, 0};
    if (!vec_is_zero(arm)) swing = vec_sub(quat_rotate(quat_from_turn(turn), arm), arm);
    body->velocity.linear = vec_scale(vec_add_scaled(swing, position_sub(place.position, body->position), share), rate);
    body->velocity.angular = vec_scale(turn, rate);
    return turn;
}

static void aim(World *world, const MoveTarget *target) {
    kinematic_aim(world, target->body, (Placement){target->position, target->rotation}, share_of_tick(world, target));
}

Placement kinematic_waypoint(const World *world, uint32_t index) {
    const Body *body = body_at(world, index);
    const MoveTarget *target = target_of(world, index);
    if (!target) return (Placement){body->position, body->attitude.rotation};
    if (arrives_this_tick(world, target)) return (Placement){target->position, target->rotation};
    float share = share_of_tick(world, target);
    return (Placement){position_add(body->position, vec_scale(position_sub(target->position, body->position), share)),
                       turned(body, turn_towards(body, target->rotation, share))};
}

Placement kinematic_coast(const World *world, uint32_t index) {
    Body body = *body_at(world, index);
    float tick = (float)world_tick_seconds(world);
    body_carry(&body, vec_scale(body.velocity.linear, tick), turned(&body, vec_scale(body.velocity.angular, tick)));
    return (Placement){body.position, body.attitude.rotation};
}

void body_move_to(World *world, BodyId id, Position position, Quat rotation, double seconds) {
    uint32_t body = slot_of_id(id);
    MoveTarget target = {position, seconds, rotation, body};
    kinematic_drop_target(world, body);
    detail_at(world, body)->target = world->targets.count;
    array_push(&world->targets, target);
    aim(world, &target);
    kinematic_review(world, body);
    body_note_change(world, body);
}

void kinematic_drop_target(World *world, uint32_t body) {
    uint32_t index = detail_at(world, body)->target;
    if (index == NONE) return;
    detail_at(world, world->targets.items[world->targets.count - 1].body)->target = index;
    detail_at(world, body)->target = NONE;
    array_remove(&world->targets, index);
}

void kinematic_review(World *world, uint32_t body) {
    const BodyVelocity *velocity = &body_at(world, body)->velocity;
    bool still = vec_is_zero(velocity->linear) && vec_is_zero(velocity->angular);
    body_list_awake(world, body, !still || detail_at(world, body)->target != NONE);
}

// However slowly a platform moves, what rides on it must not sleep.
void kinematic_wake_riders(World *world, uint32_t body) {
    GRAPH_EACH(end, &world->pair_graph, body) {
        if (pair_at(world, graph_edge(end))->first_contact != NONE)
            body_wake(world, graph_across(&world->pair_graph, end));
    }
    GRAPH_EACH(end, &world->joint_graph, body) body_wake(world, graph_across(&world->joint_graph, end));
    GRAPH_EACH(end, &world->wheel_graph, body) body_wake(world, graph_across(&world->wheel_graph, end));
    EACH_BOND(end, world, body) body_wake(world, graph_across(&world->bonds.graph, end));
}

void kinematics_begin_tick(World *world) {
    for (uint32_t i = 0; i < world->targets.count; i++) aim(world, &world->targets.items[i]);
    for (uint32_t i = 0; i < world->moving_kinematics.count; i++) {
        uint32_t body = world->moving_kinematics.items[i];
        if (!detail_at(world, body)->follow) kinematic_wake_riders(world, body);
    }
}

void kinematic_spend_tick(World *world, uint32_t body) {
    MoveTarget *target = target_of(world, body);
    if (!target) return;
    if (arrives_this_tick(world, target)) {
        kinematic_drop_target(world, body);
    } else {
        target->seconds -= world_tick_seconds(world);
    }
}

void kinematic_end_move(World *world, uint32_t body, Vec3 travel, Worker *worker) {
    colliders_follow(world, body, travel, &worker->escaped);
    if (!world_bounds_hold(world, body_at(world, body)->position)) worker_note_stray(worker, body, EVENT_OUT_OF_BOUNDS);
    body_note_change(world, body);
}

static void advance(World *world, uint32_t index, Worker *worker) {
    Body *body = body_at(world, index);
    float tick = (float)world_tick_seconds(world);
    Vec3 travel = vec_scale(body->velocity.linear, tick), turn = vec_scale(body->velocity.angular, tick);
    body_carry(body, travel, turned(body, turn));
    world->odometers.items[index] += vec_length(travel) + vec_length(turn) * body->turn_reach;

    const MoveTarget *target = target_of(world, index);
    bool arrives = target && arrives_this_tick(world, target);
    if (arrives) {
        body_place(body, target->position, target->rotation);
        if (world->steered_bodies > 0) array_push(&worker->arrivals, (Arrival){index, body->velocity});
        body->velocity.linear = body->velocity.angular = (Vec3){0, 0, 0};
    }
    kinematic_spend_tick(world, index);
    if (arrives) kinematic_review(world, index);
    kinematic_end_move(world, index, travel, worker);
}

void kinematics_advance(World *world, Worker *worker) {
    worker->arrivals.count = 0;
    // Backwards, since a body that arrives leaves the list.
    for (uint32_t i = world->moving_kinematics.count; i-- > 0;) {
        uint32_t body = world->moving_kinematics.items[i];
        if (!detail_at(world, body)->follow) advance(world, body, worker);
    }
}
