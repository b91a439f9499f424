// A team is one loop of the pool with a place for each member. Whoever gets the first place calls the roll.
#include "jobs/team.h"

#include "jobs/futex.h"
#include "jobs/spin.h"

#include <sched.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

// Long enough for a parked worker to wake.
#define ROLL_CALL (100 * CLOCK_MICROSECOND)
// A member that lags by more than this has probably lost its core.
#define PATIENCE (300 * CLOCK_MICROSECOND)
// A member looks for sleepers without a fence, which would stall it at every turn. So it can miss one, for this long.
#define LONGEST_SLEEP (500 * CLOCK_MICROSECOND)

enum { UNANSWERED, PRESENT, ABSENT };

typedef struct {
    // By place.
    alignas(APART) _Atomic uint32_t answer;
    uint32_t rank;

    // By rank. Only that member writes these, once the team has begun.
    alignas(APART) _Atomic uint32_t turn;
    _Atomic uint32_t yes_at[2]; // the turns of its last yes in an even vote and in an odd one
    _Atomic int core;
} Post;

struct Team {
    Pool *pool;
    TeamTask *task;
    void *context;
    bool waits_for_all;
    uint32_t places;
    _Atomic uint32_t size; // 0 until the roll has been called
    _Atomic uint32_t sleepers;
    Post posts[];
};

Team *team_create(Pool *pool) {
    size_t size = sizeof(Team) + pool_threads(pool) * sizeof(Post);
    Team *team = aligned_alloc(APART, size);
    if (!team) return NULL;
    memset(team, 0, size);
    team->pool = pool;
    return team;
}

void team_destroy(Team *team) {
    free(team);
}

void team_wait_for_all(Team *team) {
    team->waits_for_all = true;
}

static bool answer(Post *post, uint32_t given) {
    return atomic_compare_exchange_strong(&post->answer, &(uint32_t){UNANSWERED}, given);
}

static void call_roll(Team *team) {
    int64_t deadline = team->waits_for_all ? CLOCK_NEVER : clock_now() + ROLL_CALL;
    uint32_t size = 1;
    for (Post *post = team->posts + 1; post < team->posts + team->places; post++) {
        while (atomic_load(&post->answer) == UNANSWERED && clock_now() < deadline) spin_pause();
        if (!answer(post, ABSENT)) post->rank = size++;
    }
    atomic_store(&team->size, size);
}

static void take_place(void *context, uint32_t place, uint32_t end, uint32_t worker) {
    (void)end;
    Team *team = context;
    if (place == 0) {
        call_roll(team);
    } else if (!answer(&team->posts[place], PRESENT)) {
        return;
    }
    for (int spin = 0; atomic_load(&team->size) == 0; spin++) {
        spin_pause();
        if (spin > SPINS_PER_CLOCK_READ * SPINS_PER_CLOCK_READ) sched_yield();
    }
    team->task(team->context, &(Member){team, team->posts[place].rank, atomic_load(&team->size), worker, 0, 0});
}

void team_run(Team *team, uint32_t most, TeamTask *task, void *context) {
    team->task = task;
    team->context = context;
    team->places = most < pool_threads(team->pool) ? most : pool_threads(team->pool);
    // The pool's publishing of the loop orders these.
    atomic_store_explicit(&team->size, 0, memory_order_relaxed);
    for (Post *post = team->posts; post < team->posts + team->places; post++) *post = (Post){.core = -1};
    pool_for(team->pool, team->places, 1, take_place, team);
}

void member_reach(Member *member, uint32_t turn) {
    Post *post = &member->team->posts[member->rank];
    if (turn <= member->turn) return;
    member->turn = turn;
    atomic_store_explicit(&post->core, sched_getcpu(), memory_order_relaxed);
    atomic_store_explicit(&post->turn, turn, memory_order_release);
    if (atomic_load_explicit(&member->team->sleepers, memory_order_relaxed) > 0)
        futex_wake(&post->turn, FUTEX_EVERYONE);
}

static bool has_reached(Post *post, uint32_t turn) {
    return atomic_load_explicit(&post->turn, memory_order_acquire) >= turn;
}

// Spinning would keep such a member from running.
static bool laggard_shares_core(const Member *member, uint32_t turn) {
    int core = sched_getcpu();
    for (Post *post = member->team->posts; post < member->team->posts + member->size; post++)
        if (!has_reached(post, turn) && atomic_load_explicit(&post->core, memory_order_relaxed) == core) return true;
    return false;
}

static void await_post(const Member *member, Post *post, uint32_t turn) {
    for (Spin spin = {0}; spin.waited < PATIENCE;) {
        if (has_reached(post, turn)) return;
        if (spin_once(&spin) && laggard_shares_core(member, turn)) break;
    }
    atomic_fetch_add(&member->team->sleepers, 1);
    for (uint32_t seen; (seen = atomic_load(&post->turn)) < turn;)
        futex_wait(&post->turn, seen, clock_now() + LONGEST_SLEEP);
    atomic_fetch_sub(&member->team->sleepers, 1);
}

void member_await(Member *member, uint32_t turn) {
    member_reach(member, turn);
    for (uint32_t rank = 0; rank < member->size; rank++)
        if (rank != member->rank) await_post(member, &member->team->posts[rank], turn);
}

// No member can be two votes ahead of another, so two places are enough for its answers.
bool member_vote(Member *member, uint32_t turn, bool yes) {
    uint32_t side = member->votes++ % 2;
    Post *posts = member->team->posts;
    if (yes) atomic_store_explicit(&posts[member->rank].yes_at[side], turn, memory_order_relaxed);
    member_await(member, turn);
    for (uint32_t rank = 0; rank < member->size && !yes; rank++)
        yes = atomic_load_explicit(&posts[rank].yes_at[side], memory_order_relaxed) == turn;
    return yes;
}
