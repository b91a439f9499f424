// An island is a set of dynamic bodies that links join. It sleeps and wakes whole.
#pragma once

#include "daemon/base/sort.h"
#include "daemon/physics/physics.h"

// Links of one colour share no dynamic body, so they can be solved at once. Any link that finds no free colour takes
// SERIAL_COLOUR, whose links are solved one by one.
enum { COLOURS = 64, SERIAL_COLOUR = COLOURS };

// A colour's links are laid out in this order.
typedef enum {
    LINK_BALL_JOINT,    // holds two anchors together
    LINK_LIMITED_JOINT, // and has limits or locks on its turns
    LINK_DRIVEN_JOINT,  // and has friction, springs, motors or thresholds
    LINK_LOOSE_JOINT,   // has all of those on its slides too
    LINK_CONTACT_4,     // by their points
    LINK_CONTACT_3,
    LINK_CONTACT_2,
    LINK_CONTACT_1,
    LINK_WHEEL,
    LINK_KINDS
} LinkKind;

static inline bool is_contact_kind(uint32_t kind) {
    return kind >= LINK_CONTACT_4 && kind <= LINK_CONTACT_1;
}

// A contact, a joint or a wheel as the islands see it: a constraint on two bodies, at least one of them dynamic.
typedef struct {
    uint32_t a, b;
    uint32_t record; // the index of the contact, the joint or the wheel
    uint8_t colour, kind;
    bool a_is_dynamic;
    uint8_t b_is_dynamic : 1;
    uint8_t in_tree : 7; // a joint that is solved with others. It fills the byte, which is hashed
} Link;

// A link, kept in its record. While its island is awake, the world's awake_links hold a copy.
typedef struct {
    Link link;
    uint32_t awake; // that copy's index, or NONE
} LinkHome;

// Sweeps pass a load well enough between bodies that are closer in mass than this.
#define LOPSIDED_RATIO 16.0F

// An island's boost is a rung of a ladder. Its substeps double on the first, and again after every four.
enum { RUNGS_TO_DOUBLE = 4, TOP_RUNG = 3 * RUNGS_TO_DOUBLE };

// An island's links times its boost never pass this, which bounds what any one of them can add to a tick.
enum { MOST_BOOSTED_LINKS = 2048 };

typedef struct {
    uint64_t squared_sags; // of its links in the last tick
    uint8_t rung;
    uint8_t foreseen;        // the rung that its newest links call for
    uint16_t pressing, easy; // the ticks in a row that it has called for a higher rung, or a lower
} Boost;

typedef struct {
    uint32_t first_body, body_count, link_count;
    Boost boost;
    uint32_t awake;       // its index among the awake islands, or NONE
    bool cut;             // it has lost a link, and may be in pieces
    atomic_bool restless; // one of its bodies has moved too lately to sleep
} Island;

static inline uint32_t link_dynamic_body(const Link *link) {
    return link->a_is_dynamic ? link->a : link->b;
}

// Workers mark islands during a stage, and the marks are read only after its barrier. Looking first keeps a shared
// island's cache line from bouncing between cores.
static inline void island_mark_restless(Island *island) {
    if (!atomic_load_explicit(&island->restless, memory_order_relaxed))
        atomic_store_explicit(&island->restless, true, memory_order_relaxed);
}

// link.c

// Colours the link and joins its bodies' islands. If just one of them is awake, it wakes the other.
void link_add(World *world, LinkHome *home, LinkKind kind, uint32_t record, uint32_t a, uint32_t b);
void link_remove(World *world, LinkHome *home);
void link_set_awake(World *world, LinkHome *home, bool awake);
// These two go around a change of several links' colours.
void link_give_up_colour(World *world, const LinkHome *home);
void link_take_colour(World *world, LinkHome *home);
// In place of link_take_colour: it takes this one if that is free.
void link_ask_for_colour(World *world, LinkHome *home, uint8_t colour);
void link_set_in_tree(World *world, LinkHome *home, bool in_tree);
// Different links may be changed from different threads.
void link_set_kind(World *world, LinkHome *home, LinkKind kind);

// boost.c

// s: how far an unboosted link sags, for each m/s that its impulse would change its bodies' relative velocity by.
typedef struct {
    float contact, ground, joint;
    float substep; // unboosted
} Give;

// What a rung multiplies the substeps by, and the springs' frequencies.
static inline uint32_t boost_substeps(uint32_t rung) {
    return 1U << (rung + RUNGS_TO_DOUBLE - 1) / RUNGS_TO_DOUBLE;
}

float boost_stiffening(uint32_t rung);
// Call it with a link that is new to the island.
void boost_foresee(const World *world, Boost *boost, const Link *link);
Boost boost_merge(Boost a, Boost b);
// Takes note of the loads that these awake links have just borne. All of an island's are given to one thread.
void boost_weigh(World *world, const IndexArray *links, const Give *give);
// Call it once a tick. Returns the rung for this one.
uint32_t boost_review(const World *world, Island *island);

// assembly.c

// Call it when the body's joints, mass or solver order have changed.
void assembly_review(World *world, uint32_t body);
void assemblies_begin_tick(World *world, Stepper *stepper);
// Where a pair's contacts stand in the order of colouring.
Ranked order_of_pair(const World *world, uint32_t pair, uint64_t item);

// island.c

// A new one has no bodies, and is asleep.
uint32_t island_create(World *world);
void island_add_body(World *world, uint32_t island, uint32_t body);
// The body has no links. An island goes with its last body.
void island_remove_body(World *world, uint32_t body);
// Both are awake, or both asleep.
void islands_merge(World *world, uint32_t a, uint32_t b);
void island_list_awake(World *world, uint32_t island, bool awake);
// Gives each piece of each cut, awake island an island of its own. `roots` is scratch.
void islands_split(World *world, IndexArray *roots);

// sleep.c

// Lists or unlists one body as awake, with its pairs and, if it is dynamic, its links.
void body_list_awake(World *world, uint32_t body, bool awake);
// Wakes a dynamic body's island, and starts the body's time at rest anew. Other types are left alone.
void body_wake(World *world, uint32_t body);
void island_sleep(World *world, uint32_t island);
// Splits the islands that are due for it, and puts those at rest to sleep.
void islands_settle(World *world, IndexArray *scratch);

typedef enum {
    WAKE_ALL,
    WAKE_ALL_BUT_NEW, // spares bodies made since the last tick, so that a scene can start asleep in any order
} WakeScope;

// Wakes the bodies that are joined to this one, or have a collider near one of its own.
void body_wake_neighbours(World *world, uint32_t body, WakeScope scope);
// The same for those near one collider.
void collider_wake_neighbours(World *world, uint32_t collider, WakeScope scope);
// Wakes those on the given layers and, unless it is NONE, with the given tag; and if there are any, the collider's own.
void collider_wake_with(World *world, uint32_t collider, uint64_t layers, uint32_t tag);
void body_wake_in_scope(World *world, uint32_t body, WakeScope scope);
