// What several tables need: lists of ids and indices, and the orders of slots and graphs.
#include "daemon/physics/image/parts.h"

#include <inttypes.h>

const ColumnForm id_columns[] = {{"id", 0, sizeof(uint64_t), CELL_U64, ANY_ID}};
const ColumnForm index_columns[] = {{"index", 0, sizeof(uint32_t), CELL_U32, ANY_NUMBER}};

void list_next_ids(const Slots *slots, KeyArray *ids) {
    for (uint32_t i = 0; i < slots->spare.count; i++) array_push(ids, slots_id(slots, slots_coming(slots, i)));
}

void export_slots(Image *image, const TableForm *form, const Slots *slots) {
    KeyArray ids = {0};
    EACH_SLOT(index, slots) array_push(&ids, slots_id(slots, index));
    list_next_ids(slots, &ids);
    image_put_array(image, form, &ids);
}

static bool plan(Image *image, const TableForm *form, Slots *slots, const uint64_t *ids, uint32_t count) {
    return image_is_sound(image) &&
           (slots_plan(slots, ids, count) || image_refuse(image, form, NONE, "its ids are repeated, or out of range"));
}

bool import_slots(const Import *import, const TableForm *form, Slots *slots) {
    if (!import->caches) return true;
    uint32_t count = 0;
    const uint64_t *ids = image_get(import->image, form, &count);
    return plan(import->image, form, slots, ids, count);
}

bool import_ids(const Import *import, const TableForm *form, const void *rows, uint32_t count, const TableForm *next,
                Slots *slots) {
    uint32_t more = 0;
    const uint64_t *coming = image_get(import->image, next, &more);
    if (count + more > form->most_rows) return image_refuse(import->image, next, NONE, "has too many rows");
    uint64_t *ids = image_allocate(import->image, count + more, sizeof *ids);
    for (size_t i = 0; i < count; i++) memcpy(&ids[i], (const char *)rows + i * form->row_size, sizeof *ids);
    memcpy(ids + count, coming, more * sizeof *ids);
    return plan(import->image, form, slots, ids, count + more);
}

static IndexArray list_ends(const Graph *graph) {
    IndexArray ends = {0};
    for (uint32_t node = 0; node < graph->first.count; node++)
        GRAPH_EACH(end, graph, node) array_push(&ends, end);
    return ends;
}

void export_graph(Image *image, const TableForm *form, const Graph *graph) {
    IndexArray ends = list_ends(graph);
    image_put_array(image, form, &ends);
}

bool import_graph(const Import *import, const TableForm *form, Graph *graph) {
    if (!import->caches) return true;
    bool *connected = image_allocate(import->image, graph->ends.count, sizeof *connected);
    IndexArray present = list_ends(graph);
    for (uint32_t i = 0; i < present.count; i++) connected[present.items[i]] = true;
    array_free(&present);
    uint32_t count = 0;
    const uint32_t *ends = image_get(import->image, form, &count);
    for (uint32_t i = count; i-- > 0;) {
        if (ends[i] >= graph->ends.count || !connected[ends[i]])
            return image_refuse(import->image, form, i, "there is no such end");
        graph_bring_forward(graph, ends[i]);
    }
    return image_is_sound(import->image);
}

uint32_t import_body(const Import *import, const TableForm *form, uint32_t row, BodyId id) {
    if (body_exists(import->world, id)) return slot_of_id(id);
    image_refuse(import->image, form, row, "there is no body with id %" PRIu64, id);
    return 0;
}
