// Folding records into a hash.
#pragma once

#include "daemon/base/map.h"

// For a value without padding.
#define FOLD(hash, ...) ((hash) = hash_bytes(hash, &(__VA_ARGS__), sizeof(__VA_ARGS__)))

// For the members of a struct from `first` to `last`, with no padding between them.
#define FOLD_SPAN(hash, record, first, last)                                                                           \
    ((hash) = hash_bytes(hash, &(record)->first,                                                                       \
                         (size_t)((const char *)&(record)->last - (const char *)&(record)->first) +                    \
                             sizeof((record)->last)))
