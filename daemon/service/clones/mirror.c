#include "daemon/service/clones/mirror.h"

#include "daemon/service/cosmetic/cosmetic.h"
#include "daemon/service/realm/realm_copy.h"
#include "daemon/service/schedule.h"

static Mirror *find(const CloneSet *set, const Host *host) {
    for (uint32_t i = 0; i < set->mirrors.count; i++)
        if (set->mirrors.items[i].host == host->id) return &set->mirrors.items[i];
    return NULL;
}

bool mirror_is_of(const CloneSet *set, const Host *host) {
    return find(set, host) != NULL;
}

void mirror_aim(CloneSet *set, Host *host, uint32_t clone) {
    Mirror aimed = {host->id, clone, .behind = true}, *old = find(set, host);
    if (old)
        *old = aimed;
    else
        array_push(&set->mirrors, aimed);
    host->shows_clone = true;
    mirrors_refresh(set, host->service);
}

void mirror_copy(Host *host, const Clone *clone) {
    realm_restore(host->realm, clone->realm, REALM_ALL_DIFFERENT, service_new_epoch(host->service));
    ration_end_command(host->realm, host);
    host_follow_epoch(host);
    realm_publish(host->realm);
}

// The clone's list of changed bodies comes with it, and tells the ring and the cosmetic worlds what to look at.
static void follow_motion(Host *host, const Clone *clone) {
    Realm *realm = host->realm;
    uint64_t revision = realm->history.revision;
    realm_copy(realm, clone->realm, (RealmDifference){0});
    realm->history.revision = revision;
    realm->epoch = host->epoch;
    cosmetic_note_tick(host);
    realm_publish_tick(realm, NULL);
    if (realm->followers) cosmetic_pass_tick(host, schedule_next_tick(host->service));
}

static void refresh(Mirror *mirror, Host *host, const Clone *clone) {
    const Realm *realm = clone->realm;
    mirror->behind |= host->away || mirror->breaks != clone->breaks || mirror->revision != realm->history.revision;
    if (host->away) return;
    if (mirror->behind)
        mirror_copy(host, clone);
    else if (host_tick(host) != world_counts(realm->world).tick)
        follow_motion(host, clone);
    *mirror = (Mirror){mirror->host, mirror->clone, false, clone->breaks, realm->history.revision};
}

void mirrors_refresh(CloneSet *set, Service *service) {
    for (uint32_t i = set->mirrors.count; i-- > 0;) {
        Mirror *mirror = &set->mirrors.items[i];
        Host *host = host_with_id(service, mirror->host);
        if (host)
            refresh(mirror, host, &set->clones.items[mirror->clone]);
        else
            array_remove(&set->mirrors, i);
    }
    for (uint32_t i = 0; i < set->mirrors.count; i++)
        world_forget_changes(set->clones.items[set->mirrors.items[i].clone].realm->world);
}
