// A draft's ragdolls and their definitions. A ragdoll's bones are among the draft's bodies, so that joints and rules
// can name them, but it is the rig that creates them.
#include "daemon/base/memory.h"
#include "daemon/service/draft/build_shape.h"
#include "daemon/service/draft/draft.h"
#include "daemon/service/rigs/ragdoll/type.h"

#include "schemas/decode.h"

// `colliders` are the bone's, from the blueprint or from what that was copied from. A shape that the blueprint lacks
// is looked up, and with `keep` is kept in it.
static bool draft_bone_colliders(Draft *draft, Blueprint *blueprint, uint32_t index, const msgpack_object *colliders,
                                 bool keep) {
    const BlueprintBone *bone = &blueprint->bones.items[index];
    Refusal *refusal = draft->refusal;
    uint32_t count = bone->def.collider_count, culprit = NONE;
    for (uint32_t i = 0; i < count; i++) {
        Shape **kept = &blueprint->shapes.items[bone->first_shape + i];
        ColliderParams params;
        schema_read(&schema_collider, &colliders->via.array.ptr[i], &params);
        params.shape.given = !*kept;
        if (!draft_collider(draft, &params, collider_default_def(*kept)))
            return refusal_at(refusal, i) || refusal_within(refusal, "colliders");
        Shape *shape = draft->colliders.items[draft->colliders.count - 1].shape;
        if (keep && (params.shape.object->type != MSGPACK_OBJECT_MAP || shape_has_arrays(shape->type)))
            *kept = shape_retain(shape);
    }
    if (count == 0 || check_colliders(BODY_DYNAMIC, &draft->colliders.items[draft->colliders.count - count], count,
                                      bone->def.mass > 0, &culprit, refusal))
        return true;
    if (culprit != NONE) {
        refusal_within(refusal, "shape");
        refusal_at(refusal, culprit);
    }
    return refusal_within(refusal, "colliders");
}

// The draft has the one reference.
static Blueprint *draft_blueprint(Draft *draft, Text name, const msgpack_object *definition) {
    Blueprint *blueprint = blueprint_read(name, definition, draft->refusal);
    if (!blueprint) return NULL;
    array_push(&draft->blueprints, blueprint);
    const msgpack_object *bones = object_find(definition, "bones")->via.array.ptr;
    uint32_t colliders = draft->colliders.count;
    for (uint32_t i = 0; i < blueprint->bones.count; i++) {
        if (draft_bone_colliders(draft, blueprint, i, object_find(&bones[i], "colliders"), true)) continue;
        refusal_at(draft->refusal, i);
        refusal_within(draft->refusal, "bones");
        return NULL;
    }
    draft->colliders.count = colliders;
    return blueprint;
}

bool draft_ragdoll_definition(Draft *draft, Text name, const msgpack_object *definition) {
    const Catalog *catalog = &draft->realm->catalog;
    bool is_new = directory_find(&catalog->blueprint_names, name) == NONE;
    draft->new_blueprints += is_new;
    if (is_new && catalog->blueprint_count + draft->new_blueprints > MAX_RAGDOLL_DEFINITIONS)
        return refuse(draft->refusal, REFUSED_LIMIT, NULL, "a world has at most %d ragdoll definitions",
                      MAX_RAGDOLL_DEFINITIONS);
    directory_add(&draft->blueprint_names, name, draft->blueprints.count);
    return draft_blueprint(draft, name, definition) != NULL;
}

static Blueprint *find_blueprint(Draft *draft, const Value *definition) {
    const msgpack_object *object = definition->object;
    if (definition->given && object->type != MSGPACK_OBJECT_STR && object->type != MSGPACK_OBJECT_BIN)
        return draft_blueprint(draft, (Text){0}, object);
    const Catalog *catalog = &draft->realm->catalog;
    Text name = definition->given ? object_text(object) : text_of(blueprint_human()->name);
    uint32_t entry = directory_find(&draft->blueprint_names, name);
    if (entry != NONE) return draft->blueprints.items[draft->blueprint_names.entries.items[entry].value];
    Blueprint *blueprint = catalog_blueprint(catalog, name);
    if (!blueprint) catalog_refuse_blueprint(catalog, &draft->blueprint_names, name, NULL, draft->refusal);
    return blueprint;
}

static bool draft_bone(Draft *draft, const DraftRagdoll *ragdoll, uint32_t index) {
    Blueprint *blueprint = ragdoll->blueprint;
    const BlueprintBone *bone = &blueprint->bones.items[index];
    Text name = ragdoll->params.name.text;
    if (!draft_claim_part(draft, name, OBJECT_BODY, directory_name(&blueprint->bone_names, index)) ||
        (index > 0 && !draft_claim_part(draft, name, OBJECT_JOINT, directory_name(&blueprint->joint_names, index - 1))))
        return false;
    Placement place = placement_compose(ragdoll->place, bone->def.pose);
    array_push(&draft->bodies, (DraftBody){.def = {.position = place.position, .rotation = place.rotation},
                                           .first_collider = draft->colliders.count,
                                           .is_bone = true});
    if (draft_bone_colliders(draft, blueprint, index, bone->colliders, false)) return true;
    refusal_at(draft->refusal, index);
    return refusal_within(draft->refusal, "definition.bones");
}

bool check_bone_strengths(const Blueprint *blueprint, const RagdollParams *params, Refusal *refusal) {
    const msgpack_object *table = params->bone_strengths.object;
    for (uint32_t i = 0, bone = 0; i < object_count(table); i++) {
        Reference name = {.name = object_text(&table->via.map.ptr[i].key)};
        if (!blueprint_find_bone(blueprint, name, "bone_strengths", &bone, refusal)) return false;
    }
    return true;
}

void change_ragdoll_tuning(Rig *rig, const RagdollParams *params) {
    Ragdoll *ragdoll = ragdoll_of(rig);
    change_float(&ragdoll->settings.blend_time, &params->blend_time);
    change_float(&ragdoll->settings.get_up_delay, &params->get_up_delay);
    change_float(&ragdoll->settings.get_up_speed, &params->get_up_speed);
    for (uint32_t i = 0; i < ragdoll->bones.count; i++)
        change_float(&ragdoll->bones.items[i].strength, i ? &params->strength : &params->root_strength);
    const msgpack_object *table = params->bone_strengths.object;
    for (uint32_t i = 0; i < object_count(table); i++) {
        const msgpack_object_kv *entry = &table->via.map.ptr[i];
        Value strength = {0};
        decode_leaf(&schema_bone_strength, &entry->val, &strength, &(Refusal){0});
        uint32_t bone = directory_find(&blueprint_of(rig)->bone_names, object_text(&entry->key));
        ragdoll->bones.items[bone].strength = (float)strength.number;
    }
}

static bool check_start(const RagdollParams *params, RagdollMode mode, Refusal *refusal) {
    if (params->enabled.given && params->enabled.flag == (mode == RAGDOLL_ANIMATED))
        return refuse(refusal, REFUSED_INVALID, "enabled", "contradicts `mode`; give only one of them");
    bool moves = !vec_is_zero(value_vec(&params->velocity)), spins = !vec_is_zero(value_vec(&params->angular_velocity));
    return mode != RAGDOLL_ANIMATED || !(moves || spins) ||
           refuse(refusal, REFUSED_INVALID, moves ? "velocity" : "angular_velocity",
                  "an animated ragdoll moves only by poses; give it another `mode`");
}

DraftRagdoll draft_ragdoll_of(const RagdollParams *params) {
    RagdollMode toggled = params->enabled.flag ? RAGDOLL_LIMP : RAGDOLL_ANIMATED;
    return (DraftRagdoll){.params = *params,
                          .mode = params->mode.given ? (RagdollMode)params->mode.integer : toggled,
                          .place = {value_position(&params->position), value_quat(&params->rotation)},
                          .velocity = value_vec(&params->velocity),
                          .angular_velocity = value_vec(&params->angular_velocity)};
}

bool draft_ragdoll(Draft *draft, DraftRagdoll ragdoll) {
    const RagdollParams *params = &ragdoll.params;
    Refusal *refusal = draft->refusal;
    if (directory_find(&draft->rig_names, params->name.text) != NONE)
        return refuse(refusal, REFUSED_EXISTS, "name", "an earlier ragdoll is already named \"%s\"",
                      name_escape(params->name.text).string);
    if (!draft_claim_name(draft, OBJECT_RIG, &draft->rig_names, params->name.text, draft->ragdolls.count)) return false;
    if (!ragdoll.blueprint) ragdoll.blueprint = find_blueprint(draft, &params->definition);
    if (!ragdoll.blueprint) return refusal_within(refusal, "definition");
    if (!check_start(params, ragdoll.mode, refusal) || !check_bone_strengths(ragdoll.blueprint, params, refusal) ||
        !draft_layer(draft, params->layer.text, "layer", &ragdoll.layer))
        return false;
    ragdoll.first_body = draft->bodies.count;
    for (uint32_t i = 0; i < ragdoll.blueprint->bones.count; i++)
        if (!draft_bone(draft, &ragdoll, i)) return false;
    array_push(&draft->ragdolls, ragdoll);
    draft->bone_joints += ragdoll.blueprint->bones.count - 1;
    // Each may also have a drive, or a simple body with all its colliders again.
    uint64_t count = draft->ragdolls.count;
    return realm_check_room(draft->realm, draft->bodies.count + count, UINT64_C(2) * draft->colliders.count,
                            draft->bone_joints + count, refusal);
}

static Rig *create_rig(Draft *draft, const DraftRagdoll *ragdoll) {
    uint32_t count = ragdoll->blueprint->bones.count;
    DraftBody *bodies = &draft->bodies.items[ragdoll->first_body];
    BoneDef *bones = memory_resize(NULL, count, sizeof *bones);
    for (uint32_t i = 0; i < count; i++) {
        bones[i] = ragdoll->blueprint->bones.items[i].def;
        if (bones[i].collider_count) bones[i].colliders = &draft->colliders.items[bodies[i].first_collider];
    }
    RagdollDef def = {bones, count, ragdoll->place, ragdoll->layer, ragdoll->params.user_id.integer};
    Rig *rig = realm_add_ragdoll(draft->realm, &def, ragdoll->blueprint, ragdoll->params.name.text);
    for (uint32_t i = 0; i < count; i++) bodies[i].id = ragdoll_of(rig)->bones.items[i].body;
    free(bones);
    return rig;
}

static void imitate(Realm *realm, Rig *rig, const Realm *source, const Rig *original) {
    uint32_t sources[RAGDOLL_MAX_BONES];
    for (uint32_t i = 0; i < ragdoll_of(rig)->bones.count; i++)
        sources[i] =
            directory_find(&blueprint_of(original)->bone_names, directory_name(&blueprint_of(rig)->bone_names, i));
    ragdoll_imitate(realm->world, ragdoll_of(rig), source->world, ragdoll_of(original), sources);
    realm_rig_teleported(realm, rig);
}

static void commit_ragdoll(Draft *draft, DraftRagdoll *ragdoll) {
    Realm *realm = draft->realm;
    Rig *rig = create_rig(draft, ragdoll);
    ragdoll->id = rig->id;
    change_ragdoll_tuning(rig, &ragdoll->params);
    if (ragdoll->original) {
        imitate(realm, rig, ragdoll->source, realm_rig(ragdoll->source, ragdoll->original));
    } else {
        Position root = draft->bodies.items[ragdoll->first_body].def.position;
        ragdoll_launch(realm->world, ragdoll_of(rig), ragdoll->has_centre ? ragdoll->centre : root, ragdoll->velocity,
                       ragdoll->angular_velocity);
    }
    realm_set_ragdoll_mode(realm, rig, ragdoll->mode);
}

void draft_commit_ragdolls(Draft *draft) {
    for (uint32_t i = 0; i < draft->ragdolls.count; i++) commit_ragdoll(draft, &draft->ragdolls.items[i]);
    // Last, since this may let go of shapes that the draft's colliders had been lent.
    for (uint32_t i = 0; i < draft->blueprints.count; i++)
        if (draft->blueprints.items[i]->name[0])
            catalog_define_blueprint(&draft->realm->catalog, draft->blueprints.items[i]);
}
