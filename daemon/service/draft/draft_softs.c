// A draft's soft bodies.
#include "daemon/base/memory.h"
#include "daemon/service/draft/draft.h"
#include "daemon/service/soft/material.h"
#include "daemon/service/soft/order.h"

// A form is built at once if it has no more edges, bends and cells than this, which takes about a millisecond. That
// must follow from the command alone, and not from the cache, or a replay could differ.
enum { ELEMENTS_AT_ONCE = 8192 };

// A larger mesh is not even looked at until it is built.
enum { TRIANGLES_TO_PREDICT = 8192 };

struct DraftSoft {
    SoftMaterial material;
    Order *order;
    Fitting fitting;        // empty if it is to be pending
    IndexArray new_holders; // for each grip: one of the draft's own bodies, or NONE
};

void draft_free_soft(DraftSoft *soft) {
    order_release(soft->order);
    fitting_free(&soft->fitting);
    array_free(&soft->new_holders);
    free(soft);
}

static Recipe *read_form(Draft *draft, const Value *form) {
    FormParams params;
    schema_read(&schema_form, form->object, &params);
    Shape *shape = params.shape.given ? draft_shape(draft, params.shape.object) : NULL;
    if (params.shape.given && !shape) refusal_within(draft->refusal, "shape");
    Recipe *recipe = shape || !params.shape.given ? recipe_read(&params, shape, draft->refusal) : NULL;
    if (!recipe) refusal_within(draft->refusal, "form");
    return recipe;
}

bool draft_read_holder(Draft *draft, const ParticleParams *params, Grip *grip, uint32_t *index) {
    grip->attaches = true;
    grip->options =
        (AttachmentOptions){(float)params->stiffness.number, (float)params->damping.number, params->one_way.flag};
    if (params->damping.given && !params->stiffness.given)
        return refuse(draft->refusal, REFUSED_INVALID, "damping", "needs a `stiffness`");
    if (params->in_parent.flag)
        return stand_in_find(draft->realm, params->to.reference, "to", &grip->holder, draft->refusal);
    return draft_find_rigid_body(draft, params->to.reference, "to", "cannot hold another", &grip->holder, index);
}

static Placement place_of(const Draft *draft, BodyId id, uint32_t index) {
    if (index != NONE)
        return (Placement){draft->bodies.items[index].def.position, draft->bodies.items[index].def.rotation};
    BodyState state = body_state(draft->realm->world, id);
    return (Placement){state.position, state.rotation};
}

static bool read_holder(Draft *draft, const ParticleParams *params, Placement form, Grip *grip, uint32_t *index) {
    if (!draft_read_holder(draft, params, grip, index)) return false;
    Placement holder = place_of(draft, grip->holder, *index);
    grip->seat = placement_within(holder, form);
    return soft_spans(form.position, holder.position) ||
           refuse(draft->refusal, REFUSED_INVALID, "to", "is over %g m from the soft body", SOFT_MAX_SPAN);
}

static bool read_grips(Draft *draft, DraftSoft *soft, const Value *list, const SchemaType *type, const char *field) {
    for (uint32_t i = 0; i < object_count(list->object); i++) {
        ParticleParams params;
        schema_read(type, &list->object->via.array.ptr[i], &params);
        Grip grip = {.seat = POSE_IDENTITY};
        uint32_t index = NONE;
        bool sound = selection_read(&grip.selection, &params, draft->refusal) &&
                     (!params.to.given || read_holder(draft, &params, soft->order->place, &grip, &index));
        array_push(&soft->order->grips, grip);
        array_push(&soft->new_holders, index);
        if (!sound) return refusal_at(draft->refusal, i) || refusal_within(draft->refusal, field);
    }
    return true;
}

static bool check_pending(Draft *draft) {
    if (draft->realm->quiet)
        return refuse(draft->refusal, REFUSED_LIMIT, "form",
                      "is too large to be built at once, and a clone cannot wait for it");
    return draft->realm->backlog.bodies.count + ++draft->pending_softs <= MAX_UNBUILT_BODIES ||
           refuse(draft->refusal, REFUSED_LIMIT, NULL,
                  "a world holds at most %d soft bodies that are pending or refused", MAX_UNBUILT_BODIES);
}

static bool build_if_small(Draft *draft, DraftSoft *soft) {
    Realm *realm = draft->realm;
    const Recipe *recipe = soft->order->recipe;
    if (recipe->form.triangle_count > TRIANGLES_TO_PREDICT) return check_pending(draft);
    FabricSize size;
    if (!recipe_predict(recipe, &size, draft->refusal)) return false;
    draft->soft_bytes += size.bytes + soft_bytes_estimate(&size);
    if (!realm_afford(realm, draft->soft_bytes, draft->refusal)) return false;
    bool is_cage = recipe->form.type == FORM_MESH && recipe->form.filled;
    if (is_cage || size.edges + size.bends + size.cells > ELEMENTS_AT_ONCE) return check_pending(draft);
    if (!realm->fabrics && !draft->fabrics) draft->fabrics = fabric_cache_create();
    return order_fit(soft->order, realm->fabrics ? realm->fabrics : draft->fabrics, NULL, NULL, &soft->fitting,
                     draft->refusal) &&
           material_check(&soft->material, soft->fitting.fabric, draft->refusal);
}

bool draft_soft_body(Draft *draft, const SoftParams *params) {
    if (world_soft_bodies(draft->realm->world, NULL, 0) + ++draft->soft_bodies > MAX_SOFT_BODIES)
        return refuse(draft->refusal, REFUSED_LIMIT, NULL, "a world holds at most %d soft bodies", MAX_SOFT_BODIES);
    BodyParams hub = params->hub;
    hub.type.integer = TYPE_DYNAMIC;
    hub.surface.given = false;
    Recipe *recipe = draft_body(draft, &hub) ? read_form(draft, &params->form) : NULL;
    if (!recipe) return false;
    DraftBody *body = &draft->bodies.items[draft->bodies.count - 1];
    DraftSoft *soft = body->soft = memory_allocate(1, sizeof *soft);
    soft->order = order_create(recipe, (Placement){body->def.position, body->def.rotation});
    soft->order->asleep = body->def.asleep;
    soft->material = material_default(soft->order->kind, params);
    return (!params->hub.surface.given || draft_surface(draft, hub.surface.text, "surface", &soft->material.surface)) &&
           material_change(&soft->material, soft->order->kind, params, draft->refusal) &&
           read_grips(draft, soft, &params->pins, &schema_selection, "pins") &&
           read_grips(draft, soft, &params->attachments, &schema_attachment, "attachments") &&
           build_if_small(draft, soft);
}

BodyId draft_commit_soft(Draft *draft, const DraftBody *body, const BodyDef *def) {
    Realm *realm = draft->realm;
    DraftSoft *soft = body->soft;
    soft->material.surface = draft_lasting_surface(draft, soft->material.surface);
    for (uint32_t i = 0; i < soft->new_holders.count; i++)
        if (soft->new_holders.items[i] != NONE)
            soft->order->grips.items[i].holder = draft->bodies.items[soft->new_holders.items[i]].id;
    BodyId id = soft_create(realm->world, def, &soft->material, soft->fitting.fabric);
    if (soft->fitting.fabric)
        order_take_hold(soft->order, &soft->fitting, realm->world, id);
    else
        backlog_add(&realm->backlog, id, soft->order);
    realm_adopt_body(realm, id, body->name, 0);
    return id;
}

bool draft_find_rigid_body(Draft *draft, Reference body, const char *field, const char *why, BodyId *id,
                           uint32_t *index) {
    if (!draft_find_body(draft, body, field, id, index)) return false;
    bool is_soft = *index == NONE ? body_is_soft(draft->realm->world, *id) : draft->bodies.items[*index].soft != NULL;
    return !is_soft || refuse_soft_body(draft->refusal, field, why);
}
