#include "daemon/geometry/tree/split.h"

enum { MOST_BINS = 16 };

static Bunch bunch_over(Piece *pieces, uint32_t count, uint32_t levels) {
    Span span = SPAN_EMPTY;
    for (uint32_t i = 0; i < count; i++) span = span_union(pieces[i], span);
    return (Bunch){span, pieces, count, levels};
}

Bunch bunch_make(Piece *pieces, uint32_t count) {
    return bunch_over(pieces, count, split_levels(count));
}

static void cut_at(Bunch *first, Bunch *second, uint32_t count) {
    *second = bunch_over(first->pieces + count, first->count - count, first->levels);
    *first = bunch_over(first->pieces, count, first->levels);
}

// One step of a partition without branches.
static inline uint32_t move_forward_if(Piece *pieces, uint32_t index, uint32_t front, bool wanted) {
    Piece piece = pieces[index];
    pieces[index] = pieces[front];
    pieces[front] = piece;
    return front + wanted;
}

// Equal slices of the axis along which the pieces' centres spread most.
typedef struct {
    int axis, count;
    float start, scale;
} Bins;

static Bins choose_bins(const Bunch *bunch) {
    Span centres = SPAN_EMPTY;
    for (uint32_t i = 0; i < bunch->count; i++) {
        Quad centre = bunch->pieces[i].low + bunch->pieces[i].high;
        centres = span_union((Span){centre, centre}, centres);
    }
    Quad spread = centres.high - centres.low;
    int axis = spread[1] > spread[0], count = bunch->count > 64 ? MOST_BINS : bunch->count > 12 ? 8 : 4;
    if (spread[2] > spread[axis]) axis = 2;
    return (Bins){axis, count, centres.low[axis], (float)count * 0.9999F / spread[axis]};
}

static inline int bin_of(const Bins *bins, const Piece *piece) {
    float along = (piece->low[bins->axis] + piece->high[bins->axis] - bins->start) * bins->scale;
    return (int)float_min(along, (float)(bins->count - 1));
}

static float cost_of(Span span, uint32_t count) {
    return span_area(span) * (float)((count + 3) & ~3U);
}

// Fails if the centres cannot be told apart.
static bool cut_by_place(Bunch *first, Bunch *second) {
    Bins bins = choose_bins(first);
    Piece *pieces = first->pieces;
    Span spans[MOST_BINS], above[MOST_BINS];
    uint32_t counts[MOST_BINS] = {0}, total = first->count;
    for (int bin = 0; bin < bins.count; bin++) spans[bin] = SPAN_EMPTY;
    for (uint32_t i = 0; i < total; i++) {
        int bin = bin_of(&bins, &pieces[i]);
        spans[bin] = span_union(spans[bin], pieces[i]);
        counts[bin]++;
    }
    Span running = SPAN_EMPTY;
    for (int bin = bins.count - 1; bin > 0; bin--) above[bin] = running = span_union(running, spans[bin]);

    int best = 0;
    float least = INFINITY;
    running = SPAN_EMPTY;
    for (uint32_t bin = 1, below = 0; bin < (uint32_t)bins.count; bin++) {
        spans[bin - 1] = running = span_union(running, spans[bin - 1]);
        below += counts[bin - 1];
        // An empty side has an infinite area and no count, and so a cost that is not a number.
        float cost = cost_of(running, below) + cost_of(above[bin], total - below);
        best = cost < least ? (int)bin : best;
        least = float_min(cost, least);
    }
    if (best == 0) return false;

    uint32_t front = 0;
    for (uint32_t i = 0; i < total; i++) front = move_forward_if(pieces, i, front, bin_of(&bins, &pieces[i]) < best);
    *second = (Bunch){above[best], pieces + front, total - front, first->levels};
    *first = (Bunch){spans[best - 1], pieces, front, first->levels};
    return true;
}

// A few giants, such as a floor, would swell every node above them, so they are kept near the root.
static bool cut_off_giants(Bunch *first, Bunch *second) {
    float giant = span_area(first->span) / 4;
    uint32_t giants = 0;
    for (uint32_t i = 0; i < first->count; i++) giants += span_area(first->pieces[i]) > giant;
    if (giants == 0 || giants > first->count / 8) return false;
    for (uint32_t i = 0, front = 0; i < first->count; i++)
        front = move_forward_if(first->pieces, i, front, span_area(first->pieces[i]) > giant);
    cut_at(first, second, giants);
    return true;
}

static void cut(Bunch *first, Bunch *second) {
    Bunch whole = *first;
    if (whole.count == 2 || !cut_by_place(first, second)) {
        cut_at(first, second, whole.count / 2);
        return;
    }
    float larger = float_max(span_area(first->span), span_area(second->span));
    if (whole.count > 16 && larger > 0.9F * span_area(whole.span) && cut_off_giants(&whole, second)) *first = whole;
}

// For when only even shares can keep within the levels that are left.
static uint32_t split_evenly(const Bunch *whole, Bunch parts[NODE_WIDTH]) {
    uint32_t count = whole->count < NODE_WIDTH ? whole->count : NODE_WIDTH;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t start = whole->count * i / count, end = whole->count * (i + 1) / count;
        parts[i] = bunch_over(whole->pieces + start, end - start, whole->levels - 1);
    }
    return count;
}

uint32_t bunch_split(const Bunch *whole, uint32_t unit, Bunch parts[NODE_WIDTH]) {
    if (whole->count <= NODE_WIDTH || whole->count > (uint64_t)1 << 2 * (whole->levels - 1))
        return split_evenly(whole, parts);
    parts[0] = *whole;
    parts[0].levels--;
    for (uint32_t count = 1; count < NODE_WIDTH; count++) {
        uint32_t chosen = NONE;
        float most = -1;
        for (uint32_t i = 0; i < count; i++) {
            // A bunch that fits one node is divided only if its pieces can all be children here.
            uint32_t size = parts[i].count;
            if (size <= unit || (size <= NODE_WIDTH && size - 1 > NODE_WIDTH - count)) continue;
            float cost = cost_of(parts[i].span, size);
            if (chosen == NONE || cost > most) chosen = i, most = cost;
        }
        if (chosen == NONE) return count;
        cut(&parts[chosen], &parts[count]);
    }
    return NODE_WIDTH;
}
