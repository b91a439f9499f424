#include "daemon/service/command.h"
#include "daemon/service/draft.h"

// The same bound that a body's `velocity` has.
#define MAX_CARRY_SPEED 1e5

static bool find_body(Call *call, const Value *body, BodyId *id) {
    return realm_find(call->realm, OBJECT_BODY, body->reference, "body", id, call->refusal);
}

static bool find_body_of_type(Call *call, const Value *body, BodyType wanted, BodyId *id) {
    if (!find_body(call, body, id)) return false;
    BodyType type = body_properties(call->realm->world, *id).type;
    if (type == wanted) return true;
    const Rig *rig = realm_rig(call->realm, realm_body(call->realm, *id)->rig);
    return refuse(call->refusal, REFUSED_INVALID, "body", "must be %s, and this one is %s%s",
                  schema_body_type.choices[wanted], schema_body_type.choices[type],
                  rig && !rig->ragdoll.enabled && wanted == BODY_DYNAMIC ? "; toggle its ragdoll on first" : "");
}

static bool create(Call *call, const void *given) {
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    bool sound = draft_body(&draft, given);
    if (sound) {
        draft_commit(&draft);
        msgpack_pack_map(call->out, 1);
        put_integer(call->out, "id", draft.bodies.items[0].id);
    }
    draft_free(&draft);
    return sound;
}

static bool get(Call *call, const void *given) {
    BodyId id = 0;
    if (!find_body(call, &((const TargetParams *)given)->target, &id)) return false;
    report_body(call->out, call->realm, id, 0);
    return true;
}

static bool destroy(Call *call, const void *given) {
    BodyId id = 0;
    if (!find_body(call, &((const TargetParams *)given)->target, &id)) return false;
    realm_remove_body(call->realm, id);
    return true;
}

static bool impulse(Call *call, const void *given) {
    const ImpulseParams *params = given;
    BodyId id = 0;
    if (!find_body_of_type(call, &params->body, BODY_DYNAMIC, &id)) return false;
    Position point = value_position(&params->point);
    body_apply_impulse(call->realm->world, id, value_vec(&params->impulse), params->point.given ? &point : NULL,
                       value_vec(&params->angular));
    return true;
}

static bool force(Call *call, const void *given) {
    const ForceParams *params = given;
    World *world = call->realm->world;
    BodyId id = 0;
    if (!find_body_of_type(call, &params->body, BODY_DYNAMIC, &id)) return false;
    if (world_counts(world).held_forces == WORLD_MAX_HELD_FORCES)
        return refuse(call->refusal, REFUSED_LIMIT, NULL, "a world holds at most %d forces", WORLD_MAX_HELD_FORCES);
    Position point = value_position(&params->point);
    body_hold_force(world, id, value_vec(&params->force), params->point.given ? &point : NULL,
                    value_vec(&params->torque), params->seconds.number);
    return true;
}

static bool teleport(Call *call, const void *given) {
    const TeleportParams *params = given;
    BodyId id = 0;
    if (!find_body(call, &params->body, &id)) return false;
    BodyState now = body_state(call->realm->world, id);
    realm_teleport(call->realm, id, params->position.given ? value_position(&params->position) : now.position,
                   params->rotation.given ? value_quat(&params->rotation) : now.rotation, params->keep_velocity.flag);
    return true;
}

static bool move_to(Call *call, const void *given) {
    const MoveParams *params = given;
    World *world = call->realm->world;
    BodyId id = 0;
    if (!find_body_of_type(call, &params->body, BODY_KINEMATIC, &id)) return false;
    BodyState now = body_state(world, id);
    Position position = params->position.given ? value_position(&params->position) : now.position;
    double seconds = fmax(params->seconds.number, 1.0 / world_settings(world)->tick_rate);
    double speed = vec_length(position_sub(position, now.position)) / seconds;
    if (speed > MAX_CARRY_SPEED)
        return refuse(call->refusal, REFUSED_INVALID, "seconds",
                      "it would move at %g m/s, and the most is %g; allow more time, or teleport it", speed,
                      MAX_CARRY_SPEED);
    body_move_to(world, id, position, params->rotation.given ? value_quat(&params->rotation) : now.rotation,
                 params->seconds.number);
    return true;
}

const Command body_commands[] = {
    {"body.impulse", impulse, CONFINED},
    {"body.force", force, CONFINED},
    {"body.get", get, CONFINED},
    {"body.teleport", teleport, CONFINED},
    {"body.move_to", move_to, CONFINED},
    {"body.set", body_set_command, CONFINED},
    {"body.create", create, CONFINED},
    {"body.destroy", destroy, CONFINED},
    {0},
};
