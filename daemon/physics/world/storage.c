// The memory that a world owns: copying it, measuring it and freeing it, all from one list.
#include "daemon/base/copy.h"
#include "daemon/base/memory.h"
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/world/world.h"

// clang-format off
// Each member that holds state in memory of its own, with the prefix of its functions.
#define EACH_STORE(DO)                                                                                                 \
    DO(slots, body_slots); DO(array, bodies); DO(array, nodes); DO(array, details); DO(array, odometers);              \
    DO(array, awake_bodies); DO(array, moving_kinematics); DO(array, changed_bodies); DO(array, targets);              \
    DO(slots, follows.slots); DO(array, follows.records); DO(graph, follows.graph); DO(array, follows.reached);        \
    DO(array, follows.ordered); DO(array, follows.bereaved); DO(array, held_forces); DO(array, lifetimes);             \
    DO(slots, override_slots); DO(array, overrides); DO(slots, collider_slots); DO(array, colliders);                  \
    DO(array, collider_details); DO(map, ranked_colliders); DO(slots, palette_slots); DO(array, moved_colliders);      \
    DO(slots, shape_slots); DO(array, shapes); DO(map, shape_indices); DO(array, surfaces); DO(slots, block_slots);    \
    DO(graph, blocks); DO(map, tag_rules); DO(slots, pair_slots); DO(array, pairs); DO(map, pair_indices);             \
    DO(graph, pair_graph); DO(array, awake_pairs); DO(array, awake_sensings); DO(slots, contact_slots);                \
    DO(array, contacts); DO(slots, joint_slots); DO(array, joints); DO(array, joint_origins); DO(graph, joint_graph);  \
    DO(slots, joint_axes_slots); DO(array, joint_axes); DO(slots, island_slots); DO(array, islands);                   \
    DO(array, awake_islands); DO(array, awake_links); DO(array, unreviewed); DO(slots, encounter_slots);               \
    DO(array, encounters); DO(graph, encounter_graph); DO(array, unsettled); DO(slots, wheel_slots);                   \
    DO(array, wheels); DO(graph, wheel_graph); DO(slots, bonds.slots); DO(array, bonds.records);                       \
    DO(graph, bonds.graph)

// Those that it owns, but that are not copied as they stand: scratch, and pointers.
#define EACH_PRIVATE_STORE(DO) DO(array, palettes); DO(array, found); DO(array, keys); DO(array, key_scratch)

// The arrays that nearly every step reads.
#define EACH_STEPPED_ARRAY(DO)                                                                                         \
    DO(body_slots.ages); DO(joint_slots.ages); DO(bodies); DO(nodes); DO(details); DO(odometers); DO(awake_bodies);    \
    DO(colliders); DO(shapes); DO(joints); DO(joint_graph.first); DO(joint_axes); DO(islands); DO(awake_islands);      \
    DO(awake_links)
// clang-format on

enum { MOST_PREFETCHED = 2048 }; // bytes of each

_Static_assert(sizeof(World) == 2376, "put a new member that owns memory in a list above; then correct this size");

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define COPY(kind, member) kind##_copy(&to->member, &from->member)
#define KEEP(kind, member) copy.member = to->member
#define COUNT(kind, member) bytes += kind##_bytes(&world->member)
#define FREE(kind, member) kind##_free(&world->member)
#define PREFETCH(member) prefetch_start(world->member.items, array_bytes(&world->member))
// NOLINTEND(bugprone-macro-parentheses)

static Shape *shape_in_slot(const World *world, uint32_t index) {
    return slots_in_use(&world->shape_slots, index) ? world->shapes.items[index].shape : NULL;
}

static void copy_palettes(World *to, const World *from) {
    EACH_SLOT(index, &to->palette_slots) {
        if (!slots_in_use(&from->palette_slots, index)) free(to->palettes.items[index]);
    }
    array_resize(&to->palettes, from->palettes.count);
    EACH_SLOT(index, &from->palette_slots) {
        if (!slots_in_use(&to->palette_slots, index)) to->palettes.items[index] = memory_allocate(1, sizeof(Palette));
        *to->palettes.items[index] = *from->palettes.items[index];
    }
}

void world_copy(World *to, const World *from) {
    for (uint32_t index = 1; index < to->shapes.count || index < from->shapes.count; index++)
        shape_exchange(shape_in_slot(to, index), shape_in_slot(from, index));
    copy_palettes(to, from);
    if (to->softs || from->softs) softs_copy(to, from);
    EACH_STORE(COPY);

    // Whatever is not kept here is a plain value, and is copied without being named.
    World copy = *from;
    EACH_STORE(KEEP);
    EACH_PRIVATE_STORE(KEEP);
    for (int type = 0; type < BODY_TYPES; type++) {
        tree_copy(to->trees[type], from->trees[type]);
        copy.trees[type] = to->trees[type];
    }
    copy.softs = to->softs;
    copy.event_sink = to->event_sink;
    copy.event_context = to->event_context;
    copy.pilot = to->pilot;
    copy.pilot_context = to->pilot_context;
    *to = copy;
}

static void prefetch_start(const void *items, size_t bytes) {
    for (size_t at = 0; at < bytes && at < MOST_PREFETCHED; at += CACHE_LINE)
        __builtin_prefetch((const char *)items + at);
}

void world_prefetch(const World *world) {
    prefetch_start(world, sizeof *world);
    EACH_STEPPED_ARRAY(PREFETCH);
    for (int type = 0; type < BODY_TYPES; type++) __builtin_prefetch(world->trees[type]);
}

size_t world_bytes(const World *world) {
    size_t bytes = sizeof *world + world->palette_slots.live * sizeof(Palette);
    EACH_STORE(COUNT);
    for (int type = 0; type < BODY_TYPES; type++) bytes += tree_bytes(world->trees[type]);
    return world->softs ? bytes + softs_bytes(world) : bytes;
}

void world_destroy(World *world) {
    EACH_SLOT(index, &world->palette_slots) free(world->palettes.items[index]);
    EACH_SLOT(index, &world->shape_slots) shape_release(world->shapes.items[index].shape);
    for (int type = 0; type < BODY_TYPES; type++) tree_destroy(world->trees[type]);
    if (world->softs) softs_destroy(world);
    EACH_STORE(FREE);
    EACH_PRIVATE_STORE(FREE);
    free(world);
}
