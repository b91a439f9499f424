// An order is what a soft body is to be made of, and how it is to be held. A realm keeps one for each soft body that is
// pending or refused. Once that has it, it is immutable, and shared by counted reference.
#pragma once

#include "daemon/physics/api/touch.h"
#include "daemon/service/budget.h"
#include "daemon/service/soft/fabric_cache.h"
#include "daemon/service/soft/selection.h"

enum { MAX_REASON_SIZE = sizeof(Refusal) };

// Particles that are to be pinned or attached.
typedef struct Grip {
    Selection selection;
    bool attaches; // and then has the rest
    BodyId holder;
    Pose seat; // of the form in the holder's frame, when it was ordered
    AttachmentOptions options;
} Grip;

// Whether a soft body that is at the one place may have a particle, a pin or an anchor at the other.
static inline bool soft_spans(Position centre, Position place) {
    Vec3 way = vec_abs(position_sub(place, centre));
    return float_max(way.x, float_max(way.y, way.z)) <= SOFT_MAX_SPAN;
}

typedef struct Order {
    FabricKind kind;
    Recipe *recipe;    // NULL once it is refused
    char *reason;      // only then
    Placement place;   // of the form when it was ordered, which its selections go by
    Array(Grip) grips; // the pins come first
    bool asleep;       // as it is to start
    atomic_uint references;
} Order;

static inline bool order_reason_is_sound(Text reason) {
    return reason.size > 0 && reason.size < MAX_REASON_SIZE && name_is_printable(reason);
}

// These two return one reference. The first takes over one to the recipe.
Order *order_create(Recipe *recipe, Placement place);
Order *order_create_refused(FabricKind kind, Text reason);
Order *order_retain(Order *order);
void order_release(Order *order);

// An order that has been carried out, apart from any world. A zeroed Fitting is empty.
typedef struct Fitting {
    Fabric *fabric;
    Array(IndexArray) particles; // for each grip
} Fitting;

// Any thread may call it. `cache`, `budget` and `cancel` may be NULL. Free the fitting, even if it is refused.
bool order_fit(const Order *order, FabricCache *cache, Budget *budget, const atomic_bool *cancel, Fitting *fitting,
               Refusal *refusal);
void fitting_free(Fitting *fitting);

// For a body that has just been given the fitting's fabric: holds it, and lets it sleep if it is to. It passes over a
// holder that has gone, or is out of reach.
void order_take_hold(const Order *order, const Fitting *fitting, World *world, BodyId id);
