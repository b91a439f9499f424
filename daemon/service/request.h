// One MessagePack-RPC message, from its bytes to its reply. Nothing here touches a world, so any thread may do it.
#pragma once

#include "daemon/service/admission.h"

typedef struct {
    const char *bytes; // lent, and bounded by the framing
    size_t size;
    msgpack_zone *zone;
    msgpack_object id; // nil if none could be read
    bool is_notification;
    const msgpack_object *params;
    bool sound; // otherwise `refusal` says why
    Invocation invocation;
    Ticket ticket;
    Builds builds;
    Refusal refusal;
} Request;

// Unpacks `bytes` into the zone, and checks the envelope, the method and its params.
void request_decode(Request *request);

// Instead of that, for a message that is not to be unpacked: it takes only what a reply with `refusal` needs.
void request_skip(Request *request);

// The start of a reply, which its result is to follow.
void request_begin_reply(const Request *request, msgpack_packer *out);
void request_pack_refusal(const Request *request, msgpack_packer *out);

// The reply to a message that the framing refused, of which `start` is all that is known.
void request_pack_framing_fault(msgpack_packer *out, const char *code, const char *reason, const char *start,
                                size_t size);
