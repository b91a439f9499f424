// Making a skateboard, giving it a controller and a rider, and moving it whole.
#include "daemon/base/map.h"
#include "daemon/rigs/gravity.h"
#include "daemon/rigs/skateboard/sight.h"
#include "daemon/rigs/skateboard/situation.h"

// m: how far under a board the ground is looked for, to stand it there.
#define GROUND_SEARCH 100.0F

Skateboard skateboard_create(World *world, const BoardDef *def, Placement deck, uint32_t layer, uint64_t user_id) {
    Skateboard skateboard = {.board = board_create(world, def, deck, layer, user_id),
                             .controller.settings = controller_default_settings(),
                             .feedback_settings = feedback_default_settings(),
                             .steering_spec = steering_default_spec(),
                             .steering_input = steering_default_input()};
    feedback_restart(world, &skateboard.board, &skateboard.feedback);
    return skateboard;
}

_Static_assert(offsetof(Skateboard, feedback_settings) ==
                   sizeof(Board) + sizeof(Feedback) + sizeof(Controller) + sizeof(Rider),
               "a skateboard has no padding to hash");

uint64_t skateboard_hash(const Skateboard *skateboard, uint64_t seed) {
    return hash_bytes(seed, skateboard, offsetof(Skateboard, events));
}

void skateboard_set_controller(World *world, Skateboard *skateboard, ControllerMode mode) {
    Controller *controller = &skateboard->controller;
    const Feedback *feedback = &skateboard->feedback;
    if (controller->mode == CONTROLLER_ACTIVE && mode != CONTROLLER_ACTIVE) {
        board_steady(world, &skateboard->board, NULL);
        if (controller->state == RIDE_GROUND) controller_set_move(controller, MOVE_COAST);
    }
    if (controller->mode == CONTROLLER_NONE || mode == CONTROLLER_NONE)
        *controller = (Controller){.settings = controller_default_settings()};
    if (controller->mode == CONTROLLER_NONE && mode != CONTROLLER_NONE)
        controller_restart(controller, feedback->time_without_contact > 0 ? RIDE_AIR : RIDE_GROUND, feedback, NULL);
    controller->mode = mode;
}

static bool seat_rider(World *world, Skateboard *skateboard, Ragdoll *ragdoll) {
    RiderInput pose = posture_plan(world, skateboard);
    skateboard->throw_due = false;
    return rider_mount(world, &skateboard->board, ragdoll, &pose, &skateboard->rider);
}

bool skateboard_mount(World *world, Skateboard *skateboard, Ragdoll *ragdoll, const uint32_t bones[RIDER_ROLES]) {
    if (!body_exists(world, skateboard->board.bodies[PART_DECK])) return false;
    // A board that has wiped out would throw it at once.
    if (skateboard->controller.state == RIDE_WIPEOUT)
        controller_restart(&skateboard->controller, RIDE_GROUND, &skateboard->feedback, &skateboard->events);
    skateboard->rider = rider_make(bones);
    skateboard->has_rider = seat_rider(world, skateboard, ragdoll);
    return skateboard->has_rider;
}

void skateboard_dismount(World *world, Skateboard *skateboard, Ragdoll *ragdoll, RagdollMode mode) {
    if (!skateboard->has_rider) return;
    if (skateboard->rider.mounted) rider_dismount(world, &skateboard->board, ragdoll, mode, &skateboard->rider);
    skateboard->rider = (Rider){0};
    skateboard->has_rider = skateboard->throw_due = false;
}

void skateboard_reset(World *world, Skateboard *skateboard, Ragdoll *ragdoll, Placement deck, Vec3 velocity) {
    const Board *board = &skateboard->board;
    Controller *controller = &skateboard->controller;
    board_teleport(world, board, deck, false);
    board_launch(world, board, velocity, (Vec3){0, 0, 0});
    feedback_restart(world, board, &skateboard->feedback);
    skateboard->steering = (Steering){.backward = skateboard->feedback.speed < 0};
    steering_act(world, board, &skateboard->steering);
    if (controller->mode == CONTROLLER_ACTIVE) board_steady(world, board, NULL);
    if (controller->mode != CONTROLLER_NONE)
        controller_restart(controller, RIDE_GROUND, &skateboard->feedback, &skateboard->events);
    if (skateboard->has_rider && ragdoll) seat_rider(world, skateboard, ragdoll);
}

void skateboard_teleport(World *world, Skateboard *skateboard, Ragdoll *ragdoll, Placement deck, bool keep_velocity) {
    BodyState old = body_state(world, skateboard->board.bodies[PART_DECK]);
    board_teleport(world, &skateboard->board, deck, keep_velocity);
    feedback_restart(world, &skateboard->board, &skateboard->feedback);
    if (ragdoll && skateboard->rider.mounted) {
        rider_teleport(world, ragdoll, (Placement){old.position, old.rotation}, deck, keep_velocity,
                       &skateboard->rider);
        skateboard->rider.velocity = body_state(world, old.id).velocity;
    }
    Controller *controller = &skateboard->controller;
    if (controller->mode == CONTROLLER_NONE) return;
    controller->forecast = (Forecast){0};
    controller->vert = false;
    controller->speed = skateboard->feedback.speed;
    controller->memory.velocity = skateboard->feedback.velocity;
    controller->memory.top = skateboard->feedback.normal;
    controller->memory.drag = (Vec3){0, 0, 0};
}

// Ground that is steeper than the feedback's limit is not stood on: the board is put level above it.
Placement skateboard_upright(const World *world, const Skateboard *skateboard, const Ragdoll *ragdoll) {
    const BoardDef *def = &skateboard->board.def;
    BodyState deck = body_state(world, skateboard->board.bodies[PART_DECK]);
    Vec3 up = world_up(world), nose = quat_rotate(deck.rotation, (Vec3){0, 0, 1});
    Ray ray = {position_add(deck.position, vec_scale(up, board_height(def))), vec_negate(up), GROUND_SEARCH};
    BodyId bones[RAGDOLL_MAX_BONES + 1] = {ragdoll ? ragdoll->simple_body : 0};
    Sight sight = {world, &skateboard->board, bones, 1};
    for (uint32_t i = 0; ragdoll && i < ragdoll->bones.count; i++)
        bones[sight.ignored_count++] = ragdoll->bones.items[i].body;
    QueryHit hit;
    bool found = sight_cast(&sight, deck.id, ray, &hit) && !hit.started_inside;
    if (!found || angle_between(hit.normal, up) > skateboard->feedback_settings.max_ground_angle)
        return (Placement){deck.position, rotation_facing(nose, up)};
    return board_standing(def, (Placement){hit.point, rotation_facing(nose, hit.normal)});
}

void skateboard_let_go(Skateboard *skateboard) {
    ControllerInput *input = &skateboard->controller.input;
    *input = (ControllerInput){
        .brake = input->brake, .jump_strength = input->jump_strength, .jump_sequence = input->jump_sequence};
    skateboard->steering_input.turn = skateboard->steering_input.hard_turn = skateboard->steering_input.balance = 0;
    skateboard->posture = (PostureInput){0};
}
