// Making bodies and ragdolls from a few words.
#include "clients/ctl/actions.h"
#include "clients/ctl/shapes.h"
#include "clients/ctl/show.h"

#include <stdio.h>

// Between the centres of neighbours in a stack, as a share of their size.
static const double SPACING = 1.25;

// A block that is about as high as it is wide, with the middle of its lowest layer at the body's position.
static Datum spawn_many(Session *session, Datum body, uint32_t count, const double size[3]) {
    msgpack_zone *zone = session->zone;
    uint32_t side = 1;
    while (side * side * side < count) side++;
    Datum bodies = DATUM_LIST, centre = datum_get(body, "position"), counts;
    const char *name = datum_as_text(zone, datum_take(zone, &body, "name"));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t column = i % side, row = i / side % side, layer = i / side / side;
        double position[3] = {column - (side - 1) / 2.0, layer, row - (side - 1) / 2.0};
        for (uint32_t axis = 0; axis < 3; axis++)
            position[axis] = datum_as_number(datum_at(centre, axis)) + position[axis] * SPACING * size[axis];
        Datum copy = body;
        datum_put(zone, &copy, "position", datum_numbers(zone, position, 3));
        if (name[0]) datum_put(zone, &copy, "name", datum_text(zone_format(zone, "%s.%u", name, i + 1)));
        datum_append(zone, &bodies, copy);
    }
    if (session_try(session, "world.load", datum_pair(zone, "scene", datum_pair(zone, "bodies", bodies)), &counts))
        return counts;
    // The user wrote no scene, so a path in one would only confuse.
    const char *field = strstr(session->error.message, "].");
    if (strncmp(session->error.field, "scene.", strlen("scene.")) != 0 || !field) session_give_up(session);
    session_fail(session, session->error.code, NULL, "%s", field + 2);
}

Datum spawn_run(Session *session, Datum arguments) {
    Datum body = arguments;
    uint32_t count = (uint32_t)datum_as_integer(datum_take(session->zone, &body, "count"));
    if (count && datum_get(body, "shape").type != MSGPACK_OBJECT_STR)
        session_fail(session, WRONG_USAGE, NULL, "--count needs a shape by name, not as JSON");
    double size[3] = {0};
    shape_from_words(session, &body, size);
    return count ? spawn_many(session, body, count, size) : session_call(session, "body.create", body);
}

void spawn_show(Session *session, Datum arguments, Datum result) {
    Datum id = datum_get(result, "id"), body;
    if (datum_is_nil(id)) {
        printf("Spawned %s.\n",
               show_count(session->zone, datum_as_integer(datum_get(result, "bodies")), "body", "bodies"));
    } else if (!session_try(session, "body.get", datum_pair(session->zone, "body", id), &body)) {
        show_sentence(session, "Spawned body {id}.", &result, 1);
    } else {
        Datum origin = datum_pair(session->zone, "position", datum_numbers(session->zone, (double[3]){0}, 3));
        show_sentence(session,
                      datum_is_nil(datum_get(body, "name"))
                          ? "Spawned body {id}: {type}, {mass} kg, at {position}."
                          : "Spawned {name}, id {id}: {type}, {mass} kg, at {position}.",
                      (Datum[]){arguments, origin, body}, 3);
    }
}

static Datum spawn_rig(Session *session, const char *method, Datum arguments) {
    if (datum_is_nil(datum_get(arguments, "position")))
        datum_put(session->zone, &arguments, "position", datum_numbers(session->zone, (double[3]){0}, 3));
    return session_call(session, method, arguments);
}

Datum spawn_ragdoll_run(Session *session, Datum arguments) {
    return spawn_rig(session, "ragdoll.create", arguments);
}

Datum spawn_character_run(Session *session, Datum arguments) {
    return spawn_rig(session, "character.create", arguments);
}
