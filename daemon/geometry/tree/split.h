// Building from the top down: boxes are shared among a node's children by the surface area heuristic.
#pragma once

#include "daemon/geometry/tree/node.h"

// A box with a label below 2^28. The label rides in a fourth lane, as the low bits of an ordinary float.
typedef Span Piece;

static inline Piece piece_make(Span span, uint32_t label) {
    QuadInt low = (QuadInt)span.low;
    low[3] = (int32_t)(label | 0x40000000U);
    return (Piece){(Quad)low, span.high};
}

static inline uint32_t piece_label(const Piece *piece) {
    return (uint32_t)((QuadInt)piece->low)[3] & ~0x40000000U;
}

// A run of pieces that will be one subtree.
typedef struct {
    Span span;
    Piece *pieces;
    uint32_t count;
    uint32_t levels; // of nodes that the subtree may have
} Bunch;

// The most levels of nodes that are built over so many pieces.
static inline uint32_t split_levels(uint32_t count) {
    return 35 - (uint32_t)__builtin_clz(count | 1);
}

Bunch bunch_make(Piece *pieces, uint32_t count);

// Reorders the pieces into up to NODE_WIDTH bunches, and returns how many. No bunch of `unit` pieces or fewer is
// divided, and sizes that are multiples of four are favoured, since they fill their nodes.
uint32_t bunch_split(const Bunch *whole, uint32_t unit, Bunch parts[NODE_WIDTH]);
