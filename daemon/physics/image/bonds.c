// What joins soft bodies to others: their attachments, which are named state, and their bonds, which are caches.
#include "daemon/physics/image/parts.h"
#include "daemon/physics/soft/soft.h"

// In the order of their soft bodies, and then of their particles.
typedef struct {
    BodyId soft, body;
    Attachment attachment;
} AttachmentRow;

#define ATTACHMENT(member, ...) COLUMN(AttachmentRow, #member, attachment.member, __VA_ARGS__)
static const ColumnForm attachment_columns[] = {
    COLUMN(AttachmentRow, "soft_body", soft, U64, ANY_ID),
    COLUMN(AttachmentRow, "body", body, U64, ANY_ID),
    ATTACHMENT(particle, U32, ANY_NUMBER),
    ATTACHMENT(anchor, F32, WITHIN(IMAGE_REACH)),
    ATTACHMENT(stiffness, F32, RANGE(0, 1e12)),
    ATTACHMENT(damping, F32, RANGE(0, 1e12)),
    ATTACHMENT(force, F32, ANY_FINITE),
    ATTACHMENT(one_way, U32, RANGE(0, 1)),
};
static const TableForm attachment_table = {TABLE(AttachmentRow, "attachments", attachment_columns, NONE - 1)};

// In a row, a `sensor` is an index within the body `b`.
#define BOND(member, ...) COLUMN(Bond, #member, member, __VA_ARGS__)
#define TOUCH(member, ...) COLUMN(Bond, "touch_" #member, touch.member, __VA_ARGS__)
static const ColumnForm bond_columns[] = {
    BOND(a, U32, ANY_NUMBER),       BOND(b, U32, ANY_NUMBER),         BOND(sensor, U32, ANY_NUMBER),
    BOND(renewed, U64, ANY_NUMBER), BOND(force, F32, ANY_FINITE),     BOND(torque, F32, ANY_FINITE),
    BOND(held, F32, RANGE(0, 1)),   TOUCH(point, F64, ANY_FINITE),    TOUCH(normal, F32, WITHIN(2)),
    TOUCH(depth, F32, ANY_FINITE),  TOUCH(collider, U32, ANY_NUMBER), TOUCH(surface, U32, ANY_NUMBER),
    TOUCH(force, F32, ANY_FINITE),  TOUCH(push, F32, ANY_FINITE),     TOUCH(velocity_before, F32, ANY_FINITE),
    TOUCH(count, U32, ANY_NUMBER),
};
static const TableForm bond_table = {TABLE(Bond, "bonds", bond_columns, 1 << SLOT_BITS), .cache = true};
static const TableForm bond_slot_table = {ID_LIST("bond_slots"), .cache = true};
static const TableForm bond_order_table = {INDEX_LIST("bond_order"), .cache = true};

static bool senses(const Bond *bond) {
    return bond->sensor != NONE && bond->sensor != BOND_HOLDS;
}

void export_attachments(const World *world, Image *image) {
    if (!world->softs) return;
    Array(AttachmentRow) rows = {0};
    EACH_SLOT(body, &world->body_slots) {
        if (!body_is_hub(world, body)) continue;
        const Soft *soft = soft_of(world, body);
        for (const Attachment *own = soft->attachments.items; own < array_end(&soft->attachments); own++)
            array_push(&rows, (AttachmentRow){slots_id(&world->body_slots, body),
                                              slots_id(&world->body_slots, own->body), *own});
    }
    image_put_array(image, &attachment_table, &rows);
}

bool import_attachments(const Import *import) {
    World *world = import->world;
    uint32_t count = 0;
    const AttachmentRow *rows = image_get(import->image, &attachment_table, &count);
    for (uint32_t i = 0; i < count; i++) {
        Attachment attachment = rows[i].attachment;
        uint32_t hub = import_body(import, &attachment_table, i, rows[i].soft);
        attachment.body = import_body(import, &attachment_table, i, rows[i].body);
        if (!hub || !attachment.body) return false;
        Soft *soft = body_is_hub(world, hub) ? soft_of(world, hub) : NULL;
        if (!soft || !soft->fabric || body_is_hub(world, attachment.body))
            return image_refuse(import->image, &attachment_table, i, "it needs a built soft body and a rigid one");
        bool goes_on = i > 0 && rows[i - 1].soft == rows[i].soft;
        if (attachment.particle >= soft->fabric->particle_count ||
            (goes_on ? attachment.particle <= rows[i - 1].attachment.particle : soft->attachments.count > 0))
            return image_refuse(import->image, &attachment_table, i, "a body's must be together, by rising particle");
        array_push(&soft->attachments, attachment);
        if (i + 1 == count || rows[i + 1].soft != rows[i].soft) attachments_index(world, soft);
    }
    return image_is_sound(import->image);
}

void export_bonds(const World *world, Image *image) {
    if (slots_end(&world->bonds.slots) == 0) return;
    Array(Bond) rows = {0};
    EACH_SLOT(index, &world->bonds.slots) {
        Bond bond = *bond_at(world, index);
        if (senses(&bond)) bond.sensor = collider_rank(world, bond.sensor);
        array_push(&rows, bond);
    }
    image_put_array(image, &bond_table, &rows);
    export_slots(image, &bond_slot_table, &world->bonds.slots);
    export_graph(image, &bond_order_table, &world->bonds.graph);
}

// Returns what is wrong, or NULL.
static const char *add_bond(World *world, Bond bond) {
    if (bond.a == bond.b || !slots_in_use(&world->body_slots, bond.a) || !slots_in_use(&world->body_slots, bond.b) ||
        !body_is_hub(world, bond.a) || !soft_of(world, bond.a)->fabric)
        return "it needs a built soft body and another";
    if (bond.sensor != BOND_HOLDS && !body_is_dynamic(world, bond.a)) return "its soft body is disabled";
    if (bond.sensor != NONE && body_is_hub(world, bond.b)) return "its other body must be rigid";
    if (senses(&bond) && bond.sensor >= detail_at(world, bond.b)->collider_count) return "there is no such sensor";
    if (senses(&bond)) bond.sensor = collider_of_rank(world, bond.b, bond.sensor);
    if (bond.sensor == NONE && body_is_dynamic(world, bond.b) &&
        node_at(world, bond.a)->island != node_at(world, bond.b)->island)
        return "its bodies are in different islands";
    if (bond.touch.surface >= world->surfaces.count) return "there is no such surface";
    if (bond_find(world, bond.a, bond.b, bond.sensor)) return "it is listed twice";
    bond_insert(world, bond);
    return NULL;
}

bool import_bonds(const Import *import) {
    World *world = import->world;
    slots_free(&world->bonds.slots);
    graph_free(&world->bonds.graph);
    uint32_t count = 0;
    const Bond *rows = image_get(import->image, &bond_table, &count);
    if (!import_slots(import, &bond_slot_table, &world->bonds.slots)) return false;
    for (uint32_t i = 0; i < count; i++) {
        const char *fault = add_bond(world, rows[i]);
        if (fault) return image_refuse(import->image, &bond_table, i, "%s", fault);
    }
    EACH_SLOT(hub, &world->body_slots) {
        const Soft *soft = body_is_hub(world, hub) ? soft_of(world, hub) : NULL;
        for (uint32_t i = 0; soft && i < soft->attachments.count; i++)
            if (!bond_find(world, hub, soft->attachments.items[i].body, BOND_HOLDS))
                return image_refuse(import->image, &bond_table, NONE, "an attachment has none");
    }
    return import_graph(import, &bond_order_table, &world->bonds.graph);
}
