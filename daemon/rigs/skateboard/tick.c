// A skateboard's tick.
#include "daemon/rigs/skateboard/situation.h"

static bool has_wiped_out(const Controller *controller) {
    return controller->mode == CONTROLLER_ACTIVE && controller->state == RIDE_WIPEOUT;
}

// Before a step

static void steer(World *world, Skateboard *skateboard) {
    SteeringInput input = skateboard->steering_input;
    if (has_wiped_out(&skateboard->controller)) input.turn = input.hard_turn = input.balance = 0;
    Steering before = skateboard->steering;
    steering_plan(world, &skateboard->board, &skateboard->feedback, &skateboard->steering_spec, &input,
                  &skateboard->steering);
    bool is_steady =
        before.twists[0] == skateboard->steering.twists[0] && before.twists[1] == skateboard->steering.twists[1];
    if (!is_steady || !skateboard->feedback.asleep) steering_act(world, &skateboard->board, &skateboard->steering);
}

static bool is_busy(const World *world, const Skateboard *skateboard) {
    const Controller *controller = &skateboard->controller;
    if (controller->state != RIDE_GROUND) return controller->state == RIDE_AIR;
    return !ground_is_idle(world, controller, &skateboard->board.def, &skateboard->feedback);
}

// Returns what that adds to the velocity of the whole.
static Vec3 exert(World *world, const Situation *now, const Effort *effort) {
    ensemble_kick(world, &now->ensemble, effort->kick);
    ensemble_accelerate(world, &now->ensemble, effort->acceleration, effort->turning);
    if (!vec_is_zero(effort->deck_force))
        body_hold_force(world, now->board->bodies[PART_DECK], effort->deck_force, NULL, (Vec3){0, 0, 0}, 0);
    Vec3 net = vec_add_scaled(effort->acceleration, effort->deck_force, 1 / (float)now->ensemble.whole.mass);
    return vec_add_scaled(effort->kick, net, now->tick);
}

static void control(World *world, Skateboard *skateboard, const Ragdoll *ragdoll) {
    Controller *controller = &skateboard->controller;
    bool jumps = jump_is_due(controller, 1 / world_settings(world)->tick_rate);
    if (controller->mode != CONTROLLER_ACTIVE) return;
    bool busy = jumps || is_busy(world, skateboard);
    if (!busy && skateboard->feedback.asleep) return;
    Effort effort = {0};
    Situation now;
    if (busy && situation_see(world, skateboard, ragdoll, &now)) {
        if (jumps) jump_plan(controller, &now, &effort, &skateboard->events);
        if (controller->state == RIDE_GROUND) ground_plan(controller, &now, &effort);
        if (controller->state == RIDE_AIR) air_plan(controller, &now, &effort);
        controller->memory.velocity = vec_add(now.ensemble.whole.velocity, exert(world, &now, &effort));
    }
    board_steady(world, &skateboard->board, effort.steadies ? &effort.aim : NULL);
}

void skateboard_act(World *world, Skateboard *skateboard, Ragdoll *ragdoll) {
    feedback_set_drag(world, &skateboard->board, has_wiped_out(&skateboard->controller), &skateboard->feedback);
    steer(world, skateboard);
    if (skateboard->controller.mode != CONTROLLER_NONE) control(world, skateboard, ragdoll);
    if (!ragdoll || !skateboard->rider.mounted) return;
    RiderInput pose = posture_plan(world, skateboard);
    rider_act(world, &skateboard->board, ragdoll, &pose, &skateboard->rider);
}

// After it

static void feel(const World *world, Skateboard *skateboard, const Ragdoll *ragdoll) {
    BodyId bones[RAGDOLL_MAX_BONES];
    uint32_t count = ragdoll && skateboard->rider.mounted ? ragdoll->bones.count : 0;
    for (uint32_t i = 0; i < count; i++) bones[i] = ragdoll->bones.items[i].body;
    feedback_read(world, &skateboard->board, &skateboard->feedback_settings, count ? bones : NULL, count,
                  &skateboard->feedback);
}

void skateboard_sense(const World *world, Skateboard *skateboard, const Ragdoll *ragdoll) {
    Controller *controller = &skateboard->controller;
    bool was_asleep = skateboard->feedback.asleep, mounted = skateboard->rider.mounted;
    feel(world, skateboard, ragdoll);
    bool still = was_asleep && skateboard->feedback.asleep;
    bool fell = mounted && rider_has_fallen(world, &skateboard->board, ragdoll, &skateboard->rider);
    if (controller->mode != CONTROLLER_NONE) {
        controller_run_clocks(controller, 1 / world_settings(world)->tick_rate);
        Situation now;
        if ((!still || controller->state == RIDE_WIPEOUT) && situation_see(world, skateboard, ragdoll, &now))
            controller_sense(controller, &now, skateboard->has_rider && !mounted, &skateboard->events);
        if (fell && controller->state != RIDE_WIPEOUT)
            controller_enter(controller, RIDE_WIPEOUT, CAUSE_RIDER_FELL, &skateboard->events);
    }
    skateboard->throw_due = fell || (mounted && has_wiped_out(controller));
}

void skateboard_throw(World *world, Skateboard *skateboard, Ragdoll *ragdoll) {
    const Controller *controller = &skateboard->controller;
    RideEvent event = {RIDE_EVENT_THROWN, .cause = has_wiped_out(controller) ? controller->cause : CAUSE_RIDER_FELL,
                       .speed = ragdoll ? vec_length(ragdoll_velocity(world, ragdoll)) : 0};
    ride_events_add(&skateboard->events, event);
    rider_dismount(world, &skateboard->board, ragdoll, RAGDOLL_LIMP, &skateboard->rider);
    skateboard->throw_due = false;
}
