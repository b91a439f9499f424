// A draft's bodies, and the rules between them.
#include "daemon/service/draft/draft.h"

static const char *why_no_sleep(BodyType type, bool enabled, bool never_sleep, bool moves, bool spins) {
    if (type != BODY_DYNAMIC) return "only a dynamic body sleeps";
    if (!enabled) return "only an enabled body sleeps";
    if (never_sleep) return "a body with `never_sleep` cannot sleep";
    if (moves) return "cannot go with a `velocity`, since a sleeping body is at rest";
    return spins ? "cannot go with an `angular_velocity`, since a sleeping body is at rest" : NULL;
}

bool check_motion(BodyType type, bool enabled, bool never_sleep, const BodyParams *params, Refusal *refusal) {
    bool moves = !vec_is_zero(value_vec(&params->velocity)), spins = !vec_is_zero(value_vec(&params->angular_velocity));
    if (type == BODY_STATIC && (moves || spins))
        return refuse(refusal, REFUSED_INVALID, moves ? "velocity" : "angular_velocity",
                      "a static body cannot move; make it kinematic");
    const char *fault = params->asleep.flag ? why_no_sleep(type, enabled, never_sleep, moves, spins) : NULL;
    return !fault || refuse(refusal, REFUSED_INVALID, "asleep", "%s", fault);
}

bool options_given(const BodyParams *params) {
    return params->translation_locks.given || params->rotation_locks.given || params->gravity_scale.given ||
           params->sleep_speed.given || params->sleep_delay.given || params->impact_threshold.given ||
           params->never_sleep.given || params->ccd.given || params->ghost.given || params->contact_events.given ||
           params->solver_order.given || unsets(params, UNSET_SLEEP_SPEED) || unsets(params, UNSET_SLEEP_DELAY);
}

void change_options(BodyOptions *options, const BodyParams *params) {
    if (unsets(params, UNSET_SLEEP_SPEED)) options->sleep_speed = body_default_options().sleep_speed;
    if (unsets(params, UNSET_SLEEP_DELAY)) options->sleep_delay = body_default_options().sleep_delay;
    if (params->translation_locks.given)
        options->translation_locks = value_choices(&params->translation_locks, &schema_axis);
    if (params->rotation_locks.given) options->rotation_locks = value_choices(&params->rotation_locks, &schema_axis);
    change_float(&options->gravity_scale, &params->gravity_scale);
    change_float(&options->sleep_speed, &params->sleep_speed);
    change_float(&options->sleep_delay, &params->sleep_delay);
    change_float(&options->impact_threshold, &params->impact_threshold);
    if (params->solver_order.given) options->solver_order = (uint32_t)params->solver_order.integer;
    change_flag(&options->never_sleep, &params->never_sleep);
    change_flag(&options->ccd, &params->ccd);
    change_flag(&options->ghost, &params->ghost);
    change_flag(&options->contact_events, &params->contact_events);
}

static bool read_inertia(const Value *value, Mat3 *inertia, Refusal *refusal) {
    Vec3 rows[3];
    if (!value_vectors(value, rows, 3, "inertia", "three rows of three", refusal)) return false;
    *inertia = (Mat3){rows[0], rows[1], rows[2]};
    const char *fault = inertia_fault(*inertia);
    return !fault || refuse(refusal, REFUSED_INVALID, "inertia", "%s", fault);
}

bool change_overrides(MassOverrides *overrides, const BodyParams *params, Refusal *refusal) {
    if (params->inertia.given && !read_inertia(&params->inertia, &overrides->inertia, refusal)) return false;
    if (params->centre_of_mass.given) overrides->centre = value_vec(&params->centre_of_mass);
    overrides->has_centre = params->centre_of_mass.given || (overrides->has_centre && !unsets(params, UNSET_CENTRE));
    overrides->has_inertia = params->inertia.given || (overrides->has_inertia && !unsets(params, UNSET_INERTIA));
    return true;
}

bool draft_claim_name(Draft *draft, ObjectKind kind, Directory *claimed, Text name, uint32_t index) {
    if (!realm_check_name(draft->realm, kind, name, draft->refusal)) return false;
    uint32_t entry = directory_find(claimed, name);
    if (entry != NONE && claimed->entries.items[entry].value == NONE)
        return refuse(draft->refusal, REFUSED_EXISTS, "name", "a rig's %s is already named \"%s\"", object_nouns[kind],
                      name_escape(name).string);
    if (entry != NONE)
        return refuse(draft->refusal, REFUSED_EXISTS, "name", "%s[%u] is already named \"%s\"", object_plurals[kind],
                      (uint32_t)claimed->entries.items[entry].value, name_escape(name).string);
    directory_add(claimed, name, index);
    return true;
}

bool draft_claim_part(Draft *draft, Text rig, ObjectKind kind, Text part) {
    PartName name = rig_part_name(rig, part);
    if (rig.size + 1 + part.size > MAX_NAME_SIZE)
        return refuse(draft->refusal, REFUSED_INVALID, "name", "with \".%s\" after it, it must fit in %d bytes",
                      name_escape(part).string, MAX_NAME_SIZE);
    if (kind == OBJECT_BODY)
        return draft_claim_name(draft, kind, &draft->body_names, text_of(name.string), draft->bodies.count);
    Directory *claimed = kind == OBJECT_JOINT ? &draft->joint_names : &draft->drive_names;
    return draft_claim_name(draft, kind, claimed, text_of(name.string), NONE);
}

static bool check_new_colliders(Draft *draft, const DraftBody *body, const BodyParams *params) {
    Refusal *refusal = draft->refusal;
    if (body->def.collider_count == 0)
        return !direct_field(params) || refuse(refusal, REFUSED_INVALID, direct_field(params), "needs a `shape`");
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
    def.disabled = !params->enabled.flag;
    def.lifetime = params->lifetime.number;
    def.expiry = (Expiry)params->expiry.integer;
    def.user_id = params->user_id.integer;
    return def;
}

bool draft_body(Draft *draft, const BodyParams *params) {
    DraftBody body = {.def = body_def_of(params),
                      .options = body_default_options(),
                      .first_collider = draft->colliders.count,
                      .name = params->name.text,
                      .user_data = params->user_data.object};
    if (params->name.given && !draft_claim_name(draft, OBJECT_BODY, &draft->body_names, body.name, draft->bodies.count))
        return false;
    if (params->layer.given && !draft_layer(draft, params->layer.text, "layer", &body.def.layer)) return false;
    if (params->expiry.given && !params->lifetime.given)
        return refuse(draft->refusal, REFUSED_INVALID, "expiry", "needs a `lifetime`");
    change_options(&body.options, params);
    if (!change_overrides(&body.overrides, params, draft->refusal)) return false;
    if (!check_motion(body.def.type, !body.def.disabled, body.options.never_sleep, params, draft->refusal))
        return false;
    if (!draft_colliders(draft, params, collider_default_def(NULL))) return false;
    body.def.collider_count = draft->colliders.count - body.first_collider;
    if (!check_new_colliders(draft, &body, params)) return false;
    array_push(&draft->bodies, body);
    return realm_check_room(draft->realm, draft->bodies.count, draft->colliders.count, 0, draft->refusal);
}

bool draft_find_body(Draft *draft, Reference body, const char *field, BodyId *id, uint32_t *index) {
    const Directory *existing = &draft->realm->names[OBJECT_BODY];
    uint32_t entry = body.name.data ? directory_find(&draft->body_names, body.name) : NONE;
    *index = entry == NONE ? NONE : (uint32_t)draft->body_names.entries.items[entry].value;
    if (entry != NONE) return true;
    if (body.name.data && directory_find(existing, body.name) == NONE)
        return directory_refuse(existing, &draft->body_names, "body", body.name, field, draft->refusal);
    return realm_find(draft->realm, OBJECT_BODY, body, field, id, draft->refusal);
}

bool draft_pair_rule(Draft *draft, const CollideParams *params) {
    DraftPair pair = {.collide = params->collide.flag};
    if (!draft_find_body(draft, params->a.reference, "a", &pair.a, &pair.new_a)) return false;
    if (!draft_find_body(draft, params->b.reference, "b", &pair.b, &pair.new_b)) return false;
    if (pair.a == pair.b && pair.new_a == pair.new_b)
        return refuse(draft->refusal, REFUSED_INVALID, "b", "a pair is two different bodies");
    array_push(&draft->pairs, pair);
    return true;
}

bool draft_layer_rule(Draft *draft, const CollideParams *params) {
    DraftRule rule = {.rule = params->collide.flag};
    if (!draft_layer(draft, params->a.text, "a", &rule.a) || !draft_layer(draft, params->b.text, "b", &rule.b))
        return false;
    array_push(&draft->layer_rules, rule);
    return true;
}

bool draft_tag_rule(Draft *draft, const TagRuleParams *params) {
    const Catalog *catalog = &draft->realm->catalog;
    DraftRule rule = {.rule = (uint32_t)params->rule.integer};
    if (!draft_contact_tag(draft, params->a.text, "a", &rule.a) ||
        !draft_contact_tag(draft, params->b.text, "b", &rule.b))
        return false;
    draft->new_tag_rules += !catalog_has_tag_rule(catalog, rule.a, rule.b);
    array_push(&draft->tag_rules, rule);
    return catalog->tag_pairs.count + draft->new_tag_rules <= MAX_CONTACT_TAG_RULES ||
           refuse(draft->refusal, REFUSED_LIMIT, NULL, "a world has rules for at most %d pairs of contact tags",
                  MAX_CONTACT_TAG_RULES);
}
