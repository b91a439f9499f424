#include "daemon/rigs/skateboard/situation.h"

#include "daemon/rigs/gravity.h"

bool situation_see(const World *world, const Skateboard *skateboard, const Ragdoll *ragdoll, Situation *now) {
    now->world = world;
    now->board = &skateboard->board;
    now->feedback = &skateboard->feedback;
    now->steering = &skateboard->steering;
    now->rider = skateboard->rider.mounted ? ragdoll : NULL;
    if (!ensemble_measure(world, now->board, now->rider, &now->ensemble)) return false;
    BodyState deck = body_state(world, now->board->bodies[PART_DECK]);
    Mat3 axes = mat_from_quat(deck.rotation);
    now->deck = (Placement){deck.position, deck.rotation};
    now->left = axes.x;
    now->top = axes.y;
    now->nose = axes.z;
    now->travel = vec_sub(now->ensemble.whole.velocity, now->feedback->ground_velocity);
    now->gravity = world_settings(world)->gravity;
    now->up = world_up(world);
    now->tick = 1 / world_settings(world)->tick_rate;
    return true;
}

Position situation_axles(const Situation *now) {
    return position_add(now->deck.position, vec_scale(now->top, -now->board->def.truck.drop));
}

typedef struct {
    const Board *board;
    const Ragdoll *ragdoll;
} Own;

static bool is_foreign(const void *context, BodyId body, uint64_t collider_user_id) {
    (void)collider_user_id;
    const Own *own = context;
    for (uint32_t i = 0; own->ragdoll && i < own->ragdoll->bones.count; i++)
        if (own->ragdoll->bones.items[i].body == body) return false;
    return !board_owns(own->board, body) && !(own->ragdoll && own->ragdoll->simple_body == body);
}

bool board_cast(const World *world, const Board *board, const Ragdoll *ragdoll, Ray ray, QueryHit *hit) {
    QueryFilter filter = query_default_filter();
    uint32_t layer = body_properties(world, board->bodies[PART_DECK]).layer;
    for (uint32_t other = 0; other < WORLD_LAYERS; other++)
        if (!layer_collides(world, layer, other)) filter.layers &= ~(UINT64_C(1) << other);
    filter.accepts = is_foreign;
    filter.context = &(Own){board, ragdoll};
    return query_run(world, &(Query){QUERY_RAY, .ray = ray}, &filter, &(QueryAnswer){.hits = {hit, 1}});
}

Quat rotation_facing(Vec3 nose, Vec3 top) {
    Quat level = quat_between((Vec3){0, 1, 0}, top);
    Vec3 heading = quat_unrotate(level, nose);
    return quat_normalize(quat_multiply(level, quat_from_turn((Vec3){0, angle_of(heading.x, heading.z), 0})));
}
