"""A UFO model for tests: QCD and QED with D = d - i g A, and effective operators.

The couplings are large, so that each vertex shows in the values.
"""

import coupling_orders
import couplings
import function_library
import lorentz
import parameters
import particles
import vertices

all_orders = coupling_orders.all_orders
all_couplings = couplings.all_couplings
all_functions = function_library.all_functions
all_lorentz = lorentz.all_lorentz
all_parameters = parameters.all_parameters
all_particles = particles.all_particles
all_vertices = vertices.all_vertices
