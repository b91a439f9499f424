// What the library's files share. Users include atoll.h alone.
#pragma once

#include "clients/c/notifications.h"
#include "clients/c/wire.h"
#include "ipc/ring_reader.h"

struct AtollClient {
    Wire wire;
    char *path;
    uint64_t generation; // counts its reconnections; a reader belongs to one
    double timeout;
    uint32_t last_id;
    msgpack_sbuffer result; // of the user's last call
    char *result_json;
    Notifications notifications;
    uint64_t unanswered; // requests of atoll_send whose replies the user has yet to take
    Backlog replies;     // those of them that have come
};

// Fills in `error`, unless it is NULL, and returns `status`.
__attribute__((format(printf, 4, 5))) AtollStatus error_set(AtollError *error, AtollStatus status, const char *code,
                                                            const char *format, ...);
AtollStatus error_no_memory(AtollError *error);
AtollStatus error_timeout(AtollError *error);
AtollStatus error_disconnected(AtollError *error);
AtollStatus error_world_gone(AtollError *error);

// Returns NULL if memory has run out. Free it.
char *json_of(AtollBytes value);

// By clock_now.
int64_t deadline_after(double timeout);

// Sets aside a message that nobody is waiting for, if it is a notification or answers atoll_send.
void client_keep(AtollClient *client, AtollBytes message);

// Closes any that has come unasked.
void client_drop_descriptor(AtollClient *client);

// Calls a method for the descriptor in its reply, which becomes the caller's. The result of the user's last call is
// left as it is.
AtollStatus client_fetch(AtollClient *client, const char *method, AtollBytes params, int *descriptor,
                         AtollError *error);

// The same, with a world's name for its params.
AtollStatus client_attach(AtollClient *client, const char *method, const char *world, int *descriptor,
                          AtollError *error);

// Why a world's ring has closed: ATOLL_WORLD_GONE or ATOLL_DISCONNECTED.
AtollStatus client_explain_closing(AtollClient *client, const char *world, AtollError *error);

// Waits for a while for a ring to pass `latest` or to end. It fails at the deadline, or if the daemon has gone;
// otherwise look at the ring again.
AtollStatus client_watch_ring(const AtollClient *client, const RingReader *ring, uint64_t latest, int64_t deadline,
                              const char *awaited, AtollError *error);

bool client_is_connected(const AtollClient *client);
