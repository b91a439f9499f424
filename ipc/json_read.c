// Jansson parses, but its integers end at 2^63, its nesting goes beyond MessagePack's, and it is slow on long arrays.
// So a first pass over the text checks the depth, and lifts out the wide integers and the long arrays, to be put back
// while packing.
#include "ipc/json.h"

#include "ipc/json_bulk.h"
#include "ipc/message.h"
#include "ipc/text.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALWAYS_NARROW = 18 }; // digits

// Jansson sees a 0 in its place.
typedef struct {
    size_t ordinal; // among all the numbers that Jansson sees
    JsonBulk bulk;  // or else it is a wide integer
    msgpack_object wide;
} Lifted;

typedef struct {
    const char *text;
    size_t size;
    bool may_shorten, shortened; // by lifting out long arrays, after which a fault's line and column are wrong
    msgpack_sbuffer patched;     // what Jansson reads, if anything is lifted
    size_t patched_until;        // a place in the text
    Lifted *lifted;
    size_t lifted_count, lifted_capacity;
    size_t too_deep; // where the nesting first passes the limit, or `size`

    msgpack_sbuffer *out;
    msgpack_packer packer;
    size_t numbers_packed, lifted_packed;
    bool out_of_memory;
} Source;

static bool fail(JsonError *error, int line, int column, const char *reason) {
    char shown[sizeof error->message - 48];
    text_escape(reason, strlen(reason), shown, sizeof shown);
    *error = (JsonError){.line = line, .column = column};
    if (line > 0)
        snprintf(error->message, sizeof error->message, "line %d, column %d: %s", line, column, shown);
    else
        snprintf(error->message, sizeof error->message, "%s", shown);
    return false;
}

static bool fail_too_deep(const Source *source, JsonError *error) {
    int line = 1, column = 1;
    for (size_t at = 0; at < source->too_deep; at++) {
        line += source->text[at] == '\n';
        column = source->text[at] == '\n' ? 1 : column + ((source->text[at] & 0xc0) != 0x80);
    }
    char reason[64];
    snprintf(reason, sizeof reason, "arrays and objects nest deeper than %d levels", FRAMING_MAX_DEPTH);
    return fail(error, line, column, reason);
}

// Whether the token is a well-formed integer that Jansson would refuse and a double can hold.
static bool wide_read(const char *token, size_t length, msgpack_object *value) {
    char copy[320]; // the largest double has 309 digits
    if (length >= sizeof copy) return false;
    memcpy(copy, token, length);
    copy[length] = '\0';
    size_t sign = copy[0] == '-';
    if (copy[sign] == '0' || strspn(copy + sign, "0123456789") != length - sign) return false;

    errno = 0;
    (void)strtoll(copy, NULL, 10);
    if (errno != ERANGE) return false;
    errno = 0;
    *value = (msgpack_object){.type = MSGPACK_OBJECT_POSITIVE_INTEGER, .via.u64 = strtoull(copy, NULL, 10)};
    if (!sign && errno != ERANGE) return true;
    *value = (msgpack_object){.type = MSGPACK_OBJECT_FLOAT64, .via.f64 = strtod(copy, NULL)};
    return isfinite(value->via.f64);
}

static void patch_write(Source *source, const char *bytes, size_t size) {
    source->out_of_memory |= size > 0 && msgpack_sbuffer_write(&source->patched, bytes, size) != 0;
}

// The spaces keep the 0 from joining a neighbour, and a wide integer's keep all else in its column.
static void source_lift(Source *source, size_t at, size_t length, Lifted lifted) {
    if (source->lifted_count == source->lifted_capacity) {
        source->lifted_capacity = 2 * source->lifted_capacity + 16;
        Lifted *larger = reallocarray(source->lifted, source->lifted_capacity, sizeof *larger);
        source->out_of_memory = !larger;
        if (!larger) return;
        source->lifted = larger;
    }
    source->lifted[source->lifted_count++] = lifted;
    source->shortened |= lifted.bulk.length > 0;
    patch_write(source, source->text + source->patched_until, at - source->patched_until);
    if (lifted.bulk.length) patch_write(source, " ", 1);
    patch_write(source, "0", 1);
    for (size_t space = lifted.bulk.length ? 1 : length - 1; space > 0; space--) patch_write(source, " ", 1);
    source->patched_until = at + length;
}

static bool continues_number(char c) {
    return is_digit(c) || c == '.' || c == 'e' || c == 'E' || c == '+' || c == '-';
}

static void source_survey(Source *source) {
    const char *text = source->text;
    size_t numbers = 0, size = source->size;
    long depth = 0;
    source->too_deep = size;
    for (size_t at = 0; at < size && !source->out_of_memory; at++) {
        bool may_lift = source->may_shorten && depth + JSON_BULK_DEPTH <= FRAMING_MAX_DEPTH;
        JsonBulk bulk = {0};
        if (may_lift && (text[at] == '"' || text[at] == '[')) bulk = json_bulk_find(text + at, size - at);
        if (bulk.length) {
            source_lift(source, at, bulk.length, (Lifted){.ordinal = numbers++, .bulk = bulk});
            at += bulk.length - 1;
        } else if (text[at] == '"') {
            for (at++; at < size && text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
        } else if (text[at] == '[' || text[at] == '{') {
            if (++depth > FRAMING_MAX_DEPTH && source->too_deep == size) source->too_deep = at;
        } else if (text[at] == ']' || text[at] == '}') {
            depth--;
        } else if (text[at] == '-' || is_digit(text[at])) {
            size_t length = 1;
            while (at + length < size && continues_number(text[at + length])) length++;
            Lifted lifted = {.ordinal = numbers++};
            if (length > ALWAYS_NARROW && wide_read(text + at, length, &lifted.wide))
                source_lift(source, at, length, lifted);
            at += length - 1;
        }
    }
    if (source->lifted_count) patch_write(source, text + source->patched_until, size - source->patched_until);
}

static int source_write(void *context, const char *bytes, size_t size) {
    Source *source = context;
    source->out_of_memory |= msgpack_sbuffer_write(source->out, bytes, size) != 0;
    return 0;
}

static void pack_lifted(Source *source, const Lifted *lifted) {
    if (lifted->bulk.length)
        json_bulk_pack(&lifted->bulk, &source->packer);
    else
        msgpack_pack_object(&source->packer, lifted->wide);
}

static void pack_number(Source *source, const json_t *number) {
    size_t next = source->lifted_packed;
    if (next < source->lifted_count && source->lifted[next].ordinal == source->numbers_packed)
        pack_lifted(source, &source->lifted[source->lifted_packed++]);
    else if (json_is_integer(number))
        msgpack_pack_int64(&source->packer, json_integer_value(number));
    else
        msgpack_pack_double(&source->packer, json_real_value(number));
    source->numbers_packed++;
}

// Jansson keeps members in the order of the text, so numbers come up in the order that the survey counted them.
static void pack_value(Source *source, json_t *value) {
    msgpack_packer *packer = &source->packer;
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        msgpack_pack_map(packer, json_object_size(value));
        for (void *member = json_object_iter(value); member; member = json_object_iter_next(value, member)) {
            message_pack_string(packer, json_object_iter_key(member));
            pack_value(source, json_object_iter_value(member));
        }
        break;
    case JSON_ARRAY:
        msgpack_pack_array(packer, json_array_size(value));
        for (size_t index = 0; index < json_array_size(value); index++)
            pack_value(source, json_array_get(value, index));
        break;
    case JSON_STRING: message_pack_text(packer, json_string_value(value), json_string_length(value)); break;
    case JSON_INTEGER:
    case JSON_REAL: pack_number(source, value); break;
    case JSON_TRUE:
    case JSON_FALSE: message_pack_bool(packer, json_is_true(value)); break;
    case JSON_NULL: msgpack_pack_nil(packer); break;
    }
}

static bool source_convert(Source *source, JsonError *error) {
    source_survey(source);
    if (source->out_of_memory) return fail(error, 0, 0, "out of memory");

    json_error_t fault;
    bool patched = source->lifted_count > 0;
    json_t *root =
        json_loadb(patched ? source->patched.data : source->text, patched ? source->patched.size : source->size,
                   JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &fault);
    if (source->too_deep < source->size && (root || (size_t)fault.position > source->too_deep)) {
        json_decref(root);
        return fail_too_deep(source, error);
    }
    if (!root && fault.line < 1) return fail(error, 0, 0, fault.text);
    if (!root) return fail(error, fault.line, fault.column > 0 ? fault.column : 1, fault.text);

    size_t size_before = source->out->size;
    msgpack_packer_init(&source->packer, source, source_write);
    pack_value(source, root);
    json_decref(root);
    if (!source->out_of_memory) return true;
    source->out->size = size_before;
    return fail(error, 0, 0, "out of memory");
}

// Long arrays that were lifted out would misplace a fault, so the text is then read again with them in it.
static bool convert(const char *text, size_t size, bool may_shorten, msgpack_sbuffer *out, JsonError *error) {
    Source source = {.text = text, .size = size, .may_shorten = may_shorten, .out = out};
    bool converted = source_convert(&source, error);
    msgpack_sbuffer_destroy(&source.patched);
    free(source.lifted);
    return converted || (source.shortened && convert(text, size, false, out, error));
}

static bool starts_with(const char *text, size_t size, const char *mark) {
    return size >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0;
}

bool json_to_msgpack(const char *text, size_t size, msgpack_sbuffer *out, JsonError *error) {
    // JSON begins with an ASCII character, so without a byte order mark a wide encoding shows by a zero byte.
    if (starts_with(text, size, "\xff\xfe") || starts_with(text, size, "\xfe\xff") ||
        (size >= 2 && (text[0] == '\0' || text[1] == '\0')))
        return fail(error, 0, 0, "the text is UTF-16 or binary; save it as UTF-8");
    size_t mark = starts_with(text, size, "\xef\xbb\xbf") ? 3 : 0;
    if (size == mark) return fail(error, 0, 0, "the text is empty");
    return convert(text + mark, size - mark, true, out, error);
}
