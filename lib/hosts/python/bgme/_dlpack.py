"""Read an array's address and layout through DLPack, without importing its package."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p
from typing import Any

CPU = 1
NO_SYNCHRONISATION = -1
KINDS = {0: "i", 1: "u", 2: "f", 5: "c"}


class _Tensor(ctypes.Structure):
    """DLTensor, with which a DLManagedTensor begins."""

    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


_contents = ctypes.PYFUNCTYPE(POINTER(_Tensor), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class View:
    """An array's memory, to be used on its package's current stream. It keeps the array alive."""

    def __init__(self, array: Any) -> None:
        self.is_on_host = array.__dlpack_device__()[0] == CPU
        # The capsule is never marked as used, so its own destructor releases the array.
        self._capsule = array.__dlpack__(
            stream=None if self.is_on_host else NO_SYNCHRONISATION
        )
        tensor = _contents(self._capsule, b"dltensor").contents
        size = tensor.bits // 8
        self.__cuda_array_interface__ = {
            "typestr": f"={KINDS[tensor.code]}{size}",
            "data": ((tensor.data or 0) + tensor.byte_offset, False),
            "shape": tuple(tensor.shape[: tensor.ndim]),
            "strides": tuple(size * stride for stride in tensor.strides[: tensor.ndim])
            if tensor.strides
            else None,
        }
