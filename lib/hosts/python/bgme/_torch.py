"""Evaluate PyTorch's tensors, on its current stream and with its autograd."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import torch

from bgme import _frameworks

if TYPE_CHECKING:
    from bgme._process import Process


@contextlib.contextmanager
def _stream_in_place(process: Process, device: Any) -> Iterator[int | None]:
    """The stream to work on, or None if the arrays must go through the host."""
    if device.type == "cuda" and _frameworks.computes_on(process, device.index):
        with torch.cuda.device(device):
            yield torch.cuda.current_stream().cuda_stream
    else:
        yield None


def _outputs(
    process: Process,
    arrays: Mapping[str, Any],
    values: Mapping[str, Any],
    wanted: list[str],
    device: Any,
) -> dict[str, Any]:
    arrays = {k: a.detach() if torch.is_tensor(a) else a for k, a in arrays.items()}
    values = {
        k: float(v.detach() if torch.is_tensor(v) else v) for k, v in values.items()
    }
    with _stream_in_place(process, device) as stream:
        if stream is None:
            arrays = {
                k: a.cpu() if torch.is_tensor(a) else a for k, a in arrays.items()
            }
            found = _frameworks.on_host(process, arrays, values, wanted)
            return {k: torch.from_numpy(found[k]).to(device) for k in ["me2", *wanted]}

        def cast(array: Any, dtype: str) -> Any:
            return torch.as_tensor(array, dtype=getattr(torch, dtype), device=device)

        shape, flat = _frameworks.flattened(
            process, arrays, torch, torch.is_tensor, cast
        )
        flat = {name: array.contiguous() for name, array in flat.items()}
        rows = _frameworks.output_shapes(process, wanted, (len(flat["momenta"]),))
        for name, size in rows.items():
            flat[name] = torch.empty(size, dtype=torch.float64, device=device)
        with process._at(values) as changed:
            _frameworks.fill(changed, flat, stream)
        return {
            name: flat[name].reshape(shape + size[1:]) for name, size in rows.items()
        }


class _WithSlopes(torch.autograd.Function):  # type: ignore[misc]
    """A value whose derivative in each of some tensors is known for every event."""

    @staticmethod
    def forward(context: Any, me2: Any, slopes: list[Any], *tensors: Any) -> Any:
        context.save_for_backward(*slopes)
        context.places = [(tensor.shape, tensor.device) for tensor in tensors]
        return me2.clone()

    @staticmethod
    def backward(context: Any, weight: Any) -> tuple[Any, ...]:
        if torch.is_grad_enabled():
            raise RuntimeError(
                "bgme has first derivatives only, so no create_graph=True"
            )
        gradients = []
        for slope, (shape, device) in zip(context.saved_tensors, context.places):
            each = weight[..., None, None] if slope.ndim > weight.ndim else weight
            gradients.append((each * slope).sum_to_size(shape).to(device))
        return None, None, *gradients


def evaluate(
    process: Process, arrays: Mapping[str, Any], values: Mapping[str, Any]
) -> Any:
    def moves(array: Any) -> bool:
        return bool(torch.is_grad_enabled() and getattr(array, "requires_grad", False))

    own = list(filter(torch.is_tensor, [*arrays.values(), *values.values()]))
    if any(torch.autograd.forward_ad.unpack_dual(t).tangent is not None for t in own):
        raise RuntimeError("bgme has no forward mode in PyTorch; use backward()")
    device = own[0].device
    moving = [name for name in ("momenta", "alpha_s") if moves(arrays.get(name))]
    variables = [name for name, value in values.items() if moves(value)]
    wanted = _frameworks.derivative_outputs(
        process, moving + ["parameters"] * bool(variables)
    )
    outputs = _outputs(process, arrays, values, wanted, device)
    if not moving and not variables:
        return outputs["me2"]

    slopes = [
        outputs["momentum_gradient"]
        if name == "momenta"
        else _frameworks.alpha_s_slope(
            process, outputs, arrays[name].detach().to(device)
        )
        for name in moving
    ]
    slopes += [
        _frameworks.parameter_slope(process, outputs, name, "alpha_s" in arrays)
        for name in variables
    ]
    tensors = [arrays[name] for name in moving] + [values[name] for name in variables]
    return _WithSlopes.apply(outputs["me2"], slopes, *tensors)
