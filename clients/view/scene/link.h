// Calls to the daemon, written as JSON and answered as MessagePack values.
#pragma once

#include "clients/c/atoll.h"
#include "clients/ctl/datum.h"
#include "daemon/base/vec.h"

typedef struct {
    AtollClient *client;
    msgpack_zone *zone; // holds the results, until link_forget
    AtollError error;   // of the last call; its status is ATOLL_OK if that was done
    bool broken;        // the daemon has gone or is silent; calls fail at once
    uint64_t serials;   // that have been given to meshes
} Link;

// `params` is a printf format for the members of a JSON object, without its braces, in which ' stands for ". Texts go
// through link_quote. `world` may be NULL. A failure gives nil.
__attribute__((format(printf, 4, 5))) Datum link_call(Link *link, const char *world, const char *method,
                                                      const char *params, ...);

static inline bool link_failed(const Link *link) {
    return link->error.status != ATOLL_OK;
}

// NULL if the last call was done, and otherwise why not.
static inline const char *link_outcome(const Link *link) {
    return link_failed(link) ? link->error.message : NULL;
}

// Notes how a call of libatoll's own went, which was given `&link->error`. Returns whether it was done.
bool link_check(Link *link, AtollStatus status);

// Values as JSON. These last as results do.
const char *link_quote(Link *link, const char *text);
const char *link_position(Link *link, Position position);
const char *link_vector(Link *link, Vec3 vector);

void link_forget(Link *link);

// When to repeat calls that began at `began`, by clock_now: `least` seconds after `now`, or later, so that they take no
// more than `share` of the time. A busy daemon answers only between its steps.
double link_next_turn(double now, int64_t began, double least, double share);

// Fields of a result, which are zero if absent.
uint64_t field_integer(Datum map, const char *key);
float field_number(Datum map, const char *key);
bool field_flag(Datum map, const char *key);
bool field_is(Datum map, const char *key, const char *text);
AtollBytes field_bytes(Datum map, const char *key);
// Appends a `bin` to an Array of whatever it holds.
#define field_append(array, map, key)                                                                                  \
    do {                                                                                                               \
        AtollBytes piece = field_bytes(map, key);                                                                      \
        uint32_t start = (array)->count, added = (uint32_t)(piece.size / sizeof *(array)->items);                      \
        array_resize(array, start + added);                                                                            \
        if (added > 0) memcpy((array)->items + start, piece.data, added * sizeof *(array)->items);                     \
    } while (0)

Position datum_as_position(Datum list);
Vec3 datum_as_vector(Datum list);
Quat datum_as_rotation(Datum list);
