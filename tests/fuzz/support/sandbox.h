// The whole daemon in this process and on this thread, paused and with small limits, and connections to it.
// It is a finding if a reply is not MessagePack, if a result breaks its method's schema, or if a world's structure is
// unsound at the end.
//
// With ATOLL_FUZZ_TRACE set, every call and reply is printed as JSON.
#pragma once

#include "daemon/service/service.h"
#include "tests/fuzz/support/node.h"

enum { SANDBOX_CLIENTS = 3 };

typedef struct {
    int socket;       // or -1
    uint32_t awaited; // replies
    msgpack_sbuffer unsent, unread;
} Client;

typedef struct {
    ServiceOptions options;
    Service *service;
    msgpack_zone *zone;
    Client clients[SANDBOX_CLIENTS];     // each connects when it first sends
    Node result, error;                  // of the last reply
    Node remembered;                     // a map of the last text or bytes that a result has had under each key
    Array(const SchemaMethod *) methods; // of the requests, by id
    bool lenient;                        // results may be out of their ranges, and bodies out of their bounds
    bool traces;
} Sandbox;

void sandbox_open(Sandbox *sandbox, msgpack_zone *zone);
void sandbox_close(Sandbox *sandbox);
void sandbox_trace(const Sandbox *sandbox, const char *label, const Node *value);

void sandbox_send(Sandbox *sandbox, uint32_t client, Text method, Node params);
void sandbox_hang_up(Sandbox *sandbox, uint32_t client);

// One turn of the daemon's loop, which never sleeps. Background jobs do not run.
void sandbox_turn(Sandbox *sandbox);
// Turns, and runs background jobs, until the client has its replies. It gives up, and returns false, after a few.
bool sandbox_await(Sandbox *sandbox, uint32_t client);

// These call as the first client, and return the result, or NULL if there is a refusal or no reply.
const Node *sandbox_call(Sandbox *sandbox, const char *method, Node params);
// The params are JSON in which ' stands for ".
const Node *sandbox_ask(Sandbox *sandbox, const char *method, const char *params);
// The same, for a call whose refusal is a finding.
const Node *sandbox_require(Sandbox *sandbox, const char *method, const char *params);

// Loads a scene, whose refusal is a finding.
void sandbox_load(Sandbox *sandbox, Node scene);
// Steps the main world a little, and reads it in every way.
void sandbox_exercise(Sandbox *sandbox);
// The main world's snapshot file, as bytes.
Node sandbox_save(Sandbox *sandbox);
// Restores the main world from one. Returns the result of the import, or NULL.
const Node *sandbox_restore(Sandbox *sandbox, Node file);
// It is a finding unless the main world comes back exactly from its own file.
void sandbox_check_saving(Sandbox *sandbox);
