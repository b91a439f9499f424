// Each type's part in exports and twins.
#include "daemon/rigs/character/image.h"
#include "daemon/rigs/vehicle/image.h"
#include "daemon/service/prediction/twin.h"
#include "daemon/service/rigs/character/type.h"
#include "daemon/service/rigs/vehicle/type.h"

// Characters

static void put_character(Tables *tables, const World *world, const Rig *rig) {
    (void)world;
    TableForm form = columns_before(&character_table, "input_velocity");
    tables_put(tables, &form, character_of(rig), 1);
}

static void get_character(Tables *tables, Export *exported) {
    TableForm form = columns_before(&character_table, "input_velocity");
    tables_get_row(tables, &form, &exported->character);
}

static CharacterDef character_def(const Export *exported) {
    CharacterDef def = character_default_def();
    def.settings = exported->character.settings;
    def.position = exported->moment.body.motion.position;
    def.user_id = exported->user_id;
    return def;
}

static const char *try_character(World *world, Export *exported) {
    CharacterDef def = character_def(exported);
    Character character = character_create(world, &def);
    if (exported->moment.wheels.count > 0 || exported->moment.character.state.seat) return "it has wheels or a seat";
    return character_fault(world, &character);
}

static Rig *make_character(Realm *realm, const Export *exported, BodyDef def, ColliderDef *colliders) {
    CharacterDef own = character_def(exported);
    own.layer = def.layer;
    Rig *rig = realm_add_character(realm, &own, exported->name);
    BodyId body = rig_body(rig);
    BodyOptions options = *def.options;
    options.steered = true;
    realm_set_colliders(realm, body, colliders, def.collider_count);
    realm_refit_character(realm, rig);
    body_set_options(realm->world, body, &options);
    body_set_mass(realm->world, body, def.mass);
    body_set_mass_overrides(realm->world, body, def.overrides);
    body_set_damping(realm->world, body, def.linear_damping, def.angular_damping);
    body_set_user_id(realm->world, body, def.user_id);
    return rig;
}

const TwinMaker character_maker = {&character_predictor, "body",        put_character,
                                   get_character,        try_character, make_character};

// Vehicles

// A wheel that does not roll is given as off.
static void put_vehicle(Tables *tables, const World *world, const Rig *rig) {
    const Vehicle *vehicle = vehicle_of(rig);
    TableForm form = columns_before(&vehicle_table, "throttle");
    tables_put(tables, &form, vehicle, 1);
    VehicleWheel wheels[VEHICLE_MAX_WHEELS];
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        wheels[i] = vehicle->wheels.items[i];
        if (!vehicle_has_wheel_on(world, &wheels[i]) || body_state(world, wheels[i].body).disabled)
            wheels[i].fit = WHEEL_OFF;
    }
    tables_put(tables, &vehicle_wheel_table, wheels, vehicle->wheels.count);
}

static void get_vehicle(Tables *tables, Export *exported) {
    TableForm form = columns_before(&vehicle_table, "throttle");
    tables_get_row(tables, &form, &exported->vehicle);
    exported->wheels = tables_get(tables, &vehicle_wheel_table, &exported->wheel_count);
    tables_require(tables, exported->wheel_count == exported->vehicle.wheels.count,
                   "it has more or fewer wheels than it says");
}

static Vehicle build_vehicle(World *world, const Export *exported, BodyId chassis) {
    WheelSpec specs[VEHICLE_MAX_WHEELS];
    for (uint32_t i = 0; i < exported->wheel_count; i++) specs[i] = exported->wheels[i].spec;
    Vehicle vehicle = vehicle_create(world, chassis, &exported->vehicle.spec, specs, exported->wheel_count);
    for (uint32_t i = 0; i < exported->wheel_count; i++)
        if (exported->wheels[i].fit != WHEEL_ON) vehicle.wheels.items[i].fit = WHEEL_OFF;
    return vehicle;
}

// Its carrier has an id of the world that it is meant for, which would mean something else here.
static const char *try_vehicle(World *world, Export *exported) {
    BodyDef def = body_default_def();
    Vehicle vehicle = build_vehicle(world, exported, body_create(world, &def));
    for (uint32_t i = 0; i < vehicle.wheels.count; i++)
        if (vehicle.wheels.items[i].fit != WHEEL_ON) body_destroy(world, vehicle.wheels.items[i].body);
    Moment moment = exported->moment;
    moment.carrier.body = 0;
    const char *fault = vehicle_fault(world, &vehicle);
    if (!fault) fault = vehicle_predictor.fit(world, &(Rig){.type = RIG_VEHICLE, .state = &vehicle}, &moment);
    vehicle_free(&vehicle);
    return fault;
}

// A wheel that is off is its parent's to show. The twin takes none off by itself, since only its original can tell.
static Rig *make_vehicle(Realm *realm, const Export *exported, BodyDef def, ColliderDef *colliders) {
    PartName name = rig_part_name(exported->name, text_of(vehicle_maker.body_name));
    BodyId chassis = realm_add_body(realm, def, colliders, text_of(name.string));
    Vehicle vehicle = build_vehicle(realm->world, exported, chassis);
    Rig *rig = realm_add_vehicle(realm, vehicle, exported->name, exported->user_id);
    for (uint32_t i = 0; i < vehicle.wheels.count; i++) {
        VehicleWheel *wheel = &vehicle_of(rig)->wheels.items[i];
        wheel->spec.break_load = 0;
        if (wheel->fit == WHEEL_ON)
            array_push(&realm->twins, (Twin){wheel->body, exported->wheels[i].body});
        else
            realm_remove_body(realm, wheel->body);
    }
    return rig;
}

const TwinMaker vehicle_maker = {&vehicle_predictor, "chassis", put_vehicle, get_vehicle, try_vehicle, make_vehicle};
