package bounds

import (
	"slices"

	"mdpbounds/core/abstraction"
	"mdpbounds/core/kernel"
	"mdpbounds/core/mdp"
)

// allocate makes the tables that this call fills.
func (r *run) allocate() {
	kept, states := r.options.Kept(r.Approximate), len(r.Map.Of)
	pairs := states * r.Approximate.Actions
	table := func(wanted bool, width int) Table {
		if !wanted {
			return Table{}
		}
		r.options.Pace.Spend(kept * width)
		return mdp.NewStaged[float64](kept, width)
	}
	both := func(wanted bool, width int) Sides { return Sides{table(wanted, width), table(wanted, width)} }
	result := &Result{
		States: states, Policy: mdp.NewStaged[int32](kept, states), Value: table(true, states), Least: table(true, states),
		Interval: both(true, states), Alpha: both(r.signed != nil, states), IPMAlpha: both(r.ipm != nil, states),
	}
	for _, name := range r.names {
		result.Bounds = append(result.Bounds, Bound{name, table(true, states)})
	}
	if r.exact != nil {
		result.Exact = &Exact{
			Gap: table(true, states), OptimalValue: table(true, states), PolicyValue: table(true, states),
			ValueError: table(true, states), OptimalPolicy: mdp.NewStaged[int32](kept, states),
		}
	}
	if r.robust != nil {
		result.ProvedOptimal = mdp.NewStaged[uint8](kept, states)
	}
	if r.options.Details {
		result.Details = Details{
			Q: table(true, pairs), Mismatch: table(r.mismatch != nil, pairs), Beta: both(r.signed != nil, pairs),
			AbsoluteBeta: table(r.absolute != nil, pairs), OptimalBeta: table(r.exact != nil, pairs), IPMBeta: both(r.ipm != nil, pairs),
		}
		if r.robust != nil {
			result.Details.RuledOut = mdp.NewStaged[uint8](kept, pairs)
		}
	}
	r.result = result
	for k := range r.space {
		r.space[k] = make([]float64, states)
	}
}

// record writes stage t of the result.
func (r *run) record(t int) {
	result, value := r.result, r.result.Value.Row(t)
	result.Policy.Set(t, r.policy)
	abstraction.Lift(r.Map, value, r.plan.value)
	if q := result.Details.Q.Row(t); q != nil {
		cost := r.Approximate.Stage(t).Cost
		qHat := make([]float64, len(cost))
		r.plan.future.AddTo(qHat, cost, 0)
		abstraction.Lift(r.Map, q, qHat)
	}
	if exact := result.Exact; exact != nil {
		exact.Gap.Set(t, r.exact.gap)
		exact.OptimalValue.Set(t, r.optimum.value)
		exact.OptimalPolicy.Set(t, r.optimum.policy)
		exact.PolicyValue.Set(t, r.exact.policyValue)
		kernel.Subtract(exact.ValueError.Row(t), r.optimum.value, value)
	}
	high, low := result.Interval.Upper.Row(t), result.Interval.Lower.Row(t)
	kernel.Fill(high, infinity)
	kernel.Fill(low, -infinity)
	for k, bound := range result.Bounds {
		shown, row := r.lifted(r.provers[k].proof()), bound.Table.Row(t)
		if shown.gap != nil {
			copy(row, shown.gap)
		} else {
			kernel.Subtract(row, shown.upper, shown.lower)
		}
		if r.excess > 0 {
			kernel.Shift(row, row, r.excess)
		}
		kernel.Min(high, high, shown.upper)
		kernel.Max(low, low, shown.lower)
		if alpha := result.alphaOf(bound.Name); alpha != nil {
			alpha.Upper.Set(t, shown.upper)
			alpha.Lower.Set(t, shown.lower)
		}
	}
	if r.excess > 0 {
		kernel.Shift(low, low, -r.excess)
	}
	kernel.Add(high, high, value)
	kernel.Add(low, low, value)
	r.absorbRounding(t)
	least := result.Least.Row(t)
	copy(least, result.Bounds[0].Table.Row(t))
	for _, bound := range result.Bounds[1:] {
		kernel.Min(least, least, bound.Table.Row(t))
	}
	if proved := result.ProvedOptimal.Row(t); proved != nil {
		for s, bound := range result.table(Robust).Row(t) {
			if bound == 0 {
				proved[s] = 1
			}
		}
	}
	r.options.Pace.Spend(20 * len(value))
}

// lifted returns a proof over the true states.
func (r *run) lifted(shown proof) proof {
	if r.Map.IsIdentity() || !shown.onCells {
		return shown
	}
	for k, v := range []*[]float64{&shown.upper, &shown.lower, &shown.gap} {
		if *v != nil {
			abstraction.Lift(r.Map, r.space[k], *v)
			*v = r.space[k]
		}
	}
	return shown
}

// chains lists the bounds that the theory orders, each from the gap upward.
var chains = [][]Name{{Signed, Absolute, SupNorm}, {Robust, IPM}, {IPMSupNorm}}

// absorbRounding raises a bound that rounding, or the tolerance, has left just
// below what it must cover. It goes no further, so a real fault would still show.
func (r *run) absorbRounding(t int) {
	result := r.result
	high, low := result.Interval.Upper.Row(t), result.Interval.Lower.Row(t)
	size := kernel.MaxAbs(r.plan.value)
	floor := r.space[0]
	clear(floor)
	if r.exact != nil {
		size, floor = size+kernel.MaxAbs(r.exact.policyValue)+kernel.MaxAbs(r.optimum.value), r.exact.gap
	}
	noise := 1e4 * rounding * size
	if m := r.Approximate; m.Horizon == 0 {
		noise += 4 * r.options.Tolerance * max(m.Unit(), size)
	}
	for _, chain := range chains {
		below := floor
		for _, name := range chain {
			if row := result.table(name).Row(t); row != nil {
				kernel.Raise(row, below, noise)
				below = row
			}
		}
	}
	if r.exact != nil {
		kernel.Raise(high, r.exact.policyValue, noise)
		kernel.Lower(low, r.optimum.value, noise)
	}
	kernel.Raise(high, low, noise)
}

func (result *Result) table(name Name) Table {
	if k := slices.IndexFunc(result.Bounds, func(bound Bound) bool { return bound.Name == name }); k >= 0 {
		return result.Bounds[k].Table
	}
	return Table{}
}

func (result *Result) alphaOf(name Name) *Sides {
	switch name {
	case Signed:
		return &result.Alpha
	case IPM:
		return &result.IPMAlpha
	}
	return nil
}

// finish adds what concerns the whole horizon.
func (r *run) finish() *Result {
	result, initial := r.result, r.options.Initial
	result.Summary = extentOf(result.Least.Row(0), initial)
	if r.exact != nil {
		result.Exact.Summary = extentOf(r.exact.gap, initial)
		if r.options.Details {
			result.Exact.LossByCell = r.exact.lossByCell(initial, r.Map)
		}
	}
	if r.uncertainty != nil {
		result.Errors = r.uncertainty.errors
	}
	result.Assumptions = r.assumptions()
	return result
}

// assumptions lists what the bounds rest on that could not be checked.
func (r *run) assumptions() []string {
	assumptions := []string{}
	if errors := r.options.Errors; r.Truth == nil {
		assumptions = append(assumptions, mdp.Format("The true model is within the given errors, with transitions measured in %s.", string(r.result.Errors.Distance)))
		if errors.Confidence > 0 {
			assumptions = append(assumptions, mdp.Format("The errors hold with confidence %v.", errors.Confidence))
			if state := errors.firstExactRow(r.Approximate); state >= 0 {
				assumptions = append(assumptions, mdp.Format("Rows with no error, such as those of states declared absorbing, are known and not estimated. The first is in state %d.", state))
			}
		}
		if slices.ContainsFunc(r.Approximate.Stages, (*mdp.Stage).Restricted) {
			assumptions = append(assumptions, "An action that the approximate model forbids is truly forbidden, and the others are truly allowed.")
		}
	}
	if r.candidates.given() && r.optimum == nil {
		assumptions = append(assumptions, "Each set of candidates holds an optimal action of the true model.")
	}
	return assumptions
}
