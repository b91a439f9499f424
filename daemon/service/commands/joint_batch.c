// Sets many motors, or many drives' frames. Every entry is checked before the first is applied.
#include "daemon/service/commands/joint_batch.h"

#include "daemon/service/draft/joint_def.h"
#include "schemas/tables.h"

bool batch_open_objects(Entries *objects, const Value *given, const char *field, Refusal *refusal) {
    if (!entries_open(objects, given, &type_reference, field, refusal)) return false;
    return objects->count <= MAX_JOINT_BATCH ||
           refuse(refusal, REFUSED_LIMIT, objects->field, "may have at most %d items, not %u", MAX_JOINT_BATCH,
                  objects->count);
}

bool batch_check_count(const char *field, uint32_t items, uint32_t entries, Refusal *refusal) {
    return items == 1 || items == entries ||
           refuse(refusal, REFUSED_INVALID, field,
                  "must have an item for each entry (%u) or one for all, not %u; "
                  "packed, points are float64 and other numbers float32",
                  entries, items);
}

JointAxisName batch_axis(const Value *axes, uint32_t index, JointType type) {
    if (!axes->given) return joint_main_axis(type);
    Text name = object_text(&axes->object->via.array.ptr[object_count(axes->object) == 1 ? 0 : index]);
    JointAxisName axis = 0;
    while (!text_equal(name, text_of(schema_axis_name.choices[axis]))) axis++;
    return axis;
}

enum { MOST_PARTS = 4 };

typedef struct {
    const Value *given;
    const SchemaType *type;
    const char *field;
} Part;

typedef struct Edits Edits;

struct Edits {
    ObjectKind kind;
    const JointBatchParams *params;
    Part parts[MOST_PARTS];
    // Changes a definition by one entry's items, which are in the order of the parts.
    bool (*change)(const Edits *edits, uint32_t index, const Value *items, JointDef *def, Refusal *refusal);
    Entries objects, arrays[MOST_PARTS];
};

static bool open_edits(Edits *edits, Refusal *refusal) {
    if (!batch_open_objects(&edits->objects, &edits->params->objects, object_plurals[edits->kind], refusal))
        return false;
    for (int i = 0; i < MOST_PARTS && edits->parts[i].given; i++) {
        Part part = edits->parts[i];
        if (!entries_open(&edits->arrays[i], part.given, part.type, part.field, refusal)) return false;
        if (part.given->given && !batch_check_count(part.field, edits->arrays[i].count, edits->objects.count, refusal))
            return false;
    }
    const Value *axes = &edits->params->axes;
    return !axes->given || batch_check_count("axes", object_count(axes->object), edits->objects.count, refusal);
}

static bool edit(Call *call, const Edits *edits, uint32_t index, JointId *id, JointDef *def) {
    Value object, items[MOST_PARTS] = {0};
    if (!entries_read(&edits->objects, index, &object, call->refusal)) return false;
    if (!realm_find(call->realm, edits->kind, object.reference, NULL, id, call->refusal))
        return entries_blame(&edits->objects, index, call->refusal);
    for (int i = 0; i < MOST_PARTS; i++) {
        if (!entries_read(&edits->arrays[i], index, &items[i], call->refusal)) return false;
        items[i].given = edits->arrays[i].object != NULL;
    }
    *def = joint_definition(call->realm->world, *id);
    return edits->change(edits, index, items, def, call->refusal);
}

// A joint can have several entries, so the second pass works each out again, on top of the ones before.
static bool apply_edits(Call *call, Edits *edits) {
    JointId id = 0;
    JointDef def;
    if (!open_edits(edits, call->refusal)) return false;
    for (uint32_t i = 0; i < edits->objects.count; i++)
        if (!edit(call, edits, i, &id, &def)) return false;
    for (uint32_t i = 0; i < edits->objects.count; i++)
        if (edit(call, edits, i, &id, &def)) realm_set_joint(call->realm, id, &def);
    return true;
}

static bool check_motor_axis(const JointDef *def, JointAxisName axis, Refusal *refusal) {
    if (axis == JOINT_AXES)
        return refuse(refusal, REFUSED_INVALID, NULL, "a %s joint has no main axis%s",
                      schema_joint_type.choices[def->type], def->type == JOINT_GENERIC ? "; give `axes`" : "");
    if (def->type == JOINT_DISTANCE && distance_mode(&def->axes[SLIDE_X]) == DISTANCE_ROD)
        return refuse(refusal, REFUSED_INVALID, NULL, "a rod has no motor");
    return check_axis_is_open(def->type, axis, refusal);
}

static bool change_one_motor(const Edits *edits, uint32_t index, const Value *items, JointDef *def, Refusal *refusal) {
    JointAxisName axis = batch_axis(&edits->params->axes, index, def->type);
    if (!check_motor_axis(def, axis, refusal)) return entries_blame(&edits->objects, index, refusal);
    MotorParams motor = {.mode = edits->params->mode, .target = items[0], .velocity = items[1], .max_force = items[2]};
    change_motor(&def->axes[axis].motor, &motor);
    return true;
}

bool set_motors_command(Call *call, const void *given) {
    const JointBatchParams *params = given;
    Edits edits = {OBJECT_JOINT,
                   params,
                   {{&params->targets, &schema_motor_target, "targets"},
                    {&params->velocities, &schema_motor_velocity, "velocities"},
                    {&params->max_forces, &schema_effort, "max_forces"}},
                   .change = change_one_motor};
    return apply_edits(call, &edits);
}

static bool change_frames(const Edits *edits, uint32_t index, const Value *items, JointDef *def, Refusal *refusal) {
    JointParams frames = {.anchor_a = items[0], .anchor_b = items[1], .frame_a = items[2], .frame_b = items[3]};
    if (change_joint_frames(def, def->a == 0, &frames, refusal)) return true;
    refusal->field[0] = '\0'; // it is `anchor_b`, which has another name here
    return entries_blame(&edits->arrays[1], index, refusal);
}

bool set_drive_frames_command(Call *call, const void *given) {
    const JointBatchParams *params = given;
    Edits edits = {OBJECT_DRIVE,
                   params,
                   {{&params->anchors_a, &schema_anchor, "anchors_a"},
                    {&params->anchors_b, &type_position, "anchors_b"},
                    {&params->frames_a, &type_rotation, "frames_a"},
                    {&params->frames_b, &type_rotation, "frames_b"}},
                   .change = change_frames};
    return apply_edits(call, &edits);
}
