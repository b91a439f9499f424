#include "daemon/service/session.h"

#include "daemon/base/memory.h"
#include "daemon/service/admission.h"
#include "daemon/service/authority/door.h"
#include "daemon/service/authority/roster.h"
#include "daemon/service/cosmetic/cosmetic.h"
#include "daemon/service/journal/collector.h"
#include "daemon/service/journal/replay.h"
#include "daemon/service/journal/store.h"
#include "daemon/service/output.h"
#include "daemon/service/profile/tracing.h"
#include "daemon/service/request.h"
#include "daemon/service/schedule.h"
#include "ipc/buffer.h"

#include <inttypes.h>
#include <malloc.h>

enum {
    // Bytes from which a message is decoded off the loop.
    LONG_MESSAGE = 128 << 10,
    LONG_MESSAGE_WITHOUT_AUTHORITY = 16 << 10,
    BULK_MESSAGE = 1 << 20,     // bytes; a shorter one cannot hold a mesh that takes long to build
    HUGE_MESSAGE = 16 << 20,    // bytes; decoded, it can fill hundreds of megabytes
    KEPT_REPLY_ROOM = 64 << 10, // a longer reply is handed over, rather than copied
};

// How far a session has got with its request.
typedef enum {
    SETTLED, // it is answered, or another thread has it
    WAITING,
    WORKING,
} Stage;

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

static msgpack_zone *new_zone(void) {
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    if (!zone) abort();
    return zone;
}

static bool has_authority(const Session *session) {
    return session->caller.role == ROLE_AUTHORITY;
}

static bool is_long(const Session *session) {
    return session->request.size >= (has_authority(session) ? LONG_MESSAGE : LONG_MESSAGE_WITHOUT_AUTHORITY);
}

// What a long message leaves to be freed.
typedef struct {
    msgpack_zone *zone;
    Builds builds;
    Task task;
    // Whether the heap then gives back what is free, which a builder's would otherwise keep for life. That locks every
    // heap for a while, so only authority may cause it.
    bool trims;
} Remains;

static void free_remains(void *garbage) {
    Remains *remains = garbage;
    task_end(&remains->task);
    builds_free(&remains->builds);
    msgpack_zone_free(remains->zone);
    if (remains->trims) malloc_trim(0);
    free(remains);
}

static void clear_request(Session *session) {
    Request *request = &session->request;
    if (is_long(session)) {
        Remains *remains = memory_allocate(1, sizeof *remains);
        *remains = (Remains){request->zone, request->builds, session->call.task,
                             .trims = has_authority(session) && request->size >= HUGE_MESSAGE};
        service_discard(session->service, free_remains, remains);
        request->zone = new_zone();
        request->builds = (Builds){0};
        session->call.task = (Task){0};
    }
    task_end(&session->call.task);
    builds_free(&request->builds);
    msgpack_zone_clear(request->zone);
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
    size_t size = reply->size;
    if (size > KEPT_REPLY_ROOM)
        connection_hand_over(session->connection, msgpack_sbuffer_release(reply), size);
    else
        connection_send(session->connection, reply->data, size);
}

static void note_refusal(const Session *session) {
    const Request *request = &session->request;
    const Refusal *refusal = &request->refusal;
    command_count_refusal(session->service, NULL, schema_world_field.fallback->text, request->params);
    bool is_shortage = refusal->code == REFUSED_LIMIT || refusal->code == REFUSED_IO;
    log_write(&session->service->log, is_shortage ? LOG_WARNING : LOG_DEBUG, "connection %" PRIu64 ": %s: %s%s%s",
              session->caller.id, refusal_code_name(refusal->code), refusal->field, refusal->field[0] ? ": " : "",
              refusal->message);
}

// All that it is sent from now on waits too, so any answer vouches for the changes before it.
static void await_journal(Session *session) {
    Journal *journal = &session->service->store->journal;
    uint64_t group = journal_await(journal);
    if (group != session->awaited_group) journal_withhold(journal, session->connection, group);
    session->awaited_group = group;
}

static void note_outcome(Caller *caller, const Request *request) {
    caller->traffic.refused += !request->sound;
    caller->traffic.records = caller->reel != NULL;
    caller->traffic.replays = caller->replay != NULL;
    caller->traffic.has_file = caller->file.size > 0;
}

static void finish(Session *session) {
    Request *request = &session->request;
    note_outcome(&session->caller, request);
    if (session->caller.awaits_journal && request->sound) await_journal(session);
    session->caller.awaits_journal = false;
    if (!request->is_notification) send_reply(session);
    if (!request->sound) note_refusal(session);
    session->reply.size = 0;
    if (session->reply.alloc > KEPT_REPLY_ROOM)
        service_discard(session->service, buffer_free, msgpack_sbuffer_release(&session->reply));
    clear_request(session);
    if (session->held) connection_release(session->connection);
    session->held = false;
}

// On the loop, or on the thread that the world is lent to.
static void run_command(Session *session, const Track *track) {
    Request *request = &session->request;
    if (!session->call.task.unfinished) request_begin_reply(request, &session->packer);
    request->sound = track->trace ? tracing_run_command(&session->call, &request->invocation, track)
                                  : command_run(&session->call, &request->invocation);
}

static void run_lent(void *context) {
    Session *session = context;
    Realm *realm = session->call.realm;
    session->call.deadline = CLOCK_NEVER;
    do run_command(session, &session->errand.track);
    while (session->call.task.unfinished && !session->call.task.aside);
    if (realm->unpublished && session->publishes) realm_publish(realm);
}

static void take_world(Session *session, Host *host) {
    Call *call = &session->call;
    call->host = host;
    call->realm = host->realm;
    call->lent = true;
    call->granted = caller_may_change(call->caller, host);
    host_leave(host);
}

static void return_world(Session *session) {
    Host *host = session->call.host;
    bool changed = session->caller.effects != session->effects_before;
    if (changed && session->caller.role == ROLE_COSMETIC) host->maker = &session->caller;
    host_return(host);
}

static void work_aside(void *context) {
    Task *task = &((Session *)context)->call.task;
    task->aside(task->state);
    task->aside = NULL;
}

static void admit(void *context);

static Stage go_aside(Session *session) {
    Service *service = session->service;
    session->call.lent = false;
    hold(session);
    ServiceThread builder = has_authority(session) ? THREAD_BULK_BUILDER : THREAD_LOW_BUILDER;
    errand_send(&service->errands, &session->errand, service->threads[builder], work_aside, admit, session);
    return SETTLED;
}

static void finish_lent(void *context) {
    Session *session = context;
    return_world(session);
    if (session->call.task.aside)
        go_aside(session);
    else
        finish(session);
}

static void lend(Session *session, Host *host) {
    if (host->parent) cosmetic_inherit(host);
    session->publishes = !host->parent || host->paused || host->parent->paused;
    hold(session);
    take_world(session, host);
    errand_send_for(host->name, &session->service->errands, &session->errand, host->thread, run_lent, finish_lent,
                    session);
}

// A client that waits for each reply finds its edit in the ring. Of pipelined edits, the rest follow as the round ends.
static void publish_ahead_of_reply(Session *session) {
    Service *service = session->service;
    if (session->published_round == service->round && !session->held) return;
    session->published_round = service->round;
    for (uint32_t i = 0; i < service->hosts.count; i++) host_publish_edits(service->hosts.items[i]);
}

static Stage end_command(Session *session) {
    Service *service = session->service;
    if (session->call.lent) return_world(session);
    for (uint32_t i = 0; i < service->hosts.count && session->request.ticket.calls > 0; i++)
        if (service->hosts.items[i]->holder == &session->caller) service->hosts.items[i]->holder = NULL;
    publish_ahead_of_reply(session);
    finish(session);
    return SETTLED;
}

// So that commands which take a world from its clock cannot keep it from ticking.
static bool must_let_it_tick(const Session *session, const Host *lent) {
    const Host *host = lent;
    if (session->request.ticket.place == SLICED && has_authority(session))
        host = host_find(session->service, session->request.invocation.world.text);
    return host && host->turns_before_lending > 0;
}

static int64_t slice_end(const Session *session) {
    int64_t end = schedule_slice_end(session->service);
    int64_t curfew = has_authority(session) ? CLOCK_NEVER : schedule_curfew(session->service);
    return end < curfew ? end : curfew;
}

static Stage begin_command(Session *session) {
    Service *service = session->service;
    Request *request = &session->request;
    if (!request->sound) {
        finish(session);
        return SETTLED;
    }
    if (service->ending) return WAITING;
    if (!admission_ready(service, &session->caller, &request->invocation, &request->ticket)) return WAITING;
    Host *lent = admission_world_to_lend(service, &session->caller, &request->ticket);
    if (must_let_it_tick(session, lent)) return WAITING;
    Room room = admission_ask_room(service, &session->caller, &request->invocation, &request->ticket);
    if (room == ROOM_AWAITED) return WAITING;
    if (room == ROOM_LACKING) journal_refuse(&service->store->journal, &session->lack_of_room);
    Call *call = &session->call;
    *call = (Call){.service = service,
                   .caller = &session->caller,
                   .world = request->invocation.world.text,
                   .builds = &request->builds,
                   .out = &session->packer,
                   .refusal = &request->refusal,
                   .lacks_room = room == ROOM_LACKING ? &session->lack_of_room : NULL,
                   .descriptor = -1};
    session->effects_before = session->caller.effects;
    session->caller.traffic.method = request->invocation.method->name.data;
    if (lent && host_start_thread(lent)) {
        lend(session, lent);
        return SETTLED;
    }
    if (request->ticket.place == SLICED || request->ticket.calls > 0) call->deadline = slice_end(session);
    run_command(session, &service->track);
    if (call->answer_tick) {
        session->step = (StepWait){call->host->epoch, call->answer_tick, call->host->steps_ended};
        return WAITING;
    }
    if (!call->task.unfinished) return end_command(session);
    if (call->task.aside) return go_aside(session);
    if (call->host && !call->task.world_goes_on && caller_may_change(call->caller, call->host))
        take_world(session, call->host);
    return WORKING;
}

// Changes count even if their sender has gone.
static bool is_abandoned(const Session *session) {
    const Request *request = &session->request;
    bool only_reads = session->caller.role == ROLE_OBSERVER ||
                      (request->ticket.calls == 0 && request->invocation.method->access == ACCESS_READ);
    return only_reads && connection_gone(session->connection);
}

static Stage continue_command(Session *session) {
    if (is_abandoned(session)) {
        session->request.is_notification = true;
        return end_command(session);
    }
    if (!session->call.lent && !admission_ready_again(session->service, &session->request.ticket)) return WAITING;
    session->call.deadline = slice_end(session);
    run_command(session, &session->service->track);
    if (session->call.task.aside) return go_aside(session);
    return session->call.task.unfinished ? WORKING : end_command(session);
}

static Stage end_step(Session *session) {
    Request *request = &session->request;
    const Host *host = host_find(session->service, request->invocation.world.text);
    request->sound = host_check_epoch(host, session->step.epoch, "as it stepped", &request->refusal);
    if (request->sound) {
        uint64_t tick = host_tick(host);
        if (tick < session->step.tick && host->steps_ended == session->step.steps_ended) return WAITING;
        if (tick == session->step.tick && host->hooks.awaited > 0 && !host->hooks.called_before) return WAITING;
        msgpack_pack_map(&session->packer, 1);
        put_integer(&session->packer, "tick", tick < session->step.tick ? tick : session->step.tick);
    }
    session->step.tick = 0;
    finish(session);
    return SETTLED;
}

static void enqueue(Session *session, Stage stage) {
    if (stage == SETTLED) return;
    Service *service = session->service;
    bool is_urgent = has_authority(session) && !session->call.task.takes_turns;
    Sessions *queue = stage == WAITING ? &service->waiting : is_urgent ? &service->urgent : &service->working;
    hold(session);
    array_push(queue, session);
}

static void advance(Session *session) {
    if (session->step.tick)
        enqueue(session, end_step(session));
    else
        enqueue(session, session->call.task.unfinished ? continue_command(session) : begin_command(session));
}

// However many without authority can go on at once, they do so only as there is time.
static bool goes_on_in_its_turn(const Session *session) {
    return !has_authority(session) && !session->step.tick;
}

void sessions_resume(Service *service) {
    if (!service->progress) return;
    service->progress = false;
    Sessions *waiting = &service->waiting;
    uint32_t count = 0;
    for (uint32_t i = 0; i < waiting->count; i++) {
        Session *session = waiting->items[i];
        if (goes_on_in_its_turn(session))
            enqueue(session, WORKING);
        else
            waiting->items[count++] = session;
    }
    for (uint32_t i = 0; i < service->hosts.count; i++) {
        Host *host = service->hosts.items[i];
        if (host->wanted_until == UINT64_MAX) host->wanted_until = service->slices + service->working.count;
    }
    // Those that wait again refill the list, behind the one in hand.
    waiting->count = 0;
    for (uint32_t i = 0; i < count; i++) advance(waiting->items[i]);
}

bool sessions_have_work(const Service *service) {
    return service->urgent.count > 0 || (service->working.count > 0 && clock_now() < schedule_curfew(service));
}

bool sessions_work(Service *service) {
    if (!sessions_have_work(service)) return false;
    int64_t end = schedule_slice_end(service);
    if (end <= clock_now() && !schedule_is_behind(service)) return false;
    do {
        Sessions *queue = service->urgent.count > 0 ? &service->urgent : &service->working;
        service->slices += queue == &service->working;
        Session *session = queue->items[0];
        memmove((void *)queue->items, (void *)(queue->items + 1), --queue->count * sizeof(Session *));
        advance(session);
    } while (sessions_have_work(service) && clock_now() < end);
    return true;
}

void sessions_stop_work(Service *service) {
    for (uint32_t i = 0; i < service->urgent.count; i++) array_push(&service->working, service->urgent.items[i]);
    for (uint32_t i = 0; i < service->working.count; i++) {
        Session *session = service->working.items[i];
        if (session->call.task.unfinished && session->call.lent) return_world(session);
    }
}

static void admit(void *context) {
    Session *session = context;
    if (goes_on_in_its_turn(session))
        enqueue(session, WORKING);
    else
        advance(session);
}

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
    if (is_long(session)) decode_long(session, &room);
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
    if (!is_long(session)) request_decode(request);
    if (!is_long(session) && !needs_builds(request)) {
        advance(session);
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
    session->request.zone = new_zone();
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
