// The commands on one joint or one drive, and their lists.
#include "daemon/service/commands/joint_batch.h"
#include "daemon/service/commands/reports.h"
#include "daemon/service/draft/draft.h"
#include "daemon/service/draft/joint_def.h"

static bool create(Call *call, const JointParams *params, bool (*add)(Draft *, const JointParams *)) {
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    bool sound = add(&draft, params);
    if (sound) {
        draft_commit(&draft);
        msgpack_pack_map(call->out, 1);
        put_integer(call->out, "id", draft.joints.items[0].id);
    }
    draft_free(&draft);
    return sound;
}

static bool find(const Call *call, ObjectKind kind, const Value *target, JointId *id) {
    return realm_find(call->realm, kind, target->reference, object_nouns[kind], id, call->refusal);
}

static bool get(Call *call, ObjectKind kind, const TargetParams *params) {
    JointId id = 0;
    if (!find(call, kind, &params->target, &id)) return false;
    (kind == OBJECT_DRIVE ? report_drive_reading : report_joint_reading)(call->out, call->realm, id);
    return true;
}

// `unset` is nil, for languages that cannot put one in a map.
static bool clear_unset(JointParams *params, Refusal *refusal) {
    Value *fields[] = {&params->limit, &params->swing_limit, &params->spring,
                       &params->motor, &params->break_force, &params->break_torque};
    uint32_t chosen = value_choices(&params->unset, &schema_joint_unset);
    for (uint32_t i = 0; schema_joint_unset.choices[i]; i++) {
        if (!(chosen >> i & 1)) continue;
        if (fields[i]->given)
            return refuse(refusal, REFUSED_INVALID, schema_joint_unset.choices[i], "cannot be both given and unset");
        fields[i]->cleared = true;
    }
    return true;
}

static bool set(Call *call, ObjectKind kind, JointParams params) {
    Realm *realm = call->realm;
    JointId id = 0;
    if (!find(call, kind, &params.target, &id) || !clear_unset(&params, call->refusal)) return false;
    bool renamed = params.name.given && !text_equal(params.name.text, realm_joint_name(realm, id));
    if (renamed && !realm_check_name(realm, kind, params.name.text, call->refusal)) return false;
    JointDef def = joint_definition(realm->world, id);
    if (!change_joint_frames(&def, def.a == 0, &params, call->refusal) ||
        !change_joint(&def, &params, false, 0, call->refusal))
        return false;
    realm_set_joint(realm, id, &def);
    if (renamed) realm_set_joint_name(realm, id, params.name.text);
    return true;
}

static bool destroy(Call *call, ObjectKind kind, const TargetParams *params) {
    JointId id = 0;
    if (!find(call, kind, &params->target, &id)) return false;
    realm_remove_joint(call->realm, id);
    return true;
}

typedef struct {
    ObjectKind kind;
    BodyId body;    // or 0 for all
    JointId walked; // the body's joint at the place that comes next
} Listing;

static uint32_t pack_listed(msgpack_packer *out, const Realm *realm, uint32_t place, void *context) {
    Listing *listing = context;
    JointId id = listing->body ? listing->walked : world_joint_in_slot(realm->world, place);
    if (listing->body) listing->walked = body_next_joint(realm->world, listing->body, id);
    if (!realm_has(realm, listing->kind, id)) return 0;
    (listing->kind == OBJECT_DRIVE ? report_drive : report_joint)(out, realm, id, 0);
    return 1;
}

static bool list(Call *call, ObjectKind kind, const ListParams *params) {
    const World *world = call->realm->world;
    Listing listing = {.kind = kind};
    uint32_t first = (uint32_t)params->offset.integer, end = world_joint_slots(world);
    if (params->body.given) {
        if (!call_find_body(call, &params->body, "body", &listing.body)) return false;
        end = 0;
        for (JointId id = 0; (id = body_next_joint(world, listing.body, id));)
            if (end++ == first) listing.walked = id;
    }
    report_page_with(call, object_plurals[kind], first, end, pack_listed, &listing);
    return true;
}

static bool create_joint(Call *call, const void *given) {
    return create(call, given, draft_joint);
}

static bool get_joint(Call *call, const void *given) {
    return get(call, OBJECT_JOINT, given);
}

static bool set_joint(Call *call, const void *given) {
    return set(call, OBJECT_JOINT, *(const JointParams *)given);
}

static bool destroy_joint(Call *call, const void *given) {
    return destroy(call, OBJECT_JOINT, given);
}

static bool list_joints(Call *call, const void *given) {
    return list(call, OBJECT_JOINT, given);
}

static bool create_drive(Call *call, const void *given) {
    return create(call, given, draft_drive);
}

static bool get_drive(Call *call, const void *given) {
    return get(call, OBJECT_DRIVE, given);
}

static bool set_drive(Call *call, const void *given) {
    return set(call, OBJECT_DRIVE, *(const JointParams *)given);
}

static bool destroy_drive(Call *call, const void *given) {
    return destroy(call, OBJECT_DRIVE, given);
}

static bool list_drives(Call *call, const void *given) {
    return list(call, OBJECT_DRIVE, given);
}

const Command joint_commands[] = {
    {"joint.create", create_joint, CONFINED},
    {"joint.get", get_joint, CONFINED},
    {"joint.set", set_joint, CONFINED},
    {"joint.destroy", destroy_joint, CONFINED},
    {"joint.list", list_joints, CONFINED},
    {"drive.create", create_drive, CONFINED},
    {"drive.get", get_drive, CONFINED},
    {"drive.set", set_drive, CONFINED},
    {"drive.destroy", destroy_drive, CONFINED},
    {"drive.list", list_drives, CONFINED},
    {"joint.loads", joint_loads_command, CONFINED},
    {"joint.states", joint_states_command, CONFINED},
    {"joint.set_motors", set_motors_command, CONFINED},
    {"drive.set_frames", set_drive_frames_command, CONFINED},
    {0},
};
