// The names of layers, contact tags, surfaces and shapes.
#include "daemon/service/image/parts.h"

typedef struct {
    uint64_t last_shape_id;
    uint32_t next_reuse;
    uint64_t own_rules[WORLD_LAYERS];
} CatalogRow;

static const ColumnForm catalog_columns[] = {
    COLUMN(CatalogRow, "last_shape_id", last_shape_id, U64, RANGE(0, IMAGE_LAST_SHAPE_ID)),
    COLUMN(CatalogRow, "next_surface_reuse", next_reuse, U32, RANGE(0, WORLD_MAX_SURFACES - 1)),
    COLUMN(CatalogRow, "layer_rules_given", own_rules, U64, ANY_NUMBER),
};
static const TableForm catalog_table = {TABLE(CatalogRow, "catalog", catalog_columns, 1)};

// Each table has the members that it needs.
typedef struct {
    Bytes name;
    uint32_t owner; // a surface, or a shape
    double value;
    bool destroyed;
} NameRow;

static const ColumnForm name_columns[] = {NAME_COLUMN(NameRow)};
static const ColumnForm surface_columns[] = {NAME_COLUMN(NameRow),
                                             COLUMN(NameRow, "destroyed", destroyed, BOOL, ANY_FLAG)};
static const ColumnForm label_columns[] = {NAME_COLUMN(NameRow), COLUMN(NameRow, "surface", owner, U32, ANY_NUMBER),
                                           COLUMN(NameRow, "value", value, F64, WITHIN(1e30))};
static const ColumnForm shape_columns[] = {NAME_COLUMN(NameRow), COLUMN(NameRow, "shape", owner, U32, ANY_NUMBER)};

enum { MOST_LABELS = WORLD_MAX_SURFACES * MAX_SURFACE_LABELS };

static const TableForm layer_table = {TABLE(NameRow, "layer_names", name_columns, WORLD_LAYERS)};
static const TableForm tag_table = {TABLE(NameRow, "contact_tag_names", name_columns, WORLD_MAX_TAGS)};
static const TableForm surface_table = {TABLE(NameRow, "surface_names", surface_columns, WORLD_MAX_SURFACES)};
static const TableForm surface_tag_table = {TABLE(NameRow, "surface_tags", label_columns, MOST_LABELS)};
static const TableForm property_table = {TABLE(NameRow, "surface_properties", label_columns, MOST_LABELS)};
static const TableForm shape_table = {TABLE(NameRow, "shape_names", shape_columns, WORLD_MAX_COLLIDERS)};

static const ColumnForm tag_pair_columns[] = {COLUMN(TagPair, "a", a, U32, ANY_NUMBER),
                                              COLUMN(TagPair, "b", b, U32, ANY_NUMBER)};
static const TableForm tag_pair_table = {TABLE(TagPair, "tag_rules_given", tag_pair_columns, MAX_CONTACT_TAG_RULES)};

typedef Array(NameRow) NameRows;

static void list_names(NameRows *rows, const Directory *directory, uint32_t owner) {
    for (uint32_t i = 0; i < directory->entries.count; i++) {
        NameRow row = {name_bytes(directory, i), owner, 0, false};
        memcpy(&row.value, &directory->entries.items[i].value, sizeof row.value);
        array_push(rows, row);
    }
}

void export_catalog(const Catalog *catalog, Image *image, ShapeList *shapes) {
    CatalogRow row = {catalog->shapes.last_id, catalog->next_reuse, {0}};
    memcpy(row.own_rules, catalog->own_rules, sizeof row.own_rules);
    image_put(image, &catalog_table, &row, 1);
    image_put(image, &tag_pair_table, catalog->tag_pairs.items, catalog->tag_pairs.count);
    NameRows rows = {0}, tags = {0}, properties = {0};
    list_names(&rows, &catalog->layers, 0);
    image_put_array(image, &layer_table, &rows);
    list_names(&rows, &catalog->contact_tags, 0);
    image_put_array(image, &tag_table, &rows);
    list_names(&rows, &catalog->surfaces, 0);
    for (uint32_t i = 0; i < rows.count; i++) {
        const SurfaceInfo *info = &catalog->surface_infos.items[i];
        rows.items[i].destroyed = info->destroyed;
        list_names(&tags, &info->tags, i);
        list_names(&properties, &info->properties, i);
    }
    image_put_array(image, &surface_table, &rows);
    image_put_array(image, &surface_tag_table, &tags);
    image_put_array(image, &property_table, &properties);
    list_names(&rows, &catalog->shape_names, 0);
    for (uint32_t i = 0; i < rows.count; i++)
        rows.items[i].owner = shape_list_row(shapes, catalog->named_shapes.items[i]);
    image_put_array(image, &shape_table, &rows);
}

// The directory has "default", which the table must begin with. Returns NULL after a fault.
static const NameRow *import_names(Image *image, const TableForm *form, Directory *directory) {
    uint32_t count = 0;
    const NameRow *rows = image_get(image, form, &count);
    if (count == 0 || directory_find(directory, bytes_text(rows[0].name)) != 0 || rows[0].destroyed)
        image_refuse(image, form, NONE, "the first must be \"default\"");
    for (uint32_t i = 1; i < count && check_new_name(image, form, i, directory, rows[i].name); i++)
        directory_add(directory, bytes_text(rows[i].name), 0);
    return image_is_sound(image) ? rows : NULL;
}

static bool import_labels(Image *image, const TableForm *form, Catalog *catalog) {
    uint32_t count = 0;
    const NameRow *rows = image_get(image, form, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (rows[i].owner >= catalog->surface_infos.count || catalog->surface_infos.items[rows[i].owner].destroyed)
            return image_refuse(image, form, i, "there is no surface %u", rows[i].owner);
        SurfaceInfo *info = &catalog->surface_infos.items[rows[i].owner];
        Directory *labels = form == &property_table ? &info->properties : &info->tags;
        if (labels->entries.count == MAX_SURFACE_LABELS)
            return image_refuse(image, form, i, "its surface has too many");
        if (!check_new_name(image, form, i, labels, rows[i].name)) return false;
        uint64_t bits = 0;
        memcpy(&bits, &rows[i].value, sizeof bits);
        directory_add(labels, bytes_text(rows[i].name), bits);
    }
    return image_is_sound(image);
}

static bool import_surfaces(Image *image, Catalog *catalog, const World *world) {
    const NameRow *rows = import_names(image, &surface_table, &catalog->surfaces);
    uint32_t count = catalog->surfaces.entries.count;
    if (!rows || count != world_surface_count(world))
        return image_refuse(image, &surface_table, NONE, "must have a row for each surface");
    catalog->surface_infos.count = catalog->surface_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        array_push(
            &catalog->surface_infos,
            (SurfaceInfo){.edition = ++catalog->edition, .own = !rows[i].destroyed, .destroyed = rows[i].destroyed});
        catalog->surface_count += !rows[i].destroyed;
    }
    return import_labels(image, &surface_tag_table, catalog) && import_labels(image, &property_table, catalog);
}

static bool import_tag_pairs(Image *image, Catalog *catalog, World *world) {
    uint32_t count = 0, tags = catalog->contact_tags.entries.count;
    const TagPair *rows = image_get(image, &tag_pair_table, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (rows[i].a >= tags || rows[i].b >= tags)
            return image_refuse(image, &tag_pair_table, i, "there is no such tag");
        catalog_set_tag_rule(catalog, world, rows[i].a, rows[i].b, tag_rule(world, rows[i].a, rows[i].b));
    }
    return image_is_sound(image);
}

static bool import_shape_names(Image *image, Catalog *catalog, const ShapeList *list) {
    uint32_t count = 0;
    const NameRow *rows = image_get(image, &shape_table, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (rows[i].owner >= list->shapes.count) return image_refuse(image, &shape_table, i, "there is no such shape");
        if (!check_new_name(image, &shape_table, i, &catalog->shape_names, rows[i].name)) return false;
        catalog_define_shape(catalog, bytes_text(rows[i].name), list->shapes.items[rows[i].owner]);
    }
    return image_is_sound(image);
}

static bool check_layer_rules(Image *image, const Catalog *catalog, const World *world) {
    for (uint32_t a = 0; a < WORLD_LAYERS; a++)
        for (uint32_t b = catalog->layers.entries.count; b < WORLD_LAYERS; b++)
            if (!layer_collides(world, a, b) || (catalog->own_rules[a] >> b & 1) || catalog->own_rules[b])
                return image_refuse(image, &layer_table, NONE, "layer %u has a rule, and no name", b);
    return true;
}

bool import_catalog(RealmImport *import) {
    Image *image = import->image;
    Catalog *catalog = &import->realm->catalog;
    World *world = import->realm->world;
    const CatalogRow *row = image_get_exactly(image, &catalog_table, 1);
    if (!row) return false;
    catalog->shapes.last_id = row->last_shape_id;
    catalog->next_reuse = row->next_reuse;
    memcpy(catalog->own_rules, row->own_rules, sizeof catalog->own_rules);
    return import_names(image, &layer_table, &catalog->layers) && check_layer_rules(image, catalog, world) &&
           import_names(image, &tag_table, &catalog->contact_tags) && import_tag_pairs(image, catalog, world) &&
           import_surfaces(image, catalog, world) && import_shape_names(image, catalog, &import->shapes);
}
