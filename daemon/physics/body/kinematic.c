// Kinematic bodies, which go where they are told. One that stands still costs nothing, like a static body.
#include "daemon/base/turn.h"
#include "daemon/physics/world/stepper.h"

static bool arrives_this_tick(const World *world, const MoveTarget *target) {
    return target->seconds <= world_tick_seconds(world) * (1 + TIME_TOLERANCE);
}

// The origin goes in a straight line, so the centre of mass also swings about it.
static void aim(World *world, const MoveTarget *target) {
    Body *body = body_at(world, target->body);
    float rate = world->settings.tick_rate;
    float share = arrives_this_tick(world, target) ? 1 : (float)(world_tick_seconds(world) / target->seconds);
    Vec3 turn = vec_scale(quat_to_turn(quat_multiply(target->rotation, quat_inverse(body->attitude.rotation))), share);
    Vec3 swing = vec_sub(quat_rotate(quat_from_turn(turn), body->attitude.arm), body->attitude.arm);
    body->velocity.linear =
        vec_scale(vec_add_scaled(swing, position_sub(target->position, body->position), share), rate);
    body->velocity.angular = vec_scale(turn, rate);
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
static void wake_riders(World *world, uint32_t body) {
    GRAPH_EACH(end, &world->pair_graph, body) {
        if (pair_at(world, graph_edge(end))->first_contact != NONE)
            body_wake(world, graph_across(&world->pair_graph, end));
    }
    GRAPH_EACH(end, &world->joint_graph, body) body_wake(world, graph_across(&world->joint_graph, end));
}

void kinematics_begin_tick(World *world) {
    for (uint32_t i = 0; i < world->targets.count; i++) aim(world, &world->targets.items[i]);
    for (uint32_t i = 0; i < world->moving_kinematics.count; i++) wake_riders(world, world->moving_kinematics.items[i]);
}

static void arrive(World *world, const MoveTarget *target) {
    uint32_t index = target->body;
    Body *body = body_at(world, index);
    body_place(body, target->position, target->rotation);
    body->velocity.linear = body->velocity.angular = (Vec3){0, 0, 0};
    kinematic_drop_target(world, index);
    kinematic_review(world, index);
}

static void advance(World *world, uint32_t index, Worker *worker) {
    Body *body = body_at(world, index);
    float tick = (float)world_tick_seconds(world);
    Vec3 travel = vec_scale(body->velocity.linear, tick), turn = vec_scale(body->velocity.angular, tick);
    Quat rotation = body->attitude.rotation;
    if (!vec_is_zero(turn)) rotation = quat_normalize(quat_multiply(quat_from_turn(turn), rotation));
    body_carry(body, travel, rotation);
    world->odometers.items[index] += vec_length(travel) + vec_length(turn) * body->turn_reach;

    if (detail_at(world, index)->target != NONE) {
        MoveTarget *target = &world->targets.items[detail_at(world, index)->target];
        if (arrives_this_tick(world, target)) {
            arrive(world, target);
        } else {
            target->seconds -= world_tick_seconds(world);
        }
    }
    colliders_follow(world, index, travel, &worker->escaped);
    if (!world_bounds_hold(world, body->position)) worker_note_stray(worker, index, EVENT_OUT_OF_BOUNDS);
    body_note_change(world, index);
}

void kinematics_advance(World *world, Worker *worker) {
    // Backwards, since a body that arrives leaves the list.
    for (uint32_t i = world->moving_kinematics.count; i-- > 0;)
        advance(world, world->moving_kinematics.items[i], worker);
}
