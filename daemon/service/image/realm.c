// The names and user data of bodies and joints, and the order in which a realm's parts are imported.
#include "daemon/physics/api/soft.h"
#include "daemon/service/image/parts.h"
#include "daemon/service/zone.h"
#include "ipc/message.h"

#include <inttypes.h>

// Only what has a name or user data has a row.
typedef struct {
    uint64_t id;
    Bytes name, user_data;
} LabelRow;

static const ColumnForm body_columns[] = {
    COLUMN(LabelRow, "id", id, U64, ANY_ID),
    NAME_COLUMN(LabelRow),
    COLUMN(LabelRow, "user_data", user_data, BYTES, ANY_NUMBER),
};
static const ColumnForm joint_columns[] = {COLUMN(LabelRow, "id", id, U64, ANY_ID), NAME_COLUMN(LabelRow)};
static const TableForm body_table = {TABLE(LabelRow, "body_labels", body_columns, WORLD_MAX_BODIES)};
static const TableForm joint_table = {TABLE(LabelRow, "joint_labels", joint_columns, WORLD_MAX_JOINTS)};

static void export_labels(const Realm *realm, Image *image) {
    Array(LabelRow) rows = {0};
    BodyState state;
    for (uint32_t slot = 0; slot < world_body_slots(realm->world); slot++) {
        if (!world_body_in_slot(realm->world, slot, &state)) continue;
        const BodyExtras *extras = realm_extras(realm, state.id);
        LabelRow row = {state.id,
                        name_bytes(&realm->names[OBJECT_BODY], realm_body(realm, state.id)->name),
                        {extras->user_data, extras->user_data_size}};
        if (row.name.size || row.user_data.size) array_push(&rows, row);
    }
    image_put_array(image, &body_table, &rows);
    for (uint32_t slot = 0; slot < world_joint_slots(realm->world); slot++) {
        JointId id = world_joint_in_slot(realm->world, slot);
        Text name = id ? realm_joint_name(realm, id) : (Text){0};
        if (name.size) array_push(&rows, (LabelRow){id, .name = {name.data, name.size}});
    }
    image_put_array(image, &joint_table, &rows);
}

// A shape that only a rig's own definition has is not in the library, and so has no id.
static void export_shapes(const Library *library, Image *image, const ShapeList *shapes) {
    uint64_t *ids = image_allocate(image, shapes->shapes.count, sizeof *ids);
    for (uint32_t i = 0; i < shapes->shapes.count; i++) {
        const Shape *shape = shapes->shapes.items[i];
        if (map_get(&library->by_address, (uintptr_t)shape) != NONE) ids[i] = library_id(library, shape);
    }
    shapes_export(shapes, ids, image);
}

void realm_export(const Realm *realm, Image *image) {
    ShapeList shapes = {0};
    world_export(realm->world, image, &shapes);
    export_catalog(&realm->catalog, image, &shapes);
    export_labels(realm, image);
    export_rigs(realm, image, &shapes);
    export_queue(&realm->queue, image);
    export_backlog(&realm->backlog, image, &shapes);
    export_shapes(&realm->catalog.shapes, image, &shapes);
    shape_list_free(&shapes);
}

bool check_new_name(Image *image, const TableForm *form, uint32_t row, const Directory *directory, Bytes name) {
    Text text = bytes_text(name);
    if (text.size == 0 || !name_is_printable(text)) return image_refuse(image, form, row, "`name` is not a name");
    return directory_find(directory, text) == NONE ||
           image_refuse(image, form, row, "the name \"%s\" is taken", name_escape(text).string);
}

static bool check_colliders_of(RealmImport *import, BodyId id) {
    const Realm *realm = import->realm;
    const Catalog *catalog = &realm->catalog;
    uint32_t count = body_collider_count(realm->world, id), layers = catalog->layers.entries.count;
    bool sound = count <= MAX_BODY_COLLIDERS && body_properties(realm->world, id).layer < layers;
    if (body_is_soft(realm->world, id))
        sound &= !catalog->surface_infos.items[soft_material(realm->world, id).surface].destroyed;
    for (uint32_t i = 0; sound && i < count; i++) {
        ColliderDef collider = body_collider(realm->world, id, i);
        sound = (collider.layer == LAYER_OF_BODY || collider.layer < layers) &&
                collider.tag < catalog->contact_tags.entries.count &&
                !catalog->surface_infos.items[collider.surface].destroyed;
        for (uint32_t k = 0; k < collider.material_count; k++)
            sound &= !catalog->surface_infos.items[collider.material_surfaces[k]].destroyed;
    }
    return sound || image_refuse(import->image, &(TableForm){.name = "bodies"}, NONE,
                                 "the body with id %" PRIu64 " has too many colliders, or a layer, a contact tag or a "
                                 "surface that has no name",
                                 id);
}

static bool import_user_data(RealmImport *import, const LabelRow *label, uint32_t row) {
    msgpack_object data;
    Refusal refusal;
    msgpack_zone_clear(import->zone);
    if (message_decode(label->user_data.data, label->user_data.size, import->zone, &data) != FRAMING_COMPLETE ||
        !schema_check(&(SchemaType){.kind = KIND_USER_DATA}, &data, &refusal))
        return image_refuse(import->image, &body_table, row, "`user_data` is not plain data within the limits");
    realm_set_user_data(import->realm, label->id, &data);
    return true;
}

static bool import_bodies(RealmImport *import) {
    Realm *realm = import->realm;
    const uint64_t *rig_of_slot = find_rigs_of_bodies(import);
    uint32_t count = 0, next = 0;
    const LabelRow *rows = image_get(import->image, &body_table, &count);
    BodyState state;
    for (uint32_t slot = 0; rig_of_slot && slot < world_body_slots(realm->world); slot++) {
        if (!world_body_in_slot(realm->world, slot, &state)) continue;
        LabelRow label = next < count && rows[next].id == state.id ? rows[next++] : (LabelRow){0};
        if (!check_colliders_of(import, state.id) ||
            (label.name.size &&
             !check_new_name(import->image, &body_table, next - 1, &realm->names[OBJECT_BODY], label.name)))
            return false;
        if (rig_of_slot[slot] && body_is_soft(realm->world, state.id))
            return image_refuse(import->image, &rig_table, NONE, "a soft body cannot be part of one");
        realm_expect_body(realm, state.id);
        realm_adopt_body(realm, state.id, bytes_text(label.name), rig_of_slot[slot]);
        if (label.user_data.size && !import_user_data(import, &label, next - 1)) return false;
    }
    while (realm->bodies.count < world_body_slots(realm->world)) array_push(&realm->bodies, (BodyInfo){.name = NONE});
    if (next < count) image_refuse(import->image, &body_table, next, "it names no body, or is out of order");
    return image_is_sound(import->image);
}

static bool import_joints(RealmImport *import) {
    Realm *realm = import->realm;
    uint32_t count = 0, next = 0;
    const LabelRow *rows = image_get(import->image, &joint_table, &count);
    for (uint32_t slot = 0; slot < world_joint_slots(realm->world); slot++) {
        JointId id = world_joint_in_slot(realm->world, slot);
        if (!id) continue;
        Bytes name = next < count && rows[next].id == id ? rows[next++].name : (Bytes){0};
        const Directory *names = &realm->names[joint_kind(joint_type(realm->world, id))];
        if (name.size && !check_new_name(import->image, &joint_table, next - 1, names, name)) return false;
        realm_adopt_joint(realm, id, bytes_text(name));
    }
    if (next < count) image_refuse(import->image, &joint_table, next, "it names no joint, or is out of order");
    return image_is_sound(import->image);
}

Realm *realm_import(Image *image) {
    WorldSettings settings = world_default_settings();
    Realm *realm = realm_create(&settings, false, 0, NULL);
    RealmImport import = {realm, image, .zone = zone_create()};
    world_set_event_sink(realm->world, NULL, NULL);
    realm->catalog.shapes.renumbers = false;
    bool sound = shapes_import(&import.shapes, image) && world_import(realm->world, image, &import.shapes) &&
                 import_catalog(&import) && import_rigs(&import) && import_bodies(&import) && import_joints(&import) &&
                 import_queue(&import) && import_backlog(&import);
    realm->catalog.shapes.renumbers = true;
    world_set_event_sink(realm->world, realm_hear, realm);
    shape_list_free(&import.shapes);
    msgpack_zone_free(import.zone);
    if (sound) return realm;
    realm_destroy(realm);
    return NULL;
}
