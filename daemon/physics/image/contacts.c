// The caches of pairs and their contacts. What the rules say of a pair is judged afresh.
#include "daemon/physics/image/parts.h"

// One for each pair, by slot.
#define PAIR(member, ...) COLUMN(Pair, #member, member, __VA_ARGS__)
static const ColumnForm pair_columns[] = {
    PAIR(collider_a, U32, ANY_NUMBER), PAIR(collider_b, U32, ANY_NUMBER), PAIR(due, F64, ANY_NUMBER),
    PAIR(cache, U32, ANY_NUMBER),      PAIR(met, BOOL, ANY_FLAG),         PAIR(passage, U8, RANGE(0, PASSAGE_DROPPING)),
};
const TableForm pair_table = {TABLE(Pair, "pairs", pair_columns, WORLD_MAX_PAIRS), .cache = true};
static const TableForm pair_slot_table = {ID_LIST("pair_slots"), .cache = true};
static const TableForm pair_order_table = {INDEX_LIST("pair_order"), .cache = true};
static const TableForm awake_pair_table = {INDEX_LIST("awake_pairs"), .cache = true};
static const TableForm awake_sensing_table = {INDEX_LIST("awake_sensings"), .cache = true};

// A pair's are together, the last in its list first.
#define CONTACT(member, ...) COLUMN(Contact, #member, member, __VA_ARGS__)
static const ColumnForm contact_columns[] = {
    CONTACT(pair, U32, ANY_NUMBER),    CONTACT(frame, F32, ANY_FINITE),
    CONTACT(anchors, F32, ANY_FINITE), CONTACT(points, F32, ANY_FINITE),
    CONTACT(grip, F32, ANY_FINITE),    CONTACT(point_count, U8, RANGE(1, MANIFOLD_POINTS)),
    CONTACT(material, U8, ANY_NUMBER),
};
const TableForm contact_table = {TABLE(Contact, "contacts", contact_columns, 1 << SLOT_BITS), .cache = true};
static const TableForm contact_slot_table = {ID_LIST("contact_slots"), .cache = true};

static const ColumnForm unsettled_columns[] = {{"bodies", 0, sizeof(uint64_t), CELL_U64, ANY_NUMBER}};
static const TableForm unsettled_table = {TABLE(uint64_t, "unsettled", unsettled_columns, NONE - 1), .cache = true};

void export_contacts(const World *world, Image *image) {
    Array(Pair) pairs = {0};
    Array(Contact) contacts = {0};
    KeyArray contact_ids = {0};
    EACH_SLOT(index, &world->pair_slots) {
        array_push(&pairs, *pair_at(world, index));
        uint32_t list[MESH_MANIFOLDS], count = 0;
        EACH_CONTACT(contact, world, pair_at(world, index)) list[count++] = contact;
        while (count-- > 0) {
            array_push(&contacts, *contact_at(world, list[count]));
            array_push(&contact_ids, slots_id(&world->contact_slots, list[count]));
        }
    }
    list_next_ids(&world->contact_slots, &contact_ids);
    image_put_array(image, &pair_table, &pairs);
    image_put_array(image, &contact_table, &contacts);
    image_put_array(image, &contact_slot_table, &contact_ids);
    export_slots(image, &pair_slot_table, &world->pair_slots);
    export_graph(image, &pair_order_table, &world->pair_graph);
    image_put(image, &awake_pair_table, world->awake_pairs.items, world->awake_pairs.count);
    image_put(image, &awake_sensing_table, world->awake_sensings.items, world->awake_sensings.count);
    image_put(image, &unsettled_table, world->unsettled.items, world->unsettled.count);
}

static bool have_touched(const World *world, const Pair *pair) {
    GRAPH_EACH_BETWEEN(end, &world->encounter_graph, pair->body_a, pair->body_b) {
        if (world->encounters.items[graph_edge(end)].sensor == NONE) return true;
    }
    return false;
}

// Returns what is wrong with it, or NULL.
static const char *add_pair(World *world, Pair pair) {
    if (!slots_in_use(&world->collider_slots, pair.collider_a) ||
        !slots_in_use(&world->collider_slots, pair.collider_b))
        return "there is no such collider";
    const Collider *a = collider_at(world, pair.collider_a), *b = collider_at(world, pair.collider_b);
    uint64_t key = pair_key(pair.collider_a, pair.collider_b);
    pair.body_a = a->body, pair.body_b = b->body;
    pair.first_contact = pair.awake = NONE;
    pair.relation = (uint8_t)filter_judge(world, a, b);
    bool solid = pair.relation == RELATION_SOLID;
    if (pair.relation == RELATION_NONE) return "the rules keep its colliders apart";
    if (map_get(&world->pair_indices, key) != NONE) return "its colliders already have a pair";
    if (collider_shape(world, a)->mesh || (solid && !body_is_dynamic(world, a->body)))
        return "its colliders are the wrong way round";
    if (solid && pair.met && !have_touched(world, &pair)) return "it has met, but its bodies have no encounter";
    uint32_t index = slots_take(&world->pair_slots);
    table_cover(&world->pairs, index);
    *pair_at(world, index) = pair;
    map_set(&world->pair_indices, key, index);
    graph_connect(&world->pair_graph, index, pair.body_a, pair.body_b);
    return NULL;
}

// Returns what is wrong with it, or NULL. Its link is made later.
static const char *add_contact(World *world, Contact contact) {
    if (!slots_in_use(&world->pair_slots, contact.pair)) return "there is no such pair";
    Pair *pair = pair_at(world, contact.pair);
    if (pair->relation != RELATION_SOLID) return "its pair is not solid";
    uint32_t others = 0;
    EACH_CONTACT(other, world, pair) others++;
    if (others == MESH_MANIFOLDS) return "its pair has too many";
    contact.next = pair->first_contact;
    pair->first_contact = slots_take(&world->contact_slots);
    table_cover(&world->contacts, pair->first_contact);
    *contact_at(world, pair->first_contact) = contact;
    return NULL;
}

static bool import_awake_pairs(const Import *import, const TableForm *form, bool solid, IndexArray *list) {
    const World *world = import->world;
    uint32_t count = 0;
    const uint32_t *pairs = image_get(import->image, form, &count);
    for (uint32_t i = 0; i < count; i++) {
        Pair *pair = slots_in_use(&world->pair_slots, pairs[i]) ? pair_at(world, pairs[i]) : NULL;
        if (!pair || (pair->relation == RELATION_SOLID) != solid || pair->awake != NONE)
            return image_refuse(import->image, form, i, "it is no pair of that kind, or is listed twice");
        pair->awake = i;
        array_push(list, pairs[i]);
    }
    EACH_SLOT(index, &world->pair_slots) {
        const Pair *pair = pair_at(world, index);
        bool moving = body_is_awake(world, pair->body_a) || body_is_awake(world, pair->body_b);
        bool listed = pair->awake != NONE;
        if ((pair->relation == RELATION_SOLID) == solid && (solid ? listed != moving : listed < moving))
            return image_refuse(import->image, form, NONE, "it disagrees with the bodies of the pair in slot %u",
                                index);
    }
    return image_is_sound(import->image);
}

static bool import_unsettled(const Import *import) {
    uint32_t count = 0;
    const uint64_t *keys = image_get(import->image, &unsettled_table, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (keys[i] >> 32 >= (uint32_t)keys[i] || (uint32_t)keys[i] >= import->world->bodies.count)
            return image_refuse(import->image, &unsettled_table, i, "there are no such bodies");
        array_push(&import->world->unsettled, keys[i]);
    }
    return image_is_sound(import->image);
}

bool import_contacts(const Import *import) {
    World *world = import->world;
    uint32_t pair_count = 0, contact_count = 0;
    const Pair *pairs = image_get(import->image, &pair_table, &pair_count);
    const Contact *contacts = image_get(import->image, &contact_table, &contact_count);
    if (!import_slots(import, &pair_slot_table, &world->pair_slots) ||
        !import_slots(import, &contact_slot_table, &world->contact_slots))
        return false;
    for (uint32_t i = 0; i < pair_count; i++) {
        const char *fault = add_pair(world, pairs[i]);
        if (fault) return image_refuse(import->image, &pair_table, i, "%s", fault);
    }
    for (uint32_t i = 0; i < contact_count; i++) {
        const char *fault = add_contact(world, contacts[i]);
        if (fault) return image_refuse(import->image, &contact_table, i, "%s", fault);
    }
    EACH_SLOT(body, &world->body_slots) pairs_review_needs(world, body);
    return import_graph(import, &pair_order_table, &world->pair_graph) &&
           import_awake_pairs(import, &awake_pair_table, true, &world->awake_pairs) &&
           import_awake_pairs(import, &awake_sensing_table, false, &world->awake_sensings) && import_unsettled(import);
}
