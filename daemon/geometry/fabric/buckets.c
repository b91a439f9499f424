#include "daemon/geometry/fabric/buckets.h"

static int32_t cube_along(const Buckets *buckets, double coordinate) {
    return whole_below(coordinate / buckets->size);
}

uint32_t buckets_add(Buckets *buckets, Vec3 point) {
    uint64_t key = key_from(cube_along(buckets, point.x), cube_along(buckets, point.y), cube_along(buckets, point.z));
    array_push(&buckets->before, map_get(&buckets->last, key));
    map_set(&buckets->last, key, buckets->points.count);
    array_push(&buckets->points, point);
    return buckets->points.count - 1;
}

void buckets_free(Buckets *buckets) {
    array_free(&buckets->points);
    array_free(&buckets->before);
    map_free(&buckets->last);
}

// Returns the nearest. `found` may be NULL.
static uint32_t search(const Buckets *buckets, Vec3 place, double reach, IndexArray *found) {
    const double at[3] = {place.x, place.y, place.z};
    int32_t low[3], high[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        low[axis] = cube_along(buckets, at[axis] - reach);
        high[axis] = cube_along(buckets, at[axis] + reach);
    }
    uint32_t nearest = NONE;
    double least = INFINITY;
    for (int32_t z = low[2]; z <= high[2]; z++)
        for (int32_t y = low[1]; y <= high[1]; y++)
            for (int32_t x = low[0]; x <= high[0]; x++)
                for (uint32_t i = map_get(&buckets->last, key_from(x, y, z)); i != NONE; i = buckets->before.items[i]) {
                    Precise offset = offset_between(place, buckets->points.items[i]);
                    double squared = precise_dot(offset, offset);
                    if (squared > reach * reach) continue;
                    if (found) array_push(found, i);
                    if (squared < least) least = squared, nearest = i;
                }
    return nearest;
}

void buckets_gather(const Buckets *buckets, Vec3 place, double reach, IndexArray *found) {
    found->count = 0;
    search(buckets, place, reach, found);
}

uint32_t buckets_nearest(const Buckets *buckets, Vec3 place, double reach) {
    return search(buckets, place, reach, NULL);
}
