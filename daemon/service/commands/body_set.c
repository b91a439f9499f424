// body.set: every change is checked before the first is made.
#include "daemon/service/command.h"
#include "daemon/service/commands/follow.h"
#include "daemon/service/draft/draft.h"

typedef struct {
    const BodyParams *params;
    BodyId id;
    BodyProperties old;
    // What the body will have.
    BodyType type;
    uint32_t layer;
    bool was_enabled, enabled, mass_given;
    BodyOptions options;
    MassOverrides overrides;
    bool renamed, new_colliders;
    Draft draft; // with the colliders that the body will have, if they, its type or the source of its mass change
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
        return refuse(draft->refusal, REFUSED_INVALID, direct_field(params), "the body has no collider to take it");
    ColliderParams for_all = direct_collider(params);
    for (uint32_t i = 0; i < change->old.collider_count; i++)
        if (!draft_collider(draft, &for_all, body_collider(world, change->id, i))) return false;
    return true;
}

static const char *structural_field(const BodyParams *params) {
    if (params->colliders.given) return "colliders";
    if (params->shape.given) return "shape";
    if (params->type.given) return "type";
    return direct_field(params) ? direct_field(params) : "unset";
}

static bool check_structure(Change *change) {
    Draft *draft = &change->draft;
    bool loses_mass = change->old.mass_given && !change->mass_given;
    if (!change->new_colliders && change->type == change->old.type && !loses_mass) return true;
    if (!draft_changed_colliders(change)) return false;
    uint32_t count = draft->colliders.count, old_count = change->old.collider_count, culprit = NONE;
    if (!check_colliders(change->type, draft->colliders.items, count, change->mass_given, &culprit, draft->refusal))
        return refusal_within(draft->refusal, structural_field(change->params));
    return realm_check_room(draft->realm, 0, count > old_count ? count - old_count : 0, 0, draft->refusal);
}

static bool check_unset(const BodyParams *params, Refusal *refusal) {
    const bool given[] = {
        [UNSET_MASS] = params->mass.given,
        [UNSET_CENTRE] = params->centre_of_mass.given,
        [UNSET_INERTIA] = params->inertia.given,
        [UNSET_SLEEP_SPEED] = params->sleep_speed.given,
        [UNSET_SLEEP_DELAY] = params->sleep_delay.given,
        [UNSET_LIFETIME] = params->lifetime.given,
    };
    for (UnsetChoice field = 0; field < COUNT_OF(given); field++)
        if (given[field] && unsets(params, field))
            return refuse(refusal, REFUSED_INVALID, schema_unset.choices[field], "cannot be both given and unset");
    return true;
}

static bool check_expiry(const Change *change) {
    const BodyParams *params = change->params;
    if (!params->expiry.given || params->lifetime.given) return true;
    Expiry old = EXPIRY_REMOVE;
    return (body_lifetime(change->draft.realm->world, change->id, &old) > 0 && !unsets(params, UNSET_LIFETIME)) ||
           refuse(change->draft.refusal, REFUSED_INVALID, "expiry", "needs a `lifetime`");
}

// A new type ends its following.
static bool check_following(const Change *change) {
    const BodyParams *params = change->params;
    const World *world = change->draft.realm->world;
    Refusal *refusal = change->draft.refusal;
    return change->type != BODY_KINEMATIC ||
           (check_unfollowed_pose(world, change->id, &params->position, &params->rotation, refusal) &&
            check_unfollowed_velocity(world, change->id, &params->velocity, &params->angular_velocity, refusal));
}

static bool check_soft(const Change *change) {
    const BodyParams *params = change->params;
    const Realm *realm = change->draft.realm;
    const struct {
        bool faulty;
        const char *field, *why;
    } rules[] = {
        {change->type != BODY_DYNAMIC, "type", "is always dynamic; pin it to hold it still"},
        {params->surface.given, "surface", "has that in its material, which `soft.set` changes"},
        {params->density.given, "density", "has that in its material, which `soft.set` changes"},
        {change->new_colliders, structural_field(params), "has no colliders"},
        {params->centre_of_mass.given, "centre_of_mass", "has that of its particles"},
        {params->inertia.given, "inertia", "has that of its particles"},
        {change->options.translation_locks != 0, "translation_locks", "has no locks; pin its particles"},
        {change->options.rotation_locks != 0, "rotation_locks", "has no locks; pin its particles"},
        {change->options.ccd, "ccd", "has no such option"},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i].faulty) return refuse_soft_body(change->draft.refusal, rules[i].field, rules[i].why);
    return !params->asleep.given || realm_check_built(realm, change->id, "body", change->draft.refusal);
}

static void plan(Change *change) {
    const BodyParams *params = change->params;
    const Realm *realm = change->draft.realm;
    Text name = directory_name(&realm->names[OBJECT_BODY], realm_body(realm, change->id)->name);
    change->old = body_properties(realm->world, change->id);
    change->type = params->type.given ? (BodyType)params->type.integer : change->old.type;
    change->layer = change->old.layer;
    change->was_enabled = body_is_soft(realm->world, change->id) ? soft_is_enabled(realm->world, change->id)
                                                                 : !body_state(realm->world, change->id).disabled;
    change->enabled = params->enabled.given ? params->enabled.flag : change->was_enabled;
    change->mass_given =
        params->mass.given || (change->old.mass_given && !params->density.given && !unsets(params, UNSET_MASS));
    change->options = body_options(realm->world, change->id);
    change_options(&change->options, params);
    change->overrides = body_mass_overrides(realm->world, change->id);
    change->renamed = params->name.given && !text_equal(name, params->name.text);
    change->new_colliders = params->colliders.given || direct_field(params);
}

static bool check(Change *change) {
    const BodyParams *params = change->params;
    Draft *draft = &change->draft;
    plan(change);
    if (body_is_soft(draft->realm->world, change->id) && !check_soft(change)) return false;
    return (!change->renamed || realm_check_name(draft->realm, OBJECT_BODY, params->name.text, draft->refusal)) &&
           (!params->layer.given || draft_layer(draft, params->layer.text, "layer", &change->layer)) &&
           check_unset(params, draft->refusal) && check_expiry(change) && check_following(change) &&
           change_overrides(&change->overrides, params, draft->refusal) &&
           check_motion(change->type, change->enabled, change->options.never_sleep, params, draft->refusal) &&
           check_structure(change);
}

// Each of these three returns whether it changed anything.

static bool change_structure(const Change *change) {
    const BodyParams *params = change->params;
    Realm *realm = change->draft.realm;
    World *world = realm->world;
    BodyId id = change->id;
    bool retyped = change->type != change->old.type;
    bool reweighed = params->mass.given || change->mass_given != change->old.mass_given;
    bool rebalanced = params->centre_of_mass.given || params->inertia.given || unsets(params, UNSET_CENTRE) ||
                      unsets(params, UNSET_INERTIA);
    // A dynamic body cannot carry every shape, so it stops being one before its colliders change, or starts after.
    if (retyped && change->type != BODY_DYNAMIC) body_set_type(world, id, change->type);
    if (change->new_colliders)
        realm_set_colliders(realm, id, change->draft.colliders.items, change->draft.colliders.count);
    if (reweighed) body_set_mass(world, id, (float)params->mass.number);
    if (rebalanced && !body_is_soft(world, id)) body_set_mass_overrides(world, id, &change->overrides);
    if (retyped && change->type == BODY_DYNAMIC) body_set_type(world, id, change->type);
    if (change->layer != change->old.layer) body_set_layer(world, id, change->layer);
    return retyped || change->new_colliders || reweighed || rebalanced || change->layer != change->old.layer;
}

static bool change_behaviour(const Change *change) {
    const BodyParams *params = change->params;
    World *world = change->draft.realm->world;
    bool damped = params->linear_damping.given || params->angular_damping.given;
    if (damped) {
        float linear = change->old.linear_damping, angular = change->old.angular_damping;
        change_float(&linear, &params->linear_damping);
        change_float(&angular, &params->angular_damping);
        body_set_damping(world, change->id, linear, angular);
    }
    bool opted = options_given(params);
    if (opted) body_set_options(world, change->id, &change->options);

    bool timed = params->lifetime.given || params->expiry.given || unsets(params, UNSET_LIFETIME);
    if (timed) {
        Expiry expiry = EXPIRY_REMOVE;
        double left = body_lifetime(world, change->id, &expiry);
        if (params->expiry.given || left == 0) expiry = (Expiry)params->expiry.integer;
        if (params->lifetime.given || unsets(params, UNSET_LIFETIME)) left = params->lifetime.number;
        body_set_lifetime(world, change->id, left, expiry);
    }
    return damped || opted || timed;
}

static bool change_labels(const Change *change) {
    const BodyParams *params = change->params;
    Realm *realm = change->draft.realm;
    if (params->user_id.given) body_set_user_id(realm->world, change->id, params->user_id.integer);
    if (params->user_data.given) realm_set_user_data(realm, change->id, params->user_data.object);
    if (change->renamed) realm_set_body_name(realm, change->id, params->name.text);
    return params->user_id.given || params->user_data.given || change->renamed;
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
}

static void apply(Change *change) {
    const BodyParams *params = change->params;
    Realm *realm = change->draft.realm;
    bool switched = change->enabled != change->was_enabled;
    draft_commit(&change->draft);
    // The other changes are made while it is disabled, so that it disturbs nothing on the way.
    if (switched && !change->enabled) body_set_enabled(realm->world, change->id, false);
    bool changed = change_structure(change);
    changed |= change_behaviour(change);
    changed |= change_labels(change);
    change_motion(change);
    if (switched && change->enabled) body_set_enabled(realm->world, change->id, true);
    if (params->asleep.given && change->type == BODY_DYNAMIC && change->enabled)
        body_set_asleep(realm->world, change->id, params->asleep.flag);

    bool felt = switched || change->type != change->old.type || change->new_colliders ||
                change->layer != change->old.layer || params->ghost.given || params->user_id.given;
    if (changed || felt) realm_body_changed(realm, change->id, felt);
}

bool body_set_command(Call *call, const void *given) {
    Change change = {.params = given, .draft = draft_begin(call->realm, call->builds, call->refusal)};
    bool sound = call_find_body(call, &change.params->body, "body", &change.id) && check(&change);
    if (sound) apply(&change);
    draft_free(&change.draft);
    return sound;
}
