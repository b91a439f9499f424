#include "daemon/geometry/tree/walk.h"
#include "tests/support/test.h"

enum { ITEMS = 1500 };

// A tree, and the same boxes in a plain list.
typedef struct {
    Tree *tree;
    Random random;
    Vec3 centre;
    float spread, size;
    Bounds bounds[ITEMS];
    bool present[ITEMS];
} Model;

static Vec3 random_offset(Random *random, float reach) {
    float x = random_between(random, -reach, reach), y = random_between(random, -reach, reach);
    return (Vec3){x, y, random_between(random, -reach, reach)};
}

static Bounds random_box(Model *model) {
    Vec3 low = vec_add(model->centre, random_offset(&model->random, model->spread));
    float size = random_below(&model->random, 200) ? model->size : 4 * model->spread;
    return (Bounds){low, vec_add(low, vec_abs(random_offset(&model->random, size)))};
}

static void edit(Model *model, uint32_t item, float stride) {
    Bounds *bounds = &model->bounds[item];
    uint32_t roll = random_below(&model->random, 40);
    if (!model->present[item]) {
        tree_insert(model->tree, item, *bounds = random_box(model));
        model->present[item] = true;
    } else if (roll < 3) {
        tree_remove(model->tree, item);
        model->present[item] = false;
    } else {
        Vec3 step = random_offset(&model->random, stride);
        *bounds = roll == 3 ? random_box(model) : (Bounds){vec_add(bounds->low, step), vec_add(bounds->high, step)};
        tree_move(model->tree, item, *bounds);
    }
}

static void check_search(Model *model) {
    Bounds wanted = random_box(model);
    IndexArray found = {0};
    array_push(&found, NONE);
    tree_search(model->tree, wanted, &found);
    EXPECT(found.items[0] == NONE);
    uint8_t times[ITEMS] = {0};
    for (uint32_t i = 1; i < found.count; i++) times[found.items[i]]++;
    for (uint32_t i = 0; i < ITEMS; i++)
        EXPECT(times[i] == (model->present[i] && bounds_overlap(model->bounds[i], wanted)));
    array_free(&found);
}

// Where a ray enters a box grown by `slack`, or infinity.
static double entry(const Ray *ray, Bounds box, double slack) {
    double from[] = {ray->origin.x, ray->origin.y, ray->origin.z}, enter = 0, leave = ray->max_distance + slack;
    double way[] = {ray->direction.x, ray->direction.y, ray->direction.z};
    double low[] = {box.low.x, box.low.y, box.low.z}, high[] = {box.high.x, box.high.y, box.high.z};
    for (int axis = 0; axis < 3; axis++) {
        double a = low[axis] - slack - from[axis], b = high[axis] + slack - from[axis];
        if (way[axis] == 0 && (a > 0 || b < 0)) return INFINITY;
        if (way[axis] == 0) continue;
        enter = fmax(enter, fmin(a / way[axis], b / way[axis]));
        leave = fmin(leave, fmax(a / way[axis], b / way[axis]));
    }
    return enter <= leave ? enter : INFINITY;
}

typedef struct {
    const Model *model;
    Ray ray;
    bool shorten;
    double nearest;
    uint8_t times[ITEMS];
} Visits;

static float record(void *context, uint32_t item, float max_distance) {
    Visits *visits = context;
    visits->times[item]++;
    visits->nearest = fmin(visits->nearest, entry(&visits->ray, visits->model->bounds[item], 0));
    return visits->shorten ? fminf(max_distance, nextafterf((float)visits->nearest, INFINITY)) : max_distance;
}

static void check_cast(Model *model) {
    Random *random = &model->random;
    Vec3 from = vec_add(model->centre, random_offset(random, 2 * model->spread)), way = random_offset(random, 1);
    // Some rays run along an edge of a box.
    if (random_below(random, 3) == 0) {
        from = model->bounds[random_below(random, ITEMS)].high;
        way = (Vec3){0, -0.0F, way.z};
    }
    Ray ray = {{from.x, from.y, from.z}, vec_normalize(way), random_below(random, 2) ? model->spread : INFINITY};
    Visits all = {model, ray, false, INFINITY, {0}}, first = {model, ray, true, INFINITY, {0}};
    forest_cast(&(Forest){(const Node *[]){tree_nodes(model->tree)}, .count = 1}, &ray, record, &all);
    forest_cast(&(Forest){(const Node *[]){tree_nodes(model->tree)}, .count = 1}, &ray, record, &first);
    double slack = 1e-5 * (vec_length(model->centre) + 10 * model->spread + 1);
    for (uint32_t i = 0; i < ITEMS; i++) {
        if (model->present[i] && entry(&ray, model->bounds[i], 0) < INFINITY) EXPECT(all.times[i] == 1);
        if (all.times[i]) EXPECT(model->present[i] && entry(&ray, model->bounds[i], slack) < INFINITY);
    }
    EXPECT(first.nearest == all.nearest);
}

TEST_ROUNDS(finds_what_a_plain_list_finds_under_random_edits, 6) {
    static const struct {
        float centre, spread, size;
    } worlds[] = {{0, 20, 3}, {0, 2, 3}, {5, 0, 0}, {1e9F, 3000, 500}, {0, 1e9F, 1e8F}, {0, 100, 0}};
    float centre = worlds[_i].centre;
    Model model = {.tree = tree_create(), .random = {_i}, .centre = {centre, -centre, centre}};
    model.spread = worlds[_i].spread, model.size = worlds[_i].size;
    for (int tick = 0; tick < 200; tick++) {
        uint32_t edits = random_below(&model.random, tick % 8 ? 40 : 2 * ITEMS);
        float stride = model.spread * (tick % 3 ? 0.01F : 0.3F);
        for (uint32_t i = 0; i < edits; i++) edit(&model, random_below(&model.random, ITEMS), stride);
        tree_refit(model.tree);
        if (random_below(&model.random, 3)) tree_tidy(model.tree);
        for (int i = 0; i < 3; i++) check_search(&model);
        check_cast(&model);
    }
    tree_destroy(model.tree);
}
END_TEST

static uint32_t count_in(const Tree *tree, Bounds bounds) {
    IndexArray found = {0};
    tree_search(tree, bounds, &found);
    uint32_t count = found.count;
    array_free(&found);
    return count;
}

static const Bounds EVERYWHERE = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};

static float count_visit(void *context, uint32_t item, float max_distance) {
    (void)item;
    ++*(uint32_t *)context;
    return max_distance;
}

// In a row, all alike, and each around the last.
TEST_ROUNDS(holds_many_boxes_given_in_order_then_empties, 3) {
    enum { MANY = 50000 };
    Tree *tree = tree_create();
    for (uint32_t i = 0; i < MANY; i++) {
        Vec3 centre = {_i == 0 ? (float)i : 0, 0, 0};
        tree_insert(tree, i, bounds_grow((Bounds){centre, centre}, _i == 2 ? 1 + (float)i : 0.4F));
    }
    Ray ray = {{-1e6, 0, 0}, {1, 0, 0}, INFINITY};
    for (uint32_t left = MANY;; left /= 2) {
        uint32_t visits = 0;
        forest_cast(&(Forest){(const Node *[]){tree_nodes(tree)}, .count = 1}, &ray, count_visit, &visits);
        EXPECT(visits == left && count_in(tree, EVERYWHERE) == left);
        if (left == 0) break;
        tree_tidy(tree);
        for (uint32_t i = left / 2; i < left; i++) tree_remove(tree, i);
    }
    tree_destroy(tree);
}
END_TEST

// Each giant goes in beside the whole tree, and then shrinks, which makes the tree as deep as it can be made.
TEST(a_deep_tree_is_searched_in_full) {
    Tree *tree = tree_create();
    Bounds small = {{-1, -1, -1}, {1, 1, 1}};
    for (uint32_t i = 0; i < 600; i++) {
        tree_insert(tree, i, bounds_grow(small, 100));
        tree_move(tree, i, (Bounds){{5, -1, -1}, {6, 1, 1}});
        if (i == 0) tree_move(tree, i, small);
    }
    tree_refit(tree);
    uint32_t visits = 0;
    forest_cast(&(Forest){(const Node *[]){tree_nodes(tree)}, .count = 1}, &(Ray){{-5, 0, 0}, {1, 0, 0}, 100},
                count_visit, &visits);
    EXPECT(visits == 600 && count_in(tree, EVERYWHERE) == 600 && count_in(tree, small) == 1);
    tree_destroy(tree);
}
END_TEST

static float stop_at_first(void *context, uint32_t item, float max_distance) {
    ++*(uint32_t *)context;
    return fminf(max_distance, 2 * (float)item + 1);
}

TEST(a_ray_meets_the_nearest_box_first_and_skips_what_lies_beyond) {
    Tree *tree = tree_create();
    for (uint32_t i = 0; i < 1000; i++) {
        uint32_t item = i * 617 % 1000;
        tree_insert(tree, item, (Bounds){{2 * (float)item, 0, 0}, {2 * (float)item + 1, 1, 1}});
    }
    tree_tidy(tree);
    uint32_t visits = 0;
    forest_cast(&(Forest){(const Node *[]){tree_nodes(tree)}, .count = 1}, &(Ray){{-1, 0.5, 0.5}, {1, 0, 0}, INFINITY},
                stop_at_first, &visits);
    EXPECT(visits == 1);
    tree_destroy(tree);
}
END_TEST

TEST(several_trees_are_walked_as_one) {
    Tree *trees[FOREST_TREES];
    const Node *roots[FOREST_TREES];
    Forest forest = {roots, .count = FOREST_TREES};
    for (uint32_t i = 0; i < FOREST_TREES; i++) {
        trees[i] = tree_create();
        for (uint32_t item = FOREST_TREES - 1 - i; item < 400; item += FOREST_TREES)
            tree_insert(trees[i], item, (Bounds){{2 * (float)item, 0, 0}, {2 * (float)item + 1, 1, 1}});
        roots[i] = tree_nodes(trees[i]);
    }
    Ray ray = {{-1, 0.5, 0.5}, {1, 0, 0}, INFINITY};
    uint32_t all = 0, first = 0, near = 0;
    forest_cast(&forest, &ray, count_visit, &all);
    forest_cast(&forest, &ray, stop_at_first, &first);
    forest_near(&forest, (Bounds){{100, 0, 0}, {101, 1, 1}}, 20, count_visit, &near);
    EXPECT(all == 400 && first == 1 && near == 21);
    for (uint32_t i = 0; i < FOREST_TREES; i++) tree_destroy(trees[i]);
}
END_TEST

static float list_visit(void *context, uint32_t item, float max_distance) {
    array_push((IndexArray *)context, item);
    return max_distance;
}

TEST(a_walk_can_keep_its_order_whatever_its_reach) {
    Random random = {1};
    Tree *tree = tree_create();
    for (uint32_t i = 0; i < 2000; i++) {
        Vec3 centre = random_offset(&random, 10);
        tree_insert(tree, i, bounds_grow((Bounds){centre, centre}, 1));
    }
    Forest forest = {(const Node *[]){tree_nodes(tree)}, 1, .keeps_order = true};
    IndexArray near = {0}, all = {0};
    forest_near(&forest, (Bounds){{0, 0, 0}, {1, 1, 1}}, 2, list_visit, &near);
    forest_near(&forest, (Bounds){{0, 0, 0}, {1, 1, 1}}, INFINITY, list_visit, &all);
    uint32_t matched = 0;
    for (uint32_t i = 0; i < all.count && matched < near.count; i++) matched += all.items[i] == near.items[matched];
    EXPECT(near.count > 20 && matched == near.count);
    array_free(&near), array_free(&all);
    tree_destroy(tree);
}
END_TEST

enum { LOADED = 8000, GROWN = 16000, IN_A_TICK = 50 };

typedef enum { SORTED, CLUSTERED, SCATTERED, REPLACED, ALL_ALIKE, TRAVELLING, GROWTHS } Growth;

static Bounds next_box(Growth growth, uint32_t item, Random *random) {
    uint32_t row = item / 100;
    Vec3 centre = {2 * (float)(item % 100), 0, 2 * (float)row};
    if (growth == ALL_ALIKE) centre = (Vec3){0};
    if (growth == SCATTERED || growth == REPLACED || growth == TRAVELLING) centre = random_offset(random, 100);
    if (growth == CLUSTERED) centre = vec_add(random_offset(&(Random){row}, 100), random_offset(random, 4));
    return bounds_grow((Bounds){centre, centre}, 0.5F);
}

typedef struct {
    uint32_t places[GROWN];
    uint32_t relocated, height; // the items that the last survey found in a new place, and the most levels
    double area;                // of all nodes, which goes as the cost of a search
} Survey;

// Returns how many items lie below, and checks that the node agrees.
static uint32_t survey_node(Survey *survey, const Node *nodes, uint32_t index, uint32_t depth) {
    uint32_t items = 0;
    if (depth > survey->height) survey->height = depth;
    for (uint32_t slot = 0; slot < NODE_WIDTH; slot++) {
        uint32_t child = nodes[index].children[slot], place = index * NODE_WIDTH + slot;
        if (child == NONE) continue;
        if (child & NODE_LEAF) {
            survey->relocated += survey->places[child & ~NODE_LEAF] != place;
            survey->places[child & ~NODE_LEAF] = place;
            items++;
        } else {
            EXPECT(nodes[child].place == place);
            survey->area += span_area(node_slot_span(&nodes[index], slot));
            items += survey_node(survey, nodes, child, depth + 1);
        }
    }
    EXPECT(nodes[index].count == items);
    return items;
}

static uint32_t survey_tree(Survey *survey, const Tree *tree) {
    survey->area = survey->relocated = survey->height = 0;
    return survey_node(survey, tree_nodes(tree), 0, 1);
}

TEST_ROUNDS(small_tidyings_keep_a_changing_tree_nearly_as_good_as_a_new_one, GROWTHS) {
    static Bounds boxes[GROWN];
    static Survey survey, ideal;
    Random random = {1};
    Tree *tree = tree_create(), *fresh = tree_create();
    uint32_t first = 0;
    for (uint32_t item = 0; item < GROWN; item++) {
        tree_insert(tree, item, boxes[item] = next_box((Growth)_i, item, &random));
        if (item < LOADED) continue;
        if (_i == REPLACED) tree_remove(tree, first++);
        if (item % IN_A_TICK) continue;
        for (uint32_t mover = item - IN_A_TICK; _i == TRAVELLING && mover < item; mover++)
            tree_move(tree, mover / 2, boxes[mover / 2] = next_box(TRAVELLING, mover, &random));
        survey_tree(&survey, tree);
        tree_tidy(tree);
        EXPECT(survey_tree(&survey, tree) == item + 1 - first);
        // A full rebuild, as after the load, gives nearly every item a new place.
        EXPECT((survey.relocated > LOADED / 2) == (item == LOADED));
        if (item == LOADED) tree_trim(tree);
    }
    tree_tidy(tree);
    for (uint32_t item = first; item < GROWN; item++) tree_insert(fresh, item, boxes[item]);
    tree_tidy(fresh);
    EXPECT(survey_tree(&survey, tree) == survey_tree(&ideal, fresh));
    EXPECT(survey.area < 1.5 * ideal.area && survey.height <= 2 * ideal.height);
    for (uint32_t item = first; item < GROWN; item += 199)
        EXPECT(count_in(tree, boxes[item]) == count_in(fresh, boxes[item]));
    tree_destroy(tree), tree_destroy(fresh);
}
END_TEST
