// A vehicle's part in prediction.
#include "daemon/rigs/vehicle/image.h"
#include "daemon/service/prediction/moment.h"
#include "daemon/service/rigs/vehicle/commands.h"
#include "schemas/params_prediction.h"

static bool rolls(const World *world, const VehicleWheel *wheel) {
    return vehicle_has_wheel_on(world, wheel) && !body_state(world, wheel->body).disabled;
}

// A body carries it only if all of its wheels are on that.
static void read_moment(const World *world, const Rig *rig, Moment *moment) {
    const Vehicle *vehicle = vehicle_of(rig);
    moment->vehicle = (Vehicle){.input = vehicle->input, .motion = vehicle->motion};
    moment->carrier.body = 0;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        const VehicleWheel *wheel = &vehicle->wheels.items[i];
        if (!rolls(world, wheel)) continue;
        BodyId ground = wheel_motion(world, wheel->body).ground;
        moment->carrier.body = moment->wheels.count == 0 || ground == moment->carrier.body ? ground : 0;
        array_push(&moment->wheels, (WheelInput){(uint8_t)i, wheel->torque});
        array_push(&moment->body.wheels, (WheelMemory){.wheel = wheel->body});
    }
}

static bool has_gear(const Vehicle *vehicle, int32_t gear) {
    return gear >= -1 && gear <= (int32_t)vehicle->spec.gearbox.gear_count;
}

static const char *fit(const World *world, const Rig *rig, Moment *moment) {
    static const char other_wheels[] = "it has other wheels on than this vehicle";
    const Vehicle *vehicle = vehicle_of(rig);
    uint32_t count = 0;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        if (vehicle->wheels.items[i].body == moment->carrier.body) moment->carrier.body = 0;
        if (!rolls(world, &vehicle->wheels.items[i])) continue;
        if (count == moment->wheels.count || moment->wheels.items[count].index != i) return other_wheels;
        moment->body.wheels.items[count++].wheel = vehicle->wheels.items[i].body;
    }
    if (count != moment->wheels.count) return other_wheels;
    if (moment->carrier.body == vehicle->chassis) return "it has the vehicle stand on itself";
    return has_gear(vehicle, moment->vehicle.input.gear) && has_gear(vehicle, moment->vehicle.motion.gear)
               ? NULL
               : "it has a gear that this vehicle lacks";
}

static void write_moment(World *world, Realm *realm, Rig *rig, const Moment *moment) {
    (void)world, (void)realm;
    Vehicle *vehicle = vehicle_of(rig);
    vehicle->input = moment->vehicle.input;
    vehicle->motion = moment->vehicle.motion;
    for (uint32_t i = 0; i < moment->wheels.count; i++)
        vehicle->wheels.items[moment->wheels.items[i].index].torque = moment->wheels.items[i].torque;
}

// All of its ids are in its body's memory.
static void translate(Moment *moment, Translator translator) {
    (void)moment, (void)translator;
}

static void carry(const World *world, Moment *moment, Carriage carriage) {
    (void)world;
    BodyMotion *motion = &moment->body.motion;
    motion->rotation = quat_normalize(quat_multiply(carriage.turn, motion->rotation));
    motion->velocity = quat_rotate(carriage.turn, motion->velocity);
    motion->angular_velocity = quat_rotate(carriage.turn, motion->angular_velocity);
    for (uint32_t i = 0; i < moment->body.wheels.count; i++) {
        WheelMemory *wheel = &moment->body.wheels.items[i];
        wheel->normal = quat_rotate(carriage.turn, wheel->normal);
        wheel->arm = quat_rotate(carriage.turn, wheel->arm);
        wheel->forward = quat_rotate(carriage.turn, wheel->forward);
    }
}

static void put(Tables *tables, const Realm *realm, const Moment *moment) {
    (void)realm;
    TableForm form = columns_from(&vehicle_table, "throttle");
    tables_put(tables, &form, &moment->vehicle, 1);
}

static void get(Tables *tables, const Realm *realm, Moment *moment) {
    (void)realm;
    TableForm form = columns_from(&vehicle_table, "throttle");
    tables_get_row(tables, &form, &moment->vehicle);
}

static void move_in(Rig *rig, Translator translator) {
    Vehicle *vehicle = vehicle_of(rig);
    translate_id(translator, &vehicle->chassis);
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) translate_id(translator, &vehicle->wheels.items[i].body);
}

static float reach(const World *world, const Rig *rig, const Moment *moment) {
    (void)moment;
    const Vehicle *vehicle = vehicle_of(rig);
    float furthest = 0;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        const WheelSpec *spec = &vehicle->wheels.items[i].spec;
        furthest = float_max(vec_length(spec->position) + spec->max_travel + 2 * spec->radius + spec->width, furthest);
    }
    return float_max(furthest - body_radius(world, vehicle->chassis), 0);
}

static VehicleParams read_input(const msgpack_object *input) {
    VehicleParams params = {0};
    schema_read(&schema_vehicle_tick_input, input, &params);
    return params;
}

static bool check_input(const Rig *rig, const msgpack_object *input, Refusal *refusal) {
    VehicleParams params = read_input(input);
    return check_vehicle_input(&vehicle_of(rig)->spec, vehicle_of(rig)->wheels.count, &params, refusal);
}

static void take_input(World *world, Rig *rig, const msgpack_object *input) {
    VehicleParams params = read_input(input);
    change_vehicle_input(world, vehicle_of(rig), &params);
}

static void tick(World *world, Rig *rig, Stepper *stepper) {
    vehicle_plan(world, vehicle_of(rig));
    vehicle_act(world, vehicle_of(rig));
    world_step(world, stepper);
}

const Predictor vehicle_predictor = {
    .type = RIG_VEHICLE,
    .read = read_moment,
    .fit = fit,
    .write = write_moment,
    .translate = translate,
    .carry = carry,
    .put = put,
    .get = get,
    .move_in = move_in,
    .reach = reach,
    .check_input = check_input,
    .take_input = take_input,
    .tick = tick,
};
