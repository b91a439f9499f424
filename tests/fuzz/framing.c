// Bytes as a connection delivers them, through the server's framing to the decoding of requests. They are sent twice,
// whole and in pieces, and must have the same outcome. Their first bytes choose the limits and the pieces.
#include "daemon/base/map.h"
#include "daemon/service/output.h"
#include "daemon/service/request.h"
#include "ipc/connection.h"
#include "tests/fuzz/support/invent.h"

#include <sys/eventfd.h>
#include <unistd.h>

typedef struct {
    uint8_t limits, pieces;
} Header;

typedef struct {
    uint64_t outcome; // a hash of all the replies
    bool closed;
} Transcript;

// A request, or a notification.
static void write_message(Inventor *inventor, const SchemaMethod *method, msgpack_sbuffer *out) {
    msgpack_zone *zone = inventor->zone;
    Node message = invent_call(inventor, method), params = NODE_LIST;
    list_add(zone, &params, message.via.array.ptr[1]);
    message.via.array.ptr[1] = params;
    bool notifies = one_in(inventor->random, 4);
    if (!notifies) list_insert(zone, &message, 0, node_integer(UINT64_MAX >> random_below(inventor->random, 64)));
    list_insert(zone, &message, 0, node_integer(notifies ? 2 : 0));
    node_encode(out, message);
}

void fuzz_seed(Seeds *seeds, msgpack_zone *zone) {
    Inventor inventor = {.random = &(Random){0}, .zone = zone};
    for (uint32_t i = 0; i < schema_method_count(); i++) {
        msgpack_sbuffer bytes = {0};
        msgpack_sbuffer_write(&bytes, (const char *)&(Header){0, (uint8_t)i}, sizeof(Header));
        write_message(&inventor, schema_method(i), &bytes);
        write_message(&inventor, schema_method(i), &bytes);
        seeds_add(seeds, bytes.data, bytes.size);
        msgpack_sbuffer_destroy(&bytes);
    }
}

// Blind changes wear messages down, so now and then there is a fresh one.
bool fuzz_mutate(const char *bytes, size_t size, Random *random, msgpack_zone *zone, msgpack_sbuffer *out) {
    if (size < sizeof(Header) || !one_in(random, 4)) return false;
    Inventor inventor = {.random = random, .zone = zone};
    msgpack_sbuffer_write(out, bytes, sizeof(Header));
    write_message(&inventor, invent_method(&inventor), out);
    return true;
}

static void note_reply(Transcript *transcript, msgpack_sbuffer *reply) {
    transcript->outcome = hash_bytes(transcript->outcome, reply->data, reply->size);
    msgpack_sbuffer_destroy(reply);
}

static void on_opened(void *context, Connection *connection) {
    (void)context, (void)connection;
}

static void on_message(void *context, Connection *connection, const char *bytes, size_t size) {
    (void)connection;
    // In a block of its own size, a read past its end is caught.
    char *copy = memcpy(malloc(size), bytes, size);
    Request request = {.bytes = copy, .size = size, .zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE)};
    if (msgpack_unpack(copy, size, NULL, request.zone, &(Node){0}) != MSGPACK_UNPACK_SUCCESS)
        fuzz_fail("msgpack-c does not take a message that the framing passed");
    msgpack_sbuffer reply = {0};
    msgpack_packer out = output_packer(&reply);
    request_skip(&request);
    request_decode(&request);
    if (request.sound && request.invocation.nests && builds_needed(request.params))
        builds_run(&request.builds, request.params);
    (request.sound ? request_begin_reply : request_pack_refusal)(&request, &out);
    note_reply(context, &reply);
    builds_free(&request.builds);
    array_free(&request.ticket.worlds);
    msgpack_zone_free(request.zone);
    free(copy);
}

// How much of the message has come depends on the pieces, so only the reason is noted.
static void on_refused(void *context, Connection *connection, const char *code, const char *reason, const char *start,
                       size_t size) {
    (void)connection;
    msgpack_sbuffer reply = {0};
    msgpack_packer out = output_packer(&reply);
    request_pack_framing_fault(&out, code, reason, start, size);
    reply.size = 0;
    request_pack_framing_fault(&out, code, reason, start, 0);
    note_reply(context, &reply);
}

static void on_closed(void *context, Connection *connection) {
    (void)connection;
    ((Transcript *)context)->closed = true;
}

static ServerLimits limits_of(Header header) {
    ServerLimits limits = SERVER_DEFAULT_LIMITS;
    if (header.limits & 1) limits.message.bytes = 256;
    if (header.limits & 2) limits.message.elements = 64;
    if (header.limits & 4) limits.message.depth = 4;
    return limits;
}

// `pieces` may be NULL.
static uint64_t deliver(Header header, Random *pieces, const char *bytes, size_t size) {
    enum { MOST_PIECES = 24, MOST_ROUNDS = 100000 };
    Transcript transcript = {0};
    ServerHandlers handlers = {&transcript, on_opened, on_message, on_refused, on_closed, NULL, NULL};
    ServerLimits limits = limits_of(header);
    int listener = eventfd(0, EFD_CLOEXEC), ends[2]; // nothing can connect to it
    Server *server = server_create(listener, SERVER_IO_EPOLL, &limits, &handlers);
    if (!server || socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) != 0) fuzz_fail("descriptors leak");
    connection_open(server, ends[1]);
    for (uint32_t round = 0; !transcript.closed; round++) {
        if (round == MOST_ROUNDS) fuzz_fail("a connection whose input has ended stays open");
        size_t piece = size;
        if (pieces && size > 0 && round < MOST_PIECES)
            piece = 1 + random_below(pieces, one_in(pieces, 4) || size < 8 ? (uint32_t)size : 8);
        ssize_t sent = write(ends[0], bytes, piece);
        if (sent > 0) bytes += sent, size -= (size_t)sent;
        if (size == 0) shutdown(ends[0], SHUT_WR);
        server_run(server, 0);
    }
    server_destroy(server);
    close(ends[0]);
    close(listener);
    return transcript.outcome;
}

void fuzz_try(const char *bytes, size_t size, msgpack_zone *zone) {
    (void)zone;
    Header header;
    if (size < sizeof header) return;
    memcpy(&header, bytes, sizeof header);
    bytes += sizeof header;
    size -= sizeof header;
    if (deliver(header, NULL, bytes, size) != deliver(header, &(Random){header.pieces}, bytes, size))
        fuzz_fail("the outcome depends on how the bytes were split");
}
