// A batch's entries, each read into the query that a single call would make.
#include "daemon/service/commands/query_batch.h"
#include "schemas/decode.h"
#include "schemas/tables.h"

static bool open_parts(BatchEntries *entries, const QueryParams *params, Refusal *refusal) {
    bool sights = entries->kind == BATCH_SIGHTS, overlaps = entries->kind == BATCH_OVERLAPS;
    const Value *starts = sights ? &params->from_points : overlaps ? &params->positions : &params->origins;
    const struct {
        const Value *given;
        const SchemaType *type;
        const char *field;
    } parts[ENTRY_PARTS] = {
        [ENTRY_START] = {starts, &type_position,
                         sights     ? "from_points"
                         : overlaps ? "positions"
                                    : "origins"},
        [ENTRY_DIRECTION] = {&params->directions, &schema_query_direction, "directions"},
        [ENTRY_REACH] = {&params->max_distances, &schema_query_distance, "max_distances"},
        [ENTRY_ROTATION] = {&params->rotations, &type_rotation, "rotations"},
        [ENTRY_FRAME] = {sights ? &params->a_bodies : &params->frames, &type_reference, sights ? "a_bodies" : "frames"},
        [ENTRY_END] = {&params->to_points, &type_position, "to_points"},
        [ENTRY_END_FRAME] = {&params->b_bodies, &type_reference, "b_bodies"},
    };
    for (int part = 0; part < ENTRY_PARTS; part++)
        if (!entries_open(&entries->parts[part], parts[part].given, parts[part].type, parts[part].field, refusal))
            return false;
    return true;
}

// `leader` is the first array that has not just one item, or NULL.
static bool agrees(const Entries *array, const Entries **leader, Refusal *refusal) {
    if (!array->object || array->count == 1) return true;
    if (array->count > MAX_QUERY_BATCH)
        return refuse(refusal, REFUSED_LIMIT, array->field, "a batch has at most %d entries, not %u", MAX_QUERY_BATCH,
                      array->count);
    if (!*leader) *leader = array;
    return array->count == (*leader)->count ||
           refuse(refusal, REFUSED_INVALID, array->field,
                  "has %u entries, but `%s` has %u; packed, points are float64 and other numbers float32", array->count,
                  (*leader)->field, (*leader)->count);
}

static bool is_packed(const Entries *array) {
    return array->object && array->object->type != MSGPACK_OBJECT_ARRAY;
}

static bool divide_excludes(BatchEntries *entries, Refusal *refusal) {
    uint32_t ids = entries->excludes.count;
    entries->exclude_width = entries->count ? ids / entries->count : 0;
    if (entries->exclude_width * entries->count != ids)
        return refuse(refusal, REFUSED_INVALID, "excludes",
                      "must have equally many ids for each of the %u entries, not %u in all", entries->count, ids);
    return entries->exclude_width <= MAX_ENTRY_EXCLUDED ||
           refuse(refusal, REFUSED_LIMIT, "excludes", "may have at most %d ids an entry", MAX_ENTRY_EXCLUDED);
}

bool batch_entries_open(BatchEntries *entries, BatchKind kind, const QueryParams *params, Refusal *refusal) {
    *entries = (BatchEntries){kind, .max_distance = params->max_distance.number};
    if (kind == BATCH_SIGHTS && !params->a_bodies.given && !params->from_points.given)
        return refuse(refusal, REFUSED_INVALID, "from_points", "is needed without `a_bodies`");
    if (kind == BATCH_SIGHTS && !params->b_bodies.given && !params->to_points.given)
        return refuse(refusal, REFUSED_INVALID, "to_points", "is needed without `b_bodies`");
    if (!open_parts(entries, params, refusal) ||
        !entries_open(&entries->excludes, &params->excludes, &type_reference, "excludes", refusal))
        return false;
    const Entries *leader = NULL;
    for (int part = 0; part < ENTRY_PARTS; part++)
        if (!agrees(&entries->parts[part], &leader, refusal)) return false;
    if (!is_packed(&entries->excludes) && !agrees(&entries->excludes, &leader, refusal)) return false;
    entries->count = leader ? leader->count : 1;
    return !is_packed(&entries->excludes) || divide_excludes(entries, refusal);
}

// An id need not exist, since its body may go while the batch is under way.
static bool exclude(const Realm *realm, Reference reference, BodyList *excluded, Refusal *refusal) {
    if (reference.name.data) return terms_exclude(realm, reference, excluded, refusal);
    if (reference.id) array_push(excluded, reference.id);
    return true;
}

// An entry's item is a list, a lone reference or nil.
static bool exclude_listed(const Realm *realm, const msgpack_object *item, BodyList *excluded, Refusal *refusal) {
    bool is_list = item->type == MSGPACK_OBJECT_ARRAY;
    uint32_t count = is_list ? item->via.array.size : item->type != MSGPACK_OBJECT_NIL;
    if (count > MAX_ENTRY_EXCLUDED)
        return refuse(refusal, REFUSED_LIMIT, NULL, "may have at most %d items", MAX_ENTRY_EXCLUDED);
    for (uint32_t i = 0; i < count; i++) {
        Value value;
        if (!decode_leaf(&type_reference, is_list ? &item->via.array.ptr[i] : item, &value, refusal) ||
            !exclude(realm, value.reference, excluded, refusal))
            return is_list && refusal_at(refusal, i);
    }
    return true;
}

static bool read_excluded(const BatchEntries *entries, uint32_t index, const Realm *realm, BodyList *excluded,
                          Refusal *refusal) {
    const Entries *excludes = &entries->excludes;
    excluded->count = 0;
    if (excludes->object && !is_packed(excludes))
        return exclude_listed(realm, &excludes->object->via.array.ptr[excludes->count == 1 ? 0 : index], excluded,
                              refusal) ||
               entries_blame(excludes, index, refusal);
    for (uint32_t i = 0; i < entries->exclude_width; i++) {
        Value value;
        if (!entries_read(excludes, index * entries->exclude_width + i, &value, refusal) ||
            !exclude(realm, value.reference, excluded, refusal))
            return false;
    }
    return true;
}

static bool find_frame(const Realm *realm, const Entries *array, uint32_t index, Reference reference, BodyId *id,
                       Refusal *refusal) {
    *id = 0;
    if (!reference.name.data && !reference.id) return true;
    return realm_find(realm, OBJECT_BODY, reference, NULL, id, refusal) || entries_blame(array, index, refusal);
}

static bool read_parts(const BatchEntries *entries, uint32_t index, Entry *entry, Refusal *refusal) {
    if (!entry->has_shared) {
        entry->values[ENTRY_REACH].number = entries->max_distance;
        entry->values[ENTRY_ROTATION].numbers[3] = 1;
    }
    for (int part = 0; part < ENTRY_PARTS; part++) {
        const Entries *array = &entries->parts[part];
        bool changes = array->count > 1 || !entry->has_shared;
        if (changes && !entries_read(array, index, &entry->values[part], refusal)) return false;
    }
    entry->has_shared = true;
    return true;
}

bool batch_entries_read(const BatchEntries *entries, uint32_t index, const Realm *realm, Entry *entry, Query *query,
                        Refusal *refusal) {
    static const QueryKind kinds[] = {
        [BATCH_RAYS] = QUERY_RAY, [BATCH_SWEEPS] = QUERY_SWEEP, [BATCH_OVERLAPS] = QUERY_OVERLAP};
    const Entries *parts = entries->parts;
    const Value *values = entry->values;
    if (!read_parts(entries, index, entry, refusal)) return false;
    BodyId frame, end_frame;
    if (!find_frame(realm, &parts[ENTRY_FRAME], index, values[ENTRY_FRAME].reference, &frame, refusal) ||
        !find_frame(realm, &parts[ENTRY_END_FRAME], index, values[ENTRY_END_FRAME].reference, &end_frame, refusal))
        return false;
    Position start = value_position(&values[ENTRY_START]);
    if (entries->kind == BATCH_SIGHTS) {
        *query = query_between(realm->world, frame, start, end_frame, value_position(&values[ENTRY_END]), &(double){0});
    } else {
        Ray ray = {start, value_vec(&values[ENTRY_DIRECTION]), (float)values[ENTRY_REACH].number};
        *query = (Query){kinds[entries->kind], ray, NULL, value_quat(&values[ENTRY_ROTATION]), false, {0, 0}};
        if (frame) *query = query_from_frame(realm->world, frame, *query);
    }
    return read_excluded(entries, index, realm, &entry->excluded, refusal);
}
