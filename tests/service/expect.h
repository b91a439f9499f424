// Comparing replies with JSON, and tables of refusals.
#pragma once

#include "tests/service/fixtures.h"

// Fails the test unless the reply has all that is in `json`, in which ' stands for ". A map may have more keys, and
// numbers may differ by a float's rounding.
void expect_within(Reply reply, const char *json);

typedef struct {
    const char *fields; // JSON, without the braces
    const char *code, *field;
} BadInput;

// Puts each one's fields between `before` and `after`, and expects the refusal, with `path` ahead of its field. None
// may change the main world.
void expect_refusals(Peer *peer, const char *method, const char *before, const char *after, const char *path,
                     const BadInput *inputs, size_t count);

// Steps the yard for half a second, and says whether its crate fell freely. Otherwise it must have stayed.
bool crate_falls(Peer *peer);
