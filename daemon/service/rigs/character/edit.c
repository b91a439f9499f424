// Adds a character to a realm, and changes its body.
#include "daemon/service/rigs/character/type.h"

Rig *realm_add_character(Realm *realm, const CharacterDef *def, Text name) {
    Rig *rig = realm_add_rig(realm, RIG_CHARACTER, name, def->user_id);
    *character_of(rig) = character_create(realm->world, def);
    PartName body = rig_part_name(name, text_of("body"));
    realm_adopt_body(realm, character_of(rig)->body, text_of(body.string), rig->id);
    return rig;
}

void realm_refit_character(Realm *realm, const Rig *rig) {
    BodyId body = character_of(rig)->body;
    if (body_collider_count(realm->world, body) == 0) return;
    ColliderDef collider = character_collider(realm->world, character_of(rig));
    realm_set_collider(realm, body, 0, collider);
    shape_release(collider.shape);
}

void realm_place_character(Realm *realm, Rig *rig, Position position, Vec3 velocity) {
    Character *character = character_of(rig);
    bool was_seated = character->state.seat != 0;
    if (character_rig(rig)->collapsed) realm_revive_character(realm, rig);
    character_teleport(realm->world, character, position, velocity);
    realm_body_teleported(realm, character->body);
    if (!was_seated) return;
    realm_body_changed(realm, character->body, true);
    realm_rig_changed(realm, rig);
}

void realm_release_character(Realm *realm, Rig *rig) {
    Character *character = character_of(rig);
    BodyState body = body_state(realm->world, character->body);
    character_face(realm->world, character, character_yaw(realm->world, character));
    realm_place_character(realm, rig, body.position, body.velocity);
}
