// The connections that follow a world's events. All of this is the loop's, and none of it waits.
//
// A subscriber is only a cursor into the world's log. It is sent more as its socket takes what it has, so one that
// never reads costs no more than that, and falls behind as any reader of the log does.
#pragma once

#include "daemon/base/array.h"
#include "daemon/service/event_page.h"
#include "daemon/service/watchers.h"
#include "ipc/server.h"

struct Host;
struct Service;
typedef struct Subscriber Subscriber;

// A zeroed Audience is empty.
typedef struct {
    Array(Subscriber) subscribers;
    Array(uint64_t) departed; // callers whose peaks are to be dropped when the world is next at hand
    uint64_t latest;          // the log's, when the world was last at hand
    uint64_t all_sent;        // no subscriber is due any event up to this number
    uint32_t next_turn;
    Watchers watchers; // of its frames
} Audience;

// It replaces any subscription that the caller has. `since` is at least 1.
void audience_subscribe(Audience *audience, Connection *connection, uint64_t caller, uint64_t since,
                        EventFilter filter);
void audience_unsubscribe(Audience *audience, uint64_t caller);
uint64_t audience_caller(const Audience *audience, uint32_t subscriber);

// Publishes the events of edits, and sends subscribers what they are due, for a short time that ends by `deadline`
// unless that is 0. Returns whether there is more that could be sent at once.
bool audiences_serve(struct Service *service, int64_t deadline);

// For a connection that has closed. The world may be away.
void audience_forget(struct Host *host, uint64_t caller);

// Tells the subscribers that the world has ended, and frees the audience. The world may be away.
void audience_dismiss(struct Host *host);
