// The verbs for asking why.
#include "tests/ctl/fixture.h"

TEST(a_puzzled_user_gets_sentences) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl step 90 && atollctl why crate", "also resting: crate rests on ground, which bears 98.1 N.");
    EXPECT_SAYS("atollctl why crat", "no_such_body: there is no body \"crat\"; did you mean \"crate\"?");
    EXPECT_SAYS("atollctl why-not gate post", "joint: gate and post are joined by the joint hinge");
    EXPECT_SAYS("atollctl world create moon && atollctl --world moon spawn box rock && atollctl why-not crate rock",
                "other_world");
    EXPECT_FAILS("atollctl why-not crate rok", 1, "there is no body \"rok\"");
    EXPECT_SAYS("atollctl reasons", "mesh_back");
    EXPECT_SAYS("atollctl get gate --detail", "hinge  post");
    EXPECT_JSON(shell_json("atollctl get crate --detail --json"), "detail.island_bodies", "1");
    EXPECT_SAYS("atollctl state static_bodies", "3");
    EXPECT_SAYS(
        "atollctl draw line 0 0 0 0 5 0 --color 255 0 0 --seconds 99 && atollctl draw sphere 0 1 0 --seconds 99",
        "Drew a sphere");
    EXPECT(integer_at(CALL(daemon.peer, "debug.lines", "{'kinds': ['drawn']}"), "count") == 73);
    daemon_stop(&daemon);
}
