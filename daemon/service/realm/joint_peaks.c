#include "daemon/service/realm/joint_peaks.h"

#include "schemas/params_joint.h"

void load_peak_raise(LoadPeak *peak, const JointLoad *load) {
    peak->force = float_max(peak->force, vec_length(load->force));
    peak->torque = float_max(peak->torque, vec_length(load->torque));
    peak->tension = float_max(peak->tension, load->axial);
    peak->compression = float_max(peak->compression, 0 - load->axial);
    peak->shear = float_max(peak->shear, load->shear);
    peak->bending = float_max(peak->bending, load->bending);
    peak->torsion = float_max(peak->torsion, float_max(load->torsion, 0 - load->torsion));
    peak->break_share = float_max(peak->break_share, load->break_share);
}

JointWatcher *joint_peaks_watcher(JointPeaks *peaks, uint64_t caller, bool authority) {
    uint32_t index = 0;
    while (index < peaks->watchers.count && peaks->watchers.items[index].caller != caller) index++;
    if (index == peaks->watchers.count) array_push(&peaks->watchers, (JointWatcher){.caller = caller});
    // A connection's role can have gone down since it last asked.
    peaks->watchers.items[index].authority = authority;
    return &peaks->watchers.items[index];
}

const LoadPeak *joint_watcher_find(const JointWatcher *watcher, JointId joint) {
    uint32_t index = map_get(&watcher->index_of_joint, joint);
    return index == NONE ? NULL : &watcher->joints.items[index].peak;
}

void joint_watcher_restart(JointWatcher *watcher, JointId joint) {
    uint32_t index = map_get(&watcher->index_of_joint, joint);
    if (index != NONE) {
        watcher->joints.items[index].peak = (LoadPeak){0};
        return;
    }
    map_set(&watcher->index_of_joint, joint, watcher->joints.count);
    array_push(&watcher->joints, (WatchedJoint){.joint = joint});
}

void joint_watcher_forget(JointWatcher *watcher, JointId joint) {
    uint32_t index = map_get(&watcher->index_of_joint, joint);
    if (index == NONE) return;
    map_set(&watcher->index_of_joint, watcher->joints.items[watcher->joints.count - 1].joint, index);
    map_remove(&watcher->index_of_joint, joint);
    array_remove(&watcher->joints, index);
}

static void drop_gone(JointWatcher *watcher, const World *world) {
    for (uint32_t i = watcher->joints.count; i-- > 0;)
        if (!joint_exists(world, watcher->joints.items[i].joint))
            joint_watcher_forget(watcher, watcher->joints.items[i].joint);
}

static bool fits(const JointPeaks *peaks, const JointWatcher *watcher, uint64_t count) {
    if (watcher->authority) return count + watcher->joints.count <= MAX_WATCHED_JOINTS;
    for (uint32_t i = 0; i < peaks->watchers.count; i++)
        if (!peaks->watchers.items[i].authority) count += peaks->watchers.items[i].joints.count;
    return count <= MAX_JOINTS_WATCHED_WITHOUT_AUTHORITY;
}

bool joint_peaks_have_room(JointPeaks *peaks, const World *world, const JointWatcher *watcher, uint32_t more) {
    if (more == 0 || fits(peaks, watcher, more)) return true;
    for (uint32_t i = 0; i < peaks->watchers.count; i++) drop_gone(&peaks->watchers.items[i], world);
    return fits(peaks, watcher, more);
}

void joint_peaks_update(JointPeaks *peaks, const World *world) {
    for (uint32_t w = 0; w < peaks->watchers.count; w++) {
        JointWatcher *watcher = &peaks->watchers.items[w];
        drop_gone(watcher, world);
        for (uint32_t i = 0; i < watcher->joints.count; i++) {
            JointLoad load = joint_load(world, watcher->joints.items[i].joint);
            load_peak_raise(&watcher->joints.items[i].peak, &load);
        }
    }
}

void joint_peaks_restart(JointPeaks *peaks, const World *world) {
    for (uint32_t w = 0; w < peaks->watchers.count; w++) {
        JointWatcher *watcher = &peaks->watchers.items[w];
        drop_gone(watcher, world);
        for (uint32_t i = 0; i < watcher->joints.count; i++) watcher->joints.items[i].peak = (LoadPeak){0};
    }
}

static void remove_watcher(JointPeaks *peaks, uint32_t index) {
    array_free(&peaks->watchers.items[index].joints);
    map_free(&peaks->watchers.items[index].index_of_joint);
    array_remove(&peaks->watchers, index);
}

void joint_peaks_forget_caller(JointPeaks *peaks, uint64_t caller) {
    for (uint32_t i = peaks->watchers.count; i-- > 0;)
        if (peaks->watchers.items[i].caller == caller) remove_watcher(peaks, i);
}

void joint_peaks_free(JointPeaks *peaks) {
    while (peaks->watchers.count > 0) remove_watcher(peaks, 0);
    array_free(&peaks->watchers);
}
