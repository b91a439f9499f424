#include "jobs/team.h"
#include "tests/support/test.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { MOST_MEMBERS = 8, ROUNDS = 200 };

static const uint32_t SIZES[] = {2, 3, MOST_MEMBERS};

static void run_whole_team(uint32_t size, TeamTask *task, void *context) {
    Pool *pool = pool_create(size);
    Team *team = team_create(pool);
    team_wait_for_all(team);
    team_run(team, size, task, context);
    team_destroy(team);
    pool_destroy(pool);
}

// Now and then, for long enough that the others go to sleep.
static void dawdle(Random *random) {
    if (random_below(random, 200) == 0) usleep(600);
}

typedef struct {
    uint32_t log[ROUNDS * MOST_MEMBERS], count;
} Relay;

// Each turn is one member's, who says at once that nobody need wait for it before its next.
static void take_turns(void *context, Member *member) {
    Relay *relay = context;
    Random random = {member->rank};
    for (uint32_t turn = member->rank; turn < ROUNDS * member->size; turn += member->size) {
        member_await(member, turn);
        dawdle(&random);
        relay->log[relay->count++] = turn;
        member_reach(member, turn + member->size);
        member_reach(member, turn);
    }
}

static void expect_turns_in_order(uint32_t size) {
    Relay relay = {0};
    run_whole_team(size, take_turns, &relay);
    EXPECT(relay.count == ROUNDS * size);
    for (uint32_t i = 0; i < relay.count; i++) EXPECT(relay.log[i] == i);
}

TEST_ROUNDS(turns_order_writes, 3) {
    expect_turns_in_order(SIZES[_i]);
}

TEST(a_team_can_share_one_core) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    expect_turns_in_order(4);
}

// All draw the same ballots: a bit for each who says yes.
static void hold_votes(void *context, Member *member) {
    (void)context;
    Random ballots = {7}, own = {member->rank};
    for (uint32_t round = 0, turn = 0; round < 2 * ROUNDS; round++) {
        uint32_t ayes = (1U << random_below(&ballots, member->size)) * random_below(&ballots, 1 + (round % 3 > 0));
        if (round % 7 < 2) ayes = 1;
        turn += 1 + random_below(&ballots, 3);
        dawdle(&own);
        EXPECT(member_vote(member, turn, ayes >> member->rank & 1) == (ayes != 0));
    }
}

TEST_ROUNDS(one_yes_carries_a_vote_and_no_other, 3) {
    run_whole_team(SIZES[_i], hold_votes, NULL);
}

typedef struct {
    _Atomic uint32_t ranks, workers; // a bit for each
    uint32_t sizes[MOST_MEMBERS];
} Roll;

static void sign_in(void *context, Member *member) {
    Roll *roll = context;
    EXPECT(member->rank < member->size && member->size <= MOST_MEMBERS);
    EXPECT(!(atomic_fetch_or(&roll->ranks, 1U << member->rank) >> member->rank & 1));
    EXPECT(!(atomic_fetch_or(&roll->workers, 1U << member->worker) >> member->worker & 1));
    roll->sizes[member->rank] = member->size;
    member_await(member, 1);
    for (uint32_t rank = 0; rank < member->size; rank++) EXPECT(roll->sizes[rank] == member->size);
}

static uint32_t count_members(Team *team, uint32_t most) {
    Roll roll = {0};
    team_run(team, most, sign_in, &roll);
    EXPECT(roll.sizes[0] >= 1 && roll.sizes[0] <= most && roll.ranks == (1U << roll.sizes[0]) - 1);
    return roll.sizes[0];
}

TEST_ROUNDS(whoever_turns_up_gets_a_rank_of_their_own, 3) {
    Pool *pool = pool_create(SIZES[_i]);
    Team *team = team_create(pool);
    Random random = {1};
    for (int round = 0; round < ROUNDS; round++) {
        count_members(team, 1 + random_below(&random, MOST_MEMBERS));
        if (round % 20 == 0) usleep(1000); // long enough for workers to park
    }
    team_wait_for_all(team);
    for (uint32_t most = 1; most <= MOST_MEMBERS; most++)
        EXPECT(count_members(team, most) == (most < SIZES[_i] ? most : SIZES[_i]));
    team_destroy(team);
    pool_destroy(pool);
}

// A signal's handler is given no context.
static _Atomic uint32_t held;
static atomic_bool released;

static void hold(int number) {
    (void)number;
    held++;
    while (!released) usleep(100);
}

static void note_thread(void *threads, Member *member) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    ((pthread_t *)threads)[member->worker] = pthread_self();
}

TEST(an_absent_worker_is_not_waited_for) {
    Pool *pool = pool_create(4);
    Team *everyone = team_create(pool), *team = team_create(pool);
    pthread_t threads[4];
    team_wait_for_all(everyone);
    team_run(everyone, 4, note_thread, threads);
    EXPECT(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = hold}, NULL) == 0);
    for (uint32_t absent = 1; absent < 4; absent++) {
        EXPECT(pthread_kill(threads[absent], SIGUSR1) == 0);
        while (held < absent) usleep(100);
        for (int round = 0; round < 20; round++) EXPECT(count_members(team, 4) <= 4 - absent);
    }
    released = true;
    EXPECT(count_members(everyone, 4) == 4);
    team_destroy(everyone);
    team_destroy(team);
    pool_destroy(pool);
}
