// A cosmetic world follows each of its parent's settings for the air, until it is given that one itself.
#pragma once

#include "daemon/service/realm/realm.h"
#include "daemon/service/values.h"

typedef struct {
    Vec3 wind;
    float gusts, density;
} ParentAir;

ParentAir air_of_parent(const Realm *parent);
void air_follow(Realm *realm, ParentAir air);

// For any realm that has just taken these settings.
void air_note_own(Realm *realm, const SettingsParams *changes);
// The same for a `settings` field, which may have been left out.
void air_note_own_by_field(Realm *realm, const Value *field);
