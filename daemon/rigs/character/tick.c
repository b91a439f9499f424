// A character's part in a step: what it brings to the solver, and what it takes from it.
#include "daemon/rigs/character/parts.h"
#include "daemon/rigs/gravity.h"

// m/s: a gentler kick upward does not take it off its floor.
#define LEAST_LIFT 0.01F

// Whether it must be awake even if nothing disturbs it.
static bool is_busy(const World *world, const Character *character) {
    const CharacterState *state = &character->state;
    const CharacterInput *input = &character->input;
    bool falls = character->settings.gravity && !is_grounded(character) &&
                 (state->rise != 0 || gravity_on(world, character) > 0);
    return !vec_is_zero(input->velocity) || !vec_is_zero(state->walk) || !vec_is_zero(state->push) ||
           !vec_is_zero(state->drift) || falls || input->jump > 0 || input->drop || state->placed ||
           state->hit_lull > 0;
}

// An impulse, or a velocity, that a client has given to its body.
static void take_kick(const World *world, Character *character, Vec3 kick) {
    CharacterState *state = &character->state;
    state->push = at_most(vec_add(state->push, steerable(character, kick)), world_settings(world)->max_speed);
    if (character->settings.gravity && (!is_grounded(character) || kick.y > LEAST_LIFT))
        take_off(world, character, state->rise + kick.y);
}

// Between ticks its platform can only have been teleported, and that takes nothing along.
static void notice_edits(const World *world, Character *character, const BodyState *body, Quat level) {
    CharacterState *state = &character->state;
    if (!quat_equal(body->rotation, state->rotation)) state->yaw = yaw_of(level, body->rotation);
    if (!vec_is_zero(position_sub(body->position, state->position))) {
        character_restart(world, character, body->velocity);
        return;
    }
    // Its floor may have been made, or set going, since it was placed.
    if (state->placed && (is_grounded(character) || state->rise == 0)) character_find_floor(world, character);
    if (state->platform) note_platform(world, state);
    Vec3 kick = vec_sub(body->velocity, state->velocity);
    if (!vec_is_zero(kick)) take_kick(world, character, quat_unrotate(level, kick));
}

// As near as can be told before its sweeps.
static Vec3 coming_velocity(const World *world, const Character *character, Quat level) {
    const CharacterState *state = &character->state;
    Vec3 walk = next_gait(world, character, level).mean;
    Vec3 own = vec_add(vec_add(walk, resistance_to(world, character, walk)), vec_add(state->push, state->drift));
    own = vec_add_scaled(own, state->wall, -float_max(vec_dot(own, state->wall), 0));
    Vec3 velocity = quat_unrotate(level, platform_velocity(world, state));
    if (is_grounded(character)) {
        own = along_ramp(own, quat_unrotate(level, state->floor.normal));
        // It rolls over an edge, and does not ram it.
        own = vec_add_scaled(own, state->bearing, -float_min(vec_dot(own, state->bearing), 0));
        own.y += state->sink + character->input.jump;
    } else if (character->settings.gravity) {
        velocity.y = state->rise - gravity_on(world, character) * tick_seconds(world) / 2;
    }
    // The solver would slow a faster one, which would pass for a jolt.
    return at_most(quat_rotate(level, vec_add(velocity, own)), 0.999F * world_settings(world)->max_speed);
}

void character_prepare(World *world, Character *character) {
    CharacterState *state = &character->state;
    BodyState body = body_state(world, character->body);
    if (!is_on_foot(world, character, &body)) {
        character->input.jump = 0;
        character->input.drop = false;
        return;
    }
    bool busy = is_busy(world, character);
    if (body.asleep) state->velocity = NOWHERE;
    if (body.asleep && !busy && vec_is_zero(position_sub(body.position, state->position))) return;
    Quat level = world_level(world);
    notice_edits(world, character, &body, level);
    if (busy || body.asleep) body_set_asleep(world, character->body, false);
    if (character->input.drop && state->floor.one_way) body_drop_through(world, character->body);
    bool weighs = character->input.jump == 0 && body_exists(world, state->floor.body) &&
                  body_inverse_mass(world, state->floor.body) > 0;
    state->velocity = coming_velocity(world, character, level);
    body_aim(world, character->body, state->velocity, weighs ? character->settings.gravity_scale : 0);
}

void character_plan(const World *world, Character *character) {
    BodyState body = body_state(world, character->body);
    if (!body.asleep && is_on_foot(world, character, &body))
        character_advance(world, character, feel_jolt(world, character, &body));
}

void character_commit(World *world, const Character *character) {
    const CharacterState *state = &character->state;
    BodyState body = body_state(world, character->body);
    if (!body.asleep && is_on_foot(world, character, &body))
        body_steer(world, character->body, state->position, state->rotation, state->velocity);
}
