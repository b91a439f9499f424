// The verbs for characters.
#include "clients/ctl/verbs/tables.h"

// clang-format off
const Verb character_verbs[] = {
    {"characters", {"character ls", "character list"}, .group = "Characters", .summary = "List the characters.",
     .details = "`spawn character` makes one, and `get` shows where it stands.", .examples = "characters",
     .run = characters_run, .show = characters_show},

    {"character move", {"walk"}, .summary = "Set it walking, turn it, or have it jump or crouch.",
     .examples = "character move ann 1.4 0 0\ncharacter move ann --jump 2.6\ncharacter move ann 0 0 0 --crouch",
     .places = {{"character", "NAME"}, {"velocity", "[X Y Z]"}}, .method = "character.move", .needs_change = true,
     .says = "Steered the character {character}."},

    {"character set", .summary = "Change its settings.",
     .examples = "character set ann --acceleration 12 --damage-preset dayz_1.30",
     .places = {{"character", "NAME"}}, .method = "character.set", .needs_change = true,
     .says = "Changed the character {character}."},

    {"character teleport", .summary = "Move it at once.", .examples = "character teleport ann 0 5 0",
     .places = {{"character", "NAME"}, {"position", "[X Y Z]"}}, .method = "character.teleport", .needs_change = true,
     .says = "Teleported the character {character}."},

    {"character seat", .summary = "Seat it on a body.", .examples = "character seat ann cart 0 0.5 0",
     .places = {{"character", "NAME"}, {"body", "BODY"}, {"position", "[X Y Z]"}}, .method = "character.seat",
     .says = "Seated the character {character} on {body}."},

    {"character unseat", .summary = "Let it off its seat.", .examples = "character unseat ann",
     .places = {{"character", "NAME"}, {"position", "[X Y Z]"}}, .method = "character.unseat",
     .says = "Let the character {character} off at {position}."},

    {"character collapse", .summary = "Swap it for its ragdoll.", .examples = "character collapse ann 0 60 200",
     .places = {{"character", "NAME"}, {"impulse", "[X Y Z]"}}, .method = "character.collapse",
     .says = "The character {character} has collapsed."},

    {"character get-up", {"character get_up"}, .summary = "Swap it back, or say why it cannot.",
     .examples = "character get-up ann\ncharacter get-up ann --force",
     .places = {{"character", "NAME"}}, .method = "character.get_up", .run = character_get_up_run,
     .says = "The character {character} {dry_run?could get|gets} up at {position}."},

    {"character test-place", {"character test_place"}, .summary = "Say whether it would fit at a place.",
     .examples = "character test-place ann 4 0 2",
     .places = {{"character", "NAME"}, {"position", "[X Y Z]"}}, .method = "character.test_place",
     .show = test_place_show},

    {"character test-move", {"character test_move"}, .summary = "Say how far it would get.",
     .examples = "character test-move ann 3 0 0",
     .places = {{"character", "NAME"}, {"motion", "X Y Z"}}, .method = "character.test_move", .show = test_move_show},

    {0},
};
// clang-format on
