// A world's clock, settings, surfaces and rules, and the order in which its other parts are imported.
#include "daemon/physics/api/columns.h"
#include "daemon/physics/image/parts.h"
#include "schemas/soft_numbers.h"

typedef struct {
    uint64_t tick, clock_tick, pairs_refused;
    double clock_time;
    WorldSettings settings;
    uint64_t layer_blocks[WORLD_LAYERS];
} WorldRow;

#define WORLD(member, ...) COLUMN(WorldRow, #member, member, __VA_ARGS__)
#define SETTING(member, ...) COLUMN(WorldRow, #member, settings.member, __VA_ARGS__)
static const ColumnForm world_columns[] = {
    WORLD(tick, U64, ANY_ID),
    WORLD(clock_tick, U64, ANY_ID),
    WORLD(clock_time, F64, RANGE(0, 0x1p53)),
    WORLD(pairs_refused, U64, ANY_NUMBER),
    WORLD(layer_blocks, U64, ANY_NUMBER),
    SETTING_COLUMNS(SETTING),
    SETTING(soft_substeps, U32, RANGE(1, 64)),
    SETTING(soft_iterations, U32, RANGE(1, 16)),
    SETTING(wind, F32, WITHIN(SOFT_MAX_WIND)),
    SETTING(wind_gusts, F32, RANGE(0, 1)),
    SETTING(air_density, F32, RANGE(0, 2000)),
};
// These are not a new world's settings, which a release may change. They are for files that lack the columns.
static const WorldRow plain_world = {
    .settings = {.soft_substeps = 8, .soft_iterations = 1, .wind_gusts = 0.3F, .air_density = 1.2F}};
static const TableForm world_table = {TABLE(WorldRow, "world", world_columns, 1), .defaults = &plain_world};

#define SURFACE(member, ...) COLUMN(Surface, #member, member, __VA_ARGS__)
static const ColumnForm surface_columns[] = {
    SURFACE(friction, F32, RANGE(0, 1e6)),
    SURFACE(restitution, F32, RANGE(0, 1)),
    SURFACE(static_friction, F32, RANGE(0, 1e6)),
    SURFACE(rolling_resistance, F32, RANGE(0, 1e6)),
    SURFACE(spinning_resistance, F32, RANGE(0, 1e6)),
    SURFACE(liquid, BOOL, ANY_FLAG),
};
static const TableForm surface_table = {TABLE(Surface, "surfaces", surface_columns, WORLD_MAX_SURFACES)};

typedef struct {
    uint32_t tags[2];
    TagRule rule;
} TagRuleRow;

static const ColumnForm tag_rule_columns[] = {
    COLUMN(TagRuleRow, "tags", tags, U32, RANGE(0, WORLD_MAX_TAGS - 1)),
    COLUMN(TagRuleRow, "rule", rule, U32, RANGE(0, TAG_IGNORE)),
};
static const TableForm tag_rule_table = {TABLE(TagRuleRow, "tag_rules", tag_rule_columns, 1 << 20)};

static const TableForm layout_table = {ID_LIST("layout"), .cache = true};

// Two builds may have one version and different caches.
static uint64_t cache_layout(void) {
    const TableForm *const forms[] = {&body_cache_table, &extent_table, &collider_cache_table, &joint_cache_table,
                                      &island_table,     &member_table, &pair_table,           &contact_table,
                                      &link_table,       NULL};
    uint64_t hash = 0;
    for (size_t i = 0; forms[i]; i++) hash = image_digest_form(hash, forms[i]);
    return (uint32_t)hash;
}

static void export_tag_rules(const World *world, Image *image) {
    KeyArray keys = {0}, scratch = {0};
    for (uint32_t i = 0; i < world->tag_rules.capacity; i++) {
        const MapEntry *entry = &world->tag_rules.entries[i];
        if (entry->value != NONE) array_push(&keys, (uint64_t)entry->key_high << 32 | entry->key_low);
    }
    sort_keys(&keys, &scratch);
    Array(TagRuleRow) rows = {0};
    for (uint32_t i = 0; i < keys.count; i++) {
        uint32_t a = (uint32_t)(keys.items[i] >> 32), b = (uint32_t)keys.items[i];
        array_push(&rows, (TagRuleRow){{a, b}, tag_rule(world, a, b)});
    }
    image_put_array(image, &tag_rule_table, &rows);
    array_free(&keys);
    array_free(&scratch);
}

void world_export(const World *world, Image *image, ShapeList *shapes) {
    WorldRow row = {world->tick, world->clock_tick, world->pairs_refused, world->clock_time, world->settings, {0}};
    memcpy(row.layer_blocks, world->layer_blocks, sizeof row.layer_blocks);
    image_put(image, &world_table, &row, 1);
    image_put(image, &surface_table, world->surfaces.items, world->surfaces.count);
    export_tag_rules(world, image);
    export_bodies(world, image, shapes);
    export_softs(world, image);
    export_attachments(world, image);
    export_joints(world, image);
    export_inputs(world, image);
    export_relations(world, image);
    export_wheels(world, image);
    export_sleep(world, image);

    image_put(image, &layout_table, &(uint64_t){cache_layout()}, 1);
    export_places(world, image);
    export_assemblies(world, image);
    export_islands(world, image);
    export_contacts(world, image);
    export_links(world, image);
    export_bonds(world, image);
}

static bool import_settings(World *world, Image *image) {
    const WorldRow *row = image_get_exactly(image, &world_table, 1);
    if (!row) return false;
    Vec3 low = row->settings.bounds.low, high = row->settings.bounds.high;
    if (low.x >= high.x || low.y >= high.y || low.z >= high.z)
        return image_refuse(image, &world_table, 0, "`bounds` hold nothing");
    if (row->clock_tick > row->tick) return image_refuse(image, &world_table, 0, "`clock_tick` is after `tick`");
    world->settings = row->settings;
    world->tick = row->tick;
    world->clock_tick = row->clock_tick;
    world->clock_time = row->clock_time;
    world->pairs_refused = row->pairs_refused;
    for (uint32_t a = 0; a < WORLD_LAYERS; a++)
        for (uint32_t b = 0; b < WORLD_LAYERS; b++)
            if (row->layer_blocks[a] >> b & 1) layer_set_collide(world, a, b, false);
    return true;
}

static bool import_rules(World *world, Image *image) {
    uint32_t count = 0;
    const Surface *surfaces = image_get(image, &surface_table, &count);
    for (uint32_t i = 0; i < count; i++) surface_set(world, i, surfaces[i]);
    const TagRuleRow *rules = image_get(image, &tag_rule_table, &count);
    for (uint32_t i = 0; i < count; i++) tag_set_rule(world, rules[i].tags[0], rules[i].tags[1], rules[i].rule);
    return image_is_sound(image);
}

static bool import_caches(const Import *import) {
    return import_places(import) && import_assemblies(import) && import_islands(import) && import_contacts(import) &&
           import_links(import) && import_bonds(import);
}

bool world_import(World *world, Image *image, const ShapeList *shapes) {
    uint32_t count = 0;
    const uint64_t *layout = image_get(image, &layout_table, &count);
    Import import = {world, image, shapes, .caches = count == 1 && *layout == cache_layout()};
    if (!import_settings(world, image) || !import_rules(world, image) || !import_bodies(&import) ||
        !import_softs(&import) || !import_attachments(&import) || !import_joints(&import) || !import_inputs(&import) ||
        !import_relations(&import) || !import_wheels(&import) || !check_softs(&import) || !import_sleep(&import))
        return false;
    if (import.caches) return import_caches(&import);
    world_prepare(world);
    return true;
}

uint32_t world_surface_count(const World *world) {
    return world->surfaces.count;
}
