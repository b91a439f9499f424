// The verbs for sets of clones.
#include "clients/ctl/show.h"
#include "clients/ctl/verbs/tables.h"
#include "schemas/params_clones.h"

#include <stdio.h>

static void sets_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    static const Column columns[] = {{"CLONES", "name", 'l', NULL},
                                     {"WORLD", "world", 'l', NULL},
                                     {"COUNT", "count", 'r', NULL},
                                     {"ACTIONS", "action_size", 'r', NULL},
                                     {"OBSERVATIONS", "observation_size", 'r', NULL},
                                     {"TICKS", "ticks", 'r', NULL},
                                     {"RESETS", "resets", 'r', NULL},
                                     {0}};
    if (!show_rows(session->zone, datum_get(result, "sets"), columns))
        puts("There are no clones. `atollctl clones create NAME COUNT` makes some.");
}

// Labels can repeat, so it gives a list.
static Datum observe_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    Datum params = datum_pair(zone, "name", datum_get(arguments, "name")), clones = DATUM_LIST, rows = DATUM_LIST;
    Datum labels = datum_get(session_call(session, "clones.get", params), "observation_labels");
    datum_append(zone, &clones, datum_get(arguments, "clone"));
    datum_put(zone, &params, "clones", clones);
    datum_put(zone, &params, "packed", datum_flag(false));
    Datum values = datum_at(datum_get(session_call(session, "clones.observe", params), "observations"), 0);
    for (uint32_t i = 0; i < datum_count(labels); i++) {
        Datum row = datum_pair(zone, "label", datum_at(labels, i));
        datum_put(zone, &row, "value", datum_at(values, i));
        datum_append(zone, &rows, row);
    }
    return datum_pair(zone, "observations", rows);
}

static void observe_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    static const Column columns[] = {{"OBSERVATION", "label", 'l', NULL}, {"VALUE", "value", 'm', NULL}, {0}};
    if (!show_rows(session->zone, datum_get(result, "observations"), columns)) puts("The set observes nothing.");
}

// clang-format off
const Verb clones_verbs[] = {
    {"clones", {"clones ls", "clones list"}, .group = "Training", .summary = "List the sets of clones.",
     .examples = "clones", .method = "clones.list", .show = sets_show},

    {"clones create", .summary = "Make a set of light copies of the world, which step together.",
     .examples = "clones create poles 256 --observations '[{\"type\": \"position\", \"body\": \"crate\"}]'",
     .places = {{"name", "NAME"}, {"count", "COUNT"}}, .method = "clones.create", .supplied = {"owned"}, .patient = true,
     .says = "Made {count} clones of {world}, as {name}."},

    {"clones step", .summary = "Step all of a set's clones.", .examples = "clones step poles 50",
     .places = {{"name", "NAME"}, {"ticks", "[TICKS]"}}, .method = "clones.step", .patient = true,
     .says = "Stepped the clones {name}."},

    {"clones reset", .summary = "Put some of a set's clones back as they began, or all.",
     .examples = "clones reset poles\nclones reset poles 0 7", .places = {{"name", "NAME"}, {"clones", "[INDEX...]"}},
     .method = "clones.reset", .patient = true,
     OWN(OUT("clones", LIST(&type_reference, MAX_CLONES), "Their indices. Left out, all.")), .says = "Reset clones of {name}."},

    {"clones observe", .summary = "Show one clone's observations.", .examples = "clones observe poles 0",
     .places = {{"name", "NAME"}, {"clone", "INDEX"}},
     OWN(OUT("name", &type_name, "The set's."), OUT("clone", INTEGER(0, MAX_CLONES - 1), "Its index in the set.")),
     .run = observe_run, .show = observe_show},

    {"clones show", .summary = "Have a world show a clone as it changes, for the viewer and other readers.",
     .examples = "clones show poles 0 view", .places = {{"name", "NAME"}, {"clone", "INDEX"}, {"to", "WORLD"}},
     .method = "clones.show", .says = "The world {to} shows clone {clone}, which is at tick {tick}."},

    {"clones copy", .summary = "Make a paused world that is a copy of a clone.", .examples = "clones copy poles 7 best",
     .places = {{"name", "NAME"}, {"clone", "INDEX"}, {"to", "WORLD"}}, .method = "clones.copy",
     .says = "Copied clone {clone} to the world {to}, at tick {tick}."},

    {"clones rm", {"clones destroy"}, .summary = "Destroy a set of clones.", .examples = "clones rm poles",
     .places = {{"name", "NAME"}}, .method = "clones.destroy", .says = "Destroyed the clones {name}."},

    {0},
};
// clang-format on
