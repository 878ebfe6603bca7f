"""Matrix functions."""

import numpy as np

from interp.declarations.functions import function
from interp.declarations.options import whole
from interp.errors import Label, SycError, blame
from interp.expressions.operands import Application, Operand, require_same_order
from interp.limits import require_memory
from interp.model.matrix import Floats, Matrix
from interp.stats import lapack, linear
from interp.stats.matching import congruence

_SQUARE = "[4 2; 2 3]"


def _size(rows: Operand, columns: Operand) -> tuple[int, int]:
    height, width = int(rows.number(whole(1, 1e15))), int(columns.number(whole(1, 1e15)))
    require_memory(height * width, f"A {height:,} x {width:,} matrix")
    return height, width


def _decomposable(m: Operand, values: Floats) -> Floats:
    require_memory(5 * values.size, f"Decomposing a {m.matrix.dimensions} matrix")
    return values


@function("TRP(m)", "TRP([1 2 3])")
def transpose(application: Application, m: Operand) -> Matrix:
    """The transpose."""
    with blame(m.span):
        return m.matrix.transposed()


@function("INV(m)", f"INV({_SQUARE})")
def inverse(application: Application, m: Operand) -> Matrix:
    """The inverse. A singular matrix is an error."""
    with blame(m.span):
        values = linear.inverse(_decomposable(m, m.square()))
    return Matrix(application.defined(values), m.matrix.column_names, m.matrix.row_names)


@function("GINV(m)", "GINV([1 2; 2 4])")
def generalised_inverse(application: Application, m: Operand) -> Matrix:
    """The Moore-Penrose inverse."""
    values = lapack.pinv(_decomposable(m, m.complete()), rtol=max(m.matrix.shape) * np.finfo(float).eps)
    return Matrix(application.defined(values), m.matrix.column_names, m.matrix.row_names)


@function("SOLVE(a,b)", f"SOLVE({_SQUARE}, [1; 2])")
def solve(application: Application, a: Operand, b: Operand) -> Matrix:
    """The x for which a*x is b."""
    left, right = _decomposable(a, a.square()), b.complete()
    if len(left) != len(right):
        hint = f"TRP({b.span.text}) would fit." if len(left) == b.matrix.width else ""
        raise SycError("SOLVE needs the same number of rows in both.", a.label, b.label, hint=hint)
    require_same_order(a, a.matrix.row_names, b, b.matrix.row_names, "rows")
    with blame(a.span):
        return Matrix(application.defined(linear.solve(left, right)), a.matrix.column_names, b.matrix.column_names)


@function("DET(m)", f"DET({_SQUARE})")
def determinant(application: Application, m: Operand) -> Matrix:
    """The determinant."""
    return Matrix(application.defined(np.array([[lapack.det(m.square())]])))


@function("LOGDET(m)", f"LOGDET({_SQUARE})")
def log_determinant(application: Application, m: Operand) -> Matrix:
    """The natural logarithm of a positive determinant."""
    sign, log = lapack.slogdet(m.square())
    return Matrix(application.defined(np.array([[log if sign > 0 else np.nan]])))


@function("TRACE(m)", f"TRACE({_SQUARE})")
def trace(application: Application, m: Operand) -> Matrix:
    """The sum of the diagonal."""
    m.require_square()
    cells = Operand(Matrix.of(np.diag(m.numbers())), m.span).complete()
    return Matrix(application.defined(cells.sum(keepdims=True)))


@function("RANK(m)", "RANK([1 2; 2 4])")
def rank(application: Application, m: Operand) -> Matrix:
    """The number of independent columns."""
    if application.casewise:
        raise SycError("The function RANK is the rank of a matrix.", hint="The command RANK ranks a variable's values.")
    return Matrix.scalar(float(lapack.matrix_rank(_decomposable(m, m.complete()))))


@function("CHOL(m)", f"CHOL({_SQUARE})")
def cholesky(application: Application, m: Operand) -> Matrix:
    """The lower triangular L for which L*TRP(L) is m."""
    try:
        return Matrix(lapack.cholesky(m.symmetric()), m.matrix.row_names)
    except np.linalg.LinAlgError:
        least = lapack.eigvalsh(m.symmetric())[0]
        label = Label(m.span, f"has the eigenvalue {least:.3g}")
        raise SycError("CHOL needs a positive definite matrix.", label) from None


@function("SWEEP(m[,pivots])", f"SWEEP({_SQUARE}, [1 0])")
def sweep(application: Application, m: Operand, pivots: Operand | None = None) -> Matrix:
    """The matrix swept on each pivot marked 1 in a row of 0s and 1s; on all, if that is left out."""
    values = m.square()
    marks = pivots.complete().ravel() if pivots else np.ones(len(values))
    if pivots and (len(marks) != len(values) or not np.isin(marks, (0, 1)).all()):
        raise SycError(f"The pivots are a 0 or a 1 for each of the {len(values)} columns.", pivots.label)
    swept = linear.sweep(values, np.flatnonzero(marks).tolist())
    return Matrix(application.defined(swept), m.matrix.row_names, m.matrix.column_names)


@function("KRON(a,b)", "KRON(I(2), [1 2])")
def kronecker(application: Application, a: Operand, b: Operand) -> Matrix:
    """The Kronecker product."""
    left, right = a.complete(), b.complete()
    require_memory(left.size * right.size, "The Kronecker product")
    return Matrix(application.defined(np.kron(left, right)))


@function("FOLD(m)", "FOLD([1 .; .5 1])")
def fold(application: Application, m: Operand) -> Matrix:
    """The symmetric matrix that mirrors the lower triangle."""
    m.require_square()
    values, source = m.numbers(), m.matrix
    folded = np.where(np.tri(len(values), dtype=bool), values, values.T)
    traits = source.traits._replace(origin=None)
    return Matrix(folded, source.row_names or source.column_names, source.column_names or source.row_names, traits)


@function("DIAG(m)", f"DIAG({_SQUARE})")
def diagonal(application: Application, m: Operand) -> Matrix:
    """The diagonal of a square matrix as a row, or the diagonal matrix of a row or column."""
    values, source = m.numbers(), m.matrix
    if source.height == source.width:
        return Matrix(np.diag(values)[None].copy(), None, source.column_names or source.row_names)
    if 1 not in source.shape:
        raise SycError("DIAG needs a square matrix, a row or a column.", m.label)
    require_memory(values.size**2, f"A {values.size:,} x {values.size:,} matrix")
    names = source.column_names if source.height == 1 else source.row_names
    return Matrix(np.diag(values.ravel()), names, names)


@function("I(n)", "I(3)")
def identity(application: Application, n: Operand) -> Matrix:
    """The identity matrix."""
    return Matrix(np.eye(*_size(n, n)))


@function("M(rows,columns,value)", "M(2,3,0)")
def constant(application: Application, rows: Operand, columns: Operand, value: Operand) -> Matrix:
    """A matrix with one value in every cell."""
    if value.matrix.shape != (1, 1):
        raise SycError("A single number is needed here.", value.label)
    return Matrix(np.full(_size(rows, columns), value.numbers()[0, 0]))


@function("NROW(m)", "NROW([1 2 3])")
def row_count(application: Application, m: Operand) -> Matrix:
    """The number of rows."""
    return Matrix.scalar(m.matrix.height)


@function("NCOL(m)", "NCOL([1 2 3])")
def column_count(application: Application, m: Operand) -> Matrix:
    """The number of columns."""
    return Matrix.scalar(m.matrix.width)


@function("SHAPE(m,rows,columns)", "SHAPE([1..6], 2, 3)")
def shape(application: Application, m: Operand, rows: Operand, columns: Operand) -> Matrix:
    """The same cells, read and filled row by row, in another shape."""
    values, (height, width) = m.numbers(), _size(rows, columns)
    if height * width != values.size:
        raise SycError(f"A {height} x {width} matrix has {height * width} cells, and this has {values.size}.", m.label)
    return Matrix(values.reshape(height, width))


@function("CONGRU(a,b)", "CONGRU([.8; .6; 0], [-.7; -.7; 0])")
def congruences(application: Application, a: Operand, b: Operand) -> Matrix:
    """Tucker's congruence of each column of a with each column of b."""
    if a.matrix.height != b.matrix.height:
        hint = f"TRP({b.span.text}) would fit." if a.matrix.height == b.matrix.width else ""
        raise SycError("CONGRU needs the same variables in the rows of both.", a.label, b.label, hint=hint)
    require_same_order(a, a.matrix.row_names, b, b.matrix.row_names, "rows")
    require_memory(a.matrix.width * b.matrix.width, "The congruence matrix")
    return Matrix(
        application.defined(congruence(a.complete(), b.complete())), a.matrix.column_names, b.matrix.column_names
    )


@function("EIGEN(values,vectors,m)", f"EIGEN(values, vectors, {_SQUARE})", results=2)
def eigen(application: Application, m: Operand) -> tuple[Matrix, ...]:
    """For CALL: the eigenvalues of a symmetric matrix on a diagonal, largest first, and its eigenvectors as columns."""
    values, vectors = linear.graded_eigen(_decomposable(m, m.symmetric()))
    names = m.matrix.row_names or m.matrix.column_names
    return Matrix(np.diag(application.defined(values))), Matrix(vectors * linear.majority_signs(vectors), names)


@function("SVD(u,d,v,m)", "SVD(u, d, v, [1 2; 3 4; 5 6])", results=3)
def singular_values(application: Application, m: Operand) -> tuple[Matrix, ...]:
    """For CALL: m is u*d*TRP(v), with the singular values on the diagonal of d, largest first."""
    u, d, v = lapack.svd(_decomposable(m, m.complete()), full_matrices=False)
    signs = linear.majority_signs(v.T)
    return (
        Matrix(u * signs, m.matrix.row_names),
        Matrix(np.diag(application.defined(d))),
        Matrix(v.T * signs, m.matrix.column_names),
    )


@function("QRD(q,r,m)", "QRD(q, r, [1 2; 3 4; 5 6])", results=2)
def qr_decomposition(application: Application, m: Operand) -> tuple[Matrix, ...]:
    """For CALL: m is q*r, with orthonormal columns in q, and r upper triangular with no negative on its diagonal."""
    q, r = lapack.qr(_decomposable(m, m.complete()))
    signs = np.where(np.diag(r) < 0, -1.0, 1.0)
    q, r = application.defined(q * signs), application.defined(r * signs[:, None])
    return Matrix(q, m.matrix.row_names), Matrix(r, None, m.matrix.column_names)
