#include "clients/c/atoll.h"
#include "tests/support/test.h"

#define TICK (1.0 / 60)
#define SPEED 6.0
#define FAR 20000.0

// One body that moves along x at SPEED. Its first particle goes with it, and its second draws away at 1 m/s.
typedef struct {
    AtollDrawn *drawn;
    AtollFrame frame;
    uint64_t id;
    double position[1][3];
    float rotation[1][4], velocity[1][3], spin[1][3], offsets[2][3];
    uint32_t flags;
    AtollParticles particles;
} Mover;

// `moment` is the tick of the motion: a cosmetic world's parent's.
static void publish(Mover *mover, uint64_t tick, uint64_t moment) {
    double time = (double)moment * TICK;
    mover->position[0][0] = FAR + SPEED * time;
    // The origin follows a body only in jumps.
    double origin = FAR + floor(SPEED * time);
    mover->particles = (AtollParticles){mover->id, 0, 2, {origin, 0, 0}, (const float(*)[3])mover->offsets};
    mover->offsets[0][0] = mover->offsets[1][0] = (float)(mover->position[0][0] - origin);
    mover->offsets[1][1] = (float)time;
    mover->frame = (AtollFrame){.sequence = mover->frame.sequence + 1,
                                .tick = tick,
                                .time = (double)tick * TICK,
                                .count = 1,
                                .id = &mover->id,
                                .position = (const double(*)[3])mover->position,
                                .rotation = (const float(*)[4])mover->rotation,
                                .velocity = (const float(*)[3])mover->velocity,
                                .angular_velocity = (const float(*)[3])mover->spin,
                                .flags = &mover->flags,
                                .parent_tick = moment,
                                .parent_time = time,
                                .soft_count = 1,
                                .soft = &mover->particles};
}

static Mover mover_create(void) {
    return (Mover){atoll_drawn_create(NULL), .id = 7, .rotation = {{0, 0, 0, 1}}, .velocity = {{SPEED, 0, 0}}};
}

static const AtollFrame *pose(Mover *mover, double now, const Mover *parent) {
    const AtollFrame *posed;
    EXPECT(atoll_drawn_pose_with(mover->drawn, &mover->frame, now, parent ? parent->drawn : NULL, &posed, NULL) ==
           ATOLL_OK);
    return posed;
}

static double first_particle(const AtollFrame *frame) {
    return frame->soft[0].origin[0] + frame->soft[0].offsets[0][0];
}

TEST(particles_are_drawn_at_the_moment_of_the_poses_but_not_across_a_teleport) {
    Mover mover = mover_create();
    int between = 0;
    for (uint64_t picture = 0; picture < 400; picture++) {
        mover.flags = picture / 4 == 50 ? ATOLL_TELEPORTED : 0;
        // An edit publishes a frame in the middle of each tick.
        if (picture % 2 == 0) publish(&mover, picture / 4, picture / 4);
        const AtollFrame *posed = pose(&mover, (double)picture * TICK / 4, NULL);
        double x = posed->position[0][0];
        EXPECT_NEAR(first_particle(posed), x, 1e-6);
        EXPECT_NEAR(posed->soft[0].offsets[1][1], fmin((x - FAR) / SPEED, mover.frame.time), 1e-6);
        EXPECT(!mover.flags || x >= mover.position[0][0]);
        between += x < mover.position[0][0];
    }
    EXPECT(between > 300);
    atoll_drawn_destroy(mover.drawn);
}
END_TEST

TEST_ROUNDS(a_cape_is_drawn_on_its_wearer_though_its_frames_come_late_or_early, 5) {
    Mover wearer = mover_create(), cape = mover_create();
    for (uint64_t picture = 400; picture < 800; picture++) {
        uint64_t tick = picture / 4, capes_tick = (picture + 1 - (uint64_t)_i) / 4;
        if (tick != wearer.frame.tick) publish(&wearer, tick, tick);
        if (capes_tick != cape.frame.parent_tick) publish(&cape, capes_tick - 90, capes_tick);
        double now = (double)picture * TICK / 4, x = pose(&wearer, now, NULL)->position[0][0];
        const AtollFrame *posed = pose(&cape, now, &wearer);
        if (picture > 420) EXPECT_NEAR(first_particle(posed), x, 1e-5);
    }
    // Left behind, it comes to rest where it is.
    const AtollFrame *posed = NULL;
    for (uint64_t tick = 200; tick < 260; tick++) {
        publish(&wearer, tick, tick);
        pose(&wearer, (double)tick * TICK, NULL);
        posed = pose(&cape, (double)tick * TICK, &wearer);
    }
    EXPECT_NEAR(first_particle(posed), cape.position[0][0], 1e-6);
    atoll_drawn_destroy(wearer.drawn);
    atoll_drawn_destroy(cape.drawn);
}
END_TEST
