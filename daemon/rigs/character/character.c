// Making a character, and changing it between ticks.
#include "daemon/base/map.h"
#include "daemon/rigs/character/parts.h"
#include "daemon/rigs/gravity.h"

#include <string.h>

// In radii: a floor that is no further from where it is put is its own.
#define PLACING_REACH (1.0F / 6)

CharacterDef character_default_def(void) {
    CharacterDef def = {.settings = {.radius = 0.3F,
                                     .height = 1.8F,
                                     .crouch_height = 1.2F,
                                     .step_height = 0.35F,
                                     .max_slope = 0.87F,
                                     .acceleration = INFINITY,
                                     .air_acceleration = SAME_IN_AIR,
                                     .push_force = 500,
                                     .braking = 8,
                                     .gravity_scale = 1,
                                     .max_fall_speed = 55,
                                     .hit_mass = 40,
                                     .hit_speed = 2 / 3.6F,
                                     .gravity = true,
                                     .solid = true},
                        .mass = 80};
    memcpy(def.settings.damage, damage_presets[PRESET_DAYZ_1_29], sizeof def.settings.damage);
    return def;
}

Quat facing_of(Quat level, float yaw) {
    return quat_multiply(level, quat_from_turn((Vec3){0, yaw, 0}));
}

float yaw_of(Quat level, Quat rotation) {
    Vec3 front = quat_unrotate(level, quat_rotate(rotation, (Vec3){0, 0, 1}));
    return vec_length(flat(front)) > 1e-6F ? angle_of(front.x, front.z) : 0;
}

static float within_a_turn(double angle) {
    const double turn = 6.283185307179586;
    return (float)(angle - turn * floor(angle / turn + 0.5));
}

static ColliderDef with_capsule(ColliderDef collider, const Character *character) {
    const CharacterSettings *settings = &character->settings;
    float half = (character->state.crouched ? settings->crouch_height : settings->height) / 2;
    collider.shape = shape_capsule(settings->radius, float_max(half - settings->radius, 0));
    collider.pose = (Pose){{0, half, 0}, QUAT_IDENTITY};
    collider.material_count = 0;
    return collider;
}

ColliderDef character_collider(const World *world, const Character *character) {
    bool has_one = body_collider_count(world, character->body) > 0;
    return with_capsule(has_one ? body_collider(world, character->body, 0) : collider_default_def(NULL), character);
}

Character character_create(World *world, const CharacterDef *def) {
    Character character = {.settings = def->settings, .state.yaw = within_a_turn(def->yaw)};
    ColliderDef collider = with_capsule(collider_default_def(NULL), &character);
    BodyOptions options = body_default_options();
    options.steered = true;
    options.ghost = !def->settings.solid;
    options.gravity_scale = 0;
    options.rotation_locks = LOCK_ALL;
    character.body = body_create(world, &(BodyDef){.type = BODY_DYNAMIC,
                                                   .position = def->position,
                                                   .rotation = facing_of(world_level(world), character.state.yaw),
                                                   .mass = def->mass,
                                                   .layer = def->layer,
                                                   .user_id = def->user_id,
                                                   .colliders = &collider,
                                                   .collider_count = 1,
                                                   .options = &options});
    shape_release(collider.shape);
    character_restart(world, &character, NOWHERE);
    return character;
}

#define FOLD_THROUGH(hash, record, last)                                                                               \
    hash_bytes(hash, record, (size_t)((const char *)&(record)->last - (const char *)(record)) + sizeof((record)->last))

uint64_t character_hash(const Character *character, uint64_t seed) {
    seed = FOLD_THROUGH(seed + character->body, &character->settings, stick_to_floor);
    return FOLD_THROUGH(FOLD_THROUGH(seed, &character->input, drop), &character->state, placed);
}

bool is_on_foot(const World *world, const Character *character, const BodyState *body) {
    return !body->disabled && body_type(world, character->body) == BODY_DYNAMIC;
}

// Placing it

void character_find_floor(const World *world, Character *character) {
    CharacterState *state = &character->state;
    state->floor = (CharacterTouch){0};
    state->platform = 0;
    if (!character->settings.gravity) return;
    float reach = PLACING_REACH * character->settings.radius;
    Mover mover;
    Footing footing;
    mover_begin(&mover, world, character, state->position);
    mover.at.y = reach;
    bool looked = mover_look(&mover, 0, 2 * reach);
    mover_pass_engulfers(&mover);
    if (looked && mover_fall(&mover, 2 * reach, &footing)) {
        stand_on(world, character, &footing);
        state->rise = quat_unrotate(mover.level, platform_velocity(world, state)).y;
    }
    mover_end(&mover);
}

void character_restart(const World *world, Character *character, Vec3 velocity) {
    CharacterState *state = &character->state;
    BodyState body = body_state(world, character->body);
    Quat level = world_level(world);
    *state = (CharacterState){.position = body.position,
                              .rotation = body.rotation,
                              .velocity = body.velocity,
                              .yaw = state->yaw,
                              .platform_rotation = QUAT_IDENTITY,
                              .crouched = state->crouched,
                              .placed = true};
    velocity = quat_unrotate(level, at_most(velocity, world_settings(world)->max_speed));
    character_find_floor(world, character);
    if (vec_is_zero(velocity)) return;
    if (character->settings.gravity && (!is_grounded(character) || velocity.y > state->rise + 1)) {
        take_off(world, character, velocity.y);
        state->platform = 0;
        state->drift = NOWHERE;
    }
    // As much of it as its input asks for is its own walk, and the rest is as if from a shove.
    Vec3 own = vec_sub(velocity, vec_add(quat_unrotate(level, platform_velocity(world, state)), state->drift));
    Vec3 wish = steerable(character, quat_unrotate(level, character->input.velocity));
    own = steerable(character, own);
    state->walk = at_most(wish, float_max(vec_dot(own, vec_normalize(wish)), 0));
    state->push = vec_sub(own, state->walk);
}

static void set_ghost(World *world, const Character *character) {
    BodyOptions options = body_options(world, character->body);
    options.ghost = !character->settings.solid || character->state.seat;
    body_set_options(world, character->body, &options);
}

void character_reconfigure(World *world, Character *character) {
    CharacterState *state = &character->state;
    set_ghost(world, character);
    if (character->settings.gravity) return;
    // In flight, the speed that it had is one more shove to recover from.
    state->push = at_most(vec_add(vec_add(state->push, state->drift), (Vec3){0, state->rise, 0}),
                          world_settings(world)->max_speed);
    take_off(world, character, 0);
    state->drift = NOWHERE;
    state->platform = 0;
}

void character_face(World *world, Character *character, double yaw) {
    if (character->state.yaw == within_a_turn(yaw)) return;
    BodyState body = body_state(world, character->body);
    character->state.yaw = within_a_turn(yaw);
    character->state.rotation = body.rotation; // so an earlier turn of its body does not undo this one
    if (is_on_foot(world, character, &body)) body_set_asleep(world, character->body, false);
}

void character_teleport(World *world, Character *character, Position position, Vec3 velocity) {
    if (character->state.seat) {
        character->state.seat = 0;
        // While it was seated, a client may have given it a mesh.
        if (body_can_be_dynamic(world, character->body)) body_set_type(world, character->body, BODY_DYNAMIC);
        set_ghost(world, character);
    }
    body_teleport(world, character->body, position, facing_of(world_level(world), character->state.yaw), false);
    if (body_type(world, character->body) == BODY_DYNAMIC)
        body_set_velocity(world, character->body, at_most(velocity, world_settings(world)->max_speed), NOWHERE);
    character_restart(world, character, velocity);
}

// Seats

void character_sit(World *world, Character *character, BodyId seat, Pose pose) {
    character_restart(world, character, NOWHERE);
    take_off(world, character, 0);
    character->state.platform = 0;
    character->state.seat = seat;
    body_set_type(world, character->body, BODY_KINEMATIC);
    set_ghost(world, character);
    FollowDef follow = follow_default_def();
    follow.position_leader = follow.rotation_leader = seat;
    follow.offset = pose.position;
    follow.rotation_offset = pose.rotation;
    body_follow(world, character->body, &follow);
}

bool character_has_lost_seat(const World *world, const Character *character) {
    return character->state.seat && body_following(world, character->body).position_leader != character->state.seat;
}

// Reading it

float character_yaw(const World *world, const Character *character) {
    Quat rotation = body_state(world, character->body).rotation;
    bool is_own = !character->state.seat && quat_equal(rotation, character->state.rotation);
    return is_own ? character->state.yaw : yaw_of(world_level(world), rotation);
}

const CharacterTouch *character_floor(const World *world, const Character *character) {
    BodyState body = body_state(world, character->body);
    const CharacterState *state = &character->state;
    bool stands = is_on_foot(world, character, &body) && body_exists(world, state->floor.body) &&
                  vec_is_zero(position_sub(body.position, state->position));
    return stands ? &state->floor : NULL;
}

bool character_is_falling(const World *world, const Character *character) {
    BodyState body = body_state(world, character->body);
    const CharacterState *state = &character->state;
    return is_on_foot(world, character, &body) && character->settings.gravity && !is_grounded(character) &&
           state->rise < vec_dot(platform_velocity(world, state), world_up(world));
}
