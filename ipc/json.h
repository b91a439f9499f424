// JSON text to MessagePack and back.
#pragma once

#include <msgpack.h>
#include <stdbool.h>

typedef struct {
    int line, column;  // from 1; both 0 if the fault has no place
    char message[256]; // begins "line 3, column 7: " if it has one. Safe for a terminal.
} JsonError;

// Appends one JSON value of any type to `out`, which is unchanged on failure. The text is UTF-8, with or without a BOM;
// UTF-16 and duplicate keys are refused. Integers are kept exactly from -2^63 to 2^64 - 1, and every other number
// becomes a float64. Nesting is limited to FRAMING_MAX_DEPTH.
bool json_to_msgpack(const char *text, size_t size, msgpack_sbuffer *out, JsonError *error);

typedef enum {
    JSON_STYLE_LINE,     // all on one line
    JSON_STYLE_INDENTED, // a line for each member, but arrays of plain values stay on one
} JsonStyle;

// Returns text without a final newline, for the caller to free, or NULL if memory has run out. A bin becomes base64, a
// number that is not finite becomes null, and a broken UTF-8 sequence U+FFFD. Control characters are escaped.
char *json_from_msgpack(const msgpack_object *value, JsonStyle style);

enum { JSON_NUMBER_SIZE = 32 };

// The shortest text that reads back as the same number, such as "0.1", "2.0" or "1e-07". They return `text`.
const char *json_format_double(double number, char text[JSON_NUMBER_SIZE]);
const char *json_format_float(float number, char text[JSON_NUMBER_SIZE]);
