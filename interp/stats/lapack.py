"""numpy's routines that can run for minutes on a large matrix, such that Ctrl-C stops them."""

import numpy as np

from interp.stats.threads import interruptible

cholesky = interruptible(np.linalg.cholesky)
det = interruptible(np.linalg.det)
eigh = interruptible(np.linalg.eigh)
eigvals = interruptible(np.linalg.eigvals)
eigvalsh = interruptible(np.linalg.eigvalsh)
inv = interruptible(np.linalg.inv)
lstsq = interruptible(np.linalg.lstsq)
matmul = interruptible(np.linalg.matmul)
matrix_power = interruptible(np.linalg.matrix_power)
matrix_rank = interruptible(np.linalg.matrix_rank)
pinv = interruptible(np.linalg.pinv)
qr = interruptible(np.linalg.qr)
slogdet = interruptible(np.linalg.slogdet)
solve = interruptible(np.linalg.solve)
svd = interruptible(np.linalg.svd)
