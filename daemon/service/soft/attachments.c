// The methods that attach a soft body's particles to rigid bodies.
#include "daemon/base/memory.h"
#include "daemon/service/commands/columns.h"
#include "daemon/service/draft/draft.h"
#include "daemon/service/soft/commands.h"
#include "daemon/service/soft/order.h"

enum { ATTACHMENT_TIME = 20 }; // nanoseconds to read one

static bool check_reach(const Call *call, const Chosen *chosen, Position place, const char *field) {
    return soft_spans(body_state(call->realm->world, chosen->body).position, place) ||
           refuse(call->refusal, REFUSED_INVALID, field, "is over %g m from the soft body", SOFT_MAX_SPAN);
}

static bool read_anchors(const Call *call, const Value *given, const Chosen *chosen, BodyId holder, Vec3 *anchors) {
    static const SchemaType type = {KIND_VECTOR, .low = -1e6, .high = 1e6, .unit = "m"};
    Entries entries;
    if (!entries_open(&entries, given, &type, "anchors", call->refusal)) return false;
    if (entries.count != chosen->particles.count) return chosen_refuse_count(chosen, &entries, call->refusal);
    BodyState frame = body_state(call->realm->world, holder);
    for (uint32_t i = 0; i < entries.count; i++) {
        Value item;
        if (!entries_read(&entries, i, &item, call->refusal)) return false;
        anchors[i] = value_vec(&item);
        if (!check_reach(call, chosen, position_add(frame.position, quat_rotate(frame.rotation, anchors[i])), NULL))
            return entries_blame(&entries, i, call->refusal);
    }
    return true;
}

static bool attach(Call *call, const ParticleParams *params, Chosen *chosen) {
    World *world = call->realm->world;
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    Grip grip = {0};
    uint32_t drafted = NONE;
    Vec3 *anchors = params->anchors.given ? memory_resize(NULL, chosen->particles.count, sizeof *anchors) : NULL;
    bool sound = draft_read_holder(&draft, params, &grip, &drafted) &&
                 (anchors ? read_anchors(call, &params->anchors, chosen, grip.holder, anchors)
                          : check_reach(call, chosen, body_state(world, grip.holder).position, "to"));
    if (sound)
        soft_attach(world, chosen->body, chosen->particles.items, chosen->particles.count, grip.holder, anchors,
                    &grip.options);
    free(anchors);
    draft_free(&draft);
    return sound;
}

static bool detach(Call *call, const ParticleParams *params, Chosen *chosen) {
    (void)params;
    soft_detach(call->realm->world, chosen->body, chosen->particles.items, chosen->particles.count);
    return true;
}

bool soft_attach_command(Call *call, const void *given) {
    return call_on_particles(call, given, attach);
}

bool soft_detach_command(Call *call, const void *given) {
    return call_on_particles(call, given, detach);
}

typedef struct {
    AttachmentReading reading; // with the parent's id for a stand-in
    bool in_parent;
} AttachmentRow;

bool soft_attachments_command(Call *call, const void *given) {
    static const Column columns[] = {{COLUMN_INDEX, offsetof(AttachmentRow, reading.particle)},
                                     {COLUMN_ID, offsetof(AttachmentRow, reading.body)},
                                     {COLUMN_FLAG, offsetof(AttachmentRow, in_parent)},
                                     {COLUMN_VECTOR, offsetof(AttachmentRow, reading.anchor)},
                                     {COLUMN_FLOAT, offsetof(AttachmentRow, reading.options.stiffness)},
                                     {COLUMN_FLOAT, offsetof(AttachmentRow, reading.options.damping)},
                                     {COLUMN_FLAG, offsetof(AttachmentRow, reading.options.one_way)},
                                     {COLUMN_VECTOR, offsetof(AttachmentRow, reading.force)}};
    const ParticleParams *params = given;
    const World *world = call->realm->world;
    BodyId id = 0;
    if (!call_find_built(call, &params->body, &id) || !call_affords_particles(call, id, ATTACHMENT_TIME)) return false;
    uint32_t all = soft_read_attachments(world, id, NULL, 0), next = 0;
    uint32_t count = soft_page_length(call, params, all, &next);
    AttachmentReading *readings = memory_resize(NULL, all, sizeof *readings);
    soft_read_attachments(world, id, readings, all);
    AttachmentRow *rows = memory_resize(NULL, count, sizeof *rows);
    for (uint32_t i = 0; i < count; i++) {
        AttachmentReading reading = readings[params->offset.integer + i];
        BodyId original = realm_extras(call->realm, reading.body)->stands_in_for;
        if (original) reading.body = original;
        rows[i] = (AttachmentRow){reading, original != 0};
    }
    columns_pack(call, (RowPage){rows, count, sizeof *rows, next}, &schema_attachment_column, columns, &params->columns,
                 params->packed.flag);
    free(readings);
    free(rows);
    return true;
}
