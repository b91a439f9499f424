// The end of a request: its answer, and freeing what it took.
#include "daemon/base/memory.h"
#include "daemon/service/journal/store.h"
#include "daemon/service/session_parts.h"
#include "daemon/service/zone.h"
#include "ipc/buffer.h"

#include <inttypes.h>
#include <malloc.h>

enum {
    HUGE_MESSAGE = 16 << 20,    // bytes; decoded, it can fill hundreds of megabytes
    KEPT_REPLY_ROOM = 64 << 10, // a longer reply is handed over, rather than copied
};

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
    if (has_long_request(session)) {
        Remains *remains = memory_allocate(1, sizeof *remains);
        *remains = (Remains){request->zone, request->builds, session->call.task,
                             .trims = has_authority(session) && request->size >= HUGE_MESSAGE};
        service_discard(session->service, free_remains, remains);
        request->zone = zone_create();
        request->builds = (Builds){0};
        session->call.task = (Task){0};
    }
    task_end(&session->call.task);
    builds_free(&request->builds);
    msgpack_zone_clear(request->zone);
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

void session_finish(Session *session) {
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
