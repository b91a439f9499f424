// Adds a vehicle to a realm, and takes its wheels off and on, which changes bodies.
#include "daemon/service/replica/account.h"
#include "daemon/service/rigs/vehicle/type.h"

Rig *realm_add_vehicle(Realm *realm, Vehicle vehicle, Text name, uint64_t user_id) {
    Rig *rig = realm_add_rig(realm, RIG_VEHICLE, name, user_id);
    *vehicle_of(rig) = vehicle;
    realm_give_body_to_rig(realm, vehicle.chassis, rig->id);
    for (uint32_t i = 0; i < vehicle.wheels.count; i++) {
        const VehicleWheel *wheel = &vehicle.wheels.items[i];
        realm_adopt_body(realm, wheel->body, text_of(rig_part_name(name, text_of(wheel->spec.name)).string), rig->id);
    }
    return rig;
}

static void note_change(Realm *realm, Rig *rig, uint32_t index) {
    BodyId chassis = vehicle_of(rig)->chassis, wheel = vehicle_of(rig)->wheels.items[index].body;
    if (realm_has_body(realm, chassis)) realm_body_changed(realm, chassis, true);
    if (realm_has_body(realm, wheel)) realm_body_changed(realm, wheel, true);
    realm_rig_changed(realm, rig);
}

static void log_loss(Realm *realm, BodyId wheel, Vec3 force) {
    if (realm->quiet || !realm_has_body(realm, wheel) || !body_exists(realm->world, wheel)) return;
    Account account;
    account_of_body(&account, realm, wheel);
    account.record.type = LOGGED_WHEEL_OFF;
    memcpy(account.record.force, &force, sizeof account.record.force);
    event_log_widen(&realm->publisher.events);
    event_log_add(&realm->publisher.events, &account.record, account.texts);
}

void realm_detach_wheel(Realm *realm, Rig *rig, uint32_t index, Vec3 force) {
    vehicle_detach_wheel(realm->world, vehicle_of(rig), index);
    note_change(realm, rig, index);
    log_loss(realm, vehicle_of(rig)->wheels.items[index].body, force);
}

void realm_attach_wheel(Realm *realm, Rig *rig, uint32_t index) {
    vehicle_attach_wheel(realm->world, vehicle_of(rig), index);
    note_change(realm, rig, index);
}

void realm_shed_wheels(Realm *realm, Rig *rig) {
    Vec3 force;
    for (uint32_t index; (index = vehicle_find_loss(realm->world, vehicle_of(rig), &force)) != NONE;)
        realm_detach_wheel(realm, rig, index, force);
}
