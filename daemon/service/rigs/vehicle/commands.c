#include "daemon/service/rigs/vehicle/commands.h"

#include "daemon/service/draft/draft.h"

static bool create(Call *call, const void *given) {
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    bool sound = draft_vehicle(&draft, given);
    if (sound) {
        draft_commit(&draft);
        BodyId bodies[RIG_MAX_BODIES];
        uint64_t id = draft.vehicles.items[0].id;
        uint32_t count = realm_rig_bodies(call->realm, realm_rig(call->realm, id), bodies);
        msgpack_pack_map(call->out, 2);
        put_integer(call->out, "id", id);
        put_list(call->out, "bodies", count);
        for (uint32_t i = 0; i < count; i++) msgpack_pack_uint64(call->out, bodies[i]);
    }
    draft_free(&draft);
    return sound;
}

static bool drive(Call *call, const void *given) {
    const VehicleParams *params = given;
    const Rig *rig = call_find_rig(call, RIG_VEHICLE, &params->vehicle);
    if (!rig || !check_vehicle_input(&vehicle_of(rig)->spec, vehicle_of(rig)->wheels.count, params, call->refusal))
        return false;
    change_vehicle_input(call->realm->world, vehicle_of(rig), params);
    return true;
}

static bool get(Call *call, const void *given) {
    const Rig *rig = call_find_rig(call, RIG_VEHICLE, &((const TargetParams *)given)->target);
    if (rig) report_vehicle_reading(call->out, call->realm, rig);
    return rig != NULL;
}

static bool definition(Call *call, const void *given) {
    const Rig *rig = call_find_rig(call, RIG_VEHICLE, &((const TargetParams *)given)->target);
    if (rig) report_vehicle_definition(call->out, vehicle_of(rig));
    return rig != NULL;
}

static bool list(Call *call, const void *given) {
    return rig_list_command(call, RIG_VEHICLE, "vehicles", given);
}

static void copy_specs(const Vehicle *vehicle, WheelSpec wheels[VEHICLE_MAX_WHEELS]) {
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) wheels[i] = vehicle->wheels.items[i].spec;
}

static bool change_wheels(WheelSpec *wheels, uint32_t count, const VehicleParams *params, Refusal *refusal) {
    if (object_find(params->every_wheel.object, "position"))
        return refuse(refusal, REFUSED_INVALID, "every_wheel.position", "each wheel has its own; give it in `wheels`");
    for (uint32_t i = 0; i < count; i++) change_wheel(&wheels[i], &schema_wheel_changes, params->every_wheel.object);
    for (uint32_t i = 0, index = 0; i < object_count(params->wheels.object); i++) {
        const msgpack_object_kv *entry = &params->wheels.object->via.map.ptr[i];
        if (!find_wheel(wheels, count, (Reference){.name = object_text(&entry->key)}, "wheels", &index, refusal))
            return false;
        change_wheel(&wheels[index], &schema_wheel_changes, &entry->val);
    }
    return true;
}

static bool set(Call *call, const void *given) {
    const VehicleParams *params = given;
    Rig *rig = call_find_rig(call, RIG_VEHICLE, &params->vehicle);
    if (!rig) return false;
    Vehicle *vehicle = vehicle_of(rig);
    VehicleSpec spec = vehicle->spec;
    WheelSpec wheels[VEHICLE_MAX_WHEELS];
    copy_specs(vehicle, wheels);
    if (!change_wheels(wheels, vehicle->wheels.count, params, call->refusal) ||
        !change_vehicle_tuning(&spec, wheels, vehicle->wheels.count, params, call->refusal))
        return false;
    vehicle->spec = spec;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) vehicle->wheels.items[i].spec = wheels[i];
    vehicle_apply_specs(call->realm->world, vehicle);
    for (uint32_t i = 0; (params->wheels.given || params->every_wheel.given) && i < vehicle->wheels.count; i++)
        if (vehicle_has_wheel_on(call->realm->world, &vehicle->wheels.items[i]))
            realm_body_changed(call->realm, vehicle->wheels.items[i].body, true);
    realm_rig_changed(call->realm, rig);
    return true;
}

static bool check_chassis(const Call *call, const Rig *rig) {
    const World *world = call->realm->world;
    BodyId chassis = vehicle_of(rig)->chassis;
    if (!body_exists(world, chassis))
        return refuse(call->refusal, REFUSED_INVALID, "vehicle", "its chassis has been destroyed");
    return body_type(world, chassis) == BODY_DYNAMIC ||
           refuse(call->refusal, REFUSED_INVALID, "vehicle", "its chassis is no longer dynamic");
}

static bool teleport(Call *call, const void *given) {
    const VehicleTeleportParams *params = given;
    World *world = call->realm->world;
    const Rig *rig = call_find_rig(call, RIG_VEHICLE, &params->vehicle);
    if (!rig || !check_chassis(call, rig)) return false;
    const Vehicle *vehicle = vehicle_of(rig);
    BodyState old = body_state(world, vehicle->chassis);
    Placement to = {params->position.given ? value_position(&params->position) : old.position,
                    params->rotation.given ? value_quat(&params->rotation) : old.rotation};
    vehicle_teleport(world, vehicle, params->upright.flag ? vehicle_upright(world, vehicle, to) : to,
                     params->keep_velocity.flag);
    realm_body_teleported(call->realm, vehicle->chassis);
    return true;
}

// Returns NULL if it is refused.
bool find_wheel_of(const Vehicle *vehicle, Reference wheel, uint32_t *index, Refusal *refusal) {
    WheelSpec wheels[VEHICLE_MAX_WHEELS];
    copy_specs(vehicle, wheels);
    return find_wheel(wheels, vehicle->wheels.count, wheel, "wheel", index, refusal);
}

static Rig *find_rig_and_wheel(Call *call, const VehicleWheelParams *params, uint32_t *index) {
    Rig *rig = call_find_rig(call, RIG_VEHICLE, &params->vehicle);
    if (!rig) return NULL;
    const Vehicle *vehicle = vehicle_of(rig);
    if (!find_wheel_of(vehicle, params->wheel.reference, index, call->refusal)) return NULL;
    if (body_exists(call->realm->world, vehicle->wheels.items[*index].body)) return rig;
    refuse(call->refusal, REFUSED_NOT_FOUND, "wheel", "has been destroyed");
    return NULL;
}

static bool detach_wheel(Call *call, const void *given) {
    uint32_t index = 0;
    Rig *rig = find_rig_and_wheel(call, given, &index);
    if (!rig) return false;
    const VehicleWheel *wheel = &vehicle_of(rig)->wheels.items[index];
    if (wheel->fit != WHEEL_ON) return refuse(call->refusal, REFUSED_INVALID, "wheel", "is already off");
    realm_detach_wheel(call->realm, rig, index, (Vec3){0, 0, 0});
    msgpack_pack_map(call->out, 1);
    put_integer(call->out, "body", wheel->body);
    return true;
}

static bool attach_wheel(Call *call, const void *given) {
    uint32_t index = 0;
    Rig *rig = find_rig_and_wheel(call, given, &index);
    if (!rig || !check_chassis(call, rig)) return false;
    if (vehicle_has_wheel_on(call->realm->world, &vehicle_of(rig)->wheels.items[index]))
        return refuse(call->refusal, REFUSED_INVALID, "wheel", "is already on");
    realm_attach_wheel(call->realm, rig, index);
    return true;
}

static bool destroy(Call *call, const void *given) {
    return rig_destroy_command(call, RIG_VEHICLE, given);
}

const Command vehicle_commands[] = {
    {"vehicle.create", create, PROLIFIC},
    {"vehicle.drive", drive, CONFINED},
    {"vehicle.get", get, CONFINED},
    {"vehicle.list", list, CONFINED},
    {"vehicle.set", set, CONFINED},
    {"vehicle.definition", definition, CONFINED},
    {"vehicle.teleport", teleport, CONFINED},
    {"vehicle.detach_wheel", detach_wheel, CONFINED},
    {"vehicle.attach_wheel", attach_wheel, CONFINED},
    {"vehicle.set_inputs", vehicle_inputs_command, CONFINED},
    {"vehicle.states", vehicle_states_command, CONFINED},
    {"vehicle.wheels", vehicle_wheels_command, CONFINED},
    {"vehicle.destroy", destroy, CONFINED},
    {0},
};
