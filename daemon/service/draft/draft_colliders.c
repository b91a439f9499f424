// A draft's colliders.
#include "daemon/service/draft/draft.h"

#include "daemon/base/memory.h"

// Beyond these, a body's inertia or its inverse would not fit in a float.
#define LEAST_MASS 1e-9
#define MOST_MASS 1e18

static double mass_of(const ColliderDef *colliders, uint32_t count) {
    double solid = 0, all = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ColliderDef *collider = &colliders[i];
        double mass = (double)collider->density * shape_mass(collider->shape).volume;
        all += mass;
        if (collider->enabled && !collider->sensor && (collider->channels & CHANNEL_PHYSICS)) solid += mass;
    }
    return solid > 0 ? solid : all;
}

bool check_colliders(BodyType type, const ColliderDef *colliders, uint32_t count, bool mass_given, uint32_t *culprit,
                     Refusal *refusal) {
    uint32_t materials = 0;
    for (*culprit = 0; *culprit < count; ++*culprit) {
        const char *fault = collider_fault(type, colliders[*culprit].shape);
        if (fault) return refuse(refusal, REFUSED_INVALID, NULL, "%s", fault);
        materials += colliders[*culprit].material_count;
    }
    *culprit = NONE;
    if (materials > MAX_BODY_MATERIALS)
        return refuse(refusal, REFUSED_LIMIT, NULL, "a body's colliders may list at most %d `surfaces` in all, not %u",
                      MAX_BODY_MATERIALS, materials);
    if (type != BODY_DYNAMIC || count == 0) return true;
    double mass = mass_of(colliders, count);
    return (mass <= MOST_MASS && (mass >= LEAST_MASS || mass_given)) ||
           refuse(refusal, REFUSED_INVALID, NULL,
                  "a dynamic body's colliders must weigh from %g to %g kg, not %g; change their size or density",
                  LEAST_MASS, MOST_MASS, mass);
}

// The draft keeps a list of its own, since the engine only lends one until the next edit.
static bool change_materials(Draft *draft, const Value *names, ColliderDef *collider) {
    uint32_t count = names->given ? object_count(names->object) : collider->material_count;
    if (names->given && count > 0 && !collider->shape->mesh)
        return refuse(draft->refusal, REFUSED_INVALID, "surfaces",
                      "only a mesh or a heightfield has materials; give this shape a `surface`");
    const uint32_t *old = collider->material_surfaces;
    collider->material_surfaces = NULL;
    collider->material_count = collider->shape->mesh ? count : 0;
    if (collider->material_count == 0) return true;

    uint32_t *surfaces = memory_resize(NULL, count, sizeof *surfaces);
    array_push(&draft->materials, (DraftMaterials){surfaces, count});
    collider->material_surfaces = surfaces;
    for (uint32_t i = 0; i < count; i++) {
        if (!names->given)
            surfaces[i] = old[i];
        else if (!draft_surface(draft, object_text(&names->object->via.array.ptr[i]), NULL, &surfaces[i]))
            return refusal_at(draft->refusal, i) || refusal_within(draft->refusal, "surfaces");
    }
    return true;
}

static void change_plain_fields(ColliderDef *collider, const ColliderParams *params) {
    if (params->position.given) collider->pose.position = value_vec(&params->position);
    if (params->rotation.given) collider->pose.rotation = value_quat(&params->rotation);
    change_float(&collider->density, &params->density);
    change_flag(&collider->sensor, &params->sensor);
    change_flag(&collider->enabled, &params->enabled);
    if (params->groups.given) collider->groups = (uint32_t)params->groups.integer;
    if (params->filter.given) collider->filter = (uint32_t)params->filter.integer;
    if (params->channels.given) collider->channels = value_choices(&params->channels, &schema_channel);
    if (params->surface_velocity.given) collider->surface_velocity = value_vec(&params->surface_velocity);
    if (params->one_way.given) collider->one_way = value_vec(&params->one_way);
    if (params->user_id.given) collider->user_id = params->user_id.integer;
}

bool draft_collider(Draft *draft, const ColliderParams *params, ColliderDef base) {
    if (params->shape.given) base.shape = draft_shape(draft, params->shape.object);
    if (!base.shape) return refusal_within(draft->refusal, "shape");
    if (params->surface.given && !draft_surface(draft, params->surface.text, "surface", &base.surface)) return false;
    if (params->layer.given && !draft_layer(draft, params->layer.text, "layer", &base.layer)) return false;
    if (params->contact_tag.given && !draft_contact_tag(draft, params->contact_tag.text, "contact_tag", &base.tag))
        return false;
    if (!change_materials(draft, &params->surfaces, &base)) return false;
    change_plain_fields(&base, params);
    array_push(&draft->colliders, base);
    return true;
}

ColliderParams direct_collider(const BodyParams *params) {
    return (ColliderParams){
        .shape = params->shape, .surface = params->surface, .density = params->density, .sensor = params->sensor};
}

const char *direct_field(const BodyParams *params) {
    if (params->shape.given) return "shape";
    if (params->surface.given) return "surface";
    if (params->density.given) return "density";
    return params->sensor.given ? "sensor" : NULL;
}

bool draft_colliders(Draft *draft, const BodyParams *params, ColliderDef lone) {
    Refusal *refusal = draft->refusal;
    if (params->colliders.given && direct_field(params))
        return refuse(refusal, REFUSED_INVALID, direct_field(params),
                      "cannot go with `colliders`; give it in each collider");
    ColliderParams collider;
    for (uint32_t i = 0; i < object_count(params->colliders.object); i++) {
        schema_read(&schema_collider, &params->colliders.object->via.array.ptr[i], &collider);
        if (!draft_collider(draft, &collider, collider_default_def(NULL)))
            return refusal_at(refusal, i) || refusal_within(refusal, "colliders");
    }
    if (!params->shape.given) return true;
    collider = direct_collider(params);
    return draft_collider(draft, &collider, lone);
}
