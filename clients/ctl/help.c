// The help, from the table of verbs and from the schema.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"
#include "clients/ctl/table.h"
#include "clients/ctl/values.h"
#include "schemas/explain.h"

#include <stdio.h>

enum { USAGE_WIDTH = 34, MAX_LABEL_WIDTH = 40, MAX_KEYS_SHOWN = 8 };

static void print_overview(msgpack_zone *zone) {
    puts("Usage: atollctl [--socket PATH] [--world NAME] [--json] VERB ...\n\n"
         "Drives an Atoll physics daemon. To begin:\n"
         "  atollctl start\n"
         "  atollctl spawn box crate 0 5 0\n"
         "  atollctl watch crate");
    VerbWalk walk = {0};
    for (const Verb *verb; (verb = verb_next(&walk));) {
        if (verb->group) printf("\n%s:\n", verb->group);
        printf("  %-*s %s\n", USAGE_WIDTH, verb_usage(zone, verb), verb->summary);
    }
    static const char *const flags[][2] = {
        {"--socket PATH", "The daemon's socket (default: $ATOLL_SOCKET, or one for this user)."},
        {"--world NAME", "The world to act on (default: main)."},
        {"--at-tick N", "Queue a change until that tick."},
        {"--if-revision N", "Make it only if the world's edit_revision is still that."},
        {"--json", "Print results and errors as JSON."},
        {"--timeout SECONDS", "How long to wait for an answer."},
        {"--complete WORD...", "As the first flag: list what the last word may become, for a shell."},
        {"--help, --version", "Show a verb's help, or the version."}};
    puts("\nFlags, before or after the verb:");
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        printf("  %-*s %s\n", USAGE_WIDTH, flags[i][0], flags[i][1]);
    puts("\nA BODY is a name or an id. Units are metres, kilograms, seconds and radians, and +Y is up.");
}

// The unit goes before the first full stop.
static void add_field_row(Table *table, const char *label, const SchemaField *field, bool named) {
    const char *unit = field->type->unit, *stop = strstr(field->doc, ". ");
    int length = stop ? (int)(stop - field->doc) : (int)strlen(field->doc) - 1;
    table_row(table, "%s\t%s%.*s%s%s", label, named ? zone_format(table->zone, "The %s. ", field->name.data) : "",
              length, field->doc, unit ? zone_format(table->zone, " (%s)", unit) : "", field->doc + length);
}

// A long run of choices would push every description aside, so it goes below its own.
static void add_flag_rows(Table *table, const SchemaField *field) {
    const char *flag = field_flag(table->zone, field), *label = values_label(table->zone, field->type);
    bool fits = strlen(label) <= MAX_LABEL_WIDTH;
    const char *brief = field->type->kind == KIND_LIST ? "WORD,..." : "WORD";
    add_field_row(table, zone_format(table->zone, "%s %s", flag, fits ? label : brief), field, false);
    if (field->type->kind == KIND_RECORD && !field->type->or_name && field->type->field_count <= MAX_KEYS_SHOWN) {
        const char *keys = "Its keys:";
        for (uint32_t i = 0; i < field->type->field_count; i++)
            keys = zone_format(table->zone, "%s%s %s", keys, i ? "," : "", field->type->fields[i].name.data);
        table_row(table, "\t%s.", keys);
    }
    if (!fits) table_row(table, "\t%.*s", (int)strcspn(label, ","), label);
}

static void print_verb(msgpack_zone *zone, const Verb *verb) {
    Table table = table_begin(zone, "ll");
    const SchemaField *field;
    for (int place = 0; (field = verb_place_field(verb, place)); place++)
        add_field_row(&table, verb->places[place].label, field, strchr(verb->places[place].label, ' ') != NULL);
    bool has_flags = false;
    for (uint32_t i = 0; (field = verb_field(verb, i)); i++) {
        if (!verb_field_is_flag(verb, field)) continue;
        add_flag_rows(&table, field);
        has_flags = true;
    }
    printf("Usage: atollctl %s%s\n\n%s\n", verb_usage(zone, verb), has_flags ? " [FLAG...]" : "", verb->summary);
    if (verb->details) puts(verb->details);
    if (datum_count(table.cells) > 0) putchar('\n');
    table_print(&table, 2);
    printf("\nExample%s:\n", strchr(verb->examples, '\n') ? "s" : "");
    for (char *rest = zone_format(zone, "%s", verb->examples), *line; (line = strsep(&rest, "\n"));)
        printf("  atollctl %s\n", line);
}

static void print_methods(msgpack_zone *zone) {
    Table table = table_begin(zone, "ll");
    for (uint32_t i = 0; i < schema_method_count(); i++)
        table_row(&table, "%s\t%s", schema_method(i)->name.data, schema_method(i)->summary);
    table_print(&table, 0);
    puts("\n`atollctl help METHOD` gives a method's params, and `atollctl call METHOD 'JSON'` calls it.");
}

static Datum describe_verb(msgpack_zone *zone, const Verb *verb) {
    Datum description = datum_pair(zone, "name", datum_text(verb->name)), flags = DATUM_LIST;
    datum_put(zone, &description, "usage", datum_text(verb_usage(zone, verb)));
    datum_put(zone, &description, "summary", datum_text(verb->summary));
    const SchemaField *field;
    for (uint32_t i = 0; (field = verb_field(verb, i)); i++)
        if (verb_field_is_flag(verb, field)) datum_append(zone, &flags, datum_text(field_flag(zone, field)));
    datum_put(zone, &description, "flags", flags);
    return description;
}

static Datum describe_verbs(msgpack_zone *zone) {
    Datum verbs = DATUM_LIST;
    VerbWalk walk = {0};
    for (const Verb *verb; (verb = verb_next(&walk));) datum_append(zone, &verbs, describe_verb(zone, verb));
    return datum_pair(zone, "verbs", verbs);
}

// As the `api` method does, but with no need of a daemon.
static Datum describe_methods(Session *session) {
    msgpack_sbuffer bytes;
    msgpack_packer packer;
    msgpack_sbuffer_init(&bytes);
    msgpack_packer_init(&packer, &bytes, msgpack_sbuffer_write);
    schema_pack_api(&packer);
    Datum api = session_decode(session, bytes.data, bytes.size);
    msgpack_sbuffer_destroy(&bytes);
    return datum_get(api, "methods");
}

// Whether a verb is `noun` with a second word, or its plural.
static bool is_about(const Verb *verb, const char *noun) {
    size_t length = strlen(noun);
    return strncmp(verb->name, noun, length) == 0 &&
           (verb->name[length] == ' ' || strcmp(verb->name + length, "s") == 0);
}

// A line for each verb about a noun, or NULL. A plural alone is only a near miss.
static const char *list_family(msgpack_zone *zone, const char *noun) {
    const char *family = "";
    VerbWalk walk = {0};
    for (const Verb *verb; (verb = verb_next(&walk));) {
        if (is_about(verb, noun))
            family = zone_format(zone, "%s%s  atollctl %-*s %s", family, family[0] ? "\n" : "", USAGE_WIDTH,
                                 verb_usage(zone, verb), verb->summary);
    }
    return strchr(family, '\n') ? family : NULL;
}

static _Noreturn void refuse_name(Session *session, const char *what, char *const *words, int count) {
    const char *family = list_family(session->zone, words[0]);
    if (family && count == 1) session_fail(session, WRONG_USAGE, family, "%s needs a second word", words[0]);
    Nearest nearest = nearest_begin(text_of(words[family ? 1 : 0]));
    VerbWalk walk = {0};
    for (const Verb *verb; (verb = verb_next(&walk));) {
        size_t first = strcspn(verb->name, " ");
        if (!family) nearest_offer(&nearest, (Text){verb->name, (uint32_t)first});
        if (family && verb->name[first] && is_about(verb, words[0]))
            nearest_offer(&nearest, text_of(verb->name + first + 1));
    }
    if (family)
        session_fail(session, WRONG_USAGE, family, "unknown %s \"%s %s\"%s", what, words[0], words[1],
                     nearest_suggestion(&nearest).string);
    for (uint32_t i = 0; i < schema_method_count(); i++) nearest_offer(&nearest, schema_method(i)->name);
    session_fail(session, WRONG_USAGE, "`atollctl help` lists the verbs, and `atollctl help methods` the methods.",
                 "unknown %s \"%s\"%s", what, words[0], nearest_suggestion(&nearest).string);
}

void help_refuse_verb(Session *session, char *const *words, int count) {
    Refusal unused;
    if (!schema_find_method(text_of(words[0]), &unused)) refuse_name(session, "verb", words, count);
    const char *call = session_command(session, zone_format(session->zone, "call %s 'JSON'", words[0]));
    session_fail(session, WRONG_USAGE, zone_format(session->zone, "Call it with `%s`.", call),
                 "%s is a method, not a verb", words[0]);
}

Datum help_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    Datum topic = datum_get(arguments, "topic");
    char *words[2];
    for (uint32_t i = 0; i < 2; i++) words[i] = zone_format(zone, "%s", datum_as_text(zone, datum_at(topic, i)));
    int count = (int)datum_count(topic), used;
    Refusal unused;
    const Verb *verb = verb_find(words, count, &used);
    const SchemaMethod *method = schema_find_method(text_of(words[0]), &unused);
    bool methods = strcmp(words[0], "methods") == 0;
    const char *family = count == 1 && !session->json ? list_family(zone, words[0]) : NULL;
    if (count > 0 && !verb && !method && !methods && !family) refuse_name(session, "verb or method", words, count);
    if (session->json) {
        show_json(session, verb      ? describe_verb(zone, verb)
                           : method  ? datum_get(describe_methods(session), words[0])
                           : methods ? describe_methods(session)
                                     : describe_verbs(zone));
    } else if (verb) {
        print_verb(zone, verb);
    } else if (method) {
        schema_print_help(stdout, method);
    } else if (family) {
        printf("Usage:\n%s\n\n`atollctl help VERB` gives a verb's flags.\n", family);
    } else if (methods) {
        print_methods(zone);
    } else {
        print_overview(zone);
    }
    return DATUM_NIL;
}
