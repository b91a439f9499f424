// A draft's bodies, colliders and joints.
#include "daemon/service/draft.h"
#include "daemon/service/values.h"

// Beyond these, a body's inertia or its inverse would not fit in a float.
#define LEAST_MASS 1e-9
#define MOST_MASS 1e18

bool check_colliders(BodyType type, const ColliderDef *colliders, uint32_t count, bool mass_given, uint32_t *culprit,
                     Refusal *refusal) {
    double mass = 0;
    for (*culprit = 0; *culprit < count; ++*culprit) {
        const ColliderDef *collider = &colliders[*culprit];
        const char *fault = collider_fault(type, collider->shape);
        if (fault) return refuse(refusal, REFUSED_INVALID, NULL, "%s", fault);
        if (type == BODY_DYNAMIC) mass += (double)collider->density * shape_mass(collider->shape).volume;
    }
    *culprit = NONE;
    if (type != BODY_DYNAMIC || count == 0 || (mass <= MOST_MASS && (mass >= LEAST_MASS || mass_given))) return true;
    return refuse(refusal, REFUSED_INVALID, NULL,
                  "a dynamic body's colliders must weigh from %g to %g kg, not %g; change their size or density",
                  LEAST_MASS, MOST_MASS, mass);
}

bool check_motion(BodyType type, const BodyParams *params, Refusal *refusal) {
    bool moves = !vec_is_zero(value_vec(&params->velocity)), spins = !vec_is_zero(value_vec(&params->angular_velocity));
    if (type == BODY_STATIC && (moves || spins))
        return refuse(refusal, REFUSED_INVALID, moves ? "velocity" : "angular_velocity",
                      "a static body cannot move; make it kinematic");
    return type == BODY_DYNAMIC || !params->asleep.flag ||
           refuse(refusal, REFUSED_INVALID, "asleep", "only a dynamic body sleeps");
}

static bool add_collider(Draft *draft, const msgpack_object *value) {
    ColliderParams params;
    schema_read(&schema_collider, value, &params);
    Shape *shape = draft_shape(draft, params.shape.object);
    if (!shape) return refusal_within(draft->refusal, "shape");
    ColliderDef collider = collider_default_def(shape);
    collider.pose = (Pose){value_vec(&params.position), value_quat(&params.rotation)};
    collider.density = (float)params.density.number;
    collider.user_id = params.user_id.integer;
    if (params.surface.given && !draft_surface(draft, params.surface.text, &collider.surface)) return false;
    if (params.layer.given && !draft_layer(draft, params.layer.text, "layer", &collider.layer)) return false;
    array_push(&draft->colliders, collider);
    return true;
}

bool draft_colliders(Draft *draft, const BodyParams *params, ColliderDef lone) {
    Refusal *refusal = draft->refusal;
    if (params->colliders.given && (params->shape.given || params->surface.given || params->density.given))
        return refuse(refusal, REFUSED_INVALID,
                      params->shape.given     ? "shape"
                      : params->surface.given ? "surface"
                                              : "density",
                      "cannot go with `colliders`; give it in each collider");
    for (uint32_t i = 0; i < object_count(params->colliders.object); i++)
        if (!add_collider(draft, &params->colliders.object->via.array.ptr[i]))
            return refusal_at(refusal, i) || refusal_within(refusal, "colliders");
    if (!params->shape.given) return true;

    lone.shape = draft_shape(draft, params->shape.object);
    if (!lone.shape) return refusal_within(refusal, "shape");
    if (params->surface.given && !draft_surface(draft, params->surface.text, &lone.surface)) return false;
    if (params->density.given) lone.density = (float)params->density.number;
    array_push(&draft->colliders, lone);
    return true;
}

static bool claim_name(Draft *draft, ObjectKind kind, Directory *claimed, Text name, uint32_t index) {
    if (!realm_check_name(draft->realm, kind, name, draft->refusal)) return false;
    uint32_t entry = directory_find(claimed, name);
    if (entry != NONE)
        return refuse(draft->refusal, REFUSED_EXISTS, "name", "%s[%u] is already named \"%s\"",
                      kind == OBJECT_BODY ? "bodies" : "joints", (uint32_t)claimed->entries.items[entry].value,
                      name_escape(name).string);
    directory_add(claimed, name, index);
    return true;
}

static bool check_new_colliders(Draft *draft, const DraftBody *body, const BodyParams *params) {
    Refusal *refusal = draft->refusal;
    if (body->def.collider_count == 0)
        return (!params->surface.given && !params->density.given) ||
               refuse(refusal, REFUSED_INVALID, params->surface.given ? "surface" : "density", "needs a `shape`");
    uint32_t culprit = NONE;
    if (check_colliders(body->def.type, &draft->colliders.items[body->first_collider], body->def.collider_count,
                        params->mass.given, &culprit, refusal))
        return true;
    if (params->shape.given) return refusal_within(refusal, "shape");
    if (culprit != NONE) {
        refusal_within(refusal, "shape");
        refusal_at(refusal, culprit);
    }
    return refusal_within(refusal, "colliders");
}

static BodyDef body_def_of(const BodyParams *params) {
    BodyDef def = body_default_def();
    def.type = (BodyType)params->type.integer;
    def.position = value_position(&params->position);
    def.rotation = value_quat(&params->rotation);
    def.velocity = value_vec(&params->velocity);
    def.angular_velocity = value_vec(&params->angular_velocity);
    def.mass = (float)params->mass.number;
    def.linear_damping = (float)params->linear_damping.number;
    def.angular_damping = (float)params->angular_damping.number;
    def.asleep = params->asleep.flag;
    def.user_id = params->user_id.integer;
    return def;
}

bool draft_body(Draft *draft, const BodyParams *params) {
    DraftBody body = {.def = body_def_of(params),
                      .first_collider = draft->colliders.count,
                      .name = params->name.text,
                      .user_data = params->user_data.object};
    if (params->name.given && !claim_name(draft, OBJECT_BODY, &draft->body_names, body.name, draft->bodies.count))
        return false;
    if (params->layer.given && !draft_layer(draft, params->layer.text, "layer", &body.def.layer)) return false;
    if (!check_motion(body.def.type, params, draft->refusal)) return false;
    if (!draft_colliders(draft, params, collider_default_def(NULL))) return false;
    body.def.collider_count = draft->colliders.count - body.first_collider;
    if (!check_new_colliders(draft, &body, params)) return false;
    array_push(&draft->bodies, body);
    return realm_check_room(draft->realm, draft->bodies.count, draft->colliders.count, 0, draft->refusal);
}

// Sets `id` for a body of the realm, or `index` for one of the draft.
static bool find_body(Draft *draft, Reference body, const char *field, BodyId *id, uint32_t *index) {
    const Directory *existing = &draft->realm->names[OBJECT_BODY];
    uint32_t entry = body.name.data ? directory_find(&draft->body_names, body.name) : NONE;
    *index = entry == NONE ? NONE : (uint32_t)draft->body_names.entries.items[entry].value;
    if (entry != NONE) return true;
    if (body.name.data && directory_find(existing, body.name) == NONE)
        return directory_refuse(existing, &draft->body_names, "body", body.name, field, draft->refusal);
    return realm_find(draft->realm, OBJECT_BODY, body, field, id, draft->refusal);
}

bool draft_joint(Draft *draft, const JointParams *params) {
    DraftJoint joint = {.def = joint_default_def((JointType)params->type.integer, 0, 0), .name = params->name.text};
    JointDef *def = &joint.def;
    if (params->name.given && !claim_name(draft, OBJECT_JOINT, &draft->joint_names, joint.name, draft->joints.count))
        return false;
    if (!find_body(draft, params->a.reference, "a", &def->a, &joint.new_a)) return false;
    if (!find_body(draft, params->b.reference, "b", &def->b, &joint.new_b)) return false;
    if (def->a == def->b && joint.new_a == joint.new_b)
        return refuse(draft->refusal, REFUSED_INVALID, "b", "a joint needs two different bodies");
    def->frame_a = (Pose){value_vec(&params->anchor_a), value_quat(&params->frame_a)};
    def->frame_b = (Pose){value_vec(&params->anchor_b), value_quat(&params->frame_b)};
    def->has_limit = params->limit.given;
    def->limit_low = (float)params->limit.numbers[0];
    def->limit_high = (float)params->limit.numbers[1];
    def->has_swing_limit = params->swing_limit.given;
    def->swing_limit = float_min((float)params->swing_limit.number, PI);
    def->collide_connected = params->collide_connected.flag;
    def->user_id = params->user_id.integer;
    array_push(&draft->joints, joint);
    return realm_check_room(draft->realm, 0, 0, draft->joints.count, draft->refusal);
}
