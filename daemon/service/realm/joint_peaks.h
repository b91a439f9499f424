// The greatest loads that each watched joint has borne since its watcher last asked. They are no part of the world.
#pragma once

#include "daemon/base/map.h"
#include "daemon/physics/physics.h"

// Sizes, so none is negative.
typedef struct {
    float force, torque, tension, compression, shear, bending, torsion, break_share;
} LoadPeak;

typedef struct {
    JointId joint;
    LoadPeak peak;
} WatchedJoint;

typedef struct {
    uint64_t caller;
    bool authority;
    Array(WatchedJoint) joints;
    Map index_of_joint;
} JointWatcher;

// A zeroed JointPeaks is empty.
typedef struct {
    Array(JointWatcher) watchers;
} JointPeaks;

void load_peak_raise(LoadPeak *peak, const JointLoad *load);

// Finds the caller's, or adds an empty one. It lasts until one is added or forgotten.
JointWatcher *joint_peaks_watcher(JointPeaks *peaks, uint64_t caller, bool authority);
// Whether it may watch so many more. Those without authority share one allowance, so they cannot slow a tick much.
bool joint_peaks_have_room(JointPeaks *peaks, const World *world, const JointWatcher *watcher, uint32_t more);

// NULL if it does not watch the joint.
const LoadPeak *joint_watcher_find(const JointWatcher *watcher, JointId joint);
// Starts a watch, or starts it afresh.
void joint_watcher_restart(JointWatcher *watcher, JointId joint);
void joint_watcher_forget(JointWatcher *watcher, JointId joint);

// Call it after each tick. It also lets go of the joints that have gone.
void joint_peaks_update(JointPeaks *peaks, const World *world);
// The same after a restore, which starts every watch afresh.
void joint_peaks_restart(JointPeaks *peaks, const World *world);

void joint_peaks_forget_caller(JointPeaks *peaks, uint64_t caller);
void joint_peaks_free(JointPeaks *peaks);
