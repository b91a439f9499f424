// Making bodies and ragdolls from a few words.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"

#include <stdio.h>

// Between the centres of neighbours in a stack, as a share of their size.
static const double SPACING = 1.25;

static const char *const SHAPE_HINT = "A shape is box, sphere, capsule, a name that a scene gave one, or JSON.";

static double take_number(Session *session, Datum *body, const char *key, double fallback) {
    Datum value = datum_take(session->zone, body, key);
    return datum_is_nil(value) ? fallback : datum_as_number(value);
}

// Builds the shape that a word stands for out of the flags that size it, and gives its extent along each axis.
static bool build_shape(Session *session, Datum *body, const char *type, double size[3]) {
    msgpack_zone *zone = session->zone;
    Datum shape = datum_pair(zone, "type", datum_text(type));
    if (strcmp(type, "box") == 0) {
        Datum given = datum_take(zone, body, "size");
        for (uint32_t axis = 0; axis < 3; axis++)
            size[axis] = datum_is_nil(given) ? 1 : datum_as_number(datum_at(given, axis));
        datum_put(zone, &shape, "half_extents",
                  datum_numbers(zone, (double[]){size[0] / 2, size[1] / 2, size[2] / 2}, 3));
    } else if (strcmp(type, "sphere") == 0 || strcmp(type, "capsule") == 0) {
        double radius = take_number(session, body, "radius", 0.5);
        size[0] = size[1] = size[2] = 2 * radius;
        datum_put(zone, &shape, "radius", datum_number(radius));
        if (strcmp(type, "capsule") == 0) {
            double half_height = take_number(session, body, "half_height", 0.5);
            size[1] += 2 * half_height;
            datum_put(zone, &shape, "half_height", datum_number(half_height));
        }
    } else {
        return false;
    }
    datum_put(zone, body, "shape", shape);
    return true;
}

static void measure_named_shape(Session *session, const char *name, double size[3]) {
    Datum shape;
    if (!session_try(session, "shape.get", datum_pair(session->zone, "shape", datum_text(name)), &shape)) {
        if (strcmp(session->error.field, "shape") != 0) session_give_up(session);
        Nearest nearest = nearest_begin(text_of(name));
        static const char *const built_in[] = {"box", "sphere", "capsule", "ragdoll"};
        for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++) nearest_offer(&nearest, text_of(built_in[i]));
        if (strcmp(name, "cube") == 0) nearest.best = text_of("box");
        if (strcmp(name, "ball") == 0) nearest.best = text_of("sphere");
        if (!nearest.best.data) session_fail(session, session->error.code, SHAPE_HINT, "%s", session_reason(session));
        session_fail(session, "not_found", SHAPE_HINT, "there is no shape \"%s\"%s", name,
                     nearest_suggestion(&nearest).string);
    }
    Datum low = datum_at(datum_get(shape, "bounds"), 0), high = datum_at(datum_get(shape, "bounds"), 1);
    for (uint32_t axis = 0; axis < 3; axis++)
        size[axis] = datum_as_number(datum_at(high, axis)) - datum_as_number(datum_at(low, axis));
}

static void refuse_unused_sizes(Session *session, Datum body) {
    static const char *const sizes[][3] = {{"size", "--size", "a box"},
                                           {"radius", "--radius", "a sphere or a capsule"},
                                           {"half_height", "--half-height", "a capsule"}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        if (!datum_is_nil(datum_get(body, sizes[i][0])))
            session_fail(session, WRONG_USAGE, NULL, "%s is only for %s", sizes[i][1], sizes[i][2]);
    }
}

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
    uint32_t count = (uint32_t)take_number(session, &body, "count", 0);
    const char *shape = datum_as_text(session->zone, datum_get(body, "shape"));
    double size[3] = {0};
    bool built = build_shape(session, &body, shape, size);
    if (!built && shape[0]) measure_named_shape(session, shape, size);
    refuse_unused_sizes(session, body);
    if (count && !shape[0]) session_fail(session, WRONG_USAGE, NULL, "--count needs a shape by name, not as JSON");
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

Datum spawn_ragdoll_run(Session *session, Datum arguments) {
    if (datum_is_nil(datum_get(arguments, "position")))
        datum_put(session->zone, &arguments, "position", datum_numbers(session->zone, (double[3]){0}, 3));
    return session_call(session, "ragdoll.create", arguments);
}
