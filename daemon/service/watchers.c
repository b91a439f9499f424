#include "daemon/service/watchers.h"

#include "daemon/service/host.h"
#include "daemon/service/output.h"
#include "schemas/pack.h"

static uint64_t newest_frame(const Host *host) {
    return atomic_load(&ring_writer_header(host->realm->publisher.ring)->latest);
}

static void notify(const Host *host, const Watcher *watcher, bool ended) {
    msgpack_sbuffer bytes = {0};
    msgpack_packer out = output_packer(&bytes);
    output_begin_notification(&out, "frame");
    msgpack_pack_map(&out, 3);
    put_string(&out, "world", host->name);
    put_integer(&out, "sequence", watcher->told);
    put_flag(&out, "ended", ended);
    connection_send(watcher->connection, bytes.data, bytes.size);
    msgpack_sbuffer_destroy(&bytes);
}

void watchers_add(Host *host, Connection *connection, uint64_t caller) {
    Watchers *watchers = &host->audience.watchers;
    for (uint32_t i = 0; i < watchers->all.count; i++)
        if (watchers->all.items[i].caller == caller) return;
    array_push(&watchers->all, (Watcher){connection, caller, newest_frame(host)});
}

void watchers_remove(Host *host, uint64_t caller) {
    Watchers *watchers = &host->audience.watchers;
    for (uint32_t i = watchers->all.count; i-- > 0;)
        if (watchers->all.items[i].caller == caller) array_remove(&watchers->all, i);
}

bool watchers_serve(Host *host, int64_t end) {
    Watchers *watchers = &host->audience.watchers;
    for (uint32_t passed = 0; passed < watchers->all.count; passed++) {
        watchers->next_turn = (watchers->next_turn + 1) % watchers->all.count;
        Watcher *watcher = &watchers->all.items[watchers->next_turn];
        uint64_t newest = newest_frame(host);
        if (watcher->told == newest || connection_backlog(watcher->connection) > 0) continue;
        watcher->told = newest;
        notify(host, watcher, false);
        if (clock_now() >= end) return false;
    }
    return true;
}

void watchers_dismiss(Host *host) {
    Watchers *watchers = &host->audience.watchers;
    for (uint32_t i = 0; i < watchers->all.count; i++) notify(host, &watchers->all.items[i], true);
    array_free(&watchers->all);
}
