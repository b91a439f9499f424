// From a list of signals to a layout.
#include "daemon/service/clones/signal.h"

#include "daemon/base/memory.h"
#include "daemon/service/clones/linkage.h"
#include "daemon/service/draft/joint_def.h"
#include "daemon/service/rigs/skateboard/commands.h"
#include "daemon/service/rigs/vehicle/type.h"
#include "schemas/decode.h"

#include <inttypes.h>
#include <stdio.h>

// The bounds are rounded as the numbers will be, so that 0.1 lets by the float that is nearest to it.
static bool read_range(Signal *signal, const SignalParams *params, Refusal *refusal) {
    const SignalType *type = signal->type;
    const Value *range = &params->range;
    float low = params->input.given ? SKATE_INPUTS[params->input.integer].low : type->low;
    signal->low = range->given ? (float)range->numbers[0] : low;
    signal->high = range->given ? (float)range->numbers[1] : type->high;
    return (signal->low >= low && signal->high <= type->high) ||
           refuse(refusal, REFUSED_INVALID, "range", "must lie within %g to %g", low, type->high);
}

static bool read_components(Signal *signal, const Value *given, Refusal *refusal) {
    memcpy(signal->components, (uint8_t[]){0, 1, 2}, sizeof signal->components);
    if (!given->given) return true;
    signal->width = object_count(given->object);
    for (uint32_t i = 0; i < signal->width; i++)
        signal->components[i] = (uint8_t)(object_text(&given->object->via.array.ptr[i]).data[0] - 'x');
    return (signal->width > 0 && __builtin_popcount(value_choices(given, &schema_axis)) == (int)signal->width) ||
           refuse(refusal, REFUSED_INVALID, "components", "must have one to three of x, y and z, each once");
}

static bool read_axis(Signal *signal, const JointDef *def, const Value *axis, Refusal *refusal) {
    signal->axis = axis->given ? (JointAxisName)axis->integer : joint_main_axis(def->type);
    if (signal->axis == JOINT_AXES)
        return refuse(refusal, REFUSED_INVALID, "axis", "is required, since a %s joint has no main axis",
                      schema_joint_type.choices[def->type]);
    if (!check_axis_is_open(def->type, signal->axis, refusal)) return refusal_within(refusal, "axis");
    return signal->type->needs != NEEDS_MOTOR || def->axes[signal->axis].motor.mode != MOTOR_OFF ||
           refuse(refusal, REFUSED_INVALID, "joint", "its motor is off; give it a `mode` with `joint.set` first");
}

static bool read_joint(Signal *signal, const SignalParams *params, const Call *call) {
    const World *world = call->realm->world;
    if (!realm_find(call->realm, OBJECT_JOINT, params->joint.reference, "joint", &signal->joint, call->refusal))
        return false;
    Needs needs = signal->type->needs;
    if (needs == NEEDS_NOTHING) return true;
    JointDef def = joint_definition(world, signal->joint);
    signal->other = def.a;
    signal->body = def.b;
    if (!read_axis(signal, &def, &params->axis, call->refusal)) return false;
    return needs != NEEDS_FREE_SIDE || linkage_beyond(world, signal->joint, &signal->linkage, &signal->moves_a) ||
           refuse(call->refusal, REFUSED_INVALID, "joint",
                  "is part of a loop, or held on both sides, and so cannot be moved by itself");
}

static bool read_surface(Signal *signal, Text name, const Call *call) {
    signal->surface = catalog_find_surface(&call->realm->catalog, name);
    return signal->surface != NONE ||
           catalog_refuse_surface(&call->realm->catalog, NULL, name, "surface", call->refusal);
}

static bool read_body(Signal *signal, const SignalParams *params, const Call *call) {
    const World *world = call->realm->world;
    if (!call_find_body(call, &params->body, "body", &signal->body)) return false;
    const char *hindrance = signal_hindrance(signal, world);
    if (hindrance) return refuse(call->refusal, REFUSED_INVALID, "body", "%s", hindrance);
    if (params->whole.flag)
        linkage_whole(world, signal->body, &signal->linkage);
    else
        array_push(&signal->linkage, signal->body);
    return true;
}

// The rig lasts as long as its main body does.
static bool read_rig(Signal *signal, RigType type, const Value *given, const Call *call) {
    const RigOperations *operations = rig_operations[type];
    const Rig *rig = realm_find_rig(call->realm, type, given->reference, operations->noun, call->refusal);
    if (!rig) return false;
    signal->rig = rig->id;
    signal->body = operations->main_body(rig);
    return true;
}

static bool read_vehicle(Signal *signal, const SignalParams *params, const Call *call) {
    return read_rig(signal, RIG_VEHICLE, &params->vehicle, call) &&
           (!params->wheel.given || find_wheel_of(vehicle_of(realm_rig(call->realm, signal->rig)),
                                                  params->wheel.reference, &signal->wheel, call->refusal));
}

static bool read_skateboard(Signal *signal, const SignalParams *params, const Call *call) {
    signal->choice = (uint32_t)(params->input.given ? params->input.integer : params->reading.integer);
    if (!read_rig(signal, RIG_SKATEBOARD, &params->skateboard, call)) return false;
    bool is_controlled = signal->type == &action_types[ACT_SKATE_JUMP] ||
                         (params->input.given && SKATE_INPUTS[signal->choice].needs_controller);
    return !is_controlled || skateboard_of(realm_rig(call->realm, signal->rig))->controller.mode != CONTROLLER_NONE ||
           refuse(call->refusal, REFUSED_INVALID, "skateboard", "has no controller");
}

static bool read_objects(Signal *signal, const SignalParams *params, const Call *call) {
    return (!params->body.given || read_body(signal, params, call)) &&
           (!params->joint.given || read_joint(signal, params, call)) &&
           (!params->drive.given ||
            realm_find(call->realm, OBJECT_DRIVE, params->drive.reference, "drive", &signal->joint, call->refusal)) &&
           (!params->surface.given || read_surface(signal, params->surface.text, call)) &&
           (!params->character.given || read_rig(signal, RIG_CHARACTER, &params->character, call)) &&
           (!params->vehicle.given || read_vehicle(signal, params, call)) &&
           (!params->skateboard.given || read_skateboard(signal, params, call)) &&
           (!params->frame.given || call_find_body(call, &params->frame, "frame", &signal->frame)) &&
           (!params->other.given || call_find_body(call, &params->other, "other", &signal->other));
}

// Of a list that has been checked, and has an item for each ray or one for all.
static Vec3 vector_at(const Value *list, const SchemaType *type, uint32_t index) {
    Value item = {0};
    uint32_t count = object_count(list->object);
    if (count > 0) decode_leaf(type, &list->object->via.array.ptr[count == 1 ? 0 : index], &item, &(Refusal){0});
    return value_vec(&item);
}

static bool read_rays(Signal *signal, const SignalParams *params, const Call *call) {
    uint32_t directions = object_count(params->directions.object);
    uint32_t points = params->points.given ? object_count(params->points.object) : 1;
    if (directions == 0) return refuse(call->refusal, REFUSED_INVALID, "directions", "must not be empty");
    if (points == 0 || (points != directions && points != 1 && directions != 1))
        return refuse(call->refusal, REFUSED_INVALID, "points", "must have one for each direction (%u), or one for all",
                      directions);
    signal->width = directions > points ? directions : points;
    for (uint32_t i = 0; i < signal->width; i++)
        array_push(&signal->rays, (SignalRay){vector_at(&params->points, &schema_anchor, i),
                                              vector_at(&params->directions, &schema_query_direction, i)});
    signal->max_distance = (float)params->max_distance.number;
    signal->level = params->level.flag;
    return terms_read(&signal->sight, call, &(QueryParams){.layers = params->layers, .exclude = params->exclude});
}

static char *make_label(const SignalParams *params, const char *type) {
    const Value *object = params->body.given ? &params->body : params->joint.given ? &params->joint : &params->drive;
    if (params->character.given) object = &params->character;
    if (params->vehicle.given) object = &params->vehicle;
    if (params->skateboard.given) object = &params->skateboard;
    if (params->input.given) type = schema_skate_input.choices[params->input.integer];
    if (params->reading.given) type = schema_skate_reading.choices[params->reading.integer];
    Text name = params->surface.given ? params->surface.text : object->reference.name;
    Label label = {""};
    int size = name.data       ? snprintf(label.string, sizeof label, "%.*s.", (int)name.size, name.data)
               : object->given ? snprintf(label.string, sizeof label, "%" PRIu64 ".", object->reference.id)
                               : 0;
    size += snprintf(label.string + size, sizeof label - (size_t)size, "%s%s%s", type, params->axis.given ? "." : "",
                     params->axis.given ? schema_axis_name.choices[params->axis.integer] : "");
    Reference wheel = params->wheel.reference;
    if (wheel.name.data)
        size +=
            snprintf(label.string + size, sizeof label - (size_t)size, ".%.*s", (int)wheel.name.size, wheel.name.data);
    else if (params->wheel.given)
        size += snprintf(label.string + size, sizeof label - (size_t)size, ".%" PRIu64, wheel.id);
    return memcpy(memory_resize(NULL, (size_t)size + 1, 1), label.string, (size_t)size + 1);
}

Label signal_label(const Signal *signal, uint32_t number) {
    Label label;
    uint32_t width = signal->type->width;
    if (width == 0)
        snprintf(label.string, sizeof label, "%s.%u", signal->label, number);
    else if (width == 1)
        snprintf(label.string, sizeof label, "%s", signal->label);
    else
        snprintf(label.string, sizeof label, "%s.%c", signal->label,
                 "xyzw"[width == 3 ? signal->components[number] : number]);
    return label;
}

static bool read_signal(Signal *signal, LayoutRole role, const msgpack_object *given, const Call *call) {
    bool observes = role == LAYOUT_OBSERVATIONS;
    SignalParams params = {0};
    schema_read(observes ? &schema_observation : &schema_action, given, &params);
    const char *name = (observes ? &schema_observation_type : &schema_action_type)->choices[params.type.integer];
    signal->type = &(observes ? observation_types : action_types)[params.type.integer];
    signal->width = signal->type->width;
    signal->has_point = params.point.given;
    signal->point = value_vec(&params.point);
    signal->label = make_label(&params, name);
    if (role == LAYOUT_STARTS && signal->type->timing != AT_ONCE)
        return refuse(call->refusal, REFUSED_INVALID, "type", "a `%s` takes time, and a reset takes none", name);
    return read_range(signal, &params, call->refusal) && read_components(signal, &params.components, call->refusal) &&
           read_objects(signal, &params, call) && (!params.directions.given || read_rays(signal, &params, call));
}

bool layout_read(Layout *layout, LayoutRole role, const Value *list, const Call *call) {
    uint32_t bodies = 0;
    for (uint32_t i = 0; i < object_count(list->object); i++) {
        array_push(&layout->signals, (Signal){.first = layout->size});
        Signal *signal = &layout->signals.items[i];
        if (!read_signal(signal, role, &list->object->via.array.ptr[i], call)) return refusal_at(call->refusal, i);
        layout->size += signal->width;
        layout->repeats |= signal->type->timing == BEFORE_EACH_TICK;
        bodies += signal->linkage.count + signal->sight.excluded.count;
        if (layout->size > MAX_ROW_SIZE)
            return refuse(call->refusal, REFUSED_LIMIT, NULL, "a row has at most %d numbers", MAX_ROW_SIZE);
        if (bodies > MAX_SIGNAL_BODIES)
            return refuse(call->refusal, REFUSED_LIMIT, NULL, "together they carry or pass over more than %d bodies",
                          MAX_SIGNAL_BODIES);
    }
    return true;
}

void layout_free(Layout *layout) {
    for (uint32_t i = 0; i < layout->signals.count; i++) {
        Signal *signal = &layout->signals.items[i];
        array_free(&signal->linkage);
        array_free(&signal->rays);
        terms_free(&signal->sight);
        free(signal->label);
    }
    array_free(&layout->signals);
}

const char *signal_hindrance(const Signal *signal, const World *world) {
    BodyId body = signal->body;
    if ((body && !body_exists(world, body)) || (signal->frame && !body_exists(world, signal->frame)) ||
        (signal->joint && !joint_exists(world, signal->joint)))
        return "is gone";
    Needs needs = signal->type->needs;
    if (needs == NEEDS_NOTHING || signal->joint) return NULL;
    BodyType type = body_type(world, body);
    if (needs == NEEDS_DYNAMIC && type != BODY_DYNAMIC) return "must be dynamic";
    if (needs == NEEDS_KINEMATIC && type != BODY_KINEMATIC) return "must be kinematic";
    if (needs == NEEDS_MOVABLE && type == BODY_STATIC) return "must not be static";
    if (type == BODY_KINEMATIC && body_is_follower(world, body))
        return "follows another body, which decides its motion";
    return (needs == NEEDS_DYNAMIC || needs == NEEDS_KINEMATIC) && body_state(world, body).disabled ? "is disabled"
                                                                                                    : NULL;
}

void subject_free(Subject *subject) {
    array_free(&subject->touches);
    array_free(&subject->sensed);
}
