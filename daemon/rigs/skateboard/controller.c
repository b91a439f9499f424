// The controller's states: when each is entered and left, and its clocks.
#include "daemon/rigs/skateboard/sight.h"
#include "daemon/rigs/skateboard/situation.h"

// Of a wheel's radius: one that is no higher than this still counts as on the ground, as on a wall that bears no load.
#define SKIP_HEIGHT 0.25F
// s after a jump in which ground that it is moving away from is no landing.
#define TAKE_OFF_TIME 0.2F
// s over which the blows of one crash are added up.
#define CRASH_TIME 0.1F
// Of its mass: what meets a blow on a standing body, such as one at the chest. The rest swings on.
#define STRUCK_SHARE 0.5F
// It is overturned once it has lain at this many rad to the ground, or has been stuck off the ground, for so many s.
#define OVERTURNED_TILT 1.0F
#define OVERTURNED_TIME 0.3F
#define STUCK_SPEED 0.3F
// s for which a board must stand on its wheels to recover.
#define RECOVERY_TIME 1.0F
// m/s backward at which it is fakie, until it has slowed to a third of that.
#define FAKIE_SPEED 0.3F
// m/s²: more than friction gives, so it was a blow.
#define MOST_DRAG 15.0F

ControllerSettings controller_default_settings(void) {
    return (ControllerSettings){.push_speed = 6,
                                .push_acceleration = 3,
                                .push_time = 0.4F,
                                .push_interval = 0.8F,
                                .brake_deceleration = 3,
                                .slide_angle = 1.3F,
                                .manual_angle = 0.2F,
                                .pump_height = 0.4F,
                                .min_jump_height = 0.15F,
                                .max_jump_height = 0.9F,
                                .jump_grace = 0.15F,
                                .wall_jump_speed = 2.5F,
                                .spin_rate = 8,
                                .level_rate = 4,
                                .vert_angle = 1.3F,
                                .max_landing_tilt = 0.7F,
                                .max_landing_yaw = 0.8F,
                                .max_landing_speed = 7,
                                .crash_speed = 3};
}

void ride_events_add(RideEvents *events, RideEvent event) {
    if (events->count < sizeof events->items / sizeof *events->items) events->items[events->count++] = event;
}

// Entry and exit

void controller_set_move(Controller *controller, RideMove move) {
    if (move != controller->move) controller->clocks.move = 0;
    controller->move = move;
}

static void leave_state(Controller *controller) {
    controller->memory.trouble = 0;
    controller_set_move(controller, MOVE_NONE);
    controller->forecast = (Forecast){0};
    controller->vert = false;
}

void controller_enter(Controller *controller, RideState state, RideCause cause, RideEvents *events) {
    ride_events_add(events, (RideEvent){RIDE_EVENT_STATE, controller->state, state, .cause = cause});
    leave_state(controller);
    controller->state = state;
    controller->cause = cause;
    controller->clocks.state = 0;
    switch (state) {
    case RIDE_GROUND:
        controller->memory.unsupported = 0;
        controller_set_move(controller, MOVE_COAST);
        break;
    case RIDE_AIR:
        controller->clocks.air = controller->memory.unsupported;
        controller->memory.spin = 0;
        break;
    case RIDE_WIPEOUT: controller->memory.jump_wait = controller->memory.lost_speed = 0; break;
    }
}

void controller_restart(Controller *controller, RideState state, const Feedback *feedback, RideEvents *events) {
    if (events && state != controller->state)
        ride_events_add(events, (RideEvent){RIDE_EVENT_STATE, controller->state, state, .cause = CAUSE_RESET});
    *controller = (Controller){
        .mode = controller->mode,
        .state = state,
        .cause = CAUSE_RESET,
        .move = state == RIDE_GROUND ? MOVE_COAST : MOVE_NONE,
        .settings = controller->settings,
        .input = controller->input,
        .clocks = {.since_push = CLOCK_MOST, .since_jump = CLOCK_MOST, .since_landing = CLOCK_MOST},
        .fakie = feedback->speed < -FAKIE_SPEED,
        .speed = feedback->speed,
        .memory = {.velocity = feedback->velocity,
                   .top = feedback->normal,
                   .jump_sequence = controller->input.jump_sequence},
    };
}

static void run_clock(float *clock, float tick) {
    *clock = float_min(*clock + tick, CLOCK_MOST);
}

void controller_run_clocks(Controller *controller, float tick) {
    ControllerClocks *clocks = &controller->clocks;
    run_clock(&clocks->state, tick);
    run_clock(&clocks->move, tick);
    run_clock(&clocks->since_push, tick);
    run_clock(&clocks->since_jump, tick);
    run_clock(&clocks->since_landing, tick);
    if (controller->state == RIDE_AIR) run_clock(&clocks->air, tick);
}

// Whether this has now held for so long.
static bool has_lasted(float *clock, bool holds, float time, float tick) {
    if (!holds) *clock = 0;
    if (holds) run_clock(clock, tick);
    return *clock > time;
}

// What each state looks out for

static bool is_supported(const Situation *now) {
    const Feedback *feedback = now->feedback;
    for (const WheelFeedback *wheel = feedback->wheels; wheel < feedback->wheels + BOARD_WHEELS; wheel++)
        if (wheel->ground && wheel->gap <= SKIP_HEIGHT * now->board->def.wheel.radius) return true;
    return feedback->ground != 0;
}

// m/s that the last tick's contacts took from the rider where they struck it. The ground under a foot is no blow.
static float blow_on_rider(const Situation *now) {
    Sight sight = {now->world, now->board, now->ensemble.bodies, now->ensemble.count};
    Vec3 impulse = {0, 0, 0};
    for (uint32_t i = 0; now->rider && i < now->rider->bones.count; i++) {
        BodyId bone = now->rider->bones.items[i].body;
        if (!body_exists(now->world, bone)) continue;
        Touch touches[8];
        uint32_t count = body_touches_from(now->world, bone, 0, touches, COUNT_OF(touches));
        for (uint32_t k = 0; k < count && k < COUNT_OF(touches); k++)
            if (sight_is_foreign(&sight, touches[k].b))
                impulse = vec_add_scaled(impulse, touches[k].normal, touches[k].impulse);
    }
    return vec_length(vec_across(impulse, now->top)) / (STRUCK_SHARE * (float)now->ensemble.whole.mass);
}

// It goes by the speed that the board itself loses, or the rider. A rider's momentum carries the whole on, and leaning
// on a wall gives impulses without end.
static bool has_crashed(Controller *controller, const Situation *now) {
    const Feedback *feedback = now->feedback;
    float taken = vec_dot(vec_across(feedback->blow_normal, now->top), feedback->acceleration) * now->tick;
    float *lost = &controller->memory.lost_speed;
    *lost = *lost * CRASH_TIME / (CRASH_TIME + now->tick) +
            float_max(float_clamp(taken, 0, feedback->blow / now->ensemble.board_mass), blow_on_rider(now));
    if (*lost < 1e-3F) *lost = 0;
    return *lost > controller->settings.crash_speed;
}

static void sense_ground(Controller *controller, const Situation *now, RideEvents *events) {
    ControllerMemory *memory = &controller->memory;
    bool tipped = now->feedback->ground && angle_between(now->top, now->feedback->normal) > OVERTURNED_TILT;
    if (has_lasted(&memory->trouble, tipped, OVERTURNED_TIME, now->tick)) {
        controller_enter(controller, RIDE_WIPEOUT, CAUSE_OVERTURNED, events);
    } else if (has_lasted(&memory->unsupported, !is_supported(now), SKIP_TIME, now->tick)) {
        controller_enter(controller, RIDE_AIR, CAUSE_LEFT_GROUND, events);
        forecast_take_off(controller, now);
    } else if (controller->mode == CONTROLLER_OBSERVE && now->feedback->ground) {
        controller_set_move(controller, ground_is_grind(now->feedback) ? MOVE_GRIND : MOVE_COAST);
    }
}

// It is taken from before they met, since the ground soon flattens a board. `approach` is its velocity against that.
static Landing measure_landing(const Controller *controller, const Situation *now, Vec3 approach) {
    Vec3 normal = now->feedback->normal, along = vec_across(approach, normal);
    float yaw = vec_length(along) < WALKING_SPEED ? 0 : angle_between(vec_across(now->nose, normal), along);
    return (Landing){angle_between(controller->memory.top, normal), float_min(yaw, PI - yaw),
                     float_max(-vec_dot(approach, normal), 0), controller->clocks.air, controller->memory.spin};
}

// A board may come down across its travel if it means to slide, or if its wheels are not what it lands on.
static RideCause judge_landing(const Controller *controller, const Situation *now) {
    const Landing *landing = &controller->landing;
    const ControllerSettings *limits = &controller->settings;
    bool may_slide = controller->input.slide != 0 || ground_is_grind(now->feedback);
    if (landing->tilt > limits->max_landing_tilt) return CAUSE_BAD_TILT;
    if (landing->yaw > limits->max_landing_yaw && !may_slide) return CAUSE_BAD_HEADING;
    return landing->speed > limits->max_landing_speed ? CAUSE_HARD_LANDING : CAUSE_LANDED;
}

static void land(Controller *controller, const Situation *now, Vec3 approach, RideEvents *events) {
    controller->landing = measure_landing(controller, now, approach);
    controller->clocks.since_landing = 0;
    RideCause cause = judge_landing(controller, now);
    ride_events_add(events, (RideEvent){RIDE_EVENT_LAND, .cause = cause, .landing = controller->landing});
    controller_enter(controller, cause == CAUSE_LANDED ? RIDE_GROUND : RIDE_WIPEOUT, cause, events);
}

static void sense_air(Controller *controller, const Situation *now, RideEvents *events) {
    const Feedback *feedback = now->feedback;
    ControllerMemory *memory = &controller->memory;
    float turned = now->yaw_rate * now->tick;
    memory->spin = float_clamp(memory->spin + turned, -CLOCK_MOST, CLOCK_MOST);
    Vec3 approach = vec_sub(vec_add_scaled(memory->velocity, now->gravity, now->tick / 2), feedback->ground_velocity);
    bool taking_off = controller->clocks.since_jump < TAKE_OFF_TIME && vec_dot(now->travel, feedback->normal) > 0;
    bool stuck = feedback->touching && vec_length(feedback->velocity) < STUCK_SPEED;
    if (feedback->ground && !taking_off)
        land(controller, now, approach, events);
    else if (has_lasted(&memory->trouble, stuck, OVERTURNED_TIME, now->tick))
        controller_enter(controller, RIDE_WIPEOUT, CAUSE_OVERTURNED, events);
}

static void sense_motion(Controller *controller, const Situation *now) {
    ControllerMemory *memory = &controller->memory;
    Vec3 acceleration = vec_scale(vec_sub(now->ensemble.whole.velocity, memory->velocity), 1 / now->tick);
    Vec3 drag = vec_across(vec_sub(acceleration, now->gravity), now->feedback->normal);
    memory->drag = now->feedback->ground ? vec_within(drag, MOST_DRAG) : (Vec3){0, 0, 0};
    memory->velocity = now->ensemble.whole.velocity;
    memory->top = now->top;
    controller->speed = vec_dot(now->travel, now->nose);
    if (controller->move != MOVE_SLIDE)
        controller->fakie =
            float_max(controller->speed, now->feedback->speed) < (controller->fakie ? -FAKIE_SPEED / 3 : -FAKIE_SPEED);
}

void controller_sense(Controller *controller, const Situation *now, bool lost_rider, RideEvents *events) {
    if (controller->state == RIDE_WIPEOUT) {
        bool stands = now->feedback->wheels_down == BOARD_WHEELS && !lost_rider;
        // One that has fallen asleep on its wheels will stand for as long as it takes.
        if (has_lasted(&controller->memory.trouble, stands, now->feedback->asleep ? 0 : RECOVERY_TIME, now->tick))
            controller_enter(controller, RIDE_GROUND, CAUSE_RECOVERED, events);
    } else if (has_crashed(controller, now)) {
        controller_enter(controller, RIDE_WIPEOUT, CAUSE_CRASH, events);
    } else if (controller->state == RIDE_GROUND) {
        sense_ground(controller, now, events);
    } else {
        sense_air(controller, now, events);
    }
    sense_motion(controller, now);
    if (controller->state == RIDE_AIR) forecast_update(controller, now);
}
