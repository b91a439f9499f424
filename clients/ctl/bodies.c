// Listing, reading, changing and removing bodies.
#include "clients/ctl/actions.h"
#include "clients/ctl/shapes.h"
#include "clients/ctl/show.h"
#include "clients/ctl/table.h"
#include "ipc/message.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// A body, or with nil its removal, in the order that the pages told of them.
typedef struct {
    uint64_t id;
    uint32_t order;
    Datum body;
} Mention;

static int compare_mentions(const void *first, const void *second) {
    const Mention *a = first, *b = second;
    if (a->id != b->id) return a->id < b->id ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

// Bodies, and the bare ids of removed ones. A body that changes while the pages are read comes again.
static Datum read_pages(Session *session) {
    Datum told = DATUM_LIST, cursor = DATUM_NIL;
    do {
        Datum page = session_call(session, "world.describe", datum_pair(session->zone, "cursor", cursor));
        datum_extend(session->zone, &told, datum_get(page, "bodies"));
        datum_extend(session->zone, &told, datum_get(datum_get(page, "removed"), "bodies"));
        cursor = datum_get(page, "cursor");
    } while (!datum_is_nil(cursor));
    return told;
}

// "bob" also matches the bones "bob.pelvis" and so on.
static bool matches(Session *session, Datum body, Datum patterns) {
    const char *name = datum_as_text(session->zone, datum_get(body, "name"));
    for (uint32_t i = 0; i < datum_count(patterns); i++) {
        const char *pattern = datum_as_text(session->zone, datum_at(patterns, i));
        size_t length = strlen(pattern);
        if (strncmp(pattern, name, length) == 0 && (!name[length] || name[length] == '.')) return true;
        if (fnmatch(pattern, name, 0) == 0) return true;
    }
    return datum_count(patterns) == 0;
}

Datum ls_run(Session *session, Datum arguments) {
    Datum told = read_pages(session), bodies = DATUM_LIST;
    uint32_t count = datum_count(told);
    Mention *mentions = zone_allocate(session->zone, count * sizeof *mentions);
    for (uint32_t i = 0; i < count; i++) {
        Datum item = datum_at(told, i);
        bool removed = item.type != MSGPACK_OBJECT_MAP;
        mentions[i] =
            (Mention){datum_as_integer(removed ? item : datum_get(item, "id")), i, removed ? DATUM_NIL : item};
    }
    qsort(mentions, count, sizeof *mentions, compare_mentions);
    for (uint32_t i = 0; i < count; i++) {
        Datum body = mentions[i].body;
        bool outdated = i + 1 < count && mentions[i + 1].id == mentions[i].id;
        if (outdated || datum_is_nil(body) || !matches(session, body, datum_get(arguments, "patterns"))) continue;
        datum_put(session->zone, &body, "added", DATUM_NIL);
        datum_append(session->zone, &bodies, body);
    }
    return datum_pair(session->zone, "bodies", bodies);
}

static void add_body_row(Table *table, Datum body) {
    msgpack_zone *zone = table->zone;
    Datum colliders = datum_get(body, "colliders"), type = datum_get(body, "type");
    const char *shape = datum_count(colliders) > 1 ? zone_format(zone, "%u colliders", datum_count(colliders))
                                                   : show_member(zone, datum_at(colliders, 0), "shape_type");
    if (!datum_is_nil(datum_get(body, "soft"))) shape = show_member(zone, datum_get(body, "soft"), "kind");
    double position[3], speed = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        position[axis] = show_fixed(datum_as_number(datum_at(datum_get(body, "position"), axis)));
        speed = hypot(speed, datum_as_number(datum_at(datum_get(body, "velocity"), axis)));
    }
    const char *motion = !datum_is_true(datum_get(body, "enabled")) ? "disabled"
                         : message_equals(&type, "static")          ? "-"
                         : datum_is_true(datum_get(body, "asleep")) ? "asleep"
                                                                    : zone_format(zone, "%.3f", speed);
    double mass = datum_as_number(datum_get(body, "mass"));
    const char *weight =
        message_equals(&type, "dynamic") ? zone_format(zone, mass < 1000 ? "%.4g" : "%.0f", mass) : "-";
    table_row(table, "%s\t%s\t%s\t%s\t%s\t%s\t%.3f\t%.3f\t%.3f\t%s", show_member(zone, body, "id"),
              show_member(zone, body, "name"), show_value(zone, type), shape, show_member(zone, body, "layer"), weight,
              position[0], position[1], position[2], motion);
}

static void show_no_match(Session *session, Datum patterns) {
    Datum first = datum_at(patterns, 0), told = read_pages(session);
    Nearest nearest = nearest_begin(object_text(&first));
    for (uint32_t i = 0; i < datum_count(told); i++) {
        Datum name = datum_get(datum_at(told, i), "name");
        if (!datum_is_nil(name) && !nearest_offer(&nearest, object_text(&name))) break;
    }
    printf("No body matches %s%s\n", show_value(session->zone, patterns),
           nearest.best.data ? nearest_suggestion(&nearest).string : ".");
}

void ls_show(Session *session, Datum arguments, Datum result) {
    Datum bodies = datum_get(result, "bodies"), patterns = datum_get(arguments, "patterns");
    if (datum_count(bodies) == 0 && datum_count(patterns) > 0) {
        show_no_match(session, patterns);
    } else if (datum_count(bodies) == 0) {
        printf("No bodies yet. `%s` makes one.\n", session_command(session, "spawn box crate 0 5 0"));
    } else {
        Table table = table_begin(session->zone, "rllllrrrrr");
        table_row(&table, "ID\tNAME\tTYPE\tSHAPE\tLAYER\tKG\tX\tY\tZ\tSPEED");
        for (uint32_t i = 0; i < datum_count(bodies); i++) add_body_row(&table, datum_at(bodies, i));
        table_print(&table, 0);
    }
}

static const char *const RIG_NOUNS[] = {"ragdoll", "character", "vehicle", "skateboard", NULL};

// A name that is no body's may be a rig's. If it is neither, the error is the body's, unless only a rig's knows what
// was meant.
static Datum get_body_or_rig(Session *session, Datum name) {
    static const char guess[] = "did you mean";
    msgpack_zone *zone = session->zone;
    Datum result;
    if (session_try(session, "body.get", datum_pair(zone, "body", name), &result)) return result;
    AtollError error = session->error;
    bool may_be_rig = name.type == MSGPACK_OBJECT_STR && strcmp(error.code, "not_found") == 0;
    for (const char *const *noun = RIG_NOUNS; may_be_rig && *noun; noun++) {
        if (session_try(session, zone_format(zone, "%s.get", *noun), datum_pair(zone, *noun, name), &result))
            return result;
        if (!strstr(error.message, guess) && strstr(session->error.message, guess)) error = session->error;
    }
    session->error = error;
    session_give_up(session);
}

static const char *noun_of(Datum report) {
    Datum type = datum_get(report, "type");
    for (const char *const *noun = RIG_NOUNS; *noun; noun++)
        if (message_equals(&type, *noun)) return *noun;
    return "body";
}

Datum get_run(Session *session, Datum arguments) {
    Datum report = get_body_or_rig(session, datum_get(arguments, "body"));
    if (datum_is_true(datum_get(arguments, "detail")) && strcmp(noun_of(report), "body") == 0) {
        Datum params = datum_pair(session->zone, "body", datum_get(report, "id"));
        datum_put(session->zone, &params, "detail", datum_flag(true));
        report = session_call(session, "body.get", params);
    }
    return show_pick(session, report, datum_get(arguments, "field"));
}

void get_show(Session *session, Datum arguments, Datum result) {
    if (show_picked(session, arguments, result)) return;
    Datum detail = datum_take(session->zone, &result, "detail");
    if (strcmp(noun_of(result), "skateboard") == 0)
        skateboard_show(session, result);
    else
        show_result(session, zone_format(session->zone, "%s.get", noun_of(result)), result);
    if (strcmp(noun_of(result), "ragdoll") == 0) bones_show(session, result);
    if (strcmp(noun_of(result), "vehicle") == 0) wheels_show(session, result);
    if (!datum_is_nil(datum_get(result, "soft")))
        printf("\n`%s` shows its material and its readings.\n", session_command(session, "soft get BODY"));
    if (datum_count(datum_get(result, "colliders")) > 0) {
        putchar('\n');
        colliders_show(session, arguments, result);
    }
    if (datum_is_nil(detail)) return;
    putchar('\n');
    detail_show(session, detail);
}

Datum set_run(Session *session, Datum arguments) {
    if (shape_is_sized(arguments) && datum_is_nil(datum_get(arguments, "shape")))
        session_fail(session, WRONG_USAGE, "`collider set` resizes the shape that a body has.",
                     "a size needs a --shape");
    shape_from_words(session, &arguments, (double[3]){0});
    return session_call(session, "body.set", arguments);
}

static Datum set_switch(Session *session, Datum arguments, const char *field, bool on) {
    datum_put(session->zone, &arguments, field, datum_flag(on));
    return session_call(session, "body.set", arguments);
}

Datum sleep_run(Session *session, Datum arguments) {
    return set_switch(session, arguments, "asleep", true);
}

Datum wake_run(Session *session, Datum arguments) {
    return set_switch(session, arguments, "asleep", false);
}

Datum disable_run(Session *session, Datum arguments) {
    return set_switch(session, arguments, "enabled", false);
}

Datum enable_run(Session *session, Datum arguments) {
    return set_switch(session, arguments, "enabled", true);
}

// All are looked up first, so that a typo removes nothing.
Datum rm_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    Datum names = datum_get(arguments, "bodies"), calls = DATUM_LIST;
    for (uint32_t i = 0; i < datum_count(names); i++) {
        Datum report = get_body_or_rig(session, datum_at(names, i)), call = DATUM_LIST;
        const char *noun = noun_of(report);
        datum_append(zone, &call, datum_text(zone_format(zone, "%s.destroy", noun)));
        datum_append(zone, &call, datum_pair(zone, noun, datum_get(report, "id")));
        datum_append(zone, &calls, call);
    }
    Datum replies = session_call(session, "batch", datum_pair(zone, "calls", calls));
    for (uint32_t i = 0; i < datum_count(replies); i++) {
        Datum error = datum_get(datum_at(replies, i), "error");
        const char *code = datum_as_text(zone, datum_get(error, "code"));
        // One that is not found now was named twice, or went with its rig.
        if (code[0] && strcmp(code, "not_found") != 0)
            session_fail(session, code, NULL, "%s", datum_as_text(zone, datum_get(error, "message")));
    }
    return datum_pair(zone, "removed", names);
}

Datum forces_run(Session *session, Datum arguments) {
    bool clear = datum_is_true(datum_take(session->zone, &arguments, "clear"));
    Datum held = session_call(session, "body.forces", arguments);
    if (clear) session_call(session, "body.clear_forces", arguments);
    return held;
}

void forces_show(Session *session, Datum arguments, Datum result) {
    static const Column columns[] = {{"FORCE (N)", "force", 'm', NULL},
                                     {"TORQUE (N·m)", "torque", 'm', NULL},
                                     {"POINT", "point", 'm', NULL},
                                     {"SECONDS LEFT", "seconds", 'm', NULL},
                                     {0}};
    uint64_t count = datum_as_integer(datum_get(result, "count"));
    if (datum_is_true(datum_get(arguments, "clear"))) {
        printf("Cleared %s.\n", show_count(session->zone, count, "force", "forces"));
    } else if (show_rows(session->zone, datum_get(result, "forces"), columns)) {
        show_remainder(count, datum_get(result, "forces"));
    } else {
        show_sentence(session, "{body} holds no force.", &arguments, 1);
    }
}

void follow_show(Session *session, Datum arguments, Datum result) {
    (void)result;
    bool led = !datum_is_nil(datum_get(arguments, "leader")), looks = !datum_is_nil(datum_get(arguments, "look_at"));
    const char *says = !looks ? "{body} follows {leader}."
                       : led  ? "{body} follows {leader}, and looks at {look_at}."
                              : "{body} looks at {look_at}.";
    show_sentence(session, says, &arguments, 1);
}

void drop_show(Session *session, Datum arguments, Datum result) {
    bool dropped = datum_as_integer(datum_get(result, "colliders")) > 0;
    show_sentence(session, dropped ? "{body} drops through." : "{body} touches nothing that is one-way.", &arguments,
                  1);
}
