"""Where training runs."""

import os
import re

import torch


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


def device_name(device: str | torch.device) -> str:
    """The kind of device, such as `cpu (AVX2)`. Devices of one kind round alike."""
    if torch.device(device).type == "cuda":
        return f"cuda ({torch.cuda.get_device_name(device)})"
    return f"cpu ({torch.backends.cpu.get_cpu_capability()})"
