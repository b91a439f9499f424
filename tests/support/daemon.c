#include "tests/support/daemon.h"

#include "ipc/json.h"
#include "ipc/message.h"
#include "schemas/schema.h"

#include <dirent.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 32 };

static Peer *peer_around(AtollClient *client) {
    Peer *peer = calloc(1, sizeof *peer);
    if (!peer) abort();
    *peer = (Peer){.client = client, .results = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE)};
    return peer;
}

static void become_daemon(char *socket, const char *flags, pid_t test) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != test) _exit(127);
    char words[1024], *rest = NULL, *arguments[MAX_ARGUMENTS + 1] = {BUILD_DIR "/atolld", "--socket", socket};
    snprintf(words, sizeof words, "%s", flags);
    int count = 3;
    for (char *word = strtok_r(words, " ", &rest); word && count < MAX_ARGUMENTS; word = strtok_r(NULL, " ", &rest))
        arguments[count++] = word;
    execv(arguments[0], arguments);
    perror(arguments[0]);
    _exit(127);
}

Daemon daemon_start_with_warnings(const char *flags) {
    Daemon daemon = {.folder = "/tmp/atoll-test-XXXXXX"};
    EXPECT(mkdtemp(daemon.folder) && chmod(daemon.folder, 0711) == 0); // so that a daemon may admit other users
    snprintf(daemon.socket, sizeof daemon.socket, "%s/atoll.sock", daemon.folder);
    pid_t test = getpid();
    daemon.pid = fork();
    EXPECT(daemon.pid >= 0);
    if (daemon.pid == 0) become_daemon(daemon.socket, flags, test);

    AtollClient *client = NULL;
    while (!(client = atoll_connect(daemon.socket, NULL))) {
        if (waitpid(daemon.pid, NULL, WNOHANG) != 0) ck_abort_msg("atolld %s ended as it started", flags);
        usleep(500);
    }
    daemon.peer = peer_around(client);
    CALL(daemon.peer, "hello", "{}");
    return daemon;
}

Daemon daemon_start(const char *flags) {
    char quiet[1024];
    snprintf(quiet, sizeof quiet, "--log-level error %s", flags);
    return daemon_start_with_warnings(quiet);
}

static void remove_folder(const char *path) {
    DIR *folder = opendir(path);
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder));) unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(path);
}

void daemon_await_exit(Daemon *daemon) {
    peer_close(daemon->peer);
    int status = 0;
    EXPECT(waitpid(daemon->pid, &status, 0) == daemon->pid);
    remove_folder(daemon->folder);
    if (WIFSIGNALED(status)) ck_abort_msg("atolld was ended by signal %d", WTERMSIG(status));
    if (WEXITSTATUS(status) != 0) ck_abort_msg("atolld exited with status %d", WEXITSTATUS(status));
}

void daemon_stop(Daemon *daemon) {
    EXPECT(kill(daemon->pid, SIGTERM) == 0);
    daemon_await_exit(daemon);
}

Peer *peer_connect(const Daemon *daemon, const char *role) {
    AtollError error;
    AtollClient *client = atoll_connect(daemon->socket, &error);
    if (!client) ck_abort_msg("%s", error.message);
    Peer *peer = peer_around(client);
    if (role) CALL(peer, "hello", "{'role': '%s'}", role);
    return peer;
}

void peer_close(Peer *peer) {
    if (!peer) return;
    atoll_disconnect(peer->client);
    msgpack_zone_free(peer->results);
    free(peer);
}

static void check_result(const char *method_name, Reply reply) {
    Refusal refusal;
    const SchemaMethod *method = schema_find_method(text_of(method_name), &refusal);
    if (!method)
        ck_abort_msg("%s answered, but has no schema", method_name);
    else if (method->access != ACCESS_READ && object_find(reply, "queued"))
        EXPECT(object_count(reply) == 2 && object_find(reply, "tick"));
    else if (!method->result)
        EXPECT(reply->type == MSGPACK_OBJECT_NIL);
    else if (!schema_check(method->result, reply, &refusal))
        ck_abort_msg("the result of %s breaks its schema: %s: %s", method_name, refusal.field, refusal.message);
}

Reply peer_try_packed(Peer *peer, const char *method, const msgpack_sbuffer *params) {
    AtollBytes result;
    if (atoll_call(peer->client, method, params->data, params->size, &result, &peer->error) != ATOLL_OK) return NULL;
    msgpack_object *reply = msgpack_zone_malloc(peer->results, sizeof *reply);
    char *bytes = msgpack_zone_malloc(peer->results, (result.size + 7) / 8 * 8);
    if (!reply || !bytes) abort();
    memcpy(bytes, result.data, result.size);
    EXPECT(message_decode(bytes, result.size, peer->results, reply) == FRAMING_COMPLETE);
    check_result(method, reply);
    return reply;
}

Reply peer_try(Peer *peer, const char *method, const char *params, ...) {
    char *json = NULL;
    va_list arguments;
    va_start(arguments, params);
    int length = vasprintf(&json, params, arguments);
    va_end(arguments);
    if (length < 0) abort();
    for (char *quote = json; (quote = strchr(quote, '\''));) *quote = '"';

    msgpack_sbuffer packed = {0};
    JsonError error;
    if (!json_to_msgpack(json, (size_t)length, &packed, &error)) ck_abort_msg("%s, in %.200s", error.message, json);
    free(json);
    Reply reply = peer_try_packed(peer, method, &packed);
    msgpack_sbuffer_destroy(&packed);
    return reply;
}

Reply peer_expect_result(const Peer *peer, Reply reply, const char *file, int line) {
    if (!reply) ck_abort_msg("%s:%d: %s: %s", file, line, peer->error.code, peer->error.message);
    return reply;
}

const char *peer_expect_refusal(const Peer *peer, Reply reply, const char *code, const char *field, const char *file,
                                int line) {
    const AtollError *error = &peer->error;
    if (reply) ck_abort_msg("%s:%d: the call was not refused", file, line);
    if (strcmp(error->code, code) != 0 || (field && strcmp(error->field, field) != 0))
        ck_abort_msg("%s:%d: refused as %s in \"%s\": %s", file, line, error->code, error->field, error->message);
    return error->message;
}

Reply value_at(Reply reply, const char *path) {
    while (reply && *path) {
        char key[256];
        size_t length = strcspn(path, ".");
        snprintf(key, sizeof key, "%.*s", (int)length, path);
        path += length + (path[length] == '.');
        unsigned long index = strtoul(key, NULL, 10);
        if (reply->type != MSGPACK_OBJECT_ARRAY)
            reply = message_find(reply, key);
        else
            reply = index < reply->via.array.size ? &reply->via.array.ptr[index] : NULL;
    }
    return reply && reply->type != MSGPACK_OBJECT_NIL ? reply : NULL;
}

double number_at(Reply reply, const char *path) {
    double number = 0;
    if (!message_number(value_at(reply, path), &number)) ck_abort_msg("no number at \"%s\"", path);
    return number;
}

unsigned long long integer_at(Reply reply, const char *path) {
    uint64_t integer = 0;
    if (!message_unsigned(value_at(reply, path), &integer)) ck_abort_msg("no integer at \"%s\"", path);
    return integer;
}

bool flag_at(Reply reply, const char *path) {
    bool flag = false;
    if (!message_bool(value_at(reply, path), &flag)) ck_abort_msg("no boolean at \"%s\"", path);
    return flag;
}

uint32_t count_at(Reply reply, const char *path) {
    Reply value = value_at(reply, path);
    if (!value || (value->type != MSGPACK_OBJECT_ARRAY && value->type != MSGPACK_OBJECT_MAP))
        ck_abort_msg("no list or map at \"%s\"", path);
    return object_count(value);
}

ReplyText text_at(Reply reply, const char *path) {
    ReplyText text;
    if (!message_copy_text(value_at(reply, path), text.string, sizeof text.string))
        ck_abort_msg("no text at \"%s\"", path);
    return text;
}

bool text_at_is(Reply reply, const char *path, const char *expected) {
    return message_equals(value_at(reply, path), expected);
}
