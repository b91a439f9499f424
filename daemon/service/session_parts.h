// What a session's three files share. intake.c opens it and decodes its requests, session.c runs them, and reply.c
// answers them.
#pragma once

#include "daemon/service/request.h"
#include "daemon/service/session.h"

// Bytes from which a message is decoded off the loop.
enum { LONG_MESSAGE = 128 << 10, LONG_MESSAGE_WITHOUT_AUTHORITY = 16 << 10 };

// What a `world.step` waits for.
typedef struct {
    uint64_t epoch, tick, steps_ended;
} StepWait;

struct Session {
    Service *service;
    Connection *connection;
    Caller caller;
    bool held;
    bool publishes;           // its edit of a lent world; a running cosmetic one leaves that to its next tick
    uint64_t effects_before;  // the caller's, as the request began to run
    uint64_t published_round; // the last in which its edits were published ahead of its reply
    uint64_t awaited_group;   // of the journal: the last that its replies have been made to wait for
    Refusal lack_of_room;
    Request request;
    size_t message_values;
    Call call;
    StepWait step; // its tick is 0 unless it waits for one
    Errand errand;
    msgpack_sbuffer reply;
    msgpack_packer packer;
};

static inline bool has_authority(const Session *session) {
    return session->caller.role == ROLE_AUTHORITY;
}

static inline bool has_long_request(const Session *session) {
    return session->request.size >= (has_authority(session) ? LONG_MESSAGE : LONG_MESSAGE_WITHOUT_AUTHORITY);
}

// Its next request waits until this one is answered.
static inline void session_hold(Session *session) {
    if (!session->held) connection_hold(session->connection);
    session->held = true;
}

// Takes a request that is decoded as far as it can go now.
void session_advance(Session *session);
// The same for a session that is back from a builder's thread; without authority, it goes on in its turn.
void session_admit(void *context);

// Answers the request, unless it is a notification, and makes ready for the next.
void session_finish(Session *session);
