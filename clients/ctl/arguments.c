#include "clients/ctl/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

static const char *const GLOBAL_FLAGS[] = {"--socket", "--world", "--timeout", "--json", "--help", "--version"};

enum { MAX_NUMBERS = 9 };

typedef struct {
    Session *session;
    const Verb *verb;
    char **words;
    int at, count;
    bool flags_ended; // by "--"
    Datum arguments;
} Parser;

bool arguments_is_flag(const char *word) {
    return word[0] == '-' && word[1] && !isdigit((unsigned char)word[1]) && word[1] != '.';
}

static bool to_number(const char *word, double *number) {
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

static bool to_switch(const char *word, bool *on) {
    static const char *const names[] = {"off", "on", "false", "true", "no", "yes"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        *on = i % 2;
        if (strcasecmp(word, names[i]) == 0) return true;
    }
    return false;
}

// The value of `--flag VALUE` or `--flag=VALUE`, or NULL if the word is another.
static const char *global_value(Session *session, const char *flag, char **words, int *at, int count) {
    size_t length = strlen(flag);
    const char *word = words[*at];
    if (strncmp(word, flag, length) != 0 || (word[length] && word[length] != '=')) return NULL;
    const char *value = word[length] ? word + length + 1 : *at + 1 < count ? words[++*at] : "";
    if (!value[0] || (!word[length] && arguments_is_flag(value)))
        session_fail(session, WRONG_USAGE, NULL, "a value must follow %s", flag);
    return value;
}

Requests arguments_take_global(Session *session, char **words, int *count) {
    Requests requests = {0};
    int kept = 0, at = 0;
    for (; at < *count && strcmp(words[at], "--") != 0; at++) {
        const char *value;
        if (strcmp(words[at], "--json") == 0) {
            session->json = true;
        } else if (strcmp(words[at], "--help") == 0 || strcmp(words[at], "-h") == 0) {
            requests.help = true;
        } else if (strcmp(words[at], "--version") == 0) {
            requests.version = true;
        } else if ((value = global_value(session, "--socket", words, &at, *count))) {
            session->socket = value;
            session->prefix = zone_format(session->zone, "atollctl --socket %s", session_quote(session, value));
        } else if ((value = global_value(session, "--world", words, &at, *count))) {
            session->world = value;
        } else if ((value = global_value(session, "--timeout", words, &at, *count))) {
            requests.has_timeout = true;
            if (!to_number(value, &session->timeout) || session->timeout <= 0 || session->timeout > 1e9)
                session_fail(session, WRONG_USAGE, NULL, "--timeout needs seconds above 0, not \"%s\"", value);
        } else {
            words[kept++] = words[at];
        }
    }
    while (at < *count) words[kept++] = words[at++];
    *count = kept;
    return requests;
}

void arguments_refuse(Session *session, const Verb *verb, const char *complaint) {
    const char *hint = "`atollctl help` lists the verbs.";
    if (verb) {
        hint = zone_format(session->zone, "Usage: atollctl %s\nExample: atollctl %.*s\nMore: atollctl help %s",
                           verb_usage(session->zone, verb), (int)strcspn(verb->examples, "\n"), verb->examples,
                           verb->name);
    }
    session_fail(session, WRONG_USAGE, hint, "%s", complaint);
}

// Whether a verb on a whole body was given a flag that only a collider has.
static bool is_collider_flag(Session *session, const Verb *verb, Text flag) {
    if (!verb || !verb_field_named(verb, "colliders")) return false;
    int used;
    const Verb *collider_set = verb_find((char *[]){"collider", "set"}, 2, &used);
    const SchemaField *field;
    for (uint32_t i = 0; (field = verb_field(collider_set, i)); i++)
        if (text_equal(text_of(field_flag(session->zone, field)), flag)) return true;
    return false;
}

void arguments_refuse_flag(Session *session, const Verb *verb, const char *word) {
    Text name = {word, (uint32_t)strcspn(word, "=")};
    size_t dashes = strspn(word, "-");
    Nearest nearest = nearest_begin((Text){word + dashes, name.size - (uint32_t)dashes});
    const SchemaField *field;
    for (uint32_t i = 0; verb && (field = verb_field(verb, i)); i++)
        nearest_offer(&nearest, text_of(field_flag(session->zone, field) + 2));
    for (size_t i = 0; i < sizeof GLOBAL_FLAGS / sizeof *GLOBAL_FLAGS; i++)
        nearest_offer(&nearest, text_of(GLOBAL_FLAGS[i] + 2));
    if (nearest.best.data) nearest.best = (Text){nearest.best.data - 2, nearest.best.size + 2};
    const char *advice = is_collider_flag(session, verb, name)
                             ? "; it is a collider's, for `collider set`"
                             : zone_format(session->zone, "%s", nearest_suggestion(&nearest).string);
    arguments_refuse(session, verb, zone_format(session->zone, "unknown flag %s%s", name_escape(name).string, advice));
}

static uint32_t number_count(const SchemaType *type) {
    switch (type->kind) {
    case KIND_INTERVAL:
    case KIND_PAIR: return 2;
    case KIND_VECTOR:
    case KIND_DIRECTION: return 3;
    case KIND_ROTATION: return 4;
    default: return 0;
    }
}

static bool is_word_list(const SchemaType *type) {
    return type->kind == KIND_LIST && type->item->kind >= KIND_NAME && type->item->kind <= KIND_REFERENCE;
}

// Such as the two corners of a box, or the three rows of a matrix.
static bool is_vector_list(const SchemaType *type) {
    return type->kind == KIND_LIST && type->item->kind == KIND_VECTOR && type->most <= MAX_NUMBERS / 3;
}

static bool is_number_table(const SchemaType *type) {
    return type->kind == KIND_TABLE && type->item->kind == KIND_NUMBER;
}

const char *arguments_label(msgpack_zone *zone, const SchemaType *type) {
    static const char *const labels[] = {
        [KIND_BOOLEAN] = "[on|off]", [KIND_INTEGER] = "N",         [KIND_NUMBER] = "NUMBER", [KIND_NAME] = "NAME",
        [KIND_TEXT] = "TEXT",        [KIND_REFERENCE] = "NAME",    [KIND_VECTOR] = "X Y Z",  [KIND_DIRECTION] = "X Y Z",
        [KIND_ROTATION] = "X Y Z W", [KIND_INTERVAL] = "LOW HIGH", [KIND_PAIR] = "X [Z]"};
    if (is_word_list(type)) return zone_format(zone, "%s,...", arguments_label(zone, type->item));
    if (is_vector_list(type)) return "X Y Z...";
    if (is_number_table(type)) return "NAME=NUMBER,...";
    if (type->kind > KIND_PAIR) return type->or_name ? "NAME|JSON" : "JSON";
    if (type->kind != KIND_CHOICE) return labels[type->kind];
    const char *label = type->choices[0];
    for (const char *const *choice = type->choices + 1; *choice; choice++)
        label = zone_format(zone, "%s|%s", label, *choice);
    return label;
}

// The next word, unless it is a flag.
static const char *peek(const Parser *parser) {
    if (parser->at == parser->count) return NULL;
    const char *word = parser->words[parser->at];
    return parser->flags_ended || !arguments_is_flag(word) ? word : NULL;
}

static _Noreturn void refuse_value(const Parser *parser, const char *what, const char *wanted, const char *word) {
    msgpack_zone *zone = parser->session->zone;
    arguments_refuse(parser->session, parser->verb,
                     word ? zone_format(zone, "%s needs %s, not \"%s\"", what, wanted, word)
                          : zone_format(zone, "%s needs %s", what, wanted));
}

// Separate words, or one word such as 1,2,3 or [1, 2, 3].
static Datum read_numbers(Parser *parser, uint32_t count, const char *what) {
    msgpack_zone *zone = parser->session->zone;
    const char *wanted = zone_format(zone, "%u numbers", count), *first = peek(parser);
    char *joined = first && strchr(first, ',') ? zone_format(zone, "%s", first) : NULL, *rest = joined;
    double numbers[MAX_NUMBERS];
    for (uint32_t i = 0; i < count; i++) {
        const char *word = joined ? strtok_r(NULL, "[], ", &rest) : peek(parser);
        if (!word || !to_number(word, &numbers[i])) refuse_value(parser, what, wanted, joined ? first : word);
        parser->at += !joined;
    }
    if (joined && strtok_r(NULL, "[], ", &rest)) refuse_value(parser, what, wanted, first);
    parser->at += joined != NULL;
    return datum_numbers(zone, numbers, count);
}

// How many numbers come next, as separate words or between commas.
static uint32_t numbers_ahead(const Parser *parser) {
    uint32_t count = 0;
    for (const char *at = peek(parser); at && (at = strchr(at, ',')); at++) count++;
    if (count > 0) return count + 1;
    double number;
    for (int at = parser->at; at < parser->count && to_number(parser->words[at], &number); at++) count++;
    return count;
}

// For a matrix, three numbers are its diagonal.
static Datum read_vectors(Parser *parser, uint32_t count, const char *what) {
    msgpack_zone *zone = parser->session->zone;
    bool diagonal = count == 3 && numbers_ahead(parser) == 3;
    Datum numbers = read_numbers(parser, diagonal ? 3 : 3 * count, what), vectors = DATUM_LIST;
    for (uint32_t row = 0; row < count; row++) {
        double vector[3] = {0};
        for (uint32_t i = 0; i < 3; i++)
            if (!diagonal || i == row) vector[i] = datum_as_number(datum_at(numbers, diagonal ? i : 3 * row + i));
        datum_append(zone, &vectors, datum_numbers(zone, vector, 3));
    }
    return vectors;
}

static Datum read_number_table(const Parser *parser, const char *what, const char *word) {
    msgpack_zone *zone = parser->session->zone;
    Datum table = DATUM_MAP;
    for (char *rest = zone_format(zone, "%s", word), *entry; (entry = strtok_r(NULL, ",", &rest));) {
        const char *key = strsep(&entry, "=");
        double number;
        if (!entry || !to_number(entry, &number)) refuse_value(parser, what, "NAME=NUMBER,...", word);
        datum_put(zone, &table, key, datum_number(number));
    }
    return table;
}

static Datum read_choice(const Parser *parser, const SchemaType *type, const char *what, const char *word) {
    Nearest nearest = nearest_begin(text_of(word));
    for (const char *const *choice = type->choices; *choice; choice++) {
        if (strcasecmp(*choice, word) == 0) return datum_text(*choice);
        nearest_offer(&nearest, text_of(*choice));
    }
    msgpack_zone *zone = parser->session->zone;
    arguments_refuse(parser->session, parser->verb,
                     zone_format(zone, "%s needs %s, not \"%s\"%s", what, arguments_label(zone, type), word,
                                 nearest_suggestion(&nearest).string));
}

static Datum read_word(const Parser *parser, const SchemaType *type, const char *what, const char *word) {
    bool on;
    uint64_t integer;
    double number;
    switch (type->kind) {
    case KIND_BOOLEAN:
        if (!to_switch(word, &on)) refuse_value(parser, what, "on or off", word);
        return datum_flag(on);
    case KIND_INTEGER:
        if (!to_integer(word, &integer)) refuse_value(parser, what, "a whole number", word);
        return datum_integer(integer);
    case KIND_NUMBER:
        if (!to_number(word, &number)) refuse_value(parser, what, "a number", word);
        return datum_number(number);
    case KIND_CHOICE: return read_choice(parser, type, what, word);
    case KIND_REFERENCE:
        return word[0] != '0' && to_integer(word, &integer) ? datum_integer(integer) : datum_text(word);
    case KIND_NAME:
    case KIND_TEXT: return datum_text(word);
    default:
        if (is_number_table(type) && word[0] != '{') return read_number_table(parser, what, word);
        if (type->or_name && word[0] != '{') return datum_text(word);
        return session_read_json(parser->session, what, word, strlen(word));
    }
}

// A list grows with each word. As a flag's value, a word holds items between commas, or is empty.
static void read_field(Parser *parser, const SchemaField *field, const char *what, bool as_flag) {
    msgpack_zone *zone = parser->session->zone;
    const SchemaType *type = field->type;
    const char *word = peek(parser);
    Datum value = datum_get(parser->arguments, field->name.data);
    if (!datum_is_nil(value) && !is_word_list(type))
        arguments_refuse(parser->session, parser->verb, zone_format(zone, "%s is given twice", what));
    if (type->kind == KIND_PAIR && numbers_ahead(parser) == 1) {
        double number = strtod(parser->words[parser->at++], NULL);
        value = datum_numbers(zone, (double[]){number, number}, 2);
    } else if (number_count(type)) {
        value = read_numbers(parser, number_count(type), what);
    } else if (is_vector_list(type)) {
        value = read_vectors(parser, type->most, what);
    } else if (!word) {
        refuse_value(parser, what, "a value", NULL);
    } else if (is_word_list(type)) {
        if (datum_is_nil(value)) value = DATUM_LIST;
        bool empty = as_flag && (!word[0] || (type->item->kind == KIND_CHOICE && strcasecmp(word, "none") == 0));
        for (char *rest = empty ? NULL : zone_format(zone, "%s", word), *item;
             (item = strsep(&rest, as_flag ? "," : ""));)
            datum_append(zone, &value, read_word(parser, type->item, what, item));
        parser->at++;
    } else {
        value = read_word(parser, type, what, word);
        parser->at++;
    }
    // A method's params are the daemon's to judge.
    Refusal refusal;
    if (verb_field_is_own(parser->verb, field) && !schema_check(type, &value, &refusal))
        arguments_refuse(parser->session, parser->verb, zone_format(zone, "%s %s", what, refusal.message));
    datum_put(zone, &parser->arguments, field->name.data, value);
}

static const SchemaField *find_flag(const Parser *parser, const char *word) {
    char *name = zone_format(parser->session->zone, "%.*s", (int)strcspn(word, "="), word);
    for (char *letter = name; (letter = strchr(letter + 1, '-'));) *letter = '_';
    return name[1] == '_' ? verb_field_named(parser->verb, name + 2) : NULL;
}

static void read_flag(Parser *parser, const SchemaField *field) {
    const char *what = field_flag(parser->session->zone, field);
    char *value = strchr(parser->words[parser->at], '=');
    if (value) parser->words[parser->at] = value + 1;
    parser->at += !value;
    bool on;
    if (!value && field->type->kind == KIND_BOOLEAN && !(peek(parser) && to_switch(peek(parser), &on))) {
        datum_put(parser->session->zone, &parser->arguments, field->name.data, datum_flag(true));
        return;
    }
    parser->flags_ended = value != NULL;
    read_field(parser, field, what, true);
    parser->flags_ended = false;
}

static bool is_optional(const Verb *verb, int place) {
    return verb->places[place].label[0] == '[';
}

static bool is_given(const Parser *parser, const SchemaField *field) {
    return !datum_is_nil(datum_get(parser->arguments, field->name.data));
}

// `spawn box 0 5 0` leaves out the name.
static bool is_left_out(const Parser *parser, int place) {
    const SchemaField *next = verb_place_field(parser->verb, place + 1);
    const char *word = parser->words[parser->at];
    return is_optional(parser->verb, place) && next && number_count(next->type) &&
           !word[strspn(word, "0123456789+-.e,[] ")] && strpbrk(word, "0123456789") && word[0] != 'e';
}

static void read_place(Parser *parser) {
    const SchemaField *field;
    for (int place = 0; (field = verb_place_field(parser->verb, place)); place++) {
        if (is_word_list(field->type) || (!is_given(parser, field) && !is_left_out(parser, place))) break;
    }
    if (!field) {
        arguments_refuse(parser->session, parser->verb,
                         zone_format(parser->session->zone, "\"%s\" is one word too many", parser->words[parser->at]));
    }
    read_field(parser, field, field->name.data, false);
}

static void check_complete(const Parser *parser) {
    msgpack_zone *zone = parser->session->zone;
    const Verb *verb = parser->verb;
    const SchemaField *field;
    for (int place = 0; (field = verb_place_field(verb, place)); place++) {
        if (!is_given(parser, field) && !is_optional(verb, place))
            arguments_refuse(parser->session, verb, zone_format(zone, "%s is missing", verb->places[place].label));
    }
    for (uint32_t i = 0; (field = verb_field(verb, i)); i++) {
        if (field->required && !is_given(parser, field) && verb_field_is_flag(verb, field))
            arguments_refuse(parser->session, verb, zone_format(zone, "%s is missing", field_flag(zone, field)));
    }
    uint32_t naming = 1 + !datum_is_nil(datum_get(parser->arguments, "collider"));
    if (verb->needs_change && object_count(&parser->arguments) == naming)
        arguments_refuse(parser->session, verb, zone_format(zone, "%s needs something to change", verb->name));
}

Datum arguments_read(Session *session, const Verb *verb, char **words, int count) {
    Parser parser = {session, verb, words, .count = count, .arguments = DATUM_MAP};
    while (parser.at < count) {
        const char *word = words[parser.at];
        const SchemaField *flag = peek(&parser) ? NULL : find_flag(&parser, word);
        if (peek(&parser)) {
            read_place(&parser);
        } else if (strcmp(word, "--") == 0) {
            parser.flags_ended = true;
            parser.at++;
        } else if (flag) {
            read_flag(&parser, flag);
        } else if (verb->passes_flags) {
            parser.flags_ended = true;
            read_place(&parser);
            parser.flags_ended = false;
        } else {
            arguments_refuse_flag(session, verb, word);
        }
    }
    check_complete(&parser);
    return parser.arguments;
}
