#include "daemon/base/array.h"
#include "daemon/geometry/mesh.h"
#include "daemon/geometry/probe/probe.h"
#include "tests/physics/lab.h"

enum { SOLID_TYPES = 5, CROWD = 150, WATER = 1, MUD = 2 };

static const Vec3 DOWN = {0, -1, 0}, UP = {0, 1, 0};

// Each reaches this far along X.
static Shape *solid(uint32_t type, float size) {
    Vec3 points[8];
    for (int i = 0; i < 8; i++) points[i] = (Vec3){i & 1 ? size : -size, i & 2 ? size : -size, i & 4 ? size : -size};
    switch (type) {
    case SHAPE_SPHERE: return shape_sphere(size);
    case SHAPE_CAPSULE: return shape_capsule(size, size);
    case SHAPE_BOX: return shape_box((Vec3){size, size, size});
    case SHAPE_HULL: return shape_hull(points, 8, &(ShapeError){0});
    default: return shape_cylinder(size, size);
    }
}

// It takes over the collider's shape.
static BodyId add_collider(Lab *lab, ColliderDef collider, Position position) {
    return lab_add_with(lab, lab_def(BODY_STATIC, position), collider);
}

// An answer with its room.
typedef struct {
    QueryHit hits[CROWD + 64], liquids[4];
    QueryAnswer answer;
    bool found;
} Finds;

static void find(Finds *finds, const Lab *lab, Query query, QueryFilter filter, uint32_t room) {
    finds->answer = (QueryAnswer){.hits = {finds->hits, .room = room}, .liquids = {finds->liquids, .room = 4}};
    finds->found = query_run(lab->world, &query, &filter, &finds->answer);
}

static Query falling(QueryKind kind, const Shape *shape, double x, double y) {
    return (Query){kind, {{x, y, 0}, DOWN, 100}, shape, .rotation = QUAT_IDENTITY};
}

TEST_ROUNDS(from_inside_any_solid_every_query_gives_the_shortest_way_out, SOLID_TYPES) {
    Lab lab = lab_open();
    BodyId body = lab_static(&lab, solid((uint32_t)_i, 1), (Position){20000, 0, 0});
    Shape *pea = shape_sphere(0.1F);
    Finds finds;
    for (QueryKind kind = QUERY_RAY; kind <= QUERY_CLOSEST; kind++) {
        for (int off_centre = 0; off_centre < 2; off_centre++) {
            bool has_shape = kind == QUERY_SWEEP || kind == QUERY_OVERLAP;
            Query query = falling(kind, has_shape ? pea : NULL, 20000 - 0.5 * off_centre, 0);
            query.measure = true;
            find(&finds, &lab, query, query_default_filter(), 1);
            const QueryHit *hit = finds.hits;
            EXPECT(finds.found && hit->body == body && hit->started_inside && hit->distance == 0);
            EXPECT_NEAR(vec_length(hit->normal), 1, 1e-6);
            if (kind != QUERY_OVERLAP) EXPECT(vec_is_zero(position_sub(hit->point, query.ray.origin)));
            if (kind != QUERY_RAY) EXPECT_NEAR(hit->depth, 1 - 0.5 * off_centre + 0.1 * has_shape, 1e-6);
            if (off_centre) EXPECT_VEC_NEAR(hit->normal, ((Vec3){-1, 0, 0}), 1e-5);
            if (off_centre && kind == QUERY_OVERLAP) EXPECT_NEAR(hit->point.x, 19999, 1e-5);
        }
    }
    shape_release(pea);
    lab_close(&lab);
}
END_TEST

// Without `hit`, it only asks whether there is any.
static bool first_hit(const Lab *lab, Query query, QueryFilter filter, QueryHit *hit) {
    return query_run(lab->world, &query, &filter, &(QueryAnswer){.hits = {hit, .room = hit != NULL}});
}

TEST(every_query_sees_an_edit_without_a_step) {
    Lab lab = lab_open();
    QueryFilter filter = query_default_filter();
    Shape *ball = shape_sphere(0.25F);
    QueryHit hit;
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){0, 0, 0});
    body_teleport(lab.world, cube, (Position){100, 0, 0}, QUAT_IDENTITY, false);
    EXPECT(!first_hit(&lab, falling(QUERY_SWEEP, ball, 0, 5), filter, NULL));
    Query aimless = falling(QUERY_SWEEP, ball, 100, 0), overlap = falling(QUERY_OVERLAP, ball, 100, 0.7);
    aimless.ray.direction = (Vec3){0, 0, 0};
    EXPECT(!first_hit(&lab, aimless, filter, NULL));
    overlap.measure = true;
    for (int enabled = 0; enabled < 2; enabled++) {
        body_set_enabled(lab.world, cube, enabled);
        EXPECT(first_hit(&lab, overlap, filter, &hit) == enabled);
    }
    EXPECT_NEAR(hit.depth, 0.05, 1e-6);
    EXPECT(first_hit(&lab, falling(QUERY_SWEEP, ball, 100, 5), filter, &hit));
    EXPECT_NEAR(hit.distance, 4.25, 1e-6);
    EXPECT_NEAR(hit.point.y, 0.5, 1e-6);
    EXPECT(first_hit(&lab, (Query){QUERY_CLOSEST, .ray = {{103.5, 4.5, 0}, .max_distance = 5.001F}}, filter, &hit));
    EXPECT_VEC_NEAR(vec_scale(hit.normal, hit.distance), ((Vec3){3, 4, 0}), 1e-6);
    body_destroy(lab.world, cube);
    EXPECT(!first_hit(&lab, (Query){QUERY_CLOSEST, .ray = {{100, 0, 0}, .max_distance = 1e6F}}, filter, NULL));
    shape_release(ball);
    lab_close(&lab);
}
END_TEST

static bool lacks_user_id(const void *context, BodyId body, uint64_t collider_user_id) {
    return body && collider_user_id != *(const uint64_t *)context;
}

TEST(each_part_of_a_filter_takes_out_its_own) {
    Lab lab = lab_open();
    ColliderDef parts[5];
    for (int i = 0; i < 5; i++) parts[i] = collider_default_def(lab_cube());
    parts[0].sensor = true;
    parts[1].channels = CHANNEL_FIRE;
    parts[2].groups = 4;
    parts[3].user_id = 77;
    BodyId bodies[5];
    for (int i = 0; i < 5; i++) bodies[i] = add_collider(&lab, parts[i], (Position){0, -2 * i, 0});
    BodyOptions ghostly = body_default_options();
    ghostly.ghost = true;
    body_set_options(lab.world, bodies[4], &ghostly);

    QueryFilter filter = query_default_filter();
    filter.sensors = true;
    filter.channels = CHANNEL_FIRE;
    for (int i = 0; i < 5; i++) {
        QueryHit hit;
        EXPECT(first_hit(&lab, falling(QUERY_RAY, NULL, 0, 5), filter, &hit) && hit.body == bodies[i]);
        EXPECT(hit.collider_user_id == parts[i].user_id && hit.triangle == NO_TRIANGLE);
        if (i == 0) filter.sensors = false;
        if (i == 1) filter.channels = CHANNEL_VIEW;
        if (i == 2) filter.groups = 3;
        if (i == 3) filter.accepts = lacks_user_id, filter.context = &parts[3].user_id;
    }
    lab_close(&lab);
}
END_TEST

// One kinematic mesh: a sheet of water at y = 2 over mud at y = 0, each of two triangles that meet over the origin.
static BodyId add_pond(Lab *lab) {
    Vec3 vertices[8];
    for (int i = 0; i < 8; i++) vertices[i] = (Vec3){i & 1 ? 5 : -5, i & 4 ? 0 : 2, i & 2 ? 5 : -5};
    static const uint32_t corners[] = {0, 2, 1, 3, 1, 2, 4, 6, 5, 7, 5, 6}, surfaces[] = {MUD, WATER};
    ColliderDef pond = collider_default_def(
        shape_mesh_with_materials((ShapeSurface){vertices, corners, 8, 4}, (uint8_t[]){1, 1, 0, 0}, &(ShapeError){0}));
    pond.material_surfaces = surfaces;
    pond.material_count = 2;
    BodyId body = add_collider(lab, pond, (Position){0, 0, 0});
    body_set_type(lab->world, body, BODY_KINEMATIC);
    return body;
}

TEST_ROUNDS(liquids_are_crossed_and_reported, 2) {
    Lab lab = lab_open();
    surface_set(lab.world, WATER, (Surface){.liquid = true});
    surface_set(lab.world, MUD, SURFACE_DEFAULT);
    BodyId pond = add_pond(&lab), drops[2];
    for (int i = 0; i < 2; i++) {
        ColliderDef drop = collider_default_def(lab_cube());
        drop.surface = WATER;
        drops[i] = add_collider(&lab, drop, (Position){0, i ? -3 : 4, 0});
    }
    Shape *ball = _i ? shape_sphere(0.25F) : NULL;
    Query query = falling(_i ? QUERY_SWEEP : QUERY_RAY, ball, 0, 10 + 0.25 * _i);
    QueryFilter filter = query_default_filter();
    Finds finds;
    const QueryHit *hit = finds.hits, *liquids = finds.liquids;
    find(&finds, &lab, query, filter, 1);
    EXPECT(hit->body == pond && hit->surface == MUD && hit->triangle / 2 == 1 && finds.answer.liquids.count == 2);
    EXPECT(liquids[0].body == drops[0] && liquids[1].body == pond && liquids[1].surface == WATER);
    EXPECT_VEC_NEAR(((Vec3){liquids[0].distance, liquids[1].distance, hit->distance}), ((Vec3){5.5F, 8, 10}), 2e-6);
    EXPECT_VEC_NEAR(liquids[1].normal, UP, 1e-6);

    find(&finds, &lab, query, filter, 0);
    EXPECT(finds.found && finds.answer.liquids.count == 0);
    query.ray.max_distance = 9;
    find(&finds, &lab, query, filter, 0);
    EXPECT(!finds.found && finds.answer.liquids.count == 2);

    filter.liquids = true;
    query.ray.max_distance = 100;
    find(&finds, &lab, query, filter, 10);
    EXPECT(finds.answer.hits.count == (_i ? 3 : 4) && finds.answer.liquids.count == 0 && hit[1].surface == WATER);
    shape_release(ball);
    lab_close(&lab);
}
END_TEST

TEST(a_line_of_sight_passes_over_its_ends_and_sees_a_point_on_a_surface) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyDef turned = lab_def(BODY_DYNAMIC, (Position){0, 3, 0});
    turned.rotation = quat_from_turn((Vec3){0, 0, PI / 2});
    BodyId a = lab_add(&lab, turned, lab_cube()), b = lab_dynamic(&lab, lab_cube(), (Position){8, 3, 0});
    Position middle = {0, 0, 0};
    double length;
    Finds finds;
    find(&finds, &lab, query_between(lab.world, a, middle, b, middle, &length), query_default_filter(), 1);
    EXPECT(!finds.found && length == 8);
    for (int i = 0; i < 100; i++) {
        find(&finds, &lab, query_between(lab.world, a, middle, 0, (Position){-0.37 * i, 0, 0.1 * i}, &length),
             query_default_filter(), 1);
        EXPECT(!finds.found);
    }
    // The point 6 m along a's X is 6 m above it.
    BodyId wall = lab_static(&lab, shape_sphere(1), (Position){4, 6, 0});
    find(&finds, &lab, query_between(lab.world, a, (Position){6, 0, 0}, b, middle, &length), query_default_filter(), 1);
    EXPECT(finds.found && finds.hits[0].body == wall);
    EXPECT_NEAR(finds.hits[0].distance, 4, 1e-5);
    find(&finds, &lab, query_from_frame(lab.world, a, falling(QUERY_RAY, NULL, 3, -1)), query_default_filter(), 1);
    EXPECT_NEAR(finds.hits[0].distance, 2, 1e-5);
    lab_close(&lab);
}
END_TEST

TEST(a_search_gives_up_at_its_limit_of_work) {
    Lab lab = lab_open();
    lab_static(&lab, lab_grid(100, 1), (Position){0, 0, 0});
    Shape *slab = shape_box((Vec3){60, 1, 60});
    QueryFilter filter = query_default_filter();
    Query query = {QUERY_OVERLAP, .shape = slab, .rotation = QUAT_IDENTITY, .measure = true};
    QueryHit hit;
    QueryAnswer answer = {.hits = {&hit, .room = 1}, .work_limit = 5000};
    EXPECT(!query_run(lab.world, &query, &filter, &answer) && answer.gave_up && answer.work < 6000);
    answer.work_limit = 0;
    EXPECT(query_run(lab.world, &query, &filter, &answer) && answer.work > 20000 && hit.depth == 1);
    shape_release(slab);
    lab_close(&lab);
}
END_TEST

static Vec3 random_vec(Random *random, float reach) {
    return (Vec3){random_between(random, -reach, reach), random_between(random, -reach, reach),
                  random_between(random, -reach, reach)};
}

// One body alone, without the trees. Negative for a miss.
static float brute_distance(const Lab *lab, BodyId body, const Query *query) {
    BodyState state = lab_state(lab, body);
    const Shape *target = body_collider(lab->world, body, 0).shape;
    Quat back = quat_inverse(state.rotation);
    Ray ray = {position_rotate(back, precise_sub(query->ray.origin, state.position)),
               quat_rotate(back, query->ray.direction), query->ray.max_distance};
    Probe probe = {query->shape, ray.origin, quat_multiply(back, query->rotation), NULL, &(int64_t){INT64_MAX}};
    RayHit ray_hit;
    ProbeHit hit;
    if (query->kind == QUERY_RAY) return ray_cast_shape(target, &ray, &ray_hit) ? ray_hit.distance : -1;
    if (query->kind == QUERY_OVERLAP) return probe_overlap(&probe, false, target, &hit) ? 0 : -1;
    if (query->kind == QUERY_CLOSEST) return probe_closest(&probe, ray.max_distance, target, &hit) ? hit.distance : -1;
    return probe_sweep(&probe, ray.direction, ray.max_distance, target, &hit) ? hit.distance : -1;
}

TEST_ROUNDS(the_trees_find_what_trying_every_body_finds, 4) {
    Random random = {5 + (uint64_t)_i};
    Lab lab = lab_open();
    Position centre = {20000, 0, -5000};
    BodyId bodies[CROWD];
    for (uint32_t i = 0; i < CROWD; i++) {
        BodyDef def =
            lab_def(i % 50 ? (BodyType)(i % 3) : BODY_KINEMATIC, position_add(centre, random_vec(&random, 5)));
        def.rotation = quat_from_turn(random_vec(&random, 2));
        bodies[i] =
            lab_add(&lab, def, i % 50 ? solid(i % SOLID_TYPES, random_between(&random, 0.2F, 0.7F)) : lab_grid(8, 1));
    }
    uint32_t total = 0;
    static Finds all, few;
    for (uint32_t round = 0; round < 100; round++) {
        Shape *shape = _i == QUERY_SWEEP || _i == QUERY_OVERLAP ? solid(round % SOLID_TYPES, 0.7F) : NULL;
        Ray ray = {position_add(centre, random_vec(&random, 5)), vec_normalize(random_vec(&random, 1)),
                   random_between(&random, 0, 9)};
        Query query = {(QueryKind)_i, ray, shape, .rotation = quat_from_turn(random_vec(&random, 2))};
        QueryFilter filter = query_default_filter();
        filter.exclude = bodies;
        filter.exclude_count = round % 40;
        find(&all, &lab, query, filter, COUNT_OF(all.hits));
        uint32_t count = 0, room = round % 4;
        for (uint32_t i = filter.exclude_count; i < CROWD; i++) count += brute_distance(&lab, bodies[i], &query) >= 0;
        EXPECT(all.answer.hits.count == count);
        for (const QueryHit *hit = all.hits; hit < all.hits + count; hit++) {
            EXPECT(hit->distance == brute_distance(&lab, hit->body, &query));
            EXPECT(hit == all.hits || hit[-1].distance < hit->distance ||
                   (hit[-1].distance == hit->distance && hit[-1].body < hit->body));
        }
        find(&few, &lab, query, filter, room);
        EXPECT(few.found == (count > 0) && few.answer.hits.count == (room < count ? room : count));
        for (uint32_t i = 0; i < few.answer.hits.count; i++)
            EXPECT(few.hits[i].body == all.hits[i].body && few.hits[i].triangle == all.hits[i].triangle);
        total += count;
        shape_release(shape);
    }
    EXPECT(total > 50);
    lab_close(&lab);
}
END_TEST
