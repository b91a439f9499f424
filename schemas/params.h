// What params and scenes are decoded into. The tables in scene.c and methods_*.c say what each field means.
#pragma once

#include "schemas/params_authority.h"
#include "schemas/params_character.h"
#include "schemas/params_follow.h"
#include "schemas/params_joint.h"
#include "schemas/params_query.h"
#include "schemas/params_ragdoll.h"
#include "schemas/params_shape.h"
#include "schemas/params_vehicle.h"

// The orders of the choices.
typedef enum { TYPE_STATIC, TYPE_KINEMATIC, TYPE_DYNAMIC } BodyChoice;
typedef enum { RULE_SOLID, RULE_SENSOR, RULE_IGNORE } RuleChoice;
typedef enum { THEN_REMOVE, THEN_FREEZE } ExpiryChoice;
typedef enum {
    UNSET_MASS,
    UNSET_CENTRE,
    UNSET_INERTIA,
    UNSET_SLEEP_SPEED,
    UNSET_SLEEP_DELAY,
    UNSET_LIFETIME
} UnsetChoice;
typedef enum { WORLD_AUTHORITATIVE, WORLD_COSMETIC, WORLD_REPLICA } WorldKind;

extern const SchemaType schema_body_type, schema_world_kind, schema_channel, schema_axis, schema_expiry, schema_unset,
    schema_contact_rule;
extern const SchemaType schema_scene, schema_settings, schema_surface, schema_collider, schema_body, schema_layer_rule,
    schema_contact_tag_rule, schema_pair_rule;

typedef struct {
    Value format, settings, surfaces, shapes, bodies, joints, drives, layer_rules, contact_tag_rules, pair_rules, bench;
    Value follows;
    Value ragdoll_definitions, ragdolls;
    Value vehicles, characters, skateboards, soft_bodies;
} SceneParams;

typedef struct {
    Value gravity, tick_rate, substeps, sleep, sleep_speed, sleep_delay, contact_hertz, contact_damping_ratio;
    Value joint_hertz, joint_damping_ratio, max_push_speed, bounce_threshold, max_speed, max_spin, recycle_distance;
    Value bounds, max_pairs, substep_boost, max_tree_joints;
    Value time_scale, max_catch_up_time, max_catch_up_ticks;
    Value soft_substeps, soft_iterations, wind, wind_gusts, air_density;
} SettingsParams;

// Of the configuration file, and of daemon.status.
extern const SchemaType schema_limits;
typedef struct {
    Value message_size, message_values, nesting, connections, reply_backlog, queued_replies, worlds, cosmetic_worlds;
    Value bodies, contacts, memory;
} LimitsParams;

// Of a scene's surface, with `name` of surface.create, and with `surface` of surface.set.
typedef struct {
    Value name, surface, friction, static_friction, restitution, rolling_resistance, spinning_resistance, liquid, tags;
    Value properties;
} SurfaceParams;

typedef struct {
    Value surface, replacement;
} SurfaceDestroyParams;

// Of a body's collider, and with the first row of the collider methods.
typedef struct {
    Value body, collider, unset;
    Value shape, position, rotation, surface, surfaces, density, sensor, enabled, layer, groups, filter, contact_tag;
    Value channels, surface_velocity, one_way, user_id;
} ColliderParams;

// Of body.create, and with the first row of body.set.
typedef struct {
    Value body, unset;
    Value name, type, position, rotation, velocity, angular_velocity, mass, centre_of_mass, inertia, linear_damping;
    Value angular_damping, gravity_scale, translation_locks, rotation_locks, asleep, sleep_speed, sleep_delay;
    Value never_sleep, enabled, ccd, ghost, contact_events, impact_threshold, lifetime, expiry, layer, colliders, shape;
    Value surface, density, sensor, solver_order, user_id, user_data;
} BodyParams;

typedef struct {
    Value role, name;
} HelloParams;

typedef struct {
    Value calls, at_tick, if_revision;
} BatchParams;

typedef struct {
    Value name, kind, parent, paused, owned, budget, settings;
} WorldCreateParams;

typedef struct {
    Value scene;
} LoadParams;

typedef struct {
    Value ticks;
} StepParams;

typedef struct {
    Value since, cursor, limit;
} DescribeParams;

// Of a method that takes one body, joint, surface or ragdoll, and nothing else.
typedef struct {
    Value target;
} TargetParams;

typedef struct {
    Value body, impulse, point, angular;
} ImpulseParams;

typedef struct {
    Value body, velocity, angular_velocity;
} AddVelocityParams;

typedef struct {
    Value body, point;
} PointParams;

typedef struct {
    Value body, force, point, torque, seconds;
} ForceParams;

typedef struct {
    Value body, position, rotation, keep_velocity;
} TeleportParams;

typedef struct {
    Value body, position, rotation, seconds;
} MoveParams;

// Of layer.set and pair.set.
typedef struct {
    Value a, b, collide;
} CollideParams;

typedef struct {
    Value a, b, rule;
} TagRuleParams;

// Of the lists that come in pages. Only some take `body`.
typedef struct {
    Value body, offset;
} ListParams;

// Room for the params of any method. Those that say which worlds a call needs can be read in place.
typedef union {
    Value values[64];
    BatchParams batch;
    WorldCreateParams world_create;
} AnyParams;

// Whether any field of one of these structs was given.
static inline bool params_given(const void *params, size_t size) {
    for (size_t i = 0; i < size / sizeof(Value); i++)
        if (((const Value *)params)[i].given) return true;
    return false;
}
