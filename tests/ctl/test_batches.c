// Batches of queries from a file, in examples/quarry.json.
#include "tests/ctl/fixture.h"

TEST(rays_are_read_as_people_write_them_and_listed_by_entry) {
    Daemon daemon = fixture_start_with("quarry.json");
    shell_write("scan.txt", "\xef\xbb\xbf# down, twice\r\n99,5,3, 0,-1,0\r\n\r\n14\t5 3  0 -2 0");
    EXPECT_SAYS("atollctl rays scan.txt", "1     3.000     9  default  14.000  2.000  3.000  0.000  1.000  0.000\n"
                                          "1 hit for 2 entries.");
    const json_t *result = shell_json("atollctl rays - --exclude ledge,jumper --json <scan.txt");
    EXPECT_JSON(result, "count", "2");
    EXPECT_JSON(result, "hits.0.surface", "'rock'");
    EXPECT_NEAR(json_number_at(result, "hits.0.distance"), 5, 1e-4);
    EXPECT_NEAR(json_number_at(shell_json("atollctl sweeps sphere scan.txt --radius 0.2 --json"), "hits.0.distance"),
                2.8, 1e-3);
    daemon_stop(&daemon);
}

TEST(only_hidden_lines_of_sight_are_listed) {
    Daemon daemon = fixture_start_with("quarry.json");
    shell_write("lines.txt", "14 5 3 14 4 3\n14 5 3 14 1 3\n14 5 3 14 9 3\n");
    const json_t *hits = json_at(shell_json("atollctl sights lines.txt --json"), "hits");
    EXPECT(json_array_size(hits) == 1);
    EXPECT_JSON(hits, "0.entry", "1");
    EXPECT_NEAR(json_number_at(hits, "0.point.1"), 2, 1e-4);
    daemon_stop(&daemon);
}

TEST(each_overlap_has_its_own_hits) {
    Daemon daemon = fixture_start_with("quarry.json");
    shell_write("places.txt", "99 9 9\n14 0.3 3\n14 2.4 3\n");
    const json_t *hits = json_at(shell_json("atollctl overlaps sphere places.txt --json"), "hits");
    EXPECT(json_array_size(hits) == 3);
    EXPECT_JSON(hits, "1.entry", "1");
    EXPECT_JSON(hits, "2.body", "9");
    EXPECT_NEAR(json_number_at(hits, "2.depth"), 0.1, 1e-3);
    EXPECT_SAYS("atollctl overlaps sphere places.txt --max-hits 1", "2 hits for 3 entries.\nThere are more");
    daemon_stop(&daemon);
}

TEST(a_bad_line_is_named) {
    Daemon daemon = fixture_start_with("quarry.json");
    EXPECT_FAILS("printf '0 0 0 1 0 0\\n\\n0 0 0 1 0\\n' | atollctl rays -", 1, "line 3: must be 6 numbers");
    EXPECT_FAILS("echo 0 0 0 1 0 0 7 | atollctl rays -", 1, "line 1: must be 6 numbers");
    EXPECT_FAILS("echo 0 nan 0 | atollctl overlaps box -", 1, "line 1: must be 3 numbers");
    EXPECT_FAILS("atollctl rays /dev/null", 1, "it has no line of X Y Z DX DY DZ");
    EXPECT_FAILS("atollctl rays gone.txt", 1, "gone.txt: No such file");
    daemon_stop(&daemon);
}
