// What a shell may complete a word to, from the table of verbs and from the schema.
#include "clients/ctl/complete.h"

#include "clients/ctl/arguments.h"
#include "clients/ctl/usage.h"
#include "clients/ctl/values.h"

#include <stdio.h>

static void offer(const char *begun, const char *word) {
    if (strncmp(word, begun, strlen(begun)) == 0) puts(word);
}

// The first words of the verbs; or with a noun, the second words of its own.
static void offer_verbs(msgpack_zone *zone, const char *begun, const char *noun) {
    Datum offered = DATUM_MAP;
    VerbWalk walk = {0};
    for (const Verb *verb; (verb = verb_next(&walk));) {
        int length = (int)strcspn(verb->name, " ");
        const char *first = zone_format(zone, "%.*s", length, verb->name);
        if (noun && verb->name[length] && strcmp(first, noun) == 0) offer(begun, verb->name + length + 1);
        if (noun || !datum_is_nil(datum_get(offered, first))) continue;
        datum_put(zone, &offered, first, datum_flag(true));
        offer(begun, first);
    }
}

static void offer_methods(const char *begun) {
    for (uint32_t i = 0; schema_method(i); i++) offer(begun, schema_method(i)->name.data);
}

static void offer_flags(msgpack_zone *zone, const char *begun, const Verb *verb) {
    const SchemaField *field;
    for (uint32_t i = 0; verb && (field = verb_field(verb, i)); i++)
        if (verb_field_is_flag(verb, field)) offer(begun, field_flag(zone, field));
    for (const char *const *flag = global_flags; *flag; flag++) offer(begun, *flag);
}

static void offer_values(const char *begun, const SchemaField *field) {
    static const char *const switches[] = {"on", "off", NULL};
    const SchemaType *type = field->type->kind == KIND_LIST ? field->type->item : field->type;
    for (const char *const *word = type->kind == KIND_BOOLEAN ? switches : type->choices; word && *word; word++)
        offer(begun, *word);
}

// What the word after these would fill, or NULL if that is unclear. It counts a word to a place.
static const SchemaField *next_field(msgpack_zone *zone, const Verb *verb, char **words, int count) {
    const SchemaField *field;
    for (uint32_t i = 0; count > 0 && (field = verb_field(verb, i)); i++)
        if (strcmp(field_flag(zone, field), words[count - 1]) == 0) return field;
    for (int i = 0; i < count; i++)
        if (word_is_flag(words[i])) return NULL;
    return verb_place_field(verb, count);
}

void complete_word(Session *session, char **words, int count) {
    msgpack_zone *zone = session->zone;
    const char *begun = count > 0 ? words[--count] : "";
    arguments_take_global(session, words, &count);
    int used;
    const Verb *verb = verb_find(words, count, &used);
    if (begun[0] == '-') {
        offer_flags(zone, begun, verb);
        return;
    }
    int topic = verb && strcmp(verb->name, "help") == 0;
    if (count <= topic + 1) offer_verbs(zone, begun, count > topic ? words[topic] : NULL);
    if (verb && count == 1 && (topic || strcmp(verb->name, "call") == 0)) offer_methods(begun);
    const SchemaField *field = verb ? next_field(zone, verb, words + used, count - used) : NULL;
    if (field) offer_values(begun, field);
}
