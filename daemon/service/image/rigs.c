// Rigs, and the definitions that they were made from or that the world has named.
#include "daemon/rigs/ragdoll_image.h"
#include "daemon/service/draft/build_shape.h"
#include "daemon/service/image/parts.h"
#include "ipc/message.h"
#include "schemas/params_ragdoll.h"

typedef struct {
    Bytes definition; // as it was given, in MessagePack
    Bytes name;
    Bytes shapes; // a 32-bit row for each collider, or NONE
    bool defined; // the world has it under its name
} DefinitionRow;

static const ColumnForm definition_columns[] = {
    COLUMN(DefinitionRow, "definition", definition, BYTES, RANGE(1, MAX_RAGDOLL_DEFINITION_SIZE)),
    NAME_COLUMN(DefinitionRow),
    COLUMN(DefinitionRow, "shapes", shapes, BYTES, ANY_NUMBER),
    COLUMN(DefinitionRow, "defined", defined, BOOL, ANY_FLAG),
};
static const TableForm definition_table = {
    TABLE(DefinitionRow, "ragdoll_definitions", definition_columns, WORLD_MAX_BODIES)};

// Each has the same row in the ragdolls' table.
typedef struct {
    uint64_t id, user_id;
    Bytes name;
    uint32_t definition;
} RigRow;

static const ColumnForm rig_columns[] = {
    COLUMN(RigRow, "id", id, U64, RANGE(1, 0x1p52)),
    COLUMN(RigRow, "user_id", user_id, U64, ANY_NUMBER),
    NAME_COLUMN(RigRow),
    COLUMN(RigRow, "definition", definition, U32, ANY_NUMBER),
};
static const TableForm rig_table = {TABLE(RigRow, "rigs", rig_columns, WORLD_MAX_BODIES)};

static const ColumnForm last_id_columns[] = {{"id", 0, sizeof(uint64_t), CELL_U64, RANGE(0, 0x1p52)}};
static const TableForm last_id_table = {TABLE(uint64_t, "last_rig_id", last_id_columns, 1)};

typedef struct {
    Array(DefinitionRow) rows;
    Map row_of_address;
} Definitions;

static uint32_t list_definition(Definitions *list, const Blueprint *blueprint, bool defined, Image *image,
                                ShapeList *shapes) {
    uint32_t row = map_get(&list->row_of_address, (uintptr_t)blueprint), count = blueprint->shapes.count;
    if (row != NONE) return row;
    uint32_t *rows = image_allocate(image, count, sizeof *rows);
    for (uint32_t i = 0; i < count; i++)
        rows[i] = blueprint->shapes.items[i] ? shape_list_row(shapes, blueprint->shapes.items[i]) : NONE;
    map_set(&list->row_of_address, (uintptr_t)blueprint, list->rows.count);
    array_push(&list->rows, (DefinitionRow){{blueprint->packed.data, (uint32_t)blueprint->packed.size},
                                            {blueprint->name, (uint32_t)strlen(blueprint->name)},
                                            {rows, count * (uint32_t)sizeof *rows},
                                            defined});
    return list->rows.count - 1;
}

void export_rigs(const Realm *realm, Image *image, ShapeList *shapes) {
    Definitions definitions = {0};
    for (uint32_t i = 0; i < realm->catalog.blueprints.count; i++)
        if (realm->catalog.blueprints.items[i])
            list_definition(&definitions, realm->catalog.blueprints.items[i], true, image, shapes);
    Array(RigRow) rigs = {0};
    Array(Ragdoll) ragdolls = {0};
    Array(Bone) bones = {0};
    for (uint32_t i = 0; i < realm->rigs.count; i++) {
        const Rig *rig = &realm->rigs.items[i];
        uint32_t definition = list_definition(&definitions, rig->blueprint, false, image, shapes);
        array_push(&rigs,
                   (RigRow){rig->id, rig->user_id, name_bytes(&realm->names[OBJECT_RIG], rig->name), definition});
        array_push(&ragdolls, rig->ragdoll);
        for (uint32_t k = 0; k < rig->ragdoll.bones.count; k++) array_push(&bones, rig->ragdoll.bones.items[k]);
    }
    map_free(&definitions.row_of_address);
    image_put_array(image, &definition_table, &definitions.rows);
    image_put(image, &last_id_table, &realm->last_rig_id, 1);
    image_put_array(image, &rig_table, &rigs);
    image_put_array(image, &ragdoll_table, &ragdolls);
    image_put_array(image, &bone_table, &bones);
}

// Only a primitive that is written out in full is built afresh for each ragdoll.
static bool needs_kept_shape(const msgpack_object *collider) {
    const msgpack_object *shape = object_find(collider, "shape");
    if (!shape || shape->type != MSGPACK_OBJECT_MAP) return true;
    ShapeParams params;
    schema_read(&schema_shape, shape, &params);
    return shape_has_arrays(params.type.integer);
}

static bool give_shapes(Blueprint *blueprint, Bytes rows, const ShapeList *list) {
    if (rows.size != blueprint->shapes.count * sizeof(uint32_t)) return false;
    for (uint32_t i = 0; i < blueprint->bones.count; i++) {
        const BlueprintBone *bone = &blueprint->bones.items[i];
        for (uint32_t k = 0, row = 0; k < bone->def.collider_count; k++) {
            memcpy(&row, (const char *)rows.data + (bone->first_shape + k) * sizeof row, sizeof row);
            if (row == NONE ? needs_kept_shape(&bone->colliders->via.array.ptr[k]) : row >= list->shapes.count)
                return false;
            if (row != NONE) blueprint->shapes.items[bone->first_shape + k] = shape_retain(list->shapes.items[row]);
        }
    }
    return true;
}

static bool is_bundled(const DefinitionRow *row) {
    const Blueprint *human = blueprint_human();
    return !row->defined && text_equal(bytes_text(row->name), text_of(human->name)) &&
           text_equal(bytes_text(row->definition), (Text){human->packed.data, (uint32_t)human->packed.size});
}

// Gives `blueprint` a reference or NULL, whatever it returns.
static bool import_definition(RealmImport *import, const DefinitionRow *row, uint32_t index, Blueprint **blueprint) {
    Image *image = import->image;
    Catalog *catalog = &import->realm->catalog;
    if (is_bundled(row)) return (*blueprint = blueprint_retain(blueprint_human())) != NULL;
    if ((row->defined || row->name.size) &&
        !check_new_name(image, &definition_table, index, row->defined ? &catalog->blueprint_names : &(Directory){0},
                        row->name))
        return false;
    msgpack_object definition;
    Refusal refusal = {.message = "it is not MessagePack"};
    msgpack_zone_clear(import->zone);
    if (message_decode(row->definition.data, row->definition.size, import->zone, &definition) == FRAMING_COMPLETE &&
        schema_check(&schema_ragdoll_definition, &definition, &refusal))
        *blueprint = blueprint_read(bytes_text(row->name), &definition, &refusal);
    if (!*blueprint) return image_refuse(image, &definition_table, index, "%s %s", refusal.field, refusal.message);
    if (!give_shapes(*blueprint, row->shapes, &import->shapes))
        return image_refuse(image, &definition_table, index, "`shapes` are not those of its colliders");
    if (!row->defined) return true;
    if (catalog->blueprint_count == MAX_RAGDOLL_DEFINITIONS)
        return image_refuse(image, &definition_table, index, "a world defines at most %d", MAX_RAGDOLL_DEFINITIONS);
    catalog_define_blueprint(catalog, *blueprint);
    return true;
}

static bool import_rig(RealmImport *import, const RigRow *row, Blueprint *blueprint, Ragdoll ragdoll,
                       const Bone *bones) {
    Realm *realm = import->realm;
    uint32_t index = realm->rigs.count;
    if (row->id > realm->last_rig_id || realm_rig(realm, row->id))
        return image_refuse(import->image, &rig_table, index, "its id is taken, or has yet to be given out");
    if (!check_new_name(import->image, &rig_table, index, &realm->names[OBJECT_RIG], row->name)) return false;
    for (uint32_t i = 0; i < blueprint->bones.count; i++) {
        array_push(&ragdoll.bones, bones[i]);
        ragdoll.bones.items[i].parent = blueprint->bones.items[i].def.parent;
    }
    map_set(&realm->rig_of_id, row->id, index);
    array_push(&realm->rigs, (Rig){.id = row->id,
                                   .user_id = row->user_id,
                                   .name = directory_add(&realm->names[OBJECT_RIG], bytes_text(row->name), row->id),
                                   .blueprint = blueprint_retain(blueprint),
                                   .ragdoll = ragdoll});
    const char *fault = ragdoll_fault(realm->world, &ragdoll);
    realm->rigs.items[index].revision = history_add(&realm->history, OBJECT_RIG, row->id);
    return !fault || image_refuse(import->image, &ragdoll_table, index, "%s", fault);
}

static bool import_instances(RealmImport *import, Blueprint *const *blueprints, uint32_t blueprint_count) {
    Image *image = import->image;
    uint32_t count = 0, bone_count = 0;
    const RigRow *rows = image_get(image, &rig_table, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (rows[i].definition >= blueprint_count)
            return image_refuse(image, &rig_table, i, "there is no such definition");
        bone_count += blueprints[rows[i].definition]->bones.count;
    }
    const uint64_t *last_id = image_get_exactly(image, &last_id_table, 1);
    const Ragdoll *ragdolls = image_get_exactly(image, &ragdoll_table, count);
    const Bone *bones = image_get_exactly(image, &bone_table, bone_count);
    if (!last_id || !ragdolls || !bones) return false;
    import->realm->last_rig_id = *last_id;
    for (uint32_t i = 0; i < count; bones += blueprints[rows[i++].definition]->bones.count)
        if (!import_rig(import, &rows[i], blueprints[rows[i].definition], ragdolls[i], bones)) return false;
    return true;
}

bool import_rigs(RealmImport *import) {
    uint32_t count = 0;
    const DefinitionRow *rows = image_get(import->image, &definition_table, &count);
    Blueprint **blueprints = (Blueprint **)image_allocate(import->image, count, sizeof(Blueprint *));
    bool sound = true;
    for (uint32_t i = 0; sound && i < count; i++) sound = import_definition(import, &rows[i], i, &blueprints[i]);
    sound = sound && import_instances(import, blueprints, count);
    for (uint32_t i = 0; i < count && blueprints[i]; i++) blueprint_release(blueprints[i]);
    return sound;
}
