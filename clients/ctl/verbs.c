// Every verb. Adding one that is a single call takes one entry here.
#include "clients/ctl/actions.h"
#include "clients/ctl/verb.h"
#include "schemas/tables.h"

#define OWN(...) .fields = ((const SchemaField[]){__VA_ARGS__, {.doc = NULL}})
#define BODIES(doc) OUT("bodies", LIST(&type_reference, MAX_BATCH_CALLS), doc)
#define BODY OUT("body", &type_reference, "A name or an id.")
#define ENTRIES(line) OUT("file", &type_text, "A line for each entry, " line "; or - for standard input.")

// clang-format off
#define SHAPE                                                                                                          \
    OUT("shape", TYPE(KIND_ANY, .or_name = true), "box, sphere, capsule, cylinder, a name from a scene, or JSON."),    \
    OUT("size", TYPE(KIND_VECTOR, .low = 2e-4, .high = 2e6, .unit = "m"), "A box's whole size. A new one has 1 1 1."), \
    OUT("radius", OUT_NUMBER("m"), "Of a sphere, a capsule or a cylinder. A new one has 0.5."),                        \
    OUT("half_height", OUT_NUMBER("m"), "From a capsule's or a cylinder's centre to a cap's. A new one has 0.5.")

#define PLACING                                                                                                        \
    OUT("at", &type_position, "Where both anchors are in the world. Left out, at the last body's origin."),            \
    OUT("axis", TYPE(.kind = KIND_DIRECTION), "Of a hinge, a slide or a twist, in the world. Left out, +X."),          \
    OUT("axis_y", TYPE(.kind = KIND_DIRECTION), "The frames' +Y in the world, which a hinge2 steers about.")
#define ONE_FIELD OUT("field", &type_text, "Print only this field's value.")
#define ONLY_OF_BODY OUT("body", &type_reference, "Only this body's. Left out, all.")

const Verb VERBS[] = {
    {"start", .group = "The daemon", .summary = "Start it in the background.",
     .details = "It returns once the daemon answers.",
     .examples = "start\nstart --paused --threads 2 --scene examples/yard.json",
     .places = {{"flags", "[FLAG...]"}}, .passes_flags = true, .patient = true,
     OWN(OUT("flags", LIST(&type_text, 0), "For the daemon; `atolld --help` lists them."),
         OUT("log", &type_text, "The file for its messages. Left out, the socket's path with .log added.")),
     .run = start_run, .says = "Started atolld {version}, pid {pid}, at {socket}\nIts log is {log}"},

    {"stop", .summary = "End it, and wait until it has gone.", .examples = "stop",
     .run = stop_run, .says = "Stopped atolld, pid {pid}."},

    {"status", .summary = "Show it and its worlds.", .examples = "status", .run = status_run, .show = status_show},

    {"metrics", .summary = "Print its figures and its worlds', as Prometheus text.", .examples = "metrics",
     .run = status_run, .show = metrics_show},

    {"load", .group = "Making things", .summary = "Add a scene, a model, a heightmap, a URDF robot or a .ragdoll file.",
     .details = "It is added whole or not at all. The flags are atoll-import's, and not for a scene.",
     .examples = "load examples/yard.json\nload level.obj --up z --scale 0.01\n"
                 "load chair.glb --as hulls --name chair.1 --position 0 1 0\n"
                 "load island.png --spacing 2 --height-range -10 120\n"
                 "load examples/arm.urdf --name left --position -1 0 0",
     .places = {{"file", "FILE"}}, .patient = true,
     OWN(OUT("file", &type_text, "A scene (- for standard input), or any file that atoll-import reads."),
         OUT("as", TYPE(CHOICES("mesh", "hull", "hulls")),
             "Its triangles; or a prop of one hull, or of one for each piece. Left out, mesh."),
         OUT("scale", NUMBER(1e-9, 1e9, NULL), "Metres for each unit of the file."),
         OUT("up", TYPE(CHOICES("y", "z")), "The axis that is up in the file. Left out, y; for a robot, z."),
         OUT("spacing", TYPE(KIND_PAIR, .low = 1e-4, .high = 1e6), "Between a heightmap's pixels. Left out, 1."),
         OUT("height_range", TYPE(KIND_INTERVAL, .low = -1e6, .high = 1e6),
             "The heights of its black and white. Left out, 0 255, or 0 65535 with 16 bits."),
         OUT("name", &type_name, "The body's or the ragdoll's; left out, the file's. A robot's links become NAME.LINK."),
         OUT("type", &schema_body_type, "Left out, hulls and a robot's root with mass are dynamic, and all else is static."),
         OUT("position", &type_position, "Where the file's origin goes."),
         OUT("rotation", &type_rotation, "How it is turned there. With either, a ragdoll is spawned as well as defined."),
         OUT("fixed", TYPE(CHOICES("keep", "merge")),
             "Whether a robot's links with mass on fixed joints stay bodies. Left out, keep.")),
     .run = load_run, .show = load_show},

    {"spawn", .summary = "Make a box, a sphere, a capsule or a cylinder.",
     .examples = "spawn box crate 0 5 0 --mass 10\nspawn box ground 0 -0.5 0 --size 40 1 40 --type static\n"
                 "spawn sphere 0 3 0 --radius 0.1 --count 200\n"
                 "spawn cylinder wheel 0 1 0 --half-height 0.1 --rotation 1 0 0 1 --lifetime 30 --contact-events",
     .places = {{"shape", "SHAPE"}, {"name", "[NAME]"}, {"position", "[X Y Z]"}}, .method = "body.create",
     .patient = true,
     OWN(SHAPE, OUT("count", INTEGER(1, 100000), "Stack this many, named NAME.1, NAME.2 and so on.")),
     .run = spawn_run, .show = spawn_show},

    {"spawn ragdoll", {"ragdoll create"}, .summary = "Make a ragdoll.",
     .examples = "spawn ragdoll bob 2 0 0\nspawn ragdoll ann 0 3 0 --enabled\nspawn ragdoll rex --definition dog --mode powered",
     .places = {{"name", "NAME"}, {"position", "[X Y Z]"}}, .method = "ragdoll.create",
     .run = spawn_ragdoll_run, .show = ragdoll_made_show},

    {"rm", {"remove", "destroy", "delete"}, .summary = "Remove bodies or ragdolls.",
     .details = "If one of them is not found, none is removed.", .examples = "rm crate\nrm bob 7 8",
     .places = {{"bodies", "BODY..."}}, OWN(BODIES("Bodies, or names of ragdolls.")),
     .run = rm_run, .says = "Removed {removed}."},

    {"ls", {"list"}, .group = "Looking", .summary = "List the bodies.", .examples = "ls\nls bob 'crate*'",
     .places = {{"patterns", "[PATTERN...]"}},
     OWN(OUT("patterns", LIST(&type_text, 0), "Names, with * and ? as in a shell. NAME also lists NAME.*.")),
     .run = ls_run, .show = ls_show},

    {"get", {"show"}, .summary = "Show a body or a ragdoll.", .examples = "get crate\nget crate position",
     .places = {{"body", "BODY"}, {"field", "[FIELD]"}},
     OWN(OUT("body", &type_reference, "A body, or the name of a ragdoll."),
         ONE_FIELD),
     .run = get_run, .show = get_show},

    {"frame", .summary = "Print the newest frame, from shared memory.", .examples = "frame\nframe --json",
     .places = {{"bodies", "[BODY...]"}}, OWN(BODIES("Left out, all.")), .run = frame_run, .prints = true},

    {"watch", .summary = "Follow the frames, until Ctrl-C.",
     .details = "With --json, each line is a frame.",
     .examples = "watch crate\nwatch --seconds 5\nwatch --json --every-frame",
     .places = {{"bodies", "[BODY...]"}},
     OWN(BODIES("Left out, it sums up the world."),
         OUT("rate", NUMBER(1e-3, 1e4, "Hz"), "The most frames to print in a second. Left out, 10."),
         OUT("every_frame", &type_boolean, "Print as many as it can keep up with."),
         OUT("count", INTEGER(1, 1e15), "End after this many frames."),
         OUT("seconds", NUMBER(1e-3, 1e9, "s"), "End after this long.")),
     .run = watch_run, .prints = true},

    {"events", .summary = "List what has happened, or follow it.",
     .details = "With --follow and --json, each line is an event.",
     .examples = "events\nevents crate --types contact_begin\nevents --follow --types sensor_enter,sensor_leave",
     .places = {{"body", "[BODY]"}}, .method = "events.subscribe",
     OWN(OUT("since", &type_count, "The number of the first. Left out, the oldest kept, or with --follow the next."),
         OUT("follow", &type_boolean, "Print them as they come, until Ctrl-C."),
         OUT("count", INTEGER(1, 1e15), "End after this many."),
         OUT("seconds", NUMBER(1e-3, 1e9, "s"), "Follow them for this long.")),
     .run = events_run, .prints = true},

    {"contacts", .summary = "List what a body touches.", .details = "Each normal points away from the body.",
     .examples = "contacts crate", .places = {{"body", "BODY"}}, OWN(BODY), .run = contacts_run, .show = contacts_show},

    {"touching", .summary = "Find whether two bodies touch.", .examples = "touching crate ground",
     .places = {{"a", "BODY"}, {"b", "BODY"}}, .method = "body.touching",
     .says = "{a} {touching?touches|does not touch} {b}."},

    {"peak", .summary = "Wait for a body's hardest knock.", .examples = "peak crate --seconds 3",
     .places = {{"body", "BODY"}},
     OWN(BODY, OUT("seconds", NUMBER(1e-3, 1e9, "s"), "How long to watch it. Left out, the last tick alone.")),
     .run = peak_run, .show = peak_show},

    {"velocity", .summary = "Find the velocity of a point that moves with a body.", .examples = "velocity gate 6.5 1 -4",
     .places = {{"body", "BODY"}, {"point", "X Y Z"}}, .method = "body.velocity_at",
     .says = "At {point}, {body} moves at {velocity} m/s."},

    {"support", .summary = "Find what a body stands on.", .examples = "support crate",
     .places = {{"body", "BODY"}}, .method = "body.standing_on", .show = support_show},

    {"sensed", .summary = "List the bodies in a body's sensors.", .examples = "sensed finish",
     .places = {{"body", "BODY"}}, OWN(BODY), .run = sensed_run, .show = sensed_show},

    {"ray", {"raycast"}, .group = "Searching", .summary = "Find what a ray hits.",
     .examples = "ray 0 10 0 0 -1 0\nray 0 1 0 1 0 0 --max-distance 20 --exclude crate,bob\n"
                 "ray 0 10 0 0 -1 0 --all --channel fire --types dynamic",
     .places = {{"origin", "X Y Z"}, {"direction", "DX DY DZ"}}, .method = "query.ray_all",
     OWN(OUT("all", &type_boolean, "List every hit in order, as --max-hits does, and not just the first."),
         OUT("any", &type_boolean, "Only say whether there is one.")),
     .run = ray_run, .show = ray_show},

    {"sweep", .summary = "Find the first thing that a moving shape hits.",
     .examples = "sweep sphere 0 10 0 0 -1 0 --radius 0.3\nsweep box 0 1 0 1 0 0 --size 1 2 1 --max-distance 5",
     .places = {{"shape", "SHAPE"}, {"origin", "X Y Z"}, {"direction", "DX DY DZ"}}, .method = "query.sweep",
     OWN(SHAPE), .run = sweep_run, .show = hit_show},

    {"overlap", .summary = "List what a shape overlaps.", .examples = "overlap sphere 0 1 0 --radius 5 --types dynamic",
     .places = {{"shape", "SHAPE"}, {"position", "X Y Z"}}, .method = "query.overlap",
     OWN(SHAPE), .run = overlap_run, .show = overlap_show},

    {"closest", .summary = "Find the nearest point on any body.", .examples = "closest 0 3 0 --exclude ground",
     .places = {{"position", "X Y Z"}}, .method = "query.closest", .show = closest_show},

    {"sight", .summary = "Find whether one body or point can see another.",
     .examples = "sight guard crate\nsight guard 3 1.5 0 --from 0 0.7 0 --channel view\nsight 0 1 0 5 1 0",
     .places = {{"ends", "FROM TO"}}, .method = "query.sight",
     OWN(OUT("ends", LIST(&type_reference, 0), "Each is a BODY or a point, X Y Z.")),
     .run = sight_run, .show = sight_show},

    {"rays", .summary = "Cast a batch of rays.", .examples = "rays scan.txt --max-distance 30 --exclude robot",
     .places = {{"file", "FILE"}}, .method = "query.rays", .supplied = {"origins", "directions", "columns"},
     OWN(ENTRIES("X Y Z DX DY DZ")), .run = rays_run, .show = batch_show},

    {"sweeps", .summary = "Sweep a shape along a batch of ways.", .examples = "sweeps sphere ways.txt --radius 0.3",
     .places = {{"shape", "SHAPE"}, {"file", "FILE"}}, .method = "query.sweeps",
     .supplied = {"origins", "directions", "columns"},
     OWN(SHAPE, ENTRIES("X Y Z DX DY DZ")), .run = sweeps_run, .show = batch_show},

    {"overlaps", .summary = "List what a shape overlaps at a batch of places.", .examples = "overlaps box places.txt",
     .places = {{"shape", "SHAPE"}, {"file", "FILE"}}, .method = "query.overlaps",
     .supplied = {"positions", "details", "columns"},
     OWN(SHAPE, ENTRIES("X Y Z")), .run = overlaps_run, .show = batch_show},

    {"sights", .summary = "List what hides a batch of lines of sight.", .examples = "sights lines.txt --channel view",
     .places = {{"file", "FILE"}}, .method = "query.sights", .supplied = {"from_points", "to_points", "columns"},
     OWN(ENTRIES("X Y Z X Y Z")), .run = sights_run, .show = batch_show},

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
         OUT("max_speed", OUT_NUMBER("m/s or rad/s"), "The fastest that it nears a target. A new motor has no limit."),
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

    {"ragdolls", {"ragdoll ls", "ragdoll list"}, .group = "Ragdolls", .summary = "List the ragdolls.",
     .details = "`spawn ragdoll` makes one, and `get` shows its bones.", .examples = "ragdolls",
     .run = ragdolls_run, .show = ragdolls_show},

    {"ragdoll", .summary = "Let a ragdoll fall, or hold its pose.",
     .details = "`spawn ragdoll` makes one.", .examples = "ragdoll bob on",
     .places = {{"ragdoll", "NAME"}, {"enabled", "on|off"}}, .method = "ragdoll.toggle",
     .says = "The ragdoll {ragdoll} is {enabled?on, and falls|off, and holds its pose}."},

    {"ragdoll set", .summary = "Change its mode, strengths or settings.",
     .examples = "ragdoll set bob powered\nragdoll set bob --root-strength 0 --bone-strengths head=0.1,chest=2",
     .places = {{"ragdoll", "NAME"}, {"mode", "[MODE]"}}, .method = "ragdoll.set", .needs_change = true,
     .says = "Changed the ragdoll {ragdoll}."},

    {"ragdoll pose", .summary = "Give it a pose, or a place, to follow.",
     .examples = "ragdoll pose bob 0 0 5 --seconds 3\nragdoll pose bob --bones head --rotations '[[0, 0.38, 0, 0.92]]'",
     .places = {{"ragdoll", "NAME"}, {"position", "[X Y Z]"}}, .method = "ragdoll.pose", .needs_change = true,
     .run = ragdoll_pose_run, .says = "Posed the ragdoll {ragdoll}."},

    {"ragdoll bend", .summary = "Turn one bone against its parent.",
     .examples = "ragdoll bend bob left_upper_arm 0 0 1.5 --seconds 1",
     .places = {{"ragdoll", "NAME"}, {"bone", "BONE"}, {"turn", "X Y Z"}},
     OWN(OUT("ragdoll", &type_reference, "The ragdoll."), OUT("bone", &type_reference, "A name or an index."),
         OUT("turn", VECTOR(100, "rad"), "A rotation vector, from the parent's frame."),
         OUT("seconds", NUMBER(0, 1e6, "s"), "To get there.")),
     .run = ragdoll_bend_run, .says = "Bent {bone} of {ragdoll}."},

    {"ragdoll impulse", .summary = "Hit it, or one of its bones.",
     .examples = "ragdoll impulse bob 0 60 200\nragdoll impulse bob 0 0 -30 --bone head",
     .places = {{"ragdoll", "NAME"}, {"impulse", "X Y Z"}}, .method = "ragdoll.impulse",
     .says = "Hit the ragdoll {ragdoll}."},

    {"ragdoll teleport", .summary = "Move it, or one of its bones, at once.",
     .examples = "ragdoll teleport bob 0 5 0\nragdoll teleport bob 0 5 0 --bone head --carry",
     .places = {{"ragdoll", "NAME"}, {"position", "[X Y Z]"}}, .method = "ragdoll.teleport", .needs_change = true,
     .says = "Teleported the ragdoll {ragdoll}."},

    {"ragdoll get-up", {"ragdoll get_up"}, .summary = "Stand it up, or say why it cannot.",
     .examples = "ragdoll get-up bob\nragdoll get-up bob --dry-run",
     .places = {{"ragdoll", "NAME"}}, .method = "ragdoll.get_up", .run = get_up_run,
     .says = "The ragdoll {ragdoll} {dry_run?could get|gets} up at {position}."},

    {"ragdoll spawn", .summary = "Make one after a body or a ragdoll.",
     .examples = "ragdoll spawn corpse --from-body player\n--world fx ragdoll spawn corpse --from-ragdoll bob",
     .places = {{"name", "NAME"}}, .method = "ragdoll.spawn", .show = ragdoll_made_show},

    {"ragdoll definitions", {"ragdoll definition"}, .summary = "List the definitions, or print one.",
     .details = "`load` adds them from a scene or a .ragdoll file.",
     .examples = "ragdoll definitions\nragdoll definitions human",
     .places = {{"name", "[NAME]"}}, OWN(OUT("name", &type_name, "The one to print, as JSON.")),
     .run = definitions_run, .show = definitions_show},

    {"colliders", {"collider ls", "collider list"}, .group = "Colliders and surfaces",
     .summary = "List a body's colliders.", .examples = "colliders crate",
     .places = {{"body", "BODY"}}, OWN(BODY), .run = colliders_run, .show = colliders_show},

    {"collider create", {"collider add"}, .summary = "Add a collider to a body.",
     .examples = "collider create crate sphere 0 1 0 --radius 0.2\ncollider create door box --size 3 2 3 --sensor",
     .places = {{"body", "BODY"}, {"shape", "SHAPE"}, {"position", "[X Y Z]"}}, .method = "collider.create",
     .patient = true, OWN(SHAPE), .run = collider_create_run, .says = "Added collider {collider} to {body}."},

    {"collider set", .summary = "Change any of a collider's fields, or its size.",
     .examples = "collider set belt --surface-velocity 2 0 0\ncollider set crate 1 --radius 0.4 --enabled off\n"
                 "collider set ledge --one-way 0 1 0 --channels physics,view --groups 0x3",
     .places = {{"body", "BODY"}, {"collider", "[INDEX]"}}, .method = "collider.set", .needs_change = true,
     .patient = true, OWN(SHAPE), .run = collider_set_run, .says = "Changed the collider of {body}."},

    {"collider rm", {"collider destroy"}, .summary = "Remove a collider.",
     .details = "The indices of the later ones go down by one.", .examples = "collider rm crate 1",
     .places = {{"body", "BODY"}, {"collider", "[INDEX]"}}, .method = "collider.destroy",
     .says = "Removed the collider from {body}."},

    {"surfaces", {"surface ls", "surface list"}, .summary = "List the surfaces.", .examples = "surfaces",
     .run = surfaces_run, .show = surfaces_show},

    {"surface create", {"surface add"}, .summary = "Define a surface.",
     .details = "`spawn`, `set` and `collider set` give it to a collider, with --surface.",
     .examples = "surface create ice --friction 0.02\nsurface create water --liquid --tags wet --properties drag=0.8",
     .places = {{"name", "NAME"}}, .method = "surface.create", .says = "Created the surface {name}."},

    {"surface set", .summary = "Change a surface, wherever it is.",
     .examples = "surface set grass --friction 0.9 --rolling-resistance 0.1",
     .places = {{"surface", "NAME"}}, .method = "surface.set", .needs_change = true,
     .says = "Changed the surface {surface}."},

    {"surface rm", {"surface destroy"}, .summary = "Remove a surface.",
     .examples = "surface rm ice\nsurface rm ice --replacement default",
     .places = {{"surface", "NAME"}}, .method = "surface.destroy", .says = "Removed the surface {surface}."},

    {"layers", .group = "What collides", .summary = "Show which layers collide.", .examples = "layers",
     .method = "layer.list", .show = layers_show},

    {"layer", .summary = "Say whether two layers collide.",
     .details = "`spawn` and `set` put a body on a layer, with --layer.", .examples = "layer props default off",
     .places = {{"a", "A"}, {"b", "B"}, {"collide", "on|off"}}, .method = "layer.set",
     .run = layer_run, .says = "The layers {a} and {b} {collide?collide|pass through each other}."},

    {"tags", .summary = "List the rules for contact tags.", .examples = "tags", .run = tags_run, .show = tags_show},

    {"tag", .summary = "Say what happens where two contact tags meet.",
     .details = "`collider set` gives a collider its tag, with --contact-tag.", .examples = "tag bullet foliage sensor",
     .places = {{"a", "A"}, {"b", "B"}, {"rule", "solid|sensor|ignore"}}, .method = "contact_tag.set",
     .says = "The rule for the contact tags {a} and {b} is {rule}."},

    {"pairs", .summary = "List the pairs of bodies that are kept from colliding.", .examples = "pairs\npairs crate",
     .places = {{"body", "[BODY]"}}, OWN(OUT("body", &type_reference, "Left out, all.")),
     .run = pairs_run, .show = pairs_show},

    {"pair", .summary = "Say whether two bodies collide.", .examples = "pair crate ground off",
     .places = {{"a", "BODY"}, {"b", "BODY"}, {"collide", "on|off"}}, .method = "pair.set",
     .says = "The bodies {a} and {b} {collide?may collide|pass through each other}."},

    {"pause", .group = "Time and worlds", .summary = "Stop the world's clock.", .examples = "pause",
     .method = "world.pause", .then = "world.state", .says = "Paused {world} at tick {tick}."},

    {"resume", .summary = "Start the world's clock.", .examples = "resume",
     .method = "world.resume", .then = "world.state", .says = "Resumed {world} at {tick_rate} Hz."},

    {"step", .summary = "Step a paused world.", .examples = "step\nstep 60",
     .places = {{"ticks", "[TICKS]"}}, .method = "world.step", .patient = true,
     .run = step_run, .says = "Stepped {world} to tick {tick}."},

    {"hash", .summary = "Print a hash of all simulated state.", .examples = "hash",
     .method = "world.hash", .says = "{hash} at tick {tick}"},

    {"settings", .summary = "Show the world's settings, or change them.",
     .examples = "settings\nsettings --gravity 0 -1.62 0 --sleep off",
     .method = "world.settings", .show = settings_show},

    {"authority", .summary = "Show the world's claim, grants and step hooks.", .examples = "authority",
     .method = "authority.get", .show = authority_show},

    {"input stop", .summary = "Stop held forces, moves, motors and poses.",
     .examples = "input stop crate\ninput stop --joints axle --rigs bob",
     .places = {{"bodies", "[BODY...]"}}, .method = "input.stop", .says = "Stopped their inputs."},

    {"queue", {"queue ls", "queue list"}, .summary = "List the commands that wait for their ticks.",
     .details = "--at-tick queues one.", .examples = "queue", .method = "queue.list", .show = queue_show},

    {"queue get", .summary = "Say what has become of a queued command.", .examples = "queue get 1",
     .places = {{"queued", "NUMBER"}}, .method = "queue.get", .show = queued_show},

    {"queue cancel", {"queue rm"}, .summary = "Take a command out of the queue.", .examples = "queue cancel 1",
     .places = {{"queued", "NUMBER"}}, .method = "queue.cancel", .says = "Cancelled command {queued}."},

    {"worlds", {"world ls", "world list"}, .summary = "List the worlds.", .examples = "worlds",
     .run = worlds_run, .show = worlds_show},

    {"world create", .summary = "Make an empty world.",
     .examples = "world create moon\nworld create debris --kind cosmetic --budget 2000\nworld create mirror --kind replica",
     .places = {{"name", "NAME"}}, .method = "world.create",
     .says = "Created the world {name}. Reach it with --world."},

    {"world rm", {"world destroy"}, .summary = "Destroy a world, and its cosmetic worlds.", .examples = "world rm moon",
     .places = {{"world", "NAME"}}, .method = "world.destroy", OWN(OUT("world", &type_text, "Any but main.")),
     .says = "Destroyed the world {world}."},

    {"snapshot take", .group = "Snapshots", .summary = "Keep a copy of the world in the daemon's memory.",
     .examples = "snapshot take start", .places = {{"name", "NAME"}}, .method = "snapshot.take",
     .says = "Took the snapshot {name} of {world}, at tick {tick}."},

    {"snapshot restore", .summary = "Put the world back as it was in a snapshot.", .examples = "snapshot restore start",
     .places = {{"name", "NAME"}}, .method = "snapshot.restore", .says = "Restored {world} to {name}, at tick {tick}."},

    {"snapshots", {"snapshot ls", "snapshot list"}, .summary = "List the world's snapshots.", .examples = "snapshots",
     .method = "snapshot.list", .show = snapshots_show},

    {"snapshot rm", {"snapshot drop"}, .summary = "Forget a snapshot.", .examples = "snapshot rm start",
     .places = {{"name", "NAME"}}, .method = "snapshot.drop", .says = "Dropped the snapshot {name}."},

    {"save", .summary = "Write the world to a snapshot file.", .details = "A file that is there is replaced whole or not at all.",
     .examples = "save yard.atoll", .places = {{"file", "FILE"}}, .patient = true,
     OWN(OUT("file", &type_text, "Where to write it."),
         OUT("snapshot", &type_name, "Write this snapshot, and not the world as it is.")),
     .run = save_run, .says = "Saved {world} to {file}, at tick {tick}."},

    {"restore", .summary = "Put the world back as it is in a snapshot file.",
     .details = "All that is in the world is replaced. It stays paused or running, as it is.",
     .examples = "restore yard.atoll\nrestore yard.atoll --snapshot start", .places = {{"file", "FILE"}}, .patient = true,
     OWN(OUT("file", &type_text, "What `save` wrote, or - for standard input."),
         OUT("snapshot", &type_name, "Keep it in the daemon's memory too, under this name.")),
     .run = restore_run, .show = restore_show},

    {"call", .group = "Everything else", .summary = "Call any method, and print its result as JSON.",
     .examples = "call body.get '{\"body\": \"crate\"}'\ncall batch - <calls.json",
     .places = {{"method", "METHOD"}, {"params", "[JSON]"}}, .patient = true,
     OWN(OUT("method", &type_text, "`atollctl help methods` lists them."),
         OUT("params", &type_text, "One object, or - to read it from standard input.")),
     .run = call_run, .prints = true},

    {"help", .summary = "Explain a verb or a method, or list `methods`.",
     .examples = "help spawn\nhelp methods\nhelp body.create", .places = {{"topic", "[VERB|METHOD]"}},
     OWN(OUT("topic", LIST(&type_text, 0), "Left out, it lists the verbs.")), .run = help_run, .prints = true},

    {NULL},
};
// clang-format on
