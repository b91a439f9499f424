// A real atolld on a private socket, and calls to it. A suite lists $(DAEMON_SUPPORT) and $(BUILD)/atolld as
// prerequisites, and adds $(DAEMON_SUPPORT_LIBS) to its LDLIBS.
//
//     Daemon daemon = daemon_start("--paused --threads 2");
//     CALL(daemon.peer, "body.create", "{'name': 'ball', 'shape': {'type': 'sphere', 'radius': %g}}", 0.5);
//     EXPECT_NEAR(number_at(CALL(daemon.peer, "body.get", "{'body': 'ball'}"), "position.1"), 0, 1e-9);
//     REFUSED(daemon.peer, "not_found", "body", "body.get", "{'body': 'bal'}");
//     daemon_stop(&daemon);
#pragma once

#include "clients/c/atoll.h"
#include "tests/support/test.h"

#include <msgpack.h>
#include <sys/types.h>

// A connection. What its calls return lasts until it is closed.
typedef struct {
    AtollClient *client;
    msgpack_zone *results;
    AtollError error; // of the last call that failed
} Peer;

typedef struct {
    pid_t pid;
    char folder[40]; // private, and removed with any files in it by daemon_stop
    char socket[64];
    Peer *peer; // the first connection
} Daemon;

// `flags` are separated by spaces. It returns once the daemon answers. The daemon is killed if the test ends first.
Daemon daemon_start(const char *flags);
// That one logs only errors, since tests provoke hundreds of warnings.
Daemon daemon_start_with_warnings(const char *flags);
// Closes `peer`, sends SIGTERM, and fails the test unless the exit status is 0, which it is not after a sanitizer's
// report.
void daemon_stop(Daemon *daemon);
// The same without the signal, for a daemon that was told to end.
void daemon_await_exit(Daemon *daemon);

// `role` is for `hello`, or NULL.
Peer *peer_connect(const Daemon *daemon, const char *role);
void peer_close(Peer *peer);

typedef const msgpack_object *Reply;

// The params are a printf format for JSON, in which ' stands for ". Returns NULL, and sets `peer->error`, on failure.
// Every result is checked against the method's schema.
__attribute__((format(printf, 3, 4))) Reply peer_try(Peer *peer, const char *method, const char *params, ...);
// The same, for params that JSON cannot express.
Reply peer_try_packed(Peer *peer, const char *method, const msgpack_sbuffer *params);

// Fails the test if the call is refused.
#define CALL(peer, ...) peer_expect_result(peer, peer_try(peer, __VA_ARGS__), __FILE__, __LINE__)
// Fails the test unless it is refused with this code and field ("" for none, NULL for any). Gives the message.
#define REFUSED(peer, code, field, ...)                                                                                \
    peer_expect_refusal(peer, peer_try(peer, __VA_ARGS__), code, field, __FILE__, __LINE__)

Reply peer_expect_result(const Peer *peer, Reply reply, const char *file, int line);
const char *peer_expect_refusal(const Peer *peer, Reply reply, const char *code, const char *field, const char *file,
                                int line);

// A path is keys and indices with dots between, such as "bodies.0.id"; "" is the reply itself.
// This gives NULL for what is absent or nil. The others fail the test then, and for a value of another type.
Reply value_at(Reply reply, const char *path);
double number_at(Reply reply, const char *path);
unsigned long long integer_at(Reply reply, const char *path);
bool flag_at(Reply reply, const char *path);
uint32_t count_at(Reply reply, const char *path);

typedef struct {
    char string[512];
} ReplyText;

ReplyText text_at(Reply reply, const char *path);
bool text_at_is(Reply reply, const char *path, const char *expected);
