// What the viewer follows: a world with its parent or its cosmetic worlds. It outlasts them, and the daemon too.
#pragma once

#include "clients/view/scene/mirror.h"

// A viewer's own worlds and drives have names that begin with this. Other viewers leave such a world out.
#define OWN_PREFIX "atoll-view."

// From world.state, a few times a second.
typedef struct {
    bool paused, replica;
    uint64_t awake, islands, contacts, joints;
    float step_time, tick_rate;
} Figures;

typedef struct {
    const char *socket, *world, *role; // as on the command line; the first and the last may be NULL
    char own_name[48];
    Link link;
    Array(Mirror *) mirrors; // the named world is the first; there are none while it is away
    uint64_t attachments;    // counts the times that it was found
    Figures figures;
    char absence[sizeof((AtollError){0}).message]; // why there is no world, or ""
    char restraint[NAME_SIZE + 64];                // why it cannot be changed, or ""
    char granted_role[16];
    uint64_t connection;
    Map granted_rigs;               // the ids of those that it may steer in spite of that
    double next_poll, last_running; // the second is when the world was last thought to be so
} Scene;

// Returns false, with `absence` set, if there is no such daemon or world. Close it either way.
bool scene_open(Scene *scene, const char *socket, const char *world, const char *role);
void scene_close(Scene *scene);

// Once for each picture. It spends about `patience` seconds at most on learning of new bodies.
void scene_update(Scene *scene, double now, double patience);

// Has the next update ask for the worlds and the figures, because a command has changed them.
static inline void scene_poll_soon(Scene *scene) {
    scene->next_poll = 0;
}

// NULL while it is away.
static inline Mirror *scene_world(const Scene *scene) {
    return scene->mirrors.count > 0 ? scene->mirrors.items[0] : NULL;
}
