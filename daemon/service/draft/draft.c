// A draft's names, whole scenes, and the commit.
#include "daemon/service/draft/draft.h"

#include "daemon/service/cosmetic/air.h"
#include "daemon/service/draft/settings.h"
#include "daemon/service/soft/fabric_cache.h"

// Fewer new colliders add only microseconds to the next tick.
enum { COLLIDERS_TO_PREPARE = 256 };

Draft draft_begin(Realm *realm, const Builds *builds, Refusal *refusal) {
    return (Draft){.realm = realm, .builds = builds, .refusal = refusal};
}

void draft_free(Draft *draft) {
    for (uint32_t i = 0; i < draft->bodies.count && draft->soft_bodies > 0; i++)
        if (draft->bodies.items[i].soft) draft_free_soft(draft->bodies.items[i].soft);
    if (draft->fabrics) fabric_cache_destroy(draft->fabrics);
    for (uint32_t i = 0; i < draft->primitives.count; i++) shape_release(draft->primitives.items[i]);
    for (uint32_t i = 0; i < draft->materials.count; i++) free(draft->materials.items[i].surfaces);
    for (uint32_t i = 0; i < draft->surface_values.count; i++) {
        directory_free(&draft->surface_values.items[i].tags);
        directory_free(&draft->surface_values.items[i].properties);
    }
    for (uint32_t i = 0; i < draft->blueprints.count; i++) blueprint_release(draft->blueprints.items[i]);
    array_free(&draft->blueprints);
    for (uint32_t i = 0; i < draft->ragdolls.count; i++) free(draft->ragdolls.items[i].made_name);
    array_free(&draft->ragdolls);
    array_free(&draft->vehicles);
    array_free(&draft->wheels);
    map_free(&draft->taken_chassis);
    array_free(&draft->characters);
    array_free(&draft->skateboards);
    map_free(&draft->taken_ragdolls);
    directory_free(&draft->blueprint_names);
    directory_free(&draft->rig_names);
    directory_free(&draft->layers);
    directory_free(&draft->contact_tags);
    directory_free(&draft->surfaces);
    directory_free(&draft->shape_names);
    directory_free(&draft->body_names);
    directory_free(&draft->joint_names);
    directory_free(&draft->drive_names);
    map_free(&draft->primitive_of_size);
    array_free(&draft->surface_values);
    array_free(&draft->named_shapes);
    array_free(&draft->primitives);
    array_free(&draft->colliders);
    array_free(&draft->bodies);
    array_free(&draft->joints);
    array_free(&draft->materials);
    array_free(&draft->layer_rules);
    array_free(&draft->tag_rules);
    array_free(&draft->pairs);
    array_free(&draft->follows);
    map_free(&draft->follow_of_body);
    array_free(&draft->follow_order);
}

// The index that a name has in the realm, or will have. Returns NONE for a new one when there are `most` already.
static uint32_t find_or_draft(const Directory *existing, Directory *drafted, Text name, uint32_t most) {
    uint32_t entry = directory_find(drafted, name);
    uint32_t index = entry == NONE ? directory_find(existing, name) : (uint32_t)drafted->entries.items[entry].value;
    if (index != NONE) return index;
    index = existing->entries.count + drafted->entries.count;
    if (index == most) return NONE;
    directory_add(drafted, name, index);
    return index;
}

static bool refuse_one_more(Draft *draft, Text name, const char *field, uint32_t most, const char *what) {
    return refuse(draft->refusal, REFUSED_LIMIT, field, "a world has at most %u %s, and \"%s\" would be one more", most,
                  what, name_escape(name).string);
}

bool draft_layer(Draft *draft, Text name, const char *field, uint32_t *index) {
    *index = find_or_draft(&draft->realm->catalog.layers, &draft->layers, name, WORLD_LAYERS);
    return *index != NONE || refuse_one_more(draft, name, field, WORLD_LAYERS, "layers");
}

bool draft_contact_tag(Draft *draft, Text name, const char *field, uint32_t *index) {
    *index = find_or_draft(&draft->realm->catalog.contact_tags, &draft->contact_tags, name, WORLD_MAX_TAGS);
    return *index != NONE || refuse_one_more(draft, name, field, WORLD_MAX_TAGS, "contact tags");
}

static bool define_surface(Draft *draft, Text name, const msgpack_object *value) {
    SurfaceParams params;
    schema_read(&schema_surface, value, &params);
    return draft_define_surface(draft, name, &params);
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

static bool add_body(Draft *draft, const msgpack_object *value) {
    BodyParams params;
    schema_read(&schema_body, value, &params);
    return draft_body(draft, &params);
}

static bool add_ragdoll(Draft *draft, const msgpack_object *value) {
    RagdollParams params;
    schema_read(&schema_ragdoll, value, &params);
    return draft_ragdoll(draft, draft_ragdoll_of(&params));
}

static bool add_vehicle(Draft *draft, const msgpack_object *value) {
    VehicleParams params;
    schema_read(&schema_vehicle, value, &params);
    return draft_vehicle(draft, &params);
}

static bool add_character(Draft *draft, const msgpack_object *value) {
    CharacterParams params;
    schema_read(&schema_character, value, &params);
    return draft_character(draft, &params);
}

static bool add_skateboard(Draft *draft, const msgpack_object *value) {
    SkateboardParams params;
    schema_read(&schema_skateboard, value, &params);
    return draft_skateboard(draft, &params);
}

static bool add_soft_body(Draft *draft, const msgpack_object *value) {
    SoftParams params;
    schema_read(&schema_soft_body, value, &params);
    return draft_soft_body(draft, &params);
}

static bool add_joint(Draft *draft, const msgpack_object *value) {
    JointParams params;
    schema_read(&schema_joint, value, &params);
    return draft_joint(draft, &params);
}

static bool add_drive(Draft *draft, const msgpack_object *value) {
    JointParams params;
    schema_read(&schema_drive, value, &params);
    return draft_drive(draft, &params);
}

static bool add_follow(Draft *draft, const msgpack_object *value) {
    FollowParams params;
    schema_read(&schema_follow, value, &params);
    return draft_follow(draft, &params);
}

static bool order_follows(Draft *draft) {
    uint32_t culprit = NONE;
    return draft_order_follows(draft, &culprit) || refusal_at(draft->refusal, culprit) ||
           refusal_within(draft->refusal, "follows");
}

static bool add_layer_rule(Draft *draft, const msgpack_object *value) {
    CollideParams params;
    schema_read(&schema_layer_rule, value, &params);
    return draft_layer_rule(draft, &params);
}

static bool add_tag_rule(Draft *draft, const msgpack_object *value) {
    TagRuleParams params;
    schema_read(&schema_contact_tag_rule, value, &params);
    return draft_tag_rule(draft, &params);
}

static bool add_pair_rule(Draft *draft, const msgpack_object *value) {
    CollideParams params;
    schema_read(&schema_pair_rule, value, &params);
    return draft_pair_rule(draft, &params);
}

static bool add_all(Draft *draft, const Value *list, const char *field, bool (*add)(Draft *, const msgpack_object *)) {
    for (uint32_t i = 0; i < object_count(list->object); i++)
        if (!add(draft, &list->object->via.array.ptr[i]))
            return refusal_at(draft->refusal, i) || refusal_within(draft->refusal, field);
    return true;
}

bool draft_scene(Draft *draft, const msgpack_object *scene) {
    SceneParams params;
    schema_read(&schema_scene, scene, &params);
    draft->given_settings = params.settings;
    draft->settings = *world_settings(draft->realm->world);
    draft->pace = draft->realm->pace;
    return settings_change_by_field(&draft->settings, &params.settings, draft->realm->cosmetic, draft->refusal) &&
           (limits_check_settings(draft->realm->limits, &draft->settings, draft->refusal) ||
            refusal_within(draft->refusal, "settings")) &&
           pace_change_by_field(&draft->pace, &params.settings, draft->realm->cosmetic, draft->refusal) &&
           define_all(draft, &params.surfaces, "surfaces", &draft->surfaces, define_surface) &&
           define_all(draft, &params.shapes, "shapes", &draft->shape_names, define_shape) &&
           add_all(draft, &params.bodies, "bodies", add_body) &&
           define_all(draft, &params.ragdoll_definitions, "ragdoll_definitions", &draft->blueprint_names,
                      draft_ragdoll_definition) &&
           add_all(draft, &params.ragdolls, "ragdolls", add_ragdoll) &&
           add_all(draft, &params.vehicles, "vehicles", add_vehicle) &&
           add_all(draft, &params.characters, "characters", add_character) &&
           add_all(draft, &params.skateboards, "skateboards", add_skateboard) &&
           add_all(draft, &params.soft_bodies, "soft_bodies", add_soft_body) &&
           add_all(draft, &params.joints, "joints", add_joint) && add_all(draft, &params.drives, "drives", add_drive) &&
           add_all(draft, &params.follows, "follows", add_follow) && order_follows(draft) &&
           add_all(draft, &params.layer_rules, "layer_rules", add_layer_rule) &&
           add_all(draft, &params.contact_tag_rules, "contact_tag_rules", add_tag_rule) &&
           add_all(draft, &params.pair_rules, "pair_rules", add_pair_rule);
}

static void commit_catalog(Draft *draft) {
    Catalog *catalog = &draft->realm->catalog;
    World *world = draft->realm->world;
    for (uint32_t i = 0; i < draft->layers.entries.count; i++)
        catalog_add_layer(catalog, directory_name(&draft->layers, i));
    for (uint32_t i = 0; i < draft->contact_tags.entries.count; i++)
        catalog_add_contact_tag(catalog, directory_name(&draft->contact_tags, i));
    for (uint32_t i = 0; i < draft->layer_rules.count; i++) {
        DraftRule rule = draft->layer_rules.items[i];
        catalog_set_rule(catalog, world, rule.a, rule.b, rule.rule);
    }
    for (uint32_t i = 0; i < draft->tag_rules.count; i++) {
        DraftRule rule = draft->tag_rules.items[i];
        catalog_set_tag_rule(catalog, world, rule.a, rule.b, (TagRule)rule.rule);
    }
    for (uint32_t i = 0; i < draft->named_shapes.count; i++)
        catalog_define_shape(catalog, directory_name(&draft->shape_names, i), draft->named_shapes.items[i]);
    draft_commit_surfaces(draft);
}

void draft_commit_body(Draft *draft, DraftBody *body) {
    BodyDef def = body->def;
    def.options = &body->options;
    def.overrides = &body->overrides;
    ColliderDef *colliders = def.collider_count ? &draft->colliders.items[body->first_collider] : NULL;
    body->id =
        body->soft ? draft_commit_soft(draft, body, &def) : realm_add_body(draft->realm, def, colliders, body->name);
    if (body->user_data) realm_set_user_data(draft->realm, body->id, body->user_data);
}

static BodyId id_of(const Draft *draft, BodyId existing, uint32_t index) {
    return index == NONE ? existing : draft->bodies.items[index].id;
}

void draft_commit(Draft *draft) {
    Realm *realm = draft->realm;
    if (draft->given_settings.given) {
        world_configure(realm->world, &draft->settings);
        realm->pace = draft->pace;
        air_note_own_by_field(realm, &draft->given_settings);
    }
    commit_catalog(draft);
    for (uint32_t i = 0; i < draft->bodies.count; i++)
        if (!draft->bodies.items[i].is_bone && !draft->bodies.items[i].soft)
            draft_commit_body(draft, &draft->bodies.items[i]);
    draft_commit_ragdolls(draft);
    draft_commit_vehicles(draft);
    draft_commit_characters(draft);
    draft_commit_skateboards(draft);
    for (uint32_t i = 0; i < draft->bodies.count && draft->soft_bodies > 0; i++)
        if (draft->bodies.items[i].soft) draft_commit_body(draft, &draft->bodies.items[i]);
    draft_commit_follows(draft);
    for (uint32_t i = 0; i < draft->joints.count; i++) {
        DraftJoint *joint = &draft->joints.items[i];
        joint->def.a = id_of(draft, joint->def.a, joint->new_a);
        joint->def.b = id_of(draft, joint->def.b, joint->new_b);
        joint->id = realm_add_joint(realm, &joint->def, joint->name);
    }
    for (uint32_t i = 0; i < draft->pairs.count; i++) {
        DraftPair pair = draft->pairs.items[i];
        pair_set_collide(realm->world, id_of(draft, pair.a, pair.new_a), id_of(draft, pair.b, pair.new_b),
                         pair.collide);
    }
    if (draft->colliders.count >= COLLIDERS_TO_PREPARE) world_prepare(realm->world);
}
