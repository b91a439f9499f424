// Jansson does not write this, as it has neither unsigned integers nor a precision for each number.
#include "ipc/json.h"

#include "ipc/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Turns printf's "%g" into JSON: a point whatever the locale, and a fraction to show that it is no integer.
static const char *number_tidy(const char *printed, char text[JSON_NUMBER_SIZE]) {
    size_t length = 0;
    bool integral = true;
    for (; *printed; printed++) {
        bool point = !strchr("0123456789+-e", *printed);
        if (!point) text[length++] = *printed;
        if (point && integral) text[length++] = '.';
        if (point || *printed == 'e') integral = false;
    }
    snprintf(text + length, JSON_NUMBER_SIZE - length, "%s", integral ? ".0" : "");
    return text;
}

// "%g" drops trailing zeros, so a normal number with a short form shows it at the precision that always survives.
static const char *number_format(double number, bool single, char text[JSON_NUMBER_SIZE]) {
    if (!isfinite(number)) return memcpy(text, "null", sizeof "null");
    char printed[JSON_NUMBER_SIZE];
    int digits = fabs(number) < (single ? FLT_MIN : DBL_MIN) ? 1 : single ? FLT_DIG : DBL_DIG;
    for (; digits <= DBL_DECIMAL_DIG; digits++) {
        if (snprintf(printed, sizeof printed, "%.*g", digits, number) >= JSON_NUMBER_SIZE) break;
        double read = strtod(printed, NULL);
        if (single ? (float)read == (float)number : read == number) break;
    }
    return number_tidy(printed, text);
}

const char *json_format_double(double number, char text[JSON_NUMBER_SIZE]) {
    return number_format(number, false, text);
}

const char *json_format_float(float number, char text[JSON_NUMBER_SIZE]) {
    return number_format(number, true, text);
}

static void write_string(FILE *out, const char *text, size_t length) {
    static const char escaped[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    fputc('"', out);
    for (size_t at = 0; at < length;) {
        uint32_t character = 0xfffd;
        size_t size = text_decode(text + at, length - at, &character);
        const char *special = memchr(escaped, text[at], sizeof escaped - 1);
        if (special)
            fprintf(out, "\\%c", letters[special - escaped]);
        else if (size == 0 || text_is_control(character))
            fprintf(out, "\\u%04x", character);
        else
            fwrite(text + at, 1, size, out);
        at += size > 0 ? size : 1;
    }
    fputc('"', out);
}

static void write_base64(FILE *out, const char *bytes, size_t size) {
    enum { GROUPS = 256, PIECE = 3 * GROUPS };
    char text[4 * GROUPS];
    fputc('"', out);
    for (size_t at = 0; at < size; at += PIECE) {
        size_t piece = size - at < PIECE ? size - at : PIECE;
        base64_encode(bytes + at, piece, text);
        fwrite(text, 1, base64_length(piece), out);
    }
    fputc('"', out);
}

static bool is_container(const msgpack_object *value) {
    return value->type == MSGPACK_OBJECT_ARRAY || value->type == MSGPACK_OBJECT_MAP;
}

// An `indent` of ONE_LINE keeps a value and all within it on one line.
enum { ONE_LINE = -1, INDENT_STEP = 2 };

static void write_value(FILE *out, const msgpack_object *value, int indent);

static int deeper(int indent) {
    return indent == ONE_LINE ? ONE_LINE : indent + INDENT_STEP;
}

static void write_gap(FILE *out, uint32_t index, int indent) {
    if (index > 0) fputs(indent == ONE_LINE ? ", " : ",", out);
    if (indent != ONE_LINE) fprintf(out, "\n%*s", indent, "");
}

static void write_array(FILE *out, msgpack_object_array array, int indent) {
    bool plain = true;
    for (uint32_t index = 0; index < array.size; index++) plain &= !is_container(&array.ptr[index]);
    if (plain) indent = ONE_LINE;
    fputc('[', out);
    for (uint32_t index = 0; index < array.size; index++) {
        write_gap(out, index, deeper(indent));
        write_value(out, &array.ptr[index], deeper(indent));
    }
    write_gap(out, 0, indent);
    fputc(']', out);
}

// JSON's keys are strings, so a number, a boolean or nil is put in quotes, and a container is only hinted at.
static void write_key(FILE *out, const msgpack_object *key) {
    bool quoted = key->type == MSGPACK_OBJECT_STR || key->type == MSGPACK_OBJECT_BIN || key->type == MSGPACK_OBJECT_EXT;
    if (!quoted) fputc('"', out);
    if (is_container(key))
        fputs("...", out);
    else
        write_value(out, key, ONE_LINE);
    fputs(quoted ? ": " : "\": ", out);
}

static void write_map(FILE *out, msgpack_object_map map, int indent) {
    fputc('{', out);
    for (uint32_t index = 0; index < map.size; index++) {
        write_gap(out, index, deeper(indent));
        write_key(out, &map.ptr[index].key);
        write_value(out, &map.ptr[index].val, deeper(indent));
    }
    if (map.size > 0) write_gap(out, 0, indent);
    fputc('}', out);
}

static void write_value(FILE *out, const msgpack_object *value, int indent) {
    char number[JSON_NUMBER_SIZE];
    switch (value->type) {
    case MSGPACK_OBJECT_NIL: fputs("null", out); break;
    case MSGPACK_OBJECT_BOOLEAN: fputs(value->via.boolean ? "true" : "false", out); break;
    case MSGPACK_OBJECT_POSITIVE_INTEGER: fprintf(out, "%" PRIu64, value->via.u64); break;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: fprintf(out, "%" PRId64, value->via.i64); break;
    case MSGPACK_OBJECT_FLOAT32: fputs(json_format_float((float)value->via.f64, number), out); break;
    case MSGPACK_OBJECT_FLOAT64: fputs(json_format_double(value->via.f64, number), out); break;
    case MSGPACK_OBJECT_STR: write_string(out, value->via.str.ptr, value->via.str.size); break;
    case MSGPACK_OBJECT_BIN: write_base64(out, value->via.bin.ptr, value->via.bin.size); break;
    case MSGPACK_OBJECT_EXT: write_base64(out, value->via.ext.ptr, value->via.ext.size); break;
    case MSGPACK_OBJECT_ARRAY: write_array(out, value->via.array, indent); break;
    case MSGPACK_OBJECT_MAP: write_map(out, value->via.map, indent); break;
    }
}

char *json_from_msgpack(const msgpack_object *value, JsonStyle style) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) return NULL;
    write_value(out, value, style == JSON_STYLE_LINE ? ONE_LINE : 0);
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed) return text;
    free(text);
    return NULL;
}
