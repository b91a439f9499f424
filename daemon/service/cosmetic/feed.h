// What a cosmetic world has yet to hear of its parent. The loop notes which bodies changed and copies them into
// parcels; the cosmetic thread applies those to its stand-ins. So that thread never reads the parent.
#pragma once

#include "daemon/service/cosmetic/air.h"

typedef enum {
    NEWS_MOVED = 1,
    NEWS_TELEPORTED = 2,
    NEWS_REBUILT = 4, // created, changed or removed
} News;

typedef struct {
    BodyState state; // its id is 0 if the slot is empty
    uint32_t slot;
    uint8_t news;
    // Of a rebuilt body, whose colliders are the parcel's next. A disabled one has none.
    bool is_static, is_soft, ghost;
    uint32_t layer, collider_count;
} ParcelItem;

typedef struct Parcel {
    struct Parcel *next;
    Array(ParcelItem) items;
    // Until it is applied, their layers, surfaces and tags are the parent's.
    Array(ColliderDef) colliders; // with a reference to each shape
    IndexArray materials;         // the `material_surfaces` of each in turn
    uint64_t number;              // among all the service's news
    uint64_t edition;             // of the parent's catalog
    RingParent moment;            // of the parent's, that the last moves were from
    ParentAir air;
    bool has_edits;
    uint64_t ticks_covered; // of the parent's, since the last parcel that brought moves
    bool steps;             // the cosmetic world takes a tick with it; otherwise its stand-ins jump
} Parcel;

// The loop's side. A zeroed Feed is empty.
typedef struct {
    Array(uint8_t) news; // by the parent's slot
    IndexArray moved, edited;
    uint32_t next_unseen, end_unseen; // the parent's slots that were there first, and have yet to be noted
    RingParent moves_moment;          // the parent's, when moves were last packed
    Parcel *first, *last, *last_taken;
    // These count parcels until they are discarded.
    uint64_t ticks;
    size_t bytes;
    uint64_t number; // of the last parcel, or of those edits
    bool cut_short;  // edits are to follow without a tick: they are awaited, or the last parcel had no room for them
} Feed;

void feed_note(Feed *feed, uint32_t slot, News news);
RingParent moment_of_parent(const Realm *parent);
// Queues a parcel of the noted edits and, if it `steps`, of the moves too.
Parcel *feed_pack(Feed *feed, const Realm *parent, bool steps);
// Hands over the queue.
Parcel *feed_take(Feed *feed);
// Discards the parcels before `rest`, and puts those from there on back at the head of the queue.
void feed_return(Feed *feed, Parcel *taken, Parcel *rest);
// The queued parcels no longer step.
void feed_cancel_ticks(Feed *feed);
void feed_free(Feed *feed);

// The cosmetic side. Call it once for each parcel.
void parcel_apply(Parcel *parcel, Realm *realm);
