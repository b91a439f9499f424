// Characters, as scenes and methods give them.
#include "schemas/tables.h"

#define ZERO DEFAULT(.numbers = {0})

const SchemaType schema_character_velocity = {KIND_VECTOR, .low = -1000, .high = 1000, .unit = "m/s"};
const SchemaType schema_character_yaw = {KIND_NUMBER, .low = -1e6, .high = 1e6, .unit = "rad"};
const SchemaType schema_character_jump = {KIND_NUMBER, .low = 0, .high = 1000, .unit = "m/s"};
const SchemaType schema_character_switch = {KIND_NUMBER, .low = 0, .high = 1};

static const SchemaField curve_fields[] = {
    FIELD(DamageCurveParams, low, NUMBER(0, 1e6, "m"), "Up to this height it is 0.", REQUIRED),
    FIELD(DamageCurveParams, high, NUMBER(0, 1e6, "m"), "From this height it is 1. It is not below `low`.", REQUIRED),
    FIELD(DamageCurveParams, power, NUMBER(0, 100, NULL), "Of the share of the way between.", DEFAULT(.number = 1)),
};

const SchemaType schema_damage_curve = {FIELDS(curve_fields), .size = sizeof(DamageCurveParams), .name = "damage_curve",
                                        .doc = "A coefficient from 0 to 1, by the height of a fall."};

static const SchemaField damage_fields[] = {
    FIELD(DamageParams, health, &schema_damage_curve, "For a landing's `health_damage`."),
    FIELD(DamageParams, shock, &schema_damage_curve, "For its `shock_damage`."),
    FIELD(DamageParams, legs, &schema_damage_curve, "For its `leg_damage`."),
};

const SchemaType schema_damage_curves = {FIELDS(damage_fields), .size = sizeof(DamageParams), .name = "damage_curves",
                                         .doc = "What a character's falls cost. One that is left out stays as it is."};

// clang-format off
#define CHARACTER(...) FIELD(CharacterParams, __VA_ARGS__)
#define SETTINGS \
    CHARACTER(radius, NUMBER(0.01, 100, "m"), "Of its capsule.", DEFAULT(.number = 0.3)), \
    CHARACTER(height, NUMBER(0.02, 1000, "m"), "From foot to crown: at least twice the radius.", DEFAULT(.number = 1.8)), \
    CHARACTER(crouch_height, NUMBER(0.02, 1000, "m"), "From twice the radius to `height`. At first two thirds of that."), \
    CHARACTER(step_height, NUMBER(0, 1000, "m"), "The most that it steps up or down.", DEFAULT(.number = 0.35)), \
    CHARACTER(max_slope, NUMBER(0, 1.5, "rad"), "The steepest that it stands on.", DEFAULT(.number = 0.87)), \
    CHARACTER(mass, NUMBER(0.001, 1e6, "kg"), "That of its body.", DEFAULT(.number = 80)), \
    CHARACTER(acceleration, NUMBER(0.001, 1e6, "m/s²"), "Toward the velocity that it is given. Nil is at once."), \
    CHARACTER(air_acceleration, NUMBER(0, 1e6, "m/s²"), "The same in the air: 0 is no control. Nil is as on a floor."), \
    CHARACTER(push_force, NUMBER(0, 1e9, "N"), "The most that it keeps up against a body.", DEFAULT(.number = 500)), \
    CHARACTER(braking, NUMBER(0, 1e6, "m/s²"), "At which it recovers from a shove.", DEFAULT(.number = 8)), \
    CHARACTER(gravity, &type_boolean, "Without it, it flies at the velocity that it is given.", DEFAULT(.flag = true)), \
    CHARACTER(gravity_scale, NUMBER(0, 100, NULL), "How much of the world's gravity it feels.", DEFAULT(.number = 1)), \
    CHARACTER(max_fall_speed, NUMBER(0, 1000, "m/s"), "Gravity takes it no faster.", DEFAULT(.number = 55)), \
    CHARACTER(solid, &type_boolean, "Otherwise it passes through everything, floors too.", DEFAULT(.flag = true)), \
    CHARACTER(stick_to_floor, &type_boolean, "Whether it stays on a fast lift that stops dead.", ZERO), \
    CHARACTER(damage_preset, TYPE(CHOICES("dayz_1.29", "dayz_1.30")), "It sets all three curves.", ZERO), \
    CHARACTER(damage, &schema_damage_curves, "In place of those."), \
    CHARACTER(hit_mass, NUMBER(0, 1e9, "kg"), "A lighter dynamic body raises no `hit`.", DEFAULT(.number = 40)), \
    CHARACTER(hit_speed, NUMBER(0, 1e5, "m/s"), "Nor does a body that comes no faster. At first 2 km/h."), \
    CHARACTER(ragdoll, &type_reference, "That it collapses into, and which is stowed until then. Nil gives it back."), \
    CHARACTER(launch_on_hit, &type_boolean, "Whether a `hit` makes it collapse. One with no `ragdoll` gets a human.", ZERO), \
    CHARACTER(launch, TYPE(KIND_PAIR, .low = 0, .high = 1e6), \
              "The impulse then: so many kg times the striker's level velocity, and so many N·s upward.", \
              DEFAULT(.numbers = {40, 60}))
// clang-format on

static const SchemaField character_fields[] = {
    CHARACTER(name, &type_name, "Unique among the world's rigs. Its body is `NAME.body`.", REQUIRED),
    CHARACTER(position, &type_position, "Of its feet.", REQUIRED),
    CHARACTER(yaw, &schema_character_yaw, "About its up. At 0 it faces +Z.", ZERO),
    CHARACTER(velocity, &schema_character_velocity, "That it sets off at, as in `character.move`.", ZERO),
    CHARACTER(layer, &type_name, "Of its body.", DEFAULT(.text = LITERAL("default"))),
    CHARACTER(user_id, &type_count, "Yours. Its body starts with it too.", ZERO),
    SETTINGS,
};

const SchemaType schema_character = {FIELDS(character_fields), .size = sizeof(CharacterParams), .name = "character",
                                     .doc = "An upright capsule that walks, climbs steps, jumps and rides."};

static const SchemaField change_fields[] = {
    CHARACTER(character, &type_reference, "The character.", REQUIRED),
    SETTINGS,
};

const SchemaType schema_character_changes = {FIELDS(change_fields), .size = sizeof(CharacterParams), .partial = true};
