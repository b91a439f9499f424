#include "daemon/rigs/skateboard/sight.h"

bool sight_is_foreign(const Sight *sight, BodyId body) {
    for (uint32_t i = 0; i < sight->ignored_count; i++)
        if (sight->ignored[i] == body) return false;
    return !board_owns(sight->board, body);
}

static bool accepts(const void *sight, BodyId body, uint64_t collider_user_id) {
    (void)collider_user_id;
    return sight_is_foreign(sight, body);
}

bool sight_cast(const Sight *sight, BodyId part, Ray ray, QueryHit *hit) {
    QueryFilter filter = query_default_filter();
    uint32_t layer = body_properties(sight->world, part).layer;
    for (uint32_t other = 0; other < WORLD_LAYERS; other++)
        if (!layer_collides(sight->world, layer, other)) filter.layers &= ~(UINT64_C(1) << other);
    filter.accepts = accepts;
    filter.context = sight;
    return query_run(sight->world, &(Query){QUERY_RAY, .ray = ray}, &filter, &(QueryAnswer){.hits = {hit, 1, 0}});
}
