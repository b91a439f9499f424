#include "daemon/service/soft/fabric_cache.h"
#include "tests/support/test.h"

static Recipe *rope_recipe(uint32_t length) {
    const Vec3 points[] = {{0, 0, 0}, {(float)length, 0, 0}};
    return recipe_create((FabricForm){.type = FORM_ROPE, .points = points, .point_count = 2, .segments = {1}}, NULL);
}

// It is taken to be of so many bytes, unless that is 0.
static void add_rope(FabricCache *cache, uint32_t length, size_t bytes) {
    Recipe *recipe = rope_recipe(length);
    Fabric *fabric = recipe_build(recipe, NULL, &(Refusal){0});
    if (bytes) fabric->bytes = bytes;
    fabric_cache_add(cache, recipe, fabric);
    fabric_release(fabric);
    recipe_release(recipe);
}

static bool has_rope(FabricCache *cache, uint32_t length) {
    Recipe *recipe = rope_recipe(length);
    Fabric *fabric = fabric_cache_find(cache, recipe);
    bool found = fabric != NULL;
    EXPECT(!found || fabric->measure == (float)length);
    fabric_release(fabric);
    recipe_release(recipe);
    return found;
}

TEST(a_full_cache_drops_the_fabric_that_has_gone_unused_for_longest) {
    FabricCache *cache = fabric_cache_create();
    for (uint32_t length = 1; length <= FABRIC_CACHE_ENTRIES; length++) add_rope(cache, length, 0);
    EXPECT(has_rope(cache, 1));
    add_rope(cache, 1000, 0);
    EXPECT(!has_rope(cache, 2));
    EXPECT(has_rope(cache, 1) && has_rope(cache, 3) && has_rope(cache, 1000));
    fabric_cache_destroy(cache);
}

TEST(the_cache_keeps_within_its_bytes) {
    FabricCache *cache = fabric_cache_create();
    for (uint32_t length = 1; length <= 3; length++) add_rope(cache, length, FABRIC_CACHE_BYTES / 4);
    add_rope(cache, 4, FABRIC_CACHE_BYTES);
    EXPECT(!has_rope(cache, 4) && has_rope(cache, 1));
    add_rope(cache, 5, FABRIC_CACHE_BYTES / 2);
    EXPECT(!has_rope(cache, 2) && !has_rope(cache, 3) && has_rope(cache, 1) && has_rope(cache, 5));
    fabric_cache_destroy(cache);
}

TEST(a_form_that_only_shares_a_digest_is_not_found) {
    FabricCache *cache = fabric_cache_create();
    add_rope(cache, 1, 0);
    Recipe *kept = rope_recipe(1), *other = rope_recipe(2);
    other->digest = kept->digest;
    EXPECT(!fabric_cache_find(cache, other));
    recipe_release(kept);
    recipe_release(other);
    fabric_cache_destroy(cache);
}
