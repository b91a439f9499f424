// What other bodies do to a character, and what a fall does.
#include "daemon/physics/api/soft.h"
#include "daemon/rigs/character/parts.h"
#include "daemon/rigs/gravity.h"

enum { MOST_TOUCHES = 32 };

// Twice as many as fit around it. One that touches more characters is among them, wherever the solver has left it.
enum { MOST_NEIGHBOURS = 12 };

// m/s, at which it gets out of other characters.
#define PARTING_SPEED 2.0F

// rad: no two of its multiples point the same way.
#define GOLDEN_ANGLE 2.3999632F

// Fall damage

const DamageCurve damage_presets[DAMAGE_PRESETS][DAMAGE_KINDS] = {
    [PRESET_DAYZ_1_29] = {{5, 14, 1}, {3, 12, 1}, {5, 9, 1}},
    [PRESET_DAYZ_1_30] = {{2, 12, 2}, {0, 8, 2}, {3, 8, 2.5F}},
};

// By the binary digits of the power, since libm's pow differs from machine to machine.
static double raise_to(double base, float power) {
    double result = 1;
    for (int whole = (int)power; whole > 0; whole--) result *= base;
    power -= (float)(int)power;
    for (int digit = 0; digit < 32 && power > 0; digit++) {
        base = sqrt(base);
        power *= 2;
        if (power >= 1) result *= base, power--;
    }
    return result;
}

float damage_of_fall(DamageCurve curve, float height) {
    if (height <= curve.low) return 0;
    return height >= curve.high ? 1 : (float)raise_to((height - curve.low) / (curve.high - curve.low), curve.power);
}

// Hits

// `velocity` is the striker's in the world, and `closing` its speed toward the character, both before the impact.
// One impact lasts until its striker has left the character alone for a while, and no other begins while it touches.
static void consider_hit(const World *world, Character *character, const CharacterTouch *touch, Vec3 velocity,
                         float closing, float impulse) {
    CharacterState *state = &character->state;
    bool same = touch->body == state->striker;
    if (same && state->hit_lull > 0) state->hit_lull = HIT_LULL;
    if (state->hit_lull > (same ? 0 : float_max(HIT_LULL - 1.5F * tick_seconds(world), 0))) return;
    velocity = vec_sub(velocity, platform_velocity(world, state));
    float least = character->settings.hit_speed;
    if (closing <= least || vec_dot(velocity, touch->normal) <= least) return;
    state->striker = touch->body;
    state->hit_lull = HIT_LULL;
    character->news.hit.touch = *touch;
    character->news.hit.velocity = velocity;
    character->news.hit.own_velocity = state->velocity;
    character->news.hit.impulse = impulse;
}

static void feel_blow(const World *world, Character *character, BodyId striker) {
    float give = body_inverse_mass(world, striker);
    Touch touch;
    if (give * character->settings.hit_mass > 1 || !bodies_touch(world, character->body, striker, &touch)) return;
    Vec3 normal = vec_negate(touch.normal);
    Vec3 velocity = vec_add_scaled(body_velocity_at(world, striker, touch.point), normal, touch.impulse * give);
    // An impact that comes late in a tick is finished in the next.
    give += body_inverse_mass(world, character->body);
    float impulse = touch.impulse + float_max(vec_dot(touch.velocity, normal), 0) / give;
    consider_hit(world, character,
                 &(CharacterTouch){striker, touch.point, touch.collider_b, touch.surface_b, normal, 0}, velocity,
                 impulse * give, impulse);
}

// The solver would fling apart many that are put in one place, and all along one line. So each only walks the way that
// it is sent, and veers to a side of its own.
static Jolt untangle(const World *world, const Character *character, Vec3 shift) {
    float stride = PARTING_SPEED * tick_seconds(world), angle = GOLDEN_ANGLE * (float)(body_slot(character->body) % 89);
    Vec3 aside = quat_rotate(facing_of(world_level(world), angle), (Vec3){0, 0, stride / 2});
    return (Jolt){NOWHERE, vec_add(at_most(shift, stride), aside), true, true, true};
}

Jolt feel_jolt(const World *world, Character *character, const BodyState *body) {
    const CharacterState *state = &character->state;
    Vec3 expected = vec_scale(state->velocity, tick_seconds(world));
    Jolt jolt = {.velocity = vec_sub(body->velocity, state->velocity),
                 .shift = vec_sub(position_sub(body->position, state->position), expected)};
    if (vec_is_zero(jolt.velocity) && vec_length(jolt.shift) <= 1e-5F * vec_length(expected)) return (Jolt){0};

    Touch touches[MOST_TOUCHES];
    uint32_t count = body_touches(world, character->body, touches, MOST_TOUCHES), neighbours = 0;
    for (uint32_t i = 0; i < count && i < MOST_TOUCHES; i++) {
        if (touches[i].b == state->floor.body || body_is_soft(world, touches[i].b)) continue;
        jolt.by_touch = true;
        bool is_character = body_options(world, touches[i].b).steered;
        jolt.by_character |= is_character;
        jolt.tangled |=
            is_character && (touches[i].depth > character->settings.radius || ++neighbours > MOST_NEIGHBOURS);
        if (!is_character && touches[i].impulse > 0) feel_blow(world, character, touches[i].b);
    }
    if (jolt.tangled) return untangle(world, character, jolt.shift);
    if (!body_exists(world, state->floor.body) || body_inverse_mass(world, state->floor.body) == 0) return jolt;
    // It has borne on a dynamic floor with its weight. That has no friction for it, and would let it slide.
    if (!jolt.by_touch) return (Jolt){0};
    jolt.velocity = vec_add_scaled(jolt.velocity, state->floor.normal, -vec_dot(jolt.velocity, state->floor.normal));
    return jolt;
}

void feel_pusher(const World *world, Character *character, Quat level, const CharacterTouch *pusher) {
    CharacterState *state = &character->state;
    Vec3 velocity = body_velocity_at(world, pusher->body, pusher->point);
    Vec3 away = vec_normalize(steerable(character, quat_unrotate(level, pusher->normal)));
    Vec3 own = vec_add(quat_unrotate(level, platform_velocity(world, state)), vec_add(state->push, state->drift));
    float closing =
        float_min(vec_dot(vec_sub(quat_unrotate(level, velocity), own), away), world_settings(world)->max_speed);
    if (!(closing > 0)) return;
    consider_hit(world, character, pusher, velocity, closing, closing / body_inverse_mass(world, character->body));
    state->push = vec_add_scaled(state->push, away, closing);
}
