#include "daemon/rigs/skateboard/steering.h"

// m/s: a slower board keeps the way that it last rolled, so that its steering does not flip as it rocks.
#define REVERSING_SPEED 0.2F

// rad: an angle that is this near to its goal takes it, and so comes to rest.
#define ARRIVAL 1e-4F

// Of a wheel's radius: a truck that is no higher than this has only skipped, and does not relax.
#define SKIP_HEIGHT 0.25F

SteeringSpec steering_default_spec(void) {
    return (SteeringSpec){.response_time = 0.12F,
                          .relax_time = 0.08F,
                          .tight_share = 0.4F,
                          .cornering_limit = 4,
                          .hard_cornering_limit = 7};
}

SteeringInput steering_default_input(void) {
    return (SteeringInput){.tightness = 0.5F, .stance = STANCE_REGULAR};
}

// A path of curvature k takes an acceleration of k speed².
static float tilt_within(const BoardDef *def, float most, float acceleration, float speed) {
    float square = speed * speed;
    if (acceleration == 0 || board_curvature_of_tilt(def, most) * square <= acceleration) return most;
    return board_tilt_of_curvature(def, acceleration / square);
}

float steering_wanted_tilt(const BoardDef *def, const SteeringSpec *spec, const SteeringInput *input, float speed,
                           bool backward) {
    if (input->turn == 0 && input->hard_turn == 0 && input->balance == 0) return 0;
    float whole = board_tilt_of_twist(def, def->truck.max_twist);
    float hard = tilt_within(def, whole, spec->hard_cornering_limit, speed);
    float easy =
        tilt_within(def, whole * (1 + (spec->tight_share - 1) * input->tightness), spec->cornering_limit, speed);
    float left = backward ? -1 : 1, toes = input->stance == STANCE_GOOFY ? 1 : -1;
    float weight = float_clamp(left * input->turn + toes * input->balance, -1, 1);
    return float_clamp(easy * weight + hard * left * input->hard_turn, -hard, hard);
}

// The trapezoid rule's step of a first-order lag, which hardly depends on the tick rate.
static float approach(float angle, float goal, float time, float tick) {
    float next = angle + (goal - angle) * float_min(tick / (time + tick / 2), 1);
    return fabsf(goal - next) < ARRIVAL ? goal : next;
}

static bool truck_is_in_air(const Board *board, const Feedback *feedback, uint32_t truck) {
    for (uint32_t i = 2 * truck; i < 2 * truck + 2; i++)
        if (feedback->wheels[i].ground && feedback->wheels[i].gap <= SKIP_HEIGHT * board->def.wheel.radius)
            return false;
    return !(feedback->grounded >> (FIRST_TRUCK + truck) & 1);
}

void steering_plan(const World *world, const Board *board, const Feedback *feedback, const SteeringSpec *spec,
                   const SteeringInput *input, Steering *steering) {
    float tick = 1 / world_settings(world)->tick_rate;
    if (fabsf(feedback->speed) > REVERSING_SPEED && feedback->wheels_down > 0) steering->backward = feedback->speed < 0;
    float wanted = steering_wanted_tilt(&board->def, spec, input, feedback->speed, steering->backward);
    float before = steering->tilt;
    steering->tilt = approach(before, wanted, spec->response_time, tick);
    if (before == 0 && steering->tilt == 0 && steering->twists[0] == 0 && steering->twists[1] == 0) return;
    float twist = board_twist_of_tilt(&board->def, steering->tilt);
    float change = twist - board_twist_of_tilt(&board->def, before);
    // A truck on the ground follows the tilt at once, and makes up what it relaxed by as smoothly as that moves.
    for (uint32_t truck = 0; truck < BOARD_TRUCKS; truck++) {
        float *own = &steering->twists[truck];
        *own = truck_is_in_air(board, feedback, truck) ? approach(*own, 0, spec->relax_time, tick)
                                                       : approach(*own + change, twist, spec->response_time, tick);
        *own = float_clamp(*own, -board->def.truck.max_twist, board->def.truck.max_twist);
    }
}

void steering_act(World *world, const Board *board, const Steering *steering) {
    for (uint32_t truck = 0; truck < BOARD_TRUCKS; truck++)
        board_aim_truck(world, board, truck, steering->twists[truck]);
}
