package calls

import (
	"slices"

	"mdpbounds/core/bounds"
	"mdpbounds/core/mdp"
	"mdpbounds/wasm/wire"
)

// readErrors checks the given errors of the approximate model m, and puts them in cost terms.
func readErrors(value wire.Value, m *mdp.Model) (errors *bounds.Errors, err error) {
	if !value.Given() {
		return nil, nil
	}
	errors = &bounds.Errors{Confidence: value.Get("confidence").Number()}
	listed := value.Get("stages").List()
	for t, given := range listed {
		covered := m.Stages
		if len(listed) > 1 {
			covered = []*mdp.Stage{m.Stage(t)}
		}
		stage := &bounds.StageErrors{Transitions: readSpread(given.Get("transitions").Get("size"), covered)}
		// Limits are on the mean, as results give them. A size, or none, is what people know of each step.
		stage.PerStep = !given.Get("cost").Get("low").Given() && !given.Get("cost").Get("high").Given()
		if stage.Cost, err = readLimits(given.Get("cost"), m, covered); err != nil {
			return nil, err
		}
		if err = stage.Transitions.Check(given.Get("transitions").Get("path").Text(), m, true); err != nil {
			return nil, err
		}
		errors.Stages = append(errors.Stages, stage)
	}
	errors.Terminal, err = readLimits(value.Get("terminal"), m, nil)
	return errors, err
}

// readSpread reads errors that are to hold at the covered stages.
func readSpread(value wire.Value, covered []*mdp.Stage) bounds.Spread {
	return bounds.Spread(value.Floats()).ClearForbidden(covered)
}

func readLimits(value wire.Value, m *mdp.Model, covered []*mdp.Stage) (bounds.Limits, error) {
	path := value.Get("path").Text()
	if size := readSpread(value.Get("size"), covered); size != nil {
		return bounds.Limits{Low: mdp.Negate(slices.Clone(size)), High: size}, size.Check(path, m, true)
	}
	limits := bounds.Limits{Low: readSpread(value.Get("low"), covered), High: readSpread(value.Get("high"), covered)}
	return inSense(limits, m), limits.Check(path, m)
}

func inSense(limits bounds.Limits, m *mdp.Model) bounds.Limits {
	if m.Reward {
		return limits.Negated()
	}
	return limits
}

// writeErrors writes errors in the form that abstraction.errors takes.
func writeErrors(errors *bounds.Errors, m *mdp.Model) *wire.Object {
	if errors == nil {
		return nil
	}
	spread := func(v bounds.Spread, inner ...int) any {
		switch {
		case len(v) == 0:
			return 0
		case len(v) == m.States*m.Actions && len(inner) > 0:
			return wire.Table(v, inner...)
		case len(v) == m.States:
			return wire.Table(v)
		}
		return v[0]
	}
	limits := func(l bounds.Limits, inner ...int) *wire.Object {
		l = inSense(l, m)
		return wire.NewObject().Set("low", spread(l.Low, inner...)).Set("high", spread(l.High, inner...))
	}
	stages := make([]*wire.Object, len(errors.Stages))
	for t, stage := range errors.Stages {
		stages[t] = wire.NewObject().Set(m.Sense(), limits(stage.Cost, m.Actions)).Set("transitions", spread(stage.Transitions, m.Actions))
	}
	written := stages[0]
	if len(stages) > 1 {
		written = wire.NewObject().Set("stages", stages)
	}
	written.Set("terminal", limits(errors.Terminal)).Set("ipm", string(errors.Distance))
	if errors.Confidence > 0 {
		written.Set("confidence", errors.Confidence)
	}
	return written
}
