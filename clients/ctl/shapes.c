#include "clients/ctl/shapes.h"

static const char SHAPE_HINT[] = "A shape is box, sphere, capsule, cylinder, a name that a scene gave one, or JSON.\n"
                                 "`atollctl load FILE --as mesh|hull|hulls` makes a body of a model.";

static const struct {
    const char *key, *flag, *suits;
} SIZES[] = {{"size", "--size", "a box"},
             {"radius", "--radius", "a sphere, a capsule or a cylinder"},
             {"half_height", "--half-height", "a capsule or a cylinder"}};

enum { SIZE_COUNT = sizeof SIZES / sizeof *SIZES };

static double move_size(msgpack_zone *zone, Datum *arguments, Datum *shape, const char *key) {
    Datum given = datum_take(zone, arguments, key);
    double size = datum_is_nil(given) ? 0.5 : datum_as_number(given);
    datum_put(zone, shape, key, datum_number(size));
    return size;
}

static bool build_primitive(msgpack_zone *zone, Datum *arguments, const char *type, double size[3]) {
    Datum shape = datum_pair(zone, "type", datum_text(type));
    bool capsule = strcmp(type, "capsule") == 0, cylinder = strcmp(type, "cylinder") == 0;
    if (strcmp(type, "box") == 0) {
        Datum given = datum_take(zone, arguments, "size");
        for (uint32_t axis = 0; axis < 3; axis++)
            size[axis] = datum_is_nil(given) ? 1 : datum_as_number(datum_at(given, axis));
        datum_put(zone, &shape, "half_extents",
                  datum_numbers(zone, (double[]){size[0] / 2, size[1] / 2, size[2] / 2}, 3));
    } else if (strcmp(type, "sphere") == 0 || capsule || cylinder) {
        size[0] = size[2] = 2 * move_size(zone, arguments, &shape, "radius");
        size[1] = cylinder ? 0 : size[0];
        if (capsule || cylinder) size[1] += 2 * move_size(zone, arguments, &shape, "half_height");
    } else {
        return false;
    }
    datum_put(zone, arguments, "shape", shape);
    return true;
}

void shape_measure(Datum shape, double size[3]) {
    Datum low = datum_at(datum_get(shape, "bounds"), 0), high = datum_at(datum_get(shape, "bounds"), 1);
    for (uint32_t axis = 0; axis < 3; axis++)
        size[axis] = datum_as_number(datum_at(high, axis)) - datum_as_number(datum_at(low, axis));
}

static void measure_named_shape(Session *session, const char *name, double size[3]) {
    Datum shape;
    if (!session_try(session, "shape.get", datum_pair(session->zone, "shape", datum_text(name)), &shape)) {
        if (strcmp(session->error.field, "shape") != 0) session_give_up(session);
        Nearest nearest = nearest_begin(text_of(name));
        static const char *const built_in[] = {"box",     "sphere",     "capsule", "cylinder", "ragdoll", "character",
                                               "vehicle", "skateboard", "rope",    "cloth",    "soft"};
        for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++) nearest_offer(&nearest, text_of(built_in[i]));
        if (strcmp(name, "cube") == 0) nearest.best = text_of("box");
        if (strcmp(name, "ball") == 0) nearest.best = text_of("sphere");
        if (!nearest.best.data) session_fail(session, session->error.code, SHAPE_HINT, "%s", session_reason(session));
        session_fail(session, "not_found", SHAPE_HINT, "there is no shape \"%s\"%s", name,
                     nearest_suggestion(&nearest).string);
    }
    shape_measure(shape, size);
}

void shape_from_words(Session *session, Datum *arguments, double size[3]) {
    const char *word = datum_as_text(session->zone, datum_get(*arguments, "shape"));
    if (word[0] && !build_primitive(session->zone, arguments, word, size)) measure_named_shape(session, word, size);
    for (size_t i = 0; i < SIZE_COUNT; i++) {
        if (!datum_is_nil(datum_get(*arguments, SIZES[i].key)))
            session_fail(session, WRONG_USAGE, NULL, "%s is only for %s", SIZES[i].flag, SIZES[i].suits);
    }
}

bool shape_is_sized(Datum arguments) {
    for (size_t i = 0; i < SIZE_COUNT; i++)
        if (!datum_is_nil(datum_get(arguments, SIZES[i].key))) return true;
    return false;
}

void shape_keep_rest(Session *session, Datum *arguments, Datum present) {
    bool is_primitive =
        !datum_is_nil(datum_get(present, "half_extents")) || !datum_is_nil(datum_get(present, "radius"));
    if (!is_primitive)
        session_fail(session, "invalid", "--shape gives it another shape.", "a %s cannot be resized",
                     datum_as_text(session->zone, datum_get(present, "type")));
    datum_put(session->zone, arguments, "shape", datum_get(present, "type"));
    for (size_t i = 0; i < SIZE_COUNT; i++) {
        if (datum_is_nil(datum_get(*arguments, SIZES[i].key)))
            datum_put(session->zone, arguments, SIZES[i].key, datum_get(present, SIZES[i].key));
    }
}
