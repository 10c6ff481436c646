"""Where training runs."""

import os
import re

import torch

_MOST_ROOM = {"cpu": 2**21, "cuda": 2**28}
"""A block fits a CPU's last cache, or gives a GPU enough work to hide the cost of launching its kernels."""

_BYTES_FOR_A_NUMBER = 32
"""Four times the size of a float64. The rest is for the sample, for temporary values and for the graphs' own memory."""


class DeviceError(ValueError):
    """A device cannot be used."""


def choose_device(wanted: str = "auto") -> str:
    """`cpu`, `cuda` or `cuda:N`, checked against this machine; `auto` follows RELUCHECK_DEVICE, or prefers CUDA."""
    if wanted == "auto":
        wanted = os.environ.get("RELUCHECK_DEVICE") or "auto"
    if wanted == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    if not re.fullmatch(r"cpu|cuda(:(0|[1-9]\d{0,2}))?", wanted):
        raise DeviceError(f"the device must be auto, cpu, cuda or cuda:N, not {wanted!r}")
    if wanted != "cpu" and int(wanted.partition(":")[2] or 0) >= torch.cuda.device_count():
        raise DeviceError(f"there is no device {wanted}: torch sees {torch.cuda.device_count()} CUDA devices")
    return wanted


def room_on(device: str) -> int:
    """How many numbers a block may hold now. It is a power of 2, so small changes in the free memory leave it alone."""
    if (kind := torch.device(device).type) == "cpu":
        return _MOST_ROOM[kind]
    free = torch.cuda.mem_get_info(device)[0] + torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    return min(_MOST_ROOM[kind], 1 << (max(1, free // _BYTES_FOR_A_NUMBER).bit_length() - 1))


def device_name(device: str | torch.device) -> str:
    """The kind of device, such as `cpu (AVX2)`. Devices of one kind round alike."""
    if torch.device(device).type == "cuda":
        return f"cuda ({torch.cuda.get_device_name(device)})"
    return f"cpu ({torch.backends.cpu.get_cpu_capability()})"
