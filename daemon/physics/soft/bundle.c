// Which soft bodies are awake, and which of them are solved together.
#include "daemon/physics/soft/stage.h"

// With less work than this for each member, a team spends more on meeting than it gains.
enum { LEAST_SHARED_WORK = 1024 };

// It walks the shorter of the two lists.
static void list_awake_hubs(const World *world, KeyArray *hubs) {
    hubs->count = 0;
    if (slots_end(&world->softs->slots) < world->awake_bodies.count) {
        EACH_SLOT(index, &world->softs->slots) {
            if (body_is_awake(world, soft_at(world, index)->body)) array_push(hubs, soft_at(world, index)->body);
        }
        return;
    }
    for (uint32_t i = 0; i < world->awake_bodies.count; i++)
        if (body_is_hub(world, world->awake_bodies.items[i])) array_push(hubs, world->awake_bodies.items[i]);
}

void softs_seat(World *world, SoftStage *stage) {
    list_awake_hubs(world, &stage->keys);
    if (stage->keys.count > 1) sort_keys(&stage->keys, &stage->key_scratch);
    array_resize(&stage->seats, stage->keys.count);
    for (uint32_t i = 0; i < stage->seats.count; i++) {
        Soft *soft = soft_of(world, (uint32_t)stage->keys.items[i]);
        soft->seat = i;
        stage->seats.items[i] = (SoftSeat){.soft = soft, .root = i, .first_load = NONE};
    }
}

static uint32_t root_of(SoftSeat *seats, uint32_t seat) {
    while (seats[seat].root != seat) seat = seats[seat].root = seats[seats[seat].root].root;
    return seat;
}

void softs_unite(SoftStage *stage, const Soft *a, const Soft *b) {
    uint32_t first = root_of(stage->seats.items, a->seat), second = root_of(stage->seats.items, b->seat);
    stage->seats.items[first < second ? second : first].root = first < second ? first : second;
}

uint32_t bundle_members(const SoftBundle *bundle) {
    return (uint32_t)(bundle->work / LEAST_SHARED_WORK);
}

void bundles_form(SoftStage *stage, uint32_t workers) {
    SoftSeat *seats = stage->seats.items;
    uint64_t work = 0;
    stage->bundles.count = stage->lone.count = stage->shared.count = 0;
    for (uint32_t i = 0; i < stage->seats.count; i++) {
        uint32_t root = root_of(seats, i);
        seats[i].bundle = root == i ? stage->bundles.count : seats[root].bundle;
        if (root == i) array_push(&stage->bundles, (SoftBundle){0});
        stage->bundles.items[seats[i].bundle].count++;
        stage->bundles.items[seats[i].bundle].work += soft_work(seats[i].soft);
        work += soft_work(seats[i].soft);
    }
    for (uint32_t i = 0, end = 0; i < stage->bundles.count; i++) {
        SoftBundle *bundle = &stage->bundles.items[i];
        bundle->first = end += bundle->count;
        bool is_shared = bundle_members(bundle) > 1 && bundle->work * workers > work;
        array_push(is_shared ? &stage->shared : &stage->lone, i);
    }
    array_resize(&stage->order, stage->seats.count);
    for (uint32_t i = stage->seats.count; i-- > 0;)
        stage->order.items[--stage->bundles.items[seats[i].bundle].first] = i;
}
