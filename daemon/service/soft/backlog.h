// A realm's soft bodies that have no fabric, each with its order. A zeroed Backlog is empty.
#pragma once

#include "daemon/base/array.h"
#include "schemas/refusal.h"

struct Realm;
struct Order;
struct Fitting;

typedef struct {
    uint64_t body;
    struct Order *order;
} Unbuilt;

typedef struct {
    Array(Unbuilt) bodies; // oldest first
    uint32_t pending;      // the rest are refused
} Backlog;

// It takes a reference.
void backlog_add(Backlog *backlog, uint64_t body, struct Order *order);
// Returns NULL for any other body.
struct Order *backlog_find(const Backlog *backlog, uint64_t body);
// Any body is allowed.
void backlog_remove(Backlog *backlog, uint64_t body);
// The oldest that is pending, of which there is one.
Unbuilt backlog_next(const Backlog *backlog);

void backlog_copy(Backlog *to, const Backlog *from);
uint64_t backlog_hash(const Backlog *backlog, uint64_t hash);
size_t backlog_bytes(const Backlog *backlog);
void backlog_free(Backlog *backlog);

// These end a body's pending, raise its event, and note it on the tape. The first may yet refuse it, for its material.
void backlog_build(struct Realm *realm, uint64_t body, const struct Fitting *fitting);
void backlog_refuse(struct Realm *realm, uint64_t body, const Refusal *refusal);
void backlog_refuse_for(struct Realm *realm, uint64_t body, Text reason);
// As the first, with a build on this thread. If that is refused, it changes nothing and returns false.
bool backlog_build_here(struct Realm *realm, uint64_t body, Refusal *refusal);
