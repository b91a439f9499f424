// Runs requests: on the loop, in slices, or on another thread, as each can.
#include "daemon/service/cosmetic/cosmetic.h"
#include "daemon/service/journal/store.h"
#include "daemon/service/profile/tracing.h"
#include "daemon/service/schedule.h"
#include "daemon/service/session_parts.h"

// How far a session has got with its request.
typedef enum {
    SETTLED, // it is answered, or another thread has it
    WAITING,
    WORKING,
} Stage;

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

static Stage go_aside(Session *session) {
    Service *service = session->service;
    session->call.lent = false;
    session_hold(session);
    ServiceThread builder = has_authority(session) ? THREAD_BULK_BUILDER : THREAD_LOW_BUILDER;
    errand_send(&service->errands, &session->errand, service->threads[builder], work_aside, session_admit, session);
    return SETTLED;
}

static void finish_lent(void *context) {
    Session *session = context;
    return_world(session);
    if (session->call.task.aside)
        go_aside(session);
    else
        session_finish(session);
}

static void lend(Session *session, Host *host) {
    if (host->parent) cosmetic_inherit(host);
    session->publishes = !host->parent || host_is_still(host);
    session_hold(session);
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
    session_finish(session);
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
        session_finish(session);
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
    session_finish(session);
    return SETTLED;
}

static void enqueue(Session *session, Stage stage) {
    if (stage == SETTLED) return;
    Service *service = session->service;
    bool is_urgent = has_authority(session) && !session->call.task.takes_turns;
    Sessions *queue = stage == WAITING ? &service->waiting : is_urgent ? &service->urgent : &service->working;
    session_hold(session);
    array_push(queue, session);
}

void session_advance(Session *session) {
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
    for (uint32_t i = 0; i < count; i++) session_advance(waiting->items[i]);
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
        session_advance(session);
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

void session_admit(void *context) {
    Session *session = context;
    if (goes_on_in_its_turn(session))
        enqueue(session, WORKING);
    else
        session_advance(session);
}
