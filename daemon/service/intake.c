// What the server tells the service: connections that open and close, and messages to decode.
#include "daemon/base/memory.h"
#include "daemon/service/authority/door.h"
#include "daemon/service/authority/roster.h"
#include "daemon/service/journal/collector.h"
#include "daemon/service/journal/replay.h"
#include "daemon/service/journal/store.h"
#include "daemon/service/output.h"
#include "daemon/service/session_parts.h"
#include "daemon/service/zone.h"
#include "ipc/buffer.h"

#include <inttypes.h>

enum { BULK_MESSAGE = 1 << 20 }; // bytes; a shorter one cannot hold a mesh that takes long to build

static bool needs_builds(const Request *request) {
    return request->sound && request->invocation.nests && builds_needed(request->params);
}

// Its values take room, and its reply or what is copied from it may take as much again as it does itself.
static void decode_long(Session *session, Hold *room) {
    Request *request = &session->request;
    uint64_t cost = session->message_values * sizeof(msgpack_object) + request->size;
    if (budget_hold(&session->service->budget, room, cost, &request->refusal))
        request_decode(request);
    else
        request_skip(request);
}

// On a builder's thread.
static void prepare(void *context) {
    Session *session = context;
    Request *request = &session->request;
    Budget *budget = &session->service->budget;
    Hold room = {0};
    if (has_long_request(session)) decode_long(session, &room);
    budget_release(budget, &room);
    if (!needs_builds(request)) return;
    request->sound = budget_hold(budget, &room, request->size * BUILD_COST, &request->refusal);
    if (request->sound) builds_run(&request->builds, request->params);
    budget_release(budget, &room);
}

static void on_message(void *context, Connection *connection, const char *bytes, size_t size) {
    Service *service = context;
    Session *session = connection_data(connection);
    Request *request = &session->request;
    request->bytes = bytes;
    request->size = size;
    session->caller.traffic.calls++;
    session->caller.traffic.bytes += size;
    session->message_values = connection_message_values(connection);
    if (!has_long_request(session)) request_decode(request);
    if (!has_long_request(session) && !needs_builds(request)) {
        session_advance(session);
        return;
    }
    session_hold(session);
    ServiceThread builder = session->caller.role != ROLE_AUTHORITY ? THREAD_LOW_BUILDER
                            : size >= BULK_MESSAGE                 ? THREAD_BULK_BUILDER
                                                                   : THREAD_BUILDER;
    errand_send(&service->errands, &session->errand, service->threads[builder], prepare, session_admit, session);
}

static void on_refused(void *context, Connection *connection, const char *code, const char *reason, const char *start,
                       size_t size) {
    door_note_closing(context, &((Session *)connection_data(connection))->caller, reason);
    msgpack_sbuffer reply = {0};
    msgpack_packer out = output_packer(&reply);
    request_pack_framing_fault(&out, code, reason, start, size);
    connection_send(connection, reply.data, reply.size);
    msgpack_sbuffer_destroy(&reply);
}

static void on_opened(void *context, Connection *connection) {
    Service *service = context;
    Session *session = memory_allocate(1, sizeof *session);
    session->service = service;
    session->connection = connection;
    session->caller = (Caller){.id = ++service->last_session, .connection = connection, .traffic.opened = clock_now()};
    session->request.zone = zone_create();
    session->packer = output_packer(&session->reply);
    connection_set_data(connection, session);
    service->connections++;
    roster_add(service, &session->caller);
    door_greet(service, &session->caller);
}

// A held connection is closed only as the daemon ends, when no errand is out and nothing resumes.
static void on_closed(void *context, Connection *connection) {
    Service *service = context;
    Session *session = connection_data(connection);
    service->connections--;
    log_write(&service->log, LOG_DEBUG, "connection %" PRIu64 " closed", session->caller.id);
    roster_remove(service, &session->caller);
    service_forget_caller(service, session->caller.id);
    if (service->store && session->awaited_group) journal_forget(&service->store->journal, connection);
    if (session->caller.reel) collector_abandon_reel(service, session->caller.reel);
    if (session->caller.replay) service_discard(service, replay_close, session->caller.replay);
    task_end(&session->call.task);
    builds_free(&session->request.builds);
    array_free(&session->request.ticket.worlds);
    msgpack_zone_free(session->request.zone);
    msgpack_sbuffer_destroy(&session->reply);
    if (session->caller.file.data) service_discard(service, buffer_free, session->caller.file.data);
    free(session);
}

static void on_garbage(void *service, void *memory) {
    service_discard(service, buffer_free, memory);
}

static bool affords(void *context, size_t bytes) {
    Service *service = context;
    if (bytes > 0) budget_measure(&service->budget);
    Refusal refusal;
    return budget_check(&service->budget, bytes, &refusal);
}

ServerHandlers session_handlers(Service *service) {
    return (ServerHandlers){service, on_opened, on_message, on_refused, on_closed, on_garbage, affords};
}
