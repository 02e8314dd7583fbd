import scipy.sparse


def transitions(model):
    """The matrix with a row for each pair, on the very arrays that the package was given."""
    rows, shape = model["transitions"], (model["states"] * model["actions"], model["states"])
    if isinstance(rows, dict):
        return scipy.sparse.csr_array((rows["data"], rows["indices"], rows["indptr"]), shape)
    return rows.reshape(shape)
