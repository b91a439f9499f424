#include "daemon/base/memory.h"
#include "daemon/service/commands/follow.h"
#include "daemon/service/commands/reports.h"
#include "daemon/service/draft/draft.h"
#include "daemon/service/rigs/operations.h"
#include "schemas/params_diagnosis.h"

// The same bounds that a body's `velocity` and `angular_velocity` have.
#define MAX_SPEED 1e5F
#define MAX_SPIN 2e5F

static bool find_body_of_type(Call *call, const Value *body, BodyType wanted, BodyId *id) {
    if (!call_find_body(call, body, "body", id)) return false;
    BodyType type = body_type(call->realm->world, *id);
    if (type == wanted) return true;
    const Rig *rig = realm_rig(call->realm, realm_extras(call->realm, *id)->rig);
    const Restraint *restraint =
        rig && wanted == BODY_DYNAMIC ? rig_operations[rig->type]->restraint(rig, false) : NULL;
    return refuse(call->refusal, REFUSED_INVALID, "body", "must be %s, and this one is %s%s",
                  schema_body_type.choices[wanted], schema_body_type.choices[type], restraint ? restraint->remedy : "");
}

static bool check_enabled(Call *call, BodyId id) {
    if (!realm_check_built(call->realm, id, "body", call->refusal)) return false;
    return !body_state(call->realm->world, id).disabled ||
           refuse(call->refusal, REFUSED_INVALID, "body", "is disabled; set `enabled` first");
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
    const BodyGetParams *params = given;
    BodyId id = 0;
    if (!call_find_body(call, &params->body, "body", &id)) return false;
    report_body(call->out, call->realm, id, params->detail.flag);
    if (params->detail.flag) report_body_detail(call, id);
    return true;
}

static bool destroy(Call *call, const void *given) {
    BodyId id = 0;
    if (!call_find_body(call, &((const TargetParams *)given)->target, "body", &id)) return false;
    realm_remove_body(call->realm, id);
    return true;
}

static bool impulse(Call *call, const void *given) {
    const ImpulseParams *params = given;
    BodyId id = 0;
    if (!find_body_of_type(call, &params->body, BODY_DYNAMIC, &id)) return false;
    if (!realm_check_built(call->realm, id, "body", call->refusal)) return false;
    Position point = value_position(&params->point);
    body_apply_impulse(call->realm->world, id, value_vec(&params->impulse), params->point.given ? &point : NULL,
                       value_vec(&params->angular));
    return true;
}

static bool check_sum(Call *call, const char *field, Vec3 sum, float most, const char *unit) {
    float largest = float_max(fabsf(sum.x), float_max(fabsf(sum.y), fabsf(sum.z)));
    return largest <= most || refuse(call->refusal, REFUSED_INVALID, field,
                                     "would bring it to %g %s along an axis, and the most is %g", largest, unit, most);
}

static bool add_velocity(Call *call, const void *given) {
    const AddVelocityParams *params = given;
    World *world = call->realm->world;
    BodyId id = 0;
    if (!call_find_body(call, &params->body, "body", &id)) return false;
    if (body_type(world, id) == BODY_STATIC)
        return refuse(call->refusal, REFUSED_INVALID, "body", "a static body cannot move; make it kinematic");
    if (!check_unfollowed_velocity(world, id, &params->velocity, &params->angular_velocity, call->refusal))
        return false;
    BodyState now = body_state(world, id);
    Vec3 velocity = vec_add(now.velocity, value_vec(&params->velocity));
    Vec3 spin = vec_add(now.angular_velocity, value_vec(&params->angular_velocity));
    if (!check_sum(call, "velocity", velocity, MAX_SPEED, "m/s")) return false;
    if (!check_sum(call, "angular_velocity", spin, MAX_SPIN, "rad/s")) return false;
    body_add_velocity(world, id, value_vec(&params->velocity), value_vec(&params->angular_velocity));
    return true;
}

static bool velocity_at(Call *call, const void *given) {
    const PointParams *params = given;
    BodyId id = 0;
    if (!call_find_body(call, &params->body, "body", &id)) return false;
    msgpack_pack_map(call->out, 1);
    put_vec(call->out, "velocity", body_velocity_at(call->realm->world, id, value_position(&params->point)));
    return true;
}

static bool force(Call *call, const void *given) {
    const ForceParams *params = given;
    World *world = call->realm->world;
    BodyId id = 0;
    if (!find_body_of_type(call, &params->body, BODY_DYNAMIC, &id) || !check_enabled(call, id)) return false;
    if (world_counts(world).held_forces == WORLD_MAX_HELD_FORCES)
        return refuse(call->refusal, REFUSED_LIMIT, NULL, "a world holds at most %d forces", WORLD_MAX_HELD_FORCES);
    Position point = value_position(&params->point);
    body_hold_force(world, id, value_vec(&params->force), params->point.given ? &point : NULL,
                    value_vec(&params->torque), params->seconds.number);
    return true;
}

static void pack_force(msgpack_packer *out, const BodyForce *held) {
    msgpack_pack_map(out, 4);
    put_vec(out, "force", held->force);
    if (held->at_point)
        put_position(out, "point", held->point);
    else
        put_nil(out, "point");
    put_vec(out, "torque", held->torque);
    put_number(out, "seconds", held->seconds);
}

static bool list_forces(Call *call, const void *given) {
    const World *world = call->realm->world;
    BodyId id = 0;
    if (!call_find_body(call, &((const TargetParams *)given)->target, "body", &id)) return false;
    BodyForce *held = memory_resize(NULL, MAX_PAGE_ITEMS, sizeof *held);
    uint32_t count = body_held_forces(world, id, held, MAX_PAGE_ITEMS);
    uint32_t listed = count < MAX_PAGE_ITEMS ? count : MAX_PAGE_ITEMS;
    msgpack_pack_map(call->out, 2);
    put_list(call->out, "forces", listed);
    for (uint32_t i = 0; i < listed; i++) pack_force(call->out, &held[i]);
    put_integer(call->out, "count", count);
    free(held);
    return true;
}

static bool clear_forces(Call *call, const void *given) {
    BodyId id = 0;
    if (!call_find_body(call, &((const TargetParams *)given)->target, "body", &id)) return false;
    body_clear_forces(call->realm->world, id);
    return true;
}

static bool drop_through(Call *call, const void *given) {
    BodyId id = 0;
    if (!find_body_of_type(call, &((const TargetParams *)given)->target, BODY_DYNAMIC, &id)) return false;
    if (!realm_check_rigid(call->realm, id, "body", "cannot drop through anything", call->refusal)) return false;
    msgpack_pack_map(call->out, 1);
    put_integer(call->out, "colliders", body_drop_through(call->realm->world, id));
    return true;
}

static bool teleport(Call *call, const void *given) {
    const TeleportParams *params = given;
    BodyId id = 0;
    if (!call_find_body(call, &params->body, "body", &id)) return false;
    if (!check_unfollowed_pose(call->realm->world, id, &params->position, &params->rotation, call->refusal))
        return false;
    BodyState now = body_state(call->realm->world, id);
    realm_teleport(call->realm, id, params->position.given ? value_position(&params->position) : now.position,
                   params->rotation.given ? value_quat(&params->rotation) : now.rotation, params->keep_velocity.flag);
    return true;
}

static bool move_to(Call *call, const void *given) {
    const MoveParams *params = given;
    World *world = call->realm->world;
    BodyId id = 0;
    if (!find_body_of_type(call, &params->body, BODY_KINEMATIC, &id) || !check_enabled(call, id)) return false;
    if (!check_unfollowed_pose(world, id, &params->position, &params->rotation, call->refusal)) return false;
    BodyState now = body_state(world, id);
    Position position = params->position.given ? value_position(&params->position) : now.position;
    double seconds = fmax(params->seconds.number, 1.0 / world_settings(world)->tick_rate);
    double speed = vec_length(position_sub(position, now.position)) / seconds;
    if (speed > MAX_SPEED)
        return refuse(call->refusal, REFUSED_INVALID, "seconds",
                      "it would move at %g m/s, and the most is %g; allow more time, or teleport it", speed, MAX_SPEED);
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
    {"body.add_velocity", add_velocity, CONFINED},
    {"body.velocity_at", velocity_at, CONFINED},
    {"body.forces", list_forces, CONFINED},
    {"body.clear_forces", clear_forces, CONFINED},
    {"body.drop_through", drop_through, CONFINED},
    {0},
};
