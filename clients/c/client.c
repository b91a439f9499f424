#include "clients/c/client.h"

#include "ipc/json.h"
#include "ipc/message.h"
#include "ipc/socket.h"
#include "ipc/text.h"
#include "jobs/clock.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { REQUEST = 0, RESPONSE = 1, ZONE_CHUNK = 4096 };

// A killed daemon wakes nobody, so a waiting reader looks at its socket this often.
#define LOOK_AT_SOCKET (20 * CLOCK_MILLISECOND)

#define BETWEEN_TRIES (10 * CLOCK_MILLISECOND)

// Errors

AtollStatus error_set(AtollError *error, AtollStatus status, const char *code, const char *format, ...) {
    if (!error) return status;
    char message[2 * sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    *error = (AtollError){.status = status};
    text_escape(code, strlen(code), error->code, sizeof error->code);
    text_escape(message, strlen(message), error->message, sizeof error->message);
    return status;
}

AtollStatus error_no_memory(AtollError *error) {
    return error_set(error, ATOLL_FAILED, "io", "out of memory");
}

AtollStatus error_disconnected(AtollError *error) {
    return error_set(error, ATOLL_DISCONNECTED, "disconnected", "the daemon has gone, or has closed the connection");
}

AtollStatus error_world_gone(AtollError *error) {
    return error_set(error, ATOLL_WORLD_GONE, "world_gone", "the world has been destroyed");
}

static void error_copy_text(const msgpack_object *refusal, const char *key, char *text, size_t size) {
    const msgpack_object *value = message_find(refusal, key);
    if (value && value->type == MSGPACK_OBJECT_STR) text_escape(value->via.str.ptr, value->via.str.size, text, size);
}

static AtollStatus error_refused(AtollError *error, const msgpack_object *refusal) {
    if (!error) return ATOLL_REFUSED;
    error_set(error, ATOLL_REFUSED, "protocol", "the daemon refused, and did not say why");
    error_copy_text(refusal, "code", error->code, sizeof error->code);
    error_copy_text(refusal, "message", error->message, sizeof error->message);
    error_copy_text(refusal, "field", error->field, sizeof error->field);
    return ATOLL_REFUSED;
}

// Connections

const char *atoll_version(void) {
    return ATOLL_VERSION;
}

static AtollStatus open_socket(const char *path, int *socket, AtollError *error) {
    SocketError fault;
    *socket = socket_connect(path, &fault);
    if (*socket >= 0) return ATOLL_OK;
    if (fault.number == ENOENT || fault.number == ECONNREFUSED)
        return error_set(error, ATOLL_DISCONNECTED, "disconnected", "%s", fault.message);
    return error_set(error, ATOLL_FAILED, "io", "%s", fault.message);
}

AtollClient *atoll_connect(const char *path, AtollError *error) {
    char default_path[SOCKET_PATH_SIZE];
    if (!path) path = socket_default_path(default_path);
    int socket = -1;
    if (open_socket(path, &socket, error) != ATOLL_OK) return NULL;
    AtollClient *client = malloc(sizeof *client);
    if (client)
        *client = (AtollClient){.wire = wire_open(socket), .path = strdup(path), .timeout = ATOLL_FOREVER};
    else
        close(socket);
    if (client && client->path) return client;
    atoll_disconnect(client);
    error_no_memory(error);
    return NULL;
}

// A daemon that is dying may still accept a connection, so only its answer counts.
static AtollStatus connect_again(AtollClient *client, AtollError *error) {
    shutdown(client->wire.socket, SHUT_RDWR);
    int socket = -1;
    AtollStatus status = open_socket(client->path, &socket, error);
    if (status != ATOLL_OK) return status;
    wire_close(&client->wire);
    client->wire = wire_open(socket);
    status = atoll_call(client, "hello", NULL, 0, NULL, error);
    if (status != ATOLL_OK) shutdown(socket, SHUT_RDWR);
    return status;
}

AtollStatus atoll_reconnect(AtollClient *client, double timeout, AtollError *error) {
    client->generation++;
    notifications_free(&client->notifications);
    client->notifications = (Notifications){0};
    int64_t deadline = deadline_after(timeout);
    AtollError fault;
    AtollStatus status;
    while ((status = connect_again(client, &fault)) == ATOLL_DISCONNECTED && clock_now() < deadline)
        usleep(BETWEEN_TRIES / CLOCK_MICROSECOND);
    if (status != ATOLL_OK && error) *error = fault;
    return status;
}

void atoll_disconnect(AtollClient *client) {
    if (!client) return;
    wire_close(&client->wire);
    msgpack_sbuffer_destroy(&client->result);
    free(client->path);
    free(client->result_json);
    notifications_free(&client->notifications);
    free(client);
}

void atoll_set_timeout(AtollClient *client, double timeout) {
    client->timeout = timeout;
}

bool client_is_connected(const AtollClient *client) {
    return wire_is_open(&client->wire);
}

int64_t deadline_after(double timeout) {
    const double thirty_years = 1e9;
    return timeout >= 0 && timeout < thirty_years ? clock_now() + (int64_t)(timeout * CLOCK_SECOND) : CLOCK_NEVER;
}

// Calls

// Params that were not one whole value would swallow the next request, or leave this one unanswered.
static AtollStatus params_check(AtollBytes params, AtollError *error) {
    static const FramingLimits any_size = {.bytes = SIZE_MAX, .elements = SIZE_MAX, .depth = FRAMING_MAX_DEPTH - 2};
    Framing framing = {0};
    FramingStatus status = framing_scan(&framing, &any_size, params.data, params.size);
    if (status == FRAMING_COMPLETE && framing.size == params.size) return ATOLL_OK;
    if (status == FRAMING_TOO_DEEP)
        return error_set(error, ATOLL_FAILED, "invalid", "the params nest deeper than %u levels", any_size.depth);
    return error_set(error, ATOLL_FAILED, "invalid", "the params are not exactly one MessagePack value");
}

static AtollStatus request_queue(AtollClient *client, const char *method, AtollBytes params, AtollError *error) {
    if (!method) return error_set(error, ATOLL_FAILED, "invalid", "the method is NULL");
    if (params.size > 0 && params_check(params, error) != ATOLL_OK) return ATOLL_FAILED;
    if (++client->last_id == 0) client->last_id = 1;

    msgpack_sbuffer *out = &client->wire.out;
    size_t size_before = out->size, length = strlen(method);
    msgpack_packer packer;
    msgpack_packer_init(&packer, out, msgpack_sbuffer_write);
    if (msgpack_pack_array(&packer, 4) || msgpack_pack_int(&packer, REQUEST) ||
        msgpack_pack_uint32(&packer, client->last_id) || msgpack_pack_str(&packer, length) ||
        msgpack_pack_str_body(&packer, method, length) || msgpack_pack_array(&packer, params.size > 0) ||
        (params.size > 0 && msgpack_sbuffer_write(out, params.data, params.size))) {
        out->size = size_before;
        return error_no_memory(error);
    }
    return ATOLL_OK;
}

// [RESPONSE, id, error, result]. The result, which may be huge, is left undecoded.
typedef struct {
    msgpack_object id, refusal;
    AtollBytes result;
} Response;

// Returns false for any other message, such as a notification.
static bool response_read(AtollBytes message, msgpack_zone *zone, Response *response) {
    static const char start[] = {(char)0x94, RESPONSE}; // an array of four
    size_t offset = sizeof start;
    if (message.size < offset || memcmp(message.data, start, offset) != 0 ||
        msgpack_unpack(message.data, message.size, &offset, zone, &response->id) <= 0 ||
        msgpack_unpack(message.data, message.size, &offset, zone, &response->refusal) <= 0)
        return false;
    response->result = (AtollBytes){message.data + offset, message.size - offset};
    return true;
}

// We never use the id 0. An error under that id, or under none, is about the connection, and so about this call too.
static bool response_answers(const Response *response, uint32_t id) {
    uint64_t answered = 0;
    message_unsigned(&response->id, &answered);
    return answered == id || (answered == 0 && response->refusal.type != MSGPACK_OBJECT_NIL);
}

// The result lasts until the wire is next used. A descriptor that comes with it is closed, unless it is asked for.
static AtollStatus client_exchange(AtollClient *client, const char *method, AtollBytes params, AtollBytes *result,
                                   int *descriptor, AtollError *error) {
    int64_t deadline = deadline_after(client->timeout);
    msgpack_zone zone;
    if (!msgpack_zone_init(&zone, ZONE_CHUNK)) return error_no_memory(error);

    AtollStatus status = request_queue(client, method, params, error);
    while (status == ATOLL_OK) {
        AtollBytes message;
        Response response;
        msgpack_zone_clear(&zone);
        status = wire_next(&client->wire, deadline, &message, error);
        if (status != ATOLL_OK) break;
        if (!response_read(message, &zone, &response)) {
            notifications_keep(&client->notifications, message);
            // While they keep coming, the wire itself never times out.
            if (clock_now() >= deadline)
                status = error_set(error, ATOLL_TIMEOUT, "timeout", "the daemon did not answer in time");
            continue;
        }
        if (!response_answers(&response, client->last_id)) continue;
        if (response.refusal.type != MSGPACK_OBJECT_NIL) status = error_refused(error, &response.refusal);
        *result = response.result;
        break;
    }
    msgpack_zone_destroy(&zone);

    int received = wire_take_descriptor(&client->wire);
    if (descriptor && status == ATOLL_OK)
        *descriptor = received;
    else if (received >= 0)
        close(received);
    return status;
}

AtollStatus atoll_call(AtollClient *client, const char *method, const void *params, size_t params_size,
                       AtollBytes *result, AtollError *error) {
    AtollBytes own = {0};
    AtollStatus status =
        client_exchange(client, method, (AtollBytes){params, params ? params_size : 0}, &own, NULL, error);
    if (result) *result = (AtollBytes){0};
    if (status != ATOLL_OK || !result) return status;
    msgpack_sbuffer_clear(&client->result);
    if (msgpack_sbuffer_write(&client->result, own.data, own.size) != 0) return error_no_memory(error);
    *result = (AtollBytes){client->result.data, client->result.size};
    return ATOLL_OK;
}

char *json_of(AtollBytes value) {
    msgpack_unpacked decoded;
    msgpack_unpacked_init(&decoded);
    char *text = msgpack_unpack_next(&decoded, value.data, value.size, NULL) == MSGPACK_UNPACK_SUCCESS
                     ? json_from_msgpack(&decoded.data, JSON_STYLE_LINE)
                     : NULL;
    msgpack_unpacked_destroy(&decoded);
    return text;
}

AtollStatus atoll_call_json(AtollClient *client, const char *method, const char *params, const char **result,
                            AtollError *error) {
    if (result) *result = NULL;
    msgpack_sbuffer packed = {0};
    JsonError fault;
    AtollBytes bytes = {0};
    AtollStatus status =
        params && !json_to_msgpack(params, strlen(params), &packed, &fault)
            ? error_set(error, ATOLL_FAILED, "invalid", "the params are not valid JSON: %s", fault.message)
            : client_exchange(client, method, (AtollBytes){packed.data, packed.size}, &bytes, NULL, error);
    msgpack_sbuffer_destroy(&packed);
    if (status != ATOLL_OK || !result) return status;
    free(client->result_json);
    *result = client->result_json = json_of(bytes);
    return *result ? ATOLL_OK : error_no_memory(error);
}

// Rings

AtollStatus client_attach(AtollClient *client, const char *method, const char *world, int *descriptor,
                          AtollError *error) {
    msgpack_sbuffer params = {0};
    msgpack_packer packer = {&params, msgpack_sbuffer_write};
    AtollBytes result;
    AtollStatus status =
        msgpack_pack_map(&packer, 1) || msgpack_pack_str_with_body(&packer, "world", strlen("world")) ||
                msgpack_pack_str_with_body(&packer, world, strlen(world))
            ? error_no_memory(error)
            : client_exchange(client, method, (AtollBytes){params.data, params.size}, &result, descriptor, error);
    msgpack_sbuffer_destroy(&params);
    if (status != ATOLL_OK || *descriptor >= 0) return status;
    return error_set(error, ATOLL_FAILED, "io", "%s brought no descriptor; this process or the daemon may have run out",
                     method);
}

// A daemon that ends closes its rings too, perhaps before its sockets. Asking it something tells the two cases apart.
AtollStatus client_explain_closing(AtollClient *client, const char *world, AtollError *error) {
    int descriptor = -1;
    AtollStatus status = client_attach(client, "state.attach", world, &descriptor, NULL);
    if (descriptor >= 0) close(descriptor);
    return status == ATOLL_DISCONNECTED ? error_disconnected(error) : error_world_gone(error);
}

AtollStatus client_watch_ring(const AtollClient *client, const RingReader *ring, uint64_t latest, int64_t deadline,
                              const char *awaited, AtollError *error) {
    int64_t look = clock_now() + LOOK_AT_SOCKET;
    if (ring_reader_wait(ring, latest, look < deadline ? look : deadline)) return ATOLL_OK;
    if (!client_is_connected(client)) return error_disconnected(error);
    if (clock_now() < deadline) return ATOLL_OK;
    return error_set(error, ATOLL_TIMEOUT, "timeout", "no new %s came in time", awaited);
}
