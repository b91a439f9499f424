#include "daemon/service/soft/order.h"

#include "daemon/base/memory.h"

// A build's peak is about so many times its fabric.
enum { BUILD_PEAK = 3 };

Order *order_create(Recipe *recipe, Placement place) {
    Order *order = memory_allocate(1, sizeof *order);
    *order = (Order){recipe_kind(recipe), recipe, .place = place, .references = 1};
    return order;
}

Order *order_create_refused(FabricKind kind, Text reason) {
    Order *order = memory_allocate(1, sizeof *order);
    *order = (Order){kind, .reason = memory_allocate(reason.size + 1, 1), .references = 1};
    order->place.rotation = QUAT_IDENTITY;
    memcpy(order->reason, reason.data, reason.size);
    return order;
}

Order *order_retain(Order *order) {
    atomic_fetch_add(&order->references, 1);
    return order;
}

void order_release(Order *order) {
    if (atomic_fetch_sub(&order->references, 1) > 1) return;
    if (order->recipe) recipe_release(order->recipe);
    for (uint32_t i = 0; i < order->grips.count; i++) selection_free(&order->grips.items[i].selection);
    array_free(&order->grips);
    free(order->reason);
    free(order);
}

static Fabric *obtain(Recipe *recipe, FabricCache *cache, Budget *budget, const atomic_bool *cancel, Refusal *refusal) {
    FabricSize size;
    if (!recipe_predict(recipe, &size, refusal)) return NULL;
    Fabric *fabric = fabric_cache_find(cache, recipe);
    Hold hold = {0};
    uint64_t bytes = soft_bytes_estimate(&size) + (fabric ? 0 : BUILD_PEAK * size.bytes);
    if (budget && !budget_hold(budget, &hold, bytes, refusal)) {
        fabric_release(fabric);
        return NULL;
    }
    if (!fabric) {
        fabric = recipe_build(recipe, cancel, refusal);
        if (fabric) fabric_cache_add(cache, recipe, fabric);
    }
    if (budget) budget_release(budget, &hold);
    return fabric;
}

bool order_fit(const Order *order, FabricCache *cache, Budget *budget, const atomic_bool *cancel, Fitting *fitting,
               Refusal *refusal) {
    const Fabric *fabric = fitting->fabric = obtain(order->recipe, cache, budget, cancel, refusal);
    uint64_t chosen = 0;
    for (uint32_t i = 0, pins = 0; fabric && i < order->grips.count; i++) {
        bool attaches = order->grips.items[i].attaches;
        const char *field = attaches ? "attachments" : "pins";
        pins += !attaches;
        array_push(&fitting->particles, (IndexArray){0});
        IndexArray *particles = &fitting->particles.items[i];
        if (!selection_apply(&order->grips.items[i].selection, fabric, fabric->positions, order->place, particles,
                             refusal))
            return refusal_at(refusal, attaches ? i - pins : i) || refusal_within(refusal, field);
        chosen += particles->count;
        if (chosen > MAX_SELECTED)
            return refuse(refusal, REFUSED_LIMIT, field, "pins and attachments may choose at most %d particles in all",
                          MAX_SELECTED);
    }
    return fabric != NULL;
}

void fitting_free(Fitting *fitting) {
    fabric_release(fitting->fabric);
    for (uint32_t i = 0; i < fitting->particles.count; i++) array_free(&fitting->particles.items[i]);
    array_free(&fitting->particles);
    fitting->fabric = NULL;
}

// By where they lay against the holder when they were ordered, since that may have moved on.
static void attach(const Grip *grip, const Fabric *fabric, const IndexArray *particles, World *world, BodyId id) {
    if (!body_exists(world, grip->holder) || body_is_soft(world, grip->holder)) return;
    BodyState holder = body_state(world, grip->holder);
    Placement place = placement_compose((Placement){holder.position, holder.rotation}, grip->seat);
    if (!soft_spans(body_state(world, id).position, place.position)) return;
    Vec3 *anchors = memory_resize(NULL, particles->count, sizeof *anchors);
    for (uint32_t i = 0; i < particles->count; i++)
        anchors[i] = pose_apply(grip->seat, fabric->positions[particles->items[i]]);
    soft_attach(world, id, particles->items, particles->count, grip->holder, anchors, &grip->options);
    free(anchors);
}

void order_take_hold(const Order *order, const Fitting *fitting, World *world, BodyId id) {
    for (uint32_t i = 0; i < order->grips.count; i++) {
        const IndexArray *particles = &fitting->particles.items[i];
        if (order->grips.items[i].attaches)
            attach(&order->grips.items[i], fitting->fabric, particles, world, id);
        else
            soft_pin(world, id, particles->items, particles->count, NULL, 0);
    }
    if (order->asleep && !body_state(world, id).disabled) body_set_asleep(world, id, true);
}
