#include "daemon/service/authority/permit.h"

#include "daemon/service/authority/roster.h"
#include "daemon/service/commands/joint_batch.h"
#include "daemon/service/rigs/skateboard/type.h"

static bool deny(const Call *call, const char *field, const char *reason) {
    const Host *host = call->host;
    return refuse(call->refusal, REFUSED_DENIED, field, "the world \"%s\" is claimed by %s%s", host->name,
                  caller_label(roster_find(call->service, host->claim.holder)).string, reason);
}

static bool deny_object(const Call *call, const char *field) {
    return deny(call, field, ", which has not granted that to this connection");
}

// The rig whose grant covers this too, or 0: a body's own, or a rider's skateboard.
static uint64_t covering_rig(const Realm *realm, ObjectKind kind, uint64_t id) {
    if (kind == OBJECT_BODY) return realm_extras(realm, id)->rig;
    const Rig *rig = realm_rig(realm, id), *board = rig->type == RIG_RAGDOLL ? skateboard_of_rider(realm, rig) : NULL;
    return board ? board->id : 0;
}

// The caller's control of a body or a rig, or NULL.
static Control *find_control(const Call *call, ObjectKind kind, uint64_t id) {
    Control *control = claim_control(&call->host->claim, kind, id);
    if (control && control->grantee == call->caller->id) return control;
    uint64_t rig = covering_rig(call->realm, kind, id);
    return rig ? find_control(call, OBJECT_RIG, rig) : NULL;
}

static bool check_object(const Call *call, ObjectKind kind, Reference reference, const char *field) {
    uint64_t id = 0;
    if (!realm_find(call->realm, kind, reference, field, &id, call->refusal)) return false;
    Control *control = find_control(call, kind, id);
    if (!control) return deny_object(call, field);
    control->steered = true;
    return true;
}

static bool check_rigs(const Call *call, const SchemaField *field, const msgpack_object *records) {
    const char *noun = field->type->item->fields[0].name.data;
    for (uint32_t i = 0; i < object_count(records); i++)
        if (!check_object(call, OBJECT_RIG, object_reference(object_find(&records->via.array.ptr[i], noun)), noun))
            return refusal_at(call->refusal, i) || refusal_within(call->refusal, field->name.data);
    return true;
}

static bool check_rig_array(const Call *call, const char *field, const Value *array) {
    Entries rigs;
    if (!batch_open_objects(&rigs, array, field, call->refusal)) return false;
    for (uint32_t i = 0; i < rigs.count; i++) {
        Value rig;
        if (!entries_read(&rigs, i, &rig, call->refusal)) return false;
        if (!check_object(call, OBJECT_RIG, rig.reference, NULL)) return entries_blame(&rigs, i, call->refusal);
    }
    return true;
}

// A joint or a drive pushes both its bodies, so each that can be pushed must be the caller's.
static bool check_joint(const Call *call, ObjectKind kind, Reference reference) {
    JointId id = 0;
    if (!realm_find(call->realm, kind, reference, NULL, &id, call->refusal)) return false;
    JointDef def = joint_definition(call->realm->world, id);
    Control steered = {kind, id, call->caller->id, .steered = true};
    for (int side = 0; side < 2; side++) {
        BodyId body = side ? def.b : def.a;
        const Control *control = body ? find_control(call, OBJECT_BODY, body) : NULL;
        if (control)
            steered.through[side] = control->through[0];
        else if (body && body_type(call->realm->world, body) == BODY_DYNAMIC)
            return deny_object(call, NULL);
    }
    if (!steered.through[0] && !steered.through[1]) return deny_object(call, NULL);
    claim_add(call->host, steered);
    return true;
}

static bool check_joints(const Call *call, ObjectKind kind, const JointBatchParams *params) {
    Entries objects;
    if (!batch_open_objects(&objects, &params->objects, object_plurals[kind], call->refusal)) return false;
    for (uint32_t i = 0; i < objects.count; i++) {
        Value object;
        if (!entries_read(&objects, i, &object, call->refusal)) return false;
        if (!check_joint(call, kind, object.reference)) return entries_blame(&objects, i, call->refusal);
    }
    return true;
}

static bool check_scope(const Call *call, const Invocation *invocation) {
    const void *params = &invocation->params;
    const Value *first = params;
    const SchemaField *fields = invocation->method->params->fields;
    switch (invocation->manner->scope) {
    case SCOPE_ANYTHING: return claim_has_grantee(&call->host->claim, call->caller->id) || deny(call, NULL, "");
    case SCOPE_BODY: return check_object(call, OBJECT_BODY, first->reference, "body");
    case SCOPE_RIG: return check_object(call, OBJECT_RIG, first->reference, fields[0].name.data);
    case SCOPE_RIGS: return check_rigs(call, &fields[0], first->object);
    case SCOPE_RIG_ARRAY: return check_rig_array(call, fields[0].name.data, first);
    case SCOPE_JOINTS: return check_joints(call, OBJECT_JOINT, params);
    case SCOPE_DRIVES: return check_joints(call, OBJECT_DRIVE, params);
    default: return deny(call, NULL, "");
    }
}

bool permit_check(const Call *call, const Invocation *invocation) {
    if (check_scope(call, invocation)) return true;
    // A holder that has gone may not have been closed yet, and cannot be while it waits for a `world.step`.
    if (!connection_gone(roster_find(call->service, call->host->claim.holder)->connection)) return false;
    command_give(call->host, "authority.release", &(msgpack_sbuffer){0});
    return true;
}

bool permit_check_again(const Call *call, const Invocation *invocation, uint64_t grantee) {
    Call senders = *call;
    senders.caller = roster_find(call->service, grantee);
    uint64_t holder = call->host->claim.holder;
    if (!senders.caller || senders.caller->role != ROLE_AUTHORITY || !holder)
        return refuse(call->refusal, REFUSED_DENIED, NULL, "the grant that it was queued under has ended");
    return holder == grantee || check_scope(&senders, invocation);
}
