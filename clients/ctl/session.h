// One run of atollctl: its global flags, its connection, and the ways that it can fail.
#pragma once

#include "clients/c/atoll.h"
#include "clients/ctl/datum.h"
#include "clients/import/progress.h"

enum { EXIT_USAGE = 2 };

typedef struct {
    const char *socket;
    const char *world;
    Datum at_tick, if_revision; // or nil
    bool json;
    double timeout;      // for each call, in seconds, or ATOLL_FOREVER
    const char *prefix;  // "atollctl" and any --socket, for the commands that hints suggest
    msgpack_zone *zone;  // holds all that the run builds and receives
    AtollClient *client; // NULL until the first call
    Progress *progress;  // of long work, or NULL
    AtollError error;    // of the last call that failed
} Session;

// Connects if need be, and ends the run if there is no daemon.
AtollClient *session_client(Session *session);

// `params` is a map, and gets the session's world unless it names one. Returns false, and sets `error`, on failure.
bool session_try(Session *session, const char *method, Datum params, Datum *result);
// The same for params that are packed, and name their world. It frees them.
bool session_try_packed(Session *session, const char *method, msgpack_sbuffer *params, Datum *result);
// As session_try, but a failure ends the run.
Datum session_call(Session *session, const char *method, Datum params);

// Calls a method that gives its list `key` in pages, by `offset` and `next`, and gives a map of the whole list.
Datum session_call_pages(Session *session, const char *method, Datum params, const char *key);

// The message of `error`, with "body: there is no body" cut to "there is no body".
const char *session_reason(const Session *session);

// Ends the run with `error`, and a hint on what to do about it.
_Noreturn void session_give_up(Session *session);

// Ends the run with a message, which is escaped, and a line of advice unless `hint` is NULL.
__attribute__((format(printf, 4, 5))) _Noreturn void session_fail(Session *session, const char *code, const char *hint,
                                                                  const char *format, ...);

// The code that ends a run with EXIT_USAGE.
#define WRONG_USAGE "usage"

// Decodes one MessagePack value, from a copy of the bytes.
Datum session_decode(Session *session, const char *bytes, size_t size);

// Reads JSON that the user typed. `what` names it if it is wrong.
Datum session_read_json(Session *session, const char *what, const char *text, size_t size);

// A word as a shell needs it.
const char *session_quote(Session *session, const char *word);

// "atollctl ls" and the like, with the flags that make it reach the same daemon and world.
const char *session_command(Session *session, const char *verb);
