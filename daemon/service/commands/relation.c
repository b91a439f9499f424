// Layers, pairs and joints.
#include "daemon/service/command.h"
#include "daemon/service/draft.h"

static bool set_layers(Call *call, const void *given) {
    const CollideParams *params = given;
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    uint32_t a = 0, b = 0;
    bool sound = draft_layer(&draft, params->a.text, "a", &a) && draft_layer(&draft, params->b.text, "b", &b);
    if (sound) {
        draft_commit(&draft);
        catalog_set_rule(&call->realm->catalog, call->realm->world, a, b, params->collide.flag);
    }
    draft_free(&draft);
    return sound;
}

static bool set_pair(Call *call, const void *given) {
    const CollideParams *params = given;
    BodyId a = 0, b = 0;
    if (!realm_find(call->realm, OBJECT_BODY, params->a.reference, "a", &a, call->refusal)) return false;
    if (!realm_find(call->realm, OBJECT_BODY, params->b.reference, "b", &b, call->refusal)) return false;
    if (a == b) return refuse(call->refusal, REFUSED_INVALID, "b", "a pair is two different bodies");
    pair_set_collide(call->realm->world, a, b, params->collide.flag);
    return true;
}

static bool create_joint(Call *call, const void *given) {
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    bool sound = draft_joint(&draft, given);
    if (sound) {
        draft_commit(&draft);
        msgpack_pack_map(call->out, 1);
        put_integer(call->out, "id", draft.joints.items[0].id);
    }
    draft_free(&draft);
    return sound;
}

static bool destroy_joint(Call *call, const void *given) {
    const TargetParams *params = given;
    JointId id = 0;
    if (!realm_find(call->realm, OBJECT_JOINT, params->target.reference, "joint", &id, call->refusal)) return false;
    realm_remove_joint(call->realm, id);
    return true;
}

const Command relation_commands[] = {
    {"layer.set", set_layers, CONFINED},
    {"pair.set", set_pair, CONFINED},
    {"joint.create", create_joint, CONFINED},
    {"joint.destroy", destroy_joint, CONFINED},
    {0},
};
