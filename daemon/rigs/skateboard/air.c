// In the air: spinning, levelling toward the landing, and staying over a vert ramp.
#include "daemon/rigs/skateboard/situation.h"

// rad/s²: the fastest that it changes its spin.
#define MOST_TURNING 60.0F
// rad/s: a spin that is this near to what is wanted is left alone, so that a board that floats can sleep.
#define SPIN_TOLERANCE 1e-3F
// It levels out with a time constant of this share of what is left of its flight, kept between these, in s.
#define LEVEL_SHARE 0.25F
#define QUICKEST_LEVELLING 0.07F
#define SLOWEST_LEVELLING 0.25F
// A vert air keeps the nearest wheel clear of the lip by this share of its radius, and, since a rider's legs move, by
// this share of the way to the centre of mass.
#define LIP_CLEARANCE 0.5F
#define LEG_CLEARANCE 0.04F
// That gap is closed with this time constant in s, at up to so many m/s.
#define DRIFT_TIME 0.15F
#define MOST_DRIFT 0.5F

// It does not turn its wheels to a wall, unless they already face that.
static Vec3 wanted_top(const Controller *controller, const Situation *now) {
    const Forecast *forecast = &controller->forecast;
    if (!forecast->body) return now->up;
    bool faces = angle_between(now->top, forecast->normal) <= controller->settings.max_landing_tilt;
    return controller->vert || faces || !is_wall(controller, now, forecast->normal) ? forecast->normal : now->up;
}

static float time_to_level(const Situation *now, float left) {
    return float_max(float_clamp(left * LEVEL_SHARE, QUICKEST_LEVELLING, SLOWEST_LEVELLING), 2 * now->tick);
}

// Over a ramp it is quick, since it is then never far from the wall.
static Vec3 levelling_spin(const Controller *controller, const Situation *now) {
    float time = time_to_level(now, controller->vert ? 0 : controller->forecast.time);
    Vec3 turn = quat_to_turn(quat_between(now->top, wanted_top(controller, now)));
    return vec_within(vec_scale(turn, 1 / time), controller->settings.level_rate);
}

// Over a ramp its path bends back on itself, so it turns its nearer end to the way that it will come down.
static float wanted_spin(const Controller *controller, const Situation *now) {
    if (controller->input.spin != 0 || !controller->vert)
        return controller->input.spin * controller->settings.spin_rate;
    Vec3 way = vec_across(vec_add_scaled(now->travel, now->gravity, controller->forecast.time), now->top);
    if (vec_length(way) < WALKING_SPEED) return 0;
    if (vec_dot(way, now->nose) < 0) way = vec_negate(way);
    float angle = angle_of(vec_dot(way, now->left), vec_dot(way, now->nose)), most = controller->settings.level_rate;
    return float_clamp(angle / time_to_level(now, controller->forecast.time), -most, most);
}

// It steers by the deck's own turn about its +Y, since a rider who tucks or twists swings the deck against the whole.
static void turn(const Controller *controller, const Situation *now, Effort *effort) {
    const ControllerSettings *settings = &controller->settings;
    Vec3 spin = now->ensemble.whole.angular_velocity, change = {0, 0, 0};
    if (settings->level_rate > 0) change = vec_across(vec_sub(levelling_spin(controller, now), spin), now->top);
    if (settings->spin_rate > 0)
        change = vec_add_scaled(change, now->top, wanted_spin(controller, now) - now->yaw_rate);
    if (vec_length(change) > SPIN_TOLERANCE)
        effort->turning = vec_within(vec_scale(change, 1 / now->tick), MOST_TURNING);
}

// From the wall's plane to the nearest wheel.
static float gap_to_wall(const Forecast *wall, const Situation *now) {
    const BoardDef *def = &now->board->def;
    return vec_dot(position_sub(situation_axles(now), wall->point), wall->normal) - def->wheel.radius -
           fabsf(vec_dot(now->nose, wall->normal)) * def->truck.wheelbase / 2 -
           fabsf(vec_dot(now->left, wall->normal)) * def->wheel.offset;
}

// It keeps just clear of the wall's plane, and closes with that once it is below the lip. What this takes from its
// speed across the plane as it rises is given to its rise, as more of the ramp would have done.
static void keep_over_ramp(const Controller *controller, const Situation *now, Effort *effort) {
    const Forecast *wall = &controller->forecast;
    float margin = LIP_CLEARANCE * now->board->def.wheel.radius;
    float legs = LEG_CLEARANCE * vec_length(position_sub(now->ensemble.whole.centre, now->deck.position));
    float clearance = wall->time > 0 ? margin + legs : -margin;
    float drift = float_clamp((clearance - gap_to_wall(wall, now)) / DRIFT_TIME, -MOST_DRIFT, MOST_DRIFT);
    float outward = vec_dot(now->travel, wall->normal), rise = vec_dot(now->travel, now->up);
    float lack = drift - vec_dot(vec_sub(now->feedback->velocity, now->feedback->ground_velocity), wall->normal);
    float push = float_clamp(lack / float_max(DRIFT_TIME / 4, now->tick), -MOST_GUIDANCE, MOST_GUIDANCE);
    effort->acceleration = vec_scale(wall->normal, push);
    if (rise > float_max(WALKING_SPEED, fabsf(outward)))
        effort->acceleration =
            vec_add_scaled(effort->acceleration, now->up, -push * (outward + push * now->tick / 2) / rise);
}

void air_plan(const Controller *controller, const Situation *now, Effort *effort) {
    turn(controller, now, effort);
    if (controller->vert) keep_over_ramp(controller, now, effort);
}
