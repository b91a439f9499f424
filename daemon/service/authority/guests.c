#include "daemon/service/authority/guests.h"

#include <unistd.h>

bool guests_admit(const Guests *guests, const Connection *connection, Role *role) {
    uid_t user = connection_peer(connection).uid;
    bool admitted = user == geteuid();
    *role = admitted ? ROLE_AUTHORITY : ROLE_OBSERVER;
    for (uint32_t i = 0; i < guests->count; i++) {
        Guest guest = guests->items[i];
        if (guest.is_group ? !connection_peer_in_group(connection, guest.id) : guest.id != user) continue;
        admitted = true;
        if (guest.role > *role) *role = guest.role;
    }
    return admitted;
}
