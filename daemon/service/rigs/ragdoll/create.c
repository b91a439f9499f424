// Making a ragdoll: where it is told, or after a body or another ragdoll.
#include "daemon/service/draft/draft.h"
#include "daemon/service/rigs/ragdoll/commands.h"

// Returns NULL if it is refused.
static const Rig *make(Call *call, const DraftRagdoll *ragdoll) {
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    const Rig *rig = NULL;
    if (draft_ragdoll(&draft, *ragdoll)) {
        draft_commit(&draft);
        rig = realm_rig(call->realm, draft.ragdolls.items[0].id);
        msgpack_pack_map(call->out, 2);
        put_integer(call->out, "id", rig->id);
        put_list(call->out, "bodies", draft.bodies.count);
        for (uint32_t i = 0; i < draft.bodies.count; i++) msgpack_pack_uint64(call->out, draft.bodies.items[i].id);
    }
    draft_free(&draft);
    return rig;
}

bool ragdoll_create_command(Call *call, const void *given) {
    DraftRagdoll ragdoll = draft_ragdoll_of(given);
    return make(call, &ragdoll) != NULL;
}

// In the body's frame.
static Vec3 bottom_of(const World *world, BodyId body) {
    Bounds whole = BOUNDS_EMPTY;
    for (uint32_t i = body_collider_count(world, body); i-- > 0;) {
        ColliderDef collider = body_collider(world, body, i);
        if (!collider.sensor) whole = bounds_union(whole, shape_bounds(collider.shape, collider.pose));
    }
    return (Vec3){0, isfinite(whole.low.y) ? whole.low.y : 0, 0};
}

static void take_after_body(DraftRagdoll *ragdoll, const World *world, BodyId body) {
    const RagdollParams *params = &ragdoll->params;
    BodyState state = body_state(world, body);
    Pose feet = {params->position.given ? value_vec(&params->position) : bottom_of(world, body),
                 value_quat(&params->rotation)};
    ragdoll->place = placement_compose((Placement){state.position, state.rotation}, feet);
    ragdoll->has_centre = true;
    ragdoll->centre =
        position_add(state.position, quat_rotate(state.rotation, body_properties(world, body).centre_of_mass));
    if (!params->velocity.given) ragdoll->velocity = state.velocity;
    if (!params->angular_velocity.given) ragdoll->angular_velocity = state.angular_velocity;
}

static const char *field_for_bodies_only(const RagdollParams *params) {
    if (params->position.given) return "position";
    if (params->rotation.given) return "rotation";
    if (params->velocity.given) return "velocity";
    return params->angular_velocity.given ? "angular_velocity" : NULL;
}

// Returns how many bodies the source has, or 0 if it is refused.
static uint32_t find_source(const Realm *source, DraftRagdoll *ragdoll, BodyId bodies[RIG_MAX_BODIES],
                            Refusal *refusal) {
    const RagdollParams *params = &ragdoll->params;
    if (params->from_body.given == params->from_ragdoll.given)
        return refuse(refusal, REFUSED_INVALID, "from_body", "give either this or `from_ragdoll`");
    if (params->from_body.given) {
        if (!realm_find(source, OBJECT_BODY, params->from_body.reference, "from_body", bodies, refusal)) return 0;
        if (!realm_check_rigid(source, bodies[0], "from_body", "cannot become a ragdoll", refusal)) return 0;
        take_after_body(ragdoll, source->world, bodies[0]);
        return 1;
    }
    if (field_for_bodies_only(params))
        return refuse(refusal, REFUSED_INVALID, field_for_bodies_only(params), "goes only with `from_body`");
    const Rig *original = realm_find_rig(source, RIG_RAGDOLL, params->from_ragdoll.reference, NULL, refusal);
    if (!original) return refusal_within(refusal, "from_ragdoll");
    ragdoll->original = original->id;
    ragdoll->source = source;
    ragdoll->place = ragdoll_place(source->world, ragdoll_of(original));
    if (!params->definition.given) ragdoll->blueprint = blueprint_of(original);
    return realm_rig_bodies(source, original, bodies);
}

bool ragdoll_spawn_command(Call *call, const void *given) {
    Realm *realm = call->realm;
    const Realm *source = realm->cosmetic ? realm->parent : realm;
    if (!source) return refuse(call->refusal, REFUSED_STALE, NULL, "the parent world is busy; try again");
    DraftRagdoll ragdoll = draft_ragdoll_of(given);
    ragdoll.mode = (RagdollMode)ragdoll.params.mode.integer;
    BodyId sources[RIG_MAX_BODIES] = {0}, own[RIG_MAX_BODIES];
    uint32_t source_count = find_source(source, &ragdoll, sources, call->refusal);
    const Rig *rig = source_count ? make(call, &ragdoll) : NULL;
    if (!rig) return false;
    // It starts inside its source, which would throw it out.
    uint32_t own_count = realm_rig_bodies(realm, rig, own);
    for (uint32_t i = 0; i < source_count; i++) {
        BodyId other = realm->cosmetic ? stand_in_of(call->realm, sources[i]) : sources[i];
        for (uint32_t k = 0; k < own_count && other; k++) pair_set_collide(realm->world, own[k], other, false);
    }
    return true;
}
