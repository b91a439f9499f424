#include "clients/view/scene/scene.h"

#include "daemon/base/memory.h"
#include "ipc/message.h"
#include "jobs/clock.h"

#include <stdio.h>
#include <unistd.h>

#define POLL_SECONDS 0.25
#define POLL_SHARE 0.04
#define SETTLE_SECONDS 0.5
#define CALL_TIMEOUT 10.0

static void close_mirrors(Scene *scene) {
    while (scene->mirrors.count > 0) mirror_close(array_pop(&scene->mirrors));
}

static void lose_world(Scene *scene) {
    snprintf(scene->absence, sizeof scene->absence, "%s", scene->link.error.message);
    close_mirrors(scene);
}

static bool connect_link(Scene *scene) {
    Link *link = &scene->link;
    atoll_disconnect(link->client);
    link->client = atoll_connect(scene->socket, &link->error);
    link->broken = !link->client;
    if (link->broken) return false;
    atoll_set_timeout(link->client, CALL_TIMEOUT);
    const char *role = scene->role ? zone_format(link->zone, ", 'role': '%s'", scene->role) : "";
    Datum hello = link_call(link, NULL, "hello", "'name': 'atoll-view'%s", role);
    message_copy_text(message_find(&hello, "role"), scene->granted_role, sizeof scene->granted_role);
    scene->connection = field_integer(hello, "connection");
    // Names must differ between viewers, and a process id alone may be another container's too.
    snprintf(scene->own_name, sizeof scene->own_name, OWN_PREFIX "%d.%u", getpid(), (unsigned)scene->connection);
    link->broken = link_failed(link);
    return !link->broken;
}

static void add_mirror(Scene *scene, const char *name, bool cosmetic) {
    for (uint32_t i = 0; i < scene->mirrors.count; i++)
        if (strcmp(scene->mirrors.items[i]->name, name) == 0) return;
    Mirror *mirror = mirror_open(&scene->link, name, cosmetic);
    if (mirror) array_push(&scene->mirrors, mirror);
}

static void find_cosmetic_worlds(Scene *scene) {
    Datum worlds = datum_get(link_call(&scene->link, NULL, "world.list", "%s", ""), "worlds");
    for (uint32_t i = 0; i < datum_count(worlds); i++) {
        if (!field_is(datum_at(worlds, i), "parent", scene->world)) continue;
        const char *name = datum_as_text(scene->link.zone, datum_get(datum_at(worlds, i), "name"));
        if (strncmp(name, OWN_PREFIX, strlen(OWN_PREFIX)) != 0 || strcmp(name, scene->own_name) == 0)
            add_mirror(scene, name, true);
    }
}

static void note_grants(Scene *scene, Datum grants) {
    map_free(&scene->granted_rigs);
    for (uint32_t i = 0; i < datum_count(grants); i++) {
        uint64_t rig = field_integer(datum_at(grants, i), "rig");
        if (rig && field_integer(datum_at(grants, i), "connection") == scene->connection)
            map_set(&scene->granted_rigs, rig, 0);
    }
}

static void find_restraint(Scene *scene, bool cosmetic) {
    Link *link = &scene->link;
    Datum authority = link_call(link, scene->world, "authority.get", "%s", ""), holder = datum_get(authority, "holder");
    note_grants(scene, datum_get(authority, "grants"));
    const char *why = "", *name = datum_as_text(link->zone, datum_get(holder, "name"));
    if (strcmp(scene->granted_role, "authority") != 0 && !(cosmetic && strcmp(scene->granted_role, "cosmetic") == 0))
        why = zone_format(link->zone, "the role is %s", scene->granted_role);
    else if (scene->figures.replica)
        why = "the world is a replica";
    else if (!datum_is_nil(holder))
        why = zone_format(link->zone, "the world is claimed by %s (pid %u)", *name ? name : "a client",
                          (unsigned)field_integer(holder, "pid"));
    snprintf(scene->restraint, sizeof scene->restraint, "%s", why);
}

static bool poll_daemon(Scene *scene) {
    Link *link = &scene->link;
    if (link->broken && !connect_link(scene)) return false;
    Datum state = link_call(link, scene->world, "world.state", "%s", "");
    if (link_failed(link)) return false;
    scene->figures = (Figures){
        .paused = field_flag(state, "paused"),
        .replica = field_is(state, "kind", "replica"),
        .awake = field_integer(state, "awake"),
        .islands = field_integer(state, "islands"),
        .contacts = field_integer(state, "contacts"),
        .joints = field_integer(state, "joints"),
        .step_time = field_number(state, "step_time"),
        .tick_rate = field_number(state, "tick_rate"),
    };
    bool cosmetic = field_is(state, "kind", "cosmetic");
    scene->attachments += scene->mirrors.count == 0;
    add_mirror(scene, scene->world, cosmetic);
    if (!scene_world(scene)) return false;
    scene->absence[0] = '\0';
    if (cosmetic)
        add_mirror(scene, datum_as_text(link->zone, datum_get(state, "parent")), false);
    else
        find_cosmetic_worlds(scene);
    find_restraint(scene, cosmetic);
    return true;
}

bool scene_open(Scene *scene, const char *socket, const char *world, const char *role) {
    *scene = (Scene){.socket = socket, .world = world, .role = role};
    scene->link = (Link){.zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE), .broken = true};
    if (!scene->link.zone) memory_run_out(1, MSGPACK_ZONE_CHUNK_SIZE);
    if (!poll_daemon(scene)) lose_world(scene);
    return scene_world(scene) != NULL;
}

void scene_close(Scene *scene) {
    close_mirrors(scene);
    array_free(&scene->mirrors);
    map_free(&scene->granted_rigs);
    atoll_disconnect(scene->link.client);
    msgpack_zone_free(scene->link.zone);
}

static const Mirror *find_parent(const Scene *scene) {
    for (uint32_t i = 0; i < scene->mirrors.count; i++)
        if (!scene->mirrors.items[i]->cosmetic) return scene->mirrors.items[i];
    return NULL;
}

static void update_mirrors(Scene *scene, bool cosmetic, double now, int64_t deadline) {
    for (uint32_t i = 0; i < scene->mirrors.count;) {
        Mirror *mirror = scene->mirrors.items[i];
        if (mirror->cosmetic != cosmetic ||
            mirror_update(mirror, cosmetic ? find_parent(scene) : NULL, &scene->link, now, deadline)) {
            i++;
        } else if (i == 0 || scene->link.broken) {
            lose_world(scene);
        } else {
            mirror_close(mirror);
            array_remove(&scene->mirrors, i);
        }
    }
}

void scene_update(Scene *scene, double now, double patience) {
    link_forget(&scene->link);
    if (scene->link.broken && scene->mirrors.count > 0) lose_world(scene);
    if (now >= scene->next_poll) {
        int64_t began = clock_now();
        if (!poll_daemon(scene)) lose_world(scene);
        scene->next_poll = link_next_turn(now, began, POLL_SECONDS, POLL_SHARE);
    }
    int64_t deadline = clock_now() + (int64_t)(patience * CLOCK_SECOND);
    // The drawn pose takes a pause for a late frame at first, but we know better. Later, a client may be stepping it.
    if (!scene->figures.paused) scene->last_running = now;
    bool just_paused = scene->figures.paused && now < scene->last_running + SETTLE_SECONDS;
    update_mirrors(scene, false, now, deadline);
    update_mirrors(scene, true, now, deadline);
    for (uint32_t i = 0; i < scene->mirrors.count; i++) {
        Mirror *mirror = scene->mirrors.items[i];
        if (just_paused) mirror->posed = mirror->frame;
        mirror_pose_skins(mirror);
    }
}
