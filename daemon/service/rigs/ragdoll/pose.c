// Streaming poses. All of a call's poses are read and checked before any is applied.
#include "daemon/service/rigs/ragdoll/commands.h"
#include "schemas/entries.h"
#include "schemas/tables.h"

// m/s, as for body.move_to; and m, from the model's origin to a bone.
#define MOST_SPEED 1e5
#define MOST_SPREAD 1e4

typedef struct {
    Rig *rig;
    RagdollPose pose; // without its bones
    uint32_t first_target;
    bool teleport;
} Posing;

typedef struct {
    Array(Posing) posings;
    Array(BoneTarget) targets;
} Posings;

static bool open_column(Entries *entries, const Value *given, const SchemaType *type, const char *field, uint32_t bones,
                        Refusal *refusal) {
    if (!entries_open(entries, given, type, field, refusal)) return false;
    return !given->given || entries->count == bones ||
           refuse(refusal, REFUSED_INVALID, field, "must have one for each of the %u bones, not %u", bones,
                  entries->count);
}

static bool find_listed_bone(const Rig *rig, const Value *list, uint32_t place, const BoneTarget *targets,
                             uint32_t *bone, Refusal *refusal) {
    if (blueprint_find_bone(blueprint_of(rig), object_reference(&list->object->via.array.ptr[place]), NULL, bone,
                            refusal)) {
        if (!targets[*bone].has_position && !targets[*bone].has_rotation) return true;
        refuse(refusal, REFUSED_INVALID, NULL, "is given twice");
    }
    return refusal_at(refusal, place) || refusal_within(refusal, "bones");
}

static bool read_targets(const Rig *rig, const PoseParams *params, BoneTarget *targets, Refusal *refusal) {
    uint32_t count = params->bones.given ? object_count(params->bones.object) : ragdoll_of(rig)->bones.count;
    if (params->bones.given && count > 0 && !params->positions.given && !params->rotations.given)
        return refuse(refusal, REFUSED_INVALID, "bones", "needs `rotations` or `positions`");
    Entries positions, rotations;
    if (!open_column(&positions, &params->positions, &type_position, "positions", count, refusal) ||
        !open_column(&rotations, &params->rotations, &type_rotation, "rotations", count, refusal))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bone = i;
        Value position = {0}, rotation = {.numbers = {0, 0, 0, 1}};
        if ((params->bones.given && !find_listed_bone(rig, &params->bones, i, targets, &bone, refusal)) ||
            !entries_read(&positions, i, &position, refusal) || !entries_read(&rotations, i, &rotation, refusal))
            return false;
        targets[bone] = (BoneTarget){
            {value_position(&position), value_quat(&rotation)}, params->positions.given, params->rotations.given};
    }
    return true;
}

static bool check_reach(const World *world, const Posing *posing, const BoneTarget *targets, Refusal *refusal) {
    const Ragdoll *ragdoll = ragdoll_of(posing->rig);
    if (posing->teleport && ragdoll->mode == RAGDOLL_SIMPLE)
        return refuse(refusal, REFUSED_INVALID, "teleport", "a simple ragdoll is rigid; `ragdoll.teleport` moves it");
    if (!posing->teleport && !ragdoll_follows_poses(ragdoll)) return true;
    RagdollPose pose = posing->pose;
    pose.bones = targets;
    PoseReach reach = ragdoll_reach_of(ragdoll, &pose);
    if (reach.spread > MOST_SPREAD)
        return refuse(refusal, REFUSED_INVALID, "positions",
                      "would put a bone %g m from the model's origin, and the most is %g", reach.spread, MOST_SPREAD);
    double speed = reach.travel / fmax(pose.seconds, 1.0 / world_settings(world)->tick_rate);
    return posing->teleport || speed <= MOST_SPEED ||
           refuse(refusal, REFUSED_INVALID, "seconds",
                  "it would move at %g m/s, and the most is %g; allow more time, or teleport it", speed, MOST_SPEED);
}

static bool read_pose(Call *call, const PoseParams *params, Posings *all) {
    Posing posing = {.rig = call_find_rig(call, RIG_RAGDOLL, &params->ragdoll),
                     .pose = {.model = {{value_position(&params->position), value_quat(&params->rotation)},
                                        params->position.given,
                                        params->rotation.given},
                              .space = (PoseSpace)params->space.integer,
                              .seconds = params->seconds.number},
                     .first_target = all->targets.count,
                     .teleport = params->teleport.flag};
    if (!posing.rig) return false;
    uint32_t bones = ragdoll_of(posing.rig)->bones.count;
    BoneTarget targets[RAGDOLL_MAX_BONES];
    for (uint32_t i = 0; i < bones; i++) targets[i] = (BoneTarget){.place.rotation = QUAT_IDENTITY};
    if (!read_targets(posing.rig, params, targets, call->refusal) ||
        !check_reach(call->realm->world, &posing, targets, call->refusal))
        return false;
    for (uint32_t i = 0; i < bones; i++) array_push(&all->targets, targets[i]);
    array_push(&all->posings, posing);
    return true;
}

static bool finish(Call *call, Posings *all, bool sound) {
    for (uint32_t i = 0; i < all->posings.count && sound; i++) {
        Posing *posing = &all->posings.items[i];
        posing->pose.bones = &all->targets.items[posing->first_target];
        if (posing->teleport) {
            ragdoll_jump_to(call->realm->world, ragdoll_of(posing->rig), &posing->pose);
            realm_rig_teleported(call->realm, posing->rig);
        } else {
            ragdoll_pose(ragdoll_of(posing->rig), &posing->pose);
        }
    }
    array_free(&all->posings);
    array_free(&all->targets);
    return sound;
}

bool ragdoll_pose_command(Call *call, const void *given) {
    Posings all = {0};
    return finish(call, &all, read_pose(call, given, &all));
}

bool ragdoll_poses_command(Call *call, const void *given) {
    const msgpack_object *list = ((const PosesParams *)given)->poses.object;
    Posings all = {0};
    bool sound = true;
    for (uint32_t i = 0; i < object_count(list) && sound; i++) {
        PoseParams params;
        schema_read(&schema_ragdoll_pose, &list->via.array.ptr[i], &params);
        sound =
            read_pose(call, &params, &all) || refusal_at(call->refusal, i) || refusal_within(call->refusal, "poses");
    }
    return finish(call, &all, sound);
}
