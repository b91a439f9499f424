// A character and its ragdoll. One of the two is always disabled, so a swap makes no body, and can be done in a tick.
#include "daemon/rigs/gravity.h"
#include "daemon/service/rigs/character/type.h"
#include "daemon/service/rigs/ragdoll/commands.h"

Rig *ragdoll_of_character(const Realm *realm, const Rig *rig) {
    Rig *doll = character_rig(rig)->ragdoll ? realm_rig(realm, character_rig(rig)->ragdoll) : NULL;
    return doll && doll->type == RIG_RAGDOLL ? doll : NULL;
}

static void set_enabled(Realm *realm, BodyId body, bool enabled) {
    if (!realm_has_body(realm, body)) return;
    body_set_enabled(realm->world, body, enabled);
    realm_body_changed(realm, body, true);
}

static void set_bones_enabled(Realm *realm, const Rig *rig, bool enabled) {
    const Ragdoll *ragdoll = ragdoll_of(rig);
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) set_enabled(realm, ragdoll->bones.items[i].body, enabled);
}

void realm_stow_ragdoll(Realm *realm, Rig *rig) {
    if (check_ragdoll_mode(realm, rig, RAGDOLL_ANIMATED, &(Refusal){0}))
        realm_set_ragdoll_mode(realm, rig, RAGDOLL_ANIMATED);
    set_bones_enabled(realm, rig, false);
}

void realm_link_ragdoll(Realm *realm, Rig *rig, Rig *ragdoll) {
    const Rig *old = ragdoll_of_character(realm, rig);
    if (old && old != ragdoll && ragdoll_of(old)->mode == RAGDOLL_ANIMATED) set_bones_enabled(realm, old, true);
    character_rig(rig)->ragdoll = ragdoll ? ragdoll->id : 0;
    if (ragdoll) realm_stow_ragdoll(realm, ragdoll);
}

// One that crouches under a roof would hang in that by the head, if its ragdoll stood. So that leans over its place.
static void duck_ragdoll(World *world, const Character *character, Ragdoll *ragdoll, Placement feet) {
    const CharacterSettings *settings = &character->settings;
    Character standing = *character;
    standing.input.crouch = false;
    if (!character->state.crouched || character_change_stance(world, &standing)) return;
    float top = 0, headroom = settings->crouch_height - settings->radius;
    for (uint32_t i = 0; i < ragdoll->bones.count; i++) {
        BoneState bone;
        if (ragdoll_bone_state(world, ragdoll, i, &bone))
            top = float_max(top, placement_within(feet, bone.place).position.y);
    }
    if (top <= settings->crouch_height) return;
    float length = sqrtf(top * top - headroom * headroom);
    Pose lean = {{0, settings->radius / 2, -length / 2}, quat_between((Vec3){0, 1, 0}, (Vec3){0, headroom, length})};
    ragdoll_jump_to(world, ragdoll, &(RagdollPose){.model = {placement_compose(feet, lean), true, true}});
}

void realm_collapse_character(Realm *realm, Rig *rig, Vec3 velocity, Vec3 impulse) {
    World *world = realm->world;
    Rig *doll = ragdoll_of_character(realm, rig);
    Ragdoll *ragdoll = ragdoll_of(doll);
    BodyState body = body_state(world, character_of(rig)->body);
    if (character_of(rig)->state.seat) realm_release_character(realm, rig);
    set_enabled(realm, body.id, false);
    character_rig(rig)->collapsed = true;
    realm_rig_changed(realm, rig);

    realm_stow_ragdoll(realm, doll);
    ragdoll_jump_to(world, ragdoll, &(RagdollPose){.model = {{body.position, body.rotation}, true, true}});
    duck_ragdoll(world, character_of(rig), ragdoll, (Placement){body.position, body.rotation});
    set_bones_enabled(realm, doll, true);
    realm_rig_teleported(realm, doll);
    ragdoll_launch(world, ragdoll, body.position, velocity, (Vec3){0, 0, 0});
    realm_set_ragdoll_mode(realm, doll, RAGDOLL_LIMP);
    if (!vec_is_zero(impulse)) ragdoll_apply_impulse(world, ragdoll, impulse, NULL, (Vec3){0, 0, 0});
}

void realm_launch_character(Realm *realm, Rig *rig) {
    const CharacterRig *own = character_rig(rig);
    const Rig *doll = ragdoll_of_character(realm, rig);
    if (!own->launch_on_hit || !doll || !check_ragdoll_mode(realm, doll, RAGDOLL_LIMP, &(Refusal){0})) return;
    Vec3 up = world_up(realm->world), velocity = own->character.news.hit.velocity;
    Vec3 level = vec_add_scaled(velocity, up, -vec_dot(velocity, up));
    realm_collapse_character(realm, rig, own->character.news.hit.own_velocity,
                             vec_add_scaled(vec_scale(level, own->launch_mass), up, own->launch_lift));
}

void realm_revive_character(Realm *realm, Rig *rig) {
    Rig *doll = ragdoll_of_character(realm, rig);
    if (doll) {
        realm_stow_ragdoll(realm, doll);
        ragdoll_stand(ragdoll_of(doll), ragdoll_of(doll)->model, 0);
    }
    set_enabled(realm, character_of(rig)->body, true);
    character_rig(rig)->collapsed = false;
    realm_rig_changed(realm, rig);
}
