#include "daemon/physics/physics.h"
#include "daemon/service/realm/catalog.h"
#include "schemas/schema.h"
#include "tests/service/expect.h"

#define FIELDS                                                                                                         \
    "'friction': 0.25, 'static_friction': 0.5, 'restitution': 0.75, 'rolling_resistance': 0.125,"                      \
    " 'spinning_resistance': 2, 'liquid': true, 'tags': ['wet', 'soft'], 'properties': {'depth': -0.1, 'é': 3}"

// Two triangles side by side, at x = -1 and 1, with the materials 0 and 1.
#define PATCHES                                                                                                        \
    "{'type': 'mesh', 'vertices': [[-4, 0, 0], [0, 0, 4], [0, 0, -4], [4, 0, 0]],"                                     \
    " 'triangles': [[0, 1, 2], [3, 2, 1]], 'materials': [0, 1]}"

TEST(every_field_of_a_surface_arrives_and_stays) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "surface.set", "{'surface': 'default', " FIELDS "}");
    CALL(peer, "surface.create", "{'name': 'mud', " FIELDS "}");
    CALL(peer, "world.load", "{'scene': {'surfaces': {'mud': {}, 'slush': {" FIELDS "}}}}");
    CALL(peer, "surface.set", "{'surface': 'slush'}");
    CALL(peer, "surface.create", "{'name': 'plain'}");
    expect_within(
        CALL(peer, "surface.list", "{}"),
        "{'next': null, 'surfaces': [{'name': 'default', " FIELDS "}, {'name': 'mud', " FIELDS "},"
        " {'name': 'slush', " FIELDS "}, {'name': 'plain', 'friction': 0.6, 'static_friction': 0,"
        " 'restitution': 0, 'rolling_resistance': 0, 'spinning_resistance': 0, 'liquid': false, 'tags': []}]}");
    CALL(peer, "surface.set", "{'surface': 'mud', 'friction': 1, 'properties': {'cost': 2}}");
    expect_within(
        CALL(peer, "surface.get", "{'surface': 'mud'}"),
        "{'friction': 1, 'restitution': 0.75, 'tags': ['wet', 'soft'], 'properties': {'cost': 2, 'é': null}}");
    daemon_stop(&daemon);
}

TEST(a_bad_surface_is_refused_by_its_path_and_changes_nothing) {
    static const BadInput bad[] = {
        {"'friction': -1", "invalid", "friction"},
        {"'static_friction': 1e38", "invalid", "static_friction"},
        {"'restitution': 1.5", "invalid", "restitution"},
        {"'rolling_resistance': -1", "invalid", "rolling_resistance"},
        {"'spinning_resistance': 'some'", "invalid", "spinning_resistance"},
        {"'liquid': 1", "invalid", "liquid"},
        {"'tags': ['a', 2]", "invalid", "tags[1]"},
        {"'friction': 2, 'tags': ['a', 'a']", "invalid", "tags"},
        {"'properties': {'depth': 'deep'}", "invalid", "properties.depth"},
        {"'properties': {'depth': 1e38}", "invalid", "properties.depth"},
    };
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    expect_refusals(peer, "surface.create", "{'name': 'mud', ", "}", "", bad, COUNT_OF(bad));
    expect_refusals(peer, "surface.set", "{'surface': 'default', ", "}", "", bad, COUNT_OF(bad));
    expect_refusals(peer, "world.load", "{'scene': {'surfaces': {'ice': {}, 'mud': {", "}}}}", "scene.surfaces.mud.",
                    bad, COUNT_OF(bad));
    char *tags = repeat_json("'t#'", MAX_SURFACE_LABELS + 1), *numbers = repeat_json("'p#': #", MAX_SURFACE_LABELS + 1);
    REFUSED(peer, "limit", "tags", "surface.create", "{'name': 'mud', 'tags': [%s]}", tags);
    REFUSED(peer, "limit", "properties", "surface.create", "{'name': 'mud', 'properties': {%s}}", numbers);
    REFUSED(peer, "exists", "name", "surface.create", "{'name': 'default'}");
    EXPECT(strstr(REFUSED(peer, "not_found", "surface", "surface.set", "{'surface': 'defualt'}"), "\"default\"?"));
    free(tags);
    free(numbers);
    daemon_stop(&daemon);
}

TEST(a_changed_surface_changes_the_contacts_that_it_is_in) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.set", "{'body': 'crate', 'velocity': [5, 0, 0]}");
    CALL(peer, "world.step", "{'ticks': 15}");
    CALL(peer, "surface.set", "{'surface': 'default', 'friction': 0.2}");
    CALL(peer, "world.step", "{'ticks': 30}");
    EXPECT_NEAR(body_number(peer, "main", "crate", "velocity.0"), 5 - 9.81 * (0.6 / 4 + 0.2 / 2), 0.05);
    daemon_stop(&daemon);
}

TEST(rolling_resistance_stops_a_ball_where_it_should) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "surface.create", "{'name': 'grass', 'rolling_resistance': 0.1}");
    CALL(peer, "body.set", "{'body': 'ground', 'surface': 'grass'}");
    CALL(peer, "body.set",
         "{'body': 'crate', 'shape': " BALL ", 'velocity': [2, 0, 0], 'angular_velocity': [0, 0, -4]}");
    CALL(peer, "world.step", "{'ticks': 180}");
    EXPECT_NEAR(body_number(peer, "main", "crate", "position.0"), 2 * 2 / (2 * 0.1 * 9.81), 0.05);
    daemon_stop(&daemon);
}

TEST(a_surface_in_use_is_destroyed_only_with_a_replacement) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.load",
         "{'scene': {'surfaces': {'rock': {}, 'mud': {'tags': ['wet']}, 'ice': {}}, 'bodies': [{'name': 'level',"
         " 'type': 'static', 'position': [0, 9, 0], 'colliders': [{'shape': " PATCHES
         ", 'surfaces': ['rock', 'mud']}]}]}}");
    EXPECT(text_at_is(ray_down(peer, "main", -1), "surface", "rock"));
    EXPECT(text_at_is(ray_down(peer, "main", 1), "surface", "mud"));
    static const BadInput bad[] = {
        {"'surface': 'default', 'replacement': 'ice'", "invalid", "surface"},
        {"'surface': 'mud', 'replacement': 'mud'", "invalid", "replacement"},
        {"'surface': 'mud', 'replacement': 'sand'", "not_found", "replacement"},
        {"'surface': 'mud'", "invalid", "surface"},
    };
    expect_refusals(peer, "surface.destroy", "{", "}", "", bad, COUNT_OF(bad));
    EXPECT(strstr(REFUSED(peer, "invalid", "surface", "surface.destroy", "{'surface': 'mud'}"), "\"level\""));

    unsigned long long revision = state_integer(peer, "main", "revision");
    CALL(peer, "surface.destroy", "{'surface': 'mud', 'replacement': 'ice'}");
    expect_within(CALL(peer, "world.describe", "{'since': %llu}", revision),
                  "{'bodies': [{'colliders': [{'surfaces': ['rock', 'ice']}]}]}");
    EXPECT(text_at_is(ray_down(peer, "main", 1), "surface", "ice"));
    EXPECT(!strstr(REFUSED(peer, "not_found", "surface", "surface.get", "{'surface': 'mud'}"), "did you mean"));
    REFUSED(peer, "not_found", "surface", "body.set", "{'body': 'crate', 'surface': 'mud'}");
    EXPECT(count_at(CALL(peer, "surface.list", "{}"), "surfaces") == 3);
    CALL(peer, "surface.create", "{'name': 'mud'}");
    expect_within(CALL(peer, "surface.get", "{'surface': 'mud'}"), "{'tags': []}");
    CALL(peer, "surface.destroy", "{'surface': 'mud'}");
    daemon_stop(&daemon);
}

TEST(the_order_of_a_scenes_surfaces_does_not_change_the_hash) {
    static const char *const orders[] = {"'ice': {'friction': 0}, 'icecap': {}, 'mud': {'friction': 2}",
                                         "'mud': {'friction': 2}, 'icecap': {}, 'ice': {'friction': 0}"};
    Daemon daemon = daemon_start("--paused --threads 1");
    Peer *peer = daemon.peer;
    Reply hashes[2];
    for (int i = 0; i < 2; i++) {
        CALL(peer, "world.create", "{'name': 'w%d', 'paused': true}", i);
        CALL(peer, "world.load",
             "{'world': 'w%d', 'scene': {'surfaces': {%s}, 'bodies': [{'shape': " BALL ", 'surface': 'mud'},"
             " {'type': 'static', 'colliders': [{'shape': " PATCHES ", 'surfaces': ['icecap', 'ice']}]}]}}",
             i, orders[i]);
        hashes[i] = CALL(peer, "world.hash", "{'world': 'w%d'}", i);
    }
    EXPECT(msgpack_object_equal(*hashes[0], *hashes[1]));
    daemon_stop(&daemon);
}

TEST(a_long_list_of_surfaces_comes_in_pages) {
    enum { COUNT = 4000 };
    Daemon daemon = daemon_start("--paused --threads 1");
    char item[256];
    snprintf(item, sizeof item, "'%0240d#': {}", 0);
    char *surfaces = repeat_json(item, COUNT);
    CALL(daemon.peer, "world.load", "{'scene': {'surfaces': {%s}}}", surfaces);
    free(surfaces);
    Reply first = CALL(daemon.peer, "surface.list", "{}");
    Reply second = CALL(daemon.peer, "surface.list", "{'offset': %llu}", integer_at(first, "next"));
    EXPECT(count_at(first, "surfaces") + count_at(second, "surfaces") == COUNT + 1 && !value_at(second, "next"));
    daemon_stop(&daemon);
}

TEST(a_destroyed_surface_keeps_its_name_until_its_place_is_needed) {
    WorldSettings settings = world_default_settings();
    World *world = world_create(&settings);
    Catalog catalog;
    catalog_init(&catalog, 1);
    for (uint32_t i = 1; i < WORLD_MAX_SURFACES; i++) {
        char name[16];
        snprintf(name, sizeof name, "s%u", i);
        if (catalog_define_surface(&catalog, world, text_of(name), SURFACE_DEFAULT) != i) ck_abort_msg("%s", name);
        if (i != 1) catalog_destroy_surface(&catalog, i);
    }
    EXPECT(text_equal(directory_name(&catalog.surfaces, 2), text_of("s2")));
    EXPECT(catalog_define_surface(&catalog, world, text_of("new"), (Surface){.friction = 3}) == 2);
    EXPECT(catalog_find_surface(&catalog, text_of("new")) == 2 && surface_get(world, 2).friction == 3);
    EXPECT(catalog_define_surface(&catalog, world, text_of("s2"), SURFACE_DEFAULT) == 3);
    catalog_free(&catalog);
    world_destroy(world);
}

TEST(a_cosmetic_world_follows_its_parents_surfaces_but_keeps_its_own) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "surface.create", "{'world': 'fx', 'name': 'ice', 'friction': 0.5}");
    CALL(peer, "world.load", "{'scene': {'surfaces': {'mud': {" FIELDS "}, 'ice': {'friction': 0}}}}");
    expect_within(CALL(peer, "surface.get", "{'world': 'fx', 'surface': 'mud'}"), "{" FIELDS "}");
    expect_within(CALL(peer, "surface.get", "{'world': 'fx', 'surface': 'ice'}"), "{'friction': 0.5}");
    CALL(peer, "body.create", "{'world': 'fx', 'shape': " BALL ", 'surface': 'mud'}");
    CALL(peer, "surface.destroy", "{'surface': 'mud'}");
    expect_within(CALL(peer, "surface.get", "{'world': 'fx', 'surface': 'mud'}"), "{" FIELDS "}");
    daemon_stop(&daemon);
}
