"""Bounds, expectations, other measures of learning, and learners.

"The paper", and numbered equations and propositions, refer to Hernández-Orallo and Telle (2020).
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
