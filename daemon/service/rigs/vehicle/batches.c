// Drives and reads many vehicles in one call.
#include "daemon/service/commands/columns.h"
#include "daemon/service/realm/public_id.h"
#include "daemon/service/rigs/batch.h"
#include "daemon/service/rigs/vehicle/commands.h"

// About how many nanoseconds it takes to read and pack a wheel.
enum { WHEEL_TIME = 1000 };

enum { THROTTLES, STEERINGS, BRAKES, HANDBRAKES, GEARS, PARTS };

typedef struct {
    Entries vehicles, parts[PARTS], torques;
    uint32_t wheels; // of the vehicles so far
} Inputs;

// Without `applies`, this and the next only check.
static bool visit_torques(Inputs *inputs, Vehicle *vehicle, bool applies, Refusal *refusal) {
    for (uint32_t i = 0; i < vehicle->wheels.count && inputs->torques.object; i++, inputs->wheels++) {
        Value torque = {0};
        if (inputs->torques.count != 1 && inputs->wheels >= inputs->torques.count)
            return refuse(refusal, REFUSED_INVALID, "torques",
                          "must have one for each wheel of each vehicle, or one for all");
        if (!entries_read(&inputs->torques, inputs->wheels, &torque, refusal)) return false;
        if (applies) vehicle->wheels.items[i].torque = (float)torque.number;
    }
    return true;
}

static bool visit_inputs(Call *call, Inputs *inputs, bool applies) {
    inputs->wheels = 0;
    for (uint32_t i = 0; i < inputs->vehicles.count; i++) {
        const Rig *rig = rig_batch_find(call, RIG_VEHICLE, &inputs->vehicles, i);
        if (!rig) return false;
        Vehicle *vehicle = vehicle_of(rig);
        Value items[PARTS] = {0};
        if (!visit_torques(inputs, vehicle, applies, call->refusal) ||
            !rig_batch_read_parts(inputs->parts, PARTS, i, items, call->refusal))
            return false;
        if (!check_gear(&vehicle->spec.gearbox, &items[GEARS], call->refusal))
            return entries_blame(&inputs->parts[GEARS], i, call->refusal);
        if (!applies) continue;
        change_vehicle_input(call->realm->world, vehicle,
                             &(VehicleParams){.throttle = items[THROTTLES],
                                              .steering = items[STEERINGS],
                                              .brake = items[BRAKES],
                                              .handbrake = items[HANDBRAKES],
                                              .gear = items[GEARS]});
    }
    return !inputs->torques.object ||
           batch_check_count("torques", inputs->torques.count, inputs->wheels, call->refusal);
}

bool vehicle_inputs_command(Call *call, const void *given) {
    const VehicleBatchParams *params = given;
    const PartForm forms[PARTS] = {{&params->throttles, &schema_axis_input, "throttles"},
                                   {&params->steerings, &schema_axis_input, "steerings"},
                                   {&params->brakes, &schema_pedal, "brakes"},
                                   {&params->handbrakes, &schema_pedal, "handbrakes"},
                                   {&params->gears, &schema_gear, "gears"}};
    Inputs inputs;
    if (!batch_open_objects(&inputs.vehicles, &params->vehicles, "vehicles", call->refusal) ||
        !entries_open(&inputs.torques, &params->torques, &schema_wheel_torque, "torques", call->refusal))
        return false;
    if (!rig_batch_open_parts(forms, PARTS, &inputs.vehicles, inputs.parts, call->refusal)) return false;
    return visit_inputs(call, &inputs, false) && visit_inputs(call, &inputs, true);
}

// Of a vehicle, or of one of its wheels.
typedef struct {
    uint64_t vehicle;
    BodyState body;
    WheelStatus wheel;
    float speed, engine_speed;
    int8_t gear;
    bool exists, contact, attached;
} Row;

typedef Array(Row) ReadRows;

// `vehicle` is NULL for an id that has gone.
typedef void ReadVehicle(const Realm *realm, uint64_t id, const Vehicle *vehicle, ReadRows *rows);

static void read_state(const Realm *realm, uint64_t id, const Vehicle *vehicle, ReadRows *rows) {
    Row row = {id, .exists = vehicle != NULL};
    if (vehicle) {
        row.body = vehicle_part_state(realm->world, vehicle->chassis);
        row.speed = vehicle_speed(realm->world, vehicle);
        row.engine_speed = vehicle->motion.engine_speed;
        row.gear = (int8_t)vehicle->motion.gear;
        for (uint32_t i = 0; i < vehicle->wheels.count && !row.contact; i++)
            row.contact = vehicle_wheel_status(realm->world, &vehicle->wheels.items[i]).reading.ground != 0;
    }
    array_push(rows, row);
}

static void read_wheels(const Realm *realm, uint64_t id, const Vehicle *vehicle, ReadRows *rows) {
    for (uint32_t i = 0; vehicle && i < vehicle->wheels.count; i++) {
        const VehicleWheel *wheel = &vehicle->wheels.items[i];
        Row row = {id, vehicle_part_state(realm->world, wheel->body),
                   .wheel = vehicle_wheel_status(realm->world, wheel)};
        row.attached = vehicle_has_wheel_on(realm->world, wheel);
        BodyId *ground = &row.wheel.reading.ground;
        row.contact = *ground != 0;
        *ground = public_id(realm, *ground);
        array_push(rows, row);
    }
}

static bool read_page(Call *call, const VehicleBatchParams *params, ReadVehicle *read, const SchemaType *names,
                      const Column *columns) {
    Entries vehicles;
    if (!batch_open_objects(&vehicles, &params->vehicles, "vehicles", call->refusal)) return false;
    uint32_t end = rig_batch_row_count(call, RIG_VEHICLE, &vehicles);
    uint32_t place = (uint32_t)params->offset.integer;
    int64_t wheels_left = (int64_t)call_affords(call, WHEEL_TIME, MAX_PAGE_WHEELS);
    ReadRows rows = {0};
    bool sound = true;
    for (; sound && place < end && wheels_left > 0; place++) {
        uint64_t id = 0;
        const Rig *rig = NULL;
        sound = rig_batch_find_row(call, RIG_VEHICLE, &vehicles, place, &id, &rig);
        const Vehicle *vehicle = rig ? vehicle_of(rig) : NULL;
        read(call->realm, id, vehicle, &rows);
        wheels_left -= vehicle ? vehicle->wheels.count : 1;
    }
    RowPage page = {rows.items, rows.count, sizeof(Row), place < end ? place : 0};
    if (sound) columns_pack(call, page, names, columns, &params->columns, params->packed.flag);
    array_free(&rows);
    return sound;
}

// clang-format off
#define OF_ROW(type, member) {COLUMN_##type, offsetof(Row, member)}

// These are in the order of their methods' results.
static const Column state_columns[] = {
    OF_ROW(ID, vehicle), OF_ROW(FLAG, exists), OF_ROW(ID, body.id), OF_ROW(POSITION, body.position),
    OF_ROW(ROTATION, body.rotation), OF_ROW(VECTOR, body.velocity), OF_ROW(VECTOR, body.angular_velocity),
    OF_ROW(FLOAT, speed), OF_ROW(FLAG, body.asleep), OF_ROW(FLAG, contact), OF_ROW(SIGN, gear),
    OF_ROW(FLOAT, engine_speed),
};

static const Column wheel_columns[] = {
    OF_ROW(ID, vehicle), OF_ROW(ID, body.id), OF_ROW(FLAG, attached), OF_ROW(POSITION, body.position),
    OF_ROW(ROTATION, body.rotation), OF_ROW(FLAG, contact), OF_ROW(ID, wheel.reading.ground),
    OF_ROW(INDEX, wheel.reading.surface), OF_ROW(POSITION, wheel.reading.point), OF_ROW(VECTOR, wheel.reading.normal),
    OF_ROW(FLOAT, wheel.reading.travel), OF_ROW(FLOAT, wheel.reading.load), OF_ROW(FLOAT, wheel.reading.along),
    OF_ROW(FLOAT, wheel.reading.across), OF_ROW(FLOAT, wheel.slip_ratio), OF_ROW(FLOAT, wheel.slip_angle),
    OF_ROW(FLOAT, wheel.spin), OF_ROW(FLOAT, wheel.steer),
};
// clang-format on

bool vehicle_states_command(Call *call, const void *given) {
    return read_page(call, given, read_state, &schema_vehicle_column, state_columns);
}

bool vehicle_wheels_command(Call *call, const void *given) {
    return read_page(call, given, read_wheels, &schema_wheel_column, wheel_columns);
}
