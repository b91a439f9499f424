// The verbs for vehicles.
#include "clients/ctl/verbs/tables.h"

// clang-format off
const Verb vehicle_verbs[] = {
    {"vehicles", {"vehicle ls", "vehicle list"}, .group = "Vehicles", .summary = "List the vehicles.",
     .details = "`spawn vehicle` makes one, and `get` shows its wheels.", .examples = "vehicles",
     .run = vehicles_run, .show = vehicles_show},

    {"vehicle drive", .summary = "Work its throttle, steering, brakes or gear.",
     .details = "Each holds until it is changed.",
     .examples = "vehicle drive car --throttle 0.5 --steering -0.2\nvehicle drive car --throttle 0 --handbrake 1",
     .places = {{"vehicle", "NAME"}}, .method = "vehicle.drive", .needs_change = true,
     .says = "Changed the inputs of {vehicle}."},

    {"vehicle set", .summary = "Tune it, or its wheels.",
     .examples = "vehicle set car --differential locked\nvehicle set car --every-wheel '{\"cast\": \"shape\"}'",
     .places = {{"vehicle", "NAME"}}, .method = "vehicle.set", .needs_change = true,
     .says = "Changed the vehicle {vehicle}."},

    {"vehicle definition", .summary = "Print its wheels and its tuning, as JSON.", .examples = "vehicle definition car",
     .places = {{"vehicle", "NAME"}}, .method = "vehicle.definition", .show = vehicle_definition_show},

    {"vehicle teleport", .summary = "Move it at once, or put it back on its wheels.",
     .examples = "vehicle teleport car 0 1 0\nvehicle teleport car --upright",
     .places = {{"vehicle", "NAME"}, {"position", "[X Y Z]"}}, .method = "vehicle.teleport", .needs_change = true,
     .says = "Teleported the vehicle {vehicle}."},

    {"vehicle detach", .summary = "Take a wheel off.", .examples = "vehicle detach car front_left",
     .places = {{"vehicle", "NAME"}, {"wheel", "WHEEL"}}, .method = "vehicle.detach_wheel",
     .says = "Took the wheel {wheel} off {vehicle}."},

    {"vehicle attach", .summary = "Put a wheel back.", .examples = "vehicle attach car front_left",
     .places = {{"vehicle", "NAME"}, {"wheel", "WHEEL"}}, .method = "vehicle.attach_wheel",
     .says = "Put the wheel {wheel} back on {vehicle}."},

    {0},
};
// clang-format on
