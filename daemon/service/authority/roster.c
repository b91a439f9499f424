#include "daemon/service/authority/roster.h"

#include "schemas/pack.h"

#include <inttypes.h>
#include <stdio.h>

void roster_add(Service *service, Caller *caller) {
    array_push(&service->callers, caller);
}

// Of the first whose id is no lower.
static uint32_t place_of(const Service *service, uint64_t id) {
    uint32_t low = 0, high = service->callers.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (service->callers.items[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void roster_remove(Service *service, const Caller *caller) {
    uint32_t place = place_of(service, caller->id);
    Caller **at = &service->callers.items[place];
    memmove((void *)at, (void *)(at + 1), (--service->callers.count - place) * sizeof(Caller *));
    roster_note_leaving(service, caller->id);
}

Caller *roster_find(const Service *service, uint64_t id) {
    uint32_t place = place_of(service, id);
    return place < service->callers.count && service->callers.items[place]->id == id ? service->callers.items[place]
                                                                                     : NULL;
}

Caller *roster_require(const Service *service, Reference reference, const char *field, Refusal *refusal) {
    if (!reference.name.data) {
        Caller *caller = roster_find(service, reference.id);
        if (!caller) refuse(refusal, REFUSED_NOT_FOUND, field, "there is no connection %" PRIu64, reference.id);
        return caller;
    }
    Caller *found = NULL;
    for (uint32_t i = 0; i < service->callers.count; i++) {
        Caller *caller = service->callers.items[i];
        if (!text_equal(text_of(caller->name), reference.name) || connection_gone(caller->connection)) continue;
        if (found) {
            refuse(refusal, REFUSED_INVALID, field,
                   "connections %" PRIu64 " and %" PRIu64 " have that name; give an id", found->id, caller->id);
            return NULL;
        }
        found = caller;
    }
    if (!found)
        refuse(refusal, REFUSED_NOT_FOUND, field, "no connection has given `hello` the name \"%s\"",
               name_escape(reference.name).string);
    return found;
}

void roster_note_leaving(Service *service, uint64_t id) {
    for (uint32_t i = 0; i < service->hosts.count; i++) {
        Host *host = service->hosts.items[i];
        hooks_remove(host, id);
        host->claim.deserted |= host->claim.holder == id || claim_has_grantee(&host->claim, id);
        if (!host->away) claim_tend(host);
    }
}

CallerLabel caller_label(const Caller *caller) {
    CallerLabel label;
    int pid = connection_peer(caller->connection).pid;
    if (caller->name[0])
        snprintf(label.string, sizeof label.string, "\"%s\" (connection %" PRIu64 ", pid %d)", caller->name, caller->id,
                 pid);
    else
        snprintf(label.string, sizeof label.string, "connection %" PRIu64 " (pid %d)", caller->id, pid);
    return label;
}

void caller_pack(msgpack_packer *out, const Caller *caller, uint32_t more) {
    msgpack_pack_map(out, 3 + more);
    put_integer(out, "connection", caller->id);
    put_string(out, "name", caller->name[0] ? caller->name : NULL);
    put_integer(out, "pid", (uint64_t)connection_peer(caller->connection).pid);
}
