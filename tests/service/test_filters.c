// What keeps two colliders apart, and how it reads back.
#include "daemon/base/array.h"
#include "tests/service/expect.h"

TEST(each_filter_lets_a_body_through_until_it_is_lifted) {
    static const char *const filters[][3] = {
        {"body.set", "'body': 'ground', 'enabled': false", "'body': 'ground', 'enabled': true"},
        {"body.set", "'body': 'crate', 'ghost': true", "'body': 'crate', 'ghost': false"},
        {"body.set", "'body': 'ground', 'sensor': true", "'body': 'ground', 'sensor': false"},
        {"collider.set", "'body': 'ground', 'channels': ['view', 'fire']", "'body': 'ground', 'channels': ['physics']"},
        {"collider.set", "'body': 'ground', 'filter': 5", "'body': 'ground', 'filter': 2"},
        {"collider.set", "'body': 'ground', 'groups': 3", "'body': 'ground', 'groups': 4"},
        {"surface.set", "'surface': 'sand', 'liquid': true", "'surface': 'sand', 'liquid': false"},
        {"layer.set", "'a': 'own', 'b': 'default', 'collide': false", "'a': 'default', 'b': 'own', 'collide': true"},
        {"contact_tag.set", "'a': 'box', 'b': 'default', 'rule': 'ignore'",
         "'a': 'default', 'b': 'box', 'rule': 'solid'"},
        {"contact_tag.set", "'a': 'box', 'b': 'default', 'rule': 'sensor'",
         "'a': 'box', 'b': 'default', 'rule': 'solid'"},
    };
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "surface.create", "{'name': 'sand'}");
    CALL(peer, "collider.set", "{'body': 'ground', 'surface': 'sand'}");
    CALL(peer, "collider.set", "{'body': 'crate', 'layer': 'own', 'groups': 2, 'filter': 4, 'contact_tag': 'box'}");
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        CALL(peer, filters[i][0], "{%s}", filters[i][1]);
        ck_assert_msg(crate_falls(peer), "it stands with %s", filters[i][1]);
        CALL(peer, filters[i][0], "{%s}", filters[i][2]);
        ck_assert_msg(!crate_falls(peer), "it falls with %s", filters[i][2]);
    }
    daemon_stop(&daemon);
}

TEST(a_scene_states_its_rules_and_they_read_back) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.load",
         "{'scene': {'bodies': [{'name': 'net', 'type': 'static'}],"
         " 'layer_rules': [{'a': 'debris', 'b': 'debris', 'collide': false}, {'a': 'ui', 'b': 'default', 'collide': "
         "false}],"
         " 'contact_tag_rules': [{'a': 'ball', 'b': 'goal', 'rule': 'ignore'}, {'a': 'foot', 'b': 'foot', 'rule': "
         "'ignore'},"
         "  {'a': 'goal', 'b': 'ball', 'rule': 'sensor'}, {'a': 'ball', 'b': 'foot', 'rule': 'solid'}],"
         " 'pair_rules': [{'a': 'net', 'b': 'crate', 'collide': false}, {'a': 'crate', 'b': 'ground', 'collide': "
         "false}]}}");
    EXPECT(crate_falls(peer));
    expect_within(
        CALL(peer, "layer.list", "{}"),
        "{'layers': [{'name': 'default', 'collides_with': ['default', 'debris']},"
        " {'name': 'debris', 'collides_with': ['default', 'ui']}, {'name': 'ui', 'collides_with': ['debris', 'ui']}]}");
    expect_within(CALL(peer, "contact_tag.list", "{}"), "{'next': null, 'rules': [{'a': 'ball', 'b': 'goal', 'rule': "
                                                        "'sensor'}, {'a': 'foot', 'b': 'foot', 'rule': 'ignore'}]}");
    EXPECT(count_at(CALL(peer, "pair.list", "{}"), "pairs") == 2);
    EXPECT(count_at(CALL(peer, "pair.list", "{'body': 'crate'}"), "pairs") == 2);
    Reply blocks = CALL(peer, "pair.list", "{'body': 'net'}");
    EXPECT(count_at(blocks, "pairs") == 1 && !value_at(blocks, "next"));
    EXPECT(number_at(blocks, "pairs.0.a") == body_number(peer, "main", "net", "id"));
    EXPECT(number_at(blocks, "pairs.0.b") == body_number(peer, "main", "crate", "id"));
    CALL(peer, "body.destroy", "{'body': 'net'}");
    CALL(peer, "pair.set", "{'a': 'ground', 'b': 'crate', 'collide': true}");
    expect_within(CALL(peer, "pair.list", "{}"), "{'pairs': [], 'next': null}");
    daemon_stop(&daemon);
}

TEST(a_bad_rule_is_refused_by_its_path_and_changes_nothing) {
    static const BadInput bad[] = {
        {"'layer_rules': [{'a': 'x', 'b': 'y'}]", "invalid", "layer_rules[0].collide"},
        {"'contact_tag_rules': [{'a': 'x', 'b': 'y', 'rule': 'ghost'}]", "invalid", "contact_tag_rules[0].rule"},
        {"'pair_rules': [{'a': 'new', 'b': 'new', 'collide': false}]", "invalid", "pair_rules[0].b"},
        {"'layer_rules': [{'a': 'x', 'b': 'y', 'collide': false}], 'contact_tag_rules': [{'a': 'x', 'b': 'y', 'rule': "
         "'ignore'}],"
         " 'pair_rules': [{'a': 'crate', 'b': 'ground', 'collide': false}, {'a': 'old', 'b': 'new', 'collide': false}]",
         "not_found", "pair_rules[1].a"},
    };
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    expect_refusals(peer, "world.load", "{'scene': {'bodies': [{'name': 'new'}], ", "}}", "scene.", bad, COUNT_OF(bad));
    REFUSED(peer, "invalid", "a", "contact_tag.set", "{'a': 1, 'b': 'y', 'rule': 'ignore'}");
    REFUSED(peer, "not_found", "body", "pair.list", "{'body': 'new'}");
    REFUSED(peer, "invalid", "offset", "pair.list", "{'body': 'crate', 'offset': 1}");
    daemon_stop(&daemon);
}

TEST(a_cosmetic_world_follows_its_parents_tag_rules_but_keeps_its_own) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "contact_tag.set", "{'world': 'fx', 'a': 'spark', 'b': 'glass', 'rule': 'sensor'}");
    CALL(peer, "contact_tag.set", "{'a': 'leaf', 'b': 'glass', 'rule': 'ignore'}");
    CALL(peer, "contact_tag.set", "{'a': 'glass', 'b': 'spark', 'rule': 'ignore'}");
    expect_within(
        CALL(peer, "contact_tag.list", "{'world': 'fx'}"),
        "{'rules': [{'a': 'spark', 'b': 'glass', 'rule': 'sensor'}, {'a': 'leaf', 'b': 'glass', 'rule': 'ignore'}]}");
    CALL(peer, "contact_tag.set", "{'a': 'leaf', 'b': 'glass', 'rule': 'solid'}");
    EXPECT(count_at(CALL(peer, "contact_tag.list", "{'world': 'fx'}"), "rules") == 1);
    daemon_stop(&daemon);
}

TEST(colliders_past_the_limit_on_pairs_pass_through_each_other) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    REFUSED(peer, "invalid", "max_pairs", "world.settings", "{'max_pairs': 0}");
    expect_within(CALL(peer, "world.settings", "{'max_pairs': 1}"), "{'max_pairs': 1}");
    EXPECT(!crate_falls(peer));
    CALL(peer, "body.create", "{'name': 'late', 'position': [5, 0.5, 0], 'shape': " CUBE "}");
    CALL(peer, "world.step", "{'ticks': 30}");
    EXPECT_NEAR(body_number(peer, "main", "late", "velocity.1"), -9.81 / 2, 1e-3);
    daemon_stop(&daemon);
}
