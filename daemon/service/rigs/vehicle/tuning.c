#include "daemon/service/rigs/vehicle/tuning.h"

#include "schemas/decode.h"

#include <inttypes.h>
#include <string.h>

_Static_assert((int)MAX_VEHICLE_WHEELS == VEHICLE_MAX_WHEELS && (int)MAX_GEARS == VEHICLE_MAX_GEARS &&
                   (int)MAX_TORQUE_POINTS == TORQUE_CURVE_POINTS && MAX_WHEEL_NAME_SIZE + 1 == WHEEL_NAME_ROOM,
               "the specs have room for all that may be given");

// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a member
#define CHANGE(name) change_float(&spec->name, &params->name);

// Of a list that has been checked.
static float number_at(const Value *list, const SchemaType *type, uint32_t index) {
    Value item = {0};
    decode_leaf(type, &list->object->via.array.ptr[index], &item, &(Refusal){0});
    return (float)item.number;
}

static bool change_list(float *numbers, uint32_t *count, const Value *list, const SchemaType *type, const char *field,
                        Refusal *refusal) {
    if (!list->given) return true;
    if (object_count(list->object) == 0) return refuse(refusal, REFUSED_INVALID, field, "must not be empty");
    memset(numbers, 0, *count * sizeof *numbers);
    *count = object_count(list->object);
    for (uint32_t i = 0; i < *count; i++) numbers[i] = number_at(list, type, i);
    return true;
}

void change_wheel(WheelSpec *spec, const SchemaType *type, const msgpack_object *given) {
    WheelParams *params = &(WheelParams){0};
    schema_read(type, given, params);
    EACH_WHEEL_NUMBER(CHANGE)
    if (params->position.given) spec->position = value_vec(&params->position);
    if (params->cast.given) spec->by_shape = (uint32_t)params->cast.integer;
    if (params->solid.given) spec->solid = params->solid.flag;
}

static bool change_engine(EngineSpec *spec, const Value *given, Refusal *refusal) {
    EngineParams *params = &(EngineParams){0};
    schema_read(&schema_engine, given->object, params);
    EACH_ENGINE_NUMBER(CHANGE)
    if (spec->idle_speed >= spec->max_speed)
        return refuse(refusal, REFUSED_INVALID, params->idle_speed.given ? "idle_speed" : "max_speed",
                      "the engine must idle (%g rad/s) below its limit (%g)", spec->idle_speed, spec->max_speed);
    return change_list(spec->torque_curve, &spec->curve_count, &params->torque_curve, &schema_torque_share,
                       "torque_curve", refusal);
}

static bool change_gearbox(GearboxSpec *spec, const Value *given, Refusal *refusal) {
    GearboxParams *params = &(GearboxParams){0};
    schema_read(&schema_gearbox, given->object, params);
    EACH_GEARBOX_NUMBER(CHANGE)
    if (params->automatic.given) spec->automatic = params->automatic.flag;
    if (!change_list(spec->gears, &spec->gear_count, &params->gears, &schema_gear_ratio, "gears", refusal))
        return false;
    for (uint32_t i = 1; i < spec->gear_count; i++)
        if (spec->gears[i] > spec->gears[i - 1])
            return refuse(refusal, REFUSED_INVALID, "gears", "must fall from the first gear to the top one");
    return true;
}

bool find_wheel(const WheelSpec *wheels, uint32_t count, Reference wheel, const char *field, uint32_t *index,
                Refusal *refusal) {
    *index = (uint32_t)wheel.id;
    if (!wheel.name.data)
        return wheel.id < count || refuse(refusal, REFUSED_NOT_FOUND, field,
                                          "there is no wheel %" PRIu64 ": they are 0 to %u", wheel.id, count - 1);
    for (*index = 0; *index < count; ++*index)
        if (text_equal(wheel.name, text_of(wheels[*index].name))) return true;
    return refuse(refusal, REFUSED_NOT_FOUND, field, "there is no wheel \"%s\"; the first is \"%s\"",
                  name_escape(wheel.name).string, name_escape(text_of(wheels->name)).string);
}

static bool add_bar(WheelSpec *wheels, uint32_t count, const msgpack_object *given, Refusal *refusal) {
    AntiRollParams params;
    schema_read(&schema_anti_roll_bar, given, &params);
    uint32_t a = 0, b = 0;
    if (!find_wheel(wheels, count, params.a.reference, "a", &a, refusal) ||
        !find_wheel(wheels, count, params.b.reference, "b", &b, refusal))
        return false;
    if (a == b) return refuse(refusal, REFUSED_INVALID, "b", "a bar joins two different wheels");
    if (wheels[a].partner != NONE || wheels[b].partner != NONE)
        return refuse(refusal, REFUSED_INVALID, wheels[a].partner != NONE ? "a" : "b", "already has a bar");
    wheels[a].partner = b, wheels[b].partner = a;
    wheels[a].anti_roll = wheels[b].anti_roll = (float)params.stiffness.number;
    return true;
}

static bool change_bars(WheelSpec *wheels, uint32_t count, const Value *bars, Refusal *refusal) {
    for (uint32_t i = 0; bars->given && i < count; i++) wheels[i].partner = NONE, wheels[i].anti_roll = 0;
    for (uint32_t i = 0; i < object_count(bars->object); i++)
        if (!add_bar(wheels, count, &bars->object->via.array.ptr[i], refusal))
            return refusal_at(refusal, i) || refusal_within(refusal, "anti_roll_bars");
    return true;
}

bool change_vehicle_tuning(VehicleSpec *spec, WheelSpec *wheels, uint32_t count, const VehicleParams *params,
                           Refusal *refusal) {
    EACH_VEHICLE_NUMBER(CHANGE)
    if (params->differential.given) spec->differential = (Differential)params->differential.integer;
    return (change_engine(&spec->engine, &params->engine, refusal) || refusal_within(refusal, "engine")) &&
           (change_gearbox(&spec->gearbox, &params->gearbox, refusal) || refusal_within(refusal, "gearbox")) &&
           change_bars(wheels, count, &params->anti_roll_bars, refusal);
}

bool check_gear(const GearboxSpec *gearbox, const Value *gear, Refusal *refusal) {
    if (!gear->given) return true;
    if (gearbox->automatic)
        return refuse(refusal, REFUSED_INVALID, NULL, "its gearbox chooses its own; set `automatic` to false first");
    return (gear->number == floor(gear->number) && gear->number <= gearbox->gear_count) ||
           refuse(refusal, REFUSED_INVALID, NULL, "must be a whole number from -1 to %u", gearbox->gear_count);
}

bool check_vehicle_input(const VehicleSpec *spec, uint32_t wheel_count, const VehicleParams *params, Refusal *refusal) {
    uint32_t torques = object_count(params->torques.object);
    if (params->torques.given && torques != 1 && torques != wheel_count)
        return refuse(refusal, REFUSED_INVALID, "torques",
                      "must have one for each of the %u wheels or one for all, not %u", wheel_count, torques);
    return check_gear(&spec->gearbox, &params->gear, refusal) || refusal_within(refusal, "gear");
}

void change_vehicle_input(World *world, Vehicle *vehicle, const VehicleParams *params) {
    VehicleInput input = vehicle->input;
    change_float(&input.throttle, &params->throttle);
    change_float(&input.steering, &params->steering);
    change_float(&input.brake, &params->brake);
    change_float(&input.handbrake, &params->handbrake);
    if (params->gear.given) input.gear = (int32_t)params->gear.number;
    vehicle_set_input(world, vehicle, input);
    for (uint32_t i = 0; params->torques.given && i < vehicle->wheels.count; i++)
        vehicle->wheels.items[i].torque =
            number_at(&params->torques, &schema_wheel_torque, object_count(params->torques.object) == 1 ? 0 : i);
}
