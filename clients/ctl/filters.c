// What collides with what: layers, contact tags and blocked pairs.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"
#include "clients/ctl/table.h"

#include <stdio.h>

// Naming a layer makes it, so a typo would otherwise pass without a word.
static void warn_of_new_layer(Session *session, Datum layers, Datum name) {
    Nearest nearest = nearest_begin(object_text(&name));
    for (uint32_t i = 0; i < datum_count(layers); i++) {
        Datum layer = datum_at(layers, i);
        if (text_equal(object_text(&layer), nearest.typo)) return;
        nearest_offer(&nearest, object_text(&layer));
    }
    printf("The layer %s is new, and nothing is on it yet%s\n", show_value(session->zone, name),
           nearest.best.data ? nearest_suggestion(&nearest).string : ".");
}

Datum layer_run(Session *session, Datum arguments) {
    Datum layers = datum_get(session_call(session, "world.state", DATUM_MAP), "layers");
    Datum result = session_call(session, "layer.set", arguments), a = datum_get(arguments, "a"),
          b = datum_get(arguments, "b");
    if (!session->json) warn_of_new_layer(session, layers, a);
    if (!session->json && !msgpack_object_equal(a, b)) warn_of_new_layer(session, layers, b);
    return result;
}

static bool is_listed(Datum list, Datum item) {
    for (uint32_t i = 0; i < datum_count(list); i++)
        if (msgpack_object_equal(datum_at(list, i), item)) return true;
    return false;
}

// Whichever is shorter: the layers that it meets, or those that it does not.
static const char *describe_row(msgpack_zone *zone, Datum layers, Datum met) {
    Datum missed = DATUM_LIST;
    for (uint32_t i = 0; i < datum_count(layers); i++) {
        Datum name = datum_get(datum_at(layers, i), "name");
        if (!is_listed(met, name)) datum_append(zone, &missed, name);
    }
    if (datum_count(missed) == 0) return "all";
    if (datum_count(met) <= datum_count(missed)) return show_value(zone, met);
    return zone_format(zone, "all but %s", show_value(zone, missed));
}

void layers_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    msgpack_zone *zone = session->zone;
    Datum layers = datum_get(result, "layers");
    Table table = table_begin(zone, "ll");
    table_row(&table, "LAYER\tCOLLIDES WITH");
    for (uint32_t i = 0; i < datum_count(layers); i++) {
        Datum layer = datum_at(layers, i);
        table_row(&table, "%s\t%s", show_member(zone, layer, "name"),
                  describe_row(zone, layers, datum_get(layer, "collides_with")));
    }
    table_print(&table, 0);
}

Datum tags_run(Session *session, Datum arguments) {
    return session_call_pages(session, "contact_tag.list", arguments, "rules");
}

void tags_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    static const Column columns[] = {
        {"TAG", "a", 'l', NULL}, {"TAG", "b", 'l', NULL}, {"RULE", "rule", 'l', NULL}, {0}};
    if (!show_rows(session->zone, datum_get(result, "rules"), columns))
        printf("Every contact tag is solid to every other. `%s` changes that.\n",
               session_command(session, "tag A B ignore"));
}

Datum pairs_run(Session *session, Datum arguments) {
    return session_call_pages(session, "pair.list", arguments, "pairs");
}

static const char *name_of(Session *session, Datum id) {
    Datum body;
    session_try(session, "body.get", datum_pair(session->zone, "body", id), &body);
    return show_body(session->zone, datum_get(body, "name"), id);
}

void pairs_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    Datum pairs = datum_get(result, "pairs");
    if (datum_count(pairs) == 0) {
        printf("No pair is blocked. `%s` blocks one.\n", session_command(session, "pair BODY BODY off"));
        return;
    }
    Table table = table_begin(session->zone, "ll");
    table_row(&table, "BODY\tPASSES THROUGH");
    for (uint32_t i = 0; i < datum_count(pairs); i++) {
        Datum pair = datum_at(pairs, i);
        table_row(&table, "%s\t%s", name_of(session, datum_get(pair, "a")), name_of(session, datum_get(pair, "b")));
    }
    table_print(&table, 0);
}
