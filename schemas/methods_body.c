// The methods that make, read and push bodies.
#include "schemas/params_diagnosis.h"
#include "schemas/tables.h"

#define ZERO DEFAULT(.numbers = {0})

static const SchemaField target[] = {{LITERAL("body"), &type_reference, "The body.", REQUIRED}};
static const SchemaField created[] = {OUT("id", &type_count, "The new body.", REQUIRED)};

static const SchemaField get_params[] = {
    FIELD(BodyGetParams, body, &type_reference, "The body.", REQUIRED),
    FIELD(BodyGetParams, detail, &type_boolean, "Whether to add what the solver holds for it.", DEFAULT(.flag = false)),
};

static const SchemaField impulse_params[] = {
    FIELD(ImpulseParams, body, &type_reference, "A dynamic body.", REQUIRED),
    FIELD(ImpulseParams, impulse, VECTOR(1e12, "N·s"), "The change in momentum.", ZERO),
    FIELD(ImpulseParams, point, &type_position, "Where it strikes. Left out, at the centre of mass."),
    FIELD(ImpulseParams, angular, VECTOR(1e12, "N·m·s"), "A change in angular momentum.", ZERO),
};

static const SchemaField add_velocity_params[] = {
    FIELD(AddVelocityParams, body, &type_reference, "A dynamic or kinematic body.", REQUIRED),
    FIELD(AddVelocityParams, velocity, VECTOR(1e5, "m/s"), "Added to that of its centre of mass.", ZERO),
    FIELD(AddVelocityParams, angular_velocity, VECTOR(2e5, "rad/s"), "Added to its spin.", ZERO),
};

static const SchemaField point_params[] = {
    FIELD(PointParams, body, &type_reference, "A body of any type.", REQUIRED),
    FIELD(PointParams, point, &type_position, "In the world. It need not be inside the body.", REQUIRED),
};

static const SchemaField point_result[] = {OUT("velocity", OUT_VECTOR("m/s"), "Of that point.", REQUIRED)};

static const SchemaField force_params[] = {
    FIELD(ForceParams, body, &type_reference, "An enabled, dynamic body.", REQUIRED),
    FIELD(ForceParams, force, VECTOR(1e12, "N"), "It keeps its direction in the world.", ZERO),
    FIELD(ForceParams, point, &type_position, "Where it acts, carried with the body. Left out, the centre of mass."),
    FIELD(ForceParams, torque, VECTOR(1e12, "N·m"), "A torque as well.", ZERO),
    FIELD(ForceParams, seconds, NUMBER(1e-6, 1e6, "s"), "How long it is held. Left out, for one tick."),
};

static const SchemaField held_force[] = {
    OUT("force", OUT_VECTOR("N"), "As it was given.", REQUIRED),
    OUT("point", OUT_VECTOR("m"), "Where it now acts. Nil for the centre of mass."),
    OUT("torque", OUT_VECTOR("N·m"), "As it was given.", REQUIRED),
    OUT("seconds", OUT_NUMBER("s"), "That are left.", REQUIRED),
};

static const SchemaField forces_result[] = {
    OUT("forces", LIST(RESULT(held_force), MAX_PAGE_ITEMS), "The oldest, in order.", REQUIRED),
    OUT("count", &type_count, "Of all that it holds.", REQUIRED),
};

static const SchemaField drop_result[] = {OUT("colliders", &type_count, "How many it drops through.", REQUIRED)};

static const SchemaField teleport_params[] = {
    FIELD(TeleportParams, body, &type_reference, "A body of any type.", REQUIRED),
    FIELD(TeleportParams, position, &type_position, "Left out, it stays."),
    FIELD(TeleportParams, rotation, &type_rotation, "Left out, it stays."),
    FIELD(TeleportParams, keep_velocity, &type_boolean, "Otherwise it arrives at rest.", ZERO),
};

static const SchemaField move_params[] = {
    FIELD(MoveParams, body, &type_reference, "An enabled, kinematic body.", REQUIRED),
    FIELD(MoveParams, position, &type_position, "Left out, it stays."),
    FIELD(MoveParams, rotation, &type_rotation, "Left out, it stays."),
    FIELD(MoveParams, seconds, NUMBER(0, 1e6, "s"), "It takes at least one tick.", REQUIRED),
};

const SchemaMethod body_methods[] = {
    {LITERAL("body.create"), "Make a body.", .params = &schema_body, .result = RESULT(created), .access = ACCESS_WRITE},
    {LITERAL("body.get"), "Get all about a body.", .params = PARAMS(BodyGetParams, get_params),
     .result = &schema_body_report},
    {LITERAL("body.set"), "Change any of a body's fields.",
     "What is left out stays. A new pose is a teleport that keeps the velocity. `shape` or `colliders` replaces all "
     "the colliders, and a `shape` keeps all but the pose of a lone one. Without them, `surface`, `density` and "
     "`sensor` go to every collider. `density` without `mass` makes the mass follow the densities again. "
     "`lifetime` starts the count again.",
     &schema_body_changes, .access = ACCESS_WRITE},
    {LITERAL("body.destroy"), "Destroy a body, and its joints.",
     "A ragdoll goes on without a destroyed bone, and ends with its last.", PARAMS(TargetParams, target),
     .access = ACCESS_WRITE},
    {LITERAL("body.impulse"), "Strike a body, and wake it.", .params = PARAMS(ImpulseParams, impulse_params),
     .access = ACCESS_WRITE},
    {LITERAL("body.add_velocity"), "Change a body's velocity by so much, whatever its mass, and wake it.",
     "It ends a kinematic body's `body.move_to`.", PARAMS(AddVelocityParams, add_velocity_params),
     .access = ACCESS_WRITE},
    {LITERAL("body.velocity_at"), "Get the velocity of a point that moves with a body.",
     .params = PARAMS(PointParams, point_params), .result = RESULT(point_result)},
    {LITERAL("body.force"), "Push a body for a time.", "Forces add up.", PARAMS(ForceParams, force_params),
     .access = ACCESS_WRITE},
    {LITERAL("body.forces"), "List the forces that a body holds.", .params = PARAMS(TargetParams, target),
     .result = RESULT(forces_result)},
    {LITERAL("body.clear_forces"), "End all the forces that a body holds.", .params = PARAMS(TargetParams, target),
     .access = ACCESS_WRITE},
    {LITERAL("body.drop_through"), "Let a dynamic body fall through the one-way colliders that it is touching.",
     "They are solid to it again once it is clear of them.", PARAMS(TargetParams, target),
     .result = RESULT(drop_result), .access = ACCESS_WRITE},
    {LITERAL("body.teleport"), "Put a body somewhere else at once.",
     "Frames flag it as teleported, to the end of the next tick.", PARAMS(TeleportParams, teleport_params),
     .access = ACCESS_WRITE},
    {LITERAL("body.move_to"), "Carry a kinematic body to a pose at a steady rate.",
     "It pushes what is in its way, and stops there.", PARAMS(MoveParams, move_params), .access = ACCESS_WRITE},
    {.summary = NULL},
};
