#include "clients/ctl/arguments.h"

#include "clients/ctl/usage.h"
#include "clients/ctl/values.h"

// The value of `--flag VALUE` or `--flag=VALUE`, or NULL if the word is another.
static const char *global_value(Session *session, const char *flag, char **words, int *at, int count) {
    size_t length = strlen(flag);
    const char *word = words[*at];
    if (strncmp(word, flag, length) != 0 || (word[length] && word[length] != '=')) return NULL;
    const char *value = word[length] ? word + length + 1 : *at + 1 < count ? words[++*at] : "";
    if (!value[0] || (!word[length] && word_is_flag(value)))
        session_fail(session, WRONG_USAGE, NULL, "a value must follow %s", flag);
    return value;
}

static Datum whole_number(Session *session, const char *flag, const char *word) {
    double number = 0;
    if (!word_to_number(word, &number) || number < 0 || number > 0x1p53 || number != (double)(uint64_t)number)
        session_fail(session, WRONG_USAGE, NULL, "%s needs a whole number, not \"%s\"", flag, word);
    return datum_integer((uint64_t)number);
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
        } else if ((value = global_value(session, "--at-tick", words, &at, *count))) {
            session->at_tick = whole_number(session, "--at-tick", value);
        } else if ((value = global_value(session, "--if-revision", words, &at, *count))) {
            session->if_revision = whole_number(session, "--if-revision", value);
        } else if ((value = global_value(session, "--timeout", words, &at, *count))) {
            requests.has_timeout = true;
            if (!word_to_number(value, &session->timeout) || session->timeout <= 0 || session->timeout > 1e9)
                session_fail(session, WRONG_USAGE, NULL, "--timeout needs seconds above 0, not \"%s\"", value);
        } else {
            words[kept++] = words[at];
        }
    }
    while (at < *count) words[kept++] = words[at++];
    *count = kept;
    return requests;
}

static void read_field(Words *words, Datum *arguments, const SchemaField *field, const char *what, bool as_flag) {
    msgpack_zone *zone = words->session->zone;
    const SchemaType *type = field->type;
    Datum value = datum_get(*arguments, field->name.data);
    if (!datum_is_nil(value) && !values_is_word_list(type))
        usage_refuse(words->session, words->verb, zone_format(zone, "%s is given twice", what));
    value =
        values_is_word_list(type) ? values_extend(words, type, what, as_flag, value) : values_read(words, type, what);
    // A method's params are the daemon's to judge.
    Refusal refusal;
    if (verb_field_is_own(words->verb, field) && !schema_check(type, &value, &refusal))
        usage_refuse(words->session, words->verb, zone_format(zone, "%s %s", what, refusal.message));
    datum_put(zone, arguments, field->name.data, value);
}

static const SchemaField *find_flag(const Words *words, const char *word) {
    char *name = zone_format(words->session->zone, "%.*s", (int)strcspn(word, "="), word);
    for (char *letter = name; (letter = strchr(letter + 1, '-'));) *letter = '_';
    return name[1] == '_' ? verb_field_named(words->verb, name + 2) : NULL;
}

static void read_flag(Words *words, Datum *arguments, const SchemaField *field) {
    const char *what = field_flag(words->session->zone, field);
    char *value = strchr(words->items[words->at], '=');
    if (value) words->items[words->at] = value + 1;
    words->at += !value;
    bool on;
    if (!value && field->type->kind == KIND_BOOLEAN && !(words_peek(words) && word_to_switch(words_peek(words), &on))) {
        datum_put(words->session->zone, arguments, field->name.data, datum_flag(true));
        return;
    }
    words->flags_ended = value != NULL;
    read_field(words, arguments, field, what, true);
    words->flags_ended = false;
}

static bool is_optional(const Verb *verb, int place) {
    return verb->places[place].label[0] == '[';
}

static bool is_given(Datum arguments, const SchemaField *field) {
    return !datum_is_nil(datum_get(arguments, field->name.data));
}

// `spawn box 0 5 0` leaves out the name.
static bool is_left_out(const Words *words, int place) {
    const SchemaField *next = verb_place_field(words->verb, place + 1);
    const char *word = words->items[words->at];
    return is_optional(words->verb, place) && next && values_number_count(next->type) &&
           !word[strspn(word, "0123456789+-.e,[] ")] && strpbrk(word, "0123456789") && word[0] != 'e';
}

static void read_place(Words *words, Datum *arguments) {
    const SchemaField *field;
    for (int place = 0; (field = verb_place_field(words->verb, place)); place++) {
        if (values_is_word_list(field->type) || (!is_given(*arguments, field) && !is_left_out(words, place))) break;
    }
    if (!field) {
        usage_refuse(words->session, words->verb,
                     zone_format(words->session->zone, "\"%s\" is one word too many", words->items[words->at]));
    }
    read_field(words, arguments, field, field->name.data, false);
}

static void check_complete(const Words *words, Datum arguments) {
    msgpack_zone *zone = words->session->zone;
    const Verb *verb = words->verb;
    const SchemaField *field;
    for (int place = 0; (field = verb_place_field(verb, place)); place++) {
        if (!is_given(arguments, field) && !is_optional(verb, place))
            usage_refuse(words->session, verb, zone_format(zone, "%s is missing", verb->places[place].label));
    }
    for (uint32_t i = 0; (field = verb_field(verb, i)); i++) {
        if (field->required && !is_given(arguments, field) && verb_field_is_flag(verb, field))
            usage_refuse(words->session, verb, zone_format(zone, "%s is missing", field_flag(zone, field)));
    }
    uint32_t naming = 1 + !datum_is_nil(datum_get(arguments, "collider"));
    if (verb->needs_change && object_count(&arguments) == naming)
        usage_refuse(words->session, verb, zone_format(zone, "%s needs something to change", verb->name));
}

Datum arguments_read(Session *session, const Verb *verb, char **items, int count) {
    Words words = {session, verb, items, .count = count};
    Datum arguments = DATUM_MAP;
    while (words.at < count) {
        const char *word = items[words.at];
        const SchemaField *flag = words_peek(&words) ? NULL : find_flag(&words, word);
        if (words_peek(&words)) {
            read_place(&words, &arguments);
        } else if (strcmp(word, "--") == 0) {
            words.flags_ended = true;
            words.at++;
        } else if (flag) {
            read_flag(&words, &arguments, flag);
        } else if (verb->passes_flags) {
            words.flags_ended = true;
            read_place(&words, &arguments);
            words.flags_ended = false;
        } else {
            usage_refuse_flag(session, verb, word);
        }
    }
    check_complete(&words, arguments);
    return arguments;
}
