from object_library import Coupling, all_couplings


def coupling(value, orders):
    name = "GC_%d" % (len(all_couplings) + 1)
    return Coupling(name=name, value="complex(0,1)*(%s)" % value, order=orders)
