// What single queries and batches share: the filter, the shape, and the bounds on their work.
#pragma once

#include "daemon/service/command.h"

// In the engine's units of work, which take about WORK_NANOSECONDS each.
enum {
    AUTHORITY_QUERY_WORK = 2000000,
    LESSER_QUERY_WORK = 100000,
    BATCH_WORK = 200000000,
    WORK_NANOSECONDS = 25,
};

typedef Array(BodyId) BodyList;

// For qsort and bsearch.
int body_ids_rising(const void *a, const void *b);

// It holds nothing that an edit of the world could spoil.
typedef struct {
    QueryFilter filter;
    BodyList excluded;
    Shape *shape; // with a reference of its own, or NULL
    uint64_t work_limit;
} QueryTerms;

// Free them whether or not this succeeds.
bool terms_read(QueryTerms *terms, const Call *call, const QueryParams *params);
void terms_free(QueryTerms *terms);

// Appends a body or, for a name that no body has, a rig's bodies.
bool terms_exclude(const Realm *realm, Reference reference, BodyList *excluded, Refusal *refusal);

bool terms_refuse_work(const QueryTerms *terms, Refusal *refusal);
