// What meets what. The head of api/collider.h gives the order of the rules.
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/world/world.h"

static uint32_t find_block(const World *world, uint32_t a, uint32_t b) {
    uint32_t end = graph_seek(&world->blocks, graph_first_of_lesser(&world->blocks, a, b), a, b);
    return end == NONE ? NONE : graph_edge(end);
}

uint32_t filter_parting_joint(const World *world, uint32_t a, uint32_t b) {
    GRAPH_EACH_BETWEEN(end, &world->joint_graph, a, b) {
        if (!joint_at(world, graph_edge(end))->collide_connected) return graph_edge(end);
    }
    return NONE;
}

bool layer_collides(const World *world, uint32_t a, uint32_t b) {
    return (world->layer_blocks[a] >> b & 1) == 0;
}

TagRule tag_rule(const World *world, uint32_t a, uint32_t b) {
    uint32_t rule = map_get(&world->tag_rules, pair_key(a, b));
    return rule == NONE ? TAG_SOLID : (TagRule)rule;
}

static bool takes_part(const World *world, const Collider *collider) {
    return collider_in_tree(world, collider) && (collider->channels & CHANNEL_PHYSICS);
}

static bool is_sensor(const World *world, const Collider *collider) {
    return collider->sensor || collider_is_liquid(world, collider);
}

bool filter_may_be_solid(const World *world, const Collider *collider) {
    return takes_part(world, collider) && !is_sensor(world, collider) && !node_at(world, collider->body)->ghost;
}

// The rules that clients set, on layers, groups and pairs of bodies.
static Obstacle find_ban(const World *world, const Collider *a, const Collider *b) {
    if (!layer_collides(world, a->layer, b->layer)) return OBSTACLE_LAYERS;
    if (!(a->groups & b->filter) || !(b->groups & a->filter)) return OBSTACLE_GROUPS;
    if (world->joint_slots.live > 0 && filter_parting_joint(world, a->body, b->body) != NONE) return OBSTACLE_JOINT;
    if (world->block_slots.live > 0 && find_block(world, a->body, b->body) != NONE) return OBSTACLE_PAIR_BLOCK;
    return OBSTACLE_NONE;
}

bool filter_blocks(const World *world, const Collider *own, const Collider *other) {
    return own->body != other->body && filter_may_be_solid(world, other) &&
           find_ban(world, own, other) == OBSTACLE_NONE && !follow_carries(world, own->body, other->body) &&
           (world->tag_rules.count == 0 || tag_rule(world, own->tag, other->tag) == TAG_SOLID);
}

// What keeps two colliders from even sensing each other, if anything.
static Obstacle find_barrier(const World *world, const Collider *a, const Collider *b) {
    if (a->body == b->body) return OBSTACLE_SAME_BODY;
    if (!collider_in_tree(world, a) || !collider_in_tree(world, b)) return OBSTACLE_DISABLED;
    if (!(a->channels & b->channels & CHANNEL_PHYSICS)) return OBSTACLE_CHANNEL;
    BodyType type_a = node_at(world, a->body)->type, type_b = node_at(world, b->body)->type;
    if (type_a == BODY_STATIC && type_b == BODY_STATIC) return OBSTACLE_BOTH_STATIC;
    if (type_a != BODY_DYNAMIC && type_b != BODY_DYNAMIC && collider_shape(world, a)->mesh &&
        collider_shape(world, b)->mesh)
        return OBSTACLE_BOTH_MESHES;
    return find_ban(world, a, b);
}

Ruling filter_rule(const World *world, const Collider *a, const Collider *b) {
    Obstacle barrier = find_barrier(world, a, b);
    if (barrier != OBSTACLE_NONE) return (Ruling){RELATION_NONE, barrier};

    const BodyNode *node_a = node_at(world, a->body), *node_b = node_at(world, b->body);
    TagRule rule = world->tag_rules.count > 0 ? tag_rule(world, a->tag, b->tag) : TAG_SOLID;
    if (rule == TAG_IGNORE) return (Ruling){RELATION_NONE, OBSTACLE_TAG};
    bool a_senses = is_sensor(world, a), b_senses = is_sensor(world, b);
    if (a_senses != b_senses) return (Ruling){a_senses ? RELATION_A_SENSES : RELATION_B_SENSES, OBSTACLE_SENSOR};
    if (rule == TAG_SENSOR) {
        a_senses = node_a->type != node_b->type ? node_a->type < node_b->type : a->body < b->body;
        return (Ruling){a_senses ? RELATION_A_SENSES : RELATION_B_SENSES, OBSTACLE_TAG};
    }
    if (a_senses) return (Ruling){RELATION_NONE, OBSTACLE_SENSOR};
    if (follow_binds(world, a->body, b->body)) return (Ruling){RELATION_NONE, OBSTACLE_FOLLOWER};
    if (node_a->type != BODY_DYNAMIC && node_b->type != BODY_DYNAMIC)
        return (Ruling){RELATION_NONE, OBSTACLE_NOT_DYNAMIC};
    if (node_a->ghost || node_b->ghost) return (Ruling){RELATION_NONE, OBSTACLE_GHOST};
    if (node_a->type != node_b->type && (body_is_steered(world, a->body) || body_is_steered(world, b->body)))
        return (Ruling){RELATION_NONE, OBSTACLE_STEERED};
    return (Ruling){RELATION_SOLID, OBSTACLE_NONE};
}

bool filter_hubs_meet(const World *world, uint32_t a, uint32_t b) {
    return layer_collides(world, detail_at(world, a)->layer, detail_at(world, b)->layer) && !node_at(world, a)->ghost &&
           !node_at(world, b)->ghost && (world->block_slots.live == 0 || find_block(world, a, b) == NONE);
}

static void drop_if_changed(World *world, uint32_t pair) {
    const Pair *record = pair_at(world, pair);
    Relation now = filter_judge(world, collider_at(world, record->collider_a), collider_at(world, record->collider_b));
    if (now != record->relation) pair_destroy(world, pair);
}

void filter_review_body(World *world, uint32_t body) {
    GRAPH_EACH(end, &world->pair_graph, body) drop_if_changed(world, graph_edge(end));
    colliders_mark_moved(world, body);
}

void filter_review_bodies(World *world, uint32_t a, uint32_t b, WakeScope scope) {
    body_wake_in_scope(world, a, scope);
    body_wake_in_scope(world, b, scope);
    GRAPH_EACH_BETWEEN(end, &world->pair_graph, a, b) drop_if_changed(world, graph_edge(end));
    colliders_mark_moved(world, node_at(world, a)->type > node_at(world, b)->type ? a : b);
}

// Every solid pair has a dynamic collider, so one of its two finds the other in the dynamic tree, and wakes it.
// Every pair of any kind has one that is not static, which searches.
static void review_collider(World *world, uint32_t index, uint64_t layers, uint32_t tag) {
    collider_wake_with(world, index, layers, tag);
    if (node_at(world, collider_at(world, index)->body)->type != BODY_STATIC) collider_mark_moved(world, index);
}

void layer_set_collide(World *world, uint32_t a, uint32_t b, bool collide) {
    if (layer_collides(world, a, b) == collide) return;
    world->layer_blocks[a] ^= UINT64_C(1) << b;
    if (a != b) world->layer_blocks[b] ^= UINT64_C(1) << a;
    EACH_SLOT(index, &world->collider_slots) {
        uint32_t layer = collider_at(world, index)->layer;
        if (layer == a || layer == b) review_collider(world, index, UINT64_C(1) << (layer == a ? b : a), NONE);
    }
    if (world->softs) softs_review_layers(world, a, b);
    if (collide) return;
    EACH_SLOT(pair, &world->pair_slots) drop_if_changed(world, pair);
}

static uint64_t rule_digest(uint64_t key, TagRule rule) {
    return rule == TAG_SOLID ? 0 : hash_mix(key << 2 | rule);
}

void tag_set_rule(World *world, uint32_t a, uint32_t b, TagRule rule) {
    TagRule old = tag_rule(world, a, b);
    if (rule == old) return;
    uint64_t key = pair_key(a, b);
    if (rule == TAG_SOLID) {
        map_remove(&world->tag_rules, key);
    } else {
        map_set(&world->tag_rules, key, rule);
    }
    world->tag_digest ^= rule_digest(key, old) ^ rule_digest(key, rule);
    world->sensings += (rule == TAG_SENSOR) - (old == TAG_SENSOR);
    EACH_SLOT(index, &world->collider_slots) {
        const Collider *collider = collider_at(world, index);
        if (collider->tag == a || collider->tag == b)
            review_collider(world, index, ~world->layer_blocks[collider->layer], collider->tag == a ? b : a);
    }
    EACH_SLOT(pair, &world->pair_slots) drop_if_changed(world, pair);
}

static void remove_block(World *world, uint32_t block) {
    graph_disconnect(&world->blocks, block);
    slots_give_back(&world->block_slots, block);
}

void pair_set_collide(World *world, BodyId a, BodyId b, bool collide) {
    uint32_t first = slot_of_id(a), second = slot_of_id(b), block = find_block(world, first, second);
    if (collide == (block == NONE)) return;
    if (collide) {
        remove_block(world, block);
    } else {
        graph_connect(&world->blocks, slots_take(&world->block_slots), first, second);
    }
    filter_review_bodies(world, first, second, WAKE_ALL);
}

uint32_t body_blocks(const World *world, BodyId id, BodyId *others, uint32_t room) {
    uint32_t count = 0;
    GRAPH_EACH(end, &world->blocks, slot_of_id(id)) {
        if (count < room) others[count] = slots_id(&world->body_slots, graph_across(&world->blocks, end));
        count++;
    }
    return count;
}

void filter_forget_body(World *world, uint32_t body) {
    GRAPH_EACH(end, &world->blocks, body) remove_block(world, graph_edge(end));
}
