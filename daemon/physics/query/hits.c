#include "daemon/physics/query/hits.h"

static bool precedes(const QueryHit *a, const QueryHit *b) {
    if (a->distance != b->distance) return a->distance < b->distance;
    return a->body != b->body ? a->body < b->body : a->collider < b->collider;
}

// Puts a hit into the heap below a gap.
static void sink(QueryHit *heap, uint32_t count, uint32_t gap, QueryHit hit) {
    for (uint32_t child; (child = 2 * gap + 1) < count; gap = child) {
        child += child + 1 < count && precedes(&heap[child], &heap[child + 1]);
        if (!precedes(&hit, &heap[child])) break;
        heap[gap] = heap[child];
    }
    heap[gap] = hit;
}

static void make_heap(QueryHits *hits) {
    for (uint32_t i = hits->count / 2; i-- > 0;) sink(hits->items, hits->count, i, hits->items[i]);
}

void hits_offer(QueryHits *hits, const QueryHit *hit) {
    if (!hits_full(hits)) {
        hits->items[hits->count++] = *hit;
        if (hits_full(hits)) make_heap(hits);
    } else if (precedes(hit, hits->items)) {
        sink(hits->items, hits->count, 0, *hit);
    }
}

bool hits_merge(QueryHits *hits, const QueryHit *hit) {
    for (QueryHit *kept = hits->items; kept < hits->items + hits->count; kept++) {
        if (kept->distance != hit->distance || kept->collider != hit->collider) continue;
        if (hit->triangle < kept->triangle) *kept = *hit;
        return true;
    }
    return false;
}

void hits_sort(QueryHits *hits) {
    if (!hits_full(hits)) make_heap(hits);
    for (uint32_t left = hits->count; left-- > 1;) {
        QueryHit displaced = hits->items[left];
        hits->items[left] = hits->items[0];
        sink(hits->items, left, 0, displaced);
    }
}
