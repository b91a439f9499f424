#include "clients/ctl/usage.h"

const char *const global_flags[] = {"--socket", "--world",   "--at-tick", "--if-revision", "--timeout", "--json",
                                    "--help",   "--version", NULL};

void usage_refuse(Session *session, const Verb *verb, const char *complaint) {
    const char *hint = "`atollctl help` lists the verbs.";
    if (verb) {
        hint = zone_format(session->zone, "Usage: atollctl %s\nExample: atollctl %.*s\nMore: atollctl help %s",
                           verb_usage(session->zone, verb), (int)strcspn(verb->examples, "\n"), verb->examples,
                           verb->name);
    }
    session_fail(session, WRONG_USAGE, hint, "%s", complaint);
}

static bool takes_flag(Session *session, char *noun, Text flag) {
    int used;
    const Verb *verb = verb_find((char *[]){noun, "set"}, 2, &used);
    const SchemaField *field;
    for (uint32_t i = 0; (field = verb_field(verb, i)); i++)
        if (text_equal(text_of(field_flag(session->zone, field)), flag)) return true;
    return false;
}

// Where a flag belongs that was given to a body or a collider, but is for a part of it; or NULL.
static const char *rightful_verb(Session *session, const Verb *verb, Text flag) {
    if (!verb || !verb_field_named(verb, "density")) return NULL;
    if (takes_flag(session, "collider", flag)) return "; it is a collider's, for `collider set`";
    if (takes_flag(session, "surface", flag))
        return "; it is a surface's: `surface create` one, and give it with --surface";
    return NULL;
}

void usage_refuse_flag(Session *session, const Verb *verb, const char *word) {
    Text name = {word, (uint32_t)strcspn(word, "=")};
    size_t dashes = strspn(word, "-");
    Nearest nearest = nearest_begin((Text){word + dashes, name.size - (uint32_t)dashes});
    const SchemaField *field;
    for (uint32_t i = 0; verb && (field = verb_field(verb, i)); i++)
        if (verb_field_is_flag(verb, field)) nearest_offer(&nearest, text_of(field_flag(session->zone, field) + 2));
    for (const char *const *flag = global_flags; *flag; flag++) nearest_offer(&nearest, text_of(*flag + 2));
    if (nearest.best.data) nearest.best = (Text){nearest.best.data - 2, nearest.best.size + 2};
    const char *advice = rightful_verb(session, verb, name);
    if (!advice) advice = zone_format(session->zone, "%s", nearest_suggestion(&nearest).string);
    usage_refuse(session, verb, zone_format(session->zone, "unknown flag %s%s", name_escape(name).string, advice));
}
