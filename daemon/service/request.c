#include "daemon/service/request.h"

enum { RPC_REQUEST, RPC_RESPONSE, RPC_NOTIFICATION };

static bool is_integer(const msgpack_object *value) {
    return value->type == MSGPACK_OBJECT_POSITIVE_INTEGER || value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER;
}

static bool refuse_envelope(Request *request) {
    return refuse(&request->refusal, REFUSED_BAD_REQUEST, NULL,
                  "a request is [0, id, method, [params]], and a notification [2, method, [params]]");
}

static bool open_envelope(Request *request, const msgpack_object *message, Text *method) {
    if (message->type != MSGPACK_OBJECT_ARRAY || message->via.array.size < 2) return refuse_envelope(request);
    const msgpack_object *part = message->via.array.ptr, *end = part + message->via.array.size;
    if (!is_integer(part)) return refuse_envelope(request);
    uint64_t type = (part++)->via.u64;
    request->is_notification = type == RPC_NOTIFICATION;
    if (!request->is_notification) {
        if (type != RPC_REQUEST || !is_integer(part)) return refuse_envelope(request);
        request->id = *part++;
    }
    if (part == end || end - part > 2 || (part->type != MSGPACK_OBJECT_STR && part->type != MSGPACK_OBJECT_BIN))
        return refuse_envelope(request);
    *method = object_text(part++);
    request->params = part < end ? part : NULL;
    if (part == end || part->type != MSGPACK_OBJECT_ARRAY) return true;
    request->params = part->via.array.size > 0 ? part->via.array.ptr : NULL;
    return part->via.array.size <= 1 || refuse(&request->refusal, REFUSED_BAD_REQUEST, NULL,
                                               "the params must be one map, not %u values", part->via.array.size);
}

void request_decode(Request *request) {
    request->id = (msgpack_object){.type = MSGPACK_OBJECT_NIL};
    request->is_notification = false;
    request->params = NULL;
    msgpack_object message;
    Text method = {0};
    if (msgpack_unpack(request->bytes, request->size, NULL, request->zone, &message) != MSGPACK_UNPACK_SUCCESS)
        request->sound = refuse(&request->refusal, REFUSED_LIMIT, NULL, "there is not enough memory for the message");
    else
        request->sound = open_envelope(request, &message, &method) &&
                         command_decode(method, request->params, &request->invocation, &request->refusal) &&
                         ticket_fill(&request->ticket, &request->invocation, request->size, &request->refusal);
}

static void pack_head(msgpack_packer *out, msgpack_object id) {
    msgpack_pack_array(out, 4);
    msgpack_pack_uint8(out, RPC_RESPONSE);
    msgpack_pack_object(out, id);
}

void request_begin_reply(const Request *request, msgpack_packer *out) {
    pack_head(out, request->id);
    msgpack_pack_nil(out);
}

void request_pack_refusal(const Request *request, msgpack_packer *out) {
    pack_head(out, request->id);
    pack_refusal(out, &request->refusal);
    msgpack_pack_nil(out);
}

// The id of a request whose first bytes are [0, id, or else nil.
static msgpack_object peek_id(const unsigned char *start, size_t size) {
    enum { ARRAY_OF_4 = 0x94, LAST_FIXINT = 0x7f, UINT8 = 0xcc, UINT64 = 0xcf };
    msgpack_object nil = {.type = MSGPACK_OBJECT_NIL}, id = {.type = MSGPACK_OBJECT_POSITIVE_INTEGER};
    if (size < 3 || start[0] != ARRAY_OF_4 || start[1] != RPC_REQUEST) return nil;
    id.via.u64 = start[2] <= LAST_FIXINT ? start[2] : 0;
    if (start[2] <= LAST_FIXINT) return id;
    if (start[2] < UINT8 || start[2] > UINT64) return nil;
    size_t width = (size_t)1 << (start[2] - UINT8);
    if (size < 3 + width) return nil;
    for (size_t i = 0; i < width; i++) id.via.u64 = id.via.u64 << 8 | start[3 + i];
    return id;
}

void request_skip(Request *request) {
    const unsigned char *start = (const unsigned char *)request->bytes;
    request->id = peek_id(start, request->size);
    request->is_notification = request->size >= 2 && start[1] == RPC_NOTIFICATION;
    request->params = NULL;
    request->sound = false;
}

void request_pack_framing_fault(msgpack_packer *out, const char *code, const char *reason, const char *start,
                                size_t size) {
    pack_head(out, peek_id((const unsigned char *)start, size));
    msgpack_pack_map(out, 2);
    put_string(out, "code", code);
    put_string(out, "message", reason);
    msgpack_pack_nil(out);
}
