from object_library import CouplingOrder, all_orders  # noqa: F401

QCD = CouplingOrder(name="QCD", expansion_order=99, hierarchy=1)
QED = CouplingOrder(name="QED", expansion_order=99, hierarchy=2)
NP = CouplingOrder(name="NP", expansion_order=99, hierarchy=4)
ODD = CouplingOrder(name="ODD", expansion_order=0, hierarchy=8)
