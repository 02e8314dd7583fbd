package calls

import (
	"mdpbounds/core/abstraction"
	"mdpbounds/core/bounds"
	"mdpbounds/core/ipm"
	"mdpbounds/core/mdp"
	"mdpbounds/wasm/wire"
)

func computeBounds(c *call) (*wire.Object, error) {
	pair, err := c.pair()
	if err != nil {
		return nil, err
	}
	options := c.boundsOptions()
	if options.Errors, err = readErrors(c.Get("errors"), pair.Approximate); err != nil {
		return nil, err
	}
	result, err := bounds.Compute(pair, options)
	if err != nil {
		return nil, err
	}
	return writeBounds(result, pair.Approximate), nil
}

func policyError(c *call) (*wire.Object, error) {
	pair, err := c.pair()
	if err != nil {
		return nil, err
	}
	policy, err := c.approximatePolicy(pair)
	if err != nil {
		return nil, err
	}
	result, err := bounds.PolicyError(pair, policy, c.options())
	if err != nil {
		return nil, err
	}
	states, actions := pair.Truth.States, pair.Truth.Actions
	return wire.NewObject().
		Set("alpha", staged(result.Alpha, states)).
		Set("beta", staged(result.Beta, states, actions)).
		Set("mismatch", staged(result.Mismatch, states, actions)), nil
}

// approximatePolicy reads a policy of the approximate model, which a result gives over the true states.
func (c *call) approximatePolicy(pair *abstraction.Pair) (policy mdp.Policy, err error) {
	if !c.Get("lifted").Bool() {
		return readPolicy(c.Get("policy"), pair.Approximate), nil
	}
	policy = readPolicy(c.Get("policy"), pair.Truth)
	if policy.Actions != nil {
		policy.Actions, err = abstraction.Project(pair.Map, "policy", policy.Actions)
	} else {
		policy.Probabilities, err = abstraction.Project(pair.Map, "policy", policy.Probabilities)
	}
	return policy, err
}

func checkCertificate(c *call) (*wire.Object, error) {
	pair, err := c.pair()
	if err != nil {
		return nil, err
	}
	side := func(key string) bounds.Table {
		return bounds.Table{Width: pair.Truth.States, Data: c.Get(key).Floats()}
	}
	v, err := bounds.CheckCertificate(pair, bounds.Sides{Upper: side("upper"), Lower: side("lower")}, c.boundsOptions())
	if v == nil {
		return wire.NewObject().Set("valid", true), err
	}
	failed := "lower"
	if v.Upper {
		failed = "upper"
	}
	return wire.NewObject().Set("valid", false).Set("failure", wire.NewObject().
		Set("side", failed).Set("stage", v.Stage).Set("state", v.State).Set("action", v.Action).
		Set("found", v.Found).Set("required", v.Required).Set("message", v.Error())), nil
}

func (c *call) boundsOptions() bounds.Options {
	options := bounds.Options{
		Options: c.options(), Distance: ipm.Kind(c.Get("ipm").Text()), Initial: c.Get("initial").Floats(), Exact: c.Get("exact").Bool(),
	}
	for _, name := range c.Get("bounds").List() {
		options.Bounds = append(options.Bounds, bounds.Name(name.Text()))
	}
	// Stages with equal sets share them: each stage is a place in the list of sets.
	candidates := c.Get("candidates")
	var sets []*bounds.ActionSets
	for _, given := range candidates.Get("sets").List() {
		sets = append(sets, &bounds.ActionSets{Offsets: given.Get("offsets").Ints(), Actions: given.Get("actions").Ints()})
	}
	for _, place := range candidates.Get("stages").Ints() {
		options.Candidates.Stages = append(options.Candidates.Stages, sets[place])
	}
	options.Candidates.Optimal = candidates.Get("optimal").Bool()
	return options
}

func writeBounds(r *bounds.Result, m *mdp.Model) *wire.Object {
	states := func(t bounds.Table) any { return staged(t, r.States) }
	pairs := func(t bounds.Table) any { return staged(t, r.States, m.Actions) }
	sides := func(s bounds.Sides, write func(bounds.Table) any) *wire.Object {
		return wire.NewObject().Set("upper", write(s.Upper)).Set("lower", write(s.Lower))
	}
	each, omitted := wire.NewObject(), wire.NewObject()
	for _, bound := range r.Bounds {
		each.Set(string(bound.Name), states(bound.Table))
	}
	for _, omission := range r.Omitted {
		omitted.Set(string(omission.Name), "It does not apply: "+omission.Reason+".")
	}
	low, high := r.Interval.Lower, r.Interval.Upper
	if m.Reward {
		low, high = high, low
	}
	summary := wire.NewObject().Set("bound", writeExtent(r.Summary))
	exact := wire.NewObject()
	if e := r.Exact; e != nil {
		summary.Set("gap", writeExtent(e.Summary))
		exact.Set("gap", states(e.Gap)).
			Set("optimalValue", states(e.OptimalValue)).
			Set("optimalPolicy", staged(e.OptimalPolicy, r.States)).
			Set("policyValue", states(e.PolicyValue)).
			Set("valueError", states(e.ValueError)).
			Set("lossByCell", wire.Table(e.LossByCell))
	}
	d := r.Details
	return wire.NewObject().
		Set("policy", staged(r.Policy, r.States)).
		Set("value", states(r.Value)).
		Set("bounds", each).
		Set("bound", states(r.Least)).
		Set("summary", summary).
		Set("interval", wire.NewObject().Set("low", states(low)).Set("high", states(high))).
		Set("alpha", sides(r.Alpha, states).UnlessEmpty()).
		Set("ipmAlpha", sides(r.IPMAlpha, states).UnlessEmpty()).
		Set("exact", exact.UnlessEmpty()).
		Set("provedOptimal", staged(r.ProvedOptimal, r.States)).
		Set("ruledOut", staged(d.RuledOut, r.States, m.Actions)).
		Set("assumptions", r.Assumptions).
		Set("errors", writeErrors(r.Errors, m)).
		Set("omitted", omitted).
		Set("mismatch", pairs(d.Mismatch)).
		Set("q", pairs(d.Q)).
		Set("beta", sides(d.Beta, pairs).Set("absolute", pairs(d.AbsoluteBeta)).Set("optimal", pairs(d.OptimalBeta)).UnlessEmpty()).
		Set("ipmBeta", sides(d.IPMBeta, pairs).UnlessEmpty())
}

func writeExtent(e bounds.Extent) *wire.Object {
	return wire.NewObject().Set("mean", e.Mean).Set("worst", e.Worst).Set("state", e.State)
}
