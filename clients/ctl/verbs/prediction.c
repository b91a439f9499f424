// The verbs for prediction, which are the same for characters and vehicles.
#include "clients/ctl/verbs/tables.h"
#include "schemas/params_prediction.h"

// clang-format off
#define RIG OUT("rig", &type_reference, "A character or a vehicle.")
#define TO_FILE OUT("file", &type_text, "Where to write it, or - for standard output.")
#define FROM_FILE(verb) OUT("file", &type_text, "What `" verb "` wrote, or - for standard input.")

const Verb prediction_verbs[] = {
    {"rig state", .group = "Prediction", .summary = "Write a character's or a vehicle's state.",
     .examples = "rig state ann ann.state", .places = {{"rig", "NAME"}, {"file", "FILE"}}, OWN(RIG, TO_FILE),
     .run = rig_state_run, .show = rig_bytes_show},

    {"rig set-state", {"rig set_state"}, .summary = "Give it such a state.", .examples = "rig set-state ann ann.state",
     .places = {{"rig", "NAME"}, {"file", "FILE"}}, OWN(RIG, FROM_FILE("rig state")), .run = rig_set_state_run,
     .says = "Set the state of {rig}, which moved it {correction} m."},

    {"rig replay", .summary = "Take it through a tick for each input, while the world stays put.",
     .examples = "rig replay ann '[{\"velocity\": [2, 0, 0]}, {\"jump\": 3}]'\n"
                 "rig replay car '[{\"throttle\": 1}]' --ticks 60 --dry-run",
     .places = {{"rig", "NAME"}, {"inputs", "JSON"}},
     OWN(RIG, OUT("inputs", TYPE(.kind = KIND_ANY), "A list of what `character.move` or `vehicle.drive` takes."),
         OUT("ticks", INTEGER(0, MAX_REPLAY_INPUTS), "Go on for so many in all, with the inputs held."),
         OUT("from", &type_text, "A file that `rig state` wrote, to start from."),
         OUT("path", &type_boolean, "With --json, give its pose after each tick."),
         OUT("dry_run", &type_boolean, "Only answer, and leave it as it is.")),
     .run = rig_replay_run, .says = "{rig} {dry_run?would end|ends} at {position}."},

    {"rig export", .summary = "Write its definition and its state, for a player's machine.",
     .examples = "rig export ann ann.export", .places = {{"rig", "NAME"}, {"file", "FILE"}}, OWN(RIG, TO_FILE),
     .run = rig_export_run, .show = rig_bytes_show},

    {"rig predict", .summary = "Make a twin of it in a cosmetic world.",
     .examples = "rig predict character ann.export --world own", .places = {{"type", "TYPE"}, {"file", "FILE"}},
     OWN(OUT("type", TYPE(CHOICES("character", "vehicle")), "That of the rig."), FROM_FILE("rig export")),
     .run = rig_predict_run, .says = "Made the {type} {id}, in place of the parent's bodies {replaces}."},

    {0},
};
// clang-format on
