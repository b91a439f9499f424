// The moves on the ground.
#include "daemon/rigs/gravity.h"
#include "daemon/rigs/skateboard/situation.h"

// m/s: a brake has stopped a board that is slower than this, and a grind is over.
#define STOPPED_SPEED 0.01F
#define STALLED_SPEED 0.3F
// m/s²: a brake leaves a slope that gives less than this to the wheels' own resistance, so that the board can sleep.
#define LEAST_HOLD 0.05F
// A truck is kept over its rail by a critically damped spring of so many rad/s, with up to so many m/s².
#define LOCK_FREQUENCY 15.0F
#define MOST_LOCK 6.0F
// No foot can push in a hollow that is tighter than so many 1/m, or in a carve of over so many m/s².
#define MOST_PUSH_CURVATURE 0.1F
#define MOST_PUSH_CORNERING 4.5F
// m/s that a powerslide needs to begin.
#define SLIDING_SPEED 2.0F
// rad/s at which the deck is swung into a slide, and levelled in a grind. A slow board is swung at no more than so
// many rad for each m that it goes, or its wheels would grip and be walked along.
#define SLIDE_RATE 6.0F
#define SLIDE_CURVATURE 2.0F
#define GRIND_RATE 1.5F
// A manual gives way by so many rad under the steadying torque, and is reached with this time constant, in s.
#define MANUAL_GIVE 0.005F
#define MANUAL_TIME 0.1F
// A slide is over once its length is within so many rad of its travel, and it swings at under so many rad/s.
#define GRIP_ANGLE 0.1F
#define GRIP_SWING 0.7F
// On ground that is steeper than this, in rad, a turn that nobody is steering dies away in so many s.
#define STEEP_SLOPE 0.5F
#define STEADYING_TIME 0.02F
// Ground that is so many of a wheel's radii below it, and level with the other truck's by this cosine, is a step down.
#define STEP_DEPTH 2.0F
#define STEP_COSINE 0.999F
// rad/s at which the end that hangs over one would sink under the whole steadying torque.
#define SINKING_RATE 0.2F
// The sine of the angle past upright at which a wall lets it fall.
#define OVERHANG 0.1F
// Of spin_rate: that of a turn on one truck.
#define KICKTURN_SHARE 0.4F
// m/s²: the centripetal load under which legs can no longer lift.
#define MOST_PUMP_LOAD 50.0F
// rad: a shorter swing leaves no time for a whole lift.
#define LEAST_SWING 0.5F

static bool just_landed(const Controller *controller) {
    return controller->cause == CAUSE_LANDED && controller->clocks.state == 0;
}

static bool is_steep(const World *world, const Feedback *feedback) {
    return !feedback->asleep && angle_between(feedback->normal, world_up(world)) > STEEP_SLOPE;
}

// The leading truck has run off a ledge, and the other is still on it.
static bool is_leaving_ledge(const BoardDef *def, const Feedback *feedback) {
    if (fabsf(feedback->speed) < WALKING_SPEED || feedback->wheels_down == 0) return false;
    const WheelFeedback *leading = &feedback->wheels[feedback->speed > 0 ? 0 : BOARD_WHEELS / 2];
    for (const WheelFeedback *wheel = leading; wheel < leading + BOARD_WHEELS / 2; wheel++) {
        bool is_step =
            wheel->gap > STEP_DEPTH * def->wheel.radius && vec_dot(wheel->normal, feedback->normal) > STEP_COSINE;
        if (wheel->ground && !is_step) return false;
    }
    return true;
}

bool ground_is_idle(const World *world, const Controller *controller, const BoardDef *def, const Feedback *feedback) {
    const ControllerInput *input = &controller->input;
    bool asked = input->push != 0 || input->brake != 0 || input->slide != 0 || input->manual != 0 || input->pump != 0;
    return !asked && controller->move == MOVE_COAST && !just_landed(controller) && !ground_is_grind(feedback) &&
           !is_steep(world, feedback) && !is_leaving_ledge(def, feedback);
}

static bool is_on_truck(const Feedback *feedback) {
    return feedback->grounded & (1U << PART_FRONT_TRUCK | 1U << PART_REAR_TRUCK);
}

// A wheel may rub on the rail that its truck is on.
bool ground_is_grind(const Feedback *feedback) {
    return is_on_truck(feedback) || (feedback->ground && feedback->wheels_down == 0);
}

// Along the ground, and toward the end that leads.
static Vec3 heading_of(const Controller *controller, const Situation *now) {
    return vec_scale(vec_normalize(vec_across(now->nose, now->feedback->normal)), controller->fakie ? -1 : 1);
}

// From its travel to its leading end; positive is to the left.
static float slip_of(const Controller *controller, const Situation *now) {
    Vec3 heading = heading_of(controller, now);
    return angle_of(vec_dot(vec_cross(now->travel, heading), now->feedback->normal), vec_dot(now->travel, heading));
}

// A slide goes on until the board is straight again, and a landing that is askew begins one.
static bool is_sliding(const Controller *controller, const Situation *now) {
    float speed = vec_length(vec_across(now->travel, now->feedback->normal));
    if (controller->input.slide != 0 && speed > (controller->move == MOVE_SLIDE ? STALLED_SPEED : SLIDING_SPEED))
        return true;
    if (speed < WALKING_SPEED) return false;
    if (controller->move != MOVE_SLIDE && !just_landed(controller)) return false;
    float swing = vec_dot(now->ensemble.whole.angular_velocity, now->feedback->normal);
    return fabsf(slip_of(controller, now)) > GRIP_ANGLE || fabsf(swing) > GRIP_SWING;
}

// It goes by the turn that is asked for, so that no stroke begins as it swings from one carve into the other.
static bool can_push(const Situation *now) {
    const BoardDef *def = &now->board->def;
    float speed = now->feedback->speed;
    float tilt = steering_wanted_tilt(def, now->steering_spec, now->steering_input, speed, now->steering->backward);
    return fabsf(board_curvature_of_tilt(def, tilt)) * speed * speed < MOST_PUSH_CORNERING &&
           ground_curvature(now->feedback, now->nose, def->truck.wheelbase) < MOST_PUSH_CURVATURE &&
           !is_steep(now->world, now->feedback);
}

static RideMove choose_move(const Controller *controller, const Situation *now) {
    const ControllerInput *input = &controller->input;
    bool was_grinding = controller->move == MOVE_GRIND && !now->feedback->ground;
    if (ground_is_grind(now->feedback) || was_grinding) return MOVE_GRIND;
    if (is_sliding(controller, now)) return MOVE_SLIDE;
    if (input->brake > 0) return MOVE_BRAKE;
    if (input->manual != 0) return MOVE_MANUAL;
    bool in_stroke =
        controller->move == MOVE_PUSH && controller->clocks.since_push < controller->settings.push_interval;
    if ((input->push > 0 || in_stroke) && can_push(now)) return MOVE_PUSH;
    return input->pump > 0 ? MOVE_PUMP : MOVE_COAST;
}

// Changes its speed along its heading at this rate, wheels and all.
static void drive(const Controller *controller, const Situation *now, float acceleration, Effort *effort) {
    float share = 1 + now->ensemble.rolling_mass / (float)now->ensemble.whole.mass;
    effort->acceleration = vec_scale(heading_of(controller, now), acceleration * share);
}

// What a foot can give, against what it gives on level ground.
static float footing_of(const Situation *now) {
    return float_max(vec_dot(now->feedback->normal, now->up), 0);
}

static void push(Controller *controller, const Situation *now, Effort *effort) {
    const ControllerSettings *settings = &controller->settings;
    float *clock = &controller->clocks.since_push;
    float lack = settings->push_speed - vec_dot(now->travel, heading_of(controller, now));
    if (*clock > settings->push_interval - now->tick / 2 && controller->input.push > 0 && lack > 0) *clock = 0;
    float of_tick = float_clamp((settings->push_time - *clock) / now->tick, 0, 1);
    float most = controller->input.push * settings->push_acceleration * footing_of(now) * of_tick;
    drive(controller, now, float_clamp(lack / now->tick, 0, most), effort);
}

// It is friction: it stops the board and holds it, and never turns it back.
static void brake(const Controller *controller, const Situation *now, Effort *effort) {
    Vec3 heading = heading_of(controller, now);
    float speed = vec_dot(now->travel, heading), slope = vec_dot(now->gravity, heading);
    if (fabsf(speed) < STOPPED_SPEED && fabsf(slope) < LEAST_HOLD) return;
    float most = controller->input.brake * controller->settings.brake_deceleration * footing_of(now);
    float mass = (float)now->ensemble.whole.mass, pull = slope * mass / (mass + now->ensemble.rolling_mass);
    drive(controller, now, float_clamp(-speed / now->tick - pull, -most, most), effort);
}

float ground_curvature(const Feedback *feedback, Vec3 nose, float wheelbase) {
    Vec3 spread = {0, 0, 0};
    for (uint32_t i = 0; i < BOARD_WHEELS; i++) {
        if (!feedback->wheels[i].ground) return 0;
        spread = vec_add_scaled(spread, feedback->wheels[i].normal, i < BOARD_WHEELS / 2 ? -0.5F : 0.5F);
    }
    return vec_dot(spread, nose) / wheelbase;
}

// The slope at which it would stall if the curve went on as it is, up to a right angle.
static float swing_of(const Situation *now, float curvature, float speed) {
    float gravity = vec_length(now->gravity), left = -vec_dot(now->gravity, now->top) - speed * speed * curvature / 2;
    if (left <= 0) return PI / 2;
    return float_max(angle_of(sqrtf(float_max(gravity * gravity - left * left, 0)), left), LEAST_SWING);
}

// A transition turns the board at w = curvature × speed, and so loads the legs with w × speed for each kg. They lift
// that by pump_height over the whole swing, and their power, over the speed, is the acceleration. Where the ground is
// flat there is no such load, and no gain.
static void pump(const Controller *controller, const Situation *now, Effort *effort) {
    float curvature = ground_curvature(now->feedback, now->nose, now->board->def.truck.wheelbase);
    if (curvature <= 0 || now->feedback->wheels_down == 0) return;
    float speed = fabsf(now->feedback->speed), turning = curvature * speed, strain = turning * speed / MOST_PUMP_LOAD;
    float lift = controller->input.pump * controller->settings.pump_height * float_max(1 - strain * strain, 0);
    float acceleration = lift / swing_of(now, curvature, speed) * turning * turning;
    if (speed < STALLED_SPEED) return;
    effort->acceleration = vec_scale(now->nose, now->feedback->speed < 0 ? -acceleration : acceleration);
}

// The whole's weight, on a lever as long as the wheelbase. That is twice what tips it or skids it. More would only
// knock a light board about.
static float steadying_torque(const Situation *now) {
    const BoardDef *def = &now->board->def;
    float weight = float_max((float)now->ensemble.whole.mass * EARTH_GRAVITY, now->feedback->load);
    return float_min(weight * def->truck.wheelbase, def->steady_strength);
}

static float steadying_share(const Situation *now) {
    float strength = now->board->def.steady_strength;
    return strength > 0 ? steadying_torque(now) / strength : 0;
}

static bool hangs_over_edge(const Feedback *feedback) {
    for (uint32_t i = 0; i < BOARD_WHEELS; i++)
        if (!feedback->wheels[i].ground) return true;
    return false;
}

// Near the top of a wall the wheels have too little load to grip. The board would slew round as it stalls or, half over
// the lip, tip onto that. This is a damper and no more, so it cannot add energy.
static void hold_heading(const Controller *controller, const Situation *now, Effort *effort) {
    const Bulk *whole = &now->ensemble.whole;
    bool rests = vec_length(now->travel) < STOPPED_SPEED && vec_length(whole->angular_velocity) < STOPPED_SPEED;
    if (rests || !is_steep(now->world, now->feedback)) return;
    bool at_lip = is_wall(controller, now, now->top) && hangs_over_edge(now->feedback);
    Vec3 axes = at_lip ? (Vec3){1, 1, 1} : (Vec3){0, now->steering->tilt == 0 ? 1 : 0, 0};
    effort->steadies = !vec_is_zero(axes);
    effort->aim = (DeckAim){now->deck.rotation, .shares = vec_scale(axes, steadying_share(now)),
                            .damping = vec_dot(now->top, mat_apply(whole->inertia, now->top)) / STEADYING_TIME};
}

// As a skater leans on the tail, so that the nose does not dive. It is a damper, so it cannot add energy.
// An end that was raised on purpose, as in a manual, is left to come down.
static void hold_nose_up(const Situation *now, Effort *effort) {
    float rise = vec_dot(now->nose, now->feedback->normal) * copysignf(1, now->feedback->speed);
    if (rise > MANUAL_GIVE || !is_leaving_ledge(&now->board->def, now->feedback)) return;
    effort->steadies = true;
    effort->aim = (DeckAim){now->deck.rotation, .shares = {steadying_share(now), 0, 0},
                            .damping = steadying_torque(now) / SINKING_RATE};
}

// On a wall nothing presses it on, and a rider's least sway would carry it off. This too only takes speed away.
static void hug_wall(const Controller *controller, const Situation *now, Effort *effort) {
    Vec3 normal = now->feedback->normal;
    float outward = vec_dot(now->travel, normal);
    if (outward < STOPPED_SPEED || !is_wall(controller, now, normal) || vec_dot(normal, now->up) < -OVERHANG) return;
    float pull = float_min(outward / float_max(STEADYING_TIME, now->tick), MOST_GUIDANCE);
    effort->acceleration = vec_add_scaled(effort->acceleration, normal, -pull);
}

// On one truck the wheels no longer steer, so the drive turns the deck as they would have, and as `spin` asks.
static void manual(const Controller *controller, const Situation *now, Effort *effort) {
    const ControllerInput *input = &controller->input;
    float rate = board_curvature_of_tilt(&now->board->def, now->steering->tilt) * controller->speed +
                 input->spin * controller->settings.spin_rate * KICKTURN_SHARE;
    Quat flat = rotation_facing(now->nose, now->feedback->normal);
    Quat turned = quat_multiply(flat, quat_from_turn((Vec3){0, rate * now->tick / 2, 0}));
    Quat raised = quat_from_turn((Vec3){-input->manual * controller->settings.manual_angle, 0, 0});
    effort->steadies = true;
    float stiffness = steadying_torque(now) / MANUAL_GIVE;
    effort->aim = (DeckAim){quat_normalize(quat_multiply(turned, raised)), quat_unrotate(raised, (Vec3){0, rate, 0}),
                            vec_scale((Vec3){1, 1, 0}, steadying_share(now)), .stiffness = stiffness,
                            .damping = stiffness * MANUAL_TIME};
}

// Friction acts at the wheels or the trucks, far below a rider's centre of mass, and would throw it over them. So what
// the last tick had of it is taken off the deck and shared by all, which is a couple and adds no force.
static void share_drag(const Controller *controller, const Situation *now, Effort *effort) {
    Vec3 drag = controller->memory.drag;
    effort->acceleration = drag;
    effort->deck_force = vec_scale(drag, -(float)now->ensemble.whole.mass);
}

// The wheels' own friction slows it. The part of that which would bend its path is met by a force across its travel,
// which does no work.
static void slide(const Controller *controller, const Situation *now, Effort *effort) {
    Vec3 normal = now->feedback->normal, way = vec_normalize(vec_across(now->travel, normal));
    Vec3 side = vec_cross(normal, way);
    if (now->rider) share_drag(controller, now, effort);
    effort->acceleration = vec_add_scaled(effort->acceleration, side, -vec_dot(controller->memory.drag, side));
    Quat straight = rotation_facing(vec_scale(way, controller->fakie ? -1 : 1), normal);
    Quat swung = quat_from_turn((Vec3){0, controller->input.slide * controller->settings.slide_angle, 0});
    effort->steadies = true;
    effort->aim = (DeckAim){quat_normalize(quat_multiply(straight, swung)),
                            .shares = vec_scale((Vec3){0, 1, 1}, steadying_share(now)),
                            .max_speed = float_min(SLIDE_CURVATURE * vec_length(now->travel), SLIDE_RATE)};
}

// A hanger that slides along a rail has no grip across it, and would drift until a wheel caught.
static void lock_on_rail(const Situation *now, Effort *effort) {
    const Feedback *feedback = now->feedback;
    float drift = vec_dot(vec_sub(feedback->velocity, feedback->ground_velocity), now->left);
    if (!is_on_truck(feedback) || 2 * fabsf(drift) > fabsf(feedback->speed)) return;
    float frequency = float_min(LOCK_FREQUENCY, 0.4F / now->tick);
    float offset = vec_dot(position_sub(feedback->point, now->deck.position), now->left);
    float pull = float_clamp(frequency * (frequency * offset - 2 * drift), -MOST_LOCK, MOST_LOCK);
    effort->acceleration = vec_add_scaled(effort->acceleration, now->left, pull);
}

// The deck is kept on its heading, and level across the rail. One that has stalled is left to tip, or to sleep.
static void grind(const Controller *controller, const Situation *now, Effort *effort) {
    Vec3 way = vec_across(now->travel, now->feedback->normal);
    if (vec_length(way) < STALLED_SPEED || angle_between(now->top, now->up) > controller->settings.max_landing_tilt)
        return;
    Vec3 top = vec_normalize(vec_across(now->up, vec_normalize(way)));
    if (vec_is_zero(top)) return;
    if (now->rider) share_drag(controller, now, effort);
    lock_on_rail(now, effort);
    effort->steadies = true;
    effort->aim = (DeckAim){rotation_facing(now->nose, top), .shares = vec_scale((Vec3){1, 1, 1}, steadying_share(now)),
                            .max_speed = GRIND_RATE};
}

void ground_plan(Controller *controller, const Situation *now, Effort *effort) {
    controller_set_move(controller, choose_move(controller, now));
    switch (controller->move) {
    case MOVE_PUSH: push(controller, now, effort); break;
    case MOVE_BRAKE: brake(controller, now, effort); break;
    case MOVE_SLIDE: slide(controller, now, effort); break;
    case MOVE_MANUAL: manual(controller, now, effort); break;
    case MOVE_PUMP: pump(controller, now, effort); break;
    case MOVE_GRIND: grind(controller, now, effort); break;
    case MOVE_NONE:
    case MOVE_COAST: break;
    }
    if (!effort->steadies) hold_heading(controller, now, effort);
    if (!effort->steadies) hold_nose_up(now, effort);
    hug_wall(controller, now, effort);
}
