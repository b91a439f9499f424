#include "clients/ctl/values.h"

#include "clients/ctl/usage.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { MAX_NUMBERS = 9 };

bool word_is_flag(const char *word) {
    return word[0] == '-' && word[1] && !isdigit((unsigned char)word[1]) && word[1] != '.';
}

bool word_to_number(const char *word, double *number) {
    char *rest;
    *number = strtod(word, &rest);
    return rest != word && !*rest && isfinite(*number);
}

static bool to_integer(const char *word, uint64_t *integer) {
    bool hex = strncasecmp(word, "0x", 2) == 0;
    const char *digits = hex ? word + 2 : word;
    errno = 0;
    *integer = strtoull(digits, NULL, hex ? 16 : 10);
    return digits[0] && !digits[strspn(digits, hex ? "0123456789abcdefABCDEF" : "0123456789")] && errno == 0;
}

bool word_to_switch(const char *word, bool *on) {
    static const char *const names[] = {"off", "on", "false", "true", "no", "yes"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        *on = i % 2;
        if (strcasecmp(word, names[i]) == 0) return true;
    }
    return false;
}

uint32_t values_number_count(const SchemaType *type) {
    switch (type->kind) {
    case KIND_INTERVAL:
    case KIND_PAIR: return 2;
    case KIND_VECTOR:
    case KIND_DIRECTION: return 3;
    case KIND_ROTATION: return 4;
    default: return 0;
    }
}

bool values_is_word_list(const SchemaType *type) {
    return type->kind == KIND_LIST && type->item->kind >= KIND_NAME && type->item->kind <= KIND_REFERENCE;
}

// Such as the two corners of a box, or the three rows of a matrix.
static bool is_vector_list(const SchemaType *type) {
    return type->kind == KIND_LIST && type->item->kind == KIND_VECTOR && type->most <= MAX_NUMBERS / 3;
}

static bool is_number_table(const SchemaType *type) {
    return type->kind == KIND_TABLE && type->item->kind == KIND_NUMBER;
}

// One that can be written as KEY=VALUE,...
static bool is_plain_record(const SchemaType *type) {
    return type->kind == KIND_RECORD && !type->or_name;
}

const char *values_label(msgpack_zone *zone, const SchemaType *type) {
    static const char *const labels[] = {
        [KIND_BOOLEAN] = "[on|off]", [KIND_INTEGER] = "N",         [KIND_NUMBER] = "NUMBER", [KIND_NAME] = "NAME",
        [KIND_TEXT] = "TEXT",        [KIND_REFERENCE] = "NAME",    [KIND_VECTOR] = "X Y Z",  [KIND_DIRECTION] = "X Y Z",
        [KIND_ROTATION] = "X Y Z W", [KIND_INTERVAL] = "LOW HIGH", [KIND_PAIR] = "X [Z]"};
    if (type->or_free) return "LOW HIGH|free|locked";
    if (type->or_number) return type->kind == KIND_PAIR ? "NUMBER [NUMBER]" : "NUMBER|X Y Z";
    if (is_plain_record(type)) return "KEY=VALUE,...";
    if (values_is_word_list(type)) return zone_format(zone, "%s,...", values_label(zone, type->item));
    if (is_vector_list(type)) return "X Y Z...";
    if (is_number_table(type)) return "NAME=NUMBER,...";
    if (type->kind > KIND_PAIR) return type->or_name ? "NAME|JSON" : "JSON";
    if (type->kind != KIND_CHOICE) return labels[type->kind];
    const char *label = type->choices[0];
    for (const char *const *choice = type->choices + 1; *choice; choice++)
        label = zone_format(zone, "%s|%s", label, *choice);
    return label;
}

const char *words_peek(const Words *words) {
    if (words->at == words->count) return NULL;
    const char *word = words->items[words->at];
    return words->flags_ended || !word_is_flag(word) ? word : NULL;
}

static _Noreturn void refuse_value(const Words *words, const char *what, const char *wanted, const char *word) {
    msgpack_zone *zone = words->session->zone;
    usage_refuse(words->session, words->verb,
                 word ? zone_format(zone, "%s needs %s, not \"%s\"", what, wanted, word)
                      : zone_format(zone, "%s needs %s", what, wanted));
}

static const char *take_word(Words *words, const char *what) {
    const char *word = words_peek(words);
    if (!word) refuse_value(words, what, "a value", NULL);
    words->at++;
    return word;
}

// Separate words, or one word such as 1,2,3 or [1, 2, 3].
static Datum read_numbers(Words *words, uint32_t count, const char *what) {
    msgpack_zone *zone = words->session->zone;
    const char *wanted = zone_format(zone, "%u numbers", count), *first = words_peek(words);
    char *joined = first && strchr(first, ',') ? zone_format(zone, "%s", first) : NULL, *rest = joined;
    double numbers[MAX_NUMBERS];
    for (uint32_t i = 0; i < count; i++) {
        const char *word = joined ? strtok_r(NULL, "[], ", &rest) : words_peek(words);
        if (!word || !word_to_number(word, &numbers[i])) refuse_value(words, what, wanted, joined ? first : word);
        words->at += !joined;
    }
    if (joined && strtok_r(NULL, "[], ", &rest)) refuse_value(words, what, wanted, first);
    words->at += joined != NULL;
    return datum_numbers(zone, numbers, count);
}

// How many numbers come next, as separate words or between commas.
static uint32_t numbers_ahead(const Words *words) {
    uint32_t count = 0;
    for (const char *at = words_peek(words); at && (at = strchr(at, ',')); at++) count++;
    if (count > 0) return count + 1;
    double number;
    for (int at = words->at; at < words->count && word_to_number(words->items[at], &number); at++) count++;
    return count;
}

// For a matrix, three numbers are its diagonal.
static Datum read_vectors(Words *words, uint32_t count, const char *what) {
    msgpack_zone *zone = words->session->zone;
    bool diagonal = count == 3 && numbers_ahead(words) == 3;
    Datum numbers = read_numbers(words, diagonal ? 3 : 3 * count, what), vectors = DATUM_LIST;
    for (uint32_t row = 0; row < count; row++) {
        double vector[3] = {0};
        for (uint32_t i = 0; i < 3; i++)
            if (!diagonal || i == row) vector[i] = datum_as_number(datum_at(numbers, diagonal ? i : 3 * row + i));
        datum_append(zone, &vectors, datum_numbers(zone, vector, 3));
    }
    return vectors;
}

static Datum read_number_table(const Words *words, const char *what, const char *word) {
    msgpack_zone *zone = words->session->zone;
    Datum table = DATUM_MAP;
    for (char *rest = zone_format(zone, "%s", word), *entry; (entry = strtok_r(NULL, ",", &rest));) {
        const char *key = strsep(&entry, "=");
        double number;
        if (!entry || !word_to_number(entry, &number)) refuse_value(words, what, "NAME=NUMBER,...", word);
        datum_put(zone, &table, key, datum_number(number));
    }
    return table;
}

static const SchemaField *find_key(const Words *words, const SchemaType *type, const char *what, const char *key) {
    msgpack_zone *zone = words->session->zone;
    const char *known = "";
    for (const SchemaField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (strcmp(field->name.data, key) == 0) return field;
        known = zone_format(zone, "%s%s%s", known, known[0] ? ", " : "", field->name.data);
    }
    usage_refuse(words->session, words->verb, zone_format(zone, "%s has no \"%s\", only %s", what, key, known));
}

// Colons part a value's numbers.
static Datum read_inner(const Words *words, const SchemaType *type, const char *what, char *text) {
    if (strcasecmp(text, "none") == 0) return DATUM_NIL;
    char *items[MAX_NUMBERS + 1];
    Words inner = {words->session, words->verb, items, .flags_ended = true};
    for (char *rest = zone_format(words->session->zone, "%s", text); rest && inner.count <= MAX_NUMBERS;)
        items[inner.count++] = strsep(&rest, ":");
    Datum value = values_read(&inner, type, what);
    if (inner.at < inner.count) refuse_value(words, what, "fewer values", text);
    return value;
}

// `path` is keys with dots between.
static Datum with_entry(const Words *words, const SchemaType *type, const char *what, Datum record, char *path,
                        char *text) {
    msgpack_zone *zone = words->session->zone;
    const SchemaField *field = find_key(words, type, what, strsep(&path, "."));
    const char *key = field->name.data, *inner = zone_format(zone, "%s %s", what, key);
    if (path && field->type->kind != KIND_RECORD) refuse_value(words, inner, "= and a value", path);
    if (record.type != MSGPACK_OBJECT_MAP) record = DATUM_MAP;
    datum_put_any(zone, &record, key,
                  path ? with_entry(words, field->type, inner, datum_get(record, key), path, text)
                       : read_inner(words, field->type, inner, text));
    return record;
}

static Datum read_record(const Words *words, const SchemaType *type, const char *what, const char *word) {
    Datum record = DATUM_MAP;
    for (char *rest = zone_format(words->session->zone, "%s", word), *entry; (entry = strsep(&rest, ","));) {
        char *path = strsep(&entry, "=");
        if (!entry) refuse_value(words, what, "KEY=VALUE,... or JSON", word);
        for (char *letter = path; (letter = strchr(letter, '-'));) *letter = '_'; // as flags are spelled
        record = with_entry(words, type, what, record, path, entry);
    }
    return record;
}

static Datum read_choice(const Words *words, const SchemaType *type, const char *what, const char *word) {
    Nearest nearest = nearest_begin(text_of(word));
    for (const char *const *choice = type->choices; *choice; choice++) {
        if (strcasecmp(*choice, word) == 0) return datum_text(*choice);
        nearest_offer(&nearest, text_of(*choice));
    }
    msgpack_zone *zone = words->session->zone;
    usage_refuse(words->session, words->verb,
                 zone_format(zone, "%s needs %s, not \"%s\"%s", what, values_label(zone, type), word,
                             nearest_suggestion(&nearest).string));
}

static Datum read_word(const Words *words, const SchemaType *type, const char *what, const char *word) {
    bool on;
    uint64_t integer;
    double number;
    switch (type->kind) {
    case KIND_BOOLEAN:
        if (!word_to_switch(word, &on)) refuse_value(words, what, "on or off", word);
        return datum_flag(on);
    case KIND_INTEGER:
        if (!to_integer(word, &integer)) refuse_value(words, what, "a whole number", word);
        return datum_integer(integer);
    case KIND_NUMBER:
        if (!word_to_number(word, &number)) refuse_value(words, what, "a number", word);
        return datum_number(number);
    case KIND_CHOICE: return read_choice(words, type, what, word);
    case KIND_REFERENCE:
        return word[0] != '0' && to_integer(word, &integer) ? datum_integer(integer) : datum_text(word);
    case KIND_NAME:
    case KIND_TEXT: return datum_text(word);
    default:
        if (is_number_table(type) && word[0] != '{') return read_number_table(words, what, word);
        if (is_plain_record(type) && word[0] != '{') return read_record(words, type, what, word);
        if (type->or_name && word[0] != '{') return datum_text(word);
        return session_read_json(words->session, what, word, strlen(word));
    }
}

Datum values_read(Words *words, const SchemaType *type, const char *what) {
    const char *word = words_peek(words);
    for (const char *const *name = (const char *[]){"free", "locked", NULL}; type->or_free && word && *name; name++) {
        if (strcasecmp(word, *name) != 0) continue;
        words->at++;
        return datum_text(*name);
    }
    if (type->or_number && numbers_ahead(words) == 1) return datum_number(strtod(words->items[words->at++], NULL));
    if (type->kind == KIND_PAIR && numbers_ahead(words) == 1) {
        double number = strtod(words->items[words->at++], NULL);
        return datum_numbers(words->session->zone, (double[]){number, number}, 2);
    }
    if (values_number_count(type)) return read_numbers(words, values_number_count(type), what);
    if (is_vector_list(type)) return read_vectors(words, type->most, what);
    return read_word(words, type, what, take_word(words, what));
}

Datum values_extend(Words *words, const SchemaType *type, const char *what, bool as_flag, Datum list) {
    msgpack_zone *zone = words->session->zone;
    const char *word = take_word(words, what);
    if (datum_is_nil(list)) list = DATUM_LIST;
    if (as_flag && (!word[0] || (type->item->kind == KIND_CHOICE && strcasecmp(word, "none") == 0))) return list;
    for (char *rest = zone_format(zone, "%s", word), *item; (item = strsep(&rest, as_flag ? "," : ""));)
        datum_append(zone, &list, read_word(words, type->item, what, item));
    return list;
}
