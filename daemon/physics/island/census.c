// One pass over the islands keeps the largest. An island counts only its links, so one over the joints follows.
#include "daemon/physics/world/world.h"

enum { ISLANDS_IN_A_PIECE = 8192, JOINTS_IN_A_PIECE = 2048 };

static bool is_larger(const Island *island, const IslandSize *other) {
    return island->body_count != other->bodies ? island->body_count > other->bodies : island->link_count > other->links;
}

static void offer_island(IslandCensus *census, const World *world, uint32_t index) {
    const Island *island = island_at(world, index);
    uint32_t place = census->count;
    if (place < census->wanted)
        census->count++;
    else if (!is_larger(island, &census->largest[--place]))
        return;
    for (; place > 0 && is_larger(island, &census->largest[place - 1]); place--)
        census->largest[place] = census->largest[place - 1];
    census->largest[place] = (IslandSize){.island = index,
                                          .body = slots_id(&world->body_slots, island->first_body),
                                          .bodies = island->body_count,
                                          .links = island->link_count,
                                          .substeps = world->settings.substeps * boost_substeps(island->boost.rung),
                                          .asleep = island->awake == NONE};
}

static void count_joint(IslandCensus *census, const World *world, const Joint *joint) {
    if (!joint->linked) return;
    uint32_t island = node_at(world, link_dynamic_body(&joint->home.link))->island;
    for (IslandSize *size = census->largest; size < census->largest + census->count; size++)
        if (size->island == island && size->joints < size->links) size->joints++;
}

bool island_census_advance(IslandCensus *census, const World *world) {
    for (uint32_t left = ISLANDS_IN_A_PIECE; census->next_island < slots_end(&world->island_slots); left--) {
        if (left == 0) return false;
        uint32_t index = census->next_island++;
        if (slots_in_use(&world->island_slots, index)) offer_island(census, world, index);
    }
    census->next_island = NONE;
    for (uint32_t left = JOINTS_IN_A_PIECE; census->next_joint < slots_end(&world->joint_slots); left--) {
        if (left == 0) return false;
        uint32_t index = census->next_joint++;
        if (slots_in_use(&world->joint_slots, index)) count_joint(census, world, joint_at(world, index));
    }
    return true;
}
