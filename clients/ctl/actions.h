// The `run` and `show` of the verbs that are more than one call and one sentence. Each file has one subject.
#pragma once

#include "clients/ctl/session.h"

// daemon.c
Datum start_run(Session *session, Datum arguments);
Datum stop_run(Session *session, Datum arguments);
Datum status_run(Session *session, Datum arguments);
void status_show(Session *session, Datum arguments, Datum result);
void metrics_show(Session *session, Datum arguments, Datum result);

// worlds.c
Datum worlds_run(Session *session, Datum arguments);
void worlds_show(Session *session, Datum arguments, Datum result);
void settings_show(Session *session, Datum arguments, Datum result);
Datum step_run(Session *session, Datum arguments);
Datum call_run(Session *session, Datum arguments);

// authority.c
void authority_show(Session *session, Datum arguments, Datum result);
void queue_show(Session *session, Datum arguments, Datum result);
void queued_show(Session *session, Datum arguments, Datum result);

// load.c
bool load_is_scene(const char *path);
// The shape that atoll-import makes of a model, given these flags.
Datum load_mesh(Session *session, const char *path, Datum flags);
Datum load_run(Session *session, Datum arguments);
void load_show(Session *session, Datum arguments, Datum result);

// spawn.c
Datum spawn_run(Session *session, Datum arguments);
void spawn_show(Session *session, Datum arguments, Datum result);
Datum spawn_ragdoll_run(Session *session, Datum arguments);
Datum spawn_character_run(Session *session, Datum arguments);

// bodies.c
Datum ls_run(Session *session, Datum arguments);
void ls_show(Session *session, Datum arguments, Datum result);
Datum get_run(Session *session, Datum arguments);
void get_show(Session *session, Datum arguments, Datum result);
Datum set_run(Session *session, Datum arguments);
Datum sleep_run(Session *session, Datum arguments);
Datum wake_run(Session *session, Datum arguments);
Datum disable_run(Session *session, Datum arguments);
Datum enable_run(Session *session, Datum arguments);
Datum rm_run(Session *session, Datum arguments);
Datum forces_run(Session *session, Datum arguments);
void forces_show(Session *session, Datum arguments, Datum result);
void follow_show(Session *session, Datum arguments, Datum result);
void drop_show(Session *session, Datum arguments, Datum result);

// colliders.c
Datum colliders_run(Session *session, Datum arguments);
void colliders_show(Session *session, Datum arguments, Datum result);
Datum collider_create_run(Session *session, Datum arguments);
Datum collider_set_run(Session *session, Datum arguments);

// joints.c
Datum joint_create_run(Session *session, Datum arguments);
Datum drive_create_run(Session *session, Datum arguments);
void joint_create_show(Session *session, Datum arguments, Datum result);
Datum motor_run(Session *session, Datum arguments);
Datum joint_rm_run(Session *session, Datum arguments);
Datum drive_rm_run(Session *session, Datum arguments);

// joint_tables.c
Datum joints_run(Session *session, Datum arguments);
void joints_show(Session *session, Datum arguments, Datum result);
Datum drives_run(Session *session, Datum arguments);
void drives_show(Session *session, Datum arguments, Datum result);
Datum joint_get_run(Session *session, Datum arguments);
void joint_get_show(Session *session, Datum arguments, Datum result);
Datum drive_get_run(Session *session, Datum arguments);
void drive_get_show(Session *session, Datum arguments, Datum result);
void motor_show(Session *session, Datum arguments, Datum result);

// loads.c
Datum loads_run(Session *session, Datum arguments);
void loads_show(Session *session, Datum arguments, Datum result);

// surfaces.c
Datum surfaces_run(Session *session, Datum arguments);
void surfaces_show(Session *session, Datum arguments, Datum result);

// filters.c
Datum layer_run(Session *session, Datum arguments);
void layers_show(Session *session, Datum arguments, Datum result);
Datum tags_run(Session *session, Datum arguments);
void tags_show(Session *session, Datum arguments, Datum result);
Datum pairs_run(Session *session, Datum arguments);
void pairs_show(Session *session, Datum arguments, Datum result);

// queries.c
Datum ray_run(Session *session, Datum arguments);
void ray_show(Session *session, Datum arguments, Datum result);
Datum sweep_run(Session *session, Datum arguments);
void hit_show(Session *session, Datum arguments, Datum result);
Datum overlap_run(Session *session, Datum arguments);
void overlap_show(Session *session, Datum arguments, Datum result);
void closest_show(Session *session, Datum arguments, Datum result);
Datum sight_run(Session *session, Datum arguments);
void sight_show(Session *session, Datum arguments, Datum result);

// batches.c
Datum rays_run(Session *session, Datum arguments);
Datum sweeps_run(Session *session, Datum arguments);
Datum sights_run(Session *session, Datum arguments);
Datum overlaps_run(Session *session, Datum arguments);
void batch_show(Session *session, Datum arguments, Datum result);

// touches.c
Datum contacts_run(Session *session, Datum arguments);
void contacts_show(Session *session, Datum arguments, Datum result);
Datum peak_run(Session *session, Datum arguments);
void peak_show(Session *session, Datum arguments, Datum result);
void support_show(Session *session, Datum arguments, Datum result);
Datum sensed_run(Session *session, Datum arguments);
void sensed_show(Session *session, Datum arguments, Datum result);

// why.c
void why_show(Session *session, Datum arguments, Datum result);
Datum why_not_run(Session *session, Datum arguments);
void reasons_show(Session *session, Datum arguments, Datum result);
Datum state_run(Session *session, Datum arguments);
void state_show(Session *session, Datum arguments, Datum result);
Datum draw_run(Session *session, Datum arguments);
void detail_show(Session *session, Datum detail);

// deltas.c
// Bytes in a file, or for the path - in a pipe. Writing them puts their `size` in the result.
void check_bytes_output(Session *session, const char *path, const char *what, const char *hint);
void write_bytes_file(Session *session, const char *path, Datum bytes, Datum *result);
Datum read_bytes_file(Session *session, const char *path);
Datum delta_run(Session *session, Datum arguments);
void delta_show(Session *session, Datum arguments, Datum result);
Datum apply_run(Session *session, Datum arguments);
void apply_show(Session *session, Datum arguments, Datum result);

// events.c
Datum events_run(Session *session, Datum arguments);

// frames.c
Datum frame_run(Session *session, Datum arguments);
Datum watch_run(Session *session, Datum arguments);

// help.c
Datum help_run(Session *session, Datum arguments);
// Ends the run with the verb that these words may have meant.
_Noreturn void help_refuse_verb(Session *session, char *const *words, int count);

// characters.c
Datum characters_run(Session *session, Datum arguments);
void characters_show(Session *session, Datum arguments, Datum result);
Datum character_get_up_run(Session *session, Datum arguments);
void test_place_show(Session *session, Datum arguments, Datum result);
void test_move_show(Session *session, Datum arguments, Datum result);

// skateboards.c
Datum skateboards_run(Session *session, Datum arguments);
void skateboards_show(Session *session, Datum arguments, Datum result);
Datum skateboard_jump_run(Session *session, Datum arguments);
void skateboard_show(Session *session, Datum board);

// softs.c
Datum spawn_rope_run(Session *session, Datum arguments);
Datum spawn_cloth_run(Session *session, Datum arguments);
Datum spawn_soft_run(Session *session, Datum arguments);
void soft_made_show(Session *session, Datum arguments, Datum result);
Datum softs_run(Session *session, Datum arguments);
void softs_show(Session *session, Datum arguments, Datum result);
Datum soft_get_run(Session *session, Datum arguments);
void soft_get_show(Session *session, Datum arguments, Datum result);
Datum soft_particles_run(Session *session, Datum arguments);
void soft_particles_show(Session *session, Datum arguments, Datum result);
Datum soft_pins_run(Session *session, Datum arguments);
void soft_pins_show(Session *session, Datum arguments, Datum result);
Datum soft_move_pins_run(Session *session, Datum arguments);
Datum soft_attachments_run(Session *session, Datum arguments);
void soft_attachments_show(Session *session, Datum arguments, Datum result);
Datum soft_topology_run(Session *session, Datum arguments);
void soft_topology_show(Session *session, Datum arguments, Datum result);

// vehicles.c
Datum vehicles_run(Session *session, Datum arguments);
void vehicles_show(Session *session, Datum arguments, Datum result);
void wheels_show(Session *session, Datum vehicle);
void vehicle_definition_show(Session *session, Datum arguments, Datum result);

// prediction.c
Datum rig_state_run(Session *session, Datum arguments);
Datum rig_export_run(Session *session, Datum arguments);
void rig_bytes_show(Session *session, Datum arguments, Datum result);
Datum rig_set_state_run(Session *session, Datum arguments);
Datum rig_replay_run(Session *session, Datum arguments);
Datum rig_predict_run(Session *session, Datum arguments);

// ragdolls.c
// Calls the `get_up` of a type of rig, and fails if it is not allowed.
Datum get_up_or_fail(Session *session, const char *noun, Datum arguments);
void ragdoll_made_show(Session *session, Datum arguments, Datum result);
Datum ragdolls_run(Session *session, Datum arguments);
void ragdolls_show(Session *session, Datum arguments, Datum result);
void bones_show(Session *session, Datum ragdoll);
Datum ragdoll_pose_run(Session *session, Datum arguments);
Datum ragdoll_bend_run(Session *session, Datum arguments);
Datum get_up_run(Session *session, Datum arguments);
Datum definitions_run(Session *session, Datum arguments);
void definitions_show(Session *session, Datum arguments, Datum result);

// recordings.c
Datum record_run(Session *session, Datum arguments);
void record_show(Session *session, Datum arguments, Datum result);
Datum replay_run(Session *session, Datum arguments);
void replay_show(Session *session, Datum arguments, Datum result);

// snapshot_files.c
// A name for a snapshot that is needed only for a moment, as params.
Datum passing_snapshot(Session *session);
void restore_and_drop(Session *session, Datum name);
Datum save_run(Session *session, Datum arguments);
Datum restore_run(Session *session, Datum arguments);
void restore_show(Session *session, Datum arguments, Datum result);

// snapshots.c
void snapshots_show(Session *session, Datum arguments, Datum result);
