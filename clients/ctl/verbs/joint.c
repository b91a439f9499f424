// The verbs for joints and drives.
#include "clients/ctl/verbs/tables.h"

// clang-format off
#define PLACING                                                                                                        \
    OUT("at", &type_position, "Where both anchors are in the world. Left out, at the last body's origin."),            \
    OUT("axis", TYPE(.kind = KIND_DIRECTION), "Of a hinge, a slide or a twist, in the world. Left out, +X."),          \
    OUT("axis_y", TYPE(.kind = KIND_DIRECTION), "The frames' +Y in the world, which a hinge2 steers about.")
#define ONLY_OF_BODY OUT("body", &type_reference, "Only this body's. Left out, all.")

const Verb joint_verbs[] = {
    {"joints", {"joint ls", "joint list"}, .group = "Joints and drives", .summary = "List the joints.",
     .examples = "joints\njoints gate", .places = {{"body", "[BODY]"}}, OWN(ONLY_OF_BODY),
     .run = joints_run, .show = joints_show},

    {"joint create", {"joint add"}, .summary = "Join two bodies, or one to the world.",
     .details = "Without anchors or frames, it joins them as they stand, and every angle and travel starts at zero.",
     .examples = "joint create hinge post door --name hinge --at 0.5 1 0 --axis 0 1 0 --limit 0 2 --friction 3\n"
                 "joint create slider lift --axis 0 1 0 --motor velocity=0.5,max_force=2000\n"
                 "joint create distance lamp --mode rope --anchor-b 0 5 0 --break-force 400\n"
                 "joint create generic car wheel --axes turn_x.limit=free,slide_y.limit=-0.2:0.1",
     .places = {{"type", "TYPE"}, {"a", "A"}, {"b", "[B]"}}, .method = "joint.create", OWN(PLACING),
     .run = joint_create_run, .show = joint_create_show},

    {"joint get", {"joint show"}, .summary = "Show a joint, its axes and its load.",
     .examples = "joint get hinge\njoint get hinge angle", .places = {{"joint", "JOINT"}, {"field", "[FIELD]"}},
     .method = "joint.get", OWN(ONE_FIELD), .run = joint_get_run, .show = joint_get_show},

    {"joint set", .summary = "Change a joint.",
     .examples = "joint set hinge --limit -1 1 --spring stiffness=20,damping=5\njoint set hinge --limit free --unset motor",
     .places = {{"joint", "JOINT"}}, .method = "joint.set", .needs_change = true, .says = "Changed the joint {joint}."},

    {"joint rm", {"joint destroy"}, .summary = "Remove joints.", .details = "If one is not found, none is removed.",
     .examples = "joint rm hinge 7", .places = {{"joints", "JOINT..."}},
     OWN(OUT("joints", LIST(&type_reference, MAX_BATCH_CALLS), "Names or ids.")),
     .run = joint_rm_run, .says = "Removed {removed}."},

    {"motor", {"joint motor"}, .summary = "Run a joint's motor, or show it.",
     .details = "The flags choose its mode, and it keeps the numbers that they leave out.",
     .examples = "motor wheel --velocity 6 --max-force 200\nmotor hinge --target 1.2 --max-speed 0.5\nmotor hinge off\n"
                 "motor front --axis turn_y --target 0.3 --stiffness 900 --damping 60",
     .places = {{"joint", "JOINT"}, {"mode", "[MODE]"}},
     OWN(OUT("joint", &type_reference, "A name or an id."),
         OUT("mode", &schema_motor_mode, "off, velocity, position or spring."),
         OUT("axis", &schema_axis_name, "Left out, the joint's main axis."),
         OUT("velocity", &schema_motor_velocity, "The rate to reach."),
         OUT("target", &schema_motor_target, "The position to reach."),
         OUT("max_force", &schema_effort, "The most that it gives. A new motor has no limit."),
         OUT("max_speed", OUT_NUMBER("m/s or rad/s"), "The fastest that it nears a target. A new motor has 8 rad/s or 20 m/s."),
         OUT("stiffness", OUT_NUMBER("N/m or N·m/rad"), "It pulls toward the target as a spring does."),
         OUT("damping", OUT_NUMBER("N·s/m or N·m·s/rad"), "Of that spring.")),
     .run = motor_run, .show = motor_show},

    {"loads", {"joint loads"}, .summary = "List what the joints bear.",
     .details = "Each load is along or across the member, and tension is positive.",
     .examples = "loads\nloads gate --seconds 5", .places = {{"body", "[BODY]"}},
     OWN(ONLY_OF_BODY, OUT("seconds", NUMBER(1e-3, 1e9, "s"), "Watch them for this long, and list their peaks.")),
     .run = loads_run, .show = loads_show},

    {"drives", {"drive ls", "drive list"}, .summary = "List the drives.", .examples = "drives",
     .places = {{"body", "[BODY]"}}, OWN(ONLY_OF_BODY), .run = drives_run, .show = drives_show},

    {"drive create", {"drive add"}, .summary = "Drive a body toward another, or toward a place.",
     .details = "Without anchors or frames, it holds them as they stand.",
     .examples = "drive create crate --name grip --anchor-b 0 3 0 --linear max_speed=2,strength=500\n"
                 "drive create deck truck --angular spring=400,damping=20",
     .places = {{"a", "A"}, {"b", "[B]"}}, .method = "drive.create", OWN(PLACING),
     .run = drive_create_run, .show = joint_create_show},

    {"drive get", {"drive show"}, .summary = "Show a drive, its error and its effort.", .examples = "drive get grip",
     .places = {{"drive", "DRIVE"}, {"field", "[FIELD]"}}, .method = "drive.get", OWN(ONE_FIELD),
     .run = drive_get_run, .show = drive_get_show},

    {"drive set", .summary = "Change a drive, or move its frames.",
     .examples = "drive set grip --anchor-b 2 3 0\ndrive set grip --linear mode=disabled --angular strength=60:0:60",
     .places = {{"drive", "DRIVE"}}, .method = "drive.set", .needs_change = true, .says = "Changed the drive {drive}."},

    {"drive rm", {"drive destroy"}, .summary = "Remove drives.", .details = "If one is not found, none is removed.",
     .examples = "drive rm grip", .places = {{"drives", "DRIVE..."}},
     OWN(OUT("drives", LIST(&type_reference, MAX_BATCH_CALLS), "Names or ids.")),
     .run = drive_rm_run, .says = "Removed {removed}."},

    {0},
};
// clang-format on
