"""Meyer, arXiv 2207.12180. The claims are loaded on first use of `paper`, so that `learning` does not wait for them."""

from relunet.lazy import on_first_use

__getattr__, __dir__, __all__ = on_first_use(__name__, {"contents": "paper"})
