#include "daemon/base/graph.h"
#include "daemon/base/lanes/vectors.h"
#include "daemon/base/slots.h"
#include "daemon/base/sort.h"
#include "daemon/base/turn.h"
#include "tests/support/test.h"

TEST(a_slot_is_reused_but_its_id_is_not) {
    Slots slots = {0};
    uint32_t index = slots_take(&slots);
    uint64_t first = slots_id(&slots, index);
    EXPECT(first == 1 && slots_hold_id(&slots, first) && !slots_hold_id(&slots, 0));
    slots_give_back(&slots, index);
    EXPECT(slots_take(&slots) == index && slots_id(&slots, index) != first && !slots_hold_id(&slots, first));
    slots_free(&slots);
}

TEST(a_slot_retires_before_its_ids_reach_two_to_the_53) {
    Slots slots = {0};
    uint32_t index = slots_take(&slots);
    slots.ages.items[index] = (2U << (53 - SLOT_BITS)) - 1;
    EXPECT(slots_id(&slots, index) >> 52 == 1);
    slots_give_back(&slots, index);
    EXPECT(slots_take(&slots) != index);
    slots_free(&slots);
}

TEST_ROUNDS(keys_are_sorted_and_none_is_lost, 6) {
    Random random = {(uint64_t)_i};
    KeyArray keys = {0}, scratch = {0};
    uint64_t sum = 0;
    for (int i = 0; i < _i * _i * _i * 10; i++) {
        uint64_t key = random_bits(&random) & 0x80f000ff000fff00U;
        array_push(&keys, key);
        sum += key;
    }
    sort_keys(&keys, &scratch);
    for (uint32_t i = 0; i < keys.count; i++) {
        EXPECT(i == 0 || keys.items[i - 1] <= keys.items[i]);
        sum -= keys.items[i];
    }
    EXPECT(sum == 0);
    array_free(&keys);
    array_free(&scratch);
}

TEST(a_graph_finds_each_edge_between_two_nodes) {
    Graph graph = {0};
    for (uint32_t edge = 0; edge < 12; edge++) graph_connect(&graph, edge, 9, edge % 4);
    graph_disconnect(&graph, 6);
    uint32_t seen = 0;
    GRAPH_EACH_BETWEEN(end, &graph, 2, 9) seen |= 1U << graph_edge(end);
    EXPECT(seen == (1U << 2 | 1U << 10));
    GRAPH_EACH(end, &graph, 9) graph_disconnect(&graph, graph_edge(end));
    EXPECT(graph_first(&graph, 9) == NONE && graph_first(&graph, 2) == NONE);
    graph_free(&graph);
}

TEST(turns_and_angles_agree_with_libm) {
    Random random = {3};
    for (int i = 0; i < 2000; i++) {
        float angle = random_between(&random, -3.14F, 3.14F), turns = (float)random_below(&random, 5) * 4 * PI;
        Quat q = quat_from_turn((Vec3){0, angle + turns, 0});
        EXPECT_NEAR(q.y, sin((double)(angle + turns) / 2), 1e-7);
        EXPECT_NEAR(q.w, cos((double)(angle + turns) / 2), 1e-7);
        EXPECT_NEAR(quat_to_turn(quat_from_turn((Vec3){angle, 0, 0})).x, angle, 1e-6);
        EXPECT_NEAR(wide_atan2(3 * sinf(angle), 3 * cosf(angle)), angle, 1e-6);
    }
}
