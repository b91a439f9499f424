// A draft's names, whole scenes, and the commit.
#include "daemon/service/draft.h"

#include "daemon/service/settings.h"

Draft draft_begin(Realm *realm, const Builds *builds, Refusal *refusal) {
    return (Draft){.realm = realm, .builds = builds, .refusal = refusal};
}

void draft_free(Draft *draft) {
    for (uint32_t i = 0; i < draft->primitives.count; i++) shape_release(draft->primitives.items[i]);
    directory_free(&draft->layers);
    directory_free(&draft->surfaces);
    directory_free(&draft->shape_names);
    directory_free(&draft->body_names);
    directory_free(&draft->joint_names);
    map_free(&draft->primitive_of_size);
    array_free(&draft->surface_values);
    array_free(&draft->named_shapes);
    array_free(&draft->primitives);
    array_free(&draft->colliders);
    array_free(&draft->bodies);
    array_free(&draft->joints);
}

// The index that a layer or a surface has in the realm, or will have.
static uint32_t find_index(const Directory *existing, const Directory *drafted, Text name) {
    uint32_t entry = directory_find(drafted, name);
    return entry == NONE ? directory_find(existing, name) : (uint32_t)drafted->entries.items[entry].value;
}

bool draft_layer(Draft *draft, Text name, const char *field, uint32_t *index) {
    const Directory *existing = &draft->realm->catalog.layers;
    *index = find_index(existing, &draft->layers, name);
    if (*index != NONE) return true;
    *index = existing->entries.count + draft->layers.entries.count;
    if (*index == WORLD_LAYERS)
        return refuse(draft->refusal, REFUSED_LIMIT, field,
                      "a world has at most %d layers, and \"%s\" would be one more", WORLD_LAYERS,
                      name_escape(name).string);
    directory_add(&draft->layers, name, *index);
    return true;
}

bool draft_surface(Draft *draft, Text name, uint32_t *index) {
    const Directory *existing = &draft->realm->catalog.surfaces;
    *index = find_index(existing, &draft->surfaces, name);
    return *index != NONE || directory_refuse(existing, &draft->surfaces, "surface", name, "surface", draft->refusal);
}

static bool define_surface(Draft *draft, Text name, const msgpack_object *value) {
    const Directory *existing = &draft->realm->catalog.surfaces;
    uint32_t index = directory_find(existing, name);
    if (index == NONE) index = existing->entries.count + draft->new_surfaces++;
    if (index == WORLD_MAX_SURFACES)
        return refuse(draft->refusal, REFUSED_LIMIT, NULL, "a world has at most %d surfaces", WORLD_MAX_SURFACES);
    SurfaceParams params;
    schema_read(&schema_surface, value, &params);
    directory_add(&draft->surfaces, name, index);
    array_push(&draft->surface_values,
               (Surface){.friction = (float)params.friction.number, .restitution = (float)params.restitution.number});
    return true;
}

static bool define_shape(Draft *draft, Text name, const msgpack_object *value) {
    Shape *shape = draft_shape(draft, value);
    if (!shape) return false;
    directory_add(&draft->shape_names, name, 0);
    array_push(&draft->named_shapes, shape);
    return true;
}

static bool define_all(Draft *draft, const Value *table, const char *field, const Directory *defined,
                       bool (*define)(Draft *, Text, const msgpack_object *)) {
    for (uint32_t i = 0; i < object_count(table->object); i++) {
        const msgpack_object_kv *entry = &table->object->via.map.ptr[i];
        Text name = object_text(&entry->key);
        if (directory_find(defined, name) != NONE)
            refuse(draft->refusal, REFUSED_INVALID, NULL, "is given twice");
        else if (define(draft, name, &entry->val))
            continue;
        refusal_within(draft->refusal, name_escape(name).string);
        return refusal_within(draft->refusal, field);
    }
    return true;
}

bool draft_scene(Draft *draft, const msgpack_object *scene) {
    SceneParams params;
    schema_read(&schema_scene, scene, &params);
    Refusal *refusal = draft->refusal;
    draft->has_settings = params.settings.given;
    draft->settings = *world_settings(draft->realm->world);
    if (!settings_change_by_field(&draft->settings, &params.settings, draft->realm->cosmetic, refusal) ||
        !define_all(draft, &params.surfaces, "surfaces", &draft->surfaces, define_surface) ||
        !define_all(draft, &params.shapes, "shapes", &draft->shape_names, define_shape))
        return false;
    for (uint32_t i = 0; i < object_count(params.bodies.object); i++) {
        BodyParams body;
        schema_read(&schema_body, &params.bodies.object->via.array.ptr[i], &body);
        if (!draft_body(draft, &body)) return refusal_at(refusal, i) || refusal_within(refusal, "bodies");
    }
    for (uint32_t i = 0; i < object_count(params.joints.object); i++) {
        JointParams joint;
        schema_read(&schema_joint, &params.joints.object->via.array.ptr[i], &joint);
        if (!draft_joint(draft, &joint)) return refusal_at(refusal, i) || refusal_within(refusal, "joints");
    }
    return true;
}

void draft_commit(Draft *draft) {
    Realm *realm = draft->realm;
    Catalog *catalog = &realm->catalog;
    if (draft->has_settings) world_configure(realm->world, &draft->settings);
    for (uint32_t i = 0; i < draft->layers.entries.count; i++)
        catalog_add_layer(catalog, directory_name(&draft->layers, i));
    for (uint32_t i = 0; i < draft->surface_values.count; i++)
        catalog_define_surface(catalog, realm->world, directory_name(&draft->surfaces, i),
                               draft->surface_values.items[i]);
    for (uint32_t i = 0; i < draft->named_shapes.count; i++)
        catalog_define_shape(catalog, directory_name(&draft->shape_names, i), draft->named_shapes.items[i]);
    for (uint32_t i = 0; i < draft->bodies.count; i++) {
        DraftBody *body = &draft->bodies.items[i];
        ColliderDef *colliders = body->def.collider_count ? &draft->colliders.items[body->first_collider] : NULL;
        body->id = realm_add_body(realm, body->def, colliders, body->name);
        if (body->user_data) realm_set_user_data(realm, body->id, body->user_data);
    }
    for (uint32_t i = 0; i < draft->joints.count; i++) {
        DraftJoint *joint = &draft->joints.items[i];
        if (joint->new_a != NONE) joint->def.a = draft->bodies.items[joint->new_a].id;
        if (joint->new_b != NONE) joint->def.b = draft->bodies.items[joint->new_b].id;
        joint->id = realm_add_joint(realm, &joint->def, joint->name);
    }
}
