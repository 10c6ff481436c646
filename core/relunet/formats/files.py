"""Networks in files. The end of a file's name tells its format."""

import gzip
import os
import zlib
from collections.abc import Sequence
from pathlib import Path

from relunet.errors import FormatError, NetworkError
from relunet.files import MAX_BYTES, read_json, write_atomically
from relunet.formats.exact import from_json, to_text
from relunet.network import Network

_PICKLES = (".pt", ".pth", ".pkl", ".pickle", ".ckpt", ".bin", ".pt2", ".joblib")
_OTHERS = (".h5", ".keras", ".pb", ".tflite", ".safetensors", ".npz", ".npy", ".mat", ".vnnlib", ".zip")


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """The contents of a file, unpacked if its name ends in .gz."""
    try:
        with gzip.open(path) if str(path).lower().endswith(".gz") else open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FormatError(f"{path}: the gzip file is damaged or truncated ({error})") from None
    if len(data) > MAX_BYTES:
        raise FormatError(f"{path}: the file is larger than {MAX_BYTES:,} bytes")
    return data


def load(path: str | os.PathLike[str], *, bare: bool = False, outputs: str | Sequence[str] = ()) -> Network:
    """Read an .onnx or .nnet file, which may be gzipped, or else one in the exact JSON format.

    `bare` leaves out the normalisation of a .nnet file. `outputs` names values of an ONNX model that take the place of
    its outputs, and "logits" is the input of a final Softmax.
    """
    suffix = _suffix(Path(path))
    if outputs and suffix != ".onnx":
        raise FormatError(f"{path}: only an ONNX model has values that can be named as outputs")
    if suffix in _PICKLES:
        raise FormatError(
            f"{path}: such a file holds a pickle, which can run code and is never loaded. "
            "Export the model to ONNX, or pass the module to relunet.from_torch"
        )
    if suffix in _OTHERS:
        raise FormatError(f"{path}: this format is not read. A network file is .json, .onnx or .nnet")
    data = read_bytes(path) if suffix in (".onnx", ".nnet") else read_json(path)
    try:
        if suffix == ".onnx":
            from relunet.formats.onnx_reader import from_onnx

            return from_onnx(data, Path(path).parent, outputs=outputs)
        if suffix == ".nnet":
            from relunet.formats.nnet import from_nnet

            return from_nnet(data.decode("utf-8-sig", "replace"), bare=bare)
        return from_json(data)
    except NetworkError as error:
        raise FormatError(f"{path}: {error}") from None


def save(network: Network, path: str | os.PathLike[str], *, dtype: str = "float32") -> None:
    """Write an .onnx or .onnx.gz file, with weights of this `dtype`, or else one in the exact JSON format."""
    suffix, packed = _suffix(Path(path)), str(path).lower().endswith(".gz")
    if suffix == ".onnx":
        from relunet.formats.export import to_onnx

        data = to_onnx(network, dtype).SerializeToString()
        write_atomically(path, gzip.compress(data, mtime=0) if packed else data)
    elif packed or suffix in (".nnet", *_PICKLES, *_OTHERS):
        raise FormatError(f"{path}: a network is saved as .json, .onnx or .onnx.gz")
    else:
        write_atomically(path, to_text(network))
