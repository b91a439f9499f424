// A rig's state and its export, in files or pipes.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"

#include <stdio.h>
#include <string.h>

// Calls NOUN.verb for whichever type the rig is. If it is neither, the error is a character's.
static Datum call_for_rig(Session *session, const char *verb, Datum arguments) {
    msgpack_zone *zone = session->zone;
    Datum name = datum_take(zone, &arguments, "rig"), unused;
    const char *noun =
        session_try(session, "vehicle.state", datum_pair(zone, "vehicle", name), &unused) ? "vehicle" : "character";
    datum_put(zone, &arguments, noun, name);
    return session_call(session, zone_format(zone, "%s.%s", noun, verb), arguments);
}

// The verb is also the key of the bytes in its result.
static Datum save(Session *session, const char *verb, Datum arguments) {
    msgpack_zone *zone = session->zone;
    const char *path = datum_as_text(zone, datum_take(zone, &arguments, "file"));
    check_bytes_output(session, path, zone_format(zone, "a rig's %s", verb),
                       "Name a file, or pipe it into another verb.");
    Datum result = call_for_rig(session, verb, arguments), bytes = datum_take(zone, &result, verb);
    if (datum_is_nil(bytes))
        session_fail(session, "invalid", NULL,
                     "it has no state while it is seated or collapsed, or its body is not enabled and dynamic");
    write_bytes_file(session, path, bytes, &result);
    return result;
}

static Datum load(Session *session, Datum *arguments, const char *key) {
    session_client(session); // before standard input is used up
    return read_bytes_file(session, datum_as_text(session->zone, datum_take(session->zone, arguments, key)));
}

Datum rig_state_run(Session *session, Datum arguments) {
    return save(session, "state", arguments);
}

Datum rig_export_run(Session *session, Datum arguments) {
    return save(session, "export", arguments);
}

void rig_bytes_show(Session *session, Datum arguments, Datum result) {
    if (strcmp(datum_as_text(session->zone, datum_get(arguments, "file")), "-") != 0)
        show_sentence(session, "Wrote {size} bytes of {rig} to {file}, at tick {tick}.", (Datum[]){result, arguments},
                      2);
}

Datum rig_set_state_run(Session *session, Datum arguments) {
    Datum state = load(session, &arguments, "file");
    datum_put(session->zone, &arguments, "state", state);
    return call_for_rig(session, "set_state", arguments);
}

Datum rig_replay_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    if (!datum_is_nil(datum_get(arguments, "from"))) {
        Datum state = load(session, &arguments, "from");
        datum_put(zone, &arguments, "state", state);
    }
    uint64_t ticks = datum_as_integer(datum_take(zone, &arguments, "ticks"));
    Datum given = datum_get(arguments, "inputs"), inputs = DATUM_LIST;
    if (given.type == MSGPACK_OBJECT_ARRAY) {
        datum_extend(zone, &inputs, given);
        while (datum_count(inputs) < ticks) datum_append(zone, &inputs, DATUM_MAP);
        datum_put(zone, &arguments, "inputs", inputs);
    }
    return call_for_rig(session, "replay", arguments);
}

Datum rig_predict_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    const char *method = zone_format(zone, "%s.predict", datum_as_text(zone, datum_get(arguments, "type")));
    return session_call(session, method, datum_pair(zone, "export", load(session, &arguments, "file")));
}
