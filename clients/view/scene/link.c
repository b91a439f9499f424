#include "clients/view/scene/link.h"

#include "daemon/base/memory.h"
#include "ipc/json.h"
#include "ipc/message.h"
#include "jobs/clock.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define LONGEST_REST 2.0 // s

bool link_check(Link *link, AtollStatus status) {
    link->error.status = status;
    link->broken |= status == ATOLL_DISCONNECTED || status == ATOLL_TIMEOUT;
    return status == ATOLL_OK;
}

static Datum exchange(Link *link, const char *method, const char *json) {
    msgpack_sbuffer params = {0};
    AtollBytes result = {0};
    JsonError fault;
    // Params that do not parse, as with a number that is not finite, go as a byte that libatoll refuses.
    if (!json_to_msgpack(json, strlen(json), &params, &fault)) msgpack_sbuffer_write(&params, "\xc1", 1);
    bool done = link_check(link, atoll_call(link->client, method, params.data, params.size, &result, &link->error));
    msgpack_sbuffer_destroy(&params);
    Datum value = DATUM_NIL;
    if (!done) return value;
    // The value points into its bytes, and libatoll's last only until the next call.
    char *bytes = memcpy(zone_allocate(link->zone, result.size), result.data, result.size);
    return msgpack_unpack(bytes, result.size, NULL, link->zone, &value) == MSGPACK_UNPACK_SUCCESS ? value : DATUM_NIL;
}

Datum link_call(Link *link, const char *world, const char *method, const char *params, ...) {
    if (link->broken) return DATUM_NIL;
    char *members;
    va_list arguments;
    va_start(arguments, params);
    int length = vasprintf(&members, params, arguments);
    va_end(arguments);
    if (length < 0) memory_run_out(1, strlen(params));
    for (char *mark = members; (mark = strchr(mark, '\''));) *mark = '"';
    const char *json =
        world ? zone_format(link->zone, "{\"world\": %s%s%s}", link_quote(link, world), length > 0 ? ", " : "", members)
              : zone_format(link->zone, "{%s}", members);
    free(members);
    return exchange(link, method, json);
}

const char *link_quote(Link *link, const char *text) {
    char *quoted = zone_allocate(link->zone, 6 * strlen(text) + 3), *end = quoted;
    *end++ = '"';
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        end += sprintf(end, *byte < ' ' || strchr("\"'\\", *byte) ? "\\u%04x" : "%c", *byte);
    *end = '"';
    return quoted;
}

const char *link_position(Link *link, Position position) {
    return zone_format(link->zone, "[%.17g, %.17g, %.17g]", position.x, position.y, position.z);
}

const char *link_vector(Link *link, Vec3 vector) {
    return link_position(link, (Position){vector.x, vector.y, vector.z});
}

void link_forget(Link *link) {
    msgpack_zone_clear(link->zone);
}

double link_next_turn(double now, int64_t began, double least, double share) {
    return now + fmax(least, fmin((double)(clock_now() - began) / CLOCK_SECOND / share, LONGEST_REST));
}

uint64_t field_integer(Datum map, const char *key) {
    return datum_as_integer(datum_get(map, key));
}

float field_number(Datum map, const char *key) {
    return (float)datum_as_number(datum_get(map, key));
}

bool field_flag(Datum map, const char *key) {
    return datum_is_true(datum_get(map, key));
}

bool field_is(Datum map, const char *key, const char *text) {
    return message_equals(message_find(&map, key), text);
}

AtollBytes field_bytes(Datum map, const char *key) {
    Datum value = datum_get(map, key);
    return value.type == MSGPACK_OBJECT_BIN ? (AtollBytes){value.via.bin.ptr, value.via.bin.size} : (AtollBytes){"", 0};
}

Position datum_as_position(Datum list) {
    return (Position){datum_as_number(datum_at(list, 0)), datum_as_number(datum_at(list, 1)),
                      datum_as_number(datum_at(list, 2))};
}

Vec3 datum_as_vector(Datum list) {
    return position_sub(datum_as_position(list), (Position){0, 0, 0});
}

Quat datum_as_rotation(Datum list) {
    Vec3 axis = datum_as_vector(list);
    return (Quat){axis.x, axis.y, axis.z, (float)datum_as_number(datum_at(list, 3))};
}
