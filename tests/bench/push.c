// The impulse benchmark's client. It pipelines `body.impulse` requests on one socket, checks each reply, and prints how
// many were answered a second. The bodies have the ids from 1 to BODIES, and are named "body_" and that number.
//
// Usage: push SOCKET id|name BODIES SECONDS
#include "clients/c/wire.h"
#include "ipc/socket.h"
#include "ipc/token.h"
#include "jobs/clock.h"
#include "schemas/pack.h"
#include "tests/bench/numbers.h"

#include <err.h>
#include <stdio.h>

// A burst is queued whenever no more than the window is unanswered.
enum { REQUEST = 0, RESPONSE = 1, BURST = 1024, WINDOW = 4096, NAME_SIZE = 16 };

typedef struct {
    Wire wire;
    uint32_t bodies;
    char (*names)[NAME_SIZE]; // NULL to go by id
    uint32_t sent, answered;
} Pusher;

// Each round over the bodies undoes the one before, so that they stay where they are.
static void queue_impulse(Pusher *pusher) {
    msgpack_packer out = {&pusher->wire.out, msgpack_sbuffer_write};
    uint32_t body = pusher->sent % pusher->bodies;
    double size = pusher->sent / pusher->bodies % 2 ? -0.1 : 0.1;
    msgpack_pack_array(&out, 4);
    msgpack_pack_uint8(&out, REQUEST);
    msgpack_pack_uint32(&out, pusher->sent++);
    pack_string(&out, "body.impulse");
    msgpack_pack_array(&out, 1);
    msgpack_pack_map(&out, 2);
    if (pusher->names)
        put_string(&out, "body", pusher->names[body]);
    else
        put_integer(&out, "body", body + 1);
    put_list(&out, "impulse", 3);
    for (int axis = 1; axis <= 3; axis++) msgpack_pack_double(&out, size / axis);
}

static void take_reply(Pusher *pusher) {
    AtollBytes reply;
    AtollError error;
    if (wire_next(&pusher->wire, CLOCK_NEVER, &reply, &error) != ATOLL_OK) errx(1, "%s", error.message);
    const char *at = reply.data;
    msgpack_object whole = token_read(&at);
    if (token_members(&whole) != 4 || token_read(&at).via.u64 != RESPONSE ||
        token_read(&at).via.u64 != pusher->answered || token_read(&at).type != MSGPACK_OBJECT_NIL)
        errx(1, "request %u was refused, or answered out of turn", pusher->answered);
    pusher->answered++;
}

int main(int argc, char **argv) {
    uint32_t bodies = argc == 5 ? count_from_word(argv[3], 1 << 23) : 0;
    if (bodies == 0) errx(2, "usage: push SOCKET id|name BODIES SECONDS");
    SocketError fault;
    int socket = socket_connect(argv[1], &fault);
    if (socket < 0) errx(1, "%s", fault.message);
    Pusher pusher = {wire_open(socket), .bodies = bodies};
    if (strcmp(argv[2], "name") == 0 && !(pusher.names = calloc(pusher.bodies, NAME_SIZE))) err(1, "names");
    for (uint32_t i = 0; pusher.names && i < pusher.bodies; i++) snprintf(pusher.names[i], NAME_SIZE, "body_%u", i + 1);

    int64_t start = clock_now(), end = start + (int64_t)(strtod(argv[4], NULL) * CLOCK_SECOND);
    do {
        for (int i = 0; i < BURST; i++) queue_impulse(&pusher);
        while (pusher.sent - pusher.answered > WINDOW) take_reply(&pusher);
    } while (clock_now() < end);
    while (pusher.answered != pusher.sent) take_reply(&pusher);
    printf("%.0f\n", (double)pusher.answered * CLOCK_SECOND / (double)(clock_now() - start));
    free(pusher.names);
    wire_close(&pusher.wire);
    return 0;
}
