// The character as a type of rig.
#pragma once

#include "daemon/service/rigs/character/state.h"
#include "daemon/service/rigs/operations.h"

static inline CharacterRig *character_rig(const Rig *rig) {
    return rig->state;
}

static inline Character *character_of(const Rig *rig) {
    return &character_rig(rig)->character;
}

// edit.c

Rig *realm_add_character(Realm *realm, const CharacterDef *def, Text name);
// Gives its body the capsule that it should now have.
void realm_refit_character(Realm *realm, const Rig *rig);
// Puts it on its feet there, whether it was seated, collapsed or neither.
void realm_place_character(Realm *realm, Rig *rig, Position position, Vec3 velocity);
// Lets it off its seat where it is, with the facing and the velocity that it has there.
void realm_release_character(Realm *realm, Rig *rig);

// swap.c

// NULL if it has none.
Rig *ragdoll_of_character(const Realm *realm, const Rig *rig);
// Disables its bones. It is animated, and so takes poses, and appears in the last of them.
void realm_stow_ragdoll(Realm *realm, Rig *rig);
// Stows the new one, which may be NULL, and gives back the old. The character has not collapsed.
void realm_link_ragdoll(Realm *realm, Rig *rig, Rig *ragdoll);
// It has a ragdoll that can be limp.
void realm_collapse_character(Realm *realm, Rig *rig, Vec3 velocity, Vec3 impulse);
// After a hit, if it is to be launched and can be.
void realm_launch_character(Realm *realm, Rig *rig);
// Enables its body, and stows its ragdoll.
void realm_revive_character(Realm *realm, Rig *rig);

// reports.c

// What `character.get` and `character.states` tell.
typedef struct {
    uint64_t id;
    BodyId body, floor, platform, seat;
    Position position;
    Quat rotation;
    Vec3 velocity, floor_normal;
    float yaw;
    bool exists, grounded, falling, crouched, collapsed;
} CharacterReading;

CharacterReading read_character(const Realm *realm, const Rig *rig);

enum { CHARACTER_REPORT_ENTRIES = 21 };
void report_character(msgpack_packer *out, const Realm *realm, const Rig *rig);
void report_character_reading(msgpack_packer *out, const Realm *realm, const Rig *rig);

// events.c

// Logs its landing and its hit, if it has had them.
void log_character_news(Realm *realm, const Rig *rig);

// image.c

void export_characters(const Rig *rigs, uint32_t count, Image *image);
bool import_characters(RealmImport *import, Rig *rigs, uint32_t count, const uint32_t *definitions);
