#include "daemon/service/authority/manner.h"

static const Manner manners[] = {
    {"body.impulse", .effect = EFFECT_STEERING, .scope = SCOPE_BODY},
    {"body.force", .effect = EFFECT_STEERING, .scope = SCOPE_BODY},
    {"body.clear_forces", .effect = EFFECT_STEERING, .scope = SCOPE_BODY},
    {"body.move_to", .effect = EFFECT_STEERING, .scope = SCOPE_BODY},
    {"body.drop_through", .effect = EFFECT_STEERING, .scope = SCOPE_BODY},
    {"body.add_velocity", .scope = SCOPE_BODY},
    {"body.teleport", .scope = SCOPE_BODY},
    {"joint.set", .effect = EFFECT_STEERING},
    {"joint.set_motors", .effect = EFFECT_STEERING, .scope = SCOPE_JOINTS},
    {"drive.set", .effect = EFFECT_STEERING},
    {"drive.set_frames", .effect = EFFECT_STEERING, .scope = SCOPE_DRIVES},
    {"ragdoll.pose", .effect = EFFECT_POSING, .scope = SCOPE_RIG},
    {"ragdoll.set_poses", .effect = EFFECT_POSING, .scope = SCOPE_RIGS},
    {"ragdoll.get_up", .effect = EFFECT_GETTING_UP, .scope = SCOPE_RIG},
    {"ragdoll.impulse", .effect = EFFECT_STEERING, .scope = SCOPE_RIG},
    {"ragdoll.toggle", .scope = SCOPE_RIG},
    {"ragdoll.set", .scope = SCOPE_RIG},
    {"ragdoll.teleport", .scope = SCOPE_RIG},
    {"ragdoll.spawn", .delay = DELAY_IF_AUTHORITATIVE},
    {"vehicle.drive", .effect = EFFECT_STEERING, .scope = SCOPE_RIG},
    {"vehicle.set", .scope = SCOPE_RIG},
    {"vehicle.set_inputs", .effect = EFFECT_STEERING, .scope = SCOPE_RIG_ARRAY},
    {"vehicle.teleport", .scope = SCOPE_RIG},
    {"vehicle.detach_wheel", .scope = SCOPE_RIG},
    {"vehicle.attach_wheel", .scope = SCOPE_RIG},
    {"character.move", .effect = EFFECT_STEERING, .scope = SCOPE_RIG},
    {"character.set_moves", .effect = EFFECT_STEERING, .scope = SCOPE_RIG_ARRAY},
    {"character.get_up", .effect = EFFECT_GETTING_UP, .scope = SCOPE_RIG},
    {"character.teleport", .scope = SCOPE_RIG},
    {"character.seat", .scope = SCOPE_RIG},
    {"character.unseat", .scope = SCOPE_RIG},
    {"world.pause", .effect = EFFECT_NONE, .delay = DELAY_IF_AUTHORITATIVE},
    {"world.resume", .effect = EFFECT_NONE, .delay = DELAY_IF_AUTHORITATIVE},
    {"world.step", .effect = EFFECT_NONE},
    {"world.apply", .delay = DELAY_NEVER},
    {"input.stop", .effect = EFFECT_STEERING},
    {"hook.set", .effect = EFFECT_NONE, .scope = SCOPE_ANYTHING},
    {"queue.cancel", .effect = EFFECT_NONE, .delay = DELAY_NEVER},
    {"clones.create", .effect = EFFECT_NONE, .delay = DELAY_NEVER},
    {"snapshot.take", .effect = EFFECT_NONE, .delay = DELAY_NEVER},
    {"snapshot.drop", .effect = EFFECT_NONE, .delay = DELAY_NEVER},
    {"snapshot.import", .effect = EFFECT_NONE, .delay = DELAY_NEVER},
    {"snapshot.restore", .effect = EFFECT_RESTORE, .delay = DELAY_NEVER},
    {0},
};

const Manner *manner_of(Text method) {
    const Manner *manner = manners;
    while (manner->method && !text_equal(method, text_of(manner->method))) manner++;
    return manner;
}
