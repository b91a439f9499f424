// What the methods on characters are decoded into. The tables in characters.c say what each field means.
#pragma once

#include "schemas/schema.h"

enum { MAX_CHARACTER_BATCH = 1 << 16 };

extern const SchemaType schema_character, schema_character_changes, schema_character_reading, schema_damage_curves,
    schema_damage_curve, schema_character_column;
// Of one entry of `character.set_moves`.
extern const SchemaType schema_character_velocity, schema_character_yaw, schema_character_jump, schema_character_switch;
extern const SchemaType schema_get_up_result;

// Of character.create and character.set.
typedef struct {
    Value character, name, position, yaw, velocity, layer, user_id;
    Value radius, height, crouch_height, step_height, max_slope, mass;
    Value acceleration, air_acceleration, push_force, braking, gravity, gravity_scale, max_fall_speed, solid;
    Value stick_to_floor, damage_preset, damage, hit_mass, hit_speed, ragdoll, launch_on_hit, launch;
} CharacterParams;

typedef struct {
    Value health, shock, legs;
} DamageParams;

typedef struct {
    Value low, high, power;
} DamageCurveParams;

typedef struct {
    Value character, velocity, yaw, jump, crouch, drop;
} CharacterMoveParams;

// Of the methods that put it somewhere, or ask about a place. Each has some of these.
typedef struct {
    Value character, position, yaw, keep_velocity, body, rotation, motion, crouched, impulse, dry_run, force, reach;
} CharacterPlaceParams;

typedef struct {
    Value characters, velocities, yaws, jumps, crouches, drops, columns, packed, offset;
} CharacterBatchParams;
