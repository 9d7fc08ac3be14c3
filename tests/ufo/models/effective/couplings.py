from object_library import Coupling, all_couplings


def coupling(value, orders):
    name = f"GC_{len(all_couplings) + 1}"
    return Coupling(name=name, value=f"complex(0,1)*({value})", order=orders)
