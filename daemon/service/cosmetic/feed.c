#include "daemon/service/cosmetic/feed.h"

#include "daemon/base/memory.h"
#include "daemon/physics/api/soft.h"

// A large load reaches a cosmetic world over several parcels, so that copying it does not hold up the loop.
enum { MAX_PARCEL_EDITS = 2048 };

enum { NEWS_EDITED = NEWS_TELEPORTED | NEWS_REBUILT };

void feed_note(Feed *feed, uint32_t slot, News news) {
    if (slot >= feed->news.count) {
        uint32_t known = feed->news.count;
        array_resize(&feed->news, slot + 1);
        memset(feed->news.items + known, 0, slot + 1 - known);
    }
    uint8_t before = feed->news.items[slot];
    feed->news.items[slot] |= news;
    if (news == NEWS_MOVED && !(before & NEWS_MOVED)) array_push(&feed->moved, slot);
    if (news != NEWS_MOVED && !(before & NEWS_EDITED)) array_push(&feed->edited, slot);
}

static void pack_structure(Parcel *parcel, const World *parent, ParcelItem *item) {
    BodyId id = item->state.id;
    BodyProperties properties = body_properties(parent, id);
    item->is_static = properties.type == BODY_STATIC;
    item->is_soft = body_is_soft(parent, id);
    item->ghost = body_options(parent, id).ghost;
    item->layer = properties.layer;
    item->collider_count = item->state.disabled ? 0 : properties.collider_count;
    for (uint32_t i = 0; i < item->collider_count; i++) {
        ColliderDef collider = body_collider(parent, id, i);
        shape_retain(collider.shape);
        for (uint32_t m = 0; m < collider.material_count; m++)
            array_push(&parcel->materials, collider.material_surfaces[m]);
        collider.material_surfaces = NULL;
        array_push(&parcel->colliders, collider);
    }
}

static void pack_item(Parcel *parcel, const World *parent, uint32_t slot, uint8_t news) {
    ParcelItem item = {.slot = slot, .news = news};
    if (!world_body_in_slot(parent, slot, &item.state))
        item.state.id = 0;
    else if (news & NEWS_REBUILT)
        pack_structure(parcel, parent, &item);
    array_push(&parcel->items, item);
}

static size_t size_of(const Parcel *parcel) {
    return sizeof *parcel + parcel->items.capacity * sizeof(ParcelItem) +
           parcel->colliders.capacity * sizeof(ColliderDef) + parcel->materials.capacity * sizeof(uint32_t);
}

RingParent moment_of_parent(const Realm *parent) {
    WorldCounts counts = world_counts(parent->world);
    return (RingParent){counts.tick, counts.time};
}

Parcel *feed_pack(Feed *feed, const Realm *parent, bool steps) {
    while (feed->next_unseen < feed->end_unseen && feed->edited.count < MAX_PARCEL_EDITS)
        feed_note(feed, feed->next_unseen++, NEWS_REBUILT);
    Parcel *parcel = memory_allocate(1, sizeof *parcel);
    *parcel = (Parcel){.edition = parent->catalog.edition, .has_edits = feed->edited.count > 0, .steps = steps};
    uint32_t edits = feed->edited.count < MAX_PARCEL_EDITS ? feed->edited.count : MAX_PARCEL_EDITS;
    array_reserve(&parcel->items, edits + (steps ? feed->moved.count : 0));
    if (steps) {
        for (uint32_t i = 0; i < feed->moved.count; i++) {
            uint32_t slot = feed->moved.items[i];
            feed->news.items[slot] &= ~NEWS_MOVED;
            if (!feed->news.items[slot]) pack_item(parcel, parent->world, slot, NEWS_MOVED);
        }
        feed->moved.count = 0;
        parcel->ticks_covered = world_counts(parent->world).tick - feed->moves_moment.tick;
        feed->moves_moment = moment_of_parent(parent);
    }
    parcel->moment = feed->moves_moment;
    parcel->air = air_of_parent(parent);
    for (uint32_t i = feed->edited.count - edits; i < feed->edited.count; i++) {
        uint32_t slot = feed->edited.items[i];
        pack_item(parcel, parent->world, slot, feed->news.items[slot]);
        feed->news.items[slot] &= ~NEWS_EDITED;
    }
    feed->edited.count -= edits;
    feed->cut_short = feed->edited.count > 0 || feed->next_unseen < feed->end_unseen;

    *(feed->first ? &feed->last->next : &feed->first) = parcel;
    feed->last = parcel;
    feed->ticks += steps;
    feed->bytes += size_of(parcel);
    return parcel;
}

Parcel *feed_take(Feed *feed) {
    Parcel *taken = feed->first;
    feed->last_taken = feed->last;
    feed->first = NULL;
    return taken;
}

void feed_return(Feed *feed, Parcel *taken, Parcel *rest) {
    while (taken != rest) {
        Parcel *parcel = taken;
        taken = parcel->next;
        feed->ticks -= parcel->steps;
        feed->bytes -= size_of(parcel);
        for (uint32_t i = 0; i < parcel->colliders.count; i++) shape_release(parcel->colliders.items[i].shape);
        array_free(&parcel->colliders);
        array_free(&parcel->materials);
        array_free(&parcel->items);
        free(parcel);
    }
    if (!rest) return;
    feed->last_taken->next = feed->first;
    if (!feed->first) feed->last = feed->last_taken;
    feed->first = rest;
}

void feed_cancel_ticks(Feed *feed) {
    for (Parcel *parcel = feed->first; parcel; parcel = parcel->next) parcel->steps = false;
    feed->ticks = 0;
}

void feed_free(Feed *feed) {
    feed_return(feed, feed_take(feed), NULL);
    array_free(&feed->news);
    array_free(&feed->moved);
    array_free(&feed->edited);
}
