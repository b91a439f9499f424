// A draft's vehicles. A new chassis and the wheels are among the draft's bodies, so that joints and rules can name
// them, but they are created with the rig.
#include "daemon/base/memory.h"
#include "daemon/service/draft/draft.h"
#include "daemon/service/rigs/vehicle/tuning.h"
#include "daemon/service/rigs/vehicle/type.h"

#include <stdio.h>

static const char *field_of_new_chassis(const VehicleParams *params) {
    if (params->chassis.given) return "chassis";
    if (params->position.given) return "position";
    if (params->rotation.given) return "rotation";
    if (params->velocity.given) return "velocity";
    return params->layer.given ? "layer" : NULL;
}

static bool take_body(Draft *draft, DraftVehicle *vehicle) {
    const char *extra = field_of_new_chassis(&vehicle->params);
    if (extra) return refuse(draft->refusal, REFUSED_INVALID, extra, "is for a new chassis, and cannot go with `body`");
    if (!draft_find_rigid_body(draft, vehicle->params.body.reference, "body", "cannot be a chassis", &vehicle->chassis,
                               &vehicle->new_chassis))
        return false;
    const DraftBody *drafted = vehicle->new_chassis == NONE ? NULL : &draft->bodies.items[vehicle->new_chassis];
    bool taken = drafted ? drafted->is_bone : realm_extras(draft->realm, vehicle->chassis)->rig != 0;
    uint64_t key = drafted ? ~(uint64_t)vehicle->new_chassis : vehicle->chassis;
    if (taken || map_get(&draft->taken_chassis, key) != NONE)
        return refuse(draft->refusal, REFUSED_INVALID, "body", "is already part of a rig");
    map_set(&draft->taken_chassis, key, 0);
    return (drafted ? drafted->def.type : body_type(draft->realm->world, vehicle->chassis)) == BODY_DYNAMIC ||
           refuse(draft->refusal, REFUSED_INVALID, "body", "a chassis must be dynamic");
}

static void give_bundled_colliders(Draft *draft, DraftBody *body) {
    bool are_new = !draft->car_shapes[0];
    if (are_new) car_shapes(draft->car_shapes);
    for (uint32_t i = 0; i < CAR_COLLIDERS; i++) {
        if (are_new) array_push(&draft->primitives, draft->car_shapes[i]);
        array_push(&draft->colliders, collider_default_def(draft->car_shapes[i]));
    }
    body->def.collider_count = CAR_COLLIDERS;
    if (body->def.mass == 0) body->def.mass = CAR_MASS;
    if (!body->overrides.has_centre) body->overrides.centre = CAR_CENTRE;
    body->overrides.has_centre = true;
}

static bool draft_chassis(Draft *draft, DraftVehicle *vehicle) {
    const VehicleParams *params = &vehicle->params;
    BodyParams body;
    schema_read(&schema_body, params->chassis.object, &body);
    if (params->position.given) body.position = params->position;
    if (params->rotation.given) body.rotation = params->rotation;
    if (params->velocity.given) body.velocity = params->velocity;
    if (params->layer.given) body.layer = params->layer;
    if (!body.user_id.given) body.user_id = params->user_id;
    if (body.type.integer != TYPE_DYNAMIC)
        return refuse(draft->refusal, REFUSED_INVALID, "chassis.type", "a chassis must be dynamic");
    if (!body.name.given && !draft_claim_part(draft, params->name.text, OBJECT_BODY, text_of("chassis"))) return false;
    vehicle->new_chassis = draft->bodies.count;
    if (!draft_body(draft, &body)) return params->chassis.given && refusal_within(draft->refusal, "chassis");
    draft->bodies.items[vehicle->new_chassis].is_bone = true;
    if (body.shape.given || body.colliders.given) return true;
    give_bundled_colliders(draft, &draft->bodies.items[vehicle->new_chassis]);
    vehicle->spec.drag = CAR_DRAG;
    return true;
}

static void fit_car_wheels(const Draft *draft, const DraftVehicle *vehicle, WheelSpec wheels[CAR_WHEELS]) {
    if (vehicle->new_chassis != NONE) {
        const DraftBody *body = &draft->bodies.items[vehicle->new_chassis];
        uint32_t count = body->def.collider_count;
        car_wheels(count ? &draft->colliders.items[body->first_collider] : NULL, count, vehicle->spec.frame, wheels);
        return;
    }
    uint32_t count = body_collider_count(draft->realm->world, vehicle->chassis);
    ColliderDef *colliders = memory_resize(NULL, count, sizeof *colliders);
    for (uint32_t i = 0; i < count; i++) colliders[i] = body_collider(draft->realm->world, vehicle->chassis, i);
    car_wheels(colliders, count, vehicle->spec.frame, wheels);
    free(colliders);
}

static bool name_wheel(WheelSpec *wheels, uint32_t index, const msgpack_object *name, Refusal *refusal) {
    Text text = name ? object_text(name) : (Text){0};
    if (text.size > MAX_WHEEL_NAME_SIZE)
        return refuse(refusal, REFUSED_INVALID, "name", "may have at most %d bytes", MAX_WHEEL_NAME_SIZE);
    if (name)
        memcpy(wheels[index].name, text.data, text.size);
    else
        snprintf(wheels[index].name, sizeof wheels->name, "wheel_%u", index);
    for (uint32_t i = 0; i < index; i++)
        if (strcmp(wheels[i].name, wheels[index].name) == 0)
            return refuse(refusal, REFUSED_EXISTS, "name", "wheels[%u] is already named \"%s\"", i,
                          name_escape(text_of(wheels[i].name)).string);
    return true;
}

static bool read_wheels(Draft *draft, DraftVehicle *vehicle) {
    const VehicleParams *params = &vehicle->params;
    const msgpack_object *list = params->wheels.object;
    vehicle->first_wheel = draft->wheels.count;
    vehicle->wheel_count = list ? object_count(list) : CAR_WHEELS;
    if (vehicle->wheel_count == 0) return refuse(draft->refusal, REFUSED_INVALID, "wheels", "must not be empty");
    for (uint32_t i = 0; i < vehicle->wheel_count; i++) array_push(&draft->wheels, wheel_default_spec());
    WheelSpec *wheels = &draft->wheels.items[vehicle->first_wheel];
    if (!list) {
        fit_car_wheels(draft, vehicle, wheels);
        vehicle->spec.cornering_limit = CAR_CORNERING_LIMIT;
    }
    for (uint32_t i = 0; i < vehicle->wheel_count; i++) {
        change_wheel(&wheels[i], &schema_every_wheel, params->every_wheel.object);
        if (!list) continue;
        change_wheel(&wheels[i], &schema_wheel, &list->via.array.ptr[i]);
        if (!name_wheel(wheels, i, object_find(&list->via.array.ptr[i], "name"), draft->refusal))
            return refusal_at(draft->refusal, i) || refusal_within(draft->refusal, "wheels");
    }
    return change_vehicle_tuning(&vehicle->spec, wheels, vehicle->wheel_count, params, draft->refusal);
}

static bool draft_wheel_bodies(Draft *draft, DraftVehicle *vehicle) {
    Placement chassis;
    if (vehicle->new_chassis == NONE) {
        BodyState state = body_state(draft->realm->world, vehicle->chassis);
        chassis = (Placement){state.position, state.rotation};
    } else {
        const BodyDef *def = &draft->bodies.items[vehicle->new_chassis].def;
        chassis = (Placement){def->position, def->rotation};
    }
    vehicle->first_body = draft->bodies.count;
    for (uint32_t i = 0; i < vehicle->wheel_count; i++) {
        const WheelSpec *wheel = &draft->wheels.items[vehicle->first_wheel + i];
        if (!draft_claim_part(draft, vehicle->params.name.text, OBJECT_BODY, text_of(wheel->name))) return false;
        Placement place = placement_compose(chassis, (Pose){wheel->position, vehicle->spec.frame});
        array_push(&draft->bodies,
                   (DraftBody){.def = {.position = place.position, .rotation = place.rotation}, .is_bone = true});
    }
    return true;
}

bool draft_vehicle(Draft *draft, const VehicleParams *params) {
    DraftVehicle vehicle = {*params, vehicle_default_spec(), .new_chassis = NONE};
    vehicle.spec.frame = value_quat(&params->frame);
    if (directory_find(&draft->rig_names, params->name.text) != NONE)
        return refuse(draft->refusal, REFUSED_EXISTS, "name", "an earlier rig is already named \"%s\"",
                      name_escape(params->name.text).string);
    if (!draft_claim_name(draft, OBJECT_RIG, &draft->rig_names, params->name.text, draft->vehicles.count) ||
        !(params->body.given ? take_body : draft_chassis)(draft, &vehicle) || !read_wheels(draft, &vehicle) ||
        !check_vehicle_input(&vehicle.spec, vehicle.wheel_count, params, draft->refusal) ||
        !draft_wheel_bodies(draft, &vehicle))
        return false;
    array_push(&draft->vehicles, vehicle);
    // A wheel takes about as much memory as a body with a joint.
    return realm_check_room(draft->realm, draft->bodies.count, draft->colliders.count + draft->wheels.count,
                            draft->wheels.count, draft->refusal);
}

static void commit_chassis(Draft *draft, DraftBody *chassis, Text vehicle) {
    PartName name = rig_part_name(vehicle, text_of("chassis"));
    DraftBody named = *chassis;
    if (!named.name.size) named.name = text_of(name.string);
    draft_commit_body(draft, &named);
    chassis->id = named.id;
}

static void commit_vehicle(Draft *draft, DraftVehicle *drafted) {
    Realm *realm = draft->realm;
    const VehicleParams *params = &drafted->params;
    WheelSpec *wheels = &draft->wheels.items[drafted->first_wheel];
    if (!params->body.given) commit_chassis(draft, draft->bodies.items + drafted->new_chassis, params->name.text);
    if (drafted->new_chassis != NONE) drafted->chassis = draft->bodies.items[drafted->new_chassis].id;
    vehicle_suit(realm->world, drafted->chassis, &drafted->spec, wheels, drafted->wheel_count);
    Vehicle vehicle = vehicle_create(realm->world, drafted->chassis, &drafted->spec, wheels, drafted->wheel_count);
    change_vehicle_input(realm->world, &vehicle, params);
    drafted->id = realm_add_vehicle(realm, vehicle, params->name.text, params->user_id.integer)->id;
    for (uint32_t i = 0; i < vehicle.wheels.count; i++)
        draft->bodies.items[drafted->first_body + i].id = vehicle.wheels.items[i].body;
}

void draft_commit_vehicles(Draft *draft) {
    for (uint32_t i = 0; i < draft->vehicles.count; i++) commit_vehicle(draft, &draft->vehicles.items[i]);
}
