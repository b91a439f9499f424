// A busy world stays whole under a stream of random edits.
#include "daemon/base/map.h"
#include "tests/physics/lab.h"
#include "tests/worlds/edits.h"

// Every end has a beginning, and nothing is heard of a body before it is made or after it is gone.
static void expect_events_agree(const Lab *lab) {
    Map open = {0};
    for (const Event *event = lab->log->items; event < lab->log->items + lab->log->count; event++) {
        if (event->type == EVENT_JOINT_BREAK) continue;
        uint64_t a = event->touch.a, b = event->touch.b;
        EXPECT((map_get(&open, a) == NONE) == (event->type == EVENT_CREATED) && (b == 0 || map_get(&open, b) != NONE));
        if (event->type == EVENT_CREATED) map_set(&open, a, 0);
        if (event->type == EVENT_DESTROYED) {
            EXPECT(map_get(&open, a) == 0);
            map_remove(&open, a);
        }
        if (b == 0) continue;
        bool contact = event->type == EVENT_CONTACT_BEGIN || event->type == EVENT_CONTACT_END;
        uint32_t change = event->type == EVENT_CONTACT_BEGIN || event->type == EVENT_SENSOR_ENTER ? 1 : UINT32_MAX;
        uint64_t key = hash_mix(hash_mix(a) + 2 * b + contact);
        uint32_t count = (map_get(&open, key) == NONE ? 0 : map_get(&open, key)) + change;
        EXPECT(count != UINT32_MAX && (count <= 1 || !contact));
        map_set(&open, key, count);
        map_set(&open, a, map_get(&open, a) + change);
        map_set(&open, b, map_get(&open, b) + change);
    }
    EXPECT(lab_count(lab, EVENT_CONTACT_END) > 0 && lab_count(lab, EVENT_SENSOR_LEAVE) > 0);
    EXPECT(lab_count(lab, EVENT_NOT_FINITE) == 0);
    map_free(&open);
}

TEST_ROUNDS(random_edits_leave_the_world_whole, 6) {
    Lab lab = lab_open();
    Random random = {(uint64_t)_i};
    uint32_t first = build_for_edits(&lab, &random, false);
    for (int tick = 0; tick < 200; tick++) {
        for (uint32_t edits = random_below(&random, 6); edits > 0; edits--) edit_at_random(&lab, &random, first);
        audit_world(lab.world);
        lab_run(&lab, 1);
        audit_world(lab.world);
        audit_sensors(lab.world);
    }
    expect_events_agree(&lab);
    lab_close(&lab);
}
