// Requests and their replies: one at a time, or pipelined.
#include "clients/c/client.h"

#include "ipc/json.h"
#include "ipc/message.h"
#include "ipc/text.h"
#include "jobs/clock.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { REQUEST = 0, RESPONSE = 1, NOTIFICATION = 2, ZONE_CHUNK = 512 };

// Calls have the ids between these. Replies come in order, so all that atoll_send asks can share one.
#define NO_ID UINT32_C(0)
#define PIPELINED_ID UINT32_MAX

// Requests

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

// With NO_ID it is a notification.
static AtollStatus request_queue(AtollClient *client, uint32_t id, const char *method, AtollBytes params,
                                 AtollError *error) {
    if (!method) return error_set(error, ATOLL_FAILED, "invalid", "the method is NULL");
    if (params.size > 0 && params_check(params, error) != ATOLL_OK) return ATOLL_FAILED;

    msgpack_sbuffer *out = &client->wire.out;
    size_t size_before = out->size, length = strlen(method);
    msgpack_packer packer;
    msgpack_packer_init(&packer, out, msgpack_sbuffer_write);
    if ((id == NO_ID ? msgpack_pack_array(&packer, 3) || msgpack_pack_int(&packer, NOTIFICATION)
                     : msgpack_pack_array(&packer, 4) || msgpack_pack_int(&packer, REQUEST) ||
                           msgpack_pack_uint32(&packer, id)) ||
        msgpack_pack_str(&packer, length) || msgpack_pack_str_body(&packer, method, length) ||
        msgpack_pack_array(&packer, params.size > 0) ||
        (params.size > 0 && msgpack_sbuffer_write(out, params.data, params.size))) {
        out->size = size_before;
        return error_no_memory(error);
    }
    return ATOLL_OK;
}

static AtollBytes params_of(const void *params, size_t size) {
    return (AtollBytes){params, params ? size : 0};
}

// `packed` starts as zeros, and is the caller's to destroy.
static AtollStatus params_from_json(const char *json, msgpack_sbuffer *packed, AtollError *error) {
    JsonError fault;
    if (!json || json_to_msgpack(json, strlen(json), packed, &fault)) return ATOLL_OK;
    return error_set(error, ATOLL_FAILED, "invalid", "the params are not valid JSON: %s", fault.message);
}

// Replies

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

// An error under the id 0, or under none, is about the connection, and so about this call too.
static bool response_answers(const Response *response, uint32_t id) {
    uint64_t answered = 0;
    message_unsigned(&response->id, &answered);
    return answered == id || (answered == 0 && response->refusal.type != MSGPACK_OBJECT_NIL);
}

// Returns whether the message answers `id`, and if so, sets the rest.
static bool reply_read(AtollBytes message, uint32_t id, AtollStatus *status, AtollBytes *result, AtollError *error) {
    msgpack_zone zone;
    if (!msgpack_zone_init(&zone, ZONE_CHUNK)) {
        *status = error_no_memory(error);
        return true;
    }
    Response response;
    bool answers = response_read(message, &zone, &response) && response_answers(&response, id);
    if (answers) {
        *status = response.refusal.type == MSGPACK_OBJECT_NIL ? ATOLL_OK : error_refused(error, &response.refusal);
        *result = response.result;
    }
    msgpack_zone_destroy(&zone);
    return answers;
}

// Anything else is the late reply to a call that timed out.
void client_keep(AtollClient *client, AtollBytes message) {
    notifications_keep(&client->notifications, message);
    AtollStatus status;
    AtollBytes result;
    if (client->unanswered == 0 || !reply_read(message, PIPELINED_ID, &status, &result, NULL)) return;
    if (backlog_add(&client->replies, message)) return;
    // With one reply lost, each later one would be taken for another's.
    shutdown(client->wire.socket, SHUT_RDWR);
    client->wire.ended = true;
    client->wire.start = client->wire.end;
}

void client_drop_descriptor(AtollClient *client) {
    int descriptor = wire_take_descriptor(&client->wire);
    if (descriptor >= 0) close(descriptor);
}

// The result lasts until the wire is next used.
static AtollStatus reply_await(AtollClient *client, uint32_t id, AtollBytes *result, AtollError *error) {
    int64_t deadline = deadline_after(client->timeout);
    AtollStatus status = ATOLL_OK;
    while (status == ATOLL_OK) {
        AtollBytes message;
        status = wire_next(&client->wire, deadline, &message, error);
        if (status != ATOLL_OK || reply_read(message, id, &status, result, error)) break;
        client_keep(client, message);
        // While other messages keep coming, the wire itself never times out.
        if (clock_now() >= deadline) status = error_timeout(error);
    }
    return status;
}

// These two hand the result of a call that ended with `status` to the user.
static AtollStatus give_bytes(AtollClient *client, AtollStatus status, AtollBytes own, AtollBytes *result,
                              AtollError *error) {
    client_drop_descriptor(client);
    if (result) *result = (AtollBytes){0};
    if (status != ATOLL_OK || !result) return status;
    msgpack_sbuffer_clear(&client->result);
    if (msgpack_sbuffer_write(&client->result, own.data, own.size) != 0) return error_no_memory(error);
    *result = (AtollBytes){client->result.data, client->result.size};
    return ATOLL_OK;
}

static AtollStatus give_json(AtollClient *client, AtollStatus status, AtollBytes own, const char **result,
                             AtollError *error) {
    client_drop_descriptor(client);
    if (result) *result = NULL;
    if (status != ATOLL_OK || !result) return status;
    free(client->result_json);
    *result = client->result_json = json_of(own);
    return *result ? ATOLL_OK : error_no_memory(error);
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

// One at a time

static AtollStatus exchange(AtollClient *client, const char *method, AtollBytes params, AtollBytes *result,
                            AtollError *error) {
    if (++client->last_id == PIPELINED_ID) client->last_id = 1;
    AtollStatus status = request_queue(client, client->last_id, method, params, error);
    return status == ATOLL_OK ? reply_await(client, client->last_id, result, error) : status;
}

AtollStatus atoll_call(AtollClient *client, const char *method, const void *params, size_t params_size,
                       AtollBytes *result, AtollError *error) {
    AtollBytes own = {0};
    AtollStatus status = exchange(client, method, params_of(params, params_size), &own, error);
    return give_bytes(client, status, own, result, error);
}

AtollStatus atoll_call_json(AtollClient *client, const char *method, const char *params, const char **result,
                            AtollError *error) {
    msgpack_sbuffer packed = {0};
    AtollBytes own = {0};
    AtollStatus status = params_from_json(params, &packed, error);
    if (status == ATOLL_OK) status = exchange(client, method, params_of(packed.data, packed.size), &own, error);
    msgpack_sbuffer_destroy(&packed);
    return give_json(client, status, own, result, error);
}

AtollStatus client_fetch(AtollClient *client, const char *method, AtollBytes params, int *descriptor,
                         AtollError *error) {
    AtollBytes result;
    AtollStatus status = exchange(client, method, params, &result, error);
    if (status != ATOLL_OK) {
        client_drop_descriptor(client);
        return status;
    }
    *descriptor = wire_take_descriptor(&client->wire);
    if (*descriptor >= 0) return ATOLL_OK;
    return error_set(error, ATOLL_FAILED, "io", "%s brought no descriptor; this process or the daemon may have run out",
                     method);
}

// Pipelined

// It takes in what comes meanwhile, since the daemon stops reading from a client that leaves its replies unread.
static AtollStatus post(AtollClient *client, uint32_t id, const char *method, AtollBytes params, AtollError *error) {
    int64_t deadline = deadline_after(client->timeout);
    AtollStatus status = request_queue(client, id, method, params, error);
    client->unanswered += status == ATOLL_OK && id == PIPELINED_ID;
    while (status == ATOLL_OK) {
        AtollBytes message;
        status = wire_flush(&client->wire, deadline, &message, error);
        if (status != ATOLL_OK || message.size == 0) break;
        client_keep(client, message);
        if (client->wire.out.size > 0 && clock_now() >= deadline) status = error_timeout(error);
    }
    return status;
}

static AtollStatus post_json(AtollClient *client, uint32_t id, const char *method, const char *params,
                             AtollError *error) {
    msgpack_sbuffer packed = {0};
    AtollStatus status = params_from_json(params, &packed, error);
    if (status == ATOLL_OK) status = post(client, id, method, params_of(packed.data, packed.size), error);
    msgpack_sbuffer_destroy(&packed);
    return status;
}

AtollStatus atoll_send(AtollClient *client, const char *method, const void *params, size_t params_size,
                       AtollError *error) {
    return post(client, PIPELINED_ID, method, params_of(params, params_size), error);
}

AtollStatus atoll_send_json(AtollClient *client, const char *method, const char *params, AtollError *error) {
    return post_json(client, PIPELINED_ID, method, params, error);
}

AtollStatus atoll_notify(AtollClient *client, const char *method, const void *params, size_t params_size,
                         AtollError *error) {
    return post(client, NO_ID, method, params_of(params, params_size), error);
}

AtollStatus atoll_notify_json(AtollClient *client, const char *method, const char *params, AtollError *error) {
    return post_json(client, NO_ID, method, params, error);
}

static AtollStatus take_oldest(AtollClient *client, AtollBytes *result, AtollError *error) {
    if (client->unanswered == 0)
        return error_set(error, ATOLL_FAILED, "invalid", "every request of atoll_send has had its reply");
    AtollStatus status = ATOLL_FAILED;
    bool is_kept = backlog_size(&client->replies) > 0;
    if (is_kept)
        reply_read(backlog_take(&client->replies), PIPELINED_ID, &status, result, error);
    else
        status = reply_await(client, PIPELINED_ID, result, error);
    client->unanswered -= is_kept || status == ATOLL_OK || status == ATOLL_REFUSED;
    return status;
}

AtollStatus atoll_receive(AtollClient *client, AtollBytes *result, AtollError *error) {
    AtollBytes own = {0};
    AtollStatus status = take_oldest(client, &own, error);
    return give_bytes(client, status, own, result, error);
}

AtollStatus atoll_receive_json(AtollClient *client, const char **result, AtollError *error) {
    AtollBytes own = {0};
    AtollStatus status = take_oldest(client, &own, error);
    return give_json(client, status, own, result, error);
}
