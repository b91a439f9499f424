// Reading the calls of a step hook, and answering them.
#include "clients/c/client.h"

#include <string.h>

static bool is_text(const msgpack_object *value, const char *text) {
    return value->type == MSGPACK_OBJECT_STR && value->via.str.size == strlen(text) &&
           memcmp(value->via.str.ptr, text, value->via.str.size) == 0;
}

static void read_field(const msgpack_object_kv *field, AtollHookCall *call) {
    const msgpack_object *key = &field->key, *value = &field->val;
    if (is_text(key, "tick")) call->tick = value->via.u64;
    if (is_text(key, "call")) call->number = value->via.u64;
    if (is_text(key, "phase"))
        call->phase = is_text(value, "before")  ? ATOLL_HOOK_BEFORE
                      : is_text(value, "after") ? ATOLL_HOOK_AFTER
                                                : ATOLL_HOOK_ENDED;
    if (is_text(key, "world") && value->type == MSGPACK_OBJECT_STR && value->via.str.size < sizeof call->world)
        memcpy(call->world, value->via.str.ptr, value->via.str.size);
}

bool atoll_hook_read(const char *method, AtollBytes params, AtollHookCall *call) {
    if (!method || strcmp(method, "hook") != 0) return false;
    *call = (AtollHookCall){0};
    msgpack_unpacked map = {0};
    bool sound = msgpack_unpack_next(&map, params.data, params.size, NULL) == MSGPACK_UNPACK_SUCCESS &&
                 map.data.type == MSGPACK_OBJECT_MAP;
    for (uint32_t i = 0; sound && i < map.data.via.map.size; i++) read_field(&map.data.via.map.ptr[i], call);
    msgpack_unpacked_destroy(&map);
    return sound;
}

static int pack_text(msgpack_packer *out, const char *text) {
    return msgpack_pack_str_with_body(out, text, strlen(text));
}

AtollStatus atoll_hook_done(AtollClient *client, const AtollHookCall *call, AtollError *error) {
    msgpack_sbuffer params = {0};
    msgpack_packer out = {&params, msgpack_sbuffer_write};
    bool failed = msgpack_pack_map(&out, 2) || pack_text(&out, "world") || pack_text(&out, call->world) ||
                  pack_text(&out, "call") || msgpack_pack_uint64(&out, call->number);
    AtollStatus status =
        failed ? error_no_memory(error) : atoll_call(client, "hook.done", params.data, params.size, NULL, error);
    msgpack_sbuffer_destroy(&params);
    return status;
}
