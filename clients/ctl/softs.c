// The verbs for soft bodies.
#include "clients/ctl/actions.h"
#include "clients/ctl/shapes.h"
#include "clients/ctl/show.h"

#include <stdio.h>

// Moves the arguments of these names into a map.
static Datum take_all(msgpack_zone *zone, Datum *arguments, Datum map, const char *const *keys) {
    for (; *keys; keys++) datum_put(zone, &map, *keys, datum_take(zone, arguments, *keys));
    return map;
}

static Datum new_form(msgpack_zone *zone, const char *type) {
    return datum_pair(zone, "type", datum_text(type));
}

static void add_pin(msgpack_zone *zone, Datum *arguments, const char *key, Datum where) {
    Datum pins = DATUM_LIST, pin = datum_pair(zone, key, where);
    datum_put(zone, &pin, "frame", datum_text("form"));
    datum_extend(zone, &pins, datum_get(*arguments, "pins"));
    datum_append(zone, &pins, pin);
    datum_put(zone, arguments, "pins", pins);
}

static Datum list_of_two(msgpack_zone *zone, Datum first, Datum second) {
    Datum list = DATUM_LIST;
    datum_append(zone, &list, first);
    datum_append(zone, &list, second);
    return list;
}

static Datum create(Session *session, Datum arguments, Datum form) {
    datum_put(session->zone, &arguments, "form", form);
    return session_call(session, "soft.create", arguments);
}

Datum spawn_rope_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    Datum form = take_all(zone, &arguments, new_form(zone, "rope"), (const char *[]){"segments", "cell_size", NULL});
    Datum start = datum_numbers(zone, (double[3]){0}, 3), end = datum_take(zone, &arguments, "span");
    if (datum_is_nil(end)) end = datum_numbers(zone, (double[]){1, 0, 0}, 3);
    datum_put(zone, &form, "points", list_of_two(zone, start, end));
    const char *pin = datum_as_text(zone, datum_take(zone, &arguments, "pin"));
    if (pin[0]) add_pin(zone, &arguments, "near", start);
    if (strcmp(pin, "ends") == 0) add_pin(zone, &arguments, "near", end);
    return create(session, arguments, form);
}

Datum spawn_cloth_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    Datum form = take_all(zone, &arguments, new_form(zone, "grid"),
                          (const char *[]){"size", "columns", "rows", "cell_size", NULL});
    if (datum_is_nil(datum_get(form, "size"))) datum_put(zone, &form, "size", datum_numbers(zone, (double[]){1, 1}, 2));
    double x = datum_as_number(datum_at(datum_get(form, "size"), 0)) / 2;
    double z = datum_as_number(datum_at(datum_get(form, "size"), 1)) / 2;
    const char *pin = datum_as_text(zone, datum_take(zone, &arguments, "pin"));
    if (strcmp(pin, "edge") == 0)
        add_pin(zone, &arguments, "region",
                list_of_two(zone, datum_numbers(zone, (double[]){-2 * x, -1, -2 * z}, 3),
                            datum_numbers(zone, (double[]){2 * x, 1, -z * (1 - 1e-6)}, 3)));
    for (int corner = 0; corner < 4 && strcmp(pin, "corners") == 0; corner++)
        add_pin(zone, &arguments, "near",
                datum_numbers(zone, (double[]){corner & 1 ? x : -x, 0, corner & 2 ? z : -z}, 3));
    return create(session, arguments, form);
}

static Datum mesh_form(msgpack_zone *zone, Datum shape) {
    Datum form = new_form(zone, "mesh");
    datum_put(zone, &form, "shape", shape);
    return form;
}

// A box or a sphere has the same fields as a form that it has as a shape.
static Datum read_form(Session *session, Datum *arguments) {
    msgpack_zone *zone = session->zone;
    Datum file = datum_take(zone, arguments, "file");
    Datum flags = take_all(zone, arguments, DATUM_MAP, (const char *[]){"scale", "up", NULL});
    bool has_shape = !datum_is_nil(datum_get(*arguments, "shape"));
    if (!datum_is_nil(file) && (has_shape || shape_is_sized(*arguments)))
        session_fail(session, WRONG_USAGE, NULL, "--file cannot go with --shape, --size or --radius");
    if (!datum_is_nil(file)) return mesh_form(zone, load_mesh(session, datum_as_text(zone, file), flags));
    if (object_count(&flags) > 0) session_fail(session, WRONG_USAGE, NULL, "--scale and --up are for a --file");
    if (!has_shape)
        datum_put(zone, arguments, "shape",
                  datum_text(datum_is_nil(datum_get(*arguments, "radius")) ? "box" : "sphere"));
    shape_from_words(session, arguments, (double[3]){0});
    Datum shape = datum_take(zone, arguments, "shape");
    const char *type = datum_as_text(zone, datum_get(shape, "type"));
    return strcmp(type, "box") == 0 || strcmp(type, "sphere") == 0 ? shape : mesh_form(zone, shape);
}

Datum spawn_soft_run(Session *session, Datum arguments) {
    Datum form = read_form(session, &arguments);
    form = take_all(session->zone, &arguments, form, (const char *[]){"cell_size", "filled", NULL});
    return create(session, arguments, form);
}

void soft_made_show(Session *session, Datum arguments, Datum result) {
    bool is_pending = datum_as_integer(datum_get(result, "particles")) == 0;
    show_sentence(session,
                  is_pending
                      ? "Spawned {name}, id {id}: {kind}, pending until it is built. `soft get` tells how that went."
                      : "Spawned {name}, id {id}: {kind}, of {particles} particles.",
                  (Datum[]){result, arguments}, 2);
}

Datum softs_run(Session *session, Datum arguments) {
    return session_call_pages(session, "soft.list", arguments, "soft_bodies");
}

void softs_show(Session *session, Datum arguments, Datum result) {
    static const Column columns[] = {{"ID", "id", 'r', NULL},
                                     {"NAME", "name", 'l', NULL},
                                     {"KIND", "kind", 'l', NULL},
                                     {"STATUS", "status", 'l', NULL},
                                     {"SOLVER", "solver", 'l', NULL},
                                     {"PARTICLES", "particles", 'r', NULL},
                                     {"ASLEEP", "asleep", 'l', NULL},
                                     {"STEP SHARE", "cost_share", 'm', NULL},
                                     {0}};
    (void)arguments;
    if (!show_rows(session->zone, datum_get(result, "soft_bodies"), columns))
        printf("There are no soft bodies. `%s` makes one.\n", session_command(session, "spawn cloth NAME"));
}

Datum soft_get_run(Session *session, Datum arguments) {
    Datum field = datum_take(session->zone, &arguments, "field");
    return show_pick(session, session_call(session, "soft.get", arguments), field);
}

void soft_get_show(Session *session, Datum arguments, Datum result) {
    if (!show_picked(session, arguments, result)) show_result(session, "soft.get", result);
}

// The pages' columns, turned into one list of rows.
static Datum gather_rows(Session *session, const char *method, Datum arguments, const char *key) {
    msgpack_zone *zone = session->zone;
    Datum rows = DATUM_LIST, next = DATUM_NIL;
    do {
        datum_put(zone, &arguments, "offset", next);
        Datum page = session_call(session, method, arguments);
        for (uint32_t i = 0; i < datum_as_integer(datum_get(page, "count")); i++) {
            Datum row = DATUM_MAP;
            for (const msgpack_object_kv *column = page.via.map.ptr; column < page.via.map.ptr + page.via.map.size;
                 column++)
                datum_put(zone, &row, datum_as_text(zone, column->key), datum_at(column->val, i));
            datum_append(zone, &rows, row);
        }
        next = datum_get(page, "next");
    } while (!datum_is_nil(next));
    return datum_pair(zone, key, rows);
}

Datum soft_particles_run(Session *session, Datum arguments) {
    return gather_rows(session, "soft.particles", arguments, "particles");
}

void soft_particles_show(Session *session, Datum arguments, Datum result) {
    static const Column columns[] = {{"PARTICLE", "particle", 'r', NULL},
                                     {"POSITION", "position", 'm', NULL},
                                     {"VELOCITY", "velocity", 'm', NULL},
                                     {"PINNED", "pinned", 'l', NULL},
                                     {0}};
    (void)arguments;
    show_rows(session->zone, datum_get(result, "particles"), columns);
}

Datum soft_pins_run(Session *session, Datum arguments) {
    return gather_rows(session, "soft.pins", arguments, "pins");
}

void soft_pins_show(Session *session, Datum arguments, Datum result) {
    static const Column columns[] = {{"PARTICLE", "particle", 'r', NULL},
                                     {"POSITION", "position", 'm', NULL},
                                     {"FORCE (N)", "force", 'm', NULL},
                                     {0}};
    if (!show_rows(session->zone, datum_get(result, "pins"), columns))
        show_sentence(session, "{body} has no pins.", &arguments, 1);
}

// Where the particles that it names, or else all the pins, would be if they were moved so far.
static Datum shifted_positions(Session *session, Datum arguments, Datum by) {
    msgpack_zone *zone = session->zone;
    Datum question = datum_pair(zone, "body", datum_get(arguments, "body")), positions = DATUM_LIST;
    datum_put(zone, &question, "particles", datum_get(arguments, "particles"));
    const char *method = datum_is_nil(datum_get(arguments, "particles")) ? "soft.pins" : "soft.particles";
    Datum rows = datum_get(gather_rows(session, method, question, "rows"), "rows");
    for (uint32_t i = 0; i < datum_count(rows); i++) {
        Datum position = datum_get(datum_at(rows, i), "position");
        double place[3];
        for (uint32_t axis = 0; axis < 3; axis++)
            place[axis] = datum_as_number(datum_at(position, axis)) + datum_as_number(datum_at(by, axis));
        datum_append(zone, &positions, datum_numbers(zone, place, 3));
    }
    return positions;
}

Datum soft_move_pins_run(Session *session, Datum arguments) {
    Datum by = datum_take(session->zone, &arguments, "by"), to = datum_take(session->zone, &arguments, "to");
    if (datum_is_nil(by) == datum_is_nil(to)) session_fail(session, WRONG_USAGE, NULL, "give either --by or --to");
    datum_put(session->zone, &arguments, "positions",
              datum_is_nil(by) ? to : shifted_positions(session, arguments, by));
    return session_call(session, "soft.move_pins", arguments);
}

Datum soft_attachments_run(Session *session, Datum arguments) {
    return gather_rows(session, "soft.attachments", arguments, "attachments");
}

void soft_attachments_show(Session *session, Datum arguments, Datum result) {
    static const Column columns[] = {{"PARTICLE", "particle", 'r', NULL},   {"TO", "to", 'r', NULL},
                                     {"IN PARENT", "in_parent", 'l', NULL}, {"ANCHOR", "anchor", 'm', NULL},
                                     {"STIFFNESS", "stiffness", 'm', NULL}, {"ONE WAY", "one_way", 'l', NULL},
                                     {"FORCE (N)", "force", 'm', NULL},     {0}};
    if (!show_rows(session->zone, datum_get(result, "attachments"), columns))
        show_sentence(session, "{body} has no attachments.", &arguments, 1);
}

// Its chunks, with the pieces of each array joined.
Datum soft_topology_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    Datum whole = DATUM_MAP, next = DATUM_NIL;
    do {
        datum_put(zone, &arguments, "offset", next);
        Datum chunk = session_call(session, "soft.topology", arguments);
        next = datum_take(zone, &chunk, "next");
        for (uint32_t i = 0; i < chunk.via.map.size; i++) {
            const char *key = datum_as_text(zone, chunk.via.map.ptr[i].key);
            Datum piece = chunk.via.map.ptr[i].val, joined = datum_get(whole, key);
            if (datum_is_nil(joined)) joined = DATUM_LIST;
            datum_extend(zone, &joined, piece);
            datum_put(zone, &whole, key, piece.type == MSGPACK_OBJECT_ARRAY ? joined : piece);
        }
    } while (!datum_is_nil(next));
    return whole;
}

void soft_topology_show(Session *session, Datum arguments, Datum result) {
    static const char *const arrays[] = {"edges", "triangles", "cells"};
    Datum counts = DATUM_MAP;
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        datum_put(session->zone, &counts, arrays[i], datum_integer(datum_count(datum_get(result, arrays[i]))));
    show_sentence(session,
                  "{body}: {kind}, of {particles} particles, {edges} edges, {triangles} triangles and {cells} cells.",
                  (Datum[]){counts, result, arguments}, 3);
}
