#include "clients/c/client.h"

#include <stdlib.h>
#include <string.h>

enum { NOTIFICATION = 2, MOST_KEPT = 64 << 20, ZONE_CHUNK = 256 };

// [NOTIFICATION, method, [params]]
static const char start[] = {(char)0x93, NOTIFICATION}, array_of_one = (char)0x91;

static bool is_notification(AtollBytes message) {
    return message.size > sizeof start && memcmp(message.data, start, sizeof start) == 0;
}

void notifications_keep(Notifications *notifications, AtollBytes message) {
    if (!is_notification(message)) return;
    if (backlog_size(&notifications->kept) + message.size <= MOST_KEPT && backlog_add(&notifications->kept, message))
        return;
    backlog_free(&notifications->kept);
    notifications->dropped = true;
}

void notifications_free(Notifications *notifications) {
    backlog_free(&notifications->kept);
    msgpack_sbuffer_destroy(&notifications->shown);
    free(notifications->shown_json);
}

static AtollStatus receive(AtollClient *client, int64_t deadline, AtollBytes *message, AtollError *error) {
    AtollStatus status;
    while ((status = wire_next(&client->wire, deadline, message, error)) == ATOLL_OK && !is_notification(*message))
        client_keep(client, *message);
    client_drop_descriptor(client);
    if (status == ATOLL_TIMEOUT) error_set(error, status, "timeout", "no notification came in time");
    return status;
}

// The params, which may be long, are left undecoded.
static AtollStatus show(msgpack_sbuffer *shown, AtollBytes message, const char **method, AtollBytes *params,
                        AtollError *error) {
    msgpack_zone zone;
    if (!msgpack_zone_init(&zone, ZONE_CHUNK)) return error_no_memory(error);
    size_t offset = sizeof start;
    msgpack_object name;
    bool sound = msgpack_unpack(message.data, message.size, &offset, &zone, &name) == MSGPACK_UNPACK_EXTRA_BYTES &&
                 name.type == MSGPACK_OBJECT_STR && message.data[offset++] == array_of_one;
    msgpack_zone_destroy(&zone);
    if (!sound) return error_set(error, ATOLL_FAILED, "protocol", "a notification is not [2, method, [params]]");
    msgpack_sbuffer_clear(shown);
    if (msgpack_sbuffer_write(shown, name.via.str.ptr, name.via.str.size) || msgpack_sbuffer_write(shown, "", 1) ||
        msgpack_sbuffer_write(shown, message.data + offset, message.size - offset))
        return error_no_memory(error);
    *method = shown->data;
    *params = (AtollBytes){shown->data + name.via.str.size + 1, message.size - offset};
    return ATOLL_OK;
}

AtollStatus atoll_notification(AtollClient *client, double timeout, const char **method, AtollBytes *params,
                               AtollError *error) {
    *method = NULL;
    *params = (AtollBytes){0};
    Notifications *notifications = &client->notifications;
    if (notifications->dropped) {
        notifications->dropped = false;
        return error_set(error, ATOLL_FAILED, "limit", "notifications were dropped, as too many were left untaken");
    }
    if (backlog_size(&notifications->kept) > 0)
        return show(&notifications->shown, backlog_take(&notifications->kept), method, params, error);
    AtollBytes message;
    AtollStatus status = receive(client, deadline_after(timeout), &message, error);
    return status == ATOLL_OK ? show(&notifications->shown, message, method, params, error) : status;
}

AtollStatus atoll_notification_json(AtollClient *client, double timeout, const char **method, const char **params,
                                    AtollError *error) {
    *params = NULL;
    AtollBytes bytes;
    AtollStatus status = atoll_notification(client, timeout, method, &bytes, error);
    if (status != ATOLL_OK) return status;
    free(client->notifications.shown_json);
    *params = client->notifications.shown_json = json_of(bytes);
    return *params ? ATOLL_OK : error_no_memory(error);
}
