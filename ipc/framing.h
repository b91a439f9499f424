// Finds where a MessagePack message ends, and bounds it, without allocating. Nothing from outside may reach msgpack-c
// before it has passed: that library allocates whatever a header claims.
#pragma once

#include <stddef.h>
#include <stdint.h>

// As deep as msgpack-c can go.
enum { FRAMING_MAX_DEPTH = 32 };

typedef struct {
    size_t bytes;
    size_t elements; // values and keys at every depth; each takes 24 bytes when decoded
    uint32_t depth;  // at most FRAMING_MAX_DEPTH
} FramingLimits;

#define FRAMING_DEFAULT_LIMITS ((FramingLimits){.bytes = 1 << 28, .elements = 1 << 25, .depth = FRAMING_MAX_DEPTH})

typedef enum {
    FRAMING_COMPLETE,
    FRAMING_INCOMPLETE,
    FRAMING_MALFORMED, // this and the rest are faults
    FRAMING_TRUNCATED, // the input ended within a message; never from framing_scan
    FRAMING_TOO_LONG,
    FRAMING_TOO_DEEP,
    FRAMING_TOO_MANY,
    FRAMING_NO_MEMORY, // never from framing_scan
} FramingStatus;

// The progress through one message. It starts as zeros, and framing_reset readies it for the next.
typedef struct {
    size_t size;     // bytes passed so far; the message's size once it is complete
    size_t elements; // claimed so far, the message itself aside
    uint32_t depth;
    uint32_t remaining[FRAMING_MAX_DEPTH]; // values yet to come in each open array or map
} Framing;

static inline void framing_reset(Framing *framing) {
    framing->size = framing->elements = framing->depth = 0;
}

// `bytes` is all that has arrived, from the message's first byte on. After FRAMING_INCOMPLETE, call it again with more:
// it goes on from where it stopped. A claim beyond the limits is refused at its header, before the data arrives.
FramingStatus framing_scan(Framing *framing, const FramingLimits *limits, const char *bytes, size_t size);

// The protocol's error code for a fault: "bad_request" or "limit".
const char *framing_code(FramingStatus fault);

// A sentence for the sender, which names the limit. Returns `text`.
const char *framing_explain(FramingStatus fault, const FramingLimits *limits, char *text, size_t size);
