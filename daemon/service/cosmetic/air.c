#include "daemon/service/cosmetic/air.h"

ParentAir air_of_parent(const Realm *parent) {
    const WorldSettings *settings = world_settings(parent->world);
    return (ParentAir){settings->wind, settings->wind_gusts, settings->air_density};
}

void air_follow(Realm *realm, ParentAir air) {
    WorldSettings settings = *world_settings(realm->world);
    if (!realm->own_wind) settings.wind = air.wind;
    if (!realm->own_gusts) settings.wind_gusts = air.gusts;
    if (!realm->own_air_density) settings.air_density = air.density;
    world_configure(realm->world, &settings);
}

void air_note_own(Realm *realm, const SettingsParams *changes) {
    realm->own_wind |= changes->wind.given;
    realm->own_gusts |= changes->wind_gusts.given;
    realm->own_air_density |= changes->air_density.given;
}

void air_note_own_by_field(Realm *realm, const Value *field) {
    SettingsParams changes;
    schema_read(&schema_settings, field->object, &changes);
    air_note_own(realm, &changes);
}
