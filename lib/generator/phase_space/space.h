/* A phase space as flat data. The headers of this folder are one source for the CPU and for CUDA.
 * All but this one need BGME_KERNEL to be defined first. Sets of legs have bit l for leg l. */
#ifndef BGME_GENERATOR_SPACE_H
#define BGME_GENERATOR_SPACE_H

#include <bgme/bgme.h>
#include <stdbool.h>

enum {
    BGME_MAX_NODES = 2 * BGME_MAX_LEGS,
    BGME_MAX_POLES = 2, /* Z and Higgs */
    BGME_MAX_PEAKS = 128,
    BGME_NO_PEAK = BGME_MAX_PEAKS,
    BGME_MAX_STEPS = 72,
    BGME_MAX_CLUES = 6, /* That a step leaves; see draft.h. */
    BGME_VARIANTS = 2,  /* Of its question. */
    BGME_MAX_RIVALS = 32
};

typedef struct bgme_pole {
    int pdg;
    double mass, width;
} bgme_pole;

typedef enum bgme_peak_kind {
    BGME_S_CHANNEL, /* Outgoing legs whose mass has a resonance, or is often small. */
    BGME_T_CHANNEL, /* One beam and outgoing legs, whose momentum transfer is often small. */
    BGME_FREE_JET   /* A jet that is not part of any other peak. */
} bgme_peak_kind;

/* The propagators of one set of legs, as far as they make the integrand large. */
typedef struct bgme_peak {
    bgme_peak_kind kind;
    uint32_t legs;
    int n_poles;
    bgme_pole poles[BGME_MAX_POLES];
    bool is_light;     /* It has a light propagator, as every t-channel peak does. */
    double light_mass; /* The mass of that. */
    double floor;      /* In GeV^2: |p^2 - light_mass^2| seldom is smaller. */
    uint32_t bosons;   /* The gluons and photons that may be soft within it. */
} bgme_peak;

/* What a node's polar angle is measured from, in its rest frame. The first two are what is left of
 * either beam after the nodes above have split their first children off it. */
typedef enum bgme_axis { BGME_FIRST_BEAM, BGME_SECOND_BEAM, BGME_Z_AXIS, BGME_PARENT } bgme_axis;

/* A leg, or a set of outgoing legs that splits in two. */
typedef struct bgme_splitting {
    uint32_t legs;
    int parent, child[2];
    int peak;    /* That its mass follows. */
    int ends[2]; /* With a beam for the axis, the peaks where either child runs along it. */
    bgme_axis axis;
    bool resonates; /* Its peak has a pole. */
    double min_mass, max_mass;
    double pt_cut;   /* Of a leg: the least pT that the cuts allow. */
    double pt_scale; /* Its t-channel poles level off below this pT. */
} bgme_splitting;

typedef enum bgme_channel_step_kind {
    BGME_MASS_SHAPE, /* These four are about a node, */
    BGME_MASS,
    BGME_POLAR_ANGLE,
    BGME_AZIMUTH,
    BGME_JET_FLAVOUR, /* these five about a jet, */
    BGME_JET_PT,
    BGME_JET_SECTOR,
    BGME_JET_DISTANCE,
    BGME_JET_AZIMUTH,
    BGME_RAPIDITY, /* and these about the system. */
    BGME_RECOIL,
    BGME_RAMBO_MASS,
    BGME_RAMBO
} bgme_channel_step_kind;

/* Turns at most one random number into a part of the event. */
typedef struct bgme_channel_step {
    uint8_t kind, subject;
} bgme_channel_step;

/* One way to build an event: jets in falling order of pT, and a system that takes their recoil and
 * splits as a tree. Where the system would have too few members, the hardest jets join it. */
typedef struct bgme_channel {
    int subprocess;
    int n_nodes; /* The legs, then children before parents. */
    int root;
    bgme_splitting nodes[BGME_MAX_NODES];
    int n_jets, n_system_jets;
    int jets[BGME_MAX_LEGS]; /* Their legs. They are made there, and dealt out at the end. */
    int n_steps;
    bgme_channel_step steps[BGME_MAX_STEPS];
} bgme_channel;

/* A resonance of a decay chain, and a propagator of the same species that holds it. */
typedef struct bgme_rivals {
    uint32_t inner, outer;
    double mass;
} bgme_rivals;

/* The cuts, as they apply to the legs of one subprocess. Equal ones are equal bytewise. */
typedef struct bgme_cuts {
    double pt_min[BGME_MAX_LEGS], eta_max[BGME_MAX_LEGS];
    struct bgme_pair_cuts {
        double dr_min, mass_min, mass_max;
    } pairs[BGME_MAX_LEGS][BGME_MAX_LEGS];
    double missing_pt_min, heavy_pt_min;
    double kt_min, kt_radius; /* With a radius of 0, kT is Durham's. */
    double isolation_radius, isolation_share, isolation_power;
    uint32_t neutrinos, heavy, kt_partons, photons, partons;
    int n_rivals;
    bgme_rivals rivals[BGME_MAX_RIVALS];
} bgme_cuts;

/* What phase space, cuts and scales need to know of a subprocess. */
typedef struct bgme_externals {
    int n_legs;
    int pdg[BGME_MAX_LEGS];
    double mass[BGME_MAX_LEGS];
    double threshold; /* No collision of less energy passes the cuts. */
    bgme_cuts cuts;
    /* What is made before any decay of a chain. `heavy` and `coloured` have a bit for each. */
    int n_products;
    uint32_t products[BGME_MAX_LEGS], coloured;
    int index; /* Of the subprocess, in the handle. */
    int first_partons, n_partons;
    int first_channel, n_channels, first_peak, n_peaks;
} bgme_externals;

typedef struct bgme_space {
    int n_incoming;
    bool is_hadron[2];
    double beams[2][4]; /* For a decay, the particle at rest and nothing. */
    double sqrt_s;
    double light_scale; /* A mass or pT below this is small. */
    int n_externals, n_channels, n_peaks;
    int max_legs, max_steps;
    bgme_externals *externals;
    bgme_channel *channels;
    bgme_peak *peaks;
} bgme_space;

#endif
