// Small seeded worlds that between them reach every part of the engine and the rigs.
#pragma once

#include "daemon/rigs/ragdoll/ragdoll.h"
#include "tests/support/random.h"
#include "tests/worlds/boards.h"
#include "tests/worlds/cars.h"
#include "tests/worlds/lab.h"
#include "tests/worlds/troupe.h"

// Ticks. A sample that is not edited is stirred up this often, and so never comes to rest for good.
enum { SAMPLE_PERIOD = 90 };

typedef struct Trial Trial;

typedef struct {
    const char *name;
    void (*build)(Trial *trial);
    void (*stir)(Trial *trial, uint32_t phase); // before each tick, with the tick's place in the period
    uint32_t ticks;                             // that it takes to show all that it has
    bool edited;                                // stirring makes and destroys things
} Sample;

// The last has no name.
extern const Sample SAMPLES[];

// One run of a sample.
struct Trial {
    const Sample *sample;
    Lab lab;
    Random random;
    uint32_t first_loose; // edits leave alone the bodies in slots below this
    Array(BodyState) starts;
    Array(Ragdoll) ragdolls;
    Array(Vehicle) cars;
    Array(ParkBoard) boards;
    Troupe troupe;
};

Trial trial_open(const Sample *sample, uint32_t threads, Simd simd);
void trial_close(Trial *trial);
// A tick is one of each of these.
void trial_stir(Trial *trial);
void trial_step(Trial *trial);
// The same, around a step that the caller takes.
void trial_before_step(Trial *trial);
void trial_after_step(Trial *trial);

typedef Array(uint64_t) Hashes;

// One for each tick: of the world, its rigs, its events, and the answers to queries of every kind.
Hashes sample_hashes(const Sample *sample, uint32_t threads, Simd simd);
