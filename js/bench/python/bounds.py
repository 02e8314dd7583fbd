"""What computeBounds(truth, { model }) returns by default, in NumPy and SciPy.

No library computes these bounds. The script comes in four layouts, and the quickest counts.
"""

from functools import partial

import numpy as np

from model import transitions


def recursions(cost, rows, cost_hat, rows_hat, horizon, discount, by_action, together):
    """by_action stores tables as [a][s], so that a minimum over few actions runs along
    long rows. together carries all five vectors through the true rows in one product."""
    states, actions = cost.shape
    axis, first, step = 1, np.arange(states) * actions, 1
    if by_action:
        order = np.arange(cost.size).reshape(cost.shape).T.ravel()
        cost, rows, cost_hat, rows_hat = cost.T.copy(), rows[order], cost_hat.T.copy(), rows_hat[order]
        axis, first, step = 0, np.arange(states), states

    def greedy(q):
        best = q.min(axis)
        limit = best + 1e-12 * np.maximum(1, np.abs(best))
        return best, (q <= np.expand_dims(limit, axis)).argmax(axis)

    # V̂, α⁻, αᵃ, V* and α⁺ at each stage.
    tables = np.zeros((horizon + 1, 5, states))
    policy, optimal_policy = np.empty((2, horizon, states), np.int32)
    sup = np.zeros(horizon + 1)
    taken_before = None
    for t in reversed(range(horizon)):
        later, now = discount * tables[t + 1], tables[t]
        q_hat = (rows_hat @ later[0]).reshape(cost.shape)
        q_hat += cost_hat
        now[0], policy[t] = greedy(q_hat)
        taken = first + step * policy[t]
        if together:
            means = later @ rows.T
            upper = means[4][taken]
        else:
            if not np.array_equal(taken, taken_before):
                taken_before, taken_rows = taken, rows[taken]
            means, upper = [rows @ vector for vector in later[:4]], taken_rows @ later[4]
        value, lower, absolute, optimal = (mean.reshape(cost.shape) for mean in means[:4])
        mismatch = np.subtract(cost, q_hat, out=q_hat)
        mismatch += value
        now[4] = mismatch.ravel()[taken] + upper
        table = mismatch + lower
        table.min(axis, out=now[1])
        size = np.abs(mismatch, out=mismatch)
        np.add(size, absolute, out=table).max(axis, out=now[2])
        sup[t] = size.max() + discount * sup[t + 1]
        now[3], optimal_policy[t] = greedy(np.add(cost, optimal, out=table))

    value, lower, absolute, optimal, upper = tables[:-1].transpose(1, 0, 2)
    signed, policy_value = upper - lower, value + upper
    return {
        "policy": policy,
        "value": value,
        "alpha.upper": upper,
        "alpha.lower": lower,
        "bounds.signed": signed,
        "bounds.absolute": 2 * absolute,
        "bounds.supNorm": np.broadcast_to(2 * sup[:-1, None], value.shape),
        # The signed bound is the least of the three, and its interval the narrowest.
        "bound": signed,
        "interval.low": value + lower,
        "interval.high": policy_value,
        "exact.gap": policy_value - optimal,
        "exact.optimalValue": optimal,
        "exact.optimalPolicy": optimal_policy,
        "exact.policyValue": policy_value,
        "exact.valueError": optimal - value,
    }


def prepare(truth, estimate):
    shape = truth["states"], truth["actions"]
    models = truth["cost"].reshape(shape), transitions(truth), estimate["cost"].reshape(shape), transitions(estimate)
    run = partial(recursions, *models, truth["horizon"], truth["discount"])
    # With many actions a row of the table is long already.
    layouts = {"[a][s]": True, "[s][a]": False} if truth["actions"] < 64 else {"[s][a]": False}
    products = {"one product": True, "four products": False}
    methods = {f"{layout}, {name}": partial(run, layouts[layout], products[name]) for layout in layouts for name in products}
    return methods, lambda tables: tables
