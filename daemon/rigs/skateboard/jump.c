// Jumps: off the ground, off a ramp's lip, and off a wall.
#include "daemon/rigs/skateboard/situation.h"

// m beyond the deck's end at which a wall can still be jumped off.
#define WALL_REACH 0.1F

bool jump_is_due(Controller *controller, float tick) {
    ControllerMemory *memory = &controller->memory;
    memory->jump_wait = float_max(memory->jump_wait - tick, 0);
    if (memory->jump_sequence != controller->input.jump_sequence)
        memory->jump_wait = controller->settings.jump_grace + tick / 2;
    memory->jump_sequence = controller->input.jump_sequence;
    if (controller->state == RIDE_WIPEOUT || controller->mode != CONTROLLER_ACTIVE) memory->jump_wait = 0;
    return memory->jump_wait > 0;
}

// That lifts it by the height which its strength asks for.
static float jump_speed(const Controller *controller, const Situation *now) {
    const ControllerSettings *settings = &controller->settings;
    float strength = controller->input.jump_strength;
    float height = settings->min_jump_height * (1 - strength) + settings->max_jump_height * strength;
    return sqrtf(2 * vec_length(now->gravity) * height);
}

// It first stops any motion the other way.
static Vec3 kick_along(const Situation *now, Vec3 direction, float speed) {
    return vec_scale(direction, speed + float_max(-vec_dot(now->travel, direction), 0));
}

static Vec3 kick_off_wall(const Controller *controller, const Situation *now, Vec3 normal) {
    Vec3 away = vec_normalize(vec_across(normal, now->up));
    float lack = jump_speed(controller, now) - vec_dot(now->travel, now->up);
    return vec_add_scaled(kick_along(now, away, controller->settings.wall_jump_speed), now->up, float_max(lack, 0));
}

static float reach_of(const DeckDef *deck) {
    return deck->length / 2 + deck->kick_length + WALL_REACH;
}

// The nearest that is under the wheels, or to either side or end, and that it is not already leaving.
static bool find_wall(const Controller *controller, const Situation *now, Vec3 *normal) {
    const Vec3 ways[] = {vec_negate(now->top), now->left, vec_negate(now->left), now->nose, vec_negate(now->nose)};
    float reach = reach_of(&now->board->def.deck);
    bool found = false;
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        QueryHit hit;
        if (!situation_cast(now, (Ray){now->deck.position, ways[i], reach}, &hit)) continue;
        bool leaving = vec_dot(now->travel, hit.normal) > controller->settings.wall_jump_speed / 2;
        if (leaving || !is_wall(controller, now, hit.normal) || angle_between(hit.normal, now->up) > 3 * PI / 4)
            continue;
        reach = hit.distance;
        *normal = hit.normal;
        found = true;
    }
    return found;
}

typedef enum { JUMP_NOT_YET, JUMP_OFF_GROUND, JUMP_OFF_LIP, JUMP_OFF_WALL } JumpKind;

// On its way up a wall, a jump waits as long as it can for the lip.
static JumpKind choose_jump(const Controller *controller, const Situation *now, Vec3 *normal) {
    bool just_left =
        controller->cause == CAUSE_LEFT_GROUND && controller->clocks.air <= controller->settings.jump_grace;
    *normal = now->feedback->normal;
    if (controller->state == RIDE_AIR && !just_left)
        return find_wall(controller, now, normal) ? JUMP_OFF_WALL : JUMP_NOT_YET;
    if (controller->vert) {
        *normal = controller->forecast.normal;
        Ray ray = {now->deck.position, vec_negate(*normal), reach_of(&now->board->def.deck)};
        return situation_cast(now, ray, &(QueryHit){0}) ? JUMP_OFF_WALL : JUMP_OFF_LIP;
    }
    if (!is_wall(controller, now, *normal)) return JUMP_OFF_GROUND;
    bool climbs = controller->state == RIDE_GROUND && vec_dot(now->travel, now->up) > WALKING_SPEED;
    return climbs && controller->memory.jump_wait > now->tick ? JUMP_NOT_YET : JUMP_OFF_WALL;
}

// At a lip it goes straight up, and gains the jump's height over what it would have reached.
static Vec3 kick_off_lip(const Controller *controller, const Situation *now) {
    float rise = float_max(vec_dot(now->travel, now->up), 0), speed = jump_speed(controller, now);
    return kick_along(now, now->up, sqrtf(rise * rise + speed * speed) - rise);
}

void jump_plan(Controller *controller, const Situation *now, Effort *effort, RideEvents *events) {
    Vec3 normal;
    JumpKind kind = choose_jump(controller, now, &normal);
    if (kind == JUMP_NOT_YET) return;
    effort->kick = kind == JUMP_OFF_WALL  ? kick_off_wall(controller, now, normal)
                   : kind == JUMP_OFF_LIP ? kick_off_lip(controller, now)
                                          : kick_along(now, normal, jump_speed(controller, now));
    ride_events_add(events, (RideEvent){RIDE_EVENT_JUMP, .strength = controller->input.jump_strength,
                                        .speed = vec_length(effort->kick), .off_wall = kind == JUMP_OFF_WALL});
    if (controller->state != RIDE_AIR) controller_enter(controller, RIDE_AIR, CAUSE_JUMP, events);
    controller->cause = CAUSE_JUMP;
    controller->vert = kind == JUMP_OFF_LIP;
    controller->clocks.since_jump = controller->memory.jump_wait = 0;
}
