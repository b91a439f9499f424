// The verbs for changing bodies.
#include "clients/ctl/verbs/tables.h"

// clang-format off
const Verb body_verbs[] = {
    {"impulse", .group = "Changing bodies", .summary = "Strike a body.",
     .examples = "impulse crate 0 50 0\nimpulse crate -20 0 0 --point 0.5 1 0\nimpulse crate --angular 0 5 0",
     .places = {{"body", "BODY"}, {"impulse", "[X Y Z]"}}, .method = "body.impulse", .needs_change = true,
     .then = "body.get", .says = "Struck {body}, of {mass} kg: it moves at {velocity} m/s."},

    {"boost", .summary = "Add to a body's velocity, whatever its mass.", .examples = "boost crate 0 5 0",
     .places = {{"body", "BODY"}, {"velocity", "[X Y Z]"}}, .method = "body.add_velocity", .needs_change = true,
     .says = "Boosted {body}."},

    {"force", .summary = "Push a body for a time.", .examples = "force crate 100 0 0 --seconds 2",
     .places = {{"body", "BODY"}, {"force", "[X Y Z]"}}, .method = "body.force", .needs_change = true,
     .says = "Pushing {body}."},

    {"forces", .summary = "List the forces that a body holds, or end them.",
     .examples = "forces crate\nforces crate --clear",
     .places = {{"body", "BODY"}}, OWN(BODY, OUT("clear", &type_boolean, "End them all.")),
     .run = forces_run, .show = forces_show},

    {"teleport", .summary = "Put a body somewhere else at once.",
     .examples = "teleport crate 0 5 0\nteleport crate --rotation 0 1 0 1 --keep-velocity",
     .places = {{"body", "BODY"}, {"position", "[X Y Z]"}}, .method = "body.teleport", .needs_change = true,
     .then = "body.get", .says = "Teleported {body} to {position}."},

    {"move", .summary = "Carry a kinematic body somewhere.", .examples = "move lift 0 5 0 --seconds 2",
     .places = {{"body", "BODY"}, {"position", "[X Y Z]"}}, .method = "body.move_to",
     .says = "Moving {body} for {seconds} s."},

    {"follow", .summary = "Have a kinematic body follow another, or look at it.",
     .examples = "follow tray waiter\nfollow label ball --copy position --offset 0 1 0\nfollow turret --look-at bob.head",
     .places = {{"body", "BODY"}, {"leader", "[LEADER]"}}, .method = "body.follow", .needs_change = true,
     .show = follow_show},

    {"unfollow", .summary = "Stop a follower where it is.", .examples = "unfollow tray",
     .places = {{"body", "BODY"}}, .method = "body.unfollow", .says = "{body} follows nothing."},

    {"drop", .summary = "Let a body fall through a one-way platform.", .examples = "drop crate",
     .places = {{"body", "BODY"}}, .method = "body.drop_through", .show = drop_show},

    {"set", .summary = "Change any of a body's fields.",
     .examples = "set crate --mass 5 --layer props\nset crate --rotation-locks x,z --gravity-scale 0.5\n"
                 "set crate --rotation-locks none --unset mass\nset crate --lifetime 10 --expiry freeze",
     .places = {{"body", "BODY"}}, .method = "body.set", .needs_change = true,
     OWN(SHAPE), .run = set_run, .says = "Changed {body}."},

    {"sleep", .summary = "Put a body to sleep.", .examples = "sleep crate",
     .places = {{"body", "BODY"}}, OWN(BODY), .run = sleep_run, .says = "Put {body} to sleep."},

    {"wake", .summary = "Wake a body.", .examples = "wake crate",
     .places = {{"body", "BODY"}}, OWN(BODY), .run = wake_run, .says = "Woke {body}."},

    {"disable", .summary = "Take a body out of play, and keep it.", .examples = "disable crate",
     .places = {{"body", "BODY"}}, OWN(BODY), .run = disable_run, .says = "Disabled {body}."},

    {"enable", .summary = "Bring a disabled body back.", .examples = "enable crate",
     .places = {{"body", "BODY"}}, OWN(BODY), .run = enable_run, .says = "Enabled {body}."},

    {0},
};
// clang-format on
