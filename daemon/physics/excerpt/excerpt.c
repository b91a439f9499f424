// Copies a body, and what is around it, into a world of their own.
#include "daemon/base/copy.h"
#include "daemon/base/memory.h"
#include "daemon/geometry/tree/walk.h"
#include "daemon/physics/world/world.h"

struct Excerpt {
    World *world;
    Map copy_of_body;        // by the original's id. No slot is used twice here, so a copy's is its id too.
    Map rank_of_collider;    // by part_key of the original
    Array(BodyId) originals; // by the copy's slot
    IndexArray ranks;        // of the originals, by the copy's index
};

static uint64_t part_key(BodyId body, uint32_t rank) {
    return (uint64_t)slot_of_id(body) << 32 | rank;
}

// Choosing

typedef struct {
    const World *source;
    const ExcerptDef *def;
    KeyArray colliders;
} Choice;

static bool could_meet(const World *world, uint32_t body, const Collider *other) {
    if (other->body == body || !filter_may_be_solid(world, other) || wheel_of(world, other->body)) return false;
    GRAPH_EACH_BETWEEN(end, &world->blocks, body, other->body) return false;
    return !follow_binds(world, body, other->body) && filter_parting_joint(world, body, other->body) == NONE;
}

static float offer_collider(void *context, uint32_t index, float reach) {
    Choice *choice = context;
    const Collider *collider = collider_at(choice->source, index);
    if (collider->body != slot_of_id(choice->def->carrier) &&
        could_meet(choice->source, slot_of_id(choice->def->body), collider))
        array_push(&choice->colliders, index);
    return choice->colliders.count > choice->def->most ? -1 : reach;
}

static void choose_colliders(Choice *choice) {
    const World *source = choice->source;
    uint32_t body = slot_of_id(choice->def->body);
    EACH_COLLIDER(index, source, slot_of_id(choice->def->carrier)) {
        if (could_meet(source, body, collider_at(source, index))) array_push(&choice->colliders, index);
    }
    const Node *roots[BODY_TYPES];
    Forest forest = {roots, .count = 0};
    for (int type = 0; type < BODY_TYPES; type++)
        if (tree_nodes(source->trees[type])->count) roots[forest.count++] = tree_nodes(source->trees[type]);
    forest_near(&forest, choice->def->region, 0, offer_collider, choice);
}

// Copying

// It has no colliders yet, but the centre and the extent of its original.
static BodyId copy_body(Excerpt *excerpt, const World *source, uint32_t slot, BodyType type, BodyMotion motion) {
    const Body *original = body_at(source, slot);
    const BodyDetail *detail = detail_at(source, slot);
    BodyOptions options = detail->options;
    options.steered &= type == BODY_DYNAMIC;
    BodyDef def = {type,
                   motion.position,
                   motion.rotation,
                   motion.velocity,
                   motion.angular_velocity,
                   .layer = detail->layer,
                   .options = &options};
    BodyId id = body_create(excerpt->world, &def), original_id = slots_id(&source->body_slots, slot);
    Body *copy = body_at(excerpt->world, slot_of_id(id));
    copy->centre = original->centre;
    copy->reach = original->reach;
    copy->turn_reach = original->turn_reach;
    copy->thickness = original->thickness;
    copy->attitude.spin_scale = original->attitude.spin_scale;
    body_place(copy, motion.position, motion.rotation);
    map_set(&excerpt->copy_of_body, original_id, slot_of_id(id));
    array_push(&excerpt->originals, original_id);
    return id;
}

static BodyMotion at_rest(const World *world, uint32_t slot) {
    return (BodyMotion){body_at(world, slot)->position, .rotation = body_at(world, slot)->attitude.rotation};
}

static BodyId copy_bystander(Excerpt *excerpt, const World *source, uint32_t slot) {
    uint32_t copy = map_get(&excerpt->copy_of_body, slots_id(&source->body_slots, slot));
    BodyType type = node_at(source, slot)->type == BODY_STATIC ? BODY_STATIC : BODY_KINEMATIC;
    return copy != NONE ? copy : copy_body(excerpt, source, slot, type, at_rest(source, slot));
}

static void copy_collider(Excerpt *excerpt, const World *source, uint32_t index) {
    World *world = excerpt->world;
    BodyId original = slots_id(&source->body_slots, collider_at(source, index)->body);
    ColliderDef def = collider_definition(source, index);
    uint32_t copy = collider_create(world, map_get(&excerpt->copy_of_body, original), &def);
    collider_enter_tree(world, copy);
    map_set(&excerpt->rank_of_collider, part_key(original, collider_rank(source, index)), collider_rank(world, copy));
    array_push(&excerpt->ranks, collider_rank(source, index));
}

static BodyId copy_whole(Excerpt *excerpt, const World *source, uint32_t slot, BodyType type) {
    BodyId id = copy_body(excerpt, source, slot, type, at_rest(source, slot));
    EACH_COLLIDER(index, source, slot) copy_collider(excerpt, source, index);
    return id;
}

static void copy_subject(Excerpt *excerpt, const World *source, uint32_t slot) {
    BodyId id = copy_whole(excerpt, source, slot, BODY_DYNAMIC);
    const Body *original = body_at(source, slot);
    body_at(excerpt->world, slot_of_id(id))->inertia = original->inertia;
    detail_at(excerpt->world, slot_of_id(id))->given_mass = detail_at(source, slot)->given_mass;
    if (detail_at(source, slot)->overrides != NONE)
        mass_override(excerpt->world, slot_of_id(id), &source->overrides.items[detail_at(source, slot)->overrides]);
    body_set_damping(excerpt->world, id, original->velocity.linear_damping, original->velocity.angular_damping);
    GRAPH_EACH(end, &source->wheel_graph, slot) {
        const Wheel *wheel = wheel_at(source, graph_edge(end));
        if (wheel->chassis != slot || !wheel->linked) continue;
        WheelDef def = wheel->def;
        def.chassis = id;
        wheel_mount(excerpt->world, copy_whole(excerpt, source, wheel->body, BODY_KINEMATIC), &def);
    }
}

// Ties are broken by the order of bodies and by that of colliders, so both are kept.
static void copy_surroundings(Excerpt *excerpt, Choice *choice) {
    const World *source = choice->source;
    const ExcerptDef *def = choice->def;
    KeyArray bodies = {0}, scratch = {0};
    for (uint32_t i = 0; i < choice->colliders.count; i++)
        array_push(&bodies, collider_at(source, (uint32_t)choice->colliders.items[i])->body);
    if (def->carrier) array_push(&bodies, slot_of_id(def->carrier));
    sort_keys(&bodies, &scratch);
    sort_keys(&choice->colliders, &scratch);
    for (uint32_t i = 0; i < bodies.count; i++) {
        uint32_t slot = (uint32_t)bodies.items[i];
        if (i > 0 && slot == bodies.items[i - 1]) continue;
        if (slot == slot_of_id(def->carrier))
            copy_body(excerpt, source, slot, BODY_KINEMATIC, def->carrier_motion);
        else
            copy_bystander(excerpt, source, slot);
    }
    for (uint32_t i = 0; i < choice->colliders.count; i++)
        copy_collider(excerpt, source, (uint32_t)choice->colliders.items[i]);
    array_free(&bodies);
    array_free(&scratch);
}

static World *world_with_rules_of(const World *source) {
    World *world = world_create(&source->settings);
    array_copy(&world->surfaces, &source->surfaces);
    world->lively_surfaces = source->lively_surfaces;
    memcpy(world->layer_blocks, source->layer_blocks, sizeof world->layer_blocks);
    map_copy(&world->tag_rules, &source->tag_rules);
    return world;
}

Excerpt *excerpt_create(const World *source, const ExcerptDef *def) {
    Choice choice = {source, def, {0}};
    choose_colliders(&choice);
    Excerpt *excerpt = NULL;
    if (choice.colliders.count <= def->most) {
        excerpt = memory_allocate(1, sizeof *excerpt);
        excerpt->world = world_with_rules_of(source);
        array_push(&excerpt->originals, 0);
        array_push(&excerpt->ranks, 0);
        copy_surroundings(excerpt, &choice);
        copy_subject(excerpt, source, slot_of_id(def->body));
    }
    array_free(&choice.colliders);
    return excerpt;
}

void excerpt_destroy(Excerpt *excerpt) {
    if (!excerpt) return;
    world_destroy(excerpt->world);
    map_free(&excerpt->copy_of_body);
    map_free(&excerpt->rank_of_collider);
    array_free(&excerpt->originals);
    array_free(&excerpt->ranks);
    free(excerpt);
}

World *excerpt_world(const Excerpt *excerpt) {
    return excerpt->world;
}

BodyPart excerpt_inward(Excerpt *excerpt, const World *source, BodyPart part) {
    if (!body_exists(source, part.body)) return (BodyPart){0};
    return (BodyPart){copy_bystander(excerpt, source, slot_of_id(part.body)),
                      map_get(&excerpt->rank_of_collider, part_key(part.body, part.collider))};
}

BodyPart excerpt_outward(const Excerpt *excerpt, BodyPart part) {
    const World *world = excerpt->world;
    if (!body_exists(world, part.body)) return (BodyPart){0};
    uint32_t slot = slot_of_id(part.body);
    bool has_it = part.collider < detail_at(world, slot)->collider_count;
    return (BodyPart){excerpt->originals.items[slot],
                      has_it ? excerpt->ranks.items[collider_of_rank(world, slot, part.collider)] : 0};
}
