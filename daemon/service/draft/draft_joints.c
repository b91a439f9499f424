// A draft's joints and drives.
#include "daemon/service/draft/draft.h"
#include "daemon/service/draft/joint_def.h"

// Where a frame on a body of the realm, or of the draft, is in the world.
static Placement place_frame(const Draft *draft, BodyId id, uint32_t index, Pose frame) {
    Placement body;
    if (index == NONE) {
        BodyState state = body_state(draft->realm->world, id);
        body = (Placement){state.position, state.rotation};
    } else {
        body = (Placement){draft->bodies.items[index].def.position, draft->bodies.items[index].def.rotation};
    }
    return (Placement){position_add(body.position, quat_rotate(body.rotation, frame.position)),
                       quat_normalize(quat_multiply(body.rotation, frame.rotation))};
}

// In the engine the world is always side a.
static bool find_sides(Draft *draft, const JointParams *params, DraftJoint *joint) {
    JointDef *def = &joint->def;
    static const char WHY[] = "has no joints or drives; pin or attach its particles";
    if (!params->b.given) return draft_find_rigid_body(draft, params->a.reference, "a", WHY, &def->b, &joint->new_b);
    if (!draft_find_rigid_body(draft, params->a.reference, "a", WHY, &def->a, &joint->new_a)) return false;
    if (!draft_find_rigid_body(draft, params->b.reference, "b", WHY, &def->b, &joint->new_b)) return false;
    return def->a != def->b || joint->new_a != joint->new_b ||
           refuse(draft->refusal, REFUSED_INVALID, "b", "a %s needs two different bodies",
                  object_nouns[joint_kind(def->type)]);
}

static bool add(Draft *draft, JointType type, const JointParams *params) {
    DraftJoint joint = {joint_default_def(type, 0, 0), NONE, NONE, .name = params->name.text};
    JointDef *def = &joint.def;
    bool drive = type == JOINT_DRIVE, to_world = !params->b.given;
    uint32_t index = drive ? draft->drives : draft->joints.count - draft->drives;
    if (params->name.given && !draft_claim_name(draft, joint_kind(type),
                                                drive ? &draft->drive_names : &draft->joint_names, joint.name, index))
        return false;
    if (!find_sides(draft, params, &joint) || !change_joint_frames(def, to_world, params, draft->refusal)) return false;

    Placement end = place_frame(draft, def->b, joint.new_b, def->frame_b);
    if (to_world && !params->anchor_b.given) def->origin = end.position;
    if (to_world && !params->frame_b.given) def->frame_a.rotation = end.rotation;
    Position start = to_world ? def->origin : place_frame(draft, def->a, joint.new_a, def->frame_a).position;
    if (!change_joint(def, params, true, vec_length(position_sub(end.position, start)), draft->refusal)) return false;
    array_push(&draft->joints, joint);
    draft->drives += drive;
    return realm_check_room(draft->realm, 0, 0, draft->joints.count + draft->bone_joints + draft->ragdolls.count,
                            draft->refusal);
}

bool draft_joint(Draft *draft, const JointParams *params) {
    return add(draft, (JointType)params->type.integer, params);
}

bool draft_drive(Draft *draft, const JointParams *params) {
    return add(draft, JOINT_DRIVE, params);
}
