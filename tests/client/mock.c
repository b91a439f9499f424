#include "tests/client/mock.h"

#include "ipc/message.h"
#include "ipc/ring_writer.h"
#include "ipc/socket.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    RingWriter *ring;
    uint64_t tick;
    msgpack_sbuffer out;
    msgpack_packer packer;
} Daemon;

static void publish(Daemon *daemon, uint32_t count) {
    void *const *columns = ring_writer_begin(daemon->ring, count);
    uint64_t tick = ++daemon->tick;
    for (uint32_t row = 0; row < count; row++) {
        ((uint64_t *)columns[RING_ID])[row] = row + 1;
        ((uint64_t *)columns[RING_USER_ID])[row] = ~tick;
        memcpy((double(*)[3])columns[RING_POSITION] + row, (double[]){row, (double)tick, 1}, sizeof(double[3]));
        memcpy((float(*)[4])columns[RING_ROTATION] + row, (float[]){0, 0, 0, 2}, sizeof(float[4]));
        memcpy((float(*)[3])columns[RING_VELOCITY] + row, (float[]){0, 0, 3}, sizeof(float[3]));
        memcpy((float(*)[3])columns[RING_ANGULAR_VELOCITY] + row, (float[]){0, 0, 4}, sizeof(float[3]));
        ((uint32_t *)columns[RING_FLAGS])[row] = RING_FLAG_TELEPORTED;
        ring_writer_mark(daemon->ring, row);
    }
    ring_writer_commit(daemon->ring, (RingMoment){.tick = tick, .time = (double)tick / 2, .epoch = 5, .revision = 6});
}

static void world_replace(Daemon *daemon, bool with_another) {
    ring_writer_destroy(daemon->ring);
    daemon->ring = with_another ? ring_writer_create(RING_BODY_COLUMNS, RING_BODY_COLUMN_COUNT, NULL) : NULL;
    if (daemon->ring) publish(daemon, 3);
}

static void pack_reply(Daemon *daemon, msgpack_object id, const char *code, const char *message,
                       msgpack_object result) {
    msgpack_packer *packer = &daemon->packer;
    msgpack_pack_array(packer, 4);
    msgpack_pack_int(packer, 1);
    msgpack_pack_object(packer, id);
    code ? msgpack_pack_map(packer, 3) : msgpack_pack_nil(packer);
    const char *error[] = {"code", code, "message", message, "field", "world"};
    for (int index = 0; code && index < 6; index++) message_pack_string(packer, error[index]);
    msgpack_pack_object(packer, result);
}

static void flush(Daemon *daemon, Connection *connection) {
    connection_send(connection, daemon->out.data, daemon->out.size);
    daemon->out.size = 0;
}

static uint64_t option(const msgpack_object *params, const char *name, uint64_t value) {
    message_unsigned(message_find(params, name), &value);
    return value;
}

static void on_message(void *context, Connection *connection, const char *bytes, size_t size) {
    Daemon *daemon = context;
    msgpack_zone *zone = msgpack_zone_new(1024);
    msgpack_object request, nil = {0};
    if (message_decode(bytes, size, zone, &request) != FRAMING_COMPLETE) abort();
    const msgpack_object *parts = request.via.array.ptr, *method = &parts[2];
    msgpack_object params = parts[3].via.array.size > 0 ? parts[3].via.array.ptr[0] : nil;

    if (message_equals(method, "chatter")) {
        msgpack_pack_array(&daemon->packer, 3);
        msgpack_pack_int(&daemon->packer, 2);
        message_pack_string(&daemon->packer, "news");
        msgpack_pack_object(&daemon->packer, parts[3]);
        params = nil;
    }
    if (message_equals(method, "garble")) connection_send(connection, "\xc1", 1);
    if (message_equals(method, "destroy") || message_equals(method, "stop")) world_replace(daemon, false);
    if (message_equals(method, "recreate")) world_replace(daemon, true);
    usleep((useconds_t)option(&params, "delay", 0));
    if (message_equals(method, "stop")) _exit(usleep(50000));
    for (uint64_t left = option(&params, "frames", 1); left > 0 && message_equals(method, "publish"); left--)
        publish(daemon, (uint32_t)option(&params, "count", 3));

    bool attach = message_equals(method, "state.attach");
    bool missing = attach && !(daemon->ring && message_equals(message_find(&params, "world"), "main"));
    const char *code = missing ? "not_found" : message_equals(method, "refuse") ? "invalid" : NULL;
    pack_reply(daemon, parts[1], code, "no \x1b[31m", params);
    if (attach && !missing) {
        connection_send_descriptor(connection, daemon->out.data, daemon->out.size,
                                   ring_writer_descriptor(daemon->ring));
        daemon->out.size = 0;
    }
    if (!message_equals(method, "delay")) flush(daemon, connection);
    msgpack_zone_free(zone);
}

static void on_refused(void *context, Connection *connection, const char *code, const char *reason, const char *start,
                       size_t size) {
    (void)start, (void)size;
    pack_reply(context, (msgpack_object){0}, code, reason, (msgpack_object){0});
    flush(context, connection);
}

static void ignore(void *context, Connection *connection) {
    (void)context, (void)connection;
}

Mock mock_start(ServerLimits limits) {
    Mock mock = {.scratch = scratch_create()};
    Listener listener;
    EXPECT(listener_open(&listener, mock.scratch.socket, &(SocketError){0}));
    mock.process = fork();
    EXPECT(mock.process >= 0);
    if (mock.process > 0) {
        close(listener.descriptor);
        close(listener.lock);
        return mock;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    Daemon daemon = {.packer = {&daemon.out, msgpack_sbuffer_write}};
    world_replace(&daemon, true);
    Server *server = server_create(listener.descriptor, SERVER_IO_AUTO, &limits,
                                   &(ServerHandlers){&daemon, ignore, on_message, on_refused, ignore, NULL, NULL});
    for (;;) server_run(server, CLOCK_NEVER);
}

void mock_kill(Mock *mock) {
    kill(mock->process, SIGKILL);
    waitpid(mock->process, NULL, 0);
    scratch_remove(&mock->scratch);
}
