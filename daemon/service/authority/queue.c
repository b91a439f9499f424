#include "daemon/service/authority/queue.h"

#include "daemon/base/memory.h"
#include "daemon/service/zone.h"

static QueuedCall *new_call(const char *bytes, uint32_t size) {
    QueuedCall *call = memory_resize(NULL, 1, sizeof *call + size);
    *call = (QueuedCall){.references = 1, .digest = hash_bytes(0, bytes, size), .size = size};
    memcpy(call->bytes, bytes, size);
    return call;
}

// Returns its params, or NULL.
static const msgpack_object *unpack_call(QueuedCall *call) {
    call->zone = zone_create();
    const msgpack_object *whole = &call->call;
    bool sound = msgpack_unpack(call->bytes, call->size, NULL, call->zone, &call->call) == MSGPACK_UNPACK_SUCCESS &&
                 whole->type == MSGPACK_OBJECT_ARRAY && whole->via.array.size == 2 &&
                 object_is_text(whole->via.array.ptr);
    return sound ? &whole->via.array.ptr[1] : NULL;
}

QueuedCall *queued_call_read(const char *bytes, uint32_t size) {
    QueuedCall *call = new_call(bytes, size);
    const msgpack_object *params = unpack_call(call);
    if (!params) {
        queued_call_release(call);
        return NULL;
    }
    builds_run(&call->builds, params);
    if (call->builds.builds.count > 0) return call;
    msgpack_zone_free(call->zone);
    call->zone = NULL;
    return call;
}

// Builds are known by the address of their map, so this walks a value and its copy, which may lack some fields.
static bool share_builds(Builds *to, const msgpack_object *copy, const Builds *from, const msgpack_object *value,
                         Refusal *refusal) {
    bool is_map = value->type == MSGPACK_OBJECT_MAP;
    if (is_map && map_get(&from->of_object, (uintptr_t)value) != NONE) {
        Shape *shape = builds_get(from, value, refusal);
        if (!shape) return false;
        shape_retain(shape);
        map_set(&to->of_object, (uintptr_t)copy, to->builds.count);
        map_set(&to->dropped, (uintptr_t)copy, builds_dropped_triangles(from, value));
        array_push(&to->builds, (Build){.shape = shape});
        return true;
    }
    for (uint32_t i = 0; i < object_count(value) && !is_map; i++)
        if (!share_builds(to, &copy->via.array.ptr[i], from, &value->via.array.ptr[i], refusal))
            return refusal_at(refusal, i);
    for (uint32_t i = 0, copied = 0; is_map && copied < object_count(copy); i++) {
        const msgpack_object_kv *entry = &value->via.map.ptr[i];
        const msgpack_object_kv *twin = &copy->via.map.ptr[copied];
        bool is_named = object_is_text(&entry->key);
        if (is_named && !text_equal(object_text(&entry->key), object_text(&twin->key))) continue;
        copied++;
        if (!is_named || text_equal(object_text(&entry->key), text_of("user_data"))) continue;
        if (!share_builds(to, &twin->val, from, &entry->val, refusal))
            return refusal_within(refusal, name_escape(object_text(&entry->key)).string);
    }
    return true;
}

QueuedCall *queued_call_create(const char *bytes, uint32_t size, const msgpack_object *params, const Builds *builds,
                               Refusal *refusal) {
    QueuedCall *call = new_call(bytes, size);
    if (builds->builds.count == 0 || !builds_needed(params)) return call;
    const msgpack_object *copy = unpack_call(call);
    if (copy ? share_builds(&call->builds, copy, builds, params, refusal)
             : refuse(refusal, REFUSED_LIMIT, NULL, "there is not enough memory to queue the command"))
        return call;
    queued_call_release(call);
    return NULL;
}

// Every method's name is short enough to be a fixstr, whose first byte holds its size.
Text queued_call_method(const QueuedCall *call) {
    enum { FIXSTR = 0xa0, SIZE_BITS = 0x1f };
    unsigned char head = (unsigned char)call->bytes[1];
    return (Text){call->bytes + 2, (head & ~SIZE_BITS) == FIXSTR ? head & SIZE_BITS : 0};
}

void queued_call_release(QueuedCall *call) {
    if (atomic_fetch_sub(&call->references, 1) > 1) return;
    builds_free(&call->builds);
    if (call->zone) msgpack_zone_free(call->zone);
    free(call);
}

void queue_free(Queue *queue) {
    for (uint32_t i = 0; i < queue->commands.count; i++) queued_call_release(queue->commands.items[i].call);
    array_free(&queue->commands);
    *queue = (Queue){0};
}

void queue_copy(Queue *to, const Queue *from) {
    queue_free(to);
    *to = (Queue){.last_number = from->last_number, .edited_after = from->edited_after, .bytes = from->bytes};
    array_resize(&to->commands, from->commands.count);
    for (uint32_t i = 0; i < from->commands.count; i++) {
        to->commands.items[i] = from->commands.items[i];
        atomic_fetch_add(&to->commands.items[i].call->references, 1);
    }
}

// A sum, since the order within the heap means nothing.
uint64_t queue_hash(const Queue *queue, uint64_t hash) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < queue->commands.count; i++) {
        const Queued *command = &queue->commands.items[i];
        bool outdated = command->guard && command->guard <= queue->edited_after;
        uint64_t words[] = {command->tick, command->number, command->guard, outdated};
        sum += hash_bytes(command->call->digest, words, sizeof words);
    }
    return queue->commands.count ? hash_bytes(hash, &sum, sizeof sum) : hash;
}

// Puts a command in the heap, which has a gap at `at`.
static void fill_gap(Queue *queue, uint32_t at, Queued command) {
    Queued *heap = queue->commands.items;
    for (; at > 0 && queued_before(&command, &heap[(at - 1) / 2]); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    for (uint32_t child; (child = 2 * at + 1) < queue->commands.count; at = child) {
        if (child + 1 < queue->commands.count && queued_before(&heap[child + 1], &heap[child])) child++;
        if (!queued_before(&heap[child], &command)) break;
        heap[at] = heap[child];
    }
    heap[at] = command;
}

void queue_add(Queue *queue, Queued command) {
    array_push(&queue->commands, command);
    fill_gap(queue, queue->commands.count - 1, command);
    queue->bytes += command.call->size;
}

Queued queue_take(Queue *queue, uint32_t index) {
    Queued taken = queue->commands.items[index], last = array_pop(&queue->commands);
    if (index < queue->commands.count) fill_gap(queue, index, last);
    queue->bytes -= taken.call->size;
    return taken;
}

void queue_cancel(Queue *queue, const Map *numbers) {
    uint32_t count = queue->commands.count;
    queue->commands.count = 0;
    queue->bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        Queued command = queue->commands.items[i];
        if (map_get(numbers, command.number) == NONE)
            queue_add(queue, command);
        else
            queued_call_release(command.call);
    }
}

uint32_t queue_find(const Queue *queue, uint64_t number) {
    for (uint32_t i = 0; i < queue->commands.count; i++)
        if (queue->commands.items[i].number == number) return i;
    return NONE;
}
