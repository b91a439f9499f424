// Ragdolls, and the definitions that they were made from or that the world has named.
#include "daemon/rigs/ragdoll/image.h"
#include "daemon/service/draft/build_shape.h"
#include "daemon/service/rigs/ragdoll/type.h"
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

void export_ragdoll_definitions(const Realm *realm, Image *image, ShapeList *shapes, uint32_t *rows) {
    Definitions definitions = {0};
    for (uint32_t i = 0; i < realm->catalog.blueprints.count; i++)
        if (realm->catalog.blueprints.items[i])
            list_definition(&definitions, realm->catalog.blueprints.items[i], true, image, shapes);
    const RigList *rigs = &realm->rigs.of_type[RIG_RAGDOLL];
    for (uint32_t i = 0; i < rigs->count; i++)
        rows[i] = list_definition(&definitions, blueprint_of(&rigs->items[i]), false, image, shapes);
    map_free(&definitions.row_of_address);
    image_put_array(image, &definition_table, &definitions.rows);
}

void export_ragdolls(const Rig *rigs, uint32_t count, Image *image) {
    Array(Ragdoll) ragdolls = {0};
    Array(Bone) bones = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Ragdoll *ragdoll = ragdoll_of(&rigs[i]);
        array_push(&ragdolls, *ragdoll);
        for (uint32_t k = 0; k < ragdoll->bones.count; k++) array_push(&bones, ragdoll->bones.items[k]);
    }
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

static bool give_blueprints(RealmImport *import, Rig *rigs, uint32_t count, const uint32_t *definitions) {
    uint32_t row_count = 0;
    const DefinitionRow *rows = image_get(import->image, &definition_table, &row_count);
    Blueprint **blueprints = (Blueprint **)image_allocate(import->image, row_count, sizeof(Blueprint *));
    bool sound = true;
    for (uint32_t i = 0; sound && i < row_count; i++) sound = import_definition(import, &rows[i], i, &blueprints[i]);
    for (uint32_t i = 0; sound && i < count; i++) {
        sound = definitions[i] < row_count;
        if (sound)
            ((RagdollState *)rigs[i].state)->blueprint = blueprint_retain(blueprints[definitions[i]]);
        else
            image_refuse(import->image, &rig_table, i, "there is no such definition");
    }
    for (uint32_t i = 0; i < row_count && blueprints[i]; i++) blueprint_release(blueprints[i]);
    return sound;
}

bool import_ragdolls(RealmImport *import, Rig *rigs, uint32_t count, const uint32_t *definitions) {
    if (!give_blueprints(import, rigs, count, definitions)) return false;
    uint32_t bone_count = 0;
    for (uint32_t i = 0; i < count; i++) bone_count += blueprint_of(&rigs[i])->bones.count;
    const Ragdoll *ragdolls = image_get_exactly(import->image, &ragdoll_table, count);
    const Bone *bones = image_get_exactly(import->image, &bone_table, bone_count);
    if (!ragdolls || !bones) return false;
    for (uint32_t i = 0; i < count; i++) {
        const Blueprint *blueprint = blueprint_of(&rigs[i]);
        Ragdoll *ragdoll = ragdoll_of(&rigs[i]);
        *ragdoll = ragdolls[i];
        for (uint32_t k = 0; k < blueprint->bones.count; k++) {
            array_push(&ragdoll->bones, *bones++);
            ragdoll->bones.items[k].parent = blueprint->bones.items[k].def.parent;
        }
        const char *fault = ragdoll_fault(import->realm->world, ragdoll);
        if (fault) return image_refuse(import->image, &ragdoll_table, i, "%s", fault);
    }
    return true;
}
