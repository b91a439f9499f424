// The narrow phase. A pair is left alone until its bodies' odometers say that it could have changed: a manifold is
// recycled (an idea of Erin Catto's), and a gap is trusted.
#include "daemon/physics/world/stepper.h"

enum { PAIRS_IN_A_PIECE = 128 };

// A small collider's manifold is recycled only over this share of its size, which bounds how far it has turned.
#define RECYCLE_SHARE 0.1F

// m: even a pair with a wide gap is looked at this often, to see whether its bounds have parted.
#define LONGEST_TRUST 0.5F

// Normals this close, about 18 degrees, are taken for the same touch of a mesh.
#define MATCH_COSINE 0.95F

typedef struct {
    Manifold manifolds[MESH_MANIFOLDS];
    uint32_t count;
    float gap; // with no manifolds
} Meeting;

static void touch_mesh(const Placed *a, const Mesh *mesh, ColliderView view, float margin, Meeting *touch) {
    Placed local = {a->shape, pose_compose((Pose){{0, 0, 0}, view.to_local}, a->pose)};
    touch->count = collide_mesh(&local, mesh, view.place, NULL, margin, touch->manifolds, &touch->gap);
    for (Manifold *manifold = touch->manifolds; manifold < touch->manifolds + touch->count; manifold++) {
        manifold->normal = quat_rotate(view.to_world, manifold->normal);
        for (uint32_t i = 0; i < manifold->count; i++)
            manifold->points[i].position = quat_rotate(view.to_world, manifold->points[i].position);
    }
}

// In the world's axes, relative to the centre of mass of a.
static void find_touch(const World *world, Pair *pair, float margin, Meeting *touch) {
    const Collider *collider_a = collider_at(world, pair->collider_a),
                   *collider_b = collider_at(world, pair->collider_b);
    const Body *body_a = body_at(world, pair->body_a), *body_b = body_at(world, pair->body_b);
    const Shape *shape_b = collider_shape(world, collider_b);
    Placed a = {collider_shape(world, collider_a), collider_pose(collider_a, body_a->attitude.rotation)};
    a.pose.position = vec_sub(a.pose.position, body_a->attitude.arm);
    if (shape_b->type == SHAPE_MESH) {
        touch_mesh(&a, shape_b->mesh, collider_view(collider_b, body_b, body_centre(body_a)), margin, touch);
        return;
    }
    Placed b = {shape_b, collider_pose_from(collider_b, body_b, body_centre(body_a))};
    touch->gap = collide_convex(&a, &b, margin, &pair->cache, touch->manifolds);
    touch->count = touch->manifolds[0].count > 0;
}

// A body that turns on static ground brings down corners that are still high at the start of the tick. Its manifolds
// reach far enough to have them, or the solver would swing a thin one through the ground.
static float margin_of(const World *world, const Pair *pair) {
    if (pair->first_contact == NONE || node_at(world, pair->body_b)->type != BODY_STATIC) return CONTACT_MARGIN;
    const Body *body = body_at(world, pair->body_a);
    float turn = float_min(vec_length(body->velocity.angular) / world->settings.tick_rate, 1);
    float fall = 2 * turn * body->turn_reach;
    return fall > body->thickness ? float_max(fall, CONTACT_MARGIN) : CONTACT_MARGIN;
}

// A wide margin is only for more points of what touches: a manifold that is all far off may never be met.
static void drop_distant_manifolds(Meeting *touch) {
    if (touch->count > 0) touch->gap = CONTACT_MARGIN;
    for (uint32_t i = touch->count; i-- > 0;) {
        const Manifold *manifold = &touch->manifolds[i];
        float least = INFINITY;
        for (uint32_t k = 0; k < manifold->count; k++) least = float_min(manifold->points[k].separation, least);
        if (least > CONTACT_MARGIN) touch->manifolds[i] = touch->manifolds[--touch->count];
    }
}

// Gives each contact the first manifold that is at least this like it. Both lists keep what is left over.
static void match_contacts(World *world, const Pair *pair, uint32_t *contacts, uint32_t *count, Meeting *touch,
                           float least_cosine) {
    for (uint32_t i = *count; i-- > 0;) {
        Vec3 normal = contact_at(world, contacts[i])->frame.normal;
        uint32_t match = 0;
        while (match < touch->count && vec_dot(normal, touch->manifolds[match].normal) < least_cosine) match++;
        if (match == touch->count) continue;
        contact_update(world, pair, contacts[i], &touch->manifolds[match]);
        contacts[i] = contacts[--*count];
        if (match < --touch->count) touch->manifolds[match] = touch->manifolds[touch->count];
    }
}

static void update_contacts(World *world, uint32_t index, Meeting *touch, Worker *worker) {
    const Pair *pair = pair_at(world, index);
    uint32_t contacts[MESH_MANIFOLDS], count = 0;
    EACH_CONTACT(contact, world, pair) contacts[count++] = contact;
    if (count > 1 || touch->count > 1) match_contacts(world, pair, contacts, &count, touch, MATCH_COSINE);
    // Any contact is better than a new one, which must wait for its colour.
    match_contacts(world, pair, contacts, &count, touch, -INFINITY);
    for (uint32_t i = 0; i < count; i++)
        array_push(&worker->pair_changes, (PairChange){.kind = CONTACT_ENDED, .pair = index, .contact = contacts[i]});
    for (uint32_t i = 0; i < touch->count; i++) {
        array_push(&worker->pair_changes,
                   (PairChange){.kind = CONTACT_BEGAN, .pair = index, .manifold = touch->manifolds[i]});
    }
}

static void collide_pair(World *world, uint32_t index, double odometers, Worker *worker) {
    Pair *pair = pair_at(world, index);
    const Collider *a = collider_at(world, pair->collider_a), *b = collider_at(world, pair->collider_b);
    if (!bounds_overlap(a->bounds, b->bounds)) {
        array_push(&worker->pair_changes, (PairChange){.kind = PAIR_PARTED, .pair = index});
        return;
    }
    Meeting touch;
    float margin = margin_of(world, pair);
    find_touch(world, pair, margin, &touch);
    if (margin > CONTACT_MARGIN) drop_distant_manifolds(&touch);
    float trust = float_min(world->settings.recycle_distance, RECYCLE_SHARE * collider_shape(world, a)->outer_radius);
    if (touch.count == 0) trust = float_clamp(touch.gap - CONTACT_MARGIN, trust / 2, LONGEST_TRUST);
    pair->due = odometers + trust;
    if (touch.count > 0 || pair->first_contact != NONE) update_contacts(world, index, &touch, worker);
}

typedef struct {
    Step step;
    const uint32_t *pairs;
} Collision;

static void collide_task(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Collision *collision = context;
    World *world = collision->step.world;
    for (uint32_t i = begin; i < end; i++) {
        const Pair *pair = pair_at(world, collision->pairs[i]);
        double odometers = world->odometers.items[pair->body_a] + world->odometers.items[pair->body_b];
        if (odometers > pair->due)
            collide_pair(world, collision->pairs[i], odometers, &collision->step.stepper->workers[worker]);
    }
}

// Gathers all the changes into worker 0's list, and sorts keys to them: endings first, then by pair. One worker made
// all of a pair's changes, so their order among themselves is the same however the work was shared.
static const PairChange *order_changes(Stepper *stepper) {
    Worker *first = stepper->workers;
    for (Worker *worker = first + 1; worker < first + stepper->worker_count; worker++) {
        for (uint32_t i = 0; i < worker->pair_changes.count; i++)
            array_push(&first->pair_changes, worker->pair_changes.items[i]);
        worker->pair_changes.count = 0;
    }
    array_resize(&stepper->keys, first->pair_changes.count);
    for (uint32_t i = 0; i < first->pair_changes.count; i++) {
        const PairChange *change = &first->pair_changes.items[i];
        stepper->keys.items[i] = (uint64_t)(change->kind == CONTACT_BEGAN) << 63 | (uint64_t)change->pair << 32 | i;
    }
    sort_keys(&stepper->keys, &stepper->key_scratch);
    first->pair_changes.count = 0;
    return first->pair_changes.items;
}

uint32_t narrow_phase_collide(World *world, Stepper *stepper, uint32_t first) {
    if (first == world->awake_pairs.count) return first;
    Collision collision = {{world, stepper}, world->awake_pairs.items + first};
    pool_for(stepper->pool, world->awake_pairs.count - first, PAIRS_IN_A_PIECE, collide_task, &collision);

    const PairChange *changes = order_changes(stepper);
    uint32_t done = world->awake_pairs.count;
    for (uint32_t i = 0; i < stepper->keys.count; i++) {
        const PairChange *change = &changes[(uint32_t)stepper->keys.items[i]];
        switch (change->kind) {
        case PAIR_PARTED:
            pair_destroy(world, change->pair);
            done--;
            break;
        case CONTACT_ENDED: contact_destroy(world, change->pair, change->contact); break;
        case CONTACT_BEGAN: contact_create(world, change->pair, &change->manifold); break;
        }
    }
    return done;
}
