// Kinematic bodies that follow others.
#include "daemon/service/commands/follow.h"

#include "daemon/service/draft/draft.h"

void put_follow(msgpack_packer *out, const World *world, BodyId id) {
    if (!body_is_follower(world, id)) {
        put_nil(out, "follow");
        return;
    }
    FollowDef def = body_following(world, id);
    bool moves = def.position_leader, looks = def.rotation_leader && def.looks, turns = def.rotation_leader && !looks;
    put_map(out, "follow", 2U * (moves || turns) + 2U * moves + turns + 4U * looks);
    if (moves || turns) {
        put_integer(out, "leader", moves ? def.position_leader : def.rotation_leader);
        put_string(out, "copy", schema_follow_copy.choices[!turns ? COPY_POSITION : moves ? COPY_POSE : COPY_ROTATION]);
    }
    if (moves) {
        put_vec(out, "offset", def.offset);
        put_string(out, "offset_frame",
                   schema_offset_frame.choices[def.world_offset ? OFFSET_OF_WORLD : OFFSET_OF_LEADER]);
    }
    if (turns) put_quat(out, "rotation_offset", def.rotation_offset);
    if (!looks) return;
    put_integer(out, "look_at", def.rotation_leader);
    put_vec(out, "look_point", def.look_point);
    put_vec(out, "forward", def.forward);
    put_vec(out, "up", def.up);
}

static bool check_unfollowed(bool followed, const Value *value, const char *field, Refusal *refusal) {
    return !followed || !value->given ||
           refuse(refusal, REFUSED_INVALID, field, "is decided by what the body follows; `body.unfollow` ends that");
}

bool check_unfollowed_pose(const World *world, BodyId id, const Value *position, const Value *rotation,
                           Refusal *refusal) {
    FollowDef def = body_following(world, id);
    return check_unfollowed(def.position_leader, position, "position", refusal) &&
           check_unfollowed(def.rotation_leader, rotation, "rotation", refusal);
}

bool check_unfollowed_velocity(const World *world, BodyId id, const Value *velocity, const Value *spin,
                               Refusal *refusal) {
    return check_unfollowed(body_is_follower(world, id), velocity, "velocity", refusal) &&
           check_unfollowed(body_is_follower(world, id), spin, "angular_velocity", refusal);
}

static bool follow(Call *call, const void *given) {
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    uint32_t culprit = NONE;
    bool sound = draft_follow(&draft, given) && draft_order_follows(&draft, &culprit);
    if (sound) draft_commit(&draft);
    draft_free(&draft);
    return sound;
}

static bool unfollow(Call *call, const void *given) {
    BodyId id = 0;
    if (!call_find_body(call, &((const TargetParams *)given)->target, "body", &id)) return false;
    FollowDef nothing = follow_default_def();
    if (body_is_follower(call->realm->world, id)) realm_follow(call->realm, id, &nothing);
    return true;
}

const Command follow_commands[] = {
    {"body.follow", follow, CONFINED},
    {"body.unfollow", unfollow, CONFINED},
    {0},
};
