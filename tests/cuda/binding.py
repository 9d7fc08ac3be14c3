"""Check the Python binding on arrays in GPU memory: binding.py torch | cupy | jax | driver.

`driver` makes its arrays with the CUDA driver alone, and so also runs on the double. The exit status
is 77 if a package is not installed.
"""

import ctypes
import importlib.util
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
PACKAGE = sys.argv[1]
for needed in {"numpy", PACKAGE} - {"driver"}:
    if not importlib.util.find_spec(needed):
        print(f"{needed} is not installed")
        sys.exit(77)
sys.path.insert(0, str(SOURCE / "lib/hosts/python"))

import bgme  # noqa: E402
import numpy as np  # noqa: E402


def with_torch(process, momenta):
    """On a stream of its own, and then as a captured graph."""
    import torch

    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        there = torch.from_numpy(momenta).cuda()
        me2 = torch.zeros(len(momenta), dtype=torch.float64, device="cuda")
        process.evaluate_device(there, me2, stream=stream.cuda_stream)
        yield me2.cpu().numpy()
        me2.zero_()
        yield process.evaluate(there.clone().requires_grad_()).detach().cpu().numpy()
    stream.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=stream):
        process.evaluate_device(there, me2, stream=stream.cuda_stream)
    graph.replay()
    yield me2.cpu().numpy()


def with_cupy(process, momenta):
    """The arrays name their stream, and the momenta have strides."""
    import cupy

    with cupy.cuda.Stream(non_blocking=True):
        there = cupy.asfortranarray(cupy.asarray(momenta))
        me2 = cupy.zeros(len(momenta))
        process.evaluate_device(there, me2)
        yield me2.get()
        yield process.evaluate(there).get()


def with_jax(process, momenta):
    import jax

    jax.config.update("jax_enable_x64", True)
    there = jax.device_put(momenta, jax.devices("cuda")[0])
    yield np.asarray(process.evaluate(there))
    yield np.asarray(jax.jit(process.evaluate)(there))


class DriverArray:
    def __init__(self, call, values):
        self.address = ctypes.c_uint64()
        self.size = ctypes.c_size_t(values.nbytes)
        call("cuMemAlloc_v2", ctypes.byref(self.address), self.size)
        call("cuMemcpyHtoDAsync_v2", self.address, values.ctypes, self.size, None)
        self.__cuda_array_interface__ = {
            "shape": values.shape,
            "typestr": values.dtype.str,
            "data": (self.address.value, False),
            "version": 3,
        }


def with_driver(process, momenta):
    driver = ctypes.CDLL("libcuda.so.1")

    def call(name, *arguments):
        assert getattr(driver, name)(*arguments) == 0, name

    device, context = ctypes.c_int(), ctypes.c_void_p()
    call("cuDeviceGet", ctypes.byref(device), 0)
    call("cuDevicePrimaryCtxRetain", ctypes.byref(context), device)
    call("cuCtxPushCurrent_v2", context)
    values = np.zeros(len(momenta))
    there, me2 = DriverArray(call, momenta), DriverArray(call, values)
    process.evaluate_device(there, me2)
    call("cuMemcpyDtoHAsync_v2", values.ctypes, me2.address, me2.size, None)
    call("cuStreamSynchronize", None)
    yield values


table = np.loadtxt(SOURCE / "tests/reference/gg_ttxgg.txt")
events = np.ascontiguousarray(table[:, :-1]).reshape(len(table), -1, 4)
gpu = bgme.Process("g g > t t~ g g", "backend=cuda device=0")
check = globals()[f"with_{PACKAGE}"]
for got in check(gpu, events):
    np.testing.assert_allclose(got, table[:, -1], rtol=1e-10)
    print(f"{len(got)} values agree with the table")
