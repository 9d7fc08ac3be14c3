/* A phase space as flat data. The headers of this folder are one source for the CPU and for CUDA,
 * where a thread makes a point. All but this one need BGME_KERNEL to be defined first. */
#ifndef BGME_GENERATOR_SPACE_H
#define BGME_GENERATOR_SPACE_H

#include <bgme/bgme.h>
#include <stdbool.h>

enum {
    BGME_MAX_NODES = 2 * BGME_MAX_LEGS,
    BGME_MAX_POLES = 2,  /* Z and Higgs */
    BGME_GRID_BINS = 64, /* A power of two. */
    BGME_UNUSED_BIN = 255
};

/* The grid dimensions of a channel: the system's, then each inner node's, then each jet's.
 * Every point counts in the first bin of BGME_DIM_WHOLE, which so tallies the channel itself. */
enum { BGME_DIM_WHOLE, BGME_DIM_RAPIDITY, BGME_DIM_RAMBO_MASS, BGME_SYSTEM_DIMS };
enum { BGME_DIM_SHAPE, BGME_DIM_CONTINUUM, BGME_DIM_PEAK, BGME_DIM_ANGLE, BGME_NODE_DIMS };
enum {
    BGME_DIM_LEG,
    BGME_DIM_PT,
    BGME_DIM_EMITTER,
    BGME_DIM_Y,
    BGME_DIM_PHI,
    BGME_DIM_DR,
    BGME_DIM_DR_ANGLE,
    BGME_JET_DIMS
};

typedef struct bgme_pole {
    int pdg;
    double mass, width;
} bgme_pole;

/* A leg, or a set of outgoing legs that splits in two. */
typedef struct bgme_splitting {
    uint32_t legs;
    int child[2];
    int n_poles;
    bgme_pole poles[BGME_MAX_POLES];
    double min_mass, max_mass;
    double pt_scale; /* Below this pT, the splitting's t-channel poles are cut off; 0 if flat. */
} bgme_splitting;

/* One way to build an event: jets in falling order of pT, and a system that takes their recoil and
 * decays as a tree. Where the system would have too few members, the hardest jets join it. */
typedef struct bgme_channel {
    int subprocess;
    int first_sibling, n_siblings; /* The channels of this subprocess. */
    int n_nodes;                   /* The legs, then children before parents. */
    int root;
    bgme_splitting nodes[BGME_MAX_NODES];
    int n_jets, n_system_jets;
    int jets[BGME_MAX_LEGS];
    int n_dims, first_dim;
} bgme_channel;

typedef enum bgme_kind { BGME_UNCUT, BGME_PARTON, BGME_LEPTON, BGME_N_KINDS } bgme_kind;

typedef struct bgme_cuts {
    double pt_min[BGME_N_KINDS], eta_max[BGME_N_KINDS], dr_min[BGME_N_KINDS];
    double mll_min, mll_max;
} bgme_cuts;

/* What phase space and cuts need to know of a subprocess. */
typedef struct bgme_externals {
    int pdg[BGME_MAX_LEGS];
    int kind[BGME_MAX_LEGS];
    double mass[BGME_MAX_LEGS];
    double threshold; /* No collision of less energy passes the cuts. */
} bgme_externals;

typedef struct bgme_space {
    uint64_t seed;
    double sqrt_s;
    bool hadronic, rambo;
    bgme_cuts cuts;
    int n_legs, n_externals, n_channels, n_dims;
    int max_dims; /* Of one channel. */
    bgme_externals *externals;
    bgme_channel *channels;
    double *threshold; /* [n_channels]: with `alias`, the table that channels are drawn from. */
    uint32_t *alias;
    double *edges; /* [n_dims][BGME_GRID_BINS + 1] */
} bgme_space;

/* The points with ids from `first_id` on. */
typedef struct bgme_points {
    uint64_t first_id;
    size_t count;
    int32_t *channel;
    double *weight;  /* Given the channel; 0 if the point is cut, and the rest is then undefined. */
    double *momenta; /* [count][n_legs][4] */
    uint8_t *bins;   /* [count][max_dims] */
} bgme_points;

#endif
