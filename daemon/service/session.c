#include "daemon/service/session.h"

#include "daemon/base/memory.h"
#include "daemon/service/admission.h"
#include "daemon/service/cosmetic.h"
#include "daemon/service/request.h"
#include "daemon/service/schedule.h"

enum {
    LONG_MESSAGE = 128 << 10,   // bytes; decoded off the loop, and applied there too if it keeps to one world
    BULK_MESSAGE = 1 << 20,     // bytes; a shorter one cannot hold a mesh that takes long to build
    KEPT_REPLY_ROOM = 64 << 10, // a session's buffer is cut back to this between requests
};

// What a `world.step` waits for.
typedef struct {
    uint64_t epoch, tick, steps_ended;
} StepWait;

struct Session {
    Service *service;
    Connection *connection;
    Caller caller;
    bool held;
    uint64_t published_round; // the last in which its edits were published ahead of its reply
    Request request;
    Call call;
    StepWait step; // its tick is 0 unless it waits for one
    Errand errand;
    msgpack_sbuffer reply;
    msgpack_packer packer;
};

static int append(void *buffer, const char *bytes, size_t size) {
    if (size > 0 && msgpack_sbuffer_write(buffer, bytes, size) != 0) abort();
    return 0;
}

static msgpack_zone *new_zone(void) {
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    if (!zone) abort();
    return zone;
}

static void free_zone(void *zone) {
    msgpack_zone_free(zone);
}

static void hold(Session *session) {
    if (!session->held) connection_hold(session->connection);
    session->held = true;
}

static void send_reply(Session *session) {
    Request *request = &session->request;
    msgpack_sbuffer *reply = &session->reply;
    if (request->sound && session->call.descriptor >= 0) {
        if (connection_send_descriptor(session->connection, reply->data, reply->size, session->call.descriptor)) return;
        request->sound = refuse(&request->refusal, REFUSED_IO, NULL, "the daemon is out of descriptors");
    }
    if (!request->sound) {
        reply->size = 0;
        request_pack_refusal(request, &session->packer);
    }
    connection_send(session->connection, reply->data, reply->size);
}

static void finish(Session *session) {
    Request *request = &session->request;
    if (!request->is_notification) send_reply(session);
    task_end(&session->call.task);
    session->reply.size = 0;
    if (session->reply.alloc > KEPT_REPLY_ROOM) free(msgpack_sbuffer_release(&session->reply));
    builds_free(&request->builds);
    if (request->size >= LONG_MESSAGE) {
        service_discard(session->service, free_zone, request->zone);
        request->zone = new_zone();
    }
    msgpack_zone_clear(request->zone);
    if (session->held) connection_release(session->connection);
    session->held = false;
}

// On the loop, or on the thread that the world is lent to.
static void run_command(Session *session) {
    Request *request = &session->request;
    if (!session->call.task.unfinished) request_begin_reply(request, &session->packer);
    request->sound = command_run(&session->call, &request->invocation);
}

static void run_lent(void *context) {
    Session *session = context;
    Realm *realm = session->call.realm;
    session->call.deadline = CLOCK_NEVER;
    do run_command(session);
    while (session->call.task.unfinished);
    if (realm->unpublished) realm_publish(realm);
}

static void finish_lent(void *context) {
    Session *session = context;
    host_return(session->call.host);
    finish(session);
}

static void lend(Session *session, Host *host) {
    Service *service = session->service;
    if (host->parent) cosmetic_inherit(host);
    session->call.host = host;
    session->call.realm = host->realm;
    session->call.lent = true;
    hold(session);
    host_leave(host);
    errand_send(&service->errands, &session->errand, host->thread, run_lent, finish_lent, session);
}

// A client that waits for each reply finds its edit in the ring. Of pipelined edits, the rest follow as the round ends.
static void publish_ahead_of_reply(Session *session) {
    Service *service = session->service;
    if (session->published_round == service->round && !session->held) return;
    session->published_round = service->round;
    for (uint32_t i = 0; i < service->hosts.count; i++) host_publish_edits(service->hosts.items[i]);
}

// Keeps the world still for the rest of the slices, if the caller has the right to.
static void begin_work(Session *session) {
    Call *call = &session->call;
    hold(session);
    array_push(&session->service->working, session);
    if (!call->host || !caller_may_change(call->caller, call->host)) return;
    host_leave(call->host);
    call->lent = true;
}

static void end_work(Session *session) {
    if (session->call.lent) host_return(session->call.host);
    publish_ahead_of_reply(session);
    finish(session);
}

static bool is_abandoned(const Session *session) {
    const SchemaMethod *method = session->request.invocation.method;
    bool only_reads = session->caller.role == ROLE_OBSERVER || (method->access == ACCESS_READ && !method->worldless);
    return only_reads && connection_gone(session->connection);
}

static bool is_ready_for_slice(Session *session) {
    return session->call.lent ||
           admission_ready(session->service, &session->caller, &session->request.invocation, false);
}

void sessions_work(Service *service) {
    Session *session = service->working.items[0];
    memmove(service->working.items, service->working.items + 1, --service->working.count * sizeof(Session *));
    if (is_abandoned(session)) {
        session->request.is_notification = true;
        end_work(session);
    } else if (!is_ready_for_slice(session)) {
        array_push(&service->waiting, session);
    } else {
        session->call.deadline = schedule_slice_end(service);
        run_command(session);
        if (session->call.task.unfinished)
            array_push(&service->working, session);
        else
            end_work(session);
    }
}

void sessions_stop_work(Service *service) {
    while (service->working.count > 0) {
        const Call *call = &array_pop(&service->working)->call;
        if (call->lent) host_return(call->host);
    }
}

// It goes first, before the world that it waited for can leave again.
static bool try_resume_work(Session *session) {
    if (!is_ready_for_slice(session)) return false;
    Service *service = session->service;
    array_push(&service->working, session);
    memmove(service->working.items + 1, service->working.items, (service->working.count - 1) * sizeof(Session *));
    service->working.items[0] = session;
    return true;
}

// Returns false if it has to wait.
static bool try_command(Session *session, bool first_try) {
    Service *service = session->service;
    Request *request = &session->request;
    if (!admission_ready(service, &session->caller, &request->invocation, first_try)) return false;
    Call *call = &session->call;
    *call = (Call){.service = service,
                   .caller = &session->caller,
                   .world = request->invocation.world.text,
                   .builds = &request->builds,
                   .out = &session->packer,
                   .refusal = &request->refusal,
                   .descriptor = -1};
    Host *lent = admission_world_to_lend(service, &request->invocation, request->size >= LONG_MESSAGE);
    if (lent && lent->turns_before_lending > 0) return false;
    if (lent && host_start_thread(lent)) {
        lend(session, lent);
        return true;
    }
    if (request->invocation.command->place == SLICED) {
        const Host *host = host_find(service, call->world);
        if (host && host->turns_before_lending > 0) return false;
        call->deadline = schedule_slice_end(service);
    }
    run_command(session);
    if (call->task.unfinished) {
        begin_work(session);
        return true;
    }
    if (call->answer_tick) {
        session->step = (StepWait){call->host->epoch, call->answer_tick, call->host->steps_ended};
        return false;
    }
    publish_ahead_of_reply(session);
    finish(session);
    return true;
}

static bool try_end_step(Session *session) {
    Request *request = &session->request;
    const Host *host = host_find(session->service, request->invocation.world.text);
    if (!host || host->epoch != session->step.epoch) {
        request->sound = refuse(&request->refusal, REFUSED_NOT_FOUND, "world", "the world was destroyed as it stepped");
    } else {
        uint64_t tick = host_tick(host);
        if (tick < session->step.tick && host->steps_ended == session->step.steps_ended) return false;
        msgpack_pack_map(&session->packer, 1);
        put_integer(&session->packer, "tick", tick < session->step.tick ? tick : session->step.tick);
    }
    session->step.tick = 0;
    finish(session);
    return true;
}

void sessions_resume(Service *service) {
    if (!service->progress) return;
    service->progress = false;
    for (uint32_t i = 0; i < service->hosts.count; i++) service->hosts.items[i]->wanted = false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < service->waiting.count; i++) {
        Session *session = service->waiting.items[i];
        bool done = session->step.tick              ? try_end_step(session)
                    : session->call.task.unfinished ? try_resume_work(session)
                                                    : try_command(session, false);
        if (!done) service->waiting.items[kept++] = session;
    }
    service->waiting.count = kept;
}

static void admit(void *context) {
    Session *session = context;
    if (!session->request.sound) {
        finish(session);
    } else if (!try_command(session, true)) {
        hold(session);
        array_push(&session->service->waiting, session);
    }
}

// Nothing that an observer may call takes a shape.
static bool may_need_builds(const Session *session) {
    return session->request.sound && session->caller.role != ROLE_OBSERVER;
}

// On a builder's thread.
static void prepare(void *context) {
    Session *session = context;
    Request *request = &session->request;
    if (request->size >= LONG_MESSAGE) request_decode(request);
    if (may_need_builds(session)) builds_run(&request->builds, request->params);
}

static void on_message(void *context, Connection *connection, const char *bytes, size_t size) {
    Service *service = context;
    Session *session = connection_data(connection);
    Request *request = &session->request;
    request->bytes = bytes;
    request->size = size;
    if (size < LONG_MESSAGE) request_decode(request);
    if (size < LONG_MESSAGE && !(may_need_builds(session) && builds_needed(request->params))) {
        admit(session);
        return;
    }
    hold(session);
    ServiceThread builder = session->caller.role != ROLE_AUTHORITY ? THREAD_LOW_BUILDER
                            : size >= BULK_MESSAGE                 ? THREAD_BULK_BUILDER
                                                                   : THREAD_BUILDER;
    errand_send(&service->errands, &session->errand, service->threads[builder], prepare, admit, session);
}

static void on_refused(void *context, Connection *connection, const char *code, const char *reason, const char *start,
                       size_t size) {
    (void)context;
    msgpack_sbuffer reply = {0};
    request_pack_framing_fault(&(msgpack_packer){&reply, append}, code, reason, start, size);
    connection_send(connection, reply.data, reply.size);
    msgpack_sbuffer_destroy(&reply);
}

static void on_opened(void *context, Connection *connection) {
    Service *service = context;
    Session *session = memory_allocate(1, sizeof *session);
    session->service = service;
    session->connection = connection;
    session->caller = (Caller){.id = ++service->last_session, .role = ROLE_AUTHORITY, .connection = connection};
    session->request.zone = new_zone();
    msgpack_packer_init(&session->packer, &session->reply, append);
    connection_set_data(connection, session);
    service->connections++;
}

// A held connection is closed only as the daemon ends, when no errand is out and nothing resumes.
static void on_closed(void *context, Connection *connection) {
    Service *service = context;
    Session *session = connection_data(connection);
    service->connections--;
    service_forget_caller(service, session->caller.id);
    task_end(&session->call.task);
    builds_free(&session->request.builds);
    msgpack_zone_free(session->request.zone);
    msgpack_sbuffer_destroy(&session->reply);
    free(session);
}

ServerHandlers session_handlers(Service *service) {
    return (ServerHandlers){service, on_opened, on_message, on_refused, on_closed};
}
