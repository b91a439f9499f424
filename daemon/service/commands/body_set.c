// body.set: every change is checked before the first is made.
#include "daemon/service/command.h"
#include "daemon/service/draft.h"

typedef struct {
    const BodyParams *params;
    BodyId id;
    BodyProperties old;
    BodyType type;
    uint32_t layer;
    bool renamed, new_colliders;
    Draft draft; // with the colliders that the body will have, if they or its type change
} Change;

static bool draft_changed_colliders(Change *change) {
    const BodyParams *params = change->params;
    Draft *draft = &change->draft;
    const World *world = draft->realm->world;
    if (params->shape.given || params->colliders.given) {
        ColliderDef lone =
            change->old.collider_count == 1 ? body_collider(world, change->id, 0) : collider_default_def(NULL);
        lone.pose = POSE_IDENTITY;
        return draft_colliders(draft, params, lone);
    }
    if (change->new_colliders && change->old.collider_count == 0)
        return refuse(draft->refusal, REFUSED_INVALID, params->surface.given ? "surface" : "density",
                      "the body has no collider to take it");
    uint32_t surface = 0;
    if (params->surface.given && !draft_surface(draft, params->surface.text, &surface)) return false;
    for (uint32_t i = 0; i < change->old.collider_count; i++) {
        ColliderDef collider = body_collider(world, change->id, i);
        if (params->surface.given) collider.surface = surface;
        if (params->density.given) collider.density = (float)params->density.number;
        array_push(&draft->colliders, collider);
    }
    return true;
}

static bool check_structure(Change *change) {
    const BodyParams *params = change->params;
    Draft *draft = &change->draft;
    if (!change->new_colliders && change->type == change->old.type) return true;
    if (!draft_changed_colliders(change)) return false;
    uint32_t count = draft->colliders.count, old_count = change->old.collider_count, culprit = NONE;
    bool mass_given = params->mass.given || (change->old.mass_given && !params->density.given);
    if (!check_colliders(change->type, draft->colliders.items, count, mass_given, &culprit, draft->refusal))
        return refusal_within(draft->refusal, params->colliders.given ? "colliders"
                                              : params->shape.given   ? "shape"
                                              : params->type.given    ? "type"
                                                                      : "density");
    return realm_check_room(draft->realm, 0, count > old_count ? count - old_count : 0, 0, draft->refusal);
}

static bool check(Change *change) {
    const BodyParams *params = change->params;
    Draft *draft = &change->draft;
    const Realm *realm = draft->realm;
    Text name = directory_name(&realm->names[OBJECT_BODY], realm_body(realm, change->id)->name);
    change->old = body_properties(realm->world, change->id);
    change->type = params->type.given ? (BodyType)params->type.integer : change->old.type;
    change->layer = change->old.layer;
    change->renamed = params->name.given && !text_equal(name, params->name.text);
    change->new_colliders =
        params->colliders.given || params->shape.given || params->surface.given || params->density.given;
    return (!change->renamed || realm_check_name(realm, OBJECT_BODY, params->name.text, draft->refusal)) &&
           (!params->layer.given || draft_layer(draft, params->layer.text, "layer", &change->layer)) &&
           check_motion(change->type, params, draft->refusal) && check_structure(change);
}

static void change_structure(Change *change) {
    const BodyParams *params = change->params;
    Realm *realm = change->draft.realm;
    World *world = realm->world;
    BodyId id = change->id;
    bool retyped = change->type != change->old.type,
         damped = params->linear_damping.given || params->angular_damping.given;
    draft_commit(&change->draft);
    // Only a static body can carry every shape, so it becomes one before its colliders change, and stops after.
    if (retyped && change->type == BODY_STATIC) body_set_type(world, id, change->type);
    if (change->new_colliders)
        realm_set_colliders(realm, id, change->draft.colliders.items, change->draft.colliders.count);
    if (params->mass.given || params->density.given) body_set_mass(world, id, (float)params->mass.number);
    if (retyped && change->type != BODY_STATIC) body_set_type(world, id, change->type);
    if (damped)
        body_set_damping(
            world, id, params->linear_damping.given ? (float)params->linear_damping.number : change->old.linear_damping,
            params->angular_damping.given ? (float)params->angular_damping.number : change->old.angular_damping);
    if (change->layer != change->old.layer) body_set_layer(world, id, change->layer);
    if (params->user_id.given) body_set_user_id(world, id, params->user_id.integer);
    if (params->user_data.given) realm_set_user_data(realm, id, params->user_data.object);
    if (change->renamed) realm_set_body_name(realm, id, params->name.text);

    bool felt = retyped || change->new_colliders || change->layer != change->old.layer || params->user_id.given;
    if (felt || damped || params->mass.given || params->user_data.given || change->renamed)
        realm_body_changed(realm, id, felt);
}

static void change_motion(const Change *change) {
    const BodyParams *params = change->params;
    Realm *realm = change->draft.realm;
    BodyState now = body_state(realm->world, change->id);
    if (params->position.given || params->rotation.given)
        realm_teleport(realm, change->id, params->position.given ? value_position(&params->position) : now.position,
                       params->rotation.given ? value_quat(&params->rotation) : now.rotation, true);
    if ((params->velocity.given || params->angular_velocity.given) && change->type != BODY_STATIC)
        body_set_velocity(realm->world, change->id,
                          params->velocity.given ? value_vec(&params->velocity) : now.velocity,
                          params->angular_velocity.given ? value_vec(&params->angular_velocity) : now.angular_velocity);
    if (params->asleep.given && change->type == BODY_DYNAMIC)
        body_set_asleep(realm->world, change->id, params->asleep.flag);
}

bool body_set_command(Call *call, const void *given) {
    Change change = {.params = given, .draft = draft_begin(call->realm, call->builds, call->refusal)};
    bool sound =
        realm_find(call->realm, OBJECT_BODY, change.params->body.reference, "body", &change.id, call->refusal) &&
        check(&change);
    if (sound) {
        change_structure(&change);
        change_motion(&change);
    }
    draft_free(&change.draft);
    return sound;
}
