// How a rider's body goes with what the controller is doing.
#include "daemon/rigs/skateboard/situation.h"

// It tucks by this much in the air, and stretches out again so many s before it lands.
#define AIR_TUCK 0.5F
#define UNTUCK_TIME 0.4F
// How low it crouches to slide, to grind, and between the transitions that it pumps.
#define WORKING_CROUCH 0.3F
// Of the lean that a slide's friction would call for. The controller bears that, and a deep lean is slow to undo.
#define SLIDE_LEAN 0.25F

static void pose_on_ground(const Skateboard *skateboard, Vec3 nose, RiderInput *pose) {
    const Controller *controller = &skateboard->controller;
    const ControllerSettings *settings = &controller->settings;
    pose->slides = controller->move == MOVE_SLIDE;
    Vec3 ahead = vec_scale(nose, controller->fakie ? -1 : 1);
    switch (controller->move) {
    case MOVE_PUSH:
        if (controller->clocks.since_push < settings->push_interval)
            pose->push = controller->clocks.since_push / settings->push_interval;
        pose->acceleration = vec_scale(ahead, controller->input.push * settings->push_acceleration / 2);
        break;
    case MOVE_BRAKE:
        pose->acceleration = vec_scale(ahead, -controller->input.brake * settings->brake_deceleration *
                                                  float_min(fabsf(controller->speed) / WALKING_SPEED, 1));
        break;
    case MOVE_MANUAL:
        pose->pitch = controller->input.manual * settings->manual_angle;
        pose->twist = controller->input.spin;
        break;
    case MOVE_PUMP:
        if (ground_curvature(&skateboard->feedback, nose, skateboard->board.def.truck.wheelbase) <= 0)
            pose->crouch += WORKING_CROUCH * controller->input.pump;
        break;
    case MOVE_GRIND:
    case MOVE_SLIDE:
        pose->crouch += WORKING_CROUCH;
        pose->carried = vec_scale(controller->memory.drag, 1 - SLIDE_LEAN);
        break;
    case MOVE_NONE:
    case MOVE_COAST: break;
    }
}

RiderInput posture_plan(const World *world, const Skateboard *skateboard) {
    const Controller *controller = &skateboard->controller;
    BodyId deck = skateboard->board.bodies[PART_DECK];
    Mat3 axes = mat_from_quat(body_exists(world, deck) ? body_state(world, deck).rotation : QUAT_IDENTITY);
    RiderInput pose = {.up = skateboard->feedback.normal,
                       .ground_velocity = skateboard->feedback.ground_velocity,
                       .crouch = skateboard->posture.crouch,
                       .lean = skateboard->posture.lean,
                       .goofy = skateboard->steering_input.stance == STANCE_GOOFY,
                       .fakie = skateboard->steering.backward,
                       .grinds = skateboard->feedback.wheels_down == 0,
                       .airborne = skateboard->feedback.time_without_contact > SKIP_TIME};
    if (skateboard->feedback.wheels_down == 0) pose.up = axes.y;
    if (controller->mode != CONTROLLER_ACTIVE) return pose;
    if (controller->state == RIDE_GROUND) pose_on_ground(skateboard, axes.z, &pose);
    if (controller->state == RIDE_AIR) {
        pose.airborne = true;
        pose.tuck = !controller->forecast.body || controller->forecast.time > UNTUCK_TIME ? AIR_TUCK : 0;
        pose.twist = controller->input.spin;
    }
    pose.crouch = float_min(pose.crouch, 1);
    return pose;
}
