// One tick of a character's motion.
#include "daemon/rigs/character/parts.h"

// m/s: a floor that falls away from it more slowly than this takes it along. From this speed it would hop 11 cm.
#define GRIP_SPEED 1.5F

// m: a landing from less is no news.
#define LEAST_FALL 0.01F

// A dynamic platform keeps it through a jump if it has this many times its mass.
#define PLATFORM_MASSES 4.0F

// In its heights: a platform that goes further in a tick is taken to meet nothing on the way.
#define LONGEST_RIDE 4.0F

typedef struct {
    Mover *mover;
    const World *world;
    Character *character;
    CharacterState *state;
    float seconds, gravity;
    float floor_rise; // m/s, at which its platform has gone up in this tick
    Vec3 moved;       // by its own legs
    bool jolted, tangled;
} Tick;

// Platforms

Vec3 platform_velocity(const World *world, const CharacterState *state) {
    if (!body_exists(world, state->platform)) return NOWHERE;
    return at_most(body_velocity_at(world, state->platform, state->position), world_settings(world)->max_speed);
}

void note_platform(const World *world, CharacterState *state) {
    BodyState platform = {.rotation = QUAT_IDENTITY};
    if (body_exists(world, state->platform)) platform = body_state(world, state->platform);
    state->platform = platform.disabled ? 0 : platform.id;
    state->platform_position = platform.position;
    state->platform_rotation = platform.rotation;
}

// Turns it with its platform, and returns how far the point of that at its feet has gone.
static Vec3 follow_platform(const Tick *tick) {
    CharacterState *state = tick->state;
    if (!state->platform) return NOWHERE;
    Placement before = {state->platform_position, state->platform_rotation};
    note_platform(tick->world, state);
    Vec3 carry = position_sub(state->platform_position, before.position), turn = NOWHERE;
    if (!quat_equal(before.rotation, state->platform_rotation)) {
        Position arm = {state->position.x - before.position.x, state->position.y - before.position.y,
                        state->position.z - before.position.z};
        Position swung = position_rotate(state->platform_rotation, position_rotate(quat_inverse(before.rotation), arm));
        carry = vec_add(carry, position_sub(swung, arm));
        turn = turn_toward(before.rotation, state->platform_rotation);
    }
    if (!(vec_length(carry) <= world_settings(tick->world)->max_speed * tick->seconds)) state->platform = 0;
    if (!state->platform) return NOWHERE;
    state->yaw += quat_unrotate(tick->mover->level, turn).y;
    if (fabsf(state->yaw) > PI) state->yaw -= state->yaw > 0 ? 2 * PI : -2 * PI;
    return quat_unrotate(tick->mover->level, carry);
}

// It keeps the platform's speed.
static void leave_platform(const World *world, CharacterState *state, Quat level) {
    state->drift = vec_add(state->drift, flat(quat_unrotate(level, platform_velocity(world, state))));
    state->platform = 0;
}

void stand_on(const World *world, Character *character, const Footing *footing) {
    CharacterState *state = &character->state;
    BodyId platform = footing->carries ? footing->touch.body : 0;
    state->floor = footing->touch;
    state->bearing = footing->bearing;
    state->drift = footing->belt;
    state->altitude = 0;
    if (platform == state->platform) return;
    state->platform = platform;
    note_platform(world, state);
}

void take_off(const World *world, Character *character, float rise) {
    float most = world_settings(world)->max_speed;
    character->state.floor = (CharacterTouch){0};
    character->state.rise = float_clamp(rise, -most, most);
}

static bool keeps_platform_in_air(const Tick *tick) {
    return tick->state->altitude >= -tick->character->settings.step_height &&
           PLATFORM_MASSES * body_inverse_mass(tick->world, tick->state->platform) <=
               body_inverse_mass(tick->world, tick->character->body);
}

// Velocities

Gait next_gait(const World *world, const Character *character, Quat level) {
    const CharacterSettings *settings = &character->settings;
    bool in_air = settings->gravity && !is_grounded(character) && settings->air_acceleration != SAME_IN_AIR;
    float gain = (in_air ? settings->air_acceleration : settings->acceleration) * tick_seconds(world);
    Vec3 wish = steerable(character, quat_unrotate(level, character->input.velocity));
    Vec3 walk = steerable(character, character->state.walk), change = vec_sub(wish, walk);
    float needed = vec_length(change);
    if (needed == 0) return (Gait){wish, wish};
    if (needed <= gain) return (Gait){vec_add_scaled(wish, change, -needed / gain / 2), wish};
    return (Gait){vec_add_scaled(walk, change, gain / needed / 2), vec_add_scaled(walk, change, gain / needed)};
}

// The speed that `push_force` gives it in a tick.
static float tick_effort(const World *world, const Character *character) {
    return character->settings.push_force * body_inverse_mass(world, character->body) * tick_seconds(world);
}

Vec3 resistance_to(const World *world, const Character *character, Vec3 walk) {
    Vec3 resisted = character->state.resisted;
    float against = -vec_dot(walk, vec_normalize(resisted));
    return at_most(resisted, against >= 0 ? against : float_min(-against, tick_effort(world, character) / 2));
}

// What a jolt takes from its own walk it wins back by `push_force`, so that is the force that it keeps up. That part
// only sets the momentum that it brings to the solver: its sweeps find how far it gets, and so it can step onto what
// resists it. The rest is a shove, which does move it. Returns its way for this tick.
static Vec3 take_jolt(const Tick *tick, Vec3 walk, Jolt jolt) {
    const Character *character = tick->character;
    CharacterState *state = tick->state;
    Vec3 resistance = resistance_to(tick->world, character, walk), change = steerable(character, jolt.velocity);
    Vec3 brought = jolt.by_touch || vec_dot(resistance, walk) < 0 ? vec_add(resistance, state->push) : state->push;
    Vec3 shift = steerable(character, jolt.shift);
    Vec3 whole = at_most(steerable(character, vec_add(brought, change)), world_settings(tick->world)->max_speed);
    Vec3 direction = vec_normalize(whole);
    float resisted = float_clamp(-vec_dot(walk, direction), 0, vec_length(whole)), shove = vec_length(whole) - resisted;
    if (is_grounded(character) || !character->settings.gravity)
        shove = float_max(shove - character->settings.braking * tick->seconds, 0);
    // It leans into a load by as much as that has slowed it, so that its mean speed over a tick is the full one.
    float lean = jolt.by_touch ? resisted : 0;
    float effort = tick_effort(tick->world, character);
    // Against its own kind it pushes only as hard as it is slowed, and so goes round them rather than carry them off.
    if (jolt.by_character && resisted > 0) effort *= resisted / vec_length(walk);
    if (shove == 0) resisted = float_max(resisted - effort, -lean);
    // Characters that touch all go as the solver has sent them, and so keep apart. A shift that no change of velocity
    // explains is its parting of an overlap.
    bool gives_way = jolt.by_character || shove > 0 || !vec_is_zero(state->push) ||
                     vec_length(shift) > vec_length(change) * tick->seconds + PILL_GRAZE / 8;
    state->resisted = vec_scale(direction, resisted);
    state->push = vec_scale(direction, shove);
    Vec3 way = vec_scale(vec_add(walk, state->drift), tick->seconds);
    return gives_way ? vec_add(vec_add_scaled(way, steerable(character, brought), tick->seconds), shift) : way;
}

// A jump, a floor that stops under it, or a blow from below.
static void consider_leaving(const Tick *tick, Jolt jolt) {
    Character *character = tick->character;
    CharacterState *state = tick->state;
    float fall = tick->gravity * tick->seconds, coast = state->rise - fall;
    // What is kinematic may start down as it likes, and only the character's own way up can part them.
    bool loose = state->platform && body_inverse_mass(tick->world, state->platform) > 0;
    float parting = coast - (loose ? tick->floor_rise : float_max(tick->floor_rise, 0));
    bool thrown = jolt.by_touch ? jolt.velocity.y > GRIP_SPEED && !vec_is_zero(state->push) : jolt.velocity.y > fall;
    if (character->input.jump > 0)
        take_off(tick->world, character, tick->floor_rise + character->input.jump);
    else if (parting > GRIP_SPEED && !character->settings.stick_to_floor)
        take_off(tick->world, character, state->rise);
    else if (thrown)
        take_off(tick->world, character, tick->floor_rise + jolt.velocity.y);
    else
        state->rise = character->settings.stick_to_floor ? tick->floor_rise : float_max(tick->floor_rise, coast);
}

// Legs

static void drop_through(const Tick *tick) {
    Mover *mover = tick->mover;
    for (uint32_t i = 0; i < mover->vicinity.count; i++)
        if (!vec_is_zero(mover->vicinity.pieces[i].one_way)) mover->vicinity.pieces[i].kind = 0;
    // Deep enough that it is found to have come in, on the steepest slope that holds it.
    mover_slide(mover, PIECE_ANY, (Vec3){0, -3 * ONE_WAY_ENTRY, 0});
    take_off(tick->world, tick->character, tick->floor_rise);
}

// `fallen` is the height that it has lost in this leg, and `rise` its speed as that began.
static void land(const Tick *tick, const Footing *footing, float rise, float fallen) {
    CharacterState *state = tick->state;
    stand_on(tick->world, tick->character, footing);
    tick->mover->foothold = footing->height;
    float floor_rise = quat_unrotate(tick->mover->level, platform_velocity(tick->world, state)).y;
    float squared = float_max((rise - floor_rise) * (rise - floor_rise) + 2 * tick->gravity * fallen, 0);
    // At its greatest speed it gains no more.
    squared = float_min(squared, (state->rise - floor_rise) * (state->rise - floor_rise));
    if (tick->gravity > 0 && squared >= 2 * tick->gravity * LEAST_FALL) {
        CharacterNews *news = &tick->character->news;
        news->landing.touch = footing->touch;
        news->landing.speed = sqrtf(squared);
        news->landing.height = squared / (2 * tick->gravity);
    }
    if (body_inverse_mass(tick->world, footing->touch.body) > 0)
        state->sink = float_min(state->rise - floor_rise, 0);
    else
        state->rise = floor_rise;
}

// The way is a parabola's, so a jump has the same height at any tick rate.
static void fly_leg(const Tick *tick, Vec3 way, float seconds) {
    Mover *mover = tick->mover;
    CharacterState *state = tick->state;
    float before = state->rise, start = mover->at.y,
          least = float_min(-tick->character->settings.max_fall_speed, before);
    state->rise = float_max(before - tick->gravity * seconds, least);
    float climb = ((before + state->rise) / 2 - tick->floor_rise) * seconds;
    if (climb > 0) {
        Planes ceilings = mover_slide(mover, PIECE_ANY, (Vec3){0, climb, 0});
        if (ceilings.count > 0 && state->rise > tick->floor_rise)
            state->rise = tick->floor_rise + planes_clip(&ceilings, (Vec3){0, state->rise - tick->floor_rise, 0}).y;
    }
    mover_stride(mover, way, false);
    float top = mover->at.y;
    Footing footing;
    if (climb <= 0 && mover_fall(mover, -climb, &footing)) {
        land(tick, &footing, before, top - mover->at.y);
        return;
    }
    // Down a steep slope it gains speed only for the height that it loses.
    if (climb < 0 && before <= 0 && tick->floor_rise == 0 && mover->at.y - top > climb + PILL_GRAZE)
        state->rise = float_max(-sqrtf(before * before + 2 * tick->gravity * float_max(top - mover->at.y, 0)), least);
    state->altitude += mover->at.y - start;
}

static void take_leg(Tick *tick, Vec3 way, float seconds) {
    Mover *mover = tick->mover;
    Vec3 start = mover->at;
    Footing footing;
    if (!tick->character->settings.gravity)
        mover_slide(mover, PIECE_ANY, way);
    else if (!is_grounded(tick->character))
        fly_leg(tick, way, seconds);
    else if (mover_walk(mover, way, &footing))
        stand_on(tick->world, tick->character, &footing);
    else
        take_off(tick->world, tick->character, tick->state->rise);
    tick->moved = vec_add(tick->moved, vec_sub(mover->at, start));
}

// Returns the moving wall that pushed it, if one did.
static CharacterTouch travel(Tick *tick, Vec3 way) {
    Mover *mover = tick->mover;
    const CharacterState *state = tick->state;
    float foothold = quat_unrotate(mover->level, position_sub(state->floor.point, state->position)).y;
    float climb = (fabsf(state->rise - tick->floor_rise) + tick->gravity * tick->seconds) * tick->seconds;
    uint32_t legs = mover_legs(mover, (Vec3){way.x, fabsf(way.y) + climb, way.z});
    float share = 1 / (float)legs, run = vec_length(way) * share;
    if (vec_length(mover->carry) > LONGEST_RIDE * mover->pill.height) {
        mover->at = mover->carry;
        mover->carry = NOWHERE;
    }
    if (!mover_look(mover, run, climb * share)) return (CharacterTouch){0};
    mover_ride(mover);
    CharacterTouch pusher = mover_escape(mover);
    if (tick->tangled) mover_pass_characters(mover);
    if (tick->jolted) mover_pass_engulfers(mover);
    mover->foothold = mover->at.y + (is_grounded(tick->character) ? float_clamp(foothold, 0, mover->pill.radius) : 0);
    if (tick->character->input.drop && state->floor.one_way) drop_through(tick);
    for (uint32_t leg = 0; leg < legs && !mover->gave_up; leg++)
        if (leg == 0 || mover_look(mover, run, climb * share))
            take_leg(tick, vec_scale(way, share), tick->seconds * share);
    return pusher;
}

// What it cannot go through takes its speed that way.
static void yield_to_walls(const Tick *tick) {
    CharacterState *state = tick->state;
    const Planes *walls = &tick->mover->walls;
    Vec3 wanted = vec_add(vec_add(state->walk, state->push), state->drift);
    state->wall = vec_normalize(vec_sub(wanted, planes_clip(walls, wanted)));
    state->walk = steerable(tick->character, planes_clip(walls, state->walk));
    state->push = steerable(tick->character, planes_clip(walls, state->push));
    if (!is_grounded(tick->character)) state->drift = flat(planes_clip(walls, state->drift));
}

// On a floor it leaves out the bumps of steps, which a ragdoll should not inherit.
static Vec3 velocity_at_end(const Tick *tick) {
    const CharacterState *state = tick->state;
    Quat level = tick->mover->level;
    Vec3 own = vec_add(vec_add(state->walk, state->drift), state->push);
    if (!vec_is_zero(state->push)) own = vec_add(own, state->resisted);
    if (tick->mover->obstacle.body || tick->mover->gave_up) own = vec_scale(tick->moved, 1 / tick->seconds);
    Vec3 velocity = quat_unrotate(level, platform_velocity(tick->world, state));
    if (is_grounded(tick->character)) own = along_ramp(own, quat_unrotate(level, state->floor.normal));
    velocity = vec_add(velocity, own);
    if (tick->character->settings.gravity && !is_grounded(tick->character)) velocity.y = state->rise;
    return at_most(quat_rotate(level, velocity), world_settings(tick->world)->max_speed);
}

void character_advance(const World *world, Character *character, Jolt jolt) {
    CharacterState *state = &character->state;
    Mover mover;
    mover_begin(&mover, world, character, state->position);
    Tick tick = {&mover, world, character, state, tick_seconds(world), .gravity = gravity_on(world, character)};
    jolt.velocity = quat_unrotate(mover.level, jolt.velocity);
    jolt.shift = quat_unrotate(mover.level, jolt.shift);
    tick.jolted = jolt.by_touch;
    tick.tangled = jolt.tangled;
    mover.carry = follow_platform(&tick);
    tick.floor_rise = mover.carry.y / tick.seconds;

    Gait gait = next_gait(world, character, mover.level);
    Vec3 way = take_jolt(&tick, gait.mean, jolt);
    bool was_in_air = character->settings.gravity && !is_grounded(character);
    state->walk = gait.last;
    state->sink = 0;
    if (is_grounded(character)) consider_leaving(&tick, jolt);
    CharacterTouch pusher = travel(&tick, way);
    state->position = mover_end(&mover);

    if (was_in_air && !is_grounded(character)) take_off(world, character, state->rise + jolt.velocity.y);
    if (state->sink < 0) state->sink = float_min(state->sink + float_max(jolt.velocity.y, 0), 0);
    if (state->platform && !is_grounded(character) && !keeps_platform_in_air(&tick))
        leave_platform(world, state, mover.level);
    if (pusher.body) feel_pusher(world, character, mover.level, &pusher);
    state->velocity = velocity_at_end(&tick);
    yield_to_walls(&tick);
    state->rotation = facing_of(mover.level, state->yaw);
    state->hit_lull = float_max(state->hit_lull - tick.seconds, 0);
    state->placed = character->input.drop = false;
    character->input.jump = 0;
}
