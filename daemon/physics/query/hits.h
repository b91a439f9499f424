// Keeping the first few of many hits. While a search runs, a hit's `collider` is an index into the world's colliders
// or SOFT_HIT with a hub, and a list that is full is a heap with its last hit on top.
#pragma once

#include "daemon/physics/api/query.h"

#define SOFT_HIT 0x80000000U

static inline bool hits_full(const QueryHits *hits) {
    return hits->count == hits->room;
}

// The list has some room.
void hits_offer(QueryHits *hits, const QueryHit *hit);

// A ray through an edge crosses each triangle that shares it. If the list has a hit on the same collider at the same
// distance, this keeps the one with the lower triangle, and returns true.
bool hits_merge(QueryHits *hits, const QueryHit *hit);

void hits_sort(QueryHits *hits);
