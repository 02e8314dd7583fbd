package uncertainty

import (
	"slices"

	"mdpbounds/core/ambiguity"
	"mdpbounds/core/mdp"
)

// Assumptions says what given errors take on trust, where there is no true model to check them against.
func (u *Uncertainty) Assumptions(m *mdp.Model) (assumptions []string) {
	given := u.Given
	say := func(holds bool, format string, args ...any) {
		if holds {
			assumptions = append(assumptions, mdp.Format(format, args...))
		}
	}
	say(given.Family != nil, "The true model is one of the family, or a mixture of two neighbours in it.")
	say(given.Intervals != nil, "The true model is within the given errors, with each transition in its interval.")
	distance := u.Metric.Kind().Words()
	if given.Variation != nil {
		distance += " or " + ambiguity.TV.Words()
	}
	say(given.Family == nil && given.Intervals == nil, "The true model is within the given errors, with transitions measured in %s.", distance)
	say(given.OwnSupport, "A step that the approximate model never takes cannot happen.")
	say(given.Support != nil, "A step outside the given support cannot happen.")
	say(given.SameStates && given.Confidence == 0, "Each state is one true state, and not a cell of several.")
	say(given.Confidence > 0, "The errors hold with confidence %v.", given.Confidence)
	if state := u.firstExactRow(m); given.Confidence > 0 {
		say(state >= 0, "Rows with no error, such as those of states declared absorbing, are known and not estimated. The first is in state %d.", state)
	}
	say(slices.ContainsFunc(m.Stages, (*mdp.Stage).Restricted), "An action that the approximate model forbids is truly forbidden, and the others are truly allowed.")
	return append(assumptions, given.Assumptions...)
}

// ErrsAtEnding says whether an error was measured at one of the model's endings, which given errors cannot say.
func (u *Uncertainty) ErrsAtEnding(m *mdp.Model) bool {
	errs := func(s, width int, errors ...Broadcast) bool {
		for k := s * width; k < (s+1)*width; k++ {
			if slices.ContainsFunc(errors, func(v Broadcast) bool { return v.At(k, m.States*width) != 0 }) {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(m.Endings.List(), func(s int32) bool {
		return errs(int(s), 1, u.Terminal.Low, u.Terminal.High) || slices.ContainsFunc(u.Stages, func(stage *Stage) bool {
			return errs(int(s), m.Actions, stage.Delta, stage.MeanCost.Low, stage.MeanCost.High)
		})
	})
}

// firstExactRow returns the first state, other than an ending, with an allowed pair whose δ is 0 at stage 0. It is −1 if there is none.
func (u *Uncertainty) firstExactRow(m *mdp.Model) int {
	stage, pairs := u.At(0), m.States*m.Actions
	for pair := range pairs {
		if stage.Delta.At(pair, pairs) == 0 && stage.Model.Allows(pair) && !m.Endings.Has(pair/m.Actions) {
			return pair / m.Actions
		}
	}
	return -1
}
