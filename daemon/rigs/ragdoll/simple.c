// The simple mode: one rigid body with the bones' colliders, mass and momentum, and no joints to solve.
#include "daemon/rigs/ragdoll/parts.h"

typedef Array(ColliderDef) Colliders;

static void gather_colliders(const World *world, const Bone *bone, uint32_t body_layer, Colliders *colliders) {
    BodyProperties properties = body_properties(world, bone->body);
    for (uint32_t i = 0; i < properties.collider_count; i++) {
        ColliderDef collider = body_collider(world, bone->body, i);
        collider.pose = pose_compose(bone->in_simple_body, collider.pose);
        if (collider.layer == LAYER_OF_BODY && properties.layer != body_layer) collider.layer = properties.layer;
        array_push(colliders, collider);
    }
}

static MassOverrides overrides_of(const Bulk *bulk, Placement place) {
    Mat3 axes = mat_from_quat(place.rotation);
    Mat3 inertia = mat_multiply(mat_multiply(mat_transpose(axes), bulk->inertia), axes);
    inertia.y.x = inertia.x.y, inertia.z.x = inertia.x.z, inertia.z.y = inertia.y.z;
    return (MassOverrides){.has_centre = true,
                           .has_inertia = !inertia_fault(inertia),
                           .centre = quat_unrotate(place.rotation, position_sub(bulk->centre, place.position)),
                           .inertia = inertia};
}

static void copy_blocks(World *world, BodyId from, BodyId to) {
    Array(BodyId) others = {0};
    uint32_t count = body_blocks(world, from, NULL, 0);
    array_resize(&others, count);
    body_blocks(world, from, others.items, count);
    for (uint32_t i = 0; i < count; i++) pair_set_collide(world, to, others.items[i], false);
    array_free(&others);
}

// It has the frame, the layer and the options of `lead`.
static BodyId create_simple_body(World *world, Ragdoll *ragdoll, BodyId lead, const bool *chosen) {
    BodyState state = body_state(world, lead);
    Placement place = {state.position, state.rotation};
    Bulk bulk = ragdoll_bulk(world, ragdoll, chosen);
    BodyOptions options = body_options(world, lead);
    MassOverrides overrides = overrides_of(&bulk, place);
    BodyDef def = body_default_def();
    def.position = place.position;
    def.rotation = place.rotation;
    def.velocity = bulk.velocity;
    def.angular_velocity = bulk.angular_velocity;
    def.mass = (float)bulk.mass;
    def.layer = body_properties(world, lead).layer;
    def.user_id = state.user_id;
    def.options = &options;
    def.overrides = &overrides;
    Colliders colliders = {0};
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        if (!chosen[i]) continue;
        Bone *bone = &ragdoll->bones.items[i];
        state = body_state(world, bone->body);
        bone->in_simple_body = placement_within(place, (Placement){state.position, state.rotation});
        gather_colliders(world, bone, def.layer, &colliders);
    }
    def.colliders = colliders.items;
    def.collider_count = colliders.count;
    BodyId body = body_create(world, &def);
    array_free(&colliders);
    copy_blocks(world, lead, body);
    return body;
}

void ragdoll_fold(World *world, Ragdoll *ragdoll) {
    Bone *bones = ragdoll->bones.items;
    bool chosen[RAGDOLL_MAX_BONES] = {0};
    BodyId lead = 0;
    for (uint32_t i = ragdoll->bones.count; i-- > 0;) {
        chosen[i] = body_exists(world, bones[i].body) && !body_state(world, bones[i].body).disabled;
        if (chosen[i]) lead = bones[i].body;
    }
    if (!lead) return;
    ragdoll->simple_body = create_simple_body(world, ragdoll, lead, chosen);
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        bones[i].folded = chosen[i];
        if (chosen[i]) body_set_enabled(world, bones[i].body, false);
    }
}

void ragdoll_unfold(World *world, Ragdoll *ragdoll) {
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        Bone *bone = &ragdoll->bones.items[i];
        BoneState state;
        if (bone->folded && ragdoll_bone_state(world, ragdoll, i, &state)) {
            body_teleport(world, bone->body, state.place.position, state.place.rotation, false);
            if (body_type(world, bone->body) != BODY_STATIC)
                body_set_velocity(world, bone->body, state.velocity, state.angular_velocity);
            body_set_enabled(world, bone->body, true);
        }
        bone->folded = false;
    }
    if (body_exists(world, ragdoll->simple_body)) body_destroy(world, ragdoll->simple_body);
    ragdoll->simple_body = 0;
}
