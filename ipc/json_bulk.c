#include "ipc/json_bulk.h"

#include "ipc/message.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

// With no more digits than these, no number overflows.
enum { MOST_WHOLE_DIGITS = 18, MOST_EXPONENT_DIGITS = 2 };

typedef struct {
    const char *at, *end;
} Cursor;

static bool is_space(char c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static bool take(Cursor *cursor, char wanted) {
    if (cursor->at == cursor->end || *cursor->at != wanted) return false;
    cursor->at++;
    return true;
}

static void skip_space(Cursor *cursor) {
    while (cursor->at < cursor->end && is_space(*cursor->at)) cursor->at++;
}

// Whether there is at least one, and no more than `most`.
static bool take_digits(Cursor *cursor, size_t most) {
    const char *first = cursor->at;
    while (cursor->at < cursor->end && is_digit(*cursor->at)) cursor->at++;
    return cursor->at > first && (size_t)(cursor->at - first) <= most;
}

static inline bool take_number(Cursor *cursor) {
    take(cursor, '-');
    if (!take(cursor, '0') && !take_digits(cursor, MOST_WHOLE_DIGITS)) return false;
    if (take(cursor, '.') && !take_digits(cursor, SIZE_MAX)) return false;
    if (!take(cursor, 'e') && !take(cursor, 'E')) return true;
    if (!take(cursor, '-')) take(cursor, '+');
    return take_digits(cursor, MOST_EXPONENT_DIGITS);
}

// From after its opening bracket. Returns how many items it has, or 0.
static size_t take_list(Cursor *cursor, int depth) {
    size_t items = 0;
    do {
        skip_space(cursor);
        if (take(cursor, '[') ? depth == JSON_BULK_DEPTH || !take_list(cursor, depth + 1) : !take_number(cursor))
            return 0;
        skip_space(cursor);
        items++;
    } while (take(cursor, ','));
    return take(cursor, ']') ? items : 0;
}

static bool take_string(Cursor *cursor) {
    const char *quote = memchr(cursor->at, '"', (size_t)(cursor->end - cursor->at));
    if (!quote || memchr(cursor->at, '\\', (size_t)(quote - cursor->at))) return false;
    for (const char *at = cursor->at; at < quote; at++)
        if ((unsigned char)(*at - ' ') > '~' - ' ') return false;
    cursor->at = quote + 1;
    return true;
}

JsonBulk json_bulk_find(const char *text, size_t size) {
    Cursor cursor = {text, text + size};
    size_t items = take(&cursor, '[') ? take_list(&cursor, 1) : 0;
    bool found = items > 0 || (cursor.at == text && take(&cursor, '"') && take_string(&cursor));
    size_t length = (size_t)(cursor.at - text);
    return (JsonBulk){text, found && length >= JSON_BULK_MIN_LENGTH ? length : 0, items};
}

// The rest works on text that has been checked, and so needs no bounds.

static const char *add_digits(const char *at, uint64_t *number) {
    for (; is_digit(*at); at++) *number = 10 * *number + (uint64_t)(*at - '0');
    return at;
}

// Up to 15 digits, both the digits and their power of ten are exact in a double, so their quotient rounds as strtod
// does.
static const char *pack_number(const char *start, locale_t locale, msgpack_packer *packer) {
    static const double tens[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    bool negative = *start == '-';
    uint64_t digits = 0;
    const char *point = add_digits(start + negative, &digits);
    const char *end = *point == '.' ? add_digits(point + 1, &digits) : point;
    bool has_exponent = *end == 'e' || *end == 'E';
    if (!has_exponent && end == point) {
        msgpack_pack_int64(packer, negative ? -(int64_t)digits : (int64_t)digits);
    } else if (!has_exponent && end - start - negative <= 16) {
        double size = (double)digits / tens[end - point - 1];
        msgpack_pack_double(packer, negative ? -size : size);
    } else {
        char *after = NULL;
        msgpack_pack_double(packer, strtod_l(start, &after, locale));
        end = after;
    }
    return end;
}

static size_t count_inner_items(const char *at) {
    size_t items = 1;
    for (; *at != ']'; at++) items += *at == ',';
    return items;
}

void json_bulk_pack(const JsonBulk *bulk, msgpack_packer *packer) {
    if (bulk->items == 0) {
        message_pack_text(packer, bulk->text + 1, bulk->length - 2);
        return;
    }
    // A program that links libatoll may have a locale with decimal commas. This one is built in, so it cannot fail.
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    msgpack_pack_array(packer, bulk->items);
    for (const char *at = bulk->text + 1; at < bulk->text + bulk->length;) {
        if (*at == '[') msgpack_pack_array(packer, count_inner_items(at));
        at = *at == '-' || is_digit(*at) ? pack_number(at, plain, packer) : at + 1;
    }
    freelocale(plain);
}
