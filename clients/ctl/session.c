#include "clients/ctl/session.h"

#include "ipc/json.h"
#include "ipc/message.h"
#include "ipc/socket.h"
#include "ipc/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// `message` is already safe for a terminal.
static _Noreturn void end_with(Session *session, const char *code, const char *message, const char *field,
                               const char *hint) {
    progress_end(&session->progress);
    fflush(stdout);
    if (session->json) {
        Datum error = datum_pair(session->zone, "code", datum_text(code));
        datum_put(session->zone, &error, "message", datum_text(message));
        if (field[0]) datum_put(session->zone, &error, "field", datum_text(field));
        if (hint) datum_put(session->zone, &error, "hint", datum_text(hint));
        char *text = json_from_msgpack(&error, JSON_STYLE_LINE);
        fprintf(stderr, "%s\n", text ? text : message);
        free(text);
    } else {
        fprintf(stderr, "atollctl: %s\n%s%s", message, hint ? hint : "", hint ? "\n" : "");
    }
    exit(strcmp(code, WRONG_USAGE) == 0 ? EXIT_USAGE : EXIT_FAILURE);
}

void session_fail(Session *session, const char *code, const char *hint, const char *format, ...) {
    char message[4096], escaped[sizeof message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    end_with(session, code, text_escape(message, strlen(message), escaped, sizeof escaped), "", hint);
}

const char *session_quote(Session *session, const char *word) {
    const char *escaped = TEXT_ESCAPED(word);
    const char *quote = !word[0] || strpbrk(escaped, " \"\\$`*?[]{}()<>|&;#!~'") ? strchr(word, '\'') ? "\"" : "'" : "";
    return zone_format(session->zone, "%s%s%s", quote, escaped, quote);
}

const char *session_command(Session *session, const char *verb) {
    if (strcmp(session->world, "main") == 0) return zone_format(session->zone, "%s %s", session->prefix, verb);
    return zone_format(session->zone, "%s --world %s %s", session->prefix, session_quote(session, session->world),
                       verb);
}

static const char *hint_for(Session *session) {
    const AtollError *error = &session->error;
    msgpack_zone *zone = session->zone;
    if (error->status == ATOLL_TIMEOUT) return "The command may still take effect. --timeout SECONDS waits longer.";
    if (error->status == ATOLL_DISCONNECTED)
        return zone_format(zone, "Start it again with `%s start`.", session->prefix);
    if (strcmp(error->code, "unknown_method") == 0) return "`atollctl help methods` lists the methods.";
    if (strcmp(error->field, "collider") == 0)
        return zone_format(zone, "`%s` lists a body's colliders.", session_command(session, "colliders BODY"));
    if (strstr(error->message, "toggle its ragdoll"))
        return zone_format(zone, "`%s` does that.", session_command(session, "ragdoll NAME on"));
    if (strstr(error->message, "must be a soft body"))
        return zone_format(zone, "`%s` lists those.", session_command(session, "softs"));
    if (strstr(error->message, ", and this one is "))
        return zone_format(zone, "`%s` changes a body's type.", session_command(session, "set BODY --type TYPE"));
    if (strstr(error->message, "`body.unfollow`"))
        return zone_format(zone, "`%s` does that.", session_command(session, "unfollow BODY"));
    if (strstr(error->message, "`replacement`"))
        return zone_format(zone, "`%s` gives them another.",
                           session_command(session, "surface rm NAME --replacement default"));
    if (strcmp(error->code, "not_found") != 0) return NULL;
    if (strncmp(error->field, "layers", strlen("layers")) == 0)
        return zone_format(zone, "`%s` lists the layers.", session_command(session, "layers"));
    if (strcmp(error->field, "world") == 0 || strcmp(error->field, "parent") == 0)
        return zone_format(zone, "`%s worlds` lists the worlds.", session->prefix);
    if (strncmp(error->field, "joint", strlen("joint")) == 0)
        return zone_format(zone, "`%s` lists the joints, and `%s` those that broke.",
                           session_command(session, "joints"), session_command(session, "events --types joint_break"));
    if (strcmp(error->field, "drive") == 0)
        return zone_format(zone, "`%s` lists the drives.", session_command(session, "drives"));
    if (strcmp(error->field, "character") == 0)
        return zone_format(zone, "`%s` makes one.", session_command(session, "spawn character NAME"));
    if (strcmp(error->field, "vehicle") == 0)
        return zone_format(zone, "`%s` makes one.", session_command(session, "spawn vehicle NAME"));
    if (strcmp(error->field, "skateboard") == 0)
        return zone_format(zone, "`%s` makes one.", session_command(session, "spawn skateboard NAME"));
    if (strcmp(error->field, "ragdoll") == 0)
        return zone_format(zone, "`%s` makes one.", session_command(session, "spawn ragdoll NAME"));
    if (strncmp(error->field, "surface", strlen("surface")) == 0 || strcmp(error->field, "replacement") == 0)
        return zone_format(zone, "`%s` lists the surfaces, and `%s` makes one.", session_command(session, "surfaces"),
                           session_command(session, "surface create NAME"));
    if (strcmp(error->field, "body") == 0 || strcmp(error->field, "a") == 0 || strcmp(error->field, "b") == 0 ||
        strcmp(error->field, "leader") == 0 || strcmp(error->field, "look_at") == 0 ||
        strncmp(error->field, "exclude[", strlen("exclude[")) == 0)
        return zone_format(zone, "`%s` lists the bodies.", session_command(session, "ls"));
    return NULL;
}

const char *session_reason(const Session *session) {
    static const char lead[] = ": there is ";
    const char *message = session->error.message;
    size_t length = strlen(session->error.field);
    bool repeats =
        strncmp(message, session->error.field, length) == 0 && strncmp(message + length, lead, strlen(lead)) == 0;
    return repeats ? message + length + strlen(": ") : message;
}

void session_give_up(Session *session) {
    end_with(session, session->error.code, session_reason(session), session->error.field, hint_for(session));
}

// The library's own sentence cannot know how this program starts a daemon.
static bool nobody_listens(const char *path) {
    SocketError error;
    int descriptor = socket_connect(path, &error);
    if (descriptor >= 0) close(descriptor);
    return descriptor < 0 && (error.number == ENOENT || error.number == ECONNREFUSED);
}

AtollClient *session_client(Session *session) {
    if (!session->client) session->client = atoll_connect(session->socket, &session->error);
    if (session->client) {
        atoll_set_timeout(session->client, session->timeout);
        return session->client;
    }
    if (!nobody_listens(session->socket)) end_with(session, session->error.code, session->error.message, "", NULL);
    session_fail(session, "disconnected", zone_format(session->zone, "Start one with `%s start`.", session->prefix),
                 "no daemon is running at %s", session->socket);
}

Datum session_decode(Session *session, const char *bytes, size_t size) {
    Datum value;
    char *copy = memcpy(zone_allocate(session->zone, size), bytes, size), reason[256];
    FramingStatus status = message_decode(copy, size, session->zone, &value);
    if (status == FRAMING_COMPLETE) return value;
    session_fail(session, framing_code(status), NULL, "%s",
                 framing_explain(status, &FRAMING_DEFAULT_LIMITS, reason, sizeof reason));
}

bool session_try_packed(Session *session, const char *method, msgpack_sbuffer *params, Datum *result) {
    AtollBytes reply;
    AtollStatus status =
        atoll_call(session_client(session), method, params->data, params->size, &reply, &session->error);
    msgpack_sbuffer_destroy(params);
    *result = status == ATOLL_OK ? session_decode(session, reply.data, reply.size) : DATUM_NIL;
    return status == ATOLL_OK;
}

bool session_try(Session *session, const char *method, Datum params, Datum *result) {
    session_client(session); // it may end the run, so it comes before there is anything to free
    if (datum_is_nil(datum_get(params, "world")))
        datum_put(session->zone, &params, "world", datum_text(session->world));
    msgpack_sbuffer bytes;
    msgpack_packer packer;
    msgpack_sbuffer_init(&bytes);
    msgpack_packer_init(&packer, &bytes, msgpack_sbuffer_write);
    if (msgpack_pack_object(&packer, params) != 0) session_fail(session, "io", NULL, "out of memory");
    return session_try_packed(session, method, &bytes, result);
}

Datum session_call(Session *session, const char *method, Datum params) {
    Datum result;
    if (!session_try(session, method, params, &result)) session_give_up(session);
    return result;
}

Datum session_call_pages(Session *session, const char *method, Datum params, const char *key) {
    Datum all = DATUM_LIST;
    do {
        Datum page = session_call(session, method, params);
        datum_extend(session->zone, &all, datum_get(page, key));
        datum_put(session->zone, &params, "offset", datum_get(page, "next"));
    } while (!datum_is_nil(datum_get(params, "offset")));
    return datum_pair(session->zone, key, all);
}

Datum session_read_json(Session *session, const char *what, const char *text, size_t size) {
    msgpack_sbuffer bytes;
    msgpack_sbuffer_init(&bytes);
    JsonError error;
    bool valid = json_to_msgpack(text, size, &bytes, &error);
    Datum value = valid ? session_decode(session, bytes.data, bytes.size) : DATUM_NIL;
    msgpack_sbuffer_destroy(&bytes);
    if (valid) return value;
    session_fail(session, WRONG_USAGE, "Keep JSON from the shell with single quotes: '{\"body\": \"crate\"}'",
                 "%s: not valid JSON: %s", what, error.message);
}
