// Chooses what goes into a delta.
#include "daemon/base/sort.h"
#include "daemon/service/replica/delta.h"
#include "daemon/service/replica/ledger.h"

// About how many nanoseconds it takes to look at a body, to write it or one of its colliders, and to write a byte.
enum { LOOK_TIME = 100, RECORD_TIME = 500, BYTE_TIME = 2 };

typedef struct {
    Delta *delta;
    const Realm *realm;
    Map index_of_shape;
    uint64_t records, bytes; // so far; the bytes of shapes and user data
} Gathering;

static uint32_t name_index(Delta *delta, const Directory *directory, uint32_t index) {
    return directory_find_or_add(&delta->names, directory_name(directory, index), NONE);
}

static void gather_catalog(Gathering *gathering, uint64_t edition) {
    Delta *delta = gathering->delta;
    const Catalog *catalog = &gathering->realm->catalog;
    const World *world = gathering->realm->world;
    for (uint32_t a = 0; a < catalog->layers.entries.count; a++) {
        DeltaLayer layer = {.name = name_index(delta, &catalog->layers, a)};
        for (uint32_t b = 0; b <= a; b++) layer.collides |= (uint64_t)layer_collides(world, a, b) << b;
        array_push(&delta->layers, layer);
    }
    for (uint32_t i = 0; i < catalog->tag_pairs.count; i++) {
        TagPair pair = catalog->tag_pairs.items[i];
        if (pair.edition <= edition) continue;
        DeltaTagRule rule = {.rule = tag_rule(world, pair.a, pair.b)};
        rule.a = name_index(delta, &catalog->contact_tags, pair.a);
        rule.b = name_index(delta, &catalog->contact_tags, pair.b);
        array_push(&delta->tag_rules, rule);
    }
    for (uint32_t i = 0; i < catalog->surface_infos.count; i++) {
        const SurfaceInfo *info = &catalog->surface_infos.items[i];
        if (info->destroyed || (delta->from && info->edition <= edition)) continue;
        DeltaSurface surface = {.name = name_index(delta, &catalog->surfaces, i), .surface = surface_get(world, i)};
        directory_copy(&surface.tags, &info->tags);
        directory_copy(&surface.properties, &info->properties);
        array_push(&delta->surfaces, surface);
    }
    gathering->records += delta->tag_rules.count + delta->surfaces.count;
}

static uint32_t shape_index(Gathering *gathering, Shape *shape) {
    Delta *delta = gathering->delta;
    if (map_get(&gathering->index_of_shape, (uintptr_t)shape) == NONE) {
        map_set(&gathering->index_of_shape, (uintptr_t)shape, delta->shapes.count);
        array_push(&delta->shapes, shape_retain(shape));
        gathering->bytes += delta_shape_size(shape);
    }
    return map_get(&gathering->index_of_shape, (uintptr_t)shape);
}

static void gather_collider(Gathering *gathering, ColliderDef def, bool keeps_shape) {
    Delta *delta = gathering->delta;
    const Catalog *catalog = &gathering->realm->catalog;
    DeltaCollider collider = {def, keeps_shape ? NONE : shape_index(gathering, def.shape), delta->materials.count};
    for (uint32_t i = 0; i < def.material_count; i++)
        array_push(&delta->materials, name_index(delta, &catalog->surfaces, def.material_surfaces[i]));
    collider.def.surface = name_index(delta, &catalog->surfaces, def.surface);
    collider.def.tag = name_index(delta, &catalog->contact_tags, def.tag);
    collider.def.layer = def.layer == LAYER_OF_BODY ? NONE : name_index(delta, &catalog->layers, def.layer);
    array_push(&delta->colliders, collider);
}

static uint32_t gather_structure(Gathering *gathering, BodyId id, bool keeps_shapes) {
    Delta *delta = gathering->delta;
    const Realm *realm = gathering->realm;
    const BodyExtras *extras = realm_extras(realm, id);
    BodyProperties properties = body_properties(realm->world, id);
    uint32_t name = realm_body(realm, id)->name;
    DeltaStructure structure = {.is_static = properties.type == BODY_STATIC,
                                .ghost = body_options(realm->world, id).ghost,
                                .keeps_shapes = keeps_shapes,
                                .name = name == NONE ? NONE : name_index(delta, &realm->names[OBJECT_BODY], name),
                                .mass = properties.mass,
                                .centre = properties.centre_of_mass,
                                .user_data = {extras->user_data, extras->user_data_size},
                                .first_collider = delta->colliders.count,
                                .collider_count = properties.collider_count};
    structure.layer = name_index(delta, &realm->catalog.layers, properties.layer);
    for (uint32_t i = 0; i < structure.collider_count; i++)
        gather_collider(gathering, body_collider(realm->world, id, i), keeps_shapes);
    array_push(&delta->structures, structure);
    gathering->records += 1 + structure.collider_count;
    gathering->bytes += structure.user_data.size;
    return delta->structures.count - 1;
}

// Whether a replica at any stamp from the delta's own on has this body and its shapes.
static bool is_known(const Delta *delta, const LedgerEntry *entry) {
    if (entry->reshaped > delta->from) return false;
    if (!is_regional(&delta->to)) return true;
    return cells_overlap(entry->cells, delta->assumed) &&
           (entry->crossed <= delta->from ||
            (entry->crossed_before <= delta->from && cells_overlap(entry->cells_before, delta->assumed)));
}

// Of a slot with no body in the region: whether such a replica may think that it has one there.
static bool may_linger(const Delta *delta, const LedgerEntry *entry) {
    return delta->from && entry->crossed > delta->from &&
           (entry->crossed_before > delta->from || cells_overlap(entry->cells_before, delta->to.region));
}

static void gather_body(Gathering *gathering, const LedgerEntry *entry, uint32_t slot) {
    Delta *delta = gathering->delta;
    DeltaBody body = {.slot = slot, .gone = !cells_overlap(entry->cells, delta->to.region), .structure = NONE};
    if (!body.gone) {
        bool known = is_known(delta, entry);
        world_body_in_slot(gathering->realm->world, slot, &body.state);
        body.state.teleported = entry->teleported > delta->from;
        body.has_cells = is_regional(&delta->to) && (!known || entry->crossed > delta->from);
        body.cells = entry->cells;
        if (!known || entry->restructured > delta->from)
            body.structure = gather_structure(gathering, body.state.id, known);
    }
    array_push(&delta->bodies, body);
    gathering->records++;
}

// Whether bodies that have not changed may be new to the replica.
static bool region_has_grown(const Delta *delta) {
    return !cells_contain(delta->assumed, delta->to.region);
}

static void choose_slots(const Delta *delta, const Ledger *ledger, KeyArray *slots) {
    const LedgerEntry *entries = ledger->entries.items;
    Cells region = delta->to.region;
    for (uint32_t slot = entries[0].older; entries[slot].changed > delta->from; slot = entries[slot].older)
        if (cells_overlap(entries[slot].cells, region) || may_linger(delta, &entries[slot])) array_push(slots, slot);
    uint32_t end = region_has_grown(delta) ? ledger->entries.count : 0;
    for (uint32_t slot = 1; slot < end; slot++) {
        const LedgerEntry *entry = &entries[slot];
        if (entry->changed <= delta->from && cells_overlap(entry->cells, region) && !is_known(delta, entry))
            array_push(slots, slot);
    }
    KeyArray scratch = {0};
    sort_keys(slots, &scratch);
    array_free(&scratch);
}

static bool check_time(uint64_t needed, uint64_t time, Refusal *refusal) {
    return needed <= time || refuse(refusal, REFUSED_LIMIT, NULL,
                                    "so large a delta would make a tick late; pause the world, or ask with authority");
}

bool delta_refuse_size(Refusal *refusal) {
    return refuse(refusal, REFUSED_LIMIT, NULL, "a delta holds at most %d bytes; ask for a smaller `region`",
                  MAX_DELTA_SIZE);
}

static bool check_cost(const Gathering *gathering, uint64_t time, Refusal *refusal) {
    if (gathering->bytes > MAX_DELTA_SIZE) return delta_refuse_size(refusal);
    return check_time(gathering->records * RECORD_TIME + gathering->bytes * BYTE_TIME, time, refusal);
}

static void begin(Delta *delta, const Realm *realm, const Bookmark *since, Cells region) {
    const Ledger *ledger = realm->ledger;
    const WorldSettings *settings = world_settings(realm->world);
    *delta = (Delta){.to = {ledger->lineage, ledger->stamp, realm->catalog.edition, region},
                     .tick = ledger->tick,
                     .tick_rate = settings->tick_rate,
                     .time_scale = (float)realm->pace.time_scale,
                     .gravity = settings->gravity};
    directory_add(&delta->names, text_of("default"), 0);
    bool follows = since->lineage == ledger->lineage && since->stamp < ledger->stamp;
    if (!follows || is_regional(since) != is_regional(&delta->to)) return;
    delta->from = since->stamp;
    delta->assumed = cells_shared(since->region, region);
}

bool delta_gather(Delta *delta, Realm *realm, Bookmark since, Cells region, uint64_t time, Refusal *refusal) {
    if (!check_time((uint64_t)ledger_backlog(realm) * LOOK_TIME, time, refusal)) return false;
    const Ledger *ledger = ledger_update(realm);
    begin(delta, realm, &since, region);
    if (region_has_grown(delta) && !check_time((uint64_t)ledger->entries.count * LOOK_TIME, time, refusal))
        return false;
    Gathering gathering = {.delta = delta, .realm = realm};
    if (!delta->from || since.edition != delta->to.edition) gather_catalog(&gathering, delta->from ? since.edition : 0);
    KeyArray slots = {0};
    choose_slots(delta, ledger, &slots);
    array_reserve(&delta->bodies, slots.count);
    for (uint32_t i = 0; i < slots.count && check_cost(&gathering, time, refusal); i++)
        gather_body(&gathering, &ledger->entries.items[slots.items[i]], (uint32_t)slots.items[i]);
    array_free(&slots);
    map_free(&gathering.index_of_shape);
    return check_cost(&gathering, time, refusal);
}
