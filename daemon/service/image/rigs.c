// What rigs of all types have. Each type adds tables of its own, which have its rigs in the order that they have here.
#include "daemon/service/rigs/operations.h"

typedef struct {
    uint64_t id, user_id;
    Bytes name;
    uint32_t definition; // a row in its type's table of those, if that has one
    uint32_t type;
} RigRow;

static const ColumnForm rig_columns[] = {
    COLUMN(RigRow, "id", id, U64, RANGE(1, 0x1p52)),
    COLUMN(RigRow, "user_id", user_id, U64, ANY_NUMBER),
    NAME_COLUMN(RigRow),
    COLUMN(RigRow, "definition", definition, U32, ANY_NUMBER),
    COLUMN(RigRow, "type", type, U32, RANGE(0, RIG_TYPES - 1)),
};
const TableForm rig_table = {TABLE(RigRow, "rigs", rig_columns, WORLD_MAX_BODIES)};

static const ColumnForm last_id_columns[] = {{"id", 0, sizeof(uint64_t), CELL_U64, RANGE(0, 0x1p52)}};
static const TableForm last_id_table = {TABLE(uint64_t, "last_rig_id", last_id_columns, 1)};

void export_rigs(const Realm *realm, Image *image, ShapeList *shapes) {
    const RigList *lists = realm->rigs.of_type;
    Array(RigRow) rows = {0};
    for (RigType type = 0; type < RIG_TYPES; type++) {
        const RigOperations *operations = rig_operations[type];
        uint32_t *definitions = image_allocate(image, lists[type].count, sizeof *definitions);
        if (operations->export_definitions) operations->export_definitions(realm, image, shapes, definitions);
        for (uint32_t i = 0; i < lists[type].count; i++) {
            const Rig *rig = &lists[type].items[i];
            Bytes name = name_bytes(&realm->names[OBJECT_RIG], rig->name);
            array_push(&rows, (RigRow){rig->id, rig->user_id, name, definitions[i], type});
        }
    }
    image_put(image, &last_id_table, &realm->rigs.last_id, 1);
    image_put_array(image, &rig_table, &rows);
    for (RigType type = 0; type < RIG_TYPES; type++)
        rig_operations[type]->export_states(lists[type].items, lists[type].count, image);
}

static bool import_type(RealmImport *import, RigType type, const RigRow *rows, uint32_t count) {
    Realm *realm = import->realm;
    const RigList *list = &realm->rigs.of_type[type];
    uint32_t *definitions = image_allocate(import->image, count, sizeof *definitions);
    for (uint32_t i = 0; i < count; i++) {
        const RigRow *row = &rows[i];
        if (row->type != type) continue;
        if (row->id > realm->rigs.last_id || realm_rig(realm, row->id))
            return image_refuse(import->image, &rig_table, i, "its id is taken, or has yet to be given out");
        if (!check_new_name(import->image, &rig_table, i, &realm->names[OBJECT_RIG], row->name)) return false;
        definitions[list->count] = row->definition;
        realm_insert_rig(realm, type, row->id, bytes_text(row->name), row->user_id);
    }
    return rig_operations[type]->import(import, list->items, list->count, definitions);
}

bool import_rigs(RealmImport *import) {
    uint32_t count = 0;
    const RigRow *rows = image_get(import->image, &rig_table, &count);
    const uint64_t *last_id = image_get_exactly(import->image, &last_id_table, 1);
    if (!last_id) return false;
    import->realm->rigs.last_id = *last_id;
    for (RigType type = 0; type < RIG_TYPES; type++)
        if (!import_type(import, type, rows, count)) return false;
    return true;
}

// Returns whether it has any bodies, and none that an earlier rig has.
static bool mark_bodies(const World *world, const Rig *rig, uint64_t *rig_of_slot) {
    BodyId bodies[RIG_MAX_BODIES];
    bool any = false;
    for (uint32_t i = rig_operations[rig->type]->list_bodies(rig, bodies); i-- > 0;) {
        if (!body_exists(world, bodies[i])) continue;
        if (rig_of_slot[body_slot(bodies[i])]) return false;
        rig_of_slot[body_slot(bodies[i])] = rig->id;
        any = true;
    }
    return any;
}

const uint64_t *find_rigs_of_bodies(RealmImport *import) {
    const Realm *realm = import->realm;
    uint64_t *rig_of_slot = image_allocate(import->image, world_body_slots(realm->world), sizeof *rig_of_slot);
    uint32_t row = 0;
    for (RigType type = 0; type < RIG_TYPES; type++) {
        for (uint32_t i = 0; i < realm->rigs.of_type[type].count; i++, row++) {
            if (mark_bodies(realm->world, &realm->rigs.of_type[type].items[i], rig_of_slot)) continue;
            image_refuse(import->image, &rig_table, row, "it must have bodies, which are its alone");
            return NULL;
        }
    }
    return rig_of_slot;
}
