#include "clients/ctl/verb.h"

#include "clients/ctl/show.h"

static bool is_named(const char *name, char *const *words, int count, int *used) {
    size_t first = strcspn(name, " ");
    *used = name[first] ? 2 : 1;
    return count >= *used && strlen(words[0]) == first && strncmp(name, words[0], first) == 0 &&
           (*used == 1 || strcmp(name + first + 1, words[1]) == 0);
}

const Verb *verb_find(char *const *words, int count, int *used) {
    const Verb *found = NULL;
    *used = 0;
    VerbWalk walk = {0};
    for (const Verb *verb; (verb = verb_next(&walk));) {
        for (int alias = -1, length; alias < VERB_MAX_ALIASES; alias++) {
            const char *name = alias < 0 ? verb->name : verb->aliases[alias];
            if (!name || !is_named(name, words, count, &length) || length <= *used) continue;
            found = verb;
            *used = length;
        }
    }
    return found;
}

static uint32_t own_field_count(const Verb *verb) {
    uint32_t count = 0;
    while (verb->fields && verb->fields[count].name.data) count++;
    return count;
}

const SchemaField *verb_field(const Verb *verb, uint32_t index) {
    uint32_t own = own_field_count(verb);
    if (index < own) return &verb->fields[index];
    Refusal unused;
    const SchemaMethod *method = verb->method ? schema_find_method(text_of(verb->method), &unused) : NULL;
    return method && index - own < method->params->field_count ? &method->params->fields[index - own] : NULL;
}

const SchemaField *verb_field_named(const Verb *verb, const char *name) {
    const SchemaField *field;
    for (uint32_t i = 0; (field = verb_field(verb, i)); i++)
        if (strcmp(field->name.data, name) == 0) break;
    return field;
}

const SchemaField *verb_place_field(const Verb *verb, int place) {
    bool exists = place < VERB_MAX_PLACES && verb->places[place].field;
    return exists ? verb_field_named(verb, verb->places[place].field) : NULL;
}

bool verb_field_is_flag(const Verb *verb, const SchemaField *field) {
    for (int place = 0; place < VERB_MAX_PLACES; place++)
        if (verb_place_field(verb, place) == field) return false;
    for (int i = 0; i < VERB_MAX_SUPPLIED && verb->supplied[i]; i++)
        if (strcmp(verb->supplied[i], field->name.data) == 0) return false;
    return verb_field_named(verb, field->name.data) == field;
}

bool verb_field_is_own(const Verb *verb, const SchemaField *field) {
    for (uint32_t i = 0; i < own_field_count(verb); i++)
        if (&verb->fields[i] == field) return true;
    return false;
}

const char *verb_usage(msgpack_zone *zone, const Verb *verb) {
    const char *usage = verb->name;
    for (int place = 0; verb_place_field(verb, place); place++)
        usage = zone_format(zone, "%s %s", usage, verb->places[place].label);
    return usage;
}

const char *field_flag(msgpack_zone *zone, const SchemaField *field) {
    char *flag = zone_format(zone, "--%s", field->name.data);
    for (char *letter = flag; (letter = strchr(letter, '_'));) *letter = '-';
    return flag;
}

static void add_terms(Session *session, const Verb *verb, Datum *arguments) {
    if (datum_is_nil(session->at_tick) && datum_is_nil(session->if_revision)) return;
    Refusal unused;
    if (verb->run || method_extra_fields(schema_find_method(text_of(verb->method), &unused)) == 1)
        session_fail(session, WRONG_USAGE, "`atollctl call` takes `at_tick` and `if_revision` for any change.",
                     "--at-tick and --if-revision are for verbs that make one change, and not for `%s`", verb->name);
    datum_put(session->zone, arguments, "at_tick", session->at_tick);
    datum_put(session->zone, arguments, "if_revision", session->if_revision);
}

void verb_perform(Session *session, const Verb *verb, Datum arguments) {
    add_terms(session, verb, &arguments);
    Datum result = verb->run ? verb->run(session, arguments) : session_call(session, verb->method, arguments);
    if (verb->prints) return;
    if (session->json) {
        show_json(session, result);
    } else if (!datum_is_nil(session->at_tick) && !datum_is_nil(datum_get(result, "queued"))) {
        show_sentence(session, "Queued as {queued}, for tick {tick}.", &result, 1);
    } else if (verb->show) {
        verb->show(session, arguments, result);
    } else {
        Datum after = DATUM_NIL, target = datum_pair(session->zone, "body", datum_get(arguments, "body"));
        // The command is done even if its body has gone since.
        bool known = !verb->then || session_try(session, verb->then, target, &after);
        Datum world = datum_pair(session->zone, "world", datum_text(session->world));
        show_sentence(session, known ? verb->says : "Done.", (Datum[]){result, arguments, after, world}, 4);
    }
}
