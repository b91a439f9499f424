// Links: what colours them, and how they join islands.
#include "daemon/physics/world/world.h"

static uint64_t colours_in_use(const World *world, const Link *link) {
    return (link->a_is_dynamic ? node_at(world, link->a)->colours : 0) |
           (link->b_is_dynamic ? node_at(world, link->b)->colours : 0);
}

// Contacts with what cannot yield take the last colours, so they are solved last and have the final say.
static uint8_t choose_colour(const World *world, const Link *link) {
    uint64_t unused = ~colours_in_use(world, link);
    if (unused == 0) return SERIAL_COLOUR;
    bool early = link->kind < LINK_CONTACT_4 || (link->a_is_dynamic && link->b_is_dynamic);
    return (uint8_t)(early ? __builtin_ctzll(unused) : COLOURS - 1 - __builtin_clzll(unused));
}

static void toggle_colour(World *world, const Link *link) {
    if (link->colour == SERIAL_COLOUR) return;
    if (link->a_is_dynamic) node_at(world, link->a)->colours ^= UINT64_C(1) << link->colour;
    if (link->b_is_dynamic) node_at(world, link->b)->colours ^= UINT64_C(1) << link->colour;
}

static Island *island_of_link(const World *world, const Link *link) {
    return island_at(world, node_at(world, link_dynamic_body(link))->island);
}

void link_add(World *world, LinkHome *home, LinkKind kind, uint32_t record, uint32_t a, uint32_t b) {
    Link link = {a, b, record, 0, (uint8_t)kind, body_is_dynamic(world, a), body_is_dynamic(world, b), false};
    *home = (LinkHome){link, NONE};
    link_take_colour(world, home);
    if (body_is_awake(world, a) != body_is_awake(world, b)) body_wake(world, body_is_awake(world, a) ? b : a);
    if (link.a_is_dynamic && link.b_is_dynamic)
        islands_merge(world, node_at(world, a)->island, node_at(world, b)->island);
    island_of_link(world, &link)->link_count++;
    if (kind >= LINK_CONTACT_4) boost_foresee(world, &island_of_link(world, &link)->boost, &link);
    link_set_awake(world, home, body_is_awake(world, link_dynamic_body(&link)));
}

void link_remove(World *world, LinkHome *home) {
    link_set_awake(world, home, false);
    link_give_up_colour(world, home);
    Island *island = island_of_link(world, &home->link);
    island->link_count--;
    island->cut |= home->link.a_is_dynamic && home->link.b_is_dynamic;
}

static LinkHome *home_of(const World *world, const Link *link) {
    if (link->kind == LINK_WHEEL) return &wheel_at(world, link->record)->home;
    return link->kind >= LINK_CONTACT_4 ? &contact_at(world, link->record)->home : &joint_at(world, link->record)->home;
}

void link_set_awake(World *world, LinkHome *home, bool awake) {
    if (awake == (home->awake != NONE)) return;
    if (awake) {
        home->awake = world->awake_links.count;
        array_push(&world->awake_links, home->link);
        return;
    }
    uint32_t index = home->awake;
    home_of(world, &world->awake_links.items[world->awake_links.count - 1])->awake = index;
    home->awake = NONE;
    array_remove(&world->awake_links, index);
}

void link_give_up_colour(World *world, const LinkHome *home) {
    toggle_colour(world, &home->link);
}

void link_take_colour(World *world, LinkHome *home) {
    link_ask_for_colour(world, home, SERIAL_COLOUR);
}

void link_ask_for_colour(World *world, LinkHome *home, uint8_t colour) {
    bool is_free = colour < COLOURS && !(colours_in_use(world, &home->link) >> colour & 1);
    home->link.colour = is_free ? colour : choose_colour(world, &home->link);
    toggle_colour(world, &home->link);
    if (home->awake != NONE) world->awake_links.items[home->awake].colour = home->link.colour;
}

void link_set_in_tree(World *world, LinkHome *home, bool in_tree) {
    home->link.in_tree = in_tree;
    if (home->awake != NONE) world->awake_links.items[home->awake].in_tree = in_tree;
}

void link_set_kind(World *world, LinkHome *home, LinkKind kind) {
    if (home->link.kind == kind) return;
    home->link.kind = (uint8_t)kind;
    if (home->awake != NONE) world->awake_links.items[home->awake].kind = (uint8_t)kind;
}
