#include "daemon/service/replica/extract.h"

#include "daemon/base/memory.h"
#include "daemon/service/zone.h"

// About what it takes to write a body, a collider or another record, and a byte: in nanoseconds, and in bytes.
enum { RECORD_TIME = 300, BYTE_TIME = 2, RECORD_ROOM = 128, BYTE_ROOM = 3 };

// Copying so many is a unit of a stint's work.
enum { BYTES_PER_UNIT = 512 };

static uint32_t name_index(Delta *delta, const Directory *directory, uint32_t index) {
    return directory_find_or_add(&delta->names, directory_name(directory, index), NONE);
}

void extract_begin_catalog(Extract *extract, const Realm *realm) {
    Delta *delta = &extract->delta;
    while (delta->surfaces.count > 0) delta_free_surface(&array_pop(&delta->surfaces));
    delta->layers.count = delta->tag_rules.count = extract->rule = extract->surface = 0;
    for (uint32_t a = 0; a < realm->catalog.layers.entries.count; a++) {
        DeltaLayer layer = {.name = name_index(delta, &realm->catalog.layers, a)};
        for (uint32_t b = 0; b <= a; b++) layer.collides |= (uint64_t)layer_collides(realm->world, a, b) << b;
        array_push(&delta->layers, layer);
    }
}

bool extract_catalog(Extract *extract, const Realm *realm, uint64_t edition, Stint *stint) {
    Delta *delta = &extract->delta;
    const Catalog *catalog = &realm->catalog;
    for (; extract->rule < catalog->tag_pairs.count; extract->rule++, stint->work++) {
        if (stint_is_over(stint)) return false;
        TagPair pair = catalog->tag_pairs.items[extract->rule];
        if (pair.edition <= edition) continue;
        DeltaTagRule rule = {.rule = tag_rule(realm->world, pair.a, pair.b)};
        rule.a = name_index(delta, &catalog->contact_tags, pair.a);
        rule.b = name_index(delta, &catalog->contact_tags, pair.b);
        array_push(&delta->tag_rules, rule);
    }
    for (; extract->surface < catalog->surface_infos.count; extract->surface++, stint->work++) {
        if (stint_is_over(stint)) return false;
        const SurfaceInfo *info = &catalog->surface_infos.items[extract->surface];
        if (info->destroyed || (delta->from && info->edition <= edition)) continue;
        DeltaSurface surface = {.name = name_index(delta, &catalog->surfaces, extract->surface),
                                .surface = surface_get(realm->world, extract->surface)};
        directory_copy(&surface.tags, &info->tags);
        directory_copy(&surface.properties, &info->properties);
        array_push(&delta->surfaces, surface);
        stint->work += info->tags.entries.count + info->properties.entries.count;
    }
    return true;
}

static uint32_t shape_index(Extract *extract, Shape *shape) {
    Delta *delta = &extract->delta;
    if (map_get(&extract->index_of_shape, (uintptr_t)shape) == NONE) {
        map_set(&extract->index_of_shape, (uintptr_t)shape, delta->shapes.count);
        array_push(&delta->shapes, shape_retain(shape));
        extract->bytes += delta_shape_size(shape);
    }
    return map_get(&extract->index_of_shape, (uintptr_t)shape);
}

static void copy_collider(Extract *extract, const Catalog *catalog, ColliderDef def, bool keeps_shape) {
    Delta *delta = &extract->delta;
    DeltaCollider collider = {def, keeps_shape ? NONE : shape_index(extract, def.shape), delta->materials.count};
    for (uint32_t i = 0; i < def.material_count; i++)
        array_push(&delta->materials, name_index(delta, &catalog->surfaces, def.material_surfaces[i]));
    collider.def.surface = name_index(delta, &catalog->surfaces, def.surface);
    collider.def.tag = name_index(delta, &catalog->contact_tags, def.tag);
    collider.def.layer = def.layer == LAYER_OF_BODY ? NONE : name_index(delta, &catalog->layers, def.layer);
    array_push(&delta->colliders, collider);
}

static Text copy_text(Extract *extract, Text text) {
    if (text.size == 0) return (Text){0};
    if (!extract->texts) extract->texts = zone_create();
    char *copy = msgpack_zone_malloc_no_align(extract->texts, text.size);
    if (!copy) memory_run_out(1, text.size);
    extract->bytes += text.size;
    return (Text){memcpy(copy, text.data, text.size), text.size};
}

uint32_t extract_structure(Extract *extract, const Realm *realm, BodyId id, bool keeps_shapes, Stint *stint) {
    Delta *delta = &extract->delta;
    const BodyExtras *extras = realm_extras(realm, id);
    BodyProperties properties = body_properties(realm->world, id);
    Text name = directory_name(&realm->names[OBJECT_BODY], realm_body(realm, id)->name);
    DeltaStructure structure = {.is_static = properties.type == BODY_STATIC,
                                .ghost = body_options(realm->world, id).ghost,
                                .keeps_shapes = keeps_shapes,
                                .name = NONE,
                                .mass = properties.mass,
                                .centre = properties.centre_of_mass,
                                .user_data = copy_text(extract, (Text){extras->user_data, extras->user_data_size}),
                                .first_collider = delta->colliders.count,
                                .collider_count = properties.collider_count};
    structure.layer = name_index(delta, &realm->catalog.layers, properties.layer);
    uint32_t first_material = delta->materials.count;
    for (uint32_t i = 0; i < structure.collider_count; i++)
        copy_collider(extract, &realm->catalog, body_collider(realm->world, id, i), keeps_shapes);
    array_push(&delta->structures, structure);
    array_push(&extract->body_names, copy_text(extract, name));
    stint->work += 1 + structure.collider_count + (delta->materials.count - first_material) +
                   structure.user_data.size / BYTES_PER_UNIT;
    return delta->structures.count - 1;
}

static uint64_t count_records(const Delta *delta) {
    return (uint64_t)delta->bodies.count + delta->structures.count + delta->colliders.count + delta->materials.count +
           delta->tag_rules.count + delta->surfaces.count;
}

uint64_t extract_writing_time(const Extract *extract) {
    return count_records(&extract->delta) * RECORD_TIME + extract->bytes * BYTE_TIME;
}

uint64_t extract_writing_room(const Extract *extract) {
    return count_records(&extract->delta) * RECORD_ROOM + extract->bytes * BYTE_ROOM;
}

void extract_write(Extract *extract, msgpack_sbuffer *out) {
    Delta *delta = &extract->delta;
    bool ordered = true;
    for (uint32_t i = 0; i < delta->bodies.count; i++) {
        const DeltaBody *body = &delta->bodies.items[i];
        ordered &= i == 0 || body[-1].slot < body->slot;
        Text name = body->structure == NONE ? (Text){0} : extract->body_names.items[body->structure];
        if (name.size > 0)
            delta->structures.items[body->structure].name = directory_find_or_add(&delta->names, name, NONE);
    }
    if (!ordered) qsort(delta->bodies.items, delta->bodies.count, sizeof(DeltaBody), delta_compare_bodies);
    delta_write(delta, out);
}

void extract_free(Extract *extract) {
    delta_free(&extract->delta);
    map_free(&extract->index_of_shape);
    array_free(&extract->body_names);
    if (extract->texts) msgpack_zone_free(extract->texts);
    *extract = (Extract){0};
}
