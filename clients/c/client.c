#include "clients/c/client.h"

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

AtollStatus error_timeout(AtollError *error) {
    return error_set(error, ATOLL_TIMEOUT, "timeout", "the daemon did not answer in time");
}

AtollStatus error_disconnected(AtollError *error) {
    return error_set(error, ATOLL_DISCONNECTED, "disconnected", "the daemon has gone, or has closed the connection");
}

AtollStatus error_world_gone(AtollError *error) {
    return error_set(error, ATOLL_WORLD_GONE, "world_gone", "the world has been destroyed");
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
    client->wire.ended = true;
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
    backlog_free(&client->replies);
    client->unanswered = 0;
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
    backlog_free(&client->replies);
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

AtollStatus atoll_open_lane(AtollClient *client, AtollError *error) {
    if (!client->wire.lane.header) {
        int descriptor = -1;
        AtollStatus status = client_fetch(client, "lane.open", (AtollBytes){0}, &descriptor, error);
        if (status != ATOLL_OK) return status;
        status = wire_enter_lane(&client->wire, descriptor, error);
        close(descriptor);
        if (status != ATOLL_OK) return status;
    }
    return atoll_call(client, "hello", NULL, 0, NULL, error);
}

// Rings

AtollStatus client_attach(AtollClient *client, const char *method, const char *world, int *descriptor,
                          AtollError *error) {
    msgpack_sbuffer params = {0};
    msgpack_packer packer = {&params, msgpack_sbuffer_write};
    AtollStatus status = msgpack_pack_map(&packer, 1) ||
                                 msgpack_pack_str_with_body(&packer, "world", strlen("world")) ||
                                 msgpack_pack_str_with_body(&packer, world, strlen(world))
                             ? error_no_memory(error)
                             : client_fetch(client, method, (AtollBytes){params.data, params.size}, descriptor, error);
    msgpack_sbuffer_destroy(&params);
    return status;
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
