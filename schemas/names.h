// Names that came from a user: checking them, quoting them, and guessing what a typo meant.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Lent bytes, with no terminator.
typedef struct {
    const char *data;
    uint32_t size;
} Text;

static inline Text text_of(const char *string) {
    return (Text){string, (uint32_t)strlen(string)};
}

static inline bool text_equal(Text a, Text b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

bool utf8_is_valid(Text text);
// UTF-8 without control characters, and so safe to print.
bool name_is_printable(Text text);

typedef struct {
    char string[128];
} Escaped;

// Any bytes as printable UTF-8, cut short with "..." if long: `printf("%s", name_escape(name).string)`.
Escaped name_escape(Text text);

// A search for the name that a typo meant. Offer it each candidate in turn; its total work is bounded, and
// `nearest_offer` returns false once that is spent.
typedef struct {
    Text typo;
    Text best; // its data is NULL while nothing is near enough
    uint32_t distance;
    uint32_t work_left;
} Nearest;

Nearest nearest_begin(Text typo);
bool nearest_offer(Nearest *nearest, Text candidate);

typedef struct {
    char string[160];
} Suggestion;

// `; did you mean "crate"?`, or nothing, to end a message with.
Suggestion nearest_suggestion(const Nearest *nearest);
