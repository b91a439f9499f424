// A bond is a link without rows: a soft body's hub is near another body, or attached to it. It joins their islands, and
// tells what passed between them. The soft stage renews in each tick those that still hold, so nothing keeps an index.
#pragma once

#include "daemon/base/graph.h"
#include "daemon/base/slots.h"
#include "daemon/physics/physics.h"

// The contacts of the last tick that pushed.
typedef struct {
    Position point; // these four are of the one that pushed hardest
    Vec3 normal;    // from a toward b
    float depth;
    uint32_t collider, surface; // b's, and its index within b
    Vec3 force;                 // on b, friction included: the mean over the tick
    float push;                 // N: the same along the normals, summed
    Vec3 velocity_before;       // of b against a, where they were closing fastest as the tick began
    uint32_t count;
} BondTouch;

// As a bond's `sensor`: it joins nothing, and says that b holds some of a's particles. It lasts while they do.
#define BOND_HOLDS (NONE - 1)

typedef struct Bond {
    uint64_t renewed; // the tick
    BondTouch touch;
    Vec3 force, torque; // on a rigid b in the last tick, from contacts and attachments
    float held;         // the share of those that the next rigid solve puts on it
    uint32_t a, b;      // a is a hub
    uint32_t sensor;    // NONE; or else the bond joins nothing, and says that a is in this collider of b's
} Bond;

typedef struct {
    Slots slots;
    Array(Bond) records;
    Graph graph;
} Bonds;

// NULL for none. Either body may be the bond's `a`.
Bond *bond_find(const World *world, uint32_t a, uint32_t b, uint32_t sensor);
// Makes the bond if there is none. If just one of the two is awake, it wakes the other. The first call in a tick clears
// `touch`. The pointer lasts until the next bond is made.
Bond *bond_renew(World *world, uint32_t hub, uint32_t other);
void bond_renew_sensing(World *world, uint32_t hub, uint32_t sensor);
// Enters a bond as it stands, and joins no islands.
Bond *bond_insert(World *world, Bond bond);
void bond_drop(World *world, uint32_t index);
// These spare those that hold. The first drops those of a hub's that this tick has not renewed.
void bonds_drop_stale(World *world, uint32_t hub);
void bonds_drop_of_body(World *world, uint32_t body);
// Wakes a body after the rigid solve, so that its island outlasts this tick.
void body_wake_late(World *world, uint32_t body);

// NOLINTBEGIN(bugprone-macro-parentheses): `end` is a name
// The ends of a body's bonds that join islands, and of those that hold.
#define EACH_BOND(end, world, body)                                                                                    \
    GRAPH_EACH(end, &(world)->bonds.graph, body)                                                                       \
        if ((world)->bonds.records.items[graph_edge(end)].sensor == NONE)
#define EACH_HOLD(end, world, body)                                                                                    \
    GRAPH_EACH(end, &(world)->bonds.graph, body)                                                                       \
        if ((world)->bonds.records.items[graph_edge(end)].sensor == BOND_HOLDS)
// NOLINTEND(bugprone-macro-parentheses)
